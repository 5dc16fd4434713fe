//! Undoes the moves that the targets do not need, and shortens the rest.

use levelwright_core::Error;

use super::tuner::{Candidate, MIN_KEPT_HIT_RATE, Tuner};

/// Undoing may use this share of the budget, or this many sets of levels if that is more.
const BUDGET_SHARE: f64 = 0.5;
const MIN_SETS: usize = 16;
/// While a target is missed, undoing may raise the loss by this much in all.
const SPARE_LOSS: f64 = 0.015;
/// With more moves than this, they are undone in groups first.
const MAX_SINGLE_MOVES: usize = 6;

impl Tuner<'_> {
    pub fn simplify(&mut self, mut best: Candidate) -> Result<Candidate, Error> {
        let (least, most_loss) = (MIN_KEPT_HIT_RATE.min(best.hit_rate - 0.01), best.loss + SPARE_LOSS);
        let is_reached = best.has_means && best.hit_rate >= MIN_KEPT_HIT_RATE && self.favoured.is_none();
        let holds = |candidate: &Candidate| {
            candidate.hit_rate >= least && if is_reached { candidate.has_means } else { candidate.loss <= most_loss }
        };
        let limit = self.limit(BUDGET_SHARE).max(self.evaluations + MIN_SETS * self.levels as usize);
        let undo = |tuner: &mut Self, best: &mut Candidate, indices: &[usize], share: f64| {
            let mut region = best.region.clone();
            indices.iter().for_each(|&index| region.0[index] = region.0[index].toward(tuner.start.0[index], share));
            if tuner.has_room(limit)
                && let Some(candidate) = tuner.evaluate(best, region)?.filter(holds)
            {
                *best = candidate;
            }
            Ok::<_, Error>(())
        };

        // The smallest moves are the likeliest to be needless, so they go first.
        let moved = best.region.moved(&self.variables);
        if moved.len() > MAX_SINGLE_MOVES {
            for group in moved.chunks(moved.len().div_ceil(4)) {
                undo(self, &mut best, group, 1.0)?;
            }
        }
        for share in [1.0, 0.5, 0.25] {
            for index in best.region.moved(&self.variables) {
                undo(self, &mut best, &[index], share)?;
            }
        }
        Ok(best)
    }
}
