//! The floor of one room within its box. It is made after the layout, so a new one moves nothing else.

use std::collections::BTreeSet;

use glam::{IVec2, ivec2};
use levelwright_core::Stream;

use super::layout::Socket;
use super::roles::Shape;

/// Tiles from the top left of a room's box.
pub(super) type Floor = BTreeSet<[i32; 2]>;

pub(super) fn floor_of(shape: Shape, size: IVec2, doors: &[Socket], mut stream: Stream) -> Floor {
    // The tiles to the nearer wall on each axis.
    let inset = |at: IVec2| at.min(size - 1 - at);
    let radius = |at: IVec2| ((2 * at + 1 - size).as_vec2() / size.as_vec2()).length_squared();
    let floor = match shape {
        Shape::Pillared if size.min_element() >= 7 => {
            let (from_wall, has_rows) =
                (2 + i32::from(size.min_element() >= 11 && stream.chance(0.5)), stream.chance(0.6));
            let is_line =
                |inset: i32, side: i32| inset >= from_wall && (inset - from_wall) % 3 == 0 && side - 2 * inset != 2;
            let is_pillar = |own: IVec2| {
                let is_outer = if has_rows { own.min_element() } else { own.max_element() } == from_wall;
                is_outer && is_line(own.x, size.x) && is_line(own.y, size.y)
            };
            tiles_where(size, |at| !is_pillar(inset(at)))
        }
        Shape::Cross => {
            // The arms are wide enough for the doors at their ends.
            let before_door = |axis: usize| {
                let across = doors.iter().filter(|door| door.out[axis] == 0).map(|door| inset(door.door)[axis]);
                across.fold((size[axis] + 1) / 4, i32::min)
            };
            let notch = ivec2(before_door(0), before_door(1)).max(IVec2::ONE).min((size - 3) / 2);
            tiles_where(size, |at| inset(at).cmpge(notch).any())
        }
        Shape::Round => tiles_where(size, |at| radius(at) <= 1.05),
        Shape::Cave => {
            let rough = tiles_where(size, |at| radius(at) <= 0.95 + 0.55 * stream.signed());
            let company =
                |at: IVec2| tiles_where(IVec2::splat(3), |step| rough.contains(&(at + step - 1).to_array())).len();
            let smooth = tiles_where(size, |at| company(at) >= 5 || radius(at) <= 0.4);
            part_with(&smooth, size / 2)
        }
        Shape::Hall | Shape::Pillared => tiles_where(size, |_| true),
    };
    with_doorways(floor, size, doors)
}

fn tiles_where(size: IVec2, mut holds: impl FnMut(IVec2) -> bool) -> Floor {
    (0..size.x).flat_map(|x| (0..size.y).map(move |y| [x, y])).filter(|&at| holds(at.into())).collect()
}

/// The part of a floor that hangs together with one tile.
pub(super) fn part_with(floor: &Floor, tile: IVec2) -> Floor {
    let (mut part, mut pending) = (Floor::from([tile.to_array()]), vec![tile]);
    while let Some(at) = pending.pop() {
        let beside = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| at + step).into_iter();
        pending.extend(beside.filter(|next| floor.contains(&next.to_array()) && part.insert(next.to_array())));
    }
    part
}

/// Digs in from each door until it meets the floor.
pub(super) fn with_doorways(mut floor: Floor, size: IVec2, doors: &[Socket]) -> Floor {
    let distance = |at: &[i32; 2]| (IVec2::from(*at) - size / 2).length_squared();
    let heart = IVec2::from(floor.iter().copied().min_by_key(distance).expect("a room has floor"));
    for &Socket { door, out } in doors {
        let mut line = (1..=size.dot(out).abs()).map(|steps| door - out * steps);
        let (goal, mut at) = (line.find(|at| floor.contains(&at.to_array())).unwrap_or(heart), door - out);
        while floor.insert(at.to_array()) {
            let ahead = (goal - at).signum() * out.abs();
            at += if ahead == IVec2::ZERO { (goal - at).signum() } else { ahead };
        }
    }
    floor
}
