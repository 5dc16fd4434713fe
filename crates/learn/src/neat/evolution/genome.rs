//! Genomes: comparing them, crossing them, and turning them into networks and back.

use levelwright_core::Stream;

use super::history::{Change, History, Innovation, NodeId};
use crate::neat::network::{Network, Neuron, Term};

/// The paper's c3. Its c1 and c2 are both 1, so excess and disjoint genes count alike.
const WEIGHT_DISTANCE: f32 = 0.4;
/// From the paper: how often a gene that either parent has disabled is disabled in the child.
const STAYS_DISABLED: f64 = 0.75;

/// The node index that stands for the constant 1.
pub(super) const BIAS: u16 = u16::MAX;

/// Nodes are indexed in the order inputs, hidden nodes, outputs. Every gene but a bias leads to a higher index,
/// even while it is disabled, so there is never a cycle. No gene leaves an output.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Genome {
    pub inputs: u16,
    pub outputs: u16,
    pub hidden: Vec<Innovation>,
    /// The genes are sorted by innovation number. Every node has one from [`BIAS`], which is always enabled.
    pub genes: Vec<Gene>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gene {
    pub innovation: Innovation,
    pub from: u16,
    pub to: u16,
    pub weight: f32,
    pub is_enabled: bool,
}

impl Genome {
    /// Creates a genome that links the bias and every input to every output, with weights of zero.
    pub fn minimal(inputs: u16, outputs: u16, history: &mut History) -> Self {
        let mut genome = Self { inputs, outputs, hidden: Vec::new(), genes: Vec::new() };
        for to in inputs..inputs + outputs {
            for from in [BIAS].into_iter().chain(0..inputs) {
                genome.link(from, to, 0.0, history);
            }
        }
        genome
    }

    /// Converts a network. With a new history the genes keep the network's order, so the sums round the same way.
    pub fn of(network: &Network, history: &mut History) -> Self {
        let hidden = (0..network.hidden()).map(|_| history.fresh()).collect();
        let mut genome =
            Self { inputs: network.inputs as u16, outputs: network.outputs as u16, hidden, genes: Vec::new() };
        for (to, (bias, terms)) in (genome.inputs..).zip(network.sums()) {
            genome.link(BIAS, to, bias, history);
            for term in terms {
                genome.link(term.from as u16, to, term.weight, history);
            }
        }
        genome
    }

    pub fn network(&self) -> Network {
        let mut neurons = vec![Neuron::default(); self.hidden.len() + usize::from(self.outputs)];
        let node_of = |gene: &Gene| usize::from(gene.to - self.inputs);
        // A counting sort by node: `end` holds a count, then a start, and moves up to the end.
        for gene in &self.genes {
            match gene.from {
                BIAS => neurons[node_of(gene)].bias = gene.weight,
                _ => neurons[node_of(gene)].end += u32::from(gene.is_enabled),
            }
        }
        let count = neurons.iter_mut().fold(0, |start, neuron| start + std::mem::replace(&mut neuron.end, start));
        let mut terms = vec![Term::default(); count as usize];
        for gene in self.genes.iter().filter(|gene| gene.is_enabled && gene.from != BIAS) {
            let end = &mut neurons[node_of(gene)].end;
            terms[*end as usize] = Term { from: gene.from.into(), weight: gene.weight };
            *end += 1;
        }
        Network { inputs: self.inputs.into(), outputs: self.outputs.into(), neurons, terms }
    }

    /// The paper's compatibility distance. Its N is 1: dividing by a size that is mostly the first
    /// links would hide a new node, which is what a species is there to protect.
    pub fn distance(&self, other: &Self) -> f32 {
        let (mut matching, mut difference) = (0, 0.0);
        for (gene, partner) in self.aligned(other) {
            if let Some(partner) = partner {
                matching += 1;
                difference += (gene.weight - partner.weight).abs();
            }
        }
        let unmatched = self.genes.len() + other.genes.len() - 2 * matching;
        unmatched as f32 + WEIGHT_DISTANCE * difference / matching.max(1) as f32
    }

    /// A child with the shape of `self`, the fitter parent. A matching gene takes either parent's weight,
    /// or their mean if the child `blends`.
    pub fn crossed(&self, other: &Self, blends: bool, stream: &mut Stream) -> Self {
        let genes = self.aligned(other).map(|(gene, partner)| {
            let weight = match partner {
                Some(partner) if blends => (gene.weight + partner.weight) / 2.0,
                Some(partner) if stream.chance(0.5) => partner.weight,
                _ => gene.weight,
            };
            let both_enable = gene.is_enabled && partner.is_none_or(|partner| partner.is_enabled);
            Gene { weight, is_enabled: both_enable || !stream.chance(STAYS_DISABLED), ..*gene }
        });
        Self { genes: genes.collect(), hidden: self.hidden.clone(), ..*self }
    }

    /// Pairs each gene with the other genome's gene of the same innovation number, if there is one.
    fn aligned<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Gene, Option<&'a Gene>)> {
        let mut next = 0;
        self.genes.iter().map(move |gene| {
            while other.genes.get(next).is_some_and(|partner| partner.innovation < gene.innovation) {
                next += 1;
            }
            let partner = other.genes.get(next).filter(|partner| partner.innovation == gene.innovation);
            next += usize::from(partner.is_some());
            (gene, partner)
        })
    }

    /// Adds a gene between two nodes that are not linked yet.
    pub fn link(&mut self, from: u16, to: u16, weight: f32, history: &mut History) {
        let innovation = history.number(Change::Link { from: self.node_id(from), to: self.node_id(to) });
        let index = self.genes.partition_point(|gene| gene.innovation < innovation);
        self.genes.insert(index, Gene { innovation, from, to, weight, is_enabled: true });
    }

    pub fn first_output(&self) -> u16 {
        self.inputs + self.hidden.len() as u16
    }

    pub fn innovations(&self) -> impl Iterator<Item = Innovation> {
        self.genes.iter().map(|gene| gene.innovation).chain(self.hidden.iter().copied())
    }

    fn node_id(&self, index: u16) -> NodeId {
        match index {
            BIAS => NodeId::Bias,
            _ if index < self.inputs => NodeId::Input(index),
            _ if index < self.first_output() => NodeId::Hidden(self.hidden[usize::from(index - self.inputs)]),
            _ => NodeId::Output(index - self.first_output()),
        }
    }
}
