//! Lets bots play levels, and averages their results.

use levelwright_core::{Cancel, Error, Metric, PlayInfo, Played};
use levelwright_runtime::{Level, Recipe};
use rayon::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub struct BotPlay {
    /// The seed of the level that was played.
    pub seed: u32,
    /// An index into [`PlayInfo::bots`].
    pub bot: usize,
    pub run: u32,
    pub played: Played,
}

/// Lets each of `bots` play the level once, and returns the plays in their order.
pub fn play_round(
    recipe: &Recipe,
    level: &Level,
    bots: &[usize],
    run: u32,
    cancel: &Cancel,
) -> Result<Vec<BotPlay>, Error> {
    let play = |&bot: &usize| Ok(BotPlay { seed: level.seed, bot, run, played: recipe.play(level, bot, run, cancel)? });
    bots.par_iter().map(play).collect()
}

/// Plays the first `runs` rounds of a level, and returns all their plays.
pub fn play_rounds(
    recipe: &Recipe,
    level: &Level,
    bots: &[usize],
    runs: u32,
    cancel: &Cancel,
) -> Result<Vec<BotPlay>, Error> {
    let rounds = (0..runs).map(|run| play_round(recipe, level, bots, run, cancel));
    Ok(rounds.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// Running totals of plays, from which a level's bot-played metrics are computed.
#[derive(Clone, Debug)]
pub struct Means {
    /// For each bot, its number of plays and the sum of each column.
    totals: Vec<(u32, Vec<f64>)>,
}

impl Means {
    pub fn new(info: &PlayInfo) -> Self {
        Self { totals: vec![(0, vec![0.0; info.columns.len()]); info.bots.len()] }
    }

    pub fn add<'a>(&mut self, plays: impl IntoIterator<Item = &'a BotPlay>) -> &mut Self {
        for play in plays {
            let (count, sums) = &mut self.totals[play.bot];
            *count += 1;
            sums.iter_mut().zip(&play.played.results).for_each(|(sum, result)| *sum += result);
        }
        self
    }

    /// Returns the mean of a column for one bot, or for all if `bot` is `None`. It is NaN without plays.
    pub fn get(&self, bot: Option<usize>, column: usize) -> f64 {
        self.over(bot.map_or(0..self.totals.len(), |bot| bot..bot + 1), column)
    }

    pub(crate) fn over(&self, bots: impl Iterator<Item = usize> + Clone, column: usize) -> f64 {
        let plays: u32 = bots.clone().map(|bot| self.totals[bot].0).sum();
        bots.map(|bot| self.totals[bot].1[column]).sum::<f64>() / f64::from(plays)
    }

    /// Returns the value of each of the bot-played metrics that plots show, for the level that was played.
    pub fn shown(&self, recipe: &Recipe, level: &Level) -> Vec<f64> {
        let headlines = recipe.schema().play.iter().flat_map(PlayInfo::headline_columns);
        headlines.map(|column| self.get(None, column)).chain(self.formulas(recipe, level)).collect()
    }

    /// Returns the value of each of the recipe's played formulas, for the level that was played.
    pub fn formulas(&self, recipe: &Recipe, level: &Level) -> Vec<f64> {
        recipe.played_formulas(level, |bots, column| self.over(bots.iter().copied(), column))
    }

    /// Lists a metric for every column, first for all the bots together and then for each of `bots`.
    pub fn metrics(info: &PlayInfo, bots: &[usize]) -> Vec<Metric> {
        Self::bots_and_columns(info, bots).map(|(bot, column)| info.metric(bot, column)).collect()
    }

    /// Returns the means in the order of [`Self::metrics`].
    pub fn values(&self, info: &PlayInfo, bots: &[usize]) -> Vec<f64> {
        Self::bots_and_columns(info, bots).map(|(bot, column)| self.get(bot, column)).collect()
    }

    fn bots_and_columns(info: &PlayInfo, bots: &[usize]) -> impl Iterator<Item = (Option<usize>, usize)> {
        let groups = std::iter::once(None).chain(bots.iter().copied().map(Some));
        groups.flat_map(|bot| (0..info.columns.len()).map(move |column| (bot, column)))
    }
}
