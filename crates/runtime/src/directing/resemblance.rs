//! Judging which bots a player resembles, from how likely each would be to get the player's results.

use levelwright_core::{Cancel, Error};
use levelwright_learn::stats::Summary;

use super::Audience;
use crate::{Level, Recipe};

/// Each bot plays the player's level this often.
const RUNS: usize = 6;
/// The degrees of freedom of the t-distribution of a result. Its heavy tails keep one odd number from deciding.
const DEGREES: f64 = 4.0;
/// The results of a play go together, so each counts as this much of an independent one.
const INDEPENDENCE: f64 = 0.5;
/// A bot that is less likely than this share of the likeliest is left out of the audience.
const LEAST_SHARE: f64 = 0.1;

/// For each bot, the logarithm of the likelihood of one play's results, up to a constant.
#[derive(Clone, Debug)]
pub(super) struct Evidence(Vec<f64>);

impl Evidence {
    /// `results` has an entry for each column. With no level, the bots play some of the recipe's.
    pub fn of(recipe: &Recipe, level: Option<&Level>, results: &[Option<f64>], cancel: &Cancel) -> Result<Self, Error> {
        let drawn = if level.is_some() { Vec::new() } else { recipe.pool(0, 2 * RUNS as u32, cancel)? };
        let levels: Vec<&Level> = level.map_or_else(|| drawn.iter().collect(), |level| vec![level; RUNS]);
        let play = |bot| {
            levels.iter().enumerate().map(|(run, level)| recipe.rehearse(level, bot, level.seed, run, cancel)).collect()
        };
        let plays: Vec<Vec<Vec<f64>>> =
            recipe.schema().played()?.every_bot().into_iter().map(play).collect::<Result<_, _>>()?;

        let mut evidence = vec![0.0; plays.len()];
        for (column, result) in
            results.iter().enumerate().filter_map(|(column, result)| Some((column, root((*result)?))))
        {
            let variance = |summary: &Summary| summary.deviation().map_or(0.0, |deviation| deviation * deviation);
            let of_bots: Vec<Summary> =
                plays.iter().map(|own| Summary::of(own.iter().map(|play| root(play[column])))).collect();
            let overall = variance(&Summary::of(plays.iter().flatten().map(|play| root(play[column]))));
            let typical = of_bots.iter().map(variance).sum::<f64>() / of_bots.len() as f64;
            for (sum, own) in evidence.iter_mut().zip(&of_bots).filter(|_| overall > 0.0) {
                // A few plays say little about a spread, so each bot's is blended with the others'.
                let spread = variance(own).midpoint(typical) + 0.01 * overall;
                let gap = own.mean().map_or(0.0, |mean| result - mean);
                *sum -= INDEPENDENCE
                    * ((DEGREES + 1.0) * libm::log1p(gap * gap / spread / DEGREES) + libm::log(spread))
                        .min(f32::MAX.into())
                    / 2.0;
            }
        }
        Ok(Self(evidence))
    }

    /// Returns the bots in proportion to how likely they would be to make all of these plays, of which there is at least one.
    pub fn audience(all: &[Self]) -> Audience {
        let sums: Vec<f64> = (0..all[0].0.len()).map(|bot| all.iter().map(|evidence| evidence.0[bot]).sum()).collect();
        let most = sums.iter().copied().fold(f64::MIN, f64::max);
        Audience::weighted(
            sums.iter().map(|sum| libm::exp(sum - most)).enumerate().filter(|&(_, share)| share >= LEAST_SHARE),
        )
    }
}

/// Counts and times spread more as they grow, which their square roots hardly do.
fn root(value: f64) -> f64 {
    value.abs().sqrt().copysign(value)
}
