//! Holding a director against baselines and against search, on layouts that it was not trained on.

use levelwright_core::{Cancel, Stream};
use levelwright_learn::neat::Network;
use rayon::prelude::*;
use serde::Serialize;

use super::case::Case;
use crate::tidy;

/// After each unit alone and each pair of units, a search tries this many changes to the best so far.
const CLIMBS: usize = 150;
/// With more units than this, pairs would be too many.
const MOST_PAIRED: usize = 12;
/// Every wave is judged on runs that no search saw, so that none is picked for its luck.
const RUNS: usize = 3;

/// Each is a mean completion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Trial {
    pub layouts: usize,
    pub director: f64,
    pub even: f64,
    pub random: f64,
    /// Of the one set of priorities that does best on these very layouts.
    pub best_fixed: f64,
    /// Of the best wave that a search finds for each layout.
    pub search: f64,
}

impl Trial {
    pub(super) fn of(cases: &mut [Case], director: &Network, stream: Stream, cancel: &Cancel) -> Option<Self> {
        let offers = director.outputs();
        let search = |(place, case): (usize, &mut Case)| {
            climb(offers, stream.nth(place), cancel, |priorities| case.tally(priorities).completion)
        };
        let searched: Vec<Vec<f32>> = cases.par_iter_mut().enumerate().map(search).collect::<Option<_>>()?;
        let fixed = climb(offers, stream, cancel, |priorities| {
            cases.par_iter_mut().map(|case| case.tally(priorities).completion).collect::<Vec<f64>>().iter().sum()
        })?;
        let mean = |priorities: &(dyn Fn(usize, usize) -> Vec<f32> + Sync)| {
            let completion = |(place, case): (usize, &Case)| -> f64 {
                (1..=RUNS).map(|run| case.battle(&case.buy(&priorities(place, run)), run).finish().completion).sum()
            };
            let sums: Vec<f64> = cases.par_iter().enumerate().map(completion).collect();
            tidy(sums.iter().sum::<f64>() / (cases.len() * RUNS) as f64)
        };
        let random = |place, run| {
            let mut stream = stream.nth(place).nth(run);
            (0..offers).map(|_| stream.unit() as f32).collect()
        };
        Some(Self {
            layouts: cases.len(),
            director: mean(&|place, _| director.ask(cases[place].view.for_hardest(), &mut Vec::new()).to_vec()),
            even: mean(&|_, _| vec![1.0; offers]),
            random: mean(&random),
            best_fixed: mean(&|_, _| fixed.clone()),
            search: mean(&|place, _| searched[place].clone()),
        })
    }

    /// In percent, of what search gains over fixed priorities. `None` if that is under a point.
    pub fn gap_closed(&self) -> Option<f64> {
        let gap = self.search - self.best_fixed;
        (gap >= 1.0).then(|| tidy(100.0 * (self.director - self.best_fixed) / gap))
    }
}

/// The priorities with the highest score that it finds.
fn climb(offers: usize, mut stream: Stream, cancel: &Cancel, mut score: impl FnMut(&[f32]) -> f64) -> Option<Vec<f32>> {
    let mut best = (f64::MIN, vec![1.0; offers]);
    let mut offer = |best: &mut (f64, Vec<f32>), priorities: Vec<f32>| {
        let score = (!cancel.is_cancelled()).then(|| score(&priorities))?;
        if score >= best.0 {
            *best = (score, priorities);
        }
        Some(())
    };
    for first in 0..offers {
        let pairs = (first + 1..offers)
            .filter(|_| offers <= MOST_PAIRED)
            .flat_map(|second| [0.2, 0.5, 0.8].map(|share| (second, share)));
        for (second, share) in pairs.chain([(first, 0.0)]) {
            let mut priorities = vec![0.0; offers];
            (priorities[second], priorities[first]) = (share, 1.0 - share);
            offer(&mut best, priorities)?;
        }
    }
    for _ in 0..CLIMBS {
        let (mut priorities, step) = (best.1.clone(), 0.5 * stream.unit() as f32);
        for _ in 0..=stream.below(2) {
            let priority = &mut priorities[stream.below(offers as u64) as usize];
            *priority = (*priority + step * stream.signed()).clamp(0.0, 1.0);
        }
        offer(&mut best, priorities)?;
    }
    Some(best.1)
}
