//! What a designer builds dungeons from by hand: a recipe's pieces, and the things that it can place.

use crate::Level;
use levelwright_core::Error;
use levelwright_core::Row;
use levelwright_shooter::dungeon::{DungeonGenerator, DungeonInputs, Piece, Thing};
use levelwright_shooter::dungeon::{Position, placement};
use levelwright_shooter::rooms::RoomsGenerator;

use crate::{Kind, Recipe};

impl Recipe {
    /// Returns one of each thing that the recipe's tables define, for the designer to place.
    #[doc(hidden)]
    pub fn placeable_things(&self) -> Vec<Thing> {
        match self.kind() {
            Kind::Rooms => self.generator().map(|rooms: RoomsGenerator| rooms.placeable_things()),
            _ => self.generator().map(|dungeons: DungeonGenerator| dungeons.placeable_things()),
        }
        .unwrap_or_default()
    }

    /// Returns the hand-made pieces, or `None` for a kind that takes none.
    #[doc(hidden)]
    pub fn pieces(&self) -> Option<&[Piece]> {
        Some(&self.own::<DungeonInputs>().ok()?.pieces)
    }

    /// Replaces the hand-made pieces. On an error the recipe is unchanged.
    #[doc(hidden)]
    pub fn set_pieces(&mut self, pieces: Vec<Piece>) -> Result<(), Error> {
        self.change_kind_inputs(|own: &mut DungeonInputs| own.pieces = pieces)
    }

    /// Returns the rows of the placement table, or `None` if the kind has none.
    #[doc(hidden)]
    pub fn placement_rules(&self) -> Option<&[Row]> {
        self.pieces().map(|_| &self.tables().table(&placement::TABLE).rows[..])
    }

    /// Returns the tiles of a level on which the rule in this row may place, or from which it keeps things.
    #[doc(hidden)]
    pub fn area_of_rule(&self, row: usize, level: &Level) -> Vec<Position> {
        let safe_distance =
            self.schema().find_param("safe_distance").map(|index| self.values_of(level)[index].as_f64());
        match (self.generator::<DungeonGenerator>(), level.content.as_dungeon(), safe_distance) {
            (Ok(dungeons), Some(dungeon), Ok(steps)) => dungeons.area_of_rule(row, dungeon, steps as u32),
            _ => Vec::new(),
        }
    }
}
