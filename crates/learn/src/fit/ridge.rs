//! Linear regression on standardised inputs, with the penalty on its weights chosen by cross-validation.

use levelwright_core::Cancel;

use crate::Formula;

pub(super) const INNER_FOLDS: usize = 4;
/// The candidate penalties, per row. The first leaves next to nothing but the mean, and wins a tie.
const PENALTIES: [f64; 11] = [1e4, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-6];

/// The sums of the products of a constant, the inputs and the target, in that order. Only the lower half is kept.
#[derive(Clone)]
struct Moments(Vec<Vec<f64>>);

pub(super) fn fit(
    columns: &[Vec<f32>],
    targets: &[f64],
    rows: &[u32],
    fold_of: impl Fn(u32) -> usize,
    cancel: &Cancel,
) -> Formula {
    let mean = |value_of: &dyn Fn(usize) -> f64| {
        rows.iter().map(|&row| value_of(row as usize)).sum::<f64>() / rows.len() as f64
    };
    let standard = |column: &Vec<f32>| {
        let centre = mean(&|row| column[row].into());
        let deviation = mean(&|row| (f64::from(column[row]) - centre) * (f64::from(column[row]) - centre)).sqrt();
        (centre, if deviation > 1e-9 * centre.abs() { 1.0 / deviation } else { 0.0 })
    };
    let (scalings, middle): (Vec<(f64, f64)>, _) = (columns.iter().map(standard).collect(), mean(&|row| targets[row]));

    let empty = Moments((1..=columns.len() + 2).map(|length| vec![0.0; length]).collect());
    let (mut folds, mut terms) = (vec![empty.clone(); INNER_FOLDS], Vec::new());
    for &row in rows.iter().take_while(|_| !cancel.is_cancelled()) {
        let inputs = columns
            .iter()
            .zip(&scalings)
            .map(|(column, (centre, scale))| (f64::from(column[row as usize]) - centre) * scale);
        terms.clear();
        terms.extend([1.0].into_iter().chain(inputs).chain([targets[row as usize] - middle]));
        for (sums, one) in folds[fold_of(row)].0.iter_mut().zip(&terms) {
            sums.iter_mut().zip(&terms).for_each(|(sum, other)| *sum += one * other);
        }
    }
    let all = folds.iter().fold(empty, |all, fold| all.plus(fold, 1.0));
    let error = |penalty: f64| {
        folds.iter().map(|fold| fold.squared_error(&all.clone().plus(fold, -1.0).solve(penalty))).sum::<f64>()
    };
    let scored = PENALTIES.map(|penalty| (penalty, error(penalty)));
    let solution = all.solve(scored.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(1.0, |(penalty, _)| penalty));

    let weights: Vec<f64> = solution[1..].iter().zip(&scalings).map(|(weight, (_, scale))| weight * scale).collect();
    let at_centre: f64 = weights.iter().zip(&scalings).map(|(weight, (centre, _))| weight * centre).sum();
    Formula { constant: middle + solution[0] - at_centre, weights, ..Formula::default() }
}

impl Moments {
    fn plus(mut self, other: &Self, sign: f64) -> Self {
        self.0.iter_mut().flatten().zip(other.0.iter().flatten()).for_each(|(own, other)| *own += sign * other);
        self
    }

    /// Solves for the constant and the weights by Cholesky's method. Factoring the target's row does the forward pass.
    fn solve(&self, penalty: f64) -> Vec<f64> {
        let (mut lower, count, rows) = (self.0.clone(), self.0.len() - 1, self.0[0][0].max(1.0));
        for row in 0..=count {
            for column in 0..=row.min(count - 1) {
                let rest = lower[row][column]
                    - lower[row][..column].iter().zip(&lower[column]).map(|(a, b)| a * b).sum::<f64>();
                lower[row][column] = match row {
                    _ if row != column => rest / lower[column][column],
                    0 => rows.sqrt(),
                    _ => (rest.max(0.0) + penalty * rows).sqrt(),
                };
            }
        }
        let mut solution = lower[count][..count].to_vec();
        for row in (0..count).rev() {
            solution[row] = (solution[row]
                - (row + 1..count).map(|later| lower[later][row] * solution[later]).sum::<f64>())
                / lower[row][row];
        }
        solution
    }

    fn squared_error(&self, solution: &[f64]) -> f64 {
        let factor = |term: usize| solution.get(term).copied().unwrap_or(-1.0);
        let entries = self
            .0
            .iter()
            .enumerate()
            .flat_map(|(row, sums)| sums.iter().enumerate().map(move |(column, sum)| (row, column, sum)));
        entries
            .map(|(row, column, sum)| sum * factor(row) * factor(column) * if row == column { 1.0 } else { 2.0 })
            .sum()
    }
}
