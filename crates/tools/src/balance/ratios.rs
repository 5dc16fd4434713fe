//! Each row's strength as a multiple of the median row's.

use super::estimate::{Confidence, Estimate, mean, median};

/// A row under this share of the second strongest has no say in the median, or a few dead rows would make all the
/// others look dominant.
const NEGLIGIBLE: f64 = 0.02;

pub(super) struct Ratios {
    pub median: f64,
    /// There is one for each row.
    pub ratios: Vec<Estimate>,
}

impl Ratios {
    /// `strengths` has each row's strength in each round, and the median is of the rows in `pool`. Returns `None` if
    /// none of those does anything.
    ///
    /// Which row is the median is itself uncertain. But a row's ratio to the median is the median of its ratios to
    /// every row, so its interval runs between the medians of those ratios' lower ends and of their upper ends.
    pub fn of(strengths: &[Vec<f64>], pool: &[usize], chance: f64) -> Option<Self> {
        let means: Vec<f64> = strengths.iter().map(|rounds| mean(rounds)).collect();
        let mut ranked: Vec<f64> = pool.iter().map(|&row| means[row]).collect();
        ranked.sort_by(|a, b| b.total_cmp(a));
        let floor = (NEGLIGIBLE * ranked.get(1).unwrap_or(&0.0)).max(0.0);
        let working: Vec<usize> = pool.iter().copied().filter(|&row| means[row] > floor).collect();
        let middle = median(working.iter().map(|&row| means[row]))?;

        let confidence = Confidence::new(strengths[0].len(), chance);
        let estimate = |(rounds, own): (&Vec<f64>, &f64)| {
            let pairs: Vec<Estimate> =
                working.iter().filter_map(|&other| confidence.ratio(rounds, &strengths[other])).collect();
            let [low, centre, high] = [Estimate::low, |pair: Estimate| pair.value, Estimate::high]
                .map(|end| median(pairs.iter().copied().map(end)).unwrap_or(0.0));
            Estimate { value: own / middle, margin: (high - centre).max(centre - low) }
        };
        Some(Self { median: middle, ratios: strengths.iter().zip(&means).map(estimate).collect() })
    }
}
