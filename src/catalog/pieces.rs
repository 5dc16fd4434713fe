//! A dungeon recipe's pieces.

use super::Recipe;
use crate::games::shooter::dungeon::Piece;
use crate::recipe::{Error, Inputs, OwnInputs};

impl Recipe {
    /// `None` for a kind that takes none.
    pub(crate) fn pieces(&self) -> Option<&[Piece]> {
        self.inputs().own.get::<Vec<Piece>>().map(Vec::as_slice)
    }

    /// If they are refused, the recipe is unchanged.
    pub(crate) fn set_pieces(&mut self, pieces: Vec<Piece>) -> Result<(), Error> {
        self.pieces().ok_or_else(|| Error::invalid(format!("a {} recipe takes no pieces", self.kind().name())))?;
        let inputs = Inputs { own: OwnInputs::new(pieces), tables: self.inputs().tables.clone() };
        self.rebuild(inputs, self.rating_model().cloned())
    }
}
