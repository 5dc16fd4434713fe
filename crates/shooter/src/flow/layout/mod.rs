//! Lays a planar graph's rooms and corridors on a grid.
//!
//! A search tries a fixed number of times for a compact layout. Behind it stands a construction that cannot fail, so
//! the only limit is the size of the grid.

mod construction;
mod ground;
mod growth;
mod outline;
mod sketch;
mod squeeze;

use glam::IVec2;
use levelwright_core::{Key, Stream};

use self::construction::Construction;
use self::ground::{Ground, Spot};
pub use self::ground::{Way, corridor_of};
use self::growth::{Approach, Growth};
pub use self::outline::{Footprint, Outline, Socket};
pub use self::sketch::sketch;
use super::planar;
use crate::dungeon::Tiles;

/// The widest that the floor can be, within a border of wall.
const WIDEST: i32 = Tiles::LONGEST_SIDE as i32 - 2;
/// The number of outer faces with which the construction is tried, for the smallest result.
const OUTER_FACES: usize = 16;
/// Each is an [`Approach`], from the most compact on.
const ATTEMPTS: [(i32, bool); 10] =
    [(0, false), (0, false), (0, true), (0, false), (1, true), (2, false), (2, true), (3, true), (5, true), (8, true)];
/// The search tries again if a corridor is longer than was asked for by more than this many tiles.
const TOLERATED: usize = 8;
/// These are divided by a graph's rooms and by its links, so that a larger one gets fewer further tries and rounds.
const SECOND_TRIES_BY_ROOMS: usize = 90;
const TIGHTENED_LINKS: usize = 700;
/// The most rounds of tightening for a construction that does not fit the grid yet.
const MAX_ROUNDS: usize = 6;

#[derive(Clone, Copy)]
pub struct Style {
    /// The share of links that get a corridor even where their rooms could touch.
    pub corridor_share: f32,
    pub corridor_length: u32,
    /// From 0 to 1, how freely doors leave the middles of walls.
    pub stagger: f32,
    /// From 0 to 1, how strongly rooms are drawn to the middle of the level.
    pub compactness: f32,
}

#[derive(Clone)]
pub struct LaidRoom {
    pub corner: IVec2,
    pub size: IVec2,
    pub pose: usize,
}

#[derive(Clone)]
pub struct Layout {
    pub size: IVec2,
    pub rooms: Vec<LaidRoom>,
    pub ways: Vec<Way>,
}

pub struct Task<'a> {
    pub footprints: Vec<Footprint>,
    /// They join all the rooms, and no two alike.
    pub edges: &'a [[usize; 2]],
    pub start: usize,
    pub style: Style,
    /// There is one for each room.
    pub streams: Vec<Stream>,
}

