//! The three bots. They see what a person sees, and never the battle's random stream.

use std::ops::Range;

use levelwright_core::{Stream, choices};

use super::setup::MEAN_ROLL;
use super::{Action, Battle, Event, MAX_FIGHTERS, PLAYER};
use crate::{Affix, Ailment, Target};

choices! {
    pub enum Bot {
        /// This bot picks any allowed action at random.
        Novice = "novice",
        /// This bot picks the move with the most expected damage.
        Greedy = "greedy",
        /// This bot picks the action that leaves the best position. In a ladder it also respecs.
        Adaptive = "adaptive",
    }
}

/// These constants are shares of the player's full HP. Spare HP beyond this share is worth little.
const ENOUGH_SPARE_HP: f64 = 0.3;
const COST_OF_A_TURN: f64 = 0.04;
/// The cost of the risk that the player falls before its next move, if every enemy does its worst.
const COST_OF_RISK: f64 = 1.0;

fn ignore_event(_: usize, _: Event) {}

impl Bot {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Plays the battle to its end, and passes each action to `note`.
    pub fn fight(self, battle: &mut Battle, mut stream: Stream, mut note: impl FnMut(Action)) {
        while !battle.is_over() {
            let action = self.choose(battle, &mut stream);
            battle.step(action, &mut ignore_event);
            note(action);
        }
    }

    pub fn choose(self, battle: &Battle, stream: &mut Stream) -> Action {
        self.choose_among(battle, 0..battle.setup.profiles[PLAYER].attacks.len(), stream)
    }

    /// Chooses as if the player knew only the moves in `slots`, which must not be empty.
    pub(crate) fn choose_among(self, battle: &Battle, slots: Range<usize>, stream: &mut Stream) -> Action {
        let enemies = battle.enemies();
        let recoveries = [Action::Heal, Action::Cure].into_iter().filter(|&action| battle.allows(action));
        let moves = slots.clone().flat_map(|slot| enemies.clone().map(move |target| Action::Move { slot, target }));
        let chosen = match self {
            Self::Novice => {
                let target = enemies.clone().nth(stream.below(enemies.clone().count() as u64) as usize).unwrap_or(1);
                let mut actions = slots.map(|slot| Action::Move { slot, target }).chain(recoveries);
                actions.nth(stream.below(actions.clone().count() as u64) as usize)
            }
            Self::Greedy => first_best(moves, |action| match action {
                Action::Move { slot, target } => battle.expected_damage(PLAYER, slot, target),
                Action::Heal | Action::Cure => 0.0,
            }),
            Self::Adaptive => first_best(moves.chain(recoveries), |action| battle.score_action(action)),
        };
        chosen.expect("a battle that is not over has an enemy, and the player has a move")
    }
}

fn first_best(actions: impl Iterator<Item = Action>, score: impl Fn(Action) -> f64) -> Option<Action> {
    let scored = actions.map(|action| (score(action), action));
    scored.reduce(|best, other| if other.0 > best.0 { other } else { best }).map(|(_, action)| action)
}

/// An estimate of what an enemy will cost the player in the rest of the battle.
#[derive(Clone, Copy, Default)]
struct EnemyEstimate {
    /// The turns that the player needs to beat the enemy.
    turns: f64,
    /// The damage that the enemy deals in a turn.
    threat: f64,
    /// The number of those turns in which the enemy does not strike, because it sleeps or falls before its move.
    idle: f64,
}

