//! The designer's rules for what a wave is made of, within which the director chooses.

mod brief;
mod outline;
mod review;
mod themes;

use levelwright_core::{Declaration, Param, Problem, TableSchema, ToValues, choices, parameters};
use serde::{Deserialize, Serialize};

pub use self::brief::Brief;
pub use self::outline::Outline;
pub(crate) use self::outline::Pinned;
pub(crate) use self::review::{Variety, review};
pub use self::themes::Theme;
pub(crate) use self::themes::{THEMES, is_trait};
use crate::params::MAX_WAVES;
use crate::{Objective, World, to_hundredths};

/// A unit that is demanded gets less than half of a wave, so that another can still lead it.
const MAX_DEMANDED: u32 = 45;

choices! {
    /// The part that a wave plays in its schedule.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Role {
        /// The wave has no special part.
        #[default]
        Ordinary = "ordinary",
        /// The wave shows a few of a unit that has not come before.
        Debut = "debut",
        /// The wave is mostly of one theme's units.
        Theme = "theme",
        /// The wave has a boss.
        Boss = "boss",
        /// The wave is a rest after a boss.
        Breather = "breather",
    }
}

fn waves(label: &str, none: &'static str) -> Declaration {
    Declaration::whole(label, 0, MAX_WAVES as u32).unit("waves").at(0).track_to(12).lowest_means(none).constant()
}

parameters! {
    /// The rules for what a wave is made of.
    #[derive(Copy, Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(default, deny_unknown_fields)]
    pub struct Composition {
        /// The most that one type of unit may take of a wave's spending.
        max_share: f64 = Declaration::real("Most for one unit", 10, 100).unit("%").at(100).constant(),
        /// The most waves in a row that one unit may lead. A wave's lead is the unit on which it spends most.
        max_lead: u32 = waves("Longest lead", "no limit"),
        /// The most types of unit in a wave.
        max_types: u32 = Declaration::whole("Most types", 0, 100).at(0).track_to(8).lowest_means("no limit").constant(),
        /// The units take turns to get at least this share of an ordinary wave, so that none is forgotten.
        feature_share: f64 = Declaration::real("Featured share", 0, MAX_DEMANDED).unit("%").at(0).lowest_means("off").constant(),
        /// New units are shown one at a time, at least this many waves apart. With this off, each is for sale from its first wave.
        debut_gap: u32 = waves("New unit every", "off"),
        /// The share of a wave that a new unit gets when it is first shown. It waits until that share pays for one.
        debut_share: f64 = Declaration::real("First showing", 1, MAX_DEMANDED).unit("%").at(30).constant(),
        /// Every wave whose number is a multiple of this has a boss, and a breather follows it. Its budget is raised if it must be.
        boss_every: u32 = waves("Boss every", "never"),
        /// A breather's budget is at most this share of that of the wave before the boss.
        breather_budget: f64 = Declaration::real("Breather budget", 1, 200).unit("%").at(70).constant(),
        /// A breather's target is at least this far below the boss wave's.
        breather_drop: f64 = Declaration::real("Breather drop", 0, 100).unit("points").at(10).track_to(40).constant(),
    }
}

/// By default no rule binds the director.
impl Default for Composition {
    fn default() -> Self {
        Self {
            max_share: 100.0,
            max_lead: 0,
            max_types: 0,
            feature_share: 0.0,
            debut_gap: 0,
            debut_share: 30.0,
            boss_every: 0,
            breather_budget: 70.0,
            breather_drop: 10.0,
        }
    }
}

impl Composition {
    pub(crate) fn validate(&self) -> Result<(), Problem> {
        Param::validate_all(&TableSchema::columns_of(|source| Self::read(source)), &self.to_values())
    }

    /// Returns the boss of a wave. The bosses come in the order of their cost, and the last one returns.
    pub(crate) fn boss_of(&self, wave: u32, world: &World) -> Option<usize> {
        if self.boss_every == 0 || wave == 0 || !wave.is_multiple_of(self.boss_every) {
            return None;
        }
        let is_ready = |&unit: &usize| {
            world.units[unit].boss && world.units[unit].buyable && world.units[unit].unlock_wave <= wave
        };
        let mut bosses: Vec<usize> = (0..world.units.len()).filter(is_ready).collect();
        bosses.sort_by_key(|&unit| world.units[unit].cost);
        bosses.get((wave / self.boss_every) as usize - 1).or(bosses.last()).copied()
    }

    pub(crate) fn is_breather(&self, wave: u32, world: &World) -> bool {
        self.boss_of(wave - 1, world).is_some() && self.boss_of(wave, world).is_none()
    }

    /// Returns a wave's budget, given the budget that the curve has for each wave.
    pub(crate) fn budget(&self, wave: u32, world: &World, curve: impl Fn(u32) -> u32) -> u32 {
        if let Some(boss) = self.boss_of(wave, world) {
            let with_escort = (f64::from(world.units[boss].cost) * 100.0 / self.max_share).ceil() as u32;
            curve(wave).max(with_escort + world.cheapest_cost().unwrap_or(0))
        } else if self.is_breather(wave, world) {
            curve(wave).min((f64::from(curve(wave - 2)) * self.breather_budget / 100.0).round() as u32)
        } else {
            curve(wave)
        }
    }

    /// Returns a wave's target, given the target that the curve has for each wave.
    pub(crate) fn target(&self, wave: u32, world: &World, objective: Objective, curve: impl Fn(u32) -> f64) -> f64 {
        match objective {
            Objective::Hardest => 100.0,
            _ if !self.is_breather(wave, world) => curve(wave),
            // Lives lost never come back, so a breather only takes no more.
            Objective::Lives => curve(wave).min(curve(wave - 1)),
            Objective::Completion => curve(wave).min(to_hundredths(curve(wave - 1) - self.breather_drop).max(0.0)),
        }
    }
}
