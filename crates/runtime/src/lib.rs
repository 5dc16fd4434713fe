//! All that a game needs: the list of kinds, and the recipes, levels, campaigns and packs that stand for any of them.

pub mod art;
mod campaign;
mod cells;
mod contest;
mod directing;
mod dyn_generator;
pub mod files;
pub mod flow;
mod formulas;
mod hand_set;
mod inputs;
pub mod kinds;
mod level;
mod metric_source;
mod metrics;
mod names;
mod npc;
pub mod pack;
mod parameters;
mod pieces;
mod program;
mod rated;
mod recipe;
mod revision;
mod waves;

/// The intensity that a recipe's director is asked for.
pub use levelwright_shooter::director::Intensity;

pub use self::campaign::{Campaign, Locked, Plan, Stage, StagePlan, StageSource};
pub use self::cells::CellLimit;
pub use self::directing::{Aim, Audience, DEFAULT_POOL, Directed, LiveDirector, MAX_POOL, Method};
pub use self::formulas::{FormulaFault, FormulaRef, Formulas, MetricFormula, Term};
pub use self::hand_set::{Fingerprints, Original, ValueChange};
pub use self::inputs::{Inputs, Pins};
pub use self::kinds::{Content, Kind};
pub use self::level::{ContentHash, Level, LevelId};
pub use self::metric_source::MetricSource;
pub use self::names::Dangling;
pub use self::parameters::{ParamRange, Parameter};
pub use self::rated::{PREDICTED_RATING, RatingModel, RatingSource, RatingTag};
pub use self::recipe::Recipe;
pub use self::revision::Findings;
