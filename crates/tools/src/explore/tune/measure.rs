//! Draws a set of levels, and scores it against some targets.

use levelwright_core::{Cancel, Error, Values};
use levelwright_runtime::Recipe;

use super::{Score, Target};
use crate::explore::{MetricSet, Seeds, sweep_all};

/// Scores the levels of `seeds` against the targets, with `runs` plays by each bot. It fails if no seed gives a level.
pub fn score(recipe: &Recipe, targets: &[Target], seeds: Seeds, runs: u32, cancel: &Cancel) -> Result<Score, Error> {
    Ok(Judge::new(recipe, targets, runs, cancel)?.draw(recipe, seeds)?.with_levels()?.score)
}

/// The targets, and the means to read their metrics from a level.
pub(super) struct Judge<'a> {
    pub targets: &'a [Target],
    pub metric_set: MetricSet,
    pub cancel: &'a Cancel,
}

pub(super) struct MeasuredLevel {
    pub seed: u32,
    pub values: Values,
    /// The level's own metrics, in the order of the schema.
    pub metrics: Vec<f64>,
    /// There is one reading for each target. A missing value is NaN.
    pub readings: Vec<f64>,
    pub is_flagged: bool,
}

pub(super) struct LevelSet {
    pub levels: Vec<MeasuredLevel>,
    pub score: Score,
    first_failure: Option<Error>,
}

impl LevelSet {
    /// Returns the first seed's error if the set has no level.
    pub fn with_levels(mut self) -> Result<Self, Error> {
        self.first_failure.take().filter(|_| self.levels.is_empty()).map_or(Ok(self), Err)
    }
}

impl<'a> Judge<'a> {
    pub fn new(recipe: &Recipe, targets: &'a [Target], runs: u32, cancel: &'a Cancel) -> Result<Self, Error> {
        targets.iter().try_for_each(Target::validate)?;
        let mut metric_set = MetricSet::of(recipe.schema(), targets.iter().map(|target| target.key.as_str()))?;
        metric_set.runs = runs.max(1);
        Ok(Self { targets, metric_set, cancel })
    }

    pub fn measure(&self, recipe: &Recipe, seed: u32, cancel: &Cancel) -> Result<MeasuredLevel, Error> {
        let level = recipe.roll(seed, cancel).level?;
        Ok(MeasuredLevel {
            seed,
            values: recipe.values_of(&level),
            metrics: level.metrics.values().to_vec(),
            readings: self.metric_set.read(recipe, &level, cancel)?,
            is_flagged: level.is_flagged(recipe),
        })
    }

    /// Draws the levels behind figures that are reported. It gives up only if none of the first few dozen seeds gives one.
    pub fn draw(&self, recipe: &Recipe, seeds: Seeds) -> Result<LevelSet, Error> {
        self.draw_unless(recipe, seeds, 48, |_, levels| levels.is_empty())
    }

    /// Draws a candidate's levels. Failing seeds are the slowest, so it gives up if most of the first few fail.
    pub fn draw_for_search(&self, recipe: &Recipe, seeds: Seeds) -> Result<LevelSet, Error> {
        self.draw_unless(recipe, seeds, 12, mostly_fail)
    }

    /// After `few` seeds, `gives_up` is told their number and their levels. The seeds that are then left undrawn count
    /// as failed, and those that the budget has no room for do not count.
    pub fn draw_unless(
        &self,
        recipe: &Recipe,
        seeds: Seeds,
        few: u32,
        mut gives_up: impl FnMut(usize, &[MeasuredLevel]) -> bool,
    ) -> Result<LevelSet, Error> {
        let (mut levels, mut first_failure, mut count) = (Vec::new(), None, 0);
        // A program may fail throughout some ranges. That rules out those ranges, and need not end the search.
        let (few, attempt) = (seeds.count.min(few), self.cancel.apart());
        for part in
            [Seeds { count: few, ..seeds }, Seeds { first: seeds.first.wrapping_add(few), count: seeds.count - few }]
        {
            let drawn = match sweep_all(part, &attempt, |seed| self.measure(recipe, seed, &attempt)) {
                Ok(drawn) => drawn,
                Err(reason) => {
                    self.cancel.check()?;
                    (levels, first_failure, count) = (Vec::new(), Some(reason.into()), seeds.count as usize);
                    break;
                }
            };
            count += drawn.len();
            levels.extend(
                drawn.into_iter().filter_map(|drawn| drawn.map_err(|error| first_failure.get_or_insert(error)).ok()),
            );
            if count != few as usize {
                break;
            } else if gives_up(count, &levels) {
                count = seeds.count as usize;
                break;
            }
        }
        Ok(LevelSet { score: Score::of(self.targets, &levels, count), levels, first_failure })
    }
}

pub(super) fn mostly_fail(seeds: usize, levels: &[MeasuredLevel]) -> bool {
    2 * levels.len() < seeds
}
