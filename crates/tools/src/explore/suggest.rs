//! Suggests levels that are similar to a given level, each named after how it differs.

use levelwright_core::{Affects, Cancel, Key, Metric, Param, Range, Stream, Value, Values};
use levelwright_learn::stats::Summary;
use levelwright_runtime::{Level, PREDICTED_RATING, Recipe};

use super::cell_steps::stepped;
use super::follow::follow_wave_director;
use super::freedom::{FreeVariable, Reach};
use super::vary::{mutable_params, mutate};
use super::{Freedom, MetricSet, Seeds, Variable, sweep_all};

const COUNT: usize = 6;
/// A change of less than this many standard deviations is not named.
const NOTICEABLE: f64 = 0.5;
/// The second change in a name is picked from this many of the first metrics.
const NAMEABLE_METRICS: usize = 13;
/// The weight of the penalty on a suggestion for changing the other metrics.
const SIDE_EFFECT_WEIGHT: f64 = 0.6;
/// The number of hill-climbing rounds, each of which varies the best-rated candidate again.
const HILL_CLIMB_ROUNDS: usize = 2;
/// If cells are free, this many changes to the tables are tried.
const TABLE_VARIANTS: usize = 8;

#[derive(Clone, Debug)]
pub struct Suggestion {
    pub level: Level,
    pub values: Values,
    /// The cell that the suggestion changes, if it changes one.
    pub cell: Option<MovedCell>,
    /// A description of the changes, such as "longer path, fewer doors".
    pub name: String,
    /// The changes that `name` mentions.
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug)]
pub struct MovedCell {
    pub param: Param,
    pub to: Range,
    /// The recipe with that cell, which builds the suggested level.
    pub recipe: Recipe,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub metric: Metric,
    pub from: f64,
    pub to: f64,
}

impl Change {
    fn name(&self) -> String {
        let label = self.metric.label.to_lowercase();
        let [less, more] = match self.metric.unit.as_str() {
            "steps" | "s" | "m" | "moves" => ["shorter", "longer"],
            "cells" | "tiles" | "platforms" if !label.ends_with('s') && !label.contains(" per ") => {
                ["shorter", "longer"]
            }
            "%" | "share" | "points" | "tiles" if !label.ends_with('s') => ["less", "more"],
            _ if label.ends_with('s')
                && !label.ends_with("ss")
                && self.from.fract() == 0.0
                && self.to.fract() == 0.0 =>
            {
                ["fewer", "more"]
            }
            _ => ["lower", "higher"],
        };
        format!("{} {label}", if self.to > self.from { more } else { less })
    }
}

