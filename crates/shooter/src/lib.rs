//! A top-down shooter, after Prins (2023), with the evolved rooms and the swarm of So et al.

pub mod arena;
pub mod bots;
pub mod breakdown;
mod contest;
pub mod director;
pub mod dungeon;
pub mod flow;
pub mod game;
pub mod gun;
pub mod gun_table;
pub mod melee;
pub mod rooms;
pub mod species;

pub const TICKS_PER_SECOND: u32 = 30;
/// The length of a tick, in seconds.
pub const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// The radius of the player, an enemy and a target on the firing range, in tiles.
pub const BODY_RADIUS: f32 = 0.32;
