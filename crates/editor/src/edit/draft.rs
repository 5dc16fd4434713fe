//! Hand edits make the level on screen a draft, which its values alone would not give back.

use std::sync::Arc;

use levelwright_runtime::{Content, Level, Pins};
use levelwright_tools::project::{Bench, Draft, Preview};

use super::values::show_values;
use crate::live::OnScreen;

/// The latest content, which the screen may not show yet. Content that is kept comes as its kept level, which has a name.
pub(super) fn latest(bench: &Bench, screen: &OnScreen) -> Option<Arc<Level>> {
    let draft = if let Preview::Draft(draft) = &bench.preview { Some(&draft.level) } else { None };
    screen.kept.as_ref().or(draft).or(screen.level.as_ref()).cloned()
}

/// An edit to a kept level changes that level alone, and never the recipe's pins.
pub(super) fn is_kept(level: &Level) -> bool {
    !level.name.is_empty()
}

pub(super) fn has_loose_edits(bench: &Bench) -> bool {
    matches!(bench.preview, Preview::Draft(Draft { has_loose_edits: true, .. }))
}

/// `is_pinned` says that the recipe's pins hold this edit too.
pub(super) fn show_edited(bench: &mut Bench, level: &Level, content: Content, is_pinned: bool) {
    let level = Level { is_edited: true, content, ..level.clone() }.into();
    bench.preview = Preview::Draft(Draft { level, has_loose_edits: has_loose_edits(bench) || !is_pinned });
}

/// Other pins would rebuild the level on screen, so it stays as a draft. A draw that failed tries again.
pub(super) fn set_pins(bench: &mut Bench, screen: &OnScreen, pins: Pins) {
    bench.recipe.pins = pins;
    keep_on_screen(bench, screen);
}

pub(super) fn keep_on_screen(bench: &mut Bench, screen: &OnScreen) {
    if let Some(level) = screen
        .level
        .clone()
        .filter(|_| screen.is_current && !matches!(bench.preview, Preview::Kept { .. } | Preview::Draft(_)))
    {
        bench.preview = Preview::Draft(Draft { level, has_loose_edits: false });
    }
}

/// A kept level never changes, so what is new is shown on a copy of it. Hand edits stay on screen.
pub(super) fn rebuild(bench: &mut Bench, screen: &OnScreen) {
    if matches!(bench.preview, Preview::Kept { .. } | Preview::Draft(_)) && !has_loose_edits(bench) {
        show_values(bench, screen.seed, false, &screen.values);
    }
}
