//! Edits to a recipe of NPCs: its grammar, its tables, its logs and its pins.

use levelwright_core::Error;
use levelwright_rpg::{NpcInputs, Pin};
use levelwright_tools::files::grammar_folder::GrammarFile;
use levelwright_tools::project::Bench;

use super::Edit;
use super::draft::rebuild;
use crate::live::OnScreen;
use crate::scene::Action;

#[derive(Clone, Debug)]
pub(crate) enum NpcEdit {
    /// A text with errors is taken too, so that saving never loses what was typed.
    Set(GrammarFile),
    SetPins(Vec<Pin>),
}

impl From<NpcEdit> for Action {
    fn from(edit: NpcEdit) -> Self {
        Self::Edit(Edit::Npc(edit))
    }
}

impl From<GrammarFile> for Action {
    fn from(file: GrammarFile) -> Self {
        NpcEdit::Set(file).into()
    }
}

impl NpcEdit {
    pub(super) fn apply(self, bench: &mut Bench, screen: &OnScreen) -> Result<(), Error> {
        match self {
            Self::Set(file) => bench.recipe.change_own::<NpcInputs>(|own| file.put_in(own))?,
            Self::SetPins(pins) => bench.recipe.pins = pins.into(),
        }
        rebuild(bench, screen);
        Ok(())
    }
}
