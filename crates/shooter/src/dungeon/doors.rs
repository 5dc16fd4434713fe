//! The doors and the rooms of a dungeon that was built from a graph, and all that follows from them.

use super::flood_fill::FloodFill;
use std::borrow::Cow;
use std::collections::BTreeSet;

use levelwright_core::is_same_name;
use serde::{Deserialize, Serialize};

use super::content::is_default;
use super::maze::{Maze, Passage, Pickup};
use super::{Dungeon, Goal, Position, Rooms, Tile, Tiles};

/// A door tile of a level that was built from a graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Door {
    /// The tile that the door stands on.
    pub at: Position,
    /// The index of its link in the graph. The links within chains are numbered after the graph's own.
    pub link: u32,
    /// The name of the key that opens it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lock: Option<String>,
    /// Whether it looks like wall until it is found.
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: bool,
    /// The id of the room from which alone it opens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub one_way_from: Option<u32>,
}

impl Door {
    pub(crate) fn plain(at: Position, link: u32) -> Self {
        Self { at, link, lock: None, secret: false, one_way_from: None }
    }
}

/// A door that is locked, secret or one-way, with its names looked up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gate {
    pub at: Position,
    /// The index of its key among [`Gates::keys`].
    pub lock: Option<usize>,
    pub is_secret: bool,
    /// The tile from which alone it opens.
    pub from: Option<Position>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gates {
    pub gates: Vec<Gate>,
    /// The name of each kind of key, and whether it is consumed.
    pub keys: Vec<(String, bool)>,
    /// The tile and the kind of each key that lies about.
    pub lying: Vec<(Position, usize)>,
}

impl Dungeon {
    /// For each region of floor, the index of its room in [`Self::rooms`]. A corridor has none.
    #[doc(hidden)]
    pub fn listed_rooms(&self, regions: &Rooms) -> Vec<Option<usize>> {
        let mut listed = vec![None; regions.count()];
        for (index, room) in self.rooms.iter().enumerate().rev() {
            room.at.and_then(|at| regions.at(at)).into_iter().for_each(|region| listed[region] = Some(index));
        }
        listed
    }

    /// Whether it was built from a graph, and so has corridors that are no rooms.
    pub fn is_planned(&self) -> bool {
        self.rooms.iter().any(|room| room.at.is_some())
    }

    /// The name of each kind of key, in the order that gives each its colour.
    #[doc(hidden)]
    pub fn key_names(&self) -> Vec<&str> {
        let mut names = self.graph.as_ref().map(|graph| graph.key_names()).unwrap_or_default();
        let others =
            self.objects.iter().flat_map(|object| &object.key).chain(self.doors.iter().flat_map(|door| &door.lock));
        for name in others {
            names.extend((!names.iter().any(|known| is_same_name(known, name))).then_some(&**name));
        }
        names
    }

    #[doc(hidden)]
    pub fn gates(&self) -> Gates {
        if self.doors.is_empty() {
            return Gates::default();
        }
        let (names, regions) = (self.key_names(), Rooms::of(&self.tiles));
        let kind = |name: &str| names.iter().position(|known| is_same_name(known, name));
        let gate = |door: &Door| {
            let room =
                self.rooms.iter().find(|room| Some(room.id) == door.one_way_from).and_then(|room| regions.at(room.at?));
            let from = door.at.neighbours().into_iter().find(|&next| room.is_some() && regions.at(next) == room);
            let gate = Gate { at: door.at, lock: door.lock.as_deref().and_then(kind), is_secret: door.secret, from };
            (self.tiles.get(door.at) == Tile::Door && (gate.lock.is_some() || gate.is_secret || from.is_some()))
                .then_some(gate)
        };
        let is_consumed = |name: &str| self.graph.as_ref().is_some_and(|graph| graph.is_consumed(name));
        Gates {
            gates: self.doors.iter().filter_map(gate).collect(),
            keys: names.iter().map(|&name| (name.to_owned(), is_consumed(name))).collect(),
            lying: self.objects.iter().filter_map(|object| Some((object.at, kind(object.key.as_ref()?)?))).collect(),
        }
    }

