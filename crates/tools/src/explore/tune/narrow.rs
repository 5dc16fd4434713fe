//! Tightens ranges whose levels lie around a band but spill over both its ends.
//!
//! A range's low and high values then do equally badly, so the rounds of the range search see no trend to follow. This
//! search looks for a spot where the levels vary less, and then tries halves and shifts of each range.

use levelwright_core::{Error, Range};
use levelwright_learn::stats::correlation;

use super::Target;
use super::tuner::{Candidate, MIN_KEPT_HIT_RATE, Tuner};
use crate::explore::{Seeds, Variable};

const BUDGET_SHARE: f64 = 1.0;
/// Under this hit rate the levels are not around the bands at all.
const MIN_HIT_RATE: f64 = 0.3;
/// Only this many parameters are tried, which are those that bear most on the targets.
const MAX_PARAMS: usize = 8;
/// Spots are sought around the hits among this many sets of levels, from ranges that are three times as wide.
const SCOUTING_SETS: u32 = 3;
const SCOUTING_SEEDS: u32 = 0x6000_0000;
/// A spot's ranges are this share as wide as they were. That costs variety, so it must cut the loss to `SPOT_GAIN`.
const SPOT_WIDTH: f64 = 0.2;
const SPOT_GAIN: f64 = 0.7;
/// The best third of the spots goes on to each next heat, which has three times the levels.
const HEATS: u32 = 3;
/// Each trial's new ends, as shares of the way from the range's low end to its high end.
const TRIALS: [[f64; 2]; 5] = [[0.25, 0.75], [0.5, 1.0], [0.0, 0.5], [0.5, 1.5], [-0.5, 0.5]];

impl Tuner<'_> {
    pub fn narrow_ranges(&mut self, mut best: Candidate) -> Result<Candidate, Error> {
        let has_bands = self.request.targets.iter().any(|target| !target.is_mean);
        if !has_bands || self.favoured.is_some() || !(MIN_HIT_RATE..MIN_KEPT_HIT_RATE).contains(&best.hit_rate) {
            return Ok(best);
        }
        let (limit, params) = (self.limit(BUDGET_SHARE), self.weightiest_params(&best));
        let spot = self.best_spot(&best, &params, limit)?;
        best = spot.filter(|spot| spot.loss < SPOT_GAIN * best.loss).unwrap_or(best);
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

    /// Races narrow ranges around the values of levels that met the targets, by successive halving.
    fn best_spot(&mut self, best: &Candidate, params: &[usize], limit: usize) -> Result<Option<Candidate>, Error> {
        let wide = params
            .iter()
            .fold(best.region.clone(), |region, &index| region.with_part(&self.variables, index, [-1.0, 2.0]));
        let (scouted, mut spots) = (wide.applied(&best.recipe, &self.variables)?, Vec::new());
        for set in 0..SCOUTING_SETS {
            if !self.has_room(limit) {
                return Ok(None);
            }
            let set = self.draw(&scouted, SCOUTING_SEEDS + set * self.levels)?;
            let hits = set
                .levels
                .iter()
                .filter(|level| !level.is_flagged && Target::are_all_hit(&self.request.targets, &level.readings));
            spots.extend(hits.map(|level| best.region.around(&self.variables, params, &level.values, SPOT_WIDTH)));
        }
        spots.truncate(self.levels as usize / 2);
        for heat in (0..HEATS).rev() {
            let seeds = Seeds {
                first: SCOUTING_SEEDS.wrapping_add(self.request.seed),
                count: (self.levels / 2 / 3_u32.pow(heat)).max(2),
            };
            let mut ranked = Vec::new();
            for region in spots {
                if !self.has_room(limit) {
                    return Ok(None);
                }
                let recipe = region.applied(&best.recipe, &self.variables)?;
                let set = self.judge.draw_for_search(&recipe, seeds)?;
                self.evaluations += seeds.count as usize;
                ranked.push(self.candidate(region, recipe, set.into()));
            }
            ranked.sort_by(|a, b| a.loss.total_cmp(&b.loss));
            spots = ranked.iter().take(ranked.len().div_ceil(3)).map(|spot| spot.region.clone()).collect();
        }
        spots.into_iter().next().map_or(Ok(None), |region| self.evaluate(best, region))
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
