//! How dangerous one enemy is.

use super::duels::{Duels, MIXES, SHIPPED, TRIED};
use super::params::{Enemies, Fill, Threat};
use crate::dungeon::Enemy;

/// The mean sum of four attributes. Both measures have this mean under the shipped tables, so a threshold suits either.
const AVERAGE: f64 = 202.0;

/// The threshold that one point of a species' threat fills. The shipped species then count as about average.
const PER_POINT: f64 = 150.0;

impl Enemies {
    pub(super) fn threat_of(&self, enemy: &Enemy, duels: &Duels) -> f64 {
        match self.fill {
            Fill::Species if enemy.attributes.is_none() => {
                (PER_POINT * enemy.threat().max(Enemy::LEAST_THREAT)).round()
            }
            Fill::Species | Fill::Pool => self.threat.of(enemy, duels),
        }
    }
}

impl Threat {
    /// An enemy of a species counts as an average one.
    pub(super) fn of(self, enemy: &Enemy, duels: &Duels) -> f64 {
        match (self, enemy.attributes.map(|attributes| attributes.to_array())) {
            (_, None) => AVERAGE,
            (Self::Sum, Some(attributes)) => attributes.iter().sum::<u32>().into(),
            (Self::Measured, Some(attributes)) => (AVERAGE * interpolated(duels, 0, &attributes) * MIXES as f64
                / SHIPPED.iter().sum::<f64>())
            .round()
            .max(1.0),
        }
    }
}

/// Interpolates the damage linearly, one attribute at a time. `mix` indexes the values of the earlier attributes.
pub(super) fn interpolated(duels: &Duels, mix: usize, attributes: &[u32]) -> f64 {
    let Some((&attribute, rest)) = attributes.split_first() else { return duels.damage(mix) };
    let below = TRIED[1..TRIED.len() - 1].partition_point(|&tried| tried <= attribute);
    let share = f64::from(attribute - TRIED[below]) / f64::from(TRIED[below + 1] - TRIED[below]);
    let [low, high] = [below, below + 1].map(|tried| interpolated(duels, mix * TRIED.len() + tried, rest));
    low + share * (high - low)
}
