//! The character's motion and collisions.
//!
//! Falling is integrated exactly, and tested against every surface that it crosses. Running is cut
//! into steps of under half the radius. So nothing is passed through at any speed.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};
use levelwright_core::{PlaneMath, VectorMath};

use super::{Input, TICK};
use crate::course::Course;
use crate::solid::{Motion, Solid, at_height};

/// An edge this little above the feet is stepped onto, in metres.
const LEDGE: f64 = 0.02;
/// The platforms nearby are looked up again after the character has gone this far, in metres.
const NEARBY: f64 = 3.0;

#[derive(Clone, Debug)]
pub struct Body {
    /// The position of the character's feet.
    pub at: DVec3,
    pub was_at: DVec3,
    pub rising: f64,
    pub ground: Option<usize>,
    pub air_jumps_left: u32,
    /// The seconds for which the character can still jump as if from the ground.
    coyote_left: f64,
    /// The seconds for which a press of the jump button still counts.
    buffer_left: f64,
    /// How many steps a tick is cut into, and the seconds that each takes.
    steps: (u32, f64),
    nearby: Vec<usize>,
    refreshed_at: DVec2,
}

impl Body {
    pub fn standing(course: &Course, platform: usize, seconds: f64) -> Self {
        let at = course.solids[platform].centre() + course.solids[platform].offset(seconds);
        let character = &course.jumper.character;
        let steps = (character.run_speed * TICK / (0.5 * character.radius)) as u32 + 1;
        Self {
            at,
            was_at: at,
            rising: 0.0,
            ground: Some(platform),
            air_jumps_left: 0,
            coyote_left: 0.0,
            buffer_left: 0.0,
            steps: (steps, TICK / f64::from(steps)),
            nearby: Vec::new(),
            refreshed_at: DVec2::MAX,
        }
    }

    /// Moves the character through the tick that ends at `now`, and returns whether it jumped.
    #[inline]
    pub fn step(&mut self, course: &Course, input: Input, now: f64) -> bool {
        let character = &course.jumper.character;
        self.was_at = self.at;
        let has_jumped = self.jump(course, input);
        if let Some(ground) = self.ground {
            self.ride(&course.solids[ground], now);
        }
        let (steps, seconds) = self.steps;
        let stride = at_height(input.stick() * character.run_speed * seconds, 0.0);
        for _ in 0..steps {
            self.at += stride;
            self.refresh_nearby(course);
            self.collide(course, seconds, now);
        }
        has_jumped
    }

    fn jump(&mut self, course: &Course, input: Input) -> bool {
        let character = &course.jumper.character;
        if self.ground.is_some() {
            (self.coyote_left, self.air_jumps_left) = (character.coyote_time + TICK / 2.0, character.air_jumps);
        }
        if input.jumps() {
            self.buffer_left = character.jump_buffer + TICK / 2.0;
        }
        let from_ground = self.buffer_left > 0.0 && self.coyote_left > 0.0;
        let in_air = !from_ground && input.jumps() && self.air_jumps_left > 0;
        (self.coyote_left, self.buffer_left) = (self.coyote_left - TICK, self.buffer_left - TICK);
        if from_ground || in_air {
            self.air_jumps_left -= u32::from(in_air);
            (self.rising, self.ground, self.coyote_left, self.buffer_left) = (character.jump_speed, None, 0.0, 0.0);
        }
        from_ground || in_air
    }

    #[inline]
    fn ride(&mut self, solid: &Solid, now: f64) {
        match solid.motion {
            Motion::Still => {}
            Motion::Shuttle(_) => {
                let offset = solid.offset(now);
                self.at = (self.at + offset - solid.offset(now - TICK)).with_y(solid.top + offset.y);
            }
            Motion::Spin { period } => {
                let turned = DVec2::at_angle(TAU * TICK / period).turned_by(self.at.xz() - solid.outline.centre);
                self.at = at_height(solid.outline.centre + turned, self.at.y);
            }
        }
    }

    #[inline]
    fn refresh_nearby(&mut self, course: &Course) {
        let here = self.at.xz();
        if here.distance_squared(self.refreshed_at) > NEARBY * NEARBY {
            let range = NEARBY + 2.0 * course.jumper.character.radius;
            self.refreshed_at = here;
            course.hulls.find(here, range, &mut self.nearby, |other| may_be_within(&course.solids[other], here, range));
        }
    }

    #[inline]
    fn collide(&mut self, course: &Course, seconds: f64, now: f64) {
        let character = &course.jumper.character;
        self.ground.take_if(|&mut ground| !touches(&course.solids[ground], self.at.xz(), character.radius, now));
        let before = self.at.y;
        if self.ground.is_none() {
            let (rise, rising) = character.drift(self.rising, seconds);
            (self.at.y, self.rising) = (before + rise, rising);
        }
        for &other in &self.nearby {
            let solid = &course.solids[other];
            if Some(other) == self.ground
                || self.at.y.min(before) > solid.heights.high
                || self.at.y.max(before) + character.height < solid.heights.low
                || !touches(solid, self.at.xz(), character.radius, now)
            {
                continue;
            }
            let (top, top_before) = (solid.top + solid.offset(now).y, solid.top + solid.offset(now - TICK).y);
            if before >= top.min(top_before) - LEDGE {
                if self.at.y < top || self.at.y == top && self.ground.is_none() {
                    self.at.y = top;
                    if self.rising * TICK <= top - top_before {
                        (self.rising, self.ground) = (0.0, Some(other));
                    }
                }
            } else if self.at.y + character.height > top - solid.thickness {
                if self.ground.is_none() && before + character.height <= top.max(top_before) - solid.thickness + LEDGE {
                    (self.at.y, self.rising) = (top - solid.thickness - character.height, self.rising.min(0.0));
                } else if self.at.y < top {
                    self.at = at_height(pushed_out(solid, self.at.xz(), character.radius, now), self.at.y);
                }
            }
        }
    }
}

#[inline]
fn may_be_within(solid: &Solid, point: DVec2, distance: f64) -> bool {
    let apart = solid.hull.bound + distance;
    solid.hull.centre.distance_squared(point) <= apart * apart
}

/// Whether a circle meets a platform's outline, as that is at `now`.
#[inline]
pub fn touches(solid: &Solid, centre: DVec2, radius: f64, now: f64) -> bool {
    let sure = solid.inradius + radius;
    may_be_within(solid, centre, radius)
        && ((centre - solid.offset(now).xz()).distance_squared(solid.outline.centre) < sure * sure || {
            let at_rest = solid.to_rest(solid.pose(now), centre);
            solid.outline.nearest(at_rest).distance_squared(at_rest) < radius * radius
        })
}

fn pushed_out(solid: &Solid, centre: DVec2, radius: f64, now: f64) -> DVec2 {
    let pose = solid.pose(now);
    let at_rest = solid.to_rest(pose, centre);
    let nearest = solid.outline.nearest(at_rest);
    let (rim, outward) =
        (at_rest - nearest).try_unit().map_or_else(|| solid.outline.way_out(at_rest), |outward| (nearest, outward));
    solid.to_world(pose, rim + outward * radius * 1.001)
}
