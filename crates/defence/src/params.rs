//! The parameters of a schedule, and the curves that a designer can draw for the budget and the target.

use levelwright_core::{
    Declaration, Param, Problem, Range, Scope, Source, Subset, TableSchema, ToValues, Value, choices, parameters,
};
use serde::{Deserialize, Serialize};

use crate::Composition;
use crate::defaults::{is_default, is_one, one};
use crate::formation::{SpawnOrder, Timing};

pub(crate) const MAX_WAVES: usize = 1000;
pub(crate) const MAX_BUDGET: f64 = 1e9;

choices! {
    pub enum CurveShape {
        Line = "line",
        Drawn = "drawn",
    }
}

choices! {
    pub enum Strategy {
        Neat = "neat",
        Even = "even",
        Random = "random",
    }
}

choices! {
    /// What a schedule's waves are meant to do.
    #[non_exhaustive]
    pub enum Objective {
        /// Waves get as far along the lane as they can.
        Hardest = "hardest",
        /// Each wave covers the share of the lane that a curve gives.
        Completion = "completion",
        /// By the end of each wave, the defender has lost the share of its lives that a curve gives.
        Lives = "lives",
    }
}

fn when(key: &'static str, value: impl Into<Value>) -> Scope {
    Scope::default().used_when(key, Range::only(value.into()))
}

fn when_following() -> Scope {
    let following = Subset::of([Objective::Completion as u8, Objective::Lives as u8]).expect("it has two");
    Scope::default().used_when("objective", Range::Among(following))
}

parameters! {
    pub struct Pacing {
        /// How many waves there are.
        waves: u32 = Declaration::whole("Waves", 1, MAX_WAVES as u32).at(30).track_to(100).constant(),
        /// The budget rises along a line, or follows the curve that you drew.
        budget_shape: CurveShape = Declaration::choice("Budget", CurveShape::NAMES).at(CurveShape::Line).constant(),
        /// What the director can spend on the first wave.
        base_budget: f64 = Declaration::real("First budget", 0, MAX_BUDGET).at(10).track_to(100).within(when("budget_shape", CurveShape::Line)),
        /// How much more it can spend on each wave than on the last.
        budget_growth: f64 = Declaration::real("Budget growth", 0, MAX_BUDGET).unit("a wave").at(5).track_to(20).within(when("budget_shape", CurveShape::Line)),
        /// The target follows a line, or the curve that you drew.
        target_shape: CurveShape = Declaration::choice("Target", CurveShape::NAMES).at(CurveShape::Line).constant(),
        /// The share of the lane that the first wave should cover, or of the lives that it should take.
        target_start: f64 = Declaration::real("First target", 0, 100).unit("%").at(30).within(when("target_shape", CurveShape::Line)),
        /// The share of the lane that the last wave should cover, or of the lives that all the waves should take.
        target_end: f64 = Declaration::real("Last target", 0, 100).unit("%").at(50).within(when("target_shape", CurveShape::Line)),
    }
}

parameters! {
    /// How a wave is chosen.
    #[derive(Copy, Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(deny_unknown_fields)]
    pub struct Direction {
        /// Who sets the priorities: the trained network, or as a baseline equal or random ones.
        strategy: Strategy = Declaration::choice("Strategy", Strategy::NAMES).at(Strategy::Neat).constant(),
        /// Waves as hard as possible, or waves that follow the target: in the share of the lane that they cover, or in lives lost so far.
        objective: Objective = Declaration::choice("Objective", Objective::NAMES).at(Objective::Completion).constant(),
        /// The time between one unit and the next.
        spacing: f64 = Declaration::real("Spacing", 0, 60).unit("s").at(1).track_to(3),
        /// Which units set out first. `mixed` spreads each type through the wave.
        order: SpawnOrder = Declaration::choice("Order", SpawnOrder::NAMES).at(SpawnOrder::Dearest),
        /// How much chance is mixed into the director's priorities, so that waves differ more.
        surprise: f64 = Declaration::real("Surprise", 0, 1).at(0.25).within(when_following()),
        /// The most waves that the director simulates before it keeps the closest.
        proposals: u32 = Declaration::whole("Proposals", 1, 256).at(16).track_to(64).constant().within(when_following()),
        /// It stops at a proposal that is this close to the target.
        tolerance: f64 = Declaration::real("Close enough", 0, 100).unit("points").at(1.5).track_to(10).constant().within(when("objective", Objective::Completion)),
        /// A life lost counts like missing the target by this much.
        leak_penalty: f64 = Declaration::real("Leak penalty", 0, 100).unit("points").at(5).track_to(20).constant().within(when("objective", Objective::Completion)),
        /// In a line, every unit follows the last at the same spacing. In groups, cheap units come thick and dear ones apart, with a pause between groups.
        #[serde(default, skip_serializing_if = "is_default")]
        timing: Timing = Declaration::choice("Timing", Timing::NAMES).at(Timing::Line).constant(),
        /// To meet its target, the director may make the spacing this many times longer or shorter. At 1 it may not.
        #[cfg_attr(feature = "schemars", schemars(extend("default" = 1)))]
        #[serde(default = "one::<f64>", skip_serializing_if = "is_one")]
        leeway: f64 = Declaration::real("Spacing leeway", 1, 8).at(1).track_to(4).constant().within(when_following()),
    }
}

