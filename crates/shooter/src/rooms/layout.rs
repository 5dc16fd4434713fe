//! Evolving a layout, round whatever is pinned.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use levelwright_core::{Checks, Key, Stream};
use levelwright_learn::genetic::{Evolution, GeneticProblem, evolve};

use super::fitness::RoomGraph;
use super::params::{Layout, Params, Search};
use super::plan::{Gene, Plan};
use super::tiling::Grid;
use crate::dungeon::{Patch, Tiles};

/// The fitness is multiplied by this for each pinned room that the others do not reach, as it needs a corridor.
const STRAY_PIN: f64 = 0.1;
const MAX_CACHED_EVOLUTIONS: usize = 512;
const MAX_CACHED_FITNESSES: usize = 20_000;

pub(super) struct Layouts {
    layout: Layout,
    plan: Plan,
    graph: RoomGraph,
    /// For each room of the plan, the first room of its cluster.
    clusters: Vec<usize>,
    /// The rooms of the plan that are in the graph.
    kept: Vec<usize>,
    /// For each room of the plan, this holds the score of the cluster that it heads, then its index in the graph.
    tally: Vec<usize>,
    /// The fitness of recent chromosomes, since crossing near relatives gives the same few again and again.
    fitness_cache: HashMap<Vec<u32>, f64>,
}

impl Layouts {
    pub fn new(layout: Layout, pins: &[Patch]) -> Self {
        let plan = Grid::of(&layout).plan_round(pins);
        Self {
            layout,
            plan,
            graph: RoomGraph::default(),
            clusters: Vec::new(),
            kept: Vec::new(),
            tally: Vec::new(),
            fitness_cache: HashMap::new(),
        }
    }

    /// Paints the genes, and keeps the cluster with the most pinned rooms, and of those the largest.
    fn express(&mut self, genes: &[Gene]) {
        let Self { plan, graph, clusters, kept, tally, .. } = self;
        plan.paint(genes);
        graph.links.clear();
        clusters.clear();
        for room in 0..plan.count() {
            clusters.push(room);
            for other in (0..room).filter(|&other| plan.touch(other, room)) {
                graph.links.push([other, room]);
                let (first, second) = (clusters[other].min(clusters[room]), clusters[other].max(clusters[room]));
                clusters[second..]
                    .iter_mut()
                    .for_each(|cluster| *cluster = if *cluster == second { first } else { *cluster });
            }
        }
        tally.clear();
        tally.resize(plan.count(), 0);
        (0..plan.count()).for_each(|room| tally[clusters[room]] += if room < plan.pinned { 1000 } else { 1 });
        let largest = (0..plan.count()).rev().max_by_key(|&room| tally[room]);
        let is_kept = |&room: &usize| Some(clusters[room]) == largest;
        kept.clear();
        kept.extend((0..plan.count()).filter(is_kept));
        graph.rooms.clear();
        graph.rooms.extend(kept.iter().map(|&room| plan.shape(room)));
        if kept.len() < plan.count() {
            kept.iter().enumerate().for_each(|(index, &room)| tally[room] = index);
            graph.links.retain(|[room, _]| is_kept(room));
            graph.links.as_flattened_mut().iter_mut().for_each(|room| *room = tally[*room]);
        }
    }

    fn evaluate(&mut self, genes: &[Gene]) -> f64 {
        self.express(genes);
        let strays = (0..self.plan.pinned).filter(|room| !self.kept.contains(room));
        let fitness = self.graph.figures(&self.layout, || self.plan.symmetry(self.kept.iter().copied())).fitness;
        strays.fold(fitness, |fitness, _| fitness * STRAY_PIN)
    }

    pub fn tiles(&mut self, genes: &[Gene]) -> Tiles {
        self.express(genes);
        Grid::of(&self.layout).tiles(&self.plan, &self.kept)
    }

    /// Pinned rooms take part in the evolution only if it would not come to them by itself. So pinning a room
    /// of the level on screen, or painting on it, does not move the others.
    pub fn settled(params: &Params, pins: &[Patch], checks: &Checks) -> (Self, Arc<Evolution<Gene>>) {
        let [mut free, mut pinned] = [&[], pins].map(|pins| Self::new(params.layout, pins));
        let evolution = free.evolved(params, checks);
        free.express(evolution.best());
        let lies_in = |pin: usize, room: usize| {
            pinned.plan.rows(pin).iter().zip(free.plan.rows(room)).all(|(pin, room)| pin & !room == 0)
        };
        if (0..pinned.plan.pinned).all(|pin| free.kept.iter().any(|&room| lies_in(pin, room))) {
            return (free, evolution);
        }
        let evolution = pinned.evolved(params, checks);
        (pinned, evolution)
    }

    /// Evolves a layout, or takes it from a cache of recent ones, so that a change to a later layer costs no evolution.
    fn evolved(&mut self, params: &Params, checks: &Checks) -> Arc<Evolution<Gene>> {
        #[derive(PartialEq)]
        struct EvolutionKey {
            seed: u32,
            layout: Layout,
            search: Search,
            pinned: Plan,
        }
        static CACHE: Mutex<VecDeque<(EvolutionKey, Arc<Evolution<Gene>>)>> = Mutex::new(VecDeque::new());
        let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);

        self.plan.paint(&[]);
        let cache_key = EvolutionKey {
            seed: params.ends.layout_seed,
            layout: self.layout,
            search: params.search,
            pinned: self.plan.clone(),
        };
        let known = {
            let mut cache = cache();
            cache.iter().position(|(known, _)| *known == cache_key).and_then(|index| cache.remove(index))
        };
        let stream = Stream::new(cache_key.seed).branch(const { Key::new("evolution") });
        let evolution = known.map_or_else(
            || evolve(self, &cache_key.search.for_layout(), stream, || checks.is_cancelled()).into(),
            |(_, evolution)| evolution,
        );
        if !checks.is_cancelled() {
            let mut cache = cache();
            cache.push_front((cache_key, Arc::clone(&evolution)));
            cache.truncate(MAX_CACHED_EVOLUTIONS);
        }
        evolution
    }
}

impl GeneticProblem for Layouts {
    type Gene = Gene;

    /// A pinned room counts among the rooms.
    fn gene_count(&self) -> usize {
        self.layout.room_count.saturating_sub(self.plan.pinned)
    }

    fn draw_gene(&self, stream: &mut Stream) -> Gene {
        let Layout { largest_room, cells_across, cells_down, .. } = self.layout;
        let [width, height] =
            stream.pair_below(largest_room.min(cells_across), largest_room.min(cells_down)).map(|side| side + 1);
        let [x, y] = stream.pair_below(cells_across - width + 1, cells_down - height + 1);
        let [x, y, width, height] = [x, y, width, height].map(|cells| cells as u8);
        Gene { x, y, width, height, is_over: stream.chance(0.5) }
    }

    fn fitness(&mut self, genes: &[Gene]) -> f64 {
        let key: Vec<u32> = genes.iter().map(|gene| gene.packed()).collect();
        if let Some(&fitness) = self.fitness_cache.get(&key) {
            return fitness;
        }
        if self.fitness_cache.len() >= MAX_CACHED_FITNESSES {
            self.fitness_cache.clear();
        }
        let fitness = self.evaluate(genes);
        self.fitness_cache.insert(key, fitness);
        fitness
    }
}
