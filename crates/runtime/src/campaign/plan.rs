//! The designer's part of a campaign, as a project and a pack store it.

use levelwright_core::{Problem, Rename, Span, is_same_name};
use levelwright_shooter::director::Intensity;
use levelwright_shooter::dungeon::DIFFICULTIES;
use serde::{Deserialize, Serialize};

use super::Locked;
use crate::{Aim, DEFAULT_POOL, Level, LevelId, MAX_POOL, Method, Recipe};

/// The number of levels and of guns that a stage offers in the paper.
pub(super) const USUAL_OFFERS: u32 = 3;
/// The difficulty rises by a ninth after every third stage.
const STAGES_PER_RISE: usize = 3;
const RISE: f64 = 1.0 / 9.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub seed: u32,
    pub pool: u32,
    /// In a project, the name of the gun recipe. Empty for its first.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub guns: String,
    /// How levels are picked for an intensity.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Method,
    /// The key of the metric that the stages' targets are of. Without one, the stages follow their intensities.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub metric: String,
    /// The bot, or the word in several bots' names, that the levels are picked for. Empty for all of them.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub player: String,
    /// The number of levels that a stage draws for the player to choose from.
    #[serde(default = "usual_offers", skip_serializing_if = "is_usual_offers")]
    pub offers: u32,
    /// The length of a rhythm that was given as a list. One that was drawn repeats as it seems to.
    #[serde(skip)]
    pub period: Option<usize>,
    /// The planned stages, of which there is at least one.
    pub stages: Vec<StagePlan>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct StagePlan {
    pub intensity: Intensity,
    /// The factor on a dungeon recipe's own difficulty.
    pub difficulty: f64,
    #[serde(default)]
    pub rerolls: u32,
    /// The value of the campaign's metric that the stage should have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: StageSource,
    /// The ids of the kept guns on offer. With none, a stage of dungeons draws three.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guns: Vec<LevelId>,
    /// The number from which the stage's seeds follow, so that it keeps its levels when it moves. By default it is
    /// the stage's index.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draw: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locked: Option<Locked>,
}

/// Where a stage's levels come from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub enum StageSource {
    /// They are drawn from the campaign's own recipe.
    #[default]
    Own,
    /// They are drawn from the recipe with this name.
    Recipe(String),
    /// The stage is the kept level with this id.
    Kept(LevelId),
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn usual_offers() -> u32 {
    USUAL_OFFERS
}

fn is_usual_offers(offers: &u32) -> bool {
    *offers == USUAL_OFFERS
}

impl StagePlan {
    fn new(intensity: Intensity, difficulty: f64) -> Self {
        let (source, guns) = (StageSource::Own, Vec::new());
        Self { intensity, difficulty, rerolls: 0, target: None, source, guns, draw: None, locked: None }
    }
}

/// This is the paper's campaign, which a stored project has unless it says otherwise.
impl Default for Plan {
    fn default() -> Self {
        let mut plan = Self {
            seed: 0,
            pool: DEFAULT_POOL,
            guns: String::new(),
            by: Method::Model,
            metric: String::new(),
            player: String::new(),
            offers: USUAL_OFFERS,
            period: None,
            stages: Intensity::ALL.iter().map(|&intensity| StagePlan::new(intensity, 1.0)).collect(),
        };
        plan.resize(9);
        plan
    }
}

impl Plan {
    pub const MAX_STAGES: usize = 200;
    pub const MAX_OFFERS: u32 = 6;

    /// Returns the campaign that a new recipe of dungeons starts with.
    pub fn by_play() -> Self {
        Self { by: Method::Auto, ..Self::default() }
    }

    /// Returns whether the stages follow a curve of some metric, and not a rhythm of intensities.
    pub fn has_curve(&self) -> bool {
        !self.metric.is_empty()
    }

    /// Makes the stages follow a metric, or their intensities if it is empty. The targets of another metric are cleared.
    pub fn set_metric(&mut self, metric: &str) {
        if self.has_curve() == metric.is_empty() {
            // A curve stands for the difficulty too, and is a sequence of single levels unless the designer wants more.
            let usual = if metric.is_empty() { Self::default() } else { Self { offers: 1, ..Self::default() } };
            self.offers = usual.offers;
            for (index, stage) in self.stages.iter_mut().enumerate().filter(|(_, stage)| stage.locked.is_none()) {
                stage.difficulty = if metric.is_empty() { usual.stage(index).difficulty } else { 1.0 };
            }
        }
        if self.metric != metric {
            self.stages.iter_mut().for_each(|stage| stage.target = None);
            metric.clone_into(&mut self.metric);
        }
    }

