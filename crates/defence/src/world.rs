//! The tables and the lane, with their names resolved to indices.

use std::sync::Arc;

use levelwright_core::{Problem, Tables, find_name};

use super::rules::RULES;
use super::towers::{TOWERS, UPGRADES};
use super::units::{SUBWAVES, UNITS};
use super::{DamageType, Lane, Rules, Schedule, Subwave, Theme, Tower, Unit, Upgrade};
use crate::composition::THEMES;
use crate::damage::MAX_DAMAGE_TYPES;
use crate::spawn_options::SpawnOption;
use crate::track::{Path, Track};

/// The most units in a wave, not counting those that spawn from a death.
pub const MAX_UNITS: usize = 10_000;
/// The most units that may spawn from one unit's death, over all generations.
const MAX_DESCENDANTS: u64 = 200;
const MAX_UPGRADES: usize = 9;

#[derive(Clone, Debug)]
pub struct World {
    pub units: Vec<Unit>,
    pub towers: Vec<Tower>,
    pub upgrades: Vec<Upgrade>,
    pub subwaves: Vec<Subwave>,
    pub themes: Vec<Theme>,
    /// The lane, with its slots filled in.
    pub lane: Lane,
    pub rules: Rules,
    pub track: Track,
    /// The index of the unit that each unit spawns when it dies.
    pub(super) death_spawns: Vec<Option<usize>>,
    /// The spawn options: first the units, and then the subwaves.
    pub spawn_options: Vec<SpawnOption>,
    /// The indices of the units that belong to each theme.
    pub(super) theme_members: Vec<Vec<usize>>,
    /// The types of damage that the towers do.
    pub(super) damage_types: Vec<DamageType>,
    /// The share of the damage that gets through to each unit, for one type of damage after the other.
    pub(super) exposures: Vec<f64>,
    /// Each tower's stats as it is built, and after each of its upgrades.
    pub tiers: Vec<Vec<Tower>>,
    /// A sentence for each entry that was left out for an unknown name, a cycle or a limit. Tables are edited
    /// one at a time, so these faults refuse a level and not a table.
    pub faults: Vec<String>,
}

/// The rows of the tables, from a recipe or from a schedule's copy.
struct Rows {
    units: Vec<Unit>,
    towers: Vec<Tower>,
    upgrades: Vec<Upgrade>,
    subwaves: Vec<Subwave>,
    themes: Vec<Theme>,
    rules: Rules,
}

impl World {
    pub(super) fn of_tables(tables: &Tables, lane: &Lane) -> Self {
        let (rows, mut faults) = (|schema| tables.table(schema).rows.iter(), Vec::new());
        let rows = Rows {
            units: rows(&UNITS).map(|row| Unit::of(row, &mut faults)).collect(),
            towers: rows(&TOWERS).map(|row| Tower::of(row, &mut faults)).collect(),
            upgrades: rows(&UPGRADES).map(Upgrade::of).collect(),
            subwaves: rows(&SUBWAVES).map(Subwave::of).collect(),
            themes: rows(&THEMES).map(Theme::of).collect(),
            rules: Rules::read(&mut tables.table(&RULES).rows[0].values()),
        };
        Self::new(rows, lane, faults)
    }

    pub fn of(schedule: &Schedule) -> Arc<Self> {
        let rows = Rows {
            units: schedule.units.clone(),
            towers: schedule.towers.clone(),
            upgrades: schedule.upgrades.clone(),
            subwaves: schedule.subwaves.clone(),
            themes: schedule.themes.clone(),
            rules: schedule.rules.clone(),
        };
        Self::new(rows, &schedule.lane, Vec::new()).into()
    }

