//! Imports dungeons from Tiled's TMX files and from text grids, and exports them as TMX.

mod legend;
mod read_tmx;
mod validate_tmx;
mod write_tmx;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use levelwright_core::files::text;
use levelwright_core::{Error, Problem};
use levelwright_runtime::{ContentHash, Level, Recipe};
use levelwright_shooter::dungeon::{Dungeon, Enemy, Object, Position, Thing, Things, Tile, Tiles};
use serde_json::{Value, json};

pub use self::legend::{Legend, MapSymbol, Meaning};
pub(super) use self::write_tmx::{TILE_PICTURE, tile_picture, tmx};
use crate::files::LevelFormat;

/// The name of our tile set, and of the property that holds the data for which Tiled has no field.
const APP_NAME: &str = "levelwright";
/// The thickest wall, in tiles, that is opened to join two doors.
const THICKEST_WALL: usize = 4;

/// A hand-made map, before a legend says what its signs mean.
#[derive(Clone, Debug)]
pub struct Map {
    /// The name of the file without its extension.
    pub name: String,
    /// Whether the wall between two doors that face each other becomes floor.
    pub joins_doors: bool,
    /// There is at least one row, and all rows have the same length.
    rows: Vec<Vec<MapSymbol>>,
    /// The meanings that are known without a legend from the user.
    known: Legend,
    /// The things from the map's object layers.
    things: Things,
    /// For a map that Levelwright exported, this is its level without the tiles and the things.
    level: Option<Value>,
}

