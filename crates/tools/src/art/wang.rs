//! Reads a Tiled tile set: its Wang colours give the tiles that join, and its classes the floors, doors and sprites.

use std::path::Path;

use levelwright_core::Error;
use levelwright_core::files::text;
use resvg::tiny_skia::PremultipliedColorU8;

use super::{Grid, Image, Shape, Terrain, TileSet, TileUse, Use};
use crate::tiled::{self, WangSet};
use levelwright_runtime::art::{CORNERS, EDGES};

/// The property of a tile or a Wang set that names the role of the rooms that it is for.
const ROLE: &str = "role";

pub(super) fn load(path: &Path) -> Result<TileSet, Error> {
    text::read(path, |text| {
        let file = tiled::parse::<tiled::TileSet>(text.as_str())?.resolved(path)?;
        let cause = "a tile set must have one image. Add the images of a collection as sprites";
        let image = Image::load(file.image.as_ref().ok_or_else(|| Error::invalid(cause))?)?;
        let set = of_file(&file, text.as_str(), image)?;
        Ok(TileSet { source: Some(path.to_owned()), image_source: file.image, source_uses: set.uses.clone(), ..set })
    })
}

pub(super) fn of_text(text: &str, image: Image) -> Result<TileSet, Error> {
    of_file(&tiled::parse(text)?, text, image)
}

fn of_file(file: &tiled::TileSet, text: &str, image: Image) -> Result<TileSet, Error> {
    if file.tilewidth != file.tileheight {
        return Err(Error::invalid(format!(
            "its tiles are {} by {} pixels, and must be square",
            file.tilewidth, file.tileheight
        )));
    }
    let mut set = TileSet {
        grid: Grid { side: file.tilewidth, margin: file.margin, spacing: file.spacing },
        tiled_details: tiled::tile_set_details(text),
        ..TileSet::bare(&file.name, without_colour(image, file.transparentcolor.as_deref()), 0)
    };
    let role_in = |properties: &tiled::Properties| {
        properties.0.get(ROLE).map(|role| role.trim().to_owned()).filter(|role| !role.is_empty())
    };
    let tile_use = |tile: u32, what: Use, role: Option<String>| {
        let facts = file.tiles.iter().find(|facts| facts.id == tile);
        let weight = facts.and_then(|facts| facts.probability).unwrap_or(1.0);
        TileUse { tile, what, weight, role: facts.and_then(|facts| role_in(&facts.properties)).or(role) }
    };
    let mut terrains =
        Vec::from_iter(file.wangsets.iter().filter(|wang| wang.wangtiles.iter().any(|tile| tile.wangid.len() == 8)));
    terrains.sort_by_key(|wang| (role_in(&wang.properties).is_some(), terrain_called(&wang.name).is_none()));
    let has_floor = file.tiles.iter().any(|tile| Use::of_class(&tile.class) == Use::Plain(Terrain::Floor));
    for (nth, wang) in terrains.into_iter().enumerate() {
        let (colours, role) = (Colours::of(wang, has_floor), role_in(&wang.properties));
        if nth == 0 {
            (set.shape, set.joins) = (colours.shape, colours.joins);
        } else if role.is_none() {
            continue;
        } else if colours.shape != set.shape {
            return Err(Error::invalid(format!(
                "the Wang set `{}` joins in another way than the first does",
                wang.name
            )));
        }
        let uses = wang
            .wangtiles
            .iter()
            .filter_map(|tile| Some(tile_use(tile.tileid, colours.use_of(&tile.wangid, set.joins)?, role.clone())));
        set.uses.extend(Vec::from_iter(uses));
    }
    // A wall or a floor that has Wang colours is used where they fit, and not anywhere.
    let is_free = |tile: &&tiled::Tile| !tile.class.trim().is_empty() && set.uses.iter().all(|one| one.tile != tile.id);
    let classed = Vec::from_iter(
        file.tiles.iter().filter(is_free).map(|tile| tile_use(tile.id, Use::of_class(&tile.class), None)),
    );
    set.uses.extend(classed);
    set.validated()
}

