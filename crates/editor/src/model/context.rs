//! What panels read while a frame is drawn, and what they can ask for.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use levelwright_core::{Error, Span};
use levelwright_runtime::{Level, LevelId, Recipe};
use levelwright_tools::pack::Strictness;

use super::command::Command;
use super::document::Document;
use super::edit::Edit;
use super::export::Export;
use super::overlay::Overlay;
use super::preview::OnScreen;
use super::sampler::Sampler;
use super::tab::Tab;
use super::tester::Tester;
use super::tool::Tool;
use super::watch::Watch;

/// What fills the window. The director and the campaign are those of the open dungeon recipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Page {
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
    pub tester: &'a Tester,
    /// The one bot that the heat maps show.
    pub heat_bot: Option<String>,
    /// The play that is being replayed.
    pub watched: Option<&'a Watch>,
    pub uses_camera: bool,
    pub overlays: &'a [Overlay],
    pub overlays_offered: &'static [Overlay],
    pub tool: Tool,
    pub tools_offered: &'static [Tool],
    /// Whether no window over the canvas is listening to the keys.
    pub has_keys: bool,
    /// The kept levels that a refresh would change.
    pub stale: &'a BTreeSet<LevelId>,
    /// Whether a file is being read or written.
    pub is_filing: bool,
    pub is_exporting_pack: bool,
    pub recent: Vec<PathBuf>,
    pub shows_suggestions: bool,
    pub own_tabs: &'static [Tab],
    pub tab: Tab,
}

impl FrameContext<'_> {
    pub fn recipe(&self) -> &Recipe {
        &self.document.now.slot().recipe
    }

    pub fn is_layer_locked(&self, layer: usize) -> bool {
        self.recipe().settings().is_layer_locked(self.recipe().schema(), layer)
    }

    /// A metric of the level on screen, whatever its basis.
    pub fn metric(&self, key: &str) -> Option<f64> {
        let played = || self.tester.metric(key).filter(|value| value.is_finite());
        self.recipe().metric_of(self.screen.level.as_ref()?, key).or_else(played)
    }

    /// The kept level that is the one on screen.
    pub fn kept_as(&self) -> Option<&Arc<Level>> {
        self.document.now.project.kept.version_of(self.screen.level.as_ref()?)
    }

    /// The kept level that the one on screen is, or was before it was edited.
    pub fn kept_original(&self) -> Option<&Arc<Level>> {
        let level = self.screen.level.as_ref()?;
        self.kept_as().or_else(|| self.document.now.project.kept.get(level.id).filter(|_| !level.name.is_empty()))
    }
}

pub(crate) enum Action {
    Command(Command),
    Edit(Edit),
    OpenRecipe(usize),
    Export(Export),
    Import(Arc<Level>),
    /// Into the table whose window is open.
    ImportTable,
    /// Into the folder that the project's settings name.
    ExportPack(Strictness),
    StopExportingPack,
    Watch(Watch),
    /// Sets the tuner's target on a metric.
    Aim {
        key: String,
        band: Span,
    },
    StopSampling,
    ResumeSampling,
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
