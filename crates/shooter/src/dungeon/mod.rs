//! The `dungeon` kind: rectangles stamped on a grid, cut into rooms by doors, and populated.

mod content;
mod doors;
mod draft;
mod effect;
mod faults;
mod flood_fill;
mod imported;
mod inputs;
mod layout;
mod mask;
pub(crate) mod maze;
mod metrics;
mod overruled;
pub(crate) mod own_objects;
mod paint;
mod params;
mod patch;
mod piece;
pub mod placement;
mod play_rules;
mod populate;
mod regions;
mod site;
#[cfg(test)]
mod tests;
mod things;
mod tiles;
mod walk;
mod winning_walk;

use crate::flow::roles;
use std::sync::Arc;

use crate::contest::Contests;

pub use content::{Dungeon, Enemy, Object, ObjectKind, PlacedPiece, Room};
pub(crate) use content::{LayoutFigures, first, is_default, is_first};
pub use doors::{Door, Gate, Gates};
pub use effect::{Effect, EffectKind};
pub use layout::{Milestone, Snapshot};
use levelwright_core::{
    Bots, BuildError, Check, Checks, ContestInfo, Error, Generator, Hint, KindInfo, Layer, LevelContent, Metric,
    NameVisitor, Problem, Rejected, Round, Scores, Source, Span, TableSchema, Tables, Value, is_same_name,
};
pub use metrics::Rooms;
pub use paint::{Stroke, rectangle};
pub(crate) use params::Enemies;
pub use params::{DIFFICULTIES, Furnishing};
pub(crate) use patch::Held;
pub use patch::Patch;
pub use piece::{Bounds, Piece};
pub use play_rules::{Goal, Movement, PlayRules, Seal, Terms};
pub(crate) use site::{IDS_PER_BATCH, Site, SiteRules};
pub use things::{Thing, Things};
pub use tiles::{Position, Tile, Tiles};
pub use walk::Walk;
pub use winning_walk::WinningWalk;

pub use self::inputs::DungeonInputs;
use self::metrics::Measures;
use self::own_objects::OwnKind;
use self::params::Params;
use self::placement::{Guide, Kit, Placement, Stage};
use super::game::Game;
use super::species;
use crate::gun_table;

/// The index of the table of own objects in [`Tables::tables`]. The game's tables follow it.
const OBJECTS_TABLE: usize = 0;
/// The table of placement rules follows the game's.
const PLACEMENT_TABLE: usize = 7;

static QUARRY: Check = Check { subject: "the number of enemies that the goal asks for", unit: "", bears_on: &["goal"] };

