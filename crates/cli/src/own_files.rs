//! The flags that say how to read a studio's spreadsheets and which art to draw with. Every command has them.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use clap::Args;
use levelwright_core::{Error, Table};
use levelwright_tools::art::{Art, TileSet};
use levelwright_tools::files::{self, ImportedTable, Opened, WantedTable, has_extension};
use levelwright_tools::project::{Followed, Project};
use levelwright_tools::sheet::{Sheet, SheetOptions};

use super::args::Assignment;
use super::log;

#[derive(Args, Clone, Default)]
pub(crate) struct OwnFileArgs {
    /// The sheet to read in a workbook. Give it again for another workbook's
    #[arg(long = "sheet", global = true, value_name = "NAME", help_heading = HEADING)]
    sheets: Vec<String>,
    /// Read a spreadsheet's column as one of ours (HP=health), keep it (Id=properties.id), or leave it out (Notes=ignore)
    #[arg(long = "map", global = true, value_name = "HEADING=COLUMN", value_parser = parse_mapping, help_heading = HEADING)]
    mappings: Vec<Assignment>,
    /// The encoding of a CSV file that is not UTF-8, such as windows-1252 or shift_jis
    #[arg(long, global = true, value_name = "NAME", help_heading = HEADING)]
    encoding: Option<String>,
    /// Draw PNG, TMX and LDtk files with this Tiled tile set, this project's art, or `none`. The default is the art of the command's project
    #[arg(long = "art", global = true, value_name = "FILE", help_heading = HEADING)]
    art_file: Option<PathBuf>,
}

const HEADING: &str = "Your spreadsheets and art";

static FLAGS: OnceLock<OwnFileArgs> = OnceLock::new();
/// The art of the first project that the command opened.
static PROJECT_ART: OnceLock<Arc<Art>> = OnceLock::new();

fn parse_mapping(text: &str) -> Result<Assignment, &'static str> {
    let (key, value) = text
        .rsplit_once('=')
        .filter(|(_, value)| !value.trim().is_empty())
        .ok_or("it must be written as in HP=health")?;
    Ok(Assignment { key: key.to_owned(), value: value.to_owned() })
}

pub(crate) fn begin(flags: &OwnFileArgs) {
    FLAGS.get_or_init(|| flags.clone());
}

/// A command may open one file several times, and says each thing about it once.
pub(crate) fn say_once(label: &str, message: impl Display) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(message.to_string()) {
        log(format_args!("{label}: {message}"));
    }
}

pub(crate) fn sheet_options() -> SheetOptions {
    let OwnFileArgs { sheets, mappings, encoding, .. } = FLAGS.get_or_init(OwnFileArgs::default).clone();
    let mut options = SheetOptions { sheets, encoding, ..SheetOptions::default() };
    mappings.iter().for_each(|Assignment { key, value }| options.set_target(key, value));
    options
}

pub(crate) fn sheet(path: &Path) -> Result<Sheet, Error> {
    Sheet::load(path, &sheet_options()).inspect(|sheet| sheet.notes().iter().for_each(|note| say_once("note", note)))
}

/// Reads a table under the choices that a project remembers for it, and under the flags.
pub(crate) fn table(wanted: &WantedTable, path: &Path, remembered: SheetOptions) -> Result<Table, Error> {
    wanted.load(path, &remembered.overlaid(&sheet_options())).map(noted)
}

pub(crate) fn noted(ImportedTable { table, notes }: ImportedTable) -> Table {
    notes.iter().for_each(|note| say_once("note", note));
    table
}

/// Brings a project that was just opened up to the files that it follows.
pub(crate) fn follow(project: &mut Project) {
    let Followed { changes, notes, errors } = project.follow_files();
    changes.iter().chain(&notes).for_each(|change| say_once("note", change));
    errors.iter().for_each(|error| say_once("warning", error));
    PROJECT_ART.get_or_init(|| project.art.clone());
}

pub(crate) fn art() -> Result<Arc<Art>, Error> {
    let Some(path) = &FLAGS.get_or_init(OwnFileArgs::default).art_file else {
        return Ok(PROJECT_ART.get().cloned().unwrap_or_default());
    };
    if path == "none" {
        return Ok(Arc::default());
    }
    if !has_extension(path, &["ron"]) {
        let set = TileSet::load(path)?;
        if set.uses.is_empty() {
            return Err(Error::invalid(
                "no tile has a use: say which is which with `levelwright art`, and give that project",
            )
            .in_file(path));
        }
        set.gaps().iter().for_each(|gap| say_once("note", gap));
        return Ok(Art { tiles: Some(set.into()), ..Art::default() }.into());
    }
    let Opened::Project(mut opened) = files::open(path)? else {
        return Err(Error::invalid("--art needs a tile set or a project").in_file(path));
    };
    follow(&mut opened.project);
    Ok(opened.project.art)
}
