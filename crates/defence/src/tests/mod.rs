//! Cases worked out on paper.

mod abilities;
mod allocation;
mod battle;
mod composition;
mod groups;
mod lanes;
mod lookahead;
mod schedule;

use levelwright_core::testing::TestRecipe;
use levelwright_core::{Checks, Generator};

type Recipe = TestRecipe<crate::WavesGenerator>;

/// The recipe of the default tables with `KEY=VALUE` settings, which spaces divide.
fn recipe(settings: &str) -> Recipe {
    Recipe::of("waves/plain", settings)
}

/// Returns all that a designer is told about a seed's schedule.
fn warnings(recipe: &Recipe, seed: u32) -> Vec<String> {
    let (params, mut checks) = (recipe.params(&recipe.first_draw(seed)), Checks::warning());
    recipe.generator.build(&params, &recipe.pins, &mut checks).unwrap();
    checks.into_warnings()
}