    /// Makes the stages that are not locked repeat these intensities. An empty rhythm changes nothing.
    pub fn set_rhythm(&mut self, rhythm: &[Intensity]) {
        if !rhythm.is_empty() {
            self.set_metric("");
            self.resize(self.stages.len().max(rhythm.len()));
            self.period = Some(rhythm.len());
        }
        let stages = self.stages.iter_mut().zip(rhythm.iter().cycle());
        stages.filter(|(stage, _)| stage.locked.is_none()).for_each(|(stage, &intensity)| stage.intensity = intensity);
    }

    /// Draws a straight line up through a span, in numbers that a designer might have typed.
    pub fn set_rising_curve(&mut self, span: Span) {
        self.set_curve(&[span.low, span.high]);
        for stage in self.stages.iter_mut().filter(|stage| stage.locked.is_none()) {
            stage.target = stage.target.map(|target| Self::rounded_target(target, span));
        }
    }

    /// Rounds a target to between a thousandth and a hundredth of a span.
    pub fn rounded_target(target: f64, span: Span) -> f64 {
        let digits = (2.0 - libm::log10(span.width()).floor()).clamp(0.0, 9.0);
        let factor = libm::pow(10.0, digits);
        (target * factor).round() / factor
    }

    /// Returns the least number of stages that loses no locked one.
    pub fn fewest_stages(&self) -> usize {
        self.stages.iter().rposition(|stage| stage.locked.is_some()).map_or(1, |last| last + 1)
    }

    /// Spreads the points of a curve evenly over the stages, with straight lines between them.
    pub fn set_curve(&mut self, points: &[f64]) {
        let step = points.len().saturating_sub(1) as f64 / (self.stages.len() - 1).max(1) as f64;
        for (index, stage) in self.stages.iter_mut().enumerate().filter(|_| !points.is_empty()) {
            let position = (index as f64 * step * 1e9).round() / 1e9;
            let [from, to] = [position.floor(), position.ceil()].map(|point| points[point as usize]);
            let target = if from == to { from } else { ((from + (to - from) * position.fract()) * 1e6).round() / 1e6 };
            // A locked stage keeps its place on the curve, if it has one.
            stage.target = stage.target.filter(|_| stage.locked.is_some()).or(Some(target));
        }
    }

    /// Whether a recipe's levels are picked for this campaign by the recipe's model alone.
    pub fn goes_by_model(&self, recipe: &Recipe) -> bool {
        !self.has_curve() && self.player.is_empty() && recipe.director().is_some() && recipe.goes_by_model(self.by)
    }

    /// Returns what the director is asked for at a stage, which is nothing if the curve has no point there.
    pub(super) fn aim(&self, stage: &StagePlan) -> Option<Aim> {
        match self.has_curve() {
            true => stage.target.map(|target| Aim::value(&self.metric, target)),
            false => Some(stage.intensity.into()),
        }
    }

    /// Whether the designer chose what the stages are, beyond the rhythm and the difficulty of an endless run.
    pub fn is_designed(&self) -> bool {
        self.has_curve() || self.stages.iter().any(|stage| stage.source != StageSource::Own || !stage.guns.is_empty())
    }

    /// Past the last planned stage a curve stays level, and a rhythm repeats while the difficulty goes on rising.
    pub fn stage(&self, index: usize) -> StagePlan {
        self.stages.get(index).cloned().unwrap_or_else(|| {
            let (count, last) = (self.stages.len(), &self.stages[self.stages.len() - 1]);
            let is_period = |&period: &usize| {
                (period..count).all(|at| self.stages[at].intensity == self.stages[at - period].intensity)
            };
            let period = self.period.or_else(|| (1..=count / 2).find(is_period)).unwrap_or(count).min(count);
            let rises = if self.has_curve() { 0 } else { index / STAGES_PER_RISE - (count - 1) / STAGES_PER_RISE };
            let difficulty = DIFFICULTIES.clamp(last.difficulty + rises as f64 * RISE);
            let highest = self.stages.iter().filter_map(|stage| stage.draw).max();
            let draw = highest.map(|highest| highest.max(count as u32 - 1).wrapping_add((index + 1 - count) as u32));
            StagePlan { target: last.target, draw, ..StagePlan::new(self.stages[index % period].intensity, difficulty) }
        })
    }

