use levelwright_core::{Span, Stream};

use super::lever::round_within;
use super::ratios::Ratios;
use super::{ERROR_RATE, Estimate, Verdict};

/// Skewed noise with a mean of 1, as the damage of a play has.
fn luck(stream: &mut Stream) -> f64 {
    0.5 - 0.5 * libm::log(1.0 - stream.unit())
}

#[test]
fn rows_of_equal_strength_under_their_own_luck_are_told_apart_no_more_often_than_the_error_rate() {
    const TABLES: usize = 2000;
    let mut stream = Stream::new(0);
    for true_ratios in [[1.0; 7], [0.5, 0.95, 1.0, 1.0, 1.0, 1.05, 2.0], [0.3, 0.5, 0.8, 1.0, 1.25, 1.6, 2.0]] {
        let mut has_a_miss = || {
            let hardness: Vec<f64> = (0..24).map(|_| luck(&mut stream)).collect();
            let rows =
                true_ratios.map(|ratio| hardness.iter().map(|hardness| ratio * hardness * luck(&mut stream)).collect());
            let found = Ratios::of(&rows, &[0, 1, 2, 3, 4, 5, 6], ERROR_RATE / rows.len() as f64).unwrap();
            found.ratios.iter().zip(true_ratios).any(|(found, ratio)| (found.value - ratio).abs() > found.margin)
        };
        let misses = (0..TABLES).filter(|_| has_a_miss()).count() as f64 / TABLES as f64;
        assert!(misses > 0.0 && misses <= ERROR_RATE, "{true_ratios:?}: {misses}");
    }
}

#[test]
fn the_median_is_of_the_rows_that_do_something_however_noisy_they_are() {
    let median = |rows: &[[f64; 2]]| {
        Ratios::of(&rows.iter().map(|row| row.to_vec()).collect::<Vec<_>>(), &[0, 1, 2, 3, 4], 0.01).unwrap().median
    };
    assert_eq!(median(&[[0.0, 2.0], [0.0, 4.0], [0.0, 6.0], [9.0, 9.0], [900.0, 900.0]]), 3.0);
    assert_eq!(median(&[[0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [4.0, 4.0], [6.0, 6.0]]), 5.0);
}

#[test]
fn a_verdict_needs_its_whole_interval() {
    for (value, margin, verdict) in [
        (2.0, 0.7, Verdict::Dominant),
        (2.0, 0.8, Verdict::TooClose),
        (1.0, 0.19, Verdict::Fair),
        (1.0, 0.21, Verdict::TooClose),
        (0.5, 0.29, Verdict::Weak),
        (0.05, 0.05, Verdict::NeverMatters),
        (0.05, 0.2, Verdict::Weak),
    ] {
        assert_eq!(Verdict::of(Estimate { value, margin }), verdict, "{value} ± {margin}");
    }
}

#[test]
fn numbers_are_rounded_as_a_designer_would_write_them() {
    let any = Span::at_least(0.0);
    for (number, bounds, is_whole, round) in [
        (843.2, any, false, 840.0),
        (1234.0, any, true, 1250.0),
        (12.3, any, false, 12.5),
        (12.3, any, true, 12.0),
        (0.0731, any, false, 0.073),
        (0.302, any, false, 0.3),
        (98.9, Span::new(0.0, 98.95), false, 98.0),
        (0.953, Span::new(0.952, 0.954), false, 0.953),
    ] {
        assert_eq!(round_within(number, bounds, is_whole), round);
    }
}
