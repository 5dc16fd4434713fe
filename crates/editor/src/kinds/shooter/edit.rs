//! Edits to the player's gun and to the director of a recipe of dungeons.

use levelwright_core::Error;
use levelwright_runtime::Kind;
use levelwright_shooter::director::Director;
use levelwright_shooter::gun::Gun;
use levelwright_tools::directing;

use crate::model::edit::slot_for;
use crate::model::{KindEdit, OnScreen, State};

#[derive(Clone, Debug)]
pub(crate) enum ShooterEdit {
    /// Sets the player's gun in the recipe slot that `slot_with_director` finds, and opens that slot.
    ChooseGun(Option<Box<Gun>>),
    SetDirector {
        slot: usize,
        director: Director,
    },
}

impl KindEdit for ShooterEdit {
    fn apply(self, state: &mut State, _: &OnScreen) -> Result<(), Error> {
        match self {
            Self::ChooseGun(gun) => {
                state.open = slot_with_director(state);
                state.slot_mut().recipe = directing::equipped(&state.slot().recipe, gun.as_deref())?;
                Ok(())
            }
            Self::SetDirector { slot, director } => state.project.slots[slot].recipe.set_director(director),
        }
    }
}

/// Returns the index of the open recipe slot if it has a director, or else of a dungeon recipe's slot.
pub(crate) fn slot_with_director(state: &mut State) -> usize {
    if state.slot().recipe.director().is_some() { state.open } else { slot_for(state, Kind::Dungeon, "") }
}
