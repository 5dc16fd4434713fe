//! Finds the role of each column in a sheet of plays, and reads the plays.

use std::collections::BTreeMap;

use levelwright_core::{Cancel, Error, Problem};
use levelwright_learn::Learner;
use levelwright_runtime::{Kind, Recipe};
use levelwright_shooter::director::{FURTHER_INPUTS, PAPER_INPUTS, PlayData, PlayRow, Predictable, Prediction};

use crate::project::KnownLevels;
use crate::sheet::{LEVEL_KEYS, PLAYER_KEYS, Row, Sheet, key_of};

/// The designer's training options. A field that is `None` is inferred from the sheet.
#[derive(Clone, Debug, PartialEq)]
pub struct Choices {
    pub target: String,
    pub inputs: Option<Vec<String>>,
    pub player: Option<String>,
    pub level: Option<String>,
    pub includes_failed: bool,
    pub learner: Learner,
}

impl Default for Choices {
    fn default() -> Self {
        let target = "intensity_score".to_owned();
        Self { target, inputs: None, player: None, level: None, includes_failed: false, learner: Learner::Tree }
    }
}

impl Choices {
    pub fn player_key(&self, sheet: &Sheet) -> Option<String> {
        self.player.clone().or_else(|| sheet.first_of(&PLAYER_KEYS).map(str::to_owned))
    }

    pub fn level_key(&self, sheet: &Sheet) -> Option<String> {
        self.level.clone().or_else(|| sheet.first_of(&LEVEL_KEYS).map(str::to_owned))
    }
}

/// Counts how many of the sheet's first rows name a known level.
fn count_known(sheet: &Sheet, choices: &Choices, known: &KnownLevels) -> usize {
    let column = choices.level_key(sheet).and_then(|key| sheet.find(&key).ok());
    sheet.head.iter().filter_map(|record| known.get(record.get(column?)?.trim())).count()
}

pub(super) fn is_of_our_dungeons(sheet: &Sheet, choices: &Choices, known: &KnownLevels) -> bool {
    2 * PAPER_INPUTS.iter().filter(|key| sheet.has(key)).count() > PAPER_INPUTS.len()
        || 2 * count_known(sheet, choices, known) > sheet.head.len()
}

