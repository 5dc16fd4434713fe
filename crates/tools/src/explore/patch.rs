//! What a balance patch does to a kept level: its values and metrics before and after, and whether it can still be beaten.

use std::sync::Arc;

use levelwright_core::{Cancel, Error, PlayInfo};
use levelwright_runtime::{Level, Recipe, ValueChange};

use super::suggest::Change;
use super::{Column, Columns, Comparison, Difference, Pairing, play_rounds};

/// Each bot plays a level this often before and after, or less often when there are hundreds of levels.
const MOST_RUNS: usize = 20;
const LEAST_RUNS: usize = 3;
const RUNS_IN_ALL: usize = 4000;

#[derive(Clone, Debug)]
pub struct Patched {
    pub after: Arc<Level>,
    /// Every value in its content that the tables or the game constants change.
    pub values: Vec<ValueChange>,
    /// Those that they would change, and that stay because a person set them.
    pub held: Vec<ValueChange>,
    /// The measured and predicted metrics that differ.
    pub changes: Vec<Change>,
    /// The headlines of the bots' plays, paired by bot and run. `None` for a kind that is not played.
    pub plays: Option<Comparison>,
    /// What is wrong with it now and was not before, each as a sentence.
    pub troubles: Vec<String>,
}

impl Patched {
    /// `None` if the level is not stale. The bots play both under today's rules of play. It is one of `level_count` to be patched.
    pub fn of(recipe: &Recipe, before: &Level, level_count: usize, cancel: &Cancel) -> Option<Self> {
        let after = recipe.refresh(before)?;
        let changes = recipe.schema().metrics.iter().filter_map(|metric| {
            let (from, to) = (before.metric(&metric.key)?, after.metric(&metric.key)?);
            (from != to && from.is_finite() && to.is_finite()).then(|| Change { metric: metric.clone(), from, to })
        });
        let runs = (RUNS_IN_ALL / level_count.max(1)).clamp(LEAST_RUNS, MOST_RUNS) as u32;
        let played = |about| {
            Ok([plays_of(recipe, about, before, runs, cancel)?, plays_of(recipe, about, &after, runs, cancel)?])
        };
        let plays: Option<Result<_, Error>> = recipe.schema().play.as_ref().map(played);
        let [known, mut troubles] = [before, &after].map(|level| recipe.judge(level, cancel).faults);
        troubles.retain(|trouble| !known.contains(trouble));
        let plays = plays.and_then(|plays| {
            plays.map_err(|error| troubles.push(format!("the bots could not play it: {error}"))).ok()
        });
        Some(Self {
            values: before.changes_to(&after.content),
            held: recipe.held_back(&after),
            changes: changes.collect(),
            plays: plays.and_then(|[before, after]| Comparison::of(&before, &after, Pairing::Paired).ok()),
            troubles,
            after: after.into(),
        })
    }

    /// The bots' headlines, but for those in which every play went the same way.
    pub fn played(&self) -> impl Iterator<Item = &Difference> {
        self.plays.iter().flat_map(|plays| &plays.metrics).filter(|metric| metric.sides[0] != metric.sides[1])
    }
}

/// A row for each play, and a column for each headline.
fn plays_of(recipe: &Recipe, about: &PlayInfo, level: &Level, runs: u32, cancel: &Cancel) -> Result<Columns, Error> {
    let plays = play_rounds(recipe, level, &about.every_bot(), runs, cancel)?;
    let column = |column: usize| {
        let metric = about.metric(None, column);
        Column {
            key: metric.key,
            label: metric.label,
            values: plays.iter().map(|play| play.played.results[column]).collect(),
        }
    };
    Ok(Columns {
        columns: about.headline_columns().into_iter().map(column).collect(),
        rows: plays.iter().map(|play| format!("{} {}", play.bot, play.run)).collect(),
        ..Columns::default()
    })
}
