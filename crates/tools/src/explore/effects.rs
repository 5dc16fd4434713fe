//! Sensitivity analysis: how far each parameter or cell moves a metric, and how every metric responds to one.

use levelwright_core::{Basis, Cancel, Domain, Error, Key, Range, Span, Stream, Subset, Value, Values};
use levelwright_learn::stats::{Summary, correlation};
use levelwright_runtime::Recipe;
use rayon::prelude::*;
use serde::Serialize;

use super::cell_steps::{round_range, stepped};
use super::follow::follow_for;
use super::freedom::{FreeVariable, Reach};
use super::{Freedom, MetricSet, Seeds, Variable, refuse_unmet_rules, sweep_all};

/// A parameter that has a single value is varied by this share of its slider to either side.
const NEIGHBOURHOOD: f64 = 0.1;
/// A cell that has no range of its own is ranked at this share of the way to its near bounds.
const CELL_STEP: f64 = 0.4;
const RESPONSE_STEPS: usize = 9;

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub variable: Variable,
    /// The root mean square of the metric's change when only this parameter is drawn again, or this cell moved.
    pub change: f64,
    /// The half-width of the 95% interval of `change`.
    pub margin: f64,
    pub bases: BaseCount,
    /// The correlation between the changes of the parameter and of the metric. It is `None` for seeds and choices.
    pub direction: Option<f64>,
    /// The range that the parameter was drawn from, or whose ends the cell was tried at.
    pub range: Range,
}

impl Effect {
    /// Returns "raises" or "lowers" if a larger value clearly has that effect on the metric, and otherwise "".
    pub fn trend(&self) -> &'static str {
        match self.direction {
            Some(0.35..) => "raises",
            Some(..=-0.35) => "lowers",
            _ => "",
        }
    }
}

/// How many levels each parameter was tried on, and how many seeds gave no level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BaseCount {
    pub levels: usize,
    pub failed: usize,
}

impl std::fmt::Display for BaseCount {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Tried on {} levels.", self.levels)?;
        if self.failed > 0 { write!(f, " {} more seeds failed, and are left out.", self.failed) } else { Ok(()) }
    }
}

/// Fewer levels are tried where they are costly.
fn seed_count(recipe: &Recipe, metric_set: &MetricSet) -> u32 {
    (recipe.schema().info.plot_sample / 8).min(if metric_set.plays() > 0 { 30 } else { u32::MAX })
}

struct Baseline {
    seed: u32,
    values: Values,
    readings: Vec<f64>,
}

/// Makes the `trials` of each of the recipe's first levels. They go level by level, so that every variable has been
/// tried on the same levels wherever the budget ends.
fn try_on_levels<T: Send>(
    recipe: &Recipe,
    metric_set: &MetricSet,
    cancel: &Cancel,
    trials: impl Fn(&Baseline) -> T + Sync,
) -> Result<(Vec<T>, BaseCount), Error> {
    let seeds = Seeds { first: 0, count: seed_count(recipe, metric_set) };
    refuse_unmet_rules(recipe, seeds, cancel)?;
    let of_seed = |seed| -> Result<T, Error> {
        let level = recipe.roll(seed, cancel).level?;
        Ok(trials(&Baseline {
            seed,
            values: recipe.values_of(&level),
            readings: metric_set.read(recipe, &level, cancel)?,
        }))
    };
    let mut tried = sweep_all(seeds, cancel, of_seed)?;
    let failed = tried.iter().filter(|tried| tried.is_err()).count();
    if failed == tried.len() {
        tried.swap_remove(0)?;
    }
    let count = BaseCount { levels: tried.len() - failed, failed };
    Ok((tried.into_iter().flatten().collect(), count))
}

/// Returns the range that the designer gave, or else the parameter's own, or a neighbourhood if that is one value.
fn trial_range(free: &FreeVariable) -> Range {
    let (param, range) = (&free.param, free.start);
    if let Some(within) = free.within {
        return within;
    }
    match (range.single(), param.domain.clone()) {
        (Some(value), Domain::Number { whole, limits, track }) => {
            let (step, middle) = (NEIGHBOURHOOD * track.width(), value.as_f64());
            let step = if whole { step.ceil() } else { step };
            Range::Span(Span::new(limits.clamp(middle - step), limits.clamp(middle + step)))
        }
        (Some(_), Domain::Flag | Domain::Choice(_)) => Range::Among(Subset::all(param.domain.options().len())),
        _ => range,
    }
}

/// One change, which is made to each level in turn.
enum Trial {
    Param {
        index: usize,
        value: Value,
    },
    /// The recipe has one cell changed. It is `None` if that makes its tables invalid.
    Cell(Option<Recipe>),
}

impl Trial {
    fn of_cell(recipe: &Recipe, cell: (Variable, Range), metric_set: &MetricSet, cancel: &Cancel) -> Self {
        Self::Cell(Variable::set_all(recipe, &[cell]).and_then(|changed| follow_for(&changed, metric_set, cancel)).ok())
    }
}

