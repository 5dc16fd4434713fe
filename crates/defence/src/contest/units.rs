//! A unit's strength is how far a wave of nothing but that unit gets.

use std::sync::Arc;

use levelwright_core::{ColumnBounds, ContestInfo, Depth, Entrant, Key, Metric, Round, RowScore, Scores, Span};

use super::{BotGame, ROUNDS, WaveStart, mean, mean_over_games};
use crate::{Layout, Objective, Params, TowerCoverage, WavesGenerator, World};

pub(super) const TABLE: &str = "units";
/// The waves of a game in which each unit goes alone, that are chosen again without each unit, and that are sent
/// against each type of tower.
const WAVES_ALONE: usize = 10;
const WAVES_REPLANNED: usize = 2;
const WAVES_COUNTERED: usize = 1;

pub(super) fn describe(generator: &WavesGenerator, params: &Params) -> ContestInfo {
    let (world, waves, largest_budget) = (&generator.world, params.pacing.waves, generator.largest_budget(params));
    let entry = |unit: usize| {
        let own = &world.units[unit];
        if !own.buyable {
            Entrant::SitsOut("it is not for sale".to_owned())
        } else if own.boss {
            Entrant::SitsOut("it is a boss, which the director does not choose".to_owned())
        } else if is_for_sale(world, unit, waves, largest_budget) || world.death_spawns.contains(&Some(unit)) {
            Entrant::Plays
        } else if own.unlock_wave > waves {
            Entrant::NeverAppears(format!("it is first for sale in wave {}, and there are {waves}", own.unlock_wave))
        } else {
            Entrant::NeverAppears(format!("it costs {}, and the largest budget is {largest_budget}", own.cost))
        }
    };
    ContestInfo {
        table: TABLE.into(),
        strength: Metric::bot_played(
            "solo_completion",
            "Lane covered alone",
            "%",
            "Each wave's whole budget goes on this one unit, unlocked or not, against the towers that the reference bot has by then if it has held the lane. \
             A budget that does not reach one unit gets one with that share of its health.",
        ),
        outcome: Metric::bot_played(
            "curve_error",
            "Miss of the waves' targets",
            "points",
            "The waves are chosen again with the unit, and its subwaves, no longer for sale.",
        ),
        ceiling: Some(100.0),
        cost_column: Some("cost"),
        opponents: world.towers.iter().map(|tower| tower.name.to_string()).collect(),
        opponent_noun: "tower",
        entries: (0..world.units.len()).map(entry).collect(),
        levers: ["health", "shield"].map(String::from).into(),
        bounds: vec![ColumnBounds { column: "cost", within: Span::new(1.0, largest_budget.max(1).into()) }],
        rounds: ROUNDS,
        notes: Vec::new(),
    }
}

pub(super) fn play(generator: &WavesGenerator, round: &Round<WavesGenerator>) -> Scores {
    let budgets: Vec<u32> =
        (1..=round.params.pacing.waves).map(|wave| generator.request(round.params, wave, 0).budget).collect();
    mean_over_games(generator, round, &budgets, round.params.direction.spacing, |game| score(game, round))
}

