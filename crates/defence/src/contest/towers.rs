//! A tower's strength is how much one more of it holds a wave back, for its cost. That credits slowing and haste too.

use std::sync::Arc;

use levelwright_core::{
    Checks, ColumnBounds, ContestInfo, Depth, Entrant, Error, Key, Metric, Round, RowScore, Scores, Span,
};

use super::{BotGame, ROUNDS, WaveStart, mean, mean_over_games};
use crate::spawn_options::Arrival;
use crate::survey::Survey;
use crate::{Built, Layout, Params, Schedule, Spawn, TowerCoverage, WavesGenerator};

/// Strength is given for this much money.
const MONEY: f64 = 100.0;
/// This many of the bot's towers are taken down first, so that there is a good slot free even late in a game.
const SLOTS_FREED: usize = 3;
/// The tower is tried in this many of the most promising free slots.
const SLOTS_TRIED: usize = 2;
/// The waves of a game in which a tower is tried. In one of them it also meets each unit alone.
const WAVES_TRIED: usize = 15;

pub(super) fn describe(generator: &WavesGenerator, params: &Params) -> ContestInfo {
    let world = &generator.world;
    let pay = |wave| f64::from(world.pay_for(generator.request(params, wave, 0).budget, wave));
    let most_money = f64::from(world.rules.starting_money) + (1..params.pacing.waves).map(pay).sum::<f64>();
    let entry = |cost: u32| match f64::from(cost) <= most_money {
        true => Entrant::Plays,
        false => Entrant::NeverAppears(format!("it costs {cost}, and a whole game pays {most_money}")),
    };
    ContestInfo {
        table: "towers".into(),
        strength: Metric::bot_played(
            "held_back",
            "Lane held back per 100 spent",
            "points",
            "One more of the tower is built, in the better of two good slots, among those that the reference bot has by each wave. \
             This is how much less of the lane the wave then covers. Waves count by the worth of the bot's towers.",
        ),
        outcome: Metric::bot_played(
            "mean_completion",
            "Lane that the waves cover",
            "points",
            "The bot plays the same waves again, and spends its money on the other towers.",
        ),
        ceiling: None,
        cost_column: Some("cost"),
        opponents: for_sale(generator).map(|unit| world.units[unit].name.to_string()).collect(),
        opponent_noun: "unit",
        entries: world.towers.iter().map(|tower| entry(tower.cost)).collect(),
        levers: ["cost"].map(String::from).into(),
        bounds: vec![ColumnBounds { column: "cost", within: Span::new(1.0, most_money.max(1.0)) }],
        rounds: ROUNDS,
        notes: Vec::new(),
    }
}

fn for_sale(generator: &WavesGenerator) -> impl Iterator<Item = usize> {
    (0..generator.world.units.len()).filter(|&unit| generator.world.units[unit].is_regular())
}

pub(super) fn play(generator: &WavesGenerator, round: &Round<WavesGenerator>) -> Result<Scores, Error> {
    let schedule = schedule_of(generator, round)?;
    let budgets: Vec<u32> = schedule.waves.iter().map(|wave| wave.budget).collect();
    let waves: Vec<Vec<Arrival>> =
        schedule.waves.iter().map(|wave| Spawn::arrivals(&wave.spawns, &generator.world)).collect();
    Ok(mean_over_games(generator, round, &budgets, schedule.direction.spacing, |game| score(game, &waves, round)))
}

/// Returns the seed's schedule. If the director does not fit the tables, the search among proposals goes without it.
fn schedule_of(generator: &WavesGenerator, round: &Round<WavesGenerator>) -> Result<Schedule, Error> {
    let Round { params, pins, .. } = *round;
    if generator.director_fault(&params.direction).is_none() {
        return (round.level)();
    }
    generator.validate_budget(generator.largest_budget(params))?;
    pins.iter().filter(|pin| pin.wave <= params.pacing.waves).try_for_each(|pin| pin.check(&generator.world))?;
    Ok(generator.schedule(params, pins, &mut Checks::warning()).expect("checks that warn reject nothing"))
}

