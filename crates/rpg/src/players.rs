//! Bots and people fighting an encounter.

use std::borrow::Borrow;

use levelwright_core::{Key, Pace, PlayInfo, PlaySeed, Playable, Policy, Simulation, Stream};

use crate::battle::Report;
use crate::{Action, Battle, Bot, Encounter, NpcGenerator, PLAYER};

/// A battle has no clock, but a recorded play has one, which keeps the time that a person took to think.
pub const TICKS_PER_SECOND: u32 = 20;
/// A bot's recorded play spends this many ticks on each turn, so that a viewer can follow the replay.
const TICKS_PER_TURN: usize = 30;
/// The key of the random stream that a bot makes its choices with.
pub(crate) const BOT_STREAM: Key = Key::new("whim");

impl Playable for NpcGenerator {
    type Content = Encounter;
    type Simulation = Battle;

    fn info(&self) -> PlayInfo {
        PlayInfo {
            bots: Bot::NAMES.iter().map(|&name| name.to_owned()).collect(),
            quickest: None,
            columns: Report::declare(),
            headlines: &["completed", "turns", "hp_left", "distinct_actions"],
        }
    }

    fn prepare<'a>(&self, encounter: &'a Encounter) -> impl Borrow<Encounter> + use<'a> {
        encounter
    }

    fn start(&self, encounter: &Encounter, play_seed: PlaySeed) -> Option<Battle> {
        Battle::new(encounter, self.rules, &self.damage, play_seed.stream())
    }

    fn policy<'a>(
        &self,
        bot: usize,
        _: &'a Encounter,
        _: &Battle,
        play_seed: PlaySeed,
        pace: Pace,
    ) -> impl Policy<Battle> + use<'a> {
        let ticks_per_turn = if pace == Pace::Fastest { 1 } else { TICKS_PER_TURN };
        FighterPolicy {
            bot: Bot::ALL[bot],
            stream: play_seed.stream().branch(BOT_STREAM),
            ticks_per_turn,
            ticks_waited: 0,
        }
    }
}

struct FighterPolicy {
    bot: Bot,
    stream: Stream,
    ticks_per_turn: usize,
    ticks_waited: usize,
}

impl Policy<Battle> for FighterPolicy {
    fn act(&mut self, battle: &Battle) -> Option<u32> {
        self.ticks_waited += 1;
        if self.ticks_waited < self.ticks_per_turn {
            return Some(Action::WAIT);
        }
        self.ticks_waited = 0;
        Some(self.bot.choose(battle, &mut self.stream).pack())
    }
}

impl Simulation for Battle {
    type Level = Encounter;

    fn step(&mut self, _: &Encounter, input: u32) {
        if let Some(action) = Action::unpack(input) {
            Battle::step(self, action, &mut |_, _| ());
        }
    }

    fn outcome(&self) -> Option<&'static str> {
        self.is_over().then(|| match self.fighters()[PLAYER].stands() {
            _ if self.is_won() => "won",
            true => "ran out of turns",
            false => "fell",
        })
    }

    fn results(&self, _: &Encounter) -> Vec<f64> {
        self.report().to_vec()
    }
}
