//! Plays the rounds of a contest, and holds their scores.

use levelwright_core::{Cancel, Cell, ContestInfo, Depth, Domain, Error, RowScore, Scores};
use levelwright_learn::stats::Summary;
use levelwright_runtime::{Kind, Recipe};

use crate::explore::{Seeds, refuse_unmet_rules, sweep};

/// Finds the contest of the table with this key. Without a key it is the kind's first.
pub fn find_contest(recipe: &Recipe, table: Option<&str>) -> Result<ContestInfo, Error> {
    let (mut contests, kind) = (recipe.contests(), recipe.kind().name());
    let keys: Vec<String> = contests.iter().map(|contest| format!("`{}`", contest.table)).collect();
    if contests.is_empty() {
        let cause = if recipe.kind() == Kind::External {
            "that takes `players`, and a table of two rows or more, in the program's description"
        } else if recipe.kind().has_contests() {
            "its levels draw on none of them"
        } else {
            "waves, dungeons, rooms and NPCs have such tables"
        };
        return Err(Error::invalid(format!("this {kind} recipe has no table whose rows compete: {cause}")));
    }
    let Some(table) = table else { return Ok(contests.swap_remove(0)) };
    let key = &recipe.tables()[recipe.tables().find_table(table)?].schema.key;
    let found = contests.into_iter().find(|contest| contest.table == *key);
    found.ok_or_else(|| {
        Error::invalid(format!("the rows of `{key}` do not compete. Those of {} do", keys.join(" and ")))
    })
}

/// The scores of the rounds that could be played.
pub(super) struct Rounds {
    rounds: Vec<Scores>,
    /// What each row's strength is divided by.
    divisors: Vec<f64>,
    first_seed: u32,
    /// The number of seeds that gave no round, and the error of the first.
    pub failed: usize,
    pub failure: Option<String>,
}

/// Some more rounds of a contest.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'a> {
    /// The number of seeds that will have been played afterwards.
    pub up_to: u32,
    pub depth: Depth,
    /// The rows that need no more plays.
    pub settled: &'a [usize],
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
        let table = recipe.tables().find_table(&info.table)?;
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

    /// Plays every row in the round of each seed, or in as many as the budget has room for.
    pub fn play(&self, recipe: &Recipe, seeds: Seeds, depth: Depth, cancel: &Cancel) -> Result<Rounds, Error> {
        let mut rounds = self.begin(recipe, seeds, cancel)?;
        self.play_on(&mut rounds, recipe, Stretch { up_to: seeds.count, depth, settled: &[] }, cancel, |_| {})?;
        rounds.validate(cancel).map(|()| rounds)
    }

    /// Returns rounds of which none is played yet.
    pub fn begin(&self, recipe: &Recipe, seeds: Seeds, cancel: &Cancel) -> Result<Rounds, Error> {
        let divisors = self.divisors(recipe)?;
        refuse_unmet_rules(recipe, seeds, cancel)?;
        Ok(Rounds { rounds: Vec::new(), divisors, first_seed: seeds.first, failed: 0, failure: None })
    }

    /// Plays more rounds, and shows `progress` all of them so far after each batch.
    pub fn play_on(
        &self,
        rounds: &mut Rounds,
        recipe: &Recipe,
        Stretch { up_to, depth, settled }: Stretch,
        cancel: &Cancel,
        mut progress: impl FnMut(&Rounds),
    ) -> Result<(), Error> {
        let done = rounds.seeds();
        let seeds = Seeds { first: done.first.wrapping_add(done.count), count: up_to - done.count };
        let play = |seed| {
            cancel
                .check()
                .map_err(Error::from)
                .and_then(|()| recipe.play_contest(&self.info.table, seed, depth, settled, cancel))
        };
        sweep(seeds, cancel, play, |played| {
            cancel.check()?;
            for round in played {
                match round {
                    Ok(scores) => rounds.rounds.push(scores),
                    Err(error) => {
                        rounds.failed += 1;
                        rounds.failure.get_or_insert_with(|| error.to_string());
                    }
                }
            }
            progress(rounds);
            Ok(())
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

    /// Returns the seeds that were played, those that failed included.
    pub fn seeds(&self) -> Seeds {
        Seeds { first: self.first_seed, count: (self.count() + self.failed) as u32 }
    }

    /// Refuses rounds that are too few to give an interval.
    pub fn validate(&self, cancel: &Cancel) -> Result<(), Error> {
        let cause = if cancel.spending().is_cut_short { ", and the budget has no room for that" } else { "" };
        let too_few = || format!("it takes two rounds or more to give an interval{cause}");
        if self.count() < 2 { Err(Error::invalid(self.failure.clone().unwrap_or_else(too_few))) } else { Ok(()) }
    }

    /// Says why a row has no verdict, if it failed so often that the rounds that are left may flatter or wrong it.
    pub fn failure_of(&self, row: usize) -> Option<String> {
        const MAX_FAILED_SHARE: f64 = 0.05;
        let failures: Vec<&String> = self.of_row(row).filter_map(|score| score.failure.as_ref()).collect();
        let first = failures.first().filter(|_| failures.len() as f64 > MAX_FAILED_SHARE * self.count() as f64)?;
        let cause = first.lines().next().unwrap_or_default().trim_end_matches('.');
        Some(format!("it failed in {} of {} rounds, in the first because {cause}", failures.len(), self.count()))
    }

    pub fn has_removals(&self) -> bool {
        self.rounds.iter().flat_map(|round| &round.rows).any(|score| score.when_removed.is_some())
    }

    pub fn are_win_rates(&self) -> bool {
        self.rounds.iter().all(|round| round.are_win_rates)
    }

    /// Returns the rounds in which every row was measured against every opponent.
    pub fn with_opponents(&self, opponents: usize) -> Self {
        let is_whole = |round: &&Scores| {
            round.rows.iter().all(|row| !row.strength.is_nan())
                && round.rows.iter().any(|row| row.against.len() == opponents)
        };
        let rounds = self.rounds.iter().filter(is_whole).cloned().collect();
        Self { rounds, divisors: self.divisors.clone(), failure: None, ..*self }
    }

    pub fn plays(&self) -> usize {
        self.rounds.iter().map(|round| round.plays).sum()
    }

    /// Returns a row's strength in each round. In a round that it sat out, that is its mean in the others.
    pub fn strengths(&self, row: usize) -> Vec<f64> {
        let strengths = || self.of_row(row).map(|score| score.strength / self.divisors[row]);
        let usual = Summary::of(strengths()).mean().unwrap_or(0.0);
        strengths().map(|strength| if strength.is_nan() { usual } else { strength }).collect()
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
