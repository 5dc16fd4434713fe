//! Evolving a population of networks. A game needs none of this.

mod genome;
mod history;
mod mutate;
mod population;
mod species;
#[cfg(test)]
mod tests;
pub mod xor;

pub use self::population::{GenerationStats, Population};
