//! Cases worked out on paper.

mod allocation;
mod battle;
mod schedule;

use crate::catalog::Recipe;

/// The default recipe with `KEY=VALUE` settings, which spaces divide.
fn recipe(settings: &str) -> Recipe {
    let mut recipe = Recipe::preset("waves").unwrap();
    for (key, value) in settings.split_whitespace().map(|setting| setting.split_once('=').unwrap()) {
        recipe.set(key, value).unwrap();
    }
    recipe
}
