//! The `presets` and `params` commands describe the presets and parameters from their declarations.

use levelwright_core::{Domain, Metric, Param, ParamValue, Range, Value};
use levelwright_external::Program;
use levelwright_runtime::{Kind, Recipe};
use levelwright_tools::explore::budget::shortfalls;
use serde::Serialize;

use super::args::ReportArgs;
use super::output::{Output, Prepared, Writes};
use super::{Stop, run};

impl ReportArgs {
    /// Writes `report` as JSON if that was asked for, and otherwise its `lines`.
    pub(crate) fn write<T: Serialize>(&self, report: &T, lines: impl FnOnce(&T) -> Vec<String>) -> Result<(), Stop> {
        self.prepare(report, lines)?.finish()
    }

    /// Prepares the same write without finishing it, and refuses a file that must not be replaced.
    pub(crate) fn prepare<T: Serialize>(
        &self,
        report: &T,
        lines: impl FnOnce(&T) -> Vec<String>,
    ) -> Result<Prepared, Stop> {
        let (writes, lines) = match self.json {
            true => (
                Writes::Json,
                vec![serde_json::to_string(&WithShortfalls::of(report)).expect("a report is plain data")],
            ),
            // On standard output the run's own warnings follow the report. A file has to hold them itself.
            false if self.output.is_some() => {
                (Writes::Text, [lines(report), shortfalls(&run::cancel().spending())].concat())
            }
            false => (Writes::Text, lines(report)),
        };
        Output::prepare(self.output.as_deref(), writes, lines.into_iter().map(|line| line + "\n").collect::<String>())
    }
}

/// A report, with the run's failures and whether its budget ran out, if there is any such thing to say.
#[derive(Serialize)]
struct WithShortfalls<'a, T> {
    #[serde(flatten)]
    report: &'a T,
    #[serde(skip_serializing_if = "Option::is_none")]
    failed_requests: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    first_failed_request: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    budget_ran_out: bool,
}

impl<'a, T> WithShortfalls<'a, T> {
    fn of(report: &'a T) -> Self {
        let spending = run::cancel().spending();
        Self {
            report,
            failed_requests: Some(spending.failed).filter(|&failed| failed > 0),
            first_failed_request: spending.first_failure.clone(),
            budget_ran_out: spending.is_cut_short,
        }
    }
}

pub(crate) fn presets(args: &ReportArgs) -> Result<(), Stop> {
    #[derive(Serialize)]
    struct Report {
        presets: Vec<Preset>,
    }
    #[derive(Serialize)]
    struct Preset {
        name: &'static str,
        kind: Kind,
        about: String,
    }
    let presets = Recipe::preset_names()
        .map(|name| Recipe::preset(name).map(|recipe| Preset { name, kind: recipe.kind(), about: recipe.about }));
    let report = Report { presets: presets.collect::<Result<_, _>>()? };
    args.write(&report, |report| report.presets.iter().map(|preset| preset.name.to_owned()).collect())
}

#[derive(Serialize)]
struct RecipeReport<'a> {
    kind: Kind,
    about: String,
    layers: Vec<&'static str>,
    params: Vec<ParamReport<'a>>,
    tables: Vec<TableReport<'a>>,
    metrics: Vec<Described<'a>>,
    /// The columns that `playtest` reports for each play.
    play_columns: Vec<Described<'a>>,
}

#[derive(Serialize)]
struct Described<'a> {
    key: &'a str,
    label: String,
    unit: &'a str,
    help: &'a str,
}

#[derive(Serialize)]
struct ParamReport<'a> {
    #[serde(flatten)]
    described: Described<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<&'static str>,
    r#type: &'static str,
    /// The lowest and highest number, or every option of a choice.
    limits: Vec<ParamValue>,
    range: Vec<ParamValue>,
    locked: Option<ParamValue>,
    constant: bool,
    #[serde(skip)]
    summary: String,
}

#[derive(Serialize)]
struct TableReport<'a> {
    key: &'a str,
    help: &'a str,
    rows: Vec<&'a str>,
    columns: Vec<ParamReport<'a>>,
    /// The columns that hold text.
    texts: Vec<Described<'a>>,
}

impl<'a> Described<'a> {
    fn of(metric: &'a Metric) -> Self {
        Self { key: &metric.key, label: metric.label.clone(), unit: &metric.unit, help: &metric.help }
    }

