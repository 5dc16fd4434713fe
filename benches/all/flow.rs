//! How long a level of a graph takes, on one thread.

use std::collections::BTreeSet;

use levelwright::Recipe;
use serde_json::json;

use crate::Outcome;
use crate::timing::{median, quantile, seconds};

const LEVELS: u32 = 101;
/// Edgar's graphs are not ours to commit.
const GRAPHS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/graphs");

pub fn run() -> Outcome {
    for name in ["edgar-17vertices", "edgar-41vertices"] {
        let Ok(text) = std::fs::read_to_string(format!("{GRAPHS}/{name}.yml")) else {
            println!("{name}: SKIPPED, since {GRAPHS} lacks it");
            continue;
        };
        let ends = text.lines().filter_map(|line| line.trim().strip_prefix("- [")?.strip_suffix(']')?.split_once(','));
        let ends: Vec<[&str; 2]> = ends.map(|(from, to)| [from.trim(), to.trim()]).collect();
        let rooms = BTreeSet::from_iter(ends.iter().flatten()).into_iter().map(|id| json!({"id": id}));
        let links = ends.iter().map(|[from, to]| json!({"from": from, "to": to}));
        let mut recipe = Recipe::preset("flow")?;
        recipe.set_graph(Some(serde_json::from_value(
            json!({"rooms": Vec::from_iter(rooms), "links": Vec::from_iter(links)}),
        )?))?;
        measure(name, &recipe)?;
    }
    measure("flow", &Recipe::preset("flow")?)?;
    let [small, large] = [measure("20 rooms", &drawn(1)?)?, measure("200 rooms", &drawn(10)?)?];
    println!("ratio: {:.1}", large / small);
    Ok(())
}

/// Returns a recipe that draws graphs of 20 rooms with a loop, times `scale`, and one lock.
fn drawn(scale: usize) -> Result<Recipe, levelwright::Error> {
    let mut recipe = Recipe::preset("flow")?;
    let counts = [
        ("main_path", 15 * scale),
        ("branches", 3 * scale - 1),
        ("return_loops", scale),
        ("shops", scale),
        ("secrets", scale),
    ];
    counts
        .into_iter()
        .chain([("branch_length", 1)])
        .try_for_each(|(key, count)| recipe.set(key, &count.to_string()))?;
    Ok(recipe)
}

fn measure(name: &str, recipe: &Recipe) -> Result<f64, levelwright::Error> {
    let timed = (0..LEVELS)
        .map(|seed| seconds(|| recipe.generate(seed)))
        .map(|(seconds, level)| Ok((1000.0 * seconds, level?)));
    let (times, levels): (Vec<f64>, Vec<_>) =
        timed.collect::<Result<Vec<_>, levelwright::Error>>()?.into_iter().unzip();
    let [rooms, corridor] =
        ["rooms", "corridor_percent"].map(|key| median(levels.iter().filter_map(|level| level.metric(key))));
    let (middle, slowest) = (median(times.iter().copied()), quantile(times, 1.0));
    println!(
        "{name}: {rooms} rooms and {corridor:.1}% corridor, in a median of {middle:.1} ms and at most {slowest:.1} ms"
    );
    Ok(middle)
}
