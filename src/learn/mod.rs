//! Learning from data. Nothing here knows a game.
//!
//! A game needs only to ask a tree, a formula or a network. Fitting one takes the feature `cli`.

#[cfg(feature = "cli")]
mod binned;
mod formula;
pub(crate) mod genetic;
#[cfg(feature = "cli")]
mod grow;
#[cfg(feature = "cli")]
mod kmeans;
pub(crate) mod neat;
#[cfg(feature = "cli")]
mod regress;
#[cfg(feature = "cli")]
mod ridge;
#[cfg(feature = "cli")]
pub(crate) mod significance;
#[cfg(feature = "cli")]
pub(crate) mod stats;
pub(crate) mod swarm;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod tree;
#[cfg(feature = "cli")]
mod validate;

pub(crate) use formula::{Formula, Method};
pub(crate) use tree::{Tree, mean_prediction};
#[cfg(feature = "cli")]
pub(crate) use {
    binned::Binned,
    grow::{Learner, Targets},
    kmeans::Clusters,
    regress::Examples,
    validate::held_out,
};
