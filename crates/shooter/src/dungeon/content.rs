//! A built dungeon, as a game loads it.

use std::cell::LazyCell;
use std::sync::Arc;

use levelwright_core::{Colour, Icon, Properties, Stream};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Door, Effect, Goal, PlayRules, Position, Seal, Tiles};
use crate::flow::{Graph, room_name};
use crate::gun::Gun;
use crate::melee::Attributes;
use crate::species::{BOSS_TAG, Species, Stats, Strike, Traits};

/// A grid of tiles with everything that stands on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Dungeon {
    /// The grid of floor, walls and doors.
    pub tiles: Tiles,
    /// Where the player starts.
    pub entrance: Position,
    /// Where the player wins.
    pub exit: Position,
    /// The objects, such as obstacles, chests, packs and nests.
    pub objects: Vec<Object>,
    /// The enemies that are there at the start.
    pub enemies: Vec<Enemy>,
    /// The factor on the enemies' health, speed and damage, and on the price of chests.
    #[serde(default = "plain_difficulty")]
    pub difficulty: f64,
    /// How the dungeon is won, and how its enemies move.
    #[serde(default, skip_serializing_if = "PlayRules::is_default")]
    pub rules: PlayRules,
    /// Where the recipe put the designer's pieces. Their contents are also in `tiles`, `objects` and `enemies`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<PlacedPiece>,
    /// The regions of floor between doors. Only the kinds `rooms` and `flow` list them, and `flow` leaves out its corridors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rooms: Vec<Room>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) layout: Option<LayoutFigures>,
    /// The tag of the enemies that must be killed, if the goal is `kill_tagged`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal_tag: Option<String>,
    /// Which rooms keep their doors shut until they are cleared.
    #[serde(default, skip_serializing_if = "Seal::is_none")]
    pub seal: Seal,
    /// The door tiles of a level of the kind `flow`, with their locks and secrets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doors: Vec<Door>,
    /// In the kind `flow`, the ids of the rooms along a shortest walk to the exit, by way of the keys that it needs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub route: Vec<u32>,
    /// The graph that a level of the kind `flow` was built from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub graph: Option<Graph>,
    /// The custom properties of the map that the level was imported from.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

impl Dungeon {
    /// Makes a dungeon with no objects or enemies.
    #[doc(hidden)]
    pub fn bare(tiles: Tiles, entrance: Position, exit: Position) -> Self {
        Self {
            tiles,
            entrance,
            exit,
            objects: Vec::new(),
            enemies: Vec::new(),
            difficulty: plain_difficulty(),
            rules: PlayRules::default(),
            pieces: Vec::new(),
            rooms: Vec::new(),
            layout: None,
            goal_tag: None,
            seal: Seal::None,
            doors: Vec::new(),
            route: Vec::new(),
            graph: None,
            properties: Properties::default(),
        }
    }

    /// The tiles of the objects and the enemies that a placement rule put down.
    #[doc(hidden)]
    pub fn placed_by(&self, rule: &str) -> impl Iterator<Item = Position> {
        let objects = self.objects.iter().map(|object| (&object.rule, object.at));
        let things = objects.chain(self.enemies.iter().map(|enemy| (&enemy.rule, enemy.at)));
        things.filter(move |(own, _)| own.as_deref() == Some(rule)).map(|(_, at)| at)
    }

    /// The tag of the enemies whose deaths win the level, if its goal is `kill_boss` or `kill_tagged`.
    pub fn tag_to_kill(&self) -> Option<&str> {
        match self.rules.goal {
            Goal::KillBoss => Some(BOSS_TAG),
            Goal::KillTagged => Some(self.goal_tag.as_deref().unwrap_or_default()),
            Goal::Exit | Goal::KillAll => None,
        }
    }
}

/// A room, and the threat of the enemies that start in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Room {
    /// The room's number, from 1. It follows the graph, or else the reading order of the rooms' first tiles.
    pub id: u32,
    /// The sum of the threats of the room's enemies.
    #[serde(default)]
    pub threat: f64,
    /// The threat that the room should have. The entrance's room has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub threshold: Option<f64>,
    /// The id of the graph's room that it stands for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// Its place in that room's chain, from 1.
    #[cfg_attr(feature = "schemars", schemars(extend("default" = 1)))]
    #[serde(default = "first", skip_serializing_if = "is_first")]
    pub nth: u32,
    /// The name of its row in the table of roles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// The fewest links from the start, with every door open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// A floor tile near its middle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Position>,
    /// Whether its role shuts its doors until the enemies in it are dead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seals: bool,
    /// The designer's custom properties of its role.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
    /// The room's floor tiles, in reading order.
    #[serde(default)]
    pub tiles: Vec<Position>,
}

