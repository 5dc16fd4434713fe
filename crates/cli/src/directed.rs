//! The flags that let a director pick a command's levels, and the source of those levels.

use std::path::PathBuf;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::builder::TypedValueParser;
use clap::{ArgGroup, Args};
use levelwright_core::Error;
use levelwright_runtime::{Aim, DEFAULT_POOL, Intensity, Level, LiveDirector, MAX_POOL, Method, Recipe};
use levelwright_tools::directing::PlayLog;

use super::args::{RecipeArgs, intensity, one_of};
use super::{Stop, load, log, run};

/// Warnings are printed for this many levels of a batch. The rest are only counted.
const MAX_WARNED_OF: usize = 10;

#[derive(Args)]
#[command(group(ArgGroup::new("wanted").args(["intensity", "aim"])))]
pub(crate) struct DirectArgs {
    /// Let the director pick each dungeon for this intensity
    #[arg(long, ignore_case = true, value_parser = intensity())]
    intensity: Option<Intensity>,
    /// Let the director pick each level for a value or a third of any metric, as in novice.deaths=3 or path_length=high
    #[arg(long, value_name = "KEY=VALUE", value_parser = |text: &str| text.parse::<Aim>().map_err(|error| error.to_string()))]
    aim: Option<Aim>,
    /// How many levels it picks each one from
    #[arg(long, value_name = "N", requires = "wanted", default_value_t = DEFAULT_POOL, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_POOL)))]
    pool: u32,
    /// How many plays it may spend on each pick. The default is 13 for each level of the pool
    #[arg(long, value_name = "N", requires = "wanted", value_parser = clap::value_parser!(u32).range(1..=i64::from(LiveDirector::MAX_PLAYS)))]
    plays: Option<u32>,
    /// Pick by letting the bots play, or by the learned model alone. The default is play, unless the model learned from people
    #[arg(long = "pick-by", requires = "wanted", ignore_case = true, value_parser = method())]
    method: Option<Method>,
    /// Pick for one bot, or for all whose names have a word such as novice
    #[arg(long = "for", value_name = "BOT", requires = "wanted")]
    bot: Option<String>,
    /// Pick for the bots that the last five plays in this CSV file resemble
    #[arg(long, value_name = "CSV", requires = "wanted", conflicts_with = "bot")]
    like: Option<PathBuf>,
    /// Whose plays those are, if the file has several players
    #[arg(long, value_name = "NAME", requires = "like")]
    player: Option<String>,
}

pub(crate) fn method() -> impl TypedValueParser<Value = Method> {
    one_of(Method::ALL, |method| Method::NAMES[method as usize].into())
}

impl DirectArgs {
    pub fn aim(&self) -> Option<Aim> {
        self.intensity.map(Aim::from).or_else(|| self.aim.clone())
    }

    fn director(&self, aim: &Aim, recipe: &Recipe, source: &RecipeArgs) -> Result<LiveDirector, Stop> {
        let has_player = self.bot.is_some() || self.like.is_some();
        if self.method == Some(Method::Model)
            && (has_player || self.plays.is_some() || aim.wanted_intensity().is_none())
        {
            return Err(Stop::Usage(
                "the model knows only intensity, so --pick-by model cannot go with --aim, --for, --like or --plays"
                    .to_owned(),
            ));
        }
        let mut director = match &self.like {
            Some(path) => {
                let (director, note) = PlayLog::director_for(
                    &crate::own_files::sheet(path)?,
                    self.player.as_deref(),
                    &source.known_levels()?,
                    recipe,
                    run::cancel(),
                )?;
                note.iter().for_each(|note| log(format_args!("warning: {note}")));
                director
            }
            None => LiveDirector::new(recipe.clone()),
        };
        self.bot.iter().try_for_each(|bot| director.play_for(bot))?;
        director.method = self.method.unwrap_or(if self.plays.is_some() { Method::Play } else { Method::Auto });
        director.set_pool(self.pool);
        self.plays.into_iter().for_each(|plays| director.set_plays(plays));
        director.validate(aim)?;

        if has_player && !director.heeds_player(aim) {
            return Err(Stop::Usage(format!(
                "`{aim}` does not depend on who is given by --for or --like: aim at a bare column of the plays, such as completed"
            )));
        } else if self.like.is_some() {
            log(format_args!("Those plays resemble {}.", director.describe_bots()));
        }
        if aim.wanted_intensity().is_some() {
            log_method(recipe, director.goes_by_model())?;
        }
        Ok(director)
    }
}

/// Says how a recipe's levels are picked for an intensity, and whether its model still holds.
pub(crate) fn log_method(recipe: &Recipe, goes_by_model: bool) -> Result<(), Error> {
    let model = &recipe.directed()?.0;
    if goes_by_model {
        log(format_args!("The director predicts `{}`, and was {}.", model.target, model.source.describe()));
        recipe.stale_director_warning().into_iter().for_each(|warning| log(format_args!("warning: {warning}")));
    } else if recipe.has_stale_director() {
        log("The director lets the bots play each pool. Its model is stale, so it is left out.");
    } else {
        log("The director lets the bots play each pool. `--pick-by model` goes by the learned model alone.");
    }
    Ok(())
}

/// The source of a command's levels, which is either each seed's own draw or the director's pick.
pub(crate) struct Levels<'a> {
    pub recipe: &'a Recipe,
    direction: Option<(LiveDirector, Aim)>,
    misses: AtomicUsize,
    /// The number of levels that had a warning.
    flagged: AtomicUsize,
    warned: Once,
}

impl<'a> Levels<'a> {
    /// `source` is where the recipe came from.
    pub fn new(recipe: &'a Recipe, source: &RecipeArgs, direct: &DirectArgs) -> Result<Self, Stop> {
        let direction = direct
            .aim()
            .map(|aim| direct.director(&aim, recipe, source).map(|director| (director, aim)))
            .transpose()?;
        Ok(Self { recipe, direction, misses: AtomicUsize::new(0), flagged: AtomicUsize::new(0), warned: Once::new() })
    }

    pub fn get(&self, seed: u32) -> Result<Level, Error> {
        let level = match &self.direction {
            None => load::generate(self.recipe, seed)?,
            Some((director, aim)) => {
                let directed = director.direct(seed, aim, None, run::cancel())?;
                self.misses.fetch_add(directed.is_miss.into(), Ordering::Relaxed);
                directed.level
            }
        };
        let warn =
            |whose: &str| level.warnings().iter().for_each(|warning| log(format_args!("warning: {whose}{warning}")));
        match self.recipe.settings().is_fixed() {
            // A fixed recipe has the same warnings for every seed, so they are printed once.
            true => self.warned.call_once(|| warn("")),
            false if level.warnings().is_empty() => {}
            false if self.flagged.fetch_add(1, Ordering::Relaxed) >= MAX_WARNED_OF => {}
            false => warn(&format!("seed {seed}: ")),
        }
        Ok(level)
    }

    /// Reports how many warnings were left out, and how often the director found no level that met its aim.
    pub fn finish(self) {
        if let more @ 1.. = self.flagged.into_inner().saturating_sub(MAX_WARNED_OF) {
            log(format_args!("warning: and {more} more with a warning"));
        }
        if let (Some((_, aim)), misses @ 1..) = (self.direction, self.misses.into_inner()) {
            let lack = aim
                .wanted_intensity()
                .map_or(format!("level came near `{aim}`"), |wanted| format!("dungeon was predicted {wanted}"));
            log(format_args!("warning: in {misses} of the pools no {lack}, so the nearest was taken"));
        }
    }
}
