//! Drafts: levels with hand edits, which cannot be rebuilt from their parameter values alone.

use std::sync::Arc;

use levelwright_runtime::{Content, Level, Pins};
use levelwright_tools::project::{Draft, Preview, RecipeSlot};

use super::values::show_values;
use crate::model::preview::OnScreen;

/// Returns the latest content, which may not be on screen yet. Kept content comes as its named kept level.
pub(crate) fn latest(slot: &RecipeSlot, screen: &OnScreen) -> Option<Arc<Level>> {
    let draft = if let Preview::Draft(draft) = &slot.preview { Some(&draft.level) } else { None };
    screen.kept.as_ref().or(draft).or(screen.level.as_ref()).cloned()
}

/// An edit to a kept level changes that level alone, and never the recipe's pins.
pub(crate) fn is_kept(level: &Level) -> bool {
    !level.name.is_empty()
}

pub(crate) fn has_loose_edits(slot: &RecipeSlot) -> bool {
    matches!(slot.preview, Preview::Draft(Draft { has_loose_edits: true, .. }))
}

/// Shows `content` as a draft of `level`. `is_pinned` says that the recipe's pins hold this edit too.
pub(crate) fn show_edited(slot: &mut RecipeSlot, level: &Level, content: Content, is_pinned: bool) {
    let level = Level { is_edited: true, content, ..level.clone() }.into();
    slot.preview = Preview::Draft(Draft { level, has_loose_edits: has_loose_edits(slot) || !is_pinned });
}

/// Sets the pins. The level on screen becomes a draft so that it is not rebuilt, but a failed draw is retried.
pub(crate) fn set_pins(slot: &mut RecipeSlot, screen: &OnScreen, pins: Pins) {
    slot.recipe.pins = pins;
    keep_on_screen(slot, screen);
}

pub(crate) fn keep_on_screen(slot: &mut RecipeSlot, screen: &OnScreen) {
    if let Some(level) = screen
        .level
        .clone()
        .filter(|_| screen.is_current && !matches!(slot.preview, Preview::Kept { .. } | Preview::Draft(_)))
    {
        slot.preview = Preview::Draft(Draft { level, has_loose_edits: false });
    }
}

/// Rebuilds a kept level or a draft from its values, as a copy. A draft with unpinned hand edits is left alone.
pub(crate) fn rebuild(slot: &mut RecipeSlot, screen: &OnScreen) {
    if matches!(slot.preview, Preview::Kept { .. } | Preview::Draft(_)) && !has_loose_edits(slot) {
        show_values(slot, screen.seed, false, &screen.values);
    }
}
