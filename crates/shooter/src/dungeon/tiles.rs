//! The tile grid, and its form in files: one string a row.

use serde::de::Error as _;
use serde::ser::{Error as _, SerializeSeq};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::mask::Mask;

/// A tile's column and row, counted from the top left. Files hold it as `[x, y]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(from = "[u16; 2]", into = "[u16; 2]")]
#[non_exhaustive]
pub struct Position {
    /// The column.
    pub x: u16,
    /// The row.
    pub y: u16,
}

impl Position {
    /// The tile in column `x` of row `y`.
    pub const fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }

    #[doc(hidden)]
    pub fn from_indices([x, y]: [usize; 2]) -> Self {
        Self { x: x as u16, y: y as u16 }
    }

    pub(crate) fn indices(self) -> [usize; 2] {
        [self.x.into(), self.y.into()]
    }

    /// The tile `dx` across and `dy` down. Past the top or left edge it is off every grid.
    #[doc(hidden)]
    pub fn offset(self, dx: i16, dy: i16) -> Self {
        Self { x: self.x.wrapping_add_signed(dx), y: self.y.wrapping_add_signed(dy) }
    }

    #[doc(hidden)]
    pub fn neighbours(self) -> [Self; 4] {
        [self.offset(1, 0), self.offset(0, 1), self.offset(-1, 0), self.offset(0, -1)]
    }
}

impl From<[u16; 2]> for Position {
    fn from([x, y]: [u16; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Position> for [u16; 2] {
    fn from(position: Position) -> Self {
        [position.x, position.y]
    }
}

/// What a cell of the grid is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tile {
    /// The tile is outside the dungeon. Files show it as a space.
    Empty,
    /// A wall, which files show as `#`.
    Wall,
    /// Floor, which files show as `.`.
    Floor,
    /// A door, which files show as `+`.
    Door,
}

impl Tile {
    /// Whether the tile is floor or a door.
    pub fn is_walkable(self) -> bool {
        matches!(self, Self::Floor | Self::Door)
    }

    /// The character that stands for the tile in files.
    pub fn symbol(self) -> char {
        match self {
            Self::Empty => ' ',
            Self::Wall => '#',
            Self::Floor => '.',
            Self::Door => '+',
        }
    }
}

/// A dungeon's grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tiles {
    /// Floor and doors.
    pub(super) walkable: Mask,
    pub(super) doors: Mask,
    pub(super) walls: Mask,
}

impl Tiles {
    #[doc(hidden)]
    pub const LONGEST_SIDE: usize = 512;

    /// The number of columns.
    pub fn width(&self) -> u16 {
        self.walkable.width() as u16
    }

    /// The number of rows.
    pub fn height(&self) -> u16 {
        self.walkable.height() as u16
    }

    /// The tile at a position. Off the grid it is [`Tile::Empty`].
    pub fn get(&self, at: Position) -> Tile {
        let [x, y] = at.indices();
        match (self.walkable.get(x, y), self.doors.get(x, y), self.walls.get(x, y)) {
            (true, true, _) => Tile::Door,
            (true, false, _) => Tile::Floor,
            (false, _, true) => Tile::Wall,
            (false, _, false) => Tile::Empty,
        }
    }

    /// Every tile with its position, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Position, Tile)> {
        let row = |y| (0..self.width()).map(move |x| Position::new(x, y));
        (0..self.height()).flat_map(row).map(|at| (at, self.get(at)))
    }

    /// Visits each floor and door tile in reading order.
    pub(crate) fn for_each_walkable(&self, mut visit: impl FnMut(Position, Tile)) {
        for y in 0..self.walkable.height() {
            self.walkable.for_each_run(y, |run| {
                for x in run.start..run.end {
                    visit(Position::from_indices([x, y]), if self.doors.get(x, y) { Tile::Door } else { Tile::Floor });
                }
            });
        }
    }

    #[doc(hidden)]
    pub fn contains(&self, at: Position) -> bool {
        at.x < self.width() && at.y < self.height()
    }

    /// Whether `tile` may go at `at`. Walkable tiles stay off the border, which leaves room for their wall.
    pub(crate) fn can_take(&self, at: Position, tile: Tile) -> bool {
        let margin = u16::from(tile.is_walkable());
        (margin..self.width() - margin).contains(&at.x) && (margin..self.height() - margin).contains(&at.y)
    }

    #[doc(hidden)]
    pub fn empty(width: usize, height: usize) -> Self {
        let empty = Mask::new(width, height);
        Self { walkable: empty.clone(), doors: empty.clone(), walls: empty }
    }

