//! Figures with intervals, from one value for each round of a contest.

use std::fmt;

use levelwright_core::rounded;
use levelwright_learn::stats::{Summary, t_factor};
use serde::Serialize;

/// The chance that any of a table's intervals of one sort misses its true value. Each row gets an equal part of it.
pub const ERROR_RATE: f64 = 0.05;
/// Results of play are skewed, and a t-interval then misses more often than it says. So it is made for a smaller chance.
const SKEW_ALLOWANCE: f64 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    /// The half-width of the interval.
    pub margin: f64,
}

impl Estimate {
    /// Estimates a mean, with an interval that misses it with this chance. It takes two values or more.
    pub(super) fn of_mean(values: impl IntoIterator<Item = f64>, chance: f64) -> Option<Self> {
        let summary = Summary::of(values);
        Some(Self { value: summary.mean()?, margin: summary.margin_at(chance / SKEW_ALLOWANCE)? })
    }

    pub fn low(self) -> f64 {
        self.value - self.margin
    }

    pub fn high(self) -> f64 {
        self.value + self.margin
    }

    pub fn excludes_zero(self) -> bool {
        self.margin < self.value.abs()
    }

    /// Formats a change, as in "+3.9 ± 7.5".
    pub fn signed(self) -> String {
        format!("{}{self}", if self.value > 0.0 { "+" } else { "" })
    }
}

/// How many standard errors an interval reaches to either side.
pub(super) struct Confidence(f64);

impl Confidence {
    /// The interval is from this many rounds, and misses with this chance.
    pub fn new(rounds: usize, chance: f64) -> Self {
        Self(t_factor(rounds, chance / SKEW_ALLOWANCE).unwrap_or(f64::INFINITY))
    }

    /// Estimates the ratio of two means from paired values, by the delta method. What the pairs have in common, such
    /// as a hard level, cancels out.
    pub fn ratio(&self, above: &[f64], below: &[f64]) -> Option<Estimate> {
        let divisor = Some(mean(below)).filter(|&divisor| divisor > 0.0)?;
        let (value, count) = (mean(above) / divisor, above.len() as f64);
        let residuals = above.iter().zip(below).map(|(above, below)| (above - value * below) / divisor);
        let variance = residuals.map(|residual| residual * residual).sum::<f64>() / (count - 1.0);
        Some(Estimate { value, margin: self.0 * (variance / count).sqrt() })
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{} ± {}", rounded(self.value), rounded(self.margin)))
    }
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(super) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    Summary::of(values).quantile(0.5)
}
