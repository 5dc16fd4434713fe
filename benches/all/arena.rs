//! How much faster than real time the bots play, on one thread and on two.

use std::time::Instant;

use levelwright::Recipe;

use crate::timing::{median, pool};
use crate::{Outcome, internals};

const ROUNDS: usize = 7;
const LEVELS: u32 = 200;

pub fn run() -> Outcome {
    ["dungeon", "dungeon/stronghold", "dungeon/tomb"].into_iter().try_for_each(measure)
}

fn measure(preset: &str) -> Outcome {
    let recipe = Recipe::preset(preset)?;
    let mut speeds = [[0.0; ROUNDS]; 2];
    // Rounds alternate between the two, so that a busy moment hits both alike.
    for round in 0..ROUNDS {
        for (threads, speeds) in (1..).zip(&mut speeds) {
            let (pool, started) = (pool(threads), Instant::now());
            speeds[round] = pool.install(|| internals::seconds_played(&recipe, LEVELS, "time_in_level"))
                / started.elapsed().as_secs_f64();
        }
    }
    let [one, two] = speeds.map(median);
    println!("{LEVELS} levels of `{preset}`, generated and played once by each bot");
    println!("one thread: {one:.0} times real time");
    println!("two threads: {two:.0} times real time");
    println!("ratio: {:.2}", two / one);
    Ok(())
}
