//! A metric's name and values as the designer reads them.

use levelwright_core::{Metric, rounded};

/// Whether a metric is a share of 1, which people read as a percentage.
pub(crate) fn is_share(metric: &Metric) -> bool {
    matches!(&*metric.unit, "of 1" | "share")
}

/// Returns the unit to write after a [`number`].
pub(crate) fn shown_unit(metric: &Metric) -> &str {
    if is_share(metric) { "" } else { &metric.unit }
}

/// Formats a value without its unit, and a share as a percentage.
pub(crate) fn number(value: f64, metric: &Metric) -> String {
    if is_share(metric) { percentage(value) } else { rounded(value) }
}

/// Reads a typed value. A share is typed as it is shown, in percent, with or without the sign.
pub(crate) fn parse(typed: &str, metric: &Metric) -> Option<f64> {
    let number: f64 = typed.trim().trim_end_matches('%').trim_end().parse().ok()?;
    Some(if is_share(metric) { number / 100.0 } else { number }).filter(|value| value.is_finite())
}

pub(crate) fn percentage(share: f64) -> String {
    format!("{}%", rounded(100.0 * share))
}

/// Appends the metric's unit, as in "41%" or "38 steps".
pub(crate) fn with_unit(text: &str, metric: &Metric) -> String {
    match shown_unit(metric) {
        unit @ ("%" | "") => format!("{text}{unit}"),
        unit => format!("{text} {unit}"),
    }
}

/// Returns the metric's label with its unit, such as "Path (steps)".
pub(crate) fn titled(metric: &Metric) -> String {
    let unit = shown_unit(metric);
    let says_its_unit =
        unit.is_empty() || metric.label.split(" (").next().is_some_and(|name| name.eq_ignore_ascii_case(unit));
    if says_its_unit { metric.label.clone() } else { format!("{} ({unit})", metric.label) }
}

pub(crate) fn reading(value: f64, metric: &Metric) -> String {
    match metric.unit.as_str() {
        "yes or no" if value == 0.0 => "no".to_owned(),
        "yes or no" if value == 1.0 => "yes".to_owned(),
        _ => with_unit(&number(value, metric), metric),
    }
}
