//! Tools that look at many levels of a recipe. None knows a kind by name.

mod bins;
pub mod budget;
mod cell_steps;
mod changes;
mod compare;
mod effects;
mod elites;
mod follow;
mod freedom;
mod front;
mod metric_set;
mod patch;
mod playtest;
mod sample;
mod select;
mod suggest;
pub mod sweep;
#[cfg(test)]
mod tests;
pub mod tune;
mod variable;
mod vary;

pub use bins::Bins;
pub use changes::{RecipeChange, cell_label, recipe_changes};
pub use compare::{Column, Columns, Comparison, Difference, Pairing};
pub use effects::{Band, BaseCount, Effect, Response, effects, response, response_metrics};
pub use elites::Archive;
pub use follow::follow_tables;
pub use freedom::Freedom;
pub use front::{Front, beats};
pub use patch::Patched;
pub use playtest::{BotPlay, Means, play_round, play_rounds};
pub use sample::Sample;
pub use select::Selection;
pub use suggest::{MovedCell, Suggestion, suggest};
pub use sweep::{Seeds, in_lanes, refuse_unmet_rules, sweep, sweep_all};
pub use variable::Variable;

pub use self::metric_set::MetricSet;
