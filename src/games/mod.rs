//! The games. None imports another.

pub(crate) mod shooter;
