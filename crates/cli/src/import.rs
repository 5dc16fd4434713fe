//! The `import` command reads a hand-made map as a dungeon level.

use std::path::{Path, PathBuf};

use clap::Args;
use levelwright_core::Error;
use levelwright_runtime::{Kind, Recipe};
use levelwright_tools::files::{LevelFormat, Opened};
use levelwright_tools::map::Map;

use super::output::{Output, Writes};
use super::{Stop, generate, load, log};

#[derive(Args)]
pub(crate) struct ImportArgs {
    /// A Tiled map (.tmx), or a text grid with a character for each tile
    file: PathBuf,
    /// What some characters (FMD=floor) or Tiled's global tile ids (1,4..9=wall) stand for: empty, wall, floor, door, entrance, exit, obstacle, chest, health, ammo, nest or enemy
    #[arg(long, value_name = "CHARS=TILE", allow_hyphen_values = true)]
    legend: Vec<String>,
    /// The recipe or project whose species and director it gets. In a project it is the first recipe of dungeons
    #[arg(long, value_name = "RECIPE")]
    rules: Option<PathBuf>,
    /// The default is what the name after -o ends in, or else RON
    #[arg(long, ignore_case = true, value_parser = crate::args::level_format())]
    format: Option<LevelFormat>,
    /// Open the wall between two doors that face each other, up to four tiles apart
    #[arg(long)]
    join_doors: bool,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(crate) fn import(args: &ImportArgs) -> Result<(), Stop> {
    let (mut map, path) = (Map::load(&args.file)?, args.output.as_deref().filter(|&path| path != "-"));
    map.joins_doors = args.join_doors;
    let level = map
        .to_level(&map.legend(&args.legend)?, &rules(args.rules.as_deref())?)
        .map_err(|error| error.in_file(&args.file))?;
    level.warnings.iter().for_each(|warning| log(format_args!("warning: {warning}")));
    let format = args.format.or(path.and_then(LevelFormat::of)).unwrap_or_default();
    Output::write_whole(path, Writes::Levels(format), format.encode(&level)?)?;
    generate::write_companion(format, path.and_then(|path| path.parent()))
}

fn rules(path: Option<&Path>) -> Result<Recipe, Error> {
    let Some(path) = path else { return Ok(Recipe::new(Kind::Dungeon)) };
    let recipes = match load::open(path)? {
        Opened::Project(opened) => opened.project.slots.into_iter().map(|slot| slot.recipe).collect(),
        Opened::Recipe(recipe) => vec![recipe],
        _ => Vec::new(),
    };
    let found = recipes.into_iter().find(|recipe| recipe.kind() == Kind::Dungeon);
    found.ok_or_else(|| Error::invalid("--rules needs a recipe of dungeons, or a project with one").in_file(path))
}
