//! Mutations of a genome's weights and of its shape.

use levelwright_core::Stream;

use super::genome::{BIAS, Gene, Genome};
use super::history::{Change, History};
use super::network::MOST_VALUES;

/// Rare, as in the paper, so that a node's weights are tuned before the next node comes.
const ADD_NODE: f64 = 0.03;
/// A new node is of little use until it has more links, so these come more often.
const ADD_LINK: f64 = 0.3;
/// Lets a genome shed what it does not use, and keeps a full one changing.
const DROP_LINK: f64 = 0.2;
/// Pairs of nodes drawn before a genome is taken to be fully linked.
const LINK_TRIES: usize = 20;
/// The weakest of this many links is the one dropped, so that a drop seldom does harm.
const DROP_CANDIDATES: usize = 3;

/// Bounds the time that an answer takes, however long a run lasts.
pub(super) const MOST_HIDDEN: usize = 16;
/// The same, for the genes beyond those of a minimal genome.
pub(super) const MOST_ADDED_GENES: usize = 96;
/// Enough to saturate a node many times over. Further drift would only make it hard to come back.
pub(super) const LARGEST_WEIGHT: f32 = 8.0;

/// Moves a node from off to on, which is what logic needs.
const BOLD_NUDGE: f32 = 2.5;
/// A child is bold with a chance of this over its number of genes: in a large genome it seldom pays.
const BOLD_GENES: f64 = 8.0;
/// Even so, every genome needs some leaps and some fine-tuning.
const LEAST_BOLD: f64 = 0.1;
const MOST_BOLD: f64 = 0.8;
/// The largest nudge of a child that is not bold.
const FINE_NUDGE: f32 = 0.4;
/// Each scale is half of the one before, so that some child has the right one at any stage of a run.
const FINE_SCALES: u64 = 5;
/// Nudging all the weights of a large genome at once would nearly always do harm.
const MOST_NUDGES: u64 = 16;
/// The middle of the range of inputs and of nodes.
const CENTRE: f32 = 0.5;
/// Over the root of the number of inputs, the largest first weight. No output then starts saturated.
const FIRST_REACH: f32 = 0.5;

impl Genome {
    /// Draws every weight afresh.
    pub fn scatter(&mut self, stream: &mut Stream) {
        let reach = FIRST_REACH / f32::from(self.inputs).sqrt();
        self.genes.iter_mut().for_each(|gene| gene.weight = reach * stream.signed());
    }

    /// Raises one output and lowers the others. What they said before is kept faintly, so they keep their order.
    pub fn lean_on(&mut self, output: u16, by: f32) {
        const FAINT: f32 = 0.15;
        let first = self.first_output();
        for gene in self.genes.iter_mut().filter(|gene| gene.to >= first) {
            let shift = if gene.to == first + output { by } else { -by };
            gene.weight = FAINT * gene.weight + if gene.from == BIAS { shift } else { 0.0 };
        }
    }

    pub fn mutate(&mut self, history: &mut History, stream: &mut Stream) {
        let is_bold = stream.chance((BOLD_GENES / self.genes.len() as f64).clamp(LEAST_BOLD, MOST_BOLD));
        let reach = if is_bold { BOLD_NUDGE } else { FINE_NUDGE / (1 << stream.below(FINE_SCALES)) as f32 };
        if stream.chance(ADD_NODE) {
            self.add_node(history, stream);
        } else if stream.chance(ADD_LINK) {
            self.add_link(reach, history, stream);
        } else if stream.chance(DROP_LINK) {
            self.drop_link(stream);
        }
        for _ in 0..=stream.below(MOST_NUDGES) {
            self.nudge(self.any_gene(stream), reach * stream.signed());
        }
    }

    /// Values lie around [`CENTRE`], so the node's bias moves against a link's weight. That tilts the node's
    /// answer without shifting it, which two separate nudges would seldom manage.
    fn nudge(&mut self, index: usize, by: f32) {
        let Gene { from, to, is_enabled, .. } = self.genes[index];
        let shift = |gene: &mut Gene, by: f32| gene.weight = (gene.weight + by).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
        shift(&mut self.genes[index], by);
        if from != BIAS
            && is_enabled
            && let Some(bias) = self.genes.iter_mut().find(|gene| (gene.from, gene.to) == (BIAS, to))
        {
            shift(bias, -CENTRE * by);
        }
    }

    fn add_node(&mut self, history: &mut History, stream: &mut Stream) {
        let is_full =
            self.hidden.len() >= MOST_HIDDEN || usize::from(self.first_output() + self.outputs) >= MOST_VALUES;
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
        // Anywhere between the two ends, since its place decides which hidden nodes it can later read.
        let (first, last) = ((from + 1).max(self.inputs), to.min(self.first_output()));
        let place = first + stream.below(u64::from(last - first) + 1) as u16;
        self.hidden.insert(usize::from(place - self.inputs), node);
        self.move_places(|old| old + u16::from(old >= place));
        // With this bias the node passes on a value in 0..1 almost unchanged.
        self.link(BIAS, place, -CENTRE, history);
        self.link(from, place, 1.0, history);
        self.link(place, to + 1, weight, history);
    }

    fn add_link(&mut self, reach: f32, history: &mut History, stream: &mut Stream) {
        if !self.has_room_for(1) {
            return;
        }
        for _ in 0..LINK_TRIES {
            let to = self.inputs + stream.below(self.hidden.len() as u64 + u64::from(self.outputs)) as u16;
            let from = stream.below(to.min(self.first_output()).into()) as u16;
            if !self.genes.iter().any(|gene| (gene.from, gene.to) == (from, to)) {
                return self.link(from, to, reach * stream.signed(), history);
            }
        }
    }

    fn drop_link(&mut self, stream: &mut Stream) {
        let strength = |&index: &usize| self.genes[index].weight.abs() * f32::from(self.genes[index].is_enabled);
        let candidates =
            (0..DROP_CANDIDATES).map(|_| self.any_gene(stream)).filter(|&index| self.genes[index].from != BIAS);
        if let Some(index) = candidates.min_by(|a, b| strength(a).total_cmp(&strength(b))) {
            self.remove(index);
        }
    }

    /// Removes a link, and the hidden nodes that then lead nowhere.
    pub fn remove(&mut self, index: usize) {
        let from = self.genes.remove(index).from;
        // Backwards, since losing a node can strand only earlier ones.
        for place in (self.inputs..=from).rev() {
            if self.genes.iter().all(|gene| gene.from != place) {
                self.genes.retain(|gene| gene.to != place);
                self.hidden.remove(usize::from(place - self.inputs));
                self.move_places(|old| old - u16::from(old > place));
            }
        }
    }

    fn move_places(&mut self, moved: impl Fn(u16) -> u16) {
        for gene in &mut self.genes {
            gene.to = moved(gene.to);
            if gene.from != BIAS {
                gene.from = moved(gene.from);
            }
        }
    }

    fn has_room_for(&self, genes: usize) -> bool {
        self.genes.len() + genes <= usize::from(self.inputs + 1) * usize::from(self.outputs) + MOST_ADDED_GENES
    }

    fn any_gene(&self, stream: &mut Stream) -> usize {
        stream.below(self.genes.len() as u64) as usize
    }
}
