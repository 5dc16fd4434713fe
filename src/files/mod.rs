//! Reading and writing every format. No other code touches the disk.

pub(crate) mod grammar;
mod header;
mod level;
mod model;
pub(crate) mod pack;
mod range;
mod recipe;
mod table;
mod text;

#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
mod compared;
#[cfg(feature = "cli")]
pub(crate) mod csv;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod glb;
#[cfg(feature = "cli")]
mod lock;
#[cfg(feature = "cli")]
pub(crate) mod map;
#[cfg(feature = "cli")]
mod open;
#[cfg(feature = "cli")]
mod overwrite;
#[cfg(feature = "cli")]
pub(crate) mod picture;
#[cfg(feature = "cli")]
pub(crate) mod project;
#[cfg(feature = "cli")]
mod results;
#[cfg(feature = "cli")]
mod save;
#[cfg(feature = "cli")]
pub(crate) mod sheet;
#[cfg(feature = "cli")]
mod stamp;
#[cfg(feature = "cli")]
mod table_csv;
#[cfg(feature = "cli")]
mod table_format;

#[cfg(feature = "cli")]
pub(crate) use {
    check::check,
    export::{LevelFormat, file_stem},
    header::Holds,
    open::{Opened, holds, open},
    overwrite::{Overwrite, WriteRule},
    results::{CsvResult, Writes},
    save::{Change, SafeFile, SaveError, save},
    table::TableFile,
    table_format::{TableFormat, WantedTable},
};

/// The version of every file that this release writes, and the newest that it reads.
const FORMAT: u64 = 1;
