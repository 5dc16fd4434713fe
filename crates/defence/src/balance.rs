//! The record of a training that a model file holds: what the director's hardest waves spend on, and what stops them.

use levelwright_core::{Problem, rounded};
use serde::{Deserialize, Serialize};

/// A unit dominates at this percentage of the director's spending, and is neglected below the next one.
const DOMINANT_SHARE: f64 = 60.0;
const NEGLECTED_SHARE: f64 = 1.0;
/// The report says so when waves of a single unit reach this share of the director's completion.
const NEARLY_AS_FAR: f64 = 0.98;

/// A report on the hardest waves, on layouts that the director was not trained on, with every unit unlocked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Balance {
    /// The mean completion of the director's waves, in percent of the lane.
    pub completion: f64,
    pub units: Vec<UnitBalance>,
    pub towers: Vec<TowerBalance>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct UnitBalance {
    pub name: String,
    /// The percentage of the director's spending that goes to this unit.
    pub share: f64,
    /// The mean completion of waves that hold only this unit.
    pub alone: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TowerBalance {
    pub name: String,
    /// The damage that this type of tower does in a wave, for each coin spent on it.
    pub damage_per_cost: f64,
    /// The points of completion that a wave gains without this tower, per 100 coins. It credits slow and haste too.
    pub holds_back: f64,
}

impl Balance {
    pub(super) fn validate(&self) -> Result<(), Problem> {
        let units = self.units.iter().flat_map(|unit| [unit.share, unit.alone]);
        let towers = self.towers.iter().flat_map(|tower| [tower.damage_per_cost, tower.holds_back]);
        match units.chain(towers).chain([self.completion]).all(f64::is_finite) {
            true => Ok(()),
            false => Err(Problem::Invalid("every number in a model must be finite".to_owned())),
        }
    }

    pub fn dominant(&self) -> impl Iterator<Item = &UnitBalance> {
        self.units.iter().filter(|unit| unit.share >= DOMINANT_SHARE)
    }

    pub fn never_picked(&self) -> impl Iterator<Item = &UnitBalance> {
        self.units.iter().filter(|unit| unit.share < NEGLECTED_SHARE)
    }

    /// Returns the findings that a designer should know, each as a sentence.
    pub fn findings(&self) -> Vec<String> {
        let dominates =
            |unit: &UnitBalance| format!("`{}` dominates, with {:.0}% of the spending.", unit.name, unit.share);
        let mut findings: Vec<String> = self.dominant().map(dominates).collect();
        if findings.is_empty() {
            findings.push("No unit dominates.".to_owned());
        }
        let best = self.units.iter().max_by(|a, b| a.alone.total_cmp(&b.alone));
        findings.extend(best.filter(|unit| self.units.len() > 1 && unit.alone >= NEARLY_AS_FAR * self.completion).map(|unit| {
            format!(
                "Waves of nothing but `{}` cover {}% of the lane, and the director's {}%, so the best wave hardly depends on the towers.",
                unit.name,
                rounded(unit.alone),
                rounded(self.completion)
            )
        }));
        let never: Vec<String> = self.never_picked().map(|unit| format!("`{}`", unit.name)).collect();
        findings.extend(
            (!never.is_empty())
                .then(|| format!("Never picked for the hardest waves, or hardly ever: {}.", never.join(", "))),
        );
        findings
    }
}
