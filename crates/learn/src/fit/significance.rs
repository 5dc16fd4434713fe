//! Whether two series differ by more than noise. The figures are SciPy's, under its defaults.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::stats::{Summary, ranks};

/// The signed-rank test is exact up to this many pairs. With ties or zeros, [`MAX_EXACT_WITH_TIES`] applies.
const MAX_EXACT: usize = 50;
const MAX_EXACT_WITH_TIES: usize = 13;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    /// Welch's t for the first mean less the second, or the smaller sum of signed ranks.
    pub statistic: f64,
    /// The two-sided p-value.
    pub p: f64,
    /// The second mean less the first.
    pub difference: f64,
    /// The half-width of the difference's 95% t-interval.
    pub margin: f64,
    /// The standard error of the difference.
    standard_error: f64,
    degrees_of_freedom: f64,
}

impl Test {
    /// Returns the half-width of the t-interval that misses the true difference with this chance.
    pub fn margin_at(&self, chance: f64) -> f64 {
        self.distribution().map_or(0.0, |t| t.inverse_cdf(1.0 - chance / 2.0) * self.standard_error)
    }

    /// The two-sided p of the t-test that the interval belongs to. For Welch's test it is `p`.
    pub fn p_of_mean(&self) -> f64 {
        let exact = f64::from(self.difference == 0.0);
        self.distribution().map_or(exact, |t| 2.0 * t.sf((self.difference / self.standard_error).abs()))
    }

    fn distribution(&self) -> Option<StudentsT> {
        StudentsT::new(0.0, 1.0, self.degrees_of_freedom).ok().filter(|_| self.standard_error > 0.0)
    }
}

/// Runs Welch's t-test, which needs two values on each side. For two constant series p is exactly 0 or 1.
pub fn welch(a: &Summary, b: &Summary) -> Option<Test> {
    let variance = |side: &Summary| Some(side.deviation()? * side.deviation()? / side.count() as f64);
    let (of_a, of_b, difference) = (variance(a)?, variance(b)?, b.mean()? - a.mean()?);
    let error = (of_a + of_b).sqrt();
    if error == 0.0 {
        let difference = b.quantile(0.0)? - a.quantile(0.0)?;
        return Some(Test {
            statistic: 0.0,
            p: (difference == 0.0).into(),
            difference,
            margin: 0.0,
            standard_error: 0.0,
            degrees_of_freedom: 1.0,
        });
    }
    let [share_a, share_b] = [of_a, of_b].map(|part| part / (of_a + of_b));
    let degrees = 1.0 / (share_a * share_a / (a.count() - 1) as f64 + share_b * share_b / (b.count() - 1) as f64);
    let (t, statistic) = (StudentsT::new(0.0, 1.0, degrees).ok()?, -difference / error);
    Some(Test {
        statistic,
        p: 2.0 * t.sf(statistic.abs()),
        difference,
        margin: t.inverse_cdf(0.975) * error,
        standard_error: error,
        degrees_of_freedom: degrees,
    })
}

/// Runs the signed-rank test on two or more differences, each second less first. Zeros are dropped, as Wilcoxon did.
pub fn wilcoxon(differences: &[f64]) -> Option<Test> {
    let summary = Summary::of(differences.iter().copied());
    let (difference, margin) = (summary.mean()?, summary.margin_of_error()?);
    let moved: Vec<f64> = differences.iter().copied().filter(|&difference| difference != 0.0).collect();
    let ranks = ranks(&moved.iter().map(|difference| difference.abs()).collect::<Vec<_>>());
    let (all, squares) = (ranks.iter().sum::<f64>(), ranks.iter().map(|rank| rank * rank).sum::<f64>());
    let rising: f64 = ranks.iter().zip(&moved).filter(|(_, difference)| **difference > 0.0).map(|(rank, _)| rank).sum();
    let (statistic, count) = (rising.min(all - rising) + 0.0, differences.len() as f64);
    // Ties and zeros both lower the sum of the squared ranks.
    let is_plain = squares == count * (count + 1.0) * (2.0 * count + 1.0) / 6.0;
    let one_sided = if moved.is_empty() {
        0.5
    } else if differences.len() <= if is_plain { MAX_EXACT } else { MAX_EXACT_WITH_TIES } {
        chance_of_at_most(statistic, &ranks)
    } else {
        Normal::standard().cdf((statistic - all / 2.0) / (squares / 4.0).sqrt())
    };
    let (standard_error, degrees_of_freedom) = (summary.deviation()? / count.sqrt(), count - 1.0);
    Some(Test { statistic, p: (2.0 * one_sided).min(1.0), difference, margin, standard_error, degrees_of_freedom })
}

