//! A recipe and its director: predicting a level's intensity, and picking levels by it.

use std::sync::Arc;

use levelwright_core::{Basis, Cancel, Error, Key, ParamValue, Problem, Schema, Stream, Value};
use levelwright_defence::{Strategy, WavesGenerator};
use levelwright_shooter::director::{
    Director, Intensity, Model, Predictable, Prediction, input_from_content, lacks_input,
};
use levelwright_shooter::game::Game;

use super::{Kind, Level, Recipe};

/// The paper's.
pub const DEFAULT_POOL: u32 = 25;

/// A director, with the place of each of its inputs in a schema.
#[derive(Clone)]
pub(super) struct Predictor {
    director: Director,
    places: Arc<[Place]>,
}

#[derive(Clone, Copy)]
enum Place {
    Param(usize),
    Metric(usize),
}

impl Predictor {
    pub fn new(director: Director, schema: &Schema) -> Result<Self, Problem> {
        let place = |key: &String| {
            let metric = schema
                .metrics
                .iter()
                .position(|metric| metric.basis == Basis::Measured && metric.key.to_lowercase() == *key);
            let param = || schema.params.iter().position(|param| param.key.to_lowercase() == *key);
            metric
                .map(Place::Metric)
                .or_else(|| param().map(Place::Param))
                .ok_or_else(|| lacks_input(key, schema.info.name))
        };
        Ok(Self {
            places: director.0.inputs.iter().map(|input| place(&input.key)).collect::<Result<_, _>>()?,
            director,
        })
    }

    pub fn predict(&self, values: &[Value], metrics: &[f64]) -> Prediction {
        self.director.predict_from(|input| match self.places[input] {
            Place::Param(place) => values[place].as_f64(),
            Place::Metric(place) => metrics[place],
        })
    }
}

impl Kind {
    /// For a kind that is directed.
    #[doc(hidden)]
    pub fn shipped_director(self) -> Director {
        if self == Self::Rooms { Director::for_rooms() } else { Director::default() }
    }
}

impl Predictable for Level {
    fn kind_name(&self) -> &str {
        self.kind.name()
    }

    /// A metric or a parameter by its key in lower case, or what the content says in its place.
    fn director_input(&self, key: &str) -> Option<f64> {
        let is_it = |known: &str| known == key || known.contains('.') && known.to_lowercase() == key;
        let metric = self.metrics().find(|(known, _)| is_it(known)).map(|(_, value)| value);
        let param = || match self.params().find(|(known, _)| is_it(known))?.1 {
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
    /// What its recipe's director expected when it was built.
    pub fn prediction(&self) -> Option<Prediction> {
        let [low, medium, high] = Prediction::KEYS.map(|key| self.metric(key));
        Some(Prediction([low?, medium?, high?]))
    }
}

impl Recipe {
    /// The director behind its levels' predictions. Only dungeons and rooms have one.
    pub fn director(&self) -> Option<&Director> {
        self.predictor.as_ref().map(|predictor| &predictor.director)
    }

    /// Replaces the director. That changes no level's content.
    ///
    /// # Errors
    /// When its levels are not directed, or lack something that the director was trained on.
    pub fn set_director(&mut self, director: Director) -> Result<(), Error> {
        self.directed()?;
        self.use_director(director)
    }

    pub(super) fn use_director(&mut self, director: Director) -> Result<(), Error> {
        self.predictor = Some(Predictor::new(director, self.schema())?);
        Ok(())
    }

    /// Of 25 levels that are drawn from `seed`, the one that is most surely of this intensity. If the
    /// director expects that of none, it is the nearest, which its [prediction](Level::prediction) shows.
    ///
    /// # Errors
    /// When its levels are not directed, or none of the 25 builds.
    pub fn generate_directed(&self, seed: u32, intensity: Intensity) -> Result<Level, Error> {
        self.direct(seed, intensity, DEFAULT_POOL, &Cancel::default())
    }

    #[doc(hidden)]
    pub fn directed(&self) -> Result<&Director, Problem> {
        self.director().ok_or_else(|| {
            Problem::Invalid(format!("a {} recipe has no director: only dungeons and rooms do", self.kind().name()))
        })
    }

    /// Its director as one that fits today's tables, if it does not say which tables it was trained under.
    pub(super) fn director_with_rules(&self) -> Option<Director> {
        let mut model = Model::clone(&self.director().filter(|director| director.0.source.rules.is_empty())?.0);
        model.source.rules = Game::fingerprint(self.tables());
        Some(Director(model.into()))
    }

    /// Whether its director was trained under other tables than its own.
    #[doc(hidden)]
    pub fn has_stale_director(&self) -> bool {
        self.director().is_some_and(|director| director.0.source.is_stale(&Game::fingerprint(self.tables())))
    }

    /// Says so if its director or its wave director is in use, and was trained under other rules.
    #[doc(hidden)]
    pub fn stale_director_warning(&self) -> Option<String> {
        let is_stale_and_used = |waves: &WavesGenerator| {
            let direction = self.wave_params(waves, 0).direction;
            direction.strategy == Strategy::Neat
                && waves.faults(&direction).is_empty()
                && self.has_stale_wave_director(waves)
        };
        if self.has_stale_director() {
            Some(
                "the director is stale: it was trained under other tables. Train it again, on the Director page or with `train director`".to_owned(),
            )
        } else {
            let sentence = "the wave director is stale: it was trained on other numbers. Train it again, in the Training panel or with `train waves`";
            self.generator::<WavesGenerator>().is_ok_and(|waves| is_stale_and_used(&waves)).then(|| sentence.to_owned())
        }
    }

    /// Each seed has a pool of its own, and the level keeps the seed that it was drawn from.
    #[doc(hidden)]
    pub fn direct(&self, seed: u32, wanted: Intensity, pool: u32, cancel: &Cancel) -> Result<Level, Error> {
        /// A recipe that fails this often before it gives a level will not fill a pool.
        const MOST_FAILURES_AT_FIRST: u32 = 3;
        self.directed()?;
        let merit = |level: &Level| match level.prediction() {
            Some(prediction) if prediction.intensity() == wanted => prediction.probability(wanted),
            prediction => {
                prediction.map_or(f64::MIN, |prediction| -(prediction.expected() - f64::from(wanted as u8)).abs())
            }
        };
        let mut seeds = Stream::new(seed).branch(const { Key::new("pool") });
        let mut best = self.roll(seeds.bits() as u32, cancel).level;
        for tried in 1..pool {
            if cancel.is_cancelled() || best.is_err() && tried == MOST_FAILURES_AT_FIRST {
                break;
            }
            if let Ok(level) = self.roll(seeds.bits() as u32, cancel).level
                && !best.as_ref().is_ok_and(|best| merit(best) >= merit(&level))
            {
                best = Ok(level);
            }
        }
        best
    }
}