/// Returns at most six suggestions. They keep the seeds among `values`, unless nothing else can change. If there is a
/// predicted rating, the first suggestion aims to raise it, however slightly.
pub fn suggest(
    recipe: &Recipe,
    freedom: &Freedom,
    level: &Level,
    values: &[Value],
    cancel: &Cancel,
) -> Vec<Suggestion> {
    let (metric_set, variables) = (MetricSet::usual(recipe.schema(), false), freedom.variables(recipe));
    let stream = Stream::new(level.seed).branch(const { Key::new("suggestions") });
    let variants = table_variants(recipe, &variables, stream.branch(const { Key::new("cells") }), cancel);
    let mutable = Some(mutable_params(&variables, values, false)).filter(|own| !own.is_empty() || !variants.is_empty());
    let mutable = mutable.unwrap_or_else(|| mutable_params(&variables, values, true));
    let build = |values: Values, variant: Option<usize>| {
        let recipe = variant.map_or(recipe, |variant| &variants[variant].recipe);
        let built = (!cancel.is_cancelled()).then(|| recipe.try_build(&values, level.seed, cancel))??;
        (built.content_hash != level.content_hash).then_some((built, values, variant))
    };
    let candidate = |near: &[Value], nth: usize| build(mutate(recipe, near, &mutable, 3, 0.5, stream.nth(nth)), None);
    let tries = (recipe.schema().info.plot_sample as usize / 6).max(2 * COUNT);
    let near = |values: &[Value], first: usize, count: usize| -> Vec<_> {
        let seeds = Seeds { first: first as u32, count: count as u32 };
        sweep_all(seeds, cancel, |nth| candidate(values, nth as usize)).into_iter().flatten().flatten().collect()
    };
    let mut candidates: Vec<(Level, Values, Option<usize>)> = near(values, 0, tries);
    candidates.extend((0..variants.len()).filter_map(|variant| build(values.to_vec(), Some(variant))));

    let own: Vec<f64> = metric_set.metrics.iter().map(|metric| level.metric(&metric.key).unwrap_or(f64::NAN)).collect();
    let spread =
        |metric: usize| Summary::of(candidates.iter().map(|(level, ..)| level.metrics.values()[metric])).deviation();
    let spreads: Vec<f64> =
        (0..own.len()).map(|metric| spread(metric).filter(|&spread| spread > 0.0).unwrap_or(f64::INFINITY)).collect();
    let rating = metric_set.metrics.iter().position(|metric| metric.key == PREDICTED_RATING);
    for (climb, rating) in (1..=HILL_CLIMB_ROUNDS).zip(rating.into_iter().cycle()) {
        let rated = candidates.iter().map(|(level, values, _)| (level.metrics.values()[rating], &values[..]));
        let best = rated.fold((own[rating], values), |best, other| if other.0 > best.0 { other } else { best }).1;
        candidates.extend(near(best, climb * tries, tries / 2));
    }
    let shifts = |level: &Level| -> Vec<f64> {
        let shift = |metric: usize| (level.metrics.values()[metric] - own[metric]) / spreads[metric];
        (0..own.len()).map(shift).map(|shift| if shift.is_finite() { shift.clamp(-3.0, 3.0) } else { 0.0 }).collect()
    };
    // Metrics are declared with the most informative first.
    let aims = (0..own.len()).filter(|&metric| Some(metric) != rating);
    let directions = |round: usize| {
        aims.clone().map(move |metric| {
            (metric, if (metric + round + level.seed as usize).is_multiple_of(2) { 1.0 } else { -1.0 })
        })
    };
    let mut suggestions = Vec::new();
    for (aim, sign) in rating.map(|metric| (metric, 1.0)).into_iter().chain(directions(0)).chain(directions(1)) {
        let merit = |level: &Level| {
            let shifts = shifts(level);
            let others = (shifts.iter().map(|shift| shift.abs()).sum::<f64>() - shifts[aim].abs()) / own.len() as f64;
            Some(sign * shifts[aim])
                .filter(|&shift| shift >= NOTICEABLE || Some(aim) == rating && shift > 0.0)
                .map(|shift| shift.min(2.0) - SIDE_EFFECT_WEIGHT * 3.0 * others)
        };
        let merits = candidates.iter().enumerate().filter_map(|(index, (level, ..))| Some((index, merit(level)?)));
        let Some((best, _)) = merits.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| suggestions.len() < COUNT) else {
            continue;
        };
        let (level, values, variant) = candidates.swap_remove(best);
        candidates.retain(|(other, ..)| other.content_hash != level.content_hash);
        let shifts = shifts(&level);
        let second = (0..own.len().min(NAMEABLE_METRICS))
            .filter(|&metric| metric != aim && shifts[metric].abs() >= 2.0 * NOTICEABLE);
        let second = second.min_by(|&a, &b| shifts[b].abs().total_cmp(&shifts[a].abs()));
        let change = |metric: usize| Change {
            metric: metric_set.metrics[metric].clone(),
            from: own[metric],
            to: level.metrics.values()[metric],
        };
        let changes: Vec<Change> = [aim].into_iter().chain(second).map(change).collect();
        let name = changes.iter().map(Change::name).collect::<Vec<_>>().join(", ");
        suggestions.push(Suggestion {
            level,
            values,
            cell: variant.map(|variant| variants[variant].clone()),
            name,
            changes,
        });
    }
    suggestions
}

/// Returns recipes that each have one free cell moved. A cell that affects only play would give the same level.
fn table_variants(recipe: &Recipe, variables: &[FreeVariable], mut stream: Stream, cancel: &Cancel) -> Vec<MovedCell> {
    let affects_content = |free: &&FreeVariable| {
        let Variable::Cell(cell) = free.variable else { return false };
        matches!(recipe.tables()[cell.table].schema.affects, Affects::Content { from_row } if cell.row >= from_row)
    };
    let moves_of = |free: &FreeVariable| {
        let ranges: Vec<Range> = match (free.start, free.bounds(Reach::Near)) {
            (Range::Span(own), Range::Span(bounds)) => {
                [-1.0, -0.5, 0.5, 1.0].map(|share| stepped(&free.param, own, bounds, share)).to_vec()
            }
            (_, Range::Among(options)) => options.indices().map(|option| Range::only(Value::Choice(option))).collect(),
            _ => Vec::new(),
        };
        ranges.into_iter().filter(|&range| range != free.start).map(|range| (free.variable, range)).collect::<Vec<_>>()
    };
    let mut moves: Vec<(Variable, Range)> = variables.iter().filter(affects_content).flat_map(moves_of).collect();
    moves.dedup();
    while moves.len() > TABLE_VARIANTS {
        moves.swap_remove(stream.below(moves.len() as u64) as usize);
    }
    let variant = |&(variable, to): &(Variable, Range)| {
        let moved = follow_wave_director(&Variable::set_all(recipe, &[(variable, to)]).ok()?, cancel).ok()?;
        Some(MovedCell { param: variable.param(recipe), to, recipe: moved })
    };
    moves.iter().filter_map(variant).collect()
}
