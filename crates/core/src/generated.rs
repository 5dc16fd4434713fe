//! Files that tests write from the code, and that are committed.

use std::borrow::Cow;
use std::path::Path;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::{Named, ParamValue, Properties};

/// Asserts that the committed file at `path` holds `text`. With `LEVELWRIGHT_BLESS` set, it writes the file first.
#[track_caller]
pub fn assert_committed(path: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
    if std::env::var_os("LEVELWRIGHT_BLESS").is_some() {
        std::fs::write(&file, text).unwrap();
    }
    let is_current = std::fs::read_to_string(file).is_ok_and(|found| found == text);
    assert!(is_current, "{path} is out of date: run `LEVELWRIGHT_BLESS=1 cargo test --workspace generated`");
}

/// Gives the JSON Schema of a type that serialises itself by hand.
#[macro_export]
macro_rules! written_as {
    ($type:ty: $name:literal = |$generator:pat_param| $schema:tt) => {
        impl $crate::schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                $name.into()
            }
            fn json_schema($generator: &mut $crate::schemars::SchemaGenerator) -> $crate::schemars::Schema {
                $crate::schemars::json_schema!($schema)
            }
        }
    };
}

written_as!(ParamValue: "Value" = |_| {"anyOf": [{"type": "number"}, {"type": "boolean"}, {"type": "string"}]});
written_as!(Properties: "Properties" = |_| {"type": "object", "additionalProperties": {"type": "string"}});

impl<T: JsonSchema> JsonSchema for Named<T> {
    fn inline_schema() -> bool {
        true
    }
    fn schema_name() -> Cow<'static, str> {
        format!("Named{}", T::schema_name()).into()
    }
    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object", "additionalProperties": generator.subschema_for::<T>()})
    }
}
