use levelwright_core::{Cancel, Stream};

use crate::stats::{Summary, correlation, r_squared};
use crate::*;

fn noise(columns: usize, rows: usize) -> Vec<Vec<f32>> {
    let mut stream = Stream::new(5);
    (0..columns).map(|_| (0..rows).map(|_| (stream.unit() * 100.0) as f32).collect()).collect()
}

fn fit(learner: Learner, columns: &[Vec<f32>], targets: Targets) -> Vec<Tree> {
    learner.fit(&Binned::of(columns), targets, &(0..columns[0].len() as u32).collect::<Vec<_>>(), &Cancel::default())
}

fn accuracy(learner: Learner, columns: &[Vec<f32>], labels: &[u8], groups: &[u32]) -> f64 {
    let targets = Targets::Classes { labels, count: 2 };
    let predicted: Vec<[f64; 2]> = held_out(learner, &Binned::of(columns), targets, groups, &Cancel::default());
    predicted.iter().zip(labels).filter(|(odds, label)| odds[usize::from(**label)] > 0.5).count() as f64
        / labels.len() as f64
}

#[test]
fn a_small_tree_is_as_worked_out_on_paper() {
    let columns = [(1..=12).map(|value| value as f32).collect(), vec![7.0; 12]];
    let trees =
        fit(Learner::Tree, &columns, Targets::Classes { labels: &[0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1], count: 2 });
    assert_eq!(mean_prediction(&trees, |_| 4.0), [5.0 / 6.0, 1.0 / 6.0]);
    assert_eq!(mean_prediction(&trees, |_| 4.5), [0.1, 0.9]);
    assert_eq!(Learner::importance(&trees, 2), [100.0, 0.0]);
}

#[test]
fn a_rule_that_needs_two_inputs_together_is_found() {
    let columns = noise(4, 3000);
    let labels: Vec<u8> = (0..3000).map(|row| u8::from((columns[1][row] > 40.0) != (columns[3][row] > 70.0))).collect();
    for learner in [Learner::Tree, Learner::Forest] {
        assert!(accuracy(learner, &columns, &labels, &(0..3000).collect::<Vec<_>>()) > 0.97, "{learner:?}");
    }
    let path = fit(Learner::Tree, &columns, Targets::Classes { labels: &labels, count: 2 })[0].path(|_| 90.0);
    assert!(path.iter().all(|&(input, span)| (span.low - [0.0, 40.0, 0.0, 70.0][input]).abs() < 1.0), "{path:?}");
}

#[test]
fn regression_follows_a_curve_and_a_forest_does_better_than_its_tree() {
    let (columns, mut stream) = (noise(3, 2000), Stream::new(1));
    let curve = |row: usize| f64::from(columns[0][row] * columns[1][row]) / 100.0;
    let numbers: Vec<f64> = (0..2000).map(|row| curve(row) + f64::from(stream.signed()) * 15.0).collect();
    let [tree, forest] = [Learner::Tree, Learner::Forest].map(|learner| {
        let groups: Vec<u32> = (0..2000).collect();
        let predicted: Vec<[f64; 1]> =
            held_out(learner, &Binned::of(&columns), Targets::Numbers(&numbers), &groups, &Cancel::default());
        r_squared(&numbers, predicted.into_iter().flatten())
    });
    // The noise alone caps it at 486 / (486 + 75).
    assert!(tree > 0.75 && forest > tree && forest < 0.88, "{tree} {forest}");
}

#[test]
fn copies_of_a_row_look_like_skill_unless_they_are_held_out_together() {
    let columns: Vec<Vec<f32>> = noise(5, 120).into_iter().map(|column| column.repeat(20)).collect();
    let mut stream = Stream::new(2);
    let labels = (0..120).map(|_| stream.below(2) as u8).collect::<Vec<_>>().repeat(20);
    assert!(accuracy(Learner::Tree, &columns, &labels, &(0..2400).collect::<Vec<_>>()) > 0.9);
    assert!(accuracy(Learner::Tree, &columns, &labels, &(0..2400).map(|row| row % 120).collect::<Vec<_>>()) < 0.62);
}

#[test]
fn quantiles_and_ranks_skip_what_is_not_finite() {
    let summary = Summary::of([4.0, f64::NAN, 1.0, 2.0, f64::INFINITY, 3.0]);
    assert_eq!([0.0, 0.25, 0.5, 1.0].map(|share| summary.quantile(share).unwrap()), [1.0, 1.75, 2.5, 4.0]);
    assert_eq!((summary.share_below(3.0), summary.rank_of(3.0)), (0.5, 0.625));
    assert_eq!(Summary::of([f64::NAN]).quantile(0.5), None);
}

#[test]
fn the_correlation_of_anscombes_first_set_is_as_published() {
    let across = [10.0, 8.0, 13.0, 9.0, 11.0, 14.0, 6.0, 4.0, 12.0, 7.0, 5.0];
    let up = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68];
    assert!((correlation(across.into_iter().zip(up).map(<[f64; 2]>::from)).unwrap() - 0.816).abs() < 0.001);
    assert_eq!(correlation(across.map(|value| [value, 0.1])), None);
}
