//! How long a director takes to train, and to pick a dungeon by play.

use levelwright::{Intensity, LiveDirector, Recipe};

use crate::timing::{median, pool, seconds};
use crate::{Outcome, internals};

fn median_ms(threads: usize, work: impl Fn() + Sync) -> f64 {
    let pool = pool(threads);
    1000.0 * median((0..7).map(|_| seconds(|| pool.install(&work)).0))
}

pub fn run() -> Outcome {
    let recipe = Recipe::preset("dungeon")?;
    let played = median_ms(2, || assert!(internals::play_and_train(&recipe, 289).is_ok()));
    println!("289 levels played once by each of nine bots, and a director trained, on two threads: {played:.0} ms");

    let director = LiveDirector::new(recipe.clone());
    for intensity in [Intensity::Low, Intensity::Medium, Intensity::High] {
        let times = (0..21).map(|seed| seconds(|| assert!(director.generate(seed, intensity).is_ok())).0);
        println!("a dungeon of {intensity} intensity, picked by play on one thread: {:.0} ms", 1000.0 * median(times));
    }

    // Noisy classes, so that the tree grows deep before it is pruned.
    let noise = |row: u64, column: u64| {
        (xxhash_rust::xxh3::xxh3_64(&(row * 16 + column).to_le_bytes()) >> 40) as f32 / (1 << 24) as f32
    };
    let columns: Vec<Vec<f32>> = (0..14).map(|column| (0..10_000).map(|row| noise(row, column)).collect()).collect();
    let labels: Vec<u8> = (0..10_000).map(|row| (noise(row, 0) + noise(row, 1) + noise(row, 15)) as u8).collect();
    println!(
        "a tree on 10,000 x 14, binning included, on one thread: {:.1} ms",
        median_ms(1, || internals::fit_tree(&columns, &labels))
    );
    Ok(())
}
