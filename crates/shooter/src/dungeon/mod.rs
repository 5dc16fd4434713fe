//! The `dungeon` kind: rectangles stamped on a grid, cut into rooms by doors, and populated.

mod content;
mod draft;
mod faults;
mod flood_fill;
mod imported;
mod inputs;
mod layout;
mod mask;
mod metrics;
mod own_objects;
mod paint;
mod params;
mod patch;
mod piece;
mod play_rules;
mod populate;
mod regions;
mod site;
#[cfg(test)]
mod tests;
mod things;
mod tiles;
mod walk;

use std::sync::Arc;

use crate::contest::Contests;

pub(crate) use content::LayoutFigures;
pub use content::{Dungeon, Enemy, Object, ObjectKind, PlacedPiece, Room};
pub use layout::{Milestone, Snapshot};
use levelwright_core::{
    Bots, BuildError, Checks, ContestInfo, Error, Generator, Hint, KindInfo, Layer, LevelContent, Metric, NameVisitor,
    Problem, Rejected, Round, Scores, Source, TableSchema, Tables, Value, is_same_name,
};
pub use metrics::Rooms;
pub use paint::{Stroke, rectangle};
pub use params::{DIFFICULTIES, Furnishing};
pub use patch::Patch;
pub use piece::{Bounds, Piece};
pub use play_rules::{Goal, Movement, PlayRules};
pub(crate) use site::{IDS_PER_BATCH, Site, SiteRules};
pub use things::{Thing, Things};
pub use tiles::{Position, Tile, Tiles};
pub use walk::Walk;

pub use self::inputs::DungeonInputs;
use self::metrics::Measures;
use self::own_objects::OwnKind;
use self::params::Params;
use super::game::Game;
use super::species;
use crate::gun_table;

/// The index of the table of own objects in [`Tables::tables`]. The game's tables follow it.
const OBJECTS_TABLE: usize = 0;

pub struct DungeonGenerator {
    own_kinds: Vec<OwnKind>,
    pieces: Vec<Piece>,
    pub game: Game,
}

impl Generator for DungeonGenerator {
    const INFO: &'static KindInfo = &KindInfo {
        name: "dungeon",
        label: "Dungeon",
        presets: levelwright_presets::DUNGEON,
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
        checks_beatable: false,
    };
    const PATCHED_LAYERS: &'static [usize] = &[2];
    type Params = Params;
    type Content = Dungeon;
    type Inputs = DungeonInputs;
    type Pin = Patch;

    fn tables() -> Vec<Arc<TableSchema>> {
        std::iter::once(own_objects::TABLE.clone()).chain(Game::tables()).collect()
    }

    fn new(tables: &Tables, own: &DungeonInputs) -> Result<Self, Problem> {
        let pieces = own.pieces.clone();
        Piece::validate_all(&pieces)?;
        Ok(Self { own_kinds: OwnKind::all(&tables[OBJECTS_TABLE]), pieces, game: Game::new(tables)? })
    }

    fn params(&self, source: &mut impl Source) -> Params {
        Params::read(source, self.own_kinds.len())
    }

    fn build(&self, params: &Params, pins: &[Patch], checks: &mut Checks) -> Result<Dungeon, BuildError> {
        let Params { grid, layout, furnishing, enemies, rules, .. } = params;
        let site_rules = SiteRules {
            seed: layout.layout_seed,
            min_exit_distance: layout.min_exit_distance,
            least_walk: grid.width.min(grid.height).div_ceil(3),
            safe_distance: furnishing.rules.safe_distance,
        };
        let mut site =
            self.furnish(layout::build(params, checks, |_, _, _| {})?, pins, &site_rules, furnishing, checks)?;
        layout::check_floor(&site.tiles, layout, checks)?;
        self.warn_of_unknown_enemies(&site.enemies, &[], checks);
        populate::place_enemies(&mut site, enemies, &self.game.rules.bestiary, checks)?;
        Ok(site.finish(enemies.difficulty, *rules))
    }

    fn patch(&self, params: &Params, dungeon: &Dungeon) -> Dungeon {
        self.patched(dungeon, params.enemies.difficulty, params.rules)
    }

    fn derive(&self, _: &Params, dungeon: Dungeon, checks: &mut Checks) -> Dungeon {
        Self::warn_of_faults(&dungeon, checks);
        dungeon
    }

    fn visit_table_names(tables: &mut Tables, visitor: &mut NameVisitor) {
        gun_table::visit_names(tables.table_mut(&gun_table::TABLE), visitor);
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

    fn advice(&self, tables: &Tables) -> Vec<String> {
        gun_table::unused_rows(tables.table(&gun_table::TABLE), tables.table(&species::TABLE))
    }

    fn bots(&self) -> Option<&dyn Bots<Dungeon>> {
        Some(&self.game)
    }

    fn contests(&self, tables: &Tables, params: &Params) -> Vec<ContestInfo> {
        self.contests_under(params).describe(tables)
    }

    fn play_contest(&self, round: &Round<Self>) -> Result<Scores, Error> {
        self.contests_under(round.params).play(round)
    }
}

