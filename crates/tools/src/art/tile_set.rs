//! A tile set: an image, its grid, and what each tile is used for.

use std::fmt;
use std::path::{Path, PathBuf};

use levelwright_core::{Error, choices, is_same_name};
use serde::{Deserialize, Serialize};

use super::{Image, Layer, Layout, absolute, pixels, wang};
use crate::files::has_extension;

/// The bits of a mask, from the top edge on and clockwise, as in Tiled's Wang ids.
pub(super) const EDGES: u8 = 0b0101_0101;
pub(super) const CORNERS: u8 = !EDGES;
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
    pub(super) fn of_class(class: &str) -> Self {
        match &*class.trim().to_lowercase() {
            "floor" => Self::Plain(Terrain::Floor),
            "wall" => Self::Plain(Terrain::Wall),
            "door" => Self::Door,
            "door_across" => Self::DoorAcross,
            name => Self::Sprite(name.to_owned()),
        }
    }

    pub(super) fn is_sprite_of(&self, name: &str) -> bool {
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
#[serde(deny_unknown_fields)]
pub struct Grid {
    pub side: u32,
    pub margin: u32,
    pub spacing: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TileSet {
    pub name: String,
    /// The Tiled tile set that it follows. Its uses come from there, apart from those that were changed here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image_source: Option<PathBuf>,
    /// The uses that `source` gave when it was last read, which tell those that were changed here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) source_uses: Vec<TileUse>,
    pub grid: Grid,
    pub shape: Shape,
    /// The terrain whose tiles join up. The other is drawn from plain tiles.
    pub joins: Terrain,
    pub uses: Vec<TileUse>,
    /// The XML in which Tiled describes its tiles, which an exported map has too.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) tiled_details: String,
    pub image: Image,
}

impl TileSet {
    pub const SIDES: std::ops::RangeInclusive<u32> = 4..=256;
    pub const TILED_EXTENSIONS: [&str; 2] = ["tsx", "tsj"];

    /// Makes a set in which no tile has a use yet.
    pub(crate) fn bare(name: &str, image: Image, side: u32) -> Self {
        let (source, image_source, source_uses, uses, tiled_details) = Default::default();
        let (name, grid) = (name.to_owned(), Grid { side, margin: 0, spacing: 0 });
        Self {
            name,
            source,
            image_source,
            source_uses,
            grid,
            shape: Shape::Plain,
            joins: Terrain::Wall,
            uses,
            tiled_details,
            image,
        }
    }

    /// Loads a Tiled tile set, or a PNG sheet. A sheet that has the proportions of a known layout is cut as that.
    pub fn load(path: &Path) -> Result<Self, Error> {
        if !has_extension(path, &["png"]) {
            return wang::load(&absolute(path));
        }
        let (name, image) = (path.file_stem().unwrap_or_default().to_string_lossy(), Image::load(path)?);
        let side = image.size().into_iter().min().unwrap_or(0).min(16);
        let mut set = Self { image_source: Some(absolute(path)), ..Self::bare(&name, image, side) };
        if let Some((layout, side)) = Layout::guess(set.image.size()) {
            set.grid.side = side;
            set.lay_out(layout, 0, None)?;
        }
        set.validated().map_err(|error| error.in_file(path))
    }

    pub fn validated(self) -> Result<Self, Error> {
        let (Grid { side, margin, spacing }, [width, height]) = (self.grid, self.image.size());
        let cause = if !Self::SIDES.contains(&side) || margin.max(spacing) > *Self::SIDES.end() {
            format!(
                "a tile takes {} to {} pixels a side, and no gap can be wider",
                Self::SIDES.start(),
                Self::SIDES.end()
            )
        } else if self.tile_count() == 0 {
            format!("no tile of {side} pixels fits the image, which is {width} by {height}")
        } else if let Some(one) = self.uses.iter().find(|one| one.tile >= self.tile_count()) {
            format!("the tile for `{}` lies outside the image, which has {} tiles", one.what, self.tile_count())
        } else if let Some(one) = self.uses.iter().find(|one| !(0.0..=1e6).contains(&one.weight)) {
            format!("the weight of the tile {} must be from 0 to a million", one.tile)
        } else {
            return Ok(self);
        };
        Err(Error::invalid(cause))
    }

    /// Returns the set as its files have it now, or `None` if they are gone.
    pub(super) fn reloaded(&self) -> Result<Option<Self>, Error> {
        let fresh = match (&self.source, &self.image_source) {
            (Some(source), _) if source.is_file() => self.over(wang::load(source)?),
            (None, Some(image)) if image.is_file() => self.with_image(Image::load(image)?),
            _ => return Ok(None),
        };
        fresh
            .validated()
            .map(Some)
            .map_err(|error| self.image_source.iter().fold(error, |error, path| error.in_file(path)))
    }

    /// Each use stays with the tile at the same place, though a wider or narrower sheet gives that another index.
    fn with_image(&self, image: Image) -> Self {
        let mut set = Self { image, ..self.clone() };
        let (before, after) = (self.columns().max(1), set.columns());
        for one in set.uses.iter_mut().chain(&mut set.source_uses) {
            one.tile = if one.tile % before < after { one.tile / before * after + one.tile % before } else { u32::MAX };
        }
        set
    }

    /// Returns the set that its Tiled file gives now, with the changes that were made here.
    fn over(&self, fresh: Self) -> Self {
        let own = self.with_image(fresh.image.clone());
        if self.uses == self.source_uses
            && (self.grid != fresh.grid || self.shape != fresh.shape)
            && self.uses != fresh.uses
        {
            return fresh;
        } else if own.source_uses == fresh.uses || self.grid != fresh.grid || self.shape != fresh.shape {
            let tiled_details = if self.grid == fresh.grid { fresh.tiled_details } else { own.tiled_details.clone() };
            return Self { tiled_details, ..own };
        }
        let is_kept = |one: &&TileUse| own.uses.contains(one) || !own.source_uses.contains(one);
        let added = own.uses.iter().filter(|one| !own.source_uses.contains(one) && !fresh.uses.contains(one));
        Self { uses: fresh.uses.iter().filter(is_kept).chain(added).cloned().collect(), joins: self.joins, ..fresh }
    }

    /// Cuts the sheet in another way. If that gives another number of tiles, their uses no longer mean anything.
    pub fn set_grid(&mut self, grid: Grid) {
        let before = [self.columns(), self.tile_count()];
        self.grid = grid;
        if before != [self.columns(), self.tile_count()] {
            (self.uses, self.shape, self.tiled_details) = (Vec::new(), Shape::Plain, String::new());
        }
    }

    pub fn columns(&self) -> u32 {
        pixels::count_along(self.image.size()[0], self.grid.side, self.grid.margin, self.grid.spacing)
    }

    pub fn tile_count(&self) -> u32 {
        self.columns() * pixels::count_along(self.image.size()[1], self.grid.side, self.grid.margin, self.grid.spacing)
    }

    /// Returns a tile's top left pixel.
    pub fn corner_of(&self, tile: u32) -> Option<[u32; 2]> {
        pixels::corner_of(tile, self.image.size()[0], [self.grid.side; 2], self.grid.margin, self.grid.spacing)
    }

    pub fn tile_image(&self, tile: u32) -> Option<Image> {
        pixels::cut(self.image.pixmap(), self.corner_of(tile)?, [self.grid.side; 2]).map(Image::of)
    }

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
    pub(super) fn nearest(&self, mask: u8) -> Option<u8> {
        let own = self
            .uses
            .iter()
            .filter(|one| one.role.is_none())
            .filter_map(|one| if let Use::Joined(own) = one.what { Some(own) } else { None });
        own.min_by_key(|own| 5 * ((own ^ mask) & EDGES).count_ones() + ((own ^ mask) & CORNERS).count_ones())
    }

    /// Says which tiles the set lacks, and what is drawn instead.
    pub fn gaps(&self) -> Vec<String> {
        let terrain = Use::Plain(self.joins);
        let lacking = Vec::from_iter(self.needs().into_iter().filter(|what| self.lacks(what)));
        let sentence = |what: &Use| match what {
            &Use::Joined(mask) => Some(match self.nearest(mask) {
                Some(nearest) => {
                    format!("the set has no {terrain} {what} ({mask}), so the one {} is used", Use::Joined(nearest))
                }
                None => format!("the set has no {terrain} {what} ({mask})"),
            }),
            Use::Door if lacking.contains(&Use::DoorAcross) => {
                Some("the set has no door, so a plain bar is drawn".to_owned())
            }
            Use::DoorAcross if lacking.contains(&Use::Door) => None,
            Use::Door | Use::DoorAcross => Some("the set has one door, which is used for both directions".to_owned()),
            _ => Some(format!("the set has no {what} tile, so nothing is drawn there")),
        };
        lacking.iter().filter_map(sentence).collect()
    }
}

impl Terrain {
    pub(super) fn other(self) -> Self {
        if self == Self::Wall { Self::Floor } else { Self::Wall }
    }
}
