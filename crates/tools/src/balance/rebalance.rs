//! Proposes the cells that bring a table's rows level and keep the recipe's targets.

use levelwright_core::{Cancel, Cell, Domain, Error, Range};
use levelwright_runtime::{CellLimit, Recipe};

use super::keeper::{KeptTarget, TargetKeeper};
use super::levelling::Leveller;
use super::round_plan::RoundPlan;
use super::rounds::{Contest, find_contest};
use super::verdict::how_strong;
use super::{FAIR_BAND, RowWorth, Verdict, Worth, WorthRequest};
use crate::explore::tune::Target;
use crate::explore::{Seeds, follow_tables};

/// The search's seeds lie far from the low ones, on which its result is confirmed.
const SEARCH_SEEDS: u32 = 0x4000_0000;

#[derive(Clone, Debug, PartialEq)]
pub struct RebalanceRequest {
    pub worth: WorthRequest,
    /// The keys of the columns that may move. The default is the contest's levers.
    pub columns: Vec<String>,
    /// The most that a cell may be multiplied or divided by.
    pub within: f64,
    /// Those of these that the recipe meets are kept. Without any, the bots should finish about as often as before.
    pub targets: Vec<Target>,
}

impl RebalanceRequest {
    pub const DEFAULT_WITHIN: f64 = 50.0;
}

impl Default for RebalanceRequest {
    fn default() -> Self {
        Self { worth: WorthRequest::default(), columns: Vec::new(), within: Self::DEFAULT_WITHIN, targets: Vec::new() }
    }
}

/// What a rebalancing is busy with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Measuring,
    /// The search has taken this share of the steps that it may.
    Levelling(f32),
    Retraining,
    KeepingTargets,
    Confirming,
}

