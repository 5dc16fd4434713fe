//! The game's own numbers: lives, money, slots and time.

use std::sync::{Arc, LazyLock};

use levelwright_core::{Affects, Declaration, Problem, TableSchema, TextColumn, ToValues, parameters};
use serde::{Deserialize, Serialize};

use super::lane::MAX_SLOTS;

parameters! {
    /// The rules that a schedule was simulated under.
    #[derive(Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(deny_unknown_fields)]
    #[non_exhaustive]
    pub struct Rules {
        /// Each unit that reaches the exit costs one.
        lives: u32 = Declaration::whole("Lives", 1, 100_000).at(20).track_to(100).constant(),
        /// What a defender can spend before the first wave.
        starting_money: u32 = Declaration::whole("Starting money", 0, 100_000_000).at(100).track_to(1000).constant(),
        /// A kill pays this many times the unit's cost. A unit that came from a death pays nothing.
        bounty: f64 = Declaration::real("Bounty", 0, 1000).at(1).track_to(3).constant(),
        /// What each wave pays, whatever was killed.
        wave_income: u32 = Declaration::whole("Income per wave", 0, 1_000_000).at(0).track_to(100).constant(),
        /// The share of its cost that selling a tower gives back.
        refund: f64 = Declaration::real("Refund", 0, 1).at(0.5).constant(),
        /// The share of damage of its own type that armour stops.
        armour: f64 = Declaration::real("Armour stops", 0, 1).at(0.5).constant(),
        /// How many tower slots stand along the lane, on alternate sides, until you move, add or delete one.
        slots: usize = Declaration::whole("Slots", 1, MAX_SLOTS as u32).at(20).track_to(60).constant(),
        /// How far those slots are from the path.
        slot_offset: f64 = Declaration::real("Slot offset", 0, 20).unit("tiles").at(1).track_to(4).constant(),
        /// The steps of the simulation in a second.
        ticks_per_second: u32 = Declaration::whole("Ticks", 2, 120).unit("a second").at(10).track_to(60).constant(),
    }
}

pub(super) static RULES: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    Arc::new(TableSchema {
        affects: Affects::Content { from_row: 0 },
        texts: &[TextColumn {
            key: "reference",
            label: "Reference bot",
            help: "The bot whose towers the waves answer, or nothing for the first in the Bots table.",
            shipped: &[],
            holds: levelwright_core::TextKind::Words,
        }],
        ..TableSchema::one_row(
            "rules",
            "Rules",
            "Lives, money, armour and the slots for towers.",
            TableSchema::columns_of(|source| Rules::read(source)),
        )
    })
});

impl Rules {
    pub(super) fn validate(&self) -> Result<(), Problem> {
        RULES.validate_values(0, &self.to_values())
    }

    pub(super) fn ticks_in(&self, seconds: f64) -> u32 {
        (seconds * f64::from(self.ticks_per_second)).round() as u32
    }

    /// Returns the income from a wave in which the killed units cost `killed` in all.
    pub(super) fn pay(&self, killed: u64) -> u32 {
        ((killed as f64 * self.bounty) as u32).saturating_add(self.wave_income)
    }
}
