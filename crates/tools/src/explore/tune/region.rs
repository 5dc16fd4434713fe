//! The ranges that the tuner may move, and how they learn from a set of levels.

use levelwright_core::{Domain, Error, Param, Range, Span, Subset, Value, Values};
use levelwright_learn::stats::{Summary, correlation};
use levelwright_runtime::Recipe;

use crate::explore::Variable;
use crate::explore::cell_steps::{round_range, stepped};
use crate::explore::freedom::{FreeVariable, Reach};

/// A range moves only on this many standard errors of evidence, so an irrelevant range keeps its variety.
const MIN_Z_SCORE: f64 = 2.6;
/// The worse end of a relevant range moves inward by at least this share of its width.
const MIN_STEP: f64 = 0.2;
/// When a narrow range is widened, it counts as being this share of its slider wide.
const MIN_WIDTH: f64 = 0.2;

/// A moved range presses on a bound once it has used this share of its room.
const PRESSING_SHARE: f64 = 0.8;

/// There is one range for each of the tuner's variables.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Region(pub Vec<TunedRange>);

/// A parameter's range of whole numbers reaches half a step beyond its ends, and is rounded only on use, so small moves add up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TunedRange {
    pub range: Range,
    /// A range that has moved lies within these bounds.
    pub bounds: Range,
}

/// A level's parameter values, and how well the level serves the targets.
pub(super) struct Example<'a> {
    pub values: &'a Values,
    pub merit: f64,
}

fn slack(param: &Param) -> f64 {
    if param.domain.is_whole() { 0.5 } else { 0.0 }
}

impl TunedRange {
    fn start(free: &FreeVariable) -> Self {
        Self { range: Self::with_slack(free, free.start), bounds: free.bounds(Reach::Near) }
    }

    fn with_slack(free: &FreeVariable, range: Range) -> Range {
        match (range, free.variable) {
            (Range::Span(span), Variable::Param(_)) => {
                Range::between(span.low - slack(&free.param), span.high + slack(&free.param))
            }
            _ => range,
        }
    }

    /// Returns 1 if the middle of a range of numbers has risen, and -1 if it has fallen.
    pub fn heading(self, free: &FreeVariable) -> Option<f64> {
        let (Range::Span(from), Range::Span(to)) = (free.start, self.for_recipe(free)) else { return None };
        Some(to.low + to.high - from.low - from.high).filter(|shift| *shift != 0.0).map(f64::signum)
    }

    fn within_bounds(self, param: &Param, low: f64, high: f64) -> Range {
        let Range::Span(bounds) = self.bounds else { return self.range };
        let bounds = Span::new(bounds.low - slack(param), bounds.high + slack(param));
        Range::between(bounds.clamp(low), bounds.clamp(high))
    }

    /// Returns the range as a recipe holds it. One that has moved lies within its bounds, in round numbers.
    fn for_recipe(self, free: &FreeVariable) -> Range {
        let param = &free.param;
        match (self.range, self.bounds, &param.domain) {
            _ if self.range == Self::with_slack(free, free.start) => free.start,
            (Range::Span(span), Range::Span(bounds), _) if matches!(free.variable, Variable::Cell(_)) => {
                round_range(param, span, bounds)
            }
            (Range::Span(span), Range::Span(bounds), &Domain::Number { whole, track, .. }) => {
                // A parameter gets no more digits than its slider shows.
                let digits = if whole { 0.0 } else { (2.5 - libm::log10(track.width())).floor().clamp(0.0, 4.0) };
                let steps = libm::pow(10.0, digits);
                let [low, high] = [span.low + slack(param), span.high - slack(param)];
                let [low, high] = if low <= high { [low, high] } else { [low.midpoint(high); 2] };
                let [low, high] = [low, high].map(|end| bounds.clamp((end * steps).round() / steps) + 0.0);
                Range::between(low, high)
            }
            (Range::Among(subset), Range::Among(bounds), _) => {
                Subset::of(subset.indices().filter(|&option| bounds.contains(option))).map_or(free.start, Range::Among)
            }
            _ => self.range,
        }
    }

    /// Moves the range by `share` of the way to `other`. A choice moves all the way or not at all.
    pub fn toward(self, other: Self, share: f64) -> Self {
        let range = match (self.range, other.range) {
            (Range::Span(own), Range::Span(other)) if share != 1.0 => {
                Range::between(own.low + share * (other.low - own.low), own.high + share * (other.high - own.high))
            }
            (_, other) if share >= 0.5 => other,
            (own, _) => own,
        };
        Self { range, ..self }
    }

    /// Returns how far the range has moved, as the larger of its ends' shares of the room that they had.
    fn distance(self, free: &FreeVariable) -> f64 {
        let (Range::Span(from), Range::Span(to), Range::Span(bounds)) =
            (free.start, self.for_recipe(free), self.bounds)
        else {
            return 0.5;
        };
        let share = |from: f64, to: f64| {
            let room = if to > from { bounds.high - from } else { from - bounds.low };
            if from == to { 0.0 } else { (to - from).abs() / room }
        };
        share(from.low, to.low).max(share(from.high, to.high))
    }

    fn widened(self, param: &Param, reach: f64) -> Self {
        let range = match (self.range, param.domain.clone()) {
            (Range::Span(span), Domain::Number { track, .. }) => {
                let more = reach
                    * span
                        .width()
                        .max(MIN_WIDTH * track.width().min(4.0 * span.high.abs().max(0.05 * track.width())))
                        .max(4.0 * slack(param));
                self.within_bounds(param, span.low - more, span.high + more)
            }
            _ => self.bounds,
        };
        Self { range, ..self }
    }

