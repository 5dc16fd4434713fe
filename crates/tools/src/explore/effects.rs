//! Sensitivity analysis: how far each parameter or cell moves a metric, and how every metric responds to one.

use levelwright_core::{Basis, Cancel, Domain, Error, Key, Problem, Range, Span, Stream, Subset, Value, Values};
use levelwright_learn::stats::{Summary, correlation};
use levelwright_runtime::Recipe;
use rayon::prelude::*;
use serde::Serialize;

use super::cell_steps::{round_range, stepped};
use super::follow::follow_for;
use super::freedom::{FreeVariable, Reach};
use super::{Freedom, MetricSet, Seeds, Variable, refuse_unmet_rules};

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

impl BaseCount {
    fn of(recipe: &Recipe, metric_set: &MetricSet, bases: &[Baseline]) -> Self {
        Self { levels: bases.len(), failed: seed_count(recipe, metric_set) as usize - bases.len() }
    }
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

/// Generates the baseline levels, which are those of the recipe's first seeds.
fn bases(recipe: &Recipe, metric_set: &MetricSet, cancel: &Cancel) -> Result<Vec<Baseline>, Error> {
    let count = seed_count(recipe, metric_set);
    refuse_unmet_rules(recipe, Seeds { first: 0, count }, cancel)?;
    let baseline = |seed| {
        let level = recipe.roll(seed, cancel).level?;
        Ok(Baseline { seed, values: recipe.values_of(&level), readings: metric_set.read(recipe, &level, cancel)? })
    };
    let mut drawn: Vec<Result<Baseline, Error>> = (0..count).into_par_iter().map(baseline).collect();
    match drawn.iter().any(Result::is_ok) {
        true => Ok(drawn.into_iter().flatten().collect()),
        false => drawn.swap_remove(0).map(|_| Vec::new()),
    }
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

impl Baseline {
    /// Measures the level with one parameter changed. Failed checks only warn, as they do for a tweak.
    fn readings_at(
        &self,
        index: usize,
        value: Value,
        recipe: &Recipe,
        metric_set: &MetricSet,
        cancel: &Cancel,
    ) -> Result<Vec<f64>, Error> {
        if value == self.values[index] || !recipe.schema().params[index].is_used(&self.values) || cancel.is_cancelled()
        {
            return Ok(self.readings.clone());
        }
        let mut values = self.values.clone();
        values[index] = value;
        metric_set.read(recipe, &recipe.build(&values, self.seed)?, cancel)
    }
}

/// Measures the baseline levels with one cell changed. A level that can no longer be built has only missing values.
fn readings_with_cell(
    recipe: &Recipe,
    cell: (Variable, Range),
    bases: &[&Baseline],
    metric_set: &MetricSet,
    cancel: &Cancel,
) -> Vec<Vec<f64>> {
    let changed = Variable::set_all(recipe, &[cell]).and_then(|changed| follow_for(&changed, metric_set, cancel)).ok();
    let read = |baseline: &&Baseline| {
        let changed = changed.as_ref().filter(|_| !cancel.is_cancelled())?;
        metric_set.read(changed, &changed.build(&baseline.values, baseline.seed).ok()?, cancel).ok()
    };
    let missing = || vec![f64::NAN; metric_set.metrics.len()];
    bases.par_iter().map(|baseline| read(baseline).unwrap_or_else(missing)).collect()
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

fn middle(range: Range) -> f64 {
    range.lowest().as_f64().midpoint(range.highest().as_f64())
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
    let bases = bases(recipe, metric_set, cancel)?;

    let param_steps = |index: usize, free: &FreeVariable| {
        let range = trial_range(free);
        let step = |baseline: &Baseline| {
            let value = free.param.draw(range, Stream::new(baseline.seed).branch(const { Key::new("effects") }));
            Ok([
                value.as_f64() - baseline.values[index].as_f64(),
                baseline.readings_at(index, value, recipe, metric_set, cancel)?[0] - baseline.readings[0],
            ])
        };
        Ok::<_, Error>((range, bases.par_iter().map(step).collect::<Result<_, Error>>()?))
    };
    let cell_steps = |free: &FreeVariable| {
        let (trials, mut steps) = (cell_trials(free), Vec::new());
        for (nth, &trial) in trials.iter().enumerate() {
            let share: Vec<&Baseline> = bases.iter().skip(nth).step_by(trials.len()).collect();
            let readings = readings_with_cell(recipe, (free.variable, trial), &share, metric_set, cancel);
            let step = |(baseline, readings): (&&Baseline, Vec<f64>)| {
                [middle(trial) - middle(free.start), readings[0] - baseline.readings[0]]
            };
            steps.extend(share.iter().zip(readings).map(step));
        }
        match trials[..] {
            [Range::Span(low), Range::Span(high)] => (Range::between(low.low, high.high), steps),
            _ => (free.bounds(Reach::Near), steps),
        }
    };
    let effect = |free: &FreeVariable| {
        let (range, steps): (Range, Vec<[f64; 2]>) = match free.variable {
            Variable::Param(index) => param_steps(index, free)?,
            Variable::Cell(_) => cell_steps(free),
        };
        let squares = Summary::of(steps.iter().map(|[_, change]| change * change));
        let (mean, margin) = (squares.mean().unwrap_or(0.0), squares.margin_of_error().unwrap_or(0.0));
        let (change, margin) = (mean.sqrt(), ((mean + margin).sqrt() - (mean - margin).max(0.0).sqrt()) / 2.0);
        let direction = correlation(steps).filter(|_| matches!(free.param.domain, Domain::Number { .. }));
        let bases = BaseCount::of(recipe, metric_set, &bases);
        Ok(Effect { variable: free.variable, change, margin, bases, direction, range })
    };
    let mut effects: Vec<Effect> = variables.iter().map(effect).collect::<Result<_, Error>>()?;
    effects.sort_by(|a, b| b.change.total_cmp(&a.change));
    if effects.is_empty() {
        return Err(Error::invalid("everything is locked or a game constant, so nothing can matter"));
    }
    if cancel.is_cancelled() { Err(Problem::Cancelled.into()) } else { Ok(effects) }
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
    let value_of = |&step: &Range| step.single().unwrap_or(Value::Number((middle(step) * 1e4).round() / 1e4));
    let values: Vec<Value> = steps.iter().map(value_of).collect();
    let (bases, mut bands) = (bases(recipe, metric_set, cancel)?, vec![Vec::new(); metric_set.metrics.len()]);
    for step in steps {
        let readings: Vec<Vec<f64>> = match variable {
            Variable::Param(index) => bases
                .par_iter()
                .map(|baseline| baseline.readings_at(index, step.lowest(), recipe, metric_set, cancel))
                .collect::<Result<_, _>>()?,
            Variable::Cell(_) => {
                readings_with_cell(recipe, (variable, step), &Vec::from_iter(&bases), metric_set, cancel)
            }
        };
        for (metric, bands) in bands.iter_mut().enumerate() {
            let summary = Summary::of(readings.iter().map(|readings| readings[metric]));
            let [low, high] = [0.1, 0.9].map(|share| summary.quantile(share).unwrap_or(f64::NAN));
            bands.push(Band { low, mean: summary.mean().unwrap_or(f64::NAN), high });
        }
    }
    if cancel.is_cancelled() {
        Err(Problem::Cancelled.into())
    } else {
        Ok(Response { values, bands, bases: BaseCount::of(recipe, metric_set, &bases) })
    }
}

/// Returns the keys of the metrics whose response to a variable is worth showing. Many cells affect only play, so a
/// cell gets the bots' results, in place of the predictions, which would need a director trained for each step.
pub fn response_metrics(recipe: &Recipe, variable: Variable) -> Vec<String> {
    let is_cell = matches!(variable, Variable::Cell(_));
    let metrics = MetricSet::usual(recipe.schema(), is_cell).metrics.into_iter();
    metrics.filter(|metric| !is_cell || metric.basis != Basis::Predicted).map(|metric| metric.key).collect()
}
