//! The simulation of one wave against one layout, tick by tick.
//!
//! In a tick, units set out, move and burn, and then the towers fire. Units are kept in their order
//! along the lane, so a target, a splash and an aura are all found among neighbours.

use std::hint::select_unpredictable;
use std::sync::Arc;

use levelwright_core::{Span, Stream};

use super::walker::{Burn, Walker};
use super::{DamageType, Targeting};
use crate::cooldown_wheel::CooldownWheel;
use crate::coverage::{Gun, TowerCoverage};
use crate::spawn_options::Arrival;

/// The tolerance of a distance, in tiles. Units that set out a second apart are often exactly a range apart.
const EPSILON: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct Battle {
    coverage: Arc<TowerCoverage>,
    arrivals: Vec<Arrival>,
    arrived: usize,
    next_arrival_tick: u32,
    last_tick: u32,
    pub tick: u32,
    /// The units on the lane, with the one nearest to the exit first.
    pub walkers: Vec<Walker>,
    /// The tick at which each gun can fire again.
    ready: Vec<f64>,
    wheels: Vec<CooldownWheel>,
    /// The damage that each gun has done, without overkill.
    dealt: Vec<f64>,
    pub shots: Vec<Shot>,
    /// The units that died in the last tick.
    pub fallen: Vec<Walker>,
    has_dead: bool,
    /// From this tick on nothing burns.
    burns_until: u32,
    /// No aura reaches beyond this stretch of the path. It is `None` while no unit has an aura.
    aura_span: Option<Span>,
    stream: Stream,
    /// The tiles that were covered by the bought units which have died or leaked.
    covered: f64,
    leaks: u32,
    killed: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub slot: usize,
    /// The position of the target, in tiles from the entrance.
    pub along: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    /// The mean percentage of the lane that the bought units covered, or 0 if there were none.
    pub completion: f64,
    pub leaks: u32,
    /// The cost of the bought units that were killed.
    pub killed: u64,
}

