//! Walking distances from one tile: 4-neighbour steps through floor and doors, objects ignored.

use super::{Position, Tiles};

pub struct Walk {
    width: usize,
    height: usize,
    /// The grid inside a border of `BLOCKED`, so that no step needs a bounds test.
    steps: Vec<u32>,
}

const BLOCKED: u32 = u32::MAX - 1;
const UNREACHED: u32 = u32::MAX;

impl Walk {
    pub fn from(tiles: &Tiles, start: Position) -> Self {
        let (width, height) = (tiles.walkable.width(), tiles.walkable.height());
        let pitch = width + 2;
        let mut steps = vec![BLOCKED; pitch * (height + 2)];
        let mut walkable = 0;
        for (y, row) in steps[pitch + 1..].chunks_mut(pitch).take(height).enumerate() {
            tiles.walkable.for_each_run(y, |run| {
                row[run.start..run.end].fill(UNREACHED);
                walkable += run.end - run.start;
            });
        }

        // Each neighbour is written to the queue, and counted only if it is new. That leaves the
        // processor no branch to guess, and needs one spare slot.
        let mut reached = vec![0; walkable + 1];
        let (mut done, mut queued) = (0, 0);
        if tiles.get(start).is_walkable() {
            let index = (usize::from(start.y) + 1) * pitch + usize::from(start.x) + 1;
            (steps[index], reached[0], queued) = (0, index as u32, 1);
        }
        while done < queued {
            let index = reached[done] as usize;
            let further = steps[index] + 1;
            for next in [index + 1, index - 1, index + pitch, index - pitch] {
                let is_new = steps[next] == UNREACHED;
                steps[next] = std::hint::select_unpredictable(is_new, further, steps[next]);
                reached[queued] = next as u32;
                queued += usize::from(is_new);
            }
            done += 1;
        }
        Self { width, height, steps }
    }

    #[inline]
    pub fn steps_to(&self, at: Position) -> Option<u32> {
        let [x, y] = at.indices();
        let on_grid = x < self.width && y < self.height;
        on_grid.then(|| self.steps[(y + 1) * (self.width + 2) + x + 1]).filter(|&steps| steps < BLOCKED)
    }

    /// A shortest path from `at` back to the start, both included. It is empty if there is none.
    pub fn way_back(&self, at: Position) -> Vec<Position> {
        let mut heading = 0;
        let nearer = |here: &Position| {
            let wanted = self.steps_to(*here)?.checked_sub(1)?;
            // Keeping the heading gives a way with few turns.
            heading = (heading..heading + 4).find(|way| self.steps_to(here.neighbours()[way % 4]) == Some(wanted))? % 4;
            Some(here.neighbours()[heading])
        };
        std::iter::successors(self.steps_to(at).map(|_| at), nearer).collect()
    }
}
