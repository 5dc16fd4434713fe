//! The simulation of one wave against one layout, tick by tick.
//!
//! In a tick, units set out, move, heal and burn, and then the towers fire. Units are kept in their order
//! along the track, so a target, a splash and an aura are all found among neighbours.

mod neighbours;

use std::hint::select_unpredictable;
use std::sync::Arc;

use levelwright_core::{Span, Stream};

use super::walker::{Burn, Walker};
use super::{Targeting, World};
use crate::cooldown_wheel::CooldownWheel;
use crate::coverage::{Gun, TowerCoverage};
use crate::spawn_options::Arrival;

/// The tolerance of a distance, in tiles. Units that set out a second apart are often exactly a range apart.
const EPSILON: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct Battle {
    coverage: Arc<TowerCoverage>,
    arrivals: Vec<Arrival>,
    /// The number of the wave, counting from 1.
    wave: u32,
    /// What the table's health, shield and healing are multiplied by.
    pub(crate) health_factor: f64,
    arrived: usize,
    next_arrival_tick: u32,
    last_tick: u32,
    pub tick: u32,
    /// The units on the lane, going down the track, so that on each lane the one nearest to the exit is first.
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
    /// Whether a unit that heals or regenerates has set out.
    has_healing: bool,
    /// The healing that each unit gets in this tick. It is kept only to reuse its memory.
    healing: Vec<f64>,
    stream: Stream,
    /// The [progress](Self::progress) of the bought units which have died or leaked.
    covered: f64,
    leaks: u32,
    lives_lost: u32,
    leaked_health: f64,
    bounties: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub slot: usize,
    /// The position of the target on the track.
    pub along: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    /// The mean percentage of its lane that each of the bought units covered, or 0 if there were none.
    pub completion: f64,
    /// The number of units that reached an exit.
    pub leaks: u32,
    pub lives_lost: u32,
    /// The lives lost, each counted by the share of its health and shield that the unit which took it had left.
    pub leaked_health: f64,
    /// The money that the wave pays.
    pub earned: u32,
}