impl Battle {
    /// `arrivals` must be sorted by time.
    pub fn new(coverage: &Arc<TowerCoverage>, arrivals: Vec<Arrival>, stream: Stream) -> Self {
        let (rules, guns) = (&coverage.world.rules, coverage.guns.len());
        Self {
            coverage: coverage.clone(),
            arrived: 0,
            next_arrival_tick: arrivals.first().map_or(u32::MAX, |first| rules.ticks_in(first.time)),
            last_tick: rules.ticks_in(arrivals.last().map_or(0.0, |last| last.time) + coverage.timeout_seconds),
            arrivals,
            tick: 0,
            walkers: Vec::with_capacity(32),
            ready: vec![f64::NEG_INFINITY; guns],
            wheels: coverage.guns.chunks(CooldownWheel::GUNS).map(|guns| CooldownWheel::new(guns.len())).collect(),
            dealt: vec![0.0; guns],
            shots: Vec::with_capacity(guns),
            fallen: Vec::new(),
            has_dead: false,
            burns_until: 0,
            aura_span: None,
            stream,
            covered: 0.0,
            leaks: 0,
            killed: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        self.walkers.is_empty() && self.arrived == self.arrivals.len() || self.tick >= self.last_tick
    }

    pub fn finish(&mut self) -> Tally {
        let coverage = self.coverage.clone();
        while !self.is_over() {
            self.skip_lull();
            self.advance(&coverage);
        }
        self.tally()
    }

    /// Skips to the next arrival if the lane is empty, which changes no result.
    pub fn skip_lull(&mut self) {
        if self.walkers.is_empty() && !self.is_over() {
            self.tick = self.tick.max(self.next_arrival_tick);
            self.wheels.iter_mut().for_each(CooldownWheel::wake_all);
        }
    }

    pub fn step(&mut self) {
        self.advance(&self.coverage.clone());
    }

    pub fn tally(&self) -> Tally {
        let walking: f64 = self.walkers.iter().filter(|walker| walker.was_bought).map(|walker| walker.along).sum();
        let all = self.coverage.world.track.length * self.arrivals.len().max(1) as f64;
        Tally { completion: 100.0 * (self.covered + walking) / all, leaks: self.leaks, killed: self.killed }
    }

    /// Returns the slot of each tower that fires, with the damage that it has done.
    pub fn damage(&self) -> impl Iterator<Item = (usize, f64)> {
        self.coverage.guns.iter().map(|gun| gun.slot).zip(self.dealt.iter().copied())
    }

    #[inline]
    fn advance(&mut self, coverage: &TowerCoverage) {
        while self.next_arrival_tick <= self.tick {
            self.add(coverage, self.arrivals[self.arrived].unit, 0.0, true);
            self.arrived += 1;
            let next = self.arrivals.get(self.arrived);
            self.next_arrival_tick = next.map_or(u32::MAX, |next| coverage.world.rules.ticks_in(next.time));
        }
        let guns_near = self.walk(coverage);
        if self.aura_span.is_some() {
            self.update_aura_span(coverage);
        }
        if self.tick < self.burns_until {
            self.burn(coverage);
        }
        self.shots.clear();
        self.fallen.clear();
        for wheel in 0..self.wheels.len() {
            let mut guns = self.wheels[wheel].awake_in(self.tick) & guns_near;
            while guns != 0 {
                self.fire(coverage, wheel * CooldownWheel::GUNS + guns.trailing_zeros() as usize);
                guns &= guns - 1;
            }
        }
        if self.has_dead {
            self.remove_dead(coverage);
        }
        self.tick += 1;
    }

    fn add(&mut self, coverage: &TowerCoverage, unit: usize, along: f64, was_bought: bool) {
        let walker = Walker::new(&coverage.world, unit, along, was_bought);
        if walker.aura > 0.0 {
            self.aura_span = Some(Span::at_least(0.0));
        }
        self.walkers.push(walker);
    }

    /// Moves every unit, and returns a bit for each gun that may have a unit in reach.
    #[inline]
    fn walk(&mut self, coverage: &TowerCoverage) -> u64 {
        let (mut guns_near, mut ahead, mut is_sorted) = (0, f64::INFINITY, true);
        for walker in &mut self.walkers {
            walker.walk(&coverage.zones);
            guns_near |= coverage.guns_near(walker.along);
            is_sorted &= walker.along <= ahead;
            ahead = walker.along;
        }
        if !is_sorted {
            self.walkers.sort_by(|a, b| b.along.total_cmp(&a.along));
        }
        let length = coverage.world.track.length;
        while self.walkers.first().is_some_and(|first| first.along >= length - EPSILON) {
            self.covered += if self.walkers.remove(0).was_bought { length } else { 0.0 };
            self.leaks += 1;
        }
        guns_near
    }

    #[inline]
    fn update_aura_span(&mut self, coverage: &TowerCoverage) {
        let mut bearers = self.walkers.iter().filter(|walker| walker.aura > 0.0);
        let reach = coverage.aura_reach + 2.0 * EPSILON;
        self.aura_span = bearers
            .next()
            .map(|first| Span::new(bearers.next_back().unwrap_or(first).along - reach, first.along + reach));
    }

    #[inline]
    fn burn(&mut self, coverage: &TowerCoverage) {
        for index in 0..self.walkers.len() {
            let walker = &mut self.walkers[index];
            if walker.burn_ticks > 0 {
                walker.burn_ticks -= 1;
                let Burn { damage, damage_type, gun } = walker.burn;
                self.dealt[gun as usize] += self.hurt(coverage, index, damage, damage_type);
            }
        }
    }

    #[inline]
    fn fire(&mut self, coverage: &TowerCoverage, index: usize) {
        let (gun, now, mut ready) = (&coverage.guns[index], f64::from(self.tick), self.ready[index]);
        while ready <= now {
            let Some(target) = self.target(gun) else { break };
            // A gun that became ready partway through this tick counts its cooldown from that moment.
            ready = select_unpredictable(ready > now - 1.0, ready, now) + gun.cooldown;
            self.shoot(coverage, index, target);
        }
        self.ready[index] = ready;
        if ready > now {
            self.wheels[index / CooldownWheel::GUNS].rest(index % CooldownWheel::GUNS, self.tick, ready - now);
        }
    }

    #[inline]
    fn shoot(&mut self, coverage: &TowerCoverage, index: usize, target: usize) {
        let gun = &coverage.guns[index];
        let (bits, stats, along) = (self.stream.bits(), &gun.stats, self.walkers[target].along);
        let roll = |nth: u32| f64::from((bits >> (21 * nth)) as u32 & 0x1f_ffff) / f64::from(1 << 21);
        let critical = [1.0, stats.critical_factor][usize::from(roll(1) < stats.critical_chance)];
        let damage = (stats.damage_min + roll(0) * (stats.damage_max - stats.damage_min)) * critical;
        for hit in if stats.splash > 0.0 { self.near(target, stats.splash) } else { target..target + 1 } {
            self.dealt[index] += self.hurt(coverage, hit, damage, stats.damage_type);
            if roll(2) < stats.stun_chance {
                self.walkers[hit].stun(gun.stun_ticks);
            }
            if gun.burn > 0.0 {
                let burn = Burn { damage: gun.burn, damage_type: stats.damage_type, gun: index as u32 };
                self.walkers[hit].ignite(burn, gun.burn_ticks);
                self.burns_until = self.burns_until.max(self.tick + 1 + gun.burn_ticks);
            }
        }
        self.shots.push(Shot { slot: gun.slot, along });
    }

    #[inline]
    fn target(&self, gun: &Gun) -> Option<usize> {
        let (mut best, mut least, mut index) = (None, f64::INFINITY, 0);
        for stretch in &gun.stretches {
            while let Some(walker) = self.walkers.get(index).filter(|walker| walker.along >= stretch.from) {
                if walker.along <= stretch.to && walker.health > 0.0 {
                    let score = match gun.stats.targeting {
                        Targeting::First => return Some(index),
                        Targeting::Nearest => stretch.distance_squared(walker.along),
                        Targeting::Weakest => walker.health + walker.shield,
                        Targeting::Strongest => -(walker.health + walker.shield),
                    };
                    if score < least {
                        (best, least) = (Some(index), score);
                    }
                }
                index += 1;
            }
        }
        best
    }

    /// Returns the indices of the units within `reach` of the unit at `index`, including that unit.
    #[inline]
    fn near(&self, index: usize, reach: f64) -> std::ops::Range<usize> {
        let (along, mut near) = (self.walkers[index].along, index..index + 1);
        while near.start > 0 && self.walkers[near.start - 1].along - along <= reach + EPSILON {
            near.start -= 1;
        }
        while near.end < self.walkers.len() && along - self.walkers[near.end].along <= reach + EPSILON {
            near.end += 1;
        }
        near
    }

    #[inline(always)]
    fn hurt(&mut self, coverage: &TowerCoverage, index: usize, mut damage: f64, damage_type: DamageType) -> f64 {
        if self.aura_span.is_some_and(|stretch| stretch.contains(self.walkers[index].along)) {
            damage *= 1.0 - self.aura_over(coverage, index);
        }
        let walker = &mut self.walkers[index];
        let taken = walker.hurt(damage, damage_type);
        self.has_dead |= walker.health <= 0.0;
        taken
    }

    /// Returns the strongest aura of any other unit that reaches the unit at `index`.
    fn aura_over(&self, coverage: &TowerCoverage, index: usize) -> f64 {
        let (along, mut aura) = (self.walkers[index].along, 0.0);
        let distance = |other: &Walker| (other.along - along).abs();
        let is_near = |other: &&Walker| distance(other) <= coverage.aura_reach + EPSILON;
        let ahead = self.walkers[..index].iter().rev().take_while(is_near);
        let behind = self.walkers[index + 1..].iter().take_while(is_near);
        // The search stops at an aura that is as strong as the strongest in the unit table.
        let _ = ahead.chain(behind).any(|bearer| {
            if bearer.aura > aura
                && bearer.health > 0.0
                && distance(bearer) <= coverage.world.units[bearer.unit].aura_range + EPSILON
            {
                aura = bearer.aura;
            }
            aura == coverage.strongest_aura
        });
        aura
    }

    fn remove_dead(&mut self, coverage: &TowerCoverage) {
        let world = &*coverage.world;
        for index in 0..self.walkers.len() {
            let Walker { unit, along, health, was_bought, .. } = self.walkers[index];
            if health > 0.0 {
                continue;
            }
            self.fallen.push(self.walkers[index]);
            if was_bought {
                self.covered += along;
                self.killed += u64::from(world.units[unit].cost);
            }
            if let Some(child) = world.death_spawns[unit] {
                (0..world.units[unit].spawn_count).for_each(|_| self.add(coverage, child, along, false));
            }
        }
        self.walkers.retain(|walker| walker.health > 0.0);
        self.has_dead = false;
    }
}
