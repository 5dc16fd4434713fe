//! Converts between JSON and variants. Godot's own parser would make a float of every integer, and may round.

use godot::builtin::VariantType;
use godot::prelude::*;
use levelwright_embed::Error;
use serde_json::Value;

/// A dictionary can hold itself, so the nesting needs a limit. This is also the limit of the JSON reader.
const MAX_DEPTH: u32 = 128;

pub(crate) fn from_json(json: &str) -> Variant {
    variant_of(&serde_json::from_str(json).expect("an answer is JSON"))
}

fn variant_of(value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(flag) => flag.to_variant(),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().to_variant(), Variant::from)
        }
        Value::String(text) => text.to_variant(),
        Value::Array(items) => items.iter().map(variant_of).collect::<VarArray>().to_variant(),
        Value::Object(fields) => {
            let mut dictionary = VarDictionary::new();
            fields.iter().for_each(|(key, value)| dictionary.set(&key.to_variant(), &variant_of(value)));
            dictionary.to_variant()
        }
    }
}

pub(crate) fn to_json(dictionary: &impl ToGodot) -> Result<String, Error> {
    Ok(value_of(&dictionary.to_variant(), 0)?.to_string())
}

fn value_of(variant: &Variant, depth: u32) -> Result<Value, Error> {
    if depth > MAX_DEPTH {
        return Err(Error::invalid(format!("the argument is nested more than {MAX_DEPTH} deep")));
    }
    Ok(match variant.get_type() {
        VariantType::NIL => Value::Null,
        VariantType::BOOL => variant.to::<bool>().into(),
        VariantType::INT => variant.to::<i64>().into(),
        // A count that has been through a saved game's JSON is a float.
        VariantType::FLOAT => match variant.to::<f64>() {
            number if (number as i64 as f64).to_bits() == number.to_bits() => (number as i64).into(),
            number => number.into(),
        },
        VariantType::STRING | VariantType::STRING_NAME => variant.to_string().into(),
        VariantType::ARRAY => {
            variant.to::<AnyArray>().iter_shared().map(|item| value_of(&item, depth + 1)).collect::<Result<_, _>>()?
        }
        VariantType::DICTIONARY => {
            let field = |(key, value): (Variant, Variant)| Ok((key.to_string(), value_of(&value, depth + 1)?));
            variant.to::<AnyDictionary>().iter_shared().map(field).collect::<Result<_, Error>>()?
        }
        _ => return Err(Error::invalid(format!("`{variant}` is no number, text, array or dictionary"))),
    })
}