pub struct DungeonGenerator {
    pub(crate) placement: Placement,
    pieces: Vec<Piece>,
    /// The names of the roles, for the kind that has them.
    roles: Vec<String>,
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
        std::iter::once(own_objects::TABLE.clone()).chain(Game::tables()).chain([placement::TABLE.clone()]).collect()
    }

    fn new(tables: &Tables, own: &DungeonInputs) -> Result<Self, Problem> {
        let pieces = own.pieces.clone();
        Piece::validate_all(&pieces)?;
        let game = Game::new(tables)?;
        let of_roles = tables.iter().filter(|table| table.schema.key == roles::TABLE.key);
        let roles: Vec<String> = of_roles.flat_map(|table| &table.rows).map(|row| row.name.clone()).collect();
        let kit =
            Kit { bestiary: &game.rules.bestiary, own_kinds: &game.rules.own_kinds, pieces: &pieces, roles: &roles };
        Ok(Self { placement: Placement::new(&tables[PLACEMENT_TABLE], kit)?, pieces, roles, game })
    }

    fn params(&self, source: &mut impl Source) -> Params {
        Params::read(source, self)
    }

    fn build(&self, params: &Params, pins: &[Patch], checks: &mut Checks) -> Result<Dungeon, BuildError> {
        let Params { grid, layout, furnishing, enemies, amounts, terms, .. } = params;
        let site_rules = SiteRules {
            seed: layout.layout_seed,
            min_exit_distance: layout.min_exit_distance,
            least_walk: grid.width.min(grid.height).div_ceil(3),
            safe_distance: furnishing.rules.safe_distance,
        };
        let site = self.furnish(layout::build(params, checks, |_, _, _| {})?, pins, &site_rules, furnishing, checks)?;
        layout::check_floor(&site.tiles, layout, checks)?;
        self.warn_of_unknown_enemies(&site.enemies, &[], checks);
        let layer = placement::Layer { stage: Stage::Enemies, seed: enemies.enemies_seed, amounts };
        Ok(self.finish(site, &layer, *terms, checks, |site, guide, checks| {
            self.scatter_enemies(site, enemies, guide, checks)
        })?)
    }

    fn patch(&self, params: &Params, dungeon: &Dungeon) -> Dungeon {
        self.patched(dungeon, params.terms)
    }

    fn derive(&self, _: &Params, dungeon: Dungeon, checks: &mut Checks) -> Dungeon {
        Self::warn_of_faults(&dungeon, checks);
        dungeon
    }

    fn visit_table_names(tables: &mut Tables, visitor: &mut NameVisitor) {
        let tags = species::tags_in(tables.table(&species::TABLE));
        gun_table::visit_names(tables.table_mut(&gun_table::TABLE), visitor);
        species::visit_names(tables.table_mut(&species::TABLE), visitor);
        placement::visit_names(&mut tables[PLACEMENT_TABLE], &tags, visitor);
    }

    fn why_unused(&self, key: &str) -> Option<String> {
        self.why_overruled(key)
    }

    fn counted_params(&self, dungeon: &Dungeon) -> Vec<(String, f64)> {
        self.counted_densities(dungeon)
    }

    fn metrics(&self) -> Vec<Metric> {
        Measures::declare().into_iter().chain(self.own_kinds().iter().map(OwnKind::metric)).collect()
    }

    fn measure(&self, dungeon: &Dungeon) -> Vec<f64> {
        self.with_own_counts(Measures::of(dungeon), dungeon)
    }

    fn advice(&self, tables: &Tables) -> Vec<String> {
        let unused = gun_table::unused_rows(tables.table(&gun_table::TABLE), tables.table(&species::TABLE));
        unused.into_iter().chain(self.faults()).chain(self.placement.advice.iter().cloned()).collect()
    }

    fn bots(&self) -> Option<&dyn Bots<Dungeon>> {
        Some(&self.game)
    }

    fn contests(&self, tables: &Tables, params: &Params) -> Vec<ContestInfo> {
        self.contests_under(params.terms).describe(tables)
    }

    fn play_contest(&self, round: &Round<Self>) -> Result<Scores, Error> {
        self.contests_under(round.params.terms).play(round)
    }
}

impl DungeonGenerator {
    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    fn with_own_counts(&self, measures: Measures, dungeon: &Dungeon) -> Vec<f64> {
        let count = |own: &OwnKind| dungeon.objects.iter().filter(|object| object.kind == own.kind).count() as f64;
        let mut metrics = measures.to_vec();
        metrics.extend(self.own_kinds().iter().map(count));
        metrics
    }

    /// Measures a level of a graph, whose path fetches its keys and whose corridors are no rooms.
    pub(crate) fn measure_along(&self, dungeon: &Dungeon, walk: &WinningWalk) -> Vec<f64> {
        let (path_length, rooms) = (walk.tiles.len().saturating_sub(1) as f64, dungeon.rooms.len() as f64);
        self.with_own_counts(Measures { path_length, rooms, ..Measures::of(dungeon) }, dungeon)
    }

    pub(crate) fn scatter_enemies(
        &self,
        site: &mut Site,
        enemies: &Enemies,
        guide: &Guide,
        checks: &mut Checks,
    ) -> Result<(), Rejected> {
        populate::place_enemies(site, enemies, &self.game.rules.bestiary, guide, checks)
    }