    /// Fits the range around the best `share` of the examples, if they show that this parameter matters.
    fn fitted(self, index: usize, param: &Param, examples: &[Example], share: f64) -> Self {
        let mut used: Vec<(Value, f64)> = examples
            .iter()
            .filter(|example| param.is_used(example.values))
            .map(|example| (example.values[index], example.merit))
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
                self.within_bounds(param, low, high)
            }
        };
        Self { range, ..self }
    }
}

impl Region {
    pub fn of(variables: &[FreeVariable]) -> Self {
        Self(variables.iter().map(TunedRange::start).collect())
    }

    /// Returns `recipe` with these ranges. It fails if the cells do not make valid tables together.
    pub fn applied(&self, recipe: &Recipe, variables: &[FreeVariable]) -> Result<Recipe, Error> {
        let ranges = self.0.iter().zip(variables).map(|(range, free)| (free.variable, range.for_recipe(free)));
        Variable::set_all(recipe, &ranges.collect::<Vec<_>>())
    }

    /// Returns the indices of the ranges that have moved, with the smallest move first.
    pub fn moved(&self, variables: &[FreeVariable]) -> Vec<usize> {
        let has_moved = |&index: &usize| self.0[index].for_recipe(&variables[index]) != variables[index].start;
        let distance = |index: usize| self.0[index].distance(&variables[index]);
        let mut moved: Vec<usize> = (0..self.0.len()).filter(has_moved).collect();
        moved.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        moved
    }

    /// Returns whether a range has come close to a bound that a far move could pass.
    pub fn presses_on_bounds(&self, variables: &[FreeVariable]) -> bool {
        let presses = |(range, free): (&TunedRange, &FreeVariable)| {
            free.bounds(Reach::Far) != range.bounds && range.distance(free) >= PRESSING_SHARE
        };
        self.0.iter().zip(variables).any(presses)
    }

    pub fn with_reach(&self, variables: &[FreeVariable], reach: Reach) -> Self {
        Self(
            self.0.iter().zip(variables).map(|(&own, free)| TunedRange { bounds: free.bounds(reach), ..own }).collect(),
        )
    }

    /// Changes each parameter's range, and leaves the cells.
    fn map_params(&self, variables: &[FreeVariable], change: impl Fn(TunedRange, usize, &Param) -> TunedRange) -> Self {
        let changed = |(&range, free): (&TunedRange, &FreeVariable)| match free.variable {
            Variable::Param(index) => change(range, index, &free.param),
            Variable::Cell(_) => range,
        };
        Self(self.0.iter().zip(variables).map(changed).collect())
    }

    /// Widens each parameter's range by `reach` times its width on either side, and each choice to its bounds.
    pub fn widened(&self, variables: &[FreeVariable], reach: f64) -> Self {
        self.map_params(variables, |range, _, param| range.widened(param, reach))
    }

    pub fn fitted(&self, variables: &[FreeVariable], examples: &[Example], share: f64) -> Self {
        self.map_params(variables, |range, index, param| range.fitted(index, param, examples, share))
    }

    /// Moves each of some ranges by `step` of the way to the bound that its sign points at.
    pub fn stepped(&self, variables: &[FreeVariable], signs: &[(usize, f64)], step: f64) -> Self {
        let mut region = self.clone();
        for &(index, sign) in signs.iter().filter(|(_, sign)| *sign != 0.0) {
            let (own, free) = (self.0[index], &variables[index]);
            if let (Range::Span(span), Range::Span(bounds)) = (own.for_recipe(free), own.bounds) {
                region.0[index].range = TunedRange::with_slack(free, stepped(&free.param, span, bounds, sign * step));
            }
        }
        region
    }

    /// Gives one range new ends, each as a share of the way from its low end to its high end. A whole number is shifted
    /// by at least one.
    pub fn with_part(&self, variables: &[FreeVariable], index: usize, ends: [f64; 2]) -> Self {
        let (mut region, own, free) = (self.clone(), self.0[index], &variables[index]);
        if let Range::Span(span) = TunedRange::with_slack(free, own.for_recipe(free)) {
            let least_shift = if ends[1] - ends[0] == 1.0 { 2.0 * slack(&free.param) } else { 0.0 };
            let shift = ends[0].signum() * (least_shift - (ends[0] * span.width()).abs()).max(0.0);
            let [low, high] = ends.map(|share| span.low + share * span.width() + shift);
            region.0[index].range = own.within_bounds(&free.param, low, high);
        }
        region
    }

    /// Centres some parameters' ranges on a level's values, and makes them `share` as wide.
    pub fn around(&self, variables: &[FreeVariable], indices: &[usize], values: &Values, share: f64) -> Self {
        let mut region = self.clone();
        for &index in indices {
            if let (Range::Span(span), Variable::Param(param)) = (self.0[index].range, variables[index].variable) {
                let (middle, free) = (values[param].as_f64(), &variables[index]);
                let half = (share * span.width() / 2.0).max(slack(&free.param));
                region.0[index].range = self.0[index].within_bounds(&free.param, middle - half, middle + half);
            }
        }
        region
    }

    pub fn toward(&self, other: &Self, share: f64) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, &other)| own.toward(other, share)).collect())
    }
}
