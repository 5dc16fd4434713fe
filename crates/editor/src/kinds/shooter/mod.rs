//! The shooter: its dungeons and guns, its director's page, and importing a map.

pub(crate) mod director;
pub(crate) mod dungeon;
pub(crate) mod edit;
pub(crate) mod gun;
pub(crate) mod map_import;
