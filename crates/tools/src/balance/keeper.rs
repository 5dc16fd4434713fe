//! Holds a proposal to the targets that its recipe met.

use levelwright_core::{Cancel, Error, Span, rounded};
use levelwright_runtime::{Kind, Recipe};

use super::{RebalanceRequest, Rebalanced};
use crate::explore::tune::{Score, Standing, Target, score};
use crate::explore::{MetricSet, Seeds};

/// The share of levels with a warning may rise by this much, and the share of plays that bots finish change by it.
const SLACK: f64 = 0.12;
/// Bots should finish at least this share of their plays of a recipe that gave no level before. One that they finished
/// less often than this was most likely spoilt by the very row that is too strong, so it may become easier.
const LEAST_COMPLETION: f64 = 0.3;
/// To keep the targets, every row may be made stronger or weaker together, by these logarithms of a factor.
const SHIFTS: [f64; 5] = [0.15, 0.35, 0.6, 0.9, 1.3];
const REFINEMENTS: usize = 1;
/// Such a shift changes every row, so it must lower the loss by this much. A lost target counts for twice that or more.
const MIN_GAIN: f64 = 0.25;

#[derive(Clone, Debug, serde::Serialize)]
pub struct KeptTarget {
    pub target: Target,
    /// These are `None` if the recipe gave no level before.
    pub met_before: Option<bool>,
    pub mean_before: Option<f64>,
    pub met_after: bool,
    pub mean_after: f64,
}

impl KeptTarget {
    pub fn sentence(&self) -> String {
        let verdict = match (self.met_before, self.met_after) {
            (Some(false), true) => "is now met",
            (Some(false), false) => "was missed before, and still is",
            (_, true) => "is kept",
            (_, false) => "is lost",
        };
        let before = self.mean_before.map(|mean| format!(", against {} before", rounded(mean))).unwrap_or_default();
        format!("The target {} {verdict}: the mean is {}{before}.", self.target, rounded(self.mean_after))
    }

    pub fn is_lost(&self) -> bool {
        !self.met_after && self.met_before != Some(false)
    }
}

/// What a proposal must not make worse: the targets that the recipe met, and its share of levels with a warning.
pub(super) struct TargetKeeper<'a> {
    targets: Vec<Target>,
    /// Whether the one target is ours, and keeps the game about as hard as it was, because the designer gave none.
    is_implied: bool,
    may_get_easier: bool,
    /// This is `None` if the recipe gives no level as it is.
    before: Option<Score>,
    levels: u32,
    cancel: &'a Cancel,
}

impl<'a> TargetKeeper<'a> {
    /// `effort` is the share of the usual rounds that are played. Below 1, it cuts the keeper's levels too.
    pub fn new(recipe: &Recipe, request: &RebalanceRequest, effort: f64, cancel: &'a Cancel) -> Result<Self, Error> {
        MetricSet::of(recipe.schema(), request.targets.iter().map(|target| target.key.as_str()))?;
        let completion =
            recipe.schema().play.as_ref().filter(|_| request.targets.is_empty()).map(|info| info.metric(None, 0).key);
        let implied = completion.map(|key| Target { key, band: Span::at_least(LEAST_COMPLETION), is_mean: true });
        let (is_implied, targets) = (implied.is_some(), request.targets.iter().cloned().chain(implied).collect());
        let levels = match recipe.kind() {
            // A program may have one player and one result, so it takes more levels to show as much.
            Kind::External => (f64::from(recipe.schema().info.plot_sample) * effort.min(1.0) / 2.0) as u32,
            _ => recipe.schema().info.plot_sample / if is_implied { 10 } else { 5 },
        }
        .max(20);

        let mut keeper = Self { targets, is_implied, may_get_easier: false, before: None, levels, cancel };
        keeper.before = keeper.score(recipe, request.worth.seed).ok();
        if let Some(Standing { mean, .. }) =
            keeper.before.as_ref().filter(|_| is_implied).map(|before| before.standings[0])
        {
            // A program's first result need not be a share.
            let slack = SLACK * mean.abs().max(1.0);
            keeper.targets[0].band = Span::new(mean - slack, mean + slack);
            keeper.may_get_easier = mean < LEAST_COMPLETION && recipe.program().is_none();
        }
        Ok(keeper)
    }

    pub fn score(&self, recipe: &Recipe, first: u32) -> Result<Score, Error> {
        score(recipe, &self.targets, Seeds { first, count: self.levels }, 1, self.cancel)
    }

    fn was_met(&self, index: usize) -> Option<bool> {
        Some(self.targets[index].is_met(&self.before.as_ref()?.standings[index]))
    }

    /// Returns by how much the share of seeds with no level, or with a warning, has risen past what is allowed.
    fn new_trouble(&self, score: &Score) -> f64 {
        (trouble(score) - self.before.as_ref().map_or(0.0, trouble) - SLACK).max(0.0)
    }

    /// Returns 0 if everything is kept, and more the further off the score is.
    fn loss(&self, score: &Score) -> f64 {
        let kept = self
            .targets
            .iter()
            .zip(&score.standings)
            .enumerate()
            .filter(|&(index, _)| self.was_met(index) != Some(false))
            .filter(|(_, (target, standing))| !(self.may_get_easier && standing.mean > target.band.high));
        let losses = kept.map(|(_, (target, standing))| {
            let depth = (standing.mean - target.band.low).min(target.band.high - standing.mean);
            let distance = Some(-depth / standing.mean.abs().max(target.band.clamp(standing.mean).abs()))
                .filter(|distance| distance.is_finite());
            match (target.is_met(standing), target.is_mean) {
                (false, true) => 2.0 * (MIN_GAIN + distance.unwrap_or(0.0)),
                (false, false) => 2.0 * (MIN_GAIN + 1.0 - standing.hit_rate),
                // A mean at the very edge of its band could fall outside on other seeds.
                (true, true) if !self.is_implied && depth < standing.margin.min(target.band.width() / 4.0) => MIN_GAIN,
                (true, _) => 0.0,
            }
        });
        losses.sum::<f64>() + self.new_trouble(score)
    }

