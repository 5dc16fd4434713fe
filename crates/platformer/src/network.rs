//! Measures of a level's links as a graph.

use std::collections::VecDeque;

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::course::MAX_JUMPS_FROM_ONE;
use super::{Link, Platformer};

pub(super) struct Network {
    graph: DiGraph<(), Link>,
    /// For each platform, those that it links to, sorted and each once.
    next: Vec<Vec<u32>>,
}

#[derive(Default)]
pub(super) struct Cliques {
    pub count: usize,
    pub largest: u32,
}

impl Network {
    pub fn of(level: &Platformer) -> Self {
        let mut graph = DiGraph::with_capacity(level.platforms.len(), level.links.len());
        for _ in &level.platforms {
            graph.add_node(());
        }
        graph.extend_with_edges(level.links.iter().map(|link| (link.from as u32, link.to as u32, *link)));
        let next = graph.node_indices().map(|node| {
            let mut next: Vec<u32> = graph.neighbors(node).map(|other| other.index() as u32).collect();
            next.sort_unstable();
            next.dedup();
            next
        });
        Self { next: next.collect(), graph }
    }

    fn links(&self, from: u32, to: u32) -> bool {
        self.next[from as usize].contains(&to)
    }

    /// The largest in-degree and the largest out-degree.
    pub fn most_degrees(&self) -> [usize; 2] {
        [Incoming, Outgoing].map(|direction| {
            self.graph.node_indices().map(|node| self.graph.edges_directed(node, direction).count()).max().unwrap_or(0)
        })
    }

    /// The number of independent cycles, which is edges minus nodes plus connected components.
    pub fn cycles(&self) -> usize {
        let pairs = (0..)
            .zip(&self.next)
            .map(|(from, next)| next.iter().filter(|&&to| from < to || !self.links(to, from)).count());
        pairs.sum::<usize>() + petgraph::algo::connected_components(&self.graph) - self.next.len()
    }

    pub fn mean_distance(&self) -> f64 {
        super::distances::mean(&self.next)
    }

    /// Counts maximal cliques by the Bron-Kerbosch search. Each platform's neighbours fit in a 64-bit mask.
    pub fn cliques(&self) -> Cliques {
        const { assert!(MAX_JUMPS_FROM_ONE < 64) };
        let mutual = |(one, next): (u32, &Vec<u32>)| {
            next.iter().copied().filter(|&other| self.links(other, one)).take(64).collect()
        };
        let mutual: Vec<Vec<u32>> = (0..).zip(&self.next).map(mutual).collect();
        let (mut cliques, mut masks) = (Cliques::default(), Vec::new());
        for (platform, near) in (0..).zip(&mutual).filter(|(_, near)| !near.is_empty()) {
            let mask_of = |is_in: &dyn Fn(u32) -> bool| {
                (0..).zip(near).fold(0, |mask, (bit, &other)| mask | u64::from(is_in(other)) << bit)
            };
            masks.clear();
            masks.extend(near.iter().map(|&one| mask_of(&|other| mutual[one as usize].contains(&other))));
            cliques.extend(&masks, 1, mask_of(&|other| other > platform), mask_of(&|other| other < platform));
        }
        cliques
    }

    /// How many routes have the fewest platforms, counted up to 2.
    pub fn best_routes(&self, level: &Platformer) -> u8 {
        let count = level.platforms.len();
        let mut keys_on = vec![0; count];
        level.keys.iter().enumerate().for_each(|(key, &platform)| keys_on[platform] |= 1 << key);
        // For each set of keys and each platform: the moves to get there, and the ways to do it in so few.
        let mut found = vec![(u32::MAX, 0_u8); count << level.keys.len()];
        let mut queue = VecDeque::from([(level.start, keys_on[level.start])]);
        found[keys_on[level.start] * count + level.start] = (0, 1);
        let mut routes = 0_u8;
        while let Some((platform, keys)) = queue.pop_front() {
            let (moves, ways) = found[keys * count + platform];
            if moves as usize >= level.route.len() {
                break;
            } else if platform == level.goal {
                routes = routes.saturating_add(ways);
                continue;
            }
            let is_open = |link: &Link| !link.expert && link.key.is_none_or(|key| keys >> key & 1 == 1);
            for edge in self.graph.edges(NodeIndex::new(platform)).filter(|edge| is_open(edge.weight())) {
                let (next, keys) = (edge.target().index(), keys | keys_on[edge.target().index()]);
                let known = &mut found[keys * count + next];
                if known.0 == u32::MAX {
                    *known = (moves + 1, ways);
                    queue.push_back((next, keys));
                } else if known.0 == moves + 1 {
                    known.1 = 2;
                }
            }
        }
        routes.min(2)
    }
}

impl Cliques {
    fn extend(&mut self, neighbours: &[u64], size: u32, mut candidates: u64, mut tried: u64) {
        if candidates | tried == 0 {
            (self.count, self.largest) = (self.count + 1, self.largest.max(size));
            return;
        }
        let mut left = candidates & !neighbours[(candidates | tried).trailing_zeros() as usize];
        while left != 0 {
            let (bit, near) = (1 << left.trailing_zeros(), neighbours[left.trailing_zeros() as usize]);
            self.extend(neighbours, size + 1, candidates & near, tried & near);
            (left, candidates, tried) = (left & !bit, candidates & !bit, tried | bit);
        }
    }
}
