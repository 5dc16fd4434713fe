//! A population that proposes networks and breeds from the fitness that it is told.

use levelwright_core::Stream;

use super::genome::Genome;
use super::history::History;
use super::species::Speciation;
use crate::neat::network::{MAX_VALUES, Network};

/// One in this many of a species, the fittest, become parents. Such strong selection is usual for NEAT.
const MEMBERS_PER_PARENT: usize = 5;
/// The share of children that have two parents, as in the paper.
const CROSSOVER: f64 = 0.75;
/// The share of crossovers that average the weights, which cancels much of the parents' random error.
const BLEND: f64 = 0.75;
/// From the paper: how often the second parent comes from any species.
const INTERSPECIES_MATING: f64 = 0.001;
/// A species keeps its best genome when it has this many children, so that it still tries new ones.
const CHILDREN_FOR_AN_ELITE: usize = 3;
/// Each output is favoured by this many newcomers, with strengths that are multiples of [`FAVOUR_STEP`].
const FAVOUR_STRENGTHS: u16 = 3;
const FAVOUR_STEP: f32 = 0.4;
/// This cap keeps sums of fitness finite.
const MAX_FITNESS: f64 = 1e100;

#[derive(Clone, Debug)]
pub struct Population {
    pub(super) genomes: Vec<Genome>,
    pub(super) history: History,
    networks: Vec<Network>,
    speciation: Speciation,
    stream: Stream,
}

/// The statistics of one generation.
#[derive(Clone, Debug, PartialEq)]
pub struct GenerationStats {
    pub best: f64,
    pub mean: f64,
    /// The species are listed oldest first.
    pub species: Vec<SpeciesSize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpeciesSize {
    /// A species keeps its id for life, and no later one has it.
    pub id: u32,
    pub members: u32,
}

impl Population {
    /// Creates a population of minimal networks with random weights.
    pub fn new(size: usize, inputs: usize, outputs: usize, mut stream: Stream) -> Self {
        assert!(inputs > 0 && outputs > 0 && inputs + outputs <= MAX_VALUES, "no network has this shape");
        let mut history = History::default();
        let mut genomes = vec![Genome::minimal(inputs as u16, outputs as u16, &mut history); size];
        genomes.iter_mut().for_each(|genome| genome.randomise_weights(&mut stream));
        Self::of(genomes, history, stream)
    }

    /// The first member is `network` itself, and the rest are mutants of it.
    pub fn descended_from(network: &Network, size: usize, mut stream: Stream) -> Self {
        let mut history = History::default();
        let mut genomes = vec![Genome::of(network, &mut history); size];
        genomes.iter_mut().skip(1).for_each(|genome| genome.mutate(&mut history, &mut stream));
        Self::of(genomes, history, stream)
    }

    /// Replaces up to half of the population, so that a far better answer is not missed for being far away. The
    /// newcomers are copies of the first member that each favour one output, and then random minimal networks.
    #[must_use]
    pub fn with_newcomers(self) -> Self {
        let Self { mut genomes, mut history, mut stream, .. } = self;
        let (first, size) = (genomes[0].clone(), genomes.len());
        for (nth, genome) in (0..).zip(&mut genomes[size.div_ceil(2)..]) {
            if nth < first.outputs * FAVOUR_STRENGTHS {
                genome.clone_from(&first);
                genome.favour_output(nth % first.outputs, FAVOUR_STEP * f32::from(1 + nth / first.outputs));
            } else {
                *genome = Genome::minimal(first.inputs, first.outputs, &mut history);
                genome.randomise_weights(&mut stream);
            }
        }
        Self::of(genomes, history, stream)
    }

    fn of(genomes: Vec<Genome>, history: History, stream: Stream) -> Self {
        assert!(genomes.len() >= 2, "a population needs at least two members");
        let networks = genomes.iter().map(Genome::network).collect();
        Self { speciation: Speciation::of(&genomes), genomes, history, networks, stream }
    }

    pub fn networks(&self) -> &[Network] {
        &self.networks
    }

    /// Takes a fitness for each network and breeds the next generation, whose first member is the
    /// fittest of this one (the earliest, in a tie). A negative fitness or a NaN counts as zero.
    pub fn advance(&mut self, fitness: &[f64]) -> GenerationStats {
        assert_eq!(fitness.len(), self.genomes.len(), "each network needs one fitness");
        let fitness: Vec<f64> = fitness.iter().map(|&raw| if raw > 0.0 { raw.min(MAX_FITNESS) } else { 0.0 }).collect();
        let champion = (0..fitness.len()).fold(0, |best, next| if fitness[next] > fitness[best] { next } else { best });
        let sizes = self
            .speciation
            .species
            .iter()
            .map(|species| SpeciesSize { id: species.id, members: species.members.len() as u32 });
        let census = GenerationStats {
            best: fitness[champion],
            mean: fitness.iter().sum::<f64>() / fitness.len() as f64,
            species: sizes.collect(),
        };

        self.speciation.rank(&self.genomes, &fitness, champion);
        self.genomes = self.breed(&fitness, champion);
        self.speciation.classify(&self.genomes);
        self.history.sweep(self.genomes.iter().flat_map(Genome::innovations));
        self.networks.clear();
        self.networks.extend(self.genomes.iter().map(Genome::network));
        census
    }

    fn breed(&mut self, fitness: &[f64], champion: usize) -> Vec<Genome> {
        let Self { genomes, history, speciation, stream, .. } = self;
        let mut next = Vec::with_capacity(genomes.len());
        next.push(genomes[champion].clone());
        for (species, children) in speciation.species.iter().zip(speciation.allocate(fitness, genomes.len() - 1)) {
            let best = species.members[0];
            let has_elite = children >= CHILDREN_FOR_AN_ELITE && best != champion;
            next.extend(has_elite.then(|| genomes[best].clone()));
            let parents = &species.members[..species.members.len().div_ceil(MEMBERS_PER_PARENT)];
            for _ in usize::from(has_elite)..children {
                let first = *pick(parents, stream);
                let second = if !stream.chance(CROSSOVER) {
                    first
                } else if stream.chance(INTERSPECIES_MATING) {
                    pick(&speciation.species, stream).members[0]
                } else {
                    *pick(parents, stream)
                };
                // In a tie the smaller parent gives the shape, so that genes of no use do not pile up.
                let merit = |parent: usize| (fitness[parent], std::cmp::Reverse(genomes[parent].genes.len()));
                let mut child = if first == second {
                    genomes[first].clone()
                } else if merit(first) >= merit(second) {
                    genomes[first].crossed(&genomes[second], stream.chance(BLEND), stream)
                } else {
                    genomes[second].crossed(&genomes[first], stream.chance(BLEND), stream)
                };
                child.mutate(history, stream);
                next.push(child);
            }
        }
        next
    }
}

fn pick<'a, T>(items: &'a [T], stream: &mut Stream) -> &'a T {
    &items[stream.below(items.len() as u64) as usize]
}
