//! Moves the parameters' ranges. Each round draws levels, finds which parameters set the better ones apart, and moves
//! only those.

use levelwright_core::Error;
use levelwright_learn::stats::ranks;

use super::Score;
use super::measure::LevelSet;
use super::region::Example;
use super::tuner::{Candidate, Tuner};
use crate::explore::Variable;

/// These shares of the budget go to the rounds, and to pushing their moves further.
const ROUNDS_SHARE: f64 = 0.75;
const PUSH_SHARE: f64 = 0.35;
/// The rounds end after this many in a row without improvement.
const PATIENCE: usize = 7;
/// The training seeds lie far from both the scoring and the confirming seeds.
const TRAINING_SEEDS: u32 = 0x5000_0000;

impl Tuner<'_> {
    pub fn search_ranges(&mut self, mut best: Candidate) -> Result<Candidate, Error> {
        if !self.variables.iter().any(|free| matches!(free.variable, Variable::Param(_))) {
            return Ok(best);
        }
        let (limit, mut stalls) = (self.limit(ROUNDS_SHARE), 0);
        while !best.is_reached() && stalls < PATIENCE && self.has_room(limit + 1) {
            // Far from the targets, the search looks beyond the ranges. Near them it narrows, unless it has stalled.
            let is_far = best.hit_rate < 0.3 || !best.has_means;
            let reach = if is_far == (stalls % 3 == 2) { 0.0 } else { 0.15 * (1 + stalls) as f64 };
            let tried = if reach > 0.0 { best.region.widened(&self.variables, reach) } else { best.region.clone() };
            let first_seed = TRAINING_SEEDS.wrapping_add(self.evaluations as u32);
            let set = self.draw(&tried.applied(&best.recipe, &self.variables)?, first_seed)?;
            let share = if is_far { 0.2 } else { (set.score.hit_rate - 0.25).clamp(0.2, 0.6) };
            let fitted = best.region.fitted(&self.variables, &self.examples(&set, &best.set.score), share);
            stalls += 1;
            for step in [1.0, 0.4] {
                let candidate = self.evaluate(&best, best.region.toward(&fitted, step))?;
                if let Some(candidate) = candidate.filter(|candidate| candidate.loss < best.loss) {
                    stalls = if candidate.loss < 0.98 * best.loss { 0 } else { stalls };
                    best = candidate;
                    break;
                }
            }
        }
        let pushed = self.push_moves(best)?;
        self.squeeze_moves(pushed)
    }

    /// A push ends when a range's leading end meets its bound. If a mean is still missed, this brings the other end
    /// after it, and so narrows the range.
    pub fn squeeze_moves(&mut self, mut best: Candidate) -> Result<Candidate, Error> {
        let limit = self.limit(PUSH_SHARE);
        for index in best.region.moved(&self.variables).into_iter().rev() {
            if best.has_means || !self.has_room(limit) {
                break;
            }
            let Some(sign) = best.region.0[index].heading(&self.variables[index]) else { continue };
            let ends = |step: f64| if sign > 0.0 { [step, 1.0] } else { [0.0, 1.0 - step] };
            let squeezed =
                self.search_along(&best, |variables, step| best.region.with_part(variables, index, ends(step)))?;
            best = Some(squeezed).filter(|squeezed| squeezed.loss < 0.98 * best.loss).unwrap_or(best);
        }
        Ok(best)
    }

    /// Returns the count of evaluations at which a stage that may use `share` of the budget has to stop.
    pub fn limit(&self, share: f64) -> usize {
        self.evaluations + (share * self.budget as f64) as usize
    }

    /// Pushes each moved range further the same way, the largest move first. One noisy set of levels often fails to
    /// show that a parameter still matters, while the scoring seeds do show it.
    pub fn push_moves(&mut self, mut best: Candidate) -> Result<Candidate, Error> {
        let limit = self.limit(PUSH_SHARE);
        for index in best.region.moved(&self.variables).into_iter().rev() {
            if best.is_reached() || !self.has_room(limit) {
                break;
            }
            if let Some(sign) = best.region.0[index].heading(&self.variables[index]) {
                best = Some(self.search_line(&best, &[(index, sign)])?)
                    .filter(|pushed| pushed.loss < 0.98 * best.loss)
                    .unwrap_or(best);
            }
        }
        Ok(best)
    }

    /// Gives each level a merit, which is its rank on the bands plus its rank on each mean that has to move.
    fn examples<'s>(&self, set: &'s LevelSet, score: &Score) -> Vec<Example<'s>> {
        let targets = || self.request.targets.iter().enumerate();
        let ranked = |merit: &dyn Fn(&[f64]) -> f64| {
            // A missing value ranks last.
            let merits = set.levels.iter().map(|level| merit(&level.readings).max(f64::NEG_INFINITY));
            ranks(&merits.collect::<Vec<_>>())
        };
        let depths = |readings: &[f64]| {
            let depths = targets()
                .filter(|(_, target)| !target.is_mean)
                .map(|(index, target)| (self.weight(index), target.depth(readings[index]) / self.scales[index]));
            // Every miss counts, and among the hits only the one that is nearest to missing counts.
            let nearest =
                depths.clone().filter(|&(weight, _)| weight == 1.0).map(|(_, depth)| depth).fold(1e9, f64::min);
            depths.map(|(weight, depth)| weight * depth.min(0.0)).sum::<f64>() + nearest
        };
        let band_weights = targets().filter(|(_, target)| !target.is_mean).map(|(index, _)| self.weight(index));
        let band_weight = band_weights.fold(0.0, f64::max);
        let mut merits: Vec<f64> = ranked(&depths).into_iter().map(|rank| band_weight * rank).collect();
        for (index, _) in targets().filter(|(_, target)| target.is_mean) {
            let pull = self.gap(index, score);
            let pulled = ranked(&|readings| pull * readings[index] + 0.0);
            merits.iter_mut().zip(pulled).for_each(|(merit, rank)| *merit += self.weight(index) * rank);
        }
        set.levels
            .iter()
            .zip(merits)
            .map(|(level, merit)| Example { values: &level.values, merit: if level.is_flagged { 0.0 } else { merit } })
            .collect()
    }
}
