//! The state of one tuning, and how it scores and confirms candidates. The searches build on it.

use std::cell::Cell;
use std::sync::Arc;

use levelwright_core::{Cancel, Domain, Error};
use levelwright_learn::stats::Summary;
use levelwright_runtime::Recipe;

use super::examples::pick_examples;
use super::measure::{Judge, LevelSet, MeasuredLevel, mostly_fail};
use super::region::Region;
use super::set_size::{MIN_LEVELS, SetSize};
use super::target::{MISSING_LOSS, softened};
use super::{Move, Progress, Request, Score, Target, Tuned};
use crate::explore::follow::{follow_for, is_stale};
use crate::explore::freedom::{FreeVariable, Reach};
use crate::explore::{Seeds, follow_tables};

/// The hit rate that the tuner aims for. Undoing moves may lower it to `MIN_KEPT_HIT_RATE`.
const TARGET_HIT_RATE: f64 = 0.97;
pub(super) const MIN_KEPT_HIT_RATE: f64 = 0.955;
/// The scoring seeds lie far from the low seeds, on which the result is confirmed.
pub(super) const SCORING_SEEDS: u32 = 0x4000_0000;
/// A search is repeated at most this often when its retrained director takes the levels off their targets.
const MAX_PASSES: usize = 3;
/// While one target is favoured, each of the others has this weight.
const MINOR_WEIGHT: f64 = 0.12;

/// A second search has sets that are this many times as large, and draws about this many of them.
const LARGER_FACTOR: u32 = 4;
const LARGER_SETS: usize = 24;

/// Confirming a result takes this many sets, half of them for the recipe as it was.
const CONFIRMING_SETS: usize = 4;
/// A costly candidate is dropped after a third of its levels, if they are worse by this many standard errors.
const HOPELESS_Z_SCORE: f64 = 2.5;

pub(super) struct Tuner<'a> {
    recipe: &'a Recipe,
    pub request: &'a Request,
    /// The judge has no budget, since a set that is cut short could not be compared with the others.
    pub judge: &'a Judge<'a>,
    /// The token that has the budget.
    cancel: &'a Cancel,
    size: SetSize,
    /// Whether the search has left something undone for want of budget.
    pub is_cut_short: Cell<bool>,
    progress: &'a mut dyn FnMut(Progress),
    pub variables: Vec<FreeVariable>,
    pub start: Region,
    /// `budget` is the number of levels that one search may draw, and `levels` the number in one set.
    pub budget: usize,
    pub levels: u32,
    /// For each target, the typical spread of its metric, by which misses are normalised.
    pub scales: Vec<f64>,
    /// The index of the target that outweighs the others, if one does.
    pub favoured: Option<usize>,
    pub evaluations: usize,
}

#[derive(Clone)]
pub(super) struct Candidate {
    pub region: Region,
    /// The recipe with the region's ranges. Its director follows the tables only at the end of a pass.
    pub recipe: Recipe,
    pub set: Arc<LevelSet>,
    /// The hit rate and the means cover only the favoured target, if there is one.
    pub hit_rate: f64,
    pub has_means: bool,
    /// Unlike the hit rate, this falls as misses come nearer.
    pub loss: f64,
}

impl Candidate {
    pub fn is_reached(&self) -> bool {
        self.has_means && self.hit_rate >= TARGET_HIT_RATE
    }

    /// Returns whether the targets are met by enough to hold on other seeds.
    pub fn is_clearly_met(&self, targets: &[Target]) -> bool {
        let Score { hit_rate, standings, .. } = &self.set.score;
        let mut means = targets.iter().zip(standings).filter(|(target, _)| target.is_mean);
        *hit_rate >= MIN_KEPT_HIT_RATE && means.all(|(target, standing)| target.depth(standing.mean) >= standing.margin)
    }
}

impl<'a> Tuner<'a> {
    /// Returns the tuner, and the untouched recipe as its first candidate.
    pub fn begin(
        recipe: &'a Recipe,
        request: &'a Request,
        judge: &'a Judge<'a>,
        size: SetSize,
        cancel: &'a Cancel,
        progress: &'a mut dyn FnMut(Progress),
    ) -> Result<(Self, Candidate), Error> {
        let mut variables = request.freedom.variables(recipe);
        variables.retain(|free| free.param.domain != Domain::Seed);
        if variables.is_empty() {
            return Err(Error::invalid(
                "every parameter is locked or a game constant, and no cell is free, so there is nothing to tune",
            ));
        }
        let start = Region::of(&variables);
        let mut tuner = Self {
            recipe,
            request,
            judge,
            cancel,
            size,
            is_cut_short: Cell::new(false),
            progress,
            variables,
            start: start.clone(),
            budget: size.search_levels,
            levels: size.levels,
            scales: Vec::new(),
            favoured: None,
            evaluations: 0,
        };
        let first = tuner.draw(recipe, SCORING_SEEDS)?.with_levels()?;
        let scale = |(index, target): (usize, &Target)| {
            let spread = Summary::of(first.levels.iter().map(|level| level.readings[index])).deviation();
            let mut scales = spread.into_iter().chain([target.band.width() / 4.0]);
            scales.find(|scale| *scale > 0.0 && scale.is_finite()).unwrap_or(1.0)
        };
        tuner.scales = request.targets.iter().enumerate().map(scale).collect();
        let candidate = tuner.candidate(start, recipe.clone(), first.into());
        Ok((tuner, candidate))
    }

