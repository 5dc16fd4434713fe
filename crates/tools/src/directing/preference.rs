//! Analyses which guns players choose, and with which dungeons.

use levelwright_core::ToValues;
use levelwright_learn::stats::correlation;
use levelwright_runtime::Level;
use levelwright_shooter::director::{PAPER_INPUTS, Predictable};
use levelwright_shooter::gun::Gun;
use levelwright_shooter::gun_table;
use serde::Serialize;

use super::Runs;
use crate::project::LoggedPlay;

const MAX_PAIRS: usize = 6;

/// The gun and the dungeon that one player chose at one stage.
pub struct Choice<'a> {
    offered: Vec<&'a Gun>,
    /// The index of the chosen gun in `offered`.
    gun: usize,
    dungeon: &'a Level,
}

impl<'a> Choice<'a> {
    pub fn of_person(play: &'a LoggedPlay) -> Option<Self> {
        play.pick.as_ref().map(|pick| Self {
            offered: pick.offered_guns.iter().collect(),
            gun: pick.gun,
            dungeon: &play.level,
        })
    }

    pub fn of_bots(runs: Runs<'a>) -> impl Iterator<Item = Self> {
        runs.plays.iter().map(move |play| {
            let stage = &runs.stages[play.stage];
            let offered = stage.guns.iter().filter_map(|level| level.content.as_gun()).collect();
            Self { offered, gun: play.gun, dungeon: &stage.dungeons[play.dungeon] }
        })
    }
}

#[derive(Clone, Default, Serialize)]
pub struct Preferences {
    pub picks: usize,
    /// The number of distinct stages at which picks were made, which limits what the picks can show.
    pub stages: usize,
    /// The gun parameters that vary, with the strongest correlation first.
    pub parameters: Vec<Preference>,
    /// The strongest correlations between the chosen gun and the chosen dungeon.
    pub pairs: Vec<Pair>,
}

#[derive(Clone, Serialize)]
pub struct Preference {
    pub key: &'static str,
    #[serde(skip)]
    pub label: &'static str,
    /// The correlation between the parameter's value and whether the gun was chosen.
    pub correlation: f64,
    #[serde(skip)]
    pub offered: Vec<f64>,
    #[serde(skip)]
    pub chosen: Vec<f64>,
}

#[derive(Clone, Serialize)]
pub struct Pair {
    pub gun: &'static str,
    pub dungeon: &'static str,
    pub correlation: f64,
}

impl Preferences {
    pub fn of<'a>(choices: impl IntoIterator<Item = Choice<'a>>) -> Self {
        let choices: Vec<Choice> = choices.into_iter().filter(|choice| choice.offered.len() > 1).collect();
        let guns = choices
            .iter()
            .flat_map(|choice| (0..).zip(&choice.offered).map(|(index, gun)| (gun.to_values(), index == choice.gun)));
        let guns: Vec<_> = guns.collect();
        let dungeons = PAPER_INPUTS.map(|key| {
            (
                key,
                choices.iter().map(|choice| choice.dungeon.director_input(key).unwrap_or(f64::NAN)).collect::<Vec<_>>(),
            )
        });

        let (mut parameters, mut pairs) = (Vec::new(), Vec::new());
        for (index, column) in gun_table::TABLE.columns.iter().enumerate() {
            // A burst's delay means nothing in a gun that has no burst.
            let value = |values: &[_]| {
                if column.is_used(values) { levelwright_core::Value::as_f64(values[index]) } else { f64::NAN }
            };
            let offered: Vec<f64> = guns.iter().map(|(values, _)| value(values)).collect();
            let chosen: Vec<f64> =
                guns.iter().filter(|(_, is_chosen)| *is_chosen).map(|(values, _)| value(values)).collect();
            pairs.extend(dungeons.iter().filter_map(|(dungeon, values)| {
                let correlation = correlation(chosen.iter().zip(values).map(|(&gun, &dungeon)| [gun, dungeon]))?;
                Some(Pair { gun: &column.key, dungeon, correlation })
            }));
            let choice_correlation =
                correlation(offered.iter().zip(&guns).map(|(&value, (_, is_chosen))| [value, f64::from(*is_chosen)]));
            parameters.extend(choice_correlation.map(|correlation| Preference {
                key: &column.key,
                label: &column.label,
                correlation,
                offered,
                chosen,
            }));
        }
        parameters.sort_by(|a: &Preference, b| b.correlation.abs().total_cmp(&a.correlation.abs()));
        pairs.sort_by(|a, b| b.correlation.abs().total_cmp(&a.correlation.abs()));
        pairs.truncate(MAX_PAIRS);
        let offers = choices
            .iter()
            .map(|choice| choice.offered.iter().map(|gun| (&gun.name, gun.damage.to_bits())).collect::<Vec<_>>());
        Self {
            stages: offers.collect::<std::collections::BTreeSet<_>>().len(),
            picks: choices.len(),
            parameters,
            pairs,
        }
    }
}
