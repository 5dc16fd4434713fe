//! The `compare` command tests which metrics differ between two recipes or CSV files.

use std::path::{Path, PathBuf};

use clap::Args;
use levelwright_core::{Cancel, Error, rounded};
use levelwright_runtime::Recipe;
use levelwright_tools::explore::{
    Columns, Comparison, Difference, MetricSet, Pairing, RecipeChange, Seeds, recipe_changes,
};
use levelwright_tools::files::Opened;
use serde::Serialize;

use super::args::{BatchArgs, RecipeArgs, ReportArgs};
use super::{Stop, load, log};

#[derive(Args)]
pub(crate) struct CompareArgs {
    /// A recipe or a CSV file. The flags that change a recipe do not apply to it, so it can be the "before" of the same recipe
    #[arg(value_name = "A")]
    first: PathBuf,
    #[command(flatten)]
    second: RecipeArgs,
    /// Match rows by their seed or id, and use Wilcoxon's signed-rank test. Otherwise B gets other seeds, and it is Welch's t-test
    #[arg(long)]
    paired: bool,
    /// Let the bots play each level, and compare their means too
    #[arg(long)]
    playtest: bool,
    #[command(flatten)]
    pub batch: BatchArgs,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    test: &'static str,
    summary: String,
    /// These fields count the compared rows, the seeds that gave no level, and the rows that had no partner.
    count_a: usize,
    count_b: usize,
    failed_a: usize,
    failed_b: usize,
    unpaired_a: usize,
    unpaired_b: usize,
    /// The parameters, cells and rows that differ, if both sides are recipes.
    changes: Vec<RecipeChange>,
    metrics: Vec<MetricReport<'a>>,
}

#[derive(Serialize)]
struct MetricReport<'a> {
    key: &'a str,
    mean_a: f64,
    mean_b: f64,
    count_a: usize,
    count_b: usize,
    /// The difference is B minus A. Its 95% interval is corrected for multiple tests, as p is.
    difference: f64,
    interval: [f64; 2],
    statistic: f64,
    p: f64,
    p_adjusted: f64,
    changed: bool,
}

impl CompareArgs {
    /// Returns a side's figures, and its recipe unless it is a CSV file.
    fn side(&self, path: &Path, is_second: bool) -> Result<(Columns, Option<Recipe>), Error> {
        let recipe = match load::open(path)? {
            Opened::Sheet(sheet) => return Ok((Columns::of_sheet(&sheet)?, None)),
            opened => self.second.recipe_in(opened, path, "")?,
        };
        let recipe = if is_second { self.second.apply(recipe, self.batch.first_seed())? } else { recipe };
        if self.playtest {
            recipe.schema().played()?;
        }
        let metric_set = MetricSet::usual(recipe.schema(), self.playtest);
        let Seeds { first, count } = self.batch.seeds(Columns::usual_count(&recipe, &metric_set));
        let first = if is_second && !self.paired { first.wrapping_add(count) } else { first };
        Ok((Columns::of_recipe(&recipe, &metric_set, Seeds { first, count }, &Cancel::default())?, Some(recipe)))
    }
}

pub(crate) fn compare(args: &CompareArgs) -> Result<(), Stop> {
    let (pairing, test) = if args.paired { (Pairing::Paired, "wilcoxon") } else { (Pairing::Independent, "welch") };
    let (first, second) = (args.side(&args.first, false)?, args.side(&args.second.recipe, true)?);
    let comparison = Comparison::of(&first.0, &second.0, pairing)?;
    let metrics = comparison.metrics.iter().map(|metric| {
        let Difference { key, sides, means, test, p_adjusted, margin, .. } = metric;
        MetricReport {
            key,
            mean_a: means[0],
            mean_b: means[1],
            count_a: sides[0].len(),
            count_b: sides[1].len(),
            difference: test.difference,
            interval: [test.difference - margin, test.difference + margin],
            statistic: test.statistic,
            p: test.p,
            p_adjusted: *p_adjusted,
            changed: metric.is_change(),
        }
    });
    comparison.failures().for_each(|failure| log(format_args!("warning: {failure}")));
    let [a, b] = &comparison.sides;
    let report = Report {
        test,
        summary: comparison.sentence(),
        count_a: a.rows,
        count_b: b.rows,
        failed_a: a.failed,
        failed_b: b.failed,
        unpaired_a: a.unpaired,
        unpaired_b: b.unpaired,
        changes: first.1.zip(second.1).map(|(a, b)| recipe_changes(&a, &b)).unwrap_or_default(),
        metrics: metrics.collect(),
    };
    ReportArgs { json: args.json, output: args.batch.output.clone() }.write(&report, |report| {
        let line = |cells: [&str; 5]| {
            format!("{:<28}{:>10}{:>10}{:>24}{:>13}", cells[0], cells[1], cells[2], cells[3], cells[4])
        };
        let mut lines: Vec<String> = report
            .changes
            .iter()
            .map(|RecipeChange { key, from, to, .. }| format!("  {key}: from {from} to {to}"))
            .collect();
        if !lines.is_empty() {
            lines.insert(0, "Changed from A to B".to_owned());
            lines.push(String::new());
        }
        lines.push(line(["", "A", "B", "B - A, 95% interval", "p, adjusted"]));
        lines.extend(comparison.ranked().into_iter().map(|metric| {
            let (difference, p) = (metric.interval_text(), metric.p_text());
            line([&metric.key, &rounded(metric.means[0]), &rounded(metric.means[1]), &difference, &p])
        }));
        lines.push(format!("\n{}", report.summary));
        lines
    })
}
