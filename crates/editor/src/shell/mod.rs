//! The top layer: the window, its menus, and opening and saving.

pub(crate) mod app;
pub(crate) mod campaign;
pub(crate) mod files;
pub(crate) mod help;
pub(crate) mod palette;
mod start;
pub(crate) mod top_bar;
pub(crate) mod tour;
