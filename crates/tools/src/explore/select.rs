//! Selects a diverse set: the level nearest the centre of each k-means cluster of the measured metrics.

use levelwright_core::{Basis, Cancel, Schema};
use levelwright_learn::Clusters;

/// Only this many levels are clustered, which bounds memory. Later ones only compete for the centres.
const MAX_CLUSTERED: usize = 20_000;

pub struct Selection {
    wanted: usize,
    measured: usize,
    pending: Vec<(u32, Vec<f64>)>,
    clusters: Option<Clusters>,
    /// For each cluster, the seed of the level nearest its centre, and that level's squared distance.
    nearest: Vec<Option<(u32, f64)>>,
}

impl Selection {
    pub const USUAL_SIZE: u32 = 30;
    pub const LARGEST: u32 = 1000;

    pub fn new(schema: &Schema, wanted: usize) -> Self {
        let measured = schema.metrics.iter().take_while(|metric| metric.basis == Basis::Measured).count();
        // A game to balance has no measured metrics, so its levels are told apart by their plays.
        let measured = if measured == 0 { usize::MAX } else { measured };
        Self { wanted, measured, pending: Vec::new(), clusters: None, nearest: Vec::new() }
    }

    /// Adds a candidate, whose metrics must be in the schema's order.
    pub fn offer(&mut self, seed: u32, metrics: impl IntoIterator<Item = f64>, cancel: &Cancel) {
        self.pending.push((seed, metrics.into_iter().take(self.measured).collect()));
        if self.pending.len() == MAX_CLUSTERED {
            self.assign_pending(cancel);
        }
    }

    /// Returns the selected seeds in ascending order. There are fewer than wanted only if too few levels differ.
    pub fn into_seeds(mut self, cancel: &Cancel) -> Vec<u32> {
        self.assign_pending(cancel);
        let mut seeds: Vec<u32> = self.nearest.into_iter().flatten().map(|(seed, _)| seed).collect();
        seeds.sort_unstable();
        seeds
    }

    fn assign_pending(&mut self, cancel: &Cancel) {
        let rows: Vec<&[f64]> = self.pending.iter().map(|(_, metrics)| &metrics[..]).collect();
        let clusters = self.clusters.get_or_insert_with(|| Clusters::fit(&rows, self.wanted, cancel));
        self.nearest.resize(clusters.count(), None);
        for (seed, metrics) in self.pending.drain(..) {
            let (cluster, distance) = clusters.place(&metrics);
            if self.nearest[cluster].is_none_or(|(_, least)| distance < least) {
                self.nearest[cluster] = Some((seed, distance));
            }
        }
    }
}
