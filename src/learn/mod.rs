//! Learning from data. Nothing here knows a game.
//!
//! A game needs only to ask a tree. Growing one takes the feature `cli`.

#[cfg(feature = "cli")]
mod binned;
#[cfg(feature = "cli")]
mod grow;
#[cfg(feature = "cli")]
pub(crate) mod stats;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod tree;
#[cfg(feature = "cli")]
mod validate;

pub(crate) use tree::{Tree, mean_prediction};
#[cfg(feature = "cli")]
pub(crate) use {
    binned::Binned,
    grow::{Learner, Targets},
    validate::held_out,
};
