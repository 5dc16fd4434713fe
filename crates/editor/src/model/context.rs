//! What panels read while a frame is drawn, and what they can ask for.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use levelwright_core::{Cell, Error, Span};
use levelwright_runtime::{Aim, Kind, Level, LevelId, Recipe};
use levelwright_tools::external::Connected;
use levelwright_tools::pack::Strictness;

use super::command::Command;
use super::document::Document;
use super::edit::Edit;
use super::export::Export;
use super::overlay::Overlay;
use super::playtester::Playtester;
use super::preview::OnScreen;
use super::sampler::Sampler;
use super::tab::Tab;
use super::tool::Tool;
use super::watch::Watch;

/// The page that fills the window. The Director page belongs to the open dungeon recipe, and the Campaign page to any open recipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Page {
    /// The choice of a recent project or a template.
    Start,
    /// The workbench of the open recipe's kind.
    Workbench,
    Director,
    Campaign,
    Pack,
}

pub(crate) struct FrameContext<'a> {
    pub page: Page,
    pub document: &'a Document,
    pub screen: OnScreen,
    pub failure: Option<&'a Error>,
    pub sampler: &'a Sampler,
    pub tester: &'a Playtester,
    /// The only bot whose plays the heat maps show, or `None` for all bots.
    pub heat_bot: Option<String>,
    /// The play that is being replayed.
    pub watched: Option<&'a Watch>,
    pub uses_camera: bool,
    pub overlays: &'a [Overlay],
    pub overlays_offered: &'static [Overlay],
    pub tool: Tool,
    pub tools_offered: &'static [Tool],
    /// Whether the canvas may read the keyboard, because no dialog or table is open.
    pub has_keys: bool,
    /// The kept levels that a refresh would change.
    pub stale: &'a BTreeSet<LevelId>,
    /// Whether a file is being read or written.
    pub is_file_busy: bool,
    pub is_exporting_pack: bool,
    pub recent: Vec<PathBuf>,
    pub shows_suggestions: bool,
    pub essentials: super::Essentials,
    pub own_tabs: &'static [Tab],
    pub tab: Tab,
}

pub(crate) fn noun_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Gun => "gun",
        Kind::Npc => "encounter",
        _ => "level",
    }
}

impl FrameContext<'_> {
    pub fn recipe(&self) -> &Recipe {
        &self.document.now.slot().recipe
    }

    /// Returns the word for one of the open recipe's results.
    pub fn noun(&self) -> &'static str {
        noun_of(self.recipe().kind())
    }

    /// Whether a person can play the level here. An outside game is played only by its own program.
    pub fn is_playable(&self) -> bool {
        self.recipe().schema().play.is_some() && self.recipe().kind() != Kind::External
    }

    pub fn is_layer_locked(&self, layer: usize) -> bool {
        self.recipe().settings().is_layer_locked(self.recipe().schema(), layer)
    }

    /// Returns a metric of the level on screen, whether it is measured, predicted or bot-played.
    pub fn metric(&self, key: &str) -> Option<f64> {
        let played = || self.tester.metric(key).filter(|value| value.is_finite());
        self.recipe().metric_of(self.screen.level.as_ref()?, key).or_else(played)
    }

    /// Returns the kept levels of the open recipe's game. Those of an outside program whose recipe is gone show with any.
    pub fn kept_levels(&self) -> impl Iterator<Item = &Arc<Level>> {
        let (project, recipe) = (&self.document.now.project, self.recipe());
        project.kept.of_kind(recipe.kind()).filter(move |level| {
            recipe.kind() != Kind::External || project.recipe_of(level).is_none_or(|own| own.is_of_same_game(recipe))
        })
    }

    /// Returns the kept level that has the same content as the level on screen.
    pub fn kept_as(&self) -> Option<&Arc<Level>> {
        self.document.now.project.kept.version_of(self.screen.level.as_ref()?)
    }

    /// Returns the kept level that is on screen, or the one from which the level on screen was edited.
    pub fn kept_original(&self) -> Option<&Arc<Level>> {
        let level = self.screen.level.as_ref()?;
        self.kept_as().or_else(|| self.document.now.project.kept.get(level.id).filter(|_| !level.name.is_empty()))
    }
}

#[derive(Clone)]
pub(crate) enum ArtRequest {
    Tiles,
    SpriteFolder,
    /// The sprite of the row that has this name.
    Sprite(String),
}

pub(crate) enum Action {
    Command(Command),
    Edit(Edit),
    OpenRecipe(usize),
    Export(Export),
    /// Asks for a file of art.
    ImportArt(ArtRequest),
    /// Opens a file as if it was dropped on the window, and shows its columns before it is read.
    MapColumns(PathBuf),
    /// Imports a file into the table that is open.
    ImportTable,
    /// Closes the open table, and shows the panel that was there before it.
    CloseTable,
    /// Replaces the table that is open with rows from the clipboard. Without headings, they go in from the cell on.
    PasteTable(String, Option<Cell>),

    /// Exports the pack to the folder that the project's settings name.
    ExportPack(Strictness),
    StopExportingPack,
    ChoosePackFolder,
    Watch(Watch),
    /// Sets the tuner's target on a metric.
    Aim {
        key: String,
        band: Span,
    },
    /// Lets the director pick a level for the open recipe.
    Direct(Aim),
    StopSampling,
    ResumeSampling,
    /// Starts all the background work again, as after the open recipe's program was allowed.
    AskAgain,
    /// Ends the processes of the open recipe's program, and asks it again.
    Restart,
    /// Asks for a new command for the open recipe's program.
    Reconnect,
    /// Takes a program that was just connected: as a new recipe, or in place of the open recipe's program.
    UseConnected {
        connected: Box<Connected>,
        replaces: bool,
    },
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<Edit> for Action {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}
