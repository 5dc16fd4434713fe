//! The parameters and metrics of a kind with given inputs.

use std::sync::Arc;

use super::declare::Collector;
use super::{Bots, Generator, KindInfo, Metric, Named, Param, ParamValue, PlayInfo, Problem, Tables, Value, find_name};

/// A stage of building. Changing a later one never changes an earlier one.
#[derive(Debug)]
pub struct Layer {
    pub key: &'static str,
    pub label: &'static str,
}

#[derive(Debug)]
pub struct Schema {
    pub info: &'static KindInfo,
    pub params: Vec<Param>,
    /// The measured metrics, followed by the predicted ones.
    pub metrics: Vec<Metric>,
    /// This is `None` for a kind that is not played.
    pub play: Option<PlayInfo>,
    /// The generator's [advice](Generator::advice) about probable mistakes in its inputs.
    pub advice: Vec<String>,
    param_keys: Arc<[String]>,
    metric_keys: Arc<[String]>,
}

impl Schema {
    pub fn of<G: Generator>(generator: &G, tables: &Tables, predicted: impl Iterator<Item = Metric>) -> Self {
        let params = Collector::collect(tables, |source| generator.params(source));
        let metrics: Vec<Metric> = generator.metrics().into_iter().chain(predicted).collect();
        Self {
            info: G::INFO,
            param_keys: params.iter().map(|param| param.key.clone()).collect(),
            metric_keys: metrics.iter().map(|metric| metric.key.clone()).collect(),
            params,
            advice: generator.advice(tables),
            metrics,
            play: generator.bots().map(Bots::info),
        }
    }

    pub fn find_param(&self, key: &str) -> Result<usize, Problem> {
        find_name("parameter", key, self.param_keys.iter().map(String::as_str))
    }

    pub fn played(&self) -> Result<&PlayInfo, Problem> {
        self.play.as_ref().ok_or_else(|| self.not_played())
    }

    pub fn not_played(&self) -> Problem {
        Problem::Invalid(format!("a {} is not a level that bots can play", self.info.name))
    }

    pub fn find_layer(&self, key: &str) -> Result<usize, Problem> {
        find_name("layer", key, self.info.layers.iter().map(|layer| layer.key))
    }

    pub fn name_values(&self, values: &[Value]) -> Named<ParamValue> {
        let written = self.params.iter().zip(values).map(|(param, &value)| param.write(value));
        Named::new(self.param_keys.clone(), written.collect())
    }

    pub fn name_metrics(&self, metrics: Vec<f64>) -> Named<f64> {
        Named::new(self.metric_keys.clone(), metrics)
    }
}