/// Returns the chance that these ranks, each included with a chance of a half, add up to no more than `sum`.
fn chance_of_at_most(sum: f64, ranks: &[f64]) -> f64 {
    // Sums are counted in halves, since a tied rank may end in a half.
    let mut chances = vec![0.0; (2.0 * sum) as usize + 1];
    chances[0] = 1.0;
    for rank in ranks.iter().map(|rank| (2.0 * rank) as usize) {
        for total in (0..chances.len()).rev() {
            chances[total] = (chances[total] + total.checked_sub(rank).map_or(0.0, |rest| chances[rest])) / 2.0;
        }
    }
    chances.iter().sum()
}

/// Holm's step-down correction, which bounds the chance of any false finding among them all.
pub fn holm(ps: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..ps.len()).collect();
    order.sort_by(|&a, &b| ps[a].total_cmp(&ps[b]));
    let (mut adjusted, mut floor) = (vec![1.0; ps.len()], 0.0_f64);
    for (nth, index) in order.into_iter().enumerate() {
        floor = floor.max(ps[index] * (ps.len() - nth) as f64).min(1.0);
        adjusted[index] = floor;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A series with halves, ties and, against another, zero differences.
    fn series(count: u32, step: u32, modulus: u32, shift: f64) -> Vec<f64> {
        (0..count).map(|nth| f64::from(nth * nth * step % modulus) / 2.0 + shift).collect()
    }

    #[track_caller]
    fn assert_near(found: &[f64], expected: &[f64]) {
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-9 * b.abs()),
            "{found:?} is not {expected:?}"
        );
    }

    /// The expected figures are from `scipy.stats.ttest_ind(a, b, equal_var=False)` and its `confidence_interval`.
    #[test]
    fn welchs_test_equals_scipys() {
        for (a, b, expected) in [
            (
                series(5, 3, 17, 0.0),
                series(9, 5, 31, 1.0),
                [-1.7657343877059581, 0.10316556321700988, 4.723004631012823],
            ),
            (
                series(200, 7, 101, 0.0),
                series(120, 11, 53, 9.5),
                [2.313539710907618, 0.021330590211574827, 2.430751118553866],
            ),
            (series(2, 1, 7, 0.0), series(3, 1, 7, 0.0), [-0.8962581595302719, 0.4453375774262861, 2.2657763619070166]),
        ] {
            let test = welch(&Summary::of(a), &Summary::of(b)).unwrap();
            assert_near(&[test.statistic, test.p, test.margin], &expected);
        }
        let constant = |value| Summary::of([value; 3]);
        assert_eq!([0.1, 0.2].map(|other| welch(&constant(0.1), &constant(other)).unwrap().p), [1.0, 0.0]);
        assert_eq!(welch(&Summary::of([1.0]), &constant(1.0)), None);
    }

    /// The expected figures are from `scipy.stats.wilcoxon(differences)`.
    #[test]
    fn the_signed_rank_test_equals_scipys_with_ties_and_zeros() {
        for (differences, expected) in [
            (series(10, 37, 1009, -150.1), [16.0, 0.275390625]),
            (series(45, 37, 10007, -1700.1), [400.0, 0.18850185102246542]),
            (series(80, 37, 10007, -1700.1), [1061.0, 0.007337520255491523]),
            (series(12, 3, 7, -1.5), [13.0, 0.27734375]),
            (series(13, 5, 11, -1.2), [22.0, 0.102783203125]),
            (series(14, 3, 7, -1.5), [15.0, 0.18916127259520799]),
            (series(40, 3, 13, -2.0), [136.0, 0.0055976114587210956]),
            (series(300, 7, 23, -4.5), [6397.0, 4.596988378474868e-27]),
        ] {
            let test = wilcoxon(&differences).unwrap();
            assert_near(&[test.statistic, test.p], &expected);
        }
        assert_eq!(wilcoxon(&[0.0; 30]).unwrap().p, 1.0);
    }

    #[test]
    fn holms_correction_steps_down_and_never_reorders() {
        assert_near(&holm(&[0.01, 0.04, 0.03, 0.005, 0.9]), &[0.04, 0.09, 0.09, 0.025, 0.9]);
    }
}
