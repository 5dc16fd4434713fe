//! The search for a compact layout, which lays each room against one that is there already.
//!
//! The rooms of a loop follow a sketch of it, so that the loop closes. After a dead end some rooms are taken up again.

use std::collections::{BTreeSet, VecDeque};

use glam::{IVec2, Vec2, ivec2};
use levelwright_core::{Key, PlaneMath, Stream};

use super::Style;
use super::ground::{Arrival, Ground, Spot, Way, corridor_of};
use super::outline::{Outline, Socket};
use super::sketch::sketch;
use crate::flow::planar;

const CANDIDATES: usize = 48;
const TRIED: usize = 4;
/// The longest corridor that the search digs.
const LONGEST_WAY: u32 = 70;

/// How one attempt goes about it.
#[derive(Clone, Copy)]
pub struct Approach {
    /// The space that is kept free round a sketched room, for corridors to pass.
    pub spacing: i32,
    /// Whether one sketch has all the rooms, so that it leaves space inside the loops for what hangs on them.
    pub sketches_all: bool,
}

/// A place for a room, with the way that leads there from a laid one.
struct Candidate {
    spot: Spot,
    edge: usize,
    way: Way,
    score: f32,
}

/// Some rooms that follow one sketch. The first is laid before the others.
struct Cluster {
    rooms: Vec<usize>,
    points: Vec<Vec2>,
}

pub struct Growth<'g, 'a> {
    pub ground: &'g mut Ground<'a>,
    style: Style,
    spacing: i32,
    /// Each room has a stream from its name, so that an edit elsewhere in the graph seldom moves it.
    streams: Vec<Stream>,
    targets: Vec<Option<Vec2>>,
    /// For each room, the number of rooms that are laid by way of it.
    followers: Vec<usize>,
}

impl<'g, 'a> Growth<'g, 'a> {
    pub fn new(ground: &'g mut Ground<'a>, style: Style, streams: Vec<Stream>) -> Self {
        Self {
            targets: vec![None; streams.len()],
            followers: vec![0; streams.len()],
            ground,
            style,
            spacing: 0,
            streams,
        }
    }

    /// Lays every room, or else leaves the ground empty and returns `false`.
    pub fn grow(&mut self, start: usize, approach: Approach) -> bool {
        self.spacing = approach.spacing;
        let (order, mut groups) = self.order(start);
        if approach.sketches_all {
            groups = vec![order.clone()];
        }
        let clusters: Vec<Cluster> = groups.into_iter().map(|rooms| self.cluster(rooms)).collect();
        self.ground.lay_room(start, Spot { corner: IVec2::splat(self.ground.side / 2), pose: self.pose_of(start) });
        let (mut next, mut furthest, mut failures, mut tries) = (1, 0, 0, vec![0; order.len()]);
        for _ in 0..3 * order.len() + 20 {
            let Some(&room) = order.get(next) else { return true };
            tries[room] += 1;
            let stream = self.streams[room].nth(tries[room]);
            clusters
                .iter()
                .filter(|cluster| cluster.rooms.get(1) == Some(&room))
                .for_each(|cluster| self.aim(cluster, stream));
            if self.place(room, LONGEST_WAY, stream) {
                next += 1;
                (furthest, failures) = if next > furthest { (next, 0) } else { (furthest, failures) };
                continue;
            }
            failures += 1;
            let is_neighbour =
                |other: &usize| self.ground.edges_at[room].iter().any(|&edge| self.ground.edges[edge].contains(other));
            let latest = order[..next].iter().rposition(is_neighbour).unwrap_or(0);
            let back = (latest + 1).saturating_sub(failures * failures / 2).max(1);
            order[back..next].iter().for_each(|&room| self.ground.lift_room(room));
            next = back;
        }
        let is_done = next == order.len();
        order.iter().filter(|_| !is_done).for_each(|&room| self.ground.lift_room(room));
        is_done
    }

    fn pose_of(&self, room: usize) -> usize {
        self.streams[room].branch(const { Key::new("pose") }).below(self.ground.footprints[room].poses.len() as u64)
            as usize
    }

