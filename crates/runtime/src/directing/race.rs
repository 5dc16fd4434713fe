//! Picking from a pool by successive halving: every level is played a little, and only the best few are played more.

use levelwright_core::{Cancel, Error, Problem};
use levelwright_learn::stats::Summary;
use levelwright_shooter::director::Intensity;

use super::Directed;
use super::aim::{Goal, Measure, Target};
use crate::{Level, MetricSource, Recipe};

/// The share of the budget that goes to the first round, which every level plays.
const FIRST_ROUND: f64 = 0.6;
/// One level in this many goes on to the next round, until two are left.
const CUT: usize = 5;
/// A model's prediction counts as much as this many plays.
const PRIOR_PLAYS: f64 = 2.0;
/// A level may lie this much further from the target for each standard deviation by which it leans the right way.
/// This and the next are in standard deviations of the pool.
const LEAN_WORTH: f64 = 0.08;
/// A level misses its target if it lies this much further from it than chance explains.
const TOLERANCE: f64 = 0.3;

pub(super) struct Race<'a> {
    pub recipe: &'a Recipe,
    pub goal: Goal,
    pub seed: u32,
    pub lean: Option<u32>,
    pub cancel: &'a Cancel,
}

struct Candidate {
    level: Level,
    plays: Vec<Play>,
    /// What the level's score gains for differing from its neighbours in a campaign.
    bonus: f64,
}

struct Play {
    bot: usize,
    results: Vec<f64>,
}

/// What the first round showed of the pool, against which the levels are scored.
enum Yardstick<'a> {
    /// `scores` holds each bot's completed plays. `heeds_model` is false if the model is stale or has another target.
    Thirds {
        column: usize,
        third: Intensity,
        completed: Option<usize>,
        scores: Vec<Summary>,
        heeds_model: bool,
    },
    Target {
        source: &'a MetricSource,
        value: f64,
        spread: f64,
    },
}

