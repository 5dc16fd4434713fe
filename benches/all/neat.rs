//! Generations a second on XOR beside the oxineat crate, and how soon each solves it.
//! Everything runs on one thread.

use std::hint::black_box;
use std::num::NonZeroUsize;

use oxineat::{Population, PopulationConfig};
use oxineat_nn::genomics::{ActivationType, GeneticConfig, NNGenome};
use oxineat_nn::networks::FunctionApproximatorNetwork;

use crate::timing::median_rates;
use crate::{Outcome, internals};

/// The length of a timed run: about as long as solving takes, so that genomes have their usual sizes.
const GENERATIONS: usize = 40;
const RUNS: u32 = 100;
const MAX_GENERATIONS: usize = 300;

pub fn run() -> Outcome {
    let [ours, theirs] = median_rates([
        &mut |seed| {
            internals::evolve_xor(seed, GENERATIONS);
            GENERATIONS
        },
        &mut |_| peer_run().take(GENERATIONS).map(black_box).count(),
    ]);
    println!("XOR, population 150: {ours:.0} generations a second");
    println!("XOR, population 150, oxineat: {theirs:.0} generations a second");
    println!("ratio: {:.1}", ours / theirs);

    report_solved("ours", |seed| internals::xor_solved_in(seed, MAX_GENERATIONS));
    report_solved("oxineat", |_| {
        peer_run().take(MAX_GENERATIONS).position(|is_solved| is_solved).map(|index| index + 1)
    });
    Ok(())
}

fn report_solved(name: &str, solved_in: impl Fn(u32) -> Option<usize>) {
    let solved: Vec<usize> = (0..RUNS).filter_map(solved_in).collect();
    let mean = solved.iter().sum::<usize>() as f64 / solved.len() as f64;
    println!("{name}: {} of {RUNS} runs solved, in a mean of {mean:.1} generations", solved.len());
}

/// For each of oxineat's generations, whether it holds a solution. It takes no seed, so its figures
/// vary. The settings are those of its own XOR example, and the fitness is the paper's, like ours.
fn peer_run() -> impl Iterator<Item = bool> {
    let count = |count| NonZeroUsize::new(count).expect("it is not zero");
    let genetics = GeneticConfig {
        // The first is the bias.
        input_count: count(3),
        output_count: count(1),
        activation_types: vec![ActivationType::Sigmoid],
        output_activation_types: vec![ActivationType::Sigmoid],
        child_mutation_chance: 0.65,
        mate_by_averaging_chance: 0.4,
        suppression_reset_chance: 1.0,
        initial_expression_chance: 1.0,
        weight_bound: 5.0,
        weight_reset_chance: 0.2,
        weight_nudge_chance: 0.9,
        weight_mutation_power: 2.5,
        node_addition_mutation_chance: 0.03,
        gene_addition_mutation_chance: 0.05,
        max_gene_addition_mutation_attempts: 20,
        excess_gene_factor: 1.0,
        disjoint_gene_factor: 1.0,
        common_weight_factor: 0.4,
        ..GeneticConfig::zero()
    };
    let breeding = PopulationConfig {
        size: count(150),
        distance_threshold: 3.0,
        elitism: 1,
        survival_threshold: 0.2,
        sexual_reproduction_chance: 0.6,
        adoption_rate: 1.0,
        interspecies_mating_chance: 0.001,
        stagnation_threshold: count(15),
        stagnation_penalty: 1.0,
    };
    let mut population = Population::new(breeding, genetics);
    let mut is_alive = true;
    std::iter::from_fn(move || {
        // It gives up when every species has stagnated.
        if !is_alive {
            return None;
        }
        let mut is_solved = false;
        population.evaluate_fitness(|genome: &NNGenome| {
            let mut network = FunctionApproximatorNetwork::from::<1>(genome);
            let errors = [(0.0, 0.0, 0.0), (0.0, 1.0, 1.0), (1.0, 0.0, 1.0), (1.0, 1.0, 0.0)]
                .map(|(a, b, wanted): (f32, f32, f32)| (network.evaluate_at(&[1.0, a, b])[0] - wanted).abs());
            is_solved |= errors.iter().all(|&error| error < 0.5);
            let closeness = 4.0 - errors.iter().sum::<f32>();
            closeness * closeness
        });
        is_alive = population.evolve().is_ok();
        Some(is_solved)
    })
}
