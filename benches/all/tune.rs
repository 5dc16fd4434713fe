//! Tuning dungeons to measured and to bot-played targets, on two threads.

use std::time::Instant;

use levelwright::Recipe;

use crate::timing::pool;
use crate::{Outcome, internals};

pub fn run() -> Outcome {
    let (recipe, two_threads) = (Recipe::preset("dungeon")?, pool(2));
    for targets in
        [&["floor_percent=62..85"][..], &["floor_percent=55..75", "enemies=..3"], &["mean:bots.completed=0.4..0.6"]]
    {
        let started = Instant::now();
        let misses = two_threads.install(|| internals::tune_to(&recipe, targets))?;
        println!("{}: {:.1} s, with {misses} out of reach", targets.join(" "), started.elapsed().as_secs_f64());
    }
    Ok(())
}
