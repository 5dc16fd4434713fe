//! What a level of rooms is measured by, besides a dungeon's metrics.

use levelwright_core::metrics;

use crate::director::input_from_content;
use crate::dungeon::Dungeon;

metrics! {
    pub(crate) struct Measures {
        /// The layout's fitness: the paper's, times the terms for corridors and symmetry.
        fitness: ("Fitness", "points"),
        /// The longest of the shortest ways between two rooms, from centre to centre.
        diameter: ("Diameter", "cells"),
        /// The mean way between the centres of two rooms that share a door.
        corridor_length: ("Corridor", "cells"),
        /// How far a room's threat is from its threshold, as a share of that, on average. The entrance's room is left out.
        threat_error: ("Threat error", "of 1"),
        /// The doors that a room has, on average. The fitness is best at 2.
        mean_degree: ("Doors per room", "doors"),
        /// Cells in strips that are one cell wide.
        narrow_cells: ("Narrow cells", "cells"),
        /// Rooms of one cell.
        tiny_rooms: ("Tiny rooms", "rooms"),
        /// Walkable tiles for each enemy. The director reads it.
        tiles_per_enemy: ("Floor per enemy", "tiles"),
        /// The least straight-line distance between two doors. The director reads it.
        door_distance: ("Door distance", "tiles"),
    }
}

impl Measures {
    pub fn of(dungeon: &Dungeon) -> Self {
        let (layout, counted) =
            (dungeon.layout.unwrap_or_default(), |key| input_from_content(dungeon, key).unwrap_or(0.0));
        Self {
            fitness: layout.fitness,
            diameter: layout.diameter,
            corridor_length: layout.corridor_length,
            threat_error: threat_error(dungeon),
            mean_degree: layout.mean_degree,
            narrow_cells: layout.narrow_cells.into(),
            tiny_rooms: layout.tiny_rooms.into(),
            tiles_per_enemy: counted("tiles_per_enemy"),
            door_distance: counted("door_distance"),
        }
    }
}

pub(super) fn threat_error(dungeon: &Dungeon) -> f64 {
    let errors = dungeon.rooms.iter().filter_map(|room| Some((room.threat / room.threshold? - 1.0).abs()));
    errors.clone().fold(0.0, |sum, error| sum + error) / errors.count().max(1) as f64
}
