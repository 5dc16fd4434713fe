//! A decision tree, for classes or for a number.

use levelwright_core::Span;
use serde::{Deserialize, Serialize};

/// The root comes first, and each split is followed by its lower branch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Tree(pub(super) Vec<Node>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) enum Node {
    /// A split sends a value above its threshold to the node `above`, and any other to the next node.
    Split { input: usize, at_most: f64, above: usize },
    /// A leaf holds a count for each class, or else the sum of the target.
    Leaf { rows: u32, totals: Vec<f64> },
}

impl Tree {
    /// Walks to a leaf, and calls `on_split` for each split on the way.
    fn leaf(&self, value_of: impl Fn(usize) -> f64, mut on_split: impl FnMut(usize, f64, bool)) -> (u32, &[f64]) {
        let mut index = 0;
        loop {
            match &self.0[index] {
                Node::Leaf { rows, totals } => return (*rows, totals),
                &Node::Split { input, at_most, above } => {
                    let is_above = value_of(input) > at_most;
                    on_split(input, at_most, is_above);
                    index = if is_above { above } else { index + 1 };
                }
            }
        }
    }

    /// Predicts a probability for each class, or else one number. Each class counts one row more than the leaf
    /// saw, so a small leaf is less sure than a large one.
    pub fn predict(&self, value_of: impl Fn(usize) -> f64) -> impl Iterator<Item = f64> {
        let (rows, totals) = self.leaf(value_of, |_, _, _| {});
        let prior = f64::from(totals.len() > 1);
        totals.iter().map(move |total| (total + prior) / (f64::from(rows) + prior * totals.len() as f64))
    }

    /// Returns each input that is tested on the way to the leaf, in that order, with the interval that leads
    /// there. An interval excludes its low end and includes its high end.
    pub fn path(&self, value_of: impl Fn(usize) -> f64) -> Vec<(usize, Span)> {
        let mut path: Vec<(usize, Span)> = Vec::new();
        self.leaf(value_of, |input, at_most, is_above| {
            let index = path.iter().position(|&(known, _)| known == input).unwrap_or_else(|| {
                path.push((input, Span::at_least(f64::NEG_INFINITY)));
                path.len() - 1
            });
            let span = &mut path[index].1;
            *(if is_above { &mut span.low } else { &mut span.high }) = at_most;
        });
        path
    }

    /// Checks a loaded tree, so that evaluating it can neither panic nor loop. `classes` is 1 for a regression tree.
    pub fn validate(&self, inputs: usize, classes: usize) -> Result<(), String> {
        let is_sound = |(index, node): (usize, &Node)| match node {
            &Node::Split { input, at_most, above } => {
                input < inputs && at_most.is_finite() && (index + 2..self.0.len()).contains(&above)
            }
            Node::Leaf { rows, totals } if classes == 1 => {
                *rows > 0 && matches!(totals[..], [total] if total.abs() < 1e100)
            }
            Node::Leaf { rows, totals } => {
                totals.len() == classes
                    && totals.iter().all(|&total| total >= 0.0)
                    && totals.iter().sum::<f64>() == f64::from(*rows)
            }
        };
        match self.0.iter().enumerate().position(|node| !is_sound(node)) {
            _ if self.0.is_empty() => Err("a tree has no nodes".to_owned()),
            Some(index) => Err(format!("node {index} of a tree is damaged")),
            None => Ok(()),
        }
    }
}

/// Returns a forest's prediction, which is the mean of its trees' predictions.
pub fn mean_prediction<const N: usize>(trees: &[Tree], value_of: impl Fn(usize) -> f64) -> [f64; N] {
    let mut sums = [0.0; N];
    for tree in trees {
        sums.iter_mut().zip(tree.predict(&value_of)).for_each(|(sum, value)| *sum += value);
    }
    sums.map(|sum| sum / trees.len() as f64)
}
