//! Recipes, levels and tables as files.

pub mod level;
pub mod recipe;
pub mod table;
