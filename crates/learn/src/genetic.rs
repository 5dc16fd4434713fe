//! A genetic algorithm on chromosomes of a fixed length.
//!
//! Parents are picked by tournament, which only compares, so a fitness may be negative.

use std::hint::select_unpredictable;

use levelwright_core::Stream;

const TOURNAMENT: usize = 3;

/// The problem that is being solved: its genes and its fitness function.
pub trait GeneticProblem {
    type Gene: Copy + PartialEq;

    fn gene_count(&self) -> usize;

    fn draw_gene(&self, stream: &mut Stream) -> Self::Gene;

    /// Higher is better. The function may keep scratch memory, but the same genes must give the same number.
    fn fitness(&mut self, genes: &[Self::Gene]) -> f64;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GeneticConfig {
    /// The population has at least 2 members. The best one always survives unchanged.
    pub population: usize,
    /// The limit on generations, including the random first one.
    pub generations: usize,
    /// Evolution stops after this many generations in a row without gain.
    pub patience: usize,
    /// The chance that a child has two parents.
    pub crossover: f64,
    /// The chance that a child mutates, and the share of its genes that is then drawn anew.
    pub mutation: f64,
    pub redrawn: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Evolution<G> {
    pub generations: Vec<Generation>,
    /// Each chromosome that was the best so far, first to last. The list is never empty.
    pub champions: Vec<Vec<G>>,
    pub evaluations: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Generation {
    pub best: f64,
    pub mean: f64,
    /// The index of this generation's best chromosome in [`Evolution::champions`].
    pub champion: usize,
}

impl<G> Evolution<G> {
    pub fn best(&self) -> &[G] {
        &self.champions[self.champions.len() - 1]
    }
}

/// Chromosomes end to end, and the fitness of each.
#[derive(Clone)]
struct Population<G> {
    genes: Vec<G>,
    fitness: Vec<f64>,
    length: usize,
}

impl<G> Population<G> {
    fn member(&self, index: usize) -> &[G] {
        &self.genes[index * self.length..][..self.length]
    }

    /// Returns the index of the fittest member. The first wins a tie, so that the elite is not displaced.
    fn fittest(&self, among: impl Iterator<Item = usize>) -> usize {
        among
            .reduce(|best, other| select_unpredictable(self.fitness[other] > self.fitness[best], other, best))
            .unwrap_or(0)
    }

    fn tournament(&self, stream: &mut Stream) -> usize {
        self.fittest((0..TOURNAMENT).map(|_| stream.below(self.fitness.len() as u64) as usize))
    }
}

/// Runs the genetic algorithm. It ends early if `should_stop`, which is called after each generation, says so.
pub fn evolve<B: GeneticProblem>(
    breed: &mut B,
    regime: &GeneticConfig,
    mut stream: Stream,
    should_stop: impl Fn() -> bool,
) -> Evolution<B::Gene> {
    let (size, length) = (regime.population, breed.gene_count());
    let genes = (0..size * length).map(|_| breed.draw_gene(&mut stream)).collect();
    let mut parents = Population { genes, fitness: Vec::new(), length };
    parents.fitness = (0..size).map(|index| breed.fitness(parents.member(index))).collect();
    let mut children = parents.clone();
    let mut evolution = Evolution { generations: Vec::new(), champions: Vec::new(), evaluations: size };
    let mut last_gain = 0;
    loop {
        let (elite, generation) = (parents.fittest(0..size), evolution.generations.len());
        let best = parents.fitness[elite];
        if evolution.generations.last().is_none_or(|last| best > last.best) {
            evolution.champions.push(parents.member(elite).to_vec());
            last_gain = generation;
        }
        let mean = parents.fitness.iter().sum::<f64>() / size as f64;
        evolution.generations.push(Generation { best, mean, champion: evolution.champions.len() - 1 });
        if generation + 1 >= regime.generations || generation - last_gain >= regime.patience || should_stop() {
            return evolution;
        }

        children.genes[..length].copy_from_slice(parents.member(elite));
        children.fitness[0] = best;
        for index in 1..size {
            let child = &mut children.genes[index * length..][..length];
            let [mother, father] = [parents.tournament(&mut stream), parents.tournament(&mut stream)];
            child.copy_from_slice(parents.member(mother));
            if stream.chance(regime.crossover) {
                let [a, b] = stream.pair_below(length + 1, length + 1);
                child[a.min(b)..a.max(b)].copy_from_slice(&parents.member(father)[a.min(b)..a.max(b)]);
            }
            if stream.chance(regime.mutation) {
                for gene in child.iter_mut() {
                    if stream.chance(regime.redrawn) {
                        *gene = breed.draw_gene(&mut stream);
                    }
                }
            }
            // Once the population has settled, most children are copies.
            let copy_of = [mother, father].into_iter().find(|&parent| parents.member(parent) == child);
            evolution.evaluations += usize::from(copy_of.is_none());
            children.fitness[index] = copy_of.map_or_else(|| breed.fitness(child), |parent| parents.fitness[parent]);
        }
        std::mem::swap(&mut parents, &mut children);
    }
}

/// The best fitness among `evaluations` random chromosomes, which evolution must beat.
#[cfg(feature = "training")]
pub fn random_search<B: GeneticProblem>(breed: &mut B, evaluations: usize, mut stream: Stream) -> f64 {
    let tries = (0..evaluations).map(|_| {
        let genes: Vec<B::Gene> = (0..breed.gene_count()).map(|_| breed.draw_gene(&mut stream)).collect();
        breed.fitness(&genes)
    });
    tries.fold(f64::NEG_INFINITY, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twenty digits that should all be 7. No fitness is above zero.
    struct Sevens;

    impl GeneticProblem for Sevens {
        type Gene = u64;

        fn gene_count(&self) -> usize {
            20
        }

        fn draw_gene(&self, stream: &mut Stream) -> u64 {
            stream.below(10)
        }

        fn fitness(&mut self, genes: &[u64]) -> f64 {
            -(genes.iter().map(|gene| gene.abs_diff(7)).sum::<u64>() as f64)
        }
    }

    #[test]
    fn it_climbs_a_negative_fitness_never_loses_its_best_and_stops_when_it_gains_no_more() {
        let regime = GeneticConfig {
            population: 60,
            generations: 900,
            patience: 40,
            crossover: 0.9,
            mutation: 0.3,
            redrawn: 0.1,
        };
        let evolution = evolve(&mut Sevens, &regime, Stream::new(1), || false);
        let best = Sevens.fitness(evolution.best());
        // Random digits score -62 on average.
        assert!(best >= -3.0, "{best}");
        assert!(evolution.generations.is_sorted_by(|a, b| a.best <= b.best));
        assert_eq!(evolution.generations.iter().filter(|generation| generation.best == best).count(), 41);
        assert!(random_search(&mut Sevens, evolution.evaluations, Stream::new(1)) < -15.0);
    }
}
