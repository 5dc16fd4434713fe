//! The `placement` command says what a recipe's placement rules did in one level, and where each may place.

use clap::Args;
use levelwright_core::{Error, find_name};
use levelwright_shooter::dungeon::{Dungeon, Position, Tile, placement};
use serde::Serialize;

use super::args::{RecipeArgs, ReportArgs};
use super::load::Needs;
use super::{Stop, load};

#[derive(Args)]
pub(crate) struct PlacementArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// The level's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Only this rule, with a map of where it may place
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(Serialize)]
struct Report {
    rules: Vec<RuleReport>,
}

#[derive(Serialize)]
struct RuleReport {
    name: String,
    sentence: String,
    /// The tiles on which it may place, or from which it keeps things.
    area: Vec<Position>,
    placed: Vec<Position>,
}

pub(crate) fn placement(args: &PlacementArgs) -> Result<(), Stop> {
    let recipe = args.recipe.needing(Needs::Levels).load(args.seed)?;
    let rows =
        recipe.placement_rules().ok_or_else(|| Error::invalid("only dungeons and rooms have placement rules"))?;
    let only = args.rule.as_ref().map(|name| find_name("rule", name, rows.iter().map(|row| &*row.name))).transpose()?;
    let level = load::generate(&recipe, args.seed)?;
    let dungeon = level.content.as_dungeon().expect("a recipe with placement rules builds dungeons");
    let asked = rows.iter().enumerate().filter(|&(index, _)| only.is_none_or(|only| only == index));
    let rules: Vec<RuleReport> = asked
        .map(|(index, row)| RuleReport {
            name: row.name.clone(),
            sentence: placement::sentence(row),
            area: recipe.area_of_rule(index, &level),
            placed: dungeon.placed_by(&row.name).collect(),
        })
        .collect();
    args.report.write(&Report { rules }, |Report { rules }| {
        let line = |RuleReport { name, sentence, area, placed }: &RuleReport| {
            let placed = if placed.is_empty() { String::new() } else { format!(", and placed {}", placed.len()) };
            format!("{name}: {sentence}\n  It covers {} tiles{placed}.", area.len())
        };
        let map = only.into_iter().flat_map(|_| map_of(dungeon, &rules[0]));
        let none = rules.is_empty().then(|| "The recipe has no placement rules.".to_owned());
        rules.iter().map(line).chain(map).chain(none).collect()
    })
}

fn map_of(dungeon: &Dungeon, rule: &RuleReport) -> Vec<String> {
    let mut rows = vec![vec![Tile::Empty.symbol(); dungeon.tiles.width().into()]; dungeon.tiles.height().into()];
    let tiles = dungeon.tiles.iter().map(|(at, tile)| (at, tile.symbol()));
    let marks = rule.area.iter().map(|&at| (at, 'o')).chain(rule.placed.iter().map(|&at| (at, 'X')));
    for (at, symbol) in tiles.chain(marks).chain([(dungeon.entrance, '@'), (dungeon.exit, '>')]) {
        rows[usize::from(at.y)][usize::from(at.x)] = symbol;
    }
    let key = "o: the rule's tiles   X: what it placed   @: the entrance   >: the exit".to_owned();
    rows.iter().map(|row| String::from_iter(row).trim_end().to_owned()).chain([key]).collect()
}