    /// Returns the order in which to lay the rooms, and the rooms of each block that has a loop.
    fn order(&mut self, start: usize) -> (Vec<usize>, Vec<Vec<usize>>) {
        let neighbours = planar::neighbours(self.streams.len(), self.ground.edges);
        let mut blocks: Vec<BTreeSet<usize>> =
            planar::blocks(&neighbours).into_iter().map(|block| block.into_iter().flatten().collect()).collect();
        blocks.sort_by_key(|block| (std::cmp::Reverse(block.len()), block.iter().sum::<usize>()));
        let (mut order, mut groups, mut parents) = (vec![start], Vec::new(), vec![start; neighbours.len()]);
        let mut queue = VecDeque::from([start]);
        while let Some(root) = queue.pop_front() {
            for mut block in blocks.extract_if(.., |block| block.contains(&root)) {
                let mut laid = vec![root];
                block.remove(&root);
                // A loop is closed as soon as it can be, before other rooms stand in its way.
                let urgency = |laid: &[usize], room: usize| {
                    let places = neighbours[room].iter().filter_map(|next| laid.iter().position(|other| other == next));
                    (places.clone().count(), std::cmp::Reverse(places.min()))
                };
                while let Some(&room) = block.iter().max_by_key(|&&room| urgency(&laid, room)) {
                    block.remove(&room);
                    parents[room] = root;
                    laid.push(room);
                }
                order.extend(&laid[1..]);
                queue.extend(&laid[1..]);
                groups.extend((laid.len() > 2).then_some(laid));
            }
        }
        self.followers.fill(0);
        order[1..].iter().rev().for_each(|&room| self.followers[parents[room]] += self.followers[room] + 1);
        (order, groups)
    }

    fn cluster(&self, rooms: Vec<usize>) -> Cluster {
        let place = |room: usize| rooms.iter().position(|&own| own == room);
        let edges: Vec<[usize; 2]> =
            self.ground.edges.iter().filter_map(|&[a, b]| Some([place(a)?, place(b)?])).collect();
        let width =
            |&room: &usize| (self.ground.footprints[room].poses[0].size.element_sum() / 2 + 2 + self.spacing) as f32;
        let stream = self.streams[rooms[0]].branch(const { Key::new("sketch") });
        Cluster { points: sketch(&Vec::from_iter(rooms.iter().map(width)), &edges, stream), rooms }
    }

    /// Turns a cluster's sketch about its first room, so that it lies on free ground near the rest.
    fn aim(&mut self, Cluster { rooms, points }: &Cluster, mut stream: Stream) {
        let (root, middle) = (self.ground.centre(rooms[0]).expect("it is laid first"), self.middle());
        let posed = |pose: usize| {
            let turn = Vec2::at_angle((pose / 2) as f32 * std::f32::consts::FRAC_PI_2);
            let mirror = Vec2::new(if pose.is_multiple_of(2) { 1.0 } else { -1.0 }, 1.0);
            points.iter().map(move |&point| root + ((point - points[0]) * mirror).turned_by(turn))
        };
        let cost = |target: Vec2| {
            let is_free = |reach: i32| self.ground.is_box_free(target.as_ivec2() - reach, IVec2::splat(2 * reach));
            [1, 3, 5].into_iter().filter(|&reach| !is_free(reach)).count() as f32 * 30.0 + 0.3 * target.distance(middle)
        };
        let costs: Vec<f32> =
            (0..8).map(|pose| posed(pose).skip(1).map(cost).sum::<f32>() + 12.0 * stream.signed()).collect();
        let best = (0..8).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
        rooms.iter().zip(posed(best)).skip(1).for_each(|(&room, target)| self.targets[room] = Some(target));
    }

    fn middle(&self) -> Vec2 {
        let centres = (0..self.streams.len()).filter_map(|room| self.ground.centre(room));
        let (sum, count) = centres.fold((Vec2::ZERO, 0.0), |(sum, count), centre| (sum + centre, count + 1.0));
        sum / f32::max(count, 1.0)
    }

    /// Lays a room with its ways to all its laid neighbours, or changes nothing and returns `false`.
    fn place(&mut self, room: usize, longest: u32, mut stream: Stream) -> bool {
        let is_laid = |&edge: &usize| self.ground.spots[self.ground.other_end(edge, room)].is_some();
        let edges: Vec<usize> = self.ground.edges_at[room].iter().copied().filter(is_laid).collect();
        let open = |&edge: &usize| self.ground.open_sockets(self.ground.other_end(edge, room)).collect::<Vec<_>>();
        let (sockets, middle): (Vec<_>, _) = (edges.iter().map(open).collect(), self.middle());
        let draw = |index: usize| {
            let mut candidate =
                self.draw(room, edges[index % edges.len()], &sockets[index % edges.len()], &mut stream)?;
            candidate.score += self.score(room, &candidate, middle) + 2.0 * stream.signed();
            Some(candidate)
        };
        let count = if self.targets[room].is_some() { 3 * CANDIDATES } else { CANDIDATES };
        let mut candidates: Vec<Candidate> = (0..count).filter_map(draw).collect();
        candidates.sort_by(|a, b| a.score.total_cmp(&b.score));
        candidates.dedup_by_key(|candidate| candidate.spot);
        candidates.into_iter().take(TRIED).any(|candidate| self.join(room, candidate, &edges, longest))
            || self
                .further_out(room, edges[0], longest)
                .is_some_and(|candidate| self.join(room, candidate, &edges, longest))
    }