    /// Returns the tiles as they look while these doors are unfound: each is wall, and what only they lead to is not there.
    #[doc(hidden)]
    pub fn tiles_before(&self, secrets: &[Position]) -> Cow<'_, Tiles> {
        if secrets.is_empty() {
            return Cow::Borrowed(&self.tiles);
        }
        let mut tiles = self.tiles.clone();
        secrets.iter().for_each(|&at| tiles.set(at, Tile::Wall));
        tiles.walkable = FloodFill::new(&tiles.walkable, self.entrance).spread_fully().reached();
        tiles.doors = tiles.doors.and(&tiles.walkable);
        tiles.close_walls();
        Cow::Owned(tiles)
    }

    /// Returns the regions of floor as a maze, or `None` if the entrance is on none.
    fn maze(&self, regions: &Rooms) -> Option<Maze> {
        let Gates { gates, keys, lying } = self.gates();
        let passage = |at: Position| {
            let (gate, mut sides) = (gates.iter().find(|gate| gate.at == at), self.tiles.sides_of_door(at));
            if gate.is_some_and(|gate| gate.from == Some(sides[1])) {
                sides.reverse();
            }
            let plain = Passage::open([regions.at(sides[0])?, regions.at(sides[1])?]);
            Some(gate.map_or(plain, |gate| Passage {
                lock: gate.lock,
                is_secret: gate.is_secret,
                is_one_way: gate.from.is_some(),
                ..plain
            }))
        };
        let passages: Vec<Passage> = self.tiles.doors.positions().filter_map(passage).collect();
        let listed = self.listed_rooms(regions);
        let name = |region: usize| self.rooms[listed[region]?].name();
        let names = (0..regions.count()).map(|region| {
            let beside = passages.iter().filter(|passage| passage.ends.contains(&region));
            let rooms = || Vec::from_iter(beside.filter_map(|passage| name(passage.other_end(region))));
            name(region).unwrap_or_else(|| format!("the corridor by {}", rooms().join(" and ")))
        });
        let lying = lying.into_iter().filter_map(|(at, key)| Some((regions.at(at)?, key))).collect();
        Some(Maze { names: names.collect(), start: regions.at(self.entrance)?, passages, keys, lying })
    }

    fn quarry_regions(&self, regions: &Rooms) -> Vec<usize> {
        let is_quarry = |enemy: &&super::Enemy| {
            self.rules.goal == Goal::KillAll || self.tag_to_kill().is_some_and(|tag| enemy.traits().has_tag(tag))
        };
        let found: BTreeSet<usize> =
            self.enemies.iter().filter(is_quarry).filter_map(|enemy| regions.at(enemy.at)).collect();
        found.into_iter().collect()
    }

    /// Says how a player can lose the way to an enemy that the goal asks for.
    pub(crate) fn quarry_out_of_reach(&self) -> Option<String> {
        let regions = (self.rules.goal != Goal::Exit).then(|| Rooms::of(&self.tiles))?;
        let flaw = self.maze(&regions)?.stranding(&self.quarry_regions(&regions), Pickup::Certain)?;
        Some(format!(
            "the goal `{}` needs every such enemy to stay within reach, so add a way back or pick another goal: {}",
            self.rules.goal, flaw.sentence
        ))
    }

    /// Says how the keys and the doors, as they now stand on the tiles, can keep a player from winning.
    pub(super) fn stranding(&self) -> Option<String> {
        let regions = (!self.doors.is_empty()).then(|| Rooms::of(&self.tiles))?;
        let maze = self.maze(&regions)?;
        let flaw = maze.unreachable().or_else(|| maze.stranding(&[regions.at(self.exit)?], Pickup::Certain));
        flaw.map(|flaw| flaw.sentence).or_else(|| self.quarry_out_of_reach())
    }

    /// Says where painting has joined what the graph keeps apart.
    pub(crate) fn strays_from_graph(&self) -> Option<String> {
        let regions = Rooms::of(&self.tiles);
        let listed = self.listed_rooms(&regions);
        let merged = self.rooms.iter().enumerate().find_map(|(index, room)| {
            let first = listed[regions.at(room.at?)?].filter(|&first| first != index)?;
            Some(format!("no door parts `{}` from `{}`, as the graph has it", self.rooms[first].name()?, room.name()?))
        });
        let unlisted =
            self.tiles.doors.positions().find(|&at| self.is_planned() && self.doors.iter().all(|door| door.at != at));
        let unlisted = unlisted.map(|at| format!("the door at [{}, {}] is no link of the graph", at.x, at.y));
        merged.or(unlisted).or_else(|| self.spoilt_link(&regions, &listed))
    }

    /// Finds a link of the graph that the tiles no longer have as it was drawn.
    fn spoilt_link(&self, regions: &Rooms, listed: &[Option<usize>]) -> Option<String> {
        let (graph, gates) = (self.graph.as_ref()?, self.gates().gates);
        // Where a room is absent, a link that it would repeat is left out.
        let is_whole = graph.rooms.iter().all(|node| self.room_named(&node.id).is_some());
        graph.links.iter().enumerate().find_map(|(index, link)| {
            let doors = Vec::from_iter(self.doors.iter().filter(|door| door.link as usize == index));
            let sides = doors.iter().flat_map(|door| self.tiles.sides_of_door(door.at));
            let rooms: BTreeSet<usize> = sides.filter_map(|side| listed[regions.at(side)?]).collect();
            let has = |is_so: fn(&Gate) -> bool| {
                gates.iter().any(|gate| is_so(gate) && doors.iter().any(|door| door.at == gate.at))
            };
            let lost = match () {
                () if doors.is_empty() && !is_whole => return None,
                () if rooms.len() != 2 => "a door",
                () if link.lock.is_some() && !has(|gate| gate.lock.is_some()) => "its lock",
                () if link.secret && !has(|gate| gate.is_secret) => "its secret",
                () if link.one_way && !has(|gate| gate.from.is_some()) => "its one-way door",
                () => return None,
            };
            Some(format!("the link from `{}` to `{}` has lost {lost}", link.from, link.to))
        })
    }

    /// Works out each room's tiles, depth and threat, and the route. A door or a room that is painted over is dropped.
    #[doc(hidden)]
    #[must_use]
    pub fn with_rooms_listed(mut self) -> Self {
        let regions = Rooms::of(&self.tiles);
        self.doors.retain(|door| self.tiles.get(door.at) == Tile::Door);
        self.rooms.retain_mut(|room| {
            room.at = room.at.into_iter().chain(std::mem::take(&mut room.tiles)).find(|&at| regions.at(at).is_some());
            room.at.is_some()
        });
        let listed = self.listed_rooms(&regions);
        for (at, _) in self.tiles.iter().filter(|&(_, tile)| tile == Tile::Floor) {
            regions
                .at(at)
                .and_then(|region| listed[region])
                .into_iter()
                .for_each(|room| self.rooms[room].tiles.push(at));
        }
        let depths = self.maze(&regions).map(|maze| maze.depths_counting(|region| listed[region].is_some()));
        for room in &mut self.rooms {
            room.depth = Some(depths.as_ref().and_then(|depths| depths[regions.at(room.at?)?]).unwrap_or(0));
        }
        let along = self.winning_walk().tiles.into_iter().filter_map(|at| listed[regions.at(at)?]);
        self.route = along.map(|room| self.rooms[room].id).collect();
        self.route.dedup();
        self.with_threats()
    }

    /// Tells each enemy its room, and each room its threat.
    pub(crate) fn with_threats(mut self) -> Self {
        let regions = Rooms::of(&self.tiles);
        let listed = self.listed_rooms(&regions);
        self.rooms.iter_mut().for_each(|room| room.threat = 0.0);
        for enemy in &mut self.enemies {
            let room = regions.at(enemy.at).and_then(|region| listed[region]).map(|room| &mut self.rooms[room]);
            enemy.room = room.as_ref().map(|room| room.id);
            room.into_iter().for_each(|room| room.threat = (1000.0 * (room.threat + enemy.threat())).round() / 1000.0);
        }
        self
    }
}
