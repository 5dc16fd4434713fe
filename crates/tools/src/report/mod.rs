//! What a designer hands to others: a page for a lead, and a verdict on the saved targets for a build server.

mod junit;
mod page;
mod plots;
mod targets;

use levelwright_core::Spending;
use levelwright_core::{Cancel, ContestInfo, Error};
use levelwright_runtime::{Level, Recipe};

pub use self::junit::{TestCase, junit_xml};
pub use self::targets::{TargetVerdict, check_command, check_targets};
use crate::balance::{Worth, WorthRequest};
use crate::explore::budget::shortfalls;
use crate::explore::tune::Target;
use crate::explore::{Columns, Comparison, MetricSet, Pairing, RecipeChange, Seeds, follow_tables, recipe_changes};

/// The number of levels that are shown as they come, before the two extremes.
const TYPICAL_SAMPLES: usize = 2;

#[derive(Clone, Debug)]
pub struct NamedRecipe {
    pub name: String,
    pub recipe: Recipe,
}

#[derive(Clone, Debug)]
pub struct ReportRequest {
    /// The recipe that the other is compared with, if any.
    pub before: Option<NamedRecipe>,
    pub after: NamedRecipe,
    pub targets: Vec<Target>,
    pub seed: u32,
    /// The number of levels to sample. The default depends on the kind.
    pub count: Option<u32>,
}

/// Everything that was measured of one recipe.
struct Side {
    name: String,
    recipe: Recipe,
    columns: Columns,
    /// There is one for each table whose rows compete, or the reason why they could not be weighed.
    worths: Vec<Result<Worth, String>>,
    targets: Vec<TargetVerdict>,
    cautions: Vec<String>,
}

struct Report<'a> {
    request: &'a ReportRequest,
    seeds: Seeds,
    before: Option<Side>,
    after: Side,
    changes: Vec<RecipeChange>,
    comparison: Option<Comparison>,
    pairing: Pairing,
    samples: Vec<Sample>,
    /// What failed, and what the budget had no room for.
    shortfalls: Vec<String>,
}

/// The level of one seed on each side.
struct Sample {
    caption: String,
    before: Option<Level>,
    after: Level,
}

/// Measures the recipes, and returns the report as one HTML page that needs no other file.
pub fn html(request: &ReportRequest, cancel: &Cancel) -> Result<Vec<u8>, Error> {
    let recipe = &request.after.recipe;
    if let Some(before) = request.before.as_ref().filter(|before| before.recipe.kind() != recipe.kind()) {
        let [a, b] = [&before.recipe, recipe].map(|recipe| recipe.kind().name());
        return Err(Error::invalid(format!(
            "a report compares two recipes of one kind, and these are `{a}` and `{b}`"
        )));
    }
    let count = request.count.unwrap_or_else(|| Columns::usual_count(recipe, &MetricSet::usual(recipe.schema(), true)));
    let seeds = Seeds { first: request.seed, count };
    let measure = |side, share| Side::measure(side, &request.targets, seeds, &cancel.with_share(share));
    let (before, after) =
        (request.before.as_ref().map(|side| measure(side, 0.5)).transpose()?, measure(&request.after, 1.0)?);
    let pairing = Pairing::Paired.possible_for(request.before.iter().chain([&request.after]).map(|side| &side.recipe));

    let comparison =
        before.as_ref().map(|before| Comparison::of(&before.columns, &after.columns, pairing)).transpose()?;
    let changes = request.before.as_ref().map(|before| recipe_changes(&before.recipe, recipe)).unwrap_or_default();
    let samples = samples(before.as_ref(), &after, comparison.as_ref(), cancel);
    // Work that was stopped leaves gaps, which must not pass for findings.
    cancel.check()?;
    // Whoever reads the page has no cache to go on from.
    let shortfalls = shortfalls(&Spending { is_cached: false, ..cancel.spending() });
    let report = Report { request, seeds, before, after, changes, comparison, pairing, samples, shortfalls };
    Ok(crate::files::stamped_markup(page::page(&report).into_string()))
}

impl Side {
    fn measure(
        NamedRecipe { name, recipe }: &NamedRecipe,
        targets: &[Target],
        seeds: Seeds,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let mut cautions: Vec<String> =
            recipe.stale_director_warning().into_iter().chain(recipe.schema().advice.iter().cloned()).collect();
        let recipe = match recipe.roll(seeds.first, cancel).level {
            Ok(_) => recipe.clone(),
            Err(_) => {
                let followed = follow_tables(recipe, cancel)?;
                cautions.extend((followed != *recipe).then(|| {
                    "its director did not know its tables, so a new one was trained for this report".to_owned()
                }));
                followed
            }
        };
        // The levels get one share of a budget, and each table two. The targets are judged on those same levels.
        let contests = recipe.contests();
        let share = |tables_left: usize, own: f64| cancel.with_share(own / (own + 2.0 * tables_left as f64));
        let columns =
            Columns::of_recipe(&recipe, &MetricSet::usual(recipe.schema(), true), seeds, &share(contests.len(), 1.0))?;
        let worth = |(nth, contest): (usize, &ContestInfo)| {
            let request =
                WorthRequest { table: Some(contest.table.clone()), seed: seeds.first, ..WorthRequest::default() };
            Worth::measure(&recipe, &request, &share(contests.len() - nth - 1, 2.0)).map_err(|error| error.to_string())
        };
        let worths = contests.iter().enumerate().map(worth).collect();
        let targets =
            check_targets(&recipe, targets, Some(Seeds { count: columns.seed_count(), ..seeds }), &cancel.unlimited());
        Ok(Self { name: name.clone(), recipe, columns, worths, targets, cautions })
    }
}

/// Picks the first levels, and the two extremes of the metric that changed most, or else of the kind's first axis.
fn samples(before: Option<&Side>, after: &Side, comparison: Option<&Comparison>, cancel: &Cancel) -> Vec<Sample> {
    let changed = comparison.and_then(|comparison| comparison.ranked().into_iter().find(|metric| metric.is_change()));
    let [usual, _] = after.recipe.schema().map_axes();
    let key = changed.map_or(usual, |metric| metric.key.clone());
    let mut picks: Vec<(usize, String)> =
        (0..after.columns.rows.len().min(TYPICAL_SAMPLES)).map(|row| (row, "as it comes".to_owned())).collect();
    if let Some(column) = after.columns.columns.iter().find(|column| column.key == key) {
        let mut rows: Vec<usize> = (0..column.values.len()).filter(|&row| column.values[row].is_finite()).collect();
        rows.sort_by(|&a, &b| column.values[a].total_cmp(&column.values[b]));
        for (row, end) in [(rows.first(), "lowest"), (rows.last(), "highest")] {
            picks.extend(row.map(|&row| (row, format!("the {end} in {}", column.label))));
        }
    }
    let sample = |(row, why): (usize, String)| {
        let seed: u32 = after.columns.rows[row].parse().ok()?;
        let level = |side: &Side| side.recipe.roll(seed, cancel).level.ok();
        Some(Sample { caption: format!("seed {seed}, {why}"), before: before.and_then(level), after: level(after)? })
    };
    picks.into_iter().filter_map(sample).collect()
}
