//! The paper's training, retraining after a change, and schedules a second.

use std::hint::black_box;
use std::time::Instant;

use levelwright::Recipe;

use crate::timing::pool;
use crate::{Outcome, internals};

const SCHEDULES: u32 = 200;

pub fn run() -> Outcome {
    let mut weakened = Recipe::preset("waves")?;
    weakened.set("units.tank.health", "40")?;
    let two_threads = pool(2);
    for (what, recipe, resumes) in [
        ("the paper's training", Recipe::preset("waves/paper")?, false),
        ("the default training", Recipe::preset("waves")?, false),
        ("retraining after the tank's health is cut", weakened, true),
    ] {
        let started = Instant::now();
        let fitness = two_threads.install(|| internals::train_waves(&recipe, resumes))?;
        println!("{what}, on two threads: {:.1} s, to a fitness of {fitness:.1}", started.elapsed().as_secs_f64());
    }

    let (recipe, started) = (Recipe::preset("waves")?, Instant::now());
    (0..SCHEDULES).try_for_each(|seed| recipe.generate(seed).map(|level| drop(black_box(level))))?;
    println!(
        "default schedules, on one thread: {:.0} a second",
        f64::from(SCHEDULES) / started.elapsed().as_secs_f64()
    );
    Ok(())
}
