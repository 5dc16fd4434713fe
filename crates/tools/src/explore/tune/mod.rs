//! The tuner: it moves and narrows a recipe's free ranges until its levels land on some targets.
//!
//! Each round draws levels, finds which parameters set the better ones apart, and moves only those ranges. Candidates
//! are scored on the same seeds. Finally, every move that the targets do not need is undone.

mod region;
mod target;

use levelwright_core::{Cancel, Domain, Error, Problem, Range, Values, rounded};
use levelwright_learn::stats::{Summary, ranks, share_interval};
use levelwright_runtime::Recipe;
use rayon::prelude::*;

use self::region::{Example, Region};
pub use self::target::{Goal, Score, Standing, Target};
use super::{MetricSet, Seeds};

/// This share of the budget of levels is spent on reaching the targets, and the rest on restoring variety.
const SEARCH_SHARE: f64 = 0.75;
/// The budget is divided into about this many sets of levels.
const SETS: usize = 90;
/// The tuner gives up after this many rounds in a row without improvement.
const PATIENCE: usize = 7;
/// The hit rate that the tuner aims for. Restoring variety may lower it to `MIN_KEPT_HIT_RATE`.
const TARGET_HIT_RATE: f64 = 0.97;
const MIN_KEPT_HIT_RATE: f64 = 0.955;
/// A target counts as met if its hit rate on fresh seeds is at least this.
const MET_HIT_RATE: f64 = 0.9;
/// The approximate limits on the number of plays in a whole tuning, and in one set.
const MAX_PLAYS: usize = 18_000;
const MAX_PLAYS_IN_SET: usize = 900;
/// The scoring and the training seeds lie far from the low seeds, on which the result is confirmed.
const SCORING_SEEDS: u32 = 0x4000_0000;
const TRAINING_SEEDS: u32 = 0x5000_0000;

/// The targets and options of a tuning. Parameters are identified by their index in the schema.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub targets: Vec<Target>,
    /// The parameters whose ranges must not change.
    pub frozen: Vec<usize>,
    /// The game constants that may move.
    pub freed: Vec<usize>,
    pub seed: u32,
    /// How many times each bot plays each level.
    pub runs: u32,
}

#[derive(Clone, Debug)]
pub struct Tuned {
    pub recipe: Recipe,
    pub targets: Vec<Target>,
    /// `before` and `after` are scored on seeds that the tuning never saw.
    pub before: Score,
    pub after: Score,
    pub confirmed_on: u32,

    pub moves: Vec<Move>,
    /// The number of levels that the search drew.
    pub evaluations: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub param: usize,
    pub from: Range,
    pub to: Range,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The share of the budget of levels that has been drawn.
    pub done: f32,
    pub hit_rate: f64,
}

impl Tuned {
    /// Returns whether most levels still miss a target, or a mean still lies outside its band.
    pub fn is_hopeless(&self) -> bool {
        let misses_mean =
            |(target, standing): (&Target, &Standing)| target.is_mean && !target.band.contains(standing.mean);
        self.after.hit_rate < 0.5 || self.targets.iter().zip(&self.after.standings).any(misses_mean)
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
                true => (!target.band.contains(standing.mean))
                    .then(|| format!("`{target}` is out of reach: the mean came to {mean}")),
                false if standing.hit_rate == 0.0 && target.band.contains(standing.nearest) => {
                    Some(format!("`{target}` is out of reach: every level that meets it has a warning"))
                }
                false if standing.hit_rate == 0.0 => {
                    Some(format!("`{target}` is out of reach: the nearest level has {}", rounded(standing.nearest)))
                }
                false => (standing.hit_rate < MET_HIT_RATE).then(|| {
                    let verdict = if standing.hit_rate < 0.5 { "out of reach" } else { "not quite in reach" };
                    format!("`{target}` is {verdict}: {share:.0}% of the levels meet it, and their mean is {mean}")
                }),
            }
        };
        let misses: Vec<String> = self.targets.iter().zip(&self.after.standings).filter_map(miss).collect();
        let together =
            format!("only {:.0}% of the levels meet every band at once, with no warning", 100.0 * self.after.hit_rate);
        if misses.is_empty() && self.is_hopeless() { vec![together] } else { misses }
    }
}

