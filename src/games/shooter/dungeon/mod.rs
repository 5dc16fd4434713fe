//! The `dungeon` kind: rectangles stamped on a grid, cut into rooms by doors, and populated.

mod content;
mod faults;
mod layout;
mod mask;
mod metrics;
mod own_objects;
mod params;
mod populate;
mod regions;
mod tiles;
mod walk;
mod wave;

pub use content::{Dungeon, Enemy, Object, ObjectKind};
pub(crate) use layout::{Milestone, Snapshot};
pub(crate) use metrics::Rooms;
pub(crate) use params::DIFFICULTIES;
pub use tiles::{Position, Tile, Tiles};
pub(crate) use walk::Walk;

use self::metrics::Measures;
use self::own_objects::OwnKind;
use self::params::Params;
use super::game::Game;
use super::{armoury, species};
use crate::recipe::{
    About, Bots, Checks, Generator, Inputs, Layer, Metric, Problem, Rejected, Source, TableSchema, Value,
};

/// Its place in [`Inputs::tables`]. The game's tables follow.
const OBJECTS_TABLE: usize = 0;

pub(crate) struct DungeonGenerator {
    own_kinds: Vec<OwnKind>,
    game: Game,
}

impl Generator for DungeonGenerator {
    const ABOUT: &'static About = &About {
        name: "dungeon",
        label: "Dungeon",
        layers: &[
            Layer { key: "layout", label: "Layout" },
            Layer { key: "objects", label: "Objects" },
            Layer { key: "enemies", label: "Enemies" },
        ],
        rules_layer: None,
        attempts: 1000,
        plot_sample: 1000,
        tuning_sample: 50_000,
        map_axes: ["floor_percent", "path_length"],
        merits: &[],
        is_directed: true,
    };
    type Params = Params;
    type Content = Dungeon;
    type Pin = std::convert::Infallible;

    fn tables() -> Vec<&'static TableSchema> {
        std::iter::once(&*own_objects::TABLE).chain(Game::tables()).collect()
    }

    fn new(inputs: &Inputs) -> Result<Self, Problem> {
        Ok(Self { own_kinds: OwnKind::all(&inputs.tables[OBJECTS_TABLE]), game: Game::new(inputs)? })
    }

    fn params(&self, source: &mut impl Source) -> Params {
        Params::read(source, self.own_kinds.len())
    }

    fn build(&self, params: &Params, _: &[Self::Pin], checks: &mut Checks) -> Result<Dungeon, Rejected> {
        let tiles = layout::build(params, checks, |_, _, _| {})?;
        populate::populate(tiles, params, &self.own_kinds, &self.game.rules.bestiary, checks)
    }

    fn metrics(&self) -> Vec<Metric> {
        Measures::declare().into_iter().chain(self.own_kinds.iter().map(OwnKind::metric)).collect()
    }

    fn measure(&self, dungeon: &Dungeon) -> Vec<f64> {
        let mut metrics = Measures::of(dungeon).to_vec();
        let count = |own: &OwnKind| dungeon.objects.iter().filter(|object| object.kind == own.kind).count() as f64;
        metrics.extend(self.own_kinds.iter().map(count));
        metrics
    }

    fn advice(inputs: &Inputs) -> Vec<String> {
        armoury::unused_rows(inputs.table(&armoury::TABLE), inputs.table(&species::TABLE))
    }

    fn bots(&self) -> Option<&dyn Bots<Dungeon>> {
        Some(&self.game)
    }
}

impl DungeonGenerator {
    /// The grid after each step of building the layout that `values` give.
    pub fn construction(&self, values: &[Value]) -> Vec<Snapshot> {
        layout::snapshots(&self.params(&mut values.iter().copied()))
    }
}