fn without_colour(image: Image, colour: Option<&str>) -> Image {
    let Some(colour) = colour.and_then(|text| u32::from_str_radix(text.trim_start_matches('#'), 16).ok()) else {
        return image;
    };
    let mut pixmap = image.pixmap().clone();
    let is_it =
        |pixel: &&mut PremultipliedColorU8| u32::from_be_bytes([0, pixel.red(), pixel.green(), pixel.blue()]) == colour;
    pixmap.pixels_mut().iter_mut().filter(is_it).for_each(|pixel| *pixel = PremultipliedColorU8::TRANSPARENT);
    Image::of(pixmap)
}

fn terrain_called(name: &str) -> Option<Terrain> {
    let has = |words: &[&str]| words.iter().any(|word| name.to_lowercase().contains(word));
    let wall = has(&["wall", "cliff", "solid"]).then_some(Terrain::Wall);
    wall.or(has(&["floor", "ground", "path"]).then_some(Terrain::Floor))
}

/// The two colours of a Wang set that a dungeon is drawn with. Colours count from 1, and 0 is none.
struct Colours {
    shape: Shape,
    joined: u8,
    other: u8,
    joins: Terrain,
}

impl Colours {
    fn of(wang: &WangSet, has_floor: bool) -> Self {
        let coloured = wang.wangtiles.iter().fold(0, |all, tile| all | !mask_of(&tile.wangid, 0));
        let shape = match &*wang.kind {
            "corner" => Shape::Corner,
            "edge" => Shape::Edge,
            _ if coloured & EDGES == 0 => Shape::Corner,
            _ if coloured & CORNERS == 0 => Shape::Edge,
            _ => Shape::Blob,
        };
        let count = wang.colors.len().clamp(1, 254) as u8;
        let named = |colour: u8| terrain_called(&wang.colors.get(usize::from(colour).checked_sub(1)?)?.name);
        let pairs = (1..=count.min(16)).flat_map(|joined| {
            (0..=count.min(16)).rev().filter(move |&other| other != joined).map(move |other| (joined, other))
        });
        let candidates = pairs.map(|(joined, other)| {
            let by_name = named(joined).or(named(other).map(Terrain::other)).or(terrain_called(&wang.name));
            // If nothing says, a floor that joins is the safe guess: a lone wall would look like the ground round it.
            let joins = by_name.unwrap_or(if has_floor || other == 0 { Terrain::Wall } else { Terrain::Floor });
            Self { shape, joined, other, joins }
        });
        let score = |colours: &Self| {
            let uses = wang.wangtiles.iter().filter_map(|tile| colours.use_of(&tile.wangid, colours.joins));
            let count = uses.collect::<std::collections::BTreeSet<_>>().len();
            let names = [colours.joined, colours.other].map(named).iter().flatten().count();
            std::cmp::Reverse((count, names, colours.joins == Terrain::Floor))
        };
        candidates.min_by_key(score).expect("there is at least one colour")
    }

    /// Returns a tile's use, unless it has a third colour or a form that no dungeon needs.
    fn use_of(&self, id: &[u8], joins: Terrain) -> Option<Use> {
        let (mask, looked_at) = (mask_of(id, self.joined), self.shape.reduce(u8::MAX));
        let is_ours =
            (mask | mask_of(id, self.other)) & looked_at == looked_at && self.shape.reduce(mask) == mask & looked_at;
        is_ours.then(|| if mask & looked_at == 0 { Use::Plain(joins.other()) } else { Use::Joined(mask & looked_at) })
    }
}

fn mask_of(id: &[u8], colour: u8) -> u8 {
    (0..8).zip(id).filter(|&(_, &own)| own == colour).fold(0, |mask, (bit, _)| mask | 1 << bit)
}