    pub fn resize(&mut self, count: usize) {
        self.stages = (0..count.clamp(1, Self::MAX_STAGES)).map(|index| self.stage(index)).collect();
    }

    /// Moves a stage to another index, with its levels and its place on the curve.
    pub fn move_stage(&mut self, from: usize, to: usize) {
        self.fix_draws();
        let stage = self.stages.remove(from);
        self.stages.insert(to, stage);
    }

    /// Deletes a stage, unless it is the only one. The others keep their levels.
    pub fn remove_stage(&mut self, index: usize) {
        if self.stages.len() > 1 {
            self.fix_draws();
            self.stages.remove(index);
        }
    }

    fn fix_draws(&mut self) {
        (0..).zip(&mut self.stages).for_each(|(index, stage)| stage.draw = stage.draw.or(Some(index)));
    }

    /// Lists the levels of the locked stages, without their guns, each with the index of its stage.
    pub fn locked_levels(&self) -> impl Iterator<Item = (usize, &Level)> {
        let locked = self.stages.iter().enumerate().filter_map(|(index, stage)| Some((index, stage.locked.as_ref()?)));
        locked.flat_map(|(index, locked)| locked.levels().iter().map(move |level| (index, level)))
    }

    /// Replaces each level and gun of a locked stage for which `change` returns another. Only names may change.
    pub fn rename_in_locked(&mut self, change: impl Fn(&Level) -> Option<Level>) {
        self.stages.iter_mut().filter_map(|stage| stage.locked.as_mut()).for_each(|locked| locked.update(&change));
    }

    /// Applies a rename in the campaign's own recipe to the metric and the bot that the campaign names.
    pub fn follow_rename(&mut self, rename: &Rename) {
        self.metric = rename.key(&self.metric).unwrap_or_else(|| self.metric.clone());
        if rename.list == "bots" && is_same_name(&self.player, &rename.from) {
            self.player.clone_from(&rename.to);
        }
    }

    /// Makes the stages that name the recipe `old` name `new`.
    pub fn follow_recipe_rename(&mut self, old: &str, new: &str) {
        for stage in &mut self.stages {
            if matches!(&stage.source, StageSource::Recipe(name) if is_same_name(name, old)) {
                stage.source = StageSource::Recipe(new.to_owned());
            }
        }
        let is_of_old = |level: &Level| !old.is_empty() && is_same_name(&level.recipe, old);
        self.rename_in_locked(|level| is_of_old(level).then(|| Level { recipe: new.to_owned(), ..level.clone() }));
    }

    /// Refuses a plan from a file or from flags that is outside the limits.
    pub fn validate(&self) -> Result<(), Problem> {
        let refuse = |key: &str, found: String, allowed: String| {
            Err(Problem::NotAllowed { key: key.to_owned(), found, allowed })
        };
        if !(1..=Self::MAX_STAGES).contains(&self.stages.len()) {
            return refuse(
                "stages",
                format!("{} long", self.stages.len()),
                format!("1 to {} stages", Self::MAX_STAGES),
            );
        }
        for (key, count, most) in [("pool", self.pool, MAX_POOL), ("offers", self.offers, Self::MAX_OFFERS)] {
            if !(1..=most).contains(&count) {
                return refuse(key, count.to_string(), format!("1 to {most} levels"));
            }
        }
        self.stages.iter().try_for_each(|stage| match (stage.target, &stage.locked) {
            _ if !DIFFICULTIES.contains(stage.difficulty) => refuse(
                "difficulty",
                stage.difficulty.to_string(),
                format!("a number from {} to {}", DIFFICULTIES.low, DIFFICULTIES.high),
            ),
            _ if stage.guns.len() > Self::MAX_OFFERS as usize => {
                refuse("guns", format!("{} long", stage.guns.len()), format!("up to {} guns", Self::MAX_OFFERS))
            }
            (Some(target), _) if !target.is_finite() => refuse("target", target.to_string(), "a number".to_owned()),
            (_, Some(locked)) if !locked.is_whole() => refuse(
                "locked",
                "of this length".to_owned(),
                "its `levels`, or three dungeons and three guns".to_owned(),
            ),
            _ => Ok(()),
        })
    }
}