impl Race<'_> {
    pub fn run(&self, pool: Vec<Level>, budget: u32) -> Result<Directed, Error> {
        let bonuses = self.bonuses(&pool);
        let mut field: Vec<Candidate> =
            pool.into_iter().zip(bonuses).map(|(level, bonus)| Candidate { level, plays: Vec::new(), bonus }).collect();
        let first = ((FIRST_ROUND * f64::from(budget)) as usize / field.len()).max(self.goal.audience.len());
        self.play(&mut field, first)?;
        let (yardstick, mut left) = (self.yardstick(&field)?, (budget as usize).saturating_sub(first * field.len()));

        let smaller = |&size: &usize| (size > 2).then(|| size.div_ceil(CUT).max(2));
        let sizes: Vec<usize> = std::iter::successors(smaller(&field.len()).or(Some(field.len())), smaller).collect();
        for (round, &size) in sizes.iter().enumerate() {
            field = self.best(field, size, &yardstick);
            let more = left / (sizes.len() - round) / size;
            left -= more * size;
            self.play(&mut field, more)?;
        }
        let winner = self.best(field, 1, &yardstick).remove(0);
        Ok(Directed { is_miss: self.is_miss(&winner, &yardstick), level: winner.level })
    }

    /// Gives each level more plays. All get the same bots and the same luck, so that they differ by less chance.
    fn play(&self, field: &mut [Candidate], count: usize) -> Result<(), Problem> {
        let turns: Vec<(usize, usize)> =
            self.goal.audience.turns().enumerate().skip(field[0].plays.len()).take(count).collect();
        for Candidate { level, plays, .. } in field {
            for &(number, bot) in &turns {
                plays.push(Play { bot, results: self.recipe.rehearse(level, bot, self.seed, number, self.cancel)? });
            }
        }
        Ok(())
    }

    fn best(&self, field: Vec<Candidate>, count: usize, yardstick: &Yardstick) -> Vec<Candidate> {
        let score = |candidate: &Candidate| Some(self.score(candidate, yardstick)).filter(|score| !score.is_nan());
        let mut scored: Vec<_> =
            field.into_iter().map(|candidate| (score(&candidate).unwrap_or(f64::MIN), candidate)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().take(count).map(|(_, candidate)| candidate).collect()
    }

    fn yardstick(&self, field: &[Candidate]) -> Result<Yardstick<'_>, Problem> {
        match self.goal.measure {
            Measure::Plays { column, third } => {
                let info = self.recipe.schema().played()?;
                let key = &*info.columns[column].key;
                let completed = info.find_column("completed").filter(|_| !["completed", "died"].contains(&key));
                let plays =
                    || field.iter().flat_map(|candidate| &candidate.plays).filter(|play| play.counts(completed));
                let of_bot = |bot| Summary::of(plays().filter(|play| play.bot == bot).map(|play| play.results[column]));
                let heeds_model = self.recipe.directed()?.0.target == key && !self.recipe.has_stale_director();
                Ok(Yardstick::Thirds {
                    column,
                    third,
                    completed,
                    scores: (0..info.bots.len()).map(of_bot).collect(),
                    heeds_model,
                })
            }
            Measure::Level { ref source, target } => {
                let pool = Summary::of(field.iter().map(|candidate| self.estimate(candidate, source)));
                let middle_of = |third: Intensity| pool.quantile((f64::from(third as u8) + 0.5) / 3.0);
                let value = match target {
                    Target::Value(value) => pool.mean().map(|_| value),
                    Target::Third(third) => middle_of(third),
                };
                let none = || Problem::Invalid(format!("no level of the pool has a value for `{}`", source.metric.key));
                Ok(Yardstick::Target {
                    source,
                    value: value.ok_or_else(none)?,
                    spread: pool.deviation().unwrap_or(0.0),
                })
            }
        }
    }

    /// A higher score is better.
    fn score(&self, candidate: &Candidate, yardstick: &Yardstick) -> f64 {
        match *yardstick {
            Yardstick::Thirds { column, third, completed, ref scores, heeds_model } => {
                // A failed play has no intensity, so it speaks neither for the level nor against it.
                let plays =
                    candidate.plays.iter().filter(|play| play.counts(completed) && scores[play.bot].count() > 1);
                let played: f64 = plays.map(|play| fit(scores[play.bot].rank_of(play.results[column]), third)).sum();
                let expected = |level: &Level| {
                    let (prediction, middles) = (level.prediction()?, [1.0 / 6.0, 0.5, 5.0 / 6.0]);
                    Some(prediction.0.iter().zip(middles).map(|(chance, rank)| chance * fit(rank, third)).sum::<f64>())
                };
                played + PRIOR_PLAYS * expected(&candidate.level).filter(|_| heeds_model).unwrap_or(0.0)
            }
            Yardstick::Target { source, value, spread } => {
                candidate.bonus * spread.max(1e-9) - (self.estimate(candidate, source) - value).abs()
            }
        }
    }

    /// Reads the metric from the plays so far, in which each bot counts by its share of the audience.
    fn estimate(&self, candidate: &Candidate, source: &MetricSource) -> f64 {
        source.read(self.recipe, &candidate.level, |bots, column| {
            let (mut sum, mut total) = (0.0, 0.0);
            for &bot in bots {
                let own = candidate.plays.iter().filter(|play| play.bot == bot);
                if let Some(mean) = Summary::of(own.map(|play| play.results[column])).mean() {
                    let share = self.goal.audience.share_of(bot);
                    (sum, total) = (sum + share * mean, total + share);
                }
            }
            sum / total
        })
    }

    /// Thirds are those of the pool itself, so only a value can be missed.
    fn is_miss(&self, winner: &Candidate, yardstick: &Yardstick) -> bool {
        let Yardstick::Target { source, value, spread } = *yardstick else { return false };
        let plays = source.column().map(|column| Summary::of(winner.plays.iter().map(|play| play.results[column])));
        let error = plays.and_then(|plays| Some(plays.deviation()? / (plays.count() as f64).sqrt())).unwrap_or(0.0);
        (self.estimate(winner, source) - value).abs() > 2.0 * error + TOLERANCE * spread + 1e-9
    }

    /// Leans go round the corners of the kind's range map, so that each is far from the one before.
    fn bonuses(&self, pool: &[Level]) -> Vec<f64> {
        const CORNERS: [[f64; 2]; 4] = [[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]];
        let mut bonuses = vec![0.0; pool.len()];
        let Some(lean) = self.lean else { return bonuses };
        for (key, sign) in self.recipe.schema().map_axes().iter().zip(CORNERS[lean as usize % CORNERS.len()]) {
            let all = Summary::of(pool.iter().filter_map(|level| level.metric(key)));
            let Some((mean, deviation)) = all.mean().zip(all.deviation().filter(|&deviation| deviation > 0.0)) else {
                continue;
            };
            for (bonus, level) in bonuses.iter_mut().zip(pool) {
                *bonus += LEAN_WORTH * sign * ((level.metric(key).unwrap_or(mean) - mean) / deviation).clamp(-1.0, 1.0);
            }
        }
        bonuses
    }
}

impl Play {
    /// `completed` is the index of the column that must be set for a play to count, if there is one.
    fn counts(&self, completed: Option<usize>) -> bool {
        completed.is_none_or(|column| self.results[column] != 0.0)
    }
}

/// Returns how well a rank from 0 to 1 suits a third. It is 0 on average over all ranks.
fn fit(rank: f64, third: Intensity) -> f64 {
    match third {
        Intensity::Low => 0.5 - rank,
        Intensity::Medium => 0.25 - (rank - 0.5).abs(),
        _ => rank - 0.5,
    }
}
