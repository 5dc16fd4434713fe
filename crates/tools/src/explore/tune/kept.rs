//! Tunes one kept level: it changes as few of the level's values as it can, and keeps its seeds, its id and its name.
//!
//! The last layer is tried first, so that a level keeps its layout if other enemies are enough. Cells and game
//! constants never move, because every level of the recipe shares them.

use std::sync::Arc;

use levelwright_core::{Basis, Cancel, Domain, Error, Key, Metric, Range, Span, Stream, Value, Values};
use levelwright_runtime::{Level, Pins, Recipe};
use rayon::prelude::*;

use super::measure::Judge;
use super::{Move, Request, Target};
use crate::explore::cell_steps::stepped;
use crate::explore::freedom::{FreeVariable, Reach};
use crate::explore::{Seeds, Variable, sweep_all};

/// Each round changes one value, so this is also the most values that change.
const MAX_ROUNDS: usize = 6;
/// A number is tried at these shares of the way to each of its bounds.
const STEPS: [f64; 7] = [0.05, 0.12, 0.22, 0.35, 0.5, 0.72, 1.0];
/// Each bot plays a candidate at least this often. The finalists and the result get `CLOSE_LOOK` times as many plays.
const MIN_RUNS: u32 = 8;
const CLOSE_LOOK: u32 = 6;
const FINALISTS: usize = 5;
/// A round builds at most this share of the kind's tuning sample, and makes about this many plays at most.
const ROUND_SHARE: usize = 40;
const MAX_PLAYS_IN_ROUND: usize = 2400;

#[derive(Clone, Debug)]
pub struct TunedLevel {
    pub before: Arc<Level>,
    /// The level's value for each target before tuning.
    pub readings: Vec<f64>,
    pub outcome: KeptOutcome,
}

