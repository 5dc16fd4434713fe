//! A table's rows in RON.

use std::collections::BTreeSet;
use std::sync::Arc;

use ron::value::RawValue;
use serde::{Deserialize, Serialize, Serializer};

use super::range::{WrittenRange, read_range, read_value};
use super::text::{Entries, Text, pretty_ron, ron_options};
use crate::{Error, Problem, Range, Row, Table, TableSchema, find_name};

pub fn read_rows(text: &Text, schema: &Arc<TableSchema>, rows: &[Entries]) -> Result<Table, Error> {
    let mut table = Table { schema: schema.clone(), rows: Vec::new() };
    let mut names = BTreeSet::new();
    for entries in rows.iter().take(Table::MAX_ROWS + 1) {
        let at_row = |problem| text.error_at(entries.0.first().map_or("", |(key, _)| key), problem);
        let row = read_row(text, schema, entries)?;
        table.validate_name(&row.name, &mut names).map_err(at_row)?;
        table.rows.push(row);
    }
    table.complete();
    table.validate()?;
    Ok(table)
}

/// Reads one row. A missing cell is taken from the shipped row of the same name, or else from its column's default.
fn read_row(text: &Text, schema: &TableSchema, entries: &Entries) -> Result<Row, Error> {
    let keys = schema.keys().chain(["name", "properties"]);
    let name_index = schema.keys().count();
    let entries = entries.resolve(text, |key| find_name("column", key, keys.clone()))?;
    let mut row = match entries.iter().find(|(index, _)| *index == name_index) {
        Some((_, raw)) => schema.new_row(parse::<String>(text, raw, "name", "a text in quotes")?.trim()),
        None => schema.new_row(if schema.is_one_row() { &schema.defaults[0].name } else { "" }),
    };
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
    Ok(row)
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

/// Writes a row on one line. This is done by hand, because serde takes only field names known at compile time.
fn written_row(schema: &TableSchema, row: &Row) -> Box<RawValue> {
    fn field(key: &str, value: &impl Serialize) -> String {
        format!("{key}: {}", pretty_ron(value, 0).trim_end())
    }
    let cells =
        schema.columns.iter().zip(&row.cells).map(|(column, &range)| field(&column.key, &WrittenRange(column, range)));
    let texts = schema.texts.iter().zip(&row.texts).filter(|(column, text)| {
        !text.is_empty() || !column.shipped.is_empty() || schema.defaults.iter().any(|row| !row.texts.is_empty())
    });
    let properties = (!row.properties.is_empty()).then(|| field("properties", &row.properties));
    let fields = [field("name", &row.name)]
        .into_iter()
        .chain(cells)
        .chain(texts.map(|(column, text)| field(column.key, text)))
        .chain(properties);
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
