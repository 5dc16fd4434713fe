//! Picks the levels that show a tuned recipe: typical ones, and those that go furthest from what it made before.

use levelwright_core::{Basis, Metric, Schema, rounded};
use levelwright_learn::stats::Summary;

use super::measure::MeasuredLevel;

const TYPICAL_COUNT: usize = 2;
const EXTREME_COUNT: usize = 4;

#[derive(Clone, Debug)]
pub struct ExampleLevel {
    pub seed: u32,
    /// This is `None` for a typical level.
    pub extreme: Option<Extreme>,
}

/// The highest or the lowest value of a metric among the tuned levels.
#[derive(Clone, Debug)]
pub struct Extreme {
    pub metric: Metric,
    pub is_highest: bool,
    pub value: f64,
    /// The same extreme among the levels before tuning.
    pub before: f64,
}

impl ExampleLevel {
    /// Says why the level was picked, as in "highest enemies: 21, against 12 before".
    pub fn describe(&self) -> String {
        self.extreme.as_ref().map_or("typical".to_owned(), |Extreme { metric, is_highest, value, before }| {
            let end = if *is_highest { "highest" } else { "lowest" };
            let [value, before] = [*value, *before].map(rounded);
            let against = if value == before { "as".to_owned() } else { format!("against {before}") };
            format!("{end} {}: {value}, {against} before", metric.label.to_lowercase())
        })
    }
}

pub(super) fn pick_examples(schema: &Schema, before: &[MeasuredLevel], after: &[MeasuredLevel]) -> Vec<ExampleLevel> {
    let measured = || schema.metrics.iter().enumerate().filter(|(_, metric)| metric.basis == Basis::Measured);
    let summary = |levels: &[MeasuredLevel], index: usize| Summary::of(levels.iter().map(|level| level.metrics[index]));

    let mut extremes: Vec<(f64, u32, Extreme)> = Vec::new();
    for (index, metric) in measured() {
        let (old, new) = (summary(before, index), summary(after, index));
        let spread = [&old, &new].into_iter().filter_map(Summary::deviation).find(|&spread| spread > 0.0);
        let end = |is_highest: bool| {
            let share = f64::from(is_highest);
            let (value, was) = (new.quantile(share)?, old.quantile(share)?);
            let seed = after.iter().find(|level| level.metrics[index] == value)?.seed;
            let beyond = if is_highest { value - was } else { was - value } / spread?;
            Some((beyond, seed, Extreme { metric: metric.clone(), is_highest, value, before: was }))
        };
        extremes.extend([true, false].into_iter().filter_map(end));
    }
    extremes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut picked: Vec<ExampleLevel> = Vec::new();
    for (_, seed, extreme) in extremes {
        if picked.len() < EXTREME_COUNT && picked.iter().all(|other| other.seed != seed) {
            picked.push(ExampleLevel { seed, extreme: Some(extreme) });
        }
    }

    // A level is typical if it ranks near the middle on every metric.
    let summaries: Vec<(usize, Summary)> = measured().map(|(index, _)| (index, summary(after, index))).collect();
    let oddity = |level: &MeasuredLevel| -> f64 {
        summaries.iter().map(|(index, summary)| (summary.rank_of(level.metrics[*index]) - 0.5).abs()).sum()
    };
    let others = after.iter().filter(|level| picked.iter().all(|other| other.seed != level.seed));
    let mut typical: Vec<(f64, u32)> = others.map(|level| (oddity(level), level.seed)).collect();
    typical.sort_by(|a, b| a.0.total_cmp(&b.0));
    let typical = typical.into_iter().take(TYPICAL_COUNT).map(|(_, seed)| ExampleLevel { seed, extreme: None });
    typical.chain(picked).collect()
}
