//! A level that an outside program made.

use std::collections::BTreeMap;

use levelwright_core::{LevelContent, ParamValue, PatchedFields, Problem};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// What a studio's own program answered when it was asked for a level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct External {
    /// The program's `content`, or null if it gave none.
    #[serde(default, skip_serializing_if = "Json::is_null")]
    pub data: Json,
    /// The program's `tiles`, with a string for each row.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tiles: Vec<String>,
    /// The program's `image`, which is a PNG file in base64.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    /// The metrics that the program reported. Only the program can measure them again.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub measured: BTreeMap<String, f64>,
    /// What the program was asked.
    pub origin: Origin,
}

/// The request that an [`External`] level answers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Origin {
    /// The program's version, which is empty if it gives none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub version: String,
    /// The seed that the program got, which is the level's parameter `game_seed`.
    pub seed: u32,
    /// The values of the program's own parameters.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub params: BTreeMap<String, ParamValue>,
    /// A hash of the tables that the program got, which is empty if it has none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub tables: String,
}

impl LevelContent for External {
    const PATCHED_FIELDS: PatchedFields = PatchedFields { by_value: &[], whole: &[] };

    fn validate(self) -> Result<Self, Problem> {
        match self.measured.iter().find(|(_, value)| !value.is_finite()) {
            Some((key, _)) => Err(Problem::Invalid(format!("`{key}` must be a finite number"))),
            None => self.within_limits().map_err(Problem::Invalid),
        }
    }

    fn metric(&self, key: &str) -> Option<f64> {
        self.measured.get(key).copied()
    }
}