    /// Whether a stage that must stop at `limit` evaluations may draw another set, and leave enough to confirm with.
    pub fn has_room(&self, limit: usize) -> bool {
        let fits = self.size.fits(CONFIRMING_SETS + (self.levels / self.size.levels) as usize, self.cancel);
        self.is_cut_short.update(|is_so| is_so || !fits);
        self.cancel.note_cut_short(!fits);
        fits && self.evaluations < limit
    }

    /// Searches from a candidate, and returns the best one with its needless moves undone.
    pub fn solve(&mut self, mut best: Candidate) -> Result<Candidate, Error> {
        for _ in 0..MAX_PASSES {
            // The cells come first, since the designer freed them on purpose.
            best = self.search_cells(best)?;
            let with_cells = best.region.clone();
            best = self.search_ranges(best)?;
            if best.region != with_cells {
                best = self.search_cells(best)?;
            }
            best = self.narrow_ranges(best)?;
            best = self.simplify(best)?;
            let followed =
                self.followed(&best, |recipe| follow_for(recipe, &self.judge.metric_set, self.judge.cancel))?;
            if followed == best.recipe || !self.has_room(usize::MAX) {
                break;
            }
            let (set, searched_loss) = (self.draw(&followed, SCORING_SEEDS)?, best.loss);
            best = self.candidate(best.region, followed, set.into());
            if best.is_clearly_met(&self.request.targets) || best.loss <= searched_loss + 0.05 {
                break;
            }
        }
        Ok(best)
    }

    /// Searches on with larger sets, whose means are less a matter of luck, if the budget has room for that.
    pub fn solve_on_more_levels(&mut self, best: &Candidate) -> Result<Option<Candidate>, Error> {
        if self.size.is_reduced() || !self.size.fits(LARGER_SETS * LARGER_FACTOR as usize, self.cancel) {
            return Ok(None);
        }
        let usual = (self.levels, self.budget);
        self.levels *= LARGER_FACTOR;
        self.budget = LARGER_SETS * self.levels as usize / 2;
        let solved = self.draw(&best.recipe, SCORING_SEEDS).and_then(|set| {
            let rescored = self.candidate(best.region.clone(), best.recipe.clone(), set.into());
            let pushed = self.push_moves(rescored)?;
            let squeezed = self.squeeze_moves(pushed)?;
            if squeezed.has_means { Ok(squeezed) } else { self.solve(squeezed) }
        });
        (self.levels, self.budget) = usual;
        solved.map(Some)
    }

    /// Searches on beyond the near bounds, unless there is no sign that they were in the way.
    pub fn solve_far(&mut self, near: &Candidate, is_hopeless: bool) -> Result<Option<Candidate>, Error> {
        let region = near.region.with_reach(&self.variables, Reach::Far);
        if region == near.region
            || !is_hopeless && !near.region.presses_on_bounds(&self.variables)
            || !self.has_room(usize::MAX)
        {
            return Ok(None);
        }
        let pushed = self.push_moves(Candidate { region: region.clone(), ..near.clone() })?;
        let far = self.solve(pushed)?;
        Ok((far.region != region).then_some(far))
    }

    /// Returns a candidate's recipe with the director that it should have. One that the designer left stale is
    /// replaced only if a table moved.
    fn followed(
        &self,
        candidate: &Candidate,
        follow: impl FnOnce(&Recipe) -> Result<Recipe, Error>,
    ) -> Result<Recipe, Error> {
        let plain = candidate.region.applied(self.recipe, &self.variables)?;
        let was_left_stale = is_stale(self.recipe) && plain.tables() == self.recipe.tables();
        if was_left_stale || !is_stale(&plain) { Ok(plain) } else { follow(&candidate.recipe) }
    }

    /// Draws the levels on which results are confirmed.
    pub fn draw_fresh(&self, recipe: &Recipe) -> Result<LevelSet, Error> {
        self.judge.draw(recipe, Seeds { first: self.request.seed, count: 2 * self.levels })
    }