    /// Makes wall of whatever touches a walkable tile, and of nothing else.
    pub(crate) fn close_walls(&mut self) {
        self.walls = self.walkable.outline();
    }

    /// `at` must be on the grid.
    #[doc(hidden)]
    pub fn set(&mut self, at: Position, tile: Tile) {
        self.walkable.put(at, tile.is_walkable());
        self.doors.put(at, tile == Tile::Door);
        self.walls.put(at, tile == Tile::Wall);
    }

    /// Whether the way through the door at `at` runs left to right.
    #[doc(hidden)]
    pub fn door_leads_across(&self, at: Position) -> bool {
        let [right, below, left, above] = at.neighbours().map(|side| self.get(side));
        let is_in_wide_door = [left, right] == [Tile::Door; 2] && above.is_walkable() && below.is_walkable();
        left.is_walkable() && right.is_walkable() && !is_in_wide_door
    }

    /// The two tiles that a door joins.
    #[doc(hidden)]
    pub fn sides_of_door(&self, at: Position) -> [Position; 2] {
        let (dx, dy) = if self.door_leads_across(at) { (1, 0) } else { (0, 1) };
        [at.offset(-dx, -dy), at.offset(dx, dy)]
    }

    pub(crate) fn walkable_count(&self) -> usize {
        self.walkable.count()
    }

    /// Short rows are padded, because text editors trim the spaces at their ends.
    pub(crate) fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, String> {
        let (width, height) = (rows.iter().map(|row| row.as_ref().chars().count()).max().unwrap_or(0), rows.len());
        if width == 0 || width.max(height) > Self::LONGEST_SIDE {
            return Err(format!("the grid is {width} by {height}: each side takes 1 to {} tiles", Self::LONGEST_SIDE));
        }
        let mut tiles = Self::empty(width, height);
        for (y, row) in rows.iter().enumerate() {
            for (x, symbol) in row.as_ref().chars().enumerate() {
                let tile =
                    [Tile::Empty, Tile::Wall, Tile::Floor, Tile::Door].into_iter().find(|tile| tile.symbol() == symbol);
                let tile = tile.ok_or_else(|| {
                    format!("the tile at [{x}, {y}] is {symbol:?}: tiles are a space, `#`, `.` or `+`")
                })?;
                tiles.set(Position::from_indices([x, y]), tile);
            }
        }
        Ok(tiles)
    }
}

/// For each byte, its eight bits as eight bytes of 0 or 1.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1;
    while bits < 256 {
        table[bits] = table[bits / 2] << 8 | bits as u64 & 1;
        bits += 1;
    }
    table
};

impl Serialize for Tiles {
    /// This converts eight tiles at a time for speed, because every level's id is a hash of the output.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [empty, wall, floor, door] =
            [Tile::Empty, Tile::Wall, Tile::Floor, Tile::Door].map(|tile| tile.symbol() as u64);
        let (width, height) = (self.walkable.width(), self.walkable.height());
        let pitch = width.next_multiple_of(8);
        let mut text = vec![0; pitch * height];
        for (y, line) in text.chunks_exact_mut(pitch).enumerate() {
            for (index, stretch) in line.chunks_mut(64).enumerate() {
                let mut words = [self.walls.row(y)[index], self.walkable.row(y)[index], self.doors.row(y)[index]];
                for eight in stretch.chunks_exact_mut(8) {
                    let [walls, walkable, doors] = words.map(|word| SPREAD[usize::from(word as u8)]);
                    let symbols = SPREAD[255] * empty + walls * (wall - empty) + walkable * (floor - empty)
                        - doors * (floor - door);
                    eight.copy_from_slice(&symbols.to_le_bytes());
                    words = words.map(|word| word >> 8);
                }
            }
        }
        let text = str::from_utf8(&text).map_err(S::Error::custom)?;
        let mut rows = serializer.serialize_seq(Some(height))?;
        (0..height).try_for_each(|y| rows.serialize_element(&text[y * pitch..][..width]))?;
        rows.end()
    }
}

impl<'de> Deserialize<'de> for Tiles {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_rows(&Vec::<String>::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

#[cfg(feature = "schemars")]
levelwright_core::written_as!(Tiles: "Tiles" = |_| {
    "description": "A row from the top for each text: a space is empty, `#` wall, `.` floor and `+` a door.",
    "type": "array",
    "items": {"type": "string", "pattern": "^[ #.+]+$"},
});
