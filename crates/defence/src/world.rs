//! The tables and the lane, with their names resolved to indices.

use std::sync::Arc;

use levelwright_core::{Problem, TableSchema, Tables, ToValues, Value, find_name};

use super::lane::Track;
use super::rules::RULES;
use super::towers::{TOWERS, UPGRADES};
use super::units::{SUBWAVES, UNITS};
use super::{Lane, Rules, Schedule, Subwave, Tower, Unit, Upgrade};
use crate::spawn_options::SpawnOption;

/// The most units in a wave, not counting those that spawn from a death.
pub(crate) const MAX_UNITS: usize = 10_000;
/// The most units that may spawn from one unit's death, over all generations.
const MAX_DESCENDANTS: u64 = 200;
const MAX_UPGRADES: usize = 9;

#[derive(Clone, Debug)]
pub struct World {
    pub units: Vec<Unit>,
    pub towers: Vec<Tower>,
    pub upgrades: Vec<Upgrade>,
    pub subwaves: Vec<Subwave>,
    /// The lane, with its slots filled in.
    pub lane: Lane,
    pub rules: Rules,
    pub track: Track,
    /// The index of the unit that each unit spawns when it dies.
    pub(super) death_spawns: Vec<Option<usize>>,
    /// The spawn options: first the units, and then the subwaves.
    pub spawn_options: Vec<SpawnOption>,
    /// Each tower's stats as it is built, and after each of its upgrades.
    pub tiers: Vec<Vec<Tower>>,
    /// A sentence for each entry that was left out for an unknown name, a cycle or a limit. Tables are edited
    /// one at a time, so these faults refuse a level and not a table.
    pub faults: Vec<String>,
}

impl World {
    pub(super) fn of_tables(tables: &Tables, lane: &Lane) -> Self {
        let rows = |schema| tables.table(schema).rows.iter();
        let rules = Rules::read(&mut tables.table(&RULES).rows[0].values());
        Self::new(
            rows(&UNITS).map(Unit::of).collect(),
            rows(&TOWERS).map(Tower::of).collect(),
            rows(&UPGRADES).map(Upgrade::of).collect(),
            rows(&SUBWAVES).map(Subwave::of).collect(),
            lane,
            rules,
        )
    }

    pub fn of(schedule: &Schedule) -> Arc<Self> {
        let Schedule { units, towers, upgrades, subwaves, lane, rules, .. } = schedule;
        Self::new(units.clone(), towers.clone(), upgrades.clone(), subwaves.clone(), lane, rules.clone()).into()
    }

    fn new(
        units: Vec<Unit>,
        towers: Vec<Tower>,
        upgrades: Vec<Upgrade>,
        subwaves: Vec<Subwave>,
        lane: &Lane,
        rules: Rules,
    ) -> Self {
        let mut faults = Vec::new();
        let (death_spawns, tiers) = (death_spawns(&units, &mut faults), tiers(&towers, &upgrades, &mut faults));
        let (spawn_options, track) = (SpawnOption::all(&units, &subwaves, &mut faults), Track::of(&lane.path));
        let lane = lane.with_slots(&rules);
        Self { units, towers, upgrades, subwaves, lane, rules, track, death_spawns, spawn_options, tiers, faults }
    }

    pub fn find_unit(&self, name: &str) -> Result<usize, Problem> {
        find_unit(&self.units, name)
    }

    pub fn find_tower(&self, name: &str) -> Result<usize, Problem> {
        find_name("tower", name, self.towers.iter().map(|tower| &*tower.name))
    }

    /// Returns the largest budget at which no wave can have too many units.
    pub(super) fn most_budget(&self) -> u32 {
        let budget = |option: &SpawnOption| MAX_UNITS as u64 * u64::from(option.cost) / option.members.len() as u64;
        let budgets = self.spawn_options.iter().filter(|option| option.unlock_wave.is_some()).map(budget);
        budgets.fold(u32::MAX.into(), u64::min) as u32
    }

