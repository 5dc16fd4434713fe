//! A recipe's outside program, which is either its generator or the simulator that plays its levels.

use std::sync::Arc;

use levelwright_core::{Cancel, Error, Generator, PlayInfo, Played, Problem, Values, is_same_name};
use levelwright_external::{ExternalGenerator, Program};
use levelwright_shooter::game::Game;

use crate::{Kind, Level, Recipe};

/// An external recipe whose players take the place of a kind's bots.
pub(crate) struct Simulator {
    recipe: Recipe,
    game: ExternalGenerator,
}

impl Simulator {
    fn program(&self) -> &Program {
        self.recipe.own().expect("a simulator is an external recipe")
    }

    pub fn play_info(&self) -> PlayInfo {
        self.program().description.play_info().expect("a description with `plays` has players")
    }

    /// The simulator gets the level's seed, from which its own parameters are drawn too.
    pub fn play(&self, level: &Level, player: usize, run: u32, cancel: &Cancel) -> Result<Played, Problem> {
        let mut values = Values::new();
        self.recipe.settings().draw(self.recipe.schema(), level.seed, 0, &mut values);
        let mut origin = self.game.params(&mut values.into_iter());
        origin.seed = level.seed;
        self.game.simulate(&origin, &level.content, player, run, cancel)
    }
}

impl PartialEq for Simulator {
    fn eq(&self, other: &Self) -> bool {
        self.recipe == other.recipe
    }
}

impl std::fmt::Debug for Simulator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.recipe.fmt(f)
    }
}

impl Recipe {
    /// Returns the program that generates the recipe's levels, or else the one that plays them.
    #[doc(hidden)]
    pub fn program(&self) -> Option<&Program> {
        self.inputs().own().or_else(|| Some(self.inputs().simulator.as_ref()?.program()))
    }

    /// Changes the recipe's program, if it has one. Ranges, locks and tables are carried over to a new description.
    #[doc(hidden)]
    pub fn change_program(&mut self, change: impl FnOnce(&mut Program)) -> Result<(), Error> {
        if let Some(mut simulator) = self.simulator().cloned() {
            simulator.change_program(change)?;
            return self.set_simulator(Some(simulator));
        } else if self.kind() != Kind::External {
            return Ok(());
        }
        let before = self.clone();
        self.change_kind_inputs(change)?;
        for (cell, limit) in before.limited_cells() {
            let old = before.tables().column_of(cell);
            for cell in self.find_cells(&before.tables().key_of(cell)).unwrap_or_default() {
                self.set_cell_limit(cell, limit.carried(old, self.tables().column_of(cell)));
            }
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn simulator(&self) -> Option<&Recipe> {
        Some(&self.inputs().simulator.as_ref()?.recipe)
    }

    /// Lets an external recipe's players play the levels, or with `None` the kind's own bots again.
    #[doc(hidden)]
    pub fn set_simulator(&mut self, simulator: Option<Recipe>) -> Result<(), Error> {
        let mut inputs = self.inputs().clone();
        inputs.simulator = match simulator {
            Some(recipe) => {
                recipe.validate_as_simulator(self.kind())?;
                Some(Arc::new(Simulator { game: recipe.generator()?, recipe }))
            }
            None => None,
        };
        self.set_rules(inputs)
    }

    /// Refuses this recipe as a simulator, unless its program plays levels of `kind`.
    #[doc(hidden)]
    pub fn validate_as_simulator(&self, kind: Kind) -> Result<(), Problem> {
        let Some(Program { description, .. }) = self.inputs().own() else {
            let own = self.kind().name();
            return Err(Problem::Invalid(format!(
                "a simulator is a recipe that `connect` wrote, and this is a {own} recipe"
            )));
        };
        // Evolved rooms and the levels of a graph are dungeons too.
        let names = [kind, if matches!(kind, Kind::Rooms | Kind::Flow) { Kind::Dungeon } else { kind }].map(Kind::name);
        let plays = |name: &&str| description.plays.iter().any(|played| is_same_name(played, name));
        match kind {
            Kind::External => Err(Problem::Invalid("an outside program's levels are played by its own players".into())),
            _ if names.iter().any(plays) => Ok(()),
            _ => Err(Problem::Invalid(format!(
                "`{}` does not play {1} levels: its description needs `\"plays\": [\"{1}\"]`",
                description.name,
                kind.name()
            ))),
        }
    }

    /// Whether two recipes are of one kind and, if that is external, of one program, so that their keys mean the same.
    #[doc(hidden)]
    pub fn is_of_same_game(&self, other: &Self) -> bool {
        let [own, theirs] =
            [self, other].map(|recipe| recipe.inputs().own::<Program>().map(|own| &own.description.name));
        self.kind() == other.kind() && own == theirs
    }

    /// Whether drawing a level asks the program: to generate it, or to play it for the recipe's rules.
    #[doc(hidden)]
    pub fn draws_with_program(&self) -> bool {
        self.kind() == Kind::External || self.program().is_some() && !self.generator.formulas().bots_of_rules.is_empty()
    }

    /// Whether the same seed always gives the same level and plays, so that results can be paired.
    #[doc(hidden)]
    pub fn is_repeatable(&self) -> bool {
        self.program().is_none_or(|program| program.is_repeatable)
    }

    /// Returns a hash of all that affects how a dungeon plays, which a director is stale without.
    #[doc(hidden)]
    pub fn rules_fingerprint(&self) -> String {
        let own = Game::fingerprint(self.tables());
        let Some(simulator) = &self.inputs().simulator else { return own };
        // Where the program lies and how it is started change no play.
        let mut rules = simulator.recipe.clone();
        let only_described = |program: &mut Program| {
            *program = Program { description: program.description.clone(), ..Program::default() };
        };
        rules.change_program(only_described).expect("the description is unchanged");
        format!("{:012x}", xxhash_rust::xxh3::xxh3_64((own + &rules.to_ron()).as_bytes()) >> 16)
    }

    /// Counts plays by our own bots against the budget. A program's requests are counted as they are made.
    pub(crate) fn count_own_plays(&self, plays: usize, cancel: &Cancel) {
        if self.kind() != Kind::External {
            cancel.count(|spending| spending.plays += plays);
        }
    }
}
