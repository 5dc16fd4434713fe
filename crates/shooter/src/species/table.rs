//! The table of enemy species.

use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, Colour, Declaration, DefaultRow, Icon, Problem, Range, Rows, Scope, Source, Subset, TableSchema,
    TextColumn, TextKind, ToValues, choices, parameters,
};
use serde::{Deserialize, Serialize};

use crate::BODY_RADIUS;

parameters! {
    pub(super) struct Spawning {
        /// How it is drawn.
        icon: Icon = Declaration::choice("Icon", Icon::NAMES).at(Icon::Skull).constant(),
        /// How often it appears, against the other species. At 0 it never does.
        weight: f64 = Declaration::real("Spawn weight", 0, 1000).at(1).track_to(10).constant(),
    }
}

/// The columns of [`Spawning`] come before the stats.
pub(super) const FIRST_STAT: usize = 2;

fn share(label: &'static str) -> Declaration {
    Declaration::real(label, 0, 1)
}

fn tiles(label: &'static str) -> Declaration {
    Declaration::real(label, 0, 40).unit("tiles").track_to(15)
}

fn cycle(label: &'static str) -> Declaration {
    Declaration::real(label, 0.05, 60).unit("s").track_to(5)
}

parameters! {
    /// What an enemy's controller is driven by, before the dungeon's difficulty scales its health and
    /// speed. Distances are in tiles and times in seconds.
    #[derive(Copy, Serialize, Deserialize)]
    #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
    #[serde(deny_unknown_fields)]
    #[non_exhaustive]
    pub struct Stats {
        /// The damage that kills it.
        health: f64 = Declaration::real("Health", 1, 100_000).range(30, 40).track_to(200),
        /// Below this percentage of its health it runs from the player and fetches health packs.
        flee_health: f64 = Declaration::real("Flee health", 0, 100).unit("%").range(10, 20),
        /// The gems that it drops.
        reward: u32 = Declaration::whole("Reward", 0, 1000).unit("gems").range(2, 3).track_to(20),
        /// The chance that it leads a moving player. At 1 it also aims true, and at 0 up to 30° off.
        accuracy: f64 = share("Accuracy").range(0.6, 0.8),
        /// How far it sees.
        vision: f64 = tiles("Vision").range(7, 9),
        /// It fires at a player who is this near.
        attack_distance: f64 = tiles("Attack distance").range(5, 7),
        /// It closes to this distance, and backs off inside it.
        approach_distance: f64 = tiles("Approach distance").range(3, 4),
        /// How fast it moves.
        move_speed: f64 = Declaration::real("Move speed", 0, 30).unit("tiles/s").range(2, 3).track_to(8),
        /// With no player in sight, it chooses what to do this often.
        idle_cycle: f64 = cycle("Idle cycle").range(1, 2),
        /// The chance that it stands still for an idle cycle.
        stand_still_preference: f64 = share("Stand-still preference").range(0.3, 0.5),
        /// If it does not stand still, the chance that it seeks the player's last known place and does not wander.
        find_player_preference: f64 = share("Find-player preference").range(0.3, 0.5),
        /// With the player in sight, it chooses whether to strafe this often.
        attack_cycle: f64 = cycle("Attack cycle").range(0.8, 1.5),
        /// The chance that it strafes, left or right, for an attack cycle.
        strafe_preference: f64 = share("Strafe preference").range(0.3, 0.5),
        /// How it strafes: from heading at the player (0) to circling them (1).
        strafe_strength: f64 = share("Strafe strength").range(0.4, 0.6),
    }
}

choices! {
    pub(super) enum Attack {
        Shoots = "shoots",
        Strikes = "strikes",
        Both = "both",
    }
}

fn if_it(attack: Attack, heading: &str) -> Scope {
    let subset = Subset::of([attack as u8, Attack::Both as u8]).expect("it lists two");
    Scope::default().group(heading).used_when("attack", Range::Among(subset))
}

fn damage(label: &'static str, default: i32) -> Declaration {
    Declaration::real(label, 0, 100_000).unit("health").at(default).track_to(60)
}

fn wind_up(label: &'static str, default: f64) -> Declaration {
    Declaration::real(label, 0, 10).unit("s").at(default).track_to(2)
}

