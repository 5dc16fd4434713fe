//! Moves a cell toward one of its bounds, in round numbers.

use levelwright_core::{Param, Range, Span};

/// Moves a cell by `share` of the way to its upper bound, or to its lower bound if `share` is negative. Positive
/// values move by a factor, so a cell that holds a range keeps its proportions.
pub(super) fn stepped(param: &Param, cell: Span, bounds: Span, share: f64) -> Range {
    let [low, high] = [cell.low, cell.high].map(|end| bounds.clamp(end));
    let (from, bound) = if share > 0.0 { (high, bounds.high) } else { (low, bounds.low) };
    let is_scaled = from > 0.0 && bound > 0.0;
    let to = if is_scaled { from * libm::pow(bound / from, share.abs()) } else { from + share.abs() * (bound - from) };
    // A whole number moves by at least one, or small ones would never move.
    let to = if param.domain.is_whole() && (to - from).abs() < 1.0 { bounds.clamp(from + share.signum()) } else { to };
    let moved = |end: f64| if is_scaled { end * to / from } else { end + to - from };
    round_range(param, Span::new(moved(low), moved(high)), bounds)
}

pub(super) fn round_range(param: &Param, span: Span, bounds: Span) -> Range {
    let [low, high] = [span.low, span.high].map(|end| round_number(param, end, bounds));
    Range::between(low.min(high), high)
}

/// Rounds to two significant digits, or to more if the bounds would otherwise hold fewer than ten values.
fn round_number(param: &Param, number: f64, bounds: Span) -> f64 {
    let size = if number == 0.0 { bounds.width() } else { number.abs().min(bounds.width()) };
    let decimals = (1.0 - libm::log10(size).floor()).clamp(-9.0, if param.domain.is_whole() { 0.0 } else { 4.0 });
    let scale = libm::pow(10.0, decimals.abs());
    let rounded = if decimals < 0.0 { (number / scale).round() * scale } else { (number * scale).round() / scale };
    bounds.clamp(rounded) + 0.0
}
