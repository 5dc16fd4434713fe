//! The `import` command reads hand-made maps as dungeon levels or as pieces.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use levelwright_core::{Error, Problem, find_name, is_same_name};
use levelwright_runtime::{Kind, Level, Recipe};
use levelwright_tools::files::{LevelFormat, Opened};
use levelwright_tools::map::{ImportedMap, Map};
use levelwright_tools::project::Project;

use super::output::{Output, Writes, recipe_text};
use super::{Stop, generate, load, log, own_files};

#[derive(Args)]
pub(crate) struct ImportArgs {
    /// A Tiled map (.tmx or .tmj), an LDtk project, a text grid with a character for each tile, or a folder of maps
    file: PathBuf,
    /// What some signs stand for: characters (FMD=floor), tile ids (1,4..9=wall), a class or a name (zombie=enemy), `none` or `other`. A meaning is empty, wall, floor, door, ignore, entrance, exit, enemy, object, or a kind of object or a species
    #[arg(long, value_name = "SIGNS=MEANING", allow_hyphen_values = true)]
    legend: Vec<String>,
    /// Read only this layer or group, hidden or not. Give it again for another
    #[arg(long = "layer", value_name = "NAME")]
    layers: Vec<String>,
    /// Read only this level of an LDtk project or a folder
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The recipe or project whose species and director it gets. In a project it is the first recipe of dungeons
    #[arg(long, value_name = "RECIPE")]
    rules: Option<PathBuf>,
    /// Keep the levels in this project, or add the pieces to its recipe
    #[arg(long, value_name = "PROJECT", conflicts_with_all = ["rules", "output", "format"])]
    into: Option<PathBuf>,
    /// Which recipe of the project to use
    #[arg(long, value_name = "NAME")]
    recipe: Option<String>,
    /// Add each map to the recipe as a piece. Without --into, that recipe is written
    #[arg(long, conflicts_with = "format")]
    piece: bool,
    /// The default is what the name after -o ends in, or else RON
    #[arg(long, ignore_case = true, value_parser = crate::args::level_format())]
    format: Option<LevelFormat>,
    /// Open the wall between two doors that face each other, up to four tiles apart
    #[arg(long)]
    join_doors: bool,
    /// Write to this file, not to standard output. Several maps need a folder, unless the format is JSON or LDtk
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
}

/// The maps that were read, and the errors of the others.
struct Batch {
    maps: Vec<Map>,
    errors: Vec<Error>,
    is_several: bool,
}

pub(crate) fn import(args: &ImportArgs) -> Result<(), Stop> {
    let mut opened = args.into.as_deref().map(load::open_whole_project).transpose()?;
    let slot = opened.as_ref().map(|opened| args.slot_in(&opened.project)).transpose()?;
    let mut recipe = match opened.as_ref().zip(slot) {
        Some((opened, slot)) => opened.project.slots[slot].recipe.clone(),
        None => args.rules()?,
    };
    let (Batch { maps, mut errors, is_several }, mut levels) = (args.batch()?, Vec::new());
    let total = maps.len() + errors.len();
    for map in maps {
        let legend = map.legend(&args.legend, &recipe)?;
        let notes = match args.piece {
            true => map.add_as_piece(&legend, &mut recipe),
            false => map.to_level(&legend, &recipe).map(|ImportedMap { level, notes }| {
                let notes = [notes, level.warnings.clone()].concat();
                levels.push((map.name.clone(), level));
                notes
            }),
        };
        let owner = if is_several { format!("{}: ", map.name) } else { String::new() };
        notes.iter().flatten().for_each(|note| log(format_args!("warning: {owner}{note}")));
        errors.extend(notes.err());
    }
    if let Some(only) = errors.pop_if(|_| total == 1) {
        return Err(only.into());
    }
    errors.iter().for_each(|error| log(format_args!("error: {error}")));
    let path = args.output.as_deref().filter(|&path| path != "-");
    match opened.as_mut().zip(slot) {
        _ if errors.len() == total => {}
        Some((opened, slot)) => {
            opened.project.slots[slot].recipe = recipe;
            levels.into_iter().for_each(|(_, level)| _ = opened.project.import(level, slot));
            load::save_project(opened)?;
            log(format_args!("Added {} of {total} to `{}`.", total - errors.len(), opened.project.slots[slot].name));
        }
        None if args.piece => Output::write_whole(path, Writes::Recipe(recipe.kind()), recipe_text(&recipe, path))?,
        None => write(&levels, is_several, args.format.or(path.and_then(LevelFormat::of)).unwrap_or_default(), path)?,
    }
    if errors.is_empty() {
        Ok(())
    } else {
        Err(Error::invalid(format!("{} of {total} maps were not imported", errors.len())).into())
    }
}

