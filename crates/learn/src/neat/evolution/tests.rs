use std::collections::BTreeSet;

use levelwright_core::Stream;

use super::genome::{BIAS, Gene, Genome};
use super::history::History;
use super::mutate::{MAX_ADDED_GENES, MAX_HIDDEN, MAX_WEIGHT};
use super::population::SpeciesSize;
use super::species::Speciation;
use crate::neat::network::Link;
use crate::neat::{GenerationStats, Network, Node, Population, xor};

const SMALL: &str = "(inputs:2,outputs:2,nodes:[\
    (bias:-0.5,links:[(from:0,weight:1.0)]),\
    (bias:0.25,links:[(from:2,weight:-2.0),(from:1,weight:1.5)]),\
    (bias:-0.25,links:[])])";

fn small() -> Network {
    ron::from_str(SMALL).unwrap()
}

/// Only for lining up: the genes have numbers and weights, but no node indices.
fn genes(numbered: &[(u64, f32)]) -> Genome {
    let gene = |&(innovation, weight)| Gene { innovation, from: 0, to: 1, weight, is_enabled: true };
    Genome { inputs: 1, outputs: 1, hidden: Vec::new(), genes: numbered.iter().map(gene).collect() }
}

/// Genomes of the same kind are alike, and those of different kinds are 4 apart.
fn of_kinds(kinds: &[u64]) -> Vec<Genome> {
    kinds.iter().map(|kind| genes(&[(2 * kind, 0.0), (2 * kind + 1, 0.0)])).collect()
}

fn index_of(genome: &Genome, from: u16, to: u16) -> usize {
    genome.genes.iter().position(|gene| (gene.from, gene.to) == (from, to)).unwrap()
}

fn advance_at_random(population: &mut Population, stream: &mut Stream) -> GenerationStats {
    let fitness: Vec<f64> = population.networks().iter().map(|_| stream.unit()).collect();
    population.advance(&fitness)
}

/// With 5 inputs, 3 outputs and several hidden nodes.
fn grown() -> Network {
    let (mut history, mut stream) = (History::default(), Stream::new(1));
    let mut genome = Genome::minimal(5, 3, &mut history);
    (0..600).for_each(|_| genome.mutate(&mut history, &mut stream));
    assert!(genome.hidden.len() > 3);
    genome.network()
}

fn answer_bits(network: &Network) -> Vec<u32> {
    let (mut stream, mut scratch, mut bits) = (Stream::new(2), Vec::new(), Vec::new());
    for _ in 0..100 {
        let inputs: Vec<f32> = (0..network.inputs()).map(|_| stream.signed()).collect();
        bits.extend(network.ask(&inputs, &mut scratch).iter().map(|output| output.to_bits()));
    }
    bits
}

#[test]
fn xor_is_solved_in_every_run_within_a_mean_of_forty_generations() {
    let generations = (0..100).map(|seed| xor::solved_in(seed, 300).unwrap_or_else(|| panic!("seed {seed} failed")));
    let total: usize = generations.sum();
    assert!(total <= 40 * 100, "{total}");
    xor::evolve(0, 2);
}

#[test]
fn a_network_answers_by_the_formula() {
    // The hidden node's sum is 0, so it gives 0.5. The outputs' sums are 0.25 - 1 + 1.5 and -0.25.
    // 1 / (1 + e^-3.675) = 0.975277 and 1 / (1 + e^1.225) = 0.227058.
    let answer = small().ask(&[0.5, 1.0], &mut Vec::new()).to_vec();
    assert_eq!(answer.len(), 2);
    assert!((answer[0] - 0.975_277).abs() < 1e-5 && (answer[1] - 0.227_058).abs() < 1e-5, "{answer:?}");
}

#[test]
fn any_inputs_give_outputs_between_zero_and_one() {
    let ask = |inputs: &[f32]| small().ask(inputs, &mut vec![9.0; 20]).to_vec();
    assert_eq!(ask(&[0.5]), ask(&[0.5, 0.0]));
    assert_eq!(ask(&[0.5, 1.0, 7.0]), ask(&[0.5, 1.0]));
    for odd in [f32::NAN, f32::INFINITY, f32::MIN] {
        assert!(ask(&[odd, odd]).iter().all(|output| (0.0..=1.0).contains(output)), "{odd}");
    }
}

#[test]
fn links_are_listed_in_the_order_of_evaluation() {
    let network = small();
    assert_eq!((network.inputs(), network.hidden(), network.outputs()), (2, 1, 2));
    let expected = [
        Link { from: Node::Input(0), to: Node::Hidden(0), weight: 1.0 },
        Link { from: Node::Hidden(0), to: Node::Output(0), weight: -2.0 },
        Link { from: Node::Input(1), to: Node::Output(0), weight: 1.5 },
    ];
    assert_eq!(network.links().collect::<Vec<_>>(), expected);
}

