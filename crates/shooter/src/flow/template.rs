//! A room that the designer made: a piece, or a pinned room.

use glam::{IVec2, ivec2};

use super::interior::{Floor, part_with};
use super::layout::{Outline, Socket};
use crate::dungeon::{Held, Patch, Position, Things, Tile};

#[derive(Clone)]
pub(super) struct Template {
    pub outline: Outline,
    pub floor: Floor,
    /// The floor on which nothing more is placed.
    pub full: Floor,
    pub things: Things,
    pub turns: u8,
    pub mirrored: bool,
}

pub(super) fn point(at: Position) -> IVec2 {
    ivec2(at.x.into(), at.y.into())
}

pub(super) fn position(at: IVec2) -> Position {
    Position::new(at.x as u16, at.y as u16)
}

impl Template {
    /// The doors at its edge are its sockets. With none, a door may open on any free floor at its edge. The result is
    /// `None` if its floor is not in one part.
    pub fn of(patch: &Patch, turns: u8, mirrored: bool) -> Option<Self> {
        let patch = patch.turned(turns, mirrored);
        let tile = |at: Position| patch.tiles.get(&at).map(|held| held.tile());
        // A door that is cut from a level brings one tile of the floor beyond it.
        let is_stub = |at: Position| {
            let beside = at.neighbours().map(tile);
            patch.tiles[&at] == Held::OpenFloor
                && beside.contains(&Some(Tile::Door))
                && !beside.contains(&Some(Tile::Floor))
        };
        let is_floor = |at: Position| tile(at) == Some(Tile::Floor) && !is_stub(at);
        let is_inner_door = |at: Position| at.neighbours().into_iter().filter(|&next| is_floor(next)).count() > 1;
        let (tiles, doors): (Vec<Position>, Vec<Position>) =
            (patch.walkable().filter(|&at| is_floor(at) || tile(at) == Some(Tile::Door)))
                .partition(|&at| is_floor(at) || is_inner_door(at));

        let least = tiles.iter().copied().map(point).reduce(IVec2::min)?;
        let size = tiles.iter().copied().map(point).reduce(IVec2::max)? - least + 1;
        let local = |at: Position| (point(at) - least).to_array();
        let floor: Floor = tiles.iter().copied().map(local).collect();
        (part_with(&floor, local(tiles[0]).into()).len() == floor.len()).then_some(())?;
        let things = patch.things.clone().filtered(is_floor).moved(|at| position(point(at) - least));
        let is_socket = |Socket { door, out }: Socket| {
            let mut line = (1..=size.dot(out).abs()).map(|steps| door - out * steps);
            line.find(|at| floor.contains(&at.to_array())).is_some_and(|first| match doors[..] {
                [] => first == door - out && things.positions().all(|at| point(at) != first),
                _ => doors.iter().any(|&at| local(at) == (first + out).to_array()),
            })
        };
        let (outline, full) = (Outline::new(size, is_socket), patch.full_floor().map(local).collect());
        Some(Self { outline, floor, full, things, turns, mirrored })
    }

    /// How many links it can have.
    pub fn capacity(&self) -> usize {
        self.outline.spaced_sockets().len()
    }
}
