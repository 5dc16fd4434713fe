//! A described parameter, table column, metric or result.

use levelwright_core::{Basis, Declaration, Metric, Param, ParamValue, Range, Source, Span, TableSchema, Value};
use serde::Deserialize;
use serde_json::Value as Json;

use super::validate_keys;

/// A choice's options are held as the bits of one number.
const MAX_OPTIONS: usize = 64;
/// A drawn number is held as a count of ten-thousandths, which must fit in 64 bits.
const MAX_SIZE: f64 = 1e14;
const MIN_WIDTH: f64 = 0.002;

/// What anything with a key can have.
#[derive(Deserialize)]
#[serde(expecting = "an object with a `key`")]
pub(super) struct Described {
    pub key: String,
    label: Option<String>,
    unit: Option<String>,
    pub help: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a `key` and a `type`")]
pub(super) struct WrittenField {
    #[serde(flatten)]
    described: Described,
    r#type: String,
    min: Option<f64>,
    max: Option<f64>,
    #[serde(default)]
    default: Json,
    #[serde(default)]
    constant: bool,
    #[serde(default)]
    options: Vec<String>,
}

/// A parameter or a table's column.
pub(crate) struct Field {
    pub key: String,
    help: String,
    declaration: Declaration,
}

impl Described {
    /// Without a label of its own, `tiles_per_room` is shown as "Tiles per room".
    pub fn label(&self) -> String {
        self.label.clone().filter(|label| !label.trim().is_empty()).unwrap_or_else(|| {
            let words = self.key.replace('_', " ");
            let mut letters = words.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
        })
    }

    /// A key stands unquoted in tables, formulas and flags, so it must be one word.
    pub fn validate_key(&self) -> Result<(), String> {
        let is_word = self.key.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && self.key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let rule =
            "a key starts with a letter, and has only the letters a to z, digits and `_`. `label` takes any text";
        if is_word { Ok(()) } else { Err(rule.to_owned()) }
    }

    pub fn into_metric(self, basis: Basis) -> Result<Metric, String> {
        self.validate_key()?;
        let (label, unit, help) = (self.label(), self.unit.unwrap_or_default(), self.help.unwrap_or_default());
        Ok(Metric { key: self.key, label, unit, help, basis })
    }
}

impl WrittenField {
    fn declare(&self) -> Result<Declaration, String> {
        self.described.validate_key()?;
        let label = &self.described.label();
        let declaration = match self.r#type.to_lowercase().as_str() {
            "float" => self.limits().map(|limits| Declaration::real(label, limits.low, limits.high))?,
            "int" => match self.limits()? {
                Span { low, high } if low.fract() != 0.0 || high.fract() != 0.0 => {
                    return Err("the `min` and `max` of an int must be whole".to_owned());
                }
                limits => Declaration::integer(label, limits),
            },
            "bool" => Declaration::flag(label),
            "choice" if (1..=MAX_OPTIONS).contains(&self.options.len()) => {
                validate_keys("options", &self.options, &[])?;
                Declaration::choice(label, &self.options)
            }
            "choice" => return Err(format!("a choice needs 1 to {MAX_OPTIONS} `options`")),
            other => return Err(format!("the type {other:?} is none of float, int, bool and choice")),
        };
        Ok(declaration.unit(self.described.unit.as_deref().unwrap_or_default()))
    }

    fn limits(&self) -> Result<Span, String> {
        match self.min.zip(self.max) {
            None => Err("a number needs `min` and `max`".to_owned()),
            Some((low, high)) if low > high => Err(format!("its `min` of {low} is above its `max` of {high}")),
            Some((low, high)) if low < -MAX_SIZE || high > MAX_SIZE => {
                Err(format!("`min` and `max` must lie within {MAX_SIZE:e} of 0"))
            }
            Some((low, high)) => Ok(Span::new(low, high)),
        }
    }

    /// Returns the field, with the declaration that `finish` makes from the plain one and its default range.
    fn into_field(self, finish: impl FnOnce(Declaration, Range) -> Declaration) -> Result<Field, String> {
        let declaration = self.declare()?;
        let field = Field { key: self.described.key, help: self.described.help.unwrap_or_default(), declaration };
        let param = field.to_param();
        let default = match &self.default {
            Json::Null => Ok(param.default),
            Json::Array(values) => {
                (values.iter().map(|value| read_value(&param, value)).collect::<Result<Vec<_>, _>>())
                    .and_then(|values| param.range_of(&values).map_err(|problem| problem.to_string()))
            }
            value => read_value(&param, value).map(Range::only),
        };
        let default = default.map_err(|cause| format!("in its `default`, {cause}"))?;
        Ok(Field { declaration: finish(field.declaration, default), ..field })
    }
}

impl Field {
    pub(super) fn param(written: WrittenField) -> Result<Self, String> {
        let width = written.limits().map_or(0.0, Span::width);
        if width > 0.0 && width < MIN_WIDTH {
            return Err(format!(
                "numbers are drawn with four decimals, so `min` and `max` must be {MIN_WIDTH} apart or more. Use a smaller unit"
            ));
        }
        let is_constant = written.constant;
        written.into_field(|declaration, default| match (is_constant, default.single()) {
            (true, Some(value)) => declaration.at(value).constant(),
            (true, None) => declaration.by_default(default).ranged_constant(),
            (false, _) => declaration.by_default(default),
        })
    }

    /// A cell holds one value, since the program gets the rows as they are.
    pub(super) fn column(written: WrittenField) -> Result<Param, String> {
        Ok(written.into_field(|declaration, default| declaration.at(default.lowest()).constant())?.to_param())
    }

    pub fn read(&self, source: &mut impl Source) -> Value {
        source.next(&self.key, &self.help, || self.declaration.clone())
    }

    pub fn to_param(&self) -> Param {
        TableSchema::columns_of(|source| self.read(source)).remove(0)
    }
}

pub(super) fn read_value(param: &Param, value: &Json) -> Result<Value, String> {
    let refuse = |_| format!("`{}` cannot be {value}: it takes {}", param.key, param.allowed());
    param.read(&ParamValue::deserialize(value).map_err(refuse)?).map_err(|problem| problem.to_string())
}
