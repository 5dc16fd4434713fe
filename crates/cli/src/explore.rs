//! The `matters`, `suggest` and `map` commands explore the levels that a recipe can make.

use clap::Args;
use levelwright_core::{Error, Named, ParamValue, rounded};
use levelwright_runtime::Recipe;
use levelwright_tools::explore::{self, Archive, Band, BaseCount, Freedom, MetricSet, Variable};
use levelwright_tools::files::CsvResult;
use levelwright_tools::files::csv::{LevelColumns, Line};
use serde::Serialize;

use super::args::{RecipeArgs, ReportArgs, Threads};
use super::freedom::FreedomArgs;
use super::output::{Output, Writes, progress_bar};
use super::{Stop, load, run};

#[derive(Args)]
#[command(mut_arg("metrics", |arg| arg.value_name("KEY|NAME=FORMULA").required_unless_present("param").help("Rank the parameters by their effect on this metric, which may be a new formula. Of several, the last is ranked")))]
pub(crate) struct MattersArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// Show each metric's response along this parameter's or cell's range, or only that of --metric
    #[arg(long, value_name = "KEY")]
    param: Option<String>,
    #[command(flatten)]
    freedom: FreedomArgs,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    report: ReportArgs,
}

pub(crate) fn matters(args: &MattersArgs) -> Result<(), Stop> {
    let (keys, metrics): (Vec<String>, _) = args.recipe.metrics.iter().cloned().partition(|typed| !typed.contains('='));
    let recipe = RecipeArgs { metrics, ..args.recipe.clone() }.load(0)?;
    let metric = keys.last().or(args.recipe.metrics.last()).and_then(|typed| typed.split('=').next());
    let freedom = args.freedom.over(Freedom::default(), &recipe)?;
    let variable = args.param.as_deref().map(|key| Variable::find(&recipe, key)).transpose()?;
    let usual = || variable.map(|variable| explore::response_metrics(&recipe, variable)).unwrap_or_default();
    let keys = metric.map_or_else(usual, |key| vec![key.to_owned()]);
    let metric_set = MetricSet::of(recipe.schema(), keys.iter().map(String::as_str))?;
    match variable {
        Some(variable) => response(&recipe, variable, &freedom, &metric_set, &args.report),
        None => effects(&recipe, &freedom, &metric_set, &args.report),
    }
}

fn effects(recipe: &Recipe, freedom: &Freedom, metric_set: &MetricSet, args: &ReportArgs) -> Result<(), Stop> {
    #[derive(Serialize)]
    struct Report<'a> {
        metric: &'a str,
        #[serde(flatten)]
        bases: BaseCount,
        params: Vec<Row>,
    }
    #[derive(Serialize)]
    struct Row {
        key: String,
        range: String,
        effect: f64,
        margin: f64,
        direction: Option<f64>,
        #[serde(skip)]
        trend: &'static str,
    }
    let effects = explore::effects(recipe, freedom, metric_set, run::cancel())?;
    let rows = effects.iter().map(|effect| {
        let param = effect.variable.param(recipe);
        Row {
            key: param.key.clone(),
            range: param.write_range(effect.range),
            effect: effect.change,
            margin: effect.margin,
            direction: effect.direction,
            trend: effect.trend(),
        }
    });
    args.write(
        &Report { metric: &metric_set.metrics[0].key, bases: effects[0].bases, params: rows.collect() },
        |Report { metric, bases, params }| {
            let heading = format!(
                "How far `{metric}` typically moves{} when one parameter is drawn again or one cell moved",
                Some(&metric_set.metrics[0].unit)
                    .filter(|unit| !unit.is_empty())
                    .map(|unit| format!(", in {unit},"))
                    .unwrap_or_default()
            );
            let width = params.iter().map(|row| row.key.chars().count()).fold(28, usize::max);
            let line = |row: &Row| {
                format!(
                    "  {:<width$}{:>9} ± {:<7}{:<10}{}",
                    row.key,
                    rounded(row.effect),
                    rounded(row.margin),
                    row.trend,
                    row.range
                )
            };
            [heading].into_iter().chain(params.iter().map(line)).chain([bases.to_string()]).collect()
        },
    )
}

