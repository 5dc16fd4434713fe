//! One wave against one layout, tick by tick.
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

/// In tiles. Units that set out a second apart are often exactly a range apart.
const SLACK: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct Battle {
    battery: Arc<TowerCoverage>,
    arrivals: Vec<Arrival>,
    arrived: usize,
    next_arrival_tick: u32,
    last_tick: u32,
    pub tick: u32,
    /// The nearest to the exit first.
    pub walkers: Vec<Walker>,
    /// For each gun, the tick at which it can fire again.
    ready: Vec<f64>,
    rotas: Vec<CooldownWheel>,
    /// For each gun. Overkill is not in it.
    dealt: Vec<f64>,
    /// Of the last tick.
    pub shots: Vec<Shot>,
    /// The units that died in the last tick.
    pub fallen: Vec<Walker>,
    has_dead: bool,
    /// From this tick on nothing burns.
    burns_until: u32,
    /// No aura reaches beyond this stretch of the path. `None` while no unit has one.
    sheltered: Option<Span>,
    luck: Stream,
    /// In tiles, by the bought units that are gone.
    covered: f64,
    leaks: u32,
    killed: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub slot: usize,
    /// Where it hit.
    pub along: f64,
}

/// What came of a wave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    /// 100 times the mean share of the lane that the bought units covered, or 0 with none.
    pub completion: f64,
    pub leaks: u32,
    /// The cost of the bought units that were killed.
    pub killed: u64,
}

