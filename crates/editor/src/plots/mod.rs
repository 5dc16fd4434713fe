//! Plots of many levels of the open recipe, with the level on screen marked.

pub(crate) mod chart;
pub(crate) mod figure;
mod histograms;
mod range_map;
mod sampler;
mod scatter;

pub(crate) use histograms::ui as histograms_ui;
use levelwright_core::{Metric, rounded};
pub(crate) use range_map::RangeMap;
pub(crate) use sampler::{Sampler, progress_ui};
pub(crate) use scatter::ui as scatter_ui;

/// "41%" or "38 steps".
fn with_unit(text: &str, metric: &Metric) -> String {
    if metric.unit == "%" { format!("{text}%") } else { format!("{text} {}", metric.unit) }
}

/// "Path (steps)"
pub(crate) fn titled(metric: &Metric) -> String {
    let says_its_unit = metric.label.eq_ignore_ascii_case(metric.unit);
    if says_its_unit { metric.label.clone() } else { format!("{} ({})", metric.label, metric.unit) }
}

pub(crate) fn reading(value: f64, metric: &Metric) -> String {
    match metric.unit {
        "yes or no" if value == 0.0 => "no".to_owned(),
        "yes or no" if value == 1.0 => "yes".to_owned(),
        _ => with_unit(&rounded(value), metric),
    }
}

fn levels(count: usize) -> String {
    super::widgets::counted(count, "level")
}

/// The seed that a click on `seeds` opens: each click goes on to the next.
fn next_seed(seeds: &[u32], shown: u32) -> Option<u32> {
    let next = seeds.iter().position(|&seed| seed == shown).map_or(0, |place| place + 1);
    seeds.get(next).or(seeds.first()).copied()
}
