//! The ground of the arena: what stops bodies, sight and bullets.

use std::ops::Range;

use glam::{IVec2, Vec2, ivec2};
use levelwright_core::VectorMath;

use crate::BODY_RADIUS;
use crate::dungeon::{Position, Tile, Tiles};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Open,
    Wall,
    ShutDoor,
    Obstacle,
    Nest,
}

impl Ground {
    pub fn is_breakable(self) -> bool {
        matches!(self, Self::Obstacle | Self::Nest)
    }
}

/// The index of a cell in a [`Map`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(u32);

impl Cell {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn from_index(index: u32) -> Self {
        Self(index)
    }
}

/// The grid inside a border of wall, so that nothing leaves it even where a dungeon is not sealed.
/// Ground only ever opens, apart from sealed and one-way doors, so a body is never shut into a wall.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pitch: i32,
    ground: Vec<Ground>,
    /// What the traps that the player knows of add to the cost of each cell. It is empty until there is one.
    tolls: Vec<u32>,
    /// Each one-way door, and the cell from which it opens.
    pub(super) one_ways: Vec<[Cell; 2]>,
}

/// Where a line first meets ground that is not open.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub cell: Cell,
    /// How far along the line the stop is, as a share of its length.
    pub share: f32,
}

pub fn centre_of(at: Position) -> Vec2 {
    Vec2::new(at.x.into(), at.y.into()) + 0.5
}

/// A point's column and row, with the border counted. Past the top or left border it is on that border.
#[inline]
fn square_of(at: Vec2) -> IVec2 {
    (at + 1.0).as_u16vec2().as_ivec2()
}

impl Map {
    pub(super) fn of(tiles: &Tiles) -> Self {
        let pitch = i32::from(tiles.width()) + 2;
        let mut map = Self {
            pitch,
            tolls: Vec::new(),
            one_ways: Vec::new(),
            ground: vec![Ground::Wall; pitch as usize * (usize::from(tiles.height()) + 2)],
        };
        tiles.for_each_walkable(|at, tile| {
            map.set(map.cell_of(at), if tile == Tile::Door { Ground::ShutDoor } else { Ground::Open })
        });
        map
    }

    /// The columns and the rows of the dungeon's grid.
    pub fn size(&self) -> [u16; 2] {
        [self.pitch as u16 - 2, (self.ground.len() / self.pitch as usize) as u16 - 2]
    }

    /// The cells of the rows that come within `distance` of a point. They may go on past the last cell.
    pub fn rows_near(&self, at: Vec2, distance: f32) -> Range<Cell> {
        self.cell(ivec2(0, square_of(at - distance).y))..self.cell(ivec2(0, square_of(at + distance).y + 1))
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        (0..self.ground.len() as u32).map(Cell)
    }

    pub fn cell_count(&self) -> usize {
        self.ground.len()
    }

    #[inline]
    fn cell(&self, square: IVec2) -> Cell {
        Cell((square.y * self.pitch + square.x) as u32)
    }

    #[inline]
    fn square(&self, cell: Cell) -> IVec2 {
        ivec2(cell.0 as i32 % self.pitch, cell.0 as i32 / self.pitch)
    }

    pub fn cell_of(&self, at: Position) -> Cell {
        self.cell(ivec2(at.x.into(), at.y.into()) + 1)
    }

    /// `at` must lie on the grid or its border.
    #[inline]
    pub fn cell_at(&self, at: Vec2) -> Cell {
        self.cell(square_of(at))
    }

    #[inline]
    pub fn centre(&self, cell: Cell) -> Vec2 {
        self.square(cell).as_vec2() - 0.5
    }

    #[inline]
    pub fn ground(&self, cell: Cell) -> Ground {
        self.ground[cell.index()]
    }

    pub(super) fn set(&mut self, cell: Cell, ground: Ground) {
        self.ground[cell.index()] = ground;
    }

    /// The tile of a cell that is not on the border.
    pub fn position(&self, cell: Cell) -> Position {
        Position::from((self.square(cell) - 1).as_u16vec2().to_array())
    }

    pub(super) fn opens_from(&self, door: Cell, from: Cell) -> bool {
        self.one_ways.iter().all(|&[own, side]| own != door || side == from)
    }

    /// Returns the map with these cells as plain doors, and no door one-way.
    pub(crate) fn with_doors(&self, cells: impl Iterator<Item = Cell>) -> Self {
        let mut map = Self { one_ways: Vec::new(), ..self.clone() };
        cells.for_each(|cell| map.set(cell, Ground::ShutDoor));
        map
    }

    #[inline]
    pub(crate) fn has_tolls(&self) -> bool {
        !self.tolls.is_empty()
    }

