//! A metric's name and values as the designer reads them.

use levelwright_core::{Metric, rounded};

/// Appends the metric's unit, as in "41%" or "38 steps".
pub(crate) fn with_unit(text: &str, metric: &Metric) -> String {
    if matches!(&*metric.unit, "%" | "") { format!("{text}{}", metric.unit) } else { format!("{text} {}", metric.unit) }
}

/// Returns the metric's label with its unit, such as "Path (steps)".
pub(crate) fn titled(metric: &Metric) -> String {
    let says_its_unit = metric.unit.is_empty()
        || metric.label.split(" (").next().is_some_and(|name| name.eq_ignore_ascii_case(&metric.unit));
    if says_its_unit { metric.label.clone() } else { format!("{} ({})", metric.label, metric.unit) }
}

pub(crate) fn reading(value: f64, metric: &Metric) -> String {
    match metric.unit.as_str() {
        "yes or no" if value == 0.0 => "no".to_owned(),
        "yes or no" if value == 1.0 => "yes".to_owned(),
        _ => with_unit(&rounded(value), metric),
    }
}