pub fn tune(
    recipe: &Recipe,
    request: &Request,
    cancel: &Cancel,
    progress: impl FnMut(Progress),
) -> Result<Tuned, Error> {
    let mut tuner = Tuner::new(recipe, request, cancel)?;
    let found = tuner.search(progress)?;
    let (region, evaluations) = (tuner.undo_needless_moves(found)?, tuner.evaluations);
    let tuned = region.applied(recipe, &tuner.start);
    let fresh = Seeds { first: request.seed, count: 2 * tuner.levels };
    let (before, after) = (tuner.draw(recipe, fresh)?, tuner.draw(&tuned, fresh)?);

    let ranges = recipe.settings().ranges.iter().zip(&tuned.settings().ranges).enumerate();
    let moves =
        ranges.filter(|(_, (from, to))| from != to).map(|(param, (&from, &to))| Move { param, from, to }).collect();
    Ok(Tuned {
        recipe: tuned,
        targets: request.targets.clone(),
        before: before.score,
        after: after.score,
        confirmed_on: fresh.count,
        moves,
        evaluations,
    })
}

pub(super) struct Tuner<'a> {
    recipe: &'a Recipe,
    request: &'a Request,
    cancel: &'a Cancel,
    metric_set: MetricSet,
    start: Region,
    /// `budget` is the number of levels that may be drawn in all, and `levels` the number in one set.
    budget: usize,
    levels: u32,
    /// For each target, the typical spread of its metric, by which misses are normalised.
    scales: Vec<f64>,
    evaluations: usize,
}

struct MeasuredLevel {
    values: Values,
    readings: Vec<f64>,
    is_flagged: bool,
}

pub(super) struct LevelSet {
    levels: Vec<MeasuredLevel>,
    pub score: Score,
    first_failure: Option<Error>,
}

#[derive(Clone)]
struct Candidate {
    region: Region,
    score: Score,
    /// Unlike the hit rate, this falls as misses come nearer.
    loss: f64,
    has_means: bool,
}

impl<'a> Tuner<'a> {
    pub fn new(recipe: &'a Recipe, request: &'a Request, cancel: &'a Cancel) -> Result<Self, Error> {
        let schema = recipe.schema();
        request.targets.iter().try_for_each(Target::validate)?;
        let mut metric_set = MetricSet::of(schema, request.targets.iter().map(|target| target.key.as_str()))?;
        metric_set.runs = request.runs.max(1);
        let may_move = |&index: &usize| {
            let is_free =
                recipe.is_free(index) || request.freed.contains(&index) && recipe.settings().locks[index].is_none();
            is_free && schema.params[index].domain != Domain::Seed && !request.frozen.contains(&index)
        };
        let indices: Vec<usize> = (0..schema.params.len()).filter(may_move).collect();
        if request.targets.is_empty() {
            return Err(Error::invalid("there is no target to tune to"));
        } else if indices.is_empty() {
            return Err(Error::invalid("every parameter is locked or a game constant, so there is nothing to tune"));
        }
        let budget = schema.info.tuning_sample.min(if metric_set.plays() > 0 {
            (MAX_PLAYS / metric_set.plays()).clamp(2000, 9000)
        } else {
            usize::MAX
        });
        let levels = (budget / SETS).clamp(schema.info.plot_sample as usize / 5, 500);
        let levels = levels.min((MAX_PLAYS_IN_SET / metric_set.plays().max(1)).max(100)) as u32;
        let start = Region::of(recipe, &indices);
        Ok(Self { recipe, request, cancel, metric_set, start, budget, levels, scales: Vec::new(), evaluations: 0 })
    }

