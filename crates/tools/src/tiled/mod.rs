//! Tiled's maps, tile sets and templates. Its XML is rewritten into the shape of its JSON, so both have one reader.

mod data;
mod xml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use levelwright_core::Error;
use levelwright_core::files::text;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use self::data::FLIP_BITS;
pub(crate) use self::xml::{escaped, tile_set_details};

#[derive(Deserialize)]
pub(crate) struct Map {
    pub orientation: Option<String>,
    #[serde(default)]
    pub infinite: bool,
    pub width: usize,
    pub height: usize,
    #[serde(default)]
    pub tilewidth: f64,
    #[serde(default)]
    pub tileheight: f64,
    #[serde(default)]
    pub tilesets: Vec<TileSet>,
    #[serde(default)]
    pub layers: Vec<Layer>,
    #[serde(default)]
    pub properties: Properties,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct TileSet {
    pub firstgid: u32,
    pub source: Option<PathBuf>,
    pub name: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub image: Option<PathBuf>,
    pub transparentcolor: Option<String>,
    pub objectalignment: String,
    pub tileoffset: Point,
    pub tiles: Vec<Tile>,
    pub wangsets: Vec<WangSet>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Tile {
    pub id: u32,
    #[serde(default, rename = "type", alias = "class")]
    pub class: String,
    pub probability: Option<f64>,
    pub image: Option<PathBuf>,
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    #[serde(default)]
    pub properties: Properties,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct WangSet {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub colors: Vec<WangColour>,
    pub wangtiles: Vec<WangTile>,
    pub properties: Properties,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct WangColour {
    pub name: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct WangTile {
    pub tileid: u32,
    /// The colours from the top edge on, clockwise and counted from 1. A file from before Tiled 1.5 gives none.
    pub wangid: Vec<u8>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LayerKind {
    #[default]
    TileLayer,
    ObjectGroup,
    ImageLayer,
    Group,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Layer {
    #[serde(rename = "type")]
    pub kind: LayerKind,
    pub name: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub width: usize,
    pub height: usize,
    compression: String,
    data: Option<data::Data>,
    chunks: Vec<data::Chunk>,
    /// These stay untyped until their templates have been merged in.
    pub objects: Vec<serde_json::Map<String, Value>>,
    pub layers: Vec<Layer>,
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Object {
    pub id: u32,
    pub name: String,
    #[serde(rename = "type", alias = "class")]
    pub class: String,
    pub gid: Option<u32>,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub rotation: f64,
    pub ellipse: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub properties: Properties,
}

#[derive(Deserialize)]
pub(crate) struct Template {
    pub tileset: Option<TileSet>,
    pub object: serde_json::Map<String, Value>,
}

/// Custom properties as text. A member of a class is named as in `loot.gold`.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Value")]
pub(crate) struct Properties(pub BTreeMap<String, String>);

impl From<Value> for Properties {
    fn from(written: Value) -> Self {
        let mut all = Self::default();
        match written {
            Value::Array(list) => {
                list.iter().for_each(|one| all.add(one["name"].as_str().unwrap_or_default(), &one["value"]))
            }
            Value::Object(map) => map.iter().for_each(|(key, value)| all.add(key, value)),
            _ => {}
        }
        all
    }
}

impl Properties {
    pub fn add(&mut self, key: &str, value: &Value) {
        match value {
            Value::Null => {}
            Value::Object(members) => {
                members.iter().for_each(|(member, value)| self.add(&format!("{key}.{member}"), value))
            }
            other => {
                drop(self.0.insert(key.to_owned(), other.as_str().map_or_else(|| other.to_string(), str::to_owned)))
            }
        }
    }
}

/// Reads any of Tiled's files, in XML or JSON.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let parsed = match text.trim_start().starts_with('{') {
        true => serde_json::from_str(text),
        false => serde_json::from_value(xml::to_json(text)?),
    };
    parsed.map_err(|error| Error::invalid(format!("this is not as Tiled writes it: {error}")))
}

pub(crate) fn load<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    text::read(path, |text| parse(text.as_str()))
}

impl TileSet {
    /// Reads the file that it refers to, if any, and makes its images' paths start where `owner`'s does.
    pub fn resolved(self, owner: &Path) -> Result<Self, Error> {
        let file = self.source.as_ref().map(|source| owner.with_file_name("").join(source));
        let mut set = match &file {
            Some(file) => Self { firstgid: self.firstgid, ..load(file)? },
            None => self,
        };
        let folder = file.as_deref().unwrap_or(owner).with_file_name("");
        let images = set.tiles.iter_mut().map(|tile| &mut tile.image).chain([&mut set.image]);
        images.flatten().for_each(|image| *image = folder.join(&image));
        set.tiles.sort_by_key(|tile| tile.id);
        Ok(set)
    }

    /// The tiles must be sorted, as [`Self::resolved`] leaves them.
    pub fn tile(&self, id: u32) -> Option<&Tile> {
        Some(&self.tiles[self.tiles.binary_search_by_key(&id, |tile| tile.id).ok()?])
    }
}
