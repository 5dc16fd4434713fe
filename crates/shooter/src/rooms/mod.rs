//! The `rooms` kind: a dungeon whose layout and enemies are each evolved, after So et al.

pub mod duels;
mod fitness;
mod layout;
mod metrics;
mod params;
mod placement;
mod plan;
mod pool;
#[cfg(any(test, feature = "training"))]
pub mod studies;
#[cfg(test)]
mod tests;
mod threat;
mod tiling;

use std::sync::Arc;

use levelwright_core::{
    Bots, BuildError, Cancel, Check, Checks, ContestInfo, Error, Generator, KindInfo, Metric, NameVisitor, Problem,
    Round, Scores, Source, Span, TableSchema, Tables, Value, is_same_name,
};
use levelwright_learn::genetic::Generation;

use self::duels::Duels;
use self::layout::Layouts;
use self::metrics::{Measures, threat_error};
use self::params::Params;
use self::tiling::Grid;
use super::dungeon::{Dungeon, DungeonGenerator, DungeonInputs, Enemy, Patch, Rooms, SiteRules, Thing, Tiles};
use crate::contest::Contests;

static ROOMS_KEPT: Check = Check {
    subject: "the number of rooms that fit",
    unit: "",
    bears_on: &["room_count", "largest_room", "cells_across", "cells_down", "population", "generations", "patience"],
};
static THREAT_ERROR: Check = Check {
    subject: "the mean miss of the rooms' thresholds by the best sharing of the pool",
    unit: "%",
    bears_on: &["room_threshold", "threshold_rise", "room_count"],
};

/// How a level's layout came about.
pub struct History {
    pub generations: Vec<Generation>,
    /// The layouts that were the best so far, before pins and pieces.
    pub champions: Vec<Tiles>,
}

pub struct RoomsGenerator {
    dungeons: DungeonGenerator,
    pool: Vec<Enemy>,
    duels: Duels,
}

impl Generator for RoomsGenerator {
    const INFO: &'static KindInfo = &KindInfo {
        name: "rooms",
        label: "Rooms",
        presets: levelwright_presets::ROOMS,
        attempts: 3,
        plot_sample: 64,
        tuning_sample: 3600,
        map_axes: ["diameter", "symmetry"],
        ..*DungeonGenerator::INFO
    };
    const PATCHED_LAYERS: &'static [usize] = &[2];
    type Params = Params;
    type Content = Dungeon;
    type Inputs = DungeonInputs;
    type Pin = Patch;

    fn tables() -> Vec<Arc<TableSchema>> {
        DungeonGenerator::tables().into_iter().chain([pool::TABLE.clone()]).collect()
    }

    fn new(tables: &Tables, own: &DungeonInputs) -> Result<Self, Problem> {
        let (dungeons, pool) = (DungeonGenerator::new(tables, own)?, pool::enemies(tables.table(&pool::TABLE)));
        Ok(Self { dungeons, pool, duels: Duels::under(tables)? })
    }

    fn params(&self, source: &mut impl Source) -> Params {
        Params::read(source, &self.dungeons)
    }

    fn build(&self, params: &Params, pins: &[Patch], checks: &mut Checks) -> Result<Dungeon, BuildError> {
        let (mut layouts, evolution) = Layouts::settled(params, pins, checks);
        let site_rules = SiteRules {
            seed: params.ends.layout_seed,
            min_exit_distance: params.ends.min_exit_distance,
            least_walk: 1,
            safe_distance: params.furnishing.rules.safe_distance,
        };
        let mut site =
            self.dungeons.furnish(layouts.tiles(evolution.best()), pins, &site_rules, &params.furnishing, checks)?;
        let rooms = Rooms::of(&site.tiles);
        checks.reject_early(&ROOMS_KEPT, rooms.count() as f64, Span::at_least(2.0))?;
        checks.flag(
            &ROOMS_KEPT,
            rooms.count() as f64,
            Span::at_least((params.layout.room_count as f64 * 0.6).max(2.0).floor()),
        );
        self.apply_pool(&mut site.enemies);
        self.dungeons.warn_of_unknown_enemies(&site.enemies, &self.pool, checks);
        placement::place(&mut site, &rooms, &self.pool, params, &self.duels, checks);
        Ok(self.with_derived(site.finish(params.enemies.difficulty, params.rules), &rooms, params, checks))
    }

    fn patch(&self, params: &Params, dungeon: &Dungeon) -> Dungeon {
        let mut fresh = self.dungeons.patched(dungeon, params.enemies.difficulty, params.rules);
        self.apply_pool(&mut fresh.enemies);
        fresh
    }

    fn derive(&self, params: &Params, dungeon: Dungeon, checks: &mut Checks) -> Dungeon {
        DungeonGenerator::warn_of_faults(&dungeon, checks);
        let rooms = Rooms::of(&dungeon.tiles);
        self.with_derived(dungeon, &rooms, params, checks)
    }

    fn visit_table_names(tables: &mut Tables, visitor: &mut NameVisitor) {
        DungeonGenerator::visit_table_names(tables, visitor);
    }

    fn metrics(&self) -> Vec<Metric> {
        Measures::declare().into_iter().chain(self.dungeons.metrics()).collect()
    }

    fn measure(&self, dungeon: &Dungeon) -> Vec<f64> {
        [Measures::of(dungeon).to_vec(), self.dungeons.measure(dungeon)].concat()
    }

    fn advice(&self, tables: &Tables) -> Vec<String> {
        self.dungeons.advice(tables)
    }

    fn bots(&self) -> Option<&dyn Bots<Dungeon>> {
        self.dungeons.bots()
    }

    fn contests(&self, tables: &Tables, params: &Params) -> Vec<ContestInfo> {
        self.contests_under(params).describe(tables)
    }

    fn play_contest(&self, round: &Round<Self>) -> Result<Scores, Error> {
        self.contests_under(round.params).play(round)
    }
}

