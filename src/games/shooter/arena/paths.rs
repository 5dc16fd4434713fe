//! Finding a way over the map, and following it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2, ivec2};

use super::{Cell, Ground, Map};

/// The cost of a straight step onto open ground. A diagonal one costs 7.
pub(crate) const STEP_COST: u32 = 5;
const STEPS: [(IVec2, u32); 8] = [
    (ivec2(1, 0), STEP_COST),
    (ivec2(0, 1), STEP_COST),
    (ivec2(-1, 0), STEP_COST),
    (ivec2(0, -1), STEP_COST),
    (ivec2(1, 1), 7),
    (ivec2(-1, 1), 7),
    (ivec2(-1, -1), 7),
    (ivec2(1, -1), 7),
];

/// Who is looking for a way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Walker {
    /// Keeps to open ground.
    Enemy,
    /// Opens doors, and breaks what is in the way at these extra costs.
    /// No way leads through an exit that would end the play.
    Player { obstacle: u32, nest: u32, exit: Option<Cell> },
}

impl Walker {
    #[inline]
    fn extra_cost(self, cell: Cell, ground: Ground) -> Option<u32> {
        match (self, ground) {
            (Self::Player { exit, .. }, _) if Some(cell) == exit => None,
            (_, Ground::Open) | (Self::Player { .. }, Ground::ShutDoor) => Some(0),
            (Self::Player { obstacle, .. }, Ground::Obstacle) => Some(obstacle),
            (Self::Player { nest, .. }, Ground::Nest) => Some(nest),
            _ => None,
        }
    }
}

/// The cheapest ways from one cell. It keeps its memory from search to search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paths {
    /// For each cell that was reached, its cost plus one, and the cell before it.
    reached: Vec<Option<(std::num::NonZeroU32, Cell)>>,
    touched: Vec<Cell>,
    queue: BinaryHeap<Reverse<(u32, Cell)>>,
}

impl Paths {
    /// Spreads from `start` to the nearest cell that `is_goal`, looking at no more than `most_cells`.
    pub fn search(
        &mut self,
        map: &Map,
        walker: Walker,
        start: Cell,
        most_cells: usize,
        is_goal: impl Fn(Cell) -> bool,
    ) -> Option<Cell> {
        self.reached.resize(map.cell_count(), None);
        self.touched.drain(..).for_each(|cell| self.reached[cell.index()] = None);
        self.queue.clear();
        self.reach(start, 0, start);
        while let Some(Reverse((cost, cell))) = self.queue.pop().filter(|_| self.touched.len() <= most_cells) {
            if self.cost(cell) != Some(cost) {
                continue;
            }
            if is_goal(cell) {
                return Some(cell);
            }
            for (step, step_cost) in STEPS {
                let Some(next) = map.beside(cell, step) else { continue };
                let Some(extra) = walker.extra_cost(next, map.ground(next)) else { continue };
                self.reach(next, cost + step_cost + extra, cell);
            }
        }
        None
    }

    #[inline]
    fn reach(&mut self, cell: Cell, cost: u32, from: Cell) {
        match self.cost(cell) {
            Some(known) if known <= cost => return,
            Some(_) => {}
            None => self.touched.push(cell),
        }
        self.reached[cell.index()] = Some((std::num::NonZeroU32::MIN.saturating_add(cost), from));
        self.queue.push(Reverse((cost, cell)));
    }

    #[inline]
    pub fn cost(&self, cell: Cell) -> Option<u32> {
        self.reached[cell.index()].map(|(cost, _)| cost.get() - 1)
    }

    /// The cells from `cell` back to the start, both included.
    pub fn way_back(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(cell), |&cell| Some(self.reached[cell.index()]?.1).filter(|&before| before != cell))
    }

    pub fn route_to(&self, goal: Cell) -> Route {
        Route(self.way_back(goal).collect())
    }
}

/// Cells to walk through, the next one last.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Route(Vec<Cell>);

impl Route {
    pub fn through(cells: impl Iterator<Item = Cell>) -> Self {
        let mut cells: Vec<Cell> = cells.collect();
        cells.reverse();
        Self(cells)
    }

    /// The cell to head for from `at`, which at the end is the goal itself. `None` when off the route.
    pub fn next(&mut self, map: &Map, at: Vec2) -> Option<Cell> {
        let here = map.cell_at(at);
        if let Some(passed) = self.0.iter().rev().take(3).position(|&cell| cell == here) {
            self.0.truncate((self.0.len() - passed - 1).max(1));
        }
        self.0.last().copied().filter(|&next| next == here || map.are_beside(here, next))
    }
}
