//! The ranges that the tuner may move, and how they learn from a set of levels.

use levelwright_core::{Domain, Param, Range, Span, Subset, Value, Values};
use levelwright_learn::stats::{Summary, correlation};
use levelwright_runtime::Recipe;

/// A range moves only on this many standard errors of evidence, so an irrelevant range keeps its variety.
const MIN_Z_SCORE: f64 = 2.6;
/// The worse end of a relevant range moves inward by at least this share of its width.
const MIN_STEP: f64 = 0.2;
/// When a narrow range is widened, it counts as being this share of its slider wide.
const MIN_WIDTH: f64 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Region(pub Vec<TunedRange>);

/// A range of whole numbers reaches half a step beyond its ends, and is rounded only on use, so small moves add up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TunedRange {
    pub param: usize,
    range: Range,
}

/// A level's parameter values, and how well the level serves the targets.
pub(super) struct Example<'a> {
    pub values: &'a Values,
    pub merit: f64,
}

fn slack(param: &Param) -> f64 {
    if param.domain.is_whole() { 0.5 } else { 0.0 }
}

fn within_limits(param: &Param, low: f64, high: f64) -> Range {
    let Range::Span(limits) = param.domain.limits() else { return param.default };
    let limits = Span::new(limits.low - slack(param), limits.high + slack(param));
    Range::between(limits.clamp(low), limits.clamp(high))
}

impl TunedRange {
    /// Returns the range as a recipe holds it: within the hard limits, and with no more digits than its slider shows.
    pub fn for_recipe(self, param: &Param) -> Range {
        let (Range::Span(span), Domain::Number { whole, limits, track }) = (self.range, param.domain.clone()) else {
            return self.range;
        };
        let steps =
            if whole { 1.0 } else { libm::pow(10.0, (2.5 - libm::log10(track.width())).floor().clamp(0.0, 4.0)) };
        let [low, high] = [span.low + slack(param), span.high - slack(param)];
        let [low, high] = if low <= high { [low, high] } else { [low.midpoint(high); 2] };
        let [low, high] = [low, high].map(|end| limits.clamp((end * steps).round() / steps) + 0.0);
        Range::between(low, high)
    }

    /// Moves the range by `share` of the way to `other`. A choice moves all the way or not at all.
    pub fn toward(self, other: Self, share: f64) -> Self {
        let range = match (self.range, other.range) {
            (Range::Span(own), Range::Span(other)) => {
                Range::between(own.low + share * (other.low - own.low), own.high + share * (other.high - own.high))
            }
            (own, other) => {
                if share >= 0.5 {
                    other
                } else {
                    own
                }
            }
        };
        Self { range, ..self }
    }

    fn widened(self, param: &Param, reach: f64) -> Self {
        let range = match (self.range, param.domain.clone()) {
            (Range::Span(span), Domain::Number { track, .. }) => {
                let more = reach
                    * span
                        .width()
                        .max(MIN_WIDTH * track.width().min(4.0 * span.high.abs().max(0.05 * track.width())))
                        .max(4.0 * slack(param));
                within_limits(param, span.low - more, span.high + more)
            }
            _ => param.domain.limits(),
        };
        Self { range, ..self }
    }

    /// Fits the range around the best `share` of the examples, if they show that this parameter matters.
    fn fitted(self, param: &Param, examples: &[Example], share: f64) -> Self {
        let mut used: Vec<(Value, f64)> = examples
            .iter()
            .filter(|example| param.is_used(example.values))
            .map(|example| (example.values[self.param], example.merit))
            .collect();
        let evidence = |feature: &dyn Fn(Value) -> f64| {
            correlation(used.iter().map(|&(value, merit)| [feature(value), merit]))
                .map_or(0.0, |r| r * (used.len() as f64).sqrt())
        };
        let range = match self.range {
            Range::Among(subset) => {
                let options = (0..param.domain.options().len() as u8).filter(|&option| {
                    let evidence = evidence(&|value| (value == Value::Choice(option)).into());
                    evidence > if subset.contains(option) { -MIN_Z_SCORE } else { MIN_Z_SCORE }
                });
                Range::Among(Subset::of(options).unwrap_or(subset))
            }
            Range::Span(own) => {
                let middle = Summary::of(used.iter().map(|(value, _)| value.as_f64())).mean().unwrap_or(0.0);
                let trend = evidence(&Value::as_f64);
                if trend.abs() < MIN_Z_SCORE && evidence(&|value| (value.as_f64() - middle).abs()) > -MIN_Z_SCORE {
                    return self;
                }
                used.sort_by(|a, b| b.1.total_cmp(&a.1));
                let best = Summary::of(
                    used.iter().take((share * used.len() as f64).ceil() as usize).map(|(value, _)| value.as_f64()),
                );
                let (Some(mean), Some(deviation)) = (best.mean(), best.deviation()) else { return self };
                // This fits a uniform distribution to the mean and deviation. Whole numbers add their step's variance.
                let half = (3.0 * deviation * deviation + slack(param) * slack(param)).sqrt();
                let (low, high, step) = (mean - half, mean + half, MIN_STEP * own.width());
                // The examples may come from wider ranges, and the worse end must not follow them outward.
                let [low, high] = match trend {
                    MIN_Z_SCORE.. => [low.max(own.low + step), high.max(own.high)],
                    _ if trend <= -MIN_Z_SCORE => [low.min(own.low), high.min(own.high - step)],
                    _ => [low, high].map(|end| own.clamp(end)),
                };
                within_limits(param, low, high)
            }
        };
        Self { range, ..self }
    }
}

impl Region {
    pub fn of(recipe: &Recipe, indices: &[usize]) -> Self {
        let tuned_range = |&index: &usize| {
            let slack = slack(&recipe.schema().params[index]);
            let range = match recipe.settings().ranges[index] {
                Range::Span(span) => Range::between(span.low - slack, span.high + slack),
                among => among,
            };
            TunedRange { param: index, range }
        };
        Self(indices.iter().map(tuned_range).collect())
    }

    /// Returns `recipe`, whose region is `start`, with these ranges. A range that has not moved is not rounded.
    pub fn applied(&self, recipe: &Recipe, start: &Self) -> Recipe {
        let mut applied = recipe.clone();
        for (tuned_range, _) in self.0.iter().zip(&start.0).filter(|(own, start)| own != start) {
            applied.set_range(tuned_range.param, tuned_range.for_recipe(&recipe.schema().params[tuned_range.param]));
        }
        applied
    }

    fn map(&self, params: &[Param], change: impl Fn(TunedRange, &Param) -> TunedRange) -> Self {
        Self(self.0.iter().map(|&tuned_range| change(tuned_range, &params[tuned_range.param])).collect())
    }

    /// Widens each range by `reach` times its width on either side, and each choice to all its options.
    pub fn widened(&self, params: &[Param], reach: f64) -> Self {
        self.map(params, |tuned_range, param| tuned_range.widened(param, reach))
    }

    pub fn fitted(&self, params: &[Param], examples: &[Example], share: f64) -> Self {
        self.map(params, |tuned_range, param| tuned_range.fitted(param, examples, share))
    }

    pub fn toward(&self, other: &Self, share: f64) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, &other)| own.toward(other, share)).collect())
    }
}
