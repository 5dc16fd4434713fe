//! Checks a level against its placement rules, as the manual words them. It has only the level's JSON and the table's
//! CSV, and shares no code with the generator.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use serde_json::Value;

type Tile = (i64, i64);
type Steps = HashMap<Tile, i64>;
pub type Rule = HashMap<String, String>;

const SIDES: [Tile; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const CORNERS: [Tile; 4] = [(1, 1), (-1, 1), (-1, -1), (1, -1)];

struct Thing {
    /// Its kind or its species, its tags, and `enemy` if it is one.
    names: Vec<String>,
    at: Tile,
    rule: String,
}

pub struct Map {
    rows: Vec<Vec<u8>>,
    entrance: Tile,
    exit: Tile,
    from_entrance: Steps,
    from_exit: Steps,
    longest_walk: i64,
    rooms: Vec<BTreeSet<Tile>>,
    doors: Vec<Tile>,
    things: Vec<Thing>,
}

fn beside((x, y): Tile, offsets: &[Tile]) -> Vec<Tile> {
    offsets.iter().map(|(dx, dy)| (x + dx, y + dy)).collect()
}

fn walk(sources: &[Tile], offsets: &[Tile], is_open: impl Fn(Tile) -> bool) -> Steps {
    let (mut steps, mut queue) =
        (Steps::from_iter(sources.iter().map(|&at| (at, 0))), VecDeque::from(sources.to_vec()));
    while let Some(at) = queue.pop_front() {
        for next in beside(at, offsets) {
            if is_open(next) && !steps.contains_key(&next) {
                steps.insert(next, steps[&at] + 1);
                queue.push_back(next);
            }
        }
    }
    steps
}

/// Splits tiles into the groups that touch.
fn clusters(mut tiles: BTreeSet<Tile>, offsets: &[Tile]) -> Vec<BTreeSet<Tile>> {
    let mut clusters = Vec::new();
    while let Some(&first) = tiles.iter().min_by_key(|(x, y)| (y, x)) {
        let cluster: BTreeSet<Tile> = walk(&[first], offsets, |at| tiles.contains(&at)).into_keys().collect();
        tiles.retain(|at| !cluster.contains(at));
        clusters.push(cluster);
    }
    clusters
}

fn names<'a>(rule: &'a Rule, column: &str) -> Vec<&'a str> {
    rule[column].split(',').map(str::trim).filter(|name| !name.is_empty()).collect()
}

fn ends(rule: &Rule, column: &str) -> [f64; 2] {
    let (low, high) = rule[column].split_once("..").unwrap_or((&rule[column], &rule[column]));
    [low, high].map(|end| end.parse().unwrap())
}

impl Thing {
    fn is_among(&self, names: &[&str]) -> bool {
        self.names.iter().any(|own| names.contains(&&**own))
    }
}

impl Map {
    pub fn of(content: &Value) -> Self {
        let tile = |at: &Value| (at[0].as_i64().unwrap(), at[1].as_i64().unwrap());
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let rows: Vec<Vec<u8>> = content["tiles"].as_array().unwrap().iter().map(|row| text(row).into()).collect();
        let all = |symbol: u8| -> BTreeSet<Tile> {
            let tiles = (0..).zip(&rows).flat_map(|(y, row)| (0..).zip(row).map(move |(x, &own)| ((x, y), own)));
            tiles.filter(|&(_, own)| own == symbol).map(|(at, _)| at).collect()
        };
        let (floor, doors) = (all(b'.'), all(b'+'));
        let thing = |thing: &Value| {
            let mut names = vec![text(&thing["kind"]), text(&thing["species"])];
            names.extend(thing["traits"]["tags"].as_array().into_iter().flatten().map(text));
            names.extend(thing.get("species").map(|_| "enemy".to_owned()));
            Thing { names, at: tile(&thing["at"]), rule: text(&thing["rule"]) }
        };
        let things = ["objects", "enemies"].iter().flat_map(|list| content[list].as_array().unwrap()).map(thing);
        let [entrance, exit] = ["entrance", "exit"].map(|key| tile(&content[key]));
        let [from_entrance, from_exit] =
            [entrance, exit].map(|from| walk(&[from], &SIDES, |at| floor.contains(&at) || doors.contains(&at)));
        let longest_walk = floor.iter().map(|at| from_entrance[at]).max().unwrap();
        let (rooms, doors, things) = (clusters(floor, &SIDES), doors.into_iter().collect(), things.collect());
        Self { rows, entrance, exit, from_entrance, from_exit, longest_walk, rooms, doors, things }
    }

