//! Comparing a director with baselines and with a search, on layouts that it was not trained on.

use levelwright_core::{Cancel, Stream};
use levelwright_learn::neat::Network;
use rayon::prelude::*;
use serde::Serialize;

use super::case::Case;
use crate::to_hundredths;

/// After each unit alone and each pair of units, a search tries this many changes to the best so far.
const HILL_CLIMB_STEPS: usize = 150;
/// With more spawn options than this, the search skips the pairs because there are too many.
const MAX_PAIRED: usize = 12;
/// Every wave is judged on this many runs that no search saw, so that no wave is picked for lucky rolls.
const RUNS: usize = 3;

/// The mean completion that each way of choosing waves reaches on the same layouts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Trial {
    pub layouts: usize,
    pub director: f64,
    pub even: f64,
    pub random: f64,
    /// The completion of the one set of priorities that does best over all these layouts.
    pub best_fixed: f64,
    /// The completion of the best wave that a search finds for each layout.
    pub search: f64,
}

impl Trial {
    pub(super) fn of(cases: &mut [Case], director: &Network, stream: Stream, cancel: &Cancel) -> Option<Self> {
        let options = director.outputs();
        let search = |(index, case): (usize, &mut Case)| {
            hill_climb(options, stream.nth(index), cancel, |priorities| case.tally(priorities).completion)
        };
        let searched: Vec<Vec<f32>> = cases.par_iter_mut().enumerate().map(search).collect::<Option<_>>()?;
        let fixed = best_fixed(cases, options, stream, cancel)?;
        let mean = |priorities: &(dyn Fn(usize, usize) -> Vec<f32> + Sync)| {
            let completion = |(index, case): (usize, &Case)| -> f64 {
                (1..=RUNS).map(|run| case.battle(&case.buy(&priorities(index, run)), run).finish().completion).sum()
            };
            let sums: Vec<f64> = cases.par_iter().enumerate().map(completion).collect();
            to_hundredths(sums.iter().sum::<f64>() / (cases.len() * RUNS) as f64)
        };
        let random = |index, run| {
            let mut stream = stream.nth(index).nth(run);
            (0..options).map(|_| stream.unit() as f32).collect()
        };
        Some(Self {
            layouts: cases.len(),
            director: mean(&|index, _| director.ask(cases[index].features.for_hardest(), &mut Vec::new()).to_vec()),
            even: mean(&|_, _| vec![1.0; options]),
            random: mean(&random),
            best_fixed: mean(&|_, _| fixed.clone()),
            search: mean(&|index, _| searched[index].clone()),
        })
    }

    /// Returns the director's gain over fixed priorities, in percent of the search's. It is `None` if that is under 1.
    pub fn gap_closed(&self) -> Option<f64> {
        let gap = self.search - self.best_fixed;
        (gap >= 1.0).then(|| to_hundredths(100.0 * (self.director - self.best_fixed) / gap))
    }
}

/// Returns the one set of priorities whose waves get furthest over all the cases.
pub(super) fn best_fixed(cases: &mut [Case], options: usize, stream: Stream, cancel: &Cancel) -> Option<Vec<f32>> {
    hill_climb(options, stream, cancel, |priorities| {
        cases.par_iter_mut().map(|case| case.tally(priorities).completion).collect::<Vec<f64>>().iter().sum()
    })
}

/// Returns the priorities with the highest score that hill climbing finds.
fn hill_climb(
    options: usize,
    mut stream: Stream,
    cancel: &Cancel,
    mut score: impl FnMut(&[f32]) -> f64,
) -> Option<Vec<f32>> {
    let mut best = (f64::MIN, vec![1.0; options]);
    let mut consider = |best: &mut (f64, Vec<f32>), priorities: Vec<f32>| {
        let score = (!cancel.is_cancelled()).then(|| score(&priorities))?;
        if score >= best.0 {
            *best = (score, priorities);
        }
        Some(())
    };
    for first in 0..options {
        let pairs = (first + 1..options)
            .filter(|_| options <= MAX_PAIRED)
            .flat_map(|second| [0.2, 0.5, 0.8].map(|share| (second, share)));
        for (second, share) in pairs.chain([(first, 0.0)]) {
            let mut priorities = vec![0.0; options];
            (priorities[second], priorities[first]) = (share, 1.0 - share);
            consider(&mut best, priorities)?;
        }
    }
    for _ in 0..HILL_CLIMB_STEPS {
        let (mut priorities, step) = (best.1.clone(), 0.5 * stream.unit() as f32);
        for _ in 0..=stream.below(2) {
            let priority = &mut priorities[stream.below(options as u64) as usize];
            *priority = (*priority + step * stream.signed()).clamp(0.0, 1.0);
        }
        consider(&mut best, priorities)?;
    }
    Some(best.1)
}
