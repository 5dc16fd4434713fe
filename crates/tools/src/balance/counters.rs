//! Finds the opponents against which a row does better or worse than its strength and theirs would have it.

use serde::Serialize;

use super::estimate::{Confidence, ERROR_RATE, Estimate, mean};
use super::rounds::Rounds;
use super::{FAIR_BAND, RowWorth, Verdict};

/// A pairing whose whole interval lies on one side of 1, and whose factor lies outside the fair band.
#[derive(Clone, Debug, Serialize)]
pub struct Counter {
    pub row: String,
    pub opponent: String,
    /// The row's share of the table's strength against this opponent, divided by its mean share over the opponents.
    pub factor: Estimate,
}

impl Counter {
    pub fn favours_row(&self) -> bool {
        self.factor.value > 1.0
    }

    pub fn sentence(&self) -> String {
        let Self { row, opponent, factor } = self;
        match self.favours_row() {
            true => format!(
                "{row} counters {opponent}: next to the other rows, it does {:.1} times as well there as usual.",
                factor.value
            ),
            false if factor.value < 0.05 => format!("{opponent} counters {row}, which does next to nothing there."),
            false => format!(
                "{opponent} counters {row}: next to the other rows, {row} does {:.0}% as well there as usual.",
                100.0 * factor.value
            ),
        }
    }
}

/// Lists the counters, with the most marked first.
pub(super) fn counters(rounds: &Rounds, rows: &[RowWorth], opponents: &[String]) -> Vec<Counter> {
    let counts = |row: &RowWorth| {
        row.verdict.is_some_and(|verdict| verdict != Verdict::NeverMatters) && row.against.len() == opponents.len()
    };
    let counted: Vec<usize> = (0..rows.len()).filter(|&row| counts(&rows[row])).collect();
    let totals: Vec<Vec<f64>> =
        (0..opponents.len()).map(|opponent| summed(counted.iter().map(|&row| rounds.against(row, opponent)))).collect();
    let met: Vec<usize> = (0..opponents.len()).filter(|&opponent| mean(&totals[opponent]) > 0.0).collect();
    let confidence = Confidence::new(rounds.count(), ERROR_RATE / (counted.len() * met.len()).max(1) as f64);

    let mut counters = Vec::new();
    for &row in &counted {
        // Each share is linearised about its mean, so that it has one value in each round.
        let share = |&opponent: &usize| -> Vec<f64> {
            let (own, total) = (rounds.against(row, opponent), &totals[opponent]);
            let (mean_total, share) = (mean(total), mean(&own) / mean(total));
            own.iter().zip(total).map(|(own, total)| share + (own - share * total) / mean_total).collect()
        };
        let shares: Vec<Vec<f64>> = met.iter().map(share).collect();
        let usual: Vec<f64> = summed(shares.iter().cloned()).into_iter().map(|sum| sum / met.len() as f64).collect();
        for (&opponent, share) in met.iter().zip(&shares) {
            let is_marked =
                |factor: &Estimate| !FAIR_BAND.contains(factor.value) && (factor.value - 1.0).abs() > factor.margin;
            // A row that does worse here than it does elsewhere, and worse than the others do, counters nothing, whatever
            // its share. The same holds the other way round.
            let own = &rows[row].against;
            let standards = [mean(own), mean(&totals[opponent]) / counted.len() as f64];
            let is_plain = |factor: &Estimate| {
                standards.iter().any(|&standard| (own[opponent] > standard) == (factor.value > 1.0))
            };
            let factor = confidence.ratio(share, &usual).filter(is_marked).filter(is_plain);
            counters.extend(factor.map(|factor| Counter {
                row: rows[row].name.clone(),
                opponent: opponents[opponent].clone(),
                factor,
            }));
        }
    }
    let size = |counter: &Counter| libm::log(counter.factor.value.max(0.1)).abs();
    counters.sort_by(|a, b| size(b).total_cmp(&size(a)));
    counters
}

fn summed(series: impl Iterator<Item = Vec<f64>>) -> Vec<f64> {
    series.reduce(|sums, next| sums.iter().zip(next).map(|(sum, next)| sum + next).collect()).unwrap_or_default()
}
