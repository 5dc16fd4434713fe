//! The camera projection from the world to a picture, and back.

use glam::{DVec2, DVec3, Vec3Swizzles};
use levelwright_core::PlaneMath;
use levelwright_platformer::course::Course;
use levelwright_platformer::solid::at_height;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub eye: DVec3,
    pub right: DVec3,
    pub up: DVec3,
    forward: DVec3,
    /// The size of the picture in pixels.
    pub size: DVec2,
    /// The focal length: the pixels that a metre covers at a distance of one metre.
    focal: f64,
    /// The distance from the eye to the target.
    distance: f64,
    /// An orthographic view draws everything at the scale of the target.
    is_orthographic: bool,
}

/// The direction from which a camera views its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Angle {
    /// The angles are in radians. With a `yaw` of 0, +x is to the right.
    Orbit { yaw: f64, pitch: f64 },
    /// The camera looks straight down without perspective, with +x to the right and +z down.
    Top,
}

/// A camera's target, and its distance from that target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    pub target: DVec3,
    pub distance: f64,
}

impl Angle {
    pub const USUAL_PITCH: f64 = 0.8;

    /// Returns the yaw at which a level lies across the picture, with its start on the left.
    pub fn side_view_yaw(course: &Course) -> f64 {
        let centres = || course.solids.iter().map(|solid| solid.outline.centre);
        let middle = centres().sum::<DVec2>() / course.solids.len() as f64;
        // Squaring doubles each angle, so that opposite sides add up.
        let doubled: DVec2 = centres().map(|centre| (centre - middle).turned_by(centre - middle)).sum();
        let axis = DVec2::at_angle(libm::atan2(doubled.y, doubled.x) / 2.0);
        let axis = if axis.dot(course.solids[course.start].outline.centre - middle) > 0.0 { -axis } else { axis };
        libm::atan2(axis.y, axis.x)
    }
}

impl Framing {
    /// Returns the closest framing that has the whole level in the picture.
    pub fn of(course: &Course, angle: Angle, size: DVec2) -> Self {
        let [low, high] = course.bounds();
        let mut framing = Self { target: (low + high) / 2.0, distance: low.distance(high) };
        let head = course.jumper.character.height;
        // In a large level a whole platform is smaller than the picture's margin.
        let corners_each = if course.solids.len() > 200 { 1 } else { usize::MAX };
        let points = || {
            let corners = course.solids.iter().flat_map(|solid| {
                let corners = solid.hull.corners.iter().chain(&solid.outline.corners).take(corners_each);
                corners.map(|&corner| {
                    [solid.heights.low, solid.heights.high + head].map(|height| at_height(corner, height))
                })
            });
            corners.flatten()
        };
        // Perspective moves the picture's middle as the camera comes nearer, so this takes a few rounds.
        for _ in 0..4 {
            let projection = Projection::new(framing, angle, size);
            let [least, most] = points()
                .filter_map(|point| projection.project(point))
                .fold([DVec2::MAX, DVec2::MIN], |[least, most], at| [least.min(at.xy()), most.max(at.xy())]);
            let off_centre = ((least + most) - size) / 2.0 / projection.scale_at(framing.target);
            framing.target += projection.right * off_centre.x - projection.up * off_centre.y;
            let room = size * 0.47 / projection.focal;
            let needed = |point: DVec3| {
                let offset = point - framing.target;
                let sideways =
                    (DVec2::new(offset.dot(projection.right), offset.dot(projection.up)).abs() / room).max_element();
                sideways - if projection.is_orthographic { 0.0 } else { offset.dot(projection.forward) }
            };
            framing.distance = points().map(needed).fold(0.1, f64::max);
        }
        framing
    }
}

impl Projection {
    /// Creates a projection with a field of view of 35°, which keeps distances comparable.
    pub fn new(framing: Framing, angle: Angle, size: DVec2) -> Self {
        let (right, forward) = match angle {
            Angle::Top => (DVec3::X, DVec3::NEG_Y),
            Angle::Orbit { yaw, pitch } => {
                let (right, tilt) = (DVec2::at_angle(yaw), DVec2::at_angle(pitch));
                (at_height(right, 0.0), at_height(-right.perp() * tilt.x, -tilt.y))
            }
        };
        Self {
            eye: framing.target - forward * framing.distance,
            right,
            up: right.cross(forward),
            forward,
            size,
            focal: 1.586 * size.y,
            distance: framing.distance,
            is_orthographic: angle == Angle::Top,
        }
    }

    /// Widens the field of view to the 60° that camera hints are made for.
    pub fn wide(self) -> Self {
        Self { focal: 0.866 * self.size.y, ..self }
    }

    /// Converts a point to view space, whose axes point right, up and forward from the eye.
    #[inline]
    pub(super) fn to_view(self, point: DVec3) -> DVec3 {
        let offset = point - self.eye;
        DVec3::new(offset.dot(self.right), offset.dot(self.up), offset.dot(self.forward))
    }

    /// Returns the depth of the near clipping plane.
    pub(super) fn near(&self) -> f64 {
        if self.is_orthographic { f64::MIN } else { self.distance / 50.0 }
    }

    /// Returns the pixel, and a nearness that varies linearly over the picture of a plane. `lift` is a depth bias in
    /// pixels, so that a line on a surface shows.
    #[inline]
    pub(super) fn to_picture(self, view: DVec3, lift: f64) -> DVec3 {
        let (depth, nearness) = match self.is_orthographic {
            true => (self.distance, lift / self.focal - view.z / self.distance),
            false => (view.z, self.distance / view.z * (1.0 + lift / self.focal)),
        };
        (self.size / 2.0 + DVec2::new(view.x, -view.y) * (self.focal / depth)).extend(nearness)
    }

    /// Returns a point's pixel and nearness, or `None` if it is behind the near plane.
    pub fn project(&self, point: DVec3) -> Option<DVec3> {
        Some(self.to_view(point)).filter(|view| view.z >= self.near()).map(|view| self.to_picture(view, 0.0))
    }

    /// Returns the scale at a point, in pixels per metre.
    pub fn scale_at(&self, point: DVec3) -> f64 {
        self.focal / if self.is_orthographic { self.distance } else { self.to_view(point).z.max(self.near()) }
    }

    pub(super) fn faces(&self, point: DVec3, normal: DVec3) -> bool {
        normal.dot(if self.is_orthographic { self.forward } else { point - self.eye }) < 0.0
    }

    /// Returns the point at `height` under a pixel, or `None` if that is near or beyond the horizon.
    pub fn point_at_height(&self, pixel: DVec2, height: f64) -> Option<DVec3> {
        let offset = (pixel - self.size / 2.0) / self.focal;
        let aside = self.right * offset.x - self.up * offset.y;
        let (from, along) = if self.is_orthographic {
            (self.eye + aside * self.distance, self.forward)
        } else {
            (self.eye, self.forward + aside)
        };
        let steps = (height - from.y) / along.y;
        (self.is_orthographic || (0.0..20.0 * self.distance).contains(&steps)).then(|| from + along * steps)
    }
}