impl RoomsGenerator {
    fn contests_under(&self, params: &Params) -> Contests<'_> {
        Contests {
            game: &self.dungeons.game,
            pool: &self.pool,
            difficulty: params.enemies.difficulty,
            rules: params.rules,
        }
    }

    /// Adds the room list and the layout's figures, which follow from the dungeon's tiles and enemies.
    fn with_derived(&self, mut dungeon: Dungeon, rooms: &Rooms, params: &Params, checks: &mut Checks) -> Dungeon {
        placement::list_rooms(&mut dungeon, rooms, &params.enemies, &self.duels);
        dungeon.layout = Some(Grid::of(&params.layout).figures(rooms, &params.layout));
        checks.flag(&THREAT_ERROR, (100.0 * threat_error(&dungeon)).round(), Span::new(0.0, 30.0));
        dungeon
    }

    /// Updates each enemy that is named after a row of the pool to match that row.
    fn apply_pool(&self, enemies: &mut [Enemy]) {
        for enemy in enemies {
            if let Some(row) = self.pool.iter().find(|row| is_same_name(&row.species, &enemy.species)) {
                let properties = enemy.properties.overlaid(&row.properties);
                *enemy = Enemy { id: enemy.id, at: enemy.at, room: enemy.room, properties, ..row.clone() };
            }
        }
    }

    pub fn history(&self, values: &[Value], pins: &[Patch], cancel: &Cancel) -> History {
        let params = self.params(&mut values.iter().copied());
        let (mut layouts, evolution) = Layouts::settled(&params, pins, &Checks::warning().until(cancel));
        let champions = evolution.champions.iter().map(|genes| layouts.tiles(genes)).collect();
        History { generations: evolution.generations.clone(), champions }
    }

    /// One sample of each thing that a designer can place, given the recipe's tables.
    pub fn placeable_things(&self) -> Vec<Thing> {
        self.dungeons
            .placeable_things()
            .into_iter()
            .chain(self.pool.iter().map(|enemy| Thing::Enemy(enemy.clone().into())))
            .collect()
    }
}
