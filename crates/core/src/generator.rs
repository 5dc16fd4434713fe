//! The trait that a kind implements.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{
    Bots, BuildError, Checks, ContestInfo, Error, Icon, KindInputs, KindPin, Layer, Metric, NameList, NameVisitor,
    PresetFile, Problem, Round, Scores, Source, TableSchema, Tables, Value,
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

    /// Returns the schemas of the tables that the kind builds and plays from.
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

    /// Applies the current tables and game constants to kept content. Its geometry stays, and nothing is derived again.
    fn patch(&self, params: &Self::Params, content: &Self::Content) -> Self::Content;

    /// Recomputes and checks everything that follows from the rest of the content, such as links and routes.
    /// Content that [`Self::build`] made is returned unchanged.
    fn derive(&self, params: &Self::Params, content: Self::Content, checks: &mut Checks) -> Self::Content;

    /// Whether kept content is out of date in a way that [`Self::patch`] cannot mend, so that it must be built again.
    fn needs_rebuild(&self, _: &Self::Params, _: &Self::Content) -> bool {
        false
    }

    /// Gives each parameter that is [computed](super::Param::is_computed) and unused the value that the others imply.
    fn compute_unused(_: &mut [Value]) {}

    /// Calls `visitor` with every name that the tables refer to.
    fn visit_table_names(_: &mut Tables, _: &mut NameVisitor) {}

    /// Returns the lists of names that have no table, since using a name in a cell is what defines it.
    fn names_in_cells(&self) -> Vec<NameList> {
        Vec::new()
    }

    /// Explains why a parameter has no effect under the current inputs, or returns `None` if it has one.
    fn why_unused(&self, _key: &str) -> Option<String> {
        None
    }

    /// Returns the values that describe the content, for parameters that the current inputs have put out of use. A level
    /// holds these and not the drawn ones, which models and plots would take for true.
    fn counted_params(&self, _content: &Self::Content) -> Vec<(String, f64)> {
        Vec::new()
    }

    fn metrics(&self) -> Vec<Metric>;

    /// Returns one number for each of [`Self::metrics`].
    fn measure(&self, content: &Self::Content) -> Vec<f64>;

    /// Returns a sentence for each thing in the inputs that is allowed but is probably a mistake.
    fn advice(&self, _: &Tables) -> Vec<String> {
        Vec::new()
    }

    /// Returns the kind's bots, or `None` if the kind is not played.
    fn bots(&self) -> Option<&dyn Bots<Self::Content>> {
        None
    }

    /// Describes each table whose rows can be weighed against each other. `params` has each of the recipe's ranges at its highest.
    fn contests(&self, _tables: &Tables, _params: &Self::Params) -> Vec<ContestInfo> {
        Vec::new()
    }

    /// Plays one round of one of [`Self::contests`]. It is a pure function of the inputs and the round.
    fn play_contest(&self, round: &Round<Self>) -> Result<Scores, Error> {
        Err(Error::invalid(format!("the rows of `{}` cannot be weighed against each other", round.table)))
    }
}

/// What tools need to know about a kind.
#[derive(Debug)]
pub struct KindInfo {
    /// The kind's name in files and on the command line.
    pub name: &'static str,
    pub label: &'static str,
    /// The built-in recipes. The first is the default, and has the kind's name.
    pub presets: &'static [PresetFile],
    /// The stages of building, first to last. Each has its own seed and its own lock.
    pub layers: &'static [Layer],
    /// The layer that describes the game and not the level, so that finished content can be held to other values of it.
    pub rules_layer: Option<usize>,
    /// The number of draws to try before a reroll gives up.
    pub attempts: usize,
    /// The number of levels that are sampled for each plot.
    pub plot_sample: u32,
    /// About how many levels a tuning may draw.
    pub tuning_sample: usize,
    /// The keys of the metrics that the range map first shows on its x and y axes. See [`Schema::map_axes`](crate::Schema::map_axes).
    pub map_axes: [&'static str; 2],
    /// The keys of the metrics on which more is plainly better, if there are any. A level is dominated
    /// when another is at least as good on all of them, and better on one.
    pub merits: &'static [&'static str],
    /// Whether a director predicts how intense its levels are.
    pub is_directed: bool,
    /// Whether the kind's checks prove a level beatable. If not, its bots, if any, try each level before it ships.
    pub checks_beatable: bool,
}

/// What a kind builds.
pub trait LevelContent: Clone + Serialize + DeserializeOwned {
    const PATCHED_FIELDS: PatchedFields;

    /// Rejects loaded content that code could not safely use, such as a position off the grid, and fills in what a
    /// hand-written file may leave out. A derived field is never rejected: a wrong one is cleared.
    fn validate(self) -> Result<Self, Problem>;

    /// Returns a sentence for each thing whose loaded stats differ from those that its other fields imply.
    /// [`Self::validate`] then replaces those stats.
    fn overruled_stats(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether the content lacks something that [`Generator::derive`] computes.
    fn needs_derive(&self) -> bool {
        false
    }

    /// A metric that only some recipes have, such as the count of one of the designer's objects.
    fn metric(&self, _key: &str) -> Option<f64> {
        None
    }

    /// Calls `visitor` with every name of a row, piece or record in the content.
    fn visit_names(&mut self, _: &mut NameVisitor) {}

    /// The name that the generator gave the content, if any.
    fn own_name(&self) -> Option<&str> {
        None
    }

    /// Returns the content renamed to its kept level's `name`, or `None` if games show no name or it is the same.
    fn named(&self, _name: &str) -> Option<Self> {
        None
    }

    /// The content as rows of icons, for the thumbnails and pictures of a kind that has no drawing of its own.
    fn icon_rows(&self) -> Vec<Vec<Icon>> {
        Vec::new()
    }

    /// Describes each fault that would spoil a game and shows without simulation. Such content still loads.
    fn faults(&self) -> Vec<String> {
        Vec::new()
    }
}

/// The fields of content, at any depth, that [`Generator::patch`] may change. Hand edits to them are remembered.
#[derive(Clone, Copy)]
pub struct PatchedFields {
    /// Each value within one of these fields can be set by hand on its own, while the others follow the tables.
    pub by_value: &'static [&'static str],
    /// The values within one of these fields depend on each other, so editing one marks them all as set by hand.
    pub whole: &'static [&'static str],
}
