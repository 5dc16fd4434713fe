//! Mutations of a genome's weights and of its shape.

use levelwright_core::Stream;

use super::genome::{BIAS, Gene, Genome};
use super::history::{Change, History};
use crate::neat::network::MAX_VALUES;

/// Adding a node is rare, as in the paper, so that a node's weights are tuned before the next node comes.
const ADD_NODE: f64 = 0.03;
/// A new node is of little use until it has more links, so these come more often.
const ADD_LINK: f64 = 0.3;
/// Dropping links lets a genome shed what it does not use, and keeps a full genome changing.
const DROP_LINK: f64 = 0.2;
/// This many pairs of nodes are tried before a genome is taken to be fully linked.
const LINK_TRIES: usize = 20;
/// The weakest of this many links is the one dropped, so that a drop seldom does harm.
const DROP_CANDIDATES: usize = 3;

/// This limit bounds the time that evaluating a network takes, however long a run lasts.
pub(super) const MAX_HIDDEN: usize = 16;
/// The limit on genes beyond those of a minimal genome, which also bounds the time of an evaluation.
pub(super) const MAX_ADDED_GENES: usize = 96;
/// This weight saturates a node many times over. Further drift would only make it hard to come back.
pub(super) const MAX_WEIGHT: f32 = 8.0;

/// A coarse step is large enough to switch a node from off to on, which is what logic needs.
const COARSE_STEP: f32 = 2.5;
/// A child takes coarse steps with a chance of this over its number of genes, as they seldom pay in a large genome.
const COARSE_GENES: f64 = 8.0;
/// The chance is clamped, because every genome needs both some coarse steps and some fine-tuning.
const MIN_COARSE: f64 = 0.1;
const MAX_COARSE: f64 = 0.8;
/// The largest step of a child that is being fine-tuned.
const FINE_STEP: f32 = 0.4;
/// Each scale is half of the one before, so that some child has the right one at any stage of a run.
const FINE_SCALES: u64 = 5;
/// Perturbing all the weights of a large genome at once would nearly always do harm.
const MAX_PERTURBATIONS: u64 = 16;
/// The middle of the range of inputs and of nodes.
const CENTRE: f32 = 0.5;
/// The largest initial weight is this over the root of the number of inputs, so no output starts saturated.
const INITIAL_WEIGHT_SCALE: f32 = 0.5;

impl Genome {
    pub fn randomise_weights(&mut self, stream: &mut Stream) {
        let scale = INITIAL_WEIGHT_SCALE / f32::from(self.inputs).sqrt();
        self.genes.iter_mut().for_each(|gene| gene.weight = scale * stream.signed());
    }

    /// Raises one output and lowers the others. Their old weights are scaled down, not cleared, to keep their order.
    pub fn favour_output(&mut self, output: u16, by: f32) {
        const DAMPING: f32 = 0.15;
        let first = self.first_output();
        for gene in self.genes.iter_mut().filter(|gene| gene.to >= first) {
            let shift = if gene.to == first + output { by } else { -by };
            gene.weight = DAMPING * gene.weight + if gene.from == BIAS { shift } else { 0.0 };
        }
    }

    pub fn mutate(&mut self, history: &mut History, stream: &mut Stream) {
        let is_coarse = stream.chance((COARSE_GENES / self.genes.len() as f64).clamp(MIN_COARSE, MAX_COARSE));
        let scale = if is_coarse { COARSE_STEP } else { FINE_STEP / (1 << stream.below(FINE_SCALES)) as f32 };
        if stream.chance(ADD_NODE) {
            self.add_node(history, stream);
        } else if stream.chance(ADD_LINK) {
            self.add_link(scale, history, stream);
        } else if stream.chance(DROP_LINK) {
            self.drop_link(stream);
        }
        for _ in 0..=stream.below(MAX_PERTURBATIONS) {
            self.perturb(self.random_gene(stream), scale * stream.signed());
        }
    }