    /// Hashes the numbers that a director learns from. It omits columns at their default, so adding one is harmless.
    pub fn fingerprint(&self) -> String {
        let mut text = format!("{:?} {:?} {:?}", self.lane.path, self.lane.slots, self.death_spawns);
        let mut add = |schema: &TableSchema, values: Vec<Value>| {
            let changed = schema.columns.iter().zip(values).filter(|(column, value)| column.default.lowest() != *value);
            let learnt = changed.filter(|(column, _)| !["lives", "refund"].contains(&column.key.as_str()));
            text.extend(
                learnt
                    .map(|(column, value)| format!("{}={},", column.key, column.write(value)))
                    .chain([";".to_owned()]),
            );
        };
        self.units.iter().for_each(|unit| add(&UNITS, unit.to_values()));
        self.tiers.iter().flatten().for_each(|tower| add(&TOWERS, tower.to_values()));
        self.subwaves.iter().for_each(|subwave| add(&SUBWAVES, subwave.to_values()));
        add(&RULES, self.rules.to_values());
        text.extend(
            self.spawn_options
                .iter()
                .flat_map(|option| &option.members)
                .map(|one| format!("{}@{},", one.unit, one.time)),
        );
        format!("{:012x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 16)
    }
}

pub(super) fn find_unit(units: &[Unit], name: &str) -> Result<usize, Problem> {
    find_name("unit", name, units.iter().map(|unit| &*unit.name))
}

fn death_spawns(units: &[Unit], faults: &mut Vec<String>) -> Vec<Option<usize>> {
    let named = |unit: &Unit| {
        let found = find_unit(units, unit.spawns.as_deref()?);
        found.map_err(|problem| faults.push(format!("in `units.{}.spawns`: {problem}", unit.name))).ok()
    };
    let mut death_spawns: Vec<Option<usize>> = units.iter().map(named).collect();
    let line = |death_spawns: &[Option<usize>], first: usize| -> Vec<usize> {
        std::iter::successors(death_spawns[first], |&unit| death_spawns[unit]).take(units.len()).collect()
    };
    for (index, unit) in units.iter().enumerate() {
        let line = line(&death_spawns, index);
        if let Some(steps) = line.iter().position(|&other| other == index) {
            let through: String =
                line[..steps].iter().map(|&other| format!(", through `{}`", units[other].name)).collect();
            faults.push(format!("the unit `{}` spawns itself{through}, so its wave would never end", unit.name));
            death_spawns[index] = None;
        }
    }
    for (index, unit) in units.iter().enumerate() {
        let (mut parent, mut born, mut all) = (index, 1_u64, 0_u64);
        for child in line(&death_spawns, index) {
            born = born.saturating_mul(units[parent].spawn_count.into());
            (parent, all) = (child, all.saturating_add(born));
        }
        if all > MAX_DESCENDANTS {
            faults.push(format!("what comes of one `{}` is past the limit of {MAX_DESCENDANTS} units", unit.name));
            death_spawns[index] = None;
        }
    }
    death_spawns
}

fn tiers(towers: &[Tower], upgrades: &[Upgrade], faults: &mut Vec<String>) -> Vec<Vec<Tower>> {
    let mut tiers: Vec<Vec<Tower>> = towers.iter().map(|tower| vec![tower.clone()]).collect();
    for upgrade in upgrades {
        let names = towers.iter().map(|tower| &*tower.name);
        let meant = match upgrade.tower.as_deref().map(|name| find_name("tower", name, names)) {
            None => 0..towers.len(),
            Some(Ok(index)) => index..index + 1,
            Some(Err(problem)) => {
                faults.push(format!("in `upgrades.{}.tower`: {problem}", upgrade.name));
                continue;
            }
        };
        for steps in &mut tiers[meant] {
            if steps.len() > MAX_UPGRADES {
                faults.push(format!("the tower `{}` is past the limit of {MAX_UPGRADES} upgrades", steps[0].name));
            } else {
                steps.push(steps[steps.len() - 1].upgraded(upgrade, steps[0].cost));
            }
        }
    }
    tiers
}