    fn symbol(&self, (x, y): Tile) -> u8 {
        self.rows.get(y as usize).and_then(|row| row.get(x as usize)).copied().unwrap_or(b' ')
    }

    fn walk(&self, sources: &[Tile]) -> Steps {
        walk(sources, &SIDES, |at| b".+".contains(&self.symbol(at)))
    }

    fn room(&self, at: Tile) -> &BTreeSet<Tile> {
        self.rooms.iter().find(|room| room.contains(&at)).expect("things stand on floor")
    }

    fn detour(&self, at: Tile) -> i64 {
        self.from_entrance[&at] + self.from_exit[&at] - self.from_entrance[&self.exit]
    }

    /// The names of all that stands in the entrance's room.
    pub fn in_first_room(&self) -> Vec<&str> {
        let things = self.things.iter().filter(|thing| self.room(self.entrance).contains(&thing.at));
        things.flat_map(|thing| &thing.names).map(String::as_str).collect()
    }

    fn has_role(&self, room: &BTreeSet<Tile>, role: &str) -> bool {
        let (is_start, is_exit) = (room.contains(&self.entrance), room.contains(&self.exit));
        let doorways = || self.doors.iter().flat_map(|&door| beside(door, &SIDES)).filter(|at| room.contains(at));
        let others = self.rooms.iter().filter(|other| !other.contains(&self.entrance));
        match role {
            "start" => is_start,
            "exit" => is_exit,
            "dead_end" => doorways().count() == 1 && !is_start && !is_exit,
            "route" => room.iter().any(|&at| self.detour(at) == 0),
            "largest" => !is_start && others.map(BTreeSet::len).max() == Some(room.len()),
            rule => self.things.iter().any(|thing| thing.rule == rule && room.contains(&thing.at)),
        }
    }

    fn is_spot(&self, at: Tile, spot: &str) -> bool {
        let around = [SIDES, CORNERS].concat();
        let walls: Vec<Tile> =
            beside(at, &SIDES).into_iter().filter(|&next| !b".+".contains(&self.symbol(next))).collect();
        let is_bend = walls.len() == 2 && walls[0].0 != walls[1].0 && walls[0].1 != walls[1].1;
        match spot {
            "anywhere" => true,
            "wall" => (1..=2).contains(&walls.len()) && !is_bend,
            "corner" => is_bend,
            "dead_end" => walls.len() == 3,
            "open" => beside(at, &around).into_iter().all(|next| self.symbol(next) == b'.'),
            "centre" => {
                let room = self.room(at);
                let is_edge = |at: &Tile| beside(*at, &around).into_iter().any(|next| self.symbol(next) != b'.');
                let edge: Vec<Tile> = room.iter().copied().filter(is_edge).collect();
                let inward = walk(&edge, &around, |next| room.contains(&next));
                inward[&at] + 1 >= *inward.values().max().unwrap()
            }
            other => panic!("no such spot: {other}"),
        }
    }

