//! Draws a dungeon in the designer's art. An exported map is made of the same pictures, so it looks the same in Tiled.

use std::collections::HashMap;

use levelwright_core::Icon;
use levelwright_shooter::dungeon::{Dungeon, Position, Tile, Tiles};

use super::{Area, Art, Image, Layer, TilePainter, TileSet, Use, pixels};
use crate::picture::dungeon::{Mark, gate_marks, marks};
use crate::picture::{Palette, Pixmap, Rgb, blank, colour, icons};

/// The pictures of things at one size of tile: a thing's sprite, or else its icon.
pub(crate) struct Stamps<'a> {
    art: &'a Art,
    palette: &'a Palette,
    side: u32,
    known: HashMap<Look, Image>,
}

#[derive(PartialEq, Eq, Hash)]
struct Look {
    name: String,
    icon: Icon,
    colour: Rgb,
    scale_bits: u32,
}

impl<'a> Stamps<'a> {
    pub fn new(art: &'a Art, palette: &'a Palette, side: u32) -> Self {
        Self { art, palette, side, known: HashMap::new() }
    }

    /// Returns the top left pixel of a picture that is centred on a cell.
    pub fn corner(at: Position, side: u32, [width, height]: [u32; 2]) -> [i32; 2] {
        [(at.x, width), (at.y, height)]
            .map(|(cell, pixels)| i32::from(cell) * side as i32 + (side as i32 - pixels as i32) / 2)
    }

    pub fn of(&mut self, mark: &Mark) -> Image {
        let look =
            Look { name: mark.name.to_owned(), icon: mark.icon, colour: mark.colour, scale_bits: mark.scale.to_bits() };
        let (art, side, palette) = (self.art, self.side, self.palette);
        let scaled = |tiles: f32| ((tiles * mark.scale * side as f32).round() as u32).max(1);
        let draw = || match art.sprite(mark.name) {
            Some(sprite) => pixels::resized(sprite.pixmap(), art.size_in_tiles(&sprite).map(scaled)),
            None if mark.is_landmark => {
                let (mut tile, inset) = (blank(side, side), side / 10);
                tile.fill(colour(mark.colour, 255));
                pixels::blend(&mut tile, &icons::tinted(mark.icon, palette.floor, side - 2 * inset), [inset as i32; 2]);
                tile
            }
            None => icons::tinted(mark.icon, mark.colour, scaled(0.9)),
        };
        self.known.entry(look).or_insert_with(|| Image::of(draw())).clone()
    }

    /// Returns a plain bar for each door, if the tile set has no door of its own.
    pub fn of_doors(&self, tiles: &Tiles) -> Vec<(Position, Image)> {
        let has_door = self
            .art
            .tiles
            .as_ref()
            .is_some_and(|set| !set.tiling().lacks(&Use::Door) || !set.tiling().lacks(&Use::DoorAcross));
        let thin = (self.side - self.side * 3 / 10 * 2).max(1);
        let [upright, level] = [[thin, self.side], [self.side, thin]].map(|[width, height]| {
            let mut bar = blank(width, height);
            bar.fill(colour(self.palette.door, 255));
            Image::of(bar)
        });
        let doors = tiles.iter().filter(|&(_, tile)| tile == Tile::Door && !has_door);
        doors.map(|(at, _)| (at, if tiles.door_leads_across(at) { upright.clone() } else { level.clone() })).collect()
    }
}

/// Draws the tiles at their own size, or smaller if the picture's longer side would pass `longest`.
pub(crate) fn draw(dungeon: &Dungeon, art: &Art, set: &TileSet, palette: &Palette, longest: u32) -> Pixmap {
    let size = [dungeon.tiles.width(), dungeon.tiles.height()];
    let side = (longest / u32::from(size[0].max(size[1]))).clamp(1, set.grid.side);
    let whole = Area { corner: Position::new(0, 0), size };
    let mut picture = TilePainter::new(set, &dungeon.tiles, &dungeon.rooms).draw(set, &Layer::ALL, whole, side);
    let mut stamps = Stamps::new(art, palette, side);
    let doors = stamps.of_doors(&dungeon.tiles);
    let things = marks(dungeon, palette).chain(gate_marks(dungeon, palette)).map(|mark| (mark.at, stamps.of(&mark)));
    for (at, image) in doors.into_iter().chain(things) {
        pixels::blend(&mut picture, image.pixmap(), Stamps::corner(at, side, image.size()));
    }
    picture
}
