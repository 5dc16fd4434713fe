//! Holding a campaign's stages against the designer's curve, on plays that the director never saw.

use levelwright_core::{Basis, Cancel, Error, Metric, Span, rounded};
use levelwright_learn::stats::{Summary, correlation, ranks};
use levelwright_runtime::{Audience, Level, MetricSource, Recipe, Stage, StageSource};
use rayon::prelude::*;
use serde::Serialize;

use super::CampaignRunner;
use crate::explore::{Means, play_rounds};
use crate::project::listed;

/// A level is measured in this many batches of plays, whose spread gives the margin of error.
const BATCHES: usize = 8;
/// A batch has at least this many plays.
const BATCH_PLAYS: usize = 6;
/// A stage misses its target if it is further from it than this share of the curve's height, beyond the margin.
const TOLERANCE: f64 = 0.1;
/// The number of levels from which a metric's usual span is found.
const SAMPLE: u32 = 30;

#[derive(Clone, Debug, Serialize)]
pub struct CurveCheck {
    #[serde(skip)]
    pub metric: Metric,
    pub stages: Vec<StageCheck>,
    /// Spearman's correlation between the targets and the measured values.
    pub rank_correlation: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct StageCheck {
    pub target: Option<f64>,
    /// The mean over the stage's levels, which is `None` if they lack the metric.
    pub measured: Option<f64>,
    /// The half-width of the 95% interval. It is 0 for a metric that needs no play.
    pub margin: f64,
    pub misses: bool,
    /// Whether the director picked the levels, which it does not for a kept level or a locked stage.
    #[serde(skip)]
    is_directed: bool,
}

/// Finds a metric as a campaign names it. A mean over all the bots is one over the campaign's `player`, if it has one.
fn find_metric(recipe: &Recipe, key: &str, player: &str) -> Result<MetricSource, Error> {
    let mut source = recipe.find_aimed_metric(key)?;
    if !player.is_empty() && source.is_of_any_bot() {
        source.bots = Audience::named(recipe.schema().played()?, player)?.shares().map(|(bot, _)| bot).collect();
    }
    Ok(source)
}

/// Returns a level's metric over all of `batches` batches of a playtest, followed by that of each batch.
fn measure(
    recipe: &Recipe,
    level: &Level,
    source: &MetricSource,
    batches: usize,
    cancel: &Cancel,
) -> Result<Vec<f64>, Error> {
    let Some(info) = recipe.schema().play.as_ref().filter(|_| !source.bots.is_empty()) else {
        return Ok(vec![source.read(recipe, level, |_, _| f64::NAN); 1 + batches]);
    };
    let runs = BATCH_PLAYS.div_ceil(source.bots.len());
    let plays = play_rounds(recipe, level, &source.bots, (runs * batches) as u32, cancel)?;
    let read = |plays| {
        let mut means = Means::new(info);
        means.add(plays);
        source.read(recipe, level, |bots, column| means.over(bots.iter().copied(), column))
    };
    Ok(std::iter::once(&plays[..]).chain(plays.chunks(runs * source.bots.len())).map(read).collect())
}

/// Returns the span within which eight in ten of a recipe's levels have a metric.
pub fn usual_span(recipe: &Recipe, key: &str, player: &str, cancel: &Cancel) -> Result<Span, Error> {
    let source = find_metric(recipe, key, player)?;
    let read = |seed| Ok(measure(recipe, &recipe.roll(seed, cancel).level?, &source, 2, cancel)?[0]);
    let values: Vec<Result<f64, Error>> = (0..SAMPLE).into_par_iter().map(read).collect();
    cancel.check()?;
    let summary = Summary::of(values.iter().flatten().copied());
    let none = || Error::invalid(format!("none of {SAMPLE} levels has a value for `{key}`"));
    match summary.quantile(0.1).zip(summary.quantile(0.9)) {
        Some((low, high)) => Ok(Span::new(low, high)),
        None => Err(values.into_iter().find_map(Result::err).unwrap_or_else(none)),
    }
}

impl CampaignRunner {
    /// Measures every stage of a campaign that follows a curve. The luck is a playtest's, and never the director's.
    pub fn check_curve(&self, cancel: &Cancel) -> Result<CurveCheck, Error> {
        let (campaign, plan) = (&*self.campaign, &self.campaign.plan);
        let targets = Summary::of(self.stages.iter().filter_map(|stage| stage.target));
        let [low, high] = [0.0, 1.0].map(|end| targets.quantile(end).unwrap_or(0.0));
        let tolerance = TOLERANCE * (high - low).max(high.abs().max(low.abs()) / 2.0);
        let check = |(index, stage): (usize, &std::sync::Arc<Stage>)| {
            let mut levels = Vec::new();
            for level in stage.levels() {
                let recipe = campaign.rules_of(level);
                if let Ok(source) = find_metric(&recipe, &plan.metric, &plan.player) {
                    levels.push(measure(&recipe, level, &source, BATCHES, cancel)?);
                }
            }
            let mean = |part: usize| Summary::of(levels.iter().map(|level| level[part])).mean();
            let (measured, margin) =
                (mean(0), Summary::of((1..=BATCHES).filter_map(mean)).margin_of_error().unwrap_or(0.0));
            let misses = measured
                .zip(stage.target)
                .is_some_and(|(measured, target)| (measured - target).abs() > margin + tolerance + 1e-9);
            let planned = &plan.stages[index];
            let is_directed = planned.locked.is_none() && !matches!(planned.source, StageSource::Kept(_));
            Ok(StageCheck { target: stage.target, measured, margin, misses, is_directed })
        };
        let checked: Vec<Result<StageCheck, Error>> = self.stages.par_iter().enumerate().map(check).collect();
        let stages: Vec<StageCheck> = checked.into_iter().collect::<Result<_, _>>()?;
        cancel.check()?;
        let (wanted, found): (Vec<f64>, Vec<f64>) =
            stages.iter().filter_map(|stage| stage.target.zip(stage.measured)).unzip();
        let rank_correlation = correlation(ranks(&wanted).into_iter().zip(ranks(&found)).map(<[f64; 2]>::from));
        Ok(CurveCheck {
            metric: find_metric(&campaign.recipe, &plan.metric, &plan.player)?.metric,
            stages,
            rank_correlation,
        })
    }
}

impl CurveCheck {
    /// Describes a stage, as in "target 3, bot-played 3.2 ± 0.5".
    pub fn describe(&self, index: usize) -> String {
        let StageCheck { target, measured, margin, .. } = self.stages[index];
        let target = target.map_or("no target".to_owned(), |target| format!("target {}", rounded(target)));
        match (measured.map(rounded), self.metric.basis) {
            (None, _) => target,
            (Some(value), Basis::BotPlayed) => format!("{target}, bot-played {value} ± {}", rounded(margin)),
            (Some(value), Basis::Predicted) => format!("{target}, predicted {value}"),
            (Some(value), _) => format!("{target}, measured {value}"),
        }
    }

