//! Processes a run of seeds in parallel, in order and in bounded memory.

use std::time::{Duration, Instant};

use levelwright_core::{Cancel, Error};
use levelwright_runtime::Recipe;
use rayon::prelude::*;

/// If this many seeds in a row give no level that meets the rules, a batch gives up.
pub(super) const SEEDS_TRIED_ON_RULES: u32 = 6;

/// A run of `count` seeds that starts at `first`, and wraps to 0 after the largest 32-bit seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seeds {
    pub first: u32,
    pub count: u32,
}

/// Calls `work` for each seed on the current thread pool, and hands `take` the results in the
/// seeds' order, a batch at a time. It stops at the first error from `take`.
///
/// Batches grow while they are quick. So cheap work keeps the threads busy, while costly work,
/// whose results tend to be large, is handed on often. Their sizes never affect the results.
pub fn sweep<T: Send, E>(
    seeds: Seeds,
    work: impl Fn(u32) -> T + Sync,
    mut take: impl FnMut(Vec<T>) -> Result<(), E>,
) -> Result<(), E> {
    const QUICK: Duration = Duration::from_millis(100);
    const LARGEST_BATCH: u32 = 2048;
    let mut batch = rayon::current_num_threads() as u32;
    let mut done = 0;
    while done < seeds.count {
        let end = done.saturating_add(batch).min(seeds.count);
        let started = Instant::now();
        let results = (done..end).into_par_iter().map(|index| work(seeds.first.wrapping_add(index))).collect();
        if started.elapsed() < QUICK {
            batch = (batch * 2).min(LARGEST_BATCH);
        }
        take(results)?;
        done = end;
    }
    Ok(())
}

/// Returns the first seed's error if the recipe has rules, and the first few of many seeds all fail. Each such seed
/// takes hundreds of draws, so going on would take minutes.
pub fn refuse_unmet_rules(recipe: &Recipe, seeds: Seeds, cancel: &Cancel) -> Result<(), Error> {
    if recipe.formulas().rules.is_empty() || seeds.count <= SEEDS_TRIED_ON_RULES {
        return Ok(());
    }
    let roll = |nth: u32| recipe.roll(seeds.first.wrapping_add(nth), cancel).level.map(drop);
    roll(0).or_else(|error| {
        if (1..SEEDS_TRIED_ON_RULES).into_par_iter().any(|nth| roll(nth).is_ok()) { Ok(()) } else { Err(error) }
    })
}