impl Room {
    pub(crate) fn plain(id: u32, threshold: Option<f64>) -> Self {
        let (node, role, depth, at, seals, properties, tiles) = Default::default();
        Self { id, threat: 0.0, threshold, node, nth: 1, role, depth, at, seals, properties, tiles }
    }

    pub(crate) fn planned(id: u32, node: &str, nth: u32, role: &str, at: Position) -> Self {
        Self { node: Some(node.to_owned()), nth, role: Some(role.to_owned()), at: Some(at), ..Self::plain(id, None) }
    }

    /// Its node's id, and after a `#` its place in the chain unless that is the first.
    pub fn name(&self) -> Option<String> {
        Some(room_name(self.node.as_ref()?, self.nth))
    }
}

pub(crate) fn first() -> u32 {
    1
}

pub(crate) fn is_first(nth: &u32) -> bool {
    *nth == 1
}

/// The figures that an evolved layout is judged by. They depend on its cells and weights, not only on its tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct LayoutFigures {
    pub fitness: f64,
    /// The longest of the shortest paths between two rooms, in cells.
    pub diameter: f64,
    pub mean_degree: f64,
    pub narrow_cells: u32,
    pub tiny_rooms: u32,
    /// The mean distance between the centres of linked rooms, in cells.
    pub corridor_length: f64,
}

/// A copy of a piece, such as a shop or a boss room, and the box round it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PlacedPiece {
    /// The piece's name.
    pub name: String,
    /// The top left tile of the box.
    pub at: Position,
    /// The width of the box, in tiles.
    pub width: u16,
    /// The height of the box, in tiles.
    pub height: u16,
    /// The quarter turns clockwise that this copy was given, after any mirroring.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turns: u8,
    /// Whether this copy was mirrored from left to right.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mirrored: bool,
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is_one(factor: &f64) -> bool {
    *factor == 1.0
}

fn plain_difficulty() -> f64 {
    1.0
}

/// A thing that stands on a floor tile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Object {
    /// An id that is unique among the level's objects and enemies. Editing others never changes it.
    #[serde(default)]
    pub id: u32,
    /// The kind of object.
    pub kind: ObjectKind,
    /// The tile that the object stands on.
    pub at: Position,
    /// The object's icon, which only the designer's own kinds have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub icon: Option<Icon>,
    /// The designer's custom properties.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
    /// The colour in which it is drawn.
    #[serde(default, skip_serializing_if = "Colour::is_usual")]
    pub colour: Colour,
    /// What it does to the player, if it is one of the designer's own kinds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
    /// The name of the placement rule that put it here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<Arc<str>>,
    /// The name of the key that it is. Its kind is then `key`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

impl Object {
    pub(crate) fn key_at(name: &str, at: Position) -> Self {
        Self { key: Some(name.to_owned()), ..Self::plain(ObjectKind::Own("key".into()), at) }
    }

    /// Whether it can harm the player, and so stays out of the safe start.
    pub(super) fn is_danger(&self) -> bool {
        self.kind == ObjectKind::Nest || self.effect.is_some_and(|effect| effect.is_trap())
    }

    /// Makes an object that has no id yet.
    #[doc(hidden)]
    pub fn plain(kind: ObjectKind, at: Position) -> Self {
        Self {
            id: 0,
            kind,
            at,
            icon: None,
            properties: Properties::default(),
            colour: Colour::Usual,
            effect: None,
            key: None,
            rule: None,
        }
    }
}

/// An enemy and where it starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(from = "WrittenEnemy")]
#[non_exhaustive]
pub struct Enemy {
    /// An id that is unique among the level's objects and enemies. Editing others never changes it.
    pub id: u32,
    /// The name of the enemy's row in the species table or the enemy pool.
    pub species: Arc<str>,
    /// The tile that the enemy starts on.
    pub at: Position,
    #[doc(hidden)]
    pub icon: Icon,
    /// The designer's custom properties.
    #[serde(skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
    /// The enemy's stats, drawn from its species' ranges or computed from its `attributes`.
    pub stats: Stats,
    /// The enemy's gun, if it shoots.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gun: Option<Gun>,
    /// The attributes of an enemy from the pool, which has no gun and strikes at arm's length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attributes: Option<Attributes>,
    /// The id of the room that the enemy starts in, in a level that lists its rooms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<u32>,
    /// The enemy's blow, if its species strikes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strike: Option<Strike>,
    /// What its species has besides stats and weapons, unless that is nothing. [`Enemy::traits`] gives it either way.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub traits: Option<Arc<Traits>>,
    /// The factor on its health and damage that its placement rule gave it for its depth.
    #[cfg_attr(feature = "schemars", schemars(extend("default" = 1)))]
    #[serde(skip_serializing_if = "is_one")]
    pub strength: f64,
    /// The name of the placement rule that put it here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Arc<str>>,
}

