//! Reads and writes the file formats that the tools use.

pub mod grammar_folder;

pub mod breakdown;
mod check;
mod compared;
pub mod csv;
mod export;
mod glb;
pub(crate) mod lock;
mod open;
mod overwrite;
mod results;
mod save;
mod stamp;
mod table_csv;
mod table_format;

pub use self::check::check;
pub use self::export::{Companion, Encoded, LevelFormat, file_stem};
pub use self::open::{Opened, holds, open};
pub use self::overwrite::{Overwrite, WriteRule};
pub use self::results::{CsvResult, Writes};
pub use self::save::{Change, SafeFile, SaveError, save};
pub(crate) use self::stamp::stamped_markup;
pub use self::table_csv::mapping::MappedColumn;
pub use self::table_format::{ImportedTable, TableFormat, WantedTable};

/// Returns whether the path ends in one of the extensions, in any letter case.
pub fn has_extension(path: &std::path::Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}
