//! The `balance` command says what each row of a table is worth, and `rebalance` levels the rows.

use std::path::PathBuf;

use clap::Args;
use levelwright_core::{Error, Named, rounded};
use levelwright_runtime::CellLimit;
use levelwright_tools::balance::{
    self, Counter, ERROR_RATE, KeptTarget, RebalanceRequest, Rebalanced, RowWorth, Worth, WorthRequest,
};
use serde::Serialize;

use super::output::recipe_text;
use super::run;
use crate::args::{RecipeArgs, ReportArgs, Threads};
use crate::output::{Output, Writes, progress_bar};
use crate::{Stop, log};

/// The text report lists this many counters at most. The JSON has them all.
const MAX_COUNTERS_LISTED: usize = 12;

#[derive(Args)]
pub(crate) struct ContestArgs {
    /// The table whose rows are weighed: units or towers, species or guns, pool, moves, or a table of your program's. The default is the recipe's first such table
    #[arg(long, value_name = "KEY")]
    table: Option<String>,
    /// Divide each row's strength by this column, for a cost of your own such as `reward`
    #[arg(long, value_name = "COLUMN")]
    per: Option<String>,
    /// The first round's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// How many rounds to play. More rounds give narrower intervals
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=100_000))]
    count: Option<u32>,
    #[command(flatten)]
    pub threads: Threads,
}

impl ContestArgs {
    fn request(&self) -> WorthRequest {
        WorthRequest { table: self.table.clone(), per: self.per.clone(), seed: self.seed, rounds: self.count }
    }
}

#[derive(Args)]
pub(crate) struct BalanceArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    #[command(flatten)]
    pub contest: ContestArgs,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(Serialize)]
struct WorthReport<'a> {
    table: &'a str,
    /// The keys of the figures that `strength` and `when_removed` are of.
    strength: &'a str,
    outcome: &'a str,
    rounds: usize,
    failed: usize,
    plays: usize,
    error_rate: f64,
    median: f64,
    /// The weakest row's strength as a share of the strongest's.
    evenness: f64,
    /// The order of each row's `against`.
    opponents: &'a [String],
    rows: &'a [RowWorth],
    counters: &'a [Counter],
    findings: Vec<String>,
    notes: &'a [String],
}

impl<'a> WorthReport<'a> {
    fn of(worth: &'a Worth) -> Self {
        Self {
            table: &worth.info.table,
            strength: &worth.info.strength.key,
            outcome: &worth.info.outcome.key,
            rounds: worth.seeds.count as usize - worth.failed,
            failed: worth.failed,
            plays: worth.plays,
            error_rate: ERROR_RATE,
            median: worth.median,
            evenness: worth.evenness(),
            opponents: &worth.info.opponents,
            rows: &worth.rows,
            counters: &worth.counters,
            findings: worth.findings(),
            notes: &worth.info.notes,
        }
    }
}

pub(crate) fn balance(args: &BalanceArgs) -> Result<(), Stop> {
    let worth = Worth::measure(&args.recipe.load(args.contest.seed)?, &args.contest.request(), run::cancel())?;
    args.report.write(&WorthReport::of(&worth), |_| worth_lines(&worth))
}

fn worth_lines(worth: &Worth) -> Vec<String> {
    let row = |row: &RowWorth| {
        vec![
            row.name.clone(),
            row.cost.map(rounded).unwrap_or_default(),
            row.strength.to_string(),
            row.ratio.to_string(),
            row.when_removed.map_or("-".to_owned(), |change| change.signed()),
            verdict_text(row),
        ]
    };
    let cost = if worth.rows[0].cost.is_some() { worth.per.as_deref().unwrap_or("cost") } else { "" };
    let headings = [&worth.row_noun, cost, "strength", "times the median", "without it", "verdict"].map(str::to_owned);
    let mut lines = worth.findings();
    lines.push(String::new());
    lines.extend(aligned([headings.to_vec()].into_iter().chain(worth.ranked().into_iter().map(row)).collect()));

    if !worth.counters.is_empty() {
        lines.push(format!("\nAgainst each {}", worth.info.opponent_noun));
        lines
            .extend(worth.counters.iter().take(MAX_COUNTERS_LISTED).map(|counter| format!("  {}", counter.sentence())));
        let more = worth.counters.len().saturating_sub(MAX_COUNTERS_LISTED);
        lines.extend((more > 0).then(|| format!("  --json has {more} more.")));
    }

    lines.push(format!("\nStrength: {}. {}", worth.strength_title(), worth.info.strength.help));
    lines.push(worth.removal_help());
    lines.push(worth.footing());
    lines
}

fn verdict_text(row: &RowWorth) -> String {
    let reason = row.reason.as_ref().filter(|_| row.verdict.is_none());
    format!("{}{}", row.verdict_name(), reason.map(|reason| format!(": {reason}")).unwrap_or_default())
}

