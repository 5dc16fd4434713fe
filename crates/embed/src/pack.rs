//! What a pack holds.

use std::collections::BTreeMap;
use std::io;

use levelwright_core::Error;
use levelwright_runtime::art::{Grid, Layer, PackTiles, Tiler};
use levelwright_runtime::pack::Pack;
use levelwright_runtime::{Level, Stage};
use levelwright_shooter::director::Intensity;
use levelwright_shooter::dungeon::Dungeon;
use serde::Serialize;
use serde_json::json;

use crate::json;

/// Lists the paths that [`load`] needs beside the manifest.
pub fn paths(manifest: &[u8]) -> Result<String, Error> {
    Ok(json(&Pack::paths(manifest)?))
}

/// Loads a pack from its files, by their paths in it.
pub fn load(files: &BTreeMap<&str, &[u8]>) -> Result<Pack, Error> {
    let missing = || io::Error::new(io::ErrorKind::NotFound, "it is not among the files that were given");
    Pack::from_files(|path| files.get(path).map(|bytes| bytes.to_vec()).ok_or_else(missing))
}

/// Lists the levels, recipes, campaigns and sprites.
pub fn contents(pack: &Pack) -> String {
    let levels = pack.levels().iter();
    let levels =
        levels.map(|level| json!({"id": level.id, "name": level.name, "kind": level.kind, "recipe": level.recipe}));
    let recipes = pack.recipes().map(|(name, recipe)| {
        let tables = Vec::from_iter(recipe.tables().iter().map(|table| &table.schema.key));
        json!({"name": name, "kind": recipe.kind(), "tables": tables})
    });
    let campaigns = pack.campaigns().map(|(name, campaign)| json!({"name": name, "stages": campaign.planned_stages()}));
    json(&json!({
        "name": pack.name(), "version": pack.version(),
        "levels": Vec::from_iter(levels), "recipes": Vec::from_iter(recipes), "campaigns": Vec::from_iter(campaigns),
        "sprites": pack.art.iter().flat_map(|art| &art.sprites).collect::<BTreeMap<_, _>>(),
    }))
}

/// Returns the kept level with this id, or else with this name.
pub fn level(pack: &Pack, name_or_id: &str) -> Result<String, Error> {
    let by_id = name_or_id.parse().ok().and_then(|id| pack.level_by_id(id));
    Ok(by_id.map_or_else(|| pack.level(name_or_id), Ok)?.to_json())
}

/// Builds a campaign's stage, counting from 0.
pub fn stage(pack: &Pack, campaign: &str, index: u32) -> Result<String, Error> {
    #[derive(Serialize)]
    struct Written<L> {
        intensity: Intensity,
        difficulty: f64,
        target: Option<f64>,
        levels: Vec<L>,
        guns: Vec<L>,
    }
    let Stage { intensity, difficulty, target, dungeons, guns, .. } = pack.campaign(campaign)?.stage(index as usize)?;
    let [levels, guns] = [&dungeons, &guns].map(|levels| levels.iter().map(Level::to_file).collect());
    Ok(json(&Written { intensity, difficulty, target, levels, guns }))
}

/// Picks the tile of each of a dungeon's cells from the pack's tile set. The answer is `null` if it has none.
pub fn tiles(pack: &Pack, level: &str) -> Result<String, Error> {
    let level = Level::from_json(level)?;
    let no_dungeon = || Error::invalid(format!("only a dungeon has tiles, and this is a {} level", level.kind.name()));
    let dungeon = level.content.as_dungeon().ok_or_else(no_dungeon)?;
    Ok(json(&pack.art.as_ref().and_then(|art| art.tiles.as_ref()).map(|set| TileLayers::of(set, dungeon))))
}

#[derive(Serialize)]
struct TileLayers<'a> {
    image: &'a str,
    grid: Grid,
    layers: [TileLayer; Layer::ALL.len()],
}

#[derive(Serialize)]
struct TileLayer {
    name: &'static str,
    /// How many pixels the layer lies to the right and down.
    shift: u32,
    /// Each cell's tile, row by row. A cell with no tile has -1.
    rows: Vec<Vec<i64>>,
}

impl<'a> TileLayers<'a> {
    fn of(set: &'a PackTiles, Dungeon { tiles, rooms, .. }: &Dungeon) -> Self {
        let tiler = Tiler::new(set.tiling(), tiles, rooms);
        let layers = Layer::ALL.map(|layer| {
            let cells = Vec::from_iter(tiles.iter().map(|(at, _)| tiler.tile(layer, at).map_or(-1, i64::from)));
            let rows = cells.chunks(tiles.width().into()).map(<[_]>::to_vec).collect();
            TileLayer { name: layer.name(), shift: set.tiling().shift_of(layer, set.grid.side), rows }
        });
        Self { image: &set.image, grid: set.grid, layers }
    }
}
