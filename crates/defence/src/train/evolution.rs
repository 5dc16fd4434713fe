//! A population of directors, and the cases on which they compete.

use levelwright_core::{Cancel, Stream};
use levelwright_learn::neat::{GenerationStats, Network, Population};
use rayon::prelude::*;

use super::case::Case;

#[derive(Clone)]
pub(super) struct Task {
    pub case: Case,
    pub inputs: Vec<f32>,
    /// The completion to aim for. Without a target, a higher completion is better.
    pub target: Option<f64>,
}

impl Task {
    pub fn hardest(case: Case) -> Self {
        Self { inputs: case.features.for_hardest().to_vec(), case, target: None }
    }

    fn fitness(&mut self, network: &Network, scratch: &mut Vec<f32>) -> f64 {
        let tally = self.case.tally(network.ask(&self.inputs, scratch));
        self.target.map_or(tally.completion, |target| self.case.closeness(&tally, target))
    }
}

pub(super) struct Evolution {
    population: Population,
    pub tasks: Vec<Task>,
    /// A generation is ranked on this many of the tasks, and only its winner meets them all.
    batch: usize,
    stream: Stream,
    /// The network that has done best on all the tasks so far.
    pub champion: Network,
    champion_fitness: Option<f64>,
}

impl Evolution {
    pub fn new(population: Population, tasks: Vec<Task>, batch: usize, stream: Stream) -> Self {
        Self { champion: population.networks()[0].clone(), population, tasks, batch, stream, champion_fitness: None }
    }

    pub fn replace_tasks(&mut self, first: usize, tasks: impl Iterator<Item = Task>) {
        self.tasks.splice(first.., tasks);
        self.champion_fitness = None;
    }

    /// Runs one generation, whose `best` is the champion's fitness. A cancelled call changes nothing.
    pub fn advance(&mut self, cancel: &Cancel) -> Option<GenerationStats> {
        let mut stream = self.stream;
        let mut batch: Vec<(u64, &mut Task)> = self.tasks.iter_mut().map(|task| (stream.bits(), task)).collect();
        batch.sort_by_key(|(sort_key, _)| *sort_key);
        let batch = batch.into_iter().take(self.batch).map(|(_, task)| task).collect();
        let fitness = mean_fitness(batch, self.population.networks(), cancel)?;
        let winner = (0..fitness.len()).min_by(|&a, &b| fitness[b].total_cmp(&fitness[a]))?;
        let finalists = [self.population.networks()[winner].clone()];
        let mut on_all = |networks| Some(mean_fitness(self.tasks.iter_mut().collect(), networks, cancel)?[0]);
        let held = self.champion_fitness.or_else(|| on_all(std::slice::from_ref(&self.champion)))?;
        let challenger = on_all(&finalists)?;
        if challenger > held {
            [self.champion] = finalists;
        }
        (self.stream, self.champion_fitness) = (stream, Some(held.max(challenger)));
        Some(GenerationStats { best: held.max(challenger), ..self.population.advance(&fitness) })
    }
}

/// Each task has its own cache, so threads share nothing and the result does not depend on their number.
fn mean_fitness(tasks: Vec<&mut Task>, networks: &[Network], cancel: &Cancel) -> Option<Vec<f64>> {
    let judge = |task: &mut Task| {
        let mut scratch = Vec::new();
        networks.iter().map(|network| (!cancel.is_cancelled()).then(|| task.fitness(network, &mut scratch))).collect()
    };
    Some(column_means(&tasks.into_par_iter().with_max_len(1).map(judge).collect::<Option<Vec<Vec<f64>>>>()?))
}

pub(super) fn column_means(rows: &[Vec<f64>]) -> Vec<f64> {
    let mean = |column: usize| rows.iter().map(|row| row[column]).sum::<f64>() / rows.len() as f64;
    (0..rows.first().map_or(0, Vec::len)).map(mean).collect()
}
