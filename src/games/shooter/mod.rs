//! A top-down shooter, after Prins (2023).

pub(crate) mod dungeon;
pub(crate) mod species;
