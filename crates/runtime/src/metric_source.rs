//! Where each of a recipe's metrics comes from, whether it is measured, predicted or bot-played.

use levelwright_core::{Metric, PlayInfo, PlayedMean, Schema};

use crate::{Level, Recipe};

/// A metric, with what it takes to read it from a level.
#[derive(Clone, Debug)]
pub struct MetricSource {
    pub metric: Metric,
    /// The indices of the bots whose plays the metric needs.
    pub bots: Vec<usize>,
    reading: Reading,
}

#[derive(Clone, Copy, Debug)]
enum Reading {
    /// This holds an index into the level's own metrics.
    Own(usize),
    /// This holds the index of the column of results whose mean the metric is.
    Mean(usize),
    /// This holds an index into the schema's played formulas.
    Formula(usize),
}

impl MetricSource {
    /// Lists every metric that can be asked for.
    pub fn all(schema: &Schema) -> Vec<Self> {
        let own = schema.metrics.iter().enumerate().map(|(index, metric)| Self {
            metric: metric.clone(),
            bots: Vec::new(),
            reading: Reading::Own(index),
        });
        let formulas = schema.played_formulas.iter().enumerate().map(|(index, formula)| Self {
            metric: formula.metric.clone(),
            bots: formula.bots.clone(),
            reading: Reading::Formula(index),
        });
        let means = schema.play.iter().flat_map(PlayInfo::means);
        let means =
            means.map(|PlayedMean { metric, bots, column }| Self { metric, bots, reading: Reading::Mean(column) });
        own.chain(formulas).chain(means).collect()
    }

    /// Returns the index of the column of results that the metric is the mean of, if it is one.
    pub fn column(&self) -> Option<usize> {
        if let Reading::Mean(column) = self.reading { Some(column) } else { None }
    }

    /// Whether the metric is a mean over all the bots, so that it can stand for whichever are asked for.
    pub fn is_of_any_bot(&self) -> bool {
        self.column().is_some() && self.metric.key.split_once('.').is_some_and(|(who, _)| who == PlayInfo::ALL_BOTS)
    }

    /// Reads the metric, which is NaN if the level lacks it. `mean` gives the mean of a column over some bots' plays.
    pub fn read(&self, recipe: &Recipe, level: &Level, mean: impl Fn(&[usize], usize) -> f64) -> f64 {
        let key = &self.metric.key;
        let value = match self.reading {
            Reading::Own(index) => {
                level.metrics.get_with_hint(index, key).copied().or_else(|| recipe.metric_of(level, key))
            }
            Reading::Mean(column) => Some(mean(&self.bots, column)),
            Reading::Formula(index) => recipe.played_formulas(level, mean).get(index).copied(),
        };
        value.unwrap_or(f64::NAN)
    }
}
