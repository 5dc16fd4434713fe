//! Some tiles and what stands on them, as a recipe pins them or a piece holds them.

use std::collections::{BTreeMap, BTreeSet};

use levelwright_core::Problem;
use serde::{Deserialize, Serialize};

use super::faults::{free_ids, validate_ids, validate_things};
use super::things::Things;
use super::{Dungeon, Enemy, Object, PlacedPiece, Position, Tile, Tiles};

/// A set of tiles and the things on them. Every thing stands on [`Held::Floor`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(try_from = "WrittenPatch", into = "WrittenPatch")]
pub struct Patch {
    pub tiles: BTreeMap<Position, Held>,
    pub things: Things,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Held {
    /// The tile has no floor. It becomes wall if floor comes to lie beside it.
    Empty,
    Wall,
    Door,
    /// The floor is held with what stands on it, and the generator adds nothing.
    Floor,
    /// The floor is held, but the generator may put things on it.
    OpenFloor,
}

impl Held {
    const ALL: [Self; 5] = [Self::Empty, Self::Wall, Self::Door, Self::Floor, Self::OpenFloor];

    pub fn of(tile: Tile) -> Self {
        match tile {
            Tile::Empty => Self::Empty,
            Tile::Wall => Self::Wall,
            Tile::Door => Self::Door,
            Tile::Floor => Self::Floor,
        }
    }

    pub fn tile(self) -> Tile {
        match self {
            Self::Empty => Tile::Empty,
            Self::Wall => Tile::Wall,
            Self::Door => Tile::Door,
            Self::Floor | Self::OpenFloor => Tile::Floor,
        }
    }

    fn symbol(self) -> char {
        match self {
            Self::Empty => '_',
            Self::OpenFloor => ',',
            _ => self.tile().symbol(),
        }
    }
}

impl Patch {
    /// Copies these tiles of a dungeon. A door brings the tiles beside it, so that it stays a way through a wall.
    pub fn cut(dungeon: &Dungeon, area: &[Position]) -> Self {
        let grid = &dungeon.tiles;
        let beside_doors = area.iter().filter(|&&at| grid.get(at) == Tile::Door).flat_map(|at| at.neighbours());
        let open = |at| if grid.get(at) == Tile::Floor { Held::OpenFloor } else { Held::of(grid.get(at)) };
        let tiles = beside_doors.map(|at| (at, open(at))).chain(area.iter().map(|&at| (at, Held::of(grid.get(at)))));
        let tiles: BTreeMap<_, _> = tiles.filter(|&(at, _)| grid.contains(at)).collect();
        let mut things = Things::of(dungeon).filtered(|at| tiles.get(&at) == Some(&Held::Floor));
        // Each level numbers its own rooms.
        things.enemies.iter_mut().for_each(|enemy| enemy.room = None);
        Self { tiles, things }
    }

    /// Lays `other` over this patch. [`Held::OpenFloor`] does not replace [`Held::Floor`].
    pub fn cover(&mut self, mut other: Self) {
        other.tiles.retain(|at, held| *held != Held::OpenFloor || self.tiles.get(at) != Some(&Held::Floor));
        self.things = std::mem::take(&mut self.things).filtered(|at| !other.tiles.contains_key(&at));
        // Things that were pinned in different levels can have the same id.
        let taken: BTreeSet<u32> = other.things.ids().collect();
        let free = free_ids(self.things.ids().chain(other.things.ids()).collect());
        self.things.ids_mut().filter(|id| taken.contains(id)).zip(free).for_each(|(id, free)| *id = free);
        self.things.add(other.things);
        self.tiles.extend(other.tiles);
    }

    pub fn release(&mut self, area: &[Position]) {
        for at in area {
            self.tiles.remove(at);
        }
        self.things = std::mem::take(&mut self.things).filtered(|at| self.tiles.contains_key(&at));
    }

    /// The top left and the bottom right of the patch's bounding box.
    pub fn corners(&self) -> [Position; 2] {
        let (columns, rows) = (self.tiles.keys().map(|at| at.x), self.tiles.keys().map(|at| at.y));
        let corner = |x: Option<u16>, y: Option<u16>| Position::new(x.unwrap_or(0), y.unwrap_or(0));
        [corner(columns.clone().min(), rows.clone().min()), corner(columns.max(), rows.max())]
    }

    pub fn placed_as(&self, name: &str) -> PlacedPiece {
        let [at, last] = self.corners();
        PlacedPiece {
            name: name.to_owned(),
            at,
            width: last.x - at.x + 1,
            height: last.y - at.y + 1,
            turns: 0,
            mirrored: false,
        }
    }

