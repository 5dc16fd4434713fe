//! Inputs cut into at most 256 bins each, so that finding a split needs no sorting.

use rayon::prelude::*;

pub(super) const MAX_BINS: usize = 256;
/// The edges of a longer column are taken from an even sample of this size.
const SAMPLE: usize = 50_000;

pub struct Binned {
    pub(super) columns: Vec<BinnedColumn>,
}

pub(super) struct BinnedColumn {
    /// A bin holds the values above the previous edge and up to its own edge. The last bin has no edge.
    pub edges: Vec<f64>,
    pub bins: Vec<u8>,
}

impl Binned {
    /// Bins the columns, which must be equally long and hold only finite values.
    pub fn of(columns: &[Vec<f32>]) -> Self {
        Self { columns: columns.par_iter().map(|values| BinnedColumn::of(values)).collect() }
    }

    /// Returns the upper edge of a row's bin, which every split sends the same way as the row's real value.
    pub(super) fn value(&self, row: u32, input: usize) -> f64 {
        let column = &self.columns[input];
        column.edges.get(usize::from(column.bins[row as usize])).copied().unwrap_or(f64::INFINITY)
    }
}

impl BinnedColumn {
    fn of(values: &[f32]) -> Self {
        let mut sorted: Vec<f32> = values.iter().copied().step_by(values.len() / SAMPLE + 1).collect();
        sorted.sort_unstable_by(f32::total_cmp);
        let is_whole = sorted.iter().all(|value| value.fract() == 0.0);
        let steps: Vec<usize> = (1..sorted.len()).filter(|&index| sorted[index] > sorted[index - 1]).collect();
        let mut cuts = steps.clone();
        if steps.len() >= MAX_BINS {
            let step_after = |share| steps.get(steps.partition_point(|&step| step < share * sorted.len() / MAX_BINS));
            cuts = (1..MAX_BINS).filter_map(step_after).copied().collect();
            cuts.dedup();
        }
        let edges: Vec<f64> =
            cuts.iter().map(|&cut| edge_between(sorted[cut - 1].into(), sorted[cut].into(), is_whole)).collect();
        let bins = values.iter().map(|&value| edges.partition_point(|&edge| edge < value.into()) as u8).collect();
        Self { edges, bins }
    }
}

/// Returns a threshold with few digits that separates `low` from `high`, so that a rule reads well.
fn edge_between(low: f64, high: f64, is_whole: bool) -> f64 {
    let margin = (high - low) / 4.0;
    let (middle, allowed) = match is_whole {
        true => (((low + high - 1.0) / 2.0).floor().max(low), low..high),
        false => ((low + high) / 2.0, low + margin..high - margin),
    };
    let mut rounded = (0..17).filter_map(|digits| format!("{middle:.digits$e}").parse().ok());
    rounded.find(|edge| allowed.contains(edge)).unwrap_or(middle)
}