impl Battle {
    /// Scores an action by the HP to spare once every enemy is beaten, less a cost for the turns that this takes.
    fn score_action(&self, action: Action) -> f64 {
        let mut after = self.clone();
        after.heal_or_cure(action, &mut ignore_event);
        let Action::Move { slot, target } = action else { return after.score_position(&after, action) };
        if after.fighters[PLAYER].ailment == Some(Ailment::Sleep) {
            return after.score_position(self, action) + 1e-6 * self.expected_damage(PLAYER, slot, target);
        }
        let attack = &self.setup.profiles[PLAYER].attacks[slot];
        let dealt =
            after.share_hit(target, self.damage(PLAYER, attack, target, MEAN_ROLL) as u32, 1.0, &mut ignore_event);
        after.heal(PLAYER, dealt * attack.drain / 100, &mut ignore_event);
        if !attack.is_damaging || dealt > 0 {
            for boost in attack.boosts.iter().filter(|boost| boost.chance >= 50) {
                after.stage(
                    if boost.target == Target::User { PLAYER } else { target },
                    boost.stat,
                    boost.stages,
                    &mut ignore_event,
                );
            }
            if let Some(inflicts) = attack.inflicts.filter(|inflicts| inflicts.chance >= 50) {
                after.afflict(
                    PLAYER,
                    if attack.is_on_user { PLAYER } else { target },
                    inflicts.ailment,
                    2,
                    &mut ignore_event,
                );
            }
        }
        match if attack.is_on_user { 1.0 } else { attack.accuracy } {
            1.0 => after.score_position(self, action),
            hits => hits * after.score_position(self, action) + (1.0 - hits) * self.score_position(self, action),
        }
    }

    /// Scores the battle after the player's action. `before` is the battle before that action.
    fn score_position(&self, before: &Self, action: Action) -> f64 {
        let (player, focus) = (&self.fighters[PLAYER], f64::from(self.setup.rules.enemy_focus) / 100.0);
        let (mut estimates, mut taken, mut worst) = ([EnemyEstimate::default(); MAX_FIGHTERS], 0.0, 0.0);
        let mut progress = 0.0;
        for enemy in before.enemies() {
            let (fighter, slots) = (&self.fighters[enemy], 0..self.setup.profiles[enemy].attacks.len());
            let damages = slots.clone().map(|slot| self.expected_damage(enemy, slot, PLAYER));
            let (sum, best) = damages.fold((0.0, 0.0), |(sum, best), damage| (sum + damage, damage.max(best)));
            let threat = focus * best + (1.0 - focus) * sum / slots.len() as f64;
            let (is_first, is_asleep) = (fighter.speed() >= player.speed(), fighter.ailment == Some(Ailment::Sleep));
            if !is_asleep && (fighter.stands() || is_first && matches!(action, Action::Move { .. })) {
                (taken, worst) = (taken + threat, worst + best / MEAN_ROLL);
            }
            if fighter.stands() {
                let pace = self.best_move(PLAYER, enemy).1 + f64::from(fighter.ailment_loss());
                let reserve = if self.is_ready(enemy, Affix::Evolve) { fighter.stats.hp / 3 } else { 0 };
                let hits = f64::from(fighter.hp + reserve) / pace.max(0.1);
                let turns = hits.ceil() + f64::from(self.is_ready(enemy, Affix::Sturdy));
                estimates[enemy] = EnemyEstimate { turns, threat, idle: f64::from(!is_first) + f64::from(is_asleep) };
                progress -= hits;
            }
        }
        // The enemy that takes the fewest turns for its threat is fought first.
        estimates.sort_by(|a, b| (a.turns / (a.threat + 0.01)).total_cmp(&(b.turns / (b.threat + 0.01))));
        let mut turns = 2.0 * f64::from(player.ailment == Some(Ailment::Sleep));
        for estimate in estimates {
            turns += estimate.turns;
            taken += estimate.threat * (turns - estimate.idle).max(0.0);
        }
        let (hp, full, loss) = (f64::from(player.hp), f64::from(player.stats.hp), f64::from(player.ailment_loss()));
        let spare = (hp - taken - loss * (turns + 1.0)) / full;
        let risk =
            if worst > 0.0 && worst + loss >= hp { COST_OF_RISK * (1.0 - 0.5 * hp / (worst + loss)) } else { 0.0 };
        spare.min(ENOUGH_SPARE_HP) + 0.01 * spare - COST_OF_A_TURN * (turns - 0.5 * progress) - risk
    }
}
