//! Says what the characters, the tiles and the objects of a map stand for.

use std::collections::BTreeMap;
use std::fmt;

use levelwright_core::{Problem, is_same_name};
use levelwright_runtime::Recipe;
use levelwright_shooter::dungeon::{Thing, Tile};
use serde::{Deserialize, Serialize};

/// What a sign stands for. All but the ground stand on floor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Meaning {
    Ground(Tile),
    Entrance,
    Exit,
    /// An enemy of the species that the sign is named after, or else of the next in the table.
    Enemy,
    /// An object of the kind that the sign is named after.
    Object,
    /// A kind of object, or a species.
    Row(String),
    /// Nothing, so that what lies under it counts.
    Ignore,
}

impl Meaning {
    const GROUND: [Tile; 4] = [Tile::Empty, Tile::Wall, Tile::Floor, Tile::Door];
    /// The words by which other tools' samples and their users call our meanings.
    const ALIASES: [[&str; 2]; 6] = [
        ["walls", "wall"],
        ["floors", "floor"],
        ["doors", "door"],
        ["door_across", "door"],
        ["player", "entrance"],
        ["player_start", "entrance"],
    ];

    fn fixed() -> impl Iterator<Item = Self> {
        Self::GROUND.map(Self::Ground).into_iter().chain([
            Self::Ignore,
            Self::Entrance,
            Self::Exit,
            Self::Enemy,
            Self::Object,
        ])
    }

    /// Lists every meaning that a map can have under a recipe's tables.
    pub fn all(recipe: &Recipe) -> Vec<Self> {
        let rows = recipe.placeable_things().into_iter().filter_map(|thing| match thing {
            Thing::Object(object) => Some(Self::Row(object.kind.name().to_owned())),
            Thing::Enemy(enemy) => Some(Self::Row(enemy.species.to_string())),
            Thing::Entrance | Thing::Exit => None,
        });
        Self::fixed().chain(rows).collect()
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Ground(Tile::Wall) => "wall",
            Self::Ground(Tile::Floor) => "floor",
            Self::Ground(Tile::Door) => "door",
            Self::Ground(_) => "empty",
            Self::Entrance => "entrance",
            Self::Exit => "exit",
            Self::Enemy => "enemy",
            Self::Object => "object",
            Self::Row(name) => name,
            Self::Ignore => "ignore",
        }
    }

    /// Returns the meaning among `all` that a class or a name says by itself.
    pub(super) fn called<'a>(name: &str, all: &'a [Self]) -> Option<&'a Self> {
        let find = |name: &str| all.iter().find(|meaning| is_same_name(meaning.name(), name));
        find(name).or_else(|| find(Self::ALIASES.iter().find(|[alias, _]| is_same_name(alias, name))?[1]))
    }
}

impl From<String> for Meaning {
    fn from(name: String) -> Self {
        Self::fixed().find(|meaning| meaning.name() == name).unwrap_or(Self::Row(name))
    }
}

impl From<Meaning> for String {
    fn from(meaning: Meaning) -> Self {
        meaning.name().to_owned()
    }
}

/// Something that a legend can name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum MapSymbol {
    Letter(char),
    /// A global tile id without its flip bits, or an IntGrid value. The id 0 is a cell with no tile.
    Tile(u32),
    /// The class or the name of an object or a tile, in lower case.
    Name(String),
    /// Any tile that has no meaning of its own.
    Other,
}

impl MapSymbol {
    pub(super) fn name(text: &str) -> Self {
        Self::Name(text.trim().to_lowercase())
    }
}

impl fmt::Display for MapSymbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Letter(letter) => write!(f, "{letter:?}"),
            Self::Tile(0) => f.write_str("no tile"),
            Self::Tile(id) => write!(f, "tile {id}"),
            Self::Name(name) => f.write_str(name),
            Self::Other => f.write_str("other tiles"),
        }
    }
}

pub type Legend = BTreeMap<MapSymbol, Meaning>;

/// Parses `FMD=floor` for a text grid, or `1,4..9,none,zombie=wall` for a map that has the tiles `ids`.
pub(super) fn parse_entry(text: &str, ids: Option<&[u32]>, all: &[Meaning]) -> Result<Legend, Problem> {
    let example = if ids.is_some() { "1,4..9=floor" } else { "FMD=floor" };
    let refuse = || Problem::Invalid(format!("the legend `{text}` must be written as in {example}"));
    let (named, meaning) = text.rsplit_once('=').filter(|(named, _)| !named.is_empty()).ok_or_else(refuse)?;
    let meaning = Meaning::called(meaning, all)
        .ok_or_else(|| Problem::unknown("meaning", meaning, all.iter().map(Meaning::name)))?;
    let Some(ids) = ids else {
        return Ok(named.chars().map(|letter| (MapSymbol::Letter(letter), meaning.clone())).collect());
    };
    let mut signs = Vec::new();
    for part in named.split(',').map(str::trim) {
        let (first, last) = part.split_once("..").or(part.split_once('-')).unwrap_or((part, part));
        match (first.trim().parse::<u32>(), last.trim().parse::<u32>()) {
            (Ok(first), Ok(last)) if first <= last => {
                signs.extend(ids.iter().filter(|id| (first..=last).contains(id)).map(|&id| MapSymbol::Tile(id)));
            }
            _ if !part.contains(char::is_alphabetic) => return Err(refuse()),
            _ if part.eq_ignore_ascii_case("none") => signs.push(MapSymbol::Tile(0)),
            _ if part.eq_ignore_ascii_case("other") => signs.push(MapSymbol::Other),
            _ => signs.push(MapSymbol::name(part)),
        }
    }
    Ok(signs.into_iter().map(|sign| (sign, meaning.clone())).collect())
}