fn score(game: &BotGame, round: &Round<WavesGenerator>) -> Vec<RowScore> {
    let defences = |starts: Vec<_>, layout_of: &dyn Fn(&WaveStart) -> Layout| -> Vec<Defence> {
        starts.into_iter().map(|start| Defence::new(game, start, layout_of(start))).collect()
    };
    let own = defences(game.spread(WAVES_ALONE), &|start| start.layout.clone());
    let towers = 0..if round.depth == Depth::Full { game.world.towers.len() } else { 0 };
    let of_one_tower: Vec<Vec<Defence>> = towers
        .map(|tower| defences(game.spread(WAVES_COUNTERED), &|start| layout_of_one(game, start, tower)))
        .collect();
    let replanned = game.spread(WAVES_REPLANNED);
    let miss = |world: &Arc<World>, start: &WaveStart| miss_of(game, round.params, world, start);
    let usual_misses = (round.depth == Depth::Full)
        .then(|| replanned.iter().map(|start| miss(game.world, start)).collect::<Vec<f64>>());
    let change_without = |unit: usize, usual_misses: &[f64]| {
        let world = without(game.world, unit);
        let changes = replanned.iter().zip(usual_misses).map(|(start, usual)| {
            match is_for_sale(game.world, unit, start.index as u32 + 1, game.budgets[start.index]) {
                true => miss(&world, start) - usual,
                false => 0.0,
            }
        });
        mean(changes)
    };

    let score = |unit: usize| {
        let solo = |defences: &Vec<Defence>| {
            mean(
                defences
                    .iter()
                    .map(|Defence { start, layout, coverage }| game.solo_completion(unit, start, layout, coverage)),
            )
        };
        RowScore {
            strength: solo(&own),
            when_removed: usual_misses.as_ref().map(|usual| change_without(unit, usual)),
            against: of_one_tower.iter().map(solo).collect(),
            failure: None,
        }
    };
    (0..game.world.units.len()).take_while(|_| !round.cancel.is_cancelled()).map(score).collect()
}

struct Defence<'a> {
    start: &'a WaveStart,
    layout: Layout,
    coverage: Arc<TowerCoverage>,
}

impl<'a> Defence<'a> {
    fn new(game: &BotGame, start: &'a WaveStart, layout: Layout) -> Self {
        Self { start, coverage: TowerCoverage::new(game.world, &layout), layout }
    }
}

/// Spends what the bot's towers are worth on one type. A tower that does no damage gets others to help.
fn layout_of_one(game: &BotGame, start: &WaveStart, tower: usize) -> Layout {
    const STRONG_PREFERENCE: f64 = 1e9;
    let (mut defender, towers) = (game.defender(), &game.world.towers);
    for (other, preference) in defender.preferences.iter_mut().enumerate() {
        let is_helped = !towers[tower].does_damage() && towers[other].does_damage();
        *preference = if other == tower { STRONG_PREFERENCE } else { is_helped.into() };
    }
    let money = start.layout.worth(game.world).max(towers[tower].cost.into());
    defender.layout_worth(money.try_into().unwrap_or(u32::MAX), game.world)
}

fn without(world: &World, unit: usize) -> Arc<World> {
    let mut world = world.clone();
    let offers =
        world.spawn_options.iter_mut().filter(|option| option.members.iter().any(|member| member.unit == unit));
    offers.for_each(|option| option.unlock_wave = None);
    world.into()
}

/// Whether a wave's budget buys the unit, alone or in a subwave.
fn is_for_sale(world: &World, unit: usize, wave: u32, budget: u32) -> bool {
    let mut offers =
        world.spawn_options.iter().filter(|option| option.members.iter().any(|member| member.unit == unit));
    offers.any(|option| option.price_in(wave).is_some_and(|price| price <= budget))
}

/// Chooses a wave again from what `world` has for sale, and returns how far it is from its target.
fn miss_of(game: &BotGame, params: &Params, world: &Arc<World>, start: &WaveStart) -> f64 {
    let (generator, wave) = (game.generator, start.index as u32 + 1);
    // Where lives are the target, the defender is taken to have lost as many so far as it should.
    let lives_lost = match wave > 1 && params.direction.objective == Objective::Lives {
        true => (generator.request(params, wave - 1, 0).target / 100.0 * f64::from(world.rules.lives)).round() as u32,
        false => 0,
    };
    let planner = generator.planner_in(world, params, &[], wave);
    let request = generator.request(params, wave, lives_lost);
    let answer = planner.answer(request, &[], &start.layout, start.luck.branch(const { Key::new("choice") }));
    let tally = game.battle(&TowerCoverage::new(game.world, &start.layout), &answer.formation.arrivals, start);
    (planner.reading(&tally, lives_lost) - request.target).abs()
}
