//! Enemies that strike at arm's length, and the four attributes that describe one.

use std::sync::LazyLock;

use levelwright_core::{Declaration, Param, Problem, TableSchema, ToValues, parameters};
use serde::{Deserialize, Serialize};

use super::species::Stats;

fn attribute(label: &'static str) -> Declaration {
    Declaration::whole(label, 1, 100).at(50).constant()
}

parameters! {
    /// An enemy that has no gun, and strikes. Each attribute is from 1 to 100, and more is always stronger.
    #[derive(Copy, Eq, Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(deny_unknown_fields)]
    #[non_exhaustive]
    pub struct Attributes {
        /// From 1 to 100, for 10 to 80 health.
        health: u32 = attribute("Health"),
        /// From 1 to 100, for 1 to 10 damage a blow.
        damage: u32 = attribute("Damage"),
        /// From 1 to 100, for 1.5 to 6 tiles a second.
        velocity: u32 = attribute("Velocity"),
        /// Higher attacks sooner: from 1 to 100, for a blow every 2 to 0.4 seconds.
        attack_cooldown: u32 = attribute("Attack cooldown"),
    }
}

fn between(weakest: f64, strongest: f64, attribute: u32) -> f64 {
    ((weakest + (strongest - weakest) * (f64::from(attribute) - 1.0) / 99.0) * 100.0).round() / 100.0
}

impl Attributes {
    /// The damage of one blow, before the dungeon's difficulty scales it.
    pub fn blow(&self) -> f64 {
        between(1.0, 10.0, self.damage)
    }

    /// The time from one blow to the next.
    pub fn seconds_per_blow(&self) -> f64 {
        between(2.0, 0.4, self.attack_cooldown)
    }

    pub(crate) fn to_array(self) -> [u32; 4] {
        [self.health, self.damage, self.velocity, self.attack_cooldown]
    }

    /// The stats that these attributes give. A melee enemy never flees and never strafes.
    pub(crate) fn stats(&self) -> Stats {
        Stats {
            health: between(10.0, 80.0, self.health),
            flee_health: 0.0,
            reward: 1 + self.to_array().iter().map(|attribute| attribute.min(&100)).sum::<u32>() / 200,
            accuracy: 1.0,
            vision: 12.0,
            attack_distance: 1.0,
            approach_distance: 0.5,
            move_speed: between(1.5, 6.0, self.velocity),
            idle_cycle: 1.0,
            stand_still_preference: 0.2,
            find_player_preference: 1.0,
            attack_cycle: 1.0,
            strafe_preference: 0.0,
            strafe_strength: 0.0,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Problem> {
        static DECLARED: LazyLock<Vec<Param>> =
            LazyLock::new(|| TableSchema::columns_of(|source| Attributes::read(source)));
        Param::validate_all(&DECLARED, &self.to_values())
    }
}