#[derive(Clone, Debug)]
pub enum KeptOutcome {
    AlreadyMet,
    /// `readings` come from plays that the search never saw.
    Tuned {
        level: Arc<Level>,
        moves: Vec<Move>,
        readings: Vec<f64>,
    },
    /// No values were found that meet the targets. These readings came nearest.
    OutOfReach {
        nearest: Vec<f64>,
    },
    /// The level was not tried, for this reason.
    LeftAlone(&'static str),
}

/// Tunes a kept level of `recipe`. A target on the mean applies to the level's own value.
pub fn tune_kept(recipe: &Recipe, level: &Arc<Level>, request: &Request, cancel: &Cancel) -> Result<TunedLevel, Error> {
    if request.targets.is_empty() {
        return Err(Error::invalid("there is no target to tune to"));
    }
    if cancel.is_out_of_budget() {
        let readings = vec![f64::NAN; request.targets.len()];
        return Ok(TunedLevel {
            before: level.clone(),
            readings,
            outcome: KeptOutcome::LeftAlone("the budget ran out"),
        });
    }
    let runs = request.runs.max(MIN_RUNS);
    let judges = [
        Judge::new(recipe, &request.targets, runs, cancel)?,
        Judge::new(recipe, &request.targets, CLOSE_LOOK * runs, cancel)?,
    ];
    let mut search = LevelSearch { recipe: recipe.clone(), level, values: recipe.values_of(level), judges };
    let readings = search.confirm(&recipe.for_shipping(level))?;
    let outcome = match search.builder() {
        _ if search.meets(&readings) && !level.is_flagged(recipe) => KeptOutcome::AlreadyMet,
        _ if search.meets(&readings) => KeptOutcome::LeftAlone("it lies within the targets, but has a warning"),

        Ok(builder) => {
            search.recipe = builder;
            search.run(request)?
        }
        Err(reason) => KeptOutcome::LeftAlone(reason),
    };
    cancel.check()?;
    Ok(TunedLevel { before: level.clone(), readings, outcome })
}

struct LevelSearch<'a> {
    recipe: Recipe,
    level: &'a Level,
    values: Values,
    /// The first judge takes a quick look, and the second a close one.
    judges: [Judge<'a>; 2],
}

#[derive(Clone)]
struct Trial {
    values: Values,
    level: Level,
    loss: f64,
    /// How far the last changed value moved, as a share of the way to its bound.
    step: f64,
}

impl LevelSearch<'_> {
    /// Returns a recipe that builds exactly this level from its values, or the reason why there is none.
    fn builder(&self) -> Result<Recipe, &'static str> {
        let mut unpinned = self.recipe.clone();
        // The level may have been kept before the recipe got its pins.
        unpinned.pins = Pins::default();
        let rebuilds = |recipe: &Recipe| {
            recipe
                .build_until(&self.values, self.level.seed, self.judges[0].cancel)
                .is_ok_and(|built| built.content_hash == self.level.content_hash)
        };
        if self.level.params.is_empty() {
            Err("it was made elsewhere, so it has no values to move")
        } else if !self.level.hand_set.is_empty() {
            Err("it has values that were set by hand, which building it again would lose")
        } else if self.recipe.is_stale(self.level) {
            Err("it is stale, so refresh it first")
        } else {
            let found = [self.recipe.clone(), unpinned].into_iter().find(rebuilds);
            found.ok_or("it was edited by hand, or built with other pins or tables, which building it again would lose")
        }
    }

    fn run(&self, request: &Request) -> Result<KeptOutcome, Error> {
        let mut variables = request.freedom.variables(&self.recipe);
        variables.retain(|free| {
            matches!(free.variable, Variable::Param(_))
                && free.param.domain != Domain::Seed
                && !free.param.is_game_constant
        });
        if variables.is_empty() {
            return Ok(KeptOutcome::LeftAlone("every parameter is locked or a game constant"));
        }
        let level = self.recipe.build_until(&self.values, self.level.seed, self.judges[0].cancel)?;
        let start = Trial { values: self.values.clone(), loss: self.loss(1, &level), level, step: 0.0 };
        let (known_faults, mut nearest) = (self.faults(self.level), start.clone());
        let mut layers: Vec<usize> = variables.iter().map(|free| free.param.layer).collect();
        layers.sort_unstable();
        layers.dedup();
        for &layer in layers.iter().rev() {
            let movable: Vec<&FreeVariable> = variables.iter().filter(|free| free.param.layer >= layer).collect();
            let mut best = start.clone();
            for round in 0..MAX_ROUNDS {
                let Some(better) = self.improve(&best, &movable, round, &known_faults) else { break };
                best = better;
            }
            let readings = self.confirm(&best.level)?;
            if self.meets(&readings) {
                return Ok(self.outcome(best, &variables, readings));
            }
            nearest = if best.loss < nearest.loss { best } else { nearest };
        }
        Ok(KeptOutcome::OutOfReach { nearest: self.confirm(&nearest.level)? })
    }

    /// Returns the best change of one value, and among equally good ones the smallest, if any helps.
    fn improve(&self, from: &Trial, movable: &[&FreeVariable], round: usize, known: &[String]) -> Option<Trial> {
        if from.loss == 0.0 || self.judges[0].cancel.is_cancelled() || self.judges[0].cancel.is_out_of_budget() {
            return None;
        }
        let used = movable.iter().filter(|free| free.param.is_used(&from.values));
        let mut changes: Vec<(usize, Value, f64)> = used.flat_map(|free| changes_of(free, &from.values)).collect();
        let plays = self.judges[0].metric_set.plays();
        let most = (self.recipe.schema().info.tuning_sample / ROUND_SHARE).min(MAX_PLAYS_IN_ROUND / plays.max(1));
        let mut stream = Stream::new(self.level.seed).branch(const { Key::new("kept") }).nth(round);
        while changes.len() > most.max(2 * STEPS.len()) {
            changes.swap_remove(stream.below(changes.len() as u64) as usize);
        }
        let trial = |&(index, value, step): &(usize, Value, f64)| {
            let mut values = from.values.clone();
            values[index] = value;
            let level = (!self.judges[0].cancel.is_cancelled())
                .then(|| self.recipe.try_build(&values, self.level.seed, self.judges[0].cancel))??;
            (!level.is_flagged(&self.recipe)).then(|| Trial { values, loss: self.loss(0, &level), level, step })
        };
        let order = |a: &Trial, b: &Trial| a.loss.total_cmp(&b.loss).then(a.step.total_cmp(&b.step));
        // Under a budget, half of what is left goes to these quick looks, and the rest to the close ones.
        let (all, cancel) = (Seeds { first: 0, count: changes.len() as u32 }, self.judges[0].cancel.with_share(0.5));
        let mut trials: Vec<Trial> =
            sweep_all(all, &cancel, |nth| trial(&changes[nth as usize])).ok()?.into_iter().flatten().collect();
        trials.sort_by(order);
        trials.truncate(FINALISTS);
        trials.par_iter_mut().for_each(|trial| trial.loss = self.loss(1, &trial.level));
        trials.sort_by(order);
        let is_sound = |trial: &Trial| self.faults(&trial.level).iter().all(|fault| known.contains(fault));
        trials.into_iter().filter(|trial| trial.loss < from.loss).find(is_sound)
    }

    fn faults(&self, level: &Level) -> Vec<String> {
        self.recipe.judge(level, self.judges[0].cancel).faults
    }

    /// Sums the level's misses. With bots in play it aims at the middle of each band, so as to hold on other plays.
    fn loss(&self, judge: usize, level: &Level) -> f64 {
        let Judge { targets, metric_set, cancel } = &self.judges[judge];
        let Ok(readings) = metric_set.read(&self.recipe, level, cancel) else { return f64::INFINITY };
        let miss = |((target, metric), reading): ((&Target, &Metric), f64)| {
            let ends = [target.band.width(), target.band.low.abs(), target.band.high.abs()];
            let scale = ends.into_iter().find(|size| size.is_finite() && *size > 0.0).unwrap_or(1.0);
            let is_played = metric.basis == Basis::BotPlayed;
            let aim = if is_played {
                target.core(if target.band.width().is_finite() { scale } else { 0.1 * scale })
            } else {
                target.band
            };
            Target { band: aim, ..target.clone() }.miss(reading, scale)
        };
        targets.iter().zip(&metric_set.metrics).zip(readings).map(miss).sum()
    }

    /// Measures a level on other plays than the search uses.
    fn confirm(&self, level: &Level) -> Result<Vec<f64>, Error> {
        let Judge { metric_set, cancel, .. } = &self.judges[1];
        let mut other_plays = metric_set.clone();
        other_plays.first_run = metric_set.runs;
        other_plays.read(&self.recipe, level, cancel)
    }

    fn meets(&self, readings: &[f64]) -> bool {
        self.judges[0].targets.iter().zip(readings).all(|(target, &reading)| target.band.contains(reading))
    }

    fn outcome(&self, best: Trial, variables: &[FreeVariable], readings: Vec<f64>) -> KeptOutcome {
        let moves = variables.iter().filter_map(|free| {
            let Variable::Param(index) = free.variable else { return None };
            let [from, to] = [&self.values, &best.values].map(|values| Range::only(values[index]));
            (from != to).then(|| Move { param: free.param.clone(), from, to, is_far: false })
        });
        let Level { id, name, recipe, .. } = self.level.clone();
        let (moves, level) = (moves.collect(), Level { id, name, recipe, ..best.level });
        KeptOutcome::Tuned { level: level.into(), moves, readings }
    }
}

/// Lists a parameter's other values to try, each with the parameter's index and the size of the step.
fn changes_of(free: &FreeVariable, values: &[Value]) -> Vec<(usize, Value, f64)> {
    let Variable::Param(index) = free.variable else { return Vec::new() };
    let mut changes: Vec<(usize, Value, f64)> = match free.bounds(Reach::Near) {
        Range::Among(options) => options.indices().map(|option| (index, Value::Choice(option), 1.0)).collect(),
        Range::Span(bounds) => {
            let own = Span::new(values[index].as_f64(), values[index].as_f64());
            let shares = STEPS.into_iter().chain(STEPS.map(|step| -step));
            shares.map(|share| (index, stepped(&free.param, own, bounds, share).lowest(), share.abs())).collect()
        }
    };
    changes.dedup_by_key(|(_, value, _)| *value);
    changes.retain(|(_, value, _)| *value != values[index]);
    changes
}
