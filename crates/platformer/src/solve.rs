//! Searches over where the player stands and which keys they hold.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, VecDeque};

use levelwright_core::{Move, StateSpace};
use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::EdgeIndex;

use super::course::{Course, Keys, Way};

/// The platform where the player stands and the keys held, which include any that lie on that platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    pub platform: usize,
    pub keys: Keys,
}

/// A table with a value for every state of a course.
#[derive(Clone, Debug)]
pub(super) struct ByState<T> {
    platforms: usize,
    values: Vec<T>,
}

impl<T: Clone> ByState<T> {
    pub fn new(course: &Course, value: T) -> Self {
        Self { platforms: course.solids.len(), values: vec![value; course.solids.len() << course.key_count] }
    }

    pub fn get(&self, state: State) -> &T {
        &self.values[usize::from(state.keys.0) * self.platforms + state.platform]
    }

    pub fn get_mut(&mut self, state: State) -> &mut T {
        &mut self.values[usize::from(state.keys.0) * self.platforms + state.platform]
    }
}

/// Costs are ordered by the number of moves, and ties by distance.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    moves: u32,
    decimetres: u32,
}

impl Course {
    pub fn arrive(&self, platform: usize, keys: Keys) -> State {
        State { platform, keys: keys.with(self.site(platform).keys) }
    }

    pub fn beginning(&self) -> State {
        self.arrive(self.start, Keys::default())
    }

    fn moves(&self, state: State) -> impl Iterator<Item = (Way<'_>, State)> {
        self.open_edges(state.platform, Outgoing, state.keys).map(move |way| (way, self.arrive(way.to, state.keys)))
    }

    /// The best moves from a state to a platform, by A*. Its estimate is the moves with every lock open.
    pub fn solve(&self, from: State, target: usize) -> Option<Vec<EdgeIndex>> {
        let estimates = self.move_counts(target, Incoming, Keys::ALL);
        let mut best = ByState::<Option<(Cost, Option<(EdgeIndex, Keys)>)>>::new(self, None);
        *best.get_mut(from) = Some((Cost::default(), None));
        let mut open = BinaryHeap::from([Reverse((Cost::default(), Cost::default(), from))]);
        while let Some(Reverse((_, cost, state))) = open.pop() {
            if state.platform == target {
                let before =
                    |&(id, keys): &(EdgeIndex, Keys)| (*best.get(State { platform: self.way(id).from, keys }))?.1;
                let mut ways: Vec<_> = std::iter::successors((*best.get(state))?.1, before).map(|(id, _)| id).collect();
                ways.reverse();
                return Some(ways);
            }
            for (way, next) in self.moves(state) {
                let Some(estimate) = estimates[way.to] else { continue };
                let metres = self.solids[way.from].centre().distance(self.solids[way.to].centre());
                let cost =
                    Cost { moves: cost.moves + 1, decimetres: cost.decimetres.saturating_add((10.0 * metres) as u32) };
                if best.get(next).is_none_or(|(known, _)| cost < known) {
                    *best.get_mut(next) = Some((cost, Some((way.id, state.keys))));
                    open.push(Reverse((Cost { moves: cost.moves + estimate, ..cost }, cost, next)));
                }
            }
        }
        None
    }

    /// For each platform, the fewest moves from `origin`, or to it, with these keys and no others.
    pub fn move_counts(&self, origin: usize, direction: Direction, keys: Keys) -> Vec<Option<u32>> {
        let (mut moves, mut queue) = (vec![None; self.solids.len()], VecDeque::from([(origin, 0)]));
        moves[origin] = Some(0);
        while let Some((platform, so_far)) = queue.pop_front() {
            for way in self.open_edges(platform, direction, keys) {
                let other = if direction == Outgoing { way.to } else { way.from };
                if moves[other].is_none() {
                    moves[other] = Some(so_far + 1);
                    queue.push_back((other, so_far + 1));
                }
            }
        }
        moves
    }

    /// For each platform that can be reached with no fall, the keys held on first getting there.
    pub fn arrivals(&self) -> Vec<Option<Keys>> {
        let (mut arrivals, mut seen) = (vec![None; self.solids.len()], ByState::new(self, false));
        let mut queue = VecDeque::from([self.beginning()]);
        while let Some(state) = queue.pop_front() {
            arrivals[state.platform].get_or_insert(state.keys);
            let next = self.moves(state).map(|(_, next)| next);
            queue.extend(next.filter(|&next| !std::mem::replace(seen.get_mut(next), true)));
        }
        arrivals
    }

    /// The checkpoints that a player can come to respawn at with the goal lost for good.
    ///
    /// Any state that is lost leads to one of these by a fall. So it is enough to search over lives,
    /// each of which starts at a checkpoint with some keys.
    pub fn stranding_checkpoints(&self) -> Vec<usize> {
        let mut winning = BTreeSet::new();
        let lives = StateSpace::explore(self.beginning(), usize::MAX, |&life| {
            let (mut seen, mut stack) = (BTreeSet::from([life]), vec![life]);
            let mut next_lives = BTreeSet::new();
            while let Some(state) = stack.pop() {
                if state.platform == self.goal {
                    winning.insert(life);
                } else if self.site(state.platform).is_checkpoint && state.platform != life.platform {
                    next_lives.insert(state);
                } else {
                    next_lives.insert(State { keys: state.keys, ..life });
                    stack.extend(self.moves(state).map(|(_, next)| next).filter(|&next| seen.insert(next)));
                }
            }
            next_lives.into_iter().map(|to| Move { to, by: (), is_evident: true }).collect()
        });
        let lives = lives.expect("there is no limit");
        let lost = lives.lost(|life| winning.contains(life)).into_iter();
        let lost: BTreeSet<usize> = lost.map(|index| lives.states()[index].platform).collect();
        lost.into_iter().filter(|&platform| self.site(platform).is_checkpoint).collect()
    }
}
