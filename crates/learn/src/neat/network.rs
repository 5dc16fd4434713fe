//! A feed-forward network, and its form in a file.
//!
//! ```text
//! (inputs: 2, outputs: 1, nodes: [
//!     (bias: -0.5, links: [(from: 0, weight: 1.0)]),
//!     (bias: 0.1, links: [(from: 1, weight: 1.5), (from: 2, weight: -2.0)]),
//! ])
//! ```
//!
//! To evaluate it, start a list of values with the inputs. For each node in turn, take its bias, add
//! `weight * values[from]` for each link, and append `1 / (1 + exp(-4.9 * sum))`. The last `outputs`
//! values are the answer. All numbers are 32-bit floats.

use serde::{Deserialize, Serialize};

/// The paper's slope, which makes the sigmoid close to a straight line between -0.5 and 0.5.
const STEEPNESS: f32 = 4.9;
/// A sum this far from zero is within 1e-17 of its limit. Stopping here avoids slow subnormal numbers.
const SATURATED: f32 = 8.0;
/// The limit on inputs and nodes together. It is far more than evolution reaches, and lets an index fit in 16 bits.
pub(super) const MAX_VALUES: usize = 4096;
/// This limit is far beyond any evolved weight, and too small for a sum to overflow.
const MAX_MAGNITUDE: f32 = 1e6;

/// Every link comes from an input or an earlier hidden node, and the outputs are the last nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(try_from = "Written", into = "Written")]
pub struct Network {
    pub(super) inputs: usize,
    pub(super) outputs: usize,
    pub(super) neurons: Vec<Neuron>,
    /// The terms of the first neuron, then those of the second, and so on.
    pub(super) terms: Vec<Term>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Neuron {
    pub bias: f32,
    /// The index in [`Network::terms`] at which the neuron's terms end.
    pub end: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Link", deny_unknown_fields)]
pub(super) struct Term {
    /// A place among the values: the inputs, then the nodes.
    pub from: u32,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub from: Node,
    pub to: Node,
    pub weight: f32,
}

/// Hidden nodes are numbered in the order of evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    Input(usize),
    Hidden(usize),
    Output(usize),
}

impl Network {
    /// Makes a network whose outputs are about these, whatever its inputs. Each input has a link of no weight to each.
    pub fn constant(inputs: usize, outputs: &[f32]) -> Self {
        let neuron = |(nth, &output): (u32, &f32)| {
            let output = output.clamp(0.01, 0.99);
            Neuron { bias: libm::logf(output / (1.0 - output)) / STEEPNESS, end: nth * inputs as u32 }
        };
        let terms = outputs.iter().flat_map(|_| (0..inputs as u32).map(|from| Term { from, weight: 0.0 }));
        Self {
            inputs,
            outputs: outputs.len(),
            neurons: (1..).zip(outputs).map(neuron).collect(),
            terms: terms.collect(),
        }
    }

    /// Evaluates the network. Each output is in `0.0..=1.0`. A missing input counts as zero and a spare one is ignored.
    pub fn ask<'a>(&self, inputs: &[f32], scratch: &'a mut Vec<f32>) -> &'a [f32] {
        scratch.clear();
        scratch.extend_from_slice(&inputs[..inputs.len().min(self.inputs)]);
        scratch.resize(self.inputs + self.neurons.len(), 0.0);
        let values = scratch.as_mut_slice();
        for (index, (bias, terms)) in (self.inputs..).zip(self.sums()) {
            values[index] =
                sigmoid(terms.iter().fold(bias, |sum, term| sum + term.weight * values[term.from as usize]));
        }
        &values[values.len() - self.outputs..]
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    pub fn hidden(&self) -> usize {
        self.neurons.len() - self.outputs
    }

    /// Returns the links in the order in which their target nodes are evaluated. A bias is not a link.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        (self.inputs..).zip(self.sums()).flat_map(move |(index, (_, terms))| {
            let to = self.node(index);
            terms.iter().map(move |term| Link { from: self.node(term.from as usize), to, weight: term.weight })
        })
    }

    pub(super) fn sums(&self) -> impl Iterator<Item = (f32, &[Term])> {
        let mut start = 0;
        self.neurons.iter().map(move |neuron| {
            let end = neuron.end as usize;
            (neuron.bias, &self.terms[std::mem::replace(&mut start, end)..end])
        })
    }

    fn node(&self, index: usize) -> Node {
        match index.checked_sub(self.inputs) {
            None => Node::Input(index),
            Some(node) => node.checked_sub(self.hidden()).map_or(Node::Hidden(node), Node::Output),
        }
    }
}

fn sigmoid(sum: f32) -> f32 {
    // Only an input that is not finite, or is vast, can make the sum NaN.
    let sum = if sum.is_nan() { 0.0 } else { sum.clamp(-SATURATED, SATURATED) };
    1.0 / (1.0 + libm::expf(-STEEPNESS * sum))
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Network", deny_unknown_fields)]
struct Written {
    inputs: usize,
    outputs: usize,
    nodes: Vec<WrittenNode>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename = "Node", deny_unknown_fields)]
struct WrittenNode {
    bias: f32,
    links: Vec<Term>,
}

impl From<Network> for Written {
    fn from(network: Network) -> Self {
        let nodes = network.sums().map(|(bias, terms)| WrittenNode { bias, links: terms.to_vec() }).collect();
        Self { inputs: network.inputs, outputs: network.outputs, nodes }
    }
}

impl TryFrom<Written> for Network {
    type Error = String;

    fn try_from(Written { inputs, outputs, nodes }: Written) -> Result<Self, String> {
        if inputs == 0 || outputs == 0 {
            return Err("a network needs at least one input and one output".to_owned());
        }
        if inputs.saturating_add(nodes.len()) > MAX_VALUES {
            return Err(format!("a network can have at most {MAX_VALUES} inputs and nodes together"));
        }
        let Some(hidden) = nodes.len().checked_sub(outputs) else {
            return Err(format!("a network needs a node for each of its {outputs} outputs, but has {}", nodes.len()));
        };
        let mut network = Self { inputs, outputs, neurons: Vec::new(), terms: Vec::new() };
        for (index, node) in nodes.iter().enumerate() {
            node.validate(inputs + index.min(hidden)).map_err(|fault| format!("node {index} of a network {fault}"))?;
            network.terms.extend(&node.links);
            network.neurons.push(Neuron { bias: node.bias, end: network.terms.len() as u32 });
        }
        Ok(network)
    }
}

impl WrittenNode {
    /// Checks the node's numbers, and that it reads only the first `sources` values, each at most once.
    fn validate(&self, sources: usize) -> Result<(), String> {
        if !self.links.iter().map(|link| link.weight).chain([self.bias]).all(|number| number.abs() <= MAX_MAGNITUDE) {
            return Err(format!("has a bias or weight that is not between -{MAX_MAGNITUDE} and {MAX_MAGNITUDE}"));
        }
        let mut is_read = vec![false; sources];
        for &Term { from, .. } in &self.links {
            match is_read.get_mut(from as usize) {
                None => {
                    return Err(format!("links from value {from}, which is not an input or an earlier hidden node"));
                }
                Some(true) => return Err(format!("links from value {from} twice")),
                Some(is_read) => *is_read = true,
            }
        }
        Ok(())
    }
}
