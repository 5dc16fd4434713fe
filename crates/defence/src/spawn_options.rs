//! What the director can buy, and how it spends a budget when no rule of composition binds it.

use std::sync::Arc;

use levelwright_core::Hint;

use super::world::find_unit;
use super::{Subwave, Unit};

const MAX_MEMBERS: usize = 200;
/// The latest time of a subwave's member, in seconds.
const LATEST_MEMBER: f64 = 600.0;

/// A unit or a subwave, as the director buys it.
#[derive(Clone, Debug)]
pub struct SpawnOption {
    pub name: Arc<str>,
    pub cost: u32,
    /// The first wave in which this is for sale, or `None` if it never is. A boss is only ever demanded.
    pub unlock_wave: Option<u32>,
    /// The units that it spawns, sorted by time. An option that is for sale has at least one.
    pub members: Vec<Arrival>,
    /// What its members of each type cost by themselves.
    pub(crate) worth: Vec<Worth>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Worth {
    pub unit: usize,
    pub cost: u64,
}

/// A spawn whose unit is given by its index in the unit table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrival {
    pub unit: usize,
    /// The index of the lane.
    pub lane: usize,
    /// The time in seconds from the start of the wave or subwave.
    pub time: f64,
}

impl SpawnOption {
    pub(super) fn all(units: &[Unit], subwaves: &[Subwave], faults: &mut Vec<String>) -> Vec<Self> {
        let single = |(index, unit): (usize, &Unit)| Self {
            name: unit.name.clone(),
            cost: unit.cost,
            unlock_wave: unit.is_regular().then_some(unit.unlock_wave),
            members: vec![Arrival { unit: index, lane: 0, time: 0.0 }],
            worth: vec![Worth { unit: index, cost: unit.cost.into() }],
        };
        let group = |subwave: &Subwave| {
            let members = members_of(subwave, units)
                .map_err(|fault| faults.push(format!("in `subwaves.{}.members`: {fault}", subwave.name)))
                .unwrap_or_default();
            let worth_of = |unit: usize| {
                let count = members.iter().filter(|member| member.unit == unit).count() as u64;
                (count > 0).then(|| Worth { unit, cost: count * u64::from(units[unit].cost) })
            };
            let worth: Vec<Worth> = (0..units.len()).filter_map(worth_of).collect();
            Self {
                name: subwave.name.clone(),
                cost: ((worth.iter().map(|part| part.cost).sum::<u64>() as f64 * subwave.price).round() as u32).max(1),
                unlock_wave: (!members.is_empty()).then_some(subwave.unlock_wave),
                members,
                worth,
            }
        };
        units.iter().enumerate().map(single).chain(subwaves.iter().map(group)).collect()
    }

    /// Returns the option's cost, if it is for sale in this wave.
    pub fn price_in(&self, wave: u32) -> Option<u32> {
        self.unlock_wave.filter(|&first| first <= wave).map(|_| self.cost)
    }
}

/// One entry among a subwave's members, as it was typed: `2 support at 1.5`.
pub(super) struct Member<'a> {
    count: usize,
    /// The unit's name, which must be a slice of the parsed text because renaming uses its offset.
    pub name: &'a str,
    time: Option<&'a str>,
}

impl<'a> Member<'a> {
    /// Parses a list of members. Text that `is_name` accepts is a unit's name, even if it looks like a count or a time.
    pub fn all_in(text: &'a str, is_name: impl Fn(&str) -> bool) -> impl Iterator<Item = Self> {
        text.split([',', ';']).map(str::trim).filter(|entry| !entry.is_empty()).map(move |entry| {
            let timed = entry.to_ascii_lowercase().rfind(" at ").filter(|_| !is_name(entry));
            let time = timed.map(|at| entry[at + " at ".len()..].trim_end_matches(['s', 'S']).trim());
            let name = &entry[..timed.unwrap_or(entry.len())];
            let counted = name.split_once(' ').filter(|_| !is_name(name));
            let counted =
                counted.and_then(|(count, rest)| Some((count.trim_end_matches(['x', '×']).parse().ok()?, rest)));
            let (count, name) = counted.unwrap_or((1, name));
            Self { count, name: name.trim(), time }
        })
    }
}

/// Parses a subwave's members, such as `tank, 2 support at 1.5`.
fn members_of(subwave: &Subwave, units: &[Unit]) -> Result<Vec<Arrival>, String> {
    if find_unit(units, &subwave.name).is_ok() {
        return Err("a unit has this name too; give the subwave another".to_owned());
    }
    let (mut members, mut time) = (Vec::new(), 0.0);
    for Member { count, name, time: given } in Member::all_in(&subwave.members, |name| find_unit(units, name).is_ok()) {
        if let Some(given) = given {
            let seconds = given.parse().ok().filter(|seconds| (0.0..=LATEST_MEMBER).contains(seconds));
            time = seconds.ok_or_else(|| format!("the time `{given}` must be from 0 to {LATEST_MEMBER} seconds"))?;
        }
        let unit = find_unit(units, name).map_err(|_| {
            let hint = Hint::new(name, units.iter().map(|unit| &*unit.name));
            format!("it needs the unit `{name}`, which the table `units` lacks, so add that unit or name another{hint}")
        })?;
        if units[unit].boss {
            return Err(format!("`{name}` is a boss, which comes only by `boss_every` or in a pinned wave"));
        }
        if count > MAX_MEMBERS - members.len() {
            return Err(format!("it is past the limit of {MAX_MEMBERS} members"));
        }
        for _ in 0..count {
            members.push(Arrival { unit, lane: 0, time });
            time += subwave.spacing;
        }
    }
    members.sort_by(|a, b| a.time.total_cmp(&b.time));
    if members.is_empty() {
        Err("it has no members; write them as in `tank, 2 support`".to_owned())
    } else {
        Ok(members)
    }
}

/// Returns how many of each option a budget buys. One with no price is not for sale. Each gets what its share of the
/// priorities pays for, and the rest is spent in order of priority. Priorities that are all zero count as equal.
pub(crate) fn allocate(budget: u32, prices: &[Option<u32>], priorities: &[f32]) -> Vec<u32> {
    let for_sale = || prices.iter().enumerate().filter_map(|(index, price)| Some((index, (*price)?)));
    let total: f64 = for_sale().map(|(index, _)| f64::from(priorities[index])).sum();
    let share =
        |index: usize| if total > 0.0 { f64::from(priorities[index]) / total } else { 1.0 / for_sale().count() as f64 };
    let (mut counts, mut left) = (vec![0; prices.len()], budget);
    for (index, price) in for_sale() {
        // A third of nine must pay for three, whatever the rounding.
        counts[index] = ((f64::from(budget) * share(index) / f64::from(price) + 1e-9) as u32).min(left / price);
        left -= counts[index] * price;
    }
    // An option that is too expensive now can never fit again, so this loop goes down the priorities.
    while let Some((index, price)) =
        for_sale().filter(|&(_, price)| price <= left).min_by(|a, b| priorities[b.0].total_cmp(&priorities[a.0]))
    {
        counts[index] += left / price;
        left %= price;
    }
    counts
}
