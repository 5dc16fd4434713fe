//! A battle: one player against up to four enemies, a turn at a time. People and bots give the same actions.

mod bots;
mod damage;
mod setup;
mod strike;

use std::sync::Arc;

use levelwright_core::{Stream, metrics};

pub use self::bots::Bot;
pub(crate) use self::damage::DAMAGE_COLUMN;
pub use self::damage::DamageFormula;
use self::setup::{BattleSetup, MEAN_ROLL};
use super::content::{MAX_MOVES, MAX_NPCS};
use super::params::Rules;
use super::{Affix, Ailment, Encounter, Npc, Stat, Stats};

/// The player's index among the fighters. The enemies follow from index 1.
pub const PLAYER: usize = 0;
const MAX_FIGHTERS: usize = 1 + MAX_NPCS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A move that acts on its user ignores `target`.
    Move {
        slot: usize,
        target: usize,
    },
    Heal,
    Cure,
}

impl Action {
    /// The input of a recorded play for a tick in which the player does nothing.
    pub const WAIT: u32 = 0;

    pub fn pack(self) -> u32 {
        match self {
            Self::Heal => 1,
            Self::Cure => 2,
            Self::Move { slot, target } => (3 | slot << 4 | target << 8) as u32,
        }
    }

    pub fn unpack(bits: u32) -> Option<Self> {
        match bits & 0xf {
            1 => Some(Self::Heal),
            2 => Some(Self::Cure),
            3 => Some(Self::Move { slot: (bits >> 4 & 0xf) as usize, target: (bits >> 8) as usize }),
            _ => None,
        }
    }

    /// Returns the action's bit in a set of actions. The same move on another target is the same action.
    fn bit(self) -> u8 {
        match self {
            Self::Move { slot, .. } => 1 << slot,
            Self::Heal => 1 << MAX_MOVES,
            Self::Cure => 2 << MAX_MOVES,
        }
    }
}

/// Something that happened to a fighter, which is reported to a [`Watcher`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Used {
        slot: usize,
    },
    Missed,
    Hit {
        damage: u32,
        factor: f64,
    },
    /// The fighter took damage from its ailment.
    Suffered {
        damage: u32,
        ailment: Ailment,
    },
    Healed {
        points: u32,
    },
    Cured,
    Afflicted(Ailment),
    Slept,
    Woke,
    Staged {
        stat: Stat,
        stages: i8,
    },
    Triggered(Affix),
    Fell,
}

/// A callback that gets each event, with the index of the fighter that it happened to.
pub trait Watcher: FnMut(usize, Event) {}

impl<F: FnMut(usize, Event)> Watcher for F {}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fighter {
    pub hp: u32,
    /// `stats.hp` is the fighter's full HP.
    pub stats: Stats,
    /// The stage of each stat, from -6 to 6.
    pub stages: [i8; 6],
    pub ailment: Option<Ailment>,
    /// The number of moves that the fighter has yet to sleep through.
    sleep: u8,
    /// A bit for each single-use affix that has been used.
    spent: u16,
}

impl Fighter {
    pub(crate) fn fresh(stats: Stats) -> Self {
        Self { hp: stats.hp, stats, ..Self::default() }
    }

    pub fn stands(&self) -> bool {
        self.hp > 0
    }

    fn staged(&self, stat: Stat) -> f64 {
        let (value, stage) = (f64::from(self.stats[stat]), f64::from(self.stages[stat as usize]));
        if stage >= 0.0 { value * (2.0 + stage) / 2.0 } else { value * 2.0 / (2.0 - stage) }
    }

    fn speed(&self) -> f64 {
        self.staged(Stat::Spe) / if self.ailment == Some(Ailment::Paralysis) { 2.0 } else { 1.0 }
    }

    /// Returns the HP that the fighter's ailment takes each turn.
    fn ailment_loss(&self) -> u32 {
        match self.ailment {
            Some(Ailment::Burn) => (self.stats.hp / 16).max(1),
            Some(Ailment::Poison) => (self.stats.hp / 8).max(1),
            _ => 0,
        }
    }

    pub fn has_spent(&self, affix: Affix) -> bool {
        self.spent >> affix as u16 & 1 == 1
    }
}

metrics! {
    pub struct Report {
        /// Whether the player beat every enemy.
        completed: ("Completed", "of 1"),
        /// How long the battle took.
        turns: ("Turns", "turns"),
        /// The share of its HP that the player had at the end.
        hp_left: ("HP left", "%"),
        /// How many of its four moves, Heal and Cure the player used.
        distinct_actions: ("Distinct actions", "actions"),
    }
}

#[derive(Clone)]
pub struct Battle {
    setup: Arc<BattleSetup>,
    fighters: [Fighter; MAX_FIGHTERS],
    pub turns: u32,
    pub heals_left: u32,
    /// The set of actions that the player has used, as bits from [`Action::bit`].
    pub actions_used: u8,
    stream: Stream,
}

impl Battle {
    /// Returns `None` for an encounter with nobody to fight.
    pub fn new(encounter: &Encounter, rules: Rules, damage: &DamageFormula, stream: Stream) -> Option<Self> {
        let npcs = Some(encounter.fighters()).filter(|npcs| !npcs.is_empty())?;
        Some(Self::between(&npcs, rules, damage, stream))
    }

    /// The first of `npcs` is the player, and one to four enemies follow.
    pub(crate) fn between(npcs: &[&Npc], rules: Rules, damage: &DamageFormula, stream: Stream) -> Self {
        Self {
            setup: BattleSetup::new(npcs, rules, damage.clone()).into(),
            fighters: std::array::from_fn(|index| {
                npcs.get(index).map(|npc| Fighter::fresh(npc.stats)).unwrap_or_default()
            }),
            turns: 0,
            heals_left: rules.heals,
            actions_used: 0,
            stream,
        }
    }

