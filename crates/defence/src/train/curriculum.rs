//! The second population, which learns to build towers against the director's waves. Its layouts join the director's lanes.

use std::collections::{HashMap, VecDeque};

use levelwright_core::{Cancel, Stream};
use levelwright_learn::neat::{Census, Network, Population};
use rayon::prelude::*;

use super::case::{Case, key_of};
use super::contest::{Contest, Task, column_means};
use crate::Layout;
use crate::spawn_options::allocate;

/// After this many generations each side meets the other's new champion.
const GENERATIONS_A_ROUND: usize = 10;
const WAVES_A_ROUND: usize = 4;
/// The director keeps the layouts of a few rounds, so that it does not forget them at once.
const MOST_LANES: usize = 12;
/// The tower budget rises from half a lane's worth to all of it in this many rounds.
const RISING_ROUNDS: usize = 10;

pub(super) struct Curriculum {
    population: Population,
    pub champion: Network,
    /// How many of the director's lanes are fixed ones.
    fixed: usize,
    sieges: Vec<Siege>,
    lanes: VecDeque<Case>,
    generation: usize,
    stream: Stream,
}

/// One of the director's waves, to be held back with so much money.
struct Siege {
    case: Case,
    counts: Vec<u32>,
    /// Each count, as its share of the budget.
    inputs: Vec<f32>,
    money: u32,
    /// The completion against each set of towers.
    known: HashMap<u64, f64>,
}

impl Siege {
    fn new(case: &Case, director: &Network, share_of_worth: f64) -> Self {
        let (world, counts) = (case.world(), case.buy(director.ask(case.view.for_hardest(), &mut Vec::new())));
        let spent = counts.iter().zip(&world.offers).map(|(&count, offer)| count as f32 * offer.cost as f32);
        // Late in a schedule a defender has more money than the slots can take.
        let money = case.layout.worth(world).min(case.worth.into()) as f64 * share_of_worth;
        Self {
            case: case.with_layout(case.layout.clone()),
            inputs: spent.map(|spent| spent / case.budget.max(1) as f32).collect(),
            counts,
            money: money as u32,
            known: HashMap::new(),
        }
    }

    fn towers(&self, builder: &Network) -> Vec<u32> {
        let prices: Vec<Option<u32>> = self.case.world().towers.iter().map(|tower| Some(tower.cost)).collect();
        allocate(self.money, &prices, builder.ask(&self.inputs, &mut Vec::new()))
    }

    /// With these towers in the first free slots.
    fn defended(&self, towers: &[u32]) -> Case {
        let mut layout = Layout::empty(self.case.world());
        layout.fill(towers, 0..layout.0.len(), self.case.world());
        self.case.with_layout(layout)
    }

    /// The share of the lane that the wave does not cover.
    fn fitness(&mut self, builder: &Network) -> f64 {
        let towers = self.towers(builder);
        let known = self.known.get(&key_of(&towers)).copied();
        let completion = known.unwrap_or_else(|| self.defended(&towers).battle(&self.counts, 0).finish().completion);
        self.known.insert(key_of(&towers), completion);
        (100.0 - completion).max(0.0)
    }
}

impl Curriculum {
    pub fn new(population: Population, director: &Contest, stream: Stream) -> Self {
        let (champion, fixed) = (population.networks()[0].clone(), director.tasks.len());
        Self { population, champion, fixed, sieges: Vec::new(), lanes: VecDeque::new(), generation: 0, stream }
    }

    /// One generation, or none once cancelled.
    pub fn advance(&mut self, director: &mut Contest, cancel: &Cancel) -> Option<Census> {
        if self.sieges.is_empty() {
            let share = 0.5 + 0.5 * ((self.generation / GENERATIONS_A_ROUND) as f64 / RISING_ROUNDS as f64).min(1.0);
            let mut siege = |_| {
                Siege::new(
                    &director.tasks[self.stream.below(self.fixed as u64) as usize].case,
                    &director.champion,
                    share,
                )
            };
            self.sieges = (0..WAVES_A_ROUND).map(&mut siege).collect();
        }
        let builders = self.population.networks();
        let judge = |siege: &mut Siege| {
            builders.iter().map(|builder| (!cancel.is_cancelled()).then(|| siege.fitness(builder))).collect()
        };
        let fitness = column_means(&self.sieges.par_iter_mut().map(judge).collect::<Option<Vec<Vec<f64>>>>()?);
        self.champion = builders[(0..fitness.len()).min_by(|&a, &b| fitness[b].total_cmp(&fitness[a]))?].clone();
        self.generation += 1;
        if self.generation.is_multiple_of(GENERATIONS_A_ROUND) {
            self.lanes.extend(self.sieges.drain(..).map(|siege| siege.defended(&siege.towers(&self.champion))));
            self.lanes.drain(..self.lanes.len().saturating_sub(MOST_LANES.min(self.fixed)));
            director.replace_tasks(self.fixed, self.lanes.iter().cloned().map(Task::hardest));
        }
        Some(self.population.advance(&fitness))
    }
}
