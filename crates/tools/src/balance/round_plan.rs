//! Sizes the measurings of a rebalancing to its budget.

use levelwright_core::{Cancel, Depth, Error};
use levelwright_runtime::Recipe;

use super::WorthRequest;
use super::levelling::MIN_ROUNDS;
use super::rounds::Contest;
use crate::explore::Seeds;
use crate::explore::budget::{Cost, CostMeter};

const TRIAL_ROUNDS: u32 = 2;
/// The rows are measured about this often at most, apart from trying each column.
const MEASURINGS: usize = 12;

pub(super) struct RoundPlan {
    /// The rounds of each measuring during the search, which are fewer than `wanted` under a tight budget.
    pub rounds: u32,
    wanted: u32,
    /// What one round takes. It is only measured under a budget.
    cost: Option<Cost>,
}

impl RoundPlan {
    pub fn within_budget(
        recipe: &Recipe,
        contest: Contest,
        request: &WorthRequest,
        columns: usize,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let (wanted, budget) = (request.rounds.unwrap_or(contest.info.rounds), cancel.left());
        if budget.is_none() {
            return Ok(Self { rounds: wanted, wanted, cost: None });
        }
        let (meter, trial) = (CostMeter::start(cancel), Seeds { first: request.seed, count: TRIAL_ROUNDS });
        contest.play(recipe, trial, Depth::StrengthOnly, &cancel.unlimited())?;
        let cost = meter.cost_of_each(TRIAL_ROUNDS as usize);
        let rounds = cost.sample_size(budget, MEASURINGS + columns, MIN_ROUNDS.min(wanted), wanted)?;
        cancel.note_cut_short(rounds < wanted);
        Ok(Self { rounds, wanted, cost: Some(cost) })
    }

    /// A search often ends early. This returns the number of rounds on which the rest of the budget can measure the
    /// table before and after, if that is clearly more than the `confirmed` ones.
    pub fn more_to_confirm(&self, confirmed: u32, budget: &Cancel) -> Option<u32> {
        let fitting = u32::try_from(self.cost?.times_in(budget.left()) / 2).unwrap_or(u32::MAX);
        // The rounds that were played already are free if their answers are cached.
        let free = if budget.spending().is_cached { confirmed } else { 0 };
        Some(fitting.saturating_add(free).min(self.wanted)).filter(|&rounds| rounds > confirmed + confirmed / 8)
    }
}
