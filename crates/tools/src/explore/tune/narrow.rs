//! Tightens ranges whose levels lie around a band but spill over both its ends.
//!
//! A range's low and high values then do equally badly, so the rounds of the range search see no trend to follow. This
//! search tries halves and shifts of each range instead, and keeps whatever helps.

use levelwright_core::{Error, Range};
use levelwright_learn::stats::correlation;

use super::tuner::{Candidate, MIN_KEPT_HIT_RATE, Tuner};
use crate::explore::Variable;

const BUDGET_SHARE: f64 = 1.0;
/// Under this hit rate the levels are not around the bands at all.
const MIN_HIT_RATE: f64 = 0.3;
/// Only this many parameters are tried, which are those that bear most on the targets.
const MAX_PARAMS: usize = 8;
/// Each trial's new ends, as shares of the way from the range's low end to its high end.
const TRIALS: [[f64; 2]; 5] = [[0.25, 0.75], [0.5, 1.0], [0.0, 0.5], [0.5, 1.5], [-0.5, 0.5]];

impl Tuner<'_> {
    pub fn narrow_ranges(&mut self, mut best: Candidate) -> Result<Candidate, Error> {
        let has_bands = self.request.targets.iter().any(|target| !target.is_mean);
        if !has_bands || self.favoured.is_some() || !(MIN_HIT_RATE..MIN_KEPT_HIT_RATE).contains(&best.hit_rate) {
            return Ok(best);
        }
        let (limit, params) = (self.limit(BUDGET_SHARE), self.weightiest_params(&best));
        loop {
            let before = best.loss;
            for &index in &params {
                let from = best.clone();
                for ends in TRIALS {
                    if best.is_reached() || !self.has_room(limit) {
                        return Ok(best);
                    }
                    let tried = self.evaluate(&from, from.region.with_part(&self.variables, index, ends))?;
                    best = tried.filter(|tried| tried.loss < 0.97 * best.loss).unwrap_or(best);
                }
            }
            if best.loss == before {
                return Ok(best);
            }
        }
    }

    /// Returns the indices of the variables to try. Those that have moved come first, since a range of one value
    /// shows no correlation however much it matters.
    fn weightiest_params(&self, best: &Candidate) -> Vec<usize> {
        let moved = best.region.moved(&self.variables);
        let weight = |index: usize| {
            let (Variable::Param(param), Range::Span(_)) =
                (self.variables[index].variable, self.variables[index].start)
            else {
                return None;
            };
            let with = |target: usize| {
                correlation(best.set.levels.iter().map(|level| [level.values[param].as_f64(), level.readings[target]]))
            };
            let strongest = (0..self.request.targets.len()).filter_map(with).map(f64::abs).fold(0.0, f64::max);
            Some((index, strongest + f64::from(moved.contains(&index))))
        };
        let mut weights: Vec<(usize, f64)> =
            (0..self.variables.len()).filter_map(weight).filter(|&(_, weight)| weight > 0.0).collect();
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        weights.into_iter().take(MAX_PARAMS).map(|(index, _)| index).collect()
    }
}
