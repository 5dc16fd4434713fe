//! Learning from data. Nothing here knows a game.
//!
//! A game needs only to evaluate a tree, a formula or a network. Fitting one takes the feature `training`.

#[cfg(feature = "training")]
mod fit;
mod formula;
pub mod genetic;
pub mod neat;
pub mod stats;
pub mod swarm;
mod tree;

#[cfg(feature = "training")]
pub use self::fit::*;
pub use self::formula::{Formula, Method};
pub use self::tree::{Tree, mean_prediction};
