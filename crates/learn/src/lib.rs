//! Learning from data. Nothing here knows a game.
//!
//! A game needs only to evaluate a tree, a formula or a network. Fitting one takes the feature `training`.

#[cfg(feature = "training")]
mod binned;
mod formula;
pub mod genetic;
#[cfg(feature = "training")]
mod grow;
#[cfg(feature = "training")]
mod kmeans;
pub mod neat;
#[cfg(feature = "training")]
mod regress;
#[cfg(feature = "training")]
mod ridge;
#[cfg(feature = "training")]
pub mod significance;
#[cfg(feature = "training")]
pub mod stats;
pub mod swarm;
#[cfg(all(test, feature = "training"))]
mod tests;
mod tree;
#[cfg(feature = "training")]
mod validate;

#[cfg(feature = "training")]
pub use binned::Binned;
pub use formula::{Formula, Method};
#[cfg(feature = "training")]
pub use grow::{Learner, Targets};
#[cfg(feature = "training")]
pub use kmeans::Clusters;
#[cfg(feature = "training")]
pub use regress::Examples;
pub use tree::{Tree, mean_prediction};
#[cfg(feature = "training")]
pub use validate::held_out;
