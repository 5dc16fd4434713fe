//! All the tables of a recipe, and finding a cell among them by its key.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::Param;
use crate::param::Cell;
use crate::{Problem, Range, Table, TableSchema, find_name};

/// A recipe's tables, in the order in which its generator declares them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tables(Vec<Table>);

impl Deref for Tables {
    type Target = [Table];

    fn deref(&self) -> &[Table] {
        &self.0
    }
}

impl DerefMut for Tables {
    fn deref_mut(&mut self) -> &mut [Table] {
        &mut self.0
    }
}

/// What a key such as `units.tank.health` names.
#[derive(Clone, Copy)]
pub enum Entry {
    Cell(Cell),
    /// The cell's column is an index into [`TableSchema::texts`].
    Text(Cell),
}

impl Tables {
    /// Creates tables of these schemas, each with its shipped rows.
    pub fn shipped(schemas: impl IntoIterator<Item = Arc<TableSchema>>) -> Self {
        Self(schemas.into_iter().map(|schema| schema.default_table()).collect())
    }

    pub fn find_table(&self, key: &str) -> Result<usize, Problem> {
        find_name("table", key, self.0.iter().map(|table| &*table.schema.key))
    }

    /// Returns the table of this schema, and panics if the kind did not declare it.
    pub fn table(&self, schema: &TableSchema) -> &Table {
        let found = self.0.iter().find(|table| table.schema.key == schema.key);
        found.expect("a kind asks only for the tables that it declares")
    }

    pub fn table_mut(&mut self, schema: &TableSchema) -> &mut Table {
        let found = self.0.iter_mut().find(|table| table.schema.key == schema.key);
        found.expect("a kind asks only for the tables that it declares")
    }

    /// Finds the entry that `TABLE.ROW.COLUMN` names, or `TABLE.COLUMN` in a table of one fixed row.
    /// Returns `None` if the key does not start with a table's name.
    pub fn find_entry(&self, key: &str) -> Option<Result<Entry, Problem>> {
        let (table, rest) = key.split_once('.')?;
        let table = self.find_table(table).ok()?;
        let Table { schema, rows } = &self.0[table];
        let (row, column) = match rest.rsplit_once('.') {
            Some((row, column)) => (find_name(&schema.row_noun, row, rows.iter().map(|row| row.name.as_str())), column),
            None if schema.is_one_row() => (Ok(0), rest),
            None => (Err(Problem::Invalid(format!("`{key}` names no cell: write `{}.ROW.COLUMN`", schema.key))), rest),
        };
        Some(row.and_then(|row| {
            let column = find_name("column", column, schema.keys())?;
            Ok(match column.checked_sub(schema.columns.len()) {
                Some(column) => Entry::Text(Cell { table, row, column }),
                None => Entry::Cell(Cell { table, row, column }),
            })
        }))
    }

    /// Finds the cells that `TABLE.ROW.COLUMN` names, where a row of `*` stands for every row. Returns `None` if the
    /// key does not start with a table's name.
    pub fn find_cells(&self, key: &str) -> Option<Result<Vec<Cell>, Problem>> {
        let (table, rest) = key.split_once('.')?;
        let table = self.find_table(table).ok()?;
        Some(match rest.strip_prefix("*.") {
            Some(column) => (self.0[table].schema.column(column))
                .map(|column| (0..self.0[table].rows.len()).map(|row| Cell { table, row, column }).collect()),
            None => self.find_entry(key)?.and_then(|entry| match entry {
                Entry::Cell(cell) => Ok(vec![cell]),
                Entry::Text(_) => Err(Problem::Invalid(format!("`{key}` holds text, which no tool moves"))),
            }),
        })
    }

    /// Returns the key by which [`Self::find_entry`] finds a cell.
    pub fn key_of(&self, cell: Cell) -> String {
        let (table, column) = (&self.0[cell.table], &self.column_of(cell).key);
        match table.schema.is_one_row() {
            true => format!("{}.{column}", table.schema.key),
            false => format!("{}.{}.{column}", table.schema.key, table.rows[cell.row].name),
        }
    }

    pub fn column_of(&self, cell: Cell) -> &Param {
        &self.0[cell.table].schema.columns[cell.column]
    }

    pub fn range_of(&self, cell: Cell) -> Range {
        self.0[cell.table].rows[cell.row].cells[cell.column]
    }

    /// Lists every cell of every table.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.0.iter().enumerate().flat_map(|(table, Table { schema, rows })| {
            (0..rows.len())
                .flat_map(move |row| (0..schema.columns.len()).map(move |column| Cell { table, row, column }))
        })
    }

    /// Sets an entry to what a person typed. `key` names it in an error.
    pub fn set_entry(&mut self, entry: Entry, key: &str, typed: &str) -> Result<(), Problem> {
        let (Entry::Cell(cell) | Entry::Text(cell)) = entry;
        let Table { schema, rows } = &mut self.0[cell.table];
        if let Entry::Text(_) = entry {
            typed.trim().clone_into(&mut rows[cell.row].texts[cell.column]);
        } else {
            let mut column = schema.columns[cell.column].clone();
            key.clone_into(&mut column.key);
            rows[cell.row].cells[cell.column] =
                if column.constant { Range::only(column.parse(typed)?) } else { column.parse_range(typed)? };
        }
        Ok(())
    }
}
