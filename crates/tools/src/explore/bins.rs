//! Histogram bins of equal width with round edges, which cover every finite value of a series.

use levelwright_core::{Span, rounded};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bins {
    /// Bin `n` starts at `(first + n) × width`.
    first: f64,
    width: f64,
    count: usize,
    /// Whether the values are whole numbers, so that a bin is a set of them.
    whole: bool,
}

impl Bins {
    /// Fits at most `most` bins, which must be 2 or more. Returns `None` if no value is finite.
    pub fn covering(values: &[f64], most: usize) -> Option<Self> {
        let mut finite = values.iter().copied().filter(|value| value.is_finite());
        let whole = finite.clone().all(|value| value.fract() == 0.0);
        let start = finite.next()?;
        let span = finite.fold(Span::new(start, start), Span::including);
        let rough = if span.width() > 0.0 { span.width() } else { span.low.abs() } / most as f64;
        let least = if whole { 1.0 } else { 1e-9 };
        let rough = if whole && span.width() == 0.0 { least } else { rough.max(least) };
        let decade = libm::pow(10.0, libm::log10(rough).floor());
        let widths = [1.0, 2.0, 2.5, 3.0, 4.0, 5.0, 10.0, 20.0, 50.0].map(|step| step * decade);
        widths.into_iter().filter(|width| !whole || width.fract() == 0.0).find_map(|width| {
            let first = (span.low / width).floor();
            let count = ((span.high / width).floor() - first) as usize + 1;
            (count <= most).then_some(Self { first, width, count, whole })
        })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn index_of(&self, value: f64) -> Option<usize> {
        let index = (value / self.width).floor() - self.first;
        (0.0..self.count as f64).contains(&index).then_some(index as usize)
    }

    /// Returns a bin's extent on an axis. Bins of whole numbers shift by a half, so that each number is centred.
    pub fn drawn(&self, index: usize) -> Span {
        let low = self.start(index) - if self.whole { 0.5 } else { 0.0 };
        Span::new(low, low + self.width)
    }

    pub fn drawn_extent(&self) -> Span {
        Span::new(self.drawn(0).low, self.drawn(self.count - 1).high)
    }

    /// Formats the values that a bin holds, as in "3", "10–14" or "0.5–0.75".
    pub fn describe(&self, index: usize) -> String {
        let low = self.start(index);
        let high = low + self.width - if self.whole { 1.0 } else { 0.0 };
        if low == high { rounded(low) } else { format!("{}–{}", rounded(low), rounded(high)) }
    }

    /// Rounds `value` to a power of ten that is no wider than a bin.
    pub fn snapped(&self, value: f64) -> f64 {
        let steps = if self.whole { 1.0 } else { libm::pow(10.0, -libm::log10(self.width / 2.0).floor()) };
        (value * steps).round() / steps + 0.0
    }

    fn start(&self, index: usize) -> f64 {
        (self.first + index as f64) * self.width
    }
}

#[cfg(test)]
mod tests {
    use levelwright_core::Stream;

    use super::*;

    #[test]
    fn every_finite_value_has_a_bin_that_is_drawn_round_it() {
        let mut stream = Stream::new(3);
        for case in 0..2000 {
            let (scale, shift) = (libm::pow(10.0, stream.unit() * 12.0 - 5.0), stream.unit() * 4.0 - 2.0);
            let values: Vec<f64> = (0..=case % 7).map(|_| (stream.unit() + shift) * scale).collect();
            let values: Vec<f64> =
                values.into_iter().map(|value| if case % 2 == 0 { value.round() } else { value }).collect();
            let bins = Bins::covering(&values, 2 + case % 30).unwrap();
            assert!(bins.count() <= 2 + case % 30);
            for value in values {
                let drawn = bins.drawn(bins.index_of(value).unwrap());
                assert!((drawn.clamp(value) - value).abs() <= scale * 1e-9, "{value} in {drawn:?}");
            }
        }
    }

    #[test]
    fn empty_constant_and_non_finite_series_are_binned_sensibly() {
        assert_eq!(Bins::covering(&[], 10), None);
        assert_eq!(Bins::covering(&[f64::NAN, f64::INFINITY], 10), None);
        let constant = Bins::covering(&[700.0, 700.0], 10).unwrap();
        assert_eq!((constant.count(), constant.describe(0).as_str()), (1, "700"));
        let gappy = Bins::covering(&[1.0, f64::NAN, 3.0], 10).unwrap();
        assert_eq!([1.0, f64::NAN, 3.0, 4.0].map(|value| gappy.index_of(value)), [Some(0), None, Some(2), None]);
    }
}