#[test]
fn a_network_comes_back_from_ron_and_json_bit_for_bit() {
    assert_eq!(ron::to_string(&small()).unwrap(), SMALL);
    let network = grown();
    let from_ron: Network = ron::from_str(&ron::to_string(&network).unwrap()).unwrap();
    let from_json: Network = serde_json::from_str(&serde_json::to_string(&network).unwrap()).unwrap();
    for reloaded in [from_ron, from_json] {
        assert_eq!(reloaded, network);
        assert_eq!(answer_bits(&reloaded), answer_bits(&network));
    }
}

#[test]
fn a_damaged_network_is_refused_with_the_reason() {
    for (sound, damaged, reason) in [
        ("inputs:2", "inputs:0", "at least one input"),
        ("outputs:2", "outputs:0", "one output"),
        ("outputs:2", "outputs:4", "each of its 4 outputs, but has 3"),
        ("inputs:2", "inputs:4094", "at most 4096"),
        ("from:0", "from:2", "node 0 of a network links from value 2, which is not"),
        ("from:1", "from:99", "node 1 of a network links from value 99"),
        ("links:[]", "links:[(from:3,weight:1.0)]", "node 2 of a network links from value 3"),
        ("from:1", "from:2", "value 2 twice"),
        ("weight:1.5", "weight:NaN", "node 1 of a network has a bias or weight"),
        ("weight:1.5", "weight:-1e30", "between -1000000 and 1000000"),
        ("bias:-0.5", "bias:inf", "node 0 of a network has a bias or weight"),
        ("inputs:2", "inputs:2,layers:1", "layers"),
        ("bias:-0.5", "bias:-0.5,slope:1", "slope"),
        ("from:0", "from:0,delay:1", "delay"),
    ] {
        let error = ron::from_str::<Network>(&SMALL.replace(sound, damaged)).unwrap_err().to_string();
        assert!(error.contains(reason), "{damaged}: {error}");
    }
}

#[test]
fn a_child_has_the_fitter_parents_genes_and_either_parents_weights() {
    // The numbers are those of the paper's figure 4.
    let fitter = genes(&[1, 2, 3, 4, 5, 8].map(|number| (number, 1.0)));
    let other = genes(&[1, 2, 3, 4, 5, 6, 7, 9, 10].map(|number| (number, 3.0)));
    let mut stream = Stream::new(1);
    let blended = genes(&[(1, 2.0), (2, 2.0), (3, 2.0), (4, 2.0), (5, 2.0), (8, 1.0)]);
    assert_eq!(fitter.crossed(&other, true, &mut stream), blended);

    let mut seen = BTreeSet::new();
    for _ in 0..50 {
        seen.extend(
            fitter.crossed(&other, false, &mut stream).genes.iter().map(|gene| (gene.innovation, gene.weight as u8)),
        );
    }
    assert_eq!(seen, (1..=5).flat_map(|number| [(number, 1), (number, 3)]).chain([(8, 1)]).collect());
}

#[test]
fn a_gene_that_either_parent_disables_is_disabled_in_three_children_of_four() {
    let [mut fitter, mut other] = [(); 2].map(|()| genes(&[(1, 0.0), (2, 0.0), (3, 0.0)]));
    fitter.genes[0].is_enabled = false;
    other.genes[1].is_enabled = false;
    let (mut stream, mut disabled) = (Stream::new(1), [0_i32; 3]);
    for _ in 0..4000 {
        for (count, gene) in disabled.iter_mut().zip(fitter.crossed(&other, false, &mut stream).genes) {
            *count += i32::from(!gene.is_enabled);
        }
    }
    // Four standard deviations are 110.
    assert!((disabled[0] - 3000).abs() < 110 && (disabled[1] - 3000).abs() < 110 && disabled[2] == 0, "{disabled:?}");
}

#[test]
fn distance_counts_unmatched_genes_and_the_mean_difference_of_weights() {
    let a = genes(&[(1, 1.0), (2, -1.0), (4, 9.0)]);
    let b = genes(&[(1, 2.0), (2, 3.0), (3, 9.0), (5, 9.0), (6, 9.0)]);
    // 3 and 4 are disjoint and 5 and 6 are excess: 2 + 2 + 0.4 * (1 + 4) / 2.
    assert_eq!([a.distance(&b), b.distance(&a), a.distance(&a)], [5.0, 5.0, 0.0]);
}