    /// A copy of the patch with its top left at `corner`.
    #[must_use]
    pub fn moved_to(&self, corner: Position) -> Self {
        let [from, _] = self.corners();
        let to = |at: Position| Position::new(at.x - from.x + corner.x, at.y - from.y + corner.y);
        Self {
            tiles: self.tiles.iter().map(|(&at, &held)| (to(at), held)).collect(),
            things: self.things.clone().moved(to),
        }
    }

    /// A copy of the patch that is mirrored from left to right if asked, and then given some quarter turns clockwise.
    #[must_use]
    pub fn turned(&self, turns: u8, mirrored: bool) -> Self {
        let [first, last] = self.corners();
        let (right, bottom) = (last.x - first.x, last.y - first.y);
        let to = |at: Position| {
            let (x, y) = (if mirrored { last.x - at.x } else { at.x - first.x }, at.y - first.y);
            Position::from([[x, y], [bottom - y, x], [right - x, bottom - y], [y, right - x]][usize::from(turns % 4)])
        };
        Self {
            tiles: self.tiles.iter().map(|(&at, &held)| (to(at), held)).collect(),
            things: self.things.clone().moved(to),
        }
    }

    /// The floor that is held with what stands on it.
    pub fn full_floor(&self) -> impl Iterator<Item = Position> {
        self.tiles.iter().filter(|(_, held)| **held == Held::Floor).map(|(&at, _)| at)
    }

    pub fn walkable(&self) -> impl Iterator<Item = Position> {
        self.tiles.iter().filter(|(_, held)| held.tile().is_walkable()).map(|(&at, _)| at)
    }
}

/// A patch in a file: a string for each row, in which a space is a tile that is not held. Positions count from `at`.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Patch", default, deny_unknown_fields)]
struct WrittenPatch {
    #[serde(skip_serializing_if = "is_origin")]
    at: [u16; 2],
    tiles: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entrance: Option<Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exit: Option<Position>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    objects: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    enemies: Vec<Enemy>,
}

fn is_origin(at: &[u16; 2]) -> bool {
    *at == [0, 0]
}

impl From<Patch> for WrittenPatch {
    fn from(patch: Patch) -> Self {
        let (at, patch) = (patch.corners()[0].into(), patch.moved_to(Position::new(0, 0)));
        let [_, last] = patch.corners();
        let symbol = |x, y| patch.tiles.get(&Position::new(x, y)).map_or(' ', |held| held.symbol());
        let tiles = (0..=last.y).map(|y| (0..=last.x).map(|x| symbol(x, y)).collect()).collect();
        let Things { entrance, exit, objects, enemies } = patch.things;
        Self { at, tiles, entrance, exit, objects, enemies }
    }
}

impl TryFrom<WrittenPatch> for Patch {
    type Error = Problem;

    fn try_from(written: WrittenPatch) -> Result<Self, Problem> {
        let WrittenPatch { at: [left, top], tiles: rows, entrance, exit, objects, enemies } = written;
        let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        if (usize::from(left) + width).max(usize::from(top) + rows.len()) > Tiles::LONGEST_SIDE {
            return Err(Problem::Invalid(format!("the tiles reach past the limit of {} a side", Tiles::LONGEST_SIDE)));
        }
        let mut tiles = BTreeMap::new();
        for (y, row) in (0..).zip(&rows) {
            for (x, symbol) in (0..).zip(row.chars()).filter(|&(_, symbol)| symbol != ' ') {
                let held = Held::ALL.into_iter().find(|held| held.symbol() == symbol).ok_or_else(|| {
                    Problem::Invalid(format!(
                        "the tile at [{x}, {y}] is {symbol:?}: tiles are a space, `_`, `#`, `+`, `.` or `,`"
                    ))
                })?;
                tiles.insert(Position::new(x, y), held);
            }
        }
        let (mut things, mut taken) = (Things { entrance, exit, objects, enemies }, BTreeSet::new());
        for at in things.positions() {
            let fault = match tiles.get_mut(&at).filter(|held| held.tile() == Tile::Floor) {
                Some(held) if taken.insert(at) => {
                    *held = Held::Floor;
                    continue;
                }
                Some(_) => "shares its tile",
                None => "is not on floor; places count from the top left of these `tiles`",
            };
            return Err(Problem::Invalid(format!("what stands at [{}, {}] {fault}", at.x, at.y)));
        }
        validate_things(&things.objects, &mut things.enemies)?;
        validate_ids(things.ids_mut())?;
        let to = |at: Position| Position::new(at.x + left, at.y + top);
        Ok(Self { tiles: tiles.into_iter().map(|(at, held)| (to(at), held)).collect(), things: things.moved(to) })
    }
}
