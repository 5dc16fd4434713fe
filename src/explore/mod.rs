//! Tools that look at many levels of a recipe. None knows a kind by name.

mod bins;
mod compare;
mod effects;
mod elites;
mod front;
mod gauge;
mod patch;
mod playtest;
mod sample;
mod select;
mod suggest;
mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod tune;
mod vary;

pub(crate) use bins::Bins;
pub(crate) use front::{Front, beats};
pub(crate) use patch::Patched;
pub(crate) use playtest::{BotPlay, Means, play_round};
pub(crate) use sample::Sample;
pub(crate) use select::Selection;
pub(crate) use sweep::{Seeds, sweep};
pub(crate) use {
    compare::{Column, Columns, Comparison, Difference, Pairing},
    effects::{Band, BaseCount, Effect, Response, effects, response},
    elites::Archive,
    gauge::Gauges,
    suggest::{Suggestion, suggest},
};
