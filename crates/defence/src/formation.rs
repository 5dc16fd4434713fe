//! When, and on which lane, the units that the director bought set out.

use levelwright_core::choices;

use crate::composition::Brief;
use crate::group::to_millisecond;
use crate::spawn_options::{Arrival, SpawnOption};
use crate::{ArrivalGroup, Direction, World};

/// A group follows the one before it on its lane after this many spacings.
const PAUSE: f64 = 2.0;
/// However dear a unit is, its group's interval is at most this many spacings.
const WIDEST_INTERVAL: f64 = 4.0;
/// A group is divided among lanes when it has more than this many times one lane's even share of the wave.
const LANE_OVERLOAD: f64 = 1.2;

choices! {
    pub(crate) enum SpawnOrder {
        Dearest = "dearest",
        Cheapest = "cheapest",
        Mixed = "mixed",
    }
}

choices! {
    #[derive(Default)]
    pub enum Timing {
        #[default]
        Line = "line",
        Groups = "groups",
    }
}

/// A wave's units with their times and lanes.
#[derive(Clone, Debug, Default)]
pub struct Formation {
    /// This is empty for a plain line of units on the only lane.
    pub groups: Vec<ArrivalGroup>,
    pub arrivals: Vec<Arrival>,
}

impl Formation {
    /// Sends `counts` of each spawn option beside the pinned groups. `stretch` multiplies the designer's spacing.
    pub(crate) fn of(counts: &[u32], brief: &Brief, direction: &Direction, stretch: f64) -> Self {
        let (world, spacing) = (&*brief.world, direction.spacing * brief.spacing * stretch);
        let mut groups = match direction.timing {
            Timing::Groups => Marshal::new(brief, direction.order, spacing).groups(counts),
            Timing::Line => {
                let arrivals = line_up(&world.spawn_options, counts, direction.order, spacing, world.lane_count());
                if brief.pinned.is_empty() && world.lane_count() == 1 {
                    return Self { groups: Vec::new(), arrivals };
                }
                ArrivalGroup::covering(&arrivals)
            }
        };
        groups.extend(&brief.pinned);
        Self::of_groups(groups)
    }

    pub(crate) fn of_groups(mut groups: Vec<ArrivalGroup>) -> Self {
        groups.sort_by(|a, b| a.start.total_cmp(&b.start));
        Self { arrivals: ArrivalGroup::arrivals(&groups), groups }
    }

    /// Works out the groups of a formation that has none.
    #[must_use]
    pub fn with_groups(self) -> Self {
        if self.groups.is_empty() { Self { groups: ArrivalGroup::covering(&self.arrivals), ..self } } else { self }
    }
}

fn in_order(options: &[SpawnOption], counts: &[u32], order: SpawnOrder) -> Vec<usize> {
    let mut bought: Vec<usize> = (0..options.len()).filter(|&option| counts[option] > 0).collect();
    bought.sort_by_key(|&option| i64::from(options[option].cost) * if order == SpawnOrder::Cheapest { 1 } else { -1 });
    bought
}

/// Each purchase sets out `spacing` seconds after the last member of the one before it. The lanes take turns.
pub(crate) fn line_up(
    options: &[SpawnOption],
    counts: &[u32],
    order: SpawnOrder,
    spacing: f64,
    lanes: usize,
) -> Vec<Arrival> {
    let bought = in_order(options, counts, order).into_iter();
    let mut queue: Vec<(usize, u32)> =
        bought.flat_map(|option| (0..counts[option]).map(move |nth| (option, nth))).collect();
    if order == SpawnOrder::Mixed {
        let position = |&(option, nth): &(usize, u32)| (f64::from(nth) + 0.5) / f64::from(counts[option]);
        queue.sort_by(|a, b| position(a).total_cmp(&position(b)));
    }
    let (mut arrivals, mut start) = (Vec::with_capacity(queue.len()), 0.0);
    for ((option, _), lane) in queue.into_iter().zip((0..lanes).cycle()) {
        let members = &options[option].members;
        arrivals.extend(members.iter().map(|member| Arrival {
            unit: member.unit,
            lane,
            time: to_millisecond(start + member.time),
        }));
        start += members.last().map_or(0.0, |last| last.time) + spacing;
    }
    arrivals
}

/// Forms groups: cheap units come thick and dear ones apart, escorts walk with others, and a new unit comes last.
struct Marshal<'a> {
    world: &'a World,
    brief: &'a Brief,
    order: SpawnOrder,
    spacing: f64,
    /// The cost of what has been sent down each lane.
    loads: Vec<u64>,
    /// The time at which each lane's next group starts.
    clocks: Vec<f64>,
    groups: Vec<ArrivalGroup>,
}

