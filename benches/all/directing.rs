//! How often plays land in the third that the director intended. Every figure is bot-played, on a playtest's luck.

use levelwright::{Error, Intensity, Level, LiveDirector, Recipe};
use levelwright_core::Cancel;
use levelwright_learn::stats::Summary;
use rayon::prelude::*;

use crate::Outcome;

const THIRDS: [Intensity; 3] = [Intensity::Low, Intensity::Medium, Intensity::High];
const FIRST_SEED: u32 = 2_000_000;
/// This gives each level of the pool 50 plays on average.
const LARGE_BUDGET: u32 = 25 * 50;

type Pick<'a> = &'a (dyn Fn(u32, Intensity) -> Result<Level, Error> + Sync);

/// Counts completed plays that are right, one third off and two off. Thirds are taken within each bot's plays.
fn landings(recipe: &Recipe, bots: &[usize], levels: u32, runs: u32, pick: Pick) -> Result<[f64; 3], Error> {
    let column = recipe.schema().played()?.find_column("intensity_score").expect("dungeons have an intensity");
    let picked = (0..3 * levels)
        .into_par_iter()
        .map(|index| pick(FIRST_SEED + 100_000 * bots[0] as u32 + index, THIRDS[index as usize % 3]));
    let (picked, mut counts) = (picked.collect::<Result<Vec<_>, _>>()?, [0.0; 3]);
    for &bot in bots {
        let mut plays = Vec::new();
        for (level, intended) in picked.iter().zip((0..3_usize).cycle()) {
            for run in 0..runs {
                let results = recipe.play(level, bot, run, &Cancel::default())?.results;
                plays.extend((results[0] == 1.0).then_some((intended, results[column])));
            }
        }
        let own = Summary::of(plays.iter().map(|&(_, score)| score));
        for (intended, score) in plays {
            counts[intended.abs_diff(Intensity::of_rank(own.rank_of(score)) as usize)] += 1.0;
        }
    }
    Ok(counts.map(|count| 100.0 * count / counts.iter().sum::<f64>()))
}

/// Returns a director that was told only a bot's results on three levels that nobody picked.
fn having_observed(recipe: &Recipe, bot: usize, seed: u32) -> Result<LiveDirector, Error> {
    let (mut director, columns) = (LiveDirector::new(recipe.clone()), &recipe.schema().played()?.columns);
    for nth in 0..3 {
        let level = recipe.generate(3 * seed + nth)?;
        let results = recipe.play(&level, bot, 0, &Cancel::default())?.results;
        director.observe(&level, columns.iter().map(|column| &*column.key).zip(results))?;
    }
    Ok(director)
}

pub fn run() -> Outcome {
    let recipe = &Recipe::preset("dungeon")?;
    let info = recipe.schema().played()?;
    let report =
        |what: &str, [right, _, two_off]: [f64; 3]| println!("{what}: {right:.1}% right, {two_off:.1}% two off");
    let director = |bot: Option<usize>, plays: Option<u32>| {
        let mut director = LiveDirector::new(recipe.clone());
        bot.into_iter().try_for_each(|bot| director.play_for(&info.bots[bot]))?;
        plays.into_iter().for_each(|plays| director.set_plays(plays));
        Ok::<_, Error>(director)
    };
    let all = |levels, pick: Pick| landings(recipe, &info.every_bot(), levels, 3, pick);
    report("by the model", all(300, &|seed, third| recipe.generate_directed(seed, third))?);
    report("by play", all(300, &|seed, third| director(None, None)?.generate(seed, third))?);
    report(
        "by play, 50 plays of each level",
        all(100, &|seed, third| director(None, Some(LARGE_BUDGET))?.generate(seed, third))?,
    );

    let each = |levels, director: &(dyn Fn(usize, u32) -> Result<LiveDirector, Error> + Sync)| {
        let mut mean = [0.0; 3];
        for bot in info.every_bot() {
            let shares =
                landings(recipe, &[bot], levels, 10, &|seed, third| director(bot, seed)?.generate(seed, third))?;
            mean.iter_mut().zip(shares).for_each(|(mean, share)| *mean += share / info.bots.len() as f64);
        }
        Ok::<_, Error>(mean)
    };
    report("for one bot", each(30, &|bot, _| director(Some(bot), None))?);
    report("for one bot, 50 plays of each level", each(12, &|bot, _| director(Some(bot), Some(LARGE_BUDGET)))?);
    report("for a bot that is known by three results", each(30, &|bot, seed| having_observed(recipe, bot, seed))?);
    Ok(())
}
