//! The `platformer` kind: platforms laid on jump arcs, linked by their geometry, solved and played.

mod analysis;
mod calibration;
mod change;
mod content;
pub mod course;
mod distances;
mod features;
mod footprints;
pub mod guide;
mod jump;
pub(crate) mod jump_arc;
mod layout;
mod metrics;
mod network;
mod params;
mod pin;
pub mod play;
mod shape;
pub mod solid;
mod solve;
mod spatial_hash;
#[cfg(test)]
mod tests;
mod validate;

use std::sync::Arc;

use levelwright_core::{
    Bots, BuildError, Checks, Generator, KindInfo, Layer, Metric, Problem, Source, TableSchema, Tables, Value,
};

pub use self::calibration::LABEL;
pub use self::change::Change;
pub use self::content::{
    Footprint, Guidance, Link, LinkKind, Objective, Platform, PlatformKind, Platformer, Teleporter,
};
use self::course::Course;
use self::footprints::Kit;
pub use self::jump::Character;
use self::metrics::Measures;
pub use self::params::{CourseKind, Params};
pub use self::pin::Pin;
use self::play::Players;
pub use self::validate::PERIODS;

pub struct PlatformerGenerator {
    kit: Kit,
    players: Players,
}

impl Generator for PlatformerGenerator {
    const INFO: &'static KindInfo = &KindInfo {
        name: "platformer",
        label: "Platformer",
        presets: levelwright_presets::PLATFORMER,
        layers: &[
            Layer { key: "jump", label: "Jump" },
            Layer { key: "layout", label: "Layout" },
            Layer { key: "features", label: "Features" },
        ],
        rules_layer: Some(0),
        attempts: 60,
        plot_sample: 1000,
        tuning_sample: 12_000,
        map_axes: ["linearity", "estimated_time"],
        merits: &[],
        is_directed: false,
        checks_beatable: true,
    };
    const PATCHED_LAYERS: &'static [usize] = &[0];
    type Params = Params;
    type Content = Platformer;
    type Inputs = ();
    type Pin = Pin;

    fn tables() -> Vec<Arc<TableSchema>> {
        vec![footprints::TABLE.clone(), play::TABLE.clone()]
    }

    fn new(tables: &Tables, (): &()) -> Result<Self, Problem> {
        Ok(Self { kit: Kit::of(tables.table(&footprints::TABLE)), players: Players::of(tables.table(&play::TABLE)) })
    }

    fn params(&self, source: &mut impl Source) -> Params {
        Params::read(source)
    }

    fn build(&self, params: &Params, pins: &[Pin], checks: &mut Checks) -> Result<Platformer, BuildError> {
        if params.path.course == CourseKind::Calibration {
            return Ok(calibration::build(params).revised(checks)?);
        }
        let mut level = layout::build(params, &self.kit, pins, checks)?;
        let mut course = Course::of(&level);
        features::add(&mut level, &mut course, params, pins.len(), checks)?;
        level.analyse(&course, checks)?;
        Ok(level)
    }

    fn patch(&self, params: &Params, level: &Platformer) -> Platformer {
        let mut fresh =
            Platformer { character: params.jumper.character, margin: params.jumper.margin, ..level.clone() };
        fresh.platforms.iter_mut().for_each(|platform| self.kit.patch(platform));
        fresh
    }

    fn derive(&self, _: &Params, level: Platformer, checks: &mut Checks) -> Platformer {
        level.clone().revised(checks).unwrap_or(level)
    }

    fn compute_unused(values: &mut [Value]) {
        params::compute_jump(values);
    }

    fn metrics(&self) -> Vec<Metric> {
        Measures::declare()
    }

    fn measure(&self, level: &Platformer) -> Vec<f64> {
        Measures::of(level).to_vec()
    }

    fn bots(&self) -> Option<&dyn Bots<Platformer>> {
        Some(&self.players)
    }
}
