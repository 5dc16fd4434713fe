//! What the benchmarks need beyond the public face. None of it is stable.

use crate::Recipe;
use crate::recipe::Cancel;

/// The draws that generating `seed` takes, the accepted one included.
pub fn draws(recipe: &Recipe, seed: u32) -> usize {
    let roll = recipe.roll(seed, &Cancel::default());
    roll.rejections.draws() + usize::from(roll.level.is_ok())
}
