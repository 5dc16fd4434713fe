//! Draws the tiles that a tiler picks.

use std::collections::HashMap;

use levelwright_shooter::dungeon::{Position, Room, Tiles};

use super::{Layer, TileSet, Tiler, pixels};
use crate::picture::{Pixmap, blank};

/// A rectangle of cells.
#[derive(Clone, Copy)]
pub struct Area {
    pub corner: Position,
    pub size: [u16; 2],
}

pub struct TilePainter {
    pub tiler: Tiler,
    /// The pictures of the tiles that have been drawn, by tile and side.
    scaled: HashMap<[u32; 2], Option<Pixmap>>,
}

impl TilePainter {
    pub fn new(set: &TileSet, tiles: &Tiles, rooms: &[Room]) -> Self {
        Self { tiler: Tiler::new(set.tiling(), tiles, rooms), scaled: HashMap::new() }
    }

    /// Moves on to another dungeon, and keeps the pictures of the tiles.
    pub fn retile(&mut self, set: &TileSet, tiles: &Tiles, rooms: &[Room]) {
        self.tiler = Tiler::new(set.tiling(), tiles, rooms);
    }

    /// Draws an area with `side` pixels for each cell. `set` must be the one that the painter was made with.
    pub fn draw(&mut self, set: &TileSet, layers: &[Layer], Area { corner, size }: Area, side: u32) -> Pixmap {
        let mut picture = blank(u32::from(size[0]) * side, u32::from(size[1]) * side);
        for &layer in layers {
            // A shifted tile reaches in from the cell before.
            let shift = set.tiling().shift_of(layer, side) as i32;
            let first = if shift > 0 { -1 } else { 0 };
            for (x, y) in (first..size[1] as i16).flat_map(|y| (first..size[0] as i16).map(move |x| (x, y))) {
                let Some(tile) = Some(corner.offset(x, y))
                    .filter(|&at| self.tiler.tiles().contains(at))
                    .and_then(|at| self.tiler.tile(layer, at))
                else {
                    continue;
                };
                let scale = || Some(pixels::resized(set.tile_image(tile)?.pixmap(), [side; 2]));
                if let Some(image) = self.scaled.entry([tile, side]).or_insert_with(scale) {
                    pixels::blend(&mut picture, image, [x, y].map(|cell| i32::from(cell) * side as i32 + shift));
                }
            }
        }
        picture
    }
}
