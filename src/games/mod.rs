//! The games. None imports another.

pub(crate) mod defence;
pub(crate) mod platformer;
pub(crate) mod rpg;
pub(crate) mod shooter;
