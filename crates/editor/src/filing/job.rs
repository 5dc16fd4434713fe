//! The writing that runs in the background, and what comes of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use levelwright_core::{Cancel, Error};
use levelwright_defence::WaveDirector;
use levelwright_rpg::NpcInputs;
use levelwright_runtime::files::table::TableFile;
use levelwright_runtime::{Level, RatingModel, Recipe};
use levelwright_shooter::director::Director;
use levelwright_tools::files::grammar_folder::GrammarFile;
use levelwright_tools::files::{Change, LevelFormat, Opened, Overwrite, SaveError, TableFormat, WriteRule, file_stem};
use levelwright_tools::pack::{self, Destination, Strictness};
use levelwright_tools::project::{OnDisk, Project, Shelf};

use crate::document::State;
use crate::playtest::Plays;
use crate::plots::figure::Figure;

#[derive(Clone)]
pub(crate) enum Export {
    Level(Arc<Level>),
    /// Into a folder.
    Kept(Shelf),
    /// Into a folder, with its tables and logs.
    Grammar(NpcInputs),
    Recipe(Recipe),
    Table(TableFile),
    Plays(Plays),
    Director(Director),
    WaveDirector(WaveDirector),
    RatingModel(Arc<RatingModel>),
    /// As CSV.
    Ratings(Vec<u8>),
    Plot(Figure),
}

impl Export {
    pub(super) fn title(&self) -> String {
        match self {
            Self::Level(level) => format!("Export {}", level.name().unwrap_or("this level")),
            Self::Kept(shelf) => format!("Export the kept levels ({}) to a folder", shelf.levels().len()),
            Self::Grammar(_) => "Export the grammar, its tables and the logs to a folder".to_owned(),
            Self::Recipe(_) => "Export this recipe".to_owned(),
            Self::Director(_) | Self::WaveDirector(_) => "Export this director".to_owned(),
            Self::RatingModel(_) => "Export this rating model".to_owned(),
            Self::Ratings(_) => "Export the ratings as CSV".to_owned(),
            Self::Plot(figure) => format!("Save the plot: {}", figure.title),
            Self::Plays(_) => "Export these plays as CSV".to_owned(),
            Self::Table(file) => format!("Export the {} table", file.table.schema.key),
        }
    }

    /// Those to choose from. In a folder, a format is for the kept levels that it suits.
    pub(super) fn formats(&self) -> Vec<LevelFormat> {
        let suits = |format: &LevelFormat| match self {
            Self::Level(level) => format.suits(level.kind),
            Self::Kept(shelf) => shelf.levels().iter().any(|level| format.suits(level.kind)),
            _ => false,
        };
        LevelFormat::ALL.iter().copied().filter(suits).collect()
    }

