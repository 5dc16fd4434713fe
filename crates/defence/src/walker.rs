//! A unit on the lane: how it walks, and how it takes damage.

use super::World;
use crate::coverage::Zone;

#[derive(Clone, Copy, Debug)]
pub struct Walker {
    pub unit: usize,
    /// The index of the unit's lane.
    pub lane: u8,
    /// The unit's position on the [track](crate::track), which on the first lane is in tiles from the entrance.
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
    /// The position of its lane's exit.
    pub(super) exit: f64,
    /// The tiles that the unit moves in a tick when it is not slowed.
    speed: f64,
    /// The stride stays the same until the unit is this far along the path.
    steady_until: f64,
    zone: u32,
    pub(super) flies: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Burn {
    /// The damage in each tick.
    pub damage: f64,
    pub gun: u32,
}

impl Walker {
    pub(super) fn new(world: &World, unit: usize, lane: usize, health_factor: f64) -> Self {
        let (stats, course) = (&world.units[unit], &world.track.lanes[lane]);
        Self {
            unit,
            lane: lane as u8,
            along: course.start,
            stride: 0.0,
            health: stats.health * health_factor,
            shield: stats.shield * health_factor,
            stun_ticks: 0,
            burn_ticks: 0,
            burn: Burn { damage: 0.0, gun: 0 },
            aura: stats.aura,
            was_bought: true,
            exit: course.end,
            speed: stats.speed / f64::from(world.rules.ticks_per_second),
            steady_until: f64::NEG_INFINITY,
            zone: 0,
            flies: stats.flies,
        }
    }

    /// Makes one of the units that come out of this one's death.
    pub(super) fn child(&self, world: &World, unit: usize, health_factor: f64) -> Self {
        Self { along: self.along, was_bought: false, ..Self::new(world, unit, self.lane.into(), health_factor) }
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
    pub(super) fn hurt(&mut self, damage: f64) -> f64 {
        // `f64::min` allows for NaN, which makes it several times slower.
        let min = |a: f64, b: f64| if a < b { a } else { b };
        let absorbed = min(damage, self.shield);
        let wound = min(damage - absorbed, self.health);
        self.shield -= absorbed;
        self.health -= wound;
        absorbed + wound
    }
}
