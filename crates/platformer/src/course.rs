//! A level as a graph, which is worked out from its geometry alone.

use glam::DVec3;
use petgraph::Direction;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;

use super::solid::Solid;
use super::{Link, LinkKind, PlatformKind, Platformer};
use crate::jump_arc::{JumpArc, Jumper};
use crate::spatial_hash::SpatialHash;

/// A platform links only to this many of its nearest. The limit matters only when a jump dwarfs the level,
/// where the links would otherwise grow with the square of the platforms.
pub(super) const MAX_JUMPS_FROM_ONE: usize = 32;

#[derive(Clone, Debug)]
pub struct Course {
    pub jumper: Jumper,
    pub solids: Vec<Solid>,
    /// The circle round each solid's hull.
    pub(crate) hulls: SpatialHash,
    /// The graph has a node for each platform, in the same order.
    graph: DiGraph<Features, Move>,
    pub start: usize,
    pub goal: usize,
    pub key_count: usize,
}

/// What a platform is to a player, beyond its geometry.
#[derive(Clone, Copy, Debug, Default)]
pub struct Features {
    pub keys: Keys,
    pub is_checkpoint: bool,
    pub is_hidden: bool,
    pub has_reward: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Jump(JumpArc),
    Teleport { key: Option<usize> },
}

/// An edge of the graph.
#[derive(Clone, Copy, Debug)]
pub struct Way<'a> {
    pub id: EdgeIndex,
    pub from: usize,
    pub to: usize,
    pub by: &'a Move,
}

impl Way<'_> {
    pub fn tightness(self) -> f64 {
        if let Move::Jump(arc) = self.by { arc.tightness } else { 0.0 }
    }
}

/// A set of keys, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keys(pub u8);

impl Keys {
    pub const ALL: Self = Self(u8::MAX);

    pub fn with(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }

    pub fn has(self, key: usize) -> bool {
        self.0 >> key & 1 == 1
    }
}

impl Course {
    pub fn of(level: &Platformer) -> Self {
        let jumper = Jumper { character: level.character, margin: level.margin };
        let solids: Vec<Solid> = level.platforms.iter().map(Solid::of).collect();
        let mut graph = DiGraph::with_capacity(solids.len(), 4 * solids.len());
        for _ in &solids {
            graph.add_node(Features::default());
        }
        let mut hulls = SpatialHash::new(jumper.farthest());
        solids.iter().for_each(|solid| hulls.push(solid.hull.centre, solid.hull.bound));
        let mut course = Self { jumper, solids, hulls, graph, start: level.start, goal: level.goal, key_count: 0 };
        course.add_jumps();
        course.copy_features(level);
        course
    }

