//! A flow graph, as a designer writes it: which rooms a floor has, in what order, and behind which locks.

use std::collections::BTreeSet;

use levelwright_core::{NameVisitor, Problem, Reference, is_same_name};
use serde::{Deserialize, Deserializer, Serialize};

use super::roles::{FIGHT, Shape};
use crate::dungeon::{Bounds, is_default};

/// The plan of a floor. Every level that is built from it has exactly these rooms and links.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Graph {
    /// The rooms. The player starts in the one with the role `start`, or else in the first.
    pub rooms: Vec<Node>,
    /// The ways between them.
    #[serde(default)]
    pub links: Vec<Link>,
    /// What is known of the keys. One that is not listed is kept for good.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<KeyKind>,
}

/// A room of a [`Graph`], or a chain of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Node {
    /// Its name, which no other room of the graph has.
    #[serde(deserialize_with = "name_or_number")]
    pub id: String,
    /// A row of the table of roles.
    #[serde(default = "fight")]
    pub role: String,
    /// The number of rooms in its chain. Links enter the first, and leave the last, which also has the keys and the exit.
    #[cfg_attr(feature = "schemars", schemars(extend("default" = 1)))]
    #[serde(default = "Bounds::once", skip_serializing_if = "Bounds::is_once")]
    #[doc(hidden)]
    pub count: Bounds,
    /// The chance that a level has it, from 0 to 1.
    #[cfg_attr(feature = "schemars", schemars(extend("default" = 1)))]
    #[serde(default = "certain", skip_serializing_if = "is_certain")]
    pub chance: f64,
    /// The names of the keys that lie in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gives: Vec<String>,
    /// Whether it has the exit. If no room does, the furthest has it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exit: bool,
    /// The shape that it has, whatever its role says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub shape: Option<Shape>,
    /// The name of the piece that it is, whatever its role says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub piece: Option<String>,
    /// Where the editor shows it. This changes no level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub at: Option<[i16; 2]>,
}

/// A door or a corridor between two rooms of a [`Graph`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Link {
    /// The id of one room.
    #[serde(deserialize_with = "name_or_number")]
    pub from: String,
    /// The id of the other.
    #[serde(deserialize_with = "name_or_number")]
    pub to: String,
    /// The name of the key that opens it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lock: Option<String>,
    /// Whether it looks like wall until it is found.
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: bool,
    /// Whether it can be passed only from `from`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub one_way: bool,
}

/// A kind of key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct KeyKind {
    /// The name by which rooms give it and links ask for it.
    pub name: String,
    /// Whether each such key opens only one door.
    #[serde(default)]
    pub consumed: bool,
}

fn fight() -> String {
    FIGHT.to_owned()
}

fn certain() -> f64 {
    1.0
}

fn is_certain(chance: &f64) -> bool {
    *chance == 1.0
}

/// Graphs from other tools number their rooms.
fn name_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a room's id, as text or a whole number")]
    enum Id {
        Name(String),
        Number(i64),
    }
    Ok(match Id::deserialize(deserializer)? {
        Id::Name(name) => name,
        Id::Number(number) => number.to_string(),
    })
}

impl Node {
    #[doc(hidden)]
    pub fn new(id: &str, role: &str) -> Self {
        let (id, role, count) = (id.to_owned(), role.to_owned(), Bounds::once());
        Self { id, role, count, chance: 1.0, gives: Vec::new(), exit: false, shape: None, piece: None, at: None }
    }
}

impl Link {
    #[doc(hidden)]
    pub fn new(from: &str, to: &str) -> Self {
        Self { from: from.to_owned(), to: to.to_owned(), lock: None, secret: false, one_way: false }
    }
}

impl Graph {
    /// The most rooms that a level can have, after the counts are drawn.
    pub const MAX_ROOMS: usize = 200;
    /// The most kinds of key.
    pub const MAX_KEYS: usize = 16;
    /// The most keys, and the most locks that use one up. The searches have a bit for each.
    const MAX_LYING: usize = 64;
    /// No planar graph of [`Self::MAX_ROOMS`] rooms has more links.
    const MAX_LINKS: usize = 3 * Self::MAX_ROOMS;