impl Baseline {
    /// Measures the level with one change. Failed checks only warn, as they do for a tweak. A level that can no longer
    /// be built has only missing values.
    fn readings_after(&self, trial: &Trial, recipe: &Recipe, metric_set: &MetricSet, cancel: &Cancel) -> Vec<f64> {
        let mut values = self.values.clone();
        let changed = match *trial {
            Trial::Param { index, value }
                if value == values[index] || !recipe.schema().params[index].is_used(&values) =>
            {
                return self.readings.clone();
            }
            Trial::Param { index, value } => {
                values[index] = value;
                Some(recipe)
            }
            Trial::Cell(ref changed) => changed.as_ref(),
        };
        let read = |changed: &Recipe| {
            metric_set.read(changed, &changed.build_until(&values, self.seed, cancel).ok()?, cancel).ok()
        };
        changed.filter(|_| !cancel.is_cancelled()).and_then(read).unwrap_or_else(|| vec![f64::NAN; self.readings.len()])
    }
}

/// Returns what a cell is tried at for its effect: a value to either side, or each of its options.
fn cell_trials(free: &FreeVariable) -> Vec<Range> {
    let share = if free.within.is_some() { 1.0 } else { CELL_STEP };
    match (free.start, free.bounds(Reach::Near)) {
        (Range::Span(span), Range::Span(bounds)) => {
            [-share, share].map(|share| stepped(&free.param, span, bounds, share)).to_vec()
        }
        (_, Range::Among(options)) => options.indices().map(|option| Range::only(Value::Choice(option))).collect(),
        (start, _) => vec![start],
    }
}

/// Ranks the free parameters and cells by their effect on the first metric. A seed's effect shows that of chance.
pub fn effects(
    recipe: &Recipe,
    freedom: &Freedom,
    metric_set: &MetricSet,
    cancel: &Cancel,
) -> Result<Vec<Effect>, Error> {
    let mut variables = freedom.variables(recipe);
    let is_cell = |free: &FreeVariable| matches!(free.variable, Variable::Cell(_));
    variables.retain(|free| is_cell(free) || free.param.can_be_used(recipe.settings()));
    // The director follows each cell, so a stale one must not count toward the cell's effect.
    let recipe = &if variables.iter().any(is_cell) { follow_for(recipe, metric_set, cancel)? } else { recipe.clone() };
    let trials_of = |free: &FreeVariable| {
        let ranges = if is_cell(free) { cell_trials(free) } else { Vec::new() };
        ranges
            .into_iter()
            .map(|range| (range, Trial::of_cell(recipe, (free.variable, range), metric_set, cancel)))
            .collect()
    };
    let cells: Vec<Vec<(Range, Trial)>> = variables.iter().map(trials_of).collect();
    // A step is the change of a variable, with that of the metric. The levels take turns at a cell's trials.
    let step = |baseline: &Baseline, nth: usize| {
        let change =
            |trial: &Trial| baseline.readings_after(trial, recipe, metric_set, cancel)[0] - baseline.readings[0];
        let free = &variables[nth];
        match free.variable {
            Variable::Param(index) => {
                let value = free
                    .param
                    .draw(trial_range(free), Stream::new(baseline.seed).branch(const { Key::new("effects") }));
                [value.as_f64() - baseline.values[index].as_f64(), change(&Trial::Param { index, value })]
            }
            Variable::Cell(_) => {
                let (range, trial) = &cells[nth][baseline.seed as usize % cells[nth].len()];
                [range.middle() - free.start.middle(), change(trial)]
            }
        }
    };
    let steps_of =
        |baseline: &Baseline| (0..variables.len()).into_par_iter().map(|nth| step(baseline, nth)).collect::<Vec<_>>();
    let (levels, bases) = try_on_levels(recipe, metric_set, cancel, steps_of)?;

    let effect = |(nth, free): (usize, &FreeVariable)| {
        let range = match cells[nth][..] {
            [] => trial_range(free),
            [(Range::Span(low), _), (Range::Span(high), _)] => Range::between(low.low, high.high),
            _ => free.bounds(Reach::Near),
        };
        let steps: Vec<[f64; 2]> =
            levels.iter().map(|steps| steps[nth]).filter(|[_, change]| change.is_finite()).collect();
        let bases = BaseCount { levels: steps.len(), failed: bases.failed + bases.levels - steps.len() };
        let squares = Summary::of(steps.iter().map(|[_, change]| change * change));
        let (mean, margin) = (squares.mean().unwrap_or(0.0), squares.margin_of_error().unwrap_or(0.0));
        let (change, margin) = (mean.sqrt(), ((mean + margin).sqrt() - (mean - margin).max(0.0).sqrt()) / 2.0);
        let direction = correlation(steps).filter(|_| matches!(free.param.domain, Domain::Number { .. }));
        Effect { variable: free.variable, change, margin, bases, direction, range }
    };
    let mut effects: Vec<Effect> = variables.iter().enumerate().map(effect).collect();
    effects.sort_by(|a, b| b.change.total_cmp(&a.change));
    if effects.is_empty() {
        return Err(Error::invalid("everything is locked or a game constant, so nothing can matter"));
    }
    Ok(effects)
}

