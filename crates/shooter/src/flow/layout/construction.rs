//! A layout for any connected planar graph, with no search. It is a visibility representation, after Tamassia and Tollis.
//!
//! The rooms are put in an order from top to bottom, in which each has its links from above side by side. Every link is
//! then a column, every room a band across its own columns, and the faces between them keep the rest apart.

use super::squeeze::tiles_along;
use glam::{IVec2, ivec2};
use petgraph::unionfind::UnionFind;

use super::ground::{Spot, Way};
use super::outline::{Footprint, Outline, Socket};
use crate::flow::planar::{self, Neighbours};

pub struct Construction {
    pub footprints: Vec<Footprint>,
    pub spots: Vec<Spot>,
    pub ways: Vec<Way>,
    pub size: IVec2,
}

/// Adds edges to an embedding until no vertex holds it together. They only order the rooms, and are never dug.
pub fn biconnected(mut embedding: Neighbours) -> Neighbours {
    let blocks = planar::blocks(&embedding);
    let mut block_of = std::collections::BTreeMap::new();
    for (block, edges) in blocks.iter().enumerate() {
        block_of.extend(edges.iter().flat_map(|&[a, b]| [([a, b], block), ([b, a], block)]));
    }
    let mut joined = UnionFind::new(blocks.len());
    for vertex in 0..embedding.len() {
        for index in 1..embedding[vertex].len() {
            let (one, next) = (embedding[vertex][index - 1], embedding[vertex][index]);
            let block = block_of[&[vertex, one]];
            if joined.union(block, block_of[&[vertex, next]]) {
                let [in_one, in_next] = [one, next].map(|end| place_of(&embedding[end], vertex));
                embedding[one].insert(in_one, next);
                embedding[next].insert(in_next + 1, one);
                block_of.extend([([one, next], block), ([next, one], block)]);
            }
        }
    }
    embedding
}

fn place_of(list: &[usize], vertex: usize) -> usize {
    list.iter().position(|&other| other == vertex).expect("it is listed")
}

/// Orders the vertices from `top` to `bottom` so that the rest always hangs together, with as few levels as come easily.
fn top_down(embedding: &Neighbours, top: usize, bottom: usize) -> Vec<usize> {
    let (mut order, mut is_done) = (Vec::new(), vec![false; embedding.len()]);
    let mut frontier = std::collections::BTreeMap::from([(top, 0)]);
    while order.len() < embedding.len() {
        let leaves_rest_whole = |vertex: usize| {
            let (mut seen, mut pending, mut count) = (is_done.clone(), vec![bottom], order.len() + 1);
            seen[vertex] = true;
            while let Some(next) = pending.pop() {
                if !std::mem::replace(&mut seen[next], true) {
                    count += 1;
                    pending.extend(&embedding[next]);
                }
            }
            count == embedding.len()
        };
        let mut candidates = Vec::from_iter(frontier.iter().map(|(&vertex, &level)| (level, vertex)));
        candidates.sort_unstable();
        let found = candidates.into_iter().find(|&(_, vertex)| leaves_rest_whole(vertex));
        let (level, vertex) = found.expect("a biconnected graph has such an order");
        frontier.remove(&vertex);
        is_done[vertex] = true;
        order.push(vertex);
        for &next in embedding[vertex].iter().filter(|&&next| !is_done[next]) {
            frontier.entry(next).and_modify(|own| *own = (level + 1).max(*own)).or_insert(level + 1);
        }
    }
    order
}

/// A room with corridors that bring its links to a row above it and to a row below it. Places count from the room's corner.
struct Block {
    pose: usize,
    least: IVec2,
    most: IVec2,
    /// The bends of each corridor from its door on, from left to right.
    above: Vec<Vec<IVec2>>,
    below: Vec<Vec<IVec2>>,
}

impl Block {
    fn new(footprint: &mut Footprint, above: usize, below: usize) -> Self {
        if footprint.is_elastic {
            let size = footprint.poses[0].size;
            footprint.poses = vec![Outline::plain(size.with_x(size.x.max(2 * above.max(below) as i32 - 1)))];
        }
        let straight = |(pose, outline): (usize, &Outline)| {
            let stubs = |out: IVec2, count: usize| {
                let mut sockets: Vec<Socket> =
                    outline.spaced_sockets().into_iter().filter(|own| own.out == out).collect();
                sockets.sort_by_key(|socket| socket.door.x);
                let middle = &sockets[sockets.len().checked_sub(count)? / 2..][..count];
                Some(middle.iter().map(|socket| vec![socket.door, socket.door + out]).collect())
            };
            let (least, most) = (ivec2(0, -2), outline.size + ivec2(-1, 1));
            Some(Self { pose, least, most, above: stubs(IVec2::NEG_Y, above)?, below: stubs(IVec2::Y, below)? })
        };
        let mut poses = footprint.poses.iter().enumerate();
        poses.find_map(straight).unwrap_or_else(|| Self::wrapped(&footprint.poses[0], above, below))
    }