#[test]
fn the_same_mutation_gets_the_same_innovation_number() {
    let (mut history, mut stream) = (History::default(), Stream::new(1));
    // Gene 0 is the bias, and 1 and 2 come from the inputs.
    let [mut a, mut b, mut c] = [(); 3].map(|()| Genome::minimal(2, 1, &mut history));
    a.split(1, &mut history, &mut stream);
    b.split(2, &mut history, &mut stream);
    c.split(1, &mut history, &mut stream);
    c.link(1, 2, 0.5, &mut history);
    a.link(1, 2, -0.5, &mut history);
    let numbers = |genome: &Genome| genome.innovations().collect::<BTreeSet<_>>();
    // A split takes one number for the node and three for its genes.
    assert_eq!(numbers(&a), [0, 1, 2, 3, 4, 5, 6, 11].into());
    assert_eq!(numbers(&b), [0, 1, 2, 7, 8, 9, 10].into());
    assert_eq!(numbers(&c), numbers(&a));
}

#[test]
fn a_split_puts_a_node_in_place_of_a_link() {
    let mut history = History::default();
    let mut genome = Genome::minimal(1, 1, &mut history);
    genome.genes[1].weight = 3.0;
    genome.split(1, &mut history, &mut Stream::new(1));
    let expected =
        "(inputs:1,outputs:1,nodes:[(bias:-0.5,links:[(from:0,weight:1.0)]),(bias:0.0,links:[(from:1,weight:3.0)])])";
    assert_eq!(ron::to_string(&genome.network()).unwrap(), expected);
}

#[test]
fn losing_a_link_removes_the_nodes_that_fed_only_it() {
    let (mut history, mut stream) = (History::default(), Stream::new(1));
    let mut genome = Genome::minimal(1, 1, &mut history);
    genome.split(index_of(&genome, 0, 1), &mut history, &mut stream);
    genome.split(index_of(&genome, 0, 1), &mut history, &mut stream);
    genome.remove(index_of(&genome, 2, 3));
    assert_eq!(genome.genes.iter().map(|gene| (gene.from, gene.to)).collect::<Vec<_>>(), [(BIAS, 1), (0, 1)]);
    assert!(genome.hidden.is_empty());
}

#[test]
fn many_mutations_make_no_cycle_and_pass_no_limit() {
    let (mut history, mut stream) = (History::default(), Stream::new(1));
    let mut genome = Genome::minimal(6, 4, &mut history);
    let (mut mate, mut most_genes) = (genome.clone(), 0);
    for _ in 0..200 {
        (0..50).for_each(|_| genome.mutate(&mut history, &mut stream));
        let child = genome.crossed(&mate, false, &mut stream);
        mate = std::mem::replace(&mut genome, child);
        // Links that all lead to later nodes cannot close a cycle.
        assert!(genome.genes.iter().all(|gene| gene.from == BIAS || gene.from < gene.to.min(genome.first_output())));
        assert!(genome.genes.is_sorted_by(|a, b| a.innovation < b.innovation));
        assert!(genome.genes.iter().all(|gene| gene.weight.abs() <= MAX_WEIGHT));
        assert!(genome.hidden.len() <= MAX_HIDDEN);
        ron::from_str::<Network>(&ron::to_string(&genome.network()).unwrap()).unwrap();
        most_genes = most_genes.max(genome.genes.len());
    }
    assert_eq!(most_genes, 7 * 4 + MAX_ADDED_GENES);
}

#[test]
fn a_species_earns_children_by_its_mean_fitness_and_not_by_its_size() {
    let speciation = Speciation::of(&of_kinds(&[0, 0, 0, 0, 1, 2]));
    // The means are 2, 6 and 0.
    assert_eq!(speciation.allocate(&[1.0, 1.0, 3.0, 3.0, 6.0, 0.0], 12), [3, 9, 0]);
    assert_eq!(speciation.allocate(&[5.0; 6], 12), [4, 4, 4]);
    assert_eq!(speciation.allocate(&[0.0; 6], 12), [4, 4, 4]);
}

#[test]
fn a_species_that_neither_leads_nor_improves_for_fifteen_generations_dies() {
    let genomes = of_kinds(&[0, 1, 2]);
    let mut speciation = Speciation::of(&genomes);
    for generation in 0..=15 {
        assert_eq!(speciation.allocate(&[1.0; 3], 6), [2, 2, 2], "{generation}");
        // The leader gets worse, the second stays as it is, and the third improves.
        speciation.rank(&genomes, &[100.0 - f64::from(generation), 50.0, f64::from(generation)], 0);
    }
    assert_eq!(speciation.allocate(&[1.0; 3], 6), [3, 0, 3]);
}

