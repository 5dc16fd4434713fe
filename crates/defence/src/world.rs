//! The tables and the lane, with the names in them looked up.

use std::sync::Arc;

use levelwright_core::{Problem, TableSchema, Tables, ToValues, Value, find_name};

use super::lane::Track;
use super::rules::RULES;
use super::towers::{TOWERS, UPGRADES};
use super::units::{SUBWAVES, UNITS};
use super::{Lane, Rules, Schedule, Subwave, Tower, Unit, Upgrade};
use crate::spawn_options::SpawnOption;

/// In a wave, not counting those that come from a death.
pub(crate) const MOST_UNITS: usize = 10_000;
/// How many units may come of one, over all generations.
const MOST_DESCENDANTS: u64 = 200;
const MOST_UPGRADES: usize = 9;

#[derive(Debug)]
pub struct World {
    pub units: Vec<Unit>,
    pub towers: Vec<Tower>,
    pub upgrades: Vec<Upgrade>,
    pub subwaves: Vec<Subwave>,
    /// With its slots.
    pub lane: Lane,
    pub rules: Rules,
    pub track: Track,
    /// For each unit, the one that comes out when it dies.
    pub(super) broods: Vec<Option<usize>>,
    /// Each unit, and then each subwave.
    pub offers: Vec<SpawnOption>,
    /// For each tower: as built, and after each of its upgrades.
    pub tiers: Vec<Vec<Tower>>,
    /// What was left out because it names nothing or never ends, each as a sentence. Tables are edited
    /// one at a time, so these refuse a level and not a table.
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
        let (broods, tiers) = (broods(&units, &mut faults), tiers(&towers, &upgrades, &mut faults));
        let (offers, track) = (SpawnOption::all(&units, &subwaves, &mut faults), Track::of(&lane.path));
        let lane = lane.with_slots(&rules);
        Self { units, towers, upgrades, subwaves, lane, rules, track, broods, offers, tiers, faults }
    }

    pub fn find_unit(&self, name: &str) -> Result<usize, Problem> {
        find_unit(&self.units, name)
    }

    pub fn find_tower(&self, name: &str) -> Result<usize, Problem> {
        find_name("tower", name, self.towers.iter().map(|tower| &*tower.name))
    }

    /// The largest budget at which no wave can have too many units.
    pub(super) fn most_budget(&self) -> u32 {
        let budget = |offer: &SpawnOption| MOST_UNITS as u64 * u64::from(offer.cost) / offer.members.len() as u64;
        let budgets = self.offers.iter().filter(|offer| offer.unlock_wave.is_some()).map(budget);
        budgets.fold(u32::MAX.into(), u64::min) as u32
    }

    /// A hash of the numbers that a director learns from. A column at its default is left out, so a new one changes nothing.
    pub fn fingerprint(&self) -> String {
        let mut text = format!("{:?} {:?} {:?}", self.lane.path, self.lane.slots, self.broods);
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
            self.offers.iter().flat_map(|offer| &offer.members).map(|one| format!("{}@{},", one.unit, one.time)),
        );
        format!("{:012x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 16)
    }
}

pub(super) fn find_unit(units: &[Unit], name: &str) -> Result<usize, Problem> {
    find_name("unit", name, units.iter().map(|unit| &*unit.name))
}

fn broods(units: &[Unit], faults: &mut Vec<String>) -> Vec<Option<usize>> {
    let named = |unit: &Unit| {
        let found = find_unit(units, unit.spawns.as_deref()?);
        found.map_err(|problem| faults.push(format!("in `units.{}.spawns`: {problem}", unit.name))).ok()
    };
    let mut broods: Vec<Option<usize>> = units.iter().map(named).collect();
    let line = |broods: &[Option<usize>], first: usize| -> Vec<usize> {
        std::iter::successors(broods[first], |&unit| broods[unit]).take(units.len()).collect()
    };
    for (place, unit) in units.iter().enumerate() {
        let line = line(&broods, place);
        if let Some(steps) = line.iter().position(|&other| other == place) {
            let through: String =
                line[..steps].iter().map(|&other| format!(", through `{}`", units[other].name)).collect();
            faults.push(format!("the unit `{}` spawns itself{through}, so its wave would never end", unit.name));
            broods[place] = None;
        }
    }
    for (place, unit) in units.iter().enumerate() {
        let (mut parent, mut born, mut all) = (place, 1_u64, 0_u64);
        for child in line(&broods, place) {
            born = born.saturating_mul(units[parent].spawn_count.into());
            (parent, all) = (child, all.saturating_add(born));
        }
        if all > MOST_DESCENDANTS {
            faults.push(format!("what comes of one `{}` is past the limit of {MOST_DESCENDANTS} units", unit.name));
            broods[place] = None;
        }
    }
    broods
}

fn tiers(towers: &[Tower], upgrades: &[Upgrade], faults: &mut Vec<String>) -> Vec<Vec<Tower>> {
    let mut tiers: Vec<Vec<Tower>> = towers.iter().map(|tower| vec![tower.clone()]).collect();
    for upgrade in upgrades {
        let names = towers.iter().map(|tower| &*tower.name);
        let meant = match upgrade.tower.as_deref().map(|name| find_name("tower", name, names)) {
            None => 0..towers.len(),
            Some(Ok(place)) => place..place + 1,
            Some(Err(problem)) => {
                faults.push(format!("in `upgrades.{}.tower`: {problem}", upgrade.name));
                continue;
            }
        };
        for steps in &mut tiers[meant] {
            if steps.len() > MOST_UPGRADES {
                faults.push(format!("the tower `{}` is past the limit of {MOST_UPGRADES} upgrades", steps[0].name));
            } else {
                steps.push(steps[steps.len() - 1].upgraded(upgrade, steps[0].cost));
            }
        }
    }
    tiers
}