impl Stage {
    pub fn label(self) -> &'static str {
        match self {
            Self::Measuring => "Measuring the rows",
            Self::Levelling(_) => "Levelling the rows",
            Self::Retraining => "Retraining what depends on the table",
            Self::KeepingTargets => "Checking the recipe's targets",
            Self::Confirming => "Confirming on fresh seeds",
        }
    }

    /// The rough share of the work that is done.
    pub fn done(self) -> f32 {
        match self {
            Self::Measuring => 0.05,
            Self::Levelling(share) => 0.15 + 0.45 * share,
            Self::KeepingTargets => 0.6,
            Self::Retraining => 0.75,
            Self::Confirming => 0.9,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Rebalanced {
    /// The recipe with the changed cells, and with whatever depends on them trained again.
    pub recipe: Recipe,
    pub changes: Vec<CellChange>,
    /// `before` and `after` are measured on seeds that the search never saw.
    pub before: Worth,
    pub after: Worth,
    pub targets: Vec<KeptTarget>,
    /// A sentence for each row that is still not level, each target that was lost, and each column that is of no use.
    pub cautions: Vec<String>,
    /// The number of plays that the search took.
    pub plays: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellChange {
    pub cell: Cell,
    pub from: Range,
    pub to: Range,
}

pub fn rebalance(
    recipe: &Recipe,
    request: &RebalanceRequest,
    cancel: &Cancel,
    mut progress: impl FnMut(Stage),
) -> Result<Rebalanced, Error> {
    let info = find_contest(recipe, request.worth.table.as_deref())?;
    let contest = Contest::new(recipe, &info, request.worth.per.as_deref())?;
    let columns = request.columns_in(recipe, contest)?;
    progress(Stage::Measuring);
    let (plan, budget) = (RoundPlan::within_budget(recipe, contest, &request.worth, columns.len(), cancel)?, cancel);
    let rounds = plan.rounds;
    let request =
        &RebalanceRequest { worth: WorthRequest { rounds: Some(rounds), ..request.worth.clone() }, ..request.clone() };
    // Every step must be measured on the same rounds, so the budget has set their number, and cuts none short.
    let cancel = &cancel.unlimited();
    let before = Worth::of_strengths(recipe, &request.worth, cancel)?;
    if let Some(row) = before.rows.iter().find(|row| row.has_failed) {
        return Err(Error::invalid(format!(
            "`{}` cannot be levelled: {}",
            row.name,
            row.reason.as_deref().unwrap_or_default()
        )));
    }
    let keeper = TargetKeeper::new(recipe, request, f64::from(rounds) / f64::from(info.rounds), cancel)?;

    let seeds = Seeds { first: SEARCH_SEEDS.wrapping_add(request.worth.seed), ..before.seeds };
    let mut leveller = Leveller::new(recipe, contest, &columns, request.within, seeds, cancel)?;
    let is_locked = |row: usize| {
        columns
            .iter()
            .any(|&column| recipe.cell_limit(Cell { table: contest.table, row, column }) == Some(CellLimit::Locked))
    };
    let anchors: Vec<usize> =
        (0..info.entries.len()).filter(|&row| is_locked(row) && !leveller.can_move(row)).collect();
    let mut best = leveller.level(&anchors, |share| progress(Stage::Levelling(share)))?;
    if best != *recipe {
        // A stale director serves to find the level at which the targets are kept, but one that does not fit cannot.
        if best.roll(seeds.first, cancel).level.is_err() {
            progress(Stage::Retraining);
            best = follow_tables(&best, cancel)?;
        }
        progress(Stage::KeepingTargets);
        let shift = || keeper.best_shift(|shift| keeper.score(&leveller.shifted(&best, shift)?, seeds.first));
        if let Some(shift) = (anchors.is_empty() && !budget.is_out_of_budget()).then(shift).transpose()?.flatten() {
            leveller.shift(shift);
            leveller.level(&anchors, |_| {})?;
            best = leveller.shifted(&best, 0.0)?;
        }
        progress(Stage::Retraining);
        best = follow_tables(&best, cancel)?;
    }

    progress(Stage::Confirming);
    let after = if best == *recipe { before.clone() } else { Worth::of_strengths(&best, &request.worth, cancel)? };

    let mut rebalanced = Rebalanced {
        changes: changed_cells(recipe, &best),
        recipe: best,
        before,
        after,
        targets: Vec::new(),
        cautions: Vec::new(),
        plays: leveller.plays,
    };
    keeper.report(&mut rebalanced, request.worth.seed)?;
    while let Some(rounds) = plan.more_to_confirm(rebalanced.after.seeds.count, budget) {
        let longer = WorthRequest { rounds: Some(rounds), ..request.worth.clone() };
        rebalanced.before = Worth::of_strengths(recipe, &longer, cancel)?;
        rebalanced.after = Worth::of_strengths(&rebalanced.recipe, &longer, cancel)?;
    }
    let of_rows = cautions(&rebalanced, recipe, contest, &leveller, &columns);
    rebalanced.cautions.splice(0..0, of_rows);
    Ok(rebalanced)
}

impl RebalanceRequest {
    fn columns_in(&self, recipe: &Recipe, contest: Contest) -> Result<Vec<usize>, Error> {
        if !(self.within >= 1.0 && self.within.is_finite()) {
            return Err(Error::invalid(format!(
                "cells cannot stay within a factor of {}: it must be 1 or more",
                self.within
            )));
        }
        let (schema, mut columns) = (&recipe.tables()[contest.table].schema, Vec::new());
        let levers = contest.info.levers.iter().map(String::as_str).filter(|_| self.columns.is_empty());
        for key in self.columns.iter().map(String::as_str).chain(levers) {
            let column = schema.column(key)?;
            if !matches!(schema.columns[column].domain, Domain::Number { .. }) {
                return Err(Error::invalid(format!("`{key}` is not a number, so rebalancing cannot move it")));
            } else if !columns.contains(&column) {
                columns.push(column);
            }
        }
        Ok(columns)
    }
}

fn changed_cells(from: &Recipe, to: &Recipe) -> Vec<CellChange> {
    let changes = from.tables().cells().map(|cell| CellChange {
        cell,
        from: from.tables().range_of(cell),
        to: to.tables().range_of(cell),
    });
    changes.filter(|change| change.from != change.to).collect()
}

fn cautions(
    rebalanced: &Rebalanced,
    recipe: &Recipe,
    contest: Contest,
    leveller: &Leveller,
    columns: &[usize],
) -> Vec<String> {
    const MAX_NAMED: usize = 6;
    let label = |&column: &usize| recipe.tables()[contest.table].schema.columns[column].label.to_lowercase();
    let labels = columns.iter().map(label).collect::<Vec<_>>().join(" and ");
    if (0..contest.info.entries.len()).all(|row| !leveller.can_move(row)) && leveller.idle_columns.is_empty() {
        return vec![format!("Nothing can move: every {labels} is locked, zero or unused.")];
    }
    let idle = leveller
        .idle_columns
        .iter()
        .map(|column| format!("Changing {} hardly changes any row's strength, so it stays.", label(column)));
    let rows = rebalanced
        .after
        .rows
        .iter()
        .enumerate()
        .filter(|(_, row)| row.comes_up && !FAIR_BAND.contains(row.ratio.value));
    let mut uneven: Vec<String> = rows
        .map(|(index, row)| {
            let cause = match leveller.can_move(index) {
                true => format!("its {labels} cannot close the gap within the limits, so let another column move"),
                false => format!("its {labels} is locked, zero or of no effect"),
            };
            format!("{} is still {} as the median: {cause}.", row.name, how_strong(row.ratio.value))
        })
        .collect();
    if uneven.len() > MAX_NAMED {
        let more = uneven.split_off(MAX_NAMED).len();
        uneven.push(format!("{more} more are not level."));
    }
    let is_capped = |row: &&RowWorth| row.verdict == Some(Verdict::TooClose) && row.reason.is_some();
    let capped =
        rebalanced.after.rows.iter().find(is_capped).map(|row| {
            format!("{} cannot be shown to be level: {}.", row.name, row.reason.as_deref().unwrap_or_default())
        });
    let absent = rebalanced.after.rows.iter().filter(|row| row.verdict.is_some() && !row.comes_up).map(|row| {
        format!("{} is not levelled, since it cannot come up: {}.", row.name, row.reason.as_deref().unwrap_or_default())
    });
    idle.chain(capped).chain(uneven).chain(absent.take(MAX_NAMED)).collect()
}
