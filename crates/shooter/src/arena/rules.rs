//! The numbers of the game, as the designer's tables: the player, the arena and the action weights.

use std::sync::{Arc, LazyLock};

use levelwright_core::{Declaration, Problem, TableSchema, Tables, TextColumn, TextKind, parameters};

use crate::dungeon::own_objects::{self, OwnKind};
use crate::gun_table::{self, GunRanges};
use crate::species::{self, Bestiary};

/// Everything that the arena needs besides a dungeon.
pub struct Rules {
    pub player: PlayerStats,
    pub arena: ArenaRules,
    pub weights: Weights,
    pub bestiary: Bestiary,
    pub player_guns: GunRanges,
    /// The tag that the goal `kill_tagged` asks for.
    pub goal_tag: String,
    pub(crate) own_kinds: Vec<OwnKind>,
    /// A sentence for each drop or summons that names nothing.
    pub(crate) faults: Vec<String>,
}

impl Rules {
    pub fn new(tables: &Tables) -> Result<Self, Problem> {
        let row = |schema| tables.table(schema).rows[0].values();
        let guns = tables.table(&gun_table::TABLE);
        let bestiary = Bestiary::new(tables.table(&species::TABLE), guns)?;
        // Duels are fought under the game's tables alone.
        let own_kinds =
            tables.find_table(&own_objects::TABLE.key).map_or(Vec::new(), |index| OwnKind::all(&tables[index]));
        Ok(Self {
            player: PlayerStats::read(&mut row(&PLAYER_TABLE)),
            arena: ArenaRules::read(&mut row(&ARENA_TABLE)),
            weights: Weights::read(&mut row(&WEIGHTS_TABLE)),
            player_guns: GunRanges::of_player(guns),
            goal_tag: tables.table(&ARENA_TABLE).rows[0].texts[0].clone(),
            faults: bestiary.unknown_names(&own_kinds.iter().map(|own| own.kind.name()).collect::<Vec<_>>()),
            bestiary,
            own_kinds,
        })
    }
}

/// No upgrade makes the player faster than this, in tiles a second.
pub(super) const FASTEST_WALK: f32 = 12.0;

fn amount(label: &'static str, least: i32, default: i32) -> Declaration {
    Declaration::real(label, least, 100_000).at(default).track_to(300).constant()
}

fn rounds(label: &'static str, default: i32) -> Declaration {
    Declaration::whole(label, 0, 100_000).unit("rounds").at(default).track_to(300).constant()
}

fn multiplier(label: &'static str) -> Declaration {
    Declaration::real(label, 0.1, 100).unit("times").at(1).track_to(3).constant()
}

fn seconds(label: &'static str, least: f64, most: f64, default: f64) -> Declaration {
    Declaration::real(label, least, most).unit("s").at(default).constant()
}

parameters! {
    pub struct PlayerStats {
        /// The damage that kills the player, who has one life.
        health: f32 = amount("Health", 1, 100),
        /// How fast the player walks.
        move_speed: f32 = Declaration::real("Move speed", 0.5, FASTEST_WALK).unit("tiles/s").at(3.6).constant(),
        /// How far the player sees enemies and bullets, when nothing is in the way.
        vision: f32 = Declaration::real("Vision", 1, 40).unit("tiles").at(14).constant(),
        /// Spare rounds at the start, besides a full magazine.
        ammo: u32 = rounds("Ammo", 90),
        /// The most spare rounds that ammo packs fill up to.
        max_ammo: u32 = rounds("Most ammo", 200),
        /// Multiplies the damage of the player's bullets and strikes.
        power: f32 = multiplier("Power"),
        /// Divides the reload delay of the player's gun.
        reload_speed: f32 = multiplier("Reload speed"),
        /// Gems at the start.
        gems: u32 = Declaration::whole("Gems", 0, 100_000).at(0).track_to(50).constant(),
        /// The damage of a blow at arm's length. It needs no ammo, so no obstacle is a trap.
        strike_damage: f32 = amount("Strike damage", 1, 8),
        /// Whether the player can roll, and is not hit while rolling. Bots then use it.
        dodge_roll: bool = Declaration::flag("Dodge roll").at(false).constant(),
        /// How long a roll lasts.
        roll_time: f32 = seconds("Roll time", 0.05, 2.0, 0.3),
        /// How fast a roll is.
        roll_speed: f32 = Declaration::real("Roll speed", 0.5, 60).unit("tiles/s").at(8).constant(),
        /// The wait after a roll before the next.
        roll_delay: f32 = seconds("Roll delay", 0.05, 30.0, 1.0),
    }
}

