//! Edits to a recipe of NPCs: its grammar, its tables, its logs and its pins.

use super::Edit;
use super::draft::rebuild;
use crate::editor::live::OnScreen;
use crate::editor::scene::Action;
use crate::files::grammar::GrammarFile;
use crate::files::project::Bench;
use crate::games::rpg::Pin;
use crate::recipe::Error;

#[derive(Clone, Debug)]
pub(in crate::editor) enum NpcEdit {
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
            Self::Set(file) => bench.recipe.change_npc_inputs(|own| file.put_in(own))?,
            Self::SetPins(pins) => bench.recipe.pins = pins.into(),
        }
        rebuild(bench, screen);
        Ok(())
    }
}
