//! Exports packs, and inspects exported ones. The runtime crate loads them.

mod contents;
mod export;
mod inspect;
#[cfg(test)]
mod schemas;
mod vectors;

pub use self::export::{Destination, Differences, Strictness, export};
pub(crate) use self::inspect::{into_project, recipes, verified};