parameters! {
    pub struct ArenaRules {
        /// A play that lasts this long ends as timed out.
        time_limit: f32 = seconds("Time limit", 1.0, 3600.0, 300.0),
        /// From when an enemy sees the player until it may fire.
        enemy_reaction: f32 = seconds("Enemy reaction", 0.0, 10.0, 0.2),
        /// The health that a pack restores, to the player or to an enemy.
        health_pack: f32 = amount("Health pack", 0, 30),
        /// The rounds in an ammo pack.
        ammo_pack: u32 = rounds("Ammo pack", 40),
        /// The damage that breaks an obstacle. Only the player can.
        obstacle_health: f32 = amount("Obstacle health", 1, 15),
        /// The damage that destroys a nest.
        nest_health: f32 = amount("Nest health", 1, 50),
        /// Each nest spawns an enemy this often.
        nest_interval: f32 = seconds("Nest interval", 1.0, 3600.0, 60.0),
        /// What a chest costs at difficulty 1.
        chest_price: f32 = amount("Chest price", 0, 4).unit("gems").track_to(30),
        /// What a chest adds to one of move speed, reload speed, health and damage.
        upgrade: f32 = Declaration::real("Upgrade", 0, 200).unit("%").at(15).constant(),
        /// A sealed room opens when no enemy has been hurt for this long.
        seal_limit: f32 = seconds("Seal limit", 1.0, 3600.0, 30.0),
    }
}

fn weight(label: &'static str, default: i32) -> Declaration {
    Declaration::real(label, 0, 100_000).at(default).track_to(300).constant()
}

parameters! {
    /// The defaults are the paper's.
    pub struct Weights {
        /// For each press of a movement key.
        movement_keys: f64 = weight("Movement key", 1),
        /// For each trigger pull or strike.
        trigger_pulls: f64 = weight("Trigger pull", 5),
        /// For each door opened.
        doors_opened: f64 = weight("Door opened", 20),
        /// For each ammo pack taken.
        ammo_packs: f64 = weight("Ammo pack", 20),
        /// For each reload.
        reloads: f64 = weight("Reload", 50),
        /// For each gem collected.
        gems_collected: f64 = weight("Gem collected", 50),
        /// For each health pack taken.
        health_packs: f64 = weight("Health pack", 75),
        /// For each chest opened.
        chests_opened: f64 = weight("Chest opened", 200),
    }
}

pub static PLAYER_TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    let columns = TableSchema::columns_of(|source| PlayerStats::read(source));
    Arc::new(TableSchema::one_row("player", "Player", "The character that you and the bots play.", columns))
});

pub static ARENA_TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    let columns = TableSchema::columns_of(|source| ArenaRules::read(source));
    let texts = &[TextColumn {
        key: "goal_tag",
        label: "Goal tag",
        help: "The goal `kill_tagged` asks for every enemy whose species has this tag.",
        shipped: &[],
        holds: TextKind::Words,
    }];
    let help = "Packs, obstacles, nests, chests, sealed rooms and the time limit.";
    Arc::new(TableSchema { texts, ..TableSchema::one_row("arena", "Arena", help, columns) })
});

pub static WEIGHTS_TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    let columns = TableSchema::columns_of(|source| Weights::read(source));
    Arc::new(TableSchema::one_row(
        "weights",
        "Action weights",
        "What each action adds to a play's intensity score.",
        columns,
    ))
});
