//! Content that a recipe keeps through rerolls.

use std::convert::Infallible;
use std::sync::Arc;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::Kind;
use crate::games::shooter::dungeon::Patch;
use crate::games::{defence, platformer, rpg};
use crate::recipe::NameVisitor;

/// Each kind has its own sort, and sees no other.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(crate) enum Pins {
    #[default]
    None,
    /// Never empty.
    Tiles(Arc<Patch>),
    /// Never empty.
    Platforms(Arc<[platformer::Pin]>),
    /// Never empty.
    Waves(Arc<[defence::Pin]>),
    /// Never empty, and in order.
    Npcs(Arc<[rpg::Pin]>),
}

/// A type that [`Pins`] can hold.
pub(crate) trait InPins: Sized {
    fn within(pins: &Pins) -> &[Self];
}

impl InPins for Infallible {
    fn within(_: &Pins) -> &[Self] {
        &[]
    }
}

impl InPins for Patch {
    fn within(pins: &Pins) -> &[Self] {
        if let Pins::Tiles(patch) = pins { std::slice::from_ref(patch) } else { &[] }
    }
}

impl From<Patch> for Pins {
    fn from(patch: Patch) -> Self {
        if patch.tiles.is_empty() { Self::None } else { Self::Tiles(patch.into()) }
    }
}

impl InPins for platformer::Pin {
    fn within(pins: &Pins) -> &[Self] {
        if let Pins::Platforms(pins) = pins { pins } else { &[] }
    }
}

impl From<Vec<platformer::Pin>> for Pins {
    fn from(pins: Vec<platformer::Pin>) -> Self {
        if pins.is_empty() { Self::None } else { Self::Platforms(pins.into()) }
    }
}

impl InPins for defence::Pin {
    fn within(pins: &Pins) -> &[Self] {
        if let Pins::Waves(pins) = pins { pins } else { &[] }
    }
}

impl From<Vec<defence::Pin>> for Pins {
    fn from(pins: Vec<defence::Pin>) -> Self {
        if pins.is_empty() { Self::None } else { Self::Waves(pins.into()) }
    }
}

impl InPins for rpg::Pin {
    fn within(pins: &Pins) -> &[Self] {
        if let Pins::Npcs(pins) = pins { pins } else { &[] }
    }
}

impl From<Vec<rpg::Pin>> for Pins {
    fn from(pins: Vec<rpg::Pin>) -> Self {
        if pins.is_empty() { Self::None } else { Self::Npcs(pins.into()) }
    }
}

impl Pins {
    pub fn count(&self) -> usize {
        match self {
            Self::None => 0,
            Self::Tiles(patch) => patch.tiles.len(),
            Self::Platforms(pins) => pins.len(),
            Self::Waves(pins) => pins.len(),
            Self::Npcs(pins) => pins.len(),
        }
    }

    pub fn visit_names(&mut self, visitor: &mut NameVisitor) {
        match self {
            Self::None => {}
            Self::Tiles(patch) => Arc::make_mut(patch).things.visit_names(visitor),
            Self::Platforms(pins) => Arc::make_mut(pins).iter_mut().for_each(|pin| pin.platform.visit_names(visitor)),
            Self::Waves(pins) => Arc::make_mut(pins).iter_mut().for_each(|pin| pin.visit_names(visitor)),
            Self::Npcs(pins) => Arc::make_mut(pins).iter_mut().for_each(|pin| pin.visit_names(visitor)),
        }
    }

    pub fn read<'de, D: Deserializer<'de>>(kind: Kind, deserializer: D) -> Result<Self, D::Error> {
        match kind {
            Kind::Platformer => {
                let pins = Vec::deserialize(deserializer)?;
                platformer::Pin::admit_all(&pins).map_err(D::Error::custom)?;
                Ok(pins.into())
            }
            Kind::Npc => {
                let mut pins = Vec::deserialize(deserializer)?;
                rpg::Pin::admit_all(&mut pins).map_err(D::Error::custom)?;
                Ok(pins.into())
            }
            Kind::Waves => {
                let mut pins = Vec::deserialize(deserializer)?;
                defence::Pin::admit_all(&mut pins).map_err(D::Error::custom)?;
                Ok(pins.into())
            }
            Kind::Dungeon | Kind::Rooms => Patch::deserialize(deserializer).map(Self::from),
            Kind::Gun => Err(D::Error::custom(format!("a {} recipe takes no pins", kind.name()))),
        }
    }
}
