//! A table in a RON file of its own.

use std::sync::Arc;

use levelwright_core::files::header::FORMAT;
use levelwright_core::files::rows::{WrittenRows, read_rows};
use levelwright_core::files::text::{Entries, Text, pretty_ron, ron_options};
use levelwright_core::{Error, Table, TableSchema, Tables};
use serde::{Deserialize, Serialize};

use crate::Kind;

/// A table on its own, to share between recipes.
#[derive(Clone, Debug)]
pub struct TableFile {
    pub kind: Kind,
    pub table: Table,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Table", deny_unknown_fields)]
pub struct Fields<'a, R> {
    format: u64,
    kind: Kind,
    table: &'a str,
    rows: R,
}

impl TableFile {
    /// Reads a table. An outside program's can be read only if its `external` schema is given.
    pub fn read(text: &Text, external: Option<&Arc<TableSchema>>) -> Result<Self, Error> {
        let fields: Fields<Vec<Entries>> = text.ron()?;
        let tables = match (fields.kind, external) {
            (Kind::External, Some(schema)) => Tables::shipped([schema.clone()]),
            (Kind::External, None) => {
                return Err(Error::invalid(
                    "only its recipe knows this table's columns: use that table's Import, or `--input`",
                ));
            }
            (kind, _) => kind.default_inputs().tables,
        };
        let index = tables.find_table(fields.table).map_err(|problem| text.error_at(fields.table, problem))?;
        Ok(Self { kind: fields.kind, table: read_rows(text, &tables[index].schema, &fields.rows)? })
    }

    pub fn to_ron(&self) -> String {
        let rows = WrittenRows(&self.table);
        pretty_ron(&Fields { format: FORMAT, kind: self.kind, table: &self.table.schema.key, rows }, 2)
    }

    /// Returns the table as JSON, with the fields of its RON file.
    pub fn to_json(&self) -> String {
        ron_options().from_str::<serde_json::Value>(&self.to_ron()).expect("it was just written as RON").to_string()
    }
}
