//! Edits to a recipe of NPCs: its grammar, its tables, its logs and its pins.

use levelwright_core::Error;
use levelwright_rpg::{NpcInputs, Pin, RecordTable};
use levelwright_tools::files::grammar_folder::GrammarFile;

use crate::model::edit::draft::rebuild;
use crate::model::{KindEdit, OnScreen, State};

#[derive(Clone, Debug)]
pub(crate) enum NpcEdit {
    /// Replaces one file. A text with errors is accepted too, so that saving never loses what was typed.
    Set(GrammarFile),
    /// Replaces the JSON that is held in place of a table with the shipped rows.
    DiscardJson(RecordTable),
    SetPins(Vec<Pin>),
}

impl KindEdit for NpcEdit {
    fn apply(self, state: &mut State, screen: &OnScreen) -> Result<(), Error> {
        let slot = state.slot_mut();
        match self {
            Self::Set(file) => slot.recipe.change_kind_inputs::<NpcInputs>(|own| file.put_in(own))?,
            Self::DiscardJson(table) => {
                slot.recipe
                    .change_kind_inputs::<NpcInputs>(|own| own.rulebook = own.rulebook.without_table(table.file()))?;
                slot.recipe.set_table(slot.recipe.tables().find_table(table.key())?, table.schema().default_table())?;
            }
            Self::SetPins(pins) => slot.recipe.pins = pins.into(),
        }
        rebuild(slot, screen);
        Ok(())
    }
}