    /// Draws a place straight ahead of one of a neighbour's sockets. Its score so far is that of the way.
    fn draw(&self, room: usize, edge: usize, sockets: &[(Socket, u32)], stream: &mut Stream) -> Option<Candidate> {
        let Style { corridor_share, corridor_length, stagger, .. } = self.style;
        let (from, mut of_link) =
            (self.ground.other_end(edge, room), self.streams[room].branch(const { Key::new("corridor") }));
        let wanted = if of_link.chance(corridor_share) { 1 + of_link.below(corridor_length.into()) as i32 } else { 0 };
        let spacing = if self.targets[room].is_some() { self.spacing } else { 0 };
        let length = if stream.chance(0.6) && spacing == 0 {
            wanted
        } else {
            stream.below((wanted + 5 + 2 * spacing) as u64) as i32
        };
        let pose = stream.below(self.ground.footprints[room].poses.len() as u64) as usize;
        let (outline, (corner, theirs)) = (&self.ground.footprints[room].poses[pose], self.ground.laid(from)?);

        let out = sockets.get(stream.below(sockets.len() as u64) as usize)?.0.out;
        let open = sockets.iter().map(|&(socket, _)| Socket { door: socket.door - corner, out: socket.out });
        let socket = pick(open.filter(|socket| socket.out == out), theirs, stream)?;
        let own = pick(outline.sockets.iter().copied().filter(|own| own.out == -out), outline, stream)?;
        let way: Way =
            (0..=if length == 0 { 0 } else { length + 1 }).map(|step| corner + socket.door + out * step).collect();
        let (spot, margin) = (Spot { corner: way[way.len() - 1] - own.door, pose }, spacing.min(2));
        let fits = self.ground.is_box_free(spot.corner - margin, outline.size + 2 * margin)
            && corridor_of(&way).iter().all(|&at| self.ground.is_free(at));
        let corners = usize::from(theirs.is_at_corner(socket)) + usize::from(outline.is_at_corner(own));
        let off_centre = (theirs.off_centre(socket) + outline.off_centre(own)) as f32
            * (0.3 + 6.0 * (1.0 - stagger) * (1.0 - stagger));
        fits.then(|| Candidate {
            spot,
            edge,
            way,
            score: off_centre + 12.0 * corners as f32 + 1.2 * (length - wanted).abs() as f32,
        })
    }

    /// Scores where a candidate lies: near its other neighbours, and near its target or else the middle of the level.
    fn score(&self, room: usize, candidate: &Candidate, middle: Vec2) -> f32 {
        let (corner, size) = (candidate.spot.corner, self.ground.footprints[room].poses[candidate.spot.pose].size);
        let others = self.ground.edges_at[room].iter().filter(|&&edge| edge != candidate.edge);
        let way_to = |(other, outline): (IVec2, &Outline)| {
            // On each axis this is the number of tiles between the two floors, or less than 0 where they overlap.
            let gap = (other - corner - size).max(corner - other - outline.size);
            match (gap.max_element(), gap.min_element()) {
                (1, ..=-3) => 0,
                (apart @ 3.., ..=-3) => apart,
                _ => gap.max(IVec2::ZERO).element_sum() + 12,
            }
        };
        let ways: i32 =
            others.filter_map(|&edge| self.ground.laid(self.ground.other_end(edge, room))).map(way_to).sum();
        let centre = corner.as_vec2() + size.as_vec2() / 2.0;
        let place = match self.targets[room] {
            Some(target) => 1.5 * centre.distance(target),
            None => {
                // A screen is wider than it is high.
                let pull = self.style.compactness * ((centre - middle) * Vec2::new(0.8, 1.15)).length();
                pull + self.crowding(corner, size) * self.followers[room].min(8) as f32 * 4.0
            }
        };
        ways as f32 + place
    }

    /// The share of the ground round a box that is taken, from 0 to 1.
    fn crowding(&self, corner: IVec2, size: IVec2) -> f32 {
        let ways = [ivec2(1, 0), ivec2(1, 1), ivec2(0, 1), ivec2(-1, 1)].into_iter().flat_map(|way| [way, -way]);
        let probes = ways.flat_map(|way| [3, 8, 16].map(|reach| corner + size / 2 + way * (size / 2 + reach)));
        probes.filter(|&at| !self.ground.is_free(at)).count() as f32 / 24.0
    }