    /// The index of the room with an id, in any letter case.
    pub fn find(&self, id: &str) -> Option<usize> {
        self.rooms.iter().position(|room| is_same_name(&room.id, id))
    }

    /// Whether a key of this name opens only one door.
    pub fn is_consumed(&self, key: &str) -> bool {
        self.keys.iter().any(|kind| kind.consumed && is_same_name(&kind.name, key))
    }

    /// The name of each key that a room gives or a link asks for, once.
    pub fn key_names(&self) -> Vec<&str> {
        let given = self.rooms.iter().flat_map(|room| &room.gives);
        let mut names: Vec<&str> = Vec::new();
        for name in given.chain(self.links.iter().flat_map(|link| &link.lock)) {
            names.extend((!names.iter().any(|known| is_same_name(known, name))).then_some(&**name));
        }
        names
    }

    #[doc(hidden)]
    pub fn set_consumed(&mut self, key: &str, consumed: bool) {
        self.keys.retain(|kind| !is_same_name(&kind.name, key));
        self.keys.extend(consumed.then(|| KeyKind { name: key.to_owned(), consumed }));
    }

    /// Refuses what cannot even be held in a recipe. Other faults only keep levels from being built.
    pub(crate) fn validate(&self) -> Result<(), Problem> {
        let given = self.rooms.iter().map(|room| room.gives.len()).sum();
        let limits = [("rooms", self.rooms.len(), Self::MAX_ROOMS), ("links", self.links.len(), Self::MAX_LINKS)];
        let limits = limits
            .into_iter()
            .chain([("keys", given, Self::MAX_LYING), ("entries in `keys`", self.keys.len(), Self::MAX_LYING)]);
        let small_locks = || self.links.iter().flat_map(|link| &link.lock).filter(|key| self.is_consumed(key)).count();
        let kinds = std::iter::once_with(|| ("kinds of key", self.key_names().len(), Self::MAX_KEYS));
        let kinds = kinds.chain(std::iter::once_with(|| ("locks that use up a key", small_locks(), Self::MAX_LYING)));
        if let Some((noun, count, limit)) = limits.chain(kinds).find(|(_, count, limit)| count > limit) {
            return Err(Problem::Invalid(format!("the graph has {count} {noun}, past the limit of {limit}")));
        }
        let mut ids = BTreeSet::new();
        for Node { id, count, chance, gives, .. } in &self.rooms {
            let fault = if id.trim().is_empty() || id.contains(char::is_control) || id.contains(['#', '=']) {
                "needs an id on one line, without `#` or `=`".to_owned()
            } else if !ids.insert(id.trim().to_lowercase()) {
                return Err(Problem::duplicate("room", id.clone()));
            } else if count.least > count.most {
                "has a reversed `count`".to_owned()
            } else if count.most as usize > Self::MAX_ROOMS {
                format!("has a `count` past the limit of {} rooms", Self::MAX_ROOMS)
            } else if !(0.0..=1.0).contains(chance) {
                format!("has a `chance` of {chance}, where a number from 0 to 1 is needed")
            } else if gives.iter().any(|key| key.trim().is_empty()) {
                "gives a key with no name".to_owned()
            } else {
                continue;
            };
            return Err(Problem::Invalid(format!("the room `{id}` {fault}")));
        }
        Ok(())
    }

    pub(crate) fn visit_names(&mut self, visitor: &mut NameVisitor, of_roles: Reference) {
        let of_room = Reference::optional(&["rooms"]);
        for room in &mut self.rooms {
            visitor.visit(of_room, &mut room.id);
            visitor.visit(of_roles, &mut room.role);
            room.piece.iter_mut().for_each(|piece| visitor.visit(Reference::optional(&["pieces"]), piece));
        }
        self.links.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]).for_each(|id| visitor.visit(of_room, id));
    }
}
