//! Playing the contests in which a recipe's kind weighs the rows of its tables.

use levelwright_core::{Cancel, ContestInfo, Depth, Error, Scores, Values};

use crate::Recipe;
use crate::dyn_generator::RoundRequest;

impl Recipe {
    /// Describes each table whose rows can be weighed against each other.
    #[doc(hidden)]
    pub fn contests(&self) -> Vec<ContestInfo> {
        let highest: Values =
            (0..self.schema().params.len()).map(|index| self.settings().effective(index).highest()).collect();
        self.generator.contests(self.tables(), &highest)
    }

    /// Plays the round of `seed` in the contest of the table with this key.
    #[doc(hidden)]
    pub fn play_contest(&self, table: &str, seed: u32, depth: Depth, cancel: &Cancel) -> Result<Scores, Error> {
        let mut values = Values::new();
        self.settings().draw(self.schema(), seed, 0, &mut values);
        self.generator.play_contest(RoundRequest { recipe: self, table, seed, values: &values, depth, cancel })
    }
}