    fn line(&self) -> String {
        let unit = if self.unit.is_empty() { String::new() } else { format!(" ({})", self.unit) };
        format!("  {}{unit}\n      {}", self.key, self.help)
    }
}

impl<'a> ParamReport<'a> {
    fn new(param: &'a Param, range: Range, locked: Option<Value>, layer: Option<&'static str>) -> Self {
        let listed = |range| match range {
            Range::Span(span) => vec![ParamValue::Number(span.low), ParamValue::Number(span.high)],
            Range::Among(subset) => subset.indices().map(|index| param.write(Value::Choice(index))).collect(),
        };
        let setting =
            locked.map_or_else(|| param.write_range(range), |value| format!("locked at {}", param.write(value)));
        let constant = if param.is_game_constant && layer.is_some() { "; a game constant" } else { "" };
        Self {
            described: Described { key: &param.key, label: param.full_label(), unit: &param.unit, help: &param.help },
            layer,
            r#type: match param.domain {
                Domain::Number { whole: true, .. } => "integer",
                Domain::Number { whole: false, .. } => "number",
                Domain::Seed => "seed",
                Domain::Flag => "flag",
                Domain::Choice(_) => "choice",
            },
            limits: listed(param.domain.limits()),
            range: listed(range),
            locked: locked.map(|value| param.write(value)),
            constant: param.is_game_constant,
            summary: format!("{} ({}{constant})", format!("{setting} {}", param.unit).trim_end(), param.allowed()),
        }
    }

    fn lines(&self) -> [String; 2] {
        [format!("  {} = {}", self.described.key, self.summary), format!("      {}", self.described.help)]
    }
}

pub(crate) fn params(recipe: &Recipe, args: &ReportArgs) -> Result<(), Stop> {
    let (schema, settings) = (recipe.schema(), recipe.settings());
    let params = schema.params.iter().enumerate().map(|(index, param)| {
        let layer = schema.info.layers[param.layer].key;
        ParamReport::new(param, recipe.shown_range(index), settings.locks[index].map(|lock| lock.value), Some(layer))
    });
    let tables = recipe.tables().iter().map(|table| TableReport {
        key: &table.schema.key,
        help: &table.schema.help,
        rows: table.rows.iter().map(|row| row.name.as_str()).collect(),
        columns: table
            .schema
            .columns
            .iter()
            .map(|column| ParamReport::new(column, column.default, None, None))
            .collect(),
        texts: (table.schema.texts.iter())
            .map(|text| Described { key: text.key, label: text.label.to_owned(), unit: "text", help: text.help })
            .collect(),
    });
    let report = RecipeReport {
        kind: recipe.kind(),
        about: match recipe.own::<Program>() {
            Ok(Program { description, .. }) if recipe.about.is_empty() => {
                format!("{}, {}", description.name, description.summary())
            }
            _ => recipe.about.clone(),
        },
        layers: schema.info.layers.iter().map(|layer| layer.key).collect(),
        params: params.collect(),
        tables: tables.collect(),
        metrics: schema
            .metrics
            .iter()
            .chain(schema.played_formulas.iter().map(|formula| &formula.metric))
            .map(Described::of)
            .collect(),
        play_columns: schema.play.iter().flat_map(|info| &info.columns).map(Described::of).collect(),
    };
    args.write(&report, RecipeReport::lines)
}

impl RecipeReport<'_> {
    fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("{}: {}", self.kind.name(), self.about)];
        for &layer in &self.layers {
            lines.push(format!("\nParameters of the {layer} layer"));
            lines.extend(self.params.iter().filter(|param| param.layer == Some(layer)).flat_map(ParamReport::lines));
        }
        for table in &self.tables {
            let rows = if table.rows.is_empty() { "no rows".to_owned() } else { table.rows.join(", ") };
            lines.push(format!("\nTable {} ({rows})\n  {}", table.key, table.help));
            lines.extend(table.columns.iter().flat_map(ParamReport::lines));
            lines.extend(table.texts.iter().map(Described::line));
        }
        lines.push("\nMetrics".to_owned());
        lines.extend(self.metrics.iter().map(Described::line));
        if !self.play_columns.is_empty() {
            lines.push(
                "\nColumns of a play. Their bot-played means are the metrics bots.COLUMN and BOT.COLUMN.".to_owned(),
            );
            lines.extend(self.play_columns.iter().map(Described::line));
        }
        lines
    }
}
