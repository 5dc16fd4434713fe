//! What a designer builds dungeons from by hand: a recipe's pieces, and the things that it can place.

use crate::Level;
use levelwright_core::Error;
use levelwright_core::Row;
use levelwright_core::{Generator, Problem};
use levelwright_shooter::dungeon::{DungeonGenerator, DungeonInputs, Piece, Thing};
use levelwright_shooter::dungeon::{Position, placement};
use levelwright_shooter::flow::FlowInputs;
use levelwright_shooter::rooms::RoomsGenerator;

use crate::{Kind, Recipe};

impl Recipe {
    /// Returns what every kind of dungeon is furnished by.
    fn dungeon_generator(&self) -> Result<DungeonGenerator, Problem> {
        DungeonGenerator::new(self.tables(), &DungeonInputs { pieces: self.pieces().unwrap_or_default().to_vec() })
    }

    /// Returns one of each thing that the recipe's tables define, for the designer to place.
    #[doc(hidden)]
    pub fn placeable_things(&self) -> Vec<Thing> {
        match self.kind() {
            Kind::Rooms => self.generator().map(|rooms: RoomsGenerator| rooms.placeable_things()).ok(),
            _ => self.dungeon_generator().map(|dungeons| dungeons.placeable_things()).ok(),
        }
        .unwrap_or_default()
    }

    /// Returns the hand-made pieces, or `None` for a kind that takes none.
    #[doc(hidden)]
    pub fn pieces(&self) -> Option<&[Piece]> {
        Some(&self.own::<DungeonInputs>().or_else(|_| self.own::<FlowInputs>().map(|own| &own.dungeons)).ok()?.pieces)
    }

    /// Replaces the hand-made pieces. On an error the recipe is unchanged.
    #[doc(hidden)]
    pub fn set_pieces(&mut self, pieces: Vec<Piece>) -> Result<(), Error> {
        match self.kind() {
            Kind::Flow => self.change_kind_inputs(|own: &mut FlowInputs| own.dungeons.pieces = pieces),
            _ => self.change_kind_inputs(|own: &mut DungeonInputs| own.pieces = pieces),
        }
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
        match (self.dungeon_generator(), level.content.as_dungeon(), safe_distance) {
            (Ok(dungeons), Some(dungeon), Ok(steps)) => dungeons.area_of_rule(row, dungeon, steps as u32),
            _ => Vec::new(),
        }
    }
}