impl Battle {
    /// `arrivals` must be sorted by time. Waves count from 1.
    pub fn new(coverage: &Arc<TowerCoverage>, arrivals: Vec<Arrival>, wave: u32, stream: Stream) -> Self {
        let (rules, guns) = (&coverage.world.rules, coverage.guns.len());
        Self {
            coverage: coverage.clone(),
            wave,
            health_factor: rules.health_factor(wave),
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
            has_healing: false,
            healing: Vec::new(),
            stream,
            covered: 0.0,
            leaks: 0,
            lives_lost: 0,
            leaked_health: 0.0,
            bounties: 0,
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
        let world = &*self.coverage.world;
        let walking = self.walkers.iter().filter(|walker| walker.was_bought);
        let walking: f64 = walking.map(|walker| Self::progress(world, walker, walker.along)).sum();
        Tally {
            completion: 100.0 * (self.covered + walking) / (world.track.length * self.arrivals.len().max(1) as f64),
            leaks: self.leaks,
            lives_lost: self.lives_lost,
            leaked_health: self.leaked_health,
            earned: world.rules.pay(self.bounties as f64, self.wave),
        }
    }

    /// Returns how far a point is along a unit's lane, in tiles, as if that lane were as long as all of them together.
    fn progress(world: &World, walker: &Walker, along: f64) -> f64 {
        let course = &world.track.lanes[usize::from(walker.lane)];
        (along - course.start) * (world.track.length / course.length())
    }

    /// Returns the health and shield with which a unit set out.
    pub fn full_health(&self, walker: &Walker) -> f64 {
        let stats = &self.coverage.world.units[walker.unit];
        stats.health * self.health_factor + stats.shield * self.health_factor
    }

    /// Returns the slot of each tower that fires, with the damage that it has done.
    pub fn damage(&self) -> impl Iterator<Item = (usize, f64)> {
        self.coverage.guns.iter().map(|gun| gun.slot).zip(self.dealt.iter().copied())
    }

    #[inline]
    fn advance(&mut self, coverage: &TowerCoverage) {
        while self.next_arrival_tick <= self.tick {
            let Arrival { unit, lane, .. } = self.arrivals[self.arrived];
            self.add(&coverage.world, Walker::new(&coverage.world, unit, lane, self.health_factor));
            self.arrived += 1;
            let next = self.arrivals.get(self.arrived);
            self.next_arrival_tick = next.map_or(u32::MAX, |next| coverage.world.rules.ticks_in(next.time));
        }
        let guns_near = self.walk(coverage);
        if self.aura_span.is_some() {
            self.update_aura_span(coverage);
        }
        if self.has_healing {
            self.heal(&coverage.world);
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

    fn add(&mut self, world: &World, walker: Walker) {
        self.has_healing |= world.units[walker.unit].heal + world.units[walker.unit].regeneration > 0.0;
        if walker.aura > 0.0 {
            self.aura_span = Some(Span::at_least(0.0));
        }
        self.walkers.push(walker);
    }

    /// Moves every unit, and returns a bit for each gun that may have a unit in reach.
    #[inline]
    fn walk(&mut self, coverage: &TowerCoverage) -> u64 {
        let (mut guns_near, mut ahead, mut is_sorted, mut has_leak) = (0, f64::INFINITY, true, false);
        for walker in &mut self.walkers {
            walker.walk(&coverage.zones);
            guns_near |= coverage.guns_near(walker.along);
            is_sorted &= walker.along <= ahead;
            has_leak |= walker.along >= walker.exit - EPSILON;
            ahead = walker.along;
        }
        if !is_sorted {
            self.walkers.sort_by(|a, b| b.along.total_cmp(&a.along));
        }
        if has_leak {
            self.remove_leaks(&coverage.world);
        }
        guns_near
    }

    fn remove_leaks(&mut self, world: &World) {
        while let Some(index) = self.walkers.iter().position(|walker| walker.along >= walker.exit - EPSILON) {
            let walker = self.walkers.remove(index);
            self.covered += if walker.was_bought { world.track.length } else { 0.0 };
            self.leaks += 1;
            let lives = world.units[walker.unit].lives;
            self.lives_lost = self.lives_lost.saturating_add(lives);
            self.leaked_health += f64::from(lives) * (walker.health + walker.shield) / self.full_health(&walker);
        }
    }

    #[inline]
    fn update_aura_span(&mut self, coverage: &TowerCoverage) {
        let mut bearers = self.walkers.iter().filter(|walker| walker.aura > 0.0);
        // On a shared road an aura reaches other lanes, which lie anywhere on the track.
        let reach = if coverage.world.track.lanes.len() > 1 { f64::MAX } else { coverage.aura_reach + 2.0 * EPSILON };
        self.aura_span = bearers
            .next()
            .map(|first| Span::new(bearers.next_back().unwrap_or(first).along - reach, first.along + reach));
    }

    fn heal(&mut self, world: &World) {
        let mut healing = std::mem::take(&mut self.healing);
        healing.clear();
        healing.resize(self.walkers.len(), 0.0);
        for (index, healer) in self.walkers.iter().map(|walker| &world.units[walker.unit]).enumerate() {
            if healer.heal > 0.0 {
                let elsewhere = self.on_other_lanes(world, index, healer.heal_range).map(|other| other.index);
                for other in self.near(index, healer.heal_range).chain(elsewhere).filter(|&other| other != index) {
                    healing[other] = healer.heal.max(healing[other]);
                }
            }
        }
        let per_tick = self.health_factor / f64::from(world.rules.ticks_per_second);
        for (walker, healed) in self.walkers.iter_mut().zip(&healing) {
            let stats = &world.units[walker.unit];
            walker.health =
                (walker.health + (healed + stats.regeneration) * per_tick).min(stats.health * self.health_factor);
        }
        self.healing = healing;
    }

    #[inline]
    fn burn(&mut self, coverage: &TowerCoverage) {
        for index in 0..self.walkers.len() {
            let walker = &mut self.walkers[index];
            if walker.burn_ticks > 0 {
                walker.burn_ticks -= 1;
                let Burn { damage, gun } = walker.burn;
                self.hurt(coverage, index, damage, gun as usize);
            }
        }
    }

    #[inline]
    fn fire(&mut self, coverage: &TowerCoverage, index: usize) {
        let (gun, now, mut ready) = (&coverage.guns[index], f64::from(self.tick), self.ready[index]);
        while ready <= now {
            let Some(target) = self.target(&coverage.world, gun) else { break };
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
        let (gun, world) = (&coverage.guns[index], &*coverage.world);
        let (bits, stats, along) = (self.stream.bits(), &gun.shot, self.walkers[target].along);
        let roll = |nth: u32| f64::from((bits >> (21 * nth)) as u32 & 0x1f_ffff) / f64::from(1 << 21);
        let critical = [1.0, stats.critical_factor][usize::from(roll(1) < stats.critical_chance)];
        let damage = (stats.damage_min + roll(0) * (stats.damage_max - stats.damage_min)) * critical;
        let stuns = roll(2) < stats.stun_chance;
        if stats.splash > 0.0 {
            let mut elsewhere: Vec<usize> = Vec::new();
            if world.track.lanes.len() > 1 {
                elsewhere.extend(self.on_other_lanes(world, target, stats.splash).map(|other| other.index));
                elsewhere.sort_unstable();
                elsewhere.dedup();
            }
            for hit in self.near(target, stats.splash).chain(elsewhere) {
                if gun.hits.reaches(self.walkers[hit].flies) {
                    self.strike(coverage, index, hit, damage, stuns);
                }
            }
        } else {
            self.strike(coverage, index, target, damage, stuns);
        }
        self.shots.push(Shot { slot: gun.slot, along });
    }

    /// Does to the unit at `hit` all that a shot of the gun at `index` does.
    #[inline(always)]
    fn strike(&mut self, coverage: &TowerCoverage, index: usize, hit: usize, damage: f64, stuns: bool) {
        let gun = &coverage.guns[index];
        self.hurt(coverage, hit, damage, index);
        if stuns {
            self.walkers[hit].stun(gun.stun_ticks);
        }
        if gun.burn > 0.0 {
            self.walkers[hit].ignite(Burn { damage: gun.burn, gun: index as u32 }, gun.burn_ticks);
            self.burns_until = self.burns_until.max(self.tick + 1 + gun.burn_ticks);
        }
    }

    #[inline]
    fn target(&self, world: &World, gun: &Gun) -> Option<usize> {
        let (mut best, mut least, mut index) = (None, f64::INFINITY, 0);
        for stretch in &gun.stretches {
            while let Some(walker) = self.walkers.get(index).filter(|walker| walker.along >= stretch.from) {
                if walker.along <= stretch.to && walker.health > 0.0 && gun.hits.reaches(walker.flies) {
                    let score = match gun.targeting {
                        Targeting::First if world.track.lanes.len() == 1 => return Some(index),
                        Targeting::First => walker.exit - walker.along,
                        Targeting::Nearest => stretch.distance_squared(walker.along),
                        Targeting::Weakest => walker.health + walker.shield,
                        Targeting::Strongest => -(walker.health + walker.shield),
                    };
                    let is_ahead = |best: &Walker| walker.exit - walker.along < best.exit - best.along;
                    if score < least || score == least && best.is_some_and(|best: usize| is_ahead(&self.walkers[best]))
                    {
                        (best, least) = (Some(index), score);
                    }
                }
                index += 1;
            }
        }
        best
    }

    /// Damages the unit at `index`, to the credit of the gun at `gun`.
    #[inline(always)]
    fn hurt(&mut self, coverage: &TowerCoverage, index: usize, mut damage: f64, gun: usize) {
        if self.aura_span.is_some_and(|stretch| stretch.contains(self.walkers[index].along)) {
            damage *= 1.0 - self.aura_over(coverage, index);
        }
        let walker = &mut self.walkers[index];
        self.dealt[gun] += walker.hurt(damage * coverage.world.exposures[coverage.guns[gun].exposures + walker.unit]);
        self.has_dead |= walker.health <= 0.0;
    }

    fn remove_dead(&mut self, coverage: &TowerCoverage) {
        let world = &*coverage.world;
        for index in 0..self.walkers.len() {
            if self.walkers[index].health > 0.0 {
                continue;
            }
            let (dead, stats) = (self.walkers[index], &world.units[self.walkers[index].unit]);
            self.fallen.push(dead);
            self.covered += if dead.was_bought { Self::progress(world, &dead, dead.along) } else { 0.0 };
            self.bounties += u64::from(stats.bounty.unwrap_or(if dead.was_bought { stats.cost } else { 0 }));
            if let Some(child) = world.death_spawns[dead.unit] {
                (0..stats.spawn_count).for_each(|_| self.add(world, dead.child(world, child, self.health_factor)));
            }
        }
        self.walkers.retain(|walker| walker.health > 0.0);
        self.has_dead = false;
    }
}
