//! A play to watch: a bot's, which is played again, or a person's, which was logged.

use std::sync::Arc;

use levelwright_core::PlaySeed;
use levelwright_runtime::{Kind, Level, Recipe};
use levelwright_tools::project::LoggedPlay;

#[derive(Clone, PartialEq)]
pub(crate) enum Watch {
    /// A bot's play. If `level` is `None`, the level is the one that the recipe draws from `seed`.
    Bot {
        recipe: Arc<Recipe>,
        level: Option<Arc<Level>>,
        seed: u32,
        bot: usize,
        run: u32,
    },
    Person(Arc<LoggedPlay>),
}

impl Watch {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Bot { recipe, .. } => recipe.kind(),
            Self::Person(play) => play.level.kind,
        }
    }

    /// An outside program reports only the results of its plays.
    pub fn can_be_replayed(&self) -> bool {
        !matches!(self, Self::Bot { recipe, .. } if recipe.program().is_some())
    }

    /// Returns a text such as "seed 21, run 3".
    pub fn describe(&self) -> String {
        let PlaySeed { seed, run } = self.play_seed();
        format!("seed {seed}, run {run}")
    }

    pub fn play_seed(&self) -> PlaySeed {
        match self {
            &Self::Bot { seed, run, .. } => PlaySeed { seed, run },
            Self::Person(play) => PlaySeed { seed: play.level.seed, run: play.run },
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Bot { recipe, bot, .. } => {
                let name = recipe.schema().play.as_ref().map_or("", |info| &info.bots[*bot]);
                format!("{name}, bot-played, {}", self.describe())
            }
            Self::Person(play) => format!("{}, a person, {}", play.player, self.describe()),
        }
    }
}
