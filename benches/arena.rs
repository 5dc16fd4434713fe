//! How much faster than real time the bots play, on one thread and on two.
//!
//! Run with `cargo bench --features internals --bench arena`.

use std::time::Instant;

use levelwright::{Recipe, internals};

const ROUNDS: usize = 7;
const LEVELS: u32 = 200;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let recipe = Recipe::preset("dungeon")?;
    let mut speeds = [[0.0; ROUNDS]; 2];
    // Rounds alternate between the two, so that a busy moment hits both alike.
    for round in 0..ROUNDS {
        for (threads, speeds) in (1..).zip(&mut speeds) {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
            let started = Instant::now();
            speeds[round] = pool.install(|| internals::seconds_played(&recipe, LEVELS, "time_in_level"))
                / started.elapsed().as_secs_f64();
        }
    }
    let [one, two] = speeds.map(|mut speeds| {
        speeds.sort_by(f64::total_cmp);
        speeds[ROUNDS / 2]
    });
    println!("{LEVELS} default dungeons, generated and played once by each bot");
    println!("one thread: {one:.0} times real time");
    println!("two threads: {two:.0} times real time");
    println!("ratio: {:.2}", two / one);
    Ok(())
}
