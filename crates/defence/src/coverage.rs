//! A layout in the form that a battle needs: what each tower reaches, and where units are slowed.

use std::sync::Arc;

use glam::DVec2;

use super::lane::Stretch;
use super::towers::{LEAST_COOLDOWN, MOST_SLOW};
use super::{Layout, Tower, World};
use crate::cooldown_wheel::CooldownWheel;

/// The path is cut into so many parts, each shorter than a usual stride.
const PARTS: usize = 512;

#[derive(Debug)]
pub struct TowerCoverage {
    pub world: Arc<World>,
    pub(super) guns: Vec<Gun>,
    /// They cover the whole path, from the entrance on.
    pub(super) zones: Vec<Zone>,
    /// The longest reach of any unit's aura.
    pub(super) aura_reach: f64,
    pub(super) strongest_aura: f64,
    /// In seconds after the last unit has set out. Only stuns can hold one for longer, and it then counts where it stands.
    pub(super) patience: f64,
    /// For each part of the path, a bit for each gun that reaches into it. Guns beyond a word's bits share them.
    reaching: [u64; PARTS],
    parts_per_tile: f64,
}

/// A tower that fires.
#[derive(Debug)]
pub(super) struct Gun {
    pub slot: usize,
    pub stats: Tower,
    /// From the exit back.
    pub stretches: Vec<Stretch>,
    /// In ticks, with haste. It is not rounded, so the rate of fire is the table's.
    pub cooldown: f64,
    pub stun_ticks: u32,
    pub burn_ticks: u32,
    /// Damage a tick.
    pub burn: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Zone {
    pub end: f64,
    /// The share of its speed that a unit keeps.
    pub pace: f64,
}

impl TowerCoverage {
    pub fn new(world: &Arc<World>, layout: &Layout) -> Arc<Self> {
        let auras = world.units.iter().filter(|unit| unit.aura > 0.0).map(|unit| unit.aura_range);
        let slowest = world.units.iter().map(|unit| unit.speed).fold(f64::MAX, f64::min);
        let mut battery = Self {
            world: world.clone(),
            guns: Vec::new(),
            zones: zones(world, layout),
            aura_reach: auras.fold(f64::NEG_INFINITY, f64::max),
            strongest_aura: world.units.iter().map(|unit| unit.aura).fold(0.0, f64::max),
            patience: 2.0 * world.track.length / (slowest * (1.0 - MOST_SLOW)),
            reaching: [0; PARTS],
            parts_per_tile: (PARTS - 1) as f64 / world.track.length,
        };
        let (slots, rules) = (&world.lane.slots, &world.rules);
        let towers = || layout.towers().map(|(slot, built)| (slot, built.stats(world)));
        let hasteners: Vec<(usize, &Tower)> = towers().filter(|(_, stats)| stats.haste > 0.0).collect();
        for (slot, stats) in towers().filter(|(_, stats)| stats.fires()) {
            let hastes = hasteners.iter().filter(|&&(other, _)| other != slot).filter_map(|&(other, hastener)| {
                (DVec2::from(slots[other]).distance(slots[slot].into()) <= hastener.range).then_some(hastener.haste)
            });
            let cooldown = (stats.cooldown / (1.0 + hastes.fold(0.0, f64::max))).max(LEAST_COOLDOWN);
            let stretches: Vec<Stretch> = world.track.within(slots[slot], stats.range).collect();
            for stretch in &stretches {
                let (parts, bit) = (
                    battery.part(stretch.from)..=battery.part(stretch.to),
                    1 << (battery.guns.len() % CooldownWheel::GUNS),
                );
                battery.reaching[parts].iter_mut().for_each(|guns| *guns |= bit);
            }
            let burn_ticks = rules.ticks_in(stats.burn_time).max(1);
            battery.guns.push(Gun {
                slot,
                stretches,
                cooldown: cooldown * f64::from(rules.ticks_per_second),
                stun_ticks: rules.ticks_in(stats.stun_time),
                burn_ticks,
                burn: stats.burn_damage / f64::from(burn_ticks),
                stats: stats.clone(),
            });
        }
        battery.into()
    }

    /// A bit for each gun that may reach this far along the path.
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
    let slowers = layout.towers().map(|(slot, built)| (slot, built.stats(world))).filter(|(_, stats)| stats.slow > 0.0);
    let slowed: Vec<(Stretch, f64)> = slowers
        .flat_map(|(slot, stats)| {
            world.track.within(world.lane.slots[slot], stats.range).map(|part| (part, stats.slow))
        })
        .collect();
    let mut ends: Vec<f64> = slowed.iter().flat_map(|(stretch, _)| [stretch.from, stretch.to]).collect();
    ends.sort_by(f64::total_cmp);
    let zone = |end: f64| {
        let slows = slowed.iter().filter(|(stretch, _)| stretch.from < end && end <= stretch.to);
        Zone { end, pace: 1.0 - slows.map(|&(_, slow)| slow).fold(0.0, f64::max) }
    };
    let zones: Vec<Zone> = ends.into_iter().chain([f64::INFINITY]).map(zone).collect();
    zones.chunk_by(|a, b| a.pace == b.pace).map(|alike| alike[alike.len() - 1]).collect()
}
