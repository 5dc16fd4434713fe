//! Compares the results of bots and people level by level, which shows how far the bots can be trusted.

use std::collections::BTreeMap;
use std::sync::Arc;

use levelwright_core::{Cancel, Error};
use levelwright_learn::stats::{Summary, correlation, correlation_interval};
use levelwright_runtime::{Level, LevelId, Recipe};
use rayon::prelude::*;
use serde::Serialize;

use super::Choices;
use super::columns::ColumnRoles;
use super::play_log::LevelName;
use super::training::is_bot;
use crate::explore::play_rounds;
use crate::project::KnownLevels;
use crate::sheet::Sheet;

const MAX_LEVELS: usize = 300;
const RUNS: u32 = 2;

#[derive(Clone, Default, Serialize)]
pub struct BotAgreement {
    pub column: String,
    /// Pearson's correlation between the bots' and the people's means, over the levels.
    pub correlation: Option<f64>,
    /// The 95% confidence interval of the correlation.
    pub interval: Option<[f64; 2]>,
    /// How many levels that people played were not found, or were completed by no bot.
    pub left_out: usize,
    pub levels: Vec<BothPlayed>,
}

impl BotAgreement {
    /// Formats the interval and the number of levels left out, as in " (0.12 to 0.71), 3 left out".
    pub fn caveats(&self) -> String {
        let interval = self.interval.map(|[low, high]| format!(" ({low:.2} to {high:.2})"));
        interval.into_iter().chain((self.left_out > 0).then(|| format!(", {} left out", self.left_out))).collect()
    }
}

/// A level that both bots and people played, with each group's mean of the compared column.
#[derive(Clone, Serialize)]
pub struct BothPlayed {
    pub id: LevelId,
    pub bots: f64,
    pub people: f64,
    #[serde(skip)]
    pub level: Arc<Level>,
}

/// Lets the bots play the levels that people played in `sheet`. A level is found by its id or name among the
/// known ones, or else by its seed, if the recipe still draws that very level from it.
pub fn against_people(
    sheet: &Sheet,
    choices: &Choices,
    known: &KnownLevels,
    recipe: &Recipe,
    cancel: &Cancel,
) -> Result<BotAgreement, Error> {
    let (roles, info) = (ColumnRoles::find(sheet, choices)?, recipe.schema().played()?);
    let (key, seed_column) = (&sheet.keys[roles.target], sheet.find("seed").ok());
    let (Some(id_column), Some(column)) = (roles.level, info.find_column(key)) else {
        return Ok(BotAgreement::default());
    };
    let mut people: BTreeMap<String, (Option<u32>, Vec<f64>)> = BTreeMap::new();
    sheet.for_each_row(|row| {
        let id = row.text(id_column).to_lowercase();
        let has_room = people.len() < MAX_LEVELS || people.contains_key(&id) || known.get(&id).is_some();
        if let Ok(score) = roles.score(&row, sheet)?
            && has_room
            && !roles.player.is_some_and(|column| is_bot(row.text(column), &info.bots))
        {
            let seed = seed_column.and_then(|column| row.text(column).parse().ok());
            people.entry(id).or_insert((seed, Vec::new())).1.push(score);
        }
        Ok(())
    })?;

    let keeps_failed = choices.includes_failed || ["completed", "died"].contains(&key.as_str());
    let both = |(id, (seed, scores)): (String, (Option<u32>, Vec<f64>))| {
        let level = LevelName { text: id, seed }.find(known, recipe, cancel)?;
        let plays = match play_rounds(recipe, &level, &info.every_bot(), RUNS, cancel) {
            Ok(plays) => plays.into_iter().map(|play| play.played.results),
            Err(error) => return Some(Err(error)),
        };
        let bots = Summary::of(
            plays
                .filter(|results| {
                    keeps_failed || info.find_column("completed").is_none_or(|completed| results[completed] == 1.0)
                })
                .map(|results| results[column]),
        )
        .mean()?;
        Some(Ok(BothPlayed { id: level.id, bots, people: Summary::of(scores).mean()?, level }))
    };
    let tried = people.len();
    let levels: Vec<BothPlayed> = people.into_par_iter().filter_map(both).collect::<Result<_, _>>()?;
    let correlation = correlation(levels.iter().map(|level| [level.bots, level.people]));
    Ok(BotAgreement {
        column: key.clone(),
        correlation,
        interval: correlation.and_then(|r| correlation_interval(r, levels.len())),
        left_out: tried - levels.len(),
        levels,
    })
}
