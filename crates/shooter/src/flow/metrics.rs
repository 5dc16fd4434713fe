//! What a level of the kind `flow` is measured by, besides a dungeon's metrics.

use std::collections::{BTreeMap, BTreeSet};

use levelwright_core::metrics;

use crate::director::input_from_content;
use crate::dungeon::{Dungeon, Rooms, Tile, WinningWalk};

metrics! {
    pub(crate) struct Measures {
        /// The share of the walkable tiles that is corridor. Doors are not.
        corridor_percent: ("Corridor", "%"),
        /// The tiles of the longest corridor.
        longest_corridor: ("Longest corridor", "tiles"),
        /// The share of the rooms along the route that the player has been in before.
        backtracking: ("Backtracking", "%"),
        /// The share of the rooms that the route never enters.
        optional_percent: ("Optional rooms", "%"),
        /// The mean walk along the route from a key to the first door that it opens.
        key_distance: ("Key distance", "steps"),
        /// The least straight-line distance between two doors. The director reads it.
        door_distance: ("Door distance", "tiles"),
    }
}

impl Measures {
    pub fn of(dungeon: &Dungeon, walk: &WinningWalk) -> Self {
        let regions = Rooms::of(&dungeon.tiles);
        let (listed, mut corridors) = (dungeon.listed_rooms(&regions), BTreeMap::new());
        dungeon.tiles.for_each_walkable(|at, tile| {
            let corridor = regions.at(at).filter(|&region| tile == Tile::Floor && listed[region].is_none());
            corridor.into_iter().for_each(|region| *corridors.entry(region).or_insert(0) += 1);
        });
        let percent = |part: usize, whole: usize| 100.0 * part as f64 / whole.max(1) as f64;
        let (route, entered) = (dungeon.route.len(), BTreeSet::from_iter(&dungeon.route).len());
        Self {
            corridor_percent: percent(corridors.values().sum(), dungeon.tiles.walkable_count()),
            longest_corridor: corridors.into_values().max().unwrap_or(0) as f64,
            backtracking: percent(route - entered, route),
            optional_percent: percent(dungeon.rooms.len().saturating_sub(entered), dungeon.rooms.len()),
            key_distance: walk.carries.iter().sum::<usize>() as f64 / walk.carries.len().max(1) as f64,
            door_distance: input_from_content(dungeon, "door_distance").unwrap_or(0.0),
        }
    }
}
