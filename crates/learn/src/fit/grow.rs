//! Growing trees and forests.
//!
//! A class is a column of 0s and 1s, whose summed variance is the Gini impurity. So one rule, least
//! squares, grows trees of both sorts.

use levelwright_core::{Cancel, Stream};
use rayon::prelude::*;

use super::binned::MAX_BINS;
use crate::tree::Node;
use crate::{Binned, Tree};

const MAX_DEPTH: usize = 9;
const FOREST_TREES: usize = 40;
/// More rows than this would only make each tree of a forest slower.
const MAX_SAMPLED_ROWS: usize = 50_000;
/// A leaf holds at least this share of the rows, and never fewer than [`MIN_LEAF_ROWS`].
const LEAF_SHARE: f64 = 1.0 / 250.0;
const MIN_LEAF_ROWS: usize = 3;
/// A split must remove this many rows' worth of impurity. The best split of pure noise removes about 7.
const WORTHWHILE_ROWS: f64 = 7.0;

#[derive(Clone, Copy)]
pub enum Targets<'a> {
    /// Each label is below `count`, which is 2 or more.
    Classes {
        labels: &'a [u8],
        count: usize,
    },
    Numbers(&'a [f64]),
}

impl Targets<'_> {
    fn width(self) -> usize {
        match self {
            Self::Classes { count, .. } => count,
            Self::Numbers(_) => 1,
        }
    }

    /// Returns the index of the total that a row adds to, and the amount that it adds.
    #[inline]
    fn of(self, row: u32) -> (usize, f64) {
        match self {
            Self::Classes { labels, .. } => (labels[row as usize].into(), 1.0),
            Self::Numbers(numbers) => (0, numbers[row as usize]),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Learner {
    /// One tree is grown and then pruned, so that each of its rules means something.
    #[default]
    Tree,
    /// Each tree sees rows drawn with replacement, and each split tries a random half of the inputs.
    Forest,
}

impl Learner {
    /// Fits trees to `rows`, which must not be empty. The trees do not depend on the number of threads.
    pub fn fit(self, data: &Binned, targets: Targets, rows: &[u32], cancel: &Cancel) -> Vec<Tree> {
        let inputs = data.columns.len();
        let grow = |rows: &mut [u32], tried_inputs, penalty, stream| {
            let min_leaf = min_leaf(rows.len());
            let mut grower = Grower {
                data,
                targets,
                max_depth: MAX_DEPTH,
                min_leaf,
                tried_inputs,
                penalty,
                stream,
                cancel,
                nodes: Vec::new(),
            };
            grower.grow(rows, 0);
            Tree(grower.nodes)
        };
        let impurity = {
            let squares: f64 = rows.iter().map(|&row| targets.of(row).1).map(|amount| amount * amount).sum();
            (squares - explained(&totals_of(targets, rows), rows.len())) / rows.len() as f64
        };
        // The penalty is lower for a small sample, which could not pay it in full even with a perfect rule.
        let penalty = impurity * WORTHWHILE_ROWS.min(rows.len() as f64 / 5.0);
        match self {
            Self::Tree => vec![grow(&mut rows.to_vec(), inputs, penalty, Stream::new(0))],
            Self::Forest => (0..FOREST_TREES)
                .into_par_iter()
                .map(|tree| {
                    let mut stream = Stream::new(0).nth(tree);
                    let mut drawn: Vec<u32> = rows
                        .iter()
                        .take(MAX_SAMPLED_ROWS)
                        .map(|_| rows[stream.below(rows.len() as u64) as usize])
                        .collect();
                    grow(&mut drawn, inputs.div_ceil(2), penalty / 2.0, stream)
                })
                .collect(),
        }
    }

    /// Returns, for each input, how many rows meet a split on it, scaled so that the largest is 100.
    pub fn importance(trees: &[Tree], inputs: usize) -> Vec<f64> {
        let mut reach = vec![0.0; inputs];
        trees.iter().for_each(|tree| tree.count_reach(&mut reach));
        let most = reach.iter().copied().fold(1.0, f64::max);
        reach.into_iter().map(|rows| 100.0 * rows / most).collect()
    }
}

/// Grows a small, unpruned tree for boosting.
pub(super) fn weak_tree(data: &Binned, values: &[f64], rows: &mut [u32], max_depth: usize, cancel: &Cancel) -> Tree {
    let (min_leaf, tried_inputs) = (min_leaf(rows.len()), data.columns.len());
    let (targets, stream) = (Targets::Numbers(values), Stream::new(0));
    let mut grower =
        Grower { data, targets, max_depth, min_leaf, tried_inputs, penalty: 0.0, stream, cancel, nodes: Vec::new() };
    grower.grow(rows, 0);
    Tree(grower.nodes)
}

fn min_leaf(rows: usize) -> usize {
    ((rows as f64 * LEAF_SHARE) as usize).max(MIN_LEAF_ROWS)
}

fn totals_of(targets: Targets, rows: &[u32]) -> Vec<f64> {
    let mut totals = vec![0.0; targets.width()];
    rows.iter().map(|&row| targets.of(row)).for_each(|(slot, amount)| totals[slot] += amount);
    totals
}

/// The squared error that predicting these rows' mean removes.
fn explained(totals: &[f64], rows: usize) -> f64 {
    totals.iter().map(|total| total * total).sum::<f64>() / rows as f64
}

struct Grower<'a> {
    data: &'a Binned,
    targets: Targets<'a>,
    max_depth: usize,
    min_leaf: usize,
    tried_inputs: usize,
    /// The gain that a split must make, together with the splits below it, to survive pruning.
    penalty: f64,
    stream: Stream,
    cancel: &'a Cancel,
    nodes: Vec<Node>,
}

struct Split {
    input: usize,
    /// The last bin that goes to the lower branch.
    bin: usize,
    gain: f64,
}

impl Grower<'_> {
    /// Adds the nodes for `rows`, and returns their gain less their penalty. Pruning comes after
    /// growing, so a split that only pays together with later ones is kept.
    fn grow(&mut self, rows: &mut [u32], depth: usize) -> f64 {
        let (index, totals) = (self.nodes.len(), totals_of(self.targets, rows));
        let may_split = depth < self.max_depth && rows.len() >= 2 * self.min_leaf && !self.cancel.is_cancelled();
        if let Some(Split { input, bin, gain }) = may_split.then(|| self.best_split(rows, &totals)).flatten() {
            let column = &self.data.columns[input];
            let (lower, upper): (Vec<u32>, Vec<u32>) =
                rows.iter().partition(|&&row| usize::from(column.bins[row as usize]) <= bin);
            let (lower_rows, upper_rows) = rows.split_at_mut(lower.len());
            lower_rows.copy_from_slice(&lower);
            upper_rows.copy_from_slice(&upper);
            drop((lower, upper));

            self.nodes.push(Node::Leaf { rows: 0, totals: Vec::new() });
            let mut net_gain = gain - self.penalty + self.grow(lower_rows, depth + 1);
            self.nodes[index] = Node::Split { input, at_most: column.edges[bin], above: self.nodes.len() };
            net_gain += self.grow(upper_rows, depth + 1);
            if net_gain > 0.0 {
                return net_gain;
            }
            self.nodes.truncate(index);
        }
        self.nodes.push(Node::Leaf { rows: rows.len() as u32, totals });
        0.0
    }

    fn best_split(&mut self, rows: &[u32], totals: &[f64]) -> Option<Split> {
        let mut inputs: Vec<usize> = (0..self.data.columns.len()).collect();
        while inputs.len() > self.tried_inputs {
            inputs.remove(self.stream.below(inputs.len() as u64) as usize);
        }
        let splits = inputs.into_iter().filter_map(|input| self.best_split_on(input, rows, totals));
        splits.reduce(|best, split| if split.gain > best.gain { split } else { best })
    }

    fn best_split_on(&self, input: usize, rows: &[u32], totals: &[f64]) -> Option<Split> {
        let (column, width) = (&self.data.columns[input], totals.len());
        let (mut counts, mut sums) = ([0_usize; MAX_BINS], vec![0.0; (column.edges.len() + 1) * width]);
        for &row in rows {
            let (bin, (slot, amount)) = (usize::from(column.bins[row as usize]), self.targets.of(row));
            counts[bin] += 1;
            sums[bin * width + slot] += amount;
        }
        let whole = explained(totals, rows.len());
        let (mut lower, mut upper, mut lower_rows) = (vec![0.0; width], totals.to_vec(), 0);
        // A smaller gain than this is only rounding error.
        let mut best = Split { input, bin: MAX_BINS, gain: whole * 1e-12 };
        for bin in (0..column.edges.len()).filter(|&bin| counts[bin] > 0) {
            lower_rows += counts[bin];
            for (slot, sum) in sums[bin * width..][..width].iter().enumerate() {
                lower[slot] += sum;
                upper[slot] -= sum;
            }
            if lower_rows.min(rows.len() - lower_rows) >= self.min_leaf {
                let gain = explained(&lower, lower_rows) + explained(&upper, rows.len() - lower_rows) - whole;
                if gain > best.gain {
                    best = Split { input, bin, gain };
                }
            }
        }
        // Where no row lies between the two sides, the edge goes midway.
        let gap = counts.get(best.bin + 1..)?.iter().take_while(|&&count| count == 0).count();
        Some(Split { bin: best.bin + gap / 2, ..best })
    }
}

impl Tree {
    /// Adds to each input the rows that met a split on it. A row counts once for an input.
    fn count_reach(&self, reach: &mut [f64]) {
        let mut pending = vec![(0, Vec::new())];
        while let Some((index, mut met)) = pending.pop() {
            match self.0[index] {
                Node::Leaf { rows, .. } => met.into_iter().for_each(|input: usize| reach[input] += f64::from(rows)),
                Node::Split { input, above, .. } => {
                    met.extend((!met.contains(&input)).then_some(input));
                    pending.extend([(index + 1, met.clone()), (above, met)]);
                }
            }
        }
    }
}
