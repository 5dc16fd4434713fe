//! Edits to the platforms of the level on screen, and to their pins.

use std::sync::Arc;

use crate::catalog::{InPins, Level, Pins};
use crate::editor::live::OnScreen;
use crate::files::project::{Bench, Draft, Preview};
use crate::games::platformer::{Change, Params, Pin};
use crate::recipe::Error;

/// The latest content, which the screen may not show yet.
fn latest(bench: &Bench, screen: &OnScreen) -> Option<Arc<Level>> {
    if let Preview::Draft(draft) = &bench.preview { Some(draft.0.clone()) } else { screen.level.clone() }
}

pub(super) fn change(bench: &mut Bench, screen: &OnScreen, id: u32, change: Change) -> Result<(), Error> {
    let Some(level) = latest(bench, screen) else { return Ok(()) };
    let Some(content) = level.content.as_platformer() else { return Ok(()) };
    let params = Params::read(&mut screen.values.iter().copied());
    let (changed, pins) = content.changed(id, change, &params, Pin::within(&bench.recipe.pins))?;
    if changed != *content {
        bench.recipe.pins = pins.into();
        bench.preview =
            Preview::Draft(Draft(Level { is_edited: true, content: changed.into(), ..Level::clone(&level) }.into()));
    }
    Ok(())
}

pub(super) fn set_pinned(bench: &mut Bench, screen: &OnScreen, id: u32, is_pinned: bool) {
    let level = latest(bench, screen);
    if let Some((content, place)) = level
        .as_ref()
        .and_then(|level| level.content.as_platformer())
        .and_then(|content| Some((content, content.find(id)?)))
    {
        set_pins(bench, screen, content.with_pinned(place, is_pinned, Pin::within(&bench.recipe.pins)).into());
    }
}

/// Other pins would rebuild the level on screen, so it stays as a draft. A draw that failed tries again.
pub(super) fn set_pins(bench: &mut Bench, screen: &OnScreen, pins: Pins) {
    bench.recipe.pins = pins;
    if let Some(level) =
        screen.level.clone().filter(|_| screen.is_current && !matches!(bench.preview, Preview::Kept { .. }))
    {
        bench.preview = Preview::Draft(Draft(level));
    }
}
