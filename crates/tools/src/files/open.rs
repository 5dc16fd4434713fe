//! Opens any Levelwright file, whatever it holds.

use std::cell::LazyCell;
use std::path::Path;
use std::sync::Arc;

use levelwright_core::Error;
use levelwright_core::files::header::{Header, Holds};
use levelwright_core::files::text::{Text, parse_bytes, read_bytes};
use levelwright_defence::WaveDirector;
use levelwright_runtime::files::level::{self, StoredLevel, Syntax};
use levelwright_runtime::files::recipe;
use levelwright_runtime::files::table::TableFile;
use levelwright_runtime::{Level, RatingModel, Recipe};
use levelwright_shooter::director::Director;

use super::grammar_folder::GrammarFile;
use super::{LevelFormat, has_extension};
use crate::external::site_of;
use crate::map::Map;
use crate::project::{self, LoggedPlay, OpenedProject, Project, RatedLevel};
use crate::sheet::{Sheet, SheetFile, SheetOptions};

pub enum Opened {
    Project(Box<OpenedProject>),
    Recipe(Recipe),
    Levels(Vec<Level>),
    Table(TableFile),
    Play(Box<LoggedPlay>),
    Director(Director),
    RatingModel(Arc<RatingModel>),
    WaveDirector(WaveDirector),
    Ratings(RatedLevel),
    Sheet(Sheet),
    /// A map, or the levels of an LDtk project.
    Maps(Vec<Map>),
    Grammar(GrammarFile),
}

impl Opened {
    /// Returns the noun by which messages call this content.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Project(_) => "project",
            Self::Recipe(_) => "recipe",
            Self::Levels(_) => "level",
            Self::Table(_) => "table",
            Self::Play(_) => "play",
            Self::Director(_) | Self::RatingModel(_) | Self::WaveDirector(_) => "model",
            Self::Ratings(_) => "rated level",
            Self::Maps(_) => "map",
            Self::Sheet(_) => "spreadsheet",
            Self::Grammar(file) => file.noun(),
        }
    }
}

/// Returns what the file holds, if it is one of Levelwright's RON files.
pub fn holds(path: &Path) -> Option<Holds> {
    let is_ours = path.is_file() && LevelFormat::of(path) == Some(LevelFormat::Ron);
    Some(is_ours.then(|| levelwright_core::files::text::read(path, |text| text.ron::<Header>()))?.ok()?.holds)
}

/// Opens a file. A level in a project's or a pack's folder is read under its own recipe.
pub fn open(path: &Path) -> Result<Opened, Error> {
    open_in(path, &LazyCell::new(|| project::project_of_folder(path.parent()?).ok()?))
}

/// Opens a file. `home` is the project that has the recipes of the levels in the file's folder.
pub(super) fn open_in(
    path: &Path,
    home: &LazyCell<Option<Project>, impl FnOnce() -> Option<Project>>,
) -> Result<Opened, Error> {
    let read_levels = |text: &Text, syntax| {
        let verify = |stored: StoredLevel| {
            let recipe = home.as_ref().and_then(|project| project.recipe_of(&stored.unverified));
            stored.with_hand_edits(Some(text).filter(|_| syntax == Syntax::Ron), recipe)
        };
        Ok(Opened::Levels(level::read_all(text, syntax)?.into_iter().map(verify).collect()))
    };
    if let Some(file) = GrammarFile::open(path) {
        return file.map(Opened::Grammar);
    }
    if SheetFile::is_named_like_one(path) {
        return Sheet::load(path, &SheetOptions::default()).map(Opened::Sheet);
    }
    if has_extension(path, &Map::EXTENSIONS) {
        return Map::load(path).map(Opened::Maps);
    }
    let bytes = read_bytes(path)?;
    if matches!(LevelFormat::of(path), Some(LevelFormat::Png | LevelFormat::Glb)) {
        return Err(
            Error::invalid("a picture or a mesh holds no level data; use the level's RON or JSON file").in_file(path)
        );
    }
    parse_bytes(&bytes, path, |text| {
        if Syntax::of(path) == Syntax::Json {
            return read_levels(text, Syntax::Json);
        }
        let header: Header = text.ron()?;
        header.check_format()?;
        Ok(match header.holds {
            Holds::Project => Opened::Project(project::load(path, &bytes, text)?.into()),
            Holds::Recipe => Opened::Recipe(recipe::read_at(text, Some(&site_of(path)))?),
            Holds::Level => read_levels(text, Syntax::Ron)?,
            Holds::Play => Opened::Play(LoggedPlay::read(text)?.into()),
            Holds::Model => Opened::Director(Director::read(text)?),
            Holds::RatingModel => Opened::RatingModel(text.ron::<RatingModel>()?.validate()?),
            Holds::WaveDirector => Opened::WaveDirector(WaveDirector::read(text)?),
            Holds::Ratings => Opened::Ratings(RatedLevel::read(text)?),
            Holds::Pack | Holds::Campaign => {
                return Err(Error::invalid(format!(
                    "this is {}. Open the project that it came from, or one of its recipes or levels",
                    header.holds
                )));
            }
            Holds::Table => Opened::Table(TableFile::read(text, None)?),
        })
    })
}
