//! A lane of the firing range in motion, for watching a gun and for drawing its picture.

use glam::Vec2;
use levelwright_core::{Stream, VectorMath};

use super::flight::touch;
use super::{Flight, Gun, RECOIL_KEPT_PER_TICK, Shot, Target, Trigger};
use crate::TICK;

/// How fast the shooter steps back to the mark after recoil, in tiles a second.
const RETURN_SPEED: f32 = 1.0;
/// Bullets are dropped this far past the furthest target.
const LENGTH: f32 = 13.0;

pub struct Lane {
    pub gun: Gun,
    pub target: Target,
    pub seconds: f32,
    pub shooter: Vec2,
    pub aim: Vec2,
    pub trigger: Trigger,
    pub bullets: Vec<Tracer>,
    pub hits: u32,
    pub last_hit_seconds: Option<f32>,
    push: Vec2,
    stream: Stream,
}

pub struct Tracer {
    pub flight: Flight,
    pub age: f32,
}

impl Lane {
    pub fn new(gun: Gun, target: Target) -> Self {
        Self {
            trigger: Trigger::endless(&gun),
            gun,
            target,
            seconds: 0.0,
            shooter: Vec2::ZERO,
            aim: Vec2::X,
            bullets: Vec::new(),
            hits: 0,
            last_hit_seconds: None,
            push: Vec2::ZERO,
            stream: Stream::new(0),
        }
    }

    pub fn tick(&mut self) {
        self.shooter =
            (self.shooter + self.push * TICK).step_towards(Vec2::ZERO, RETURN_SPEED * TICK).no_longer_than(1.0);
        self.push *= RECOIL_KEPT_PER_TICK;
        self.aim = self.target.aim(&self.gun, self.shooter, self.seconds);
        self.trigger.tick(&self.gun, true, |shot| {
            if let Shot::Volley { age } = shot {
                let flights = Flight::volley(&self.gun, self.shooter, self.aim, || self.stream.signed());
                self.bullets.extend(flights.map(|flight| Tracer { flight, age: age - TICK }));
                self.push -= self.aim * self.gun.recoil as f32;
            }
        });
        self.seconds += TICK;
        let target = self.target.at(self.seconds);
        self.bullets.retain_mut(|Tracer { flight, age }| {
            let from = flight.at(age.max(0.0));
            *age += TICK;
            let to = flight.at(*age);
            let is_hit = touch(from, to, target).is_some();
            if is_hit {
                (self.hits, self.last_hit_seconds) = (self.hits + 1, Some(self.seconds));
            }
            !is_hit && *age < flight.lifetime && to.length() < LENGTH
        });
    }
}
