//! An intensity director as a RON file.

use std::path::Path;

use levelwright_core::files::header::{Header, Holds};
use levelwright_core::files::text::{self, Text, pretty_ron};
use levelwright_core::{Error, Problem};

use super::{Director, Model};

impl Director {
    /// Loads a model file that `levelwright train director` or the editor wrote.
    ///
    /// # Errors
    /// When the file cannot be read, is not a valid director, or comes from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        text::read(path.as_ref(), Self::read)
    }

    /// Reads a director from the text or bytes of a RON file.
    ///
    /// # Errors
    /// When it is not a valid director, or comes from a later release.
    pub fn from_ron(ron: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::read(&Text::decode(ron.as_ref())?)
    }

    /// Writes the director as the text of a RON file. Read back, it gives exactly the same predictions.
    pub fn to_ron(&self) -> String {
        pretty_ron(&*self.0, 2)
    }

    #[doc(hidden)]
    pub fn read(text: &Text) -> Result<Self, Error> {
        text.ron::<Header>()?.expect(Holds::Model)?;
        Ok(Self::from_model(text.ron()?)?)
    }

    /// Wraps a model from a file, and refuses one that is invalid or in a newer format.
    #[doc(hidden)]
    pub fn from_model(model: Model) -> Result<Self, Problem> {
        if model.format > Self::FORMAT {
            return Err(Problem::NewerFormat { found: model.format, supported: Self::FORMAT });
        }
        model.validate()?;
        Ok(Self(model.into()))
    }
}
