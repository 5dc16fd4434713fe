//! The grid on which rooms and corridors are laid, and the search for a corridor.
//!
//! There is one rule. No floor lies on or beside other floor, corners included, unless a door joins them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec2};

use super::outline::{Footprint, Outline, SIDES, Socket};

const STEP_COST: u32 = 2;
const TURN_COST: u32 = 3;
/// A door at the very end of a wall looks like a mistake.
const CORNER_COST: u32 = 10;

/// Where a room lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub corner: IVec2,
    pub pose: usize,
}

/// The tiles of a link, from its first room to its second: one door, or a door, a corridor and a door.
pub type Way = Vec<IVec2>;

pub struct Ground<'a> {
    pub footprints: Vec<Footprint>,
    pub edges: &'a [[usize; 2]],
    /// For each room, the indices of its edges.
    pub edges_at: Vec<Vec<usize>>,
    pub spots: Vec<Option<Spot>>,
    pub ways: Vec<Option<Way>>,
    pub side: i32,
    /// For each tile, how many rooms and tiles of corridor keep other floor off it.
    closed: Vec<u8>,
    /// For each tile, the search's cost times four plus its heading, or 0.
    reached: Vec<u32>,
    touched: Vec<usize>,
}

/// The way by which a search came to a tile.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub at: IVec2,
    pub heading: IVec2,
}

pub fn corridor_of(way: &[IVec2]) -> &[IVec2] {
    way.get(1..way.len() - 1).unwrap_or_default()
}

impl<'a> Ground<'a> {
    pub fn new(footprints: Vec<Footprint>, edges: &'a [[usize; 2]], side: i32) -> Self {
        let (mut edges_at, area) = (vec![Vec::new(); footprints.len()], (side * side) as usize);
        edges.iter().enumerate().for_each(|(edge, ends)| ends.iter().for_each(|&room| edges_at[room].push(edge)));
        let (spots, ways) = (vec![None; footprints.len()], vec![None; edges.len()]);
        Self {
            footprints,
            edges,
            edges_at,
            spots,
            ways,
            side,
            closed: vec![0; area],
            reached: vec![0; area],
            touched: Vec::new(),
        }
    }

    fn index(&self, at: IVec2) -> usize {
        (at.y * self.side + at.x) as usize
    }

    pub fn other_end(&self, edge: usize, room: usize) -> usize {
        self.edges[edge][usize::from(self.edges[edge][0] == room)]
    }

    /// The corner and the outline of a room that has been laid.
    pub fn laid(&self, room: usize) -> Option<(IVec2, &Outline)> {
        self.spots[room].map(|spot| (spot.corner, &self.footprints[room].poses[spot.pose]))
    }

    pub fn centre(&self, room: usize) -> Option<Vec2> {
        self.laid(room).map(|(corner, outline)| corner.as_vec2() + outline.size.as_vec2() / 2.0)
    }

    #[inline]
    pub fn is_free(&self, at: IVec2) -> bool {
        at.min_element() > 0 && at.max_element() < self.side - 1 && self.closed[self.index(at)] == 0
    }

    pub fn is_box_free(&self, corner: IVec2, size: IVec2) -> bool {
        let row_is_free =
            |y| self.closed[self.index(corner.with_y(y))..][..size.x as usize].iter().all(|&count| count == 0);
        self.is_free(corner) && self.is_free(corner + size - 1) && (corner.y..corner.y + size.y).all(row_is_free)
    }

    fn close(&mut self, corner: IVec2, size: IVec2, change: i8) {
        for y in corner.y - 1..=corner.y + size.y {
            let start = self.index(IVec2::new(corner.x - 1, y));
            self.closed[start..][..size.x as usize + 2]
                .iter_mut()
                .for_each(|count| *count = count.wrapping_add_signed(change));
        }
    }

    pub fn lay_room(&mut self, room: usize, spot: Spot) {
        self.close(spot.corner, self.footprints[room].poses[spot.pose].size, 1);
        self.spots[room] = Some(spot);
    }

    /// `way` leads from the room `from`.
    pub fn lay_way(&mut self, edge: usize, from: usize, mut way: Way) {
        corridor_of(&way).iter().for_each(|&at| self.close(at, IVec2::ONE, 1));
        if self.edges[edge][0] != from {
            way.reverse();
        }
        self.ways[edge] = Some(way);
    }

    pub fn lift_way(&mut self, edge: usize) -> Option<Way> {
        let way = self.ways[edge].take()?;
        corridor_of(&way).iter().for_each(|&at| self.close(at, IVec2::ONE, -1));
        Some(way)
    }

    /// Takes a room away, with its links.
    pub fn lift_room(&mut self, room: usize) {
        self.edges_at[room].clone().into_iter().for_each(|edge| drop(self.lift_way(edge)));
        if let Some(spot) = self.spots[room].take() {
            self.close(spot.corner, self.footprints[room].poses[spot.pose].size, -1);
        }
    }

    /// The top left and the bottom right of all floor.
    pub fn bounds(&self) -> [IVec2; 2] {
        let rooms = (0..self.spots.len()).filter_map(|room| self.laid(room));
        let corners = rooms.flat_map(|(corner, outline)| [corner, corner + outline.size - 1]);
        let tiles = corners.chain(self.ways.iter().flatten().flatten().copied());
        tiles.fold([IVec2::MAX, IVec2::MIN], |[least, most], at| [least.min(at), most.max(at)])
    }