impl Direction {
    pub(super) fn validate(&self) -> Result<(), Problem> {
        Param::validate_all(&TableSchema::columns_of(|source| Self::read(source)), &self.to_values())
    }
}

parameters! {
    pub struct Drawing {
        /// A wave that cannot come this close to its target gets a warning, with the range that is in reach.
        max_miss: f64 = Declaration::real("Allowed miss", 0, 100).unit("points").at(15).constant().within(when_following()),
        /// Whether a schedule that no bot survives gets a warning.
        must_be_beatable: bool = Declaration::flag("Must be beatable").at(true).constant(),
        /// It is a warning if more than this share of the reference defender's money is left when it has nothing more to buy.
        max_unspent: f64 = Declaration::real("Allowed unspent", 0, 100).unit("%").at(20).constant(),
        /// It picks the reference defender's towers.
        defence_seed: u32 = Declaration::seed("Defence seed"),
        /// It picks the surprises, and the luck of each battle.
        waves_seed: u32 = Declaration::seed("Waves seed"),
    }
}

#[derive(Clone, Debug)]
pub struct Params {
    pub pacing: Pacing,
    pub composition: Composition,
    pub direction: Direction,
    pub drawing: Drawing,
}

impl Params {
    pub fn read(source: &mut impl Source) -> Self {
        let pacing = Pacing::read(source);
        let composition = source.within(|| Scope::layer(1), |source| Composition::read(source));
        source.within(
            || Scope::layer(2),
            |source| Self { pacing, composition, direction: Direction::read(source), drawing: Drawing::read(source) },
        )
    }
}

/// The budget and the target of each wave. Later waves repeat the last value, and an empty curve means the line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Curves {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub budget: Vec<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub target: Vec<f64>,
}

impl Curves {
    pub(super) fn validate(&self) -> Result<(), Problem> {
        if self.budget.len().max(self.target.len()) > MAX_WAVES {
            return Err(Problem::Invalid(format!("a curve is past the limit of {MAX_WAVES} waves")));
        }
        let wrong = self.target.iter().find(|target| !(0.0..=100.0).contains(*target));
        wrong.map_or(Ok(()), |wrong| {
            let (key, allowed) = ("curves.target".to_owned(), "numbers from 0 to 100".to_owned());
            Err(Problem::NotAllowed { key, found: wrong.to_string(), allowed })
        })
    }
}

/// Returns the drawn curve's value for a wave, counting from 1, or `None` if the line applies.
fn drawn<T: Copy>(shape: CurveShape, curve: &[T], wave: u32) -> Option<T> {
    curve.get(wave as usize - 1).or(curve.last()).copied().filter(|_| shape == CurveShape::Drawn)
}

impl Pacing {
    pub fn budget(&self, curves: &Curves, wave: u32) -> u32 {
        let on_line = (self.base_budget + self.budget_growth * f64::from(wave - 1) + 1e-9) as u32;
        drawn(self.budget_shape, &curves.budget, wave).unwrap_or(on_line)
    }

    pub fn target(&self, curves: &Curves, wave: u32) -> f64 {
        let share = (f64::from(wave - 1) / f64::from(self.waves.max(2) - 1)).min(1.0);
        let on_line = super::to_hundredths(self.target_start + share * (self.target_end - self.target_start));
        drawn(self.target_shape, &curves.target, wave).unwrap_or(on_line)
    }
}
