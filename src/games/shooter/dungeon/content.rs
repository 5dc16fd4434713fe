//! A built dungeon, as a game loads it.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Position, Tiles};
use crate::recipe::{Icon, Properties};

/// A grid of tiles with everything that stands on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Dungeon {
    /// The grid.
    pub tiles: Tiles,
    /// Where the player starts.
    pub entrance: Position,
    /// Where the player wins.
    pub exit: Position,
    /// Everything but the enemies.
    pub objects: Vec<Object>,
    /// The enemies that are there at the start.
    pub enemies: Vec<Enemy>,
}

/// A thing that stands on a floor tile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Object {
    /// Unique among the level's objects and enemies. Changing other things never changes it.
    #[serde(default)]
    pub id: u32,
    /// What it is.
    pub kind: ObjectKind,
    /// Where it stands.
    pub at: Position,
    /// Only the designer's own kinds carry one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) icon: Option<Icon>,
    /// The designer's own notes.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

/// An enemy and where it starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Enemy {
    /// Unique among the level's objects and enemies. Changing other things never changes it.
    pub id: u32,
    /// The name of its row in the species table.
    pub species: Arc<str>,
    /// Where it starts.
    pub at: Position,
    pub(crate) icon: Icon,
    /// The designer's own notes.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

/// What an [`Object`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ObjectKind {
    /// Cover that can be shot away. It may block a way.
    Obstacle,
    /// Gives an upgrade. It never blocks a way.
    Chest,
    /// A health pack.
    Health,
    /// An ammo pack.
    Ammo,
    /// Spawns enemies until it is destroyed.
    Nest,
    /// One of the designer's own kinds, by name.
    Own(Arc<str>),
}

impl ObjectKind {
    const BUILT_IN: [Self; 5] = [Self::Obstacle, Self::Chest, Self::Health, Self::Ammo, Self::Nest];
    pub(super) const BUILT_IN_NAMES: &'static [&'static str] = &["obstacle", "chest", "health", "ammo", "nest"];

    /// The name that stands for it in files.
    pub fn name(&self) -> &str {
        Self::BUILT_IN_NAMES[match self {
            Self::Obstacle => 0,
            Self::Chest => 1,
            Self::Health => 2,
            Self::Ammo => 3,
            Self::Nest => 4,
            Self::Own(name) => return name,
        }]
    }
}

impl Serialize for ObjectKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for ObjectKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let built_in = Self::BUILT_IN.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(&name));
        Ok(built_in.unwrap_or_else(|| Self::Own(name.into())))
    }
}
