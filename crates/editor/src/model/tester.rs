//! Letting the bots play the level on screen in the background, and again whenever it or the rules change.

use std::sync::Arc;

use levelwright_core::{Error, Problem};
use levelwright_runtime::{ContentHash, Inputs, Level, Recipe};
use levelwright_tools::explore::{BotPlay, Means, Seeds, play_round, sweep};

use super::query::Query;
use super::task::Reporter;

/// The last level's plays stay on screen until this one's first come.
pub(crate) type Tester = Query<PlayInput, Tested>;

/// All that a level's plays depend on.
#[derive(PartialEq)]
pub(crate) struct PlayInput {
    content: ContentHash,
    seed: u32,
    inputs: Inputs,
}

#[derive(Clone)]
pub(crate) struct Tested {
    pub recipe: Arc<Recipe>,
    pub level: Arc<Level>,
    /// Tells these plays from those of any other level or rules.
    pub edition: u64,
    pub plays: Vec<BotPlay>,
}

impl Tester {
    /// `level` is `None` while the one to play is being built.
    pub fn update(&mut self, ctx: &egui::Context, recipe: &Recipe, level: Option<Arc<Level>>, runs: u32) {
        self.poll();
        let Some(about) = &recipe.schema().play else {
            self.answer = None;
            return self.restart();
        };
        let Some(level) = level else { return };
        let input = PlayInput { content: level.content_hash, seed: level.seed, inputs: recipe.inputs().clone() };
        self.ask_in_parts(ctx, input, |edition| {
            let (recipe, bots) = (Arc::new(recipe.clone()), about.every_bot());
            let mut tested = Tested { recipe: recipe.clone(), level: level.clone(), edition, plays: Vec::new() };
            move |reporter: &Reporter<Tested>| {
                let round = |run| play_round(&recipe, &level, &bots, run, &reporter.cancel);
                let played = sweep(Seeds { first: 0, count: runs }, round, |rounds| {
                    for round in rounds {
                        tested.plays.extend(round?);
                    }
                    reporter.send(tested.clone());
                    if reporter.cancel.is_cancelled() { Err(Problem::Cancelled.into()) } else { Ok(()) }
                });
                played.unwrap_or_else(|error: Error| reporter.fail(error));
            }
        });
    }

    /// The plays, if they are of this very level.
    pub fn of(&self, level: &Level) -> Option<&Tested> {
        self.answer.as_ref().filter(|tested| tested.level.content_hash == level.content_hash)
    }

    /// A bot-played metric of the level that was last played.
    pub fn metric(&self, key: &str) -> Option<f64> {
        let tested = self.answer.as_ref()?;
        let about = tested.recipe.schema().play.as_ref()?;
        let column = about.headline_columns().into_iter().find(|&column| about.metric(None, column).key == key)?;
        Some(Means::new(about).add(&tested.plays).get(None, column))
    }
}
