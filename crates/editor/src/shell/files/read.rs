//! Works out what an opened file is meant for, and reads it. This runs in the background.

use std::path::Path;

use levelwright_core::Error;
use levelwright_runtime::files::table::TableFile;
use levelwright_tools::art::{Art, TileSet};
use levelwright_tools::files::grammar_folder::GrammarFile;
use levelwright_tools::files::{self, Opened, WantedTable, has_extension};
use levelwright_tools::map::Map;
use levelwright_tools::sheet::{SheetFile, SheetOptions};

use super::path_dialog::Purpose;
use crate::model::{ArtRequest, State};
use crate::panels::sheet_import::SheetImport;

pub(crate) enum Read {
    File(Box<Opened>),
    /// A spreadsheet that is one of the open recipe's tables, or whose sheet must be picked.
    Sheet(Box<SheetImport>),
    /// Maps, with the errors of the files in their folder that could not be read.
    Maps(Vec<Map>, Vec<Error>),
    /// Art to add to the project's.
    Art(Art),
}

/// Says which table a spreadsheet that is opened now would replace.
#[derive(Clone, Copy, Default)]
pub(crate) enum TableTarget {
    /// None, because something on screen is waiting for plays or ratings.
    None,
    /// The open recipe's table that has its headings, if there is one.
    #[default]
    Fitting,
    /// The table whose window is open.
    Visible(usize),
}

pub(super) fn read(path: &Path, purpose: &Purpose, state: &State, target: TableTarget) -> Result<Read, Error> {
    let mut art = Art::default();
    match purpose {
        Purpose::ImportArt(ArtRequest::Sprite(name)) => art.set_sprite(name, path)?,
        Purpose::ImportArt(ArtRequest::SpriteFolder) => drop(art.add_sprites(path)?),
        Purpose::ImportArt(ArtRequest::Tiles) => art.tiles = Some(TileSet::load(path)?.into()),
        Purpose::ImportMap => return maps(path),
        _ if SheetFile::is_named_like_one(path) && GrammarFile::open(path).is_none() => {
            return sheet(SheetFile::load(path)?, state, target);
        }
        Purpose::Import(wanted) => {
            let table = wanted.load(path, &SheetOptions::default())?.table;
            return Ok(Read::File(Opened::Table(TableFile { kind: wanted.kind, table }).into()));
        }
        _ if path.is_dir() => return maps(path),
        _ if has_extension(path, &TileSet::TILED_EXTENSIONS) => art.tiles = Some(TileSet::load(path)?.into()),
        _ => return files::open(path).map(|opened| Read::File(opened.into())),
    }
    Ok(Read::Art(art))
}

fn maps(path: &Path) -> Result<Read, Error> {
    let (files, mut maps, mut errors) =
        (if path.is_dir() { Map::files_in(path)? } else { vec![path.to_owned()] }, Vec::new(), Vec::new());
    files.iter().for_each(|file| Map::load(file).map_or_else(|error| errors.push(error), |found| maps.extend(found)));
    if maps.is_empty() { Err(errors.swap_remove(0)) } else { Ok(Read::Maps(maps, errors)) }
}

fn sheet(file: SheetFile, state: &State, target: TableTarget) -> Result<Read, Error> {
    let table = match target {
        TableTarget::None => None,
        TableTarget::Fitting => WantedTable::guess(&state.slot().recipe, &file),
        TableTarget::Visible(index) => Some(index),
    };
    if table.is_none() && file.worksheet_names().len() < 2 {
        return file.sheet(&SheetOptions::default()).map(|sheet| Read::File(Opened::Sheet(sheet).into()));
    }
    SheetImport::new(file, table, state).map(|import| Read::Sheet(import.into()))
}