impl Enemy {
    /// A budget pays at least this for an enemy, so that a harmless one does not fill the room.
    pub(crate) const LEAST_THREAT: f64 = 0.1;

    /// Its size, colour, tags, drops, summons and second phase.
    pub fn traits(&self) -> &Traits {
        static PLAIN: Traits = Traits::PLAIN;
        self.traits.as_deref().unwrap_or(&PLAIN)
    }

    /// Its health times its damage a second, with its strength, divided by 1,000. Budgets of threat count in this unit.
    pub fn threat(&self) -> f64 {
        self.health_times_damage() / 1000.0
    }

    /// The tiles from its centre to the player's within which its blow lands, if its species strikes.
    pub fn strike_range(&self) -> Option<f64> {
        Some(self.traits().size / 2.0 + self.strike?.reach)
    }

    pub(crate) fn health_times_damage(&self) -> f64 {
        self.stats.health * self.damage_per_second() * self.strength * self.strength
    }

    #[doc(hidden)]
    pub fn moved_to(&self, at: Position) -> Self {
        Self { at, ..self.clone() }
    }

    /// The damage a second if nothing misses, before the dungeon's difficulty scales it.
    pub(crate) fn damage_per_second(&self) -> f64 {
        let shots = |gun: &Gun| {
            let aiming = f64::from(gun.magazine) * self.traits().shot_wind_up;
            gun.damage * gun.bullets_per_second() * (gun.cycle_seconds() / (gun.cycle_seconds() + aiming))
        };
        self.gun.as_ref().map_or(0.0, shots)
            + self.attributes.map_or(0.0, |attributes| attributes.blow() / attributes.seconds_per_blow())
            + self.strike.map_or(0.0, |strike| strike.damage / (strike.wind_up + strike.delay))
    }
}

/// A hand-written enemy needs only a species and a position. The shipped tables give the rest.
#[derive(Deserialize)]
#[serde(rename = "Enemy", deny_unknown_fields)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
struct WrittenEnemy {
    #[serde(default)]
    id: u32,
    species: String,
    at: Position,
    icon: Option<Icon>,
    #[serde(default)]
    properties: Properties,
    stats: Option<Stats>,
    gun: Option<Gun>,
    attributes: Option<Attributes>,
    room: Option<u32>,
    strike: Option<Strike>,
    traits: Option<Traits>,
    strength: Option<f64>,
    rule: Option<String>,
}

impl From<WrittenEnemy> for Enemy {
    fn from(written: WrittenEnemy) -> Self {
        let WrittenEnemy {
            id,
            species,
            at,
            icon,
            properties,
            stats,
            gun,
            attributes,
            room,
            strike,
            traits,
            strength,
            rule,
        } = written;
        let shipped = LazyCell::new(|| Species::shipped(&species).spawn(id, at, Stream::new(0)));
        Self {
            id,
            species: species.as_str().into(),
            at,
            icon: icon.unwrap_or_else(|| shipped.icon),
            properties,
            stats: stats.or(attributes.map(|attributes| attributes.stats())).unwrap_or_else(|| shipped.stats),
            gun: gun.or_else(|| (attributes.is_none() && strike.is_none()).then(|| shipped.gun.clone())?),
            attributes,
            room,
            strike,
            traits: traits.map(Arc::new),
            strength: strength.unwrap_or(1.0),
            rule: rule.map(Arc::from),
        }
    }
}

/// What an [`Object`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ObjectKind {
    /// Cover that can be shot away. It may block a way.
    Obstacle,
    /// A chest that gives an upgrade. One that the generator placed never blocks a way.
    Chest,
    /// A health pack.
    Health,
    /// An ammo pack.
    Ammo,
    /// A nest, which spawns enemies until it is destroyed.
    Nest,
    /// One of the designer's own kinds, by name.
    Own(Arc<str>),
}

impl ObjectKind {
    #[doc(hidden)]
    pub const BUILT_IN: [Self; 5] = [Self::Obstacle, Self::Chest, Self::Health, Self::Ammo, Self::Nest];
    pub(super) const BUILT_IN_NAMES: &'static [&'static str] = &["obstacle", "chest", "health", "ammo", "nest"];

    /// The name of this kind in files.
    pub fn name(&self) -> &str {
        Self::BUILT_IN_NAMES[match self {
            Self::Obstacle => 0,
            Self::Chest => 1,
            Self::Health => 2,
            Self::Ammo => 3,
            Self::Nest => 4,
            Self::Own(name) => return name,
        }]
    }
}

impl Serialize for ObjectKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for ObjectKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let built_in = Self::BUILT_IN.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(&name));
        Ok(built_in.unwrap_or_else(|| Self::Own(name.into())))
    }
}

#[cfg(feature = "schemars")]
levelwright_core::written_as!(ObjectKind: "ObjectKind" = |_| {"type": "string", "examples": ObjectKind::BUILT_IN});