    /// Scores a candidate on fresh seeds, exactly as the designer would get it.
    pub fn confirm(&self, candidate: &Candidate, before: &LevelSet) -> Result<Tuned, Error> {
        let recipe = self.followed(candidate, |recipe| follow_tables(recipe, self.judge.cancel))?;
        let after = self.draw_fresh(&recipe)?;
        let moves = self.variables.iter().filter_map(|free| {
            let to = free.variable.range(&recipe);
            (to != free.start).then(|| Move {
                param: free.param.clone(),
                from: free.start,
                to,
                is_far: free.is_far(to),
            })
        });
        let tree = |recipe: &Recipe| recipe.director().map(|director| director.0.tree.clone());
        Ok(Tuned {
            targets: self.request.targets.clone(),
            before: before.score.clone(),
            confirmed_on: 2 * self.levels,
            is_sample_reduced: self.size.is_reduced(),
            moves: moves.collect(),
            is_retrained: recipe.wave_director() != self.recipe.wave_director() || tree(&recipe) != tree(self.recipe),
            examples: pick_examples(recipe.schema(), &before.levels, &after.levels),
            after: after.score,
            recipe,
        })
    }

    pub fn draw(&mut self, recipe: &Recipe, first: u32) -> Result<LevelSet, Error> {
        self.evaluations += self.levels as usize;
        self.judge.draw_for_search(recipe, Seeds { first: first.wrapping_add(self.request.seed), count: self.levels })
    }

    /// Scores `region` under the director of `from`. Returns `None` if that changes no range, its tables are invalid,
    /// or the budget has no room for it. A costly one that is clearly worse than `from` is dropped early.
    pub fn evaluate(&mut self, from: &Candidate, region: Region) -> Result<Option<Candidate>, Error> {
        let Some(recipe) = region.applied(&from.recipe, &self.variables).ok().filter(|recipe| *recipe != from.recipe)
        else {
            return Ok(None);
        };
        let set = match self.has_room(usize::MAX) {
            false => None,
            true if recipe.program().is_some() => self.race(&recipe, from)?,
            true => Some(self.draw(&recipe, SCORING_SEEDS)?),
        };
        let Some(set) = set else { return Ok(None) };
        let done = self.evaluations as f32 / (self.evaluations + self.budget / 2) as f32;
        (self.progress)(Progress { done, hit_rate: from.set.score.hit_rate });
        Ok(Some(self.candidate(region, recipe, set.into())))
    }

    /// Draws a recipe's scoring levels, unless the first of them are clearly worse than `rival` has on the same seeds.
    fn race(&mut self, recipe: &Recipe, rival: &Candidate) -> Result<Option<LevelSet>, Error> {
        let seeds = Seeds { first: SCORING_SEEDS.wrapping_add(self.request.seed), count: self.levels };
        let (losses, few, mut is_beaten) = (self.level_losses(rival), (self.levels / 3).max(MIN_LEVELS), false);
        let set = self.judge.draw_unless(recipe, seeds, few, |count, levels| {
            let twin = |level: &MeasuredLevel| rival.set.levels.iter().find(|twin| twin.seed == level.seed);
            let excess = Summary::of(levels.iter().filter_map(|level| Some(losses(level) - losses(twin(level)?))));
            let error = excess.deviation().map(|deviation| deviation / (excess.count() as f64).sqrt());
            is_beaten = excess.mean().zip(error).is_some_and(|(mean, error)| mean > HOPELESS_Z_SCORE * error);
            is_beaten || mostly_fail(count, levels)
        })?;
        self.evaluations += if is_beaten { few } else { self.levels } as usize;
        Ok((!is_beaten).then_some(set))
    }

    pub fn candidate(&self, region: Region, recipe: Recipe, set: Arc<LevelSet>) -> Candidate {
        let LevelSet { levels, score, .. } = &*set;
        let hit_rate = match self.favoured {
            Some(index) if self.request.targets[index].is_mean => 1.0 - score.failure_rate - score.flagged_rate,
            Some(index) => score.standings[index].hit_rate,
            None => score.hit_rate,
        };
        let (mut loss, mut has_means) = (1.0 - hit_rate + 5.0 * score.failure_rate, true);
        for (index, target) in self.request.targets.iter().enumerate() {
            let miss = if target.is_mean {
                let gap = self.gap(index, score);
                has_means &= gap == 0.0 || self.favoured.is_some_and(|favoured| favoured != index);
                3.0 * softened(gap.abs())
            } else {
                let misses = levels.iter().map(|level| target.miss(level.readings[index], self.scales[index]));
                Summary::of(misses).mean().unwrap_or(MISSING_LOSS)
            };
            loss += self.weight(index) * miss;
        }
        Candidate { region, recipe, set, hit_rate, has_means, loss }
    }

    pub fn weight(&self, target: usize) -> f64 {
        if self.favoured.is_none_or(|favoured| favoured == target) { 1.0 } else { MINOR_WEIGHT }
    }

    /// Returns by how many spreads a target's mean must rise to reach the middle of its band. It is NaN with no mean.
    pub fn gap(&self, target: usize, score: &Score) -> f64 {
        let (scale, mean) = (self.scales[target], score.standings[target].mean);
        let core = self.request.targets[target].core(scale);
        (core.clamp(mean) - mean) / scale
    }
}
