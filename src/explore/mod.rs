//! Tools that look at many levels of a recipe. None knows a kind by name.

mod bins;
mod front;
mod playtest;
mod sample;
mod select;
mod sweep;

pub(crate) use bins::Bins;
pub(crate) use front::{Front, beats};
pub(crate) use playtest::{BotPlay, Means, play_round};
pub(crate) use sample::Sample;
pub(crate) use select::Selection;
pub(crate) use sweep::{Seeds, sweep};
