//! Tools that look at many levels of a recipe. None knows a kind by name.

mod bins;
mod compare;
mod effects;
mod elites;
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
mod vary;

pub use bins::Bins;
pub use compare::{Column, Columns, Comparison, Difference, Pairing};
pub use effects::{Band, BaseCount, Effect, Response, effects, response};
pub use elites::Archive;
pub use front::{Front, beats};
pub use patch::Patched;
pub use playtest::{BotPlay, Means, play_round, play_rounds};
pub use sample::Sample;
pub use select::Selection;
pub use suggest::{Suggestion, suggest};
pub use sweep::{Seeds, sweep};

pub use self::metric_set::MetricSet;
