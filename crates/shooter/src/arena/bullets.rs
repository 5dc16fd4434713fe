//! Bullets in flight. Each tick's stretch is swept, so none passes through a wall or a body.

use glam::Vec2;
use levelwright_core::Stream;

use super::Arena;
use super::body::Body;
use super::ledger::{Blow, Cause};
use crate::TICK;
use crate::gun::{Flight, Gun, touch_with};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Player,
    Enemies,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bullet {
    /// An id that the bullets of one volley share.
    #[doc(hidden)]
    pub volley: u32,
    #[doc(hidden)]
    pub side: Side,
    #[doc(hidden)]
    pub at: Vec2,
    /// The position one tick ago.
    #[doc(hidden)]
    pub was_at: Vec2,
    #[doc(hidden)]
    pub rgb: [u8; 3],
    /// The radius for hitting bodies. Walls stop only the bullet's centre.
    #[doc(hidden)]
    pub radius: f32,
    damage: f32,
    cause: Cause,
    flight: Flight,
    age: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bullets {
    pub flying: Vec<Bullet>,
    fired: u32,
}

pub(super) struct Volley<'a> {
    pub gun: &'a Gun,
    pub side: Side,
    /// The shooter's species. It means nothing for the player's bullets.
    pub cause: Cause,
    pub aim: Vec2,
    /// Multiplies the gun's damage.
    pub power: f32,
    pub radius: f32,
    /// The volley's age at the end of this tick, in seconds.
    pub age: f32,
}

impl Bullets {
    /// Bullets start at the shooter's centre, which is never in a wall.
    pub(super) fn fire(&mut self, shooter: &mut Body, volley: Volley, stream: &mut Stream) {
        let Volley { gun, side, cause, aim, power, radius, age } = volley;
        let (at, rgb, damage) = (shooter.at, gun.rgb(), gun.damage as f32 * power);
        self.fired = self.fired.wrapping_add(1);
        for flight in Flight::volley(gun, at, aim, || stream.signed()) {
            self.flying.push(Bullet {
                volley: self.fired,
                side,
                at,
                was_at: at,
                rgb,
                radius,
                damage,
                cause,
                flight,
                age: age - TICK,
            });
        }
        shooter.recoil(gun, aim);
    }
}

impl Arena {
    pub(super) fn fly_bullets(&mut self) {
        let mut flying = std::mem::take(&mut self.bullets.flying);
        flying.retain_mut(|bullet| {
            bullet.age += TICK;
            (bullet.was_at, bullet.at) = (bullet.at, bullet.flight.at(bullet.age));
            !self.lands(bullet) && bullet.age < bullet.flight.lifetime
        });
        self.bullets.flying = flying;
    }

    fn lands(&mut self, bullet: &Bullet) -> bool {
        let stop = self.scenery.map.cast(bullet.was_at, bullet.at);
        let touches = |body: &Body| {
            touch_with(bullet.radius + body.extra_radius, bullet.was_at, bullet.at, body.at)
                .filter(|&share| stop.is_none_or(|stop| share < stop.share))
        };
        match bullet.side {
            Side::Enemies if touches(&self.player.body).is_some() && !self.player.is_rolling() => {
                self.hurt_player(&[Blow { cause: bullet.cause, damage: bullet.damage }]);
                return true;
            }
            Side::Enemies => {}
            Side::Player => {
                if let Some(foe) = self.first_foe(touches) {
                    self.hurt_foe(foe, bullet.damage);
                    return true;
                }
                if let Some(stop) = stop {
                    self.scenery.damage_cell(stop.cell, bullet.damage, &self.rules.arena);
                }
            }
        }
        stop.is_some()
    }
}
