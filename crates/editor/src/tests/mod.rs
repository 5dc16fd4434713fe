//! The editor as a designer uses it: widgets are found by their labels, and no display is needed.

mod balance;
mod campaign;
mod director;
pub(crate) mod driver;
mod editing;
mod explore;
mod files;
mod formulas;
mod guns;
mod hand_edits;
mod layers;
mod look;
mod npc;
mod own_game;
mod painting;
mod platformer;
mod playing;
mod random_actions;
mod ratings;
mod references;
mod rooms;
mod shipping;
mod story;
mod tables;
mod tuning;
mod walkthroughs;
mod waves;
