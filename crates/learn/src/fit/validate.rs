//! Cross-validation in which a group of rows is never on both sides.

use levelwright_core::{Cancel, Stream};
use rayon::prelude::*;

use crate::{Binned, Learner, Targets, mean_prediction};

pub(super) const FOLDS: usize = 5;

/// Predicts each row with trees that saw no row of its group. Groups are numbered from 0, and there are at least two.
pub fn held_out<const N: usize>(
    learner: Learner,
    data: &Binned,
    targets: Targets,
    groups: &[u32],
    cancel: &Cancel,
) -> Vec<[f64; N]> {
    let folds = folds_of(groups.iter().max().map_or(0, |&last| last as usize + 1));
    let fold_of = |row: u32| folds[groups[row as usize] as usize];
    let rows = 0..groups.len() as u32;
    let fit = |fold| {
        learner.fit(data, targets, &rows.clone().filter(|&row| fold_of(row) != fold).collect::<Vec<_>>(), cancel)
    };
    let models: Vec<_> = (0..FOLDS).into_par_iter().map(fit).collect();
    rows.clone()
        .into_par_iter()
        .map(|row| mean_prediction(&models[fold_of(row)], |input| data.value(row, input)))
        .collect()
}

/// Assigns each group a fold at random, so that the folds are equally large and ignore the order of the file.
pub(super) fn folds_of(groups: usize) -> Vec<usize> {
    let (mut folds, mut stream): (Vec<usize>, _) = ((0..groups).map(|group| group % FOLDS).collect(), Stream::new(0));
    for index in (1..groups).rev() {
        folds.swap(index, stream.below(index as u64 + 1) as usize);
    }
    folds
}
