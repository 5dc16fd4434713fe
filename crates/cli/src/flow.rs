//! The `flow` command shows the walk of a level of a graph, writes its graph, and pins or rerolls its rooms.

use clap::Args;
use levelwright_core::files::text::pretty_ron;
use levelwright_core::{Error, rounded};
use levelwright_runtime::flow::find_room;
use levelwright_runtime::{Kind, Level, Recipe};
use levelwright_shooter::breakdown::Breakdown;
use levelwright_shooter::dungeon::Dungeon;
use levelwright_shooter::flow::pacing::{Visit, visits};
use levelwright_tools::explore::play_round;
use levelwright_tools::files::LevelFormat;
use serde::Serialize;

use super::args::{Assignment, RecipeArgs, ReportArgs};
use super::load::Needs;
use super::output::{Output, Writes, recipe_text};
use super::{Stop, load, run};

#[derive(Args)]
pub(crate) struct FlowArgs {
    #[command(flatten)]
    recipe: RecipeArgs,
    /// The level's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// How often each bot plays the level
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    runs: u32,
    /// Write the level's graph, to edit and to give back with `--input graph=FILE`
    #[arg(long, conflicts_with_all = ["pin", "reroll"])]
    graph: bool,
    /// Write the recipe with this room of the level pinned. It can be repeated
    #[arg(long, value_name = "ROOM", conflicts_with_all = ["reroll", "json"])]
    pin: Vec<String>,
    /// Write the level with a new inside for this room, and all else as it is. Repeat it for another room, or another try
    #[arg(long, value_name = "ROOM")]
    reroll: Vec<String>,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(Serialize)]
struct Report {
    plays: u32,
    walk: Vec<Visit>,
}

/// Gives a flow recipe the input `graph`, and returns the other inputs.
pub(crate) fn take_graph<'a>(recipe: &mut Recipe, inputs: &'a [Assignment]) -> Result<Vec<&'a Assignment>, Error> {
    let is_graph = |input: &&Assignment| recipe.kind() == Kind::Flow && input.key.trim().eq_ignore_ascii_case("graph");
    let (graphs, others): (Vec<_>, _) = inputs.iter().partition(is_graph);
    graphs.into_iter().try_for_each(|input| recipe.load_graph(&input.value))?;
    Ok(others)
}

pub(crate) fn flow(args: &FlowArgs) -> Result<(), Stop> {
    let mut recipe = args.recipe.needing(Needs::Levels).load(args.seed)?;
    if recipe.kind() != Kind::Flow {
        return Err(Error::invalid(format!(
            "this is a {} recipe, and only the kind `flow` has a graph",
            recipe.kind().name()
        ))
        .into());
    }
    let (mut level, path) = (load::generate(&recipe, args.seed)?, args.report.output.as_deref());
    if args.graph {
        let graph = recipe.graph().or(level.content.as_dungeon().and_then(|dungeon| dungeon.graph.as_ref()));
        let graph = graph.expect("a level of the kind has its graph");
        let as_json = args.report.json || path.and_then(LevelFormat::of) == Some(LevelFormat::Json);
        let text = if as_json {
            serde_json::to_string_pretty(graph).expect("it is plain data") + "\n"
        } else {
            pretty_ron(graph, 2)
        };
        return Output::write_whole(path, Writes::Graph { as_json }, text);
    }
    if !args.pin.is_empty() {
        for name in &args.pin {
            recipe.pins = recipe.pins_with_room(name, Some(find_room(&level, name)?.0)).into();
        }
        return Output::write_whole(path, Writes::Recipe(Kind::Flow), recipe_text(&recipe, path));
    }
    if !args.reroll.is_empty() {
        for (luck, name) in (0..).zip(&args.reroll) {
            let edited =
                Level { is_edited: true, content: recipe.with_room_rerolled(&level, name, luck)?.into(), ..level };
            level = recipe.revise(&edited, &recipe.values_of(&edited));
        }
        let format =
            path.and_then(LevelFormat::of).or(args.report.json.then_some(LevelFormat::Json)).unwrap_or_default();
        return super::generate::write_encoded(path, format, format.encode(&level, &*super::own_files::art()?)?);
    }
    walk(&recipe, &level, level.content.as_dungeon().expect("the kind builds dungeons"), args)
}

fn walk(recipe: &Recipe, level: &Level, dungeon: &Dungeon, args: &FlowArgs) -> Result<(), Stop> {
    let (bots, mut trails) = (recipe.schema().played()?.every_bot(), Vec::new());
    for nth in 0..args.runs {
        trails.extend(play_round(recipe, level, &bots, nth, run::cancel())?.into_iter().map(|play| play.played.trail));
    }
    let plays = Breakdown::of(dungeon, &trails);
    args.report.write(
        &Report { plays: plays.plays, walk: visits(dungeon, recipe.tables(), &plays) },
        |Report { plays, walk }| {
            let width = walk.iter().map(|visit| visit.room.chars().count()).max().unwrap_or(0).max(4);
            let line =
                |Visit { room, role, is_return, threat, damage, seconds, rest, keys, .. }: &Visit| match is_return {
                    true => format!("{room:width$}  {role:9} again"),
                    false => {
                        let keys: String = keys.iter().map(|key| format!("  takes `{key}`")).collect();
                        format!(
                            "{room:width$}  {role:9} {:>6} {damage:7.1} {seconds:8.1} {rest:5.0}{keys}",
                            rounded(*threat)
                        )
                    }
                };
            let heading = format!("{:width$}  {:9} Threat  Damage  Seconds  Rest", "Room", "Role");
            let note =
                format!("Damage and seconds are bot-played: the mean of those of {plays} plays that entered the room.");
            [heading].into_iter().chain(walk.iter().map(line)).chain([note]).collect()
        },
    )
}
