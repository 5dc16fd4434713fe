//! Tuning targets, and scores of how near a set of levels comes to them.

use std::fmt;

use levelwright_core::{Problem, Span};
use levelwright_learn::stats::{Summary, share_interval};
use levelwright_runtime::Recipe;
use serde::{Deserialize, Serialize};

use super::measure::MeasuredLevel;
use crate::explore::Freedom;

/// A band for each level counts as met if its hit rate is at least this.
const MET_HIT_RATE: f64 = 0.9;
/// The loss of a missing value, which is more than any real miss is likely to have.
pub(super) const MISSING_LOSS: f64 = 10.0;

/// The tuning settings that a project saves for a recipe. Its keys may name rows that have since been deleted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Goal {
    pub targets: Vec<Target>,
    /// The game constants and cells that may move, each as `KEY` or `KEY=LOW..HIGH`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub free: Vec<String>,
    /// Whether only those move, along with the cells that have a range.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub only_free: bool,
}

impl Goal {
    /// Returns what may move, leaving out the entries of `free` that the recipe no longer has.
    pub fn freedom(&self, recipe: &Recipe) -> Freedom {
        let known = self.free.chunks(1).filter_map(|entry| Freedom::parse(recipe, entry, &[]).ok());
        Freedom { freed: known.flat_map(|one| one.freed).collect(), locked: Vec::new(), is_only_freed: self.only_free }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Target {
    /// The key of the metric.
    pub key: String,
    /// The range that the metric should lie in. Either end may be infinite.
    pub band: Span,
    /// Whether the band applies to the mean of the levels instead of to each level.
    pub is_mean: bool,
}

impl Target {
    /// Reads `[mean:]METRIC=LOW..HIGH`, where one end may be left out, or `METRIC=VALUE`.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let refuse = || {
            Problem::Invalid(format!(
                "the target `{text}` must be written as in `path_length=40..60` or `mean:bots.completed=0.6..0.8`"
            ))
        };
        let plain = text.replace("..=", "..");
        let (key, band) = plain.rsplit_once('=').ok_or_else(refuse)?;
        let (low, high) = band.split_once("..").unwrap_or((band, band));
        let end = |end: &str, open: f64| match end.trim() {
            "" if low != high => Ok(open),
            end => end.parse().ok().filter(|end: &f64| end.is_finite()).ok_or_else(refuse),
        };
        let of_mean =
            key.trim().split_at_checked("mean:".len()).filter(|(prefix, _)| prefix.eq_ignore_ascii_case("mean:"));
        let band = Span::new(end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?);
        Ok(Self { key: of_mean.map_or(key, |(_, key)| key).trim().to_owned(), band, is_mean: of_mean.is_some() })
    }

    /// Returns whether the mean lies in the band, or for a band on each level, whether 90% of the levels do.
    pub fn is_met(&self, standing: &Standing) -> bool {
        if self.is_mean {
            self.band.contains(standing.mean) && standing.has_enough_values()
        } else {
            standing.hit_rate >= MET_HIT_RATE
        }
    }

    /// Returns whether the whole 95% interval meets the target, which a sample that a budget cut short must show.
    pub fn is_surely_met(&self, standing: &Standing) -> bool {
        /// On fewer levels than this, a mean's interval may be empty by chance.
        const MIN_VALUES: usize = 10;
        self.is_met(standing)
            && match self.is_mean {
                true => standing.values >= MIN_VALUES && self.depth(standing.mean) >= standing.margin,
                false => share_interval(standing.hit_rate, standing.seeds)[0] >= MET_HIT_RATE,
            }
    }

    /// Whether one level's readings lie in every band that is not for the mean.
    pub(super) fn are_all_hit(targets: &[Self], readings: &[f64]) -> bool {
        targets.iter().zip(readings).all(|(target, &value)| target.is_mean || target.band.contains(value))
    }

    pub(super) fn validate(&self) -> Result<(), Problem> {
        match self.band.low <= self.band.high {
            true => Ok(()),
            false => Err(Problem::Invalid(format!(
                "the band of `{}` is empty: {} is above {}",
                self.key, self.band.low, self.band.high
            ))),
        }
    }

