//! The tools for working with recipes: sampling, tuning, rating and training, and the projects, sheets, maps, pictures
//! and packs that hold the results. The command line and the editor are both built on this crate.

pub mod art;
pub mod balance;
pub mod directing;
pub mod explore;
pub mod external;
pub mod files;
pub mod map;
pub mod pack;
pub mod picture;
pub mod project;
pub mod rating;
pub mod report;
pub mod sheet;
mod tiled;
