//! The game's own numbers: lives, money, slots and time.

use std::sync::{Arc, LazyLock};

use levelwright_core::{Affects, Declaration, Problem, TableSchema, TextColumn, ToValues, parameters};
use serde::{Deserialize, Serialize};

use super::lane::MAX_SLOTS;
use crate::defaults::is_default;

/// Compound growth stops at this factor, so that every figure stays finite.
const MAX_FACTOR: f64 = 1e9;

fn growth(label: &str) -> Declaration {
    Declaration::real(label, 0, 1000).unit("%").at(0).track_to(20).constant()
}

parameters! {
    /// The rules that a schedule was simulated under.
    #[derive(Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(deny_unknown_fields)]
    #[non_exhaustive]
    pub struct Rules {
        /// Each unit that reaches the exit takes as many of them as its row says.
        lives: u32 = Declaration::whole("Lives", 1, 100_000).at(20).track_to(100).constant(),
        /// What a defender can spend before the first wave.
        starting_money: u32 = Declaration::whole("Starting money", 0, 100_000_000).at(100).track_to(1000).constant(),
        /// A kill pays this many times the unit's bounty.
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
        /// How much more health, shield and healing the units have with each wave.
        #[serde(default, skip_serializing_if = "is_default")]
        health_growth: f64 = growth("Health growth"),
        /// How much more a kill pays with each wave.
        #[serde(default, skip_serializing_if = "is_default")]
        bounty_growth: f64 = growth("Bounty growth"),
        /// Whether a growth is a share of what the wave before had. Otherwise it is a share of what the first had.
        #[serde(default, skip_serializing_if = "is_default")]
        compounds: bool = Declaration::flag("Growth compounds").at(false).constant(),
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
            "Lives, money, armour, growth by wave and the slots for towers.",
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

    /// Returns what the table's health, shield and healing are multiplied by in a wave, counting from 1.
    pub fn health_factor(&self, wave: u32) -> f64 {
        self.factor(self.health_growth, wave)
    }

    /// Returns what a kill's pay is multiplied by in a wave, counting from 1, on top of [`Self::bounty`].
    pub fn bounty_factor(&self, wave: u32) -> f64 {
        self.factor(self.bounty_growth, wave)
    }

    /// The factor has four decimals, so that a file holds exactly what was simulated.
    fn factor(&self, percent: f64, wave: u32) -> f64 {
        let (share, steps) = (percent / 100.0, f64::from(wave.saturating_sub(1)));
        let factor = if self.compounds { libm::pow(1.0 + share, steps) } else { 1.0 + share * steps };
        (factor.min(MAX_FACTOR) * 1e4).round() / 1e4
    }

    /// Returns the income from a wave in which the killed units' bounties add up to `bounties`.
    pub(super) fn pay(&self, bounties: f64, wave: u32) -> u32 {
        ((bounties * self.bounty * self.bounty_factor(wave)) as u32).saturating_add(self.wave_income)
    }
}
