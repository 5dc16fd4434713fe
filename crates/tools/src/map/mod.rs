//! Imports dungeons from Tiled, LDtk and text grids, and exports them to Tiled and LDtk.

mod build;
mod exported;
mod legend;
mod preview;
mod read_ldtk;
mod read_tiled;
mod shape;
mod write_ldtk;
mod write_tmx;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use levelwright_core::files::text;
use levelwright_core::{Error, Problem, is_same_name};
use levelwright_runtime::Recipe;
use levelwright_shooter::dungeon::{Position, Tiles};
use serde_json::Value;

pub use self::build::ImportedMap;
pub use self::legend::{Legend, MapSymbol, Meaning};
pub use self::preview::Preview;
use self::shape::Shape;
pub(crate) use self::write_ldtk::ldtk;
pub(crate) use self::write_tmx::tmx;
use crate::files::has_extension;

/// The name of our tile set, and of the property that holds the data for which a map editor has no field.
const APP_NAME: &str = "levelwright";
const MAX_LAYERS: usize = 256;

type Texts = BTreeMap<String, String>;

/// A hand-made map, before a legend says what its signs mean.
#[derive(Clone, Debug, Default)]
pub struct Map {
    /// The name of the file without its extension, or of the level in an LDtk project.
    pub name: String,
    /// Whether the wall between two doors that face each other becomes floor.
    pub joins_doors: bool,
    /// The layers, from the bottom up.
    pub layers: Vec<MapLayer>,
    path: PathBuf,
    width: usize,
    height: usize,
    is_infinite: bool,
    /// The place in an infinite map of the top left cell.
    corner: glam::I64Vec2,
    /// Why the layers of an infinite map that count make no level, if they lie too far apart.
    size_fault: Option<String>,
    /// Whether its cells hold characters, and not tile ids.
    is_text: bool,
    tiles: BTreeMap<u32, TileFacts>,
    properties: Texts,
    /// Whether an object that the legend does not name is kept as an object of its own kind.
    keeps_objects: bool,
    /// For a map that Levelwright exported, this is its level without the tiles and the things.
    level: Option<Value>,
}

#[derive(Clone, Debug, Default)]
pub struct MapLayer {
    pub name: String,
    /// Whether the import reads it.
    pub counts: bool,
    /// The names of the groups that it is in.
    groups: Vec<String>,
    /// Whether it only shows what other layers say, so that nothing is lost by leaving it out.
    is_derived: bool,
    /// An id for each cell in reading order, with 0 for none. It is empty in a layer of objects.
    cells: Vec<u32>,
    /// A Tiled layer's tiles with their places in the file, from which the cells are filled.
    placed: Vec<(glam::I64Vec2, u32)>,
    objects: Vec<MapObject>,
    properties: Texts,
}

#[derive(Clone, Debug, Default)]
struct TileFacts {
    class: String,
    properties: Texts,
    picture: Option<preview::TileSource>,
}

#[derive(Clone, Debug)]
struct MapObject {
    /// The words by which a message points at it.
    label: String,
    name: String,
    class: String,
    tile: Option<u32>,
    shape: Shape,
    properties: Texts,
    /// The fields that we exported with it.
    ours: Option<Value>,
}

impl MapObject {
    /// Returns the sign under which it is listed: its name, or else its class, or else its tile.
    fn sign(&self, all: &[Meaning]) -> MapSymbol {
        let has_known_class = Meaning::called(&self.class, all)
            .is_some_and(|meaning| !matches!(meaning, Meaning::Enemy | Meaning::Object));
        let words = if has_known_class || self.name.is_empty() { &self.class } else { &self.name };
        match self.tile {
            Some(id) if words.is_empty() => MapSymbol::Tile(id),
            _ if words.is_empty() => MapSymbol::name(UNNAMED),
            _ => MapSymbol::name(words),
        }
    }
}

/// The name under which a legend finds the objects that have no name, class or tile.
const UNNAMED: &str = "unnamed";

/// One of a map's signs.
pub struct SignCount {
    pub sign: MapSymbol,
    pub count: usize,
    /// What it stands for under the legend, or by its class.
    pub meaning: Option<Meaning>,
    /// Whether the import cannot go on until it has a meaning. An object that has none is only left out.
    pub is_needed: bool,
}

impl Map {
    /// The extensions of the files that can only be maps. A text grid or a `.json` map must be asked for as one.
    pub const EXTENSIONS: [&str; 3] = ["tmx", "tmj", "ldtk"];

