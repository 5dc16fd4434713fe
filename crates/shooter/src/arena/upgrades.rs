//! What makes the player stronger: a chest's upgrades, and the power-ups that kills drop.

use std::sync::Arc;

use levelwright_core::{Key, Stream};

use super::Player;
use super::rules::{FASTEST_WALK, PlayerStats};
use crate::gun::BULLET_RADIUS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Upgrade {
    MoveSpeed,
    ReloadSpeed,
    Health,
    Damage,
    // These are the power-ups.
    BulletCount,
    Spread,
    FireRate,
    BulletSize,
}

impl Upgrade {
    pub(super) fn of_chest(stream: Stream) -> Self {
        Self::among([Self::MoveSpeed, Self::ReloadSpeed, Self::Health, Self::Damage], stream)
    }

    pub(super) fn of_kill(stream: Stream) -> Self {
        Self::among([Self::BulletCount, Self::Spread, Self::FireRate, Self::BulletSize], stream)
    }

    fn among(all: [Self; 4], stream: Stream) -> Self {
        all[stream.branch(const { Key::new("upgrade") }).below(all.len() as u64) as usize]
    }
}

impl Player {
    /// A chest's upgrades add up, each as a share of what the player started with. A power-up changes the gun in hand.
    pub(super) fn upgrade(&mut self, upgrade: Upgrade, share: f32, stats: &PlayerStats, tick: u32) {
        self.last_upgrade = Some((tick, upgrade));
        match upgrade {
            Upgrade::MoveSpeed => self.speed = (self.speed + stats.move_speed * share).min(FASTEST_WALK),
            Upgrade::ReloadSpeed => self.body.trigger.reload_speed += f64::from(stats.reload_speed * share),
            Upgrade::Damage => self.power += stats.power * share,
            Upgrade::Health => {
                self.body.full_health += stats.health * share;
                self.body.heal(stats.health * share);
            }
            Upgrade::BulletCount => {
                Arc::make_mut(&mut self.gun).bullets_per_shot = (self.gun.bullets_per_shot + 1).min(24)
            }
            Upgrade::Spread => Arc::make_mut(&mut self.gun).spread *= 0.7,
            Upgrade::FireRate => Arc::make_mut(&mut self.gun).fire_delay = (self.gun.fire_delay * 0.85).max(0.02),
            Upgrade::BulletSize => self.bullet_radius = (self.bullet_radius + BULLET_RADIUS).min(0.48),
        }
    }
}
