//! Shows how a balance patch changes a kept level's values and metrics, and whether it can still be beaten.

use std::sync::Arc;

use levelwright_core::{Cancel, Error, PlayInfo};
use levelwright_runtime::{Level, Recipe, ValueChange};

use super::suggest::Change;
use super::{Column, Columns, Comparison, Difference, Pairing, play_rounds};

/// Each bot plays a level this often before and after, or less often when there are hundreds of levels.
const MAX_RUNS: usize = 20;
const MIN_RUNS: usize = 3;
const RUNS_IN_ALL: usize = 4000;

#[derive(Clone, Debug)]
pub struct Patched {
    pub after: Arc<Level>,
    /// The values in the level's content that the tables or the game constants change.
    pub values: Vec<ValueChange>,
    /// The values that the patch would change, but which stay because a person set them.
    pub held: Vec<ValueChange>,
    /// The measured and predicted metrics that differ.
    pub changes: Vec<Change>,
    /// The comparison of the bots' headline results, paired by bot and run. It is `None` if the bots did not play.
    pub plays: Option<Comparison>,
    /// The faults that the patch introduced, each as a sentence.
    pub troubles: Vec<String>,
}

impl Patched {
    /// Returns `None` unless the level is stale. The larger the patch's `level_count`, the fewer plays it gets.
    pub fn of(recipe: &Recipe, before: &Level, level_count: usize, cancel: &Cancel) -> Result<Option<Self>, Error> {
        let after = match recipe.needs_rebuild(before) {
            true if cancel.is_out_of_budget() => return Err(Error::invalid("the budget ran out")),
            true => Some(recipe.rebuilt(before, cancel)?),
            false => cancel.check().map(|()| recipe.refresh(before))?,
        };
        Ok(after.map(|after| Self::between(recipe, before, after, level_count, cancel)))
    }

    fn between(recipe: &Recipe, before: &Level, after: Level, level_count: usize, cancel: &Cancel) -> Self {
        let changes = recipe.schema().metrics.iter().filter_map(|metric| {
            let (from, to) = (before.metric(&metric.key)?, after.metric(&metric.key)?);
            (from != to && from.is_finite() && to.is_finite()).then(|| Change { metric: metric.clone(), from, to })
        });
        let runs = (RUNS_IN_ALL / level_count.max(1)).clamp(MIN_RUNS, MAX_RUNS) as u32;
        let played =
            |info| Ok([plays_of(recipe, info, before, runs, cancel)?, plays_of(recipe, info, &after, runs, cancel)?]);
        // A program may be slow, and its earlier version or tables are not there to play the level as it was.
        let plays: Option<Result<_, Error>> =
            recipe.schema().play.as_ref().filter(|_| recipe.program().is_none()).map(played);
        let [known, mut troubles] = [before, &after].map(|level| recipe.judge(level, cancel).faults);
        troubles.retain(|trouble| !known.contains(trouble));
        let plays = plays.and_then(|plays| {
            plays.map_err(|error| troubles.push(format!("the bots could not play it: {error}"))).ok()
        });
        Self {
            values: before.changes_to(&after.content),
            held: recipe.blocked_changes(&after),
            changes: changes.collect(),
            plays: plays.and_then(|[before, after]| Comparison::of(&before, &after, Pairing::Paired).ok()),
            troubles,
            after: after.into(),
        }
    }

    /// Returns the bots' headline metrics, except those in which the patch changed no play.
    pub fn played(&self) -> impl Iterator<Item = &Difference> {
        self.plays.iter().flat_map(|plays| &plays.metrics).filter(|metric| metric.sides[0] != metric.sides[1])
    }
}

/// Plays the level, and returns a row for each play and a column for each headline result.
fn plays_of(recipe: &Recipe, info: &PlayInfo, level: &Level, runs: u32, cancel: &Cancel) -> Result<Columns, Error> {
    let plays = play_rounds(recipe, level, &info.every_bot(), runs, cancel)?;
    let column = |column: usize| {
        let metric = info.metric(None, column);
        Column {
            key: metric.key,
            label: metric.label,
            values: plays.iter().map(|play| play.played.results[column]).collect(),
        }
    };
    Ok(Columns {
        columns: info.headline_columns().into_iter().map(column).collect(),
        rows: plays.iter().map(|play| format!("{} {}", play.bot, play.run)).collect(),
        ..Columns::default()
    })
}
