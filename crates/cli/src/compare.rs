//! The `compare` command tests which metrics differ between two recipes or CSV files.

use std::path::{Path, PathBuf};

use clap::Args;
use levelwright_core::{Cancel, Error, rounded};
use levelwright_runtime::Recipe;
use levelwright_tools::explore::{
    Columns, Comparison, Difference, MetricSet, Pairing, RecipeChange, Seeds, recipe_changes,
};
use levelwright_tools::files::Opened;
use levelwright_tools::sheet::Sheet;
use serde::Serialize;

use super::args::{BatchArgs, RecipeArgs, ReportArgs};
use super::load::Needs;
use super::{Stop, load, log, run};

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

enum Side {
    Sheet(Sheet),
    Recipe(Recipe),
}

impl Side {
    fn recipe(&self) -> Option<&Recipe> {
        if let Self::Recipe(recipe) = self { Some(recipe) } else { None }
    }
}

impl CompareArgs {
    fn open(&self, path: &Path, is_second: bool) -> Result<Side, Error> {
        // The flags, `--simulator` among them, apply only to B.
        let args = RecipeArgs { simulator: self.second.simulator.clone().filter(|_| is_second), ..self.second.clone() };
        let args = args.needing(if self.playtest { Needs::Plays } else { Needs::Levels });
        let recipe = match load::open(path)? {
            Opened::Sheet(sheet) => return Ok(Side::Sheet(sheet)),
            opened => args.recipe_in(opened, path, "")?,
        };
        Ok(Side::Recipe(if is_second { args.apply(recipe, self.batch.first_seed())? } else { recipe }))
    }

    /// Returns a side's figures. If `follows` is set, its seeds come after those of the other side.
    fn columns(&self, side: &Side, follows: bool, cancel: &Cancel) -> Result<Columns, Error> {
        let recipe = match side {
            Side::Sheet(sheet) => {
                Columns::left_out_of(sheet).iter().for_each(|note| crate::own_files::say_once("note", note));
                return Columns::of_sheet(sheet);
            }
            Side::Recipe(recipe) => recipe,
        };
        if self.playtest {
            recipe.schema().played()?;
        }
        let metric_set = MetricSet::usual_for(recipe, self.playtest);
        let Seeds { first, count } = self.batch.seeds(Columns::usual_count(recipe, &metric_set));
        let first = if follows { first.wrapping_add(count) } else { first };
        Columns::of_recipe(recipe, &metric_set, Seeds { first, count }, cancel)
    }
}

pub(crate) fn compare(args: &CompareArgs) -> Result<(), Stop> {
    let sides = [args.open(&args.first, false)?, args.open(&args.second.recipe, true)?];
    let wanted = if args.paired { Pairing::Paired } else { Pairing::Independent };
    let pairing = wanted.possible_for(sides.iter().filter_map(Side::recipe));
    if pairing != wanted {
        log("note: the program does not repeat its answers, so the levels are compared unpaired");
    }
    let test = if pairing == Pairing::Paired { "wilcoxon" } else { "welch" };
    let first = args.columns(&sides[0], false, &run::cancel().with_share(0.5))?;
    let second = args.columns(&sides[1], pairing == Pairing::Independent, run::cancel())?;
    let comparison = Comparison::of(&first, &second, pairing)?;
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
        changes: sides[0].recipe().zip(sides[1].recipe()).map(|(a, b)| recipe_changes(a, b)).unwrap_or_default(),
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
