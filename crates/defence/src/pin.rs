//! Waves that the designer locked or edited, which stay while the rest reroll.

use levelwright_core::{KindPin, NameVisitor, Problem};
use serde::{Deserialize, Serialize};

use super::params::MAX_WAVES;
use super::world::MAX_UNITS;
use super::{Schedule, Spawn, Wave, WaveRequest, World};
use crate::names::UNIT;
use crate::spawn_options::{SpawnOrder, to_millisecond};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// The number of the wave, counting from 1. A pin beyond the last wave has no effect until there are more waves.
    pub wave: u32,
    pub spawns: Vec<Spawn>,
}

impl KindPin for Pin {
    fn validate_all(pins: &mut [Self]) -> Result<(), Problem> {
        pins.sort_by_key(|pin| pin.wave);
        if let Some(pair) = pins.windows(2).find(|pair| pair[0].wave == pair[1].wave) {
            return Err(Problem::duplicate("pinned wave", pair[0].wave.to_string()));
        }
        pins.iter_mut().try_for_each(|Self { wave, spawns }| {
            if !(1..=MAX_WAVES as u32).contains(wave) {
                let allowed = format!("a whole number from 1 to {MAX_WAVES}");
                return Err(Problem::NotAllowed { key: "wave".to_owned(), found: wave.to_string(), allowed });
            }
            Spawn::validate_all(spawns)
                .map_err(|problem| Problem::Invalid(format!("in the pinned wave {wave}: {problem}")))
        })
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        self.spawns.iter_mut().for_each(|spawn| visitor.visit(UNIT, &mut spawn.unit));
    }
}

impl Pin {
    pub fn check(&self, world: &World) -> Result<(), Problem> {
        let unknown = self.spawns.iter().find_map(|spawn| world.find_unit(&spawn.unit).err());
        unknown.map_or(Ok(()), |problem| Err(Problem::Invalid(format!("in the pinned wave {}: {problem}", self.wave))))
    }

    /// Makes the pinned wave. It keeps only the units that the tables have, spelt as the tables spell them.
    pub fn to_wave(&self, WaveRequest { budget, target, .. }: WaveRequest, world: &World) -> Wave {
        let spawns = Spawn::all(&Spawn::arrivals(&self.spawns, world), world);
        Wave { budget, target, predicted: None, in_reach: None, pinned: true, spawns, reference: None }
    }

    /// Returns `pins` with this wave pinned to `spawns`, or unpinned if that is `None`.
    pub fn replaced(pins: &[Self], wave: u32, spawns: Option<Vec<Spawn>>) -> Vec<Self> {
        let others = pins.iter().filter(|pin| pin.wave != wave).cloned();
        let mut pins: Vec<Self> = others.chain(spawns.map(|spawns| Self { wave, spawns })).collect();
        pins.sort_by_key(|pin| pin.wave);
        pins
    }
}

impl Schedule {
    /// Returns `spawns` with `count` of one unit. The other units keep their order and the gaps between them.
    #[doc(hidden)]
    pub fn recounted(&self, spawns: &[Spawn], unit: usize, count: usize) -> Vec<Spawn> {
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
        let more = count.saturating_sub(own).min(MAX_UNITS.saturating_sub(queue.len()));
        queue.splice(index..index, std::iter::repeat_n((Spawn { unit: unit.name.clone(), time: 0.0 }, spacing), more));
        let timed = queue.into_iter().scan(spawns.first().map_or(0.0, |first| first.time), |time, (spawn, gap)| {
            let spawn = Spawn { time: to_millisecond(*time), ..spawn };
            *time += gap;
            Some(spawn)
        });
        timed.collect()
    }
}
