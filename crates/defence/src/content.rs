//! A schedule of waves, as games and files see it.

use std::collections::BTreeSet;

use levelwright_core::{LevelContent, NameVisitor, PatchedFields, Problem, Table};
use serde::{Deserialize, Serialize};

use super::params::{Direction, MAX_WAVES};
use super::{Composition, Lane, Layout, Objective, Rules, Subwave, Theme, Tower, Unit, Upgrade, Wave, World, names};
use crate::defaults::is_default;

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
    /// The table of themes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) themes: Vec<Theme>,
    /// The tower table.
    pub towers: Vec<Tower>,
    /// The upgrade table.
    pub upgrades: Vec<Upgrade>,
    /// The paths and the tower slots.
    pub lane: Lane,
    /// The corners of each lane from its entrance to its exit, as [`Lane::routes`] gives them. With only one lane this
    /// is empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub routes: Vec<Vec<[f64; 2]>>,
    /// The rules for lives, money and time.
    pub rules: Rules,
    /// The director's settings, with which it answers a player's towers as it answered the reference defender's.
    pub(crate) direction: Direction,
    /// The rules within which the director chose.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) composition: Composition,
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
        self.waves.iter().take(index).fold(0, |lost, wave| lost.saturating_add(wave.outcome().lives_lost()))
    }

    /// Returns each wave's result against the reference defender, in the same terms as its target.
    #[doc(hidden)]
    pub fn readings(&self) -> impl Iterator<Item = f64> {
        self.waves.iter().scan(0.0, |lost, wave| {
            *lost += f64::from(wave.outcome().lives_lost());
            let is_lives = self.objective() == Objective::Lives;
            Some(if is_lives { 100.0 * *lost / f64::from(self.rules.lives) } else { wave.outcome().completion })
        })
    }

    /// Returns the money that the reference defender started with and earned.
    #[doc(hidden)]
    pub fn earnings(&self) -> f64 {
        f64::from(self.rules.starting_money)
            + self.waves.iter().map(|wave| f64::from(wave.outcome().earned)).sum::<f64>()
    }

    /// Returns the percentage of its earnings that the reference defender had left after the last wave.
    pub(crate) fn unspent_share(&self) -> f64 {
        100.0 * f64::from(self.waves.last().map_or(0, |last| last.outcome().money)) / self.earnings().max(1.0)
    }

    fn validate_tables(&mut self) -> Result<(), Problem> {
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
        self.units.iter_mut().try_for_each(Unit::validate)?;
        self.themes.iter().try_for_each(Theme::validate)?;
        self.subwaves.iter().try_for_each(Subwave::validate)?;
        self.towers.iter().try_for_each(Tower::validate)?;
        self.upgrades.iter().try_for_each(Upgrade::validate)?;
        self.lane.validate().and(self.rules.validate()).and(self.direction.validate()).and(self.composition.validate())
    }
}

impl LevelContent for Schedule {
    const PATCHED_FIELDS: PatchedFields =
        PatchedFields { by_value: &["units", "towers", "subwaves", "themes", "rules", "upgrades"], whole: &[] };

    fn validate(mut self) -> Result<Self, Problem> {
        self.validate_tables()?;
        if !(1..=MAX_WAVES).contains(&self.waves.len()) {
            return Err(Problem::Invalid(format!("`waves` must have from 1 to {MAX_WAVES} waves")));
        }
        let world = World::of(&self);
        (self.lane, self.routes) = (world.lane.clone(), world.several_routes());
        for (number, wave) in (1..).zip(&mut self.waves) {
            wave.validate(number, &world)
                .map_err(|problem| Problem::Invalid(format!("in wave {number}: {problem}")))?;
        }
        Ok(self)
    }

    fn overruled_stats(&self) -> Vec<String> {
        let mut tables = Self { waves: Vec::new(), ..self.clone() };
        let Ok(world) = tables.validate_tables().map(|()| World::of(&tables)) else { return Vec::new() };
        (1..).zip(&self.waves).filter_map(|(number, wave)| wave.overruled(number, &world)).collect()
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
