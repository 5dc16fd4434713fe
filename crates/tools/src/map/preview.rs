//! Draws a map as its file has it, for the window in which its legend is made.

use std::collections::BTreeMap;
use std::path::PathBuf;

use levelwright_runtime::Recipe;
use levelwright_shooter::dungeon::Position;

use super::build::Reading;
use super::{Legend, Map, MapSymbol, Meaning};
use crate::art::{Image, pixels};
use crate::picture::{Pixmap, Rgb, blank, colour};

const LONGEST_SIDE: usize = 1024;

/// Where a tile's picture is.
#[derive(Clone, Debug)]
pub(super) struct TileSource {
    pub image: PathBuf,
    /// The width and the height of the image's tiles, its margin and its spacing, unless it is all one tile.
    pub grid: Option<[u32; 4]>,
    pub index: u32,
}

impl TileSource {
    pub fn whole(image: PathBuf) -> Self {
        Self { image, grid: None, index: 0 }
    }

    fn cut(&self, image: &Pixmap) -> Option<Pixmap> {
        let Some([width, height, margin, spacing]) = self.grid else { return Some(image.clone()) };
        let [x, y] = pixels::corner_of(self.index, image.width(), [width, height], margin, spacing)?;
        pixels::cut(image, [x, y], [width, height])
    }
}

/// The pictures of a map's tiles. A tile whose image cannot be read has a colour instead.
pub struct Preview {
    side: u32,
    tiles: BTreeMap<MapSymbol, Pixmap>,
}

impl Preview {
    pub fn of(map: &Map) -> Self {
        let (side, mut images) = ((LONGEST_SIDE / map.width.max(map.height)).clamp(1, 32) as u32, BTreeMap::new());
        let tiles = map.tiles.iter().filter_map(|(&id, facts)| {
            let source = facts.picture.as_ref()?;
            let image = images.entry(&source.image).or_insert_with(|| Image::load(&source.image).ok()).as_ref()?;
            Some((MapSymbol::Tile(id), pixels::resized(&source.cut(image.pixmap())?, [side; 2])))
        });
        Self { side, tiles: tiles.collect() }
    }

    pub fn swatch(&self, sign: &MapSymbol) -> Pixmap {
        self.tiles.get(sign).cloned().unwrap_or_else(|| flat(sign, self.side))
    }

    /// Draws the layers that count, with a square for each object.
    pub fn draw(&self, map: &Map, recipe: &Recipe) -> Pixmap {
        let (mut picture, mut swatches) =
            (blank(map.width as u32 * self.side, map.height as u32 * self.side), BTreeMap::new());
        let (corner, all) =
            (|at: Position| [at.x, at.y].map(|tile| i32::from(tile) * self.side as i32), Meaning::all(recipe));
        for layer in map.counted_layers() {
            for (index, &id) in
                layer.cells.iter().enumerate().filter(|&(_, &id)| id != 0 && map.sign_of(id) != MapSymbol::Letter(' '))
            {
                let swatch = swatches.entry(id).or_insert_with(|| self.swatch(&map.sign_of(id)));
                pixels::blend(&mut picture, swatch, corner(map.position(index)));
            }
        }
        for object in map.counted_layers().flat_map(|layer| &layer.objects) {
            let (square, inset) = (flat(&object.sign(&all), self.side - self.side / 4 * 2), self.side as i32 / 4);
            object
                .shape
                .tile(map.size())
                .into_iter()
                .for_each(|at| pixels::blend(&mut picture, &square, corner(at).map(|side| side + inset)));
        }
        picture
    }
}

/// Signs that follow each other differ in lightness as well as in hue.
fn flat(sign: &MapSymbol, side: u32) -> Pixmap {
    const COLOURS: [u32; 11] =
        [0x4b5a7a, 0xe2c58a, 0x2f8f6b, 0xe0705a, 0x6b4fa0, 0x8fd0e8, 0x8a5a2b, 0xd8e86a, 0xb0347c, 0xc8c8d0, 0x1f6fc0];
    let number = match sign {
        // The commonest signs have colours of their own, and the alphabet shares the rest.
        MapSymbol::Letter(letter) => "#.+".find(*letter).map_or(3 + u32::from(*letter) % 8, |index| index as u32),
        MapSymbol::Tile(id) => *id,
        other => other.to_string().bytes().map(u32::from).sum(),
    };
    let mut swatch = blank(side, side);
    if *sign != MapSymbol::Tile(0) {
        swatch.fill(colour(Rgb(COLOURS[number as usize % COLOURS.len()]), 255));
    }
    swatch
}

impl Map {
    /// Returns the sign that decides the place at these shares of the map's width and height.
    pub fn sign_at(&self, shares: [f32; 2], legend: &Legend, recipe: &Recipe) -> MapSymbol {
        let [x, y] = [(shares[0], self.width), (shares[1], self.height)]
            .map(|(share, side)| ((share * side as f32) as usize).min(side - 1));
        let (reading, index) = (Reading::new(self, legend, recipe), y * self.width + x);
        let mut objects = self.counted_layers().rev().flat_map(|layer| &layer.objects);
        let object = objects.find(|object| object.shape.tile(self.size()) == Some(self.position(index)));
        object.map_or_else(|| self.sign_of(reading.top_id(index)), |object| object.sign(&reading.all))
    }
}