parameters! {
    pub(super) struct Arms {
        /// Whether it shoots its gun, strikes at close range, or does both.
        attack: Attack = Declaration::choice("Attack", Attack::NAMES).at(Attack::Shoots).constant().within(Scope::default().group("Attack")),
        /// The damage of one bullet. At 0 it is what its row of the Guns table gives.
        shot_damage: f64 = damage("Shot damage", 0).within(if_it(Attack::Shoots, "Attack")),
        /// How long it visibly takes aim before each pull of the trigger.
        shot_wind_up: f64 = wind_up("Shot wind-up", 0.0).constant().within(if_it(Attack::Shoots, "Attack")),
    }
}

parameters! {
    pub(super) struct StrikeCells {
        /// The damage of one blow.
        strike_damage: f64 = damage("Strike damage", 8),
        /// How far a blow reaches, from the edge of its body to the player's centre.
        strike_reach: f64 = Declaration::real("Strike reach", 0.1, 20).unit("tiles").at(0.8).track_to(4),
        /// It stands still for this long before a blow, which misses a player who has left its reach.
        strike_wind_up: f64 = wind_up("Strike wind-up", 0.3),
        /// The rest after a blow, before the next wind-up.
        strike_delay: f64 = cycle("Strike delay").at(0.8),
    }
}

parameters! {
    pub(super) struct Build {
        /// How wide a target it is. It fits through doors whatever its size.
        size: f64 = Declaration::real("Size", 0.2, 8).unit("tiles").at(USUAL_SIZE).track_to(3).constant(),
        /// The colour in which it is drawn.
        colour: Colour = Declaration::choice("Colour", Colour::NAMES).at(Colour::Usual).constant(),
        /// It never leaves its tile, as a turret does.
        stands_still: bool = Declaration::flag("Stands still").at(false).constant(),
        /// How its spawn weight follows the depth. At 100 it is nothing at the entrance and doubled at the far end, and at -100 the other way round.
        depth_bias: f64 = Declaration::real("Depth bias", -100, 100).unit("%").at(0).constant(),
        /// The chance of each of its drops.
        drop_chance: f64 = Declaration::real("Drop chance", 0, 100).unit("%").at(100).constant(),
    }
}

parameters! {
    pub(super) struct SummonCells {
        /// How many it summons at a time.
        summon_count: u32 = Declaration::whole("Summon count", 1, 20).at(2).constant(),
        /// It summons whenever it has seen the player for this long.
        summon_delay: f64 = Declaration::real("Summon delay", 0.5, 600).unit("s").at(6).track_to(30).constant(),
        /// The most of those that it summoned that are alive at once.
        summon_limit: u32 = Declaration::whole("Summon limit", 1, 100).at(4).track_to(20).constant(),
    }
}

fn in_phase(label: &'static str, default: f64) -> Declaration {
    let scope = Scope::default().used_when("phase_health", Range::between(0.0001, 100.0));
    Declaration::real(label, 0.1, 10).unit("times").at(default).track_to(3).constant().within(scope)
}

parameters! {
    pub(super) struct PhaseCells {
        /// Below this percentage of its health its stats change, for good. At 0 they never do.
        phase_health: f64 = Declaration::real("Second phase below", 0, 100).unit("%").at(0).constant(),
        /// Multiplies its move speed from then on.
        phase_speed: f64 = in_phase("Phase speed", 1.25),
        /// Multiplies its damage from then on.
        phase_damage: f64 = in_phase("Phase damage", 1.0),
        /// Multiplies how often it shoots, strikes and summons from then on.
        phase_rate: f64 = in_phase("Phase attack rate", 1.5),
    }
}

/// The width of the player's body, in tiles.
pub(super) const USUAL_SIZE: f64 = 0.64;
const _: () = assert!(USUAL_SIZE as f32 == 2.0 * BODY_RADIUS);

/// A whole row. Where a cell is a range, it has the low end.
pub(super) struct Columns {
    pub spawning: Spawning,
    pub arms: Arms,
    pub build: Build,
    pub summons: SummonCells,
    pub phase: PhaseCells,
}

impl Columns {
    pub fn read(source: &mut impl Source) -> Self {
        let group = |heading: &'static str| move || Scope::default().group(heading);
        let (spawning, _, arms) = (Spawning::read(source), Stats::read(source), Arms::read(source));
        source.within(|| if_it(Attack::Strikes, "Attack"), StrikeCells::read);
        Self {
            spawning,
            arms,
            build: source.within(group("Body and drops"), Build::read),
            summons: source.within(group("Summoning"), SummonCells::read),
            phase: source.within(group("Second phase"), PhaseCells::read),
        }
    }
}