    /// Lets a contest heal or replace a fighter between turns.
    pub(crate) fn fighter_mut(&mut self, index: usize) -> &mut Fighter {
        &mut self.fighters[index]
    }

    pub fn fighters(&self) -> &[Fighter] {
        &self.fighters[..self.setup.profiles.len()]
    }

    /// Returns the indices of the enemies that have not fallen.
    pub fn enemies(&self) -> impl Iterator<Item = usize> + Clone {
        (1..self.setup.profiles.len()).filter(|&enemy| self.fighters[enemy].stands())
    }

    pub fn is_won(&self) -> bool {
        self.fighters[PLAYER].stands() && self.enemies().next().is_none()
    }

    pub fn is_over(&self) -> bool {
        self.is_decided() || self.turns >= self.setup.rules.turn_limit
    }

    fn is_decided(&self) -> bool {
        !self.fighters[PLAYER].stands() || self.is_won()
    }

    /// Heal needs lost HP and a use left, and Cure needs an ailment.
    pub fn allows(&self, action: Action) -> bool {
        let player = &self.fighters[PLAYER];
        !self.is_over()
            && match action {
                Action::Move { slot, target } => {
                    slot < self.setup.profiles[PLAYER].attacks.len() && self.enemies().any(|enemy| enemy == target)
                }
                Action::Heal => self.heals_left > 0 && player.hp < player.stats.hp,
                Action::Cure => player.ailment.is_some(),
            }
    }

    /// Plays a turn, unless the action is not allowed.
    pub fn step(&mut self, action: Action, watcher: &mut impl Watcher) {
        if !self.allows(action) {
            return;
        }
        let setup = self.setup.clone();
        (self.turns, self.actions_used) = (self.turns + 1, self.actions_used | action.bit());
        self.heal_or_cure(action, watcher);
        // Each fighter draws a random number that breaks a tie of speed.
        let mut order: [(f64, u64, usize); MAX_FIGHTERS] =
            std::array::from_fn(|index| (self.fighters[index].speed(), 0, index));
        let order = &mut order[..setup.profiles.len()];
        order.iter_mut().for_each(|(_, tie_break, _)| *tie_break = self.stream.bits());
        order.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for &(_, _, user) in &*order {
            let (slot, target) = match action {
                _ if self.is_decided() => return,
                _ if !self.fighters[user].stands() => continue,
                _ if user != PLAYER => (self.enemy_move(user), PLAYER),
                Action::Move { slot, target } if self.fighters[target].stands() => (slot, target),
                Action::Move { slot, .. } => (slot, self.enemies().next().expect("the battle is not decided")),
                Action::Heal | Action::Cure => continue,
            };
            if self.wakes(user, watcher) {
                watcher(user, Event::Used { slot });
                self.strike(user, &setup.profiles[user].attacks[slot], target, watcher);
            }
        }
        for &(_, _, fighter) in &*order {
            let (damage, ailment) =
                (self.fighters[fighter].ailment_loss().min(self.fighters[fighter].hp), self.fighters[fighter].ailment);
            if let Some(ailment) = ailment.filter(|_| damage > 0 && !self.is_decided()) {
                watcher(fighter, Event::Suffered { damage, ailment });
                self.lose(fighter, damage, watcher);
            }
        }
    }

    /// Heal and Cure go before any move, and work in sleep too.
    fn heal_or_cure(&mut self, action: Action, watcher: &mut impl Watcher) {
        match action {
            Action::Heal => {
                self.heals_left -= 1;
                self.heal(PLAYER, self.fighters[PLAYER].stats.hp / 2, watcher);
            }
            Action::Cure => {
                self.fighters[PLAYER].ailment = None;
                watcher(PLAYER, Event::Cured);
            }
            Action::Move { .. } => {}
        }
    }

    fn wakes(&mut self, index: usize, watcher: &mut impl Watcher) -> bool {
        let fighter = &mut self.fighters[index];
        match (fighter.ailment, fighter.sleep) {
            (Some(Ailment::Sleep), 0) => {
                fighter.ailment = None;
                watcher(index, Event::Woke);
            }
            (Some(Ailment::Sleep), _) => {
                fighter.sleep -= 1;
                watcher(index, Event::Slept);
            }
            _ => {}
        }
        fighter.ailment != Some(Ailment::Sleep)
    }

    fn enemy_move(&mut self, enemy: usize) -> usize {
        let any = self.stream.below(self.setup.profiles[enemy].attacks.len() as u64) as usize;
        if self.stream.below(100) < self.setup.rules.enemy_focus.into() { self.best_move(enemy, PLAYER).0 } else { any }
    }

    /// Returns the damage that a move would deal now on average, misses included.
    pub fn expected_damage(&self, user: usize, slot: usize, target: usize) -> f64 {
        let attack = &self.setup.profiles[user].attacks[slot];
        self.damage(user, attack, target, MEAN_ROLL) * attack.accuracy
    }

    /// Returns the slot and the expected damage of the most damaging move. The first slot wins a tie.
    fn best_move(&self, user: usize, target: usize) -> (usize, f64) {
        let damages =
            (0..self.setup.profiles[user].attacks.len()).map(|slot| (slot, self.expected_damage(user, slot, target)));
        damages.fold((0, -1.0), |best, other| if other.1 > best.1 { other } else { best })
    }

    pub fn report(&self) -> Report {
        let player = &self.fighters[PLAYER];
        Report {
            completed: self.is_won().into(),
            turns: self.turns.into(),
            hp_left: (1000.0 * f64::from(player.hp) / f64::from(player.stats.hp)).ceil() / 10.0,
            distinct_actions: self.actions_used.count_ones().into(),
        }
    }
}
