//! Maps the characters of a text grid, or the tiles of a Tiled map, to their meanings.

use std::collections::BTreeMap;
use std::fmt;

use levelwright_core::{Problem, choices, find_name};
use levelwright_shooter::dungeon::{ObjectKind, Tile};

choices! {
    /// All but the first four stand on floor. Our own tile set has them in this order, from 1.
    pub enum Meaning {
        Empty = "empty",
        Wall = "wall",
        Floor = "floor",
        Door = "door",
        Entrance = "entrance",
        Exit = "exit",
        Obstacle = "obstacle",
        Chest = "chest",
        Health = "health",
        Ammo = "ammo",
        Nest = "nest",
        Enemy = "enemy",
    }
}

impl Meaning {
    pub(super) fn of(tile: Tile) -> Self {
        Self::ALL.iter().copied().find(|meaning| meaning.tile() == tile).unwrap_or(Self::Empty)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub(super) fn tile(self) -> Tile {
        match self {
            Self::Empty => Tile::Empty,
            Self::Wall => Tile::Wall,
            Self::Door => Tile::Door,
            _ => Tile::Floor,
        }
    }

    pub(super) fn object(self) -> Option<ObjectKind> {
        ObjectKind::BUILT_IN.into_iter().find(|kind| kind.name() == self.name())
    }
}

/// The character or the tile in one cell of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MapSymbol {
    Letter(char),
    /// A global tile id without its flip bits. The id 0 means that there is no tile.
    Tile(u32),
}

impl fmt::Display for MapSymbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Letter(letter) => write!(f, "{letter:?}"),
            Self::Tile(id) => write!(f, "tile {id}"),
        }
    }
}

pub type Legend = BTreeMap<MapSymbol, Meaning>;

/// Parses `FMD=floor` or, for tiles, `1,4..9=wall`, and returns a legend for those of `signs` that it names.
pub(super) fn parse_entry(
    text: &str,
    signs: impl Iterator<Item = MapSymbol>,
    is_of_tiles: bool,
) -> Result<Legend, Problem> {
    let example = if is_of_tiles { "1,4..9=floor" } else { "FMD=floor" };
    let refuse = || Problem::Invalid(format!("the legend `{text}` must be written as in {example}"));
    let (named, meaning) = text.rsplit_once('=').filter(|(named, _)| !named.is_empty()).ok_or_else(refuse)?;
    let meaning = Meaning::ALL[find_name("tile", meaning, Meaning::NAMES.iter().copied())?];
    let id_range = |part: &str| {
        let (first, last) = part.split_once("..").or(part.split_once('-')).unwrap_or((part, part));
        Some(first.trim().parse::<u32>().ok()?..=last.trim().parse().ok()?).filter(|id_range| !id_range.is_empty())
    };
    let ids: Vec<_> =
        named.split(',').filter(|_| is_of_tiles).map(id_range).collect::<Option<_>>().ok_or_else(refuse)?;
    let is_named = |sign: &MapSymbol| match sign {
        MapSymbol::Letter(letter) => named.contains(*letter),
        MapSymbol::Tile(id) => ids.iter().any(|id_range| id_range.contains(id)),
    };
    Ok(signs.filter(is_named).map(|sign| (sign, meaning)).collect())
}
