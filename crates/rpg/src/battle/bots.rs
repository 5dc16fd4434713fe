//! The three bots. They see what a person sees, and never the battle's luck.

use levelwright_core::{Stream, choices};

use super::cast::MEAN_ROLL;
use super::{Action, Battle, Event, MOST_FIGHTERS, PLAYER};
use crate::{Affix, Ailment, Target};

choices! {
    pub enum Bot {
        /// Any action that is allowed.
        Novice = "novice",
        /// The most damage now.
        Greedy = "greedy",
        /// The best outlook after this turn. In a ladder it also respecs.
        Adaptive = "adaptive",
    }
}

/// These are shares of the player's full HP. Beyond this much to spare, more is worth little.
const COMFORT: f64 = 0.3;
const COST_OF_A_TURN: f64 = 0.04;
/// Of falling before its next move, if every enemy does its worst.
const COST_OF_RISK: f64 = 1.0;

fn unwatched(_: usize, _: Event) {}

impl Bot {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Plays to the end, and tells `note` each action. `whim` is the bot's own luck.
    pub fn fight(self, battle: &mut Battle, mut whim: Stream, mut note: impl FnMut(Action)) {
        while !battle.is_over() {
            let action = self.choose(battle, &mut whim);
            battle.step(action, &mut unwatched);
            note(action);
        }
    }

    pub fn choose(self, battle: &Battle, whim: &mut Stream) -> Action {
        let (slots, enemies) = (0..battle.cast.roles[PLAYER].attacks.len(), battle.enemies());
        let tending = [Action::Heal, Action::Cure].into_iter().filter(|&action| battle.allows(action));
        let moves = slots.clone().flat_map(|slot| enemies.clone().map(move |target| Action::Move { slot, target }));
        let chosen = match self {
            Self::Novice => {
                let target = enemies.clone().nth(whim.below(enemies.clone().count() as u64) as usize).unwrap_or(1);
                let mut actions = slots.map(|slot| Action::Move { slot, target }).chain(tending);
                actions.nth(whim.below(actions.clone().count() as u64) as usize)
            }
            Self::Greedy => first_best(moves, |action| match action {
                Action::Move { slot, target } => battle.expected_damage(PLAYER, slot, target),
                Action::Heal | Action::Cure => 0.0,
            }),
            Self::Adaptive => first_best(moves.chain(tending), |action| battle.outlook(action)),
        };
        chosen.expect("a battle that is not over has an enemy, and the player has a move")
    }
}

fn first_best(actions: impl Iterator<Item = Action>, score: impl Fn(Action) -> f64) -> Option<Action> {
    let scored = actions.map(|action| (score(action), action));
    scored.reduce(|best, other| if other.0 > best.0 { other } else { best }).map(|(_, action)| action)
}

/// An enemy as the rest of the battle sees it.
#[derive(Clone, Copy, Default)]
struct Obstacle {
    /// That the player needs to beat it.
    turns: f64,
    /// What it deals in a turn.
    threat: f64,
    /// The turns of those in which it does not strike: it sleeps, or falls before its move.
    idle: f64,
}

impl Battle {
    /// How good things look after an action: the HP to spare once every enemy is beaten, less the time that it takes.
    fn outlook(&self, action: Action) -> f64 {
        let mut after = self.clone();
        after.tend(action, &mut unwatched);
        let Action::Move { slot, target } = action else { return after.worth(&after, action) };
        if after.fighters[PLAYER].ailment == Some(Ailment::Sleep) {
            return after.worth(self, action) + 1e-6 * self.expected_damage(PLAYER, slot, target);
        }
        let attack = &self.cast.roles[PLAYER].attacks[slot];
        let dealt = after.share_hit(target, self.damage(PLAYER, attack, target, MEAN_ROLL) as u32, 1.0, &mut unwatched);
        after.heal(PLAYER, dealt * attack.drain / 100, &mut unwatched);
        if !attack.is_damaging || dealt > 0 {
            for boost in attack.boosts.iter().filter(|boost| boost.chance >= 50) {
                after.stage(
                    if boost.target == Target::User { PLAYER } else { target },
                    boost.stat,
                    boost.stages,
                    &mut unwatched,
                );
            }
            if let Some(inflicts) = attack.inflicts.filter(|inflicts| inflicts.chance >= 50) {
                after.afflict(
                    PLAYER,
                    if attack.is_on_user { PLAYER } else { target },
                    inflicts.ailment,
                    2,
                    &mut unwatched,
                );
            }
        }
        match if attack.is_on_user { 1.0 } else { attack.accuracy } {
            1.0 => after.worth(self, action),
            hits => hits * after.worth(self, action) + (1.0 - hits) * self.worth(self, action),
        }
    }

    /// Of the battle once the player has acted, which was `before`.
    fn worth(&self, before: &Self, action: Action) -> f64 {
        let (player, focus) = (&self.fighters[PLAYER], f64::from(self.cast.rules.enemy_focus) / 100.0);
        let (mut obstacles, mut taken, mut worst) = ([Obstacle::default(); MOST_FIGHTERS], 0.0, 0.0);
        let mut progress = 0.0;
        for enemy in before.enemies() {
            let (fighter, slots) = (&self.fighters[enemy], 0..self.cast.roles[enemy].attacks.len());
            let damages = slots.clone().map(|slot| self.expected_damage(enemy, slot, PLAYER));
            let (sum, best) = damages.fold((0.0, 0.0), |(sum, best), damage| (sum + damage, damage.max(best)));
            let threat = focus * best + (1.0 - focus) * sum / slots.len() as f64;
            let (is_first, is_asleep) = (fighter.speed() >= player.speed(), fighter.ailment == Some(Ailment::Sleep));
            if !is_asleep && (fighter.stands() || is_first && matches!(action, Action::Move { .. })) {
                (taken, worst) = (taken + threat, worst + best / MEAN_ROLL);
            }
            if fighter.stands() {
                let pace = self.best_move(PLAYER, enemy).1 + f64::from(fighter.upkeep());
                let reserve = if self.is_ready(enemy, Affix::Evolve) { fighter.stats.hp / 3 } else { 0 };
                let hits = f64::from(fighter.hp + reserve) / pace.max(0.1);
                let turns = hits.ceil() + f64::from(self.is_ready(enemy, Affix::Sturdy));
                obstacles[enemy] = Obstacle { turns, threat, idle: f64::from(!is_first) + f64::from(is_asleep) };
                progress -= hits;
            }
        }
        // The quickest way to be rid of the most threat comes first.
        obstacles.sort_by(|a, b| (a.turns / (a.threat + 0.01)).total_cmp(&(b.turns / (b.threat + 0.01))));
        let mut turns = 2.0 * f64::from(player.ailment == Some(Ailment::Sleep));
        for obstacle in obstacles {
            turns += obstacle.turns;
            taken += obstacle.threat * (turns - obstacle.idle).max(0.0);
        }
        let (hp, full, upkeep) = (f64::from(player.hp), f64::from(player.stats.hp), f64::from(player.upkeep()));
        let spare = (hp - taken - upkeep * (turns + 1.0)) / full;
        let risk =
            if worst > 0.0 && worst + upkeep >= hp { COST_OF_RISK * (1.0 - 0.5 * hp / (worst + upkeep)) } else { 0.0 };
        spare.min(COMFORT) + 0.01 * spare - COST_OF_A_TURN * (turns - 0.5 * progress) - risk
    }
}
