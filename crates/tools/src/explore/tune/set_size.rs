//! How many levels score a candidate: the usual number, or fewer under a budget of time or plays.

use levelwright_core::{Cancel, Error};
use levelwright_runtime::Recipe;

use super::Request;
use super::measure::Judge;
use super::tuner::SCORING_SEEDS;
use crate::explore::Seeds;
use crate::explore::budget::{Cost, CostMeter};

/// A search may draw about this many sets of levels.
const SETS: usize = 90;
/// The approximate limits on the number of plays in one search, and in one set.
const MAX_PLAYS: usize = 18_000;
const MAX_PLAYS_IN_SET: usize = 900;
/// Under a budget the sets are made smaller, until this many fit. With under `MIN_SETS` there is nothing to search with.
const WANTED_SETS: usize = 24;
const MIN_SETS: usize = 8;
pub(super) const MIN_LEVELS: u32 = 6;
const TRIAL_LEVELS: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct SetSize {
    /// The number of levels in one set, and what that number is without a budget.
    pub levels: u32,
    usual: u32,
    /// The number of levels that one search may draw.
    pub search_levels: usize,
    level_cost: Cost,
}

impl SetSize {
    /// Under a budget, this draws a few levels to see what they cost.
    pub fn plan(recipe: &Recipe, request: &Request, judge: &Judge, cancel: &Cancel) -> Result<Self, Error> {
        let (info, plays) = (recipe.schema().info, judge.metric_set.plays());
        let search_levels =
            info.tuning_sample.min(MAX_PLAYS.checked_div(plays).map_or(usize::MAX, |most| most.clamp(2000, 9000)));
        let usual = (search_levels / SETS).clamp((info.plot_sample as usize / 5).clamp(1, 500), 500);
        let usual = usual.min((MAX_PLAYS_IN_SET / plays.max(1)).max(100)) as u32;

        let (budget, meter) = (cancel.left(), CostMeter::start(cancel));
        if budget.is_some() {
            judge.draw(recipe, Seeds { first: SCORING_SEEDS.wrapping_add(request.seed), count: TRIAL_LEVELS })?;
        }
        let (level_cost, least) = (meter.cost_of_each(TRIAL_LEVELS as usize), MIN_LEVELS.min(usual));
        let levels = level_cost
            .sample_size(budget, WANTED_SETS, least, usual)
            .or_else(|_| level_cost.sample_size(budget, MIN_SETS, least, least))?;
        Ok(Self { levels, usual, search_levels, level_cost })
    }

    pub fn is_reduced(self) -> bool {
        self.levels < self.usual
    }

    /// Whether what is left of the budget has room for this many sets.
    pub fn fits(self, sets: usize, cancel: &Cancel) -> bool {
        self.level_cost.times_in(cancel.left()) >= sets * self.levels as usize
    }

    /// Returns the size for a second and closer search, unless the sets have their usual size or the budget is too low.
    pub fn doubled(self, cancel: &Cancel) -> Option<Self> {
        let larger = self.is_reduced().then(|| Self { levels: self.usual.min(2 * self.levels), ..self })?;
        let fits = larger.fits(MIN_SETS, cancel);
        cancel.note_cut_short(!fits);
        fits.then_some(larger)
    }
}
