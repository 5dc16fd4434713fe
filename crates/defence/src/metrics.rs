//! The metrics of a schedule.

use levelwright_core::metrics;

use super::{Schedule, to_hundredths};

metrics! {
    pub(super) struct Measures {
        /// The share of the lane that a wave's units cover against the reference defender, a bot, on average.
        mean_completion: ("Mean completion", "%"),
        /// How far a wave is from its target, on average. For the hardest waves the target is 100.
        curve_error: ("Curve error", "points"),
        /// The units that get past the reference defender, in all the waves.
        leaks: ("Leaks", "units"),
        /// The types of unit in a wave, on average.
        unit_variety: ("Unit variety", "types"),
        /// The completion of the wave that gets furthest.
        peak_wave_completion: ("Peak completion", "%"),
        /// In all the waves, without those that come from a death.
        total_units: ("Total units", "units"),
        /// The share of all spending that goes to the unit which gets most.
        top_unit_share: ("Top unit's share", "%"),
        /// The waves that at least one bot survives.
        survivable_waves: ("Survivable waves", "waves"),
    }
}

impl Measures {
    pub fn of(schedule: &Schedule) -> Self {
        let waves = &schedule.waves;
        let mean = |sum: f64| to_hundredths(sum / waves.len() as f64);
        let completions = || waves.iter().map(|wave| wave.outcome().completion);
        let spending: Vec<Vec<f64>> = waves.iter().map(|wave| wave.spending(&schedule.units)).collect();
        let spent = (0..schedule.units.len()).map(|unit| spending.iter().map(|wave| wave[unit]).sum::<f64>());
        Self {
            mean_completion: mean(completions().sum()),
            curve_error: mean(
                schedule.readings().zip(waves).map(|(reading, wave)| (reading - wave.target).abs()).sum(),
            ),
            leaks: schedule.lives_lost_before(waves.len()).into(),
            unit_variety: mean(spending.iter().flatten().filter(|&&spent| spent > 0.0).count() as f64),
            peak_wave_completion: completions().fold(0.0, f64::max),
            total_units: waves.iter().map(|wave| wave.spawns.len()).sum::<usize>() as f64,
            top_unit_share: to_hundredths(100.0 * spent.clone().fold(0.0, f64::max) / spent.sum::<f64>().max(1.0)),
            survivable_waves: schedule.fatal_wave.map_or(waves.len() as f64, |wave| wave.saturating_sub(1).into()),
        }
    }
}
