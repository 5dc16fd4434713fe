//! Picking levels from a pool: by a learned model's predictions, or by letting the bots play them.

mod aim;
mod audience;
mod model;
mod race;
mod resemblance;

use std::collections::VecDeque;

use levelwright_core::{Cancel, Error, Key, PlaySeed, Problem, Stream, choices, find_name};
use levelwright_shooter::director::{Intensity, PlayedBy};

pub use self::aim::Aim;
pub use self::audience::Audience;
pub(crate) use self::model::Predictor;
use self::race::Race;
use self::resemblance::Evidence;
use crate::{Level, Recipe};

/// The number of candidate levels that the director picks from, as in the paper.
pub const DEFAULT_POOL: u32 = 25;
pub const MAX_POOL: u32 = 1000;
/// A director's plays are numbered from here, so that no playtest, which counts from 0, has the same luck.
const FIRST_RUN: u32 = 0xD000_0000;

choices! {
    /// How a director picks a level for an intensity.
    #[derive(Default)]
    pub enum Method {
        /// It goes by the learned model's predictions.
        #[default]
        Model = "model",
        /// It lets the bots play the pool.
        Play = "play",
        /// It goes by play, unless the model knows what the bots cannot show.
        Auto = "auto",
    }
}

/// A director that lets the bots play a pool of levels before it picks one, and that can adapt to a player.
///
/// It works for every kind, and can [aim](Aim) at any metric. The same calls always give the same levels.
///
/// ```
/// use levelwright::{Intensity, LiveDirector, Recipe};
///
/// let mut director = LiveDirector::new(Recipe::preset("dungeon")?);
/// let first = director.generate(1, Intensity::Low)?;
/// director.observe(&first, [("completed", 1.0), ("time_in_level", 14.0), ("enemies_killed", 1.0)])?;
/// let second = director.generate(2, Intensity::High)?; // It is picked for the bots that play like that.
/// assert_ne!(first.id(), second.id());
/// # Ok::<(), levelwright::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LiveDirector {
    recipe: Recipe,
    #[doc(hidden)]
    pub method: Method,
    pool: u32,
    plays: Option<u32>,
    /// This is `None` for all the bots alike.
    audience: Option<Audience>,
    evidence: VecDeque<Evidence>,
}

/// A level that a director picked.
pub struct Directed {
    pub level: Level,
    /// Whether no level of the pool met the aim, so that this is only the nearest.
    pub is_miss: bool,
}

impl LiveDirector {
    /// By default the budget is this many plays for each level of the pool.
    const PLAYS_PER_LEVEL: u32 = 13;
    #[doc(hidden)]
    pub const MAX_PLAYS: u32 = 1_000_000;
    /// The number of a player's latest results that count.
    #[doc(hidden)]
    pub const MEMORY: usize = 5;

