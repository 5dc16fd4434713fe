//! The budget that each piece of background work gets while the open recipe has an outside program.
//!
//! How long plays take depends on the machine, so the budget is a setting of the editor, and not of the project.

use std::time::Duration;

use egui::{Context, Id};
use levelwright_core::Budget;
use levelwright_runtime::Recipe;
use levelwright_tools::explore::budget::{budget_text, parse_budget};

const USUAL: Budget = Budget::Time(Duration::from_secs(120));

pub(crate) fn chosen(ctx: &Context) -> Budget {
    let text: Option<String> = ctx.data_mut(|data| data.get_persisted(Id::unique("budget")));
    text.and_then(|text| parse_budget(&text).ok()).unwrap_or(USUAL)
}

pub(crate) fn choose(ctx: &Context, budget: Budget) {
    ctx.data_mut(|data| data.insert_persisted(Id::unique("budget"), budget_text(budget)));
}

/// Sets the budget of the work that starts from now on.
pub(crate) fn follow(ctx: &Context, recipe: &Recipe) {
    let budget = recipe.program().map(|_| chosen(ctx));
    ctx.data_mut(|data| data.insert_temp(Id::unique("budget in force"), budget));
}

pub(crate) fn in_force(ctx: &Context) -> Option<Budget> {
    ctx.data(|data| data.get_temp(Id::unique("budget in force"))).flatten()
}
