//! A table's rows in RON.

use std::collections::BTreeSet;
use std::sync::Arc;

use ron::value::RawValue;
use serde::{Deserialize, Serialize, Serializer};

use super::range::{WrittenRange, read_range, read_value};
use super::text::{Entries, Text, pretty_ron, ron_options};
use crate::{Error, Problem, Range, Row, RowField, Table, TableSchema, find_name};

pub fn read_rows(text: &Text, schema: &Arc<TableSchema>, rows: &[Entries]) -> Result<Table, Error> {
    let mut table = Table { schema: schema.clone(), rows: Vec::new() };
    let mut names = BTreeSet::new();
    for entries in rows.iter().take(Table::MAX_ROWS + 1) {
        let at_row = |problem| text.error_at(entries.0.first().map_or("", |(key, _)| key), problem);
        let row = read_row(text, schema, entries, |name| schema.new_row(name))?.row;
        table.validate_name(&row.name, &mut names).map_err(at_row)?;
        table.rows.push(row);
    }
    table.complete();
    table.validate()?;
    Ok(table)
}

/// A row, and which of its fields its file gives.
pub struct PartialRow {
    pub row: Row,
    pub fields: Vec<RowField>,
}

/// Reads one row. What it leaves out is taken from the row that `base` gives for its name.
pub fn read_row(
    text: &Text,
    schema: &TableSchema,
    entries: &Entries,
    base: impl Fn(&str) -> Row,
) -> Result<PartialRow, Error> {
    let keys = schema.keys().chain(["name", "properties"]);
    let name_index = schema.keys().count();
    let entries = entries.resolve(text, |key| find_name("column", key, keys.clone()))?;
    let mut row = match entries.iter().find(|(index, _)| *index == name_index) {
        Some((_, raw)) => base(parse::<String>(text, raw, "name", "a text in quotes")?.trim()),
        None => base(if schema.is_one_row() { &schema.defaults[0].name } else { "" }),
    };
    let given = entries.iter().filter(|(index, _)| *index != name_index);
    let fields = given.filter_map(|&(index, _)| RowField::all(schema).nth(index.min(name_index))).collect();
    for (index, raw) in entries {
        match schema.columns.get(index) {
            Some(column) if column.constant => row.cells[index] = Range::only(read_value(text, column, raw)?),
            Some(column) => row.cells[index] = read_range(text, column, raw)?,
            None if index < name_index => {
                let column = index - schema.columns.len();
                let written: String = parse(text, raw, schema.texts[column].key, "a text in quotes")?;
                row.texts[column] = written.trim().to_owned();
            }
            None if index == name_index => {}
            None => row.properties = parse(text, raw, "properties", "a map of texts, with each key once")?,
        }
    }
    Ok(PartialRow { row, fields })
}

fn parse<'a, T: Deserialize<'a>>(text: &Text, raw: &'a RawValue, key: &str, allowed: &str) -> Result<T, Error> {
    let written = raw.trim().get_ron();
    ron_options().from_str(written).map_err(|_| {
        text.error_at(
            written,
            Problem::NotAllowed { key: key.into(), found: format!("`{written}`"), allowed: allowed.into() },
        )
    })
}

pub struct WrittenRows<'a>(pub &'a Table);

impl Serialize for WrittenRows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.rows.iter().map(|row| written_row(&self.0.schema, row)))
    }
}

/// Writes a row with all its cells, and whatever texts and properties it has.
pub fn written_row(schema: &TableSchema, row: &Row) -> Box<RawValue> {
    let is_written = |field: &RowField| match *field {
        RowField::Cell(_) => true,
        RowField::Text(column) => {
            !row.texts[column].is_empty()
                || !schema.texts[column].shipped.is_empty()
                || schema.defaults.iter().any(|row| !row.texts.is_empty())
        }
        RowField::Properties => !row.properties.is_empty(),
    };
    written_fields(schema, row, RowField::all(schema).filter(is_written))
}

/// Writes a row's name and some of its fields on one line. This is done by hand, because serde takes only field names
/// known at compile time.
pub fn written_fields(schema: &TableSchema, row: &Row, fields: impl Iterator<Item = RowField>) -> Box<RawValue> {
    fn entry(key: &str, value: &impl Serialize) -> String {
        format!("{key}: {}", pretty_ron(value, 0).trim_end())
    }
    let fields = std::iter::once(entry("name", &row.name)).chain(fields.map(|field| match field {
        RowField::Cell(column) => entry(field.key(schema), &WrittenRange(&schema.columns[column], row.cells[column])),
        RowField::Text(column) => entry(field.key(schema), &row.texts[column]),
        RowField::Properties => entry(field.key(schema), &row.properties),
    }));
    RawValue::from_boxed_ron(format!("({})", fields.collect::<Vec<_>>().join(", ")).into())
        .expect("a column's key is an identifier")
}

#[cfg(feature = "schemars")]
crate::written_as!(WrittenRows<'_>: "Rows" = |generator| {
    "type": "array",
    "items": {
        "type": "object",
        "required": ["name"],
        "properties": {"name": {"type": "string"}, "properties": generator.subschema_for::<crate::Properties>()},
        "additionalProperties": generator.subschema_for::<WrittenRange>(),
    },
});
