//! Tuning dungeons to measured and to bot-played targets, on two threads, and tuning cells against random search.

use std::time::Instant;

use levelwright::Recipe;

use crate::internals::Race;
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
    let (target, free) =
        ("mean:novice.completed=0.7..0.8", ["species.*.health", "species.*.accuracy", "species.*.vision"]);
    for seed in [0, 1000] {
        let Race { levels, means, cells } =
            two_threads.install(|| internals::race_on_cells(&recipe, target, &free, seed))?;
        println!(
            "{target} by 12 cells, on {levels} levels: tuner {:.3} with {} cells moved, random search {:.3} with {}",
            means[0], cells[0], means[1], cells[1]
        );
    }
    Ok(())
}
