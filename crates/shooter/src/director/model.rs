//! A trained director, as its file holds it.

use levelwright_core::{Problem, choices};
use levelwright_learn::Tree;
use serde::{Deserialize, Serialize};

choices! {
    pub enum ModelKind {
        Director = "director",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub format: u64,
    pub model: ModelKind,
    /// The column of results whose thirds the model predicts.
    pub target: String,
    pub source: Source,
    pub inputs: Vec<Input>,
    /// The target's values where low ends and high begins: the median over the players.
    pub bounds: [f64; 2],
    /// The bounds of each of the players with the most plays.
    pub player_bounds: Vec<(String, [f64; 2])>,
    pub quality: Quality,
    /// The decision tree. If there is a forest, the tree only explains predictions and does not make them.
    pub tree: Tree,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forest: Vec<Tree>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Input {
    pub key: String,
    /// `least` and `most` are the input's range in the training data.
    pub least: f32,
    pub most: f32,
    /// The share of plays that meet a split on this input, scaled so that the largest is 100.
    pub importance: f64,
}

choices! {
    pub enum PlayedBy {
        Bots = "bots",
        People = "people",
        Both = "bots and people",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub played_by: PlayedBy,
    pub plays: usize,
    pub levels: usize,
    /// The name of the recipe whose levels were played. It is empty for imported plays.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub recipe: String,
    /// The name and version of the outside program whose players made the plays. It is empty for ours.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub simulator: String,
    /// The fingerprints of the sets of tables that the plays ran under, separated by commas. It is empty if unknown.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub rules: String,
}

/// How the model did on levels that it was not trained on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Quality {
    /// The confusion matrix, with a row for each played intensity and a column for each predicted one.
    pub confusion: [[u32; 3]; 3],
    /// The R² of a regression, by the same learner, on a play's rank among its player's plays.
    pub r2: f64,
    /// Some of the levels, each with its predicted and its played rank, in percent.
    pub points: Vec<(u8, u8)>,
    /// The predicted chances in steps of a tenth, with how often they came true. It is empty if that was not measured.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calibration: Vec<CalibrationBin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CalibrationBin {
    /// The mean of the chances, from 0 to 1.
    pub predicted: f64,
    /// The share of them that came true.
    pub observed: f64,
    /// The number of chances, of which each play has three.
    pub count: u32,
}

impl Quality {
    fn plays(&self) -> f64 {
        self.confusion.as_flattened().iter().map(|&plays| f64::from(plays)).sum::<f64>().max(1.0)
    }

    pub fn accuracy(&self) -> f64 {
        (0..3).map(|class| f64::from(self.confusion[class][class])).sum::<f64>() / self.plays()
    }

    /// The mean gap between a predicted chance and how often it came true, from 0 to 1, if that was measured.
    pub fn calibration_error(&self) -> Option<f64> {
        let total: f64 = self.calibration.iter().map(|bin| f64::from(bin.count)).sum();
        let gaps = self.calibration.iter().map(|bin| f64::from(bin.count) * (bin.predicted - bin.observed).abs());
        (total > 0.0).then(|| gaps.sum::<f64>() / total)
    }

    /// Says whether the chances can be taken at their word.
    pub fn calibration_verdict(&self) -> String {
        /// A mean gap of more than this many points misleads.
        const MOST_POINTS: f64 = 5.0;
        match self.calibration_error().map(|error| 100.0 * error) {
            None => "it is not known whether its chances are calibrated: train it again to find out".to_owned(),
            Some(points) if points <= MOST_POINTS => {
                format!("its chances are calibrated, to within {points:.1} points on average")
            }
            Some(points) => format!("its chances are not calibrated: they are off by {points:.1} points on average"),
        }
    }

    /// Whether the model has learned too little to be trusted.
    pub fn is_near_chance(&self) -> bool {
        self.accuracy() < self.baseline() + 0.03 || self.r2 < 0.005
    }

    /// The accuracy of always naming the commonest intensity.
    pub fn baseline(&self) -> f64 {
        self.confusion.iter().map(|row| row.iter().map(|&plays| f64::from(plays)).sum()).fold(0.0, f64::max)
            / self.plays()
    }
}

impl Source {
    /// Describes the source, such as "trained on 5400 plays by bots, of the recipe Crypt".
    pub fn describe(&self) -> String {
        let of = if self.recipe.is_empty() { String::new() } else { format!(", of the recipe {}", self.recipe) };
        let within = if self.simulator.is_empty() { String::new() } else { format!(" in {}", self.simulator) };
        format!("trained on {} plays by {}{within}{of}", self.plays, PlayedBy::NAMES[self.played_by as usize])
    }

    /// Whether the model was trained under other rules than those with this fingerprint.
    pub fn is_stale(&self, rules: &str) -> bool {
        !self.rules.is_empty() && self.rules.split(',').all(|known| known != rules)
    }
}

impl Model {
    /// Returns the scores at which a player's low third ends and their high one begins, or else the median player's.
    pub fn bounds_of(&self, player: &str) -> [f64; 2] {
        self.player_bounds.iter().find(|(name, _)| name == player).map_or(self.bounds, |&(_, bounds)| bounds)
    }

    /// Refuses a model from a file that is not safe to predict with or to display.
    pub fn validate(&self) -> Result<(), Problem> {
        let ranges = self.inputs.iter().flat_map(|input| [input.least.into(), input.most.into(), input.importance]);
        let bounds = self.player_bounds.iter().flat_map(|(_, bounds)| *bounds).chain(self.bounds);
        let chances = self.quality.calibration.iter().flat_map(|bin| [bin.predicted, bin.observed]);
        if !ranges.chain(bounds).chain(chances).chain([self.quality.r2]).all(f64::is_finite) {
            return Err(Problem::Invalid("every number in a model must be finite".to_owned()));
        }
        self.forest
            .iter()
            .chain([&self.tree])
            .try_for_each(|tree| tree.validate(self.inputs.len(), 3))
            .map_err(Problem::Invalid)
    }
}