fn response(
    recipe: &Recipe,
    variable: Variable,
    freedom: &Freedom,
    metric_set: &MetricSet,
    args: &ReportArgs,
) -> Result<(), Stop> {
    #[derive(Serialize)]
    struct Report<'a> {
        param: &'a str,
        #[serde(flatten)]
        bases: BaseCount,
        values: Vec<ParamValue>,
        metrics: Named<Vec<Band>>,
    }
    let (param, response) =
        (variable.param(recipe), explore::response(recipe, variable, freedom, metric_set, run::cancel())?);
    let values = response.values.iter().map(|&value| param.write(value)).collect();
    let metrics = metric_set.metrics.iter().map(|metric| &metric.key).zip(response.bands).collect();
    args.write(&Report { param: &param.key, bases: response.bases, values, metrics }, |report| {
        let line = |name: &str, cells: Vec<String>| {
            cells.iter().fold(format!("{name:<26}"), |line, cell| format!("{line}{cell:>9}"))
        };
        let means =
            report.metrics.iter().map(|(key, bands)| line(key, bands.iter().map(|band| rounded(band.mean)).collect()));
        [line(report.param, report.values.iter().map(ToString::to_string).collect())]
            .into_iter()
            .chain(means)
            .chain([report.bases.to_string()])
            .collect()
    })
}

#[derive(Args)]
pub(crate) struct SuggestArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// The seed of the level to start from
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    #[command(flatten)]
    freedom: FreedomArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub(crate) fn suggest(args: &SuggestArgs) -> Result<(), Stop> {
    #[derive(Serialize)]
    struct Report {
        suggestions: Vec<Row>,
    }
    #[derive(Serialize)]
    struct Row {
        name: String,
        params: Named<ParamValue>,
        metrics: Named<f64>,
        /// The parameters that differ from those of the starting level.
        changed: Named<ParamValue>,
        /// The cells that differ from those of the recipe, as `--set` takes them.
        cells: Named<String>,
    }
    let recipe = args.recipe.load(args.seed)?;
    let level = load::generate(&recipe, args.seed)?;
    let freedom = args.freedom.over(Freedom::default(), &recipe)?;
    let suggestions = explore::suggest(&recipe, &freedom, &level, &recipe.values_of(&level), run::cancel());
    run::cancel().check()?;
    let rows = suggestions.into_iter().map(|explore::Suggestion { name, level: other, cell, .. }| {
        let cells = cell.iter().map(|moved| (&moved.param.key, moved.param.write_range(moved.to))).collect();
        let changed = other
            .params()
            .filter(|(key, value)| level.params.get(key) != Some(value))
            .map(|(key, value)| (key, value.clone()))
            .collect();
        Row { name, changed, cells, params: other.params, metrics: other.metrics.present().into_owned() }
    });
    args.report.write(&Report { suggestions: rows.collect() }, |report| {
        let changes = |row: &Row| {
            let params = row.changed.iter().map(|(key, value)| format!("{key}={value}"));
            params.chain(row.cells.iter().map(|(key, value)| format!("{key}={value}"))).collect::<Vec<_>>().join(" ")
        };
        report.suggestions.iter().map(|row| format!("{}: {}", row.name, changes(row))).collect()
    })
}

#[derive(Args)]
pub(crate) struct MapArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// The metric of the columns. The default is the range map's
    #[arg(long, value_name = "KEY")]
    across: Option<String>,
    /// The metric of the rows
    #[arg(long, value_name = "KEY")]
    up: Option<String>,
    /// How many levels to try
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    #[command(flatten)]
    pub threads: Threads,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<std::path::PathBuf>,
}

pub(crate) fn map(args: &MapArgs) -> Result<(), Stop> {
    let (recipe, cancel) = (args.recipe.load(0)?, run::cancel());
    let (schema, [across, up]) = (recipe.schema(), recipe.schema().map_axes());
    let metric_set =
        MetricSet::of(schema, [args.across.as_deref().unwrap_or(&across), args.up.as_deref().unwrap_or(&up)])?;
    let mut output = Output::open(args.output.as_deref(), Writes::Csv(CsvResult::Elites))?;
    load::generate(&recipe, 0)?;
    let mut archive = Archive::begin(&recipe, metric_set, [12, 8], cancel)
        .ok_or_else(|| Error::invalid("no level has both of these metrics"))?;
    let count = args.count.unwrap_or(archive.default_level_count(&recipe));
    let bar = progress_bar(count as u32, args.output.as_deref());
    while archive.goes_on(count, cancel) {
        archive.advance(&recipe, cancel);
        bar.set_position(archive.tried as u64);
    }
    cancel.check()?;
    let (columns, mut header) = (LevelColumns::new(schema, |_| false), Line::default());
    columns.headings(["column", "row", "across", "up"].into_iter().fold(&mut header, Line::value));
    output.write(&header.finish())?;
    for ([column, row], elite) in &archive.cells {
        let mut line = Line::default();
        columns.cells(elite.readings.into_iter().fold(line.value(column).value(row), Line::number), &elite.level);
        output.write(&line.finish())?;
    }
    output.finish()
}