impl DungeonGenerator {
    fn contests_under(&self, params: &Params) -> Contests<'_> {
        Contests { game: &self.game, pool: &[], difficulty: params.enemies.difficulty, rules: params.rules }
    }

    pub fn warn_of_faults(dungeon: &Dungeon, checks: &mut Checks) {
        dungeon.faults().into_iter().for_each(|fault| checks.warn(fault));
    }

    pub fn read_furnishing(&self, source: &mut impl Source) -> Furnishing {
        Furnishing::read(source, self.own_kinds.len())
    }

    /// Adds the pins, the pieces, the entrance, the exit and the objects to any layout.
    pub fn furnish(
        &self,
        tiles: Tiles,
        pins: &[Patch],
        site_rules: &SiteRules,
        furnishing: &Furnishing,
        checks: &mut Checks,
    ) -> Result<Site, Rejected> {
        let mut site = Site::new(tiles, pins, &self.pieces, site_rules, checks)?;
        self.apply_tables(&mut site.objects, &mut site.enemies);
        populate::place_objects(&mut site, furnishing, &self.own_kinds, checks)?;
        Ok(site)
    }

    pub fn patched(&self, dungeon: &Dungeon, difficulty: f64, rules: PlayRules) -> Dungeon {
        let mut fresh = Dungeon { difficulty, rules, ..dungeon.clone() };
        self.apply_tables(&mut fresh.objects, &mut fresh.enemies);
        fresh
    }

    /// Updates objects and enemies from the tables, so that a balance patch reaches pins, pieces and kept levels too.
    fn apply_tables(&self, objects: &mut [Object], enemies: &mut [Enemy]) {
        enemies.iter_mut().for_each(|enemy| self.game.rules.bestiary.patch(enemy));
        for object in objects {
            if let Some(own) = self.own_kinds.iter().find(|own| is_same_name(own.kind.name(), object.kind.name())) {
                (object.kind, object.icon) = (own.kind.clone(), Some(own.icon));
                object.properties = object.properties.overlaid(&own.properties);
            }
        }
    }

    /// Warns of a pinned enemy that is in neither the species table nor `pool`, which is usually a typo.
    pub fn warn_of_unknown_enemies(&self, held: &[Enemy], pool: &[Enemy], checks: &mut Checks) {
        let names = || self.game.rules.bestiary.names().chain(pool.iter().map(|enemy| &*enemy.species));
        if let Some(Enemy { species, .. }) =
            held.iter().find(|enemy| !names().any(|name| is_same_name(name, &enemy.species)))
        {
            checks.warn(format!(
                "the enemy `{species}` of a pin or a piece is in no table{}",
                Hint::new(species, names())
            ));
        }
    }

    /// One sample of each thing that a designer can place, given the recipe's tables.
    pub fn placeable_things(&self) -> Vec<Thing> {
        let nowhere = Position::new(0, 0);
        let built_in = ObjectKind::BUILT_IN.map(|kind| Object::plain(kind, nowhere));
        let objects = built_in.into_iter().chain(self.own_kinds.iter().map(|own| own.object(nowhere)));
        let enemies = self.game.rules.bestiary.samples().map(|enemy| Thing::Enemy(enemy.into()));
        [Thing::Entrance, Thing::Exit].into_iter().chain(objects.map(Thing::Object)).chain(enemies).collect()
    }

    /// The grid after each step of building the layout that `values` give.
    pub fn construction(&self, values: &[Value]) -> Vec<Snapshot> {
        layout::snapshots(&self.params(&mut values.iter().copied()))
    }
}
