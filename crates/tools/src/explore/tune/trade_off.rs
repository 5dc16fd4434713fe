//! Finds the trade-off between targets that cannot all be met.

use levelwright_core::Error;

use super::measure::LevelSet;
use super::tuner::{Candidate, Tuner};
use super::{Standing, Target, Tuned};

/// At most this many missed targets get a search of their own.
const MAX_FAVOURED: usize = 4;
/// Two points count as equal on a target within this much hit rate, or this many spreads of its mean.
const TOLERANCE: f64 = 0.04;

impl Tuner<'_> {
    /// Returns the points that no other beats on every target. They come from the balanced result, a search that
    /// favours each missed target, and the recipes halfway to those.
    pub fn trade_offs(&mut self, best: &Candidate, balanced: &Tuned, before: &LevelSet) -> Result<Vec<Tuned>, Error> {
        let standings = balanced.targets.iter().zip(&balanced.after.standings).enumerate();
        let missed = standings.filter(|(_, (target, standing))| !target.is_met(standing)).map(|(index, _)| index);
        let mut points = vec![balanced.clone()];
        for index in missed.take(MAX_FAVOURED) {
            if !self.has_room(usize::MAX) {
                break;
            }
            self.favoured = Some(index);
            let from = self.candidate(best.region.clone(), best.recipe.clone(), best.set.clone());
            let favouring = self.solve(from)?;
            self.favoured = None;
            if favouring.region == best.region {
                continue;
            }
            points.push(self.confirm(&favouring, before)?);
            if points.last().is_some_and(Tuned::is_reached) {
                break;
            }
            if let Some(halfway) = self.evaluate(best, best.region.toward(&favouring.region, 0.5))? {
                points.push(self.confirm(&halfway, before)?);
            }
        }

        let covers = |one: &Tuned, other: &Tuned| {
            let mut pairs = self.attainments(one).into_iter().zip(self.attainments(other));
            !other.outranks(one) && pairs.all(|(own, other)| own >= other - TOLERANCE)
        };
        let mut front: Vec<Tuned> = Vec::new();
        for point in points {
            if !front.iter().any(|kept| covers(kept, &point)) {
                front.retain(|kept| !covers(&point, kept));
                front.push(point);
            }
        }
        front.sort_by(|a, b| self.attainments(b)[0].total_cmp(&self.attainments(a)[0]));
        Ok(front)
    }

    /// Returns how well each target is served. It is 1 for a mean in its band, or when every level is in the band.
    fn attainments(&self, tuned: &Tuned) -> Vec<f64> {
        let standings = tuned.targets.iter().zip(&tuned.after.standings).zip(&self.scales);
        let attainment = |((target, standing), &scale): ((&Target, &Standing), &f64)| {
            if target.is_mean { 1.0 - target.miss(standing.mean, scale) } else { standing.hit_rate }
        };
        standings.map(attainment).collect()
    }
}