    pub(crate) fn contests_under(&self, terms: Terms) -> Contests<'_> {
        Contests { game: &self.game, pool: &[], placement: &self.placement, terms }
    }

    fn own_kinds(&self) -> &[OwnKind] {
        &self.game.rules.own_kinds
    }

    fn kit(&self) -> Kit<'_> {
        Kit {
            bestiary: &self.game.rules.bestiary,
            own_kinds: self.own_kinds(),
            pieces: &self.pieces,
            roles: &self.roles,
        }
    }

    /// Returns a sentence for each name in the species and the rules that leads nowhere.
    fn faults(&self) -> impl Iterator<Item = String> {
        self.game.rules.faults.iter().chain(&self.placement.faults).cloned()
    }

    /// The tiles of a level on which the rule in this row may place, or from which it keeps things, in reading order.
    pub fn area_of_rule(&self, row: usize, dungeon: &Dungeon, safe_distance: u32) -> Vec<Position> {
        self.placement.area(row, dungeon, self.kit(), safe_distance)
    }

    pub fn warn_of_faults(dungeon: &Dungeon, checks: &mut Checks) {
        dungeon.faults().into_iter().for_each(|fault| checks.warn(fault));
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
        self.place_objects(&mut site, furnishing, checks)?;
        Ok(site)
    }

    pub(crate) fn place_objects(
        &self,
        site: &mut Site,
        furnishing: &Furnishing,
        checks: &mut Checks,
    ) -> Result<(), Rejected> {
        self.apply_tables(&mut site.objects, &mut site.enemies);
        self.faults().for_each(|fault| checks.refuse(fault));
        let layer = placement::Layer {
            stage: Stage::Objects,
            seed: furnishing.rules.objects_seed,
            amounts: &furnishing.amounts,
        };
        self.placement.run(site, self.kit(), &layer, checks, |site, guide, checks| {
            populate::place_objects(site, furnishing, self.own_kinds(), &self.placement, guide, checks)
        })
    }

    /// Adds the enemies to a furnished site: by the rules, and by `scatter` unless a rule takes its place.
    pub(crate) fn finish(
        &self,
        mut site: Site,
        layer: &placement::Layer,
        terms: Terms,
        checks: &mut Checks,
        scatter: impl FnOnce(&mut Site, &Guide, &mut Checks) -> Result<(), Rejected>,
    ) -> Result<Dungeon, Rejected> {
        self.placement.run(&mut site, self.kit(), layer, checks, |site, guide, checks| {
            if self.placement.rule_for_enemies().is_some() { Ok(()) } else { scatter(site, guide, checks) }
        })?;
        let dungeon = self.under(site.finish(), terms);
        if let Some(tag) = dungeon.tag_to_kill().filter(|_| dungeon.lacks_quarry()) {
            let sentence = match self.game.rules.bestiary.all().iter().any(|species| species.traits().has_tag(tag)) {
                _ if tag.is_empty() => {
                    "the goal `kill_tagged` needs a tag: give it as `goal_tag` in the table `arena`".to_owned()
                }
                true => format!(
                    "the goal is to kill the enemies with the tag `{tag}`, and none is placed: add a placement rule for `{tag}`"
                ),
                false => format!(
                    "the goal is to kill the enemies with the tag `{tag}`, and no species has that among its `tags`"
                ),
            };
            checks
                .reject_early(&QUARRY, 0.0, Span::at_least(1.0))
                .map_err(|rejected| rejected.blaming(sentence.clone()))?;
            checks.warn(sentence);
        }
        Ok(dungeon)
    }

    fn under(&self, dungeon: Dungeon, Terms { difficulty, rules, seal }: Terms) -> Dungeon {
        let goal_tag = (rules.goal == Goal::KillTagged).then(|| self.game.rules.goal_tag.clone());
        Dungeon { difficulty, rules, seal, goal_tag, ..dungeon }
    }

    pub fn patched(&self, dungeon: &Dungeon, terms: Terms) -> Dungeon {
        let mut fresh = self.under(dungeon.clone(), terms);
        self.apply_tables(&mut fresh.objects, &mut fresh.enemies);
        fresh
    }

    /// Updates objects and enemies from the tables, so that a balance patch reaches pins, pieces and kept levels too.
    fn apply_tables(&self, objects: &mut [Object], enemies: &mut [Enemy]) {
        enemies.iter_mut().for_each(|enemy| self.game.rules.bestiary.patch(enemy));
        for object in objects.iter_mut().filter(|object| object.key.is_none()) {
            if let Some(own) = self.own_kinds().iter().find(|own| is_same_name(own.kind.name(), object.kind.name())) {
                own.patch(object);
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
        let objects = built_in.into_iter().chain(self.own_kinds().iter().map(|own| own.object(nowhere)));
        let enemies = self.game.rules.bestiary.samples().map(|enemy| Thing::Enemy(enemy.into()));
        [Thing::Entrance, Thing::Exit].into_iter().chain(objects.map(Thing::Object)).chain(enemies).collect()
    }

    /// The grid after each step of building the layout that `values` give.
    pub fn construction(&self, values: &[Value]) -> Vec<Snapshot> {
        layout::snapshots(&self.params(&mut values.iter().copied()))
    }
}
