//! Edits to the platforms of the level on screen, and to their pins.

use levelwright_core::Error;
use levelwright_platformer::{Change, Params, Pin};
use levelwright_tools::project::RecipeSlot;

use crate::model::edit::draft::{is_kept, latest, set_pins, show_edited};
use crate::model::{KindEdit, OnScreen, State};

/// An edit to one platform, which is identified by its id and not by its index.
#[derive(Clone, Debug)]
pub(crate) enum PlatformEdit {
    Change { id: u32, change: Change },
    SetPinned { id: u32, is_pinned: bool },
}

impl KindEdit for PlatformEdit {
    fn apply(self, state: &mut State, screen: &OnScreen) -> Result<(), Error> {
        match self {
            Self::Change { id, change: wanted } => change(state.slot_mut(), screen, id, wanted)?,
            Self::SetPinned { id, is_pinned } => set_pinned(state.slot_mut(), screen, id, is_pinned),
        }
        Ok(())
    }
}

fn change(slot: &mut RecipeSlot, screen: &OnScreen, id: u32, change: Change) -> Result<(), Error> {
    let Some(level) = latest(slot, screen) else { return Ok(()) };
    let Some(content) = level.content.as_platformer() else { return Ok(()) };
    let params = Params::read(&mut screen.values.iter().copied());
    let (changed, pins) = content.changed(id, change, &params, slot.recipe.pins.of::<Pin>())?;
    if changed != *content {
        let is_pinned = !is_kept(&level) && pins != slot.recipe.pins.of::<Pin>();
        if is_pinned {
            slot.recipe.pins = pins.into();
        }
        show_edited(slot, &level, changed.into(), is_pinned);
    }
    Ok(())
}

fn set_pinned(slot: &mut RecipeSlot, screen: &OnScreen, id: u32, is_pinned: bool) {
    let level = latest(slot, screen);
    if let Some((content, index)) = level
        .as_ref()
        .and_then(|level| level.content.as_platformer())
        .and_then(|content| Some((content, content.find(id)?)))
    {
        set_pins(slot, screen, content.with_pinned(index, is_pinned, slot.recipe.pins.of::<Pin>()).into());
    }
}