    /// Returns how far inside the band a value lies. The result is negative outside the band.
    pub(super) fn depth(&self, value: f64) -> f64 {
        if value.is_finite() { (value - self.band.low).min(self.band.high - value) } else { f64::NEG_INFINITY }
    }

    /// Returns the loss of a value, which is 0 inside the band. `spread` is the metric's deviation.
    pub(super) fn miss(&self, value: f64, spread: f64) -> f64 {
        softened(-self.depth(value) / spread)
    }

    /// Returns the middle of the band, so that a mean stays inside on other seeds. `spread` is the metric's deviation.
    pub(super) fn core(&self, spread: f64) -> Span {
        let inset = (0.3 * self.band.width()).min(0.5 * spread);
        Span::new(self.band.low + inset, self.band.high - inset)
    }
}

/// Compresses a miss, so that a few wild levels do not outweigh the rest.
pub(super) fn softened(miss: f64) -> f64 {
    if miss.is_finite() { libm::log1p(miss.max(0.0)) } else { MISSING_LOSS }
}

impl TryFrom<String> for Target {
    type Error = Problem;

    fn try_from(text: String) -> Result<Self, Problem> {
        Self::parse(&text).and_then(|target| target.validate().map(|()| target))
    }
}

impl From<Target> for String {
    fn from(target: Target) -> Self {
        target.to_string()
    }
}

/// Writes the target in the form that [`Target::parse`] reads.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] =
            [self.band.low, self.band.high].map(|end| if end.is_finite() { end.to_string() } else { String::new() });
        write!(f, "{}{}={low}..{high}", if self.is_mean { "mean:" } else { "" }, self.key)
    }
}

/// A measure of how well a recipe's levels meet some targets.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// The share of the seeds that give a level with no warning, within every band that is not for the mean.
    pub hit_rate: f64,
    /// The share of the seeds that give no level.
    pub failure_rate: f64,
    /// The share of the seeds that give a level with a warning.
    pub flagged_rate: f64,
    pub standings: Vec<Standing>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    pub hit_rate: f64,
    pub mean: f64,
    /// The number of levels that have a value, which the mean is over, and the number of seeds that they came from.
    pub values: usize,
    pub seeds: usize,
    /// The half-width of the mean's 95% interval.
    pub margin: f64,
    /// The value, among all the levels, that lies nearest the band or deepest inside it.
    pub nearest: f64,
}

impl Standing {
    /// A mean says little about a recipe if most of its seeds give no level, or no value.
    pub fn has_enough_values(&self) -> bool {
        2 * self.values >= self.seeds
    }
}

impl Score {
    /// Scores the `levels` that came from `seeds` seeds. A level with a warning is never a hit.
    pub(super) fn of(targets: &[Target], levels: &[MeasuredLevel], seeds: usize) -> Self {
        let share = |is_hit: &dyn Fn(&[f64]) -> bool| {
            levels.iter().filter(|level| !level.is_flagged && is_hit(&level.readings)).count() as f64 / seeds as f64
        };
        let standing = |(index, target): (usize, &Target)| {
            let values = levels.iter().map(|level| level.readings[index]);
            let summary = Summary::of(values.clone());
            Standing {
                hit_rate: share(&|readings| target.band.contains(readings[index])),
                mean: summary.mean().unwrap_or(f64::NAN),
                values: summary.count(),
                seeds,
                margin: summary.margin_of_error().unwrap_or(f64::NAN),
                nearest: values.max_by(|&a, &b| target.depth(a).total_cmp(&target.depth(b))).unwrap_or(f64::NAN),
            }
        };
        Self {
            hit_rate: share(&|readings| Target::are_all_hit(targets, readings)),
            failure_rate: (seeds - levels.len()) as f64 / seeds as f64,
            flagged_rate: levels.iter().filter(|level| level.is_flagged).count() as f64 / seeds as f64,
            standings: targets.iter().enumerate().map(standing).collect(),
        }
    }
}
