//! The tuner: it moves a recipe's free ranges and cells until its levels land on some targets.
//!
//! Candidates are scored on the same seeds, and stay near the designer's ranges. Every move that the targets do not
//! need is then undone, and the result is confirmed on fresh seeds. If a target is still missed, the tuner looks for
//! a far move that meets it, and for the trade-off between the targets.

mod cell_search;
mod examples;
mod kept;
mod measure;
mod narrow;
mod range_search;
mod region;
mod set_size;
mod simplify;
mod target;
mod trade_off;
mod tuned;
mod tuner;

use levelwright_core::{Cancel, Error};
use levelwright_runtime::Recipe;

pub use self::examples::{ExampleLevel, Extreme};
pub use self::kept::{KeptOutcome, TunedLevel, tune_kept};
use self::measure::Judge;
pub use self::measure::score;
use self::set_size::SetSize;
pub use self::target::{Goal, Score, Standing, Target};
pub use self::tuned::{Move, Tuned};
use self::tuner::{Candidate, Tuner};
use super::Freedom;

/// The targets and options of a tuning.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub targets: Vec<Target>,
    pub freedom: Freedom,
    pub seed: u32,
    /// How many times each bot plays each level.
    pub runs: u32,
}

/// The recipes that a tuning offers. Each is confirmed on the same fresh seeds.
#[derive(Clone, Debug)]
pub struct Tuning {
    /// The best recipe that stays near the designer's ranges.
    pub near: Tuned,
    /// A recipe that meets more of the targets by a far move, which the designer has to allow.
    pub far: Option<Tuned>,
    /// If the targets conflict, near recipes of which none beats another on every target. The first is the best for
    /// the first target.
    pub trade_offs: Vec<Tuned>,
    /// The number of levels that the search drew.
    pub evaluations: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// An estimate of the share of the work that is done. It never falls.
    pub done: f32,
    pub hit_rate: f64,
}

pub fn tune(
    recipe: &Recipe,
    request: &Request,
    cancel: &Cancel,
    mut progress: impl FnMut(Progress),
) -> Result<Tuning, Error> {
    if request.targets.is_empty() {
        return Err(Error::invalid("there is no target to tune to"));
    }
    let unlimited = cancel.unlimited();
    let judge = Judge::new(recipe, &request.targets, request.runs, &unlimited)?;
    let (mut size, mut finished) = (SetSize::plan(recipe, request, &judge, cancel)?, None);
    // A tight budget starts on small sets, and spends what is left on larger ones. So runs that go on from the cache
    // end with what one run without a budget gives.
    loop {
        let (mut tuner, start) = Tuner::begin(recipe, request, &judge, size, cancel, &mut progress)?;
        let tuning = search(&mut tuner, recipe, start)?;
        if tuner.is_cut_short.get() {
            return Ok(finished.unwrap_or(tuning));
        }
        match size.doubled(cancel) {
            Some(larger) => (size, finished) = (larger, Some(tuning)),
            None => return Ok(tuning),
        }
    }
}

fn search(tuner: &mut Tuner, recipe: &Recipe, start: Candidate) -> Result<Tuning, Error> {
    let request = tuner.request;
    let best = if start.is_clearly_met(&request.targets) { start.clone() } else { tuner.solve(start.clone())? };
    let before = tuner.draw_fresh(recipe)?;
    let mut near = tuner.confirm(&best, &before)?;
    // A mean that held on the search's own levels and fails on fresh ones was luck, and is no proof of being out of reach.
    if best.has_means
        && near.misses_a_mean()
        && let Some(closer) = tuner.solve_on_more_levels(&best)?
    {
        near = Some(tuner.confirm(&closer, &before)?).filter(|closer| closer.outranks(&near)).unwrap_or(near);
    }
    // The search judges by a small sample, and a retrained director can undo its gains.
    if !near.is_reached() && before.score.hit_rate >= 0.5 && best.region != start.region {
        let unchanged = tuner.confirm(&start, &before)?;
        if !unchanged.is_hopeless() && unchanged.outranks(&near) {
            near = unchanged;
        }
    }
    let (mut far, mut trade_offs) = (None, Vec::new());

    if !near.is_reached() && request.targets.len() > 1 {
        trade_offs = tuner.trade_offs(&best, &near, &before)?;
        // The balanced result is not among the points if another beats it on every target.
        let balanced =
            trade_offs.iter().find(|point| point.moves == near.moves).or(trade_offs.first()).unwrap_or(&near);
        near = trade_offs.iter().fold(balanced, |best, point| if point.outranks(best) { point } else { best }).clone();
        if near.is_reached() || trade_offs.len() < 2 {
            trade_offs.clear();
        }
    }
    if !near.is_reached()
        && let Some(found) = tuner.solve_far(&best, near.is_hopeless())?
    {
        far = Some(tuner.confirm(&found, &before)?).filter(|far| far.outranks(&near));
    }
    // The longer search may succeed without going far after all.
    if let Some(found) = far.take_if(|far| far.moves.iter().all(|step| !step.is_far)) {
        trade_offs.retain(|_| !found.is_reached());
        near = found;
    }
    Ok(Tuning { near, far, trade_offs, evaluations: tuner.evaluations })
}
