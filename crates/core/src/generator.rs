//! The trait that a kind implements.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{
    Bots, BuildError, Checks, Icon, KindInputs, KindPin, Layer, Metric, NameVisitor, PresetFile, Problem, Source,
    TableSchema, Tables, Value,
};

/// Turns values into content. An instance holds its inputs in the form that it needs.
///
/// `build` and `measure` are pure: no clock, no hash-map order, no platform maths, and no
/// randomness but streams from the seeds among the parameters.
pub trait Generator: Sized + Send + Sync + 'static {
    const INFO: &'static KindInfo;
    /// The layers whose game constants reach a kept level when it is refreshed. The others shaped its geometry.
    const PATCHED_LAYERS: &'static [usize];
    type Params;
    type Content: LevelContent;
    type Inputs: KindInputs;
    type Pin: KindPin;

    /// The tables that it builds and plays from.
    fn tables() -> Vec<Arc<TableSchema>>;

    fn new(tables: &Tables, own: &Self::Inputs) -> Result<Self, Problem>;

    /// Asks `source` for every parameter. Which ones it asks for may depend on the inputs, and
    /// never on the answers.
    fn params(&self, source: &mut impl Source) -> Self::Params;

    /// A draw is rejected only through `checks`. So when those merely warn, any values within the hard limits
    /// give content, unless the generator itself fails.
    fn build(
        &self,
        params: &Self::Params,
        pins: &[Self::Pin],
        checks: &mut Checks,
    ) -> Result<Self::Content, BuildError>;

    /// Kept content under today's tables and game constants. Its geometry stays, and nothing is worked out anew.
    fn patch(&self, params: &Self::Params, content: &Self::Content) -> Self::Content;

    /// The content with all that follows from the rest of it, such as links and routes, worked out anew and checked.
    /// It gives back unchanged whatever [`Self::build`] made.
    fn derive(&self, params: &Self::Params, content: Self::Content, checks: &mut Checks) -> Self::Content;

    /// Gives each parameter that is [computed](super::Param::is_computed) and unused the value that the others imply.
    fn compute_unused(_: &mut [Value]) {}

    /// Shows `visitor` every name that its tables refer to.
    fn visit_table_names(_: &mut Tables, _: &mut NameVisitor) {}

    /// Why a parameter has no effect under its inputs, if it has none.
    fn why_unused(&self, _key: &str) -> Option<String> {
        None
    }

    fn metrics(&self) -> Vec<Metric>;

    /// One number for each of [`Self::metrics`].
    fn measure(&self, content: &Self::Content) -> Vec<f64>;

    /// What is probably a slip in its inputs though it is allowed, each as a sentence.
    fn advice(&self, _: &Tables) -> Vec<String> {
        Vec::new()
    }

    /// `None` for a kind that is not played.
    fn bots(&self) -> Option<&dyn Bots<Self::Content>> {
        None
    }
}

/// What tools need to know about a kind.
#[derive(Debug)]
pub struct KindInfo {
    /// As in files and on the command line.
    pub name: &'static str,
    pub label: &'static str,
    /// The built-in recipes. The first is the default, and has the kind's name.
    pub presets: &'static [PresetFile],
    /// The stages of building, first to last. Each has its own seed and its own lock.
    pub layers: &'static [Layer],
    /// The layer that describes the game and not the level, so that finished content can be held to other values of it.
    pub rules_layer: Option<usize>,
    /// Draws to try before a reroll gives up.
    pub attempts: usize,
    /// Levels behind each plot.
    pub plot_sample: u32,
    /// About how many levels a tuning may draw.
    pub tuning_sample: usize,
    /// The keys of the two metrics that the range map opens on, across and up.
    pub map_axes: [&'static str; 2],
    /// The keys of the metrics on which more is plainly better, if there are any. A level is beaten
    /// when another is at least as good on all of them, and better on one.
    pub merits: &'static [&'static str],
    /// Whether a director predicts how intense its levels are.
    pub is_directed: bool,
    /// Whether its own checks say if a level can be beaten. Otherwise its bots, if it has any, are asked before one ships.
    pub checks_beatable: bool,
}

/// What a kind builds.
pub trait LevelContent: Clone + Serialize + DeserializeOwned {
    const PATCHED_FIELDS: PatchedFields;

    /// Refuses loaded content that code could not safely use, such as a position off the grid, and fills in what a
    /// hand-written file may leave out. A field that is worked out from the others is never refused: a wrong one is cleared.
    fn validate(self) -> Result<Self, Problem>;

    /// The things whose stats, as they were read, are not what their other fields give, each as a sentence.
    /// [`Self::validate`] then replaces those stats.
    fn overruled_stats(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether it lacks something that [`Generator::derive`] works out.
    fn awaits_revision(&self) -> bool {
        false
    }

    /// A metric that only some recipes have, such as the count of one of the designer's objects.
    fn metric(&self, _key: &str) -> Option<f64> {
        None
    }

    /// Shows `visitor` every name of a row, piece or record in it.
    fn visit_names(&mut self, _: &mut NameVisitor) {}

    /// A name that the generator gave it.
    fn own_name(&self) -> Option<&str> {
        None
    }

    /// The content under the name by which its level was kept, if a game shows that name and it has another.
    fn named(&self, _name: &str) -> Option<Self> {
        None
    }

    /// The content as rows of icons, for the thumbnails and pictures of a kind that has no drawing of its own.
    fn icon_rows(&self) -> Vec<Vec<Icon>> {
        Vec::new()
    }

    /// What would spoil it in a game and takes no simulation to see, each as a sentence. Such content still loads.
    fn faults(&self) -> Vec<String> {
        Vec::new()
    }
}

/// The fields of some content, at any depth, that [`Generator::patch`] may change. A person's edits to these are remembered.
#[derive(Clone, Copy)]
pub struct PatchedFields {
    /// Each value within one of these follows the tables, or does not, by itself.
    pub by_value: &'static [&'static str],
    /// The values within one of these depend on each other, so an edit to one holds them all.
    pub whole: &'static [&'static str],
}
