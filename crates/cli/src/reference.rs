//! Generates `docs/parameters.md` from the declarations.

use std::collections::BTreeSet;
use std::fmt::Write;

use levelwright_core::generated::assert_committed;
use levelwright_core::{Metric, Param, Range};
use levelwright_runtime::{Kind, Recipe};

const INTRODUCTION: &str = "# Parameter reference

Every parameter, table column and metric, with the ranges of each kind's default preset. `levelwright params RECIPE` gives the same for any recipe.
A **constant** is a fact about your game, which the tuner and the suggestions leave alone. Of keys that repeat for each step, only the first stands here.

This page is written from the declarations in the code, by `LEVELWRIGHT_BLESS=1 cargo test --workspace generated`.
";

fn table(page: &mut String, title: &str, headings: &[&str], rows: impl Iterator<Item = Vec<String>>) {
    let line = |cells: Vec<String>| {
        format!("| {} |\n", cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
    };
    let (headings, rows) = (headings.join(" | "), rows.map(line).collect::<String>());
    let rule = "---|".repeat(headings.matches('|').count() + 1);
    if !rows.is_empty() {
        write!(page, "\n{title}\n\n| {headings} |\n|{rule}\n{rows}").unwrap();
    }
}

fn param_row(param: &Param, range: Range, marks_constants: bool) -> Vec<String> {
    let constant = if marks_constants && param.is_game_constant { ", constant" } else { "" };
    let range = format!("{} {}", param.write_range(range), param.unit).trim_end().to_owned() + constant;
    vec![format!("`{}`", param.key), range, param.allowed(), param.help.clone()]
}

fn metric_row(metric: &Metric) -> Vec<String> {
    vec![format!("`{}`", metric.key), metric.unit.to_owned(), metric.help.clone()]
}

#[test]
fn the_generated_parameter_reference_is_current() {
    const OF_PARAMS: &[&str] = &["Key", "Default", "Takes", "Meaning"];
    const OF_METRICS: &[&str] = &["Key", "Unit", "Meaning"];
    let (mut page, mut tables_seen) = (INTRODUCTION.to_owned(), BTreeSet::new());
    for &kind in Kind::ALL {
        let recipe = Recipe::preset(kind.name()).unwrap();
        let (schema, mut seen) = (recipe.schema(), BTreeSet::new());
        write!(page, "\n## `{}`\n", kind.name()).unwrap();
        for (index, layer) in schema.info.layers.iter().enumerate() {
            let params = schema.params.iter().zip(&recipe.settings().ranges);
            let rows = params
                .filter(|(param, _)| {
                    param.layer == index && seen.insert(param.key.replace(|letter: char| letter.is_ascii_digit(), ""))
                })
                .map(|(param, &range)| param_row(param, range, true));
            table(&mut page, &format!("### The {} layer", layer.key), OF_PARAMS, rows);
        }
        for info in recipe.tables().iter().map(|table| table.schema.clone()) {
            if !tables_seen.insert((info.key.clone(), info.help.clone())) {
                write!(page, "\nIts table `{}` is as above.\n", info.key).unwrap();
                continue;
            }
            let texts = info
                .texts
                .iter()
                .map(|text| [&format!("`{}`", text.key), "", "text", text.help].map(str::to_owned).to_vec());
            let rows = info.columns.iter().map(|column| param_row(column, column.default, false)).chain(texts);
            table(&mut page, &format!("### The table `{}`\n\n{}", info.key, info.help), OF_PARAMS, rows);
        }
        table(&mut page, "### Metrics", OF_METRICS, schema.metrics.iter().map(metric_row));
        let title = "### Columns of a play\n\nTheir bot-played means are the metrics `bots.COLUMN` and `BOT.COLUMN`.";
        table(&mut page, title, OF_METRICS, schema.play.iter().flat_map(|info| &info.columns).map(metric_row));
    }
    assert_committed("docs/parameters.md", &page);
}
