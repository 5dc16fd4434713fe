//! The table of enemy species, and drawing an enemy from it.

use std::sync::{Arc, LazyLock};

use levelwright_core::{
    Affects, Declaration, DefaultRow, Icon, Key, Problem, Range, Row, Rows, Stream, Table, TableSchema, ToValues,
    is_same_name, parameters,
};
use serde::{Deserialize, Serialize};

use super::dungeon::{Enemy, Position};
use crate::gun_table::{self, GunRanges};

parameters! {
    struct Spawning {
        /// How it is drawn.
        icon: Icon = Declaration::choice("Icon", Icon::NAMES).at(Icon::Skull).constant(),
        /// How often it appears, against the other species. At 0 it never does.
        weight: f64 = Declaration::real("Spawn weight", 0, 1000).at(1).track_to(10).constant(),
    }
}

/// The columns of [`Spawning`] come before the stats.
const FIRST_STAT: usize = 2;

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

pub(crate) static TABLE: LazyLock<Arc<TableSchema>> = LazyLock::new(|| {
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
        columns: TableSchema::columns_of(|source| (Spawning::read(source), Stats::read(source))),
        texts: &[],
        defaults: DefaultRow::all(SPECIES.into_iter().enumerate().map(row)),
    })
});

impl Stats {
    pub(super) fn validate(&self) -> Result<(), Problem> {
        TABLE.validate_values(FIRST_STAT, &self.to_values())
    }
}

pub struct Species {
    name: Arc<str>,
    spawning: Spawning,
    row: Row,
    guns: GunRanges,
}

impl Species {
    fn new(row: Row, guns: &Table) -> Self {
        let (name, spawning) = (row.name.as_str().into(), Spawning::read(&mut row.values()));
        Self { name, spawning, guns: GunRanges::of_species(guns, &row.name), row }
    }

    /// The shipped species of that name, or else a plain one.
    pub fn shipped(name: &str) -> Self {
        Self::new(TABLE.new_row(name), &gun_table::TABLE.default_table())
    }

    pub fn spawn(&self, id: u32, at: Position, stream: Stream) -> Enemy {
        Enemy {
            id,
            species: self.name.clone(),
            at,
            icon: self.spawning.icon,
            properties: self.row.properties.clone(),
            stats: Stats::read(&mut self.row.draw(&TABLE, FIRST_STAT, stream.branch(const { Key::new("stats") }))),
            gun: Some(self.guns.draw(stream)),
            attributes: None,
            room: None,
        }
    }
}

/// The species table, ready to draw from.
pub struct Bestiary(Vec<Species>);

impl Bestiary {
    pub fn new(species: &Table, guns: &Table) -> Result<Self, Problem> {
        let species: Vec<Species> = species.rows.iter().map(|row| Species::new(row.clone(), guns)).collect();
        if species.iter().all(|species| species.spawning.weight == 0.0) {
            return Err(Problem::Invalid("no species can appear: give at least one a `weight` above 0".to_owned()));
        }
        Ok(Self(species))
    }

    /// Brings an enemy with a gun within its species' rows. Values that the rows still allow are kept.
    pub fn patch(&self, enemy: &mut Enemy) {
        let Some((species, gun)) =
            self.0.iter().find(|species| is_same_name(&species.name, &enemy.species)).zip(enemy.gun.as_mut())
        else {
            return;
        };
        let stream = Stream::new(enemy.id).nth(enemy.at.x.into()).nth(enemy.at.y.into());
        species.guns.patch(gun, stream);
        enemy.species = species.name.clone();
        enemy.stats =
            Stats::read(&mut species.row.hold(&TABLE, FIRST_STAT, enemy.stats.to_values(), stream).into_iter());
        (enemy.icon, enemy.properties) = (species.spawning.icon, enemy.properties.overlaid(&species.row.properties));
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|species| &*species.name)
    }

    pub fn samples(&self) -> impl Iterator<Item = Enemy> {
        self.0.iter().map(|species| species.spawn(0, Position::new(0, 0), Stream::new(0)))
    }

    pub fn can_appear(&self, species: usize) -> bool {
        self.0[species].spawning.weight > 0.0
    }

    pub fn spawn_of(&self, species: usize, at: Position, stream: Stream) -> Enemy {
        self.0[species].spawn(0, at, stream)
    }

    /// An enemy of a species that is picked by weight.
    pub fn spawn(&self, id: u32, at: Position, mut stream: Stream) -> Enemy {
        let picked = stream.weighted(self.0.iter().map(|species| species.spawning.weight));
        self.0[picked.unwrap_or_default()].spawn(id, at, stream)
    }
}
