//! Edits to the platforms of the level on screen, and to their pins.

use levelwright_core::Error;
use levelwright_platformer::{Change, Params, Pin};
use levelwright_tools::project::Bench;

use super::draft::{is_kept, latest, set_pins, show_edited};
use crate::live::OnScreen;

pub(super) fn change(bench: &mut Bench, screen: &OnScreen, id: u32, change: Change) -> Result<(), Error> {
    let Some(level) = latest(bench, screen) else { return Ok(()) };
    let Some(content) = level.content.as_platformer() else { return Ok(()) };
    let params = Params::read(&mut screen.values.iter().copied());
    let (changed, pins) = content.changed(id, change, &params, bench.recipe.pins.of::<Pin>())?;
    if changed != *content {
        let is_pinned = !is_kept(&level) && pins != bench.recipe.pins.of::<Pin>();
        if is_pinned {
            bench.recipe.pins = pins.into();
        }
        show_edited(bench, &level, changed.into(), is_pinned);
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
        set_pins(bench, screen, content.with_pinned(place, is_pinned, bench.recipe.pins.of::<Pin>()).into());
    }
}
