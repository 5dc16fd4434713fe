//! A platform as geometry: where it is at each moment, what can be stood on, and what it can hit.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};
use levelwright_core::{PlaneMath, Span};

use super::shape::Shape;
use super::{Platform, PlatformKind};

/// A tolerance in metres, far larger than the floating-point error in a gap.
const TOLERANCE: f64 = 1e-3;

#[derive(Clone, Debug)]
pub struct Solid {
    /// The platform's outline at rest.
    pub outline: Shape,
    pub top: f64,
    pub thickness: f64,
    pub motion: Motion,
    pub inradius: f64,
    /// `hull` is all that the platform ever covers seen from above, and `heights` is the same from the side.
    pub hull: Shape,
    pub heights: Span,
    /// The area that is safe to stand on at a moving platform's far end, or at any angle of a rotating one.
    other_footing: Option<Shape>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Still,
    Shuttle(Shuttle),
    Spin { period: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shuttle {
    pub travel: DVec3,
    pub period: f64,
    pub pause: f64,
    pub starts_far: bool,
}

/// An end of a platform's travel. Only a moving platform has a far end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Near,
    Far,
}

/// A platform's displacement and rotation from its rest position.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub offset: DVec3,
    /// The cosine and sine of the angle of rotation.
    pub turn: DVec2,
}

impl Shuttle {
    /// Whether the platform waits at `end` in the first half of each period.
    pub fn is_first_at(self, end: End) -> bool {
        self.starts_far == (end == End::Far)
    }

    /// How long ago the platform last arrived at `end`.
    #[inline]
    pub fn since_arrival(self, end: End, seconds: f64) -> f64 {
        let periods = seconds / self.period + if self.is_first_at(end) { 1.0 } else { 1.5 };
        (periods - f64::from(periods as u32)) * self.period
    }

    #[inline]
    fn offset(self, seconds: f64) -> DVec3 {
        let (since, half) = (self.since_arrival(End::Near, seconds), self.period / 2.0);
        let done = |since: f64| ((since - self.pause) / (half - self.pause)).clamp(0.0, 1.0);
        self.travel * (done(since) - done(since - half))
    }
}

impl Solid {
    pub fn of(platform: &Platform) -> Self {
        let (outline, &Platform { top, thickness, starts_far, .. }) = (platform.shape(), platform);
        let (inradius, mut heights) = (outline.inradius(), Span::new(top - thickness, top));
        let (motion, hull, other_footing) = match (platform.kind, platform.travel, platform.period) {
            (PlatformKind::Moving, Some(travel), Some(period)) => {
                let (travel, pause) = (DVec3::from(travel), platform.pause.unwrap_or(0.0));
                heights = heights.including(heights.low + travel.y).including(top + travel.y);
                let shuttle = Shuttle { travel, period, pause, starts_far };
                (Motion::Shuttle(shuttle), outline.swept(travel.xz()), Some(outline.shifted(travel.xz())))
            }
            (PlatformKind::Rotating, _, Some(period)) => {
                let disc = |radius| Shape::disc(outline.centre, radius);
                (Motion::Spin { period }, disc(outline.bound), Some(disc(inradius)))
            }
            _ => (Motion::Still, outline.clone(), None),
        };
        Self { outline, top, thickness, motion, inradius, hull, heights, other_footing }
    }

    /// The [footing](Self::footing) at a platform's near end, without the cost of building its whole `Solid`.
    pub fn first_footing(platform: &Platform) -> Shape {
        let outline = platform.shape();
        let spins = platform.kind == PlatformKind::Rotating && platform.period.is_some();
        if spins { Shape::disc(outline.centre, outline.inradius()) } else { outline }
    }

    pub fn shuttle(&self) -> Option<Shuttle> {
        if let Motion::Shuttle(shuttle) = self.motion { Some(shuttle) } else { None }
    }

    pub fn ends(&self) -> &'static [End] {
        if self.shuttle().is_some() { &[End::Near, End::Far] } else { &[End::Near] }
    }

    pub fn last_end(&self) -> End {
        if self.shuttle().is_some() { End::Far } else { End::Near }
    }

    pub fn offset_at(&self, end: End) -> DVec3 {
        self.shuttle().filter(|_| end == End::Far).map_or(DVec3::ZERO, |shuttle| shuttle.travel)
    }

    pub fn top_at(&self, end: End) -> f64 {
        self.top + self.offset_at(end).y
    }

    pub fn footing(&self, end: End) -> &Shape {
        let is_at_rest = end == End::Near && self.shuttle().is_some();
        self.other_footing.as_ref().filter(|_| !is_at_rest).unwrap_or(&self.outline)
    }

    /// How far a rotating platform's corners can stick out beyond its footing.
    pub fn overhang(&self) -> f64 {
        if matches!(self.motion, Motion::Spin { .. }) { self.outline.bound - self.inradius } else { 0.0 }
    }

    /// The middle of the platform's surface, at rest.
    pub fn centre(&self) -> DVec3 {
        at_height(self.outline.centre, self.top)
    }

    #[inline]
    pub fn offset(&self, seconds: f64) -> DVec3 {
        self.shuttle().map_or(DVec3::ZERO, |shuttle| shuttle.offset(seconds))
    }

    #[inline]
    pub fn pose(&self, seconds: f64) -> Pose {
        let turn = match self.motion {
            Motion::Spin { period } => DVec2::at_angle(TAU * seconds / period),
            _ => DVec2::X,
        };
        Pose { offset: self.offset(seconds), turn }
    }

    /// Maps a point of the outline at rest to its position in `pose`.
    #[inline]
    pub fn to_world(&self, pose: Pose, point: DVec2) -> DVec2 {
        self.outline.centre + pose.turn.turned_by(point - self.outline.centre) + pose.offset.xz()
    }

    #[inline]
    pub fn to_rest(&self, pose: Pose, point: DVec2) -> DVec2 {
        self.outline.centre
            + DVec2::new(pose.turn.x, -pose.turn.y).turned_by(point - pose.offset.xz() - self.outline.centre)
    }

    /// Whether the two come nearer than `apart` sideways, with less than `headroom` between them in height.
    #[inline]
    pub fn crowds(&self, other: &Self, apart: f64, headroom: f64) -> bool {
        self.hull.may_be_within(&other.hull, apart)
            && self.heights.low < other.heights.high + headroom
            && other.heights.low < self.heights.high + headroom
            && self.is_nearer_than(other, apart)
    }

    /// Compares the horizontal gap with `apart`. Cheap bounds settle most pairs without a search for the gap.
    fn is_nearer_than(&self, other: &Self, apart: f64) -> bool {
        let surely_within = (self.inradius + other.inradius + apart - TOLERANCE).max(0.0);
        self.outline.centre.distance_squared(other.outline.centre) < surely_within * surely_within
            || self.hull.gap_between_centres(&other.hull) < apart + TOLERANCE
                && self.hull.clearing(&other.hull).is_none_or(|(_, clear)| clear.width() < apart)
    }
}

pub fn at_height(point: DVec2, height: f64) -> DVec3 {
    DVec3::new(point.x, height, point.y)
}
