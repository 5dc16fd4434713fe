//! A unit on the lane: how it walks, and how it takes damage.

use super::{DamageType, World};
use crate::coverage::Zone;

#[derive(Clone, Copy, Debug)]
pub struct Walker {
    pub unit: usize,
    /// The unit's position, in tiles from the entrance.
    pub along: f64,
    /// The tiles that the unit moved in the last tick.
    pub stride: f64,
    pub health: f64,
    pub shield: f64,
    pub stun_ticks: u32,
    pub burn_ticks: u32,
    pub(super) burn: Burn,
    pub(super) aura: f64,
    pub(super) was_bought: bool,
    /// The share of each type of damage that the unit's armour lets through.
    exposure: [f64; 2],
    /// The tiles that the unit moves in a tick when it is not slowed.
    speed: f64,
    /// The stride stays the same until the unit is this far along the path.
    steady_until: f64,
    zone: u32,
    flies: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Burn {
    /// The damage in each tick.
    pub damage: f64,
    pub damage_type: DamageType,
    pub gun: u32,
}

impl Walker {
    pub(super) fn new(world: &World, unit: usize, along: f64, was_bought: bool) -> Self {
        let stats = &world.units[unit];
        let exposure = |damage_type| if stats.armour.resists(damage_type) { 1.0 - world.rules.armour } else { 1.0 };
        Self {
            unit,
            along,
            stride: 0.0,
            health: stats.health,
            shield: stats.shield,
            stun_ticks: 0,
            burn_ticks: 0,
            burn: Burn { damage: 0.0, damage_type: DamageType::Physical, gun: 0 },
            aura: stats.aura,
            was_bought,
            exposure: [DamageType::Physical, DamageType::Electric].map(exposure),
            speed: stats.speed / f64::from(world.rules.ticks_per_second),
            steady_until: f64::NEG_INFINITY,
            zone: 0,
            flies: stats.flies,
        }
    }

    #[inline]
    pub(super) fn walk(&mut self, zones: &[Zone]) {
        if self.along >= self.steady_until {
            self.change_stride(zones);
        }
        self.along += self.stride;
    }

    #[inline]
    fn change_stride(&mut self, zones: &[Zone]) {
        (self.stride, self.steady_until) = if self.stun_ticks > 0 {
            self.stun_ticks -= 1;
            (0.0, f64::NEG_INFINITY)
        } else if self.flies {
            (self.speed, f64::INFINITY)
        } else {
            while zones[self.zone as usize].end <= self.along {
                self.zone += 1;
            }
            let zone = zones[self.zone as usize];
            (self.speed * zone.speed_factor, zone.end)
        };
    }

    pub(super) fn stun(&mut self, ticks: u32) {
        (self.stun_ticks, self.steady_until) = (self.stun_ticks.max(ticks), f64::NEG_INFINITY);
    }

    /// A weaker burn does not replace one that still lasts.
    pub(super) fn ignite(&mut self, burn: Burn, ticks: u32) {
        if (self.burn_ticks == 0) | (burn.damage >= self.burn.damage) {
            (self.burn, self.burn_ticks) = (burn, ticks);
        }
    }

    /// Returns the damage that the unit took, without overkill.
    #[inline]
    pub(super) fn hurt(&mut self, damage: f64, damage_type: DamageType) -> f64 {
        // `f64::min` allows for NaN, which makes it several times slower.
        let min = |a: f64, b: f64| if a < b { a } else { b };
        let damage = damage * self.exposure[damage_type as usize];
        let absorbed = min(damage, self.shield);
        let wound = min(damage - absorbed, self.health);
        self.shield -= absorbed;
        self.health -= wound;
        absorbed + wound
    }
}
