//! The metrics that a recipe's models and formulas derive from the measured ones, and the one way to read any metric of a level.

use levelwright_core::{Basis, Metric, Value};
use levelwright_shooter::director::Prediction;

use crate::formulas::Readings;
use crate::{Kind, Level, PREDICTED_RATING, RatingModel, Recipe};

/// The derived metrics of a recipe with this rating model. They follow the measured ones in its schema.
pub(crate) fn declare_derived(kind: Kind, rating: Option<&RatingModel>) -> Vec<Metric> {
    Prediction::metrics().filter(|_| kind.info().is_directed).chain(rating.map(RatingModel::metric)).collect()
}

impl Recipe {
    /// Adds the derived metrics to the measured ones of content that `values` have just built.
    pub(crate) fn append_derived(&self, values: &[Value], metrics: &mut Vec<f64>) {
        let formulas = self.generator.formulas();
        let completed = if self.formulas().metrics.is_empty() { Vec::new() } else { self.completed(values) };
        let formula_values =
            |basis, metrics: &[f64]| formulas.values_of(basis, &BuiltReadings { values: &completed, metrics });
        metrics.extend(formula_values(Basis::Measured, metrics));
        let prediction = self.predictor.as_ref().map(|predictor| predictor.predict(values, metrics));
        metrics.extend(prediction.into_iter().flat_map(|prediction| prediction.0));
        metrics.extend(self.rater.as_ref().map(|rater| rater.predict(metrics)));
        metrics.extend(formula_values(Basis::Predicted, metrics));
    }

    /// Reads a metric of any level. A derived one comes from this recipe's models, whichever recipe built the level.
    #[doc(hidden)]
    pub fn metric_of(&self, level: &Level, key: &str) -> Option<f64> {
        let value = if let Some(class) = Prediction::KEYS.iter().position(|&known| known == key) {
            self.director()?.predict(level).ok()?.0[class]
        } else if key == PREDICTED_RATING {
            let measured = self.schema().metrics.iter().take_while(|metric| metric.basis == Basis::Measured);
            let measured = measured.map(|metric| self.metric_of(level, &metric.key).unwrap_or(f64::NAN));
            self.rater.as_ref()?.predict(&measured.collect::<Vec<_>>())
        } else {
            self.formula_metric(level, key).or_else(|| level.metric(key)).or_else(|| level.content.metric(key))?
        };
        value.is_finite().then_some(value)
    }

    /// Recomputes a level's derived metrics from its content, which its parameters no longer describe after an edit.
    pub(crate) fn derive_metrics(&self, level: &mut Level) {
        let is_formula = |key: &str| self.formulas().metrics.iter().any(|metric| metric.name == key);
        level.metrics = level.metrics.map_with_key(|key, &stored| {
            self.metric_of(level, key).unwrap_or(if is_formula(key) { f64::NAN } else { stored })
        });
    }
}

/// What the formulas read of a level that is being built.
struct BuiltReadings<'a> {
    values: &'a [Value],
    metrics: &'a [f64],
}

impl Readings for BuiltReadings<'_> {
    fn param(&self, index: usize) -> f64 {
        self.values[index].as_f64()
    }

    fn metric(&self, index: usize) -> f64 {
        self.metrics[index]
    }

    fn mean(&self, _: &[usize], _: usize) -> f64 {
        f64::NAN
    }
}