    fn add_jumps(&mut self) {
        let (character, solids) = (&self.jumper.character, &self.solids);
        let farthest = self.jumper.farthest() + 2.0 * character.radius;
        let (mut found, mut near, mut targets) = (Vec::new(), Vec::new(), Vec::new());
        for (from, solid) in solids.iter().enumerate() {
            let is_near = |other: usize| other != from && solid.hull.may_be_within(&solids[other].hull, farthest);
            self.hulls.find(solid.hull.centre, solid.hull.bound + farthest, &mut found, is_near);
            near.clear();
            near.extend(found.iter().map(|&other| (solid.hull.least_gap(&solids[other].hull), other)));
            let is_in_reach = |&(gap, other): &(f64, usize)| {
                let least_rise = solids[other].heights.low + solids[other].thickness - solid.heights.high;
                solids[other].heights.high >= solid.heights.low - character.max_drop
                    && character.reach(least_rise.max(-character.max_drop)).is_some_and(|reach| gap <= reach)
            };
            targets.clear();
            targets.extend(near.iter().copied().filter(is_in_reach));
            if targets.len() > MAX_JUMPS_FROM_ONE {
                targets.sort_by(|a, b| a.0.total_cmp(&b.0));
                targets.truncate(MAX_JUMPS_FROM_ONE);
                targets.sort_by_key(|&(_, other)| other);
                let extents = targets.iter().map(|&(gap, other)| gap + 2.0 * solids[other].hull.bound);
                let extent = extents.fold(0.0, f64::max) + character.radius;
                near.retain(|&(gap, _)| gap <= extent);
            }
            for &(_, to) in &targets {
                let others = near.iter().filter(|&&(_, other)| other != to).map(|&(_, other)| &solids[other]);
                if let Some(arc) = self.jumper.find_arc(solid, &solids[to], others) {
                    self.graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), Move::Jump(arc));
                }
            }
        }
    }

    /// Copies the keys, rewards, checkpoints and teleporters from a level with the same geometry.
    pub fn copy_features(&mut self, level: &Platformer) {
        for (site, platform) in self.graph.node_weights_mut().zip(&level.platforms) {
            let is = |kind| platform.kind == kind;
            *site = Features {
                is_checkpoint: is(PlatformKind::Checkpoint),
                is_hidden: is(PlatformKind::Hidden),
                ..Features::default()
            };
        }
        for (key, &platform) in level.keys.iter().enumerate() {
            self.graph[NodeIndex::new(platform)].keys.0 |= 1 << key;
        }
        level.rewards.iter().for_each(|&platform| self.graph[NodeIndex::new(platform)].has_reward = true);
        self.key_count = level.keys.len();
        self.graph.retain_edges(|graph, edge| matches!(graph[edge], Move::Jump(_)));
        for pair in &level.teleporters {
            let [one, other] = pair.ends.map(NodeIndex::new);
            self.graph.add_edge(one, other, Move::Teleport { key: pair.key });
            self.graph.add_edge(other, one, Move::Teleport { key: pair.key });
        }
    }

    pub fn site(&self, platform: usize) -> Features {
        self.graph[NodeIndex::new(platform)]
    }

    pub fn way(&self, id: EdgeIndex) -> Way<'_> {
        let edge = &self.graph.raw_edges()[id.index()];
        Way { id, from: edge.source().index(), to: edge.target().index(), by: &edge.weight }
    }

    pub fn ways(&self) -> impl ExactSizeIterator<Item = Way<'_>> {
        self.graph.edge_indices().map(|id| self.way(id))
    }

    /// The edge between two platforms. If there are both a jump and a teleport, this is the teleport.
    pub fn edge_between(&self, from: usize, to: usize) -> Option<Way<'_>> {
        self.graph.find_edge(NodeIndex::new(from), NodeIndex::new(to)).map(|id| self.way(id))
    }

    /// The ways out of a platform or into it that a route can take with these keys. None leaves the goal.
    #[inline]
    pub fn open_edges(&self, platform: usize, direction: Direction, keys: Keys) -> impl Iterator<Item = Way<'_>> {
        let edges = self.graph.edges_directed(NodeIndex::new(platform), direction);
        let ways = edges.map(|edge| Way {
            id: edge.id(),
            from: edge.source().index(),
            to: edge.target().index(),
            by: edge.weight(),
        });
        ways.filter(move |way| {
            way.from != self.goal
                && match way.by {
                    Move::Jump(arc) => self.jumper.allows(arc),
                    Move::Teleport { key } => key.is_none_or(|key| keys.has(key)),
                }
        })
    }

    /// The platform that a teleporter leads to, and the key that it needs.
    pub fn teleport_from(&self, platform: usize) -> Option<(usize, Option<usize>)> {
        self.graph.edges(NodeIndex::new(platform)).find_map(|edge| match *edge.weight() {
            Move::Teleport { key } => Some((edge.target().index(), key)),
            Move::Jump(_) => None,
        })
    }

    pub fn is_expert(&self, way: Way) -> bool {
        matches!(way.by, Move::Jump(arc) if !self.jumper.allows(arc))
    }

    pub fn links(&self) -> Vec<Link> {
        let link = |way: Way| {
            let (kind, tightness, key) = match *way.by {
                // The tightness is rounded down, so that a link within the margin never appears to exceed it.
                Move::Jump(arc) => (LinkKind::Jump, (arc.tightness * 1e4 + 1e-9).floor() / 1e4, None),
                Move::Teleport { key } => (LinkKind::Teleport, 0.0, key),
            };
            Link { from: way.from, to: way.to, kind, tightness, expert: self.is_expert(way), key }
        };
        self.ways().map(link).collect()
    }

    /// The pairs of platforms that collide, at rest or in motion. Each is paired with the first earlier one it hits.
    pub fn overlaps(&self) -> Vec<[usize; 2]> {
        let mut hit = Vec::new();
        let first_hit = |(one, solid): (usize, &Solid)| {
            let hits = |other: usize| other < one && solid.crowds(&self.solids[other], 0.0, 0.0);
            self.hulls.find(solid.hull.centre, solid.hull.bound, &mut hit, hits);
            Some([*hit.first()?, one])
        };
        self.solids.iter().enumerate().filter_map(first_hit).collect()
    }

    /// The lowest and the highest corner of the level's bounding box.
    pub fn bounds(&self) -> [DVec3; 2] {
        self.solids.iter().fold([DVec3::MAX, DVec3::MIN], |[low, high], Solid { hull, heights, .. }| {
            let corner = |sign: f64, height| {
                DVec3::new(sign * hull.extent(sign * glam::DVec2::X), height, sign * hull.extent(sign * glam::DVec2::Y))
            };
            [low.min(corner(-1.0, heights.low)), high.max(corner(1.0, heights.high))]
        })
    }
}
