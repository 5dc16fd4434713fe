//! Splits the time, the damage and the deaths of plays among a dungeon's rooms, and among its species and objects.

use std::collections::BTreeMap;
use std::sync::Arc;

use levelwright_core::Trail;

use crate::TICKS_PER_SECOND;
use crate::dungeon::{Dungeon, Position, Rooms};
use crate::game::TICKS_PER_VISIT;

/// Totals over some plays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Share {
    /// For a room this is the time spent in it, and for a species the time in its sight, summed over its enemies.
    pub seconds: f64,
    pub damage: f64,
    /// The plays that ended with the player's death there, or by it.
    pub deaths: u32,
    /// For a room this is the plays that entered it, for a species its dead, and for an object the times that it acted.
    pub count: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Breakdown {
    pub plays: u32,
    /// There is one for each room, in the reading order of their first tiles.
    pub rooms: Vec<Share>,
    /// The species and the objects with an effect, by name.
    pub species: BTreeMap<Arc<str>, Share>,
}

impl Breakdown {
    pub fn of<'a>(dungeon: &Dungeon, trails: impl IntoIterator<Item = &'a Trail>) -> Self {
        let (rooms, width) = (Rooms::of(&dungeon.tiles), u32::from(dungeon.tiles.width()));
        // A door counts towards a room beside it.
        let room_of = |location: u32| {
            let at = Position::new((location % width) as u16, (location / width) as u16);
            rooms.at(at).or_else(|| at.neighbours().into_iter().find_map(|next| rooms.at(next)))
        };
        let mut breakdown = Self { rooms: vec![Share::default(); rooms.count()], ..Self::default() };
        for trail in trails {
            let (mut visits, shares) = (vec![0; rooms.count()], &mut breakdown.rooms);
            trail.visits.iter().filter_map(|&location| room_of(location)).for_each(|room| visits[room] += 1);
            for (share, visits) in shares.iter_mut().zip(visits) {
                share.seconds += f64::from(visits * TICKS_PER_VISIT) / f64::from(TICKS_PER_SECOND);
                share.count += u32::from(visits > 0);
            }
            for harm in &trail.harms {
                room_of(harm.location).into_iter().for_each(|room| shares[room].damage += f64::from(harm.damage));
            }
            trail.deaths.iter().filter_map(|&location| room_of(location)).for_each(|room| shares[room].deaths += 1);
            for met in &trail.encounters {
                let share = breakdown.species.entry(met.name.clone()).or_default();
                (share.seconds, share.damage) = (share.seconds + met.seconds, share.damage + met.damage);
                (share.deaths, share.count) = (share.deaths + u32::from(met.killed_player), share.count + met.count);
            }
            breakdown.plays += 1;
        }
        breakdown
    }
}
