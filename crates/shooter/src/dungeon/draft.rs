//! A generated layout with patches laid over it, and the corridors that join it up again.

use std::collections::VecDeque;

use levelwright_core::Checks;

use super::flood_fill::FloodFill;
use super::mask::{Mask, Run};
use super::patch::{Held, Patch};
use super::regions::Regions;
use super::things::Things;
use super::{Position, Tile, Tiles};

/// Generated floor that a patch cuts off is joined again if it has this many tiles, and else dropped.
const WORTH_A_CORRIDOR: usize = 12;

#[derive(Clone)]
pub(super) struct Draft {
    pub tiles: Tiles,
    /// Tiles that must stay as they are.
    pub held: Mask,
    /// Floor on which nothing more may be placed.
    pub full: Mask,
    pub things: Things,
}

impl Draft {
    /// Lays the pins over a layout. The level is refused if a pin cannot be kept.
    pub fn new(tiles: Tiles, pins: &[Patch], checks: &mut Checks) -> Self {
        let none = Mask::new(tiles.width().into(), tiles.height().into());
        let mut draft = Self { tiles, held: none.clone(), full: none, things: Things::default() };
        for patch in pins {
            let outside = draft.outside(patch);
            if let Some(Position { x, y }) = outside.first() {
                let (width, height) = (draft.tiles.width(), draft.tiles.height());
                checks.refuse(format!(
                    "the pinned tile at [{x}, {y}] does not fit inside the {width} by {height} grid: unpin it, or make the grid larger"
                ));
                let mut rest = patch.clone();
                rest.release(&outside);
                draft.lay(&rest);
            } else {
                draft.lay(patch);
            }
            if let Err(Position { x, y }) = draft.join() {
                checks.refuse(format!(
                    "the pinned floor at [{x}, {y}] cannot be reached, as pinned tiles shut it in: paint a door there, or unpin part of its wall"
                ));
            }
        }
        draft
    }

    /// The tiles of a patch that are off the grid, or would be floor on its border.
    fn outside(&self, patch: &Patch) -> Vec<Position> {
        patch.tiles.iter().filter(|&(&at, held)| !self.tiles.can_take(at, held.tile())).map(|(&at, _)| at).collect()
    }

    pub fn lay(&mut self, patch: &Patch) {
        for (&at, &held) in &patch.tiles {
            self.tiles.set(at, held.tile());
            self.held.put(at, true);
            self.full.put(at, held == Held::Floor);
        }
        // A door at the edge of a patch gets floor beyond it, so that it leads somewhere.
        for door in patch.tiles.iter().filter(|(_, held)| **held == Held::Door).map(|(&at, _)| at) {
            let sides = door.neighbours();
            for (side, beyond) in sides.into_iter().enumerate() {
                let is_inside = patch.tiles.get(&sides[(side + 2) % 4]).is_some_and(|held| held.tile().is_walkable());
                if is_inside && !self.held.has(beyond) && self.tiles.can_take(beyond, Tile::Floor) {
                    self.tiles.set(beyond, Tile::Floor);
                    self.held.put(beyond, true);
                }
            }
        }
        self.things.add(patch.things.clone());
    }

    /// Digs the shortest corridors that make the floor one again, and mends the doors and the walls.
    /// The error is the position of held floor that held tiles shut in.
    pub fn join(&mut self) -> Result<(), Position> {
        let (width, height) = (self.held.width(), self.held.height());
        let kept = self.held.and(&self.tiles.walkable);
        let mut open = Mask::new(width, height);
        open.fill(Run { start: 1, end: width - 1 }, 1..height - 1, true);
        let open = open.without(&self.held).or(&kept);
        let reaches = Regions::of(&open);
        let widest = reaches.sizes().into_iter().enumerate().max_by_key(|&(_, size)| size).map(|(region, _)| region);
        let start = self.tiles.walkable.positions().find(|at| reaches.at(at.x.into(), at.y.into()) == widest);
        let joined = start.map_or_else(
            || Mask::new(width, height),
            |start| {
                self.dig(start, &open, &kept);
                FloodFill::connected(&self.tiles.walkable, start)
            },
        );
        let walkable = joined.or(&kept);
        self.tiles.doors = self.tiles.doors.and(&walkable);
        self.tiles.walls = walkable.outline().or(&self.tiles.walls.and(&self.held));
        self.tiles.walkable = walkable;
        for door in self.tiles.doors.without(&self.held).positions() {
            let [right, below, left, above] = door.neighbours().map(|at| self.tiles.get(at).is_walkable());
            if !(right == left && below == above && right != below) {
                self.tiles.set(door, Tile::Floor);
            }
        }
        kept.without(&joined).positions().next().map_or(Ok(()), Err)
    }

    /// Runs a 0-1 breadth-first search from `start`, in which walking is free and digging costs one. Each wanted
    /// part of the floor gets a corridor along the path by which the search first reached it.
    fn dig(&mut self, start: Position, open: &Mask, kept: &Mask) {
        let floor = self.tiles.walkable.clone();
        let parts = Regions::of(&floor);
        if parts.count() == 1 {
            return;
        }
        let part_at = |at: Position| parts.at(at.x.into(), at.y.into());
        let mut wanted: Vec<bool> = parts.sizes().into_iter().map(|size| size >= WORTH_A_CORRIDOR).collect();
        kept.positions().filter_map(part_at).for_each(|part| wanted[part] = true);
        let index = |at: Position| usize::from(at.y) * open.width() + usize::from(at.x);
        let mut came_from = vec![None; open.width() * open.height()];
        came_from[index(start)] = Some(start);
        let mut queue = VecDeque::from([start]);
        while let Some(here) = queue.pop_front() {
            if part_at(here).is_some_and(|part| std::mem::take(&mut wanted[part])) {
                let way = std::iter::successors(Some(here), |&at| came_from[index(at)].filter(|&before| before != at));
                way.for_each(|at| self.tiles.walkable.put(at, true));
            }
            for next in here.neighbours().into_iter().filter(|&next| open.has(next)) {
                if came_from[index(next)].is_none() {
                    came_from[index(next)] = Some(here);
                    if floor.has(next) { queue.push_front(next) } else { queue.push_back(next) }
                }
            }
        }
    }
}
