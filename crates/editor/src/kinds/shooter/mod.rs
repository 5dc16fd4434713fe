//! The shooter: its dungeons and guns, its director's and its campaign's pages, and importing a map.

pub(crate) mod campaign;
pub(crate) mod director;
pub(crate) mod dungeon;
pub(crate) mod edit;
pub(crate) mod gun;
pub(crate) mod map_import;
