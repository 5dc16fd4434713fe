//! NEAT: evolving a network's weights and its shape together (Stanley and Miikkulainen, 2002).
//!
//! A game needs only to evaluate a [`Network`]. Evolving one takes the feature `training`.
//!
//! Runs here last thousands of generations under a fitness that moves, so this departs from the
//! paper in a few ways. Links can be lost and genomes have a largest size. The history forgets what
//! has died out. The compatibility threshold adapts. A species that leads is never stagnant.

#[cfg(feature = "training")]
mod evolution;
mod network;

#[cfg(feature = "training")]
pub use self::evolution::*;
pub use self::network::{Network, Node};
