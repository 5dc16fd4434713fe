//! Everything but values that a generator builds from.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::param::Cell;
use super::{Problem, Table, TableSchema, find_name};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Inputs {
    pub tables: Vec<Table>,
    pub own: OwnInputs,
}

/// A kind's inputs that are no tables, such as a drawn lane or a model, in one type of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct OwnInputs(Option<Arc<dyn Comparable>>);

trait Comparable: Any + Debug + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Debug + Send + Sync + PartialEq> Comparable for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl OwnInputs {
    pub fn new(inputs: impl Any + Debug + Send + Sync + PartialEq) -> Self {
        Self(Some(Arc::new(inputs)))
    }

    /// `None` for another kind's.
    pub fn get<T: Any>(&self) -> Option<&T> {
        (self.0.as_deref()? as &dyn Any).downcast_ref()
    }
}

impl PartialEq for OwnInputs {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(own), Some(other)) => Arc::ptr_eq(own, other) || (**own).equals(&**other),
            (own, other) => own.is_none() && other.is_none(),
        }
    }
}

/// What a key such as `units.tank.health` names.
#[derive(Clone, Copy)]
pub(crate) enum Entry {
    Cell(Cell),
    /// Its column is a place in [`TableSchema::texts`].
    Text(Cell),
}

impl Inputs {
    pub fn find_table(&self, key: &str) -> Result<usize, Problem> {
        find_name("table", key, self.tables.iter().map(|table| table.schema.key))
    }

    /// A table that the kind declared.
    pub fn table(&self, schema: &TableSchema) -> &Table {
        let found = self.tables.iter().find(|table| std::ptr::eq(table.schema, schema));
        found.expect("a kind asks only for the tables that it declares")
    }

    pub fn table_mut(&mut self, schema: &TableSchema) -> &mut Table {
        let found = self.tables.iter_mut().find(|table| std::ptr::eq(table.schema, schema));
        found.expect("a kind asks only for the tables that it declares")
    }

    /// What `TABLE.ROW.COLUMN` names, or `TABLE.COLUMN` in a table of one fixed row.
    /// `None` when the key starts with no table's name.
    pub fn find_entry(&self, key: &str) -> Option<Result<Entry, Problem>> {
        let (table, rest) = key.split_once('.')?;
        let table = self.find_table(table).ok()?;
        let Table { schema, rows } = &self.tables[table];
        let (row, column) = match rest.rsplit_once('.') {
            Some((row, column)) => (find_name(schema.row_noun, row, rows.iter().map(|row| row.name.as_str())), column),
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
}
