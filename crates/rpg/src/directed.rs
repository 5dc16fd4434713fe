//! A running game asking for its next encounter.

use std::fmt;

use levelwright_core::{Error, Generator, Tables};

use crate::{Encounter, Logs, NpcGenerator, NpcInputs, Params, Pin, Rulebook};

/// A recipe's director for one game. Get it once from `Recipe::direct_encounters`, and ask it before each fight.
pub struct LiveEncounterDirector {
    tables: Tables,
    rulebook: Rulebook,
    params: Params,
    pins: Vec<Pin>,
}

impl LiveEncounterDirector {
    #[doc(hidden)]
    pub fn new(tables: &Tables, rulebook: &Rulebook, params: Params, pins: &[Pin]) -> Self {
        Self { tables: tables.clone(), rulebook: rulebook.clone(), params, pins: pins.to_vec() }
    }

    /// Returns what a player with these logs meets next: a new encounter after a win, or the same, eased, after a loss.
    ///
    /// # Errors
    /// Fails if the logs are not valid, or the grammar has an error or cannot meet one of its conditions. The message
    /// has the line and column in the grammar.
    pub fn next_encounter(&self, logs: &Logs) -> Result<Encounter, Error> {
        let own = NpcInputs { logs: logs.clone(), rulebook: self.rulebook.clone() };
        let encounter = NpcGenerator::new(&self.tables, &own)?.encounter(&self.params, &self.pins);
        encounter.map_err(|error| Error::invalid(self.rulebook.describe(&error)))
    }
}

impl fmt::Debug for LiveEncounterDirector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LiveEncounterDirector").finish_non_exhaustive()
    }
}