impl Battle {
    /// `arrivals` are in the order of their times.
    pub fn new(battery: &Arc<TowerCoverage>, arrivals: Vec<Arrival>, luck: Stream) -> Self {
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
            rotas: battery.guns.chunks(CooldownWheel::GUNS).map(|guns| CooldownWheel::new(guns.len())).collect(),
            dealt: vec![0.0; guns],
            shots: Vec::with_capacity(guns),
            fallen: Vec::new(),
            has_dead: false,
            burns_until: 0,
            sheltered: None,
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
            self.rotas.iter_mut().for_each(CooldownWheel::wake_all);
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
    fn advance(&mut self, battery: &TowerCoverage) {
        while self.next_arrival_tick <= self.tick {
            self.add(battery, self.arrivals[self.arrived].unit, 0.0, true);
            self.arrived += 1;
            let next = self.arrivals.get(self.arrived);
            self.next_arrival_tick = next.map_or(u32::MAX, |next| battery.world.rules.ticks_in(next.time));
        }
        let guns_near = self.walk(battery);
        if self.sheltered.is_some() {
            self.find_shelter(battery);
        }
        if self.tick < self.burns_until {
            self.burn(battery);
        }
        self.shots.clear();
        self.fallen.clear();
        for cooldowns in 0..self.rotas.len() {
            let mut guns = self.rotas[cooldowns].awake_in(self.tick) & guns_near;
            while guns != 0 {
                self.fire(battery, cooldowns * CooldownWheel::GUNS + guns.trailing_zeros() as usize);
                guns &= guns - 1;
            }
        }
        if self.has_dead {
            self.bury(battery);
        }
        self.tick += 1;
    }

    fn add(&mut self, battery: &TowerCoverage, unit: usize, along: f64, was_bought: bool) {
        let walker = Walker::new(&battery.world, unit, along, was_bought);
        if walker.aura > 0.0 {
            self.sheltered = Some(Span::at_least(0.0));
        }
        self.walkers.push(walker);
    }

    /// Returns a bit for each gun that may have a unit in reach.
    #[inline]
    fn walk(&mut self, battery: &TowerCoverage) -> u64 {
        let (mut guns_near, mut ahead, mut is_sorted) = (0, f64::INFINITY, true);
        for walker in &mut self.walkers {
            walker.walk(&battery.zones);
            guns_near |= battery.guns_near(walker.along);
            is_sorted &= walker.along <= ahead;
            ahead = walker.along;
        }
        if !is_sorted {
            self.walkers.sort_by(|a, b| b.along.total_cmp(&a.along));
        }
        let length = battery.world.track.length;
        while self.walkers.first().is_some_and(|first| first.along >= length - SLACK) {
            self.covered += if self.walkers.remove(0).was_bought { length } else { 0.0 };
            self.leaks += 1;
        }
        guns_near
    }

    #[inline]
    fn find_shelter(&mut self, battery: &TowerCoverage) {
        let mut bearers = self.walkers.iter().filter(|walker| walker.aura > 0.0);
        let reach = battery.aura_reach + 2.0 * SLACK;
        self.sheltered = bearers
            .next()
            .map(|first| Span::new(bearers.next_back().unwrap_or(first).along - reach, first.along + reach));
    }

    #[inline]
    fn burn(&mut self, battery: &TowerCoverage) {
        for place in 0..self.walkers.len() {
            let walker = &mut self.walkers[place];
            if walker.burn_ticks > 0 {
                walker.burn_ticks -= 1;
                let Burn { damage, damage_type, gun } = walker.burn;
                self.dealt[gun as usize] += self.hurt(battery, place, damage, damage_type);
            }
        }
    }

    #[inline]
    fn fire(&mut self, battery: &TowerCoverage, place: usize) {
        let (gun, now, mut ready) = (&battery.guns[place], f64::from(self.tick), self.ready[place]);
        while ready <= now {
            let Some(target) = self.target(gun) else { break };
            // A gun that became ready within this tick keeps the rest of it.
            ready = select_unpredictable(ready > now - 1.0, ready, now) + gun.cooldown;
            self.shoot(battery, place, target);
        }
        self.ready[place] = ready;
        if ready > now {
            self.rotas[place / CooldownWheel::GUNS].rest(place % CooldownWheel::GUNS, self.tick, ready - now);
        }
    }

    #[inline]
    fn shoot(&mut self, battery: &TowerCoverage, place: usize, target: usize) {
        let gun = &battery.guns[place];
        let (bits, stats, along) = (self.luck.bits(), &gun.stats, self.walkers[target].along);
        let roll = |nth: u32| f64::from((bits >> (21 * nth)) as u32 & 0x1f_ffff) / f64::from(1 << 21);
        let critical = [1.0, stats.critical_factor][usize::from(roll(1) < stats.critical_chance)];
        let damage = (stats.damage_min + roll(0) * (stats.damage_max - stats.damage_min)) * critical;
        for hit in if stats.splash > 0.0 { self.near(target, stats.splash) } else { target..target + 1 } {
            self.dealt[place] += self.hurt(battery, hit, damage, stats.damage_type);
            if roll(2) < stats.stun_chance {
                self.walkers[hit].stun(gun.stun_ticks);
            }
            if gun.burn > 0.0 {
                let burn = Burn { damage: gun.burn, damage_type: stats.damage_type, gun: place as u32 };
                self.walkers[hit].ignite(burn, gun.burn_ticks);
                self.burns_until = self.burns_until.max(self.tick + 1 + gun.burn_ticks);
            }
        }
        self.shots.push(Shot { slot: gun.slot, along });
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
    #[inline(always)]
    fn hurt(&mut self, battery: &TowerCoverage, place: usize, mut damage: f64, damage_type: DamageType) -> f64 {
        if self.sheltered.is_some_and(|stretch| stretch.contains(self.walkers[place].along)) {
            damage *= 1.0 - self.aura_over(battery, place);
        }
        let walker = &mut self.walkers[place];
        let taken = walker.hurt(damage, damage_type);
        self.has_dead |= walker.health <= 0.0;
        taken
    }

    /// The strongest of the other units' auras that reaches this one.
    fn aura_over(&self, battery: &TowerCoverage, place: usize) -> f64 {
        let (along, mut aura) = (self.walkers[place].along, 0.0);
        let distance = |other: &Walker| (other.along - along).abs();
        let is_near = |other: &&Walker| distance(other) <= battery.aura_reach + SLACK;
        let ahead = self.walkers[..place].iter().rev().take_while(is_near);
        let behind = self.walkers[place + 1..].iter().take_while(is_near);
        // None can be stronger than the strongest in the table, so that ends the search.
        let _ = ahead.chain(behind).any(|bearer| {
            if bearer.aura > aura
                && bearer.health > 0.0
                && distance(bearer) <= battery.world.units[bearer.unit].aura_range + SLACK
            {
                aura = bearer.aura;
            }
            aura == battery.strongest_aura
        });
        aura
    }

    fn bury(&mut self, battery: &TowerCoverage) {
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
