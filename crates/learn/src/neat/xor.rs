//! The paper's first experiment, for the tests and the benchmark. XOR needs a hidden node.

use levelwright_core::Stream;

use super::Population;

/// As in the paper.
const SIZE: usize = 150;
const CASES: [([f32; 2], f32); 4] = [([0.0, 0.0], 0.0), ([0.0, 1.0], 1.0), ([1.0, 0.0], 1.0), ([1.0, 1.0], 0.0)];

/// Runs every one of the generations, solved or not.
pub fn evolve(seed: u32, generations: usize) {
    std::hint::black_box(run(seed).take(generations).filter(|&is_solved| is_solved).count());
}

/// The first generation, counted from 1, in which some network's four answers all round correctly.
pub fn solved_in(seed: u32, most: usize) -> Option<usize> {
    run(seed).take(most).position(|is_solved| is_solved).map(|index| index + 1)
}

/// For each generation, whether it holds a solution.
fn run(seed: u32) -> impl Iterator<Item = bool> {
    let mut population = Population::new(SIZE, 2, 1, Stream::new(seed));
    let (mut scratch, mut fitness) = (Vec::new(), Vec::new());
    std::iter::repeat_with(move || {
        let mut is_solved = false;
        fitness.clear();
        for network in population.networks() {
            let errors = CASES.map(|(inputs, wanted)| (network.ask(&inputs, &mut scratch)[0] - wanted).abs());
            is_solved |= errors.iter().all(|&error| error < 0.5);
            // The paper's fitness.
            let closeness = f64::from(4.0 - errors.iter().sum::<f32>());
            fitness.push(closeness * closeness);
        }
        population.advance(&fitness);
        is_solved
    })
}
