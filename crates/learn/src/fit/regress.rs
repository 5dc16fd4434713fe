//! Linear, random-forest and boosted regression, each scored on held-out groups of rows.

use levelwright_core::{Cancel, Stream};
use rayon::prelude::*;

use super::grow::weak_tree;
use super::ridge;
use super::validate::{FOLDS, folds_of};
use crate::stats::r_squared;
use crate::{Binned, Formula, Learner, Method, Targets};

const BOOST_RATE: f64 = 0.1;
const BOOST_DEPTH: usize = 3;
const MAX_ROUNDS: usize = 400;
/// Boosting stops once this many rounds have not lowered the error on the validation rows.
const PATIENCE: usize = 25;
/// More rows than this would only make each round slower.
const MAX_SAMPLED_ROWS: usize = 10_000;

pub struct Examples<'a> {
    /// There is one column for each input. Each is as long as `targets`, and its values are finite.
    columns: &'a [Vec<f32>],
    binned: Binned,
    targets: &'a [f64],
    /// The group of each row, numbered from 0. There are at least as many groups as folds.
    groups: &'a [u32],
}

impl<'a> Examples<'a> {
    pub fn new(columns: &'a [Vec<f32>], targets: &'a [f64], groups: &'a [u32]) -> Self {
        Self { columns, binned: Binned::of(columns), targets, groups }
    }

    pub fn fit(&self, method: Method, cancel: &Cancel) -> Formula {
        self.fit_rows(method, &(0..self.targets.len() as u32).collect::<Vec<_>>(), cancel)
    }

    /// Returns the cross-validated R², in which each row is predicted by a fit that saw no row of its group.
    pub fn held_out_r2(&self, method: Method, cancel: &Cancel) -> f64 {
        let folds = folds_of(self.groups.iter().max().map_or(0, |&last| last as usize + 1));
        let (fold_of, rows) = (|row: u32| folds[self.groups[row as usize] as usize], 0..self.targets.len() as u32);
        let fit =
            |fold| self.fit_rows(method, &rows.clone().filter(|&row| fold_of(row) != fold).collect::<Vec<_>>(), cancel);
        let formulas: Vec<Formula> = (0..FOLDS).into_par_iter().map(fit).collect();
        let predicted: Vec<f64> = rows
            .clone()
            .into_par_iter()
            .map(|row| formulas[fold_of(row)].predict(|input| self.value(row, input)))
            .collect();
        r_squared(self.targets, predicted)
    }

    fn value(&self, row: u32, input: usize) -> f64 {
        self.columns[input][row as usize].into()
    }

    fn fit_rows(&self, method: Method, rows: &[u32], cancel: &Cancel) -> Formula {
        let mean = rows.iter().map(|&row| self.targets[row as usize]).sum::<f64>() / rows.len() as f64;
        let residuals = || self.targets.iter().map(|target| target - mean).collect::<Vec<f64>>();
        match method {
            Method::Linear => ridge::fit(self.columns, self.targets, rows, |row| self.inner_fold(row), cancel),
            Method::Forest => {
                let trees = Learner::Forest.fit(&self.binned, Targets::Numbers(&residuals()), rows, cancel);
                Formula { constant: mean, tree_weight: 1.0 / trees.len() as f64, trees, ..Formula::default() }
            }
            Method::Boosted => {
                let (validation, training): (Vec<u32>, Vec<u32>) =
                    rows.iter().partition(|&&row| self.inner_fold(row) == 0);
                let rounds = self.boost(residuals(), &training, &validation, MAX_ROUNDS, cancel).len();
                Formula {
                    constant: mean,
                    tree_weight: BOOST_RATE,
                    trees: self.boost(residuals(), rows, &[], rounds, cancel),
                    ..Formula::default()
                }
            }
        }
    }

    /// Returns a row's fold in the inner cross-validation, which tunes a fit without seeing the held-out rows.
    fn inner_fold(&self, row: u32) -> usize {
        self.groups[row as usize] as usize % ridge::INNER_FOLDS
    }

    /// Fits boosted trees. Given `validation` rows, it keeps only the trees up to the last that lowered their error.
    fn boost(
        &self,
        mut residuals: Vec<f64>,
        rows: &[u32],
        validation: &[u32],
        rounds: usize,
        cancel: &Cancel,
    ) -> Vec<crate::Tree> {
        // Rows beyond these would hardly change a round, and would cost as much to keep up to date.
        let thinned =
            |rows: &[u32]| rows.iter().copied().step_by(rows.len() / (5 * MAX_SAMPLED_ROWS) + 1).collect::<Vec<u32>>();
        let (rows, validation) = (thinned(rows), thinned(validation));
        let error = |residuals: &[f64]| {
            validation.iter().map(|&row| residuals[row as usize] * residuals[row as usize]).sum::<f64>()
        };
        let (mut trees, mut useful, mut least_error) = (Vec::new(), 0, error(&residuals));
        let (mut stream, share) = (Stream::new(0), (MAX_SAMPLED_ROWS as f64 / rows.len() as f64).min(0.8));
        while trees.len() < rounds.min(useful + PATIENCE) && !cancel.is_cancelled() {
            let mut drawn: Vec<u32> = rows.iter().copied().filter(|_| stream.chance(share)).collect();
            if drawn.is_empty() {
                break;
            }
            let tree = weak_tree(&self.binned, &residuals, &mut drawn, BOOST_DEPTH, cancel);
            for &row in rows.iter().chain(&validation) {
                residuals[row as usize] -= BOOST_RATE * tree.predict(|input| self.value(row, input)).sum::<f64>();
            }
            trees.push(tree);
            if validation.is_empty() || error(&residuals) < least_error {
                (useful, least_error) = (trees.len(), error(&residuals));
            }
        }
        trees.truncate(useful);
        trees
    }
}
