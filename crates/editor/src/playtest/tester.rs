//! Letting the bots play the level on screen in the background, and again whenever it or the rules change.

use std::sync::Arc;

use levelwright_runtime::{Level, Recipe};
use levelwright_tools::explore::{BotPlay, Means, Seeds, play_round, sweep};

use crate::task::Task;

#[derive(Default)]
pub(crate) struct Tester {
    asked: Option<Subject>,
    task: Option<Task<Vec<BotPlay>>>,
    /// The last level's stay on screen until this one's first plays come.
    pub tested: Option<Tested>,
    editions: u64,
}

#[derive(Clone)]
pub(crate) struct Subject {
    pub recipe: Arc<Recipe>,
    pub level: Arc<Level>,
    /// Tells it from every other.
    pub edition: u64,
}

pub(crate) struct Tested {
    pub subject: Subject,
    pub plays: Vec<BotPlay>,
}

impl Tester {
    /// `level` is `None` while the one to play is being built.
    pub fn update(&mut self, ctx: &egui::Context, recipe: &Recipe, level: Option<Arc<Level>>, runs: u32) {
        for (plays, subject) in Task::poll(&mut self.task).into_iter().zip(self.asked.iter().cycle()) {
            self.tested.take_if(|tested| tested.subject.edition != subject.edition);
            self.tested
                .get_or_insert_with(|| Tested { subject: subject.clone(), plays: Vec::new() })
                .plays
                .extend(plays);
        }
        let Some(about) = &recipe.schema().play else {
            return *self = Self { editions: self.editions, ..Self::default() };
        };
        let is_asked = |level: &Level| {
            self.asked.as_ref().is_some_and(|asked| {
                (asked.level.content_hash, asked.level.seed) == (level.content_hash, level.seed)
                    && asked.recipe.inputs() == recipe.inputs()
            })
        };
        let Some(level) = level.filter(|level| !is_asked(level)) else { return };
        self.editions += 1;
        let Subject { recipe, level, .. } =
            self.asked.insert(Subject { recipe: recipe.clone().into(), level, edition: self.editions }).clone();
        let bots = about.every_bot();
        self.task = Some(Task::spawn(ctx, move |reporter| {
            let round = |run| play_round(&recipe, &level, &bots, run, &reporter.cancel);
            let _cancelled = sweep(Seeds { first: 0, count: runs }, round, |rounds| {
                reporter.send(rounds.concat());
                if reporter.cancel.is_cancelled() { Err(()) } else { Ok(()) }
            });
        }));
    }

    /// Whether the plays are of what was last asked for.
    pub fn is_current(&self) -> bool {
        self.tested.as_ref().is_some_and(|tested| tested.subject.edition == self.editions)
    }

    /// The plays, if they are of this very level.
    pub fn of(&self, level: &Level) -> Option<&Tested> {
        self.tested.as_ref().filter(|tested| tested.subject.level.content_hash == level.content_hash)
    }

    /// A bot-played metric of the level that was last played.
    pub fn metric(&self, key: &str) -> Option<f64> {
        let tested = self.tested.as_ref()?;
        let about = tested.subject.recipe.schema().play.as_ref()?;
        let column = about.headline_columns().into_iter().find(|&column| about.metric(None, column).key == key)?;
        Some(Means::new(about).add(&tested.plays).get(None, column))
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn stop(&mut self) {
        self.task = None;
        self.tested.take_if(|tested| tested.subject.edition != self.editions);
    }

    pub fn resume(&mut self) {
        self.asked = None;
        self.task = None;
    }
}