fn write(levels: &[(String, Level)], is_several: bool, format: LevelFormat, path: Option<&Path>) -> Result<(), Stop> {
    let art = own_files::art()?;
    let is_folder = |path: &&Path| {
        path.is_dir()
            || path.to_string_lossy().ends_with(std::path::is_separator)
            || is_several && LevelFormat::of(path).is_none()
    };
    if let Some(folder) = path.filter(is_folder) {
        let mut taken = BTreeSet::new();
        return levels.iter().try_for_each(|(name, level)| {
            let stem = name.replace(|letter: char| !letter.is_alphanumeric() && !"-_ ".contains(letter), "_");
            let stem = if taken.insert(stem.to_lowercase()) { stem } else { format!("{stem}-{}", taken.len() + 1) };
            taken.insert(stem.to_lowercase());
            generate::write_encoded(
                Some(&folder.join(format!("{stem}.{}", format.extension()))),
                format,
                format.encode(level, &art)?,
            )
        });
    }
    match (levels, format) {
        ([(_, only)], _) => generate::write_encoded(path, format, format.encode(only, &art)?),
        (_, LevelFormat::Json) => {
            let lines = levels.iter().map(|(_, level)| Ok(format.encode(level, &art)?.bytes));
            Output::write_whole(path, Writes::Levels(format), lines.collect::<Result<Vec<_>, Error>>()?.concat())
        }
        (_, LevelFormat::Ldtk) => {
            let project = LevelFormat::ldtk_project(levels.iter().map(|(_, level)| level), &art);
            project.map_or(Ok(()), |project| generate::write_encoded(path, format, project))
        }
        _ => {
            let names = Vec::from_iter(levels.iter().take(5).map(|(name, _)| &**name)).join(", ");
            Err(Stop::Usage(format!(
                "there are {} levels, such as {names}: add `-o DIR`, `--format json` or `--level NAME`",
                levels.len()
            )))
        }
    }
}

impl ImportArgs {
    fn batch(&self) -> Result<Batch, Error> {
        let files = if self.file.is_dir() { Map::files_in(&self.file)? } else { vec![self.file.clone()] };
        let (mut found, mut errors) = (Vec::new(), Vec::new());
        files
            .iter()
            .for_each(|file| Map::load(file).map_or_else(|error| errors.push(error), |maps| found.extend(maps)));
        if let Some(name) = self.level.as_ref().filter(|_| !found.is_empty()) {
            let index = found.iter().position(|map| is_same_name(&map.name, name));
            found = vec![found.swap_remove(
                index.ok_or_else(|| Problem::unknown("level", name, found.iter().map(|map| &*map.name)))?,
            )];
            errors.clear();
        }
        if let Some((name, first)) =
            self.layers.iter().find(|name| !found.iter().any(|map| map.has_layer(name))).zip(found.first())
        {
            return Err(Error::from(Problem::unknown("layer", name, first.layers.iter().map(|layer| &*layer.name)))
                .in_file(&self.file));
        }
        let (is_several, mut maps) = (self.file.is_dir() && self.level.is_none() || found.len() > 1, Vec::new());
        for mut map in found {
            map.joins_doors = self.join_doors;
            map.pick_layers(&self.layers).map_or_else(|error| errors.push(error), |()| maps.push(map));
        }
        Ok(Batch { maps, errors, is_several })
    }

    fn slot_in(&self, project: &Project) -> Result<usize, Error> {
        let slot = match &self.recipe {
            Some(name) => Some(find_name("recipe", name, project.slots.iter().map(|slot| &*slot.name))?),
            None => project.slots.iter().position(|slot| slot.recipe.kind() == Kind::Dungeon),
        };
        slot.filter(|&slot| self.suits(&project.slots[slot].recipe)).ok_or_else(needs_dungeons)
    }

    fn suits(&self, recipe: &Recipe) -> bool {
        recipe.kind() == Kind::Dungeon || self.piece && recipe.pieces().is_some()
    }

    fn rules(&self) -> Result<Recipe, Error> {
        let Some(path) = &self.rules else { return Ok(Recipe::new(Kind::Dungeon)) };
        let recipe = match load::open(path)? {
            Opened::Project(opened) => {
                self.slot_in(&opened.project).map(|slot| opened.project.slots[slot].recipe.clone())
            }
            Opened::Recipe(recipe) if self.suits(&recipe) => Ok(recipe),
            _ => Err(needs_dungeons()),
        };
        recipe.map_err(|error| error.in_file(path))
    }
}

fn needs_dungeons() -> Error {
    Error::invalid("a map needs a recipe of dungeons, or a project with one")
}