    /// For a file that is no level's: the extensions that it can have, the usual one first.
    pub(super) fn endings(&self) -> &'static [&'static str] {
        match self {
            Self::Level(_) | Self::Kept(_) | Self::Grammar(_) => &[],
            Self::Recipe(_) | Self::Director(_) | Self::WaveDirector(_) | Self::RatingModel(_) => &["ron"],
            Self::Plays(_) | Self::Ratings(_) => &["csv"],
            Self::Table(_) => &["csv", "ron"],
            Self::Plot(_) => &["png", "csv"],
        }
    }

    pub(super) fn suggested_name(&self, format: LevelFormat) -> String {
        match self {
            Self::Level(level) => {
                format!("{}.{}", stem_of(&level.name).unwrap_or_else(|| file_stem(level)), format.extension())
            }
            Self::Grammar(_) => "grammar".to_owned(),
            Self::Kept(_) => "levels".to_owned(),
            Self::Director(_) => "director.ron".to_owned(),
            Self::WaveDirector(_) => "wave-director.ron".to_owned(),
            Self::RatingModel(_) => "rating.ron".to_owned(),
            Self::Ratings(_) => "ratings.csv".to_owned(),
            Self::Plays(_) => "plays.csv".to_owned(),
            Self::Plot(figure) => format!("{}.png", stem_of(&figure.title).unwrap_or_else(|| "plot".to_owned())),
            Self::Recipe(recipe) => format!("{}-recipe.ron", recipe.kind().name()),
            Self::Table(file) => format!("{}.{}", file.table.schema.key, TableFormat::default().extension()),
        }
    }

    fn changes(&self, path: PathBuf, format: LevelFormat) -> Result<Vec<Change>, Error> {
        let companion = |folder: &Path| {
            let file = format.companion().map(|(name, bytes)| (folder.join(name), bytes));
            file.filter(|(path, _)| !path.exists()).map(|(path, bytes)| Change::write(path, bytes))
        };
        Ok(match self {
            Self::Level(level) => path
                .parent()
                .and_then(companion)
                .into_iter()
                .chain([Change::write(path.clone(), format.encode(level)?)])
                .collect(),
            Self::Kept(shelf) => (shelf.levels().iter().filter(|level| format.suits(level.kind)))
                .map(|level| {
                    Ok(Change::write(
                        path.join(file_stem(level)).with_extension(format.extension()),
                        format.encode(level)?,
                    ))
                })
                .chain(companion(&path).map(Ok))
                .collect::<Result<_, Error>>()?,
            Self::Grammar(own) => GrammarFile::all_in(&path, own),
            Self::Director(director) => vec![Change::write(path, director.to_ron())],
            Self::WaveDirector(director) => vec![Change::write(path, director.to_ron())],
            Self::RatingModel(model) => vec![Change::write(path, model.to_ron())],
            Self::Ratings(csv) => vec![Change::write(path, csv.clone())],
            Self::Plot(figure) if ends_in(&path, "csv") => vec![Change::write(path, figure.data.0.clone())],
            Self::Plot(figure) => vec![Change::write(path, figure.to_png())],
            Self::Plays(plays) => vec![Change::write(path, plays.to_csv())],
            Self::Recipe(recipe) => vec![Change::write(path, recipe.to_ron())],
            Self::Table(file) => {
                let bytes = TableFormat::of(&path).unwrap_or_default().encode(file);
                vec![Change::write(path, bytes)]
            }
        })
    }
}

pub(super) enum Write {
    Project(OnDisk, State),
    Export {
        export: Export,
        path: PathBuf,
        format: LevelFormat,
        /// The open project's file, which no export may replace.
        source: Option<PathBuf>,
    },
    Pack(Project, Destination, Strictness),
}

pub(super) enum Done {
    Opened(Result<(PathBuf, Opened), Error>),
    Saved(Project, OnDisk),
    Exported(PathBuf, LevelFormat),
    /// With the write, so that it can be tried again.
    Refused(Box<Write>, SaveError),
    Stopped,
    Crashed,
}

impl Done {
    /// Silence after a panic would pass for a save that worked.
    pub fn of(work: impl FnOnce() -> Self) -> Self {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or(Self::Crashed)
    }
}

impl Write {
    /// Only a pack heeds `cancel`.
    pub fn run(self, overwrite: Overwrite, cancel: &Cancel) -> Done {
        let done = match &self {
            Self::Project(on_disk, state) => on_disk
                .save(&state.project, state.open, overwrite)
                .map(|after| Done::Saved(state.project.clone(), after)),
            Self::Pack(project, destination, strictness) => {
                match pack::export(project, destination, *strictness, overwrite, cancel) {
                    Err(_) if cancel.is_cancelled() => Ok(Done::Stopped),
                    exported => exported.map(|_| Done::Exported(destination.folder.clone(), LevelFormat::Ron)),
                }
            }
            Self::Export { export, path, format, source } => {
                (export.changes(path.clone(), *format).map_err(SaveError::from))
                    .and_then(|changes| {
                        Change::apply_all(
                            &changes,
                            &source.iter().fold(overwrite.into(), |rule: WriteRule, path| rule.reading(path)),
                        )
                    })
                    .map(|()| Done::Exported(path.clone(), *format))
            }
        };
        done.unwrap_or_else(|error| Done::Refused(self.into(), error))
    }
}

/// The words of a name, in a form that every file system takes.
fn stem_of(name: &str) -> Option<String> {
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| words.join("-").to_lowercase())
}

pub(super) fn ends_in(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|typed| typed.eq_ignore_ascii_case(extension))
}
