//! The `waves` kind: a tower-defence lane, bots that defend it, and a director that answers their towers.

mod balance;
mod battery;
mod battle;
mod build;
mod commander;
mod content;
mod defender;
mod director;
mod game;
mod lane;
mod layout;
mod metrics;
mod names;
mod offer;
mod params;
mod pin;
mod players;
mod regimen;
mod rota;
mod rules;
mod situation;
#[cfg(test)]
mod tests;
mod towers;
#[cfg(feature = "cli")]
pub(crate) mod train;
mod units;
mod walker;
mod world;

use std::sync::Arc;

pub(crate) use self::balance::Balance;
pub(crate) use self::battery::Battery;
pub(crate) use self::battle::{Battle, Tally};
pub(crate) use self::build::{choosing, fighting};
pub(crate) use self::commander::{Answer, Brief};
pub(crate) use self::content::{Outcome, Placed};
pub use self::content::{Schedule, Spawn, Wave};
use self::defender::{BOTS, Bot, Habits};
pub use self::director::WaveDirector;
pub(crate) use self::director::{Model, Seat};
pub(crate) use self::game::{Game, Opponent, Order};
pub use self::lane::Lane;
pub(crate) use self::layout::{Built, Layout, Stand, Work};
use self::metrics::Measures;
pub use self::params::Objective;
pub(crate) use self::params::{CurveShape, Curves, Direction, Params, Strategy};
pub(crate) use self::pin::Pin;
pub(crate) use self::regimen::TRAINING;
pub use self::rules::Rules;
pub use self::situation::Situation;
pub use self::towers::{DamageType, Targeting, Tower, Upgrade};
pub(crate) use self::units::Subwave;
pub use self::units::{Armour, Unit};
pub(crate) use self::walker::Walker;
pub(crate) use self::world::World;
use crate::recipe::{
    About, Bots, Checks, Generator, Inputs, Layer, Metric, NameVisitor, OwnInputs, Problem, Range, Rejected, Source,
    TableSchema, Value, find_name,
};

/// A recipe's inputs beside its tables.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct WaveInputs {
    pub lane: Lane,
    pub curves: Curves,
    pub director: WaveDirector,
}

pub(crate) struct WavesGenerator {
    pub world: Arc<World>,
    pub own: WaveInputs,
    /// Or why the director does not fit the tables.
    seat: Result<Seat, String>,
    bots: Vec<Bot>,
    reference: Habits,
    /// In the tables, each as a sentence.
    pub table_faults: Vec<String>,
}

impl WavesGenerator {
    /// What keeps it from choosing waves in this way, each as a sentence.
    pub fn faults(&self, direction: &Direction) -> Vec<String> {
        self.table_faults.iter().cloned().chain(self.director_fault(direction)).collect()
    }

    pub fn director_fault(&self, direction: &Direction) -> Option<String> {
        match &self.seat {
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
    const ABOUT: &'static About = &About {
        name: "waves",
        label: "Waves",
        layers: &[Layer { key: "pacing", label: "Pacing" }, Layer { key: "waves", label: "Director" }],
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
    type Pin = Pin;

    fn tables() -> Vec<&'static TableSchema> {
        vec![
            &units::UNITS,
            &towers::TOWERS,
            &towers::UPGRADES,
            &units::SUBWAVES,
            &rules::RULES,
            &BOTS,
            &regimen::TRAINING,
        ]
    }

    fn own_inputs() -> OwnInputs {
        OwnInputs::new(WaveInputs::default())
    }

    fn new(inputs: &Inputs) -> Result<Self, Problem> {
        let own = inputs.own.get::<WaveInputs>();
        let own = own.ok_or_else(|| Problem::Invalid("this is no recipe of the kind `waves`".to_owned()))?.clone();
        own.lane.admit().and(own.curves.admit())?;
        let (world, bots) = (Arc::new(World::of_inputs(inputs, &own.lane)), Bot::all(inputs.table(&BOTS)));
        let mut table_faults = world.faults.clone();
        let named =
            Some(&inputs.table(&rules::RULES).rows[0].texts[0]).filter(|name| !name.is_empty()).and_then(|name| {
                let found = find_name("bot", name, bots.iter().map(|bot| bot.name.as_str()));
                found.map_err(|problem| table_faults.push(format!("in `rules.reference`: {problem}"))).ok()
            });
        let seat = Seat::new(&own.director, &world).map_err(|problem| problem.to_string());
        Ok(Self { reference: bots[named.unwrap_or(0)].habits, world, own, seat, bots, table_faults })
    }

    fn params(&self, source: &mut impl Source) -> Params {
        Params::read(source)
    }

    fn build(&self, params: &Params, pins: &[Pin], checks: &mut Checks) -> Result<Schedule, Rejected> {
        self.schedule(params, pins, checks)
    }

    fn patch(&self, _: &Params, schedule: &Schedule) -> Schedule {
        self.patched(schedule)
    }

    fn derive(&self, params: &Params, schedule: Schedule, checks: &mut Checks) -> Schedule {
        self.rehearsed(&params.drawing, &schedule, checks)
    }

    fn visit_names(inputs: &mut Inputs, visitor: &mut NameVisitor) {
        names::visit_inputs(inputs, visitor);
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
}

/// A shipped row's cells.
fn cells(values: impl Iterator<Item = (&'static str, Value)>) -> Vec<(&'static str, Range)> {
    values.map(|(key, value)| (key, Range::only(value))).collect()
}

/// With two decimals, so that files stay readable.
fn tidy(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}
