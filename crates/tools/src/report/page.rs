//! The report as HTML. Every text passes through `maud`, which escapes it.

use levelwright_core::rounded;
use levelwright_learn::stats::Summary;
use levelwright_runtime::Recipe;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Report, Side, TargetVerdict, plots};
use crate::balance::{RowWorth, Verdict, Worth};
use crate::explore::{Comparison, Pairing};
use crate::external::{command_line, saved_at, working_folder};

const MAX_COUNTERS: usize = 8;
/// The page may load nothing and run nothing, whatever a designer has typed.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub(super) fn page(report: &Report) -> Markup {
    let Report { before, after, .. } = report;
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "Balance report: " (after.name) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "Balance report: " (after.name) }
                p.note {
                    @if let Some(before) = before { "A, or before, is " (before.name) ". B, or after, is " (after.name) ". " }
                    "Every result of play here is bot-played."
                    @if let Some(program) = report.request.after.recipe.program() {
                        " The program is " (program.description.title()) "."
                    }
                }
                (summary(report))
                @if before.is_some() { (changes(report)) }
                @if !after.targets.is_empty() { (targets(report)) }
                @for worth in &after.worths {
                    @if let Ok(worth) = worth { (worth_section(worth, report.worth_before(worth))) }
                }
                (metrics(report))
                (samples(report))
                (repeating(report))
            }
        }
    }
}

impl Report<'_> {
    fn worth_before(&self, worth: &Worth) -> Option<&Worth> {
        self.before.as_ref()?.worths.iter().flatten().find(|before| before.info.table == worth.info.table)
    }
}

fn summary(report: &Report) -> Markup {
    let Report { before, after, .. } = report;
    let met = after.targets.iter().filter(|verdict| verdict.met).count();
    html! {
        ul.summary {
            @if !after.targets.is_empty() { li { b { "Targets: " } (met) " of " (after.targets.len()) " met." } }
            @for worth in &after.worths {
                @match worth {
                    Ok(worth) => li {
                                                b { (worth.label) ": " }
                        @if let Some(before) = report.worth_before(worth).filter(|before| before.findings() != worth.findings()) {
                            (worth.fair_against(before)) " " (worth.evenness_against(before)) " "
                        }
                        (worth.findings().join(" "))

                    },
                    Err(cause) => li { b { "Not weighed: " } (cause) "." },
                }
            }
            @if let Some(comparison) = &report.comparison { li { b { "Levels: " } (comparison.sentence()) } }
            @else { li { b { "Levels: " } (sample_size(after)) } }
                        @if after.columns.flagged > 0 || before.as_ref().is_some_and(|side| side.columns.flagged > 0) { (warnings(report)) }
            @for shortfall in &report.shortfalls { li.lines { span.warn { "Caution" } ": " (shortfall) } }
            @for side in before.iter().chain([after]) {
                @for caution in &side.cautions { li { span.warn { "Caution" } " for " (side.name) ": " (caution) "." } }
            }
        }
    }
}

fn warnings(Report { before, after, .. }: &Report) -> Markup {
    let share = |side: &Side| format!("{} of {}", side.columns.flagged, side.columns.rows.len());
    html! {
        li {
            span.warn { "Levels with a warning" } ": " (share(after))
            @if let Some(before) = before { ", against " (share(before)) " before" } "."
            @if let Some(warning) = &after.columns.warning { " For example, " (warning) "." }
        }
    }
}

fn sample_size(side: &Side) -> String {
    let failed = side
        .columns
        .failure
        .as_ref()
        .map(|failure| format!(" {} more seeds gave no level: {failure}.", side.columns.failed));
    format!("{} were sampled.{}", side.columns.rows.len(), failed.unwrap_or_default())
}

