//! The formats that a table can be stored in. The editor and the command line share this list.

use std::path::Path;

use levelwright_core::files::header::Holds;
use levelwright_core::files::text;
use levelwright_core::{Error, Table};
use levelwright_runtime::files::table::TableFile;
use levelwright_runtime::{Kind, Recipe};

use super::table_csv::mapping::{self, MappedColumn};
use super::table_csv::{clipboard, xlsx};
use super::{Opened, holds, open, table_csv};
use crate::sheet::{SheetFile, SheetOptions};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TableFormat {
    #[default]
    Csv,
    Xlsx,
    Ron,
}

impl TableFormat {
    pub const ALL: &[Self] = &[Self::Csv, Self::Xlsx, Self::Ron];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Xlsx => "xlsx",
            Self::Ron => "ron",
        }
    }

    /// Returns the format that the file's extension stands for.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.iter().copied().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    pub fn encode(self, file: &TableFile) -> Result<Vec<u8>, Error> {
        match self {
            Self::Csv => Ok(table_csv::write(&file.table)),
            Self::Xlsx => xlsx::write(&file.table),
            Self::Ron => Ok(file.to_ron().into_bytes()),
        }
    }
}

/// The table that a file is to replace. A spreadsheet does not say which one it holds, and may leave cells out.
#[derive(Clone)]
pub struct WantedTable {
    pub kind: Kind,
    pub current: Table,
}

/// A table from a file, with what was guessed or left out in reading it.
#[derive(Clone)]
pub struct ImportedTable {
    pub table: Table,
    pub notes: Vec<String>,
}

impl WantedTable {
    pub fn of(recipe: &Recipe, index: usize) -> Self {
        Self { kind: recipe.kind(), current: recipe.tables()[index].clone() }
    }

    /// Returns the index of the recipe's table whose headings the file has, if most of its headings are one table's.
    pub fn guess(recipe: &Recipe, file: &SheetFile) -> Option<usize> {
        let score = |index: usize| {
            let wanted = Self::of(recipe, index);
            let first = SheetOptions {
                sheets: file.worksheet_names().iter().take(1).map(|&name| name.to_owned()).collect(),
                ..SheetOptions::default()
            };
            let columns =
                wanted.columns(file, &SheetOptions::default()).or_else(|_| wanted.columns(file, &first)).ok()?;
            let known = columns.iter().filter(|column| column.is_of_table()).count();
            let own = columns.iter().filter(|column| column.is_own_field()).count();
            let fits = 2 * known > columns.len() - own && wanted.is_complete(file, own);
            (fits && known > 1).then_some((known, std::cmp::Reverse(index)))
        };
        (0..recipe.tables().len()).filter_map(score).max().map(|(_, index)| index.0)
    }

    /// Any heading can be a field of the designer's own, so a file with such fields fits only if it can be read.
    fn is_complete(&self, file: &SheetFile, own_fields: usize) -> bool {
        own_fields == 0 || self.read(file, &SheetOptions::default()).is_ok()
    }

    /// Reads any format, and refuses a file that holds anything else.
    pub fn load(&self, path: &Path, options: &SheetOptions) -> Result<ImportedTable, Error> {
        let table = if SheetFile::is_named_like_one(path) {
            return self.read(&SheetFile::load(path)?, options);
        } else if holds(path) == Some(Holds::Table) {
            text::read(path, |text| TableFile::read(text, Some(&self.current.schema)))
                .and_then(|file| self.table_in(Opened::Table(file)))
        } else {
            self.table_in(open(path)?)
        };
        Ok(ImportedTable { table: table.map_err(|error| error.in_file(path))?, notes: Vec::new() })
    }

    pub fn read(&self, file: &SheetFile, options: &SheetOptions) -> Result<ImportedTable, Error> {
        let sheet = table_csv::sheet_in(file, options, &self.current.schema)?;
        let table = table_csv::read(&sheet, &self.current).map_err(|error| file.error(error))?;
        let mut notes = sheet.notes();
        notes.extend(self.missing_costs(&table_csv::mapping::columns(&sheet, &table.schema)?, &table));
        Ok(ImportedTable { table, notes })
    }

    /// Says so if a sheet's new rows got the default cost, since every verdict on their balance divides by it.
    pub fn missing_costs(&self, columns: &[MappedColumn], read: &Table) -> Option<String> {
        const COST: &str = "cost";
        let cost = &read.schema.columns[read.schema.column(COST).ok()?];
        let is_given = columns.iter().any(|column| column.target.as_deref() == Some(COST));
        let has_new_rows = read.rows.iter().any(|row| self.current.row(&row.name).is_none());
        (has_new_rows && !is_given).then(|| {
            format!(
                "the sheet has no column for `{COST}`, so each new {} costs {}. If one of its headings is the cost, map it to `{COST}`",
                read.schema.row_noun,
                cost.write_range(cost.default)
            )
        })
    }

    /// Says what each of the file's columns is read as. A file with no known heading is judged by the look of its rows.
    pub fn columns(&self, file: &SheetFile, options: &SheetOptions) -> Result<Vec<MappedColumn>, Error> {
        let schema = &self.current.schema;
        mapping::columns(
            &table_csv::sheet_in(file, options, schema)
                .or_else(|error| file.sheet(options).ok().filter(|sheet| !sheet.head.is_empty()).ok_or(error))?,
            schema,
        )
    }

    /// Lists the headings that a column can be mapped to.
    pub fn targets(&self) -> Vec<String> {
        mapping::targets(&self.current.schema)
    }

    /// Returns the name of the workbook's sheet that holds the table, if that is clear.
    pub fn worksheet_in(&self, file: &SheetFile, options: &SheetOptions) -> Option<String> {
        table_csv::sheet_in(file, options, &self.current.schema).ok()?.worksheet
    }

    pub fn has_header(&self, file: &SheetFile) -> bool {
        table_csv::sheet_in(file, &SheetOptions::default(), &self.current.schema).is_ok()
    }

    /// Returns the table as text that a spreadsheet pastes into cells.
    pub fn to_clipboard(&self) -> String {
        clipboard::copy(&self.current)
    }

    /// Returns the table with cells from a spreadsheet put in, from this row and column on.
    pub fn with_pasted_cells(&self, text: &str, row: usize, column: usize) -> Result<Table, Error> {
        clipboard::paste(text, &self.current, row, column)
    }

    fn table_in(&self, opened: Opened) -> Result<Table, Error> {
        let schema = &self.current.schema;
        let found = match opened {
            Opened::Table(file) if file.table.schema == *schema => return Ok(file.table),
            Opened::Table(file) if file.table.schema.key == schema.key => {
                format!("a {}'s table `{}`, not a {}'s", file.kind.name(), schema.key, self.kind.name())
            }
            Opened::Table(file) => format!("the table `{}`, not `{}`", file.table.schema.key, schema.key),
            other => format!("a {}, where a table is needed", other.noun()),
        };
        Err(Error::invalid(format!("this is {found}")))
    }
}
