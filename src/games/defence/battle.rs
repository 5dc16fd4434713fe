//! One wave against one layout, tick by tick.
//!
//! In a tick, units set out, move and burn, and then the towers fire. Units are kept in their order
//! along the lane, so a target, a splash and an aura are all found among neighbours.

use std::sync::Arc;

use super::battery::{Battery, Gun};
use super::offer::Arrival;
use super::{DamageType, Targeting};
use crate::recipe::Stream;

/// In tiles. Units that set out a second apart are often exactly a range apart.
const SLACK: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(crate) struct Battle {
    battery: Arc<Battery>,
    arrivals: Vec<Arrival>,
    arrived: usize,
    next_arrival_tick: u32,
    last_tick: u32,
    pub tick: u32,
    /// The nearest to the exit first.
    pub walkers: Vec<Walker>,
    /// For each gun, the tick at which it can fire again.
    ready: Vec<f64>,
    /// For each gun. Overkill is not in it.
    dealt: Vec<f64>,
    /// Of the last tick.
    pub shots: Vec<Shot>,
    /// The units that died in the last tick.
    pub fallen: Vec<Walker>,
    has_dead: bool,
    luck: Stream,
    /// In tiles, by the bought units that are gone.
    covered: f64,
    leaks: u32,
    killed: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Walker {
    pub unit: usize,
    /// In tiles from the entrance.
    pub along: f64,
    /// How far it went in the last tick.
    pub stride: f64,
    pub health: f64,
    pub shield: f64,
    pub stun_ticks: u32,
    pub burn_ticks: u32,
    /// Damage a tick.
    burn: f64,
    burning_gun: usize,
    /// Tiles a tick, when it is not slowed.
    speed: f64,
    zone: usize,
    flies: bool,
    was_bought: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shot {
    pub slot: usize,
    /// Where it hit.
    pub along: f64,
}

/// What came of a wave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tally {
    /// 100 times the mean share of the lane that the bought units covered, or 0 with none.
    pub completion: f64,
    pub leaks: u32,
    /// The cost of the bought units that were killed.
    pub killed: u64,
}

impl Battle {
    /// `arrivals` are in the order of their times.
    pub fn new(battery: &Arc<Battery>, arrivals: Vec<Arrival>, luck: Stream) -> Self {
        let (rules, guns) = (&battery.world.rules, battery.guns.len());
        Self {
            battery: battery.clone(),
            arrived: 0,
            next_arrival_tick: arrivals.first().map_or(u32::MAX, |first| rules.ticks_in(first.time)),
            last_tick: rules.ticks_in(arrivals.last().map_or(0.0, |last| last.time) + battery.patience),
            arrivals,
            tick: 0,
            walkers: Vec::with_capacity(32),
            ready: vec![f64::NEG_INFINITY; guns],
            dealt: vec![0.0; guns],
            shots: Vec::with_capacity(guns),
            fallen: Vec::new(),
            has_dead: false,
            luck,
            covered: 0.0,
            leaks: 0,
            killed: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        self.walkers.is_empty() && self.arrived == self.arrivals.len() || self.tick >= self.last_tick
    }

    pub fn finish(&mut self) -> Tally {
        let battery = self.battery.clone();
        while !self.is_over() {
            self.skip_lull();
            self.advance(&battery);
        }
        self.tally()
    }

    /// While the lane is empty, goes on to the next arrival. That changes no result.
    pub fn skip_lull(&mut self) {
        if self.walkers.is_empty() && !self.is_over() {
            self.tick = self.tick.max(self.next_arrival_tick);
        }
    }

    pub fn step(&mut self) {
        self.advance(&self.battery.clone());
    }

    /// So far.
    pub fn tally(&self) -> Tally {
        let walking: f64 = self.walkers.iter().filter(|walker| walker.was_bought).map(|walker| walker.along).sum();
        let all = self.battery.world.track.length * self.arrivals.len().max(1) as f64;
        Tally { completion: 100.0 * (self.covered + walking) / all, leaks: self.leaks, killed: self.killed }
    }

    /// The slot of each tower that fires, with the damage that it has done.
    pub fn damage(&self) -> impl Iterator<Item = (usize, f64)> {
        self.battery.guns.iter().map(|gun| gun.slot).zip(self.dealt.iter().copied())
    }

    #[inline]
    fn advance(&mut self, battery: &Battery) {
        while self.next_arrival_tick <= self.tick {
            self.add(battery, self.arrivals[self.arrived].unit, 0.0, true);
            self.arrived += 1;
            let next = self.arrivals.get(self.arrived);
            self.next_arrival_tick = next.map_or(u32::MAX, |next| battery.world.rules.ticks_in(next.time));
        }
        let occupied = self.walk(battery);
        self.shots.clear();
        self.fallen.clear();
        let now = f64::from(self.tick);
        for (place, gun) in battery.guns.iter().enumerate() {
            if (gun.parts & occupied != 0) & (self.ready[place] <= now) {
                self.fire(battery, place, now);
            }
        }
        if self.has_dead {
            self.bury(battery);
        }
        self.tick += 1;
    }

    fn add(&mut self, battery: &Battery, unit: usize, along: f64, was_bought: bool) {
        let stats = &battery.world.units[unit];
        self.walkers.push(Walker {
            unit,
            along,
            stride: 0.0,
            health: stats.health,
            shield: stats.shield,
            stun_ticks: 0,
            burn_ticks: 0,
            burn: 0.0,
            burning_gun: 0,
            speed: stats.speed / f64::from(battery.world.rules.ticks_per_second),
            zone: 0,
            flies: stats.flies,
            was_bought,
        });
    }

    /// Moves and burns the units. Returns a bit for each part of the path that has one.
    #[inline]
    fn walk(&mut self, battery: &Battery) -> u64 {
        let (mut occupied, mut ahead, mut is_sorted, mut burning) = (0, f64::INFINITY, true, 0);
        for walker in &mut self.walkers {
            while battery.zones[walker.zone].end <= walker.along {
                walker.zone += 1;
            }
            let pace = if walker.flies { 1.0 } else { battery.zones[walker.zone].pace };
            walker.stride = if walker.stun_ticks > 0 { 0.0 } else { walker.speed * pace };
            walker.stun_ticks = walker.stun_ticks.saturating_sub(1);
            walker.along += walker.stride;
            occupied |= 1 << battery.part(walker.along);
            is_sorted &= walker.along <= ahead;
            ahead = walker.along;
            burning |= walker.burn_ticks;
        }
        if !is_sorted {
            self.walkers.sort_by(|a, b| b.along.total_cmp(&a.along));
        }
        let length = battery.world.track.length;
        while self.walkers.first().is_some_and(|first| first.along >= length - SLACK) {
            self.covered += if self.walkers.remove(0).was_bought { length } else { 0.0 };
            self.leaks += 1;
        }
        for place in 0..if burning > 0 { self.walkers.len() } else { 0 } {
            let walker = &mut self.walkers[place];
            if walker.burn_ticks > 0 {
                walker.burn_ticks -= 1;
                let (gun, damage) = (walker.burning_gun, walker.burn);
                self.dealt[gun] += self.hurt(battery, place, damage, battery.guns[gun].stats.damage_type);
            }
        }
        occupied
    }

    fn fire(&mut self, battery: &Battery, place: usize, now: f64) {
        let gun = &battery.guns[place];
        while self.ready[place] <= now
            && let Some(target) = self.target(gun)
        {
            // A gun that became ready within this tick keeps the rest of it.
            self.ready[place] = if self.ready[place] > now - 1.0 { self.ready[place] } else { now } + gun.cooldown;
            let (bits, stats, along) = (self.luck.bits(), &gun.stats, self.walkers[target].along);
            let roll = |nth: u32| f64::from((bits >> (21 * nth)) as u32 & 0x1f_ffff) / f64::from(1 << 21);
            let critical = if roll(1) < stats.critical_chance { stats.critical_factor } else { 1.0 };
            let damage = (stats.damage_min + roll(0) * (stats.damage_max - stats.damage_min)) * critical;
            let stun_ticks = if roll(2) < stats.stun_chance { gun.stun_ticks } else { 0 };
            let burn = stats.burn_damage / f64::from(gun.burn_ticks);
            for hit in if stats.splash > 0.0 { self.near(target, stats.splash) } else { target..target + 1 } {
                self.dealt[place] += self.hurt(battery, hit, damage, stats.damage_type);
                let walker = &mut self.walkers[hit];
                walker.stun_ticks = walker.stun_ticks.max(stun_ticks);
                if burn > 0.0 && (walker.burn_ticks == 0 || burn >= walker.burn) {
                    (walker.burn, walker.burn_ticks, walker.burning_gun) = (burn, gun.burn_ticks, place);
                }
            }
            self.shots.push(Shot { slot: gun.slot, along });
        }
    }

    #[inline]
    fn target(&self, gun: &Gun) -> Option<usize> {
        let (mut best, mut least, mut place) = (None, f64::INFINITY, 0);
        for stretch in &gun.stretches {
            while let Some(walker) = self.walkers.get(place).filter(|walker| walker.along >= stretch.from) {
                if walker.along <= stretch.to && walker.health > 0.0 {
                    let score = match gun.stats.targeting {
                        Targeting::First => return Some(place),
                        Targeting::Nearest => stretch.distance_squared(walker.along),
                        Targeting::Weakest => walker.health + walker.shield,
                        Targeting::Strongest => -(walker.health + walker.shield),
                    };
                    if score < least {
                        (best, least) = (Some(place), score);
                    }
                }
                place += 1;
            }
        }
        best
    }

    /// The places of the units within `reach` of this one, itself included.
    #[inline]
    fn near(&self, place: usize, reach: f64) -> std::ops::Range<usize> {
        let (along, mut near) = (self.walkers[place].along, place..place + 1);
        while near.start > 0 && self.walkers[near.start - 1].along - along <= reach + SLACK {
            near.start -= 1;
        }
        while near.end < self.walkers.len() && along - self.walkers[near.end].along <= reach + SLACK {
            near.end += 1;
        }
        near
    }

    /// Returns the damage that the unit took.
    #[inline]
    fn hurt(&mut self, battery: &Battery, place: usize, mut damage: f64, damage_type: DamageType) -> f64 {
        let (world, along, mut aura) = (&*battery.world, self.walkers[place].along, 0.0);
        for other in self.near(place, battery.aura_reach) {
            let (bearer, stats) = (&self.walkers[other], &world.units[self.walkers[other].unit]);
            let reaches = (bearer.along - along).abs() <= stats.aura_range + SLACK;
            if stats.aura > aura && other != place && bearer.health > 0.0 && reaches {
                aura = stats.aura;
            }
        }
        let walker = &mut self.walkers[place];
        damage *= 1.0 - aura;
        if world.units[walker.unit].armour.resists(damage_type) {
            damage *= 1.0 - world.rules.armour;
        }
        let absorbed = damage.min(walker.shield);
        let wound = (damage - absorbed).min(walker.health);
        walker.shield -= absorbed;
        walker.health -= wound;
        self.has_dead |= walker.health <= 0.0;
        absorbed + wound
    }

    fn bury(&mut self, battery: &Battery) {
        let world = &*battery.world;
        for place in 0..self.walkers.len() {
            let Walker { unit, along, health, was_bought, .. } = self.walkers[place];
            if health > 0.0 {
                continue;
            }
            self.fallen.push(self.walkers[place]);
            if was_bought {
                self.covered += along;
                self.killed += u64::from(world.units[unit].cost);
            }
            if let Some(brood) = world.broods[unit] {
                (0..world.units[unit].spawn_count).for_each(|_| self.add(battery, brood, along, false));
            }
        }
        self.walkers.retain(|walker| walker.health > 0.0);
        self.has_dead = false;
    }
}
