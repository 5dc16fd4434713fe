//! Platformer levels a second at four sizes, and how much faster than real time the character runs.
//! All of it is on one thread.

use std::hint::black_box;
use std::time::Instant;

use levelwright::{Error, Recipe};

use crate::timing::{median, pool};
use crate::{Outcome, internals};

const ROUNDS: usize = 7;

fn median_of(mut measure: impl FnMut() -> Result<f64, Error>) -> Result<f64, Error> {
    Ok(median((0..ROUNDS).map(|_| measure()).collect::<Result<Vec<f64>, _>>()?))
}

/// Prints the time that a level takes, with its links, solution, metrics and the perfect bot's play.
fn report_size(recipe: &Recipe, count: u32) -> Outcome {
    let mut platforms = 0.0;
    let seconds = median_of(|| {
        let started = Instant::now();
        let levels = (0..count).map(|seed| Ok(black_box(recipe.generate(seed)?).metric("platforms").unwrap_or(0.0)));
        platforms = levels.sum::<Result<f64, Error>>()? / f64::from(count);
        Ok(started.elapsed().as_secs_f64() / f64::from(count))
    })?;
    let per_n_log_n = 1e6 * seconds / (platforms * libm::log2(platforms));
    println!("{platforms:.0} platforms: {:.2} ms a level, or {per_n_log_n:.2} µs times n log2 n", 1e3 * seconds);
    Ok(())
}

pub fn run() -> Outcome {
    let usual = Recipe::preset("platformer")?;
    report_size(&usual, 2000)?;
    for (path_length, count) in [(200, 100), (800, 25), (3200, 6)] {
        let mut large = usual.clone();
        large.set("path_length", &path_length.to_string())?;
        large.set("branches", &(path_length / 8).to_string())?;
        large.set("branch_length", &(8.0 / f64::from(path_length)).to_string())?;
        report_size(&large, count)?;
    }

    let pool = pool(1);
    let speed = median_of(|| {
        let started = Instant::now();
        Ok(pool.install(|| internals::seconds_played(&usual, 300, "time")) / started.elapsed().as_secs_f64())
    })?;
    println!("every bot, generating included: {speed:.0} times real time");
    Ok(())
}
