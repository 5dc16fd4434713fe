//! The well-known arrangements of auto-tiles in a sheet.

use levelwright_core::{Error, choices};

use super::{Shape, TileSet, TileUse, Use};

choices! {
    pub enum Layout {
        Blob12x4 = "blob-12x4",
        Blob7x7 = "blob-7x7",
        Edge4x4 = "edge-4x4",
        Corner4x4 = "corner-4x4",
    }
}

/// This is no mask of any shape, so it marks a place in a layout that has no tile.
const UNUSED: u8 = 0b0000_0011;
#[rustfmt::skip]
const BLOB_12X4: [u8; 48] = [
    16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112,
    17, 21, 85, 81, 29, 127, 253, 113, 31, 119, UNUSED, 245,
    1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241,
    0, 4, 68, 64, 117, 71, 197, 93, 7, 199, 215, 193,
];
#[rustfmt::skip]
const BLOB_7X7: [u8; 49] = [
    0, 4, 92, 124, 116, 80, UNUSED,
    16, 20, 87, 223, 241, 21, 64,
    29, 117, 85, 71, 221, 125, 112,
    31, 253, 113, 28, 127, 247, 209,
    23, 199, 213, 95, 255, 245, 81,
    5, 84, 93, 119, 215, 193, 17,
    UNUSED, 1, 7, 197, 69, 68, 65,
];
const EDGE_4X4: [u8; 16] = [16, 20, 84, 80, 17, 21, 85, 81, 1, 5, 69, 65, 0, 4, 68, 64];
const CORNER_4X4: [u8; 16] = [32, 10, 168, 40, 136, 42, 170, 162, 2, 130, 138, 160, 0, 8, 34, 128];

impl Layout {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Blob12x4 => "47 tiles in 12 by 4, as Godot has them",
            Self::Blob7x7 => "47 tiles in 7 by 7, as in a Wang blob",
            Self::Edge4x4 => "16 tiles that join at their edges",
            Self::Corner4x4 => "16 tiles that join at their corners",
        }
    }

    /// Returns its shape, its number of columns and its masks in reading order.
    fn plan(self) -> (Shape, u32, &'static [u8]) {
        match self {
            Self::Blob12x4 => (Shape::Blob, 12, &BLOB_12X4),
            Self::Blob7x7 => (Shape::Blob, 7, &BLOB_7X7),
            Self::Edge4x4 => (Shape::Edge, 4, &EDGE_4X4),
            Self::Corner4x4 => (Shape::Corner, 4, &CORNER_4X4),
        }
    }

    /// Returns the layout that fills an image of this size, with its tiles' side. Those of 4 by 4 cannot be told apart.
    pub(super) fn guess([width, height]: [u32; 2]) -> Option<(Self, u32)> {
        [Self::Blob12x4, Self::Blob7x7].into_iter().find_map(|layout| {
            let (_, columns, masks) = layout.plan();
            let side = width / columns;
            (side % 4 == 0
                && TileSet::SIDES.contains(&side)
                && [columns * side, masks.len() as u32 / columns * side] == [width, height])
            .then_some((layout, side))
        })
    }
}

impl TileSet {
    /// Takes a role's joined tiles from a layout whose top left tile is `first`.
    pub fn lay_out(&mut self, layout: Layout, first: u32, role: Option<&str>) -> Result<(), Error> {
        let ((shape, width, masks), columns) = (layout.plan(), self.columns().max(1));
        let tile_at = |place: u32| first.saturating_add(place / width * columns + place % width);
        if first % columns + width > columns || tile_at(masks.len() as u32 - 1) >= self.tile_count() {
            let (name, rows) = (layout.name(), self.tile_count() / columns);
            return Err(Error::invalid(format!(
                "the layout {name} does not fit from the tile {first} on: the sheet is {columns} by {rows} tiles of {} pixels",
                self.grid.side
            )));
        }
        let is_replaced =
            |one: &TileUse| matches!(one.what, Use::Joined(_)) && (self.shape != shape || one.role.as_deref() == role);
        self.uses = self.uses.iter().filter(|one| !is_replaced(one)).cloned().collect();
        let tiles = (0..).zip(masks).filter(|&(_, &mask)| mask != UNUSED);
        self.uses.extend(tiles.map(|(place, &mask)| TileUse {
            role: role.map(str::to_owned),
            ..TileUse::plain(tile_at(place), Use::Joined(mask))
        }));
        self.shape = shape;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_has_each_tile_of_its_shape_once() {
        for &layout in Layout::ALL {
            let (shape, _, masks) = layout.plan();
            let mut masks = Vec::from_iter(masks.iter().copied().filter(|&mask| mask != UNUSED));
            masks.sort_unstable();
            assert_eq!(masks, Vec::from_iter(shape.masks()), "{layout:?}");
        }
    }
}
