//! k-means on standardised columns: a k-means++ start, then Lloyd's rounds.

use levelwright_core::{Cancel, Stream};
use rayon::prelude::*;

const MAX_ROUNDS: usize = 60;

pub struct Clusters {
    /// The mean of each column, and the factor that scales a difference from that mean to a z-score.
    scalings: Vec<(f64, f64)>,
    centres: Vec<Vec<f64>>,
}

fn squared_distance(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum()
}

impl Clusters {
    /// Finds `wanted` clusters, or fewer if there are fewer distinct rows.
    pub fn fit(rows: &[&[f64]], wanted: usize, cancel: &Cancel) -> Self {
        let standard = |column: usize| {
            let present = || rows.iter().map(|row| row[column]).filter(|value| !value.is_nan());
            let mean = |of: &dyn Fn(f64) -> f64| present().map(of).sum::<f64>() / present().count().max(1) as f64;
            let centre = mean(&|value| value);
            let deviation = mean(&|value| (value - centre) * (value - centre)).sqrt();
            (centre, if deviation > 1e-9 * centre.abs() { 1.0 / deviation } else { 0.0 })
        };
        let mut clusters = Self {
            scalings: (0..rows.first().map_or(0, |row| row.len())).map(standard).collect(),
            centres: Vec::new(),
        };
        let points: Vec<Vec<f64>> = rows.iter().map(|row| clusters.standardised(row)).collect();

        let (mut stream, mut distances) = (Stream::new(0), vec![1e30; points.len()]);
        while clusters.centres.len() < wanted
            && let Some(next) = stream.weighted(distances.iter().copied())
        {
            distances
                .iter_mut()
                .zip(&points)
                .for_each(|(known, point)| *known = squared_distance(point, &points[next]).min(*known));
            clusters.centres.push(points[next].clone());
        }
        for _ in (0..MAX_ROUNDS).take_while(|_| !cancel.is_cancelled()) {
            let mut sums = vec![(0.0, vec![0.0; clusters.scalings.len()]); clusters.centres.len()];
            for (point, (cluster, _)) in points.iter().zip(clusters.assign(&points)) {
                sums[cluster].0 += 1.0;
                sums[cluster].1.iter_mut().zip(point).for_each(|(sum, value)| *sum += value);
            }
            let means = sums.into_iter().map(|(count, sums)| sums.into_iter().map(|sum| sum / count).collect());
            let before = std::mem::replace(&mut clusters.centres, means.collect());
            // A round that would leave a centre with no row is not taken.
            let mut is_empty = vec![true; before.len()];
            clusters.assign(&points).into_iter().for_each(|(cluster, _)| is_empty[cluster] = false);
            if is_empty.contains(&true) || before == clusters.centres {
                clusters.centres = before;
                break;
            }
        }
        clusters
    }

    pub fn count(&self) -> usize {
        self.centres.len()
    }

    /// Returns the cluster that a row belongs to, and the row's squared distance from that cluster's centre.
    pub fn place(&self, row: &[f64]) -> (usize, f64) {
        self.nearest(&self.standardised(row))
    }

    fn standardised(&self, row: &[f64]) -> Vec<f64> {
        // A missing value counts as the mean.
        row.iter()
            .zip(&self.scalings)
            .map(|(value, (centre, scale))| if value.is_nan() { 0.0 } else { (value - centre) * scale })
            .collect()
    }

    fn assign(&self, points: &[Vec<f64>]) -> Vec<(usize, f64)> {
        points.par_iter().with_min_len(256).map(|point| self.nearest(point)).collect()
    }

    fn nearest(&self, point: &[f64]) -> (usize, f64) {
        let distances = self.centres.iter().map(|centre| squared_distance(centre, point)).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }
}
