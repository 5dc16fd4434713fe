//! The duels behind the measured threat: what a bot suffers from each mix of an enemy's attributes.
//!
//! The results for the shipped tables ship as a file. A recipe with another player, gun or arena runs its own duels,
//! each when it is first needed. The bot is always the shipped one, so the Bots table never changes a level.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use levelwright_core::{Cancel, PlaySeed, Playable, Problem, Range, Stream, Tables};

use crate::arena::{ARENA_TABLE, PLAYER_TABLE};
use crate::dungeon::{Dungeon, Enemy, Goal, PlayRules, Position, Stroke, Tiles};
use crate::game::Game;
use crate::gun_table;
use crate::melee::Attributes;
use crate::species::Species;

/// The values of each attribute that are tried.
pub(super) const TRIED: [u32; 4] = [1, 34, 67, 100];
/// The number of mixes of the four attributes' tried values. In a mix's index the last attribute changes fastest.
pub const MIXES: usize = 256;
const REFERENCE_BOT: &str = "fighter-average";
const DUELS_EACH: u32 = 60;

/// The damage taken from each mix under the shipped tables.
pub(super) static SHIPPED: LazyLock<Vec<f64>> =
    LazyLock::new(|| ron::from_str(levelwright_presets::DUELS).expect("the shipped duels are valid"));

/// The default is the shipped duels.
#[derive(Clone, Default)]
pub(super) struct Duels(Option<Arc<OwnDuels>>);

struct OwnDuels {
    /// The table cells that the duels are fought under.
    rules: Vec<Range>,
    game: Game,
    /// The shipped player's health over this one's. A threat is a share of the player's life.
    scale: f64,
    damage_alone: OnceLock<f64>,
    damages: [OnceLock<f64>; MIXES],
}

impl Duels {
    /// The duels for the player, the player's gun and the arena in these tables.
    pub fn under(tables: &Tables) -> Result<Self, Problem> {
        /// Every edit makes a new generator, so the duels of the last few sets of rules are kept for it.
        static CACHE: Mutex<VecDeque<Arc<OwnDuels>>> = Mutex::new(VecDeque::new());
        const MAX_CACHED: usize = 16;

        let shipped = Tables::shipped(Game::tables());
        let (mut own, schemas) = (shipped.clone(), [&*PLAYER_TABLE, &*ARENA_TABLE, &*gun_table::TABLE]);
        for schema in schemas {
            own.table_mut(schema).rows[0].cells.clone_from(&tables.table(schema).rows[0].cells);
        }
        if own == shipped {
            return Ok(Self(None));
        }
        let rules: Vec<Range> = schemas.iter().flat_map(|schema| own.table(schema).rows[0].cells.clone()).collect();
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = cache.iter().find(|known| known.rules == rules) {
            return Ok(Self(Some(known.clone())));
        }
        let game = Game::new(&own)?;
        let scale = f64::from(Game::new(&shipped)?.rules.player.health / game.rules.player.health);
        let damages = [const { OnceLock::new() }; MIXES];
        cache.truncate(MAX_CACHED);
        cache.push_front(OwnDuels { rules, game, scale, damage_alone: OnceLock::new(), damages }.into());
        Ok(Self(cache.front().cloned()))
    }

    /// What an enemy of this mix costs the player, as damage to a player with the shipped health.
    pub fn damage(&self, mix: usize) -> f64 {
        self.0.as_deref().map_or(SHIPPED[mix], |own| {
            let alone = || *own.damage_alone.get_or_init(|| damage_taken(&own.game, None));
            own.scale * own.damages[mix].get_or_init(|| added(alone(), damage_taken(&own.game, Some(mix))))
        })
    }
}

/// The damage that a mix of tried attributes adds to the reference bot's fight with one average enemy. With that
/// other enemy present, one that only soaks up bullets counts for the time that it buys.
pub fn duel(game: &Game, mix: usize) -> f64 {
    added(damage_taken(game, None), damage_taken(game, Some(mix)))
}

fn added(alone: f64, together: f64) -> f64 {
    ((together - alone).max(0.0) * 100.0).round() / 100.0
}

/// The enemies start 3 tiles away in a room of 7 by 7, which is about how a fight begins when a door opens.
fn damage_taken(game: &Game, mix: Option<usize>) -> f64 {
    let mut room = square_room(7, PlayRules { goal: Goal::KillAll, ..PlayRules::default() });
    room.enemies.push(melee_enemy([50; 4], Position::new(7, 3)));
    room.enemies
        .extend(mix.map(|mix| melee_enemy([64, 16, 4, 1].map(|step| TRIED[mix / step % 4]), Position::new(7, 4))));
    let bot = Playable::info(game).bots.iter().position(|name| name == REFERENCE_BOT).expect("it ships");
    let damage =
        |seed| game.run(&room, bot, PlaySeed { seed, run: 0 }, &Cancel::default(), |_, _| {}).report().damage_taken;
    (0..DUELS_EACH).map(damage).sum::<f64>() / f64::from(DUELS_EACH)
}

/// A bare square room with the entrance in its middle.
pub(crate) fn square_room(side: u16, rules: PlayRules) -> Dungeon {
    let (middle, size) = (Position::new(side / 2 + 1, side / 2 + 1), usize::from(side) + 2);
    let mut room = Dungeon { rules, ..Dungeon::bare(Tiles::empty(size, size), middle, Position::new(1, 1)) };
    room.paint(Stroke::Room([Position::new(0, 0), Position::new(side + 1, side + 1)]), &mut Default::default())
        .expect("it only lays tiles");
    room
}

pub(crate) fn melee_enemy(attributes: [u32; 4], at: Position) -> Enemy {
    let attributes = Attributes::read(&mut attributes.into_iter().map(Into::into));
    Enemy {
        gun: None,
        stats: attributes.stats(),
        attributes: Some(attributes),
        ..Species::shipped("striker").spawn(0, at, Stream::new(0))
    }
}
