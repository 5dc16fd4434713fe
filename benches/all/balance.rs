//! The worth and the rebalancing of eight units and five towers on two threads, and the search against random search.

use levelwright::{Error, Recipe};
use levelwright_core::{Cancel, Range, Stream};
use levelwright_tools::balance::{RebalanceRequest, Worth, WorthRequest, rebalance};

use crate::Outcome;
use crate::timing::{pool, seconds};

/// Tables as a studio might bring them, which the shipped director has never met.
const RECIPE: &str = r#"(format: 1, kind: "waves", tables: {
    "units": [
        (name: "Goblin", health: 20, speed: 1.5, cost: 3),
        (name: "Orc", health: 80, speed: 1, cost: 9, armour: "physical"),
        (name: "Wolf", health: 35, speed: 2.8, cost: 5),
        (name: "Shaman", health: 100, speed: 1, cost: 15, armour: "electric"),
        (name: "Gargoyle", health: 90, speed: 1.5, cost: 12, flies: true),
        (name: "Knight", health: 300, speed: 0.8, cost: 30, armour: "physical"),
        (name: "Ogre", health: 800, speed: 0.6, cost: 50),
        (name: "Juggernaut", health: 5000, speed: 0.4, cost: 250),
    ],
    "towers": [
        (name: "Archer", cost: 70, damage_min: 4, damage_max: 6, cooldown: 0.4, range: 3.5),
        (name: "Mage", cost: 100, damage_min: 18, damage_max: 34, cooldown: 1.5, range: 3.2, damage_type: "electric"),
        (name: "Bombard", cost: 125, damage_min: 16, damage_max: 30, cooldown: 2.5, range: 3.5, splash: 1.2),
        (name: "Frost", cost: 80, damage_min: 1, damage_max: 2, cooldown: 1, range: 2.5, damage_type: "electric", slow: 0.4),
        (name: "Sniper", cost: 200, damage_min: 10, damage_max: 14, cooldown: 4, range: 8),
    ],
})"#;

pub fn run() -> Outcome {
    let (recipe, two_threads, cancel) = (Recipe::from_ron(RECIPE)?, pool(2), Cancel::default());
    for (table, column) in [("units", "health"), ("towers", "cost")] {
        let worth = WorthRequest { table: Some(table.to_owned()), ..WorthRequest::default() };
        let (weighing, weighed) = seconds(|| two_threads.install(|| Worth::measure(&recipe, &worth, &cancel)));
        println!("the worth of the {table}: {weighing:.2} s, in {} plays", weighed?.plays);

        let request =
            RebalanceRequest { worth: worth.clone(), columns: vec![column.to_owned()], ..RebalanceRequest::default() };
        let (levelling, levelled) = seconds(|| two_threads.install(|| rebalance(&recipe, &request, &cancel, |_| {})));
        let levelled = levelled?;
        println!(
            "rebalancing them, with the director's training: {levelling:.1} s. {}",
            levelled.after.evenness_against(&levelled.before)
        );

        let random = random_search(&recipe, &worth, &format!("{table}.*.{column}"), levelled.plays)?;
        println!("random search with the same {} plays: {:.0}%", levelled.plays, 100.0 * random);
    }
    Ok(())
}

/// Tries tables whose cells are each within a factor of four, on as few rounds as the search's own first steps take.
/// Returns the evenness of the best, on the seeds that confirm the search.
fn random_search(recipe: &Recipe, request: &WorthRequest, cells: &str, plays: usize) -> Result<f64, Error> {
    let (cells, cancel, mut stream) = (recipe.find_cells(cells)?, Cancel::default(), Stream::new(0));
    let trial = WorthRequest { seed: 1 << 30, rounds: Some(6), ..request.clone() };
    let (mut best, mut spent) = ((0.0, recipe.clone()), 0);
    while spent < plays {
        let moved = cells.iter().map(|&cell| {
            let number = recipe.tables().range_of(cell).lowest().as_f64() * libm::pow(4.0, stream.signed().into());
            (cell, Range::only(number.round().max(1.0).into()))
        });
        let candidate = recipe.with_cells(moved.collect::<Vec<_>>())?;
        let worth = Worth::of_strengths(&candidate, &trial, &cancel)?;
        spent += worth.plays;
        if worth.evenness() > best.0 {
            best = (worth.evenness(), candidate);
        }
    }
    Ok(Worth::of_strengths(&best.1, request, &cancel)?.evenness())
}
