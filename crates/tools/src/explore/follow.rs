//! Brings the models that depend on a recipe's tables up to date with them.

use levelwright_core::{Basis, Cancel, Error, Metric, Problem};
use levelwright_defence::WavesGenerator;
use levelwright_defence::train::TrainingRequest;
use levelwright_learn::Learner;
use levelwright_runtime::{PREDICTED_RATING, Recipe};
use levelwright_shooter::director::{Model, PlayedBy};

use super::{MetricSet, Seeds};
use crate::directing::{self, Choices, Origin};
use crate::project::KnownLevels;

/// An intensity director is trained again on as many levels as before, within these limits.
const MIN_TRAINING_LEVELS: usize = 100;
const MAX_TRAINING_LEVELS: usize = 600;

/// Returns the recipe with its stale directors trained again, or unchanged if nothing is stale. A director that
/// learned from people is never replaced, since bots cannot stand in for them.
pub fn follow_tables(recipe: &Recipe, cancel: &Cancel) -> Result<Recipe, Error> {
    follow_intensity_director(&follow_wave_director(recipe, cancel)?, cancel)
}

/// Works like [`follow_tables`], but leaves out a director that has no bearing on these metrics.
pub(super) fn follow_for(recipe: &Recipe, metric_set: &MetricSet, cancel: &Cancel) -> Result<Recipe, Error> {
    let is_directed = |metric: &Metric| metric.basis == Basis::Predicted && metric.key != PREDICTED_RATING;
    if metric_set.metrics.iter().any(is_directed) {
        follow_tables(recipe, cancel)
    } else {
        follow_wave_director(recipe, cancel)
    }
}

/// Returns whether [`follow_tables`] would change the recipe.
pub(super) fn is_stale(recipe: &Recipe) -> bool {
    needs_wave_training(recipe) || stale_bot_model(recipe).is_some()
}

pub(super) fn follow_wave_director(recipe: &Recipe, cancel: &Cancel) -> Result<Recipe, Error> {
    let mut followed = recipe.clone();
    if needs_wave_training(recipe) {
        let mut training =
            recipe.train_waves(TrainingRequest { seed: 0, resumes: true, follows: false, generations: None })?;
        while training.advance(cancel).is_some() {}
        let balance = training.balance(cancel).filter(|_| !cancel.is_cancelled()).ok_or(Problem::Cancelled)?;
        followed.set_wave_director(training.director(balance))?;
    }
    Ok(followed)
}

fn follow_intensity_director(recipe: &Recipe, cancel: &Cancel) -> Result<Recipe, Error> {
    let mut followed = recipe.clone();
    if let Some(model) = stale_bot_model(recipe) {
        let count = model.source.levels.clamp(MIN_TRAINING_LEVELS, MAX_TRAINING_LEVELS) as u32;
        let sheet = directing::sheet_of_bot_plays(recipe, Seeds { first: 0, count }, cancel, |_| {})?;
        let choices = Choices {
            target: model.target.clone(),
            inputs: Some(model.inputs.iter().map(|input| input.key.clone()).collect()),
            learner: if model.forest.is_empty() { Learner::Tree } else { Learner::Forest },
            ..Choices::default()
        };
        let origin = Origin::Played { by: PlayedBy::Bots, recipe, name: &model.source.recipe };
        followed.set_director(directing::train(&sheet, &choices, &KnownLevels::default(), origin, cancel)?.director)?;
    }
    Ok(followed)
}

fn needs_wave_training(recipe: &Recipe) -> bool {
    recipe.generator::<WavesGenerator>().is_ok_and(|waves| {
        let is_unfit = waves.director_fault(&recipe.wave_params(&waves, 0).direction).is_some();
        is_unfit || recipe.has_stale_wave_director(&waves)
    })
}

/// Returns the intensity director's model if it is stale, and our own bots can produce what it learned from.
fn stale_bot_model(recipe: &Recipe) -> Option<&Model> {
    let model = &*recipe.director()?.0;
    let is_ours = recipe.schema().play.as_ref()?.find_column(&model.target).is_some();
    (is_ours && model.source.played_by == PlayedBy::Bots && recipe.has_stale_director()).then_some(model)
}
