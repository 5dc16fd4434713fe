//! A level on a workbench that its values alone would not give back.

use std::sync::Arc;

use ron::value::RawValue;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::catalog::Level;

/// What follows from its content may be out of date, until a recipe has revised it.
#[derive(Clone, Debug)]
pub(crate) struct Draft(pub Arc<Level>);

impl PartialEq for Draft {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Serialize for Draft {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.to_file().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Draft {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let level = Level::from_ron(<&RawValue>::deserialize(deserializer)?.get_ron());
        Ok(Self(level.map_err(serde::de::Error::custom)?.into()))
    }
}
