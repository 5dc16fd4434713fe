//! A layout in the form that a battle needs: what each tower reaches, and where units are slowed.

use std::sync::Arc;

use glam::DVec2;

use super::towers::{MAX_SLOW, MIN_COOLDOWN};
use super::{Hits, Layout, Targeting, Tower, World};
use crate::cooldown_wheel::CooldownWheel;
use crate::track::Stretch;

/// The path is cut into this many parts, each shorter than a unit usually moves in a tick.
const PARTS: usize = 512;

#[derive(Debug)]
pub struct TowerCoverage {
    pub world: Arc<World>,
    pub(super) guns: Vec<Gun>,
    /// The speed zones cover the whole path, in order from the entrance.
    pub(super) zones: Vec<Zone>,
    pub(super) aura_reach: f64,
    pub(super) strongest_aura: f64,
    /// A battle ends this long after its last spawn. A unit that stuns delay for longer counts where it stands.
    pub(super) timeout_seconds: f64,
    /// Each part of the path has a bit for each gun that reaches into it. With more than 64 guns, bits are shared.
    reaching: [u64; PARTS],
    parts_per_tile: f64,
}

/// A tower that fires.
#[derive(Debug)]
pub(super) struct Gun {
    pub slot: usize,
    pub shot: ShotStats,
    pub targeting: Targeting,
    pub hits: Hits,
    /// The index in [`World::exposures`] at which those to this gun's damage start.
    pub exposures: usize,
    /// The stretches of the lanes that are in range, going down the track.
    pub stretches: Vec<Stretch>,
    /// The ticks between shots, with haste applied. It is not rounded, so the rate of fire matches the table.
    pub cooldown: f64,
    pub stun_ticks: u32,
    pub burn_ticks: u32,
    /// The damage that its burn does in each tick.
    pub burn: f64,
}

/// The columns of a [`Tower`] that decide what one shot does.
#[derive(Debug)]
pub(super) struct ShotStats {
    pub damage_min: f64,
    pub damage_max: f64,
    pub critical_chance: f64,
    pub critical_factor: f64,
    pub stun_chance: f64,
    pub splash: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Zone {
    pub end: f64,
    /// The share of its speed that a unit keeps.
    pub speed_factor: f64,
}

impl TowerCoverage {
    pub fn new(world: &Arc<World>, layout: &Layout) -> Arc<Self> {
        let auras = world.units.iter().filter(|unit| unit.aura > 0.0).map(|unit| unit.aura_range);
        let slowest = world.units.iter().map(|unit| unit.speed).fold(f64::MAX, f64::min);
        let mut coverage = Self {
            world: world.clone(),
            guns: Vec::new(),
            zones: zones(world, layout),
            aura_reach: auras.fold(f64::NEG_INFINITY, f64::max),
            strongest_aura: world.units.iter().map(|unit| unit.aura).fold(0.0, f64::max),
            timeout_seconds: 2.0 * world.track.length / (slowest * (1.0 - MAX_SLOW)),
            reaching: [0; PARTS],
            parts_per_tile: (PARTS - 1) as f64 / world.track.end(),
        };
        let (slots, rules) = (&world.lane.slots, &world.rules);
        let towers = || layout.towers().map(|(slot, built)| (slot, built.stats(world)));
        let hasteners: Vec<(usize, &Tower)> = towers().filter(|(_, stats)| stats.haste > 0.0).collect();
        for (slot, stats) in towers().filter(|(_, stats)| stats.fires()) {
            let hastes = hasteners.iter().filter(|&&(other, _)| other != slot).filter_map(|&(other, hastener)| {
                (DVec2::from(slots[other]).distance(slots[slot].into()) <= hastener.range).then_some(hastener.haste)
            });
            let cooldown = (stats.cooldown / (1.0 + hastes.fold(0.0, f64::max))).max(MIN_COOLDOWN);
            let stretches: Vec<Stretch> = world.track.within(slots[slot], stats.range).collect();
            for stretch in &stretches {
                let (parts, bit) = (
                    coverage.part(stretch.from)..=coverage.part(stretch.to),
                    1 << (coverage.guns.len() % CooldownWheel::GUNS),
                );
                coverage.reaching[parts].iter_mut().for_each(|guns| *guns |= bit);
            }
            let burn_ticks = rules.ticks_in(stats.burn_time).max(1);
            let Tower { damage_min, damage_max, critical_chance, critical_factor, stun_chance, splash, .. } = *stats;
            coverage.guns.push(Gun {
                slot,
                stretches,
                cooldown: cooldown * f64::from(rules.ticks_per_second),
                stun_ticks: rules.ticks_in(stats.stun_time),
                burn_ticks,
                burn: stats.burn_damage / f64::from(burn_ticks),
                shot: ShotStats { damage_min, damage_max, critical_chance, critical_factor, stun_chance, splash },
                targeting: stats.targeting,
                hits: stats.hits,
                exposures: world.first_exposure(stats.damage_type),
            });
        }
        coverage.into()
    }

    /// Returns a bit for each gun that may reach this point of the track.
    #[inline]
    pub(super) fn guns_near(&self, along: f64) -> u64 {
        self.reaching[self.part(along)]
    }

    #[inline]
    fn part(&self, along: f64) -> usize {
        (along * self.parts_per_tile) as u32 as usize % PARTS
    }
}

fn zones(world: &World, layout: &Layout) -> Vec<Zone> {
    let slowers = layout
        .towers()
        .map(|(slot, built)| (slot, built.stats(world)))
        .filter(|(_, stats)| stats.slow > 0.0 && stats.hits.reaches(false));
    let slowed: Vec<(Stretch, f64)> = slowers
        .flat_map(|(slot, stats)| {
            world.track.within(world.lane.slots[slot], stats.range).map(|part| (part, stats.slow))
        })
        .collect();
    let mut ends: Vec<f64> = slowed.iter().flat_map(|(stretch, _)| [stretch.from, stretch.to]).collect();
    ends.sort_by(f64::total_cmp);
    let zone = |end: f64| {
        let slows = slowed.iter().filter(|(stretch, _)| stretch.from < end && end <= stretch.to);
        Zone { end, speed_factor: 1.0 - slows.map(|&(_, slow)| slow).fold(0.0, f64::max) }
    };
    let zones: Vec<Zone> = ends.into_iter().chain([f64::INFINITY]).map(zone).collect();
    zones.chunk_by(|a, b| a.speed_factor == b.speed_factor).map(|alike| alike[alike.len() - 1]).collect()
}
