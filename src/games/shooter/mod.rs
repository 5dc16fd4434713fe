//! A top-down shooter, after Prins (2023), with the evolved rooms and the swarm of So et al.

pub(crate) mod arena;
pub(crate) mod armoury;
pub(crate) mod bots;
pub(crate) mod director;
pub(crate) mod dungeon;
pub(crate) mod game;
pub(crate) mod gun;
pub(crate) mod melee;
pub(crate) mod rooms;
pub(crate) mod species;

pub(crate) const TICKS_PER_SECOND: u32 = 30;
/// In seconds.
pub(crate) const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// Of the player, an enemy and a target on the firing range, in tiles.
pub(crate) const BODY_RADIUS: f32 = 0.32;
