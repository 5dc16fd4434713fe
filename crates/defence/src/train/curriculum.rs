//! A second population that learns to build towers against the director, which then trains on those layouts too.

use std::collections::{HashMap, VecDeque};

use levelwright_core::{Cancel, Stream};
use levelwright_learn::neat::{GenerationStats, Network, Population};
use rayon::prelude::*;

use super::case::{Case, key_of};
use super::evolution::{Evolution, Task, column_means};
use crate::Layout;
use crate::spawn_options::allocate;

/// After this many generations each side meets the other's new champion.
const GENERATIONS_A_ROUND: usize = 10;
const WAVES_A_ROUND: usize = 4;
/// The director keeps the layouts of a few rounds, so that it does not forget them at once.
const MAX_LANES: usize = 12;
/// The tower budget rises from half a lane's worth to all of it in this many rounds.
const RISING_ROUNDS: usize = 10;

pub(super) struct Curriculum {
    population: Population,
    pub champion: Network,
    /// The number of the director's lanes that the curriculum never replaces.
    fixed: usize,
    tasks: Vec<BuilderTask>,
    lanes: VecDeque<Case>,
    generation: usize,
    stream: Stream,
}

/// One of the director's waves, which a builder must hold back with a given amount of money.
struct BuilderTask {
    case: Case,
    counts: Vec<u32>,
    /// The share of the budget that the wave spends on each spawn option.
    inputs: Vec<f32>,
    money: u32,
    /// The wave's completion, by a hash of the tower counts that it met.
    cache: HashMap<u64, f64>,
}

impl BuilderTask {
    fn new(case: &Case, director: &Network, share_of_worth: f64) -> Self {
        let (world, counts) = (case.world(), case.buy(director.ask(case.features.for_hardest(), &mut Vec::new())));
        let spent = counts.iter().zip(&world.spawn_options).map(|(&count, option)| count as f32 * option.cost as f32);
        // Late in a schedule a defender has more money than the slots can take.
        let money = case.layout.worth(world).min(case.worth.into()) as f64 * share_of_worth;
        Self {
            case: case.with_layout(case.layout.clone()),
            inputs: spent.map(|spent| spent / case.budget.max(1) as f32).collect(),
            counts,
            money: money as u32,
            cache: HashMap::new(),
        }
    }

    fn towers(&self, builder: &Network) -> Vec<u32> {
        let prices: Vec<Option<u32>> = self.case.world().towers.iter().map(|tower| Some(tower.cost)).collect();
        allocate(self.money, &prices, builder.ask(&self.inputs, &mut Vec::new()))
    }

    /// Returns the case with these counts of towers in the first slots.
    fn defended(&self, towers: &[u32]) -> Case {
        let mut layout = Layout::empty(self.case.world());
        layout.fill(towers, 0..layout.0.len(), self.case.world());
        self.case.with_layout(layout)
    }

    /// Returns the percentage of the lane that the wave does not cover.
    fn fitness(&mut self, builder: &Network) -> f64 {
        let towers = self.towers(builder);
        let cached = self.cache.get(&key_of(&towers)).copied();
        let completion = cached.unwrap_or_else(|| self.defended(&towers).battle(&self.counts, 0).finish().completion);
        self.cache.insert(key_of(&towers), completion);
        (100.0 - completion).max(0.0)
    }
}

impl Curriculum {
    pub fn new(population: Population, director: &Evolution, stream: Stream) -> Self {
        let (champion, fixed) = (population.networks()[0].clone(), director.tasks.len());
        Self { population, champion, fixed, tasks: Vec::new(), lanes: VecDeque::new(), generation: 0, stream }
    }

    /// Runs one generation, or returns `None` if it is cancelled.
    pub fn advance(&mut self, director: &mut Evolution, cancel: &Cancel) -> Option<GenerationStats> {
        if self.tasks.is_empty() {
            let share = 0.5 + 0.5 * ((self.generation / GENERATIONS_A_ROUND) as f64 / RISING_ROUNDS as f64).min(1.0);
            let mut task = |_| {
                BuilderTask::new(
                    &director.tasks[self.stream.below(self.fixed as u64) as usize].case,
                    &director.champion,
                    share,
                )
            };
            self.tasks = (0..WAVES_A_ROUND).map(&mut task).collect();
        }
        let builders = self.population.networks();
        let judge = |task: &mut BuilderTask| {
            builders.iter().map(|builder| (!cancel.is_cancelled()).then(|| task.fitness(builder))).collect()
        };
        let fitness = column_means(&self.tasks.par_iter_mut().map(judge).collect::<Option<Vec<Vec<f64>>>>()?);
        self.champion = builders[(0..fitness.len()).min_by(|&a, &b| fitness[b].total_cmp(&fitness[a]))?].clone();
        self.generation += 1;
        if self.generation.is_multiple_of(GENERATIONS_A_ROUND) {
            self.lanes.extend(self.tasks.drain(..).map(|task| task.defended(&task.towers(&self.champion))));
            self.lanes.drain(..self.lanes.len().saturating_sub(MAX_LANES.min(self.fixed)));
            director.replace_tasks(self.fixed, self.lanes.iter().cloned().map(Task::hardest));
        }
        Some(self.population.advance(&fitness))
    }
}
