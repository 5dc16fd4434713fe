//! Processes a run of seeds in parallel, in order and in bounded memory.

use std::time::{Duration, Instant};

use levelwright_core::{Cancel, Error, Problem};
use levelwright_runtime::Recipe;
use rayon::prelude::*;

use super::budget::{CostMeter, lanes};

/// If this many seeds in a row give no level that meets the rules, a batch gives up.
pub(super) const SEEDS_TRIED_ON_RULES: u32 = 6;

/// A run of `count` seeds that starts at `first`, and wraps to 0 after the largest 32-bit seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seeds {
    pub first: u32,
    pub count: u32,
}

/// Calls `work` for each seed on the current thread pool, and hands `take` the results in the seeds' order, a batch at
/// a time. It stops at the first error from `take`. It also stops, with no error, once it is cancelled or no more work
/// fits into the budget. The first seed is always done.
///
/// Batches grow while they are quick. So cheap work keeps the threads busy, while costly work,
/// whose results tend to be large, is handed on often. Their sizes never affect the results.
pub fn sweep<T: Send, E>(
    seeds: Seeds,
    cancel: &Cancel,
    work: impl Fn(u32) -> T + Sync,
    mut take: impl FnMut(Vec<T>) -> Result<(), E>,
) -> Result<(), E> {
    const QUICK: Duration = Duration::from_millis(100);
    const LARGEST_BATCH: u32 = 2048;
    /// A program's answers take uneven times, and its lanes stand idle at the end of each batch.
    const ROUNDS_IN_SLOW_BATCH: usize = 8;

    let meter = CostMeter::start(cancel);
    let (mut batch, mut done) = (if cancel.left().is_some() { 1 } else { lanes(cancel) as u32 }, 0);
    while done < seeds.count {
        let end = done.saturating_add(batch).min(seeds.count);
        let started = Instant::now();
        let results = in_lanes(cancel, || {
            (done..end).into_par_iter().map(|index| work(seeds.first.wrapping_add(index))).collect()
        });
        let (is_program, lanes) = (cancel.spending().concurrency.is_some(), lanes(cancel));
        if started.elapsed() < QUICK || is_program && (batch as usize) < ROUNDS_IN_SLOW_BATCH * lanes {
            batch = (batch * 2).min(LARGEST_BATCH);
        }
        take(results)?;
        done = end;

        // A run goes on until it has asked for something new, or else no later run under this budget would get further.
        let is_all_cached = is_program && cancel.spending().plays == 0;
        let fits = meter.cost_of_each(done as usize).times_in(cancel.left()).max(is_all_cached.into());
        cancel.note_cut_short(fits == 0 && done < seeds.count);
        if fits == 0 || cancel.is_cancelled() {
            break;
        }
        // Only half of what seems to fit is begun, in case later seeds cost more.
        batch = (batch as usize).max(lanes).min((fits / 2).max(lanes).min(fits)) as u32;
    }
    Ok(())
}

/// Returns the results of a [`sweep`], of which there are fewer than seeds if the budget ran out.
pub fn sweep_all<T: Send>(seeds: Seeds, cancel: &Cancel, work: impl Fn(u32) -> T + Sync) -> Result<Vec<T>, Problem> {
    let mut all = Vec::new();
    sweep(seeds, cancel, work, |results| {
        all.extend(results);
        cancel.check()
    })?;
    Ok(all)
}

/// Runs parallel work. If it asks a program, it gets threads of its own, which mostly wait: as many as the program
/// takes requests, and none that other work needs.
pub fn in_lanes<T: Send>(cancel: &Cancel, work: impl FnOnce() -> T + Send) -> T {
    let is_program = cancel.spending().concurrency.is_some();
    match is_program.then(|| rayon::ThreadPoolBuilder::new().num_threads(lanes(cancel)).build()) {
        Some(Ok(threads)) => threads.install(work),
        _ => work(),
    }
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
