//! The parameters and metrics of a kind with given inputs.

use std::sync::Arc;

use super::declare::Collector;
use super::{
    Basis, Bots, Generator, KindInfo, Metric, Named, Param, ParamValue, PlayInfo, Problem, Tables, Value, find_name,
};

/// A stage of building. Changing a later one never changes an earlier one.
#[derive(Debug)]
pub struct Layer {
    pub key: &'static str,
    pub label: &'static str,
}

#[derive(Clone, Debug)]
pub struct PlayedFormula {
    pub metric: Metric,
    /// The bots whose plays the formula reads.
    pub bots: Vec<usize>,
}

#[derive(Debug)]
pub struct Schema {
    pub info: &'static KindInfo,
    pub params: Vec<Param>,
    /// The measured metrics, followed by the predicted ones. Each group ends with the designer's formulas over it.
    pub metrics: Vec<Metric>,
    /// The designer's formulas that need the bots' plays. A level does not hold these.
    pub played_formulas: Vec<PlayedFormula>,
    /// The number of draws that may break the designer's rules before a reroll gives up.
    pub rule_attempts: usize,
    /// This is `None` for a kind that is not played.
    pub play: Option<PlayInfo>,
    /// The kind's own game, if a simulator has taken its place in `play`.
    replaced_play: Option<PlayInfo>,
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
            played_formulas: Vec::new(),
            rule_attempts: G::INFO.plot_sample as usize,
            replaced_play: None,
            play: generator.bots().map(Bots::info),
        }
    }

    /// Adds a measured or a predicted metric after the others of its basis.
    pub fn add_metric(&mut self, metric: Metric) {
        let is_earlier = |other: &Metric| other.basis == Basis::Measured || metric.basis != Basis::Measured;
        self.metrics.insert(self.metrics.partition_point(is_earlier), metric);
        self.metric_keys = self.metrics.iter().map(|metric| metric.key.clone()).collect();
    }

    /// Returns the bot-played metrics that plots show: the headlines of all the bots, and then the designer's formulas.
    pub fn shown_played_metrics(&self) -> impl Iterator<Item = Metric> {
        let formulas = self.played_formulas.iter().map(|formula| formula.metric.clone());
        self.play.iter().flat_map(PlayInfo::headline_metrics).chain(formulas)
    }

    /// Puts a simulator's players and results in place of the kind's own.
    pub fn use_simulator(&mut self, play: PlayInfo) {
        self.replaced_play = self.play.replace(play);
    }

    /// Describes the kind's own game, which people and campaigns play even if the recipe has a simulator.
    pub fn own_play(&self) -> Option<&PlayInfo> {
        self.replaced_play.as_ref().or(self.play.as_ref())
    }

    /// Returns the keys of the two metrics to show first: the kind's own choice, or else the first that there are.
    pub fn map_axes(&self) -> [String; 2] {
        if !self.info.map_axes[0].is_empty() {
            return self.info.map_axes.map(str::to_owned);
        }
        let mut keys = self.metrics.iter().cloned().chain(self.shown_played_metrics()).map(|metric| metric.key);
        let across = keys.next().unwrap_or_default();
        [across.clone(), keys.next().unwrap_or(across)]
    }

    pub fn find_param(&self, key: &str) -> Result<usize, Problem> {
        find_name("parameter", key, self.param_keys.iter().map(String::as_str))
    }

    pub fn played(&self) -> Result<&PlayInfo, Problem> {
        self.play.as_ref().ok_or_else(|| self.not_played())
    }

    pub fn not_played(&self) -> Problem {
        Problem::Invalid(match self.info.presets {
            [] => "the program has no players for its own levels".to_owned(),
            _ => format!("a {} is not a level that bots can play", self.info.name),
        })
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
