//! Platformer levels a second at two sizes, and how much faster than real time the character runs.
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

/// The seconds that a level takes, with its links, solution, metrics and the perfect bot's play.
fn seconds_each(recipe: &Recipe, count: u32) -> Result<f64, Error> {
    let mut platforms = 0.0;
    let seconds = median_of(|| {
        let started = Instant::now();
        let levels = (0..count).map(|seed| Ok(black_box(recipe.generate(seed)?).metric("platforms").unwrap_or(0.0)));
        platforms = levels.sum::<Result<f64, Error>>()? / f64::from(count);
        Ok(started.elapsed().as_secs_f64() / f64::from(count))
    })?;
    println!("{platforms:.0} platforms: {:.0} levels a second", 1.0 / seconds);
    Ok(seconds)
}

pub fn run() -> Outcome {
    let (usual, mut large) = (Recipe::preset("platformer")?, Recipe::preset("platformer")?);
    for (key, value) in [("path_length", "195"), ("branches", "25"), ("branch_length", "0.04")] {
        large.set(key, value)?;
    }
    let (one, other) = (seconds_each(&usual, 2000)?, seconds_each(&large, 100)?);
    println!("ratio: {:.1}", other / one);

    let pool = pool(1);
    let speed = median_of(|| {
        let started = Instant::now();
        Ok(pool.install(|| internals::seconds_played(&usual, 300, "time")) / started.elapsed().as_secs_f64())
    })?;
    println!("every bot, generating included: {speed:.0} times real time");
    Ok(())
}
