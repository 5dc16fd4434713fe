//! Bots playing a schedule.

use levelwright_core::{Bots, Cancel, Key, PlayAbout, Played, Tape, Trail, Turn};

use super::commander::Commander;
use super::defender::{Defender, Habits};
use super::director::Seat;
use super::game::{Game, Opponent, Order, Report};
use super::{Schedule, WavesGenerator, World};

/// With a tape to fill it goes tick by tick, and otherwise a wave at a time, to the same end.
pub(super) fn let_play(
    schedule: &Schedule,
    commander: Commander,
    habits: Habits,
    turn: Turn,
    cancel: &Cancel,
    mut tape: Option<&mut Tape>,
) -> Game {
    let world = commander.world.clone();
    let mut defender = Defender::new(habits, &world, turn.stream().branch(const { Key::new("defender") }));
    let mut game = Game::new(schedule, commander, turn);
    let send = Order::Send(if habits.answered { Opponent::Director } else { Opponent::Schedule });
    while !game.is_over() && !cancel.is_cancelled() {
        let orders = match game.battle {
            None => defender.shop(&mut game.stand.clone(), &world).into_iter().map(Order::Work).chain([send]).collect(),
            Some(_) => vec![if tape.is_some() { Order::Wait } else { Order::Skip }],
        };
        for order in orders {
            game.step(schedule, order);
            tape.iter_mut().for_each(|tape| tape.0.push(order.pack()));
        }
    }
    game
}

impl WavesGenerator {
    /// Its director, for a schedule that may have been built under other tables.
    pub fn commander_for(&self, schedule: &Schedule) -> Commander {
        let world = World::of(schedule);
        Commander { seat: Seat::new(&self.own.director, &world).ok(), world, direction: schedule.direction }
    }

    pub fn bot_names(&self) -> impl Iterator<Item = &str> {
        self.bots.iter().map(|bot| bot.name.as_str())
    }

    /// A bot's game to its end.
    pub fn game_of(&self, schedule: &Schedule, bot: usize, turn: Turn, cancel: &Cancel) -> Game {
        let_play(schedule, self.commander_for(schedule), self.bots[bot].habits, turn, cancel, None)
    }
}

impl Bots<Schedule> for WavesGenerator {
    fn about(&self) -> PlayAbout {
        PlayAbout {
            bots: self.bot_names().map(str::to_owned).collect(),
            columns: Report::declare(),
            headlines: &["completed", "waves_survived", "lives_left", "mean_completion"],
        }
    }

    fn play(&self, schedule: &Schedule, bot: usize, turn: Turn, cancel: &Cancel) -> Played {
        Played { results: self.game_of(schedule, bot, turn, cancel).report().to_vec(), trail: Trail::default() }
    }

    fn record(&self, schedule: &Schedule, bot: usize, turn: Turn, cancel: &Cancel) -> Tape {
        let mut tape = Tape::default();
        let_play(schedule, self.commander_for(schedule), self.bots[bot].habits, turn, cancel, Some(&mut tape));
        tape
    }

    fn replay(&self, schedule: &Schedule, turn: Turn, tape: &Tape) -> Vec<f64> {
        let mut game = Game::new(schedule, self.commander_for(schedule), turn);
        tape.0.iter().for_each(|&bits| game.step(schedule, Order::unpack(bits)));
        game.report().to_vec()
    }
}
