//! A schedule of waves, as games and files see it.

use std::collections::BTreeSet;
use std::sync::Arc;

use levelwright_core::{LevelContent, NameVisitor, PatchedFields, Problem, Table};
use serde::{Deserialize, Serialize};

use super::params::{Direction, MOST_WAVES};
use super::world::MOST_UNITS;
use super::{Lane, Layout, Objective, Rules, Subwave, Tower, Unit, Upgrade, World, names};
use crate::spawn_options::Arrival;

/// In seconds.
const LATEST_SPAWN: f64 = 1e6;

/// The waves of a tower-defence game, with all that they were simulated under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Schedule {
    /// First to last.
    pub waves: Vec<Wave>,
    /// The wave, counting from 1, by which every bot defender had lost. `None` if one survived them all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fatal_wave: Option<u32>,
    /// The unit table.
    pub units: Vec<Unit>,
    /// The subwave table. A wave's spawns list their members one by one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) subwaves: Vec<Subwave>,
    /// The tower table.
    pub towers: Vec<Tower>,
    /// The upgrade table.
    pub upgrades: Vec<Upgrade>,
    /// The path and the tower slots.
    pub lane: Lane,
    /// Lives, money and time.
    pub rules: Rules,
    /// So that the director can answer a player's towers as it answered the reference defender's.
    pub(crate) direction: Direction,
}

/// One wave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Wave {
    /// What the director could spend. A pinned wave may cost more.
    pub budget: u32,
    /// In percent: of the lane to cover, or of the lives to have taken once it is over, as the
    /// [objective](Schedule::objective) says. For the hardest waves it is 100.
    pub target: f64,
    /// What the director's own simulation gave, in the target's terms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub predicted: Option<f64>,
    /// If the target was out of reach: the least and the most that the director's proposals gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub in_reach: Option<[f64; 2]>,
    /// Whether the designer locked or edited it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[doc(hidden)]
    pub pinned: bool,
    /// In the order of their times.
    pub spawns: Vec<Spawn>,
    /// How the reference defender, a bot, met it. Every wave of a schedule has this.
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
    /// In seconds from the start of its wave.
    pub time: f64,
}

/// A wave against the reference defender, with other luck than in the director's own simulation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    /// 100 times the mean share of the lane that the wave's spawns covered.
    pub completion: f64,
    /// The units that reached the exit.
    pub leaks: u32,
    /// What the wave paid.
    pub earned: u32,
    /// What the defender had once it was over.
    pub money: u32,
    /// The towers that the defender built or upgraded just before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub builds: Vec<Placed>,
}

/// A tower in a slot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Placed {
    /// A place in [`Lane::slots`].
    pub slot: usize,
    /// The name of a [`Tower`].
    pub tower: Arc<str>,
    /// How many upgrades it has had.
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

    /// Of those that the world has a unit for.
    #[doc(hidden)]
    pub fn arrivals(spawns: &[Self], world: &World) -> Vec<Arrival> {
        spawns
            .iter()
            .filter_map(|spawn| Some(Arrival { unit: world.find_unit(&spawn.unit).ok()?, time: spawn.time }))
            .collect()
    }

    /// Refuses what no battle could hold, and puts the rest in order.
    pub(super) fn validate_all(spawns: &mut [Self]) -> Result<(), Problem> {
        if spawns.len() > MOST_UNITS {
            return Err(Problem::Invalid(format!("it is past the limit of {MOST_UNITS} units")));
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

    /// How many there are of each of `units`.
    #[doc(hidden)]
    pub fn counts(&self, units: &[Unit]) -> Vec<u32> {
        units.iter().map(|unit| self.spawns.iter().filter(|spawn| spawn.unit == unit.name).count() as u32).collect()
    }

    /// What those cost.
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
    /// What its waves are meant to do.
    pub fn objective(&self) -> Objective {
        self.direction.objective
    }

    /// The reference defender's towers as it meets the wave at this place.
    #[doc(hidden)]
    pub fn layout_at(&self, place: usize, world: &World) -> Layout {
        Layout::of(self.waves.iter().take(place + 1).flat_map(|wave| &wave.outcome().builds), world)
    }

    /// The reference defender's, in the waves before this place.
    #[doc(hidden)]
    pub fn lives_lost_before(&self, place: usize) -> u32 {
        self.waves.iter().take(place).fold(0, |lost, wave| lost.saturating_add(wave.outcome().leaks))
    }

    /// What each wave did to the reference defender, in the terms of its target.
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
                None if (1..=Table::MOST_ROWS).contains(&names.len()) => Ok(()),
                None => Err(Problem::Invalid(format!("`{what}s` must have from 1 to {} rows", Table::MOST_ROWS))),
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
        if !(1..=MOST_WAVES).contains(&self.waves.len()) {
            return Err(Problem::Invalid(format!("`waves` must have from 1 to {MOST_WAVES} waves")));
        }
        let world = World::of(&self);
        self.lane = world.lane.clone();
        for (number, wave) in (1..).zip(&mut self.waves) {
            wave.validate(&world).map_err(|problem| Problem::Invalid(format!("in wave {number}: {problem}")))?;
        }
        Ok(self)
    }

    fn awaits_revision(&self) -> bool {
        self.waves.iter().any(|wave| wave.reference.is_none())
    }

    fn visit_names(&mut self, visitor: &mut NameVisitor) {
        names::visit_schedule(self, visitor);
    }

    fn faults(&self) -> Vec<String> {
        World::of(self).faults.clone()
    }
}
