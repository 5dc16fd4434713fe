//! A model of ratings, and the metric that it gives a recipe's levels.

use std::sync::Arc;

use levelwright_core::files::text::pretty_ron;
use levelwright_core::{Basis, Error, Metric, Problem, Schema, choices};
use levelwright_learn::{Formula, Method};
use serde::{Deserialize, Serialize};

use super::Recipe;

pub const PREDICTED_RATING: &str = "predicted_rating";

choices! {
    pub enum RatingTag {
        Rating = "rating",
    }
}

/// A model that predicts ratings, as its file holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Model", deny_unknown_fields)]
pub struct RatingModel {
    pub format: u64,
    pub model: RatingTag,
    /// The column that the model predicts.
    pub target: String,
    /// The data that the model was trained on.
    pub source: RatingSource,
    pub method: Method,
    pub held_out_r2: f64,
    /// The keys of the metrics or columns that it reads.
    pub inputs: Vec<String>,
    /// The ends of the scale, which no prediction passes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<[f64; 2]>,
    pub formula: Formula,
}

/// A valid model's numbers are finite. `Eq` lets two `Arc`s of one model be compared by pointer alone.
impl Eq for RatingModel {}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RatingSource {
    pub rows: usize,
    pub levels: usize,
    pub players: usize,
}

impl RatingModel {
    pub const FORMAT: u64 = 1;

    pub fn to_ron(&self) -> String {
        pretty_ron(self, 3)
    }

    pub fn predict(&self, value_of: impl Fn(usize) -> f64) -> f64 {
        let prediction = self.formula.predict(value_of);
        self.scale.map_or(prediction, |[low, high]| prediction.max(low).min(high))
    }

    /// Rejects a loaded model that could not safely be evaluated.
    pub fn validate(self) -> Result<Arc<Self>, Problem> {
        if self.format > Self::FORMAT {
            return Err(Problem::NewerFormat { found: self.format, supported: Self::FORMAT });
        }
        if !self.scale.iter().flatten().chain([&self.held_out_r2]).all(|number| number.is_finite()) {
            return Err(Problem::Invalid("every number in a model must be finite".to_owned()));
        }
        self.formula.validate(self.inputs.len()).map_err(Problem::Invalid)?;
        Ok(self.into())
    }

    /// Returns a phrase such as "fitted to 120 ratings of 30 levels, with a held-out R² of 0.21".
    pub fn describe(&self) -> String {
        let RatingSource { rows, levels, .. } = self.source;
        let rows = if self.scale.is_some() { format!("{rows} ratings") } else { format!("{rows} rows") };
        format!("fitted to {rows} of {levels} levels, with a held-out R² of {:.2}", self.held_out_r2)
    }

    pub(super) fn metric(&self) -> Metric {
        Metric {
            key: PREDICTED_RATING.to_owned(),
            label: "Predicted rating".to_owned(),
            unit: if self.scale == Some([1.0, 6.0]) { "of 6".to_owned() } else { "points".to_owned() },
            help: format!(
                "The `{}` that a model expects from the measured metrics. It was {}.",
                self.target,
                self.describe()
            ),
            basis: Basis::Predicted,
        }
    }
}

/// A rating model, with the index of each of its inputs among a schema's metrics.
#[derive(Clone)]
pub(super) struct RatingPredictor {
    pub model: Arc<RatingModel>,
    metric_indices: Arc<[usize]>,
}

impl RatingPredictor {
    pub fn new(model: Arc<RatingModel>, schema: &Schema) -> Result<Self, Problem> {
        let index_of = |key: &String| {
            let found = schema
                .metrics
                .iter()
                .position(|metric| metric.basis == Basis::Measured && metric.key.to_lowercase() == *key);
            found.ok_or_else(|| {
                Problem::Invalid(format!(
                    "the rating model needs `{key}`, which is no measured metric of this {}",
                    schema.info.name
                ))
            })
        };
        Ok(Self { metric_indices: model.inputs.iter().map(index_of).collect::<Result<_, _>>()?, model })
    }

    pub fn predict(&self, metrics: &[f64]) -> f64 {
        let lacks_input = self.metric_indices.iter().any(|&index| metrics[index].is_nan());
        if lacks_input { f64::NAN } else { self.model.predict(|input| metrics[self.metric_indices[input]]) }
    }
}

impl Recipe {
    #[doc(hidden)]
    pub fn rating_model(&self) -> Option<&Arc<RatingModel>> {
        self.rater.as_ref().map(|rater| &rater.model)
    }

    /// Sets or removes the model behind the metric `predicted_rating`. On an error the recipe is unchanged.
    #[doc(hidden)]
    pub fn set_rating_model(&mut self, model: Option<Arc<RatingModel>>) -> Result<(), Error> {
        self.rebuild(self.inputs().clone(), model)
    }
}