    fn new(
        Rows { units, towers, upgrades, subwaves, themes, rules }: Rows,
        lane: &Lane,
        mut faults: Vec<String>,
    ) -> Self {
        let damage_types = damage_types(&towers, &mut faults);
        let exposures = damage_types
            .iter()
            .flat_map(|&damage_type| units.iter().map(move |unit| unit.exposure(damage_type, rules.armour)));
        faults.extend(lane.dead_ends().into_iter().map(|index| {
            format!("lane {} has no exit: end its path on an earlier lane, or give it an `exit` of its own", index + 1)
        }));
        Self {
            exposures: exposures.collect(),
            damage_types,
            death_spawns: death_spawns(&units, &mut faults),
            tiers: tiers(&towers, &upgrades, &mut faults),
            spawn_options: SpawnOption::all(&units, &subwaves, &mut faults),
            theme_members: themes.iter().map(|theme| theme.members(&units, &mut faults)).collect(),
            track: Track::of(&lane.routes()),
            lane: lane.with_slots(&rules),
            units,
            towers,
            upgrades,
            subwaves,
            themes,
            rules,
            faults,
        }
    }

    pub fn lane_count(&self) -> usize {
        self.track.lanes.len()
    }

    /// Returns each lane's corners, or nothing if there is only one lane.
    pub(super) fn several_routes(&self) -> Vec<Path> {
        if self.lane_count() > 1 { self.lane.routes() } else { Vec::new() }
    }

    /// Returns the index of the lane with this number, counting from 1.
    pub(super) fn find_lane(&self, number: u32) -> Result<usize, Problem> {
        let index = (number as usize).checked_sub(1).filter(|&index| index < self.lane_count());
        index.ok_or_else(|| {
            let allowed = match self.lane_count() {
                1 => "1, since there is one lane".to_owned(),
                count => format!("a whole number from 1 to {count}"),
            };
            Problem::NotAllowed { key: "lane".to_owned(), found: number.to_string(), allowed }
        })
    }

    /// Returns the index in [`Self::exposures`] at which those to a tower's type of damage start.
    pub(super) fn first_exposure(&self, damage_type: DamageType) -> usize {
        self.damage_types.iter().position(|&known| known == damage_type).unwrap_or(0) * self.units.len()
    }

    /// Returns about what a wave of this budget pays, if all of it is killed.
    pub(super) fn pay_for(&self, budget: u32, wave: u32) -> u32 {
        let for_sale = || self.units.iter().filter(|unit| unit.is_regular());
        let returns = for_sale().map(|unit| f64::from(unit.bounty.unwrap_or(unit.cost)) / f64::from(unit.cost));
        let mean_return = if for_sale().count() > 0 { returns.sum::<f64>() / for_sale().count() as f64 } else { 1.0 };
        self.rules.pay(f64::from(budget) * mean_return, wave)
    }

    pub fn find_unit(&self, name: &str) -> Result<usize, Problem> {
        find_unit(&self.units, name)
    }

    pub fn find_tower(&self, name: &str) -> Result<usize, Problem> {
        find_name("tower", name, self.towers.iter().map(|tower| &*tower.name))
    }

    /// Returns the cost of the cheapest unit that is for sale and is no boss.
    pub(super) fn cheapest_cost(&self) -> Option<u32> {
        self.units.iter().filter(|unit| unit.is_regular()).map(|unit| unit.cost).min()
    }

    /// Returns the largest budget at which no wave can have too many units.
    pub(super) fn most_budget(&self) -> u32 {
        let budget = |option: &SpawnOption| MAX_UNITS as u64 * u64::from(option.cost) / option.members.len() as u64;
        let budgets = self.spawn_options.iter().filter(|option| option.unlock_wave.is_some()).map(budget);
        budgets.fold(u32::MAX.into(), u64::min) as u32
    }
}

fn damage_types(towers: &[Tower], faults: &mut Vec<String>) -> Vec<DamageType> {
    let mut types = Vec::new();
    for tower in towers {
        if !types.contains(&tower.damage_type) {
            types.push(tower.damage_type);
        }
    }
    if types.len() > MAX_DAMAGE_TYPES {
        faults.push(format!("the towers do {} types of damage, past the limit of {MAX_DAMAGE_TYPES}", types.len()));
    }
    types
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
