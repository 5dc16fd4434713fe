//! The model layer: the document with its undo history, commands, and background queries. Nothing here knows a game.

pub(crate) mod command;
pub(crate) mod context;
pub(crate) mod document;
pub(crate) mod edit;
pub(crate) mod export;
pub(crate) mod overlay;
pub(crate) mod preview;
pub(crate) mod query;
pub(crate) mod sampler;
pub(crate) mod tab;
pub(crate) mod task;
pub(crate) mod playtester;
pub(crate) mod thumbnails;
pub(crate) mod tool;
pub(crate) mod watch;
