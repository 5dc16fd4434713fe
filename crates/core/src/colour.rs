//! The colours that a table row can choose from. Each theme has its own shade of each.

use super::choices;

choices! {
    /// The colour in which a thing is drawn.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Colour {
        /// The thing has the colour of its sort, such as that of all enemies.
        #[default]
        Usual = "usual",
        /// Red.
        Red = "red",
        /// Orange.
        Orange = "orange",
        /// Yellow.
        Yellow = "yellow",
        /// Green.
        Green = "green",
        /// Teal.
        Teal = "teal",
        /// Blue.
        Blue = "blue",
        /// Purple.
        Purple = "purple",
        /// Pink.
        Pink = "pink",
        /// Grey.
        Grey = "grey",
    }
}

impl Colour {
    #[doc(hidden)]
    pub fn is_usual(&self) -> bool {
        *self == Self::Usual
    }
}
