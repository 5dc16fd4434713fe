//! The formats that a table can be stored in. The editor and the command line share this list.

use std::path::Path;
use std::sync::Arc;

use levelwright_core::files::header::Holds;
use levelwright_core::files::text;
use levelwright_core::{Error, Table, TableSchema};
use levelwright_runtime::Kind;
use levelwright_runtime::files::table::TableFile;

use super::{Opened, holds, open, table_csv};
use crate::sheet::Sheet;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TableFormat {
    #[default]
    Csv,
    Ron,
}

impl TableFormat {
    pub const ALL: &[Self] = &[Self::Csv, Self::Ron];

    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Ron => "ron",
        }
    }

    /// Returns the format that the file's extension stands for.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.iter().copied().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    pub fn encode(self, file: &TableFile) -> Vec<u8> {
        match self {
            Self::Csv => table_csv::write(&file.table),
            Self::Ron => file.to_ron().into_bytes(),
        }
    }
}

/// The table that a file is to replace. A CSV file does not say which one it holds.
#[derive(Clone)]
pub struct WantedTable {
    pub kind: Kind,
    pub schema: Arc<TableSchema>,
}

impl WantedTable {
    /// Reads either format, and refuses a file that holds anything else.
    pub fn load(&self, path: &Path) -> Result<TableFile, Error> {
        let is_workbook = path.extension().is_some_and(|extension| {
            ["xlsx", "xls", "ods", "numbers"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        });
        let table = if Sheet::is_named_like_one(path) {
            table_csv::load(path, &self.schema)
        } else if is_workbook {
            Err(Error::invalid("this is a workbook: save its sheet as CSV"))
        } else if holds(path) == Some(Holds::Table) {
            text::read(path, |text| TableFile::read(text, Some(&self.schema)))
                .and_then(|file| self.table_in(Opened::Table(file)))
        } else {
            self.table_in(open(path)?)
        };
        Ok(TableFile { kind: self.kind, table: table.map_err(|error| error.in_file(path))? })
    }

    /// Reads rows that were copied from a spreadsheet with their headings.
    pub fn read_pasted(&self, text: String) -> Result<TableFile, Error> {
        Ok(TableFile { kind: self.kind, table: table_csv::read(text, &self.schema)? })
    }

    fn table_in(&self, opened: Opened) -> Result<Table, Error> {
        let found = match opened {
            Opened::Table(file) if file.table.schema == self.schema => return Ok(file.table),
            Opened::Table(file) if file.table.schema.key == self.schema.key => {
                format!("a {}'s table `{}`, not a {}'s", file.kind.name(), self.schema.key, self.kind.name())
            }
            Opened::Table(file) => format!("the table `{}`, not `{}`", file.table.schema.key, self.schema.key),
            other => format!("a {}, where a table is needed", other.noun()),
        };
        Err(Error::invalid(format!("this is {found}")))
    }
}
