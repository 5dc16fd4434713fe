//! Finding a way over the map, and following it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2, ivec2};

use super::{Cell, Ground, Map};

/// The cost of a straight step onto open ground.
pub(crate) const STEP_COST: u32 = 5;
const DIAGONAL_COST: u32 = 7;
/// The eight steps in clockwise order. Those at even indices are straight.
const STEPS: [IVec2; 8] =
    [ivec2(1, 0), ivec2(1, 1), ivec2(0, 1), ivec2(-1, 1), ivec2(-1, 0), ivec2(-1, -1), ivec2(0, -1), ivec2(1, -1)];
/// The cost of a step that cannot be taken, and of a cell that was not reached.
const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walker {
    /// An enemy keeps to open ground.
    Enemy,
    /// The player opens doors, and breaks what is in the way at these extra costs.
    /// No way leads through an exit that would end the play.
    Player { obstacle: u32, nest: u32, exit: Option<Cell> },
}

impl Walker {
    /// The cost of a straight step onto each sort of [`Ground`].
    fn costs(self) -> [u32; 5] {
        let mut costs = [NEVER; 5];
        costs[Ground::Open as usize] = STEP_COST;
        if let Self::Player { obstacle, nest, .. } = self {
            for (ground, extra) in [(Ground::ShutDoor, 0), (Ground::Obstacle, obstacle), (Ground::Nest, nest)] {
                costs[ground as usize] = STEP_COST + extra;
            }
        }
        costs
    }

    /// Returns the same walker, but one that may step on the exit.
    pub fn leaving(self) -> Self {
        if let Self::Player { obstacle, nest, .. } = self { Self::Player { obstacle, nest, exit: None } } else { self }
    }

    fn avoids(self, cell: Cell) -> bool {
        matches!(self, Self::Player { exit, .. } if exit == Some(cell))
    }
}

/// Dijkstra's search for the cheapest paths from one cell. It reuses its buffers from search to search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Paths {
    /// For each cell, its cost and the cell before it.
    reached: Vec<(u32, Cell)>,
    touched: Vec<Cell>,
    /// Each entry has a cost in the high half and a cell in the low, so that one comparison orders by both.
    queue: BinaryHeap<Reverse<u64>>,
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
        self.reached.resize(map.cell_count(), (NEVER, start));
        self.touched.drain(..).for_each(|cell| self.reached[cell.index()].0 = NEVER);
        self.queue.clear();
        self.reach(start, 0, start);
        let (costs, pays_tolls) = (walker.costs(), walker != Walker::Enemy && map.has_tolls());
        while let Some(Reverse(entry)) = self.queue.pop().filter(|_| self.touched.len() <= most_cells) {
            let (cost, cell) = ((entry >> 32) as u32, Cell::from_index(entry as u32));
            if self.cost(cell) != Some(cost) {
                continue;
            }
            if is_goal(cell) {
                return Some(cell);
            }
            if pays_tolls {
                self.spread::<true>(map, walker, &costs, cell, cost);
            } else {
                self.spread::<false>(map, walker, &costs, cell, cost);
            }
        }
        None
    }

    /// All eight steps are priced before any is taken, which leaves the processor few branches to guess.
    fn spread<const PAYS_TOLLS: bool>(&mut self, map: &Map, walker: Walker, costs: &[u32; 5], cell: Cell, cost: u32) {
        let (mut grounds, mut known) = ([Ground::Wall; 8], [0; 8]);
        for (way, &step) in STEPS.iter().enumerate() {
            let next = map.beside(cell, step);
            (grounds[way], known[way]) = (map.ground(next), self.reached[next.index()].0);
        }
        let (is_open, is_in_the_open) =
            (|way: usize| grounds[way % 8] == Ground::Open, map.ground(cell) == Ground::Open);
        let (mut totals, mut cheaper) = ([cost + DIAGONAL_COST; 8], 0_u32);
        for straight in [0, 2, 4, 6] {
            let diagonal = straight + 1;
            totals[straight] = cost.saturating_add(costs[grounds[straight] as usize]);
            if PAYS_TOLLS {
                // A diagonal step grazes the cells on both of its sides.
                let toll = |way: usize| map.toll(map.beside(cell, STEPS[way % 8]));
                totals[straight] = totals[straight].saturating_add(toll(straight));
                totals[diagonal] += toll(diagonal) + toll(straight).max(toll(diagonal + 1)) / 2;
            }
            let can_cut = is_in_the_open & is_open(straight) & is_open(diagonal) & is_open(diagonal + 1);
            cheaper |= u32::from(totals[straight] < known[straight]) << straight;
            cheaper |= u32::from(can_cut & (totals[diagonal] < known[diagonal])) << diagonal;
        }
        while cheaper != 0 {
            let way = cheaper.trailing_zeros() as usize;
            cheaper &= cheaper - 1;
            let next = map.beside(cell, STEPS[way]);
            if !walker.avoids(next) && (grounds[way] != Ground::ShutDoor || map.opens_from(next, cell)) {
                self.reach(next, totals[way], cell);
            }
        }
    }

    #[inline]
    fn reach(&mut self, cell: Cell, cost: u32, from: Cell) {
        if std::mem::replace(&mut self.reached[cell.index()], (cost, from)).0 == NEVER {
            self.touched.push(cell);
        }
        self.queue.push(Reverse(u64::from(cost) << 32 | cell.index() as u64));
    }

    #[inline]
    pub fn cost(&self, cell: Cell) -> Option<u32> {
        Some(self.reached[cell.index()].0).filter(|&cost| cost != NEVER)
    }

    /// The cells from `cell` back to the start, both included.
    pub fn way_back(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(cell), |&cell| (self.cost(cell)? > 0).then(|| self.reached[cell.index()].1))
    }

    pub fn route_to(&self, goal: Cell) -> Route {
        Route(self.way_back(goal).collect())
    }
}

/// Cells to walk through, the next one last.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route(Vec<Cell>);

impl Route {
    pub fn through(cells: impl Iterator<Item = Cell>) -> Self {
        let mut cells: Vec<Cell> = cells.collect();
        cells.reverse();
        Self(cells)
    }

    /// The cell to head for from `at`, which at the end is the goal itself. It is `None` when `at` is off the route.
    pub fn next(&mut self, map: &Map, at: Vec2) -> Option<Cell> {
        let here = map.cell_at(at);
        if let Some(passed) = self.0.iter().rev().take(3).position(|&cell| cell == here) {
            self.0.truncate((self.0.len() - passed - 1).max(1));
        }
        self.0.last().copied().filter(|&next| next == here || map.are_beside(here, next))
    }
}