    pub fn draw(&mut self, recipe: &Recipe, seeds: Seeds) -> Result<LevelSet, Error> {
        let draw = |nth: u32| {
            let level = recipe.roll(seeds.first.wrapping_add(nth), self.cancel).level?;
            Ok(MeasuredLevel {
                values: recipe.values_of(&level),
                readings: self.metric_set.read(recipe, &level, self.cancel)?,
                is_flagged: !level.warnings().is_empty(),
            })
        };
        let (mut levels, mut first_failure) = (Vec::new(), None);
        // Failing seeds are the slowest, so drawing stops if more than half of the first few fail.
        let few = seeds.count.min(12);
        for part in [0..few, few..seeds.count] {
            for drawn in part.into_par_iter().map(draw).collect::<Vec<Result<MeasuredLevel, Error>>>() {
                levels.extend(drawn.map_err(|error| first_failure.get_or_insert(error)));
            }
            if 2 * levels.len() < few as usize {
                break;
            }
        }
        if self.cancel.is_cancelled() {
            return Err(Problem::Cancelled.into());
        }
        self.evaluations += seeds.count as usize;
        let score = Score::of(&self.request.targets, &levels, seeds.count as usize);
        Ok(LevelSet { levels, score, first_failure })
    }

    fn draw_from(&mut self, region: &Region, first: u32) -> Result<LevelSet, Error> {
        let seeds = Seeds { first: first.wrapping_add(self.request.seed), count: self.levels };
        self.draw(&region.applied(self.recipe, &self.start), seeds)
    }

    fn evaluate(&mut self, region: Region) -> Result<Candidate, Error> {
        let set = self.draw_from(&region, SCORING_SEEDS)?;
        Ok(self.to_candidate(region, set))
    }

    fn to_candidate(&self, region: Region, LevelSet { levels, score, .. }: LevelSet) -> Candidate {
        let softened = |miss: f64| if miss.is_finite() { libm::log1p(miss.max(0.0)) } else { 10.0 };
        let (mut loss, mut has_means) = (1.0 - score.hit_rate + 5.0 * score.failure_rate, true);
        for (index, (target, standing)) in self.request.targets.iter().zip(&score.standings).enumerate() {
            let scale = self.scales[index];
            let core = target.core(scale);
            has_means &= !target.is_mean || core.contains(standing.mean);
            loss += match target.is_mean {
                true => 3.0 * softened((core.clamp(standing.mean) - standing.mean).abs() / scale),
                false => Summary::of(levels.iter().map(|level| softened(-target.depth(level.readings[index]) / scale)))
                    .mean()
                    .unwrap_or(10.0),
            };
        }
        Candidate { region, score, loss, has_means }
    }