fn score(game: &BotGame, waves: &[Vec<Arrival>], round: &Round<WavesGenerator>) -> Vec<RowScore> {
    let units: Vec<usize> = for_sale(game.generator).filter(|_| round.depth == Depth::Full).collect();
    let starts = game.spread(WAVES_TRIED);
    let countered = game.stream.branch(const { Key::new("countered") }).below(starts.len() as u64) as usize;
    let gaps = starts.into_iter().enumerate();
    let gaps: Vec<Gap> = gaps
        .map(|(nth, start)| Gap::new(game, start, &waves[start.index], if nth == countered { &units } else { &[] }))
        .collect();

    let score = |tower: usize| {
        let filled: Vec<Filled> = gaps.iter().map(|gap| gap.filled_with(game, tower)).collect();
        let for_cost = |gain: &dyn Fn(&Gap, &Filled) -> Option<f64>| {
            let gains = gaps.iter().zip(&filled).filter_map(|(gap, filled)| Some((gap.weight, gain(gap, filled)?)));
            let (weights, sum) =
                gains.fold((0.0, 0.0), |(weights, sum), (weight, gain)| (weights + weight, sum + weight * gain));
            sum / weights * MONEY / f64::from(game.world.towers[tower].cost)
        };
        let against = |(nth, &unit): (usize, &usize)| {
            for_cost(&|gap, filled| {
                Some(gap.solo.get(nth)? - game.solo_completion(unit, gap.start, &filled.layout, &filled.coverage))
            })
        };
        RowScore {
            strength: for_cost(&|gap, filled| {
                Some(gap.completion - game.battle(&filled.coverage, gap.arrivals, gap.start).completion)
            }),
            when_removed: (round.depth == Depth::Full).then(|| change_without(game, waves, tower)),
            against: units.iter().enumerate().map(against).collect(),
            failure: None,
        }
    };
    (0..game.world.towers.len()).take_while(|_| !round.cancel.is_cancelled()).map(score).collect()
}

/// A bot's towers with a few taken down, and how far waves then get.
struct Gap<'a> {
    start: &'a WaveStart,
    arrivals: &'a [Arrival],
    layout: Layout,
    /// One tower does more beside few others, so without this weight the first waves would decide everything.
    weight: f64,
    completion: f64,
    /// The completion of a wave of each unit alone, if that is measured here.
    solo: Vec<f64>,
}

struct Filled {
    layout: Layout,
    coverage: Arc<TowerCoverage>,
}

impl<'a> Gap<'a> {
    fn new(game: &BotGame, start: &'a WaveStart, arrivals: &'a [Arrival], units: &[usize]) -> Self {
        let (mut layout, mut stream) = (start.layout.clone(), start.luck.branch(const { Key::new("freed") }));
        let mut taken: Vec<usize> = layout.towers().map(|(slot, _)| slot).collect();
        for _ in 0..SLOTS_FREED.min(taken.len().div_ceil(4)) {
            layout.0[taken.swap_remove(stream.below(taken.len() as u64) as usize)] = None;
        }
        let coverage = TowerCoverage::new(game.world, &layout);
        Self {
            start,
            arrivals,
            weight: start.layout.worth(game.world).max(1) as f64,
            completion: game.battle(&coverage, arrivals, start).completion,
            solo: units.iter().map(|&unit| game.solo_completion(unit, start, &layout, &coverage)).collect(),
            layout,
        }
    }

    /// The slot is chosen under other luck than the tower is judged by, so that a lucky battle cannot flatter it.
    fn filled_with(&self, game: &BotGame, tower: usize) -> Filled {
        let slots = Survey::new(&self.layout, game.world, game.generator.reference.earliness)
            .ranked(self.layout.free_slots(), tower);
        let other_luck = WaveStart { luck: self.start.luck.branch(const { Key::new("slots") }), ..self.start.clone() };
        let tried = slots.into_iter().take(SLOTS_TRIED).map(|slot| {
            let mut layout = self.layout.clone();
            layout.0[slot] = Some(Built { tower, upgrades: 0 });
            let coverage = TowerCoverage::new(game.world, &layout);
            let tally = game.battle(&coverage, self.arrivals, &other_luck);
            (tally.completion, Filled { layout, coverage })
        });
        tried.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a lane has a slot, and one is free").1
    }
}

fn change_without(game: &BotGame, waves: &[Vec<Arrival>], tower: usize) -> f64 {
    let mut defender = game.defender();
    defender.preferences[tower] = 0.0;
    let without = game.build_up(defender);
    let completion = |start: &WaveStart| {
        game.battle(&TowerCoverage::new(game.world, &start.layout), &waves[start.index], start).completion
    };
    mean(game.spread(WAVES_TRIED / 3).into_iter().map(|with| completion(&without[with.index]) - completion(with)))
}
