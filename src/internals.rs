//! What the benchmarks need beyond the public face. None of it is stable.

use crate::Recipe;
use crate::explore::{Sample, Seeds};
use crate::recipe::Cancel;

/// The draws that generating `seed` takes, the accepted one included.
pub fn draws(recipe: &Recipe, seed: u32) -> usize {
    let roll = recipe.roll(seed, &Cancel::default());
    roll.rejections.draws() + usize::from(roll.level.is_ok())
}

/// The game time of every bot's play of the first `count` levels, played as the editor plays them.
pub fn seconds_played(recipe: &Recipe, count: u32) -> f64 {
    let column =
        recipe.schema().play.as_ref().and_then(|about| about.find_column("time_in_level")).expect("it is played");
    let mut seconds = 0.0;
    Sample::take(recipe, Seeds { first: 0, count }, count as usize, &Cancel::default(), |sample| {
        seconds = sample.plays.iter().map(|play| play.played.results[column]).sum();
    });
    seconds
}