impl Task<'_> {
    /// Returns `None` if the graph is not planar, or does not fit the largest grid even with the smallest rooms.
    pub fn lay_out(mut self) -> Option<Layout> {
        self.search().or_else(|| self.construct()).or_else(|| {
            for footprint in self.footprints.iter_mut().filter(|footprint| footprint.is_elastic) {
                footprint.poses = vec![Outline::plain(IVec2::new(5, 3))];
            }
            self.construct().or_else(|| self.search())
        })
    }

    fn search(&self) -> Option<Layout> {
        let reach: i32 = self.footprints.iter().map(|footprint| footprint.poses[0].size.max_element() + 8).sum();
        let mut ground = Ground::new(self.footprints.clone(), self.edges, (2 * reach + 40).min(2 * WIDEST));
        let mut attempt = |nth: usize| {
            let (spacing, sketches_all) = ATTEMPTS[nth];
            let mut growth =
                Growth::new(&mut ground, self.style, self.streams.iter().map(|stream| stream.nth(nth)).collect());
            growth.grow(self.start, Approach { spacing, sketches_all }).then_some(())?;
            growth.tighten(if spacing > 0 { 2 } else { 1 }, if spacing > 0 { 0 } else { TOLERATED });
            let layout = Layout::of(&ground);
            (0..self.footprints.len()).for_each(|room| ground.lift_room(room));
            Some(layout).filter(Layout::fits)
        };
        // The search next to never closes the loops of a large graph that has many.
        let is_dense = self.edges.len() > 3 * self.footprints.len() / 2 + 10;
        let mut layouts = (if is_dense { ATTEMPTS.len() - 1 } else { 0 }..ATTEMPTS.len()).filter_map(&mut attempt);
        let excess = |layout: &Layout| -> usize {
            let allowed = self.style.corridor_length as usize + TOLERATED;
            layout.ways.iter().map(|way| corridor_of(way).len().saturating_sub(allowed)).sum()
        };
        let mut best = layouts.next()?;
        for _ in 0..(SECOND_TRIES_BY_ROOMS / self.footprints.len()).min(4) {
            let Some(other) = (excess(&best) > 0).then(|| layouts.next()).flatten() else { break };
            best = if excess(&other) < excess(&best) { other } else { best };
        }
        Some(best)
    }

    fn construct(&self) -> Option<Layout> {
        let embedding = construction::biconnected(planar::embed(self.footprints.len(), self.edges)?);
        let mut stream = self.streams[self.start].branch(const { Key::new("outer face") });
        // The largest face is the best outside, since few corridors then have to go round the rest.
        let corners = Vec::from_iter(
            (0..embedding.len()).flat_map(|top| (0..embedding[top].len()).map(move |first| (top, first))),
        );
        let weights =
            Vec::from_iter(corners.iter().map(|&corner| construction::face_at(&embedding, corner).len().pow(3) as f64));
        let mut one = |_| {
            let corner = corners[stream.weighted(weights.iter().copied())?];
            Some(construction::construct(self.footprints.clone(), self.edges, &embedding, corner))
        };
        let Construction { footprints, spots, ways, size } =
            (0..OUTER_FACES).filter_map(&mut one).min_by_key(|built| built.size.max_element())?;
        let laid = |(spot, footprint): (Spot, &Footprint)| LaidRoom {
            corner: spot.corner,
            size: footprint.poses[spot.pose].size,
            pose: spot.pose,
        };
        let mut layout = Layout { size, rooms: spots.into_iter().zip(&footprints).map(laid).collect(), ways };
        let mut fitting = None;
        for round in 0..MAX_ROUNDS {
            if fitting.is_some() && round >= (TIGHTENED_LINKS / self.edges.len()).clamp(2, 4) {
                break;
            } else if round > 0 {
                let mut ground = layout.on_ground(footprints.clone(), self.edges);
                Growth::new(&mut ground, self.style, self.streams.iter().map(|stream| stream.nth(round)).collect())
                    .tighten(1, 0);
                layout = Layout::of(&ground);
            }
            [1, 0, 1].into_iter().for_each(|axis| layout.squeeze(self.edges, axis));
            fitting = Some(layout.clone()).filter(Layout::fits).or(fitting);
        }
        fitting
    }
}

impl Layout {
    fn of(ground: &Ground) -> Self {
        let [least, most] = ground.bounds();
        let laid = |room: usize| {
            let ((corner, outline), spot) = ground.laid(room).zip(ground.spots[room]).expect("every room is laid");
            LaidRoom { corner: corner - least + 1, size: outline.size, pose: spot.pose }
        };
        let ways = ground.ways.iter().flatten().map(|way| way.iter().map(|&at| at - least + 1).collect());
        Self { size: most - least + 3, rooms: (0..ground.spots.len()).map(laid).collect(), ways: ways.collect() }
    }

    fn on_ground<'a>(&self, footprints: Vec<Footprint>, edges: &'a [[usize; 2]]) -> Ground<'a> {
        const MARGIN: i32 = 20;
        let mut ground = Ground::new(footprints, edges, self.size.max_element() + 2 * MARGIN);
        for (room, &LaidRoom { corner, pose, .. }) in self.rooms.iter().enumerate() {
            ground.lay_room(room, Spot { corner: corner + MARGIN, pose });
        }
        for (edge, way) in self.ways.iter().enumerate() {
            ground.lay_way(edge, edges[edge][0], way.iter().map(|&at| at + MARGIN).collect());
        }
        ground
    }

    fn fits(&self) -> bool {
        self.size.max_element() <= WIDEST + 2
    }
}
