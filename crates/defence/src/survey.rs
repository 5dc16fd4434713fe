//! How good a slot looks to a bot, without any simulation.

use glam::DVec2;

use crate::{Layout, World};

pub(crate) struct Survey<'a> {
    layout: &'a Layout,
    world: &'a World,
    earliness: f64,
    /// How much each lane is in need of towers. The lane that has least has 1.
    needs: Vec<f64>,
}

impl<'a> Survey<'a> {
    /// `earliness` is how much less a lane counts at its exit than at its entrance.
    pub fn new(layout: &'a Layout, world: &'a World, earliness: f64) -> Self {
        let mut guarded = vec![0.0; world.lane_count()];
        for (slot, built) in layout.towers().filter(|_| world.lane_count() > 1) {
            let stats = built.stats(world);
            for stretch in world.track.within(world.lane.slots[slot], stats.range) {
                guarded[stretch.lane] += (stretch.to - stretch.from) * f64::from(stats.cost);
            }
        }
        let (least, sum) = (guarded.iter().copied().fold(f64::MAX, f64::min), guarded.iter().sum::<f64>());
        let padding = sum / (4 * guarded.len()) as f64 + 1.0;
        Self {
            layout,
            world,
            earliness,
            needs: guarded.iter().map(|own| (least + padding) / (own + padding)).collect(),
        }
    }

    /// Returns how much of the lanes a tower would reach from a slot, or how many towers it would hasten.
    pub fn usefulness(&self, slot: usize, tower: usize) -> f64 {
        let (world, stats, slots) = (self.world, &self.world.towers[tower], &self.world.lane.slots);
        if stats.haste == 0.0 || stats.does_damage() {
            let stretches = world.track.within(slots[slot], stats.range).map(|stretch| {
                let course = &world.track.lanes[stretch.lane];
                let weight =
                    1.0 - self.earliness * (stretch.from.midpoint(stretch.to) - course.start) / course.length();
                (stretch.to - stretch.from) * weight * self.needs[stretch.lane]
            });
            return stretches.sum();
        }
        let is_near = |other: usize| DVec2::from(slots[other]).distance(slots[slot].into()) <= stats.range;
        self.layout.towers().filter(|&(other, built)| is_near(other) && built.stats(world).fires()).count() as f64
    }

    /// Returns some slots in order, from the most useful for a tower down.
    pub fn ranked(&self, slots: impl Iterator<Item = usize>, tower: usize) -> Vec<usize> {
        let mut slots: Vec<(usize, f64)> = slots.map(|slot| (slot, self.usefulness(slot, tower))).collect();
        slots.sort_by(|a, b| b.1.total_cmp(&a.1));
        slots.into_iter().map(|(slot, _)| slot).collect()
    }
}
