//! The statistics that directors, reports and views need.

#[cfg(feature = "training")]
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The finite values of a series, sorted.
#[derive(Clone, Debug, Default)]
pub struct Summary(Vec<f64>);

impl Summary {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut sorted: Vec<f64> = values.into_iter().filter(|value| value.is_finite()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        Self(sorted)
    }

    /// The value at `share` of the way from the least to the greatest, interpolated.
    pub fn quantile(&self, share: f64) -> Option<f64> {
        let position = share * self.0.len().checked_sub(1)? as f64;
        let (below, above) = (self.0[position.floor() as usize], self.0[position.ceil() as usize]);
        Some(below + (above - below) * position.fract())
    }

    pub fn mean(&self) -> Option<f64> {
        (!self.0.is_empty()).then(|| self.0.iter().sum::<f64>() / self.0.len() as f64)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Returns the sample standard deviation, or `None` with fewer than two values.
    pub fn deviation(&self) -> Option<f64> {
        let (mean, degrees) = (self.mean()?, self.0.len().checked_sub(1).filter(|&degrees| degrees > 0)?);
        // A constant series must give exactly 0, whatever the rounding of its mean.
        let squares =
            self.0.iter().map(|value| (value - mean) * (value - mean)).filter(|_| self.0[0] != self.0[degrees]);
        Some((squares.fold(0.0, |sum, square| sum + square) / degrees as f64).sqrt())
    }

    /// Returns the half-width of the mean's 95% t-interval, or `None` with fewer than two values.
    #[cfg(feature = "training")]
    pub fn margin_of_error(&self) -> Option<f64> {
        self.margin_at(0.05)
    }

    /// Returns the half-width of the t-interval that misses the true mean with this chance.
    #[cfg(feature = "training")]
    pub fn margin_at(&self, chance: f64) -> Option<f64> {
        Some(t_factor(self.0.len(), chance)? * self.deviation()? / (self.0.len() as f64).sqrt())
    }

    /// The share of the values that are less than `value`.
    pub fn share_below(&self, value: f64) -> f64 {
        self.0.partition_point(|&other| other < value) as f64 / self.0.len().max(1) as f64
    }

    /// Works like [`Self::share_below`], but counts each equal value as a half.
    pub fn rank_of(&self, value: f64) -> f64 {
        let up_to = self.0.partition_point(|&other| other <= value) as f64 / self.0.len().max(1) as f64;
        (self.share_below(value) + up_to) / 2.0
    }
}

/// Returns how many standard errors an interval from `count` values reaches, if it is to miss with this chance.
#[cfg(feature = "training")]
pub fn t_factor(count: usize, chance: f64) -> Option<f64> {
    Some(StudentsT::new(0.0, 1.0, count as f64 - 1.0).ok()?.inverse_cdf(1.0 - chance / 2.0))
}

/// Returns Pearson's r over the finite pairs, or `None` if there are fewer than three or one side is constant.
pub fn correlation(pairs: impl IntoIterator<Item = [f64; 2]>) -> Option<f64> {
    let pairs: Vec<[f64; 2]> = pairs.into_iter().filter(|pair| pair.iter().all(|value| value.is_finite())).collect();
    let varies = |side: usize| pairs.iter().any(|pair| pair[side] != pairs[0][side]);
    let means = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>() / pairs.len() as f64);
    let moment = |a: usize, b: usize| pairs.iter().map(|pair| (pair[a] - means[a]) * (pair[b] - means[b])).sum::<f64>();
    (pairs.len() >= 3 && varies(0) && varies(1)).then(|| moment(0, 1) / (moment(0, 0) * moment(1, 1)).sqrt())
}

/// Returns the share of the variance of `actual` that `predicted` explains. It is negative if the mean does better.
pub fn r_squared(actual: &[f64], predicted: impl IntoIterator<Item = f64>) -> f64 {
    let mean = actual.iter().sum::<f64>() / actual.len() as f64;
    let error = |guesses: &mut dyn Iterator<Item = f64>| {
        actual.iter().zip(guesses).map(|(a, b)| (a - b) * (a - b)).sum::<f64>()
    };
    1.0 - error(&mut predicted.into_iter()) / error(&mut std::iter::repeat(mean))
}

/// Ranks the values, counting from 1. Equal values share the mean of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for tie in order.chunk_by(|&a, &b| values[a] == values[b]) {
        tie.iter().for_each(|&index| ranks[index] = below as f64 + (tie.len() + 1) as f64 / 2.0);
        below += tie.len();
    }
    ranks
}

/// Wilson's 95% interval for a share that was found among `count` samples.
pub fn share_interval(share: f64, count: usize) -> [f64; 2] {
    let pad = NORMAL_95 * NORMAL_95 / count as f64;
    let half_width = (pad * share * (1.0 - share) + pad * pad / 4.0).sqrt();
    [-half_width, half_width].map(|offset| ((share + pad / 2.0 + offset) / (1.0 + pad)).clamp(0.0, 1.0))
}

/// Returns Fisher's 95% interval for a correlation among `count` pairs, or `None` with fewer than four.
pub fn correlation_interval(r: f64, count: usize) -> Option<[f64; 2]> {
    let half_width = NORMAL_95 / (count.checked_sub(3).filter(|&degrees| degrees > 0)? as f64).sqrt();
    Some([-half_width, half_width].map(|offset| libm::tanh(libm::atanh(r.clamp(-1.0, 1.0)) + offset)))
}

/// A normal distribution has 95% of its values within this many standard deviations of its mean.
const NORMAL_95: f64 = 1.959_963_984_540_054;
