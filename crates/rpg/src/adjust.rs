//! Difficulty adjustment: easing the same enemies after losses, and scaling them toward a target win rate.

use super::params::{Adjustment, Easing};
use super::stats::MAX_BASE;
use super::{Logs, Npc, Stats};

/// A strength is the sum of an enemy's base stats divided by the sum of the player's.
const FIRST_STRENGTH: f64 = 0.5;
const WEAKEST: f64 = 0.02;
const STRONGEST: f64 = 8.0;
/// Below this strength effort values shrink too, since they would outweigh the base stats.
const FULL_EFFORT_FROM: f64 = 0.4;
/// The steps below are natural logarithms of a change in strength.
const SEARCH_STEP: f64 = 0.2;
const FIRST_STEP: f64 = 0.5;
const MIN_STEP: f64 = 0.25;

impl Easing {
    pub fn formula(self, x: u32) -> String {
        match self {
            Self::Paper => format!("{x}^(n-1)"),
            Self::Linear => format!("{x}·n"),
            Self::Power => format!("{x}^n"),
        }
    }

    /// Returns what each stat loses after the `loss`-th loss in a row, counting from 1.
    fn amount(self, x: u32, loss: u32) -> u32 {
        match self {
            Self::Paper => x.saturating_pow(loss - 1),
            Self::Linear => x.saturating_mul(loss),
            Self::Power => x.saturating_pow(loss),
        }
    }
}

impl Adjustment {
    /// Turns an NPC as the grammar drew it into the one that the player meets.
    pub fn apply(self, npc: &mut Npc, logs: &Logs) {
        if self.target_win_rate > 0 {
            return scale(npc, self.strength_after(&logs.results), logs);
        }
        for loss in 1..=logs.losses_in_a_row() as u32 {
            let amount = self.easing.amount(self.easing_base, loss);
            match npc.evs.total() {
                0 => npc.base = Stats::each(|stat| npc.base[stat].saturating_sub(amount).max(1)),
                _ => npc.evs = Stats::each(|stat| npc.evs[stat].saturating_sub(amount)),
            }
        }
        npc.refresh();
    }

    /// This is a weighted staircase: a win raises the strength by the share that should be lost, and a loss lowers it
    /// by the share that should be won, so it settles where the target is met. Until the first reversal it
    /// searches in even steps, and each later reversal makes the steps finer.
    fn strength_after(self, results: &[bool]) -> f64 {
        let target = f64::from(self.target_win_rate) / 100.0;
        let (mut strength, mut reversals) = (FIRST_STRENGTH, 0.0);
        for (index, &won) in results.iter().enumerate() {
            reversals += f64::from(index > 0 && results[index - 1] != won);
            let step = (FIRST_STEP / (1.0 + reversals / 8.0)).max(MIN_STEP);
            let change = match won {
                true if reversals == 0.0 => SEARCH_STEP.min(2.0 * (1.0 - target)),
                false if reversals == 0.0 => -SEARCH_STEP,
                true => step * (1.0 - target),
                false => -step * target,
            };
            strength = (strength * libm::exp(change)).clamp(WEAKEST, STRONGEST);
        }
        strength
    }
}

/// Scales an NPC to a strength, and keeps the proportions of its base stats.
pub(super) fn scale(npc: &mut Npc, strength: f64, logs: &Logs) {
    let factor = strength * f64::from(logs.player_stats.total()) / f64::from(npc.base.total());
    npc.base = Stats::each(|stat| ((f64::from(npc.base[stat]) * factor).round() as u32).clamp(1, MAX_BASE));
    npc.evs = Stats::each(|stat| (f64::from(npc.evs[stat]) * (strength / FULL_EFFORT_FROM).min(1.0)) as u32);
    npc.refresh();
}
