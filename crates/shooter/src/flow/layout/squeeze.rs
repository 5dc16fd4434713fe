//! Pushes a finished layout together along one axis. Rooms and the stretches of corridor that run across that axis move
//! as wholes, the other stretches shrink, and nothing passes anything else.

use glam::IVec2;
use petgraph::unionfind::UnionFind;

use super::{Layout, Way};

/// Two floors are this far apart with one wall between them.
const APART: i32 = 2;
const SWEEPS: usize = 6;

/// A room, a door, or a stretch of corridor across the axis.
struct Piece {
    least: IVec2,
    most: IVec2,
    /// The index of the group that it moves with.
    group: usize,
}

pub fn tiles_along(bends: &[IVec2]) -> Way {
    let mut way = vec![bends[0]];
    for &bend in bends {
        let from = way[way.len() - 1];
        way.extend((1..=(bend - from).abs().element_sum()).map(|step| from + (bend - from).signum() * step));
    }
    way
}

fn bends_of(way: &Way) -> Vec<IVec2> {
    let is_bend = |&index: &usize| {
        index == 0 || index + 1 == way.len() || way[index] - way[index - 1] != way[index + 1] - way[index]
    };
    (0..way.len()).filter(is_bend).map(|index| way[index]).collect()
}

impl Layout {
    pub(super) fn squeeze(&mut self, edges: &[[usize; 2]], axis: usize) {
        let mut pieces: Vec<Piece> = (self.rooms.iter().enumerate())
            .map(|(group, room)| Piece { least: room.corner, most: room.corner + room.size - 1, group })
            .collect();
        let bends: Vec<Vec<IVec2>> = self.ways.iter().map(bends_of).collect();
        let mut groups = UnionFind::new(pieces.len() + bends.iter().map(Vec::len).sum::<usize>());
        // Each is a piece and one further along the axis, between which a corridor runs.
        let mut springs = Vec::new();
        for (bends, [from, to]) in bends.iter().zip(edges) {
            groups.union(*from, pieces.len());
            groups.union(*to, pieces.len() + bends.len() - 1);
            for (index, &bend) in bends.iter().enumerate() {
                let (group, next) = (pieces.len(), bends.get(index + 1).copied());
                let end = next.filter(|next| next[axis] == bend[axis]).inspect(|_| _ = groups.union(group, group + 1));
                springs.extend(
                    next.filter(|_| end.is_none())
                        .map(|next| if next[axis] > bend[axis] { [group, group + 1] } else { [group + 1, group] }),
                );
                pieces.push(Piece { least: bend.min(end.unwrap_or(bend)), most: bend.max(end.unwrap_or(bend)), group });
            }
        }
        pieces.iter_mut().for_each(|piece| piece.group = groups.find_mut(piece.group));

        let shifts = shifts(&pieces, &springs, axis);
        let moved = |at: IVec2, piece: usize| at + IVec2::AXES[axis] * shifts[pieces[piece].group];
        self.rooms.iter_mut().enumerate().for_each(|(piece, room)| room.corner = moved(room.corner, piece));
        let mut indices = self.rooms.len()..;
        for (way, bends) in self.ways.iter_mut().zip(&bends) {
            *way =
                tiles_along(&Vec::from_iter(bends.iter().zip(&mut indices).map(|(&bend, piece)| moved(bend, piece))));
        }
        self.size[axis] = pieces.iter().map(|piece| piece.most[axis] + shifts[piece.group]).max().unwrap_or(0) + 2;
    }
}

/// Returns how far each group moves: first all as far back as they can, and then each to where its corridors pull it.
fn shifts(pieces: &[Piece], springs: &[[usize; 2]], axis: usize) -> Vec<i32> {
    let mut order = Vec::from_iter(pieces);
    order.sort_by_key(|piece| piece.least[axis]);
    // Each says that the second group may come nearer to the first by at most so much.
    let mut slacks: Vec<(usize, usize, i32)> = Vec::new();
    for (index, later) in order.iter().enumerate() {
        let is_in_line = |piece: &Piece| {
            piece.least[1 - axis] <= later.most[1 - axis] + 1 && later.least[1 - axis] <= piece.most[1 - axis] + 1
        };
        let before = order[..index]
            .iter()
            .filter(|piece| piece.most[axis] < later.least[axis] && piece.group != later.group && is_in_line(piece));
        slacks.extend(
            before.map(|piece| (piece.group, later.group, (later.least[axis] - piece.most[axis] - APART).max(0))),
        );
    }
    let (mut lowest, mut pulls) = (vec![i32::MIN; pieces.len()], vec![0; pieces.len()]);
    pieces.iter().for_each(|piece| lowest[piece.group] = lowest[piece.group].max(1 - piece.least[axis]));
    let (mut shifts, mut has_moved) = (lowest.clone(), true);
    while std::mem::take(&mut has_moved) {
        for &(first, second, slack) in &slacks {
            has_moved |= shifts[second] < shifts[first] - slack;
            shifts[second] = shifts[second].max(shifts[first] - slack);
        }
    }

    let end = pieces.iter().map(|piece| piece.most[axis] + shifts[piece.group]).max().unwrap_or(0);
    for &[first, second] in springs {
        pulls[pieces[first].group] += 1;
        pulls[pieces[second].group] -= 1;
    }
    // A group that nothing pulls either way goes along, or it would stand in the way of those that are pulled.
    for sweep in 0..SWEEPS {
        let goes_on = sweep % 2 == 0;
        let mut limits = if goes_on { vec![i32::MAX; pieces.len()] } else { lowest.clone() };
        pieces
            .iter()
            .filter(|_| goes_on)
            .for_each(|piece| limits[piece.group] = limits[piece.group].min(end - piece.most[axis]));
        let stays = |group: usize| if goes_on { pulls[group] < 0 } else { pulls[group] > 0 };
        pieces.iter().filter(|piece| stays(piece.group)).for_each(|piece| limits[piece.group] = shifts[piece.group]);
        has_moved = true;
        while std::mem::take(&mut has_moved) {
            for index in 0..slacks.len() {
                let (first, second, slack) = slacks[if goes_on { slacks.len() - 1 - index } else { index }];
                let excess = limits[first] - slack - limits[second];
                has_moved |= excess > 0;
                if goes_on { limits[first] -= excess.max(0) } else { limits[second] += excess.max(0) }
            }
        }
        shifts = limits;
    }
    shifts
}
