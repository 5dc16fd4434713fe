//! NEAT: evolving a network's weights and its shape together (Stanley and Miikkulainen, 2002).
//!
//! A game needs only to ask a [`Network`]. Evolving one takes the feature `cli`.
//!
//! Runs here last thousands of generations under a fitness that moves, so this departs from the
//! paper in a few ways. Links can be lost and genomes have a largest size. The history forgets what
//! has died out. The compatibility threshold adapts. A species that leads is never stagnant.

#[cfg(feature = "cli")]
mod genome;
#[cfg(feature = "cli")]
mod history;
#[cfg(feature = "cli")]
mod mutate;
mod network;
#[cfg(feature = "cli")]
mod population;
#[cfg(feature = "cli")]
mod species;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(any(all(test, feature = "cli"), feature = "internals"))]
pub(crate) mod xor;

pub(crate) use network::{Network, Node};
#[cfg(feature = "cli")]
pub(crate) use population::{Census, Population};
