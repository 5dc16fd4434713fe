//! The director that picks a level from a pool.

use levelwright_core::{Error, Named};
use levelwright_runtime::{Aim, Level, LiveDirector, Method, Recipe};
use serde::Deserialize;

use crate::{json, parse};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    by: Option<Method>,
    pool: Option<u32>,
    plays: Option<u32>,
    bot: Option<String>,
}

/// Creates a director for a copy of the recipe. The options may be `null`.
pub fn new(recipe: &Recipe, options: &str) -> Result<LiveDirector, Error> {
    let Options { by, pool, plays, bot } = parse::<Option<_>>("director's options", options)?.unwrap_or_default();
    let mut director = LiveDirector::new(recipe.clone());
    director.method = by.unwrap_or(director.method);
    pool.into_iter().for_each(|pool| director.set_pool(pool));
    plays.into_iter().for_each(|plays| director.set_plays(plays));
    bot.map_or(Ok(()), |bot| director.play_for(&bot))?;
    Ok(director)
}

/// Picks a level for an aim, such as `intensity=high` or `novice.deaths=3`.
pub fn generate(director: &LiveDirector, aim: &str, seed: u32) -> Result<String, Error> {
    Ok(director.generate(seed, aim.parse::<Aim>()?)?.to_json())
}

/// Takes in how the player did on a level, and returns the share of each bot that it now directs for.
pub fn observe(director: &mut LiveDirector, level: &str, results: &str) -> Result<String, Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a result is a number, true or false")]
    enum Outcome {
        Number(f64),
        Flag(bool),
    }
    let results: Named<Outcome> = parse("results", results)?;
    let number = |outcome: &Outcome| match *outcome {
        Outcome::Number(number) => number,
        Outcome::Flag(flag) => flag.into(),
    };
    director.observe(&Level::from_json(level)?, results.iter().map(|(key, outcome)| (key, number(outcome))))?;
    Ok(json(&director.bots().into_iter().collect::<Named<f64>>()))
}
