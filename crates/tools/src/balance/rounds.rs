//! Plays the rounds of a contest, and holds their scores.

use levelwright_core::{Cancel, Cell, ContestInfo, Depth, Domain, Error, Problem, RowScore, Scores};
use levelwright_runtime::Recipe;
use rayon::prelude::*;

use crate::explore::{Seeds, refuse_unmet_rules};

/// Finds the contest of the table with this key. Without a key it is the kind's first.
pub fn find_contest(recipe: &Recipe, table: Option<&str>) -> Result<ContestInfo, Error> {
    let (mut contests, kind) = (recipe.contests(), recipe.kind().name());
    let keys: Vec<String> = contests.iter().map(|contest| format!("`{}`", contest.table)).collect();
    if contests.is_empty() {
        let cause = if recipe.kind().has_contests() {
            "its levels draw on none of them"
        } else {
            "waves, dungeons, rooms and NPCs have such tables"
        };
        return Err(Error::invalid(format!("this {kind} recipe has no table whose rows compete: {cause}")));
    }
    let Some(table) = table else { return Ok(contests.swap_remove(0)) };
    let key = &recipe.tables()[recipe.tables().find_table(table)?].schema.key;
    let found = contests.into_iter().find(|contest| contest.table == key);
    found.ok_or_else(|| {
        Error::invalid(format!("the rows of `{key}` do not compete. Those of {} do", keys.join(" and ")))
    })
}

/// The scores of the rounds that could be played.
pub(super) struct Rounds {
    rounds: Vec<Scores>,
    /// What each row's strength is divided by.
    divisors: Vec<f64>,
    /// The number of seeds that gave no round, and the error of the first.
    pub failed: usize,
    pub failure: Option<String>,
}

/// Which contest to play, and what to measure strength against.
#[derive(Clone, Copy)]
pub(super) struct Contest<'a> {
    pub info: &'a ContestInfo,
    /// The index of the table among the recipe's.
    pub table: usize,
    /// The index of a column that the designer counts as a row's cost.
    pub per: Option<usize>,
}

impl<'a> Contest<'a> {
    pub fn new(recipe: &Recipe, info: &'a ContestInfo, per: Option<&str>) -> Result<Self, Error> {
        let table = recipe.tables().find_table(info.table)?;
        let schema = &recipe.tables()[table].schema;
        let per = per.map(|key| schema.column(key)).transpose()?;
        match per.map(|column| &schema.columns[column]) {
            Some(column) if !matches!(column.domain, Domain::Number { .. }) => {
                Err(Error::invalid(format!("`{}` is not a number, so it cannot be a cost", column.key)))
            }
            Some(_) if info.cost_column.is_some() => Err(Error::invalid(format!(
                "the strengths of `{}` are for their cost already, so they take no other",
                info.table
            ))),
            _ => Ok(Self { info, table, per }),
        }
    }

    /// Returns the middle of a cell's range.
    pub fn number_in(&self, recipe: &Recipe, row: usize, column: usize) -> f64 {
        recipe.tables().range_of(Cell { table: self.table, row, column }).middle()
    }

    pub fn play(&self, recipe: &Recipe, seeds: Seeds, depth: Depth, cancel: &Cancel) -> Result<Rounds, Error> {
        let divisors = self.divisors(recipe)?;
        refuse_unmet_rules(recipe, seeds, cancel)?;
        let play = |nth: u32| match cancel.is_cancelled() {
            true => Err(Problem::Cancelled.into()),
            false => recipe.play_contest(self.info.table, seeds.first.wrapping_add(nth), depth, cancel),
        };
        let played: Vec<Result<Scores, Error>> = (0..seeds.count).into_par_iter().map(play).collect();
        if cancel.is_cancelled() {
            return Err(Problem::Cancelled.into());
        }

        let (mut rounds, mut failure) = (Vec::new(), None);
        for round in played {
            rounds.extend(round.map_err(|error| failure.get_or_insert(error)));
        }
        if rounds.len() < 2 {
            return Err(failure.unwrap_or_else(|| Error::invalid("it takes two rounds or more to give an interval")));
        }
        Ok(Rounds {
            failed: seeds.count as usize - rounds.len(),
            rounds,
            divisors,
            failure: failure.map(|error| error.to_string()),
        })
    }

    fn divisors(&self, recipe: &Recipe) -> Result<Vec<f64>, Error> {
        let divisor = |row: usize| match self.per {
            Some(column) => Some(self.number_in(recipe, row, column)).filter(|&cost| cost > 0.0).ok_or_else(|| {
                let key = recipe.tables().key_of(Cell { table: self.table, row, column });
                Error::invalid(format!("`{key}` must be above 0 to count as a cost"))
            }),
            None => Ok(1.0),
        };
        (0..self.info.entries.len()).map(divisor).collect()
    }
}

impl Rounds {
    pub fn count(&self) -> usize {
        self.rounds.len()
    }

    pub fn plays(&self) -> usize {
        self.rounds.iter().map(|round| round.plays).sum()
    }

    /// Returns a row's strength in each round.
    pub fn strengths(&self, row: usize) -> Vec<f64> {
        self.of_row(row).map(|score| score.strength / self.divisors[row]).collect()
    }

    /// Returns a row's strength against one opponent in each round. It is empty if that was not measured.
    pub fn against(&self, row: usize, opponent: usize) -> Vec<f64> {
        self.of_row(row).filter_map(|score| Some(score.against.get(opponent)? / self.divisors[row])).collect()
    }

    pub fn when_removed(&self, row: usize) -> impl Iterator<Item = f64> {
        self.of_row(row).filter_map(|score| score.when_removed)
    }

    fn of_row(&self, row: usize) -> impl Iterator<Item = &RowScore> {
        self.rounds.iter().map(move |round| &round.rows[row])
    }
}
