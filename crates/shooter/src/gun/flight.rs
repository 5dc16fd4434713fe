//! The path of a bullet, as a function of its age. The arena and the firing range both fly these.

use std::f32::consts::TAU;

use glam::Vec2;
use levelwright_core::PlaneMath;

use super::Gun;
use crate::BODY_RADIUS;

pub const BULLET_RADIUS: f32 = 0.08;
/// A bullet is spent once it has come this many tiles, or flown this long.
const REACH: f32 = 30.0;
const LONGEST_SECONDS: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight {
    origin: Vec2,
    /// The velocity of the star's centre, or of the bullet itself if there is no star.
    velocity: Vec2,
    /// The bullet's velocity away from the star's centre, before any rotation.
    spoke: Vec2,
    radians_per_second: f32,
    /// The bullet's largest sideways offset as it weaves.
    wave: Vec2,
    wave_radians_per_second: f32,
    pub lifetime: f32,
}

impl Flight {
    /// The bullets of one volley. `stray` gives numbers from -1 to 1, for the spread.
    pub fn volley(gun: &Gun, origin: Vec2, aim: Vec2, mut stray: impl FnMut() -> f32) -> impl Iterator<Item = Self> {
        let mut strayed = move || aim.turned_by(Vec2::at_angle(stray() * gun.spread.to_radians() as f32));
        let star_heading = gun.star.then(&mut strayed);
        let speed = gun.bullet_speed as f32;
        (0..gun.bullets_per_shot).map(move |index| {
            let heading = star_heading.unwrap_or_else(&mut strayed);
            let spoke = star_heading.map_or(Vec2::ZERO, |heading| {
                let rotation = Vec2::at_angle(TAU * index as f32 / gun.bullets_per_shot as f32);
                heading.perp().turned_by(rotation) * gun.star_separation as f32 / 2.0
            });
            Self {
                origin,
                velocity: heading * speed,
                spoke,
                radians_per_second: if gun.star && gun.star_rotates {
                    gun.star_rotation.to_radians() as f32
                } else {
                    0.0
                },
                wave: heading.perp() * gun.wave_amplitude as f32,
                wave_radians_per_second: TAU * gun.wave_frequency as f32,
                lifetime: (REACH / speed).min(LONGEST_SECONDS),
            }
        })
    }

    pub fn at(&self, age: f32) -> Vec2 {
        let mut spoke = self.spoke;
        if self.radians_per_second != 0.0 {
            spoke = spoke.turned_by(Vec2::at_angle(self.radians_per_second * age));
        }
        let mut at = self.origin + (self.velocity + spoke) * age;
        if self.wave != Vec2::ZERO {
            at += self.wave * libm::sinf(self.wave_radians_per_second * age);
        }
        at
    }

    /// The ages outside which the bullet cannot be within `margin` of `distance` tiles along the x axis.
    pub fn ages_near(&self, distance: f32, margin: f32) -> [f32; 2] {
        let (margin, drift) = (margin + self.wave.x.abs(), self.spoke.length());
        let age = |way: f32, speed: f32| if speed > 0.0 { way / speed } else { f32::INFINITY };
        [age(distance - margin, self.velocity.x + drift), age(distance + margin, self.velocity.x - drift)]
            .map(|age| age.clamp(0.0, self.lifetime))
    }
}

/// How far from `from` to `to`, as a share, a bullet first touches a body at `centre`.
pub fn touch(from: Vec2, to: Vec2, centre: Vec2) -> Option<f32> {
    touch_with(BULLET_RADIUS, from, to, centre)
}

/// Does the same as [`touch`] for a bullet of another radius.
#[inline]
pub fn touch_with(radius: f32, from: Vec2, to: Vec2, centre: Vec2) -> Option<f32> {
    let apart = BODY_RADIUS + radius;
    let (step, offset) = (to - from, centre - from);
    // Nearly every body is further off than `apart` and a step together, whose square is less than this.
    if offset.length_squared() > 3.0 * (apart * apart + step.length_squared()) {
        return None;
    }
    let (gap, closing) = (offset.length_squared() - apart * apart, offset.dot(step));
    if gap <= 0.0 {
        return Some(0.0);
    }
    let square = closing * closing - step.length_squared() * gap;
    (closing > 0.0 && square >= 0.0)
        .then(|| (closing - square.sqrt()) / step.length_squared())
        .filter(|&share| share <= 1.0)
}
