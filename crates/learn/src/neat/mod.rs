//! NEAT: evolving a network's weights and its shape together (Stanley and Miikkulainen, 2002).
//!
//! A game needs only to evaluate a [`Network`]. Evolving one takes the feature `training`.
//!
//! Runs here last thousands of generations under a fitness that moves, so this departs from the
//! paper in a few ways. Links can be lost and genomes have a largest size. The history forgets what
//! has died out. The compatibility threshold adapts. A species that leads is never stagnant.

#[cfg(feature = "training")]
mod genome;
#[cfg(feature = "training")]
mod history;
#[cfg(feature = "training")]
mod mutate;
mod network;
#[cfg(feature = "training")]
mod population;
#[cfg(feature = "training")]
mod species;
#[cfg(all(test, feature = "training"))]
mod tests;
#[cfg(feature = "training")]
pub mod xor;

pub use network::{Network, Node};
#[cfg(feature = "training")]
pub use population::{GenerationStats, Population};
