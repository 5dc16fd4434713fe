//! A recipe's table cells as tools move them: which are locked, and within what range the others may move.

use std::collections::BTreeMap;

use levelwright_core::{Cell, Error, Param, Range, Rename};

use crate::Recipe;

/// What the designer lets tools do with a cell. A cell that has no limit moves only when a tool is told to move it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellLimit {
    /// No tool moves the cell.
    Locked,
    /// Tools may move the cell within this range.
    Within(Range),
}

impl CellLimit {
    /// Returns the limit for a column that has changed from `old` to `new`.
    pub(crate) fn carried(self, old: &Param, new: &Param) -> Option<Self> {
        match self {
            Self::Locked => Some(self),
            Self::Within(range) => new.carried(old, range).map(Self::Within),
        }
    }
}

/// The limits under their cells' keys, so that they outlast reordering a table or importing it again.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CellLimits(BTreeMap<String, CellLimit>);

impl CellLimits {
    pub fn renamed(&self, rename: &Rename) -> Self {
        let renamed = |key: &String| rename.key(key).map(|key| key.to_lowercase());
        // The renamed limits come last, so that they replace any that a deleted row of the new name left behind.
        let others = self.0.iter().filter(|(key, _)| renamed(key).is_none()).map(|(key, &limit)| (key.clone(), limit));
        Self(others.chain(self.0.iter().filter_map(|(key, &limit)| Some((renamed(key)?, limit)))).collect())
    }
}

impl Recipe {
    #[doc(hidden)]
    pub fn cell_limit(&self, cell: Cell) -> Option<CellLimit> {
        let limits = Some(&self.cell_limits.0).filter(|limits| !limits.is_empty())?;
        limits.get(&self.tables().key_of(cell).to_lowercase()).copied()
    }

    #[doc(hidden)]
    pub fn set_cell_limit(&mut self, cell: Cell, limit: Option<CellLimit>) {
        let key = self.tables().key_of(cell).to_lowercase();
        match limit {
            Some(limit) => self.cell_limits.0.insert(key, limit),
            None => self.cell_limits.0.remove(&key),
        };
    }

    /// Lists the cells that have a limit, in the order of the tables.
    #[doc(hidden)]
    pub fn limited_cells(&self) -> impl Iterator<Item = (Cell, CellLimit)> {
        let cells = (!self.cell_limits.0.is_empty()).then(|| self.tables().cells());
        cells.into_iter().flatten().filter_map(|cell| Some((cell, self.cell_limit(cell)?)))
    }

    /// Returns the recipe with these cells changed. Each range must be one that its column allows.
    #[doc(hidden)]
    pub fn with_cells(&self, cells: impl IntoIterator<Item = (Cell, Range)>) -> Result<Self, Error> {
        let (mut recipe, mut tables) = (self.clone(), self.tables().clone());
        cells.into_iter().for_each(|(cell, range)| tables[cell.table].rows[cell.row].cells[cell.column] = range);
        for (index, table) in tables.iter().enumerate().filter(|&(index, table)| *table != self.tables()[index]) {
            recipe.set_table(index, table.clone())?;
        }
        Ok(recipe)
    }

    /// Finds the cells that `TABLE.ROW.COLUMN` names, where a row of `*` stands for every row.
    #[doc(hidden)]
    pub fn find_cells(&self, key: &str) -> Result<Vec<Cell>, Error> {
        let tables = self.tables();
        let no_table = || tables.find_table(key.split('.').next().unwrap_or_default()).err();
        let no_cell = || Error::invalid(format!("`{key}` names no cell: write `TABLE.ROW.COLUMN`"));
        Ok(tables.find_cells(key).ok_or_else(|| no_table().map_or_else(no_cell, Error::from))??)
    }
}
