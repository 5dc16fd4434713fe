//! Gives each of a designer's own fields a column in a spreadsheet, and gathers such columns into the fields again.

use std::collections::BTreeMap;

use levelwright_core::{OwnFields, Problem, Row, Table, TableSchema, TextKind};
use serde_json::Value as Json;

use super::field::Field;
use crate::files::csv::Line;
use crate::sheet::{DecimalMarks, Reading};

/// The text column that holds a table's own fields.
#[derive(Clone, Copy)]
pub(super) struct OwnColumn {
    /// An index into the schema's texts.
    pub text: usize,
    /// The keys of the columns that a sheet with own fields must have.
    pub required: &'static [&'static str],
    key: &'static str,
}

impl OwnColumn {
    pub fn of(schema: &TableSchema) -> Option<Self> {
        schema.texts.iter().enumerate().find_map(|(text, column)| match column.holds {
            TextKind::OwnFields { required } => Some(Self { text, required, key: column.key }),
            _ => None,
        })
    }

    /// Returns the keys of the rows' fields, if every field would be read back from its own column as it is.
    pub fn keys_in(self, table: &Table) -> Option<Vec<String>> {
        let mut keys = BTreeMap::new();
        for row in &table.rows {
            for (key, value) in self.fields(row).ok()?.0 {
                let is_heading = key.starts_with(char::is_alphabetic)
                    && key.trim() == key
                    && !key.contains(char::is_control)
                    && Field::named(&table.schema, &key).is_none();
                let is_plain = match &value {
                    Json::Null => false,
                    Json::String(text) => {
                        text.trim() == text && !text.is_empty() && !looks_like_number(text) && literal(text).is_none()
                    }
                    _ => true,
                };
                if !is_heading || !is_plain || *keys.entry(key.to_lowercase()).or_insert_with(|| key.clone()) != key {
                    return None;
                }
            }
        }
        Some(keys.into_values().collect())
    }

    pub fn write<'l>(self, line: &'l mut Line, row: &Row, key: &str) -> &'l mut Line {
        match self.fields(row).unwrap_or_default().0.remove(key) {
            None => line.blanks(1),
            Some(Json::String(text)) => line.exact_text(Some(&text)),
            Some(Json::Number(number)) => line.value(number),
            Some(other) => line.exact_text(Some(&other.to_string())),
        }
    }

    /// Adds the fields that had columns of their own to those in the row's text.
    pub fn gather(self, row: &mut Row, found: Vec<(String, Json)>) -> Result<(), Problem> {
        if found.is_empty() {
            return Ok(());
        }
        let mut fields = self.fields(row)?;
        fields.0.extend(found);
        row.texts[self.text] = fields.to_string();
        Ok(())
    }

    fn fields(self, row: &Row) -> Result<OwnFields, Problem> {
        OwnFields::parse(self.key, &row.texts[self.text])
    }
}

/// Reads a cell as a number, a flag, a JSON list or map, or else as text.
pub(super) fn read(text: &str, marks: DecimalMarks) -> Result<Json, Problem> {
    match looks_like_number(text).then(|| marks.read(text, false)) {
        Some(Reading::Number(number)) if number.fract() == 0.0 && number.abs() < 1e15 => Ok((number as i64).into()),
        Some(Reading::Number(number)) => Ok(number.into()),
        Some(Reading::Ambiguous) => Err(super::cell::ambiguous(text)),
        _ => Ok(literal(text).unwrap_or_else(|| text.into())),
    }
}

/// A code such as `007` and a percentage stay text, because a number would lose something of them.
fn looks_like_number(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '−', '+']);
    let is_code = digits.strip_prefix('0').is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit()));
    digits.starts_with(|letter: char| letter.is_ascii_digit() || letter == '.') && !is_code && !text.ends_with('%')
}

fn literal(text: &str) -> Option<Json> {
    match text.starts_with(['[', '{']) {
        true => serde_json::from_str(text).ok(),
        false => text.to_lowercase().parse().ok().map(Json::Bool),
    }
}
