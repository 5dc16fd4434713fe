//! Tools that look at many levels of a recipe. None knows a kind by name.

mod bins;
mod sample;
mod sweep;

pub(crate) use bins::Bins;
pub(crate) use sample::{Sample, Summary};
pub(crate) use sweep::{Seeds, sweep};
