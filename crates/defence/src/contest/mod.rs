//! What units and towers are worth, measured on the recipe's own waves and the towers that its reference defender has.

mod towers;
mod units;

use std::cell::Cell;
use std::sync::Arc;

use levelwright_core::{ContestInfo, Error, Key, Round, RowScore, Scores, Stream};

use crate::defender::Defender;
use crate::spawn_options::Arrival;
use crate::{Battle, DefenderState, Layout, Params, Tally, TowerCoverage, WavesGenerator, World};

const ROUNDS: u32 = 24;
/// A round has this many games. The towers differ more from game to game than the waves do from seed to seed.
const GAMES: usize = 6;
/// A wave of one unit alone is cut to this size, past which its result hardly changes.
const MAX_SOLO_UNITS: u32 = 500;

pub(crate) fn describe(generator: &WavesGenerator, params: &Params) -> Vec<ContestInfo> {
    let stand_in = "The wave director does not know these tables yet, so waves are chosen by its search alone.";
    let notes = Vec::from_iter(generator.director_fault(&params.direction).map(|_| stand_in.to_owned()));
    [units::describe(generator, params), towers::describe(generator, params)]
        .map(|info| ContestInfo { notes: notes.clone(), ..info })
        .into()
}

pub(crate) fn play(generator: &WavesGenerator, round: &Round<WavesGenerator>) -> Result<Scores, Error> {
    generator.table_faults.first().map_or(Ok(()), |fault| Err(Error::invalid(fault)))?;
    if round.table == units::TABLE { Ok(units::play(generator, round)) } else { towers::play(generator, round) }
}

/// Plays a round's games through waves of these budgets, and averages what `score` makes of each.
fn mean_over_games(
    generator: &WavesGenerator,
    round: &Round<WavesGenerator>,
    budgets: &[u32],
    spacing: f64,
    score: impl Fn(&BotGame) -> Vec<RowScore>,
) -> Scores {
    let (mut scores, share) = (Scores::default(), 1.0 / GAMES as f64);
    for nth in (0..GAMES).take_while(|_| !round.cancel.is_cancelled()) {
        let stream = Stream::new(round.seed).branch(const { Key::new("contest") }).nth(nth);
        let mut game = BotGame {
            generator,
            world: &generator.world,
            budgets,
            spacing,
            stream,
            starts: Vec::new(),
            battles: Cell::new(0),
        };
        game.starts = game.build_up(game.defender());

        let rows = score(&game);
        scores.rows.resize_with(rows.len(), RowScore::default);
        for (sum, RowScore { strength, when_removed, against, .. }) in scores.rows.iter_mut().zip(rows) {
            sum.strength += share * strength;
            sum.when_removed = when_removed.map(|change| sum.when_removed.unwrap_or(0.0) + share * change);
            sum.against.resize(against.len(), 0.0);
            sum.against.iter_mut().zip(against).for_each(|(sum, strength)| *sum += share * strength);
        }
        scores.plays += game.battles.get();
    }
    scores
}

/// The towers that the reference defender builds through one game.
struct BotGame<'a> {
    generator: &'a WavesGenerator,
    world: &'a Arc<World>,
    budgets: &'a [u32],
    /// The seconds between one unit and the next.
    spacing: f64,
    stream: Stream,
    starts: Vec<WaveStart>,
    battles: Cell<usize>,
}

/// The state of a game as one wave sets out.
#[derive(Clone)]
struct WaveStart {
    /// The wave's index, counting from 0.
    index: usize,
    layout: Layout,
    /// Every battle of this wave has the same luck.
    luck: Stream,
}

impl BotGame<'_> {
    fn defender(&self) -> Defender {
        Defender::new(self.generator.reference, self.world, self.stream.branch(const { Key::new("defender") }))
    }

    /// Pays the defender as if it stopped every wave. Otherwise one row that is too strong would starve it of money,
    /// and every row would then get through.
    fn build_up(&self, mut defender: Defender) -> Vec<WaveStart> {
        let mut state = DefenderState::new(self.world);
        let starts = self.budgets.iter().enumerate().map(|(index, &budget)| {
            defender.shop(&mut state, self.world);
            state.money = state.money.saturating_add(self.world.pay_for(budget, index as u32 + 1));
            WaveStart { index, layout: state.layout.clone(), luck: self.stream.nth(index) }
        });
        starts.collect()
    }

    /// Returns about `count` of the waves, evenly spread. Other games start at other waves, so that all get their turn.
    fn spread(&self, count: usize) -> Vec<&WaveStart> {
        let step = self.starts.len().div_ceil(count).max(1);
        let first = self.stream.branch(const { Key::new("first wave") }).below(step as u64);
        self.starts.iter().skip(first as usize).step_by(step).collect()
    }

    fn battle(&self, coverage: &Arc<TowerCoverage>, arrivals: &[Arrival], start: &WaveStart) -> Tally {
        self.battles.set(self.battles.get() + 1);
        Battle::new(coverage, arrivals.to_vec(), start.index as u32 + 1, start.luck).finish()
    }

    /// Returns the completion of a wave that spends its whole budget on one unit. If the budget does not reach one,
    /// the wave has one with that share of its health and shield.
    fn solo_completion(&self, unit: usize, start: &WaveStart, layout: &Layout, coverage: &Arc<TowerCoverage>) -> f64 {
        let (budget, cost) = (self.budgets[start.index], self.world.units[unit].cost);
        let count = (budget / cost).clamp(1, MAX_SOLO_UNITS);
        let arrivals: Vec<Arrival> = (0..count)
            .map(|nth| Arrival {
                unit,
                lane: nth as usize % self.world.lane_count(),
                time: f64::from(nth) * self.spacing,
            })
            .collect();
        if budget >= cost {
            return self.battle(coverage, &arrivals, start).completion;
        }
        let (mut world, share) = (World::clone(self.world), f64::from(budget.max(1)) / f64::from(cost));
        world.units[unit].health *= share;
        world.units[unit].shield *= share;
        world.units[unit].regeneration *= share;
        self.battle(&TowerCoverage::new(&world.into(), layout), &arrivals, start).completion
    }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (count, sum) = values.fold((0, 0.0), |(count, sum), value| (count + 1, sum + value));
    sum / f64::from(count.max(1))
}