#[derive(Clone, Debug)]
pub struct Response {
    /// The values that the parameter was set to, in ascending order. For a cell that holds a range, its middle.
    pub values: Vec<Value>,
    /// For each metric, one band for each of `values`.
    pub bands: Vec<Vec<Band>>,
    pub bases: BaseCount,
}

/// A metric's mean, with its 10th percentile as `low` and its 90th as `high`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Band {
    pub low: f64,
    pub mean: f64,
    pub high: f64,
}

/// Returns the ranges that a variable is stepped through, in ascending order. A parameter's are single values.
fn response_steps(free: &FreeVariable) -> Vec<Range> {
    let is_cell = matches!(free.variable, Variable::Cell(_));
    let shares = (0..RESPONSE_STEPS).map(|step| step as f64 / (RESPONSE_STEPS - 1) as f64);
    let mut steps: Vec<Range> = match (if is_cell { free.bounds(Reach::Near) } else { trial_range(free) }, free.start) {
        (Range::Among(subset), _) => subset.indices().map(|option| Range::only(Value::Choice(option))).collect(),
        (Range::Span(bounds), Range::Span(own)) if is_cell => {
            let [from, to] = [-1.0, 1.0].map(|share| stepped(&free.param, own, bounds, share));
            let end =
                |end: fn(Range) -> Value, share: f64| end(from).as_f64() * (1.0 - share) + end(to).as_f64() * share;
            let at = |share| Span::new(end(Range::lowest, share), end(Range::highest, share));
            shares.map(|share| round_range(&free.param, at(share), bounds)).collect()
        }
        (Range::Span(span), _) => {
            let precision = if free.param.domain.is_whole() { 1.0 } else { 1e4 };
            let at = |share: f64| span.clamp(((span.low + span.width() * share) * precision).round() / precision);
            shares.map(|share| Range::only(Value::Number(at(share)))).collect()
        }
    };
    steps.dedup();
    steps
}

/// Steps one parameter or cell through its range on the same levels. It may be locked or a game constant.
pub fn response(
    recipe: &Recipe,
    variable: Variable,
    freedom: &Freedom,
    metric_set: &MetricSet,
    cancel: &Cancel,
) -> Result<Response, Error> {
    let (param, start, within) = (variable.param(recipe), variable.range(recipe), freedom.within(recipe, variable));
    if param.domain == Domain::Seed {
        return Err(Error::invalid(format!("`{}` is a seed, whose values have no order", param.key)));
    }
    let steps = response_steps(&FreeVariable { variable, param, start, within, is_freed: true });
    let value_of = |&step: &Range| step.single().unwrap_or(Value::Number((step.middle() * 1e4).round() / 1e4));
    let values: Vec<Value> = steps.iter().map(value_of).collect();
    let trial = |&step: &Range| match variable {
        Variable::Param(index) => Trial::Param { index, value: step.lowest() },
        Variable::Cell(_) => Trial::of_cell(recipe, (variable, step), metric_set, cancel),
    };
    let trials: Vec<Trial> = steps.iter().map(trial).collect();
    let (levels, bases) = try_on_levels(recipe, metric_set, cancel, |baseline| {
        trials.par_iter().map(|trial| baseline.readings_after(trial, recipe, metric_set, cancel)).collect::<Vec<_>>()
    })?;
    let band = |metric: usize, step: usize| {
        let summary = Summary::of(levels.iter().map(|readings| readings[step][metric]));
        let [low, high] = [0.1, 0.9].map(|share| summary.quantile(share).unwrap_or(f64::NAN));
        Band { low, mean: summary.mean().unwrap_or(f64::NAN), high }
    };
    let bands = (0..metric_set.metrics.len()).map(|metric| (0..trials.len()).map(|step| band(metric, step)).collect());
    Ok(Response { values, bands: bands.collect(), bases })
}

/// Returns the keys of the metrics whose response to a variable is worth showing. Many cells affect only play, so a
/// cell gets the bots' results, in place of the predictions, which would need a director trained for each step.
pub fn response_metrics(recipe: &Recipe, variable: Variable) -> Vec<String> {
    let is_cell = matches!(variable, Variable::Cell(_));
    let metrics = MetricSet::usual_for(recipe, is_cell).metrics.into_iter();
    metrics.filter(|metric| !is_cell || metric.basis != Basis::Predicted).map(|metric| metric.key).collect()
}
