//! The `waves` kind: tower-defence lanes, bots that defend them, and a director that answers their towers.

mod balance;
mod battle;
mod build;
mod composition;
mod content;
mod contest;
mod cooldown_wheel;
mod coverage;
mod damage;
mod defaults;
mod defender;
mod director;
mod fingerprint;
mod formation;
mod game;
mod group;
mod inputs;
mod lane;
mod layout;
mod lookahead;
mod looks;
mod metrics;
mod names;
mod params;
mod pin;
mod planner;
mod players;
mod rules;
mod search;
mod situation;
mod spawn_options;
mod survey;
#[cfg(test)]
mod tests;
mod towers;
mod track;
#[cfg(feature = "training")]
pub mod train;
mod training_config;
mod units;
mod walker;
mod warnings;
mod wave;
mod world;

use std::sync::Arc;

use levelwright_core::{
    Bots, BuildError, Checks, ContestInfo, Error, Generator, KindInfo, Layer, Metric, NameList, NameVisitor, Problem,
    Range, Round, Scores, Source, TableSchema, Tables, Value, find_name,
};

pub use self::balance::Balance;
pub use self::battle::{Battle, Tally};
pub use self::build::{battle_stream, choice_stream};
pub use self::composition::{Composition, Role, Theme};
pub use self::content::Schedule;
pub use self::coverage::TowerCoverage;
pub use self::damage::{DamageName, DamageType};
use self::defender::{BOTS, Bot, Habits};
pub use self::director::{BoundDirector, Model, WaveDirector};
pub use self::formation::{Formation, Timing};
pub use self::game::{Game, Opponent, Order};
pub use self::group::{ArrivalGroup, Group};
pub use self::inputs::{WaveInputs, WrittenWaveDirector};
pub use self::lane::{Branch, Lane, MAX_LANES};
pub use self::layout::{Built, DefenderState, Layout, Work};
use self::metrics::Measures;
pub use self::params::{CurveShape, Curves, Direction, Objective, Params, Strategy};
pub use self::pin::Pin;
pub use self::planner::{Answer, WaveRequest};
pub use self::rules::Rules;
pub use self::situation::{LiveWaveDirector, Situation};
pub use self::towers::{Hits, Targeting, Tower, Upgrade};
pub use self::training_config::TRAINING;
pub use self::units::{Armour, Subwave, Unit};
pub use self::walker::Walker;
pub use self::wave::{Outcome, Placed, Spawn, Wave};
pub use self::world::{MAX_UNITS, World};

pub struct WavesGenerator {
    pub world: Arc<World>,
    pub own: WaveInputs,
    /// The director matched to the tables, or the reason why it does not fit them.
    bound_director: Result<BoundDirector, String>,
    bots: Vec<Bot>,
    reference: Habits,
    pub table_faults: Vec<String>,
}

impl WavesGenerator {
    /// Returns the faults that keep the generator from choosing waves with these settings, each as a sentence.
    pub fn faults(&self, direction: &Direction) -> Vec<String> {
        self.table_faults.iter().cloned().chain(self.director_fault(direction)).collect()
    }

    pub fn director_fault(&self, direction: &Direction) -> Option<String> {
        match &self.bound_director {
            _ if direction.strategy != Strategy::Neat => None,
            Err(misfit) => Some(misfit.clone()),
            Ok(_) if direction.objective != Objective::Hardest && self.own.director.0.follower.is_none() => Some(
                "the wave director was trained only for the hardest waves. Train it with this objective".to_owned(),
            ),
            Ok(_) => None,
        }
    }
}

impl Generator for WavesGenerator {
    const INFO: &'static KindInfo = &KindInfo {
        name: "waves",
        label: "Waves",
        presets: levelwright_presets::WAVES,
        layers: &[
            Layer { key: "pacing", label: "Pacing" },
            Layer { key: "composition", label: "Composition" },
            Layer { key: "waves", label: "Director" },
        ],
        rules_layer: None,
        attempts: 20,
        plot_sample: 200,
        tuning_sample: 2400,
        map_axes: ["unit_variety", "curve_error"],
        merits: &[],
        is_directed: false,
        checks_beatable: true,
    };
    const PATCHED_LAYERS: &'static [usize] = &[];
    type Params = Params;
    type Content = Schedule;
    type Inputs = WaveInputs;
    type Pin = Pin;

    fn tables() -> Vec<Arc<TableSchema>> {
        vec![
            units::UNITS.clone(),
            towers::TOWERS.clone(),
            towers::UPGRADES.clone(),
            units::SUBWAVES.clone(),
            composition::THEMES.clone(),
            rules::RULES.clone(),
            BOTS.clone(),
            training_config::TRAINING.clone(),
        ]
    }

    fn new(tables: &Tables, own: &WaveInputs) -> Result<Self, Problem> {
        let own = own.clone();
        own.lane.validate().and(own.curves.validate())?;
        let (world, bots) = (Arc::new(World::of_tables(tables, &own.lane)), Bot::all(tables.table(&BOTS)));
        let mut table_faults = world.faults.clone();
        let named =
            Some(&tables.table(&rules::RULES).rows[0].texts[0]).filter(|name| !name.is_empty()).and_then(|name| {
                let found = find_name("bot", name, bots.iter().map(|bot| bot.name.as_str()));
                found.map_err(|problem| table_faults.push(format!("in `rules.reference`: {problem}"))).ok()
            });
        let bound_director = BoundDirector::new(&own.director, &world).map_err(|problem| problem.to_string());
        Ok(Self { reference: bots[named.unwrap_or(0)].habits, world, own, bound_director, bots, table_faults })
    }

    fn params(&self, source: &mut impl Source) -> Params {
        Params::read(source)
    }

    fn build(&self, params: &Params, pins: &[Pin], checks: &mut Checks) -> Result<Schedule, BuildError> {
        Ok(self.schedule(params, pins, checks)?)
    }

    fn patch(&self, _: &Params, schedule: &Schedule) -> Schedule {
        self.patched(schedule)
    }

    fn derive(&self, params: &Params, schedule: Schedule, checks: &mut Checks) -> Schedule {
        self.resimulated(&params.drawing, &schedule, checks)
    }

    fn visit_table_names(tables: &mut Tables, visitor: &mut NameVisitor) {
        names::visit_tables(tables, visitor);
    }

    fn names_in_cells(&self) -> Vec<NameList> {
        vec![names::damage_types(&self.world)]
    }

    fn metrics(&self) -> Vec<Metric> {
        Measures::declare()
    }

    fn measure(&self, schedule: &Schedule) -> Vec<f64> {
        Measures::of(schedule).to_vec()
    }

    fn bots(&self) -> Option<&dyn Bots<Schedule>> {
        Some(self)
    }

    fn contests(&self, _: &Tables, params: &Params) -> Vec<ContestInfo> {
        contest::describe(self, params)
    }

    fn play_contest(&self, round: &Round<Self>) -> Result<Scores, Error> {
        contest::play(self, round)
    }
}

fn cells(values: impl Iterator<Item = (&'static str, Value)>) -> Vec<(&'static str, Range)> {
    values.map(|(key, value)| (key, Range::only(value))).collect()
}

/// Rounding keeps files readable. Adding zero turns -0 into 0.
fn to_hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}