/// The indices of the text columns.
pub(super) const TAGS: usize = 0;
pub(super) const DROPS: usize = 1;
pub(super) const SUMMONS: usize = 2;
/// What an enemy can drop, besides the designer's own objects.
pub const DROP_WORDS: &[&str] = &["health", "ammo", "chest", "power_up"];

const TEXTS: &[TextColumn] = &[
    TextColumn {
        key: "tags",
        label: "Tags",
        help: "Your own words, with commas between them, by which goals and placement rules can name it. The goal `kill_boss` asks for the tag `boss`.",
        shipped: &[],
        holds: TextKind::Names { words: &[super::BOSS_TAG], lists: &["tags"] },
    },
    TextColumn {
        key: "drops",
        label: "Drops",
        help: "What it leaves besides its gems: health, ammo, chest, power_up, or an object of your own.",
        shipped: &[],
        holds: TextKind::Names { words: DROP_WORDS, lists: &["objects"] },
    },
    TextColumn {
        key: "summons",
        label: "Summons",
        help: "The species that it summons while it sees the player. With several, each is as likely.",
        shipped: &[],
        holds: TextKind::Names { words: &[], lists: &["species"] },
    },
];

const SPECIES: [(&str, Icon); 4] =
    [("dive_bomber", Icon::Dart), ("dodger", Icon::Bat), ("shy_inquisitor", Icon::Eye), ("hitman", Icon::Hat)];

/// Each stat has a range for each of [`SPECIES`]. The paper describes the species, but these numbers are ours.
#[rustfmt::skip]
const STATS: [(&str, [[f64; 2]; 4]); 14] = [
    ("health",                 [[12.0, 18.0], [25.0, 35.0], [25.0, 35.0], [50.0, 70.0]]),
    ("flee_health",            [[0.0, 0.0],   [15.0, 25.0], [60.0, 80.0], [5.0, 15.0]]),
    ("reward",                 [[1.0, 2.0],   [2.0, 3.0],   [2.0, 3.0],   [4.0, 6.0]]),
    ("accuracy",               [[0.6, 0.8],   [0.65, 0.85], [0.85, 0.95], [0.8, 0.95]]),
    ("vision",                 [[7.0, 9.0],   [7.0, 9.0],   [10.0, 12.0], [8.0, 10.0]]),
    ("attack_distance",        [[2.0, 3.0],   [6.0, 7.0],   [9.0, 11.0],  [6.0, 8.0]]),
    ("approach_distance",      [[1.0, 1.5],   [3.5, 4.5],   [7.0, 8.0],   [2.5, 3.5]]),
    ("move_speed",             [[4.2, 5.0],   [2.6, 3.2],   [1.8, 2.4],   [2.2, 2.8]]),
    ("idle_cycle",             [[0.5, 1.0],   [1.0, 2.0],   [1.5, 2.5],   [1.0, 1.5]]),
    ("stand_still_preference", [[0.0, 0.1],   [0.25, 0.4],  [0.6, 0.8],   [0.0, 0.1]]),
    ("find_player_preference", [[0.3, 0.5],   [0.2, 0.4],   [0.7, 0.9],   [0.9, 1.0]]),
    ("attack_cycle",           [[0.5, 1.0],   [0.8, 1.6],   [1.0, 2.0],   [0.8, 1.5]]),
    ("strafe_preference",      [[0.0, 0.1],   [0.85, 1.0],  [0.05, 0.2],  [0.25, 0.4]]),
    ("strafe_strength",        [[0.1, 0.2],   [0.7, 0.85],  [0.3, 0.5],   [0.2, 0.4]]),
];

pub static TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
    let row = |(index, (name, icon)): (usize, (&'static str, Icon))| {
        let stats = STATS.iter().map(|(key, ranges)| (*key, Range::between(ranges[index][0], ranges[index][1])));
        (name, stats.chain([("icon", Range::only(icon.into()))]).collect())
    };
    Arc::new(TableSchema {
        key: "species".into(),
        label: "Species".into(),
        row_noun: "species".into(),
        help: "The enemies that a level can hold. Each enemy draws its stats from its species' ranges.".into(),
        rows: Rows::AtLeastOne,
        affects: Affects::Content { from_row: 0 },
        reserved: &[],
        columns: TableSchema::columns_of(|source| Columns::read(source)),
        texts: TEXTS,
        defaults: DefaultRow::all(SPECIES.into_iter().enumerate().map(row)),
    })
});

impl Stats {
    pub(crate) fn validate(&self) -> Result<(), Problem> {
        TABLE.validate_values(FIRST_STAT, &self.to_values())
    }
}
