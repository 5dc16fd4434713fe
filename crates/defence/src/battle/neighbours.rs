//! Finding the units that a splash, an aura or a healer reaches. Each is measured along the road.

use super::{Battle, EPSILON};
use crate::{TowerCoverage, Walker, World};

pub(super) struct Neighbour {
    pub index: usize,
    /// The distance along the road, in tiles.
    pub distance: f64,
}

impl Battle {
    /// Returns the indices of the units within `reach` of the unit at `index` on its own lane, including that unit.
    #[inline]
    pub(super) fn near(&self, index: usize, reach: f64) -> std::ops::Range<usize> {
        let (along, mut near) = (self.walkers[index].along, index..index + 1);
        while near.start > 0 && self.walkers[near.start - 1].along - along <= reach + EPSILON {
            near.start -= 1;
        }
        while near.end < self.walkers.len() && along - self.walkers[near.end].along <= reach + EPSILON {
            near.end += 1;
        }
        near
    }

    /// Returns the units of other lanes that are within `reach` of the unit at `index`. One of the two must stand on
    /// a road that both lanes walk. A unit comes twice if two such roads lead to it.
    pub(super) fn on_other_lanes<'a>(
        &'a self,
        world: &'a World,
        index: usize,
        reach: f64,
    ) -> impl Iterator<Item = Neighbour> + 'a {
        let (Walker { lane, along, .. }, reach) = (self.walkers[index], reach + EPSILON);
        let roads = world.track.lanes[usize::from(lane)].shared.iter();
        roads.filter(move |road| road.from <= along + reach && along - reach <= road.to).flat_map(move |road| {
            let (low, high) = match (road.from..=road.to).contains(&along) {
                true => (along - reach, along + reach),
                false => (road.from.max(along - reach), road.to.min(along + reach)),
            };
            let first = self.walkers.partition_point(|other| other.along > high + road.shift);
            let others =
                (first..).zip(&self.walkers[first..]).take_while(move |(_, other)| other.along >= low + road.shift);
            others.map(move |(index, other)| Neighbour { index, distance: (other.along - road.shift - along).abs() })
        })
    }

    /// Returns the strongest aura of any other unit that reaches the unit at `index`.
    pub(super) fn aura_over(&self, coverage: &TowerCoverage, index: usize) -> f64 {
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
        if coverage.world.track.lanes.len() > 1 && aura < coverage.strongest_aura {
            for Neighbour { index, distance } in self.on_other_lanes(&coverage.world, index, coverage.aura_reach) {
                let bearer = &self.walkers[index];
                if bearer.health > 0.0 && distance <= coverage.world.units[bearer.unit].aura_range + EPSILON {
                    aura = bearer.aura.max(aura);
                }
            }
        }
        aura
    }
}
