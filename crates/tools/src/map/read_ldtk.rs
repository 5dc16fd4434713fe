//! Reads the levels of an LDtk project: their IntGrid values, their entities and, when asked, their tiles.

use std::path::PathBuf;

use glam::DVec2;
use levelwright_core::Error;
use levelwright_core::files::text;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::exported::take_ours;
use super::preview::TileSource;
use super::write_ldtk::{CLASS_TAGS, NAME_FIELD, STAT_PREFIX};
use super::{Map, MapLayer, MapObject, Shape, Texts, TileFacts, validate_layer_count, validate_size};
use crate::tiled::Properties;

/// Each layer counts from 1, so the ids of all but the topmost IntGrid layer start at a multiple of this.
const IDS_PER_LAYER: u32 = 100_000;

#[derive(Deserialize)]
struct Project {
    defs: Definitions,
    #[serde(default)]
    levels: Vec<Level>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
struct World {
    levels: Vec<Level>,
}

#[derive(Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
    tilesets: Vec<TileSet>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    uid: i64,
    #[serde(rename = "__type")]
    kind: LayerKind,
    #[serde(default)]
    int_grid_values: Vec<IntGridValue>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
enum LayerKind {
    IntGrid,
    Entities,
    Tiles,
    AutoLayer,
}

#[derive(Deserialize)]
struct IntGridValue {
    value: u32,
    identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TileSet {
    uid: i64,
    rel_path: Option<PathBuf>,
    tile_grid_size: u32,
    padding: u32,
    spacing: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    identifier: String,
    px_wid: u32,
    px_hei: u32,
    external_rel_path: Option<PathBuf>,
    #[serde(default)]
    field_instances: Vec<Field>,
    /// The layers, from the top down.
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: LayerKind,
    #[serde(rename = "__cWid")]
    columns: usize,
    #[serde(rename = "__gridSize")]
    grid: u32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    tile_set: Option<i64>,
    layer_def_uid: i64,
    int_grid_csv: Vec<u32>,
    grid_tiles: Vec<Tile>,
    auto_layer_tiles: Vec<Tile>,
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
struct Tile {
    px: [f64; 2],
    t: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entity {
    #[serde(rename = "__identifier")]
    identifier: String,
    #[serde(rename = "__pivot")]
    pivot: [f64; 2],
    #[serde(rename = "__tags", default)]
    tags: Vec<String>,
    px: [f64; 2],
    width: f64,
    height: f64,
    field_instances: Vec<Field>,
}

#[derive(Deserialize)]
struct Field {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__value")]
    value: Value,
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| Error::invalid(format!("this is not as LDtk writes it: {error}")))
}

pub(super) fn read(blank: Map, text: &str) -> Result<Vec<Map>, Error> {
    let Project { defs, levels, worlds } = parse(text)?;
    let read = |level: Level| {
        let level = match level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none()) {
            Some(file) => text::read(&blank.path.with_file_name("").join(file), |text| parse(text.as_str()))?,
            None => level,
        };
        read_level(blank.clone(), &defs, &level)
            .map_err(|error| Error::invalid(format!("the level `{}`: {error}", level.identifier)))
    };
    let maps: Vec<Map> = levels
        .into_iter()
        .chain(worlds.into_iter().flat_map(|world| world.levels))
        .map(read)
        .collect::<Result<_, _>>()?;
    if maps.is_empty() { Err(Error::invalid("the project has no level")) } else { Ok(maps) }
}

fn texts(fields: &[Field]) -> Texts {
    let mut all = Properties::default();
    fields.iter().for_each(|field| all.add(&field.name, &field.value));
    all.0
}

fn read_level(blank: Map, defs: &Definitions, level: &Level) -> Result<Map, Error> {
    let layers = level.layer_instances.as_deref().unwrap_or_default();
    validate_layer_count(layers.len().max(defs.layers.len()))?;
    let finest = layers.iter().min_by_key(|layer| (layer.kind != LayerKind::IntGrid, layer.grid));
    let grid =
        finest.map(|layer| layer.grid).filter(|&grid| grid > 0).ok_or_else(|| Error::invalid("it has no layer"))?;
    let [width, height] = [level.px_wid, level.px_hei].map(|pixels| pixels.div_ceil(grid) as usize);
    validate_size(width, height)?;
    let mut properties = texts(&level.field_instances);
    let ours = take_ours(&mut properties)?;
    let mut map =
        Map { name: level.identifier.clone(), width, height, keeps_objects: true, level: ours, properties, ..blank };
    let has_int_grid = layers.iter().any(|layer| layer.kind == LayerKind::IntGrid);
    let mut order = Vec::from_iter(&defs.layers);
    order.sort_by_key(|definition| (definition.kind == LayerKind::Entities, definition.kind));
    for layer in layers.iter().rev() {
        let nth = order.iter().position(|definition| definition.uid == layer.layer_def_uid);
        let nth = nth.ok_or_else(|| Error::invalid(format!("the layer `{}` has no definition", layer.name)))?;
        let (first_id, offset) = (nth as u32 * IDS_PER_LAYER, DVec2::new(layer.offset_x, layer.offset_y));
        let mut own = layer
            .int_grid_csv
            .iter()
            .map(|&value| if value == 0 { 0 } else { first_id.saturating_add(value) })
            .collect::<Vec<_>>();
        for IntGridValue { value, identifier } in &order[nth].int_grid_values {
            let facts = TileFacts { class: identifier.clone().unwrap_or_default(), ..TileFacts::default() };
            map.tiles.insert(first_id.saturating_add(*value), facts);
        }
        let index_at = |pixel: DVec2| {
            let cell = (pixel / f64::from(layer.grid.max(1))).floor();
            (cell.min_element() >= 0.0 && cell.x < layer.columns as f64)
                .then_some((cell.y * layer.columns as f64 + cell.x) as usize)
        };
        if matches!(layer.kind, LayerKind::Tiles | LayerKind::AutoLayer) {
            let rows = level.px_hei.div_ceil(layer.grid.max(1)) as usize;
            own = vec![0; layer.columns.saturating_mul(rows).min(1 << 22)];
            let set = defs.tilesets.iter().find(|set| Some(set.uid) == layer.tile_set);
            for tile in layer.grid_tiles.iter().chain(&layer.auto_layer_tiles) {
                let id = (first_id + 1).saturating_add(tile.t);
                index_at(tile.px.into()).and_then(|index| own.get_mut(index)).into_iter().for_each(|cell| *cell = id);
                let picture = |set: &TileSet| {
                    let (image, side) = (map.path.with_file_name("").join(set.rel_path.as_ref()?), set.tile_grid_size);
                    Some(TileSource { image, grid: Some([side, side, set.padding, set.spacing]), index: tile.t })
                };
                map.tiles
                    .entry(id)
                    .or_insert_with(|| TileFacts { picture: set.and_then(picture), ..TileFacts::default() });
            }
        }
        let middle =
            |index: usize| (DVec2::new((index % width) as f64, (index / width) as f64) + 0.5) * f64::from(grid);
        let cell = |index| index_at(middle(index) - offset).and_then(|index| own.get(index).copied()).unwrap_or(0);
        let is_art = has_int_grid && matches!(layer.kind, LayerKind::Tiles | LayerKind::AutoLayer);
        let objects =
            layer.entity_instances.iter().map(|entity| read_entity(entity, offset, grid.into(), map.is_ours()));
        let layer = MapLayer {
            name: layer.name.clone(),
            counts: !is_art,
            is_derived: is_art && map.is_ours(),
            cells: if own.is_empty() { Vec::new() } else { (0..width * height).map(cell).collect() },
            objects: objects.collect::<Result<_, _>>()?,
            ..MapLayer::default()
        };
        map.layers.push(layer);
    }
    // LDtk's maps mark what is solid and leave the floor blank, unless a value stands for floor.
    if has_int_grid && !map.tiles.values().any(|facts| facts.class.to_lowercase().starts_with("floor")) {
        map.tiles.insert(0, TileFacts { class: "floor".to_owned(), ..TileFacts::default() });
    }
    Ok(map)
}

fn read_entity(entity: &Entity, offset: DVec2, grid: f64, is_of_ours: bool) -> Result<MapObject, Error> {
    let (size, mut properties) = (DVec2::new(entity.width, entity.height), texts(&entity.field_instances));
    let corner = offset + DVec2::from(entity.px) - DVec2::from(entity.pivot) * size;
    let name = is_of_ours.then(|| properties.remove(NAME_FIELD)).flatten().unwrap_or_else(|| entity.identifier.clone());
    let mut ours = take_ours(&mut properties)?;
    // A stat is a field of the type Float, which can be changed in LDtk.
    for Field { name, value } in entity.field_instances.iter().filter(|field| field.value.is_number()) {
        let stat = name.strip_prefix(STAT_PREFIX).and_then(|key| ours.as_mut()?.get_mut("stats")?.get_mut(key));
        if let Some(stat) = stat {
            stat.clone_from(value);
            properties.remove(name);
        }
    }
    let tag = entity.tags.iter().find(|tag| CLASS_TAGS.contains(&&*tag.to_lowercase()));
    Ok(MapObject {
        label: format!("the entity `{}` at {:?}", entity.identifier, entity.px),
        class: tag.unwrap_or(&entity.identifier).clone(),
        name,
        tile: None,
        shape: Shape::of(&Shape::rectangle(corner, size), true, |point| point / grid),
        properties,
        ours,
    })
}