    /// Creates a director that picks from 25 levels with 325 plays, for all the recipe's bots alike.
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            method: Method::Auto,
            pool: DEFAULT_POOL,
            plays: None,
            audience: None,
            evidence: VecDeque::new(),
        }
    }

    /// Sets the number of levels that each is picked from, which is held between 1 and 1,000.
    pub fn set_pool(&mut self, levels: u32) {
        self.pool = levels.clamp(1, MAX_POOL);
    }

    /// Sets the number of plays that a pick may take, up to a million. Each bot still plays each level once.
    pub fn set_plays(&mut self, plays: u32) {
        self.plays = Some(plays.min(Self::MAX_PLAYS));
    }

    /// Directs for one bot, or for all whose names have a word such as `novice`. It forgets what it has observed.
    ///
    /// # Errors
    /// When no bot has that name.
    pub fn play_for(&mut self, bot: &str) -> Result<(), Error> {
        self.audience = Some(Audience::named(self.recipe.schema().played()?, bot)?);
        self.evidence.clear();
        Ok(())
    }

    /// Takes in how the player did on a level, and from then on directs for the bots that their last five results
    /// resemble. The keys are those of a playtest's columns, such as `time_in_level`, and any may be left out.
    ///
    /// # Errors
    /// For an unknown key, a number that is not finite, or a level that the recipe's bots cannot play.
    pub fn observe<'a>(
        &mut self,
        level: &Level,
        results: impl IntoIterator<Item = (&'a str, f64)>,
    ) -> Result<(), Error> {
        let columns = &self.recipe.schema().played()?.columns;
        let mut known = vec![None; columns.len()];
        for (key, value) in results {
            let column = find_name("result", key, columns.iter().map(|column| &*column.key))?;
            if !value.is_finite() {
                return Err(Problem::NotAllowed {
                    key: key.into(),
                    found: value.to_string(),
                    allowed: "a number".into(),
                }
                .into());
            }
            known[column] = Some(value);
        }
        self.observe_until(Some(level), &known, &Cancel::default())
    }

    /// Works like [`Self::observe`], given a result for each column. An unknown level stands for any of the recipe's.
    #[doc(hidden)]
    pub fn observe_until(
        &mut self,
        level: Option<&Level>,
        results: &[Option<f64>],
        cancel: &Cancel,
    ) -> Result<(), Error> {
        self.evidence.push_back(Evidence::of(&self.recipe, level, results, cancel)?);
        self.evidence.drain(..self.evidence.len().saturating_sub(Self::MEMORY));
        self.audience = Some(Evidence::audience(self.evidence.make_contiguous()));
        Ok(())
    }

    /// The bots that it directs for, each with its share. The shares add up to 1.
    pub fn bots(&self) -> Vec<(&str, f64)> {
        let Some(info) = &self.recipe.schema().play else { return Vec::new() };
        let audience = self.audience.clone().unwrap_or_else(|| Audience::of(&info.every_bot()));
        audience.shares().map(|(bot, share)| (&*info.bots[bot], share)).collect()
    }

    /// Lists those bots as in "rusher-novice 70%, rusher-average 30%".
    #[doc(hidden)]
    pub fn describe_bots(&self) -> String {
        self.bots().iter().map(|(bot, share)| format!("{bot} {:.0}%", 100.0 * share)).collect::<Vec<_>>().join(", ")
    }

    /// Draws a pool of levels from `seed`, and returns the one that comes nearest to the aim. The level keeps the
    /// seed that it was drawn from. For an intensity, a director that learned from people's plays is followed, unless
    /// a bot or a player was given.
    ///
    /// # Errors
    /// When the recipe lacks the metric, or gives no level.
    pub fn generate(&self, seed: u32, aim: impl Into<Aim>) -> Result<Level, Error> {
        Ok(self.direct(seed, &aim.into(), None, &Cancel::default())?.level)
    }

    /// Whether it picks for an intensity by the model alone.
    #[doc(hidden)]
    pub fn goes_by_model(&self) -> bool {
        self.audience.is_none() && self.recipe.goes_by_model(self.method)
    }

    /// Whether the bots that it directs for make a difference to an aim. They do not to a metric that names its own.
    #[doc(hidden)]
    pub fn heeds_player(&self, aim: &Aim) -> bool {
        aim.resolve(&self.recipe, self.audience.as_ref()).is_ok_and(|goal| Some(goal.audience) == self.audience)
    }

    /// Refuses an aim that the recipe has no way to measure.
    #[doc(hidden)]
    pub fn validate(&self, aim: &Aim) -> Result<(), Problem> {
        match aim.wanted_intensity().filter(|_| self.goes_by_model()) {
            Some(_) => self.recipe.directed().map(drop),
            None => aim.resolve(&self.recipe, self.audience.as_ref()).map(drop),
        }
    }

    /// Among levels that are about as good, `lean` picks one that differs from those of the next lower and higher lean.
    #[doc(hidden)]
    pub fn direct(&self, seed: u32, aim: &Aim, lean: Option<u32>, cancel: &Cancel) -> Result<Directed, Error> {
        if let Some(wanted) = aim.wanted_intensity().filter(|_| self.goes_by_model()) {
            let level = self.recipe.direct(seed, wanted, self.pool, cancel)?;
            return Ok(Directed { is_miss: !level.is_predicted(wanted), level });
        }
        let goal = aim.resolve(&self.recipe, self.audience.as_ref())?;
        let race = Race { recipe: &self.recipe, goal, seed, lean, cancel };
        race.run(self.recipe.pool(seed, self.pool, cancel)?, self.plays.unwrap_or(Self::PLAYS_PER_LEVEL * self.pool))
    }
}

impl Level {
    #[doc(hidden)]
    pub fn is_predicted(&self, intensity: Intensity) -> bool {
        self.prediction().is_some_and(|prediction| prediction.intensity() == intensity)
    }
}

impl Recipe {
    /// Whether this method picks the recipe's levels for an intensity by the model alone.
    #[doc(hidden)]
    pub fn goes_by_model(&self, method: Method) -> bool {
        // Bots cannot show what people felt or what another game logged, and a simulator's plays may be slow.
        let knows_more = |model: &levelwright_shooter::director::Model| {
            model.source.played_by != PlayedBy::Bots
                || self.simulator().is_some()
                || self.schema().play.as_ref().is_none_or(|info| info.find_column(&model.target).is_none())
        };
        method == Method::Model
            || method == Method::Auto && self.director().is_some_and(|director| knows_more(&director.0))
    }

    /// Draws the levels that a director picks from. There is at least one, and those that fail are left out.
    fn pool(&self, seed: u32, size: u32, cancel: &Cancel) -> Result<Vec<Level>, Error> {
        /// A recipe that fails this often before it gives a level will not fill a pool.
        const MAX_INITIAL_FAILURES: u32 = 3;
        let mut seeds = Stream::new(seed).branch(const { Key::new("pool") });
        let (mut levels, mut first_error) = (Vec::new(), None);
        for tried in 0..size.max(1) {
            if tried > 0 && cancel.is_cancelled() || levels.is_empty() && tried == MAX_INITIAL_FAILURES {
                break;
            }
            match self.roll(seeds.bits() as u32, cancel).level {
                Ok(level) => levels.push(level),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.filter(|_| levels.is_empty()).map_or(Ok(levels), Err)
    }

    /// Lets a bot make a director's play with this number. Levels that get the same `luck` meet the same chances.
    fn rehearse(
        &self,
        level: &Level,
        bot: usize,
        luck: u32,
        number: usize,
        cancel: &Cancel,
    ) -> Result<Vec<f64>, Problem> {
        let run = FIRST_RUN + number as u32;
        let played = match self.program() {
            // An outside program may need the level's own seed to make the level again.
            Some(_) => self.try_play(level, bot, run, cancel)?,
            None => {
                self.count_own_plays(1, cancel);
                self.generator.play(&level.content, bot, PlaySeed { seed: luck, run }, cancel)?
            }
        };
        cancel.check().map(|()| played.results)
    }
}
