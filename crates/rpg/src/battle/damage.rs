//! The formula for the damage of a hit, which the designer can replace.

use std::sync::Arc;

use levelwright_core::formula::Expression;
use levelwright_core::{FormulaVariable, Problem, TextColumn, TextKind};

use super::Fighter;
use crate::{Ailment, Stat, Stats};

const DEFAULT: &str = "((2 * level / 5 + 2) * attack / defence * power / 50 + 2) * roll * type_factor * same_type_bonus * domain_bonus * burn_factor";
/// A hit deals at most this much, which is more than any fighter's HP.
const MAX_DAMAGE: f64 = 1_000_000.0;
const DOMAIN_BONUS: f64 = 1.5;
const BURN_FACTOR: f64 = 0.5;

pub(crate) const DAMAGE_COLUMN: TextColumn = TextColumn {
    key: "damage",
    label: "Damage",
    help: "The formula for the damage of a hit, which is then rounded down. A negative or missing result deals none.",
    shipped: &[["battle", DEFAULT]],
    holds: TextKind::Formula { variables: VARIABLES, default: DEFAULT },
};

/// All that the damage of one hit can depend on.
pub(super) struct Hit<'a> {
    pub user: &'a Fighter,
    pub target: &'a Fighter,
    pub level: u32,
    pub target_level: u32,
    pub is_physical: bool,
    pub power: f64,
    pub roll: f64,
    pub type_factor: f64,
    pub same_type_bonus: f64,
    pub is_in_domain: bool,
}

/// Declares each variable once, with its help and its value.
macro_rules! variables {
    ($hit:ident; $(#[doc = $help:literal] $key:ident = $value:expr,)+) => {
        const VARIABLES: &[FormulaVariable] = &[$(FormulaVariable { key: stringify!($key), help: $help.trim_ascii() }),+];
        const VALUES: &[fn(&Hit) -> f64] = &[$(|$hit| $value),+];
    };
}

variables! {
    hit;
    /// The user's level.
    level = hit.level.into(),
    /// The user's attack for a physical move, or else its special attack, with its stages.
    attack = hit.attack(),
    /// The target's defence against a physical move, or else its special defence, with its stages.
    defence = hit.defence(),
    /// The move's base power.
    power = hit.power,
    /// A random number from 0.85 to 1. Bots plan with 0.925.
    roll = hit.roll,
    /// The type chart's multiplier for the move against the target, with the target's affixes.
    type_factor = hit.type_factor,
    /// This is 1.5 for a move of one of the user's own types, and otherwise 1.
    same_type_bonus = hit.same_type_bonus,
    /// This is 1.5 for a move of the type of a standing ally that has Domain, and otherwise 1.
    domain_bonus = hit.domain_bonus(),
    /// This is 0.5 for a burnt user's physical move, and otherwise 1.
    burn_factor = hit.burn_factor(),
    /// This is 1 for a physical move, and 0 for a special one.
    physical = hit.is_physical.into(),
    /// The HP that the user has left.
    user_hp = hit.user.hp.into(),
    /// The user's full HP.
    user_max_hp = hit.user.stats.hp.into(),
    /// The user's attack, with its stages.
    user_atk = hit.user.staged(Stat::Atk),
    /// The user's defence, with its stages.
    user_def = hit.user.staged(Stat::Def),
    /// The user's special attack, with its stages.
    user_spa = hit.user.staged(Stat::Spa),
    /// The user's special defence, with its stages.
    user_spd = hit.user.staged(Stat::Spd),
    /// The user's speed, with its stages and any paralysis.
    user_spe = hit.user.speed(),
    /// The target's level.
    target_level = hit.target_level.into(),
    /// The HP that the target has left.
    target_hp = hit.target.hp.into(),
    /// The target's full HP.
    target_max_hp = hit.target.stats.hp.into(),
    /// The target's attack, with its stages.
    target_atk = hit.target.staged(Stat::Atk),
    /// The target's defence, with its stages.
    target_def = hit.target.staged(Stat::Def),
    /// The target's special attack, with its stages.
    target_spa = hit.target.staged(Stat::Spa),
    /// The target's special defence, with its stages.
    target_spd = hit.target.staged(Stat::Spd),
    /// The target's speed, with its stages and any paralysis.
    target_spe = hit.target.speed(),
}

/// The default is `None`, and is worked out without the interpreter because bots ask for it many times in each turn.
#[derive(Clone, Debug, Default)]
pub struct DamageFormula(Option<Arc<Expression>>);

impl DamageFormula {
    pub(crate) fn parse(text: &str) -> Result<Self, Problem> {
        if text.is_empty() || text == DEFAULT {
            return Ok(Self::default());
        }
        let keys: Vec<&str> = VARIABLES.iter().map(|variable| variable.key).collect();
        let parsed = Expression::parse(text, &keys).map_err(|error| error.describe("`battle.damage`", text));
        Ok(Self(Some(parsed.map_err(Problem::Invalid)?.into())))
    }

    /// Tries the formula on some ordinary hits, and names the first for which it gives no number.
    pub(crate) fn advice(&self) -> Option<String> {
        let expression = self.0.as_ref()?;
        let mut trials = [[50, 50], [80, 40], [40, 80]].into_iter().flat_map(|stats| [(stats, true), (stats, false)]);
        let ([user, target], _) = trials.find(|&(stats, is_physical)| {
            let [user, target] = &stats.map(|stat| Fighter::fresh(Stats::each(|_| stat)));
            let hit = Hit {
                user,
                target,
                level: 20,
                target_level: 20,
                is_physical,
                power: 60.0,
                roll: 1.0,
                type_factor: 1.0,
                same_type_bonus: 1.0,
                is_in_domain: false,
            };
            expression.evaluate(|variable| VALUES[variable](&hit)).is_nan()
        })?;
        Some(format!(
            "`battle.damage` gives no number, as after a division by zero, when a user whose stats are all {user} hits a target of its level whose stats are all {target}. Such a hit deals no damage"
        ))
    }

    /// Returns the damage before it is rounded down. It is finite, and never negative.
    #[inline]
    pub(super) fn of(&self, hit: &Hit) -> f64 {
        let Some(expression) = &self.0 else {
            let raw = (f64::from(2 * hit.level) / 5.0 + 2.0) * hit.attack() / hit.defence() * hit.power / 50.0 + 2.0;
            return raw * hit.roll * hit.type_factor * hit.same_type_bonus * hit.domain_bonus() * hit.burn_factor();
        };
        let damage = expression.evaluate(|variable| VALUES[variable](hit));
        if damage.is_nan() { 0.0 } else { damage.clamp(0.0, MAX_DAMAGE) }
    }
}

impl Hit<'_> {
    fn attack(&self) -> f64 {
        self.user.staged(if self.is_physical { Stat::Atk } else { Stat::Spa })
    }

    fn defence(&self) -> f64 {
        self.target.staged(if self.is_physical { Stat::Def } else { Stat::Spd })
    }

    fn domain_bonus(&self) -> f64 {
        if self.is_in_domain { DOMAIN_BONUS } else { 1.0 }
    }

    fn burn_factor(&self) -> f64 {
        if self.is_physical && self.user.ailment == Some(Ailment::Burn) { BURN_FACTOR } else { 1.0 }
    }
}
