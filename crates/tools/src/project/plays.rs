//! Plays by people. Each has a file of its own that never changes, so git branches merge.

use std::fmt::Display;
use std::sync::Arc;

use levelwright_core::files::header::{FORMAT, Header, Holds};
use levelwright_core::files::text::{Text, pretty_ron};
use levelwright_core::{Error, LevelContent, Named, PlayInfo, PlaySeed, Tape};
use levelwright_runtime::files::level::{Syntax, read_one};
use levelwright_runtime::files::recipe::{RecipeFields, WrittenRecipe};
use levelwright_runtime::{Level, Recipe};
use levelwright_shooter::arena::Arena;
use levelwright_shooter::director::Intensity;
use levelwright_shooter::game::Game;
use levelwright_shooter::gun::Gun;
use ron::value::RawValue;
use serde::{Deserialize, Serialize};

/// A person's play. It holds its level and its rules, so it replays however the project has changed since.
#[derive(Clone, Debug, PartialEq)]
pub struct LoggedPlay {
    pub player: String,
    pub run: u32,
    pub results: Named<f64>,
    pub level: Arc<Level>,
    pub recipe: Recipe,
    pub tape: Tape,
    /// Only a play in a campaign has a pick.
    pub pick: Option<Pick>,
}

/// The gun that a person chose at a stage. The dungeon that they chose is the play's level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pick {
    /// The index of the stage, counting from 0.
    pub stage: usize,
    pub intended: Intensity,
    pub offered_guns: Vec<Gun>,
    /// The index of the chosen gun in `offered_guns`.
    pub gun: usize,
}

/// A play's numbers are finite, so it can be `Eq`, which lets `Arc` compare equal pointers without reading them.
impl Eq for LoggedPlay {}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Play", deny_unknown_fields)]
struct PlayFile<R, L> {
    format: u64,
    player: String,
    run: u32,
    results: Named<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pick: Option<Pick>,
    recipe: R,
    level: L,
    tape: Tape,
}

impl LoggedPlay {
    /// Returns the results in the order of a kind's columns, with NaN for a missing result.
    pub fn results_for(&self, info: &PlayInfo) -> Vec<f64> {
        info.columns.iter().map(|column| self.results.get(&column.key).copied().unwrap_or(f64::NAN)).collect()
    }

    /// Returns whether the person quit before the play ended.
    pub fn was_abandoned(&self) -> bool {
        ["completed", "timed_out", "died"].iter().all(|key| self.results.get(key) != Some(&1.0))
    }

    /// Replays a play of a dungeon, and returns the arena at the end of its tape.
    pub fn replayed(&self) -> Option<Arena> {
        let play_seed = PlaySeed { seed: self.level.seed, run: self.run };
        Some(Game::new(self.recipe.tables()).ok()?.run_tape(self.level.content.as_dungeon()?, play_seed, &self.tape))
    }

    /// Returns an error if replaying the tape does not give the recorded results.
    pub(crate) fn fault(&self) -> Option<Error> {
        let info = self.recipe.schema().own_play()?;
        let replayed = match self.recipe.replay(&self.level, self.run, &self.tape) {
            Ok(replayed) => replayed,
            Err(error) => return Some(self.fault_of(error)),
        };
        let (key, _) = self
            .results
            .iter()
            .find(|&(key, &result)| info.find_column(key).map(|column| replayed[column]) != Some(result))?;
        Some(self.fault_of(format!("its tape does not give its `{key}`")))
    }

    fn fault_of(&self, cause: impl Display) -> Error {
        Error::invalid(format!("the play of level {} by {}: {cause}", self.level.id, self.player))
    }

    pub(crate) fn read(text: &Text) -> Result<Self, Error> {
        text.ron::<Header>()?.expect(Holds::Play)?;
        let file: PlayFile<RecipeFields, &RawValue> = text.ron()?;
        let level = read_one(&Text::decode(file.level.get_ron().as_bytes())?, Syntax::Ron);
        let level = level.map_err(|error| Error::invalid(format!("in its `level`: {error}")))?;
        let recipe = file.recipe.resolve(text, None)?;
        recipe.schema().played()?;
        if recipe.kind() != level.unverified.kind {
            return Err(Error::invalid("its `level` and its `recipe` are of different kinds"));
        }
        if !file.results.values().iter().all(|result| result.is_finite()) {
            return Err(Error::invalid("every number in `results` must be finite"));
        }
        let PlayFile { player, run, results, tape, pick, .. } = file;
        if let Some(Pick { offered_guns, gun, .. }) = &pick {
            offered_guns.iter().try_for_each(|gun| gun.clone().validate().map(drop))?;
            offered_guns.get(*gun).ok_or_else(|| Error::invalid("its `gun` is not among its `offered_guns`"))?;
        }
        Ok(Self { player, run, results, level: level.verified(Some(&recipe)).into(), recipe, tape, pick })
    }

    /// Writes one line for each field, since nobody edits a play.
    pub(super) fn to_ron(&self) -> String {
        let Self { player, run, results, level, recipe, tape, pick } = self.clone();
        let (recipe, level) = (WrittenRecipe::of(&recipe), level.to_file());
        pretty_ron(&PlayFile { format: FORMAT, player, run, results, pick, recipe, level, tape }, 1)
    }

    /// Returns a key that sorts plays in the same order however they were loaded.
    pub(super) fn order(&self) -> impl Ord {
        (self.level.id, &self.player, self.run, &self.tape.0)
    }
}
