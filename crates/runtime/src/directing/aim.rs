//! What a director is asked for.

use std::fmt;
use std::str::FromStr;

use levelwright_core::{Error, PlayInfo, Problem, find_name, rounded};
use levelwright_shooter::director::Intensity;

use super::Audience;
use crate::{MetricSource, Recipe};

/// What a [`LiveDirector`](crate::LiveDirector) is asked for: an [`Intensity`], or a value or a third of any metric.
///
/// It can be parsed from text such as `novice.deaths=3` or `path_length=high`. A bare column of a playtest, such as
/// `deaths`, stands for the bots that the director picks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Aim(Wanted);

#[derive(Clone, Debug, PartialEq)]
enum Wanted {
    Intensity(Intensity),
    Metric { key: String, target: Target },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Target {
    Value(f64),
    Third(Intensity),
}

/// An aim in the terms of one recipe.
pub(super) struct Goal {
    pub measure: Measure,
    /// This has no bot if the measure needs no play.
    pub audience: Audience,
}

pub(super) enum Measure {
    /// Single plays are to land in a third of their bot's own.
    Plays { column: usize, third: Intensity },
    /// The level's metric is to meet a target.
    Level { source: Box<MetricSource>, target: Target },
}

impl From<Intensity> for Aim {
    fn from(intensity: Intensity) -> Self {
        Self(Wanted::Intensity(intensity))
    }
}

impl From<&Self> for Aim {
    fn from(aim: &Self) -> Self {
        aim.clone()
    }
}

impl Aim {
    /// Asks for the level whose metric is nearest to a value.
    pub fn value(metric: &str, value: f64) -> Self {
        Self(Wanted::Metric { key: metric.trim().to_owned(), target: Target::Value(value) })
    }

    /// Asks for a level in the middle of the lowest, middle or highest third of the recipe's, by a metric.
    pub fn third(metric: &str, third: Intensity) -> Self {
        Self(Wanted::Metric { key: metric.trim().to_owned(), target: Target::Third(third) })
    }

    #[doc(hidden)]
    pub fn wanted_intensity(&self) -> Option<Intensity> {
        if let Wanted::Intensity(intensity) = self.0 { Some(intensity) } else { None }
    }

    pub(super) fn resolve(&self, recipe: &Recipe, audience: Option<&Audience>) -> Result<Goal, Problem> {
        match self.0 {
            Wanted::Intensity(third) => {
                let (target, info) = (&recipe.directed()?.0.target, recipe.schema().played()?);
                let column =
                    info.find_column(target).or_else(|| info.find_column("intensity_score")).ok_or_else(|| {
                        Problem::Invalid(format!(
                            "the plays have no `{target}`, so they cannot show a level's intensity"
                        ))
                    })?;
                let audience = audience.cloned().unwrap_or_else(|| Audience::of(&info.every_bot()));
                Ok(Goal { measure: Measure::Plays { column, third }, audience })
            }
            Wanted::Metric { ref key, target: Target::Value(value) } if !value.is_finite() => {
                Err(Problem::NotAllowed { key: key.clone(), found: value.to_string(), allowed: "a number".to_owned() })
            }
            Wanted::Metric { ref key, target } => {
                let source = recipe.find_aimed_metric(key)?;
                let audience =
                    audience.filter(|_| source.is_of_any_bot()).cloned().unwrap_or_else(|| Audience::of(&source.bots));
                Ok(Goal { measure: Measure::Level { source: source.into(), target }, audience })
            }
        }
    }
}

impl Recipe {
    /// Finds a metric by its key. A bare column of a playtest stands for its mean over all the bots.
    #[doc(hidden)]
    pub fn find_aimed_metric(&self, key: &str) -> Result<MetricSource, Problem> {
        let mut all = MetricSource::all(self.schema());
        let find = |key: &str| find_name("metric", key, all.iter().map(|source| &*source.metric.key));
        let index = find(key).or_else(|unknown| find(&format!("{}.{key}", PlayInfo::ALL_BOTS)).map_err(|_| unknown))?;
        Ok(all.swap_remove(index))
    }
}

impl FromStr for Aim {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let refusal =
            || Error::invalid(format!("`{text}` is no aim: write one such as `novice.deaths=3` or `path_length=high`"));
        let (key, wanted) = text.rsplit_once('=').ok_or_else(refusal)?;
        match find_name("third", wanted.trim(), Intensity::NAMES.iter().copied()).map(|index| Intensity::ALL[index]) {
            Ok(third) if key.trim().eq_ignore_ascii_case("intensity") => Ok(third.into()),
            Ok(third) => Ok(Self::third(key, third)),
            Err(_) => Ok(Self::value(
                key,
                wanted.trim().parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(refusal)?,
            )),
        }
    }
}

impl fmt::Display for Aim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Wanted::Intensity(third) => write!(f, "intensity={}", third.name()),
            Wanted::Metric { key, target: Target::Third(third) } => write!(f, "{key}={}", third.name()),
            Wanted::Metric { key, target: Target::Value(value) } => write!(f, "{key}={}", rounded(*value)),
        }
    }
}