impl Map {
    /// Loads a TMX file if the extension says so, and otherwise a text grid.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        text::read(path, |text| match LevelFormat::of(path) {
            Some(LevelFormat::Tmx) => read_tmx::read(name, text.as_str(), path),
            _ => Self::of_grid(name, text.as_str()),
        })
    }

    fn of_grid(name: String, text: &str) -> Result<Self, Error> {
        let text = text.replace("\r\n", "\n");
        let lines: Vec<&str> =
            text.trim_end().split(['\n', '\r']).skip_while(|line| line.trim().is_empty()).map(str::trim_end).collect();
        let width = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        validate_size(width, lines.len())?;
        let row = |line: &&str| line.chars().chain(std::iter::repeat(' ')).take(width).map(MapSymbol::Letter).collect();
        let known = [Tile::Empty, Tile::Wall, Tile::Floor, Tile::Door]
            .map(|tile| (MapSymbol::Letter(tile.symbol()), Meaning::of(tile)));
        Ok(Self {
            name,
            joins_doors: false,
            rows: lines.iter().map(row).collect(),
            known: known.into(),
            things: Things::default(),
            level: None,
        })
    }

    pub fn rows(&self) -> &[Vec<MapSymbol>] {
        &self.rows
    }

    /// Counts how often each sign occurs in the map.
    pub fn signs(&self) -> BTreeMap<MapSymbol, usize> {
        let mut counts = BTreeMap::new();
        self.rows.iter().flatten().for_each(|&sign| *counts.entry(sign).or_default() += 1);
        counts
    }

    /// Builds a legend from the known meanings and `entries`, which override them and have the form `SIGNS=MEANING`.
    pub fn legend(&self, entries: &[String]) -> Result<Legend, Problem> {
        let (mut legend, signs) = (self.known.clone(), self.signs());
        for entry in entries {
            legend.extend(legend::parse_entry(
                entry,
                signs.keys().copied(),
                matches!(self.rows[0][0], MapSymbol::Tile(_)),
            )?);
        }
        Ok(legend)
    }

    /// Builds a level whose enemies come from `recipe`, a dungeon recipe. A level that is not connected has a warning.
    pub fn to_level(&self, legend: &Legend, recipe: &Recipe) -> Result<Level, Error> {
        let unnamed: Vec<String> =
            self.signs().keys().filter(|sign| !legend.contains_key(sign)).map(MapSymbol::to_string).collect();
        if !unnamed.is_empty() {
            let meanings = Meaning::NAMES.join(", ");
            return Err(Error::invalid(format!(
                "the legend does not name {}. Each must be one of: {meanings}",
                unnamed.join(", ")
            )));
        }
        let dungeon = self.to_dungeon(legend, recipe)?;
        let Some(mut level) = self.level.clone() else { return Ok(recipe.adopt(&self.name, dungeon.into())) };
        let drawn = json!(dungeon);
        for key in ["tiles", "entrance", "exit", "objects", "enemies"] {
            level["content"][key] = drawn[key].clone();
        }
        let [hash_before, params, metrics] =
            ["hash", "params", "metrics"].map(|key| level.as_object_mut()?.remove(key));
        let [params, metrics] = [&params, &metrics].map(|text| text.as_ref().and_then(Value::as_str).unwrap_or("{}"));
        let level =
            Level::from_json(format!(r#"{{"params":{params},"metrics":{metrics},{}"#, &level.to_string()[1..]))?;
        if hash_before == Some(json!(ContentHash::of(&level.content).to_string())) {
            return Ok(level);
        }
        let own = Some(recipe.clone())
            .filter(|recipe| recipe.kind() == level.kind)
            .unwrap_or_else(|| Recipe::new(level.kind));
        let level = Level { is_edited: true, ..level };
        Ok(own.revise(&level, &own.values_of(&level)))
    }

    fn to_dungeon(&self, legend: &Legend, recipe: &Recipe) -> Result<Dungeon, Error> {
        let (mut tiles, mut things) = (Tiles::empty(self.rows[0].len(), self.rows.len()), self.things.clone());
        let species: Vec<Enemy> = (recipe.placeable_things().into_iter())
            .filter_map(|thing| if let Thing::Enemy(enemy) = thing { Some(*enemy) } else { None })
            .collect();
        for (y, row) in self.rows.iter().enumerate() {
            for (x, sign) in row.iter().enumerate() {
                let (at, meaning) = (Position::from_indices([x, y]), legend[sign]);
                tiles.set(at, meaning.tile());
                match meaning {
                    Meaning::Entrance => things.entrance = things.entrance.or(Some(at)),
                    Meaning::Exit => things.exit = things.exit.or(Some(at)),
                    Meaning::Enemy => {
                        let next = species.get(things.enemies.len() % species.len().max(1));
                        things.enemies.extend(next.map(|enemy| enemy.moved_to(at)));
                    }
                    _ => things.objects.extend(meaning.object().map(|kind| Object::plain(kind, at))),
                }
            }
        }
        if self.joins_doors {
            join_doors(&mut tiles);
        }
        // A thing that was copied in Tiled has its original's id.
        let mut seen = BTreeSet::new();
        things.ids_mut().for_each(|id| *id = if seen.insert(*id) { *id } else { 0 });
        Ok(Dungeon::from_imported_map(tiles, things)?)
    }
}

/// Opens the wall between facing doors, for maps that give each room its own walls with doors on the inner side.
fn join_doors(tiles: &mut Tiles) {
    let doors: Vec<Position> = tiles.iter().filter(|&(_, tile)| tile == Tile::Door).map(|(at, _)| at).collect();
    for (door, [across, down]) in doors.into_iter().flat_map(|door| [(door, [1, 0]), (door, [0, 1])]) {
        let onward = || std::iter::successors(Some(door), |at| Some(at.offset(across, down))).skip(1);
        let wall: Vec<Position> = onward().take(THICKEST_WALL).take_while(|&at| tiles.get(at) == Tile::Wall).collect();
        if onward().nth(wall.len()).is_some_and(|beyond| tiles.get(beyond) == Tile::Door) {
            wall.into_iter().for_each(|at| tiles.set(at, Tile::Floor));
        }
    }
}

fn validate_size(width: usize, height: usize) -> Result<(), Error> {
    match (1..=Tiles::LONGEST_SIDE).contains(&width.max(height)) && width.min(height) > 0 {
        true => Ok(()),
        false => Err(Error::invalid(format!(
            "the map is {width} by {height}: each side takes 1 to {} tiles",
            Tiles::LONGEST_SIDE
        ))),
    }
}
