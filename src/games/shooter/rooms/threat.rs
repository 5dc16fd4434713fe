//! How dangerous one enemy is.
//!
//! The duels behind the measured threat were fought once and ship as a file, so that a level never depends on a bot.

use std::sync::LazyLock;

use super::params::Threat;
use crate::games::shooter::dungeon::Enemy;

/// The values of each attribute that were tried.
pub(super) const TRIED: [u32; 4] = [1, 34, 67, 100];
/// The mean of four attributes added up. Both measures have it as their mean, so a threshold suits either.
const AVERAGE: f64 = 202.0;

/// The damage taken from each mix of tried attributes, with the last attribute changing fastest.
pub(super) static DUELS: LazyLock<Vec<f64>> = LazyLock::new(|| {
    ron::from_str(include_str!("../../../../presets/duels.ron")).expect("the shipped duels are valid")
});

impl Threat {
    /// An enemy with a gun counts as an average one.
    pub(super) fn of(self, enemy: &Enemy) -> f64 {
        match (self, enemy.attributes.map(|attributes| attributes.to_array())) {
            (_, None) => AVERAGE,
            (Self::Sum, Some(attributes)) => attributes.iter().sum::<u32>().into(),
            (Self::Measured, Some(attributes)) => (AVERAGE * interpolated(&DUELS, &attributes) * DUELS.len() as f64
                / DUELS.iter().sum::<f64>())
            .round()
            .max(1.0),
        }
    }
}

/// Straight between the tried values, one attribute after the other.
pub(super) fn interpolated(damages: &[f64], attributes: &[u32]) -> f64 {
    let Some((&attribute, rest)) = attributes.split_first() else { return damages[0] };
    let (below, part) =
        (TRIED[1..TRIED.len() - 1].partition_point(|&tried| tried <= attribute), damages.len() / TRIED.len());
    let share = f64::from(attribute - TRIED[below]) / f64::from(TRIED[below + 1] - TRIED[below]);
    let [low, high] = [below, below + 1].map(|place| interpolated(&damages[place * part..][..part], rest));
    low + share * (high - low)
}
