//! A fitted regression, whichever method made it.

use levelwright_core::choices;
use serde::{Deserialize, Serialize};

use super::Tree;

choices! {
    pub enum Method {
        Linear = "linear",
        Forest = "forest",
        Boosted = "boosted",
    }
}

/// A constant, plus each input times its weight, plus the trees' sum times theirs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Formula {
    pub(super) constant: f64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) weights: Vec<f64>,
    pub(super) tree_weight: f64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) trees: Vec<Tree>,
}

impl Formula {
    pub fn predict(&self, value_of: impl Fn(usize) -> f64) -> f64 {
        let linear: f64 = self.weights.iter().enumerate().map(|(input, weight)| weight * value_of(input)).sum();
        self.constant
            + linear
            + self.tree_weight * self.trees.iter().flat_map(|tree| tree.predict(&value_of)).sum::<f64>()
    }

    /// Checks a loaded formula, so that evaluating it can neither panic nor loop.
    pub fn validate(&self, inputs: usize) -> Result<(), String> {
        if self.weights.len() > inputs
            || !self.weights.iter().chain([&self.constant, &self.tree_weight]).all(|number| number.abs() < 1e100)
        {
            return Err("its `formula` is damaged".to_owned());
        }
        self.trees.iter().try_for_each(|tree| tree.validate(inputs, 1))
    }
}
