//! Holds ratings with the inputs to predict them from, and fits models to them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use levelwright_core::{Basis, Cancel, Error, Problem, Span};
use levelwright_learn::stats::Summary;
use levelwright_learn::{Examples, Method};
use levelwright_runtime::{RatingModel, RatingSource, RatingTag, Recipe};
use rayon::prelude::*;
use serde::Serialize;

use super::cleaning::{self, Rule};
use super::{Numbering, RATING, Response};
use crate::explore::{Means, play_rounds};
use crate::project::{RATING_SCALE, RatedLevel};

/// With fewer levels than this, a held-out fold would have only a single level.
const MIN_LEVELS: usize = 10;
/// How many times each bot plays a rated level.
const RUNS: u32 = 3;

#[derive(Default)]
pub struct Study {
    pub(super) target: String,
    pub(super) is_survey: bool,
    pub(super) has_players: bool,
    pub(super) keys: Vec<String>,
    /// The inputs from this index on describe the bots' behaviour.
    pub(super) first_bot_input: usize,
    /// For each input, its value in each case. A case is a level with one set of inputs.
    pub(super) columns: Vec<Vec<f32>>,
    pub(super) case_levels: Vec<u32>,
    pub(super) level_names: Vec<String>,
    /// The responses are in the order in which they were given.
    pub(super) responses: Vec<Response>,
    /// Notes for the designer, each a sentence.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub rules: Vec<Rule>,
    /// Whether each player's ratings stay as given instead of being normalised.
    pub is_raw: bool,
}

pub struct Findings {
    /// How many ratings each rule dropped.
    pub dropped: Vec<(Rule, usize)>,
    pub source: RatingSource,
    /// For a survey, the mean rating of each level that has a rating left after cleaning.
    pub means: Vec<LevelMean>,
    /// The fit on the level's own inputs, followed by one that adds the bots' inputs if there are any.
    pub fits: Result<Vec<Fit>, Problem>,
}

#[derive(Clone, Debug, Serialize)]
pub struct LevelMean {
    /// The level's id, or its name in the sheet.
    pub level: String,
    pub ratings: usize,
    pub mean: f64,
    /// The 95% t-interval of the mean. A level with a single rating has none.
    pub interval: Option<[f64; 2]>,
}

pub struct Fit {
    /// The held-out R² of each method.
    pub scores: Vec<(Method, f64)>,
    /// The model that the best method fits to all the levels.
    pub model: Arc<RatingModel>,
}

impl Study {
    pub(super) fn new(target: String) -> Self {
        Self { target, ..Self::default() }
    }

    /// Builds a study whose inputs are the recipe's measured metrics, and the results of its bots on each level.
    pub fn of_levels(levels: &[Arc<RatedLevel>], recipe: &Recipe, cancel: &Cancel) -> Result<Self, Error> {
        let mut study = Self { is_survey: true, has_players: true, ..Self::new(RATING.to_owned()) };
        for metric in recipe.schema().metrics.iter().filter(|metric| metric.basis == Basis::Measured) {
            // A count of the designer's own things is missing in a level that has none. A formula that lacks a value is no input.
            let is_formula = recipe.formulas().metrics.iter().any(|formula| formula.name == metric.key);
            let value =
                |rated: &Arc<RatedLevel>| recipe.metric_of(&rated.level, &metric.key).or((!is_formula).then_some(0.0));
            if let Some(column) = levels.iter().map(|rated| Some(value(rated)? as f32)).collect() {
                study.keys.push(metric.key.to_lowercase());
                study.columns.push(column);
            }
        }
        study.first_bot_input = study.keys.len();
        if let Some(info) = &recipe.schema().play {
            let bots = info.every_bot();
            let play = |rated: &Arc<RatedLevel>| {
                Ok(Means::new(info).add(&play_rounds(recipe, &rated.level, &bots, RUNS, cancel)?).clone())
            };
            let means: Vec<Means> = levels.par_iter().map(play).collect::<Result<_, Error>>()?;
            for bot in [None].into_iter().chain(bots.iter().copied().map(Some)) {
                for column in info.headline_columns() {
                    study.keys.push(info.metric(bot, column).key.to_lowercase());
                    study.columns.push(means.iter().map(|means| means.get(bot, column) as f32).collect());
                }
            }
        }
        let mut ratings: Vec<_> = (0..)
            .zip(levels)
            .flat_map(|(level, rated)| rated.ratings.iter().map(move |rating| (level, rating)))
            .collect();
        ratings.sort_by_key(|(_, rating)| rating.order);
        let mut players = Numbering::default();
        for (level, rating) in ratings {
            study.responses.push(Response {
                player: players.of(&rating.player),
                level,
                case: level,
                value: rating.rating,
                is_skipped: rating.skipped,
            });
        }
        study.case_levels = (0..levels.len() as u32).collect();
        study.level_names = levels.iter().map(|rated| rated.level.id.to_string()).collect();
        Ok(study)
    }

    /// Returns whether the rows are players' ratings, which can be cleaned.
    pub fn can_be_cleaned(&self) -> bool {
        self.is_survey && self.has_players
    }

