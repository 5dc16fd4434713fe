//! What does not change in a battle, as numbers: the fighters' moves, affixes and matchups.

use super::{MOST_FIGHTERS, PLAYER};
use crate::params::Rules;
use crate::{Affix, Boost, Category, Encounter, Infliction, Move, Npc, Stats, Target};

/// The mean of the roll that every hit is multiplied by.
pub(super) const MEAN_ROLL: f64 = 0.925;
const SAME_TYPE_BONUS: f64 = 1.5;

pub(super) struct Cast {
    pub rules: Rules,
    /// The player, and then the enemies.
    pub roles: Vec<Role>,
}

pub(super) struct Role {
    pub level: u32,
    pub attacks: Vec<Attack>,
    /// Its stats once it has evolved.
    pub evolved: Stats,
    affixes: u16,
}

pub(super) struct Attack {
    pub is_damaging: bool,
    pub is_physical: bool,
    pub is_on_user: bool,
    pub power: f64,
    /// From 0 to 1.
    pub accuracy: f64,
    pub drain: u32,
    pub inflicts: Option<Infliction>,
    pub boosts: Vec<Boost>,
    /// The type's factor against each fighter.
    pub matchups: [f64; MOST_FIGHTERS],
    pub same_type_bonus: f64,
    /// A bit for each fighter on its side whose Domain is of its type.
    pub domains: u8,
}

impl Cast {
    pub fn new(fighters: &[&Npc], rules: Rules) -> Self {
        let attack = |user: usize, one: &Move| {
            let is_ally = |other: usize| (other == PLAYER) == (user == PLAYER);
            let mut matchups = [1.0; MOST_FIGHTERS];
            let mut domains = 0;
            for (place, other) in fighters.iter().enumerate() {
                match is_ally(place) {
                    true => domains |= u8::from(other.has(Affix::Domain) && other.is_of(&one.element)) << place,
                    false => matchups[place] = other.factor_against(&one.element),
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
        let roles = fighters.iter().enumerate().map(|(place, npc)| Role {
            level: npc.level,
            attacks: npc.moves.iter().map(|one| attack(place, one)).collect(),
            evolved: npc.upbringing().stats(Stats::each(|stat| npc.base[stat] * (100 + rules.evolution) / 100)),
            affixes: npc.affixes.iter().fold(0, |bits, &affix| bits | 1 << affix as u16),
        });
        Self { rules, roles: roles.collect() }
    }
}

impl Role {
    pub fn has(&self, affix: Affix) -> bool {
        self.affixes >> affix as u16 & 1 == 1
    }
}

impl Encounter {
    /// The player, and then the enemies. None if there is no battle.
    #[doc(hidden)]
    pub fn fighters(&self) -> Vec<&Npc> {
        let player = self.player.as_deref().filter(|_| !self.npcs.is_empty());
        player.map(|player| std::iter::once(player).chain(&self.npcs).collect()).unwrap_or_default()
    }
}

/// Before the roll, the type's factor and any bonus.
pub(super) fn raw_damage(level: u32, attack: f64, defence: f64, power: f64) -> f64 {
    (f64::from(2 * level) / 5.0 + 2.0) * attack / defence * power / 50.0 + 2.0
}

/// What a move deals on average at the start of a battle, misses included.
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
