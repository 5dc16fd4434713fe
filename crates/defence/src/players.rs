//! Bots playing a schedule.

use std::borrow::Borrow;
use std::collections::VecDeque;

use levelwright_core::{Cancel, Key, Pace, PlayInfo, PlaySeed, Playable, Policy, Simulation, play_out};

use super::defender::{Defender, Habits};
use super::director::BoundDirector;
use super::game::{Game, Opponent, Order, Report};
use super::{Schedule, WavesGenerator, World};
use crate::composition::Outline;
use crate::lookahead::Coming;
use crate::planner::WavePlanner;

/// A bot that buys towers between waves, and then starts the next wave.
struct DefenderPolicy<'a> {
    schedule: &'a Schedule,
    defender: Defender,
    opponent: Opponent,
    pace: Pace,
    orders: VecDeque<Order>,
}

impl<'a> DefenderPolicy<'a> {
    fn new(schedule: &'a Schedule, habits: Habits, world: &World, play_seed: PlaySeed, pace: Pace) -> Self {
        let defender = Defender::new(habits, world, play_seed.stream().branch(const { Key::new("defender") }));
        let opponent = if habits.answered { Opponent::Director } else { Opponent::Schedule };
        Self { schedule, defender, opponent, pace, orders: VecDeque::new() }
    }
}

impl Policy<Game> for DefenderPolicy<'_> {
    fn act(&mut self, game: &Game) -> Option<u32> {
        if game.battle.is_some() {
            return Some(if self.pace == Pace::Fastest { Order::Skip } else { Order::Wait }.pack());
        }
        if self.orders.is_empty() {
            let looks_ahead = self.defender.habits.foresight > 0;
            let arrivals = &if looks_ahead { game.coming(self.schedule, self.opponent) } else { Vec::new() };
            let coming = Coming {
                wave: game.next_wave(),
                arrivals,
                is_last: game.next_wave() as usize == self.schedule.waves.len(),
            };
            let works = self.defender.prepare(&mut game.defender_state.clone(), &game.planner.world, coming);
            self.orders.extend(works.into_iter().map(Order::Work).chain([Order::Send(self.opponent)]));
        }
        self.orders.pop_front().map(Order::pack)
    }
}

pub(super) fn play_game(
    schedule: &Schedule,
    planner: WavePlanner,
    habits: Habits,
    play_seed: PlaySeed,
    cancel: &Cancel,
) -> Game {
    let policy = DefenderPolicy::new(schedule, habits, &planner.world, play_seed, Pace::Fastest);
    let mut game = Game::new(schedule, planner, play_seed);
    play_out(&mut game, schedule, policy, cancel, |_, _| {});
    game
}

impl WavesGenerator {
    /// Returns a planner with this generator's director, for a schedule that may have been built under other tables.
    pub fn planner_for(&self, schedule: &Schedule) -> WavePlanner {
        let world = World::of(schedule);
        WavePlanner {
            director: BoundDirector::new(&self.own.director, &world).ok(),
            outline: Outline::of(schedule, &world).into(),
            world,
            direction: schedule.direction,
        }
    }

    pub fn bot_names(&self) -> impl Iterator<Item = &str> {
        self.bots.iter().map(|bot| bot.name.as_str())
    }

    pub fn game_of(&self, schedule: &Schedule, bot: usize, play_seed: PlaySeed, cancel: &Cancel) -> Game {
        play_game(schedule, self.planner_for(schedule), self.bots[bot].habits, play_seed, cancel)
    }
}

impl Playable for WavesGenerator {
    type Content = Schedule;
    type Simulation = Game;

    fn info(&self) -> PlayInfo {
        PlayInfo {
            bots: self.bot_names().map(str::to_owned).collect(),
            quickest: None,
            columns: Report::declare(),
            headlines: &["completed", "waves_survived", "lives_left", "mean_completion"],
        }
    }

    fn prepare<'a>(&self, schedule: &'a Schedule) -> impl Borrow<Schedule> + use<'a> {
        schedule
    }

    fn start(&self, schedule: &Schedule, play_seed: PlaySeed) -> Option<Game> {
        Some(Game::new(schedule, self.planner_for(schedule), play_seed))
    }

    fn policy<'a>(
        &self,
        bot: usize,
        schedule: &'a Schedule,
        start: &Game,
        play_seed: PlaySeed,
        pace: Pace,
    ) -> impl Policy<Game> + use<'a> {
        DefenderPolicy::new(schedule, self.bots[bot].habits, &start.planner.world, play_seed, pace)
    }
}

impl Simulation for Game {
    type Level = Schedule;

    fn step(&mut self, schedule: &Schedule, input: u32) {
        Game::step(self, schedule, Order::unpack(input));
    }

    fn outcome(&self) -> Option<&'static str> {
        self.is_over().then(|| if self.is_lost() { "lost the last life" } else { "held the lane" })
    }

    fn results(&self, _: &Schedule) -> Vec<f64> {
        self.report().to_vec()
    }
}
