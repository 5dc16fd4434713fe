//! Letting the bots play the level on screen in the background, and again whenever it or the rules change.

use std::sync::Arc;

use levelwright_core::Error;
use levelwright_runtime::{ContentHash, Inputs, Level, Recipe};
use levelwright_tools::explore::{BotPlay, Means, Seeds, play_round, sweep};

use super::query::Query;
use super::task::Reporter;

/// The query that playtests the level on screen. The previous level's plays stay until the first new ones arrive.
pub(crate) type Playtester = Query<PlayInput, PlaytestResult>;

/// All that a level's plays depend on.
#[derive(PartialEq)]
pub(crate) struct PlayInput {
    content: ContentHash,
    seed: u32,
    inputs: Arc<Inputs>,
}

#[derive(Clone)]
pub(crate) struct PlaytestResult {
    pub recipe: Arc<Recipe>,
    pub level: Arc<Level>,
    /// A number that distinguishes these plays from those of any other level or rules.
    pub revision: u64,
    pub plays: Vec<BotPlay>,
}

impl Playtester {
    /// Starts a playtest if its input has changed. `level` is `None` while the level is being built.
    pub fn update(&mut self, ctx: &egui::Context, recipe: &Recipe, level: Option<Arc<Level>>, runs: u32) {
        self.poll();
        let Some(info) = &recipe.schema().play else {
            self.answer = None;
            return self.forget_input();
        };
        // Another game's metrics can have the same keys.
        if self.answer.take_if(|tested| !tested.recipe.is_of_same_game(recipe)).is_some() {
            self.forget_input();
        }

        let Some(level) = level else { return };
        let input = PlayInput { content: level.content_hash, seed: level.seed, inputs: recipe.shared_inputs() };
        self.ask_in_parts(ctx, input, |revision| {
            let (recipe, bots) = (Arc::new(recipe.clone()), info.every_bot());
            let mut tested =
                PlaytestResult { recipe: recipe.clone(), level: level.clone(), revision, plays: Vec::new() };
            move |reporter: &Reporter<PlaytestResult>| {
                let round = |run| play_round(&recipe, &level, &bots, run, &reporter.cancel);
                let played = sweep(Seeds { first: 0, count: runs }, &reporter.cancel, round, |rounds| {
                    for round in rounds {
                        // A program's failures are counted as they happen, and leave only their own round without plays.
                        tested.plays.extend(round.or_else(|error| recipe.program().map(|_| Vec::new()).ok_or(error))?);
                    }
                    reporter.send(tested.clone());
                    Ok(reporter.cancel.check()?)
                });
                played.unwrap_or_else(|error: Error| reporter.fail(error));
            }
        });
    }

    /// Returns the plays, if they were played on the content of `level`.
    pub fn of(&self, level: &Level) -> Option<&PlaytestResult> {
        self.answer.as_ref().filter(|tested| tested.level.content_hash == level.content_hash)
    }

    /// Returns a bot-played metric of the level that was last played.
    pub fn metric(&self, key: &str) -> Option<f64> {
        let tested = self.answer.as_ref()?;
        let info = tested.recipe.schema().play.as_ref()?;
        let index = tested.recipe.schema().shown_played_metrics().position(|metric| metric.key == key)?;
        Means::new(info).add(&tested.plays).shown(&tested.recipe, &tested.level).get(index).copied()
    }
}
