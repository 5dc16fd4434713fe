//! The things that the designer can export, and the files that each export writes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use levelwright_core::{Cancel, Error};
use levelwright_runtime::files::table::TableFile;
use levelwright_runtime::{Level, Recipe};
use levelwright_tools::art::Art;
use levelwright_tools::external::saved_at;
use levelwright_tools::files::{Change, Companion, Encoded, LevelFormat, TableFormat, file_stem, has_extension};
use levelwright_tools::project::{KeptLevels, RecipeSlot};
use levelwright_tools::report::{self, NamedRecipe, ReportRequest};

use crate::ui::Figure;

#[derive(Clone)]
pub(crate) enum Export {
    Level(Arc<Level>),
    /// The kept levels, which are written into a folder.
    Kept(KeptLevels),
    /// A kind's own files, which `files` returns for the chosen folder.
    Folder {
        title: &'static str,
        name: &'static str,
        files: Arc<FolderFiles>,
    },
    Recipe(Recipe),
    Table(TableFile),
    /// One file, whose `name` includes the required extension. `bytes` is called in the background.
    File {
        title: &'static str,
        name: &'static str,
        bytes: Arc<dyn Fn() -> Vec<u8> + Send + Sync>,
    },
    Plot(Figure),
    Report(Arc<ReportRequest>),
}

type FolderFiles = dyn Fn(&Path) -> Vec<Change> + Send + Sync;

impl Export {
    pub fn file<B: Into<Vec<u8>>>(
        title: &'static str,
        name: &'static str,
        bytes: impl Fn() -> B + Send + Sync + 'static,
    ) -> Self {
        Self::File { title, name, bytes: Arc::new(move || bytes().into()) }
    }

    /// Returns the report on `after`, which is the slot's recipe or a proposal for it, under the slot's targets.
    pub fn report(slot: &RecipeSlot, before: Option<NamedRecipe>, after: &Recipe) -> Self {
        let after = NamedRecipe { name: slot.name.clone(), recipe: after.clone() };
        Self::Report(ReportRequest { before, after, targets: slot.goal.targets.clone(), seed: 0, count: None }.into())
    }

    pub(crate) fn title(&self) -> String {
        match self {
            Self::Level(level) => level
                .name()
                .map_or_else(|| format!("Export this {}", super::noun_of(level.kind)), |name| format!("Export {name}")),
            Self::Kept(kept) => format!("Export everything that is kept ({}) to a folder", kept.levels().len()),
            Self::Folder { title, .. } | Self::File { title, .. } => (*title).to_owned(),
            Self::Recipe(_) => "Export this recipe".to_owned(),
            Self::Report(_) => "Export the report".to_owned(),
            Self::Plot(figure) => format!("Save the plot: {}", figure.title),
            Self::Table(file) => format!("Export the {} table", file.table.schema.key),
        }
    }

    /// Returns the level formats to choose from. A folder export writes only the levels that its format suits.
    pub(crate) fn formats(&self) -> Vec<LevelFormat> {
        let suits = |format: &LevelFormat| match self {
            Self::Level(level) => format.suits(level.kind),
            Self::Kept(kept) => kept.levels().iter().any(|level| format.suits(level.kind)),
            _ => false,
        };
        LevelFormat::ALL.iter().copied().filter(suits).collect()
    }

    /// Returns the extensions that a file other than a level can have, with the default first.
    pub(crate) fn extensions(&self) -> &'static [&'static str] {
        match self {
            Self::Level(_) | Self::Kept(_) | Self::Folder { .. } => &[],
            Self::File { name, .. } if name.ends_with(".csv") => &["csv"],
            Self::Recipe(_) | Self::File { .. } => &["ron"],
            Self::Table(_) => &["csv", "xlsx", "ron"],
            Self::Plot(_) => &["png", "csv"],
            Self::Report(_) => &["html"],
        }
    }

    pub(crate) fn suggested_name(&self, format: LevelFormat) -> String {
        match self {
            Self::Level(level) => {
                format!("{}.{}", stem_of(&level.name).unwrap_or_else(|| file_stem(level)), format.extension())
            }
            Self::Folder { name, .. } | Self::File { name, .. } => (*name).to_owned(),
            Self::Kept(_) => "levels".to_owned(),
            Self::Report(request) => {
                format!("{}-report.html", stem_of(&request.after.name).unwrap_or_else(|| "balance".to_owned()))
            }
            Self::Plot(figure) => format!("{}.png", stem_of(&figure.title).unwrap_or_else(|| "plot".to_owned())),
            Self::Recipe(recipe) => format!("{}-recipe.ron", recipe.kind().name()),
            Self::Table(file) => format!("{}.{}", file.table.schema.key, TableFormat::default().extension()),
        }
    }

    pub(crate) fn changes(
        &self,
        path: PathBuf,
        format: LevelFormat,
        art: &Art,
        cancel: &Cancel,
    ) -> Result<Vec<Change>, Error> {
        let with_images = |folder: &Path, files: Vec<(PathBuf, Encoded)>| {
            let images = Companion::missing_in(folder, files.iter().flat_map(|(_, file)| &file.companions));
            images.into_iter().chain(files.into_iter().map(|(path, file)| Change::write(path, file.bytes))).collect()
        };
        Ok(match self {
            Self::Level(level) => with_images(&path.with_file_name(""), vec![(path, format.encode(level, art)?)]),
            Self::Kept(kept) if format == LevelFormat::Ldtk => {
                let project = LevelFormat::ldtk_project(kept.levels().iter().map(|level| &**level), art);
                with_images(&path, Vec::from_iter(project.map(|project| (path.join("dungeons.ldtk"), project))))
            }
            Self::Kept(kept) => {
                let file = |level: &Arc<Level>| {
                    Ok((path.join(file_stem(level)).with_extension(format.extension()), format.encode(level, art)?))
                };
                with_images(
                    &path,
                    kept.levels()
                        .iter()
                        .filter(|level| format.suits(level.kind))
                        .map(file)
                        .collect::<Result<_, Error>>()?,
                )
            }
            Self::Folder { files, .. } => files(&path),
            Self::File { bytes, .. } => vec![Change::write(path, bytes())],
            Self::Plot(figure) if has_extension(&path, &["csv"]) => vec![Change::write(path, figure.data.0.clone())],
            Self::Plot(figure) => vec![Change::write(path, figure.to_png())],
            Self::Report(request) => vec![Change::write(path, report::html(request, cancel)?)],
            Self::Recipe(recipe) => vec![Change::write(path.clone(), saved_at(recipe, &path).to_ron())],
            Self::Table(file) => {
                let bytes = TableFormat::of(&path).unwrap_or_default().encode(file)?;
                vec![Change::write(path, bytes)]
            }
        })
    }
}

/// Joins the words of a name into a file stem that every file system accepts.
fn stem_of(name: &str) -> Option<String> {
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| words.join("-").to_lowercase())
}