    #[inline]
    pub(crate) fn toll(&self, cell: Cell) -> u32 {
        self.tolls.get(cell.index()).copied().unwrap_or(0)
    }

    pub(super) fn set_toll(&mut self, cell: Cell, toll: u32) {
        if toll != self.toll(cell) {
            self.tolls.resize(self.ground.len(), 0);
            self.tolls[cell.index()] = toll;
        }
    }

    #[inline]
    fn is_open(&self, square: IVec2) -> bool {
        self.ground(self.cell(square)) == Ground::Open
    }

    /// The cell `step` away from one that is not on the border.
    #[inline]
    pub(super) fn beside(&self, cell: Cell, step: IVec2) -> Cell {
        Cell(cell.0.wrapping_add_signed(step.y * self.pitch + step.x))
    }

    /// Whether two cells are one step apart. A diagonal step needs open ground on both sides of it.
    pub fn are_beside(&self, from: Cell, to: Cell) -> bool {
        let (from, to) = (self.square(from), self.square(to));
        (to - from).abs().max_element() == 1 && (from.x == to.x || from.y == to.y || self.are_corners_open(from, to))
    }

    /// Whether every square is open in the box that two touching squares span.
    #[inline]
    fn are_corners_open(&self, from: IVec2, to: IVec2) -> bool {
        self.is_open(from) && self.is_open(to) & self.is_open(from.with_x(to.x)) & self.is_open(from.with_y(to.y))
    }

    /// Follows a line through every square that it touches, so nothing slips between two corners.
    #[inline]
    pub fn cast(&self, from: Vec2, to: Vec2) -> Option<Stop> {
        let (start, end) = (square_of(from), square_of(to));
        // Most lines are a bullet's flight in one tick, over open ground.
        if (end - start).abs().max_element() <= 1 && self.are_corners_open(start, end) {
            return None;
        }
        self.follow(from, to - from, start, end - start)
    }

    fn follow(&self, from: Vec2, line: Vec2, mut square: IVec2, way: IVec2) -> Option<Stop> {
        let (step, mut left) = (way.signum(), way.abs());
        let share_per_square = line.abs().recip();
        let first_edge = (square - 1 + step.max(IVec2::ZERO)).as_vec2();
        let mut next_edge = (first_edge - from).abs() * share_per_square;
        let mut share = 0.0_f32;
        while self.is_open(square) {
            let axis = match (left.x > 0, left.y > 0) {
                (false, false) => return None,
                (true, true) => usize::from(next_edge.y < next_edge.x),
                (goes_across, _) => usize::from(!goes_across),
            };
            share = next_edge[axis];
            next_edge[axis] += share_per_square[axis];
            square[axis] += step[axis];
            left[axis] -= 1;
        }
        Some(Stop { cell: self.cell(square), share: share.min(1.0) })
    }

    #[inline]
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        self.cast(from, to).is_none()
    }

    /// Where a body ends up that moves `by`, sliding along walls and round corners.
    pub fn slide(&self, mut at: Vec2, by: Vec2) -> Vec2 {
        // This is less than a body's radius, so its centre stays on open ground within each step.
        const LONGEST_STEP: f32 = 0.25;
        if by.length_squared() < 0.99 * LONGEST_STEP * LONGEST_STEP {
            return self.pushed_clear(at + by);
        }
        let steps = (by.length() / LONGEST_STEP) as u32 + 1;
        for _ in 0..steps {
            at = self.pushed_clear(at + by / steps as f32);
        }
        at
    }

    #[inline]
    fn pushed_clear(&self, mut at: Vec2) -> Vec2 {
        let square = square_of(at);
        let middle = square.as_vec2() - 0.5;
        let step = IVec2::ONE - 2 * IVec2::from(at.cmplt(middle));
        let (side, corner) = (step.as_vec2(), middle + step.as_vec2() * 0.5);
        let gap = (corner - at) * side;
        let is_walled = [ivec2(step.x, 0), ivec2(0, step.y)].map(|step| !self.is_open(square + step));
        let is_corner_walled = !self.is_open(square + step);
        if !(is_walled[0] | is_walled[1] | is_corner_walled) {
            return at;
        }
        for axis in [0, 1] {
            if is_walled[axis] & (gap[axis] < BODY_RADIUS) {
                at[axis] = corner[axis] - side[axis] * BODY_RADIUS;
            }
        }
        if is_walled == [false; 2] && gap.length_squared() < BODY_RADIUS * BODY_RADIUS {
            at = corner - side * gap.unit_or_zero() * BODY_RADIUS;
        }
        at
    }
}
