//! What a locked stage holds, so that nothing else that is edited can change it.

use std::sync::Arc;

use levelwright_core::{Error, Named, ParamValue};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Stage;
use super::plan::USUAL_OFFERS;
use crate::{Kind, Level, Recipe};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Locked {
    /// The difficulty of a stage of dungeons.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    difficulty: Option<f64>,
    /// The levels on offer, each as in a level file.
    #[serde(default, skip_serializing_if = "Levels::is_empty")]
    #[cfg_attr(feature = "schemars", schemars(with = "Vec<serde_json::Value>"))]
    levels: Levels,
    /// The guns on offer, each as in a level file.
    #[serde(default, skip_serializing_if = "Levels::is_empty")]
    #[cfg_attr(feature = "schemars", schemars(with = "Vec<serde_json::Value>"))]
    gun_levels: Levels,
    /// In place of `levels`, release 0.1.0 stores the seed and the values of each dungeon.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    dungeons: Vec<(u32, Named<ParamValue>)>,
    /// In place of `gun_levels`, it stores the seed and the values of each gun.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    guns: Vec<(u32, Named<ParamValue>)>,
}

/// Whole levels, which the copies of a plan share.
#[derive(Clone, Debug, Default)]
struct Levels(Arc<[Level]>);

impl Levels {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl PartialEq for Levels {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Serialize for Levels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(Level::to_file))
    }
}

/// The type of a level's content depends on its kind, so each level is cut out and read as a file of its own.
impl<'de> Deserialize<'de> for Levels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let texts = Vec::<Box<ron::value::RawValue>>::deserialize(deserializer)?;
        let levels = texts.iter().map(|text| Level::from_ron(text.get_ron())).collect::<Result<_, _>>();
        levels.map(Self).map_err(|error| serde::de::Error::custom(format!("in a locked stage's level: {error}")))
    }
}

impl Stage {
    #[doc(hidden)]
    pub fn lock(&self) -> Locked {
        let [levels, gun_levels] = [&self.dungeons, &self.guns].map(|levels| Levels(levels[..].into()));
        let difficulty = self.levels()[0].content.as_dungeon().map(|_| self.difficulty);
        Locked { difficulty, levels, gun_levels, dungeons: Vec::new(), guns: Vec::new() }
    }
}

impl Locked {
    /// Returns the levels, of which there are none if the stage stores only values.
    pub(super) fn levels(&self) -> &[Level] {
        &self.levels.0
    }

    pub(super) fn is_whole(&self) -> bool {
        let has_guns = self.gun_levels.0.iter().all(|gun| gun.kind == Kind::Gun);
        has_guns
            && self.difficulty.is_none_or(f64::is_finite)
            && (!self.levels.is_empty() || [self.dungeons.len(), self.guns.len()] == [USUAL_OFFERS as usize; 2])
    }

    pub(super) fn difficulty(&self) -> Option<f64> {
        self.difficulty
    }

    pub(super) fn update(&mut self, change: impl Fn(&Level) -> Option<Level>) {
        for Levels(levels) in [&mut self.levels, &mut self.gun_levels] {
            if levels.iter().any(|level| change(level).is_some()) {
                *levels = levels.iter().map(|level| change(level).unwrap_or_else(|| level.clone())).collect();
            }
        }
    }

    /// Returns the levels and the guns. Those that are stored as values are built from these recipes.
    pub(super) fn offers(&self, dungeons: &Recipe, guns: &Recipe) -> Result<[Vec<Level>; 2], Error> {
        if !self.levels.is_empty() {
            return Ok([self.levels.0.to_vec(), self.gun_levels.0.to_vec()]);
        }
        let build = |recipe: &Recipe, stored: &[(u32, Named<ParamValue>)]| {
            let build = |(seed, params): &(u32, _)| {
                let mut values = recipe.settings().values_of(recipe.schema(), params, *seed);
                if let Ok(index) = recipe.schema().find_param("difficulty") {
                    values[index] = recipe.settings().effective(index).clamp(values[index]);
                }
                recipe.build(&values, *seed)
            };
            stored.iter().map(build).collect::<Result<Vec<_>, _>>()
        };
        Ok([build(dungeons, &self.dungeons)?, build(guns, &self.guns)?])
    }
}
