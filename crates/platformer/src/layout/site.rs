//! The platforms laid so far, and the room that their jumps need.

use glam::{DVec2, Vec3Swizzles};
use levelwright_core::VectorMath;

use crate::jump_arc::{JumpArc, Jumper};
use crate::solid::{Solid, at_height};
use crate::spatial_hash::SpatialHash;
use crate::{Platform, Teleporter};

pub(super) struct Site {
    jumper: Jumper,
    min_gap: f64,
    pub platforms: Vec<Platform>,
    pub solids: Vec<Solid>,
    pub teleporters: Vec<Teleporter>,
    /// The jumps laid so far, which no later platform may block.
    arcs: Vec<JumpArc>,
    /// The circle round each solid's hull.
    hulls: SpatialHash,
    /// The circle round each arc's take-off that holds the whole jump.
    arc_reaches: SpatialHash,
    /// The running sums of the centres from the platform `summed_from` on.
    centre_sums: Vec<DVec2>,
    summed_from: usize,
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
        let (platforms, solids, teleporters, arcs, centre_sums) = Default::default();
        let [hulls, arc_reaches] = [(); 2].map(|()| SpatialHash::new(jumper.farthest()));
        Self { jumper, min_gap, platforms, solids, teleporters, arcs, hulls, arc_reaches, centre_sums, summed_from: 0 }
    }

    pub fn mark(&self) -> Mark {
        Mark { platforms: self.platforms.len(), teleporters: self.teleporters.len(), arcs: self.arcs.len() }
    }

    pub fn back_to(&mut self, mark: Mark) {
        self.platforms.truncate(mark.platforms);
        self.solids.truncate(mark.platforms);
        self.teleporters.truncate(mark.teleporters);
        self.arcs.truncate(mark.arcs);
        self.hulls.truncate(mark.platforms);
        self.arc_reaches.truncate(mark.arcs);
        self.centre_sums.truncate(mark.platforms.saturating_sub(self.summed_from));
    }

    /// Adds a platform without checking for room, and returns its index.
    pub fn put(&mut self, platform: Platform) -> usize {
        self.push(Solid::of(&platform), platform);
        self.platforms.len() - 1
    }

    fn push(&mut self, solid: Solid, platform: Platform) {
        self.hulls.push(solid.hull.centre, solid.hull.bound);
        self.solids.push(solid);
        self.platforms.push(platform);
    }

    /// The mean centre of the platforms from `first` on.
    pub fn centre_from(&mut self, first: usize) -> DVec2 {
        if std::mem::replace(&mut self.summed_from, first) != first {
            self.centre_sums.clear();
        }
        let mut sum = self.centre_sums.last().copied().unwrap_or_default();
        for solid in &self.solids[first + self.centre_sums.len()..] {
            sum += solid.outline.centre;
            self.centre_sums.push(sum);
        }
        sum / self.centre_sums.len() as f64
    }

    pub fn has_room_for(&self, solid: &Solid) -> bool {
        let character = &self.jumper.character;
        let headroom = character.greatest_rise() + character.height;
        let (centre, bound) = (solid.hull.centre, solid.hull.bound);
        !self.hulls.any(centre, bound + self.min_gap, |other| solid.crowds(&self.solids[other], self.min_gap, headroom))
            && !self.arc_reaches.any(centre, bound, |arc| self.arcs[arc].is_blocked_by(character, solid))
    }

    /// Estimates whether `platform` could be jumped to from one that is not next to `from`.
    pub fn may_be_shortcut(&self, platform: &Platform, from: usize) -> bool {
        let (Jumper { character, margin }, centre) = (self.jumper, platform.centre());
        let (radius, before) = (platform.size().max_element() / 2.0, self.solids[from].outline.centre);
        let farthest = self.jumper.farthest() + radius;
        let beside = character.level_reach() + self.solids[from].outline.bound;
        self.hulls.any(centre.xz(), farthest, |other| {
            let other = &self.solids[other];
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
        self.push(solid, platform);
        let is_joined = self.join(from, mark.platforms, passage);
        if !is_joined {
            self.back_to(mark);
        }
        is_joined.then_some(mark.platforms)
    }

    /// Reserves the passage between two platforms, and returns whether there is one within the margin.
    pub fn join(&mut self, from: usize, to: usize, passage: Passage) -> bool {
        if passage == Passage::Teleport {
            self.teleporters.push(Teleporter { ends: [from, to], key: None });
            return true;
        }
        // A jump starts within `span` of the first platform's centre and is no longer than that, whichever way it goes.
        let [here, there] = [from, to].map(|end| &self.solids[end].hull);
        let radius = self.jumper.character.radius;
        let (span, mut others) = ((here.centre - there.centre).length() + here.bound + there.bound, Vec::new());
        self.hulls.find(here.centre, 2.0 * span + radius, &mut others, |other| other != from && other != to);
        let arc = |from: usize, to: usize| {
            let others = others.iter().map(|&other| &self.solids[other]);
            self.jumper.find_arc(&self.solids[from], &self.solids[to], others).filter(|arc| self.jumper.allows(arc))
        };
        let Some(out) = arc(from, to) else { return false };
        let back = (passage == Passage::JumpBothWays).then(|| arc(to, from));
        if back.is_some_and(|arc| arc.is_none()) {
            return false;
        }
        for arc in [out].into_iter().chain(back.flatten()) {
            self.arc_reaches.push(arc.takeoff.xz(), arc.length + radius);
            self.arcs.push(arc);
        }
        true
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
