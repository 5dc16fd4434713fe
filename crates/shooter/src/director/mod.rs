//! The director: a model that predicts how intense a dungeon will be to play.

mod features;
mod file;
#[cfg(feature = "training")]
mod labels;
mod model;
mod predict;
#[cfg(feature = "training")]
mod train;

use std::sync::{Arc, LazyLock};

pub use self::features::{FURTHER_INPUTS, PAPER_INPUTS, THREAT_INPUT, input_from_content, label_of};
#[cfg(feature = "training")]
pub use self::labels::ranks_within;
pub use self::model::{CalibrationBin, Model, PlayedBy, Source};
pub use self::predict::{Predictable, lacks_input};
#[cfg(feature = "training")]
pub use self::train::{PlayData, PlayRow};
use levelwright_core::{Basis, Metric, choices};
use levelwright_learn::mean_prediction;

choices! {
    /// How much a player does in a level: the lowest, middle or highest third of their own plays.
    #[derive(PartialOrd, Ord)]
    #[non_exhaustive]
    pub enum Intensity {
        /// The calmest third.
        Low = "low",
        /// The middle third.
        Medium = "medium",
        /// The busiest third.
        High = "high",
    }
}

impl Intensity {
    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The third that a rank from 0 to 1 lies in.
    #[doc(hidden)]
    pub fn of_rank(rank: f64) -> Self {
        Self::ALL[((rank * 3.0) as usize).min(2)]
    }
}

/// What a [`Director`] expects of a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction(#[doc(hidden)] pub [f64; 3]);

impl Prediction {
    /// The keys of the metrics that hold the three probabilities.
    #[doc(hidden)]
    pub const KEYS: [&str; 3] = ["p_low", "p_medium", "p_high"];

    /// The chance of one intensity. The three add up to 1.
    pub fn probability(&self, intensity: Intensity) -> f64 {
        self.0[intensity as usize]
    }

    /// The likeliest intensity. A tie goes to the lowest.
    pub fn intensity(&self) -> Intensity {
        let likelier = |best, &other| if self.probability(other) > self.probability(best) { other } else { best };
        Intensity::ALL.iter().fold(Intensity::Low, likelier)
    }

    /// The expected intensity, from 0 for surely low to 2 for surely high.
    #[doc(hidden)]
    pub fn expected(&self) -> f64 {
        self.0[1] + 2.0 * self.0[2]
    }

    #[doc(hidden)]
    pub fn metrics() -> impl Iterator<Item = Metric> {
        Self::KEYS.into_iter().zip(Intensity::NAMES).map(|(key, name)| Metric {
            key: key.to_owned(),
            label: format!("Predicted {name}"),
            unit: "of 1".to_owned(),
            help: format!("Predicted by the recipe's director: the chance that this level plays at {name} intensity."),
            basis: Basis::Predicted,
        })
    }
}

/// A trained model of how intense dungeons are to play. Clones share it.
///
/// The default is the one that ships for the kind `dungeon`, which was trained on bots.
#[derive(Clone, Debug)]
pub struct Director(#[doc(hidden)] pub Arc<Model>);

impl Default for Director {
    fn default() -> Self {
        static SHIPPED: LazyLock<Director> =
            LazyLock::new(|| Director::embedded(levelwright_presets::DUNGEON_DIRECTOR));
        SHIPPED.clone()
    }
}

impl PartialEq for Director {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Director {
    /// The version of the model files that this release writes.
    pub(crate) const FORMAT: u64 = 1;

    #[doc(hidden)]
    pub fn for_rooms() -> Self {
        static SHIPPED: LazyLock<Director> = LazyLock::new(|| Director::embedded(levelwright_presets::ROOMS_DIRECTOR));
        SHIPPED.clone()
    }

    #[doc(hidden)]
    pub fn for_flow() -> Self {
        static SHIPPED: LazyLock<Director> = LazyLock::new(|| Director::embedded(levelwright_presets::FLOW_DIRECTOR));
        SHIPPED.clone()
    }

    fn embedded(ron: &str) -> Self {
        Self(Arc::new(ron::from_str(ron).expect("the shipped directors are valid")))
    }

    /// `value_of` takes an index into the model's inputs.
    #[doc(hidden)]
    pub fn predict_from(&self, value_of: impl Fn(usize) -> f64) -> Prediction {
        let Model { tree, forest, .. } = &*self.0;
        Prediction(mean_prediction(if forest.is_empty() { std::slice::from_ref(tree) } else { forest }, value_of))
    }

    /// Describes the path through the decision tree, such as "floor above 44% and at least one enemy in 70 tiles".
    #[doc(hidden)]
    pub fn reasons(&self, values: &[f64]) -> String {
        let path = self.0.tree.path(|input| values[input]).into_iter();
        let mut phrases: Vec<String> =
            path.map(|(input, span)| features::phrase(&self.0.inputs[input].key, span)).collect();
        match (phrases.pop(), phrases.is_empty()) {
            (None, _) => "no rule was found, so every level gets the same prediction".to_owned(),
            (Some(only), true) => only,
            (Some(last), false) => format!("{} and {last}", phrases.join(", ")),
        }
    }

    /// The keys of the inputs whose values lie outside the range of the training data.
    #[doc(hidden)]
    pub fn outside_experience(&self, values: &[f64]) -> Vec<&str> {
        let inputs = self.0.inputs.iter().zip(values);
        inputs
            .filter(|&(input, &value)| !(input.least..=input.most).contains(&(value as f32)))
            .map(|(input, _)| &*input.key)
            .collect()
    }
}