fn changes(report: &Report) -> Markup {
    html! {
        h2 { "What changed" }
        @if report.changes.is_empty() { p { "The two recipes are the same." } }
        @else {
            table {
                tr { th { "What" } th { "Before" } th { "After" } }
                @for change in &report.changes { tr { td title=(change.key) { (change.label) } td { (change.from) } td { (change.to) } } }
            }
        }
    }
}

fn targets(Report { before, after, .. }: &Report) -> Markup {
    let verdict = |verdict: &TargetVerdict| {
        html! {
            td { @if verdict.met { span.good { "met" } } @else { span.bad { "missed" } } ": " (verdict.detail) }
        }
    };
    html! {
        h2 { "Targets" }
        table {
            tr { th { "Target" } @if before.is_some() { th { "Before" } th { "After" } } @else { th { "Verdict" } } }
            @for (index, own) in after.targets.iter().enumerate() {
                tr { td { code { (own.target) } } @if let Some(before) = before { (verdict(&before.targets[index])) } (verdict(own)) }
            }
        }
    }
}

fn verdict_of(row: &RowWorth) -> Markup {
    let class = match row.verdict {
        Some(Verdict::Fair) => "good",
        Some(Verdict::Dominant | Verdict::NeverMatters) => "bad",
        Some(Verdict::Weak) => "warn",
        Some(Verdict::TooClose) | None => "note",
    };
    html! { span class=(class) title=[&row.reason] { (row.verdict_name()) } }
}

fn worth_section(worth: &Worth, before: Option<&Worth>) -> Markup {
    let earlier = |row: &RowWorth| before?.rows.iter().find(|old| old.name == row.name);
    let (most, has_costs) = (worth.plotted_ratio(before), worth.rows[0].cost.is_some());
    html! {
        h2 { (worth.label) }
        table.worth {
            tr {
                th { "Name" } @if has_costs { th { "Cost" } } th { (worth.strength_title()) } th colspan="2" { "Times the median" }
                th { "Without it" } @if before.is_some() { th { "Before" } } th { "Verdict" }
            }
            @for row in worth.ranked() {
                tr {
                    td { (row.name) }
                    @if let Some(cost) = row.cost { td { (rounded(cost)) } }
                    td { (row.strength) }
                    td { (plots::ratio_bar(row.ratio, earlier(row).map(|old| old.ratio), most)) }
                    td { (row.ratio) }
                    td { @if let Some(change) = row.when_removed { (change.signed()) } }
                    @if before.is_some() { td { @if let Some(old) = earlier(row) { (verdict_of(old)) } } }
                    td { (verdict_of(row)) }
                }
            }
        }
        @if !worth.counters.is_empty() {
            ul { @for counter in worth.counters.iter().take(MAX_COUNTERS) { li { (counter.sentence()) } } }
        }
        p.note {
            "The green band is fair" @if before.is_some() { ", and the orange line is where the row stood before" } ". "
            (worth.info.strength.help) " " (worth.removal_help()) " " (worth.footing())
        }
    }
}

fn metrics(Report { before, after, comparison, pairing, .. }: &Report) -> Markup {
    let earlier =
        |key: &str| Some(&before.as_ref()?.columns.columns.iter().find(|column| column.key == key)?.values[..]);
    html! {
        h2 { "Metrics" }
        @if let Some(comparison) = comparison { (differences(comparison, *pairing)) } @else { (distributions(after)) }
        div.plots { @for column in &after.columns.columns { (plots::histogram(&column.label, &column.values, earlier(&column.key))) } }
        @if before.is_some() { p.note { "Before is the orange outline, and after the blue area." } }
    }
}