/// For plays of our dungeons, returns the paper's fourteen inputs, and the route and the threat if they are known. For another game's plays, it returns every numeric
/// column that is not a result of playing.
pub fn default_inputs(sheet: &Sheet, choices: &Choices, known: &KnownLevels) -> Vec<String> {
    if is_of_our_dungeons(sheet, choices, known) {
        let is_known = |key: &&str| sheet.has(key) || 2 * count_known(sheet, choices, known) > sheet.head.len();
        return PAPER_INPUTS
            .into_iter()
            .chain(FURTHER_INPUTS.into_iter().filter(is_known))
            .map(str::to_owned)
            .collect();
    }
    let dungeon = Recipe::new(Kind::Dungeon);
    let results = dungeon.schema().play.iter().flat_map(|info| &info.columns).map(|column| column.key.as_str());
    let chosen = [Some(&choices.target), choices.player.as_ref(), choices.level.as_ref()]
        .into_iter()
        .flatten()
        .map(String::as_str);
    let fixed = PLAYER_KEYS.into_iter().chain(LEVEL_KEYS).chain(Prediction::KEYS).chain(["run"]);
    let taken: Vec<String> = results.chain(chosen).chain(fixed).map(key_of).collect();
    let mut inputs: Vec<String> = sheet.numeric_keys().filter(|key| !taken.contains(key)).cloned().collect();
    // Sorting keeps the order of the columns from deciding between equally good splits.
    inputs.sort();
    inputs
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LeftOut {
    Failed,
    Empty(String),
    UnknownLevel,
    RarePlayer,
}

/// For each reason, the number of rows that were left out and the line number of the first.
pub(super) type Omissions = BTreeMap<LeftOut, (usize, Option<usize>)>;

/// The indices of the columns that hold a play's player, level and outcome.
pub(super) struct ColumnRoles {
    pub target: usize,
    pub player: Option<usize>,
    pub level: Option<usize>,
    completed: Option<usize>,
    difficulty: Option<usize>,
}

impl ColumnRoles {
    pub fn find(sheet: &Sheet, choices: &Choices) -> Result<Self, Error> {
        let find = |key: Option<String>| key.map(|key| sheet.find(&key)).transpose();
        let optional = |key: &str| find(sheet.has(key).then(|| key.to_owned()));
        let keeps_failed = choices.includes_failed || ["completed", "died"].contains(&&*key_of(&choices.target));
        Ok(Self {
            target: sheet.find(&choices.target)?,
            player: find(choices.player_key(sheet))?,
            level: find(choices.level_key(sheet))?,
            completed: if keeps_failed { None } else { optional("completed")? },
            difficulty: optional("difficulty")?
                .filter(|&column| sheet.numeric_keys().any(|key| *key == sheet.keys[column])),
        })
    }

    /// Returns the row's score, or the reason why the row is left out.
    pub fn score(&self, row: &Row, sheet: &Sheet) -> Result<Result<f64, LeftOut>, Error> {
        let empty = |column: usize| LeftOut::Empty(sheet.keys[column].clone());
        Ok(match self.completed.map(|column| row.number(column).map(|completed| (column, completed))).transpose()? {
            Some((_, Some(0.0))) => Err(LeftOut::Failed),
            Some((column, None)) => Err(empty(column)),
            _ => match self.player.filter(|&column| row.text(column).is_empty()) {
                Some(column) => Err(empty(column)),
                None => row.number(self.target)?.ok_or_else(|| empty(self.target)),
            },
        })
    }
}

pub(super) fn read_plays(
    sheet: &Sheet,
    choices: &Choices,
    known: &KnownLevels,
    cancel: &Cancel,
) -> Result<(PlayData, Omissions), Error> {
    let roles = ColumnRoles::find(sheet, choices)?;
    if sheet.head.is_empty() {
        return Err(sheet.error(Problem::Invalid("too few rows: there are none under the header".to_owned())));
    }
    let mut keys: Vec<String> = Vec::new();
    for key in
        choices.inputs.clone().unwrap_or_else(|| default_inputs(sheet, choices, known)).iter().map(|key| key_of(key))
    {
        keys.extend((!keys.contains(&key)).then_some(key));
    }
    if keys.is_empty() || keys.contains(&sheet.keys[roles.target]) {
        let cause = if keys.is_empty() {
            "there is no column of numbers to predict from"
        } else {
            "the target cannot be an input too"
        };
        return Err(sheet.error(Problem::Invalid(cause.to_owned())));
    }
    let joins = count_known(sheet, choices, known) > 0;
    let columns = keys.iter().map(|key| if joins && !sheet.has(key) { Ok(None) } else { sheet.find(key).map(Some) });
    let columns: Vec<Option<usize>> = columns.collect::<Result<_, _>>()?;

    let (mut data, mut omissions) = (PlayData::new(&sheet.keys[roles.target], keys.clone()), Omissions::new());
    let (mut inputs, mut rows) = (Vec::new(), 0_usize);
    sheet.for_each_row(|row| {
        rows += 1;
        let id = roles.level.map_or("", |column| row.text(column));
        let mut score = roles.score(&row, sheet)?;
        inputs.clear();
        for (key, column) in keys.iter().zip(&columns).filter(|_| !cancel.is_cancelled()) {
            let value = match *column {
                Some(column) => row.number(column)?.ok_or_else(|| LeftOut::Empty(key.clone())),
                None => known.get(id).and_then(|level| level.director_input(key)).ok_or(LeftOut::UnknownLevel),
            };
            score = score.and_then(|score| value.map(|value| inputs.push(value as f32)).map(|()| score));
        }
        match score {
            _ if cancel.is_cancelled() => return Err(Problem::Cancelled.into()),
            Err(cause) => {
                let is_a_fault = cause != LeftOut::Failed;
                omissions.entry(cause).or_insert_with(|| (0, is_a_fault.then(|| row.line()))).0 += 1;
            }
            Ok(score) => {
                // With no id, plays with the same inputs are taken for plays of one level, unless
                // there are too few inputs to tell levels apart.
                let unnamed = || if inputs.len() >= 4 { format!("{inputs:?}") } else { format!("row {rows}") };
                let unnamed = id.is_empty().then(unnamed);
                let difficulty =
                    roles.difficulty.map(|column| row.number(column)).transpose()?.flatten().unwrap_or(1.0);
                let player = roles.player.map_or("everyone", |column| row.text(column));
                data.push(PlayRow {
                    player,
                    level: unnamed.as_deref().unwrap_or(id),
                    difficulty,
                    score,
                    inputs: &inputs,
                });
            }
        }
        Ok(())
    })?;
    Ok((data, omissions))
}
