//! A trained model as RON.

use std::path::Path;

use super::header::{Header, Holds};
use super::text::{self, Text, pretty_ron};
use crate::catalog::RatingModel;
use crate::games::defence::{self, WaveDirector};
use crate::games::shooter::director::{Director, Model};
use crate::recipe::{Error, Problem};

impl Director {
    /// Loads a model file that `levelwright train director` or the editor wrote.
    ///
    /// # Errors
    /// When the file cannot be read, is not a valid director, or comes from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        text::read(path.as_ref(), read)
    }

    /// Reads a director from the text or bytes of a RON file.
    ///
    /// # Errors
    /// When it is not a valid director, or comes from a later release.
    pub fn from_ron(ron: impl AsRef<[u8]>) -> Result<Self, Error> {
        read(&Text::decode(ron.as_ref())?)
    }

    /// The director as a RON file. Read back, it predicts the same to the last bit.
    pub fn to_ron(&self) -> String {
        pretty_ron(&*self.0, 2)
    }
}

impl WaveDirector {
    /// Loads a model file that `levelwright train waves` or the editor wrote.
    ///
    /// # Errors
    /// When the file cannot be read, is not a valid wave director, or comes from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        text::read(path.as_ref(), read_wave_director)
    }

    /// Reads a wave director from the text or bytes of a RON file.
    ///
    /// # Errors
    /// When it is not a valid wave director, or comes from a later release.
    pub fn from_ron(ron: impl AsRef<[u8]>) -> Result<Self, Error> {
        read_wave_director(&Text::decode(ron.as_ref())?)
    }

    /// The director as a RON file. Read back, it answers the same to the last bit.
    pub fn to_ron(&self) -> String {
        pretty_ron(&*self.0, 3)
    }
}

pub(super) fn read_wave_director(text: &Text) -> Result<WaveDirector, Error> {
    text.ron::<Header>()?.expect(Holds::WaveDirector)?;
    Ok(text.ron::<defence::Model>()?.admit()?)
}

impl RatingModel {
    pub(crate) fn to_ron(&self) -> String {
        pretty_ron(self, 3)
    }
}

pub(super) fn read(text: &Text) -> Result<Director, Error> {
    text.ron::<Header>()?.expect(Holds::Model)?;
    Ok(admit(text.ron()?)?)
}

pub(super) fn admit(model: Model) -> Result<Director, Problem> {
    if model.format > Director::FORMAT {
        return Err(Problem::NewerFormat { found: model.format, supported: Director::FORMAT });
    }
    model.admit()?;
    Ok(Director(model.into()))
}