    /// Names the stages that do not follow the curve, with a sentence for each cause.
    pub fn warnings(&self) -> Vec<String> {
        let sentence = |is_among: &dyn Fn(&StageCheck) -> bool, say: &dyn Fn(String) -> String| {
            let named = |(number, stage): (usize, &StageCheck)| match stage.target.zip(stage.measured) {
                Some((target, measured)) => format!("{number} ({} for {})", rounded(measured), rounded(target)),
                None => number.to_string(),
            };
            let stages: Vec<String> = (1..).zip(&self.stages).filter(|(_, stage)| is_among(stage)).map(named).collect();
            let noun = if stages.len() == 1 { "stage" } else { "stages" };
            (!stages.is_empty()).then(|| say(format!("{noun} {}", listed(&stages, usize::MAX))))
        };
        let sentences = [
            sentence(&|stage| stage.misses && stage.is_directed, &|stages| {
                format!(
                    "the curve is out of reach at {stages}: no level of the pool came nearer. Try another seed or a larger pool, and then wider ranges"
                )
            }),
            sentence(&|stage| stage.misses && !stage.is_directed, &|stages| {
                format!("a kept or locked level misses the curve at {stages}")
            }),
            sentence(&|stage| stage.measured.is_none(), &|stages| {
                format!("there is no `{}` to direct by at {stages}", self.metric.key)
            }),
        ];
        sentences.into_iter().flatten().collect()
    }
}
