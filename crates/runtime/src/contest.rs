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
        let mut contests = self.generator.contests(self.tables(), &highest);
        if self.simulator().is_some() {
            let note = "Levelwright's own bots play these rounds, and not the simulator.";
            contests.iter_mut().for_each(|contest| contest.notes.push(note.to_owned()));
        }
        contests
    }

    /// Plays the round of `seed` in the contest of the table with this key. The `settled` rows need not be played.
    #[doc(hidden)]
    pub fn play_contest(
        &self,
        table: &str,
        seed: u32,
        depth: Depth,
        settled: &[usize],
        cancel: &Cancel,
    ) -> Result<Scores, Error> {
        let mut values = Values::new();
        self.settings().draw(self.schema(), seed, 0, &mut values);
        let request = RoundRequest { recipe: self, table, seed, values: &values, depth, settled, cancel };
        self.generator.play_contest(request).inspect(|scores| self.count_own_plays(scores.plays, cancel))
    }
}
