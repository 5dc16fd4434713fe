//! The shooter's tables, and whole plays of a dungeon, as the `dungeon` and `rooms` kinds use them.

use std::borrow::Borrow;
use std::sync::Arc;

use levelwright_core::{
    Cancel, Pace, PlayInfo, PlaySeed, Playable, Policy, Problem, Simulation, Table, TableSchema, Tables, Tape, Trail,
    play_out,
};

use super::arena::{ARENA_TABLE, Arena, Input, Outcome, PLAYER_TABLE, Report, Rules, WEIGHTS_TABLE};
use super::bots::{self, Bot, Character, Style};
use super::dungeon::Dungeon;
use super::species;
use crate::dungeon::own_objects::{self, OwnKind};
use crate::dungeon::{Effect, Goal};
use crate::gun_table;

pub(crate) const TICKS_PER_VISIT: u32 = 3;

pub struct Game {
    pub rules: Arc<Rules>,
    bots: Vec<(String, Character)>,
}

impl Game {
    pub fn tables() -> [Arc<TableSchema>; 6] {
        [
            species::TABLE.clone(),
            gun_table::TABLE.clone(),
            PLAYER_TABLE.clone(),
            ARENA_TABLE.clone(),
            bots::TABLE.clone(),
            WEIGHTS_TABLE.clone(),
        ]
    }

    pub fn new(tables: &Tables) -> Result<Self, Problem> {
        let bots =
            tables.table(&bots::TABLE).rows.iter().map(|row| (row.name.clone(), Character::read(&mut row.values())));
        Ok(Self { rules: Rules::new(tables)?.into(), bots: bots.collect() })
    }

    /// A hash of everything in the tables that affects play. Only cells that differ from the shipped
    /// ones count, so a column that a later release adds makes no director stale.
    pub fn fingerprint(tables: &Tables) -> String {
        const LOOKS: [&str; 3] = ["icon", "colour", "gun_name"];
        let mut text = String::new();
        let edited =
            |key: &str| tables.iter().find(|table| table.schema.key == key && **table != table.schema.default_table());
        let game = Self::tables().map(|schema| tables.table(&schema));
        // The pool counts only once it is edited, so that a dungeon's director fits rooms too.
        for Table { schema, rows } in game.into_iter().chain(edited("pool")) {
            for row in rows {
                let cells = schema.columns.iter().zip(row.cells.iter().zip(schema.new_row(&row.name).cells));
                let changed =
                    cells.filter(|(column, (cell, shipped))| *cell != shipped && !LOOKS.contains(&&*column.key));
                text.extend([&*schema.key, ".", &row.name, ":"]);
                text.extend(
                    changed.map(|(column, (&cell, _))| format!("{}={};", column.key, column.write_range(cell))),
                );
                let texts = schema
                    .texts
                    .iter()
                    .zip(&row.texts)
                    .filter(|(column, text)| !text.is_empty() && !LOOKS.contains(&column.key));
                text.extend(texts.map(|(column, text)| format!("{}={text};", column.key)));
            }
        }
        // Of the designer's objects, play knows only the effects.
        for own in edited(&own_objects::TABLE.key).map(OwnKind::all).unwrap_or_default() {
            if let Some(Effect { kind, amount, delay, stock, price, hidden }) = own.effect {
                text += &format!("{}:{kind},{amount},{delay},{stock},{price},{hidden};", own.kind.name());
            }
        }
        format!("{:012x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 16)
    }

    pub fn character(&self, bot: usize) -> Character {
        self.bots[bot].1
    }

    pub fn run_tape(&self, dungeon: &Dungeon, play_seed: PlaySeed, tape: &Tape) -> Arena {
        let mut arena = self.arena(dungeon, play_seed);
        tape.0.iter().for_each(|&input| arena.step(Input(input)));
        arena
    }

    pub fn arena(&self, dungeon: &Dungeon, play_seed: PlaySeed) -> Arena {
        Arena::new(dungeon, self.rules.clone(), play_seed)
    }

    /// Lets a bot play to the end, and shows `watch` each input with the arena after it.
    pub fn run(
        &self,
        dungeon: &Dungeon,
        bot: usize,
        play_seed: PlaySeed,
        cancel: &Cancel,
        mut watch: impl FnMut(Input, &Arena),
    ) -> Arena {
        let mut arena = self.arena(dungeon, play_seed);
        let policy = self.policy(bot, dungeon, &arena, play_seed, Pace::Fastest);
        play_out(&mut arena, dungeon, policy, cancel, |input, arena| watch(Input(input), arena));
        arena
    }
}

impl Playable for Game {
    type Content = Dungeon;
    type Simulation = Arena;

    fn info(&self) -> PlayInfo {
        PlayInfo {
            bots: self.bots.iter().map(|(name, _)| name.clone()).collect(),
            quickest: self.bots.iter().rposition(|(_, character)| character.style == Style::Rusher),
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

    fn prepare<'a>(&self, dungeon: &'a Dungeon) -> impl Borrow<Dungeon> + use<'a> {
        dungeon
    }

    fn start(&self, dungeon: &Dungeon, play_seed: PlaySeed) -> Option<Arena> {
        Some(self.arena(dungeon, play_seed))
    }

    fn policy<'a>(
        &self,
        bot: usize,
        _: &'a Dungeon,
        start: &Arena,
        play_seed: PlaySeed,
        _: Pace,
    ) -> impl Policy<Arena> + use<'a> {
        Bot::new(self.character(bot), start.sight(), play_seed.stream())
    }
}

/// A bot gets only what a player could see.
impl Policy<Arena> for Bot {
    #[inline]
    fn act(&mut self, arena: &Arena) -> Option<u32> {
        Some(Bot::act(self, arena.sight()).0)
    }
}

impl Simulation for Arena {
    type Level = Dungeon;

    #[inline]
    fn step(&mut self, _: &Dungeon, input: u32) {
        Arena::step(self, Input(input));
    }

    #[inline]
    fn outcome(&self) -> Option<&'static str> {
        self.outcome.map(|outcome| match outcome {
            Outcome::Completed => match self.goal() {
                Goal::Exit => "reached the exit",
                Goal::KillAll => "killed every enemy",
                Goal::KillBoss => "killed the boss",
                Goal::KillTagged => "killed every marked enemy",
            },
            Outcome::Died => "died",
            Outcome::TimedOut => "ran out of time",
        })
    }

    fn results(&self, _: &Dungeon) -> Vec<f64> {
        self.report().to_vec()
    }

    #[inline]
    fn extend_trail(&self, _: &Dungeon, trail: &mut Trail) {
        trail.visits.extend(self.tick.is_multiple_of(TICKS_PER_VISIT).then(|| self.location()));
        if let Some(outcome) = self.outcome {
            trail.deaths.extend((outcome == Outcome::Died).then(|| self.location()));
            self.account(trail);
        }
    }
}
