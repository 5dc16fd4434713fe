//! The numbers that do not change during a battle: the fighters' moves, affixes and type matchups.

use super::damage::{DamageFormula, Hit};
use super::{Fighter, MAX_FIGHTERS, PLAYER};
use crate::params::Rules;
use crate::{Affix, Boost, Category, Encounter, Infliction, Move, Npc, Stats, Target};

/// The mean of the roll in the damage formula.
pub(super) const MEAN_ROLL: f64 = 0.925;
const SAME_TYPE_BONUS: f64 = 1.5;

pub(super) struct BattleSetup {
    pub rules: Rules,
    pub damage: DamageFormula,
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
    pub fn new(fighters: &[&Npc], rules: Rules, damage: DamageFormula) -> Self {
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
        Self { rules, damage, profiles: profiles.collect() }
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

impl DamageFormula {
    /// Returns the damage that a move deals on average at the start of a battle, misses included.
    pub(crate) fn mean(&self, user: &Npc, one: &Move, target: &Npc) -> f64 {
        if !one.is_damaging() {
            return 0.0;
        }
        let hit = Hit {
            user: &Fighter::fresh(user.stats),
            target: &Fighter::fresh(target.stats),
            level: user.level,
            target_level: target.level,
            is_physical: one.category == Category::Physical,
            power: one.power.into(),
            roll: MEAN_ROLL,
            type_factor: target.factor_against(&one.element),
            same_type_bonus: same_type_bonus(user, one),
            is_in_domain: false,
        };
        self.of(&hit) * accuracy(one)
    }
}

fn same_type_bonus(user: &Npc, one: &Move) -> f64 {
    if user.is_of(&one.element) { SAME_TYPE_BONUS } else { 1.0 }
}

fn accuracy(one: &Move) -> f64 {
    f64::from(one.accuracy.min(100)) / 100.0
}
