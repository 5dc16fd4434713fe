//! A recipe of NPCs: its grammar and its logs, and asking it for the next encounter.

use std::path::Path;

use levelwright_core::{Error, Generator, Values};
use levelwright_rpg::{Encounter, LiveEncounterDirector, Logs, NpcGenerator, NpcInputs, Params, files};

use super::Recipe;

impl Recipe {
    /// Generates the next encounter for a player with these logs. After a win it is a new encounter, and after a loss
    /// it is the same one, made easier. One seed can serve a whole game, since each fight has its own draws.
    ///
    /// ```
    /// use levelwright::{Recipe, npc::Logs};
    ///
    /// let (recipe, mut logs) = (Recipe::preset("npc")?, Logs::default());
    /// let first = recipe.next_encounter(&logs, 7)?;
    ///
    /// logs.record_loss();
    /// let eased = recipe.next_encounter(&logs, 7)?;
    /// assert!(eased.npcs[0].name == first.npcs[0].name && eased.difficulty() < first.difficulty());
    ///
    /// logs.record_win(&eased);
    /// assert!(recipe.next_encounter(&logs, 7)?.difficulty() > eased.difficulty());
    /// # Ok::<(), levelwright::Error>(())
    /// ```
    ///
    /// # Errors
    /// When this is not an NPC recipe, the logs are not valid, or the grammar has an error or cannot
    /// meet one of its conditions. The message has the line and column in the grammar.
    pub fn next_encounter(&self, logs: &Logs, seed: u32) -> Result<Encounter, Error> {
        self.direct_encounters(seed)?.next_encounter(logs)
    }

    /// Creates the director of one game, under the values that `seed` draws. Asking it before each fight gives what
    /// [`Recipe::next_encounter`] gives.
    ///
    /// # Errors
    /// When this is not an NPC recipe.
    pub fn direct_encounters(&self, seed: u32) -> Result<LiveEncounterDirector, Error> {
        let generator: NpcGenerator = self.generator()?;
        let params = self.npc_params(&generator, seed);
        Ok(LiveEncounterDirector::new(self.tables(), &generator.own.rulebook, params, self.pins.of()))
    }

    /// The logs that [`Recipe::generate`] starts from. Only an NPC recipe has them.
    pub fn logs(&self) -> Option<&Logs> {
        Some(&self.own::<NpcInputs>().ok()?.logs)
    }

    /// Replaces the logs that [`Recipe::generate`] starts from.
    ///
    /// # Errors
    /// When this is not an NPC recipe, or the logs are not valid. The recipe is unchanged.
    pub fn set_logs(&mut self, logs: Logs) -> Result<(), Error> {
        self.change_kind_inputs::<NpcInputs>(|own| own.logs = logs)
    }

    /// Returns the parameters that [`Self::generate`] builds from.
    #[doc(hidden)]
    pub fn npc_params(&self, generator: &NpcGenerator, seed: u32) -> Params {
        let mut values = Values::new();
        self.settings().draw(self.schema(), seed, 0, &mut values);
        generator.params(&mut values.into_iter())
    }
}

impl Recipe {
    /// Replaces the grammar with the one in a file, and loads the tables that it names from the same folder.
    ///
    /// # Errors
    /// When this is not an NPC recipe, a file cannot be read, or the grammar has an error. The recipe is unchanged.
    pub fn load_grammar(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let rulebook = files::load(path.as_ref())?;
        files::errors_of(&rulebook, path.as_ref()).next().map_or(Ok(()), Err)?;
        self.change_kind_inputs::<NpcInputs>(|own| own.rulebook = rulebook)
    }
}