#[test]
fn the_fittest_network_survives_unchanged() {
    let (mut population, mut stream) = (Population::new(30, 3, 2, Stream::new(1)), Stream::new(2));
    for _ in 0..100 {
        let mut fitness: Vec<f64> = (0..30).map(|_| stream.unit()).collect();
        let best = stream.below(30) as usize;
        fitness[best] = 1.0;
        let champion = population.networks()[best].clone();
        population.advance(&fitness);
        assert_eq!(population.networks()[0], champion);
    }
}

#[test]
fn a_census_describes_the_generation_that_was_judged() {
    let census = Population::new(4, 2, 1, Stream::new(1)).advance(&[1.0, 6.0, 2.0, 3.0]);
    assert_eq!(census, GenerationStats { best: 6.0, mean: 3.0, species: vec![SpeciesSize { id: 0, members: 4 }] });
}

#[test]
fn any_size_breeds_from_any_flat_fitness() {
    for size in [2, 3, 7, 40] {
        for fitness in [0.0, 1.0, 5e-324, f64::INFINITY, f64::NAN, -1.0] {
            let mut population = Population::new(size, 1, 1, Stream::new(1));
            for _ in 0..60 {
                let census = population.advance(&vec![fitness; size]);
                assert_eq!(census.species.iter().map(|species| species.members as usize).sum::<usize>(), size);
                assert!(census.mean.is_finite());
                assert_eq!(population.networks().len(), size);
            }
        }
    }
}

#[test]
fn a_long_run_on_noise_keeps_a_few_species_and_a_short_history() {
    let (mut population, mut stream) = (Population::new(60, 6, 6, Stream::new(1)), Stream::new(2));
    let mut species = 0;
    for _ in 0..1500 {
        species += advance_at_random(&mut population, &mut stream).species.len();
    }
    // It aims for one species to fifteen members.
    assert!((3 * 1500..=5 * 1500).contains(&species), "{species}");
    let alive: BTreeSet<_> = population.genomes.iter().flat_map(Genome::innovations).collect();
    assert!(population.history.len() < 4 * alive.len(), "{} of {}", alive.len(), population.history.len());
}

#[test]
fn a_smooth_task_keeps_improving() {
    let mut stream = Stream::new(1);
    let cases: Vec<[f32; 13]> = (0..20).map(|_| std::array::from_fn(|_| stream.unit() as f32)).collect();
    let (mut population, mut scratch) = (Population::new(100, 13, 6, stream), Vec::new());
    let mut fitness_of = |network: &Network| {
        let mut error = 0.0;
        for case in &cases {
            for (index, output) in network.ask(case, &mut scratch).iter().enumerate() {
                let miss = 0.5 * case[index] * case[index + 1] + 0.5 * (1.0 - case[index + 7]) - output;
                error += f64::from(miss * miss);
            }
        }
        1.0 / error
    };
    let mut advance = |_| {
        let fitness: Vec<f64> = population.networks().iter().map(&mut fitness_of).collect();
        population.advance(&fitness).best
    };
    let best: Vec<f64> = (0..300).map(&mut advance).collect();
    assert!(best[75] > 2.0 * best[0] && best[299] > 2.0 * best[75], "{:?}", [best[0], best[75], best[299]]);
}

#[test]
fn a_warm_start_holds_the_network_and_mutants_of_it() {
    for network in [small(), grown()] {
        let mut population = Population::descended_from(&network, 20, Stream::new(1));
        assert_eq!(population.networks()[0], network);
        assert_eq!(answer_bits(&population.networks()[0]), answer_bits(&network));
        assert!(population.networks()[1..].iter().all(|mutant| *mutant != network));
        for _ in 0..50 {
            population.advance(&[1.0; 20]);
        }
        assert_eq!(population.networks()[0], network);
    }
}

#[test]
fn the_same_seed_and_fitness_give_the_same_run() {
    let run = |seed| {
        let (mut population, mut stream) = (Population::new(40, 4, 3, Stream::new(seed)), Stream::new(9));
        let censuses: Vec<GenerationStats> = (0..80).map(|_| advance_at_random(&mut population, &mut stream)).collect();
        (censuses, population.networks().to_vec())
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}

#[test]
fn newcomers_leave_the_first_member_and_lean_on_each_output() {
    let plain = Population::new(20, 2, 3, Stream::new(1));
    let (first, mixed) = (plain.networks()[0].clone(), plain.with_newcomers());
    assert_eq!(mixed.networks()[0], first);
    for output in 0..3 {
        let leans = |network: &Network| {
            (0..3).all(|other| {
                (network.ask(&[0.5, 0.5], &mut Vec::new())[other] - f32::from(other == output)).abs() < 0.01
            })
        };
        assert!(mixed.networks().iter().any(leans), "{output}");
    }
}
