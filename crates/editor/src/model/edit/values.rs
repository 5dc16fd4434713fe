//! Edits to values and ranges, and how the level on screen follows them.

use crate::model::State;
use levelwright_core::{Affects, Error, Lock, Range, Table, Value};
use levelwright_runtime::Level;
use levelwright_tools::project::{Draft, Preview, RecipeSlot, TableScope};

use super::draft::has_loose_edits;
use crate::model::preview::OnScreen;

/// Ties a drawn level to its values, so that a change to the recipe cannot redraw it. A draw that
/// failed is left to try again, since the change may be meant to mend it.
pub(crate) fn hold_values(slot: &mut RecipeSlot, screen: &OnScreen) {
    if matches!(slot.preview, Preview::Drawn { .. }) && screen.is_current {
        show_values(slot, screen.seed, false, &screen.values);
    }
}

pub(crate) fn show_values(slot: &mut RecipeSlot, seed: u32, tweaked: bool, values: &[Value]) {
    slot.preview = Preview::Held { seed, tweaked, params: slot.recipe.schema().name_values(values) };
}

pub(crate) fn tweak(slot: &mut RecipeSlot, screen: &OnScreen, param: usize, value: Value) {
    let settings = slot.recipe.settings();
    let (lock, is_fixed) = (settings.locks[param], settings.ranges[param].single().is_some());
    if let Some(lock) = lock {
        slot.recipe.set_lock(param, Lock { value, ..lock });
    }
    // A fixed range follows the tweak, or else the next reroll would undo a change such as the grid's size.
    if is_fixed {
        slot.recipe.set_range(param, Range::only(value));
    }
    take_computed_values(slot, screen, param, value);
    let is_failed_draw = matches!(slot.preview, Preview::Drawn { .. }) && screen.has_failed;
    if !(is_failed_draw && (is_fixed || lock.is_some())) {
        let mut values = screen.values.clone();
        values[param] = value;
        match finished_level(slot, screen).filter(|_| is_rule(slot, param)) {
            Some(level) => slot.preview = draft_with_values(slot, level, &values),
            None => show_values(slot, screen.seed, true, &values),
        }
    }
}

/// When a switch puts computed parameters to use, fixes them at their shown values, so that nothing else changes.
fn take_computed_values(slot: &mut RecipeSlot, screen: &OnScreen, switch: usize, value: Value) {
    let mut values = screen.values.clone();
    values[switch] = value;
    let params = slot.recipe.schema().params.iter().enumerate();
    let newly_used =
        params.filter(|(_, param)| param.is_computed && param.is_used(&values) && !param.is_used(&screen.values));
    for index in newly_used.map(|(index, _)| index).collect::<Vec<_>>() {
        slot.recipe.unlock(index);
        slot.recipe.set_range(index, Range::only(values[index]));
    }
}

fn is_rule(slot: &RecipeSlot, param: usize) -> bool {
    let schema = slot.recipe.schema();
    schema.info.rules_layer == Some(schema.params[param].layer)
}

/// Returns the level on screen if it is kept or a draft, in which case a change of rules must not alter its content.
fn finished_level<'a>(slot: &'a RecipeSlot, screen: &'a OnScreen) -> Option<&'a Level> {
    match &slot.preview {
        Preview::Draft(draft) => Some(&draft.level),
        Preview::Kept { .. } => screen.level.as_deref(),
        Preview::Drawn { .. } | Preview::Held { .. } => None,
    }
}

fn draft_with_values(slot: &RecipeSlot, level: &Level, values: &[Value]) -> Preview {
    Preview::Draft(Draft {
        level: slot.recipe.with_values(level, values).into(),
        has_loose_edits: has_loose_edits(slot),
    })
}

fn is_edited(slot: &RecipeSlot, screen: &OnScreen) -> bool {
    finished_level(slot, screen).is_some_and(|level| level.is_edited)
}

/// Clamps the unlocked values of `params` to their ranges.
pub(crate) fn follow_ranges(slot: &mut RecipeSlot, screen: &OnScreen, params: &[usize]) {
    let (schema, settings) = (slot.recipe.schema(), slot.recipe.settings());
    let before = match &slot.preview {
        Preview::Drawn { .. } => return,
        _ if is_edited(slot, screen) => return,
        Preview::Held { params, .. } => settings.values_of(schema, params, screen.seed),
        Preview::Kept { .. } | Preview::Draft(_) => screen.values.clone(),
    };
    let mut values = before.clone();
    for &param in params.iter().filter(|&&param| settings.locks[param].is_none()) {
        values[param] = settings.ranges[param].clamp(values[param]);
    }
    if values != before {
        show_values(slot, screen.seed, true, &values);
    }
}

pub(crate) fn edit_table(
    state: &mut State,
    screen: &OnScreen,
    index: usize,
    table: Table,
    scope: TableScope,
) -> Result<(), Error> {
    let before = state.slot().clone();
    set_table(state.slot_mut(), screen, index, table)?;
    state.slot_mut().refresh_draft();
    state.project.note_table_edit(state.open, index, &before, scope);
    Ok(())
}

fn set_table(slot: &mut RecipeSlot, screen: &OnScreen, index: usize, table: Table) -> Result<(), Error> {
    let before = &slot.recipe.tables()[index];
    let changes_content = match table.schema.affects {
        Affects::Content { from_row } => table.rows[from_row..] != before.rows[from_row..],
        Affects::Placement => true,
        Affects::Play => false,
    };
    if !changes_content {
        return slot.recipe.set_table(index, table);
    }
    let mut recipe = slot.recipe.clone();
    recipe.set_table(index, table)?;
    // A kept level never changes, so the new table is shown on a copy of it.
    if screen.is_current && !matches!(slot.preview, Preview::Held { .. }) && !is_edited(slot, screen) {
        show_values(slot, screen.seed, false, &screen.values);
    }
    slot.recipe = recipe;
    let params = slot.recipe.schema().params.iter().enumerate();
    let in_table: Vec<usize> = params.filter(|(_, param)| param.cell.is_some()).map(|(index, _)| index).collect();
    follow_ranges(slot, screen, &in_table);
    Ok(())
}
