//! Groups: units of one type that enter one lane at a steady interval.

use std::collections::BTreeMap;
use std::sync::Arc;

use levelwright_core::Problem;
use serde::{Deserialize, Serialize};

use crate::World;
use crate::defaults::{is_default, one};
use crate::spawn_options::Arrival;
use crate::wave::LATEST_SPAWN;
use crate::world::MAX_UNITS;

/// Times are rounded to the millisecond, so two that differ by this many seconds or less count as the same.
const ROUNDING: f64 = 0.0015;

/// Units of one type that enter one lane at a steady interval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Group {
    /// The name of a [`Unit`](crate::Unit).
    pub unit: Arc<str>,
    /// The number of units.
    pub count: u32,
    /// The number of the lane, counting from 1.
    #[serde(default = "one::<u32>")]
    pub lane: u32,
    /// The time at which the first unit enters, in seconds from the start of the wave.
    #[serde(default)]
    pub start: f64,
    /// The seconds between one unit and the next.
    #[serde(default = "one::<f64>")]
    pub interval: f64,
    /// Whether the designer pinned this group, in a wave whose other groups the director chose.
    #[serde(default, skip_serializing_if = "is_default")]
    #[doc(hidden)]
    pub pinned: bool,
}

/// A group whose unit and lane are given by their indices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArrivalGroup {
    pub unit: usize,
    pub count: u32,
    pub lane: usize,
    pub start: f64,
    pub interval: f64,
    pub pinned: bool,
}

impl Group {
    #[doc(hidden)]
    pub fn all(groups: &[ArrivalGroup], world: &World) -> Vec<Self> {
        let named = |&ArrivalGroup { unit, count, lane, start, interval, pinned }: &ArrivalGroup| Self {
            unit: world.units[unit].name.clone(),
            count,
            lane: lane as u32 + 1,
            start,
            interval,
            pinned,
        };
        groups.iter().map(named).collect()
    }

    /// Resolves the groups, and leaves out those whose unit or lane the world lacks.
    #[doc(hidden)]
    pub fn resolved(groups: &[Self], world: &World) -> Vec<ArrivalGroup> {
        groups.iter().filter_map(|group| group.resolve(world).ok()).collect()
    }

    pub(crate) fn resolve(&self, world: &World) -> Result<ArrivalGroup, Problem> {
        let Self { count, start, interval, pinned, .. } = *self;
        let (unit, lane) = (world.find_unit(&self.unit)?, world.find_lane(self.lane)?);
        Ok(ArrivalGroup { unit, count, lane, start, interval, pinned })
    }

    /// It is an error if the groups have too many units, or if a count or a time is out of range.
    pub(crate) fn validate_all(groups: &[Self]) -> Result<(), Problem> {
        if groups.iter().map(|group| u64::from(group.count)).sum::<u64>() > MAX_UNITS as u64 {
            return Err(Problem::Invalid(format!("it is past the limit of {MAX_UNITS} units")));
        }
        let refuse = |key: &str, found: f64, allowed: String| {
            Err(Problem::NotAllowed { key: key.to_owned(), found: found.to_string(), allowed })
        };
        for &Self { count, start, interval, ref unit, .. } in groups {
            if count == 0 {
                return refuse("count", 0.0, format!("a whole number from 1 to {MAX_UNITS}"));
            }
            for (key, seconds) in [("start", start), ("interval", interval)] {
                if !(0.0..=LATEST_SPAWN).contains(&seconds) {
                    return refuse(key, seconds, format!("a number from 0 to {LATEST_SPAWN}"));
                }
            }
            if start + interval * f64::from(count - 1) > LATEST_SPAWN {
                return Err(Problem::Invalid(format!(
                    "the group of `{unit}` ends past the limit of {LATEST_SPAWN} seconds"
                )));
            }
        }
        Ok(())
    }
}

impl ArrivalGroup {
    /// Returns the time at which the unit at index `nth` enters.
    pub fn time_of(&self, nth: u32) -> f64 {
        to_millisecond(self.start + self.interval * f64::from(nth))
    }

    /// Returns the time at which the last unit enters.
    pub fn end(&self) -> f64 {
        self.time_of(self.count.saturating_sub(1))
    }

    pub fn cost(&self, world: &World) -> u64 {
        u64::from(self.count) * u64::from(world.units[self.unit].cost)
    }

    /// Returns the units of all the groups, sorted by time.
    pub fn arrivals(groups: &[Self]) -> Vec<Arrival> {
        let mut arrivals = Vec::with_capacity(groups.iter().map(|group| group.count as usize).sum());
        for group @ &Self { unit, lane, .. } in groups {
            arrivals.extend((0..group.count).map(|nth| Arrival { unit, lane, time: group.time_of(nth) }));
        }
        arrivals.sort_by(|a, b| a.time.total_cmp(&b.time));
        arrivals
    }

    /// Returns groups that give these arrivals, in the order of their starts. `arrivals` must be sorted by time.
    pub fn covering(arrivals: &[Arrival]) -> Vec<Self> {
        let mut groups = Vec::new();
        for ([unit, lane], times) in times_by_unit_and_lane(arrivals) {
            let mut rest = &times[..];
            while let Some(&start) = rest.first() {
                let gap = rest.get(1).map_or(1.0, |second| second - start);
                let count = 1 + rest.windows(2).take_while(|pair| (pair[1] - pair[0] - gap).abs() <= ROUNDING).count();
                let mean_gap = if count > 1 { (rest[count - 1] - start) / (count - 1) as f64 } else { gap };
                let group =
                    Self { unit, count: 0, lane, start, interval: (mean_gap * 1e7).round() / 1e7, pinned: false };
                let fits =
                    (0..).zip(&rest[..count]).take_while(|&(nth, time)| (group.time_of(nth) - time).abs() <= ROUNDING);
                let count = fits.count().max(1);
                groups.push(Self { count: count as u32, ..group });
                rest = &rest[count..];
            }
        }
        groups.sort_by(|a, b| a.start.total_cmp(&b.start));
        groups
    }

    /// Whether the groups give these arrivals, apart from rounding.
    pub(crate) fn give(groups: &[Self], arrivals: &[Arrival]) -> bool {
        let [own, given] = [&Self::arrivals(groups), arrivals].map(times_by_unit_and_lane);
        let agree = |(own, given): (&Vec<f64>, &Vec<f64>)| {
            own.len() == given.len() && own.iter().zip(given).all(|(own, given)| (own - given).abs() <= ROUNDING)
        };
        own.keys().eq(given.keys()) && own.values().zip(given.values()).all(agree)
    }
}

fn times_by_unit_and_lane(arrivals: &[Arrival]) -> BTreeMap<[usize; 2], Vec<f64>> {
    let mut times: BTreeMap<[usize; 2], Vec<f64>> = BTreeMap::new();
    arrivals.iter().for_each(|arrival| times.entry([arrival.unit, arrival.lane]).or_default().push(arrival.time));
    times
}

pub(crate) fn to_millisecond(seconds: f64) -> f64 {
    (seconds * 1000.0 + 0.5) as u64 as f64 / 1000.0
}
