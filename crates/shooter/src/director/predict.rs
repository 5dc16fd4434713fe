//! Asking a director about a level.

use std::ops::Deref;

use levelwright_core::{Error, Problem};

use super::{Director, Prediction};

/// A level, as a [`Director`] reads it. `Level` implements it, and so does any pointer to one.
pub trait Predictable {
    #[doc(hidden)]
    fn kind_name(&self) -> &str;

    /// The level's parameter or metric under this key, which is in lower case.
    #[doc(hidden)]
    fn director_input(&self, key: &str) -> Option<f64>;
}

impl<P: Deref<Target: Predictable>> Predictable for P {
    fn kind_name(&self) -> &str {
        (**self).kind_name()
    }

    fn director_input(&self, key: &str) -> Option<f64> {
        (**self).director_input(key)
    }
}

impl Director {
    /// Predicts how intense a level will be to play.
    ///
    /// # Errors
    /// When the level lacks something that the director was trained on.
    pub fn predict(&self, level: &impl Predictable) -> Result<Prediction, Error> {
        let values = self.values_in(level)?;
        Ok(self.predict_from(|input| values[input]))
    }

    /// The level's value for each of the director's inputs.
    #[doc(hidden)]
    pub fn values_in(&self, level: &impl Predictable) -> Result<Vec<f64>, Problem> {
        let value = |key: &String| level.director_input(key).ok_or_else(|| lacks_input(key, level.kind_name()));
        self.0.inputs.iter().map(|input| value(&input.key)).collect()
    }
}

pub fn lacks_input(key: &str, kind: &str) -> Problem {
    Problem::Invalid(format!("the director needs `{key}`, which is no parameter or metric of this {kind}"))
}