    fn search(&mut self, mut progress: impl FnMut(Progress)) -> Result<Candidate, Error> {
        let mut first = self.draw_from(&self.start.clone(), SCORING_SEEDS)?;
        if let Some(failure) = first.first_failure.take().filter(|_| first.levels.is_empty()) {
            return Err(failure);
        }
        let scale = |(index, target): (usize, &Target)| {
            let spread = Summary::of(first.levels.iter().map(|level| level.readings[index])).deviation();
            spread
                .into_iter()
                .chain([target.band.width() / 4.0, 1.0])
                .find(|scale| *scale > 0.0 && scale.is_finite())
                .unwrap_or(1.0)
        };
        self.scales = self.request.targets.iter().enumerate().map(scale).collect();
        let (params, mut best, mut stalls) =
            (&self.recipe.schema().params, self.to_candidate(self.start.clone(), first), 0);
        for round in 0_u32.. {
            let done = self.evaluations as f64 / self.budget as f64;
            progress(Progress { done: done as f32, hit_rate: best.score.hit_rate });
            if best.has_means && best.score.hit_rate >= TARGET_HIT_RATE || stalls == PATIENCE || done > SEARCH_SHARE {
                break;
            }
            // Far from the targets, the search looks beyond the ranges. Near them it narrows, unless it has stalled.
            let is_far = best.score.hit_rate < 0.3 || !best.has_means;
            let reach = if is_far == (stalls % 3 == 2) { 0.0 } else { 0.15 * (1 + stalls) as f64 };
            let tried = if reach > 0.0 { best.region.widened(params, reach) } else { best.region.clone() };
            let set = self.draw_from(&tried, TRAINING_SEEDS + round * self.levels)?;
            let share = if is_far { 0.2 } else { (set.score.hit_rate - 0.25).clamp(0.2, 0.6) };
            let fitted = best.region.fitted(params, &self.examples(&set, &best.score), share);
            stalls += 1;
            for step in [1.0, 0.4] {
                let region = best.region.toward(&fitted, step);
                let candidate = if region == best.region { break } else { self.evaluate(region)? };
                if candidate.loss < best.loss {
                    stalls = if candidate.loss < 0.98 * best.loss { 0 } else { stalls };
                    best = candidate;
                    break;
                }
            }
        }
        Ok(best)
    }

    /// Ranks the levels by how deep they lie within every band, and by how far they pull each mean toward its band.
    fn examples<'s>(&self, set: &'s LevelSet, score: &Score) -> Vec<Example<'s>> {
        let targets = || self.request.targets.iter().enumerate();
        let ranked = |merit: &dyn Fn(&[f64]) -> f64| {
            ranks(&set.levels.iter().map(|level| merit(&level.readings)).collect::<Vec<_>>())
        };
        let depths = |readings: &[f64]| {
            let depths = targets()
                .filter(|(_, target)| !target.is_mean)
                .map(|(index, target)| target.depth(readings[index]) / self.scales[index]);
            // Every miss counts, and among the hits only the one that is nearest to missing counts.
            depths.clone().map(|depth| depth.min(0.0)).sum::<f64>() + depths.fold(1e9, f64::min)
        };
        let mut merits = ranked(&depths);
        for (index, target) in targets().filter(|(_, target)| target.is_mean) {
            let mean = score.standings[index].mean;
            let pull = target.core(self.scales[index]).clamp(mean) - mean;
            merits
                .iter_mut()
                .zip(ranked(&|readings| pull * readings[index] + 0.0))
                .for_each(|(merit, rank)| *merit += rank);
        }
        set.levels
            .iter()
            .zip(merits)
            .map(|(level, merit)| Example { values: &level.values, merit: if level.is_flagged { 0.0 } else { merit } })
            .collect()
    }

    /// Undoes each move that the targets do not need, or else half of the move.
    fn undo_needless_moves(&mut self, mut best: Candidate) -> Result<Region, Error> {
        let (least, had_means, most_loss) =
            (MIN_KEPT_HIT_RATE.min(best.score.hit_rate - 0.01), best.has_means, best.loss + 0.015);
        let has_reached_targets = had_means && best.score.hit_rate >= MIN_KEPT_HIT_RATE;
        let holds = |candidate: &Candidate| {
            candidate.score.hit_rate >= least
                && if has_reached_targets { candidate.has_means } else { candidate.loss <= most_loss }
        };
        for share in [1.0, 0.5] {
            for index in 0..best.region.0.len() {
                let mut region = best.region.clone();
                region.0[index] =
                    if share == 1.0 { self.start.0[index] } else { region.0[index].toward(self.start.0[index], share) };
                let param = &self.recipe.schema().params[region.0[index].param];
                let is_same = region.0[index].for_recipe(param) == best.region.0[index].for_recipe(param);
                if is_same || self.evaluations >= self.budget {
                    continue;
                }
                best = Some(self.evaluate(region)?).filter(holds).unwrap_or(best);
            }
        }
        Ok(best.region)
    }
}
