//! Waves and groups that the designer locked or edited, which stay while the rest reroll.

use levelwright_core::{KindPin, NameVisitor, Problem};
use serde::{Deserialize, Serialize};

use super::params::MAX_WAVES;
use super::world::MAX_UNITS;
use super::{ArrivalGroup, Group, Schedule, Spawn, Wave, World};
use crate::composition::Pinned;
use crate::defaults::is_default;
use crate::formation::{Formation, SpawnOrder};
use crate::group::to_millisecond;
use crate::names::UNIT;

/// What the designer fixed in one wave. It is given either as spawns or as groups.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// The number of the wave, counting from 1. A pin beyond the last wave has no effect until there are more waves.
    pub wave: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spawns: Vec<Spawn>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// Whether the director spends what is left of the wave's budget. Otherwise the pin is the whole wave.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fill: bool,
}

impl KindPin for Pin {
    fn validate_all(pins: &mut [Self]) -> Result<(), Problem> {
        pins.sort_by_key(|pin| pin.wave);
        if let Some(pair) = pins.windows(2).find(|pair| pair[0].wave == pair[1].wave) {
            return Err(Problem::duplicate("pinned wave", pair[0].wave.to_string()));
        }
        pins.iter_mut().try_for_each(|Self { wave, spawns, groups, .. }| {
            if !(1..=MAX_WAVES as u32).contains(wave) {
                let allowed = format!("a whole number from 1 to {MAX_WAVES}");
                return Err(Problem::NotAllowed { key: "wave".to_owned(), found: wave.to_string(), allowed });
            }
            if !spawns.is_empty() && !groups.is_empty() {
                return Err(Problem::Invalid(format!(
                    "the pinned wave {wave} has both `spawns` and `groups`: give one of them"
                )));
            }
            groups.iter_mut().for_each(|group| group.pinned = false);
            Spawn::validate_all(spawns)
                .and(Group::validate_all(groups))
                .map_err(|problem| Problem::Invalid(format!("in the pinned wave {wave}: {problem}")))
        })
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        self.spawns.iter_mut().for_each(|spawn| visitor.visit(UNIT, &mut spawn.unit));
        self.groups.iter_mut().for_each(|group| visitor.visit(UNIT, &mut group.unit));
    }
}

impl Pin {
    /// Pins the whole of a wave as it is.
    pub fn of_wave(number: u32, wave: &Wave) -> Self {
        match wave.groups.is_empty() {
            true => Self::of_spawns(number, wave.spawns.clone()),
            false => Self::of_groups(number, wave.groups.clone()),
        }
    }

    pub fn of_spawns(wave: u32, spawns: Vec<Spawn>) -> Self {
        Self { wave, spawns, groups: Vec::new(), fill: false }
    }

    pub fn of_groups(wave: u32, groups: Vec<Group>) -> Self {
        let groups = groups.into_iter().map(|group| Group { pinned: false, ..group }).collect();
        Self { wave, spawns: Vec::new(), groups, fill: false }
    }

    /// Pins those of the groups that are marked as pinned, if any are, and leaves the rest to the director.
    pub fn of_marked(wave: u32, groups: &[Group]) -> Option<Self> {
        let marked: Vec<Group> = groups.iter().filter(|group| group.pinned).cloned().collect();
        (!marked.is_empty()).then(|| Self { fill: true, ..Self::of_groups(wave, marked) })
    }

    /// Follows the deletion of the lane with this number. What was on it moves to the first lane.
    pub fn leave_lane(&mut self, deleted: u32) {
        let lanes = self.spawns.iter_mut().map(|spawn| &mut spawn.lane);
        for lane in lanes.chain(self.groups.iter_mut().map(|group| &mut group.lane)) {
            *lane = if *lane == deleted { 1 } else { *lane - u32::from(*lane > deleted) };
        }
    }

    pub fn check(&self, world: &World) -> Result<(), Problem> {
        let of_spawns = self.spawns.iter().find_map(|spawn| spawn.resolve(world).err());
        let unknown = of_spawns.or_else(|| self.groups.iter().find_map(|group| group.resolve(world).err()));
        unknown.map_or(Ok(()), |problem| Err(Problem::Invalid(format!("in the pinned wave {}: {problem}", self.wave))))
    }

