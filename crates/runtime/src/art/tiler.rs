//! Picks the tile of each of a dungeon's cells. The pick depends only on the cell's place, role and neighbours.

use levelwright_core::is_same_name;
use levelwright_shooter::dungeon::{Position, Room, Tile, Tiles};
use xxhash_rust::xxh3::xxh3_64;

use super::{Shape, Terrain, Tiling, Use};

/// The steps to a cell's neighbours, in the order of a mask's bits.
const AROUND: [[i16; 2]; 8] = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];
/// The steps to the four cells under a corner tile, each with its bit of the mask.
const UNDER: [([i16; 2], u8); 4] = [([1, 1], 8), ([0, 1], 32), ([1, 0], 2), ([0, 0], 128)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Ground,
    Terrain,
    Doors,
}

impl Layer {
    /// The layers from the bottom up.
    pub const ALL: [Self; 3] = [Self::Ground, Self::Terrain, Self::Doors];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Terrain => "terrain",
            Self::Doors => "doors",
        }
    }
}

#[derive(Clone, Copy)]
struct Variant {
    tile: u32,
    /// The share of all picks that go to this variant or an earlier one.
    up_to: f64,
}

/// The variants of each use, by [`slot_of`].
type Theme = Vec<Vec<Variant>>;

pub struct Tiler {
    shape: Shape,
    joins: Terrain,
    tiles: Tiles,
    /// The first is for the cells that have no role with tiles of its own.
    themes: Vec<Theme>,
    /// The index of each cell's theme, in reading order. It is empty if there is only one.
    theme_of: Vec<u8>,
}

fn slot_of(what: &Use) -> usize {
    match what {
        Use::Joined(mask) => usize::from(*mask),
        Use::Plain(terrain) => 256 + *terrain as usize,
        Use::Door => 258,
        Use::DoorAcross | Use::Sprite(_) => 259,
    }
}

fn theme(set: Tiling, role: Option<&str>) -> Theme {
    let of_role = |what: &Use, role: Option<&str>| {
        let same = set.equivalent(what);
        let has_role = |own: Option<&str>| own.zip(role).map_or(own == role, |(own, role)| is_same_name(own, role));
        Vec::from_iter(
            set.uses
                .iter()
                .filter(|one| (one.what == *what || Some(&one.what) == same.as_ref()) && has_role(one.role.as_deref())),
        )
    };
    let mut theme = vec![Vec::new(); slot_of(&Use::DoorAcross) + 1];
    for what in set.needs().into_iter().chain(Terrain::ALL.iter().copied().map(Use::Plain)) {
        let instead = || match what {
            Use::Joined(mask) => set.nearest(mask).map(Use::Joined),
            Use::Door => Some(Use::DoorAcross),
            Use::DoorAcross => Some(Use::Door),
            _ => None,
        };
        let wanted = [what.clone()].into_iter().chain(std::iter::once_with(instead).flatten());
        let found = wanted
            .flat_map(|what| [of_role(&what, role), of_role(&what, None)])
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        let (total, mut sum) = (found.iter().map(|one| one.weight).sum::<f64>(), 0.0);
        for one in found {
            sum += one.weight;
            theme[slot_of(&what)].push(Variant { tile: one.tile, up_to: if total > 0.0 { sum / total } else { 1.0 } });
        }
    }
    theme
}

impl Tiler {
    pub fn new(set: Tiling, tiles: &Tiles, rooms: &[Room]) -> Self {
        let (mut roles, mut theme_of, width) = (vec![None], Vec::new(), usize::from(tiles.width()));
        let has_theme =
            |role: &&str| set.uses.iter().any(|one| one.role.as_deref().is_some_and(|own| is_same_name(own, role)));
        for room in rooms {
            let Some(role) = room.role.as_deref().filter(has_theme) else { continue };
            roles.extend((!roles.contains(&Some(role))).then_some(Some(role)));
            let index = roles.iter().position(|&known| known == Some(role)).and_then(|index| u8::try_from(index).ok());
            theme_of.resize(width * usize::from(tiles.height()), 0);
            // A room's walls have its theme too. A room that is still hidden has no floor among the tiles.
            for &at in room.tiles.iter().filter(|&&at| tiles.get(at).is_walkable()) {
                let walls =
                    AROUND.into_iter().map(|[x, y]| at.offset(x, y)).filter(|&near| tiles.get(near) == Tile::Wall);
                walls
                    .chain([at])
                    .for_each(|at| theme_of[usize::from(at.y) * width + usize::from(at.x)] = index.unwrap_or(0));
            }
        }
        let themes = roles.into_iter().map(|role| theme(set, role)).collect();
        Self { shape: set.shape, joins: set.joins, tiles: tiles.clone(), themes, theme_of }
    }

    pub fn tiles(&self) -> &Tiles {
        &self.tiles
    }

    fn terrain(&self, at: Position) -> Option<Terrain> {
        match self.tiles.get(at) {
            Tile::Wall => Some(Terrain::Wall),
            tile => tile.is_walkable().then_some(Terrain::Floor),
        }
    }

    /// Returns the index of the tile that a layer has at a cell.
    pub fn tile(&self, layer: Layer, at: Position) -> Option<u32> {
        let mut themed = at;
        let what = match (layer, self.shape) {
            (Layer::Ground, Shape::Plain | Shape::Corner) => Use::Plain(self.terrain(at)?),
            (Layer::Ground, _) => self.terrain(at).map(|_| Use::Plain(self.joins.other()))?,
            (Layer::Terrain, Shape::Plain) => return None,
            (Layer::Terrain, Shape::Corner) => {
                let cells = UNDER.map(|([x, y], bit)| (at.offset(x, y), bit));
                themed = cells.iter().find(|&&(cell, _)| self.terrain(cell) == Some(Terrain::Floor))?.0;
                Use::Joined(
                    cells
                        .iter()
                        .filter(|&&(cell, _)| self.terrain(cell).unwrap_or(Terrain::Wall) == self.joins)
                        .map(|&(_, bit)| bit)
                        .sum(),
                )
            }
            (Layer::Terrain, shape) => {
                let is_joined = |at| self.terrain(at) == Some(self.joins);
                let bits = (0..8).zip(AROUND).filter(|&(_, [x, y])| is_joined(at.offset(x, y)));
                is_joined(at).then(|| Use::Joined(shape.reduce(bits.map(|(bit, _)| 1u8 << bit).sum())))?
            }
            (Layer::Doors, _) if self.tiles.get(at) != Tile::Door => return None,
            (Layer::Doors, _) if self.tiles.door_leads_across(at) => Use::DoorAcross,
            (Layer::Doors, _) => Use::Door,
        };
        let theme = self.theme_of.get(usize::from(themed.y) * usize::from(self.tiles.width()) + usize::from(themed.x));
        let variants = &self.themes[usize::from(theme.copied().unwrap_or(0))][slot_of(&what)];
        let place = u64::from(at.x) << 32 | u64::from(at.y) << 8 | layer as u64;
        let luck = (xxh3_64(&place.to_le_bytes()) >> 11) as f64 / (1u64 << 53) as f64;
        Some(variants.iter().find(|variant| luck < variant.up_to).or(variants.last())?.tile)
    }
}