    /// Loads a Tiled map, a text grid, or each level of an LDtk project.
    pub fn load(path: &Path) -> Result<Vec<Self>, Error> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let blank = Self { name, path: path.to_owned(), ..Self::default() };
        text::read(path, |text| match text.as_str() {
            text if has_extension(path, &["ldtk"]) => read_ldtk::read(blank, text),
            _ if has_extension(path, &["ldtkl"]) => {
                Err(Error::invalid("this is one level of an LDtk project: import the project's .ldtk file"))
            }
            text if has_extension(path, &["tmx", "tmj", "json", "xml"]) => Ok(vec![read_tiled::read(blank, text)?]),
            text => Ok(vec![blank.with_grid(text)?]),
        })
    }

    /// Lists the maps' files in a folder, sorted. Text files count only if there is no other map.
    pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
        let entries = crate::project::folder_entries(folder)?;
        let with = |extensions: &[&str]| {
            Vec::from_iter(entries.iter().filter(|path| path.is_file() && has_extension(path, extensions)).cloned())
        };
        let found = [with(&Self::EXTENSIONS), with(&["txt"])].into_iter().find(|paths| !paths.is_empty());
        found.ok_or_else(|| Error::invalid("the folder has no .tmx, .tmj, .ldtk or .txt file").in_file(folder))
    }

    fn with_grid(self, text: &str) -> Result<Self, Error> {
        let text = text.replace("\r\n", "\n");
        let lines: Vec<&str> =
            text.trim_end().split(['\n', '\r']).skip_while(|line| line.trim().is_empty()).map(str::trim_end).collect();
        let width = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        validate_size(width, lines.len())?;
        let cells = lines.iter().flat_map(|line| line.chars().chain(std::iter::repeat(' ')).take(width).map(u32::from));
        let layer = MapLayer { name: "text".to_owned(), counts: true, cells: cells.collect(), ..MapLayer::default() };
        Ok(Self { width, height: lines.len(), is_text: true, layers: vec![layer], ..self })
    }

    /// Lets only the layers and the groups of these names count. The map must have at least one of them.
    pub fn pick_layers(&mut self, names: &[String]) -> Result<(), Error> {
        let is_named = |layer: &MapLayer| {
            layer.groups.iter().chain([&layer.name]).any(|own| names.iter().any(|name| is_same_name(name, own)))
        };
        let Some(first) = names.first() else { return Ok(()) };
        if !self.layers.iter().any(is_named) {
            return Err(
                self.error(Problem::unknown("layer", first, self.layers.iter().map(|layer| &*layer.name)).into())
            );
        }
        self.layers.iter_mut().for_each(|layer| layer.counts = is_named(layer));
        self.lay_out_cells();
        Ok(())
    }

    /// Returns whether the map has a layer or a group of this name.
    pub fn has_layer(&self, name: &str) -> bool {
        self.layers.iter().flat_map(|layer| layer.groups.iter().chain([&layer.name])).any(|own| is_same_name(name, own))
    }

    /// Builds a legend from `entries`, which have the form `SIGNS=MEANING`. A later one overrides an earlier.
    pub fn legend(&self, entries: &[String], recipe: &Recipe) -> Result<Legend, Problem> {
        let of_objects = self.layers.iter().flat_map(|layer| &layer.objects).filter_map(|object| object.tile);
        let ids: BTreeSet<u32> =
            self.layers.iter().flat_map(|layer| layer.cells.iter().copied()).chain(of_objects).chain([0]).collect();
        let (ids, all, mut legend) = (Vec::from_iter(ids), Meaning::all(recipe), Legend::new());
        for entry in entries {
            legend.extend(legend::parse_entry(entry, (!self.is_text).then_some(&ids), &all)?);
        }
        Ok(legend)
    }

    /// Returns whether Levelwright exported it, so that it needs no legend.
    pub fn is_ours(&self) -> bool {
        self.level.is_some()
    }

    fn error(&self, error: Error) -> Error {
        error.in_file(&self.path)
    }

    fn counted_layers(&self) -> impl DoubleEndedIterator<Item = &MapLayer> {
        self.layers.iter().filter(|layer| layer.counts)
    }

    fn size(&self) -> glam::DVec2 {
        glam::DVec2::new(self.width as f64, self.height as f64)
    }

    fn position(&self, index: usize) -> Position {
        Position::from_indices([index % self.width, index / self.width])
    }

    fn sign_of(&self, id: u32) -> MapSymbol {
        if self.is_text { MapSymbol::Letter(char::from_u32(id).unwrap_or_default()) } else { MapSymbol::Tile(id) }
    }
}

pub(crate) fn validate_size(width: usize, height: usize) -> Result<(), Error> {
    match (1..=Tiles::LONGEST_SIDE).contains(&width.max(height)) && width.min(height) > 0 {
        true => Ok(()),
        false => Err(Error::invalid(format!(
            "the map is {width} by {height}: each side takes 1 to {} tiles",
            Tiles::LONGEST_SIDE
        ))),
    }
}

fn validate_layer_count(count: usize) -> Result<(), Error> {
    if count > MAX_LAYERS {
        Err(Error::invalid(format!("the map is past the limit of {MAX_LAYERS} layers")))
    } else {
        Ok(())
    }
}
