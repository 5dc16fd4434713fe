//! The panels that every kind shares. They know no game, and reach one only through its [`View`](view::View).

pub(crate) mod art;
pub(crate) mod balance;
mod cell_limits;
pub(crate) mod directing;
pub(crate) mod explore;
pub(crate) mod fit_bots;
pub(crate) mod formulas;
pub(crate) mod gallery;
pub(crate) mod heat_map;
pub(crate) mod pack;
pub(crate) mod params;
pub(crate) mod play;
pub(crate) mod playtest;
pub(crate) mod plots;
pub(crate) mod problems;
pub(crate) mod program;
pub(crate) mod progress;
pub(crate) mod ratings;
pub(crate) mod report_button;
pub(crate) mod sheet_import;
pub(crate) mod table_editor;
pub(crate) mod tabs;
pub(crate) mod toolbar;
pub(crate) mod view;
