//! The six stats, and how they are calculated from an NPC's base stats, training and nature.

use std::ops::{Index, IndexMut};

use levelwright_core::{Problem, choices};
use serde::{Deserialize, Serialize};

pub const MAX_BASE: u32 = 999;
pub(crate) const MAX_EFFORT: u32 = 252;
pub(crate) const MAX_EFFORT_IN_ALL: u32 = 510;
pub(crate) const MAX_INDIVIDUAL: u32 = 31;

choices! {
    /// One of the six stats.
    #[non_exhaustive]
    pub enum Stat {
        /// Hit points.
        Hp = "hp",
        /// Physical attack.
        Atk = "atk",
        /// Physical defence.
        Def = "def",
        /// Special attack.
        Spa = "spa",
        /// Special defence.
        Spd = "spd",
        /// Speed.
        Spe = "spe",
    }
}

impl Stat {
    /// Returns the stat's name as the logs and a grammar's rules spell it.
    #[doc(hidden)]
    pub fn label(self) -> &'static str {
        ["HP", "ATK", "DEF", "SPA", "SPD", "SPE"][self as usize]
    }
}

/// A number for each stat. It can be indexed by a [`Stat`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stats {
    /// Hit points.
    pub hp: u32,
    /// Physical attack.
    pub atk: u32,
    /// Physical defence.
    pub def: u32,
    /// Special attack.
    pub spa: u32,
    /// Special defence.
    pub spd: u32,
    /// Speed.
    pub spe: u32,
}

/// The array is in the order of the fields: `hp`, `atk`, `def`, `spa`, `spd` and `spe`.
impl From<[u32; 6]> for Stats {
    fn from([hp, atk, def, spa, spd, spe]: [u32; 6]) -> Self {
        Self { hp, atk, def, spa, spd, spe }
    }
}

impl Index<Stat> for Stats {
    type Output = u32;

    fn index(&self, stat: Stat) -> &u32 {
        [&self.hp, &self.atk, &self.def, &self.spa, &self.spd, &self.spe][stat as usize]
    }
}

impl IndexMut<Stat> for Stats {
    fn index_mut(&mut self, stat: Stat) -> &mut u32 {
        let Self { hp, atk, def, spa, spd, spe } = self;
        [hp, atk, def, spa, spd, spe].into_iter().nth(stat as usize).expect("each stat has a field")
    }
}

impl Stats {
    /// Returns the sum of all six stats.
    pub fn total(self) -> u32 {
        Stat::ALL.iter().fold(0, |sum, &stat| sum.saturating_add(self[stat]))
    }

    pub(crate) fn each(mut value: impl FnMut(Stat) -> u32) -> Self {
        std::array::from_fn(|index| value(Stat::ALL[index])).into()
    }

    pub(crate) fn validate(self, what: &str, least: u32, most: u32) -> Result<(), Problem> {
        Stat::ALL.iter().try_for_each(|&stat| match (least..=most).contains(&self[stat]) {
            true => Ok(()),
            false => Err(out_of_range(&format!("{what}.{}", Stat::NAMES[stat as usize]), self[stat], least, most)),
        })
    }
}

pub(super) fn out_of_range(key: &str, found: impl ToString, least: u32, most: u32) -> Problem {
    let allowed = format!("a whole number from {least} to {most}");
    Problem::NotAllowed { key: key.to_owned(), found: found.to_string(), allowed }
}

/// A nature raises one stat by a tenth and lowers another by a tenth. With the same stat twice it changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Nature {
    /// The stat that is raised, which is never HP.
    pub plus: Stat,
    /// The stat that is lowered, which is never HP.
    pub minus: Stat,
}

impl Nature {
    pub(crate) const NEUTRAL: Self = Self { plus: Stat::Atk, minus: Stat::Atk };

    /// Returns the factor by which the nature multiplies a stat, in tenths.
    #[doc(hidden)]
    pub fn factor(self, stat: Stat) -> u32 {
        10 + u32::from(stat == self.plus) - u32::from(stat == self.minus)
    }
}

/// Everything that an NPC's stats are calculated from, apart from its base stats.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StatModifiers {
    pub level: u32,
    pub nature: Nature,
    pub evs: Stats,
    pub ivs: Stats,
}

impl StatModifiers {
    pub fn stats(self, base: Stats) -> Stats {
        Stats::each(|stat| {
            let core = (2 * base[stat] + self.ivs[stat] + self.evs[stat] / 4) * self.level / 100;
            if stat == Stat::Hp { core + self.level + 10 } else { (core + 5) * self.nature.factor(stat) / 10 }
        })
    }
}