    /// Leads every corridor to the top, in nested lanes, and the last ones over to the right and down again.
    fn wrapped(outline: &Outline, above: usize, below: usize) -> Self {
        let (sockets, size) = (&outline.spaced_sockets()[..above + below], outline.size);
        let count = |out: IVec2| sockets.iter().filter(|socket| socket.out == out).count() as i32;
        let (left, top, right) = (count(IVec2::NEG_X), count(IVec2::NEG_Y), count(IVec2::X));
        let lane = |(index, &Socket { door, out }): (i32, &Socket)| {
            let x = match out {
                IVec2::NEG_X => 2 * (index - left),
                IVec2::NEG_Y => door.x,
                _ => size.x + 1 + 2 * (index - left - top),
            };
            let y = if out == IVec2::Y { size.y + 1 + 2 * (index - left - top - right) } else { (door + out).y };
            vec![door, (door + out).with_y(y), ivec2(x, y)]
        };
        let mut lanes: Vec<Vec<IVec2>> = (0..).zip(sockets).map(lane).collect();
        let widest = lanes.iter().map(|lane| lane[2].x).fold(size.x - 1, i32::max);
        let least = ivec2(-2 * left, -2 - 2 * below as i32);
        let most = ivec2(widest + 2 * below as i32, size.y + 1 + 2 * count(IVec2::Y));
        let mut turned = lanes.split_off(above);
        turned.reverse();
        lanes.iter_mut().for_each(|lane| lane.push(lane[2].with_y(least.y)));
        for (index, lane) in (1..).zip(&mut turned) {
            let bend = ivec2(widest + 2 * index, -2 * index);
            lane.extend([lane[2].with_y(bend.y), bend, bend.with_y(most.y)]);
        }
        Self { pose: 0, least, most, above: lanes, below: turned }
    }
}

/// A room or a link, with the faces to its left and its right.
struct Between {
    faces: [usize; 2],
    width: i32,
}

/// A link that leads down from a room. It may be one that is never dug.
#[derive(Clone, Copy)]
struct Strand {
    from: usize,
    to: usize,
    edge: Option<usize>,
    /// Its index among all that lies between faces.
    column: usize,
}

/// Returns the vertices round the face beside the edge from a vertex to its neighbour of that index.
pub fn face_at(embedding: &Neighbours, (start, first): (usize, usize)) -> Vec<usize> {
    let step = |&[from, to]: &[usize; 2]| {
        let round = &embedding[to];
        (to != start).then(|| [to, round[(place_of(round, from) + 1) % round.len()]])
    };
    std::iter::successors(Some([start, embedding[start][first]]), step).map(|[vertex, _]| vertex).collect()
}

