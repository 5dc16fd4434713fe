//! A level on a workbench that cannot be rebuilt from its parameter values alone.

use std::sync::Arc;

use levelwright_runtime::Level;
use ron::value::RawValue;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An unsaved level. Its derived data may be out of date until a recipe has revised it.
#[derive(Clone, Debug)]
pub struct Draft {
    pub level: Arc<Level>,
    /// Whether the level has hand edits that no pin holds, which are lost when the draft is replaced.
    pub has_loose_edits: bool,
}

impl Draft {
    pub fn of(level: impl Into<Arc<Level>>) -> Self {
        let level = level.into();
        // Whatever is painted on a dungeon that is not kept is pinned.
        let is_pinned = level.name.is_empty() && level.content.as_dungeon().is_some();
        Self { has_loose_edits: level.is_edited && !is_pinned, level }
    }
}

impl PartialEq for Draft {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.level, &other.level) || self.level == other.level
    }
}

impl Serialize for Draft {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.level.to_file().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Draft {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let level = Level::from_ron(<&RawValue>::deserialize(deserializer)?.get_ron());
        Ok(Self::of(level.map_err(serde::de::Error::custom)?))
    }
}
