//! Visiting every reference to a unit, a tower, an upgrade, a subwave, a theme, a damage type or a bot by its name.

use std::sync::Arc;

use levelwright_core::{NameList, NameVisitor, Reference, Tables, is_same_name};

use super::rules::RULES;
use super::towers::{TOWERS, UPGRADES};
use super::units::{SUBWAVES, UNITS};
use super::{DamageType, Placed, Role, Schedule, WaveDirector, World};
use crate::composition::{THEMES, is_trait};
use crate::damage::Resistance;
use crate::spawn_options::Member;

pub(crate) const UNIT: Reference = Reference::required(&["units"]);
/// A schedule and a director hold copies of the tables' names, which a refresh or a training brings up to date.
const COPIED_UNIT: Reference = Reference::optional(&["units"]);
const COPIED_TOWER: Reference = Reference::optional(&["towers"]);
const COPIED_THEME: Reference = Reference::optional(&["themes"]);
const COPIED_SPAWN_OPTION: Reference = Reference::optional(&["units", "subwaves"]);
const DAMAGE_TYPE: Reference = Reference::optional(&["damage_types"]);

/// Returns the designer's own types of damage. Giving one to a tower is what defines it.
pub(super) fn damage_types(world: &World) -> NameList {
    let own = world.damage_types.iter().filter(|known| matches!(known, DamageType::Own(_)));
    NameList::new(DAMAGE_TYPE.lists[0], "damage type", own.map(DamageType::to_string).collect())
}

pub(super) fn visit_tables(tables: &mut Tables, visitor: &mut NameVisitor) {
    let units: Vec<String> = tables.table(&UNITS).rows.iter().map(|row| row.name.clone()).collect();
    for row in &mut tables.table_mut(&SUBWAVES).rows {
        visit_members(&mut row.texts[0], &units, UNIT, visitor);
    }
    for row in &mut tables.table_mut(&THEMES).rows {
        visit_themed(&row.name, &mut row.texts[0], &units, UNIT, visitor);
    }
    tables.table_mut(&TOWERS).rows.iter_mut().for_each(|row| visitor.visit(DAMAGE_TYPE, &mut row.texts[0]));
    for row in &mut tables.table_mut(&UNITS).rows {
        let names = Resistance::all_in(&row.texts[1]).map(|resistance| resistance.name);
        row.texts[1] = visit_slices(&row.texts[1], names, DAMAGE_TYPE, visitor);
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
    let Schedule { waves, units, subwaves, themes, towers, upgrades, .. } = schedule;
    let unit_names: Vec<String> = units.iter().map(|unit| unit.name.to_string()).collect();
    for wave in waves {
        wave.spawns.iter_mut().for_each(|spawn| visitor.visit(UNIT, &mut spawn.unit));
        wave.groups.iter_mut().for_each(|group| visitor.visit(UNIT, &mut group.unit));
        let subject = if wave.role == Role::Theme { COPIED_THEME } else { COPIED_UNIT };
        wave.subject.iter_mut().for_each(|name| visitor.visit(subject, name));
        wave.reference
            .iter_mut()
            .flat_map(|outcome| &mut outcome.builds)
            .for_each(|placed| placed.visit_names(visitor));
    }
    subwaves.iter_mut().for_each(|subwave| visit_members(&mut subwave.members, &unit_names, COPIED_UNIT, visitor));
    themes.iter_mut().for_each(|theme| visit_themed(&theme.name, &mut theme.units, &unit_names, COPIED_UNIT, visitor));
    towers.iter_mut().for_each(|tower| tower.damage_type = visited_damage_type(tower.damage_type.name(), visitor));
    for unit in units.iter_mut() {
        let resistances = std::mem::take(&mut unit.resistances).into_iter();
        unit.resistances =
            resistances.map(|(name, share)| (visited_damage_type(&name, visitor).to_string(), share)).collect();
    }
    units.iter_mut().filter_map(|unit| unit.spawns.as_mut()).for_each(|name| visitor.visit(COPIED_UNIT, name));
    upgrades.iter_mut().filter_map(|upgrade| upgrade.tower.as_mut()).for_each(|name| visitor.visit(COPIED_TOWER, name));

    visit_unless_taken(units.iter_mut().map(|unit| &mut unit.name).collect(), COPIED_UNIT, visitor);
    visit_unless_taken(towers.iter_mut().map(|tower| &mut tower.name).collect(), COPIED_TOWER, visitor);
    let names = subwaves.iter_mut().map(|subwave| &mut subwave.name).collect();
    visit_unless_taken(names, Reference::optional(&["subwaves"]), visitor);
    let names = upgrades.iter_mut().map(|upgrade| &mut upgrade.name).collect();
    visit_unless_taken(names, Reference::optional(&["upgrades"]), visitor);
    visit_unless_taken(themes.iter_mut().map(|theme| &mut theme.name).collect(), COPIED_THEME, visitor);
}

/// A new name that no damage type can have leaves the old one.
fn visited_damage_type(name: &str, visitor: &mut NameVisitor) -> DamageType {
    let mut new = name.to_owned();
    visitor.visit(DAMAGE_TYPE, &mut new);
    DamageType::named(&new).or_else(|_| DamageType::named(name)).unwrap_or_default()
}

/// A theme with no list takes its units from its own name, so renaming the theme or its unit writes the list out.
fn visit_themed(theme: &str, list: &mut String, units: &[String], reference: Reference, visitor: &mut NameVisitor) {
    let is_word = |word: &str| is_trait(word) && !units.iter().any(|unit| is_same_name(unit, word));
    if !list.trim().is_empty() {
        return visitor.visit_list(reference, list, is_word);
    }
    let (mut name, mut implied) = (theme.to_owned(), theme.to_owned());
    visitor.visit(COPIED_THEME, &mut name);
    visitor.visit_list(COPIED_UNIT, &mut implied, is_word);
    if name != implied {
        *list = implied;
    }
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

fn visit_members(text: &mut String, units: &[String], reference: Reference, visitor: &mut NameVisitor) {
    let members = Member::all_in(text, |name| units.iter().any(|unit| is_same_name(unit, name)));
    *text = visit_slices(text, members.map(|member| member.name), reference, visitor);
}

/// Visits names that are slices of a text, in their order. What stands between them stays as it was typed.
fn visit_slices<'a>(
    text: &'a str,
    names: impl Iterator<Item = &'a str>,
    reference: Reference,
    visitor: &mut NameVisitor,
) -> String {
    let (mut visited, mut done) = (String::new(), 0);
    for slice in names {
        let (start, mut name) = (slice.as_ptr().addr() - text.as_ptr().addr(), slice.to_owned());
        visitor.visit(reference, &mut name);
        visited.extend([&text[done..start], &name]);
        done = start + slice.len();
    }
    visited + &text[done..]
}

impl Placed {
    pub fn visit_names(&mut self, visitor: &mut NameVisitor) {
        visitor.visit(COPIED_TOWER, &mut self.tower);
    }
}
