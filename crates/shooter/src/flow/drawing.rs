//! Draws a graph for a recipe that has none: a main path, branches, keys before their locks, and loops.

use levelwright_core::{Key, Stream};

use super::graph::{Graph, Link, Node};
use super::params::Drawing;
use super::roles::{FIGHT, START};

const SMALL_KEY: &str = "small";
/// The first opens the boss's door.
const KEY_NAMES: [&str; 15] = [
    "gold", "silver", "bronze", "iron", "jade", "ruby", "bone", "glass", "amber", "coral", "onyx", "pearl", "ash",
    "salt", "tin",
];

/// A side branch, by the room of the main path that it leaves, and by its own last room.
struct Branch {
    root: usize,
    end: usize,
    length: usize,
}

struct Draft {
    graph: Graph,
    /// The main path is the first rooms, and link `n` leads on from room `n`.
    path: usize,
    /// For each room, its number of links.
    degrees: Vec<usize>,
}

/// Every key lies on a branch that leaves the path before its lock, and every one-way door leads back along the path.
/// So a player cannot be stranded. No two loops share a link of the path, so the graph is planar.
pub(super) fn draw(drawing: &Drawing, seed: u32) -> Graph {
    let stream = |key: &str| Stream::new(seed).branch(Key::new(key));
    let path = drawing.main_path.max(drawing.locks + drawing.small_locks + 1);
    let mut draft = Draft { graph: Graph::default(), path, degrees: Vec::new() };
    let rests: Vec<usize> =
        (2..path - 1).rev().step_by(((path - 1) / drawing.rests.max(1)).max(2)).take(drawing.rests).collect();
    draft.add(START, None);
    for room in 1..path {
        draft.add(
            if room + 1 == path {
                "boss"
            } else if rests.contains(&room) {
                "rest"
            } else {
                FIGHT
            },
            Some(room - 1),
        );
    }
    draft.graph.rooms[path - 1].exit = true;

    let (mut luck, mut branches) = (stream("branches"), Vec::new());
    let mut from = 0;
    for (link, key) in locked_links(drawing, path, stream("locks")) {
        let length =
            drawing.branch_length.min(2) + luck.below(drawing.branch_length.saturating_sub(1).max(1) as u64) as usize;
        let branch = draft.branch(from..link + 1, length, "treasure", &mut luck);
        draft.graph.rooms[branch.end].gives.push(key.to_owned());
        draft.graph.links[link].lock = Some(key.to_owned());
        branches.push(branch);
        from = link + 1;
    }
    draft.graph.set_consumed(SMALL_KEY, drawing.small_locks > 0);
    for index in 0..drawing.branches.max(drawing.return_loops.saturating_sub(branches.len())) {
        let least = if branches.len() < drawing.return_loops { drawing.branch_length.min(2) } else { 1 };
        let length = least + luck.nth(index).below((drawing.branch_length + 1 - least) as u64) as usize;
        branches.push(draft.branch(0..path - 1, length, "treasure", &mut luck));
    }
    draft.add_loops(&branches, drawing.return_loops);

    let mut luck = stream("extras");
    for _ in 0..drawing.shops {
        draft.branch(path / 3..path - 1, 1, "shop", &mut luck);
    }
    for _ in 0..drawing.secrets {
        let hosts = (0..draft.degrees.len()).filter(|&room| draft.graph.rooms[room].role == FIGHT).collect();
        let host = draft.quietest(hosts, &mut luck);
        draft.add("secret", Some(host));
        draft.graph.links.last_mut().expect("it was just added").secret = true;
    }
    draft.graph
}

/// Spreads the locks along the path, and returns the index and the key of each, from the start on.
fn locked_links(drawing: &Drawing, path: usize, mut stream: Stream) -> Vec<(usize, &'static str)> {
    let mut keys = [&KEY_NAMES[..drawing.locks], &vec![SMALL_KEY; drawing.small_locks]].concat();
    for index in 2..keys.len() {
        keys.swap(index, 1 + stream.below(index as u64) as usize);
    }
    let count = keys.len();
    (1..).zip(keys.into_iter().rev()).map(|(nth, key)| (nth * (path - 1) / count - 1, key)).collect()
}

impl Draft {
    /// Adds a room that is named after its role, and returns its index.
    fn add(&mut self, role: &str, from: Option<usize>) -> usize {
        let (room, nth) = (self.degrees.len(), 1 + self.graph.rooms.iter().filter(|room| room.role == role).count());
        self.graph
            .rooms
            .push(Node::new(&if nth == 1 && role != FIGHT { role.to_owned() } else { format!("{role}_{nth}") }, role));
        self.degrees.push(0);
        from.into_iter().for_each(|from| self.link(from, room));
        room
    }

    fn link(&mut self, from: usize, to: usize) {
        self.graph.links.push(Link::new(&self.graph.rooms[from].id, &self.graph.rooms[to].id));
        [from, to].into_iter().for_each(|room| self.degrees[room] += 1);
    }

    /// Picks one of the rooms with the fewest links. The start and the rests come last.
    fn quietest(&self, mut rooms: Vec<usize>, stream: &mut Stream) -> usize {
        let load = |room: usize| self.degrees[room] + if self.graph.rooms[room].role == FIGHT { 0 } else { 3 };
        let least = rooms.iter().map(|&room| load(room)).min();
        rooms.retain(|&room| Some(load(room)) == least);
        rooms.get(stream.below(rooms.len() as u64) as usize).copied().unwrap_or(0)
    }

    fn branch(&mut self, roots: std::ops::Range<usize>, length: usize, end: &str, stream: &mut Stream) -> Branch {
        let root = self.quietest(roots.collect(), stream);
        let last = (1..length).fold(root, |from, _| self.add(FIGHT, Some(from)));
        Branch { root, end: self.add(end, Some(last)), length }
    }

    /// A loop comes back to the room before its branch, or else to the one after it, or else to the branch's own.
    fn add_loops(&mut self, branches: &[Branch], count: usize) {
        let mut is_free: Vec<bool> = self.graph.links[..self.path - 1].iter().map(|link| link.lock.is_none()).collect();
        is_free[self.path - 2] = false;
        let mut back = |branch: &Branch| {
            let ways =
                [branch.root.checked_sub(1).map(|before| (before, before)), Some((branch.root, branch.root + 1))];
            let found = ways.into_iter().flatten().find(|&(link, _)| std::mem::take(&mut is_free[link]));
            Some((branch.end, found.map(|(_, room)| room).or((branch.length > 1).then_some(branch.root))?))
        };
        for (from, to) in branches.iter().filter_map(&mut back).take(count).collect::<Vec<_>>() {
            self.link(from, to);
            self.graph.links.last_mut().expect("it was just added").one_way = true;
        }
    }
}