    /// Returns the smallest shift of all rows that keeps what can be kept, or `None` if the rows are best as they are.
    pub fn best_shift(&self, score: impl Fn(f64) -> Result<Score, Error>) -> Result<Option<f64>, Error> {
        // A shift at which the recipe gives no level is only a bad one.
        let loss_at = |size: f64| match score(size) {
            Err(error) if self.cancel.is_cancelled() => Err(error),
            scored => Ok(scored.map_or(f64::INFINITY, |score| self.loss(&score))),
        };
        let mut tried = vec![Shift { size: 0.0, loss: loss_at(0.0)? }];
        // Each unit of shift costs as much as the least gain, so that a smaller shift wins where two keep as much.
        let best = |tried: &[Shift]| {
            tried
                .iter()
                .copied()
                .min_by(|a, b| (a.loss + MIN_GAIN * a.size.abs()).total_cmp(&(b.loss + MIN_GAIN * b.size.abs())))
                .expect("one was tried")
        };
        let mut signs = vec![1.0, -1.0];
        for size in SHIFTS.into_iter().flat_map(|size| [size, -size]) {
            let least = best(&tried).loss;
            if least >= MIN_GAIN && signs.contains(&size.signum()) {
                let loss = loss_at(size)?;
                signs.retain(|&sign| {
                    if sign == size.signum() { loss < least + MIN_GAIN / 2.0 } else { loss > least - MIN_GAIN }
                });
                tried.push(Shift { size, loss });
            }
        }
        // A narrow band can lie between two of the shifts, so the gaps beside the best are halved.
        for _ in 0..REFINEMENTS {
            let around = best(&tried);
            if around.loss < 2.0 * MIN_GAIN {
                break;
            }
            let sizes = || tried.iter().map(|shift| shift.size);
            let neighbours = [
                sizes().filter(|&size| size < around.size).reduce(f64::max),
                sizes().filter(|&size| size > around.size).reduce(f64::min),
            ];
            for size in neighbours.into_iter().flatten().map(|neighbour| neighbour.midpoint(around.size)) {
                tried.push(Shift { size, loss: loss_at(size)? });
            }
        }
        Ok(Some(best(&tried))
            .filter(|best| best.loss.is_finite() && best.loss <= tried[0].loss - MIN_GAIN)
            .map(|best| best.size))
    }

    /// Scores the proposal on the seeds that `before` had, and says what it keeps and what it loses.
    pub fn report(&self, rebalanced: &mut Rebalanced, seed: u32) -> Result<(), Error> {
        let score = match &self.before {
            _ if !rebalanced.changes.is_empty() => self.score(&rebalanced.recipe, seed)?,
            Some(before) => before.clone(),
            None => return Ok(()),
        };
        let percent = |share: fn(&Score) -> f64| {
            let before = self.before.as_ref().map(|before| format!(", against {:.0}% before", 100.0 * share(before)));
            format!("{:.0}%{}", 100.0 * share(&score), before.unwrap_or_default())
        };
        for (index, (target, standing)) in self.targets.iter().zip(&score.standings).enumerate() {
            let (met_before, met_after) = (self.was_met(index), target.is_met(standing));
            let mean_before = self.before.as_ref().map(|before| before.standings[index].mean);
            let kept =
                KeptTarget { target: target.clone(), met_before, mean_before, met_after, mean_after: standing.mean };
            if !self.is_implied {
                rebalanced.cautions.extend(kept.is_lost().then(|| kept.sentence()));
                rebalanced.targets.push(kept);
            } else if !met_after && rebalanced.recipe.program().is_some() {
                let mean = |standing: &Standing| format!("{} ± {}", rounded(standing.mean), rounded(standing.margin));
                let before =
                    self.before.as_ref().map(|before| format!(", against {} before", mean(&before.standings[0])));
                rebalanced.cautions.push(format!(
                    "The mean of {} is now {}{}, over {} levels.",
                    target.key,
                    mean(standing),
                    before.unwrap_or_default(),
                    standing.values
                ));
            } else if !met_after {
                rebalanced.cautions.push(format!(
                    "The share of plays that the bots finish is now {}.",
                    percent(|score| score.standings[0].mean)
                ));
            }
        }
        if self.new_trouble(&score) > 0.0 {
            let mut levels =
                (0..self.levels).map(|nth| rebalanced.recipe.roll(seed.wrapping_add(nth), self.cancel).level);
            let example = levels.find_map(|level| {
                level.map_or_else(|error| Some(error.to_string()), |level| level.warnings().first().cloned())
            });
            rebalanced.cautions.push(format!(
                "The share of levels with a warning is now {}. For example, {}. To keep more of the recipe's character, \
                 allow a smaller factor, or lock the rows that are meant to be weak or strong.",
                percent(trouble),
                example.unwrap_or_default()
            ));
        }
        Ok(())
    }
}

fn trouble(score: &Score) -> f64 {
    score.flagged_rate + score.failure_rate
}

#[derive(Clone, Copy)]
struct Shift {
    size: f64,
    loss: f64,
}