    /// The sockets of a laid room before which there is no floor or wall yet, with their doors on the grid.
    pub fn open_sockets(&self, room: usize) -> impl Iterator<Item = (Socket, u32)> {
        let (corner, outline) = self.laid(room).expect("it is laid");
        let on_grid = move |&socket: &Socket| {
            let cost = outline.off_centre(socket) as u32 + if outline.is_at_corner(socket) { CORNER_COST } else { 0 };
            (Socket { door: corner + socket.door, ..socket }, cost)
        };
        outline.sockets.iter().map(on_grid).filter(|(socket, _)| self.is_free(socket.door + socket.out))
    }

    /// Returns the best way between two laid rooms, if there is one with at most about `longest` tiles.
    pub fn find_way(&mut self, from: usize, to: usize, longest: u32) -> Option<Way> {
        let ((corner, outline), (goal, theirs)) = (self.laid(from)?, self.laid(to)?);
        let facing = |own: &Socket| Socket { door: corner + own.door - goal, out: -own.out };
        let shared = outline.sockets.iter().filter(|own| theirs.sockets.contains(&facing(own)));
        let badness = |own: &&Socket| {
            let is_at_corner = outline.is_at_corner(**own) || theirs.is_at_corner(facing(own));
            (is_at_corner, outline.off_centre(**own) + theirs.off_centre(facing(own)))
        };
        if let Some(socket) = shared.min_by_key(badness) {
            return Some(vec![corner + socket.door]);
        }
        let (ends, last): (Vec<(Socket, u32)>, _) = (self.open_sockets(to).collect(), goal + theirs.size - 1);
        let gap = |at: IVec2| ((goal - at).max(at - last).max(IVec2::ZERO).element_sum() - 2).max(0) as u32;
        let end_at = |at: IVec2| ends.iter().find(|(socket, _)| socket.door + socket.out == at);
        let toll = |arrival: Arrival| {
            let (socket, cost) = (gap(arrival.at) == 0).then(|| end_at(arrival.at))??;
            Some(cost + if arrival.heading == -socket.out { 0 } else { TURN_COST })
        };
        let arrival = (!ends.is_empty()).then(|| self.search(from, longest, gap, |_, arrival| toll(arrival)))??;
        let mut way = self.way_to(arrival);
        way.push(end_at(arrival.at)?.0.door);
        Some(way)
    }

    /// Searches out from a room's open sockets by A*. `gap` is the least number of steps that are left from a tile, and
    /// `toll` what it costs to end on one, if that is possible.
    pub fn search(
        &mut self,
        from: usize,
        longest: u32,
        gap: impl Fn(IVec2) -> u32,
        toll: impl Fn(&Self, Arrival) -> Option<u32>,
    ) -> Option<Arrival> {
        std::mem::take(&mut self.touched).into_iter().for_each(|index| self.reached[index] = 0);
        let (mut queue, mut best) = (BinaryHeap::new(), None::<(u32, Arrival)>);
        let mut steps: Vec<(IVec2, usize, u32)> = Vec::new();
        let heading_of = |out| SIDES.iter().position(|&side| side == out).expect("it is a side");
        steps.extend(
            self.open_sockets(from).map(|(socket, cost)| (socket.door + socket.out, heading_of(socket.out), cost + 1)),
        );
        loop {
            for (at, heading, cost) in steps.drain(..) {
                let index = self.index(at);
                if self.reached[index] == 0 || cost < self.reached[index] / 4 {
                    self.touched.push(index);
                    self.reached[index] = 4 * cost + heading as u32;
                    queue.push(Reverse((cost + STEP_COST * gap(at), cost, at.to_array())));
                }
            }
            let limit = best.map_or(STEP_COST * longest + 2 * CORNER_COST, |(cost, _)| cost);
            let Some(Reverse((_, cost, at))) = queue.pop().filter(|Reverse((estimate, ..))| *estimate < limit) else {
                return best.map(|(_, arrival)| arrival);
            };
            let (at, known) = (IVec2::from(at), self.reached[self.index(at.into())]);
            if known / 4 < cost {
                continue;
            }
            let arrival = Arrival { at, heading: SIDES[known as usize % 4] };
            if let Some(total) =
                toll(self, arrival).map(|toll| cost + toll).filter(|&total| best.is_none_or(|(least, _)| total < least))
            {
                best = Some((total, arrival));
            }
            for (heading, side) in SIDES.into_iter().enumerate().filter(|&(_, side)| self.is_free(at + side)) {
                steps.push((
                    at + side,
                    heading,
                    cost + STEP_COST + if side == arrival.heading { 0 } else { TURN_COST },
                ));
            }
        }
    }

    /// The first door and the corridor by which the last search came to a tile.
    pub fn way_to(&self, arrival: Arrival) -> Way {
        let before = |&at: &IVec2| {
            Some(self.reached[self.index(at)]).filter(|&known| known > 0).map(|known| at - SIDES[known as usize % 4])
        };
        let mut way: Way = std::iter::successors(Some(arrival.at), before).collect();
        way.reverse();
        way
    }
}
