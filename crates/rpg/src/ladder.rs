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

/// One fight, with its retries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rung {
    /// In its first battle.
    pub difficulty: u32,
    /// In its last.
    pub final_difficulty: u32,
    pub retries: u32,
    /// Otherwise the bot gave up.
    pub won: bool,
    /// Of its last battle.
    pub turns: u32,
    /// In all its battles.
    pub distinct_actions: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Climb {
    pub rungs: Vec<Rung>,
    /// Why the grammar gave no next fight.
    pub stop: Option<String>,
}

/// Who climbs, and from what.
pub struct Ascent<'a> {
    pub params: &'a Params,
    pub pins: &'a [Pin],
    pub bot: Bot,
    pub curve: Curve,
}

impl NpcGenerator {
    /// Every bot meets the same luck with the same values, on either curve.
    pub fn climb(&self, ascent: &Ascent, cancel: &Cancel) -> Climb {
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
                // The next enemies are new, so the losses to these are not theirs.
                Curve::Adjusted(adjustment) if !rung.won && adjustment.target_win_rate == 0 => logs.results.clear(),
                Curve::Adjusted(_) => {}
            }
            climb.rungs.push(rung);
        }
        climb
    }

    /// Also gives the encounter as it was in the last battle.
    fn fight(
        &self,
        ascent: &Ascent,
        fight: u32,
        drawn: &Encounter,
        player: &mut Npc,
        logs: &mut Logs,
    ) -> (Rung, Encounter) {
        let luck = Stream::new(ascent.params.grammar_seed).branch(const { Key::new("ladder") }).nth(fight as usize);
        let along = f64::from(fight) / f64::from((self.ladder.fights - 1).max(1));
        let strength = (self.ladder.fixed_start + along * (self.ladder.fixed_end - self.ladder.fixed_start)) / 100.0;
        let (mut first_difficulty, mut actions, mut retries) = (None, 0, 0);
        loop {
            let mut encounter = drawn.clone();
            encounter.npcs.iter_mut().for_each(|npc| match ascent.curve {
                Curve::Adjusted(adjustment) => adjustment.apply(npc, logs),
                Curve::Fixed => adjust::scale(npc, strength, logs),
            });
            self.cast(player, &mut encounter);
            let luck = luck.nth(retries as usize);
            let mut battle = Battle::new(&encounter, self.rules, luck).expect("it has a player and enemies");
            ascent.bot.fight(&mut battle, luck.branch(super::WHIM), |_| ());
            logs.results.push(battle.is_won());
            actions |= battle.actions_used;
            if let (Bot::Adaptive, Ok(compiled), Some(cast)) = (ascent.bot, self.compiled(), &encounter.player) {
                player.clone_from(cast);
                player::respec(player, &encounter.npcs, &compiled.bestiary);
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

/// The climbs of one bot on one curve. Shares run from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub runs: usize,
    /// The share of runs in which it won every fight.
    pub finished: f64,
    /// The share in which it won every fight that it met within the ladder's patience. To run out of enemies is not to be stuck.
    pub never_stuck: f64,
    /// In a run, on average.
    pub retries: f64,
    /// In any one fight.
    pub most_retries: u32,
    /// Battles won over battles played, in the second half of the ladder.
    pub late_win_rate: f64,
    /// The runs that ended because the grammar gave no next fight.
    pub stopped: usize,
    /// Why the first of them did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<String>,
    /// As far as any run came.
    pub fights: Vec<FightMeans>,
}

/// Over the runs that came to a fight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FightMeans {
    pub runs: usize,
    pub difficulty: f64,
    /// Battles won over battles played.
    pub win_rate: f64,
    pub retries: f64,
    pub distinct_actions: f64,
}

/// What a [`Standing`] is worked out from. It takes one climb at a time, so a batch needs no more memory than one.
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

    /// For a ladder of so many fights.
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
