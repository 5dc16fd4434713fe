//! A tuned recipe, with its figures on fresh seeds and the sentences that describe them.

use levelwright_core::{Param, Range, rounded};
use levelwright_learn::stats::share_interval;
use levelwright_runtime::Recipe;

use super::{ExampleLevel, Score, Standing, Target};

#[derive(Clone, Debug)]
pub struct Tuned {
    pub recipe: Recipe,
    pub targets: Vec<Target>,
    /// `before` and `after` are scored on seeds that the tuning never saw.
    pub before: Score,
    pub after: Score,
    pub confirmed_on: u32,
    /// Whether a budget made that number smaller than usual.
    pub is_sample_reduced: bool,
    pub moves: Vec<Move>,
    /// Whether the recipe's director was trained again to follow the moves. `after` is scored with the new one.
    pub is_retrained: bool,
    /// Some typical levels of the tuned recipe, followed by its most extreme ones.
    pub examples: Vec<ExampleLevel>,
}

/// The move of one parameter or cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub param: Param,
    pub from: Range,
    pub to: Range,
    /// Whether it ends far from the designer's range.
    pub is_far: bool,
}

impl Move {
    /// Returns the range before and after, as `--set` takes them.
    pub fn texts(&self) -> [String; 2] {
        [self.from, self.to].map(|range| self.param.write_range(range))
    }
}

impl Tuned {
    /// Whether the targets are met, and on a reduced sample whether their whole intervals are.
    pub fn is_confirmed(&self) -> bool {
        self.is_reached() && self.unconfirmed().next().is_none()
    }

    /// Lists the targets that seem to be met, but on too few levels to be sure.
    fn unconfirmed(&self) -> impl Iterator<Item = &Target> {
        let standings = self.targets.iter().zip(&self.after.standings).filter(|_| self.is_sample_reduced);
        standings
            .filter(|(target, standing)| target.is_met(standing) && !target.is_surely_met(standing))
            .map(|(target, _)| target)
    }

    pub fn is_reached(&self) -> bool {
        !self.is_hopeless() && self.met_count() == self.targets.len()
    }

    fn met_count(&self) -> usize {
        self.targets.iter().zip(&self.after.standings).filter(|(target, standing)| target.is_met(standing)).count()
    }

    /// Returns whether this recipe is usable where the other is hopeless, or else meets more of the targets.
    pub(super) fn outranks(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|tuned| (!tuned.is_hopeless(), tuned.met_count()));
        own > other
    }

    /// Returns whether most levels still miss a target, or a mean still lies outside its band.
    pub fn is_hopeless(&self) -> bool {
        self.after.hit_rate < 0.5 || self.misses_a_mean()
    }

    pub(super) fn misses_a_mean(&self) -> bool {
        self.targets
            .iter()
            .zip(&self.after.standings)
            .any(|(target, standing)| target.is_mean && !target.is_met(standing))
    }

    /// Returns a warning if some of the confirming seeds failed, or gave a level with a warning.
    pub fn caution(&self) -> Option<String> {
        let describe = |what: &str, share: fn(&Score) -> f64| {
            let [before, after] = [&self.before, &self.after].map(|score| rounded(100.0 * share(score)));
            (share(&self.after) > 0.0).then(|| format!("{after}% of the tuned {what}, against {before}% before"))
        };
        let causes = [
            describe("levels have a warning", |score| score.flagged_rate),
            describe("seeds give no level", |score| score.failure_rate),
        ];
        let causes: Vec<String> = causes.into_iter().flatten().collect();
        (!causes.is_empty()).then(|| format!("{}. Those count as misses", causes.join(", and ")))
    }

    /// Returns the 95% interval of the hit rate after tuning.
    pub fn hit_rate_interval(&self) -> [f64; 2] {
        share_interval(self.after.hit_rate, self.confirmed_on as usize)
    }

    /// Returns a sentence for each target that is out of reach, which says how near the tuning came.
    pub fn misses(&self) -> Vec<String> {
        let miss = |(target, standing): (&Target, &Standing)| {
            let (mean, share) = (rounded(standing.mean), 100.0 * standing.hit_rate);
            match target.is_mean {
                _ if standing.mean.is_nan() => Some(format!("`{target}` is out of reach: no level has a value for it")),
                true if !standing.has_enough_values() => Some(format!(
                    "`{target}` is out of reach: only {} of {} seeds give a value for it",
                    standing.values, standing.seeds
                )),
                true => (!target.band.contains(standing.mean))
                    .then(|| format!("`{target}` is out of reach: the mean came to {mean}")),
                false if standing.hit_rate == 0.0 && target.band.contains(standing.nearest) => {
                    Some(format!("`{target}` is out of reach: every level that meets it has a warning"))
                }
                false
                    if standing.hit_rate == 0.0
                        && [0.0, 1.0].contains(&standing.nearest)
                        && target.band.low > 0.0
                        && target.band.high < 1.0 =>
                {
                    Some(format!(
                        "`{target}` is out of reach: the nearest level has {}. For a rate, put the target on the average",
                        standing.nearest
                    ))
                }
                false if standing.hit_rate == 0.0 => {
                    Some(format!("`{target}` is out of reach: the nearest level has {}", rounded(standing.nearest)))
                }
                false => (!target.is_met(standing)).then(|| {
                    let verdict = if standing.hit_rate < 0.5 { "out of reach" } else { "not quite in reach" };
                    format!("`{target}` is {verdict}: {share:.0}% of the levels meet it, and their mean is {mean}")
                }),
            }
        };
        let unconfirmed = self.unconfirmed().map(|target| {
            format!(
                "`{target}` seems to be met, but the budget left only {} levels to confirm that, which is too few",
                self.confirmed_on
            )
        });
        let misses: Vec<String> =
            self.targets.iter().zip(&self.after.standings).filter_map(miss).chain(unconfirmed).collect();
        let together =
            format!("only {:.0}% of the levels meet every band at once, with no warning", 100.0 * self.after.hit_rate);
        if misses.is_empty() && self.is_hopeless() { vec![together] } else { misses }
    }
}
