//! A recipe and its learned director: predicting a level's intensity, and picking levels by that alone.

use std::sync::Arc;

use levelwright_core::{Basis, Cancel, Error, ParamValue, Problem, Schema, Value};
use levelwright_defence::{Strategy, WavesGenerator};
use levelwright_shooter::director::{
    Director, Intensity, Model, Predictable, Prediction, input_from_content, lacks_input,
};

use super::DEFAULT_POOL;
use crate::{Kind, Level, Recipe};

/// A director, with the index of each of its inputs among a schema's parameters or metrics.
#[derive(Clone)]
pub(crate) struct Predictor {
    director: Director,
    sources: Arc<[InputSource]>,
}

#[derive(Clone, Copy)]
enum InputSource {
    Param(usize),
    Metric(usize),
}

impl Predictor {
    pub fn new(director: Director, schema: &Schema) -> Result<Self, Problem> {
        let source_of = |key: &String| {
            let metric = schema
                .metrics
                .iter()
                .position(|metric| metric.basis == Basis::Measured && metric.key.to_lowercase() == *key);
            let param = || schema.params.iter().position(|param| param.key.to_lowercase() == *key);
            metric
                .map(InputSource::Metric)
                .or_else(|| param().map(InputSource::Param))
                .ok_or_else(|| lacks_input(key, schema.info.name))
        };
        Ok(Self {
            sources: director.0.inputs.iter().map(|input| source_of(&input.key)).collect::<Result<_, _>>()?,
            director,
        })
    }

    pub fn predict(&self, values: &[Value], metrics: &[f64]) -> Prediction {
        self.director.predict_from(|input| match self.sources[input] {
            InputSource::Param(index) => values[index].as_f64(),
            InputSource::Metric(index) => metrics[index],
        })
    }
}

impl Kind {
    /// Returns the built-in director. The result is meaningful only for a kind that is directed.
    #[doc(hidden)]
    pub fn shipped_director(self) -> Director {
        match self {
            Self::Rooms => Director::for_rooms(),
            Self::Flow => Director::for_flow(),
            _ => Director::default(),
        }
    }
}

impl Predictable for Level {
    fn kind_name(&self) -> &str {
        self.kind.name()
    }

    /// Looks up a metric or a parameter by its lower-case key, or else counts the value from the content.
    fn director_input(&self, key: &str) -> Option<f64> {
        let matches_key = |known: &str| known == key || known.contains('.') && known.to_lowercase() == key;
        let metric = self.metrics().find(|(known, _)| matches_key(known)).map(|(_, value)| value);
        let param = || match self.params().find(|(known, _)| matches_key(known))?.1 {
            ParamValue::Number(number) => Some(*number),
            ParamValue::Flag(flag) => Some((*flag).into()),
            _ => None,
        };
        let counted = || input_from_content(self.content.as_dungeon()?, key);
        // The densities that an edited level was built with no longer describe it.
        let recounted = || counted().filter(|_| key.starts_with("tiles_per_"));
        metric.or_else(|| self.is_edited.then(recounted)?).or_else(param).or_else(counted)
    }
}

impl Level {
    /// The intensity that the recipe's director predicted when the level was built.
    pub fn prediction(&self) -> Option<Prediction> {
        let [low, medium, high] = Prediction::KEYS.map(|key| self.metric(key));
        Some(Prediction([low?, medium?, high?]))
    }
}

impl Recipe {
    /// The director that predicts the intensity of the recipe's levels. Only dungeon and rooms recipes have one.
    pub fn director(&self) -> Option<&Director> {
        self.predictor.as_ref().map(|predictor| &predictor.director)
    }

    /// Replaces the director. That changes no level's content.
    ///
    /// # Errors
    /// When the recipe's kind has no director, or its levels lack something that the director was trained on.
    pub fn set_director(&mut self, director: Director) -> Result<(), Error> {
        self.directed()?;
        self.use_director(director)
    }

    pub(crate) fn use_director(&mut self, director: Director) -> Result<(), Error> {
        self.predictor = Some(Predictor::new(director, self.schema())?);
        Ok(())
    }

    /// Draws 25 levels from `seed`, and returns the one that is most likely to have this intensity. If the director
    /// expects that of none, it returns the nearest, as the level's [prediction](Level::prediction) then shows.
    /// A [`LiveDirector`](crate::LiveDirector) lets bots play the levels first, and is right more often.
    ///
    /// # Errors
    /// When the recipe's kind has no director, or none of the 25 levels builds.
    pub fn generate_directed(&self, seed: u32, intensity: Intensity) -> Result<Level, Error> {
        self.direct(seed, intensity, DEFAULT_POOL, &Cancel::default())
    }

    #[doc(hidden)]
    pub fn directed(&self) -> Result<&Director, Problem> {
        self.director().ok_or_else(|| {
            Problem::Invalid(format!("a {} recipe has no director: only dungeons and rooms do", self.kind().name()))
        })
    }

    /// If the director does not record which tables it was trained under, returns a copy that records the current ones.
    pub(crate) fn director_with_rules(&self) -> Option<Director> {
        let mut model = Model::clone(&self.director().filter(|director| director.0.source.rules.is_empty())?.0);
        model.source.rules = self.rules_fingerprint();
        Some(Director(model.into()))
    }

    /// Whether the director was trained under tables other than the recipe's current ones.
    #[doc(hidden)]
    pub fn has_stale_director(&self) -> bool {
        self.director().is_some_and(|director| director.0.source.is_stale(&self.rules_fingerprint()))
    }

    /// Returns a warning if the director or the wave director is in use, and was trained under other rules.
    #[doc(hidden)]
    pub fn stale_director_warning(&self) -> Option<String> {
        let is_stale_and_used = |waves: &WavesGenerator| {
            let direction = self.wave_params(waves, 0).direction;
            direction.strategy == Strategy::Neat
                && waves.faults(&direction).is_empty()
                && self.has_stale_wave_director(waves)
        };
        if self.has_stale_director() && self.simulator().is_some() {
            Some("the director is stale: it did not learn from this simulator as it is now. Train it again, on the Director page or with `train director`".to_owned())
        } else if self.has_stale_director() {
            Some(
                "the director is stale: it was trained under other tables. Train it again, on the Director page or with `train director`".to_owned(),
            )
        } else {
            let sentence = "the wave director is stale: it was trained on other numbers. Train it again, in the Training panel or with `train waves`";
            self.generator::<WavesGenerator>().is_ok_and(|waves| is_stale_and_used(&waves)).then(|| sentence.to_owned())
        }
    }

    /// Picks the best of `pool` levels for an intensity. The level keeps the seed that it was drawn from.
    #[doc(hidden)]
    pub fn direct(&self, seed: u32, wanted: Intensity, pool: u32, cancel: &Cancel) -> Result<Level, Error> {
        self.directed()?;
        let score = |level: &Level| match level.prediction() {
            Some(prediction) if prediction.intensity() == wanted => prediction.probability(wanted),
            prediction => {
                prediction.map_or(f64::MIN, |prediction| -(prediction.expected() - f64::from(wanted as u8)).abs())
            }
        };
        let levels = self.pool(seed, pool, cancel)?.into_iter();
        let best = levels.reduce(|best, level| if score(&best) >= score(&level) { best } else { level });
        Ok(best.expect("a pool has a level"))
    }
}
