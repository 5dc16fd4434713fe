//! A room as the layout sees it: a box of floor, and the places in its wall where a door may be.

use glam::{IVec2, ivec2};

/// Clockwise from the left.
pub const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::NEG_Y, IVec2::X, IVec2::Y];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Socket {
    /// The door's tile, from the top left tile of the box.
    pub door: IVec2,
    /// The step that leads out of the room.
    pub out: IVec2,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub size: IVec2,
    /// They are in clockwise order, from the bottom of the left side.
    pub sockets: Vec<Socket>,
}

/// The ways in which one room may lie.
#[derive(Clone, Debug)]
pub struct Footprint {
    pub poses: Vec<Outline>,
    /// Whether the layout may change its size, as it may for a generated room.
    pub is_elastic: bool,
}

impl Outline {
    /// Makes a box that has a socket wherever `is_socket` says so.
    pub fn new(size: IVec2, is_socket: impl Fn(Socket) -> bool) -> Self {
        let left = (0..size.y).rev().map(|y| ivec2(-1, y)).collect::<Vec<_>>();
        let (top, right) =
            ((0..size.x).map(|x| ivec2(x, -1)).collect(), (0..size.y).map(|y| ivec2(size.x, y)).collect());
        let sides = [left, top, right, (0..size.x).rev().map(|x| ivec2(x, size.y)).collect()].into_iter().zip(SIDES);
        let sockets = sides.flat_map(|(doors, out)| doors.into_iter().map(move |door| Socket { door, out }));
        Self { size, sockets: sockets.filter(|&socket| is_socket(socket)).collect() }
    }

    pub fn plain(size: IVec2) -> Self {
        Self::new(size, |_| true)
    }

    /// Returns as many sockets as can all have a corridor at once, in clockwise order.
    pub fn spaced_sockets(&self) -> Vec<Socket> {
        let mut sockets = self.sockets.clone();
        sockets.dedup_by(|next, kept| next.out == kept.out && (next.door - kept.door).abs().element_sum() < 2);
        sockets
    }

    /// How far a socket is from the middle of its wall, in tiles.
    pub fn off_centre(&self, socket: Socket) -> i32 {
        (2 * socket.door + 1 - self.size).dot(socket.out.perp()).abs() / 2
    }

    /// Whether a socket is at an end of its wall.
    pub fn is_at_corner(&self, socket: Socket) -> bool {
        (2 * socket.door + 1 - self.size).dot(socket.out.perp()).abs() + 1 == self.size.dot(socket.out.perp()).abs()
    }
}
