//! The `rooms` kind: a dungeon whose layout and enemies are each evolved, after So et al.

pub mod duels;
mod fitness;
mod layout;
mod metrics;
mod params;
mod placement;
mod plan;
mod pool;
mod species_fill;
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
use self::params::{Fill, Params};
use self::tiling::Grid;
use super::dungeon::placement::{Layer, Sort, Stage};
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
        attempts: 12,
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
        self.apply_pool(&mut site.enemies, params.enemies.fill);
        self.dungeons.warn_of_unknown_enemies(&site.enemies, &self.pool, checks);
        let (enemies, bestiary) = (&params.enemies, &self.dungeons.game.rules.bestiary);
        let layer = Layer { stage: Stage::Enemies, seed: enemies.enemies_seed, amounts: &params.amounts };
        let dungeon = self.dungeons.finish(site, &layer, params.terms, checks, |site, guide, checks| {
            let allows = |at, name: &str| guide.allows(Sort::Enemy(name), at);
            let is_allowed = |at| match enemies.fill {
                Fill::Pool => self.pool.iter().all(|enemy| allows(at, &enemy.species)),
                Fill::Species => {
                    bestiary.all().iter().any(|species| species.weight() > 0.0 && allows(at, &species.name))
                }
            };
            let targets = placement::targets(site, &rooms, enemies, &self.duels, is_allowed);
            match enemies.fill {
                Fill::Pool => {
                    // A name must stand for one enemy in a level, and the designer's own species comes first.
                    let pool = self.pool.iter().filter(|enemy| !self.dungeons.placement.places(&enemy.species));
                    placement::place(site, targets, &Vec::from_iter(pool.cloned()), params, &self.duels, checks);
                }
                Fill::Species => species_fill::fill(site, &targets, bestiary, enemies, &self.duels, guide),
            }
            Ok(())
        })?;
        Ok(self.with_derived(dungeon, &rooms, params, checks))
    }

    fn patch(&self, params: &Params, dungeon: &Dungeon) -> Dungeon {
        let mut fresh = self.dungeons.patched(dungeon, params.terms);
        self.apply_pool(&mut fresh.enemies, params.enemies.fill);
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

    fn why_unused(&self, key: &str) -> Option<String> {
        let fills = ["fill", "room_threshold", "threshold_rise", "threat"].contains(&key);
        let rule = self.dungeons.placement.rule_for_enemies().filter(|_| fills);
        let sentence = |rule| format!("`{key}` has no effect, since the placement rule `{rule}` takes its place");
        rule.map(sentence).or_else(|| self.dungeons.why_unused(key))
    }

    fn counted_params(&self, dungeon: &Dungeon) -> Vec<(String, f64)> {
        // The density of enemies is a metric here, and no parameter.
        self.dungeons.counted_params(dungeon).into_iter().filter(|(key, _)| key != "tiles_per_enemy").collect()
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
            pool: if params.enemies.fill == Fill::Pool { &self.pool } else { &[] },
            placement: &self.dungeons.placement,
            terms: params.terms,
        }
    }

    /// Adds the room list and the layout's figures, which follow from the dungeon's tiles and enemies.
    fn with_derived(&self, mut dungeon: Dungeon, rooms: &Rooms, params: &Params, checks: &mut Checks) -> Dungeon {
        let is_ruled = self.dungeons.placement.rooms_with_ruled_enemies(&dungeon, rooms);
        placement::list_rooms(&mut dungeon, rooms, &params.enemies, &self.duels, &is_ruled);
        dungeon.layout = Some(Grid::of(&params.layout).figures(rooms, &params.layout));
        checks.flag(&THREAT_ERROR, (100.0 * threat_error(&dungeon)).round(), Span::new(0.0, 30.0));
        dungeon
    }

    /// Updates each enemy that is named after a row of the pool to match that row.
    fn apply_pool(&self, enemies: &mut [Enemy], fill: Fill) {
        for enemy in enemies {
            // A name in both tables means the pool's enemy, unless this one was drawn from the species.
            let is_of_species = enemy.attributes.is_none() && (fill == Fill::Species || enemy.rule.is_some());
            if let Some(row) = self.pool.iter().find(|row| is_same_name(&row.species, &enemy.species) && !is_of_species)
            {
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