    /// Values lie around [`CENTRE`], so the node's bias moves against a link's weight. That tilts the node's
    /// output without shifting it, which two separate perturbations would seldom manage.
    fn perturb(&mut self, index: usize, by: f32) {
        let Gene { from, to, is_enabled, .. } = self.genes[index];
        let shift = |gene: &mut Gene, by: f32| gene.weight = (gene.weight + by).clamp(-MAX_WEIGHT, MAX_WEIGHT);
        shift(&mut self.genes[index], by);
        if from != BIAS
            && is_enabled
            && let Some(bias) = self.genes.iter_mut().find(|gene| (gene.from, gene.to) == (BIAS, to))
        {
            shift(bias, -CENTRE * by);
        }
    }

    fn add_node(&mut self, history: &mut History, stream: &mut Stream) {
        let is_full = self.hidden.len() >= MAX_HIDDEN || usize::from(self.first_output() + self.outputs) >= MAX_VALUES;
        if is_full || !self.has_room_for(3) {
            return;
        }
        let odds = self.genes.iter().map(|gene| f64::from(gene.is_enabled && gene.from != BIAS));
        if let Some(index) = stream.weighted(odds) {
            self.split(index, history, stream);
        }
    }

    /// Puts a node into a link, unless this genome has that node already.
    pub fn split(&mut self, index: usize, history: &mut History, stream: &mut Stream) {
        let Gene { innovation, from, to, weight, .. } = self.genes[index];
        let node = history.number(Change::Split(innovation));
        if self.hidden.contains(&node) {
            return;
        }
        self.genes[index].is_enabled = false;
        // The node goes anywhere between the two ends, since its index decides which hidden nodes it can later read.
        let (first, last) = ((from + 1).max(self.inputs), to.min(self.first_output()));
        let node_index = first + stream.below(u64::from(last - first) + 1) as u16;
        self.hidden.insert(usize::from(node_index - self.inputs), node);
        self.renumber_nodes(|old| old + u16::from(old >= node_index));
        // With this bias the node passes on a value in 0..1 almost unchanged.
        self.link(BIAS, node_index, -CENTRE, history);
        self.link(from, node_index, 1.0, history);
        self.link(node_index, to + 1, weight, history);
    }

    fn add_link(&mut self, scale: f32, history: &mut History, stream: &mut Stream) {
        if !self.has_room_for(1) {
            return;
        }
        for _ in 0..LINK_TRIES {
            let to = self.inputs + stream.below(self.hidden.len() as u64 + u64::from(self.outputs)) as u16;
            let from = stream.below(to.min(self.first_output()).into()) as u16;
            if !self.genes.iter().any(|gene| (gene.from, gene.to) == (from, to)) {
                return self.link(from, to, scale * stream.signed(), history);
            }
        }
    }

    fn drop_link(&mut self, stream: &mut Stream) {
        let strength = |&index: &usize| self.genes[index].weight.abs() * f32::from(self.genes[index].is_enabled);
        let candidates =
            (0..DROP_CANDIDATES).map(|_| self.random_gene(stream)).filter(|&index| self.genes[index].from != BIAS);
        if let Some(index) = candidates.min_by(|a, b| strength(a).total_cmp(&strength(b))) {
            self.remove(index);
        }
    }

    /// Removes a link, and the hidden nodes that then lead nowhere.
    pub fn remove(&mut self, index: usize) {
        let from = self.genes.remove(index).from;
        // The loop runs backwards, since losing a node can strand only earlier ones.
        for node_index in (self.inputs..=from).rev() {
            if self.genes.iter().all(|gene| gene.from != node_index) {
                self.genes.retain(|gene| gene.to != node_index);
                self.hidden.remove(usize::from(node_index - self.inputs));
                self.renumber_nodes(|old| old - u16::from(old > node_index));
            }
        }
    }

    fn renumber_nodes(&mut self, moved: impl Fn(u16) -> u16) {
        for gene in &mut self.genes {
            gene.to = moved(gene.to);
            if gene.from != BIAS {
                gene.from = moved(gene.from);
            }
        }
    }

    fn has_room_for(&self, genes: usize) -> bool {
        self.genes.len() + genes <= usize::from(self.inputs + 1) * usize::from(self.outputs) + MAX_ADDED_GENES
    }

    fn random_gene(&self, stream: &mut Stream) -> usize {
        stream.below(self.genes.len() as u64) as usize
    }
}
