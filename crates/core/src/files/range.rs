//! A range or a value in a RON file: `30`, `(4, 12)`, `"floor"` or `("floor", "empty")`.

use ron::value::RawValue;
use serde::ser::SerializeTuple;
use serde::{Deserialize, Serialize, Serializer};

use super::text::{Text, ron_options};
use crate::{Error, Param, ParamValue, Problem, Range, Value};

pub struct WrittenRange<'a>(pub &'a Param, pub Range);

impl Serialize for WrittenRange<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(param, range) = *self;
        let values: Vec<Value> = match (range.single(), range) {
            (Some(value), _) => return param.write(value).serialize(serializer),
            (None, Range::Span(span)) => vec![Value::Number(span.low), Value::Number(span.high)],
            (None, Range::Among(subset)) => subset.indices().map(Value::Choice).collect(),
        };
        // The values are written as a tuple, because RON keeps a tuple on one line.
        let mut tuple = serializer.serialize_tuple(values.len())?;
        values.into_iter().try_for_each(|value| tuple.serialize_element(&param.write(value)))?;
        tuple.end()
    }
}

/// Reads a range. Anything that `--set` accepts is accepted here too, with or without quotes.
pub fn read_range(text: &Text, param: &Param, raw: &RawValue) -> Result<Range, Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Written {
        One(ParamValue),
        Many(Vec<ParamValue>),
    }
    let written = raw.trim().get_ron();
    let range = match ron_options().from_str(written) {
        Ok(Written::One(ParamValue::Choice(typed))) => param.parse_range(&typed),
        Ok(Written::One(value)) => param.read(&value).map(Range::only),
        Ok(Written::Many(values)) => {
            let values: Result<Vec<Value>, Problem> = values.iter().map(|value| param.read(value)).collect();
            values.and_then(|values| param.range_of(&values))
        }
        Err(_) => param.parse_range(written),
    };
    range.map_err(|problem| text.error_at(written, problem))
}

pub fn read_value(text: &Text, param: &Param, raw: &RawValue) -> Result<Value, Error> {
    read_range(text, param, raw)?.single().ok_or_else(|| {
        let problem =
            Problem::NotAllowed { key: param.key.clone(), found: "a range here".into(), allowed: "one value".into() };
        text.error_at(raw.trim().get_ron(), problem)
    })
}

#[cfg(feature = "schemars")]
crate::written_as!(WrittenRange<'_>: "Range" = |generator| {
    "description": "One value, a lowest and a highest number, or some of a choice's options.",
    "anyOf": [generator.subschema_for::<ParamValue>(), generator.subschema_for::<Vec<ParamValue>>()],
});