    pub fn analyse(&self, options: &Options, cancel: &Cancel) -> Findings {
        let mut responses = self.responses.clone();
        let given =
            responses.iter().fold(Span::new(f64::MAX, f64::MIN), |span, response| span.including(response.value));
        let scale =
            if RATING_SCALE.contains(given.low) && RATING_SCALE.contains(given.high) { RATING_SCALE } else { given };
        let dropped = cleaning::clean(&mut responses, if self.can_be_cleaned() { &options.rules } else { &[] });
        if self.can_be_cleaned() && !options.is_raw {
            cleaning::normalise(&mut responses, scale);
        }
        let by_level = values_by(&responses, |response| response.level);
        let players = responses.iter().map(|response| response.player).collect::<BTreeSet<_>>().len();
        let source = RatingSource { rows: responses.len(), levels: by_level.len(), players };
        let mean = |(&level, values): (&u32, &Vec<f64>)| {
            let (summary, level) = (Summary::of(values.iter().copied()), self.level_names[level as usize].clone());
            let mean = summary.mean().filter(|_| self.is_survey && !level.is_empty())?;
            Some(LevelMean {
                level,
                ratings: values.len(),
                mean,
                interval: summary.margin_of_error().map(|margin| [mean - margin, mean + margin]),
            })
        };
        let scale = self.can_be_cleaned().then_some([scale.low, scale.high]);
        Findings {
            dropped,
            source,
            means: by_level.iter().filter_map(mean).collect(),
            fits: self.fit(&responses, source, scale, cancel),
        }
    }

    /// Fits models to the mean response of each case.
    fn fit(
        &self,
        responses: &[Response],
        source: RatingSource,
        scale: Option<[f64; 2]>,
        cancel: &Cancel,
    ) -> Result<Vec<Fit>, Problem> {
        if source.levels < MIN_LEVELS {
            return Err(Problem::Invalid(format!(
                "too few levels: a fit needs {MIN_LEVELS} with a `{}`, and this has {}",
                self.target, source.levels
            )));
        }
        let cases = values_by(responses, |response| response.case);
        let targets: Vec<f64> = cases.values().map(|values| values.iter().sum::<f64>() / values.len() as f64).collect();
        if targets.iter().all(|&target| (target - targets[0]).abs() <= 1e-12 * target.abs()) {
            return Err(Problem::Invalid(format!(
                "`{}` is constant: every level has the same, so there is nothing to learn",
                self.target
            )));
        }
        let mut numbers = BTreeMap::new();
        let group_of = |&case: &u32| {
            let next = numbers.len() as u32;
            *numbers.entry(self.case_levels[case as usize]).or_insert(next)
        };
        let groups: Vec<u32> = cases.keys().map(group_of).collect();

        let (mut inputs, mut columns, mut fits) = (Vec::new(), Vec::new(), Vec::new());
        for part in [0..self.first_bot_input, self.first_bot_input..self.keys.len()] {
            let before = inputs.len();
            for input in part {
                let column: Vec<f32> = cases.keys().map(|&case| self.columns[input][case as usize]).collect();
                if column.iter().any(|&value| value != column[0]) {
                    inputs.push(self.keys[input].clone());
                    columns.push(column);
                }
            }
            match inputs.len() {
                0 => {
                    return Err(Problem::Invalid(
                        "every input is constant, so there is nothing to predict from".to_owned(),
                    ));
                }
                count if count == before => break,
                _ if cancel.is_cancelled() => return Err(Problem::Cancelled),
                _ => {}
            }
            let examples = Examples::new(&columns, &targets, &groups);
            let scores: Vec<(Method, f64)> =
                Method::ALL.iter().map(|&method| (method, examples.held_out_r2(method, cancel))).collect();
            let (method, held_out_r2) =
                scores.iter().copied().fold(scores[0], |best, score| if score.1 > best.1 { score } else { best });
            let (format, model, target, formula) =
                (RatingModel::FORMAT, RatingTag::Rating, self.target.clone(), examples.fit(method, cancel));
            let model = RatingModel {
                format,
                model,
                target,
                source,
                method,
                held_out_r2,
                inputs: inputs.clone(),
                scale,
                formula,
            };
            fits.push(Fit { scores, model: model.validate()? });
        }
        Ok(fits)
    }
}

fn values_by(responses: &[Response], key_of: impl Fn(&Response) -> u32) -> BTreeMap<u32, Vec<f64>> {
    let mut values = BTreeMap::<u32, Vec<f64>>::new();
    responses.iter().for_each(|response| values.entry(key_of(response)).or_default().push(response.value));
    values
}

impl Fit {
    /// Returns a warning if the fit is too weak or too uncertain to trust.
    pub fn caution(&self) -> Option<&'static str> {
        match (self.model.held_out_r2, self.model.source.levels) {
            (..0.05, _) => Some("it does little or no better than always giving the mean, so do not trust it"),
            (_, ..30) => Some("with under 30 levels, the held-out R² is itself very uncertain"),
            _ => None,
        }
    }
}
