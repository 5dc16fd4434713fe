//! The metrics of a schedule.

use levelwright_core::metrics;

use super::{Schedule, to_hundredths};
use crate::composition::Variety;

/// The first waves have few units to choose from, so the measures of monotony leave them out.
const OPENING_WAVES: usize = 5;
/// A wave that spends more than this percentage on one unit counts as a wave of one unit.
const ONE_UNIT: f64 = 70.0;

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
        /// The share of the waves past the fifth that spend over 70% on one unit.
        one_unit_waves: ("One-unit waves", "%"),
        /// The most waves in a row, past the fifth, in which the same unit gets most of the spending.
        longest_lead: ("Longest lead", "waves"),
        /// The share of the spending past the fifth wave that goes to the buyable unit which gets least.
        least_unit_share: ("Least unit's share", "%"),
        /// The share of its earnings that the reference defender has left after the last wave.
        unspent_share: ("Unspent money", "%"),
    }
}

impl Measures {
    pub fn of(schedule: &Schedule) -> Self {
        let waves = &schedule.waves;
        let mean = |sum: f64| to_hundredths(sum / waves.len() as f64);
        let completions = || waves.iter().map(|wave| wave.outcome().completion);
        let variety = Variety::of(schedule);
        let (unit_variety, top_share) =
            (variety.mean_types(), (0..schedule.units.len()).map(|unit| variety.share(unit)).fold(0.0, f64::max));
        let later = variety.after(OPENING_WAVES);
        let for_sale = schedule.units.iter().enumerate().filter(|(_, unit)| unit.buyable);
        Self {
            mean_completion: mean(completions().sum()),
            curve_error: mean(
                schedule.readings().zip(waves).map(|(reading, wave)| (reading - wave.target).abs()).sum(),
            ),
            leaks: waves.iter().map(|wave| f64::from(wave.outcome().leaks)).sum(),
            unit_variety: to_hundredths(unit_variety),
            peak_wave_completion: completions().fold(0.0, f64::max),
            total_units: waves.iter().map(|wave| wave.spawns.len()).sum::<usize>() as f64,
            top_unit_share: to_hundredths(top_share),
            survivable_waves: schedule.fatal_wave.map_or(waves.len() as f64, |wave| wave.saturating_sub(1).into()),
            one_unit_waves: to_hundredths(later.waves_over(ONE_UNIT)),
            longest_lead: later.longest_lead().into(),
            least_unit_share: to_hundredths(
                for_sale.map(|(unit, _)| later.share(unit)).reduce(f64::min).unwrap_or(0.0),
            ),
            unspent_share: to_hundredths(schedule.unspent_share()),
        }
    }
}