    /// The first of a rule's conditions that a tile does not meet.
    fn unmet(&self, rule: &Rule, at: Tile, from_near: Option<&Steps>) -> Option<&'static str> {
        let (room, within) =
            (self.room(at), |column, value| (ends(rule, column)[0]..=ends(rule, column)[1]).contains(&value));
        let (barred, wanted): (Vec<&str>, Vec<&str>) =
            names(rule, "rooms").into_iter().partition(|name| name.starts_with("not "));
        let is_near = |steps: &Steps| within("distance", steps.get(&at).map_or(999, |&steps| steps.min(999)) as f64);
        let conditions = [
            ("rooms", wanted.is_empty() || wanted.iter().any(|role| self.has_role(room, role))),
            ("not rooms", !barred.iter().any(|role| self.has_role(room, &role[4..]))),
            ("room_size", within("room_size", room.len() as f64)),
            ("depth", within("depth", 100.0 * (self.from_entrance[&at] as f64 / self.longest_walk as f64))),
            ("route", rule["route"] == "anywhere" || (self.detour(at) <= 4) == (rule["route"] == "on")),
            ("spot", self.is_spot(at, &rule["spot"])),
            ("distance", from_near.is_none_or(is_near)),
        ];
        conditions.into_iter().find(|(_, holds)| !holds).map(|(column, _)| column)
    }

    /// Returns how many things the rule was checked on, or what is wrong.
    pub fn check(&self, rule: &Rule) -> Result<usize, String> {
        let (what, near) = (names(rule, "what"), names(rule, "near"));
        let others = self.things.iter().filter(|thing| thing.is_among(&near) && thing.rule != rule["name"]);
        let mut sources: Vec<Tile> = others.map(|thing| thing.at).collect();
        sources.extend(near.contains(&"entrance").then_some(self.entrance));
        sources.extend(near.contains(&"exit").then_some(self.exit));
        sources.extend(self.doors.iter().filter(|_| near.contains(&"door")));
        let from_near = (!near.is_empty()).then(|| self.walk(&sources));
        let is_forbidding = rule["how_many"] == "none";
        let concerns = |thing: &&Thing| {
            if is_forbidding { thing.is_among(&what) && !thing.is_among(&near) } else { thing.rule == rule["name"] }
        };
        let things: Vec<&Thing> = self.things.iter().filter(concerns).collect();
        for thing in &things {
            match self.unmet(rule, thing.at, from_near.as_ref()) {
                None if is_forbidding => return Err(format!("{:?} stands at {:?}", thing.names, thing.at)),
                Some(column) if !is_forbidding => return Err(format!("{:?} breaks `{column}`", thing.at)),
                _ if !thing.is_among(&what) => return Err(format!("it placed {:?}", thing.names)),
                _ => {}
            }
        }
        for thing in things.iter().filter(|thing| thing.is_among(&near)) {
            let (steps, others) = (self.walk(&[thing.at]), things.iter().filter(|other| other.at != thing.at));
            if others.into_iter().any(|other| (steps[&other.at] as f64) < ends(rule, "distance")[0]) {
                return Err(format!("{:?} is too near another of its own", thing.at));
            }
        }
        if !is_forbidding {
            self.check_numbers(rule, things.iter().map(|thing| thing.at).collect())?;
        }
        Ok(things.len())
    }

    fn check_numbers(&self, rule: &Rule, tiles: BTreeSet<Tile>) -> Result<(), String> {
        let ([least, most], [smallest, largest]) = (ends(rule, "amount"), ends(rule, "group"));
        let least = if rule["required"] == "true" { least.floor() } else { 0.0 };
        let mut by_room: BTreeMap<&BTreeSet<Tile>, f64> = BTreeMap::new();
        tiles.iter().for_each(|&at| *by_room.entry(self.room(at)).or_default() += 1.0);
        let is_even = ends(rule, "deep_amount")[0] == 1.0;
        let amount_holds = match &*rule["how_many"] {
            "count" => (least..=most.ceil()).contains(&(tiles.len() as f64)),
            "per_room" if is_even => by_room.values().all(|count| (least..=most.ceil()).contains(count)),
            "density" if is_even => {
                by_room.iter().all(|(room, &count)| count <= (most * room.len() as f64 / 100.0).ceil())
            }
            _ => true,
        };
        let groups = clusters(tiles, &if largest > 1.0 { [SIDES, CORNERS].concat() } else { Vec::new() });
        let is_apart = |group: &BTreeSet<Tile>| {
            let steps = self.walk(&Vec::from_iter(group.iter().copied()));
            groups
                .iter()
                .filter(|other| *other != group)
                .flatten()
                .all(|at| steps[at] as f64 >= ends(rule, "spacing")[0])
        };
        // The last group of an amount may be what is left of it.
        let short = groups.iter().filter(|group| (group.len() as f64) < smallest).count();
        let limit = ends(rule, "room_count")[0] as usize;
        let checks = [
            ("amount", amount_holds),
            ("room_count", limit == 0 || by_room.len() <= limit),
            ("group", groups.iter().all(|group| group.len() as f64 <= largest)),
            ("group", short <= if rule["how_many"] == "count" { 1 } else { by_room.len() }),
            ("spacing", ends(rule, "spacing")[0] < 2.0 || groups.iter().all(is_apart)),
        ];
        checks.into_iter().find(|(_, holds)| !holds).map_or(Ok(()), |(column, _)| Err(format!("`{column}` is broken")))
    }
}