    /// Returns the pinned units, without those whose unit or lane the world lacks. A pin of spawns has no groups.
    pub fn formation(&self, world: &World) -> Formation {
        match self.groups.is_empty() {
            true => Formation { groups: Vec::new(), arrivals: Spawn::arrivals(&self.spawns, world) },
            false => Formation::of_groups(Group::resolved(&self.groups, world)),
        }
    }

    pub(crate) fn pinned(&self, world: &World) -> Pinned {
        Pinned { wave: self.wave, groups: self.formation(world).with_groups().groups, is_whole: !self.fill }
    }

    /// Returns `pins` with this wave's pin replaced by `pin`, or taken away if that is `None`.
    pub fn replaced(pins: &[Self], wave: u32, pin: Option<Self>) -> Vec<Self> {
        let mut pins: Vec<Self> = pins.iter().filter(|pin| pin.wave != wave).cloned().chain(pin).collect();
        pins.sort_by_key(|pin| pin.wave);
        pins
    }
}

impl Schedule {
    /// Returns a pin of the wave with this number, changed to have `count` of one unit.
    #[doc(hidden)]
    pub fn recounted(&self, number: u32, wave: &Wave, unit: usize, count: usize) -> Pin {
        let others = wave.spawns.iter().filter(|spawn| spawn.unit != self.units[unit].name).count();
        let count = count.min(MAX_UNITS.saturating_sub(others));
        match wave.groups.is_empty() {
            true => Pin::of_spawns(number, self.recounted_line(&wave.spawns, unit, count)),
            false => Pin::of_groups(number, self.recounted_groups(wave, unit, count as u32)),
        }
    }

    /// The unit's last group grows or shrinks. A unit that had none gets a group after all the others.
    fn recounted_groups(&self, wave: &Wave, unit: usize, count: u32) -> Vec<Group> {
        let (world, spacing) = (World::of(self), self.direction.spacing);
        let (mut groups, mut left) = (wave.arrival_groups(&world), count);
        let last = groups.iter().rposition(|group| group.unit == unit);
        for (index, group) in groups.iter_mut().enumerate().filter(|(_, group)| group.unit == unit) {
            group.count = if Some(index) == last { left } else { group.count.min(left) };
            left -= group.count;
        }
        let start = to_millisecond(wave.spawns.last().map_or(0.0, |last| last.time + spacing));
        groups.push(ArrivalGroup { unit, count: left, lane: 0, start, interval: spacing, pinned: false });
        groups.retain(|group| group.count > 0);
        Group::all(&groups, &world)
    }

    /// The other units keep their order and the gaps between them.
    fn recounted_line(&self, spawns: &[Spawn], unit: usize, count: usize) -> Vec<Spawn> {
        let (unit, spacing) = (&self.units[unit], self.direction.spacing);
        let ends = spawns.iter().skip(1).map(|next| Some(next.time)).chain([None]);
        // Each spawn is paired with the time until the next one.
        let mut queue: Vec<(Spawn, f64)> = spawns
            .iter()
            .zip(ends)
            .map(|(spawn, end)| (spawn.clone(), end.map_or(spacing, |end| end - spawn.time)))
            .collect();
        let mut own = 0;
        queue.retain(|(spawn, _)| {
            own += usize::from(spawn.unit == unit.name);
            spawn.unit != unit.name || own <= count
        });
        let goes_after = |(spawn, _): &(Spawn, f64)| {
            let cost = self.units.iter().find(|other| other.name == spawn.unit).map_or(0, |other| other.cost);
            if self.direction.order == SpawnOrder::Cheapest { cost > unit.cost } else { cost < unit.cost }
        };
        let after_own = queue.iter().rposition(|(spawn, _)| spawn.unit == unit.name).map(|last| last + 1);
        let index = after_own.or_else(|| queue.iter().position(goes_after)).unwrap_or(queue.len());
        let more = count.saturating_sub(own);
        queue.splice(
            index..index,
            std::iter::repeat_n((Spawn { unit: unit.name.clone(), time: 0.0, lane: 1 }, spacing), more),
        );
        let timed = queue.into_iter().scan(spawns.first().map_or(0.0, |first| first.time), |time, (spawn, gap)| {
            let spawn = Spawn { time: to_millisecond(*time), ..spawn };
            *time += gap;
            Some(spawn)
        });
        timed.collect()
    }
}
