//! Edits to values and ranges, and how the level on screen follows them.

use levelwright_core::{Affects, Error, Lock, Range, Table, Value};
use levelwright_runtime::Level;
use levelwright_tools::project::{Bench, Draft, Preview};

use super::draft::has_loose_edits;
use crate::live::OnScreen;

/// Ties a drawn level to its values, so that a change to the recipe cannot redraw it. A draw that
/// failed is left to try again, since the change may be meant to mend it.
pub(super) fn hold(bench: &mut Bench, screen: &OnScreen) {
    if matches!(bench.preview, Preview::Drawn { .. }) && screen.is_current {
        show_values(bench, screen.seed, false, &screen.values);
    }
}

pub(super) fn show_values(bench: &mut Bench, seed: u32, tweaked: bool, values: &[Value]) {
    bench.preview = Preview::Held { seed, tweaked, params: bench.recipe.schema().name_values(values) };
}

pub(super) fn tweak(bench: &mut Bench, screen: &OnScreen, param: usize, value: Value) {
    let settings = bench.recipe.settings();
    let (lock, is_fixed) = (settings.locks[param], settings.ranges[param].single().is_some());
    if let Some(lock) = lock {
        bench.recipe.set_lock(param, Lock { value, ..lock });
    }
    // Otherwise the next reroll would undo a change to the grid's size.
    if is_fixed {
        bench.recipe.set_range(param, Range::only(value));
    }
    take_computed_values(bench, screen, param, value);
    let is_failed_draw = matches!(bench.preview, Preview::Drawn { .. }) && screen.has_failed;
    if !(is_failed_draw && (is_fixed || lock.is_some())) {
        let mut values = screen.values.clone();
        values[param] = value;
        match finished_level(bench, screen).filter(|_| is_rule(bench, param)) {
            Some(level) => bench.preview = under(bench, level, &values),
            None => show_values(bench, screen.seed, true, &values),
        }
    }
}

/// Where a switch puts computed parameters to use, the recipe takes the values that they show, so that nothing else changes.
fn take_computed_values(bench: &mut Bench, screen: &OnScreen, switch: usize, value: Value) {
    let mut values = screen.values.clone();
    values[switch] = value;
    let params = bench.recipe.schema().params.iter().enumerate();
    let woken =
        params.filter(|(_, param)| param.is_computed && param.is_used(&values) && !param.is_used(&screen.values));
    for place in woken.map(|(place, _)| place).collect::<Vec<_>>() {
        bench.recipe.unlock(place);
        bench.recipe.set_range(place, Range::only(values[place]));
    }
}

fn is_rule(bench: &Bench, param: usize) -> bool {
    let schema = bench.recipe.schema();
    schema.about.rules_layer == Some(schema.params[param].layer)
}

/// The level on screen if it is kept or edited, so that other rules must not move its content.
fn finished_level<'a>(bench: &'a Bench, screen: &'a OnScreen) -> Option<&'a Level> {
    match &bench.preview {
        Preview::Draft(draft) => Some(&draft.level),
        Preview::Kept { .. } => screen.level.as_deref(),
        Preview::Drawn { .. } | Preview::Held { .. } => None,
    }
}

fn under(bench: &Bench, level: &Level, values: &[Value]) -> Preview {
    Preview::Draft(Draft {
        level: bench.recipe.under_values(level, values).into(),
        has_loose_edits: has_loose_edits(bench),
    })
}

fn is_edited(bench: &Bench, screen: &OnScreen) -> bool {
    finished_level(bench, screen).is_some_and(|level| level.is_edited)
}

/// Pushes the unlocked values of `params` into their ranges.
pub(super) fn follow_ranges(bench: &mut Bench, screen: &OnScreen, params: &[usize]) {
    let (schema, settings) = (bench.recipe.schema(), bench.recipe.settings());
    let before = match &bench.preview {
        Preview::Drawn { .. } => return,
        _ if is_edited(bench, screen) => return,
        Preview::Held { params, .. } => settings.values_of(schema, params, screen.seed),
        Preview::Kept { .. } | Preview::Draft(_) => screen.values.clone(),
    };
    let mut values = before.clone();
    for &param in params.iter().filter(|&&param| settings.locks[param].is_none()) {
        values[param] = settings.ranges[param].clamp(values[param]);
    }
    if values != before {
        show_values(bench, screen.seed, true, &values);
    }
}

pub(super) fn set_table(bench: &mut Bench, screen: &OnScreen, place: usize, table: Table) -> Result<(), Error> {
    let before = &bench.recipe.tables()[place];
    if !matches!(table.schema.affects, Affects::Content { from_row } if table.rows[from_row..] != before.rows[from_row..])
    {
        return bench.recipe.set_table(place, table);
    }
    let mut recipe = bench.recipe.clone();
    recipe.set_table(place, table)?;
    // A kept level never changes, so the new table is shown on a copy of it.
    if screen.is_current && !matches!(bench.preview, Preview::Held { .. }) && !is_edited(bench, screen) {
        show_values(bench, screen.seed, false, &screen.values);
    }
    bench.recipe = recipe;
    let params = bench.recipe.schema().params.iter().enumerate();
    let in_table: Vec<usize> = params.filter(|(_, param)| param.cell.is_some()).map(|(place, _)| place).collect();
    follow_ranges(bench, screen, &in_table);
    Ok(())
}
