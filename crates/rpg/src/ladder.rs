//! A bot climbing a ladder of fights, with adjustment or on a fixed curve, and what many climbs add up to.

use levelwright_core::{Cancel, Key, Stream};
use serde::Serialize;

use super::params::Adjustment;
use super::{Battle, Bot, Encounter, Logs, Npc, NpcGenerator, Params, Pin, adjust, player};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Curve {
    Adjusted(Adjustment),
    /// The enemies are scaled to a line, and never eased.
    Fixed,
}

/// One fight of a ladder, with its retries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rung {
    /// The encounter's difficulty in the first battle.
    pub difficulty: u32,
    /// The encounter's difficulty in the last battle.
    pub final_difficulty: u32,
    pub retries: u32,
    /// Whether the bot won in the end, instead of giving up.
    pub won: bool,
    /// The length of the last battle.
    pub turns: u32,
    /// The number of different actions that the bot used over all the battles.
    pub distinct_actions: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Climb {
    pub rungs: Vec<Rung>,
    /// The reason why the grammar gave no next fight, if the climb ended early.
    pub stop: Option<String>,
}

pub struct ClimbRequest<'a> {
    pub params: &'a Params,
    pub pins: &'a [Pin],
    pub bot: Bot,
    pub curve: Curve,
}

impl NpcGenerator {
    /// With the same parameters, every bot gets the same random rolls on either curve.
    pub fn climb(&self, ascent: &ClimbRequest, cancel: &Cancel) -> Climb {
        let (mut climb, mut logs) = (Climb::default(), self.own.logs.clone());
        let Some(mut player) = self.player.clone() else { return climb };
        for fight in (0..self.ladder.fights).take_while(|_| !cancel.is_cancelled()) {
            let drawn = match self.draw(ascent.params, ascent.pins, &logs, |_| ()) {
                Ok(drawn) => drawn,
                Err(error) => return Climb { stop: Some(self.own.rulebook.describe(&error)), ..climb },
            };
            let (rung, last) = self.fight(ascent, fight, &drawn, &mut player, &mut logs);
            logs.move_past(&last);
            logs.describe(&player);
            logs.has_ailments = player.moves.iter().any(|one| one.inflicts.is_some());
            match ascent.curve {
                Curve::Fixed => logs.enemy_stats.clone_from(&self.own.logs.enemy_stats),
                // The next enemies are new, so they must not be eased for the losses to these.
                Curve::Adjusted(adjustment) if !rung.won && adjustment.target_win_rate == 0 => logs.results.clear(),
                Curve::Adjusted(_) => {}
            }
            climb.rungs.push(rung);
        }
        climb
    }

    /// Plays one fight with its retries. It also returns the encounter as it was in the last battle.
    fn fight(
        &self,
        ascent: &ClimbRequest,
        fight: u32,
        drawn: &Encounter,
        player: &mut Npc,
        logs: &mut Logs,
    ) -> (Rung, Encounter) {
        let stream = Stream::new(ascent.params.grammar_seed).branch(const { Key::new("ladder") }).nth(fight as usize);
        let progress = f64::from(fight) / f64::from((self.ladder.fights - 1).max(1));
        let strength = (self.ladder.fixed_start + progress * (self.ladder.fixed_end - self.ladder.fixed_start)) / 100.0;
        let (mut first_difficulty, mut actions, mut retries) = (None, 0, 0);
        loop {
            let mut encounter = drawn.clone();
            encounter.npcs.iter_mut().for_each(|npc| match ascent.curve {
                Curve::Adjusted(adjustment) => adjustment.apply(npc, logs),
                Curve::Fixed => adjust::scale(npc, strength, logs),
            });
            self.add_player(player, &mut encounter);
            let stream = stream.nth(retries as usize);
            let mut battle =
                Battle::new(&encounter, self.rules, &self.damage, stream).expect("it has a player and enemies");
            ascent.bot.fight(&mut battle, stream.branch(super::BOT_STREAM), |_| ());
            logs.results.push(battle.is_won());
            actions |= battle.actions_used;
            if let (Bot::Adaptive, Ok(compiled), Some(levelled)) = (ascent.bot, self.compiled(), &encounter.player) {
                player.clone_from(levelled);
                player::respec(player, &encounter.npcs, &compiled.game_data, &self.damage);
            }
            let difficulty = *first_difficulty.get_or_insert(encounter.difficulty());
            if battle.is_won() || retries == self.ladder.most_retries {
                let (final_difficulty, distinct_actions) = (encounter.difficulty(), actions.count_ones());
                let rung = Rung {
                    difficulty,
                    final_difficulty,
                    retries,
                    won: battle.is_won(),
                    turns: battle.turns,
                    distinct_actions,
                };
                return (rung, encounter);
            }
            retries += 1;
        }
    }
}

