//! The platforms laid so far, and the room that their jumps need.

use glam::{DVec2, Vec3Swizzles};
use levelwright_core::VectorMath;

use crate::jump_arc::{JumpArc, Jumper};
use crate::solid::{Solid, at_height};
use crate::{Platform, Teleporter};

pub(super) struct Site {
    jumper: Jumper,
    min_gap: f64,
    pub platforms: Vec<Platform>,
    pub solids: Vec<Solid>,
    pub teleporters: Vec<Teleporter>,
    /// The jumps laid so far, which no later platform may block.
    arcs: Vec<JumpArc>,
}

/// A saved state of the site, for backtracking.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    platforms: usize,
    teleporters: usize,
    arcs: usize,
}

/// How the player gets to a platform.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Passage {
    Jump,
    /// The jump must be possible in both directions.
    JumpBothWays,
    Teleport,
}

impl Site {
    pub fn new(jumper: Jumper, min_gap: f64) -> Self {
        Self { jumper, min_gap, platforms: Vec::new(), solids: Vec::new(), teleporters: Vec::new(), arcs: Vec::new() }
    }

    pub fn mark(&self) -> Mark {
        Mark { platforms: self.platforms.len(), teleporters: self.teleporters.len(), arcs: self.arcs.len() }
    }

    pub fn back_to(&mut self, mark: Mark) {
        self.platforms.truncate(mark.platforms);
        self.solids.truncate(mark.platforms);
        self.teleporters.truncate(mark.teleporters);
        self.arcs.truncate(mark.arcs);
    }

    /// Adds a platform without checking for room, and returns its index.
    pub fn put(&mut self, platform: Platform) -> usize {
        self.solids.push(Solid::of(&platform));
        self.platforms.push(platform);
        self.platforms.len() - 1
    }

    pub fn has_room_for(&self, solid: &Solid) -> bool {
        let character = &self.jumper.character;
        let headroom = character.greatest_rise() + character.height;
        // The latest platforms are the likeliest to be in the way, so they are tested first.
        !self.solids.iter().rev().any(|other| solid.crowds(other, self.min_gap, headroom))
            && !self.arcs.iter().any(|arc| arc.is_blocked_by(character, solid))
    }

    /// Estimates whether `platform` could be jumped to from one that is not next to `from`.
    pub fn may_be_shortcut(&self, platform: &Platform, from: usize) -> bool {
        let (Jumper { character, margin }, centre) = (self.jumper, platform.centre());
        let (radius, before) = (platform.size().max_element() / 2.0, self.solids[from].outline.centre);
        let farthest = character.reach(-character.max_drop).unwrap_or_default() + radius;
        let beside = character.level_reach() + self.solids[from].outline.bound;
        self.solids.iter().any(|other| {
            let is_within = |point: DVec2, distance: f64| {
                other.hull.centre.distance_squared(point)
                    < (other.hull.bound + distance) * (other.hull.bound + distance)
            };
            is_within(centre.xz(), farthest)
                && !is_within(before, beside)
                && character
                    .reach(centre.y - other.heights.high)
                    .is_some_and(|reach| is_within(centre.xz(), radius + (1.0 - margin) * reach))
        })
    }

    /// Lays a platform if there is room for it, and for the way to it.
    pub fn lay(&mut self, platform: Platform, from: usize, passage: Passage) -> Option<usize> {
        let (solid, mark) = (Solid::of(&platform), self.mark());
        if !self.has_room_for(&solid) {
            return None;
        }
        self.solids.push(solid);
        self.platforms.push(platform);
        let is_joined = self.join(from, mark.platforms, passage);
        if !is_joined {
            self.back_to(mark);
        }
        is_joined.then_some(mark.platforms)
    }

    /// Reserves the passage between two platforms, and returns whether there is one within the margin.
    pub fn join(&mut self, from: usize, to: usize, passage: Passage) -> bool {
        let arc = |from: usize, to: usize| {
            let others = self.solids.iter().enumerate().filter(move |&(other, _)| other != from && other != to);
            let arc = self.jumper.find_arc(&self.solids[from], &self.solids[to], others.map(|(_, solid)| solid));
            arc.filter(|arc| self.jumper.allows(arc))
        };
        match passage {
            Passage::Jump => arc(from, to).map(|arc| self.arcs.push(arc)).is_some(),
            Passage::JumpBothWays => {
                arc(from, to).zip(arc(to, from)).map(|(there, back)| self.arcs.extend([there, back])).is_some()
            }
            Passage::Teleport => {
                self.teleporters.push(Teleporter { ends: [from, to], key: None });
                true
            }
        }
    }

    /// Moves a platform to `gap` beyond the last end of another, and `rise` above it.
    pub fn position(&self, platform: &mut Platform, from: usize, heading: DVec2, gap: f64, rise: f64) {
        let from = &self.solids[from];
        let (here, there) = (from.footing(from.last_end()), Solid::first_footing(platform));
        let apart =
            here.extent(heading) - here.centre.dot(heading) + gap + there.extent(-heading) + there.centre.dot(heading);
        let mut shift = here.centre + heading * apart - there.centre;
        // Their nearest points need not lie on the line between their centres.
        if let Some((heading, clear)) = here.clearing(&there.shifted(shift)) {
            shift -= heading * (clear.width() - gap);
        }
        platform.shift(at_height(shift, from.top_at(from.last_end()) + rise - platform.top));
    }

    /// The vector from the last end of one platform to the middle of another.
    pub fn offset(&self, from: usize, to: usize) -> glam::DVec3 {
        let from = &self.solids[from];
        self.solids[to].centre() - from.centre() - from.offset_at(from.last_end())
    }

    pub fn heading(&self, from: usize, to: usize) -> DVec2 {
        self.offset(from, to).xz().unit_or(DVec2::X)
    }
}