fn differences(comparison: &Comparison, pairing: Pairing) -> Markup {
    html! {
        table {
            tr { th { "Metric" } th { "Mean before" } th { "Mean after" } th { "Difference, 95%" } th { @if pairing == Pairing::Paired { "Pairs" } @else { "Levels" } } th { "Verdict" } }
            @for metric in comparison.ranked() {
                tr {
                    td { (metric.label) } td { (rounded(metric.means[0])) } td { (rounded(metric.means[1])) }
                    td { (metric.interval_text()) } td { (metric.sides[0].len()) }
                    td {
                        @if metric.is_change() { b { "changed" } ", p " (metric.p_text()) }
                        @else if metric.sides[0] == metric.sides[1] { span.note { "the same" } }
                        @else { span.note { "within noise" } }
                    }
                }
            }
        }
        p.note {
            @match pairing {
                Pairing::Paired => "Levels are paired by seed, and compared by Wilcoxon's signed-rank test with Holm's correction.",
                Pairing::Independent => "The program does not repeat its answers, so levels are compared unpaired, by Welch's t-test with Holm's correction.",
            }
        }
    }
}

fn distributions(side: &Side) -> Markup {
    let number = |number: Option<f64>| number.map(rounded).unwrap_or_default();
    html! {
        table {
            tr { th { "Metric" } th { "Mean, 95%" } th { "Nine in ten lie in" } th { "Levels" } }
            @for column in &side.columns.columns {
                @let summary = Summary::of(column.values.iter().copied());
                @let missing = column.values.len() - summary.count();
                tr {
                    td { (column.label) }
                    td { (number(summary.mean())) @if let Some(margin) = summary.margin_of_error() { " ± " (rounded(margin)) } }
                    td { @if summary.count() > 0 { (number(summary.quantile(0.05))) " to " (number(summary.quantile(0.95))) } }
                    td { (summary.count()) @if missing > 0 { ", and " (missing) " with no value" } }
                }
            }
        }
    }
}

fn samples(report: &Report) -> Markup {
    let figure =
        |level, caption: String| html! { figure { figcaption { (caption) } (plots::level_picture(level, &caption)) } };
    html! {
        h2 { "Sample levels" }
        div.samples {
            @for sample in &report.samples {
                @match (&report.before, &sample.before) {
                    (None, _) => (figure(&sample.after, format!("From {}", sample.caption))),
                    (Some(_), before) => {
                        @if let Some(before) = before { (figure(before, format!("Before: seed {}", before.seed))) }
                        @else { p.note { "Before, this seed gave no level." } }
                        (figure(&sample.after, format!("After: {}", sample.caption)))
                    }
                }
            }
        }
    }
}

fn repeating(Report { request, seeds, .. }: &Report) -> Markup {
    let last = if request.before.is_some() { "after.ron" } else { "recipe.ron" };
    let files: Vec<_> =
        request.before.iter().map(|side| ("before.ron", side)).chain([(last, &request.after)]).collect();
    let mut words: Vec<String> =
        ["levelwright", "report"].into_iter().chain(files.iter().map(|(name, _)| *name)).map(str::to_owned).collect();
    words.extend(request.targets.iter().flat_map(|target| ["--target".to_owned(), target.to_string()]));
    words.extend(
        ["--seed", &seeds.first.to_string(), "--count", &seeds.count.to_string(), "-o", "report.html"]
            .map(str::to_owned),
    );
    let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    html! {
        h2 { "How to repeat this" }
        p {
            "This page holds "
            @for (nth, (name, side)) in files.iter().enumerate() {
                @if nth > 0 { " and " }
                a download=(name) href=(plots::data_url("text/plain", beside_its_program(&side.recipe).to_ron().as_bytes())) { (name) }
            }
            ". With Levelwright " (env!("CARGO_PKG_VERSION")) ", "
            @match request.after.recipe.program() {
                None => "this command gives the same figures on any machine:",
                Some(program) => { "and with the files saved in the folder where " code { (command_line(&program.command)) } " runs, this command measures them again:" }
            }
        }
        pre { (command) }
    }
}

fn beside_its_program(recipe: &Recipe) -> Recipe {
    recipe
        .program()
        .map_or_else(|| recipe.clone(), |program| saved_at(recipe, &working_folder(program).join("recipe.ron")))
}
