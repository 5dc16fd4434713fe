//! What matters: how far each parameter moves a metric, and how every metric answers one parameter.

use levelwright_core::{Cancel, Domain, Error, Key, Problem, Range, Span, Stream, Subset, Value, Values};
use levelwright_learn::stats::{Summary, correlation};
use levelwright_runtime::Recipe;
use rayon::prelude::*;
use serde::Serialize;

use super::MetricSet;

/// A parameter of one value is tried this share of its slider to either side.
const NEIGHBOURHOOD: f64 = 0.1;
const RESPONSE_STEPS: usize = 9;

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub param: usize,
    /// The root mean square of the metric's change when this alone is drawn again.
    pub change: f64,
    /// How far its 95% interval goes to either side.
    pub margin: f64,
    pub bases: BaseCount,
    /// From −1 to 1: how surely a larger value raises the metric. `None` for seeds and choices.
    pub direction: Option<f64>,
    /// What it was drawn from.
    pub range: Range,
}

impl Effect {
    /// What a larger value does to the metric, where that is plain.
    pub fn trend(&self) -> &'static str {
        match self.direction {
            Some(0.35..) => "raises",
            Some(..=-0.35) => "lowers",
            _ => "",
        }
    }
}

/// The levels that each parameter was tried on, and the seeds that gave none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BaseCount {
    pub levels: usize,
    pub failed: usize,
}

impl BaseCount {
    fn of(recipe: &Recipe, metric_set: &MetricSet, bases: &[Base]) -> Self {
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

struct Base {
    seed: u32,
    values: Values,
    readings: Vec<f64>,
}

/// The recipe's first levels.
fn bases(recipe: &Recipe, metric_set: &MetricSet, cancel: &Cancel) -> Result<Vec<Base>, Error> {
    let count = seed_count(recipe, metric_set);
    let base = |seed| {
        let level = recipe.roll(seed, cancel).level?;
        Ok(Base { seed, values: recipe.values_of(&level), readings: metric_set.read(recipe, &level, cancel)? })
    };
    let mut drawn: Vec<Result<Base, Error>> = (0..count).into_par_iter().map(base).collect();
    match drawn.iter().any(Result::is_ok) {
        true => Ok(drawn.into_iter().flatten().collect()),
        false => drawn.swap_remove(0).map(|_| Vec::new()),
    }
}

/// Its range, or where that is one value, what lies round it.
fn trial_range(recipe: &Recipe, place: usize) -> Range {
    let (param, range) = (&recipe.schema().params[place], recipe.settings().ranges[place]);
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

impl Base {
    /// With one value changed. Checks only warn, as they do for a tweak.
    fn readings_at(
        &self,
        place: usize,
        value: Value,
        recipe: &Recipe,
        metric_set: &MetricSet,
        cancel: &Cancel,
    ) -> Result<Vec<f64>, Error> {
        if value == self.values[place] || !recipe.schema().params[place].is_used(&self.values) || cancel.is_cancelled()
        {
            return Ok(self.readings.clone());
        }
        let mut values = self.values.clone();
        values[place] = value;
        metric_set.read(recipe, &recipe.build(&values, self.seed)?, cancel)
    }
}

/// On the first of `metric_set`, largest first, for every parameter that is free and used. Seeds show what chance does.
pub fn effects(recipe: &Recipe, metric_set: &MetricSet, cancel: &Cancel) -> Result<Vec<Effect>, Error> {
    let (params, bases) = (&recipe.schema().params, bases(recipe, metric_set, cancel)?);
    let effect = |place: usize| {
        let (param, range) = (&params[place], trial_range(recipe, place));
        let step = |base: &Base| {
            let value = param.draw(range, Stream::new(base.seed).branch(const { Key::new("effects") }));
            Ok([
                value.as_f64() - base.values[place].as_f64(),
                base.readings_at(place, value, recipe, metric_set, cancel)?[0] - base.readings[0],
            ])
        };
        let steps: Vec<[f64; 2]> = bases.par_iter().map(step).collect::<Result<_, Error>>()?;
        let squares = Summary::of(steps.iter().map(|[_, change]| change * change));
        let (mean, margin) = (squares.mean().unwrap_or(0.0), squares.margin_of_error().unwrap_or(0.0));
        let (change, margin) = (mean.sqrt(), ((mean + margin).sqrt() - (mean - margin).max(0.0).sqrt()) / 2.0);
        let direction = correlation(steps).filter(|_| matches!(param.domain, Domain::Number { .. }));
        Ok(Effect { param: place, change, margin, bases: BaseCount::of(recipe, metric_set, &bases), direction, range })
    };
    let places =
        (0..params.len()).filter(|&place| recipe.is_free(place) && params[place].can_be_used(recipe.settings()));
    let mut effects: Vec<Effect> = places.map(effect).collect::<Result<_, Error>>()?;
    effects.sort_by(|a, b| b.change.total_cmp(&a.change));
    if effects.is_empty() {
        return Err(Error::invalid("everything is locked or a game constant, so nothing can matter"));
    }
    if cancel.is_cancelled() { Err(Problem::Cancelled.into()) } else { Ok(effects) }
}

#[derive(Clone, Debug)]
pub struct Response {
    /// Of the parameter, rising.
    pub values: Vec<Value>,
    /// For each metric, a band at each of those.
    pub bands: Vec<Vec<Band>>,
    pub bases: BaseCount,
}

/// Eight levels in ten lie from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Band {
    pub low: f64,
    pub mean: f64,
    pub high: f64,
}

/// The same levels at each step, with nothing else changed. Any parameter may be asked about, since the recipe stays as it is.
pub fn response(recipe: &Recipe, place: usize, metric_set: &MetricSet, cancel: &Cancel) -> Result<Response, Error> {
    let param = &recipe.schema().params[place];
    let mut values: Vec<Value> = match trial_range(recipe, place) {
        _ if param.domain == Domain::Seed => {
            return Err(Error::invalid(format!("`{}` is a seed, whose values have no order", param.key)));
        }
        Range::Among(subset) => subset.places().map(Value::Choice).collect(),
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
            .map(|base| base.readings_at(place, value, recipe, metric_set, cancel))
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
