//! The `gun` kind: parameters drawn, damage balanced, and the result tried on a firing range.

mod bullet;
mod content;
mod flight;
mod lane;
mod name;
mod range;
mod trigger;

use std::sync::Arc;

pub use content::{Balance, Gun};
pub use flight::{BULLET_RADIUS, Flight, touch, touch_with};
pub use lane::Lane;
use levelwright_core::{
    BuildError, Check, Checks, Generator, KindInfo, Layer, LevelContent, Metric, NoPin, PatchedFields, Problem, Source,
    Span, TableSchema, Tables, ToValues,
};
pub use range::{DISTANCES, LONGEST_KILL_SECONDS, Motion, Target, Trial};
pub(crate) use trigger::{Shot, Trigger};

pub use self::bullet::Bullet;
use self::range::Measures;
use crate::gun_table;

/// The share of a recoil's speed that is left after a tick.
pub(crate) const RECOIL_KEPT_PER_TICK: f32 = 0.75;

/// Effective balance assumes at least this hit rate, or a useless gun would get a deadly bullet.
const MIN_HIT_RATE: f64 = 0.05;
static HITS_ENOUGH: Check = Check {
    subject: "the hit rate at the balance distance",
    unit: "%",
    bears_on: &["balance", "balance_distance", "spread", "bullet_speed", "star", "star_separation", "wave_amplitude"],
};

pub struct GunGenerator;

impl Generator for GunGenerator {
    const INFO: &'static KindInfo = &KindInfo {
        name: "gun",
        label: "Guns",
        presets: levelwright_presets::GUN,
        layers: &[
            Layer { key: "firing", label: "Firing" },
            Layer { key: "pattern", label: "Pattern" },
            Layer { key: "power", label: "Power" },
            Layer { key: "colour", label: "Colour" },
        ],
        rules_layer: None,
        attempts: 100,
        plot_sample: 1000,
        tuning_sample: 14_000,
        map_axes: ["effective_dps_near", "effective_dps_far"],
        merits: &["effective_dps_near", "effective_dps_mid", "effective_dps_far"],
        is_directed: false,
        checks_beatable: false,
    };
    const PATCHED_LAYERS: &'static [usize] = &[2];
    type Params = Gun;
    type Content = Gun;
    type Inputs = ();
    type Pin = NoPin;

    fn tables() -> Vec<Arc<TableSchema>> {
        Vec::new()
    }

    fn new(_: &Tables, (): &()) -> Result<Self, Problem> {
        Ok(Self)
    }

    fn params(&self, source: &mut impl Source) -> Gun {
        Gun::read(source)
    }

    fn build(&self, params: &Gun, _: &[Self::Pin], checks: &mut Checks) -> Result<Gun, BuildError> {
        let mut gun = params.clone();
        let hit_rate = gun.finish();
        checks.require(&HITS_ENOUGH, 100.0 * hit_rate, Span::at_least(100.0 * MIN_HIT_RATE))?;
        Ok(gun)
    }

    fn patch(&self, params: &Gun, gun: &Gun) -> Gun {
        let Gun { balance, target_dps, balance_distance, .. } = *params;
        let mut fresh = Gun { balance, target_dps, balance_distance, ..gun.clone() };
        if fresh != *gun {
            fresh.finish();
        }
        Gun { name: gun.name.clone(), ..fresh }
    }

    fn derive(&self, _: &Gun, gun: Gun, checks: &mut Checks) -> Gun {
        checks.flag(&HITS_ENOUGH, 100.0 * gun.clone().finish(), Span::at_least(100.0 * MIN_HIT_RATE));
        gun
    }

    fn metrics(&self) -> Vec<Metric> {
        Measures::declare()
    }

    fn measure(&self, gun: &Gun) -> Vec<f64> {
        Measures::of(gun).to_vec()
    }
}

impl Gun {
    /// Balances the damage of freshly drawn values and names them. Returns the hit rate that the
    /// balance was to make up for.
    pub(super) fn finish(&mut self) -> f64 {
        self.name = name::of(self);
        let hit_rate = match self.balance {
            Balance::None => return 1.0,
            Balance::Dps => 1.0,
            Balance::Effective => Trial::at(self, self.balance_distance as f32).hit_rate,
        };
        self.damage = self.target_dps / (self.bullets_per_second() * hit_rate.max(MIN_HIT_RATE));
        hit_rate
    }
}

impl LevelContent for Gun {
    const PATCHED_FIELDS: PatchedFields =
        PatchedFields { by_value: &["balance", "target_dps", "balance_distance", "damage"], whole: &[] };

    fn validate(mut self) -> Result<Self, Problem> {
        gun_table::TABLE.validate_values(0, &self.to_values())?;
        if self.name.is_empty() {
            self.name = name::of(&self);
        }
        Ok(self)
    }

    fn named(&self, name: &str) -> Option<Self> {
        (self.name != name).then(|| Self { name: name.to_owned(), ..self.clone() })
    }

    fn own_name(&self) -> Option<&str> {
        Some(&self.name)
    }
}
