//! A schedule of waves, as games and files see it.

use std::collections::BTreeSet;
use std::sync::Arc;

use levelwright_core::{LevelContent, NameVisitor, PatchedFields, Problem, Table};
use serde::{Deserialize, Serialize};

use super::params::{Direction, MAX_WAVES};
use super::world::MAX_UNITS;
use super::{Lane, Layout, Objective, Rules, Subwave, Tower, Unit, Upgrade, World, names};
use crate::spawn_options::Arrival;

/// The latest time of a spawn, in seconds from the start of its wave.
const LATEST_SPAWN: f64 = 1e6;

/// The waves of a tower-defence game, with the tables, lane and rules that they were simulated under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Schedule {
    /// The waves, in the order in which they are played.
    pub waves: Vec<Wave>,
    /// The wave, counting from 1, by which every bot defender had lost. It is `None` if a bot survived every wave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fatal_wave: Option<u32>,
    /// The unit table.
    pub units: Vec<Unit>,
    /// The subwave table. A wave's spawns list the members of a subwave one by one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) subwaves: Vec<Subwave>,
    /// The tower table.
    pub towers: Vec<Tower>,
    /// The upgrade table.
    pub upgrades: Vec<Upgrade>,
    /// The path and the tower slots.
    pub lane: Lane,
    /// The rules for lives, money and time.
    pub rules: Rules,
    /// The director's settings, with which it answers a player's towers as it answered the reference defender's.
    pub(crate) direction: Direction,
}

/// One wave of attacking units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Wave {
    /// The amount that the director could spend. A pinned wave may cost more.
    pub budget: u32,
    /// The percentage of the lane that the wave should cover, or of the lives that should be lost by its end, as the
    /// [objective](Schedule::objective) says. For the hardest waves it is 100.
    pub target: f64,
    /// The result of the director's own simulation, in the same terms as `target`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub predicted: Option<f64>,
    /// The lowest and highest results of the director's proposals, if the target was out of their reach.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub in_reach: Option<[f64; 2]>,
    /// Whether the designer locked or edited this wave.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[doc(hidden)]
    pub pinned: bool,
    /// The units that enter the lane, sorted by time.
    pub spawns: Vec<Spawn>,
    /// The wave's result against the reference defender, which is a bot. Every wave of a schedule has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reference: Option<Outcome>,
}

/// A unit that enters the lane.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Spawn {
    /// The name of a [`Unit`].
    pub unit: Arc<str>,
    /// The time at which the unit enters, in seconds from the start of its wave.
    pub time: f64,
}

/// A wave's result against the reference defender, with other random rolls than the director's own simulation had.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    /// The mean percentage of the lane that the wave's spawns covered.
    pub completion: f64,
    /// The number of units that reached the exit.
    pub leaks: u32,
    /// The money that the defender earned in the wave.
    pub earned: u32,
    /// The money that the defender had after the wave.
    pub money: u32,
    /// The towers that the defender built or upgraded just before the wave.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub builds: Vec<Placed>,
}

/// A tower in a slot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Placed {
    /// An index into [`Lane::slots`].
    pub slot: usize,
    /// The name of a [`Tower`].
    pub tower: Arc<str>,
    /// The number of upgrades that the tower has had.
    #[serde(default)]
    pub upgrades: usize,
}

impl Spawn {
    #[doc(hidden)]
    pub fn all(arrivals: &[Arrival], world: &World) -> Vec<Self> {
        arrivals
            .iter()
            .map(|arrival| Self { unit: world.units[arrival.unit].name.clone(), time: arrival.time })
            .collect()
    }

    /// Converts spawns to arrivals, and leaves out those whose unit the world lacks.
    #[doc(hidden)]
    pub fn arrivals(spawns: &[Self], world: &World) -> Vec<Arrival> {
        spawns
            .iter()
            .filter_map(|spawn| Some(Arrival { unit: world.find_unit(&spawn.unit).ok()?, time: spawn.time }))
            .collect()
    }

    /// Sorts the spawns by time. It is an error if there are too many, or if a time is out of range.
    pub(super) fn validate_all(spawns: &mut [Self]) -> Result<(), Problem> {
        if spawns.len() > MAX_UNITS {
            return Err(Problem::Invalid(format!("it is past the limit of {MAX_UNITS} units")));
        }
        if let Some(wrong) = spawns.iter().find(|spawn| !(0.0..=LATEST_SPAWN).contains(&spawn.time)) {
            let allowed = format!("a number from 0 to {LATEST_SPAWN}");
            return Err(Problem::NotAllowed { key: "time".to_owned(), found: wrong.time.to_string(), allowed });
        }
        spawns.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(())
    }
}

impl Wave {
    #[doc(hidden)]
    pub fn outcome(&self) -> &Outcome {
        static NONE: Outcome = Outcome { completion: 0.0, leaks: 0, earned: 0, money: 0, builds: Vec::new() };
        self.reference.as_ref().unwrap_or(&NONE)
    }

