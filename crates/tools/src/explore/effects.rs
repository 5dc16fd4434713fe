//! Sensitivity analysis: how far each parameter moves a metric, and how every metric responds to one parameter.

use levelwright_core::{Cancel, Domain, Error, Key, Problem, Range, Span, Stream, Subset, Value, Values};
use levelwright_learn::stats::{Summary, correlation};
use levelwright_runtime::Recipe;
use rayon::prelude::*;
use serde::Serialize;

use super::MetricSet;

/// A parameter that has a single value is varied by this share of its slider to either side.
const NEIGHBOURHOOD: f64 = 0.1;
const RESPONSE_STEPS: usize = 9;

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub param: usize,
    /// The root mean square of the metric's change when only this parameter is drawn again.
    pub change: f64,
    /// The half-width of the 95% interval of `change`.
    pub margin: f64,
    pub bases: BaseCount,
    /// The correlation between the changes of the parameter and of the metric. It is `None` for seeds and choices.
    pub direction: Option<f64>,
    /// The range that the parameter was drawn from.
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

/// Returns the parameter's range, or a neighbourhood of its value if the range is a single value.
fn trial_range(recipe: &Recipe, index: usize) -> Range {
    let (param, range) = (&recipe.schema().params[index], recipe.settings().ranges[index]);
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

/// Ranks the free, used parameters by their effect on the first metric. A seed's effect shows that of chance.
pub fn effects(recipe: &Recipe, metric_set: &MetricSet, cancel: &Cancel) -> Result<Vec<Effect>, Error> {
    let (params, bases) = (&recipe.schema().params, bases(recipe, metric_set, cancel)?);
    let effect = |index: usize| {
        let (param, range) = (&params[index], trial_range(recipe, index));
        let step = |baseline: &Baseline| {
            let value = param.draw(range, Stream::new(baseline.seed).branch(const { Key::new("effects") }));
            Ok([
                value.as_f64() - baseline.values[index].as_f64(),
                baseline.readings_at(index, value, recipe, metric_set, cancel)?[0] - baseline.readings[0],
            ])
        };
        let steps: Vec<[f64; 2]> = bases.par_iter().map(step).collect::<Result<_, Error>>()?;
        let squares = Summary::of(steps.iter().map(|[_, change]| change * change));
        let (mean, margin) = (squares.mean().unwrap_or(0.0), squares.margin_of_error().unwrap_or(0.0));
        let (change, margin) = (mean.sqrt(), ((mean + margin).sqrt() - (mean - margin).max(0.0).sqrt()) / 2.0);
        let direction = correlation(steps).filter(|_| matches!(param.domain, Domain::Number { .. }));
        Ok(Effect { param: index, change, margin, bases: BaseCount::of(recipe, metric_set, &bases), direction, range })
    };
    let indices =
        (0..params.len()).filter(|&index| recipe.is_free(index) && params[index].can_be_used(recipe.settings()));
    let mut effects: Vec<Effect> = indices.map(effect).collect::<Result<_, Error>>()?;
    effects.sort_by(|a, b| b.change.total_cmp(&a.change));
    if effects.is_empty() {
        return Err(Error::invalid("everything is locked or a game constant, so nothing can matter"));
    }
    if cancel.is_cancelled() { Err(Problem::Cancelled.into()) } else { Ok(effects) }
}

#[derive(Clone, Debug)]
pub struct Response {
    /// The values that the parameter was set to, in ascending order.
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

/// Steps one parameter through its range on the same levels. The parameter may be locked or a game constant.
pub fn response(recipe: &Recipe, index: usize, metric_set: &MetricSet, cancel: &Cancel) -> Result<Response, Error> {
    let param = &recipe.schema().params[index];
    let mut values: Vec<Value> = match trial_range(recipe, index) {
        _ if param.domain == Domain::Seed => {
            return Err(Error::invalid(format!("`{}` is a seed, whose values have no order", param.key)));
        }
        Range::Among(subset) => subset.indices().map(Value::Choice).collect(),
        Range::Span(span) => {
            let precision = if param.domain.is_whole() { 1.0 } else { 1e4 };
            let at = |step: usize| span.low + span.width() * step as f64 / (RESPONSE_STEPS - 1) as f64;
            (0..RESPONSE_STEPS)
                .map(|step| Value::Number(span.clamp((at(step) * precision).round() / precision)))
                .collect()
        }
    };
    values.dedup();
    let (bases, mut bands) = (bases(recipe, metric_set, cancel)?, vec![Vec::new(); metric_set.metrics.len()]);
    for &value in &values {
        let readings: Vec<Vec<f64>> = bases
            .par_iter()
            .map(|baseline| baseline.readings_at(index, value, recipe, metric_set, cancel))
            .collect::<Result<_, _>>()?;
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