/// A summary of the climbs of one bot on one curve. Shares run from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub runs: usize,
    /// The share of runs in which the bot won every fight.
    pub finished: f64,
    /// The share of runs that won every fight they met within `patience` retries, even if the enemies ran out.
    pub never_stuck: f64,
    /// The mean number of retries in a run.
    pub retries: f64,
    pub most_retries: u32,
    /// The share of battles that were won in the second half of the ladder.
    pub late_win_rate: f64,
    /// The runs that ended because the grammar gave no next fight.
    pub stopped: usize,
    /// The reason why the first of those runs ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<String>,
    /// The means of each fight, as far as any run came.
    pub fights: Vec<FightMeans>,
}

/// The means for one fight, over the runs that reached it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FightMeans {
    pub runs: usize,
    pub difficulty: f64,
    pub win_rate: f64,
    pub retries: f64,
    pub distinct_actions: f64,
}

/// The running sums behind a [`Standing`]. They take one climb at a time, so memory does not grow with the climbs.
#[derive(Clone, Default)]
pub struct Tally {
    runs: usize,
    finished: usize,
    never_stuck: usize,
    most_retries: u32,
    stopped: usize,
    stop: Option<String>,
    fights: Vec<FightSums>,
}

#[derive(Clone, Copy, Default)]
struct FightSums {
    runs: usize,
    wins: usize,
    retries: usize,
    difficulty: u64,
    distinct_actions: usize,
}

impl Tally {
    pub fn add(&mut self, climb: &Climb, patience: u32) {
        let won_all = climb.rungs.iter().all(|rung| rung.won);
        let most_retries = climb.rungs.iter().map(|rung| rung.retries).max().unwrap_or(0);
        self.runs += 1;
        self.finished += usize::from(won_all && climb.stop.is_none());
        self.never_stuck += usize::from(won_all && most_retries <= patience);
        self.most_retries = self.most_retries.max(most_retries);
        self.stopped += usize::from(climb.stop.is_some());
        self.stop = self.stop.take().or_else(|| climb.stop.clone());
        self.fights.resize(self.fights.len().max(climb.rungs.len()), FightSums::default());
        for (sums, rung) in self.fights.iter_mut().zip(&climb.rungs) {
            sums.runs += 1;
            sums.wins += usize::from(rung.won);
            sums.retries += rung.retries as usize;
            sums.difficulty += u64::from(rung.difficulty);
            sums.distinct_actions += rung.distinct_actions as usize;
        }
    }

    /// Summarises the climbs of a ladder that has `fights` fights.
    pub fn standing(&self, fights: u32) -> Standing {
        let share = |part: usize, whole: usize| (1e4 * part as f64 / whole.max(1) as f64).round() / 1e4;
        let late = || self.fights.iter().skip(fights as usize / 2);
        let means = |sums: &FightSums| FightMeans {
            runs: sums.runs,
            difficulty: share(sums.difficulty as usize, sums.runs),
            win_rate: share(sums.wins, sums.runs + sums.retries),
            retries: share(sums.retries, sums.runs),
            distinct_actions: share(sums.distinct_actions, sums.runs),
        };
        Standing {
            runs: self.runs,
            finished: share(self.finished, self.runs),
            never_stuck: share(self.never_stuck, self.runs),
            retries: share(self.fights.iter().map(|sums| sums.retries).sum(), self.runs),
            most_retries: self.most_retries,
            late_win_rate: share(late().map(|sums| sums.wins).sum(), late().map(|sums| sums.runs + sums.retries).sum()),
            stopped: self.stopped,
            stop: self.stop.clone(),
            fights: self.fights.iter().map(means).collect(),
        }
    }
}
