//! The numbers that do not change during a battle: the fighters' moves, affixes and type matchups.

use super::{MAX_FIGHTERS, PLAYER};
use crate::params::Rules;
use crate::{Affix, Boost, Category, Encounter, Infliction, Move, Npc, Stats, Target};

/// The mean of the roll that every hit is multiplied by.
pub(super) const MEAN_ROLL: f64 = 0.925;
const SAME_TYPE_BONUS: f64 = 1.5;

pub(super) struct BattleSetup {
    pub rules: Rules,
    /// The player comes first, and then the enemies.
    pub profiles: Vec<Profile>,
}

pub(super) struct Profile {
    pub level: u32,
    pub attacks: Vec<Attack>,
    pub evolved: Stats,
    affixes: u16,
}

pub(super) struct Attack {
    pub is_damaging: bool,
    pub is_physical: bool,
    pub is_on_user: bool,
    pub power: f64,
    /// The chance of a hit, from 0 to 1.
    pub accuracy: f64,
    pub drain: u32,
    pub inflicts: Option<Infliction>,
    pub boosts: Vec<Boost>,
    /// The type chart's factor for this move against each fighter.
    pub matchups: [f64; MAX_FIGHTERS],
    pub same_type_bonus: f64,
    /// A bit for each fighter on the user's side that has Domain and is of the move's type.
    pub domains: u8,
}

impl BattleSetup {
    pub fn new(fighters: &[&Npc], rules: Rules) -> Self {
        let attack = |user: usize, one: &Move| {
            let is_ally = |other: usize| (other == PLAYER) == (user == PLAYER);
            let mut matchups = [1.0; MAX_FIGHTERS];
            let mut domains = 0;
            for (index, other) in fighters.iter().enumerate() {
                match is_ally(index) {
                    true => domains |= u8::from(other.has(Affix::Domain) && other.is_of(&one.element)) << index,
                    false => matchups[index] = other.factor_against(&one.element),
                }
            }
            Attack {
                is_damaging: one.is_damaging(),
                is_physical: one.category == Category::Physical,
                is_on_user: one.target == Target::User,
                power: one.power.into(),
                accuracy: accuracy(one),
                drain: one.drain,
                inflicts: one.inflicts,
                boosts: one.boosts.clone(),
                matchups,
                same_type_bonus: same_type_bonus(fighters[user], one),
                domains,
            }
        };
        let profiles = fighters.iter().enumerate().map(|(index, npc)| Profile {
            level: npc.level,
            attacks: npc.moves.iter().map(|one| attack(index, one)).collect(),
            evolved: npc.stat_modifiers().stats(Stats::each(|stat| npc.base[stat] * (100 + rules.evolution) / 100)),
            affixes: npc.affixes.iter().fold(0, |bits, &affix| bits | 1 << affix as u16),
        });
        Self { rules, profiles: profiles.collect() }
    }
}

impl Profile {
    pub fn has(&self, affix: Affix) -> bool {
        self.affixes >> affix as u16 & 1 == 1
    }
}

impl Encounter {
    /// Returns the player and then the enemies, or an empty list if there is no battle.
    #[doc(hidden)]
    pub fn fighters(&self) -> Vec<&Npc> {
        let player = self.player.as_deref().filter(|_| !self.npcs.is_empty());
        player.map(|player| std::iter::once(player).chain(&self.npcs).collect()).unwrap_or_default()
    }
}

/// Returns the damage before the roll, the type's factor and any bonus.
pub(super) fn raw_damage(level: u32, attack: f64, defence: f64, power: f64) -> f64 {
    (f64::from(2 * level) / 5.0 + 2.0) * attack / defence * power / 50.0 + 2.0
}

/// Returns the damage that a move deals on average at the start of a battle, misses included.
pub(crate) fn mean_damage(user: &Npc, one: &Move, target: &Npc) -> f64 {
    let (attack, defence) = match one.category {
        _ if !one.is_damaging() => return 0.0,
        Category::Physical => (user.stats.atk, target.stats.def),
        _ => (user.stats.spa, target.stats.spd),
    };
    let factor = target.factor_against(&one.element) * same_type_bonus(user, one);
    raw_damage(user.level, attack.into(), defence.into(), one.power.into()) * MEAN_ROLL * factor * accuracy(one)
}

fn same_type_bonus(user: &Npc, one: &Move) -> f64 {
    if user.is_of(&one.element) { SAME_TYPE_BONUS } else { 1.0 }
}

fn accuracy(one: &Move) -> f64 {
    f64::from(one.accuracy.min(100)) / 100.0
}