/// Pads the cells of each column to one width.
fn aligned(rows: Vec<Vec<String>>) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).filter(|(_, width)| **width > 0).map(|(cell, width)| format!("  {cell:<width$}"));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

#[derive(Args)]
pub(crate) struct RebalanceArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    #[command(flatten)]
    pub contest: ContestArgs,
    /// The columns that may move. A row's all move by one factor. The default is the table's usual ones, such as a unit's health
    #[arg(long = "column", value_name = "KEY", num_args = 1.., value_delimiter = ',')]
    columns: Vec<String>,
    /// Multiply or divide no cell by more than this
    #[arg(long, value_name = "FACTOR", default_value_t = RebalanceRequest::DEFAULT_WITHIN)]
    within: f64,
    /// Lock this cell, in the recipe that is written too. A ROW of * stands for every row
    #[arg(long = "lock", value_name = "TABLE.ROW.COLUMN")]
    locked: Vec<String>,
    /// A target to keep, as for `tune`. For a project the default is its saved targets
    #[arg(long = "target", value_name = "[mean:]METRIC=LO..HI")]
    targets: Vec<String>,
    /// Write the rebalanced recipe to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct RebalanceReport<'a> {
    changes: Named<Change>,
    /// These are measured on seeds that the search never saw.
    before: WorthReport<'a>,
    after: WorthReport<'a>,
    targets: &'a [KeptTarget],
    cautions: &'a [String],
    search_plays: usize,
}

#[derive(Serialize)]
struct Change {
    from: String,
    to: String,
}

pub(crate) fn rebalance(args: &RebalanceArgs) -> Result<(), Stop> {
    let (mut recipe, targets) = (args.recipe.load_quietly(args.contest.seed)?, args.recipe.targets(&args.targets)?);
    for key in &args.locked {
        recipe.find_cells(key)?.into_iter().for_each(|cell| recipe.set_cell_limit(cell, Some(CellLimit::Locked)));
    }
    let request =
        RebalanceRequest { worth: args.contest.request(), columns: args.columns.clone(), within: args.within, targets };
    let output =
        args.output.as_deref().map(|path| Output::open(Some(path), Writes::Recipe(recipe.kind()))).transpose()?;

    let bar = progress_bar(100, Some(&args.recipe.recipe));
    let rebalanced =
        balance::rebalance(&recipe, &request, run::cancel(), |stage| bar.set_position((100.0 * stage.done()) as u64))?;
    drop(bar);

    let changes = rebalanced.changes.iter().map(|change| {
        let [from, to] =
            [change.from, change.to].map(|range| recipe.tables().column_of(change.cell).write_range(range));
        (recipe.tables().key_of(change.cell), Change { from, to })
    });
    let Rebalanced { before, after, targets, cautions, plays, .. } = &rebalanced;
    let report = RebalanceReport {
        changes: changes.collect(),
        before: WorthReport::of(before),
        after: WorthReport::of(after),
        targets,
        cautions,
        search_plays: *plays,
    };
    ReportArgs { json: args.json, output: None }.write(&report, |report| rebalance_lines(report, &rebalanced))?;
    cautions.iter().for_each(|caution| log(format_args!("warning: {caution}")));
    if let Some(lost) = targets.iter().find(|target| target.is_lost()) {
        return Err(Error::invalid(format!(
            "the rows cannot be level while `{}` is kept. No recipe was written",
            lost.target
        ))
        .into());
    }
    match output {
        Some(mut output) => output
            .write(recipe_text(&rebalanced.recipe, args.output.as_deref()).as_bytes())
            .and_then(|()| output.finish()),
        None => {
            log("note: the recipe is not saved. Give -o FILE to keep it");
            Ok(())
        }
    }
}

fn rebalance_lines(report: &RebalanceReport, rebalanced: &Rebalanced) -> Vec<String> {
    let Rebalanced { before, after, .. } = rebalanced;
    let mut lines = vec![if report.changes.is_empty() { "No cell changes." } else { "Changed cells" }.to_owned()];
    lines.extend(report.changes.iter().map(|(key, Change { from, to })| format!("  {key}: from {from} to {to}")));

    lines.push(format!("\n{}, on seeds that the search never saw", after.strength_title()));
    let row = |(old, new): (&RowWorth, &RowWorth)| {
        vec![new.name.clone(), old.strength.to_string(), new.strength.to_string(), verdict_text(new)]
    };
    let headings = [&after.row_noun, "before", "after", "verdict"].map(str::to_owned).to_vec();
    lines.extend(aligned([headings].into_iter().chain(before.rows.iter().zip(&after.rows).map(row)).collect()));
    lines.push(after.evenness_against(before));
    lines.extend(report.targets.iter().map(KeptTarget::sentence));
    lines.push(after.footing());
    lines
}
