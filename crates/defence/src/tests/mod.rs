//! Cases worked out on paper.

mod allocation;
mod battle;
mod schedule;

use levelwright_core::testing::TestRecipe;

type Recipe = TestRecipe<crate::WavesGenerator>;

/// The default recipe with `KEY=VALUE` settings, which spaces divide.
fn recipe(settings: &str) -> Recipe {
    Recipe::of("waves", settings)
}
