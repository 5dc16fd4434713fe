//! Checks a level against its graph, from the tiles and the level's JSON alone. It shares no code with the generator.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use serde_json::Value;

type Tile = (i64, i64);

pub struct Floor<'a> {
    content: &'a Value,
    rows: Vec<&'a [u8]>,
    /// The number of the region that each floor tile is in.
    regions: HashMap<Tile, usize>,
    /// The listed room of each region that is one.
    rooms: BTreeMap<usize, &'a Value>,
    doors: Vec<Door<'a>>,
}

struct Door<'a> {
    fields: &'a Value,
    at: Tile,
    sides: [usize; 2],
}

/// A region or a tile, the keys taken, and the doors opened for good.
type State<P> = (P, BTreeSet<usize>, BTreeSet<usize>);

fn tile(at: &Value) -> Tile {
    (at[0].as_i64().unwrap(), at[1].as_i64().unwrap())
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn beside((x, y): Tile) -> [Tile; 4] {
    [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
}

impl<'a> Floor<'a> {
    /// Asserts that every door has floor on two sides and wall on the others, and that no two regions touch.
    pub fn of(content: &'a Value) -> Self {
        let rows = list(&content["tiles"]).iter().map(|row| row.as_str().unwrap().as_bytes()).collect();
        let mut floor = Self { content, rows, regions: HashMap::new(), rooms: BTreeMap::new(), doors: Vec::new() };
        let all = |floor: &Self, symbol: u8| -> Vec<Tile> {
            let tiles = (0..).zip(&floor.rows).flat_map(|(y, row)| (0..).zip(*row).map(move |(x, &own)| ((x, y), own)));
            tiles.filter(|&(_, own)| own == symbol).map(|(at, _)| at).collect()
        };
        for (number, first) in all(&floor, b'.').into_iter().enumerate() {
            let mut pending = vec![first];
            while let Some(at) = pending.pop() {
                if floor.symbol(at) == b'.' && !floor.regions.contains_key(&at) {
                    floor.regions.insert(at, number);
                    pending.extend(beside(at));
                }
            }
        }
        for (&(x, y), region) in &floor.regions {
            for near in (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (x + dx, y + dy))) {
                assert!(floor.symbol(near) != b' ', "a wall is missing at {near:?}");
                assert!(floor.regions.get(&near).is_none_or(|other| other == region), "floors touch at {near:?}");
            }
        }
        floor.rooms = list(&content["rooms"]).iter().map(|room| (floor.regions[&tile(&room["at"])], room)).collect();
        assert_eq!(floor.rooms.len(), list(&content["rooms"]).len(), "two rooms are one");
        for at in all(&floor, b'+') {
            let symbols = beside(at).map(|next| floor.symbol(next));
            assert!([b"..##", b"##.."].contains(&&symbols), "the door at {at:?} has {symbols:?}");
            let sides = Vec::from_iter(beside(at).iter().filter_map(|next| floor.regions.get(next).copied()));
            let fields = list(&content["doors"]).iter().find(|door| tile(&door["at"]) == at).expect("a door is listed");
            floor.doors.push(Door { fields, at, sides: [sides[0], sides[1]] });
        }
        assert_eq!(floor.doors.len(), list(&content["doors"]).len());
        floor
    }

    fn symbol(&self, (x, y): Tile) -> u8 {
        self.rows.get(y as usize).and_then(|row| row.get(x as usize)).copied().unwrap_or(b' ')
    }

    /// Names a room by its node and its place in the chain.
    fn name(&self, region: usize) -> Option<(String, u64)> {
        self.rooms
            .get(&region)
            .map(|room| (room["node"].as_str().unwrap().to_owned(), room["nth"].as_u64().unwrap_or(1)))
    }

    /// Asserts that the rooms and the ways between them are exactly the graph's. An absent room must be a dead end.
    pub fn assert_follows(&self, graph: &Value) {
        let corridors: BTreeSet<usize> =
            self.regions.values().copied().filter(|region| !self.rooms.contains_key(region)).collect();
        let mut ways: Vec<Vec<&Door>> = corridors
            .iter()
            .map(|corridor| self.doors.iter().filter(|door| door.sides.contains(corridor)).collect())
            .collect();
        assert!(ways.iter().all(|doors| doors.len() == 2), "a corridor forks or ends");
        ways.extend(
            self.doors
                .iter()
                .filter(|door| door.sides.iter().all(|side| !corridors.contains(side)))
                .map(|door| vec![door]),
        );

        let count = |node: &Value| self.rooms.values().filter(|room| room["node"] == *node).count() as u64;
        let end = |node: &Value, nth| (node.as_str().unwrap().to_owned(), nth);
        let (mut wanted, mut listed) = (BTreeMap::new(), 0);
        for node in list(&graph["rooms"]) {
            let (own, ends) = (
                count(&node["id"]),
                [0, 1].map(|end| node["count"][end].as_u64().or(node["count"].as_u64()).unwrap_or(1)),
            );
            assert!(
                (ends[0]..=ends[1]).contains(&own) || own == 0 && node["chance"].is_number(),
                "{node} has {own} rooms"
            );
            wanted
                .extend((1..own).map(|nth| (BTreeSet::from([end(&node["id"], nth), end(&node["id"], nth + 1)]), None)));
            listed += own;
        }
        assert_eq!(listed as usize, self.rooms.len());
        for (index, link) in
            list(&graph["links"]).iter().enumerate().filter(|(_, link)| count(&link["from"]) * count(&link["to"]) > 0)
        {
            wanted.insert(
                BTreeSet::from([end(&link["from"], count(&link["from"])), end(&link["to"], 1)]),
                Some((index, link)),
            );
        }
        for doors in ways {
            let ends: BTreeSet<_> =
                doors.iter().flat_map(|door| door.sides).filter_map(|side| self.name(side)).collect();
            let link = wanted.remove(&ends).unwrap_or_else(|| panic!("the graph does not join {ends:?}"));
            let all = |key: &str| Vec::from_iter(doors.iter().filter_map(|door| door.fields.get(key)));
            let (index, link) = link.unwrap_or((usize::MAX, &Value::Null));
            assert!(index == usize::MAX || all("link").iter().all(|own| **own == index));
            assert_eq!(
                [all("lock"), all("secret")],
                [&link["lock"], &link["secret"]].map(|own| Vec::from_iter(Some(own).filter(|own| !own.is_null())))
            );
            let from =
                self.rooms.values().filter(|room| all("one_way_from").contains(&&room["id"])).map(|room| &room["node"]);
            assert_eq!(Vec::from_iter(from), Vec::from_iter((link["one_way"] == true).then_some(&link["from"])));
        }
        assert!(wanted.is_empty(), "the level lacks {wanted:?}");
        let keys =
            Vec::from_iter(self.keys().map(|key| (&self.rooms[&self.regions[&tile(&key["at"])]]["node"], &key["key"])));
        let given = list(&graph["rooms"])
            .iter()
            .flat_map(|node| list(&node["gives"]).iter().map(move |key| (&node["id"], key)));
        assert_eq!(keys, Vec::from_iter(given.filter(|(node, _)| count(node) > 0)));
    }

    fn keys(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        list(&self.content["objects"]).iter().filter(|object| object["kind"] == "key")
    }

    /// Returns the doors that are open for good once a player has come through one from a region, if they can.
    fn pass(
        &self,
        index: usize,
        from: usize,
        taken: &BTreeSet<usize>,
        opened: &BTreeSet<usize>,
    ) -> Option<BTreeSet<usize>> {
        let (fields, mut opened) = (self.doors[index].fields, opened.clone());
        let is_wrong_way =
            fields.get("one_way_from").is_some_and(|id| self.rooms.get(&from).is_none_or(|room| room["id"] != *id));
        let is_consumed = list(&self.content["graph"]["keys"])
            .iter()
            .any(|key| key["name"] == fields["lock"] && key["consumed"] == true);
        let held =
            self.keys().enumerate().filter(|(key, own)| taken.contains(key) && own["key"] == fields["lock"]).count();
        let spent =
            opened.iter().filter(|&&door| is_consumed && self.doors[door].fields["lock"] == fields["lock"]).count();
        let can_open = opened.contains(&index) || fields["lock"].is_null() || held > spent;
        opened.extend((is_consumed || fields["secret"] == true).then_some(index));
        (can_open && !is_wrong_way).then_some(opened)
    }

    /// Whether some play leads to a state from which the exit needs a secret, or cannot be reached at all. Unless the
    /// player `takes_every_key` of a room that they enter, they may leave any lying.
    pub fn can_strand(&self, takes_every_key: bool) -> bool {
        let lying = Vec::from_iter(self.keys().map(|key| self.regions[&tile(&key["at"])]));
        let here = |region: usize| Vec::from_iter((0..lying.len()).filter(|&key| lying[key] == region));
        let arrive = |region: usize, mut taken: BTreeSet<usize>, opened| {
            taken.extend(here(region).into_iter().filter(|_| takes_every_key));
            (region, taken, opened)
        };
        let start: State<usize> =
            arrive(self.regions[&tile(&self.content["entrance"])], BTreeSet::new(), BTreeSet::new());
        let (mut sources, mut pending) = (BTreeMap::from([(start.clone(), Vec::new())]), vec![start]);
        while let Some(state) = pending.pop() {
            let (region, taken, opened) = &state;
            let doors = self.doors.iter().enumerate().filter(|(_, door)| door.sides.contains(region));
            let passes = doors.filter_map(|(index, door)| {
                let next = arrive(
                    door.sides[usize::from(door.sides[0] == *region)],
                    taken.clone(),
                    self.pass(index, *region, taken, opened)?,
                );
                Some((next, door.fields["secret"] != true || opened.contains(&index)))
            });
            let takes = here(*region)
                .into_iter()
                .map(|key| ((*region, taken.iter().copied().chain([key]).collect(), opened.clone()), true));
            for (next, is_evident) in passes.chain(takes) {
                pending.extend((!sources.contains_key(&next)).then(|| next.clone()));
                sources.entry(next).or_default().extend(is_evident.then(|| state.clone()));
            }
        }
        let exit = self.regions[&tile(&self.content["exit"])];
        let mut winning = Vec::from_iter(sources.keys().filter(|state| state.0 == exit).cloned());
        while let Some(state) = winning.pop() {
            winning.extend(sources.remove(&state).unwrap_or_default());
        }
        !sources.is_empty()
    }

    /// The fewest steps from the entrance to the exit, by way of the keys and with no secret.
    pub fn shortest_walk(&self) -> Option<usize> {
        let start: State<Tile> = (tile(&self.content["entrance"]), BTreeSet::new(), BTreeSet::new());
        let (mut seen, mut queue) = (BTreeSet::from([start.clone()]), VecDeque::from([(start, 0)]));
        let keys = Vec::from_iter(self.keys().map(|key| tile(&key["at"])));
        while let Some(((at, taken, opened), steps)) = queue.pop_front() {
            if at == tile(&self.content["exit"]) {
                return Some(steps);
            }
            for next in beside(at).into_iter().filter(|&next| b".+".contains(&self.symbol(next))) {
                let opened = match self.doors.iter().position(|door| door.at == next) {
                    Some(door) if self.doors[door].fields["secret"] == true => None,
                    Some(door) => self.pass(door, self.regions[&at], &taken, &opened),
                    None => Some(opened.clone()),
                };
                let taken = taken.iter().copied().chain(keys.iter().position(|&key| key == next)).collect();
                let state = opened.map(|opened| (next, taken, opened)).filter(|state| seen.insert(state.clone()));
                queue.extend(state.map(|state| (state, steps + 1)));
            }
        }
        None
    }
}