impl<'a> Marshal<'a> {
    fn new(brief: &'a Brief, order: SpawnOrder, spacing: f64) -> Self {
        let world = &*brief.world;
        let mut loads = vec![0; world.lane_count()];
        brief.pinned.iter().for_each(|group| loads[group.lane] += group.cost(world));
        Self { world, brief, order, spacing, clocks: vec![0.0; loads.len()], loads, groups: Vec::new() }
    }

    fn groups(mut self, counts: &[u32]) -> Vec<ArrivalGroup> {
        let (world, debut) = (self.world, self.brief.debut());
        let cost = |option: usize| f64::from(counts[option]) * f64::from(world.spawn_options[option].cost);
        let even_load = (0..counts.len()).map(cost).sum::<f64>() / world.lane_count() as f64;
        let is_boss = |option: usize| world.units.get(option).is_some_and(|unit| unit.boss);
        let is_escort = |option: usize| world.units.get(option).is_some_and(|unit| unit.is_escort() && !unit.boss);
        let mut bought = in_order(&world.spawn_options, counts, self.order);
        bought.sort_by_key(|&option| (is_escort(option), Some(option) == debut || is_boss(option)));
        for option in bought {
            let count = counts[option];
            if option >= world.units.len() {
                (0..count).for_each(|_| self.send_subwave(&world.spawn_options[option]));
            } else if !(is_escort(option) && self.send_escort(option, count)) {
                let parts = ((cost(option) / (LANE_OVERLOAD * even_load)).ceil() as u32).clamp(1, count);
                let waits = Some(option) == debut || is_boss(option);
                (0..parts).for_each(|part| self.send(option, (count + parts - 1 - part) / parts, waits));
            }
        }
        self.groups
    }

    /// The lane that takes the first group changes from wave to wave.
    fn emptiest_lane(&self) -> usize {
        let lanes = self.loads.len();
        let turns = (0..lanes).map(|nth| (nth + (self.brief.wave as usize).saturating_sub(1)) % lanes);
        turns.min_by_key(|&lane| self.loads[lane]).expect("there is a lane")
    }

    fn interval(&self, unit: usize) -> f64 {
        let ratio = f64::from(self.world.units[unit].cost) / f64::from(self.world.cheapest_cost().unwrap_or(1));
        to_twentieths(self.spacing * ratio.sqrt().clamp(1.0, WIDEST_INTERVAL))
    }

    /// In mixed order a lane's groups run side by side, unless one `waits` for the others.
    fn send(&mut self, unit: usize, count: u32, waits: bool) {
        let (lane, interval) = (self.emptiest_lane(), self.interval(unit));
        let earlier = self.groups.iter().filter(|group| group.lane == lane).count();
        let start = if self.order == SpawnOrder::Mixed && !waits {
            earlier as f64 * self.spacing / 2.0
        } else {
            self.clocks[lane]
        };
        self.add(ArrivalGroup { unit, count, lane, start: to_twentieths(start), interval, pinned: false });
    }

    /// Spreads escorts through the costliest group, and returns whether there was one.
    fn send_escort(&mut self, unit: usize, count: u32) -> bool {
        let others =
            self.groups.iter().chain(&self.brief.pinned).filter(|group| !self.world.units[group.unit].is_escort());
        let Some(&escorted) = others.max_by_key(|group| group.cost(self.world)) else { return false };
        let spread = (escorted.end() - escorted.start) / f64::from(count);
        let interval = to_twentieths(spread.max(self.spacing));
        let start = to_twentieths(escorted.start + interval.min(escorted.interval) / 2.0);
        self.add(ArrivalGroup { unit, count, lane: escorted.lane, start, interval, pinned: false });
        true
    }

    fn send_subwave(&mut self, subwave: &SpawnOption) {
        let lane = self.emptiest_lane();
        let start = to_twentieths(self.clocks[lane]);
        for group in ArrivalGroup::covering(&subwave.members) {
            self.add(ArrivalGroup { lane, start: to_millisecond(start + group.start), ..group });
        }
    }

    fn add(&mut self, group: ArrivalGroup) {
        self.loads[group.lane] += group.cost(self.world);
        self.clocks[group.lane] = self.clocks[group.lane].max(group.end() + PAUSE * self.spacing);
        self.groups.push(group);
    }
}

/// Rounds to a time that a designer would type. One that is too short for that keeps its milliseconds.
fn to_twentieths(seconds: f64) -> f64 {
    if seconds < 0.1 { to_millisecond(seconds) } else { (seconds * 20.0).round() / 20.0 }
}
