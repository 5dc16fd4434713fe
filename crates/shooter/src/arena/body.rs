//! What the player and an enemy have in common: a position, health and a gun to fire.

use glam::Vec2;

use super::Map;
use crate::TICK;
use crate::gun::{Gun, RECOIL_KEPT_PER_TICK, Trigger};

#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub at: Vec2,
    /// The position one tick ago.
    pub was_at: Vec2,
    pub health: f32,
    pub full_health: f32,
    pub trigger: Trigger,
    pub last_hit: Option<u32>,
    /// How much wider a target it is than the player, as a radius in tiles. Walls take no notice of this.
    pub extra_radius: f32,
    /// The velocity from recoil, in tiles a second.
    push: Vec2,
}

impl Body {
    pub(super) fn new(at: Vec2, health: f32, trigger: Trigger) -> Self {
        Self {
            at,
            was_at: at,
            health,
            full_health: health,
            trigger,
            last_hit: None,
            extra_radius: 0.0,
            push: Vec2::ZERO,
        }
    }

    pub fn velocity(&self) -> Vec2 {
        (self.at - self.was_at) / TICK
    }

    pub fn health_share(&self) -> f32 {
        self.health / self.full_health
    }

    #[inline]
    pub(super) fn walk(&mut self, map: &Map, velocity: Vec2) {
        self.was_at = self.at;
        let by = (velocity + self.push) * TICK;
        if by != Vec2::ZERO {
            self.at = map.slide(self.at, by);
        }
        self.push = if self.push.length_squared() < 1e-3 { Vec2::ZERO } else { self.push * RECOIL_KEPT_PER_TICK };
    }

    pub(super) fn recoil(&mut self, gun: &Gun, aim: Vec2) {
        self.push -= aim * gun.recoil as f32;
    }

    /// Returns the health that the body lost.
    pub(super) fn hurt(&mut self, damage: f32, tick: u32) -> f32 {
        let lost = damage.min(self.health);
        (self.health, self.last_hit) = (self.health - lost, Some(tick));
        lost
    }

    pub(super) fn heal(&mut self, health: f32) {
        self.health = (self.health + health).min(self.full_health);
    }
}