    /// Finds the nearest place at the end of a corridor with bends.
    fn further_out(&mut self, room: usize, edge: usize, longest: u32) -> Option<Candidate> {
        let spot_ahead = |ground: &Ground, arrival: Arrival| {
            let door = arrival.at + arrival.heading;
            ground.is_free(door).then_some(())?;
            ground.footprints[room].poses.iter().enumerate().find_map(|(pose, outline)| {
                let facing = outline.sockets.iter().filter(|own| own.out == -arrival.heading);
                let corner = door - facing.min_by_key(|&&own| outline.off_centre(own))?.door;
                let is_clear = |at: &IVec2| at.cmplt(corner - 1).any() || at.cmpgt(corner + outline.size).any();
                let fits = ground.is_box_free(corner, outline.size) && ground.way_to(arrival)[1..].iter().all(is_clear);
                fits.then_some(Spot { corner, pose })
            })
        };
        let from = self.ground.other_end(edge, room);
        let arrival =
            self.ground.search(from, longest, |_| 0, |ground, arrival| spot_ahead(ground, arrival).map(|_| 0))?;
        let way = [self.ground.way_to(arrival), vec![arrival.at + arrival.heading]].concat();
        Some(Candidate { spot: spot_ahead(self.ground, arrival)?, edge, way, score: 0.0 })
    }

    fn join(&mut self, room: usize, candidate: Candidate, edges: &[usize], longest: u32) -> bool {
        let ground = &mut *self.ground;
        ground.lay_room(room, candidate.spot);
        ground.lay_way(candidate.edge, ground.other_end(candidate.edge, room), candidate.way);
        let is_joined = edges.iter().filter(|&&edge| edge != candidate.edge).all(|&edge| {
            let way = ground.find_way(room, ground.other_end(edge, room), longest);
            way.map(|way| ground.lay_way(edge, room, way)).is_some()
        });
        let has_way_out = |other: usize| {
            let waiting = ground.edges_at[other].iter().filter(|&&edge| ground.ways[edge].is_none()).count();
            let open = || ground.open_sockets(other).filter(|(socket, _)| ground.is_free(socket.door + 2 * socket.out));
            waiting == 0 || ground.spots[other].is_none() || open().nth(waiting - 1).is_some()
        };
        let is_kept = is_joined && (0..ground.spots.len()).all(has_way_out);
        if !is_kept {
            ground.lift_room(room);
        }
        is_kept
    }

    /// Shortens the corridors of a finished layout, by moving one room at a time and digging each way afresh. A room
    /// stays if none of its corridors is longer than was asked for by more than `tolerated`.
    pub fn tighten(&mut self, rounds: usize, tolerated: usize) {
        self.targets.fill(None);
        self.followers.fill(0);
        self.style.corridor_share = 0.0;
        for (round, room) in (0..rounds)
            .flat_map(|round| (0..self.ground.spots.len()).map(move |room| (round, room)))
            .collect::<Vec<_>>()
        {
            let edges = self.ground.edges_at[room].clone();
            let ways = |ground: &Ground| Vec::from_iter(edges.iter().filter_map(|&edge| ground.ways[edge].clone()));
            let length = |ways: &[Way]| ways.iter().map(|way| corridor_of(way).len()).sum::<usize>();
            let (old, spot) = (ways(self.ground), self.ground.spots[room].expect("all are laid"));
            if old.iter().all(|way| corridor_of(way).len() <= self.style.corridor_length as usize + tolerated) {
                continue;
            }
            self.ground.lift_room(room);
            let stream = self.streams[room].branch(const { Key::new("tighten") }).nth(round);
            if !(self.place(room, LONGEST_WAY.min(length(&old) as u32), stream)
                && length(&ways(self.ground)) < length(&old))
            {
                self.ground.lift_room(room);
                self.ground.lay_room(room, spot);
                edges
                    .iter()
                    .zip(old)
                    .for_each(|(&edge, way)| self.ground.lay_way(edge, self.ground.edges[edge][0], way));
            }
            for edge in edges {
                let ([from, to], old) = (self.ground.edges[edge], self.ground.lift_way(edge).expect("all are laid"));
                let shorter = self.ground.find_way(from, to, old.len() as u32).filter(|way| way.len() < old.len());
                self.ground.lay_way(edge, from, shorter.unwrap_or(old));
            }
        }
    }
}

/// Picks one of a wall's sockets, which is often the one in its middle.
fn pick(sockets: impl Iterator<Item = Socket> + Clone, outline: &Outline, stream: &mut Stream) -> Option<Socket> {
    match stream.chance(0.55) {
        true => sockets.min_by_key(|&socket| (outline.off_centre(socket), socket.door.to_array())),
        false => sockets.clone().nth(stream.below(sockets.count() as u64) as usize),
    }
}
