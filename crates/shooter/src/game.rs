//! The shooter as a kind offers it: its tables, and whole plays of a dungeon.

use std::sync::Arc;

use levelwright_core::{Bots, Cancel, PlayAbout, Played, Problem, TableSchema, Tables, Tape, Trail, Turn};

use super::arena::{ARENA_TABLE, Arena, Input, Outcome, PLAYER_TABLE, Report, Rules, WEIGHTS_TABLE};
use super::bots::{self, Bot, Character};
use super::dungeon::Dungeon;
use super::{armoury, species};

const TICKS_PER_VISIT: u32 = 3;

pub struct Game {
    pub rules: Arc<Rules>,
    bots: Vec<(String, Character)>,
}

impl Game {
    pub fn tables() -> [&'static TableSchema; 6] {
        [&species::TABLE, &armoury::TABLE, &PLAYER_TABLE, &ARENA_TABLE, &bots::TABLE, &WEIGHTS_TABLE]
    }

    pub fn new(tables: &Tables) -> Result<Self, Problem> {
        let bots =
            tables.table(&bots::TABLE).rows.iter().map(|row| (row.name.clone(), Character::read(&mut row.values())));
        Ok(Self { rules: Rules::new(tables)?.into(), bots: bots.collect() })
    }

    /// Changes with anything in the tables that bears on play. Only cells that differ from the shipped
    /// ones count, so a column that a later release adds makes no director stale.
    pub fn fingerprint(tables: &Tables) -> String {
        let mut text = String::new();
        // The pool counts only once it is edited, so that a dungeon's director fits rooms too.
        let pool = tables.iter().find(|table| table.schema.key == "pool" && **table != table.schema.default_table());
        for schema in Self::tables().into_iter().chain(pool.map(|pool| pool.schema)) {
            for row in &tables.table(schema).rows {
                let cells = schema.columns.iter().zip(row.cells.iter().zip(schema.new_row(&row.name).cells));
                let changed = cells.filter(|(column, (cell, shipped))| *cell != shipped && column.key != "icon");
                text.extend([schema.key, ".", &row.name, ":"]);
                text.extend(
                    changed.map(|(column, (&cell, _))| format!("{}={};", column.key, column.write_range(cell))),
                );
            }
        }
        format!("{:012x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 16)
    }

    pub fn character(&self, bot: usize) -> Character {
        self.bots[bot].1
    }

    pub fn run_tape(&self, dungeon: &Dungeon, turn: Turn, tape: &Tape) -> Arena {
        let mut arena = self.start(dungeon, turn);
        tape.0.iter().for_each(|&input| arena.step(Input(input)));
        arena
    }

    pub fn start(&self, dungeon: &Dungeon, turn: Turn) -> Arena {
        Arena::new(dungeon, self.rules.clone(), turn)
    }

    /// Lets a bot play to the end, and shows `watch` each input with the arena after it.
    pub fn run(
        &self,
        dungeon: &Dungeon,
        bot: usize,
        turn: Turn,
        cancel: &Cancel,
        mut watch: impl FnMut(Input, &Arena),
    ) -> Arena {
        let mut arena = self.start(dungeon, turn);
        let mut bot = Bot::new(self.bots[bot].1, arena.sight(), turn.stream());
        while arena.outcome.is_none() && !cancel.is_cancelled() {
            let input = bot.act(arena.sight());
            arena.step(input);
            watch(input, &arena);
        }
        arena
    }
}

impl Bots<Dungeon> for Game {
    fn about(&self) -> PlayAbout {
        PlayAbout {
            bots: self.bots.iter().map(|(name, _)| name.clone()).collect(),
            columns: Report::declare(),
            headlines: &[
                "completed",
                "time_in_level",
                "time_in_combat",
                "enemies_killed",
                "damage_taken",
                "intensity_score",
            ],
        }
    }

    fn play(&self, dungeon: &Dungeon, bot: usize, turn: Turn, cancel: &Cancel) -> Played {
        let tile_of = |arena: &Arena| {
            let at = arena.player.body.at.as_uvec2();
            at.y * u32::from(dungeon.tiles.width()) + at.x
        };
        let mut visits = Vec::new();
        let end = self.run(dungeon, bot, turn, cancel, |_, arena| {
            visits.extend(arena.tick.is_multiple_of(TICKS_PER_VISIT).then(|| tile_of(arena)));
        });
        let deaths = (end.outcome == Some(Outcome::Died)).then(|| tile_of(&end)).into_iter().collect();
        Played { results: end.report().to_vec(), trail: Trail { visits, deaths } }
    }

    fn record(&self, dungeon: &Dungeon, bot: usize, turn: Turn, cancel: &Cancel) -> Tape {
        let mut tape = Tape::default();
        self.run(dungeon, bot, turn, cancel, |input, _| tape.0.push(input.0));
        tape
    }

    fn replay(&self, dungeon: &Dungeon, turn: Turn, tape: &Tape) -> Vec<f64> {
        self.run_tape(dungeon, turn, tape).report().to_vec()
    }
}
