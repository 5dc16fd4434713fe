//! The paper's first experiment, for the tests and the benchmark. XOR needs a hidden node.

use levelwright_core::Stream;

use crate::neat::Population;

/// The population size is that of the paper.
const POPULATION_SIZE: usize = 150;
const CASES: [([f32; 2], f32); 4] = [([0.0, 0.0], 0.0), ([0.0, 1.0], 1.0), ([1.0, 0.0], 1.0), ([1.0, 1.0], 0.0)];

/// Runs all the generations, even after a solution is found.
pub fn evolve(seed: u32, generations: usize) {
    std::hint::black_box(run(seed).take(generations).filter(|&is_solved| is_solved).count());
}

/// The first generation, counted from 1, in which some network's four answers all round correctly.
pub fn solved_in(seed: u32, max_generations: usize) -> Option<usize> {
    run(seed).take(max_generations).position(|is_solved| is_solved).map(|index| index + 1)
}

/// Yields, for each generation, whether it holds a solution.
fn run(seed: u32) -> impl Iterator<Item = bool> {
    let mut population = Population::new(POPULATION_SIZE, 2, 1, Stream::new(seed));
    let (mut scratch, mut fitness) = (Vec::new(), Vec::new());
    std::iter::repeat_with(move || {
        let mut is_solved = false;
        fitness.clear();
        for network in population.networks() {
            let errors = CASES.map(|(inputs, wanted)| (network.ask(&inputs, &mut scratch)[0] - wanted).abs());
            is_solved |= errors.iter().all(|&error| error < 0.5);
            // The fitness is that of the paper: the square of 4 less the total error.
            let closeness = f64::from(4.0 - errors.iter().sum::<f32>());
            fitness.push(closeness * closeness);
        }
        population.advance(&fitness);
        is_solved
    })
}
