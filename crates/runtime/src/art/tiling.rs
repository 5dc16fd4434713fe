//! What each tile of a set is used for.

use std::fmt;

use levelwright_core::{choices, is_same_name};
use serde::{Deserialize, Serialize};

use super::Layer;

/// The uses of a tile set's tiles, and the way in which they join up.
#[derive(Clone, Copy)]
pub struct Tiling<'a> {
    pub shape: Shape,
    /// The terrain whose tiles join up. The other is drawn from plain tiles.
    pub joins: Terrain,
    pub uses: &'a [TileUse],
}

/// The bits of a mask, from the top edge on and clockwise, as in Tiled's Wang ids.
pub const EDGES: u8 = 0b0101_0101;
pub const CORNERS: u8 = !EDGES;
const SIDES: [&str; 8] = ["top", "top right", "right", "bottom right", "bottom", "bottom left", "left", "top left"];

choices! {
    /// Which of a tile's neighbours decide its picture.
    pub enum Shape {
        Plain = "plain",
        Edge = "edge",
        Corner = "corner",
        Blob = "blob",
    }
}

choices! {
    #[derive(PartialOrd, Ord)]
    pub enum Terrain {
        Wall = "wall",
        Floor = "floor",
    }
}

impl Shape {
    /// Drops the bits of a mask that this shape does not look at. A blob's corner counts only between two edges.
    pub fn reduce(self, mask: u8) -> u8 {
        match self {
            Self::Plain => 0,
            Self::Edge => mask & EDGES,
            Self::Corner => mask & CORNERS,
            Self::Blob => mask & (EDGES | mask.rotate_left(1) & mask.rotate_right(1)),
        }
    }

    /// Lists the masks that a whole set of this shape has.
    pub fn masks(self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(move |&mask| self != Self::Plain && self.reduce(mask) == mask)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub enum Use {
    /// A tile that is all floor, or a wall by itself.
    Plain(Terrain),
    /// A tile of the joined terrain, which goes on at the sides and corners that the mask has.
    Joined(u8),
    /// A door that is passed from top to bottom.
    Door,
    DoorAcross,
    Sprite(String),
}

impl Use {
    pub fn of_class(class: &str) -> Self {
        match &*class.trim().to_lowercase() {
            "floor" => Self::Plain(Terrain::Floor),
            "wall" => Self::Plain(Terrain::Wall),
            "door" => Self::Door,
            "door_across" => Self::DoorAcross,
            name => Self::Sprite(name.to_owned()),
        }
    }

    pub fn is_sprite_of(&self, name: &str) -> bool {
        matches!(self, Self::Sprite(own) if is_same_name(own, name))
    }
}

impl std::str::FromStr for Use {
    type Err = std::convert::Infallible;

    /// A number is a mask, and any other word is read as a tile's class is.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(text.trim().parse().map_or_else(|_| Self::of_class(text), Self::Joined))
    }
}

impl fmt::Display for Use {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(terrain) => f.write_str(Terrain::NAMES[*terrain as usize]),
            Self::Joined(0) => f.write_str("joined to nothing"),
            Self::Joined(mask) => {
                let sides = (0..8).filter(|bit| mask >> bit & 1 == 1).map(|bit| SIDES[bit]);
                write!(f, "joined at the {}", Vec::from_iter(sides).join(", "))
            }
            Self::Door => f.write_str("door"),
            Self::DoorAcross => f.write_str("door, passed sideways"),
            Self::Sprite(name) => f.write_str(name),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TileUse {
    /// The tile's index in reading order, from 0.
    pub tile: u32,
    #[serde(rename = "as")]
    pub what: Use,
    /// How often it is picked, against the other tiles of the same use.
    pub weight: f64,
    /// The role of the rooms that it is for. The tiles without one are for all other rooms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
}

impl TileUse {
    pub fn plain(tile: u32, what: Use) -> Self {
        Self { tile, what, weight: 1.0, role: None }
    }
}

/// How a sheet is cut into square tiles, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Grid {
    pub side: u32,
    pub margin: u32,
    pub spacing: u32,
}

impl Terrain {
    pub fn other(self) -> Self {
        if self == Self::Wall { Self::Floor } else { Self::Wall }
    }
}

impl Tiling<'_> {
    /// Returns how far a layer lies to the right and down, if a tile has `side` pixels. Corner tiles lie between the cells.
    pub fn shift_of(&self, layer: Layer, side: u32) -> u32 {
        if layer == Layer::Terrain && self.shape == Shape::Corner { side / 2 } else { 0 }
    }

    /// Returns the use that stands for this one. In a corner set the plain tiles are those with all corners alike.
    pub fn equivalent(&self, what: &Use) -> Option<Use> {
        match (what, self.shape) {
            (Use::Joined(0), Shape::Corner) => Some(Use::Plain(self.joins.other())),
            (Use::Joined(0), _) => Some(Use::Plain(self.joins)),
            (Use::Joined(CORNERS), Shape::Corner) => Some(Use::Plain(self.joins)),
            (&Use::Plain(terrain), Shape::Corner) => Some(Use::Joined(if terrain == self.joins { CORNERS } else { 0 })),
            _ => None,
        }
    }

    /// Lists the uses that a whole set has.
    pub fn needs(&self) -> Vec<Use> {
        let plain = Terrain::ALL.iter().filter(|&&terrain| self.shape == Shape::Plain || terrain != self.joins);
        let plain = plain.filter(|_| self.shape != Shape::Corner).map(|&terrain| Use::Plain(terrain));
        plain.chain(self.shape.masks().map(Use::Joined)).chain([Use::Door, Use::DoorAcross]).collect()
    }

    pub fn lacks(&self, what: &Use) -> bool {
        let same = self.equivalent(what);
        // A floor tile that joins nothing would be one that nobody can reach.
        let is_needless = *what == Use::Joined(0) && self.joins == Terrain::Floor && self.shape != Shape::Corner;
        !is_needless
            && !self
                .uses
                .iter()
                .any(|one| one.role.is_none() && (one.what == *what || Some(&one.what) == same.as_ref()))
    }

    /// Returns the joined tile that differs least from a mask. An edge counts for more than all the corners.
    pub fn nearest(&self, mask: u8) -> Option<u8> {
        let own = self
            .uses
            .iter()
            .filter(|one| one.role.is_none())
            .filter_map(|one| if let Use::Joined(own) = one.what { Some(own) } else { None });
        own.min_by_key(|own| 5 * ((own ^ mask) & EDGES).count_ones() + ((own ^ mask) & CORNERS).count_ones())
    }
}