/// `embedding` is biconnected, and the outer face is the one beside the edge from `top` to its neighbour of that index.
pub fn construct(
    mut footprints: Vec<Footprint>,
    edges: &[[usize; 2]],
    embedding: &Neighbours,
    (top, first): (usize, usize),
) -> Construction {
    let outer = face_at(embedding, (top, first));
    let order = top_down(embedding, top, outer[outer.len() / 2]);

    let (mut columns, mut face_count, mut open) = (Vec::<Between>::new(), 2, Vec::<Strand>::new());
    let mut bands = Vec::new();
    for &room in &order {
        let at = open.iter().position(|strand| strand.to == room).unwrap_or(0);
        let above: Vec<Strand> = open.extract_if(.., |strand| strand.to == room).collect();
        let faces = match (above.first(), above.last()) {
            (Some(left), Some(right)) => [columns[left.column].faces[0], columns[right.column].faces[1]],
            _ => [0, 1],
        };
        // Clockwise after the links from above come those that lead down, from right to left.
        let (round, next) =
            (&embedding[room], above.last().map_or(first, |right| place_of(&embedding[room], right.from) + 1));
        let count = round.len() - above.len();
        let mut below = Vec::new();
        for index in 0..count {
            let to = round[(next + count - 1 - index) % round.len()];
            let edge = edges.iter().position(|&ends| ends == [room, to] || ends == [to, room]);
            let left = if index == 0 { faces[0] } else { face_count + index - 1 };
            let right = if index + 1 == count { faces[1] } else { face_count + index };
            below.push(Strand { from: room, to, edge, column: columns.len() });
            columns.push(Between { faces: [left, right], width: if edge.is_some() { 2 } else { 0 } });
        }
        face_count += count.saturating_sub(1);
        open.splice(at..at, below.iter().copied());
        let [ups, downs] =
            [&above, &below].map(|strands| strands.iter().filter(|strand| strand.edge.is_some()).count());
        let block = Block::new(&mut footprints[room], ups, downs);
        columns.push(Between { faces, width: block.most.x - block.least.x + 2 });
        bands.push((room, block, columns.len() - 1, above, below));
    }

    let (lefts, width) = spread(&columns, face_count);
    let (mut spots, mut bends) =
        (vec![Spot { corner: IVec2::ZERO, pose: 0 }; order.len()], vec![Vec::new(); edges.len()]);
    let mut floors = vec![0; order.len()];
    for (room, block, column, above, below) in bands {
        let (y, x) = (above.iter().map(|strand| floors[strand.from]).max().unwrap_or(0), lefts[column] - block.least.x);
        let dug =
            |strands: &[Strand]| Vec::from_iter(strands.iter().filter_map(|own| Some((own.edge?, lefts[own.column]))));
        let ports = |lanes: &[Vec<IVec2>]| Vec::from_iter(lanes.iter().map(|lane| x + lane[lane.len() - 1].x));
        let (ups, downs) = (dug(&above), dug(&below));
        let xs = |links: &[(usize, i32)]| Vec::from_iter(links.iter().map(|&(_, x)| x));

        let tracks = river(&xs(&ups), &ports(&block.above));
        let corner = ivec2(x, y + tracks.iter().flatten().max().unwrap_or(&0) - block.least.y);
        for (((edge, column), lane), track) in ups.into_iter().zip(&block.above).zip(tracks) {
            let port = corner + lane[lane.len() - 1];
            bends[edge].extend(track.into_iter().flat_map(|track| [ivec2(column, y + track), port.with_y(y + track)]));
            bends[edge].extend(lane.iter().rev().map(|&bend| corner + bend));
            if edges[edge][0] == room {
                bends[edge].reverse();
            }
        }
        let (tracks, y) = (river(&ports(&block.below), &xs(&downs)), corner.y + block.most.y);
        floors[room] = y + tracks.iter().flatten().max().map_or(0, |lowest| lowest + 2);
        for (((edge, column), lane), track) in downs.into_iter().zip(&block.below).zip(tracks) {
            let port = corner + lane[lane.len() - 1];
            bends[edge].extend(lane.iter().map(|&bend| corner + bend));
            bends[edge].extend(track.into_iter().flat_map(|track| [port.with_y(y + track), ivec2(column, y + track)]));
        }
        spots[room] = Spot { corner, pose: block.pose };
    }
    let size = ivec2(width, floors.into_iter().max().unwrap_or(0) + 1);
    Construction { footprints, spots, ways: bends.iter().map(|bends| tiles_along(bends)).collect(), size }
}

/// Returns the left edge of each thing, in the middle of the space between its faces, and the width of them all.
fn spread(columns: &[Between], face_count: usize) -> (Vec<i32>, i32) {
    let [from_left, from_right] = [0, 1].map(|side: usize| {
        let (mut reach, mut has_changed) = (vec![0; face_count], true);
        while std::mem::take(&mut has_changed) {
            for Between { faces, width } in columns {
                let needed = reach[faces[side]] + width;
                has_changed |= needed > reach[faces[1 - side]];
                reach[faces[1 - side]] = reach[faces[1 - side]].max(needed);
            }
        }
        reach
    });
    let x = |face: usize| (from_left[face] + from_left[1] - from_right[face]) / 2;
    (columns.iter().map(|Between { faces, width }| (x(faces[0]) + x(faces[1]) - width) / 2).collect(), from_left[1])
}

/// Gives each corridor that must move sideways a row for it, counted from the top, so that no two touch.
fn river(from: &[i32], to: &[i32]) -> Vec<Option<i32>> {
    let track = |index: usize| {
        let is_in_way = |&other: &usize| match to[index] > from[index] {
            true => other > index && (index + 1..=other).all(|next| to[next] > from[next]),
            false => other < index && (other..index).all(|next| to[next] < from[next]),
        };
        (to[index] != from[index]).then(|| 2 * (0..from.len()).filter(is_in_way).count() as i32)
    };
    (0..from.len()).map(track).collect()
}
