//! What an enemy has besides its stats and its gun, as a level holds it.

use levelwright_core::{Colour, Problem, is_same_name};
use serde::{Deserialize, Serialize};

use super::TABLE;
use super::table::{StrikeCells, USUAL_SIZE};

/// A blow at close range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Strike {
    /// The health that one blow takes.
    pub damage: f64,
    /// The tiles from the edge of the enemy's body to the player's centre within which a blow lands.
    pub reach: f64,
    /// The seconds for which the enemy stands still before a blow.
    pub wind_up: f64,
    /// The seconds of rest after a blow.
    pub delay: f64,
}

impl From<StrikeCells> for Strike {
    fn from(cells: StrikeCells) -> Self {
        let StrikeCells { strike_damage, strike_reach, strike_wind_up, strike_delay } = cells;
        Self { damage: strike_damage, reach: strike_reach, wind_up: strike_wind_up, delay: strike_delay }
    }
}

impl Strike {
    pub(super) fn cells(self) -> StrikeCells {
        let Self { damage, reach, wind_up, delay } = self;
        StrikeCells { strike_damage: damage, strike_reach: reach, strike_wind_up: wind_up, strike_delay: delay }
    }
}

/// What all the enemies of a species have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Traits {
    /// The width of its body, in tiles.
    pub size: f64,
    /// The colour in which it is drawn.
    #[serde(skip_serializing_if = "Colour::is_usual")]
    pub colour: Colour,
    /// The designer's words for it, such as `boss`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Whether it never leaves its tile.
    pub stands_still: bool,
    /// The seconds for which it takes aim before each pull of the trigger.
    pub shot_wind_up: f64,
    /// What it leaves when it dies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drops: Option<Drops>,
    /// Whom it summons.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summons: Option<Summons>,
    /// How it changes when it is hurt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
}

/// What an enemy leaves besides its gems.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Drops {
    /// Each is `health`, `ammo`, `chest`, `power_up`, or the name of one of the designer's own objects.
    pub things: Vec<String>,
    /// The chance of each, in percent.
    pub chance: f64,
}

/// How an enemy calls up others while it sees the player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Summons {
    /// The names of the species, of which each is as likely.
    pub species: Vec<String>,
    /// How many come at a time.
    pub count: u32,
    /// The seconds from one summoning to the next.
    pub delay: f64,
    /// The most of them that are alive at once.
    pub limit: u32,
}

/// The factors on an enemy's stats once its health has fallen below a share.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Phase {
    /// The percentage of its health below which it changes.
    pub health: f64,
    /// The factor on its move speed.
    pub speed: f64,
    /// The factor on its damage.
    pub damage: f64,
    /// The factor on how often it shoots, strikes and summons.
    pub rate: f64,
}

impl Default for Traits {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Traits {
    pub(crate) const PLAIN: Self = Self {
        size: USUAL_SIZE,
        colour: Colour::Usual,
        tags: Vec::new(),
        stands_still: false,
        shot_wind_up: 0.0,
        drops: None,
        summons: None,
        phase: None,
    };

    /// Whether it has a tag, in any letter case.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| is_same_name(own, tag))
    }

    pub(crate) fn validate(&self) -> Result<(), Problem> {
        let mut numbers = vec![("size", self.size), ("shot_wind_up", self.shot_wind_up)];
        numbers.extend(self.drops.iter().map(|drops| ("drop_chance", drops.chance)));
        if let Some(&Summons { count, delay, limit, .. }) = self.summons.as_ref() {
            numbers.extend([("summon_count", count.into()), ("summon_delay", delay), ("summon_limit", limit.into())]);
        }
        if let Some(Phase { health, speed, damage, rate }) = self.phase {
            let keys = ["phase_health", "phase_speed", "phase_damage", "phase_rate"];
            numbers.extend(keys.into_iter().zip([health, speed, damage, rate]));
        }
        TABLE.validate_numbers(&numbers)
    }
}