    /// Returns how many of each of `units` the wave has.
    #[doc(hidden)]
    pub fn counts(&self, units: &[Unit]) -> Vec<u32> {
        units.iter().map(|unit| self.spawns.iter().filter(|spawn| spawn.unit == unit.name).count() as u32).collect()
    }

    /// Returns what the wave spends on each of `units`.
    #[doc(hidden)]
    pub fn spending(&self, units: &[Unit]) -> Vec<f64> {
        self.counts(units).into_iter().zip(units).map(|(count, unit)| f64::from(count) * f64::from(unit.cost)).collect()
    }

    fn validate(&mut self, world: &World) -> Result<(), Problem> {
        Spawn::validate_all(&mut self.spawns)?;
        for spawn in &mut self.spawns {
            spawn.unit = world.units[world.find_unit(&spawn.unit)?].name.clone();
        }
        let mut layout = Layout::empty(world);
        let mut figures = self.predicted.into_iter().chain(self.in_reach.into_iter().flatten());
        if !(self.outcome().builds.iter().all(|placed| layout.put(placed, world).is_ok())
            && self.outcome().completion.is_finite()
            && figures.all(f64::is_finite))
        {
            (self.reference, self.predicted, self.in_reach) = (None, None, None);
        }
        match self.target.is_finite() && self.budget <= world.most_budget() {
            true => Ok(()),
            false => Err(Problem::Invalid(format!(
                "its target must be finite, and its budget at most {}",
                world.most_budget()
            ))),
        }
    }
}

impl Schedule {
    /// Returns what the schedule's waves are meant to do.
    pub fn objective(&self) -> Objective {
        self.direction.objective
    }

    /// Returns the reference defender's towers during the wave at `index`.
    #[doc(hidden)]
    pub fn layout_at(&self, index: usize, world: &World) -> Layout {
        Layout::of(self.waves.iter().take(index + 1).flat_map(|wave| &wave.outcome().builds), world)
    }

    /// Returns the lives that the reference defender lost before the wave at `index`.
    #[doc(hidden)]
    pub fn lives_lost_before(&self, index: usize) -> u32 {
        self.waves.iter().take(index).fold(0, |lost, wave| lost.saturating_add(wave.outcome().leaks))
    }

    /// Returns each wave's result against the reference defender, in the same terms as its target.
    #[doc(hidden)]
    pub fn readings(&self) -> impl Iterator<Item = f64> {
        self.waves.iter().scan(0.0, |lost, wave| {
            *lost += f64::from(wave.outcome().leaks);
            let is_lives = self.objective() == Objective::Lives;
            Some(if is_lives { 100.0 * *lost / f64::from(self.rules.lives) } else { wave.outcome().completion })
        })
    }

    fn validate_tables(&self) -> Result<(), Problem> {
        let names = |what: &'static str, names: Vec<&str>| {
            let mut seen = BTreeSet::new();
            match names.iter().find(|name| !seen.insert(name.to_lowercase())) {
                Some(name) => Err(Problem::duplicate(what, *name)),
                None if (1..=Table::MAX_ROWS).contains(&names.len()) => Ok(()),
                None => Err(Problem::Invalid(format!("`{what}s` must have from 1 to {} rows", Table::MAX_ROWS))),
            }
        };
        names("unit", self.units.iter().map(|unit| &*unit.name).collect())?;
        names("tower", self.towers.iter().map(|tower| &*tower.name).collect())?;
        self.units.iter().try_for_each(Unit::validate)?;
        self.subwaves.iter().try_for_each(Subwave::validate)?;
        self.towers.iter().try_for_each(Tower::validate)?;
        self.upgrades.iter().try_for_each(Upgrade::validate)?;
        self.lane.validate().and(self.rules.validate()).and(self.direction.validate())
    }
}

impl LevelContent for Schedule {
    const PATCHED_FIELDS: PatchedFields =
        PatchedFields { by_value: &["units", "towers", "subwaves", "rules", "upgrades"], whole: &[] };

    fn validate(mut self) -> Result<Self, Problem> {
        self.validate_tables()?;
        if !(1..=MAX_WAVES).contains(&self.waves.len()) {
            return Err(Problem::Invalid(format!("`waves` must have from 1 to {MAX_WAVES} waves")));
        }
        let world = World::of(&self);
        self.lane = world.lane.clone();
        for (number, wave) in (1..).zip(&mut self.waves) {
            wave.validate(&world).map_err(|problem| Problem::Invalid(format!("in wave {number}: {problem}")))?;
        }
        Ok(self)
    }

    fn needs_derive(&self) -> bool {
        self.waves.iter().any(|wave| wave.reference.is_none())
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        names::visit_schedule(self, visitor);
    }

    fn faults(&self) -> Vec<String> {
        World::of(self).faults.clone()
    }
}
