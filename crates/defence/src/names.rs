//! Visiting every reference to a unit, a tower, an upgrade, a subwave or a bot by its name.

use std::sync::Arc;

use levelwright_core::{NameVisitor, Reference, Tables, is_same_name};

use super::rules::RULES;
use super::towers::UPGRADES;
use super::units::{SUBWAVES, UNITS};
use super::{Placed, Schedule, WaveDirector};
use crate::spawn_options::Member;

pub(crate) const UNIT: Reference = Reference::required(&["units"]);
/// A schedule and a director hold copies of the tables' names, which a refresh or a training brings up to date.
const COPIED_UNIT: Reference = Reference::optional(&["units"]);
const COPIED_TOWER: Reference = Reference::optional(&["towers"]);
const COPIED_SPAWN_OPTION: Reference = Reference::optional(&["units", "subwaves"]);

pub(super) fn visit_tables(tables: &mut Tables, visitor: &mut NameVisitor) {
    let units: Vec<String> = tables.table(&UNITS).rows.iter().map(|row| row.name.clone()).collect();
    for row in &mut tables.table_mut(&SUBWAVES).rows {
        visit_members(&mut row.texts[0], &units, UNIT, visitor);
    }
    let (tower, bot) = (Reference::required(&["towers"]), Reference::required(&["bots"]));
    for (schema, reference) in [(&UNITS, UNIT), (&UPGRADES, tower), (&RULES, bot)] {
        tables.table_mut(schema).rows.iter_mut().for_each(|row| visitor.visit(reference, &mut row.texts[0]));
    }
}

pub(super) fn visit_director(director: &mut WaveDirector, visitor: &mut NameVisitor) {
    let model = Arc::make_mut(&mut director.0);
    let options = model.units.iter_mut().chain(model.balance.units.iter_mut().map(|unit| &mut unit.name));
    visit_unless_taken(options.collect(), COPIED_SPAWN_OPTION, visitor);
    let towers = model.towers.iter_mut().chain(model.balance.towers.iter_mut().map(|tower| &mut tower.name));
    visit_unless_taken(towers.collect(), COPIED_TOWER, visitor);
}

pub(super) fn visit_schedule(schedule: &mut Schedule, visitor: &mut NameVisitor) {
    let Schedule { waves, units, subwaves, towers, upgrades, .. } = schedule;
    let unit_names: Vec<String> = units.iter().map(|unit| unit.name.to_string()).collect();
    for wave in waves {
        wave.spawns.iter_mut().for_each(|spawn| visitor.visit(UNIT, &mut spawn.unit));
        wave.reference
            .iter_mut()
            .flat_map(|outcome| &mut outcome.builds)
            .for_each(|placed| placed.visit_names(visitor));
    }
    subwaves.iter_mut().for_each(|subwave| visit_members(&mut subwave.members, &unit_names, COPIED_UNIT, visitor));
    units.iter_mut().filter_map(|unit| unit.spawns.as_mut()).for_each(|name| visitor.visit(COPIED_UNIT, name));
    upgrades.iter_mut().filter_map(|upgrade| upgrade.tower.as_mut()).for_each(|name| visitor.visit(COPIED_TOWER, name));

    visit_unless_taken(units.iter_mut().map(|unit| &mut unit.name).collect(), COPIED_UNIT, visitor);
    visit_unless_taken(towers.iter_mut().map(|tower| &mut tower.name).collect(), COPIED_TOWER, visitor);
    let names = subwaves.iter_mut().map(|subwave| &mut subwave.name).collect();
    visit_unless_taken(names, Reference::optional(&["subwaves"]), visitor);
    let names = upgrades.iter_mut().map(|upgrade| &mut upgrade.name).collect();
    visit_unless_taken(names, Reference::optional(&["upgrades"]), visitor);
}

/// Visits a copy of a table's names. When one row's uses go to another row, the copy must not get that name twice.
fn visit_unless_taken<S: AsRef<str> + From<String> + Clone>(
    names: Vec<&mut S>,
    reference: Reference,
    visitor: &mut NameVisitor,
) {
    let before: Vec<S> = names.iter().map(|name| S::clone(name)).collect();
    for name in names {
        let mut new = name.clone();
        visitor.visit(reference, &mut new);
        if is_same_name(new.as_ref(), name.as_ref())
            || !before.iter().any(|old| is_same_name(old.as_ref(), new.as_ref()))
        {
            *name = new;
        }
    }
}

/// The counts and the times between the names stay as they were typed.
fn visit_members(text: &mut String, units: &[String], reference: Reference, visitor: &mut NameVisitor) {
    let (mut visited, mut done) = (String::new(), 0);
    for member in Member::all_in(text, |name| units.iter().any(|unit| is_same_name(unit, name))) {
        let (start, mut name) = (member.name.as_ptr().addr() - text.as_ptr().addr(), member.name.to_owned());
        visitor.visit(reference, &mut name);
        visited.extend([&text[done..start], &name]);
        done = start + member.name.len();
    }
    *text = visited + &text[done..];
}

impl Placed {
    pub fn visit_names(&mut self, visitor: &mut NameVisitor) {
        visitor.visit(COPIED_TOWER, &mut self.tower);
    }
}
