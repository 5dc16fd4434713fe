//! The rooms and links of one level, after its graph's counts and chances are drawn.

use levelwright_core::{Hint, is_same_name};
use std::collections::BTreeSet;

use super::graph::Graph;
use super::roles::START;
use crate::dungeon::maze::{Maze, Passage};

/// Something that keeps a graph from giving levels.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub sentence: String,
    /// The indices of the graph's rooms and links that it is about.
    pub rooms: Vec<usize>,
    pub links: Vec<usize>,
}

impl Fault {
    pub(super) fn of_rooms(rooms: impl IntoIterator<Item = usize>, sentence: String) -> Self {
        Self { sentence, rooms: rooms.into_iter().collect(), links: Vec::new() }
    }

    pub(super) fn of_links(links: impl IntoIterator<Item = usize>, sentence: String) -> Self {
        Self { sentence, rooms: Vec::new(), links: links.into_iter().collect() }
    }
}

pub(super) struct Plan {
    /// For each room, the index of its node in the graph, and its place in that node's chain, from 1.
    pub origins: Vec<(usize, u32)>,
    /// For each of the maze's passages, the index of its link. The links within chains follow the graph's own.
    pub links: Vec<usize>,
    pub maze: Maze,
    pub exit: usize,
    /// For each room, the fewest links from the start.
    pub depths: Vec<u32>,
}

/// Names a room by its node and its place in the chain, as in `halls` and `halls#2`.
pub fn room_name(node: &str, nth: u32) -> String {
    if nth > 1 { format!("{node}#{nth}") } else { node.to_owned() }
}

impl Plan {
    /// `counts` has the number of rooms of each node, which is 0 for one that the level lacks.
    pub fn of(graph: &Graph, counts: &[u32]) -> Result<Self, Fault> {
        let keys = graph.key_names();
        let key_of = |name: &str| keys.iter().position(|key| is_same_name(key, name)).expect("it lists them all");
        let mut links = Vec::new();
        for (index, link) in graph.links.iter().enumerate() {
            let end = |id: &str| {
                let hint = || Hint::new(id, graph.rooms.iter().map(|room| &*room.id));
                let unknown = || Fault::of_links([index], format!("a link names `{id}`, which is no room{}", hint()));
                graph.find(id).ok_or_else(unknown)
            };
            let (ends, lock) = ([end(&link.from)?, end(&link.to)?], link.lock.as_deref().map(key_of));
            links.push((index, Passage { ends, lock, is_secret: link.secret, is_one_way: link.one_way }));
        }
        let start = only_one(graph, "start", |node| is_same_name(&graph.rooms[node].role, START))?.unwrap_or(0);
        let exit = only_one(graph, "exit", |node| graph.rooms[node].exit)?;
        if let Some(node) = [Some(start), exit].into_iter().flatten().find(|&node| counts.get(node) == Some(&0)) {
            let sentence = format!("`{}` has the start or the exit, so every level needs it", graph.rooms[node].id);
            return Err(Fault::of_rooms([node], sentence));
        }
        let bridged = bridge_absent(&mut links, graph, counts, start)?;

        let origins: Vec<(usize, u32)> =
            counts.iter().enumerate().flat_map(|(node, &count)| (1..=count).map(move |nth| (node, nth))).collect();
        if origins.is_empty() || origins.len() > Graph::MAX_ROOMS {
            let sentence =
                format!("a level would have {} rooms, where the limit is 1 to {}", origins.len(), Graph::MAX_ROOMS);
            return Err(Fault::of_rooms([], sentence));
        }
        let first = |node: usize| origins.partition_point(|&(other, _)| other < node);
        let last = |node: usize| first(node + 1) - 1;
        links.iter_mut().for_each(|(_, passage)| passage.ends = [last(passage.ends[0]), first(passage.ends[1])]);
        let chained =
            (0..origins.len()).filter(|&room| origins[room].1 > 1).map(|room| Passage::open([room - 1, room]));
        links.extend((graph.links.len()..).zip(chained));
        let names: Vec<String> = origins.iter().map(|&(node, nth)| room_name(&graph.rooms[node].id, nth)).collect();
        refuse_repeats(&mut links, &bridged, &names)?;

        let present = graph.rooms.iter().enumerate().filter(|&(node, _)| counts[node] > 0);
        let lying = present.flat_map(|(node, room)| room.gives.iter().map(move |key| (node, key)));
        let maze = Maze {
            start: first(start),
            lying: lying.map(|(node, key)| (last(node), key_of(key))).collect(),
            keys: keys.iter().map(|&key| (key.to_owned(), graph.is_consumed(key))).collect(),
            passages: links.iter().map(|&(_, passage)| passage).collect(),
            names,
        };
        let (evident, is_in_reach) = (maze.depths(|passage| !passage.is_secret), maze.within_reach(false));
        let exit = exit.map_or_else(
            || (0..origins.len()).max_by_key(|&room| (is_in_reach[room], evident[room])).unwrap_or(0),
            last,
        );
        let depths = maze.depths(|_| true).into_iter().map(Option::unwrap_or_default).collect();
        Ok(Self { origins, links: links.into_iter().map(|(index, _)| index).collect(), maze, exit, depths })
    }

    pub fn edges(&self) -> Vec<[usize; 2]> {
        self.maze.passages.iter().map(|passage| passage.ends).collect()
    }

    pub fn degree(&self, room: usize) -> usize {
        self.maze.passages.iter().filter(|passage| passage.ends.contains(&room)).count()
    }
}

fn only_one(graph: &Graph, what: &str, has_it: impl Fn(usize) -> bool) -> Result<Option<usize>, Fault> {
    match Vec::from_iter((0..graph.rooms.len()).filter(|&node| has_it(node)))[..] {
        [one, other, ..] => {
            let ids = [one, other].map(|node| &graph.rooms[node].id);
            Err(Fault::of_rooms(
                [one, other],
                format!("a level has one {what}, and both `{}` and `{}` claim it", ids[0], ids[1]),
            ))
        }
        ref found => Ok(found.first().copied()),
    }
}

/// Gives the links of each absent node to the node that leads to it, and returns the indices of those links.
fn bridge_absent(
    links: &mut Vec<(usize, Passage)>,
    graph: &Graph,
    counts: &[u32],
    start: usize,
) -> Result<Vec<usize>, Fault> {
    let (mut bridged, keys) = (Vec::new(), graph.key_names());
    for absent in (0..counts.len()).filter(|&node| counts[node] == 0) {
        links.retain(|(_, passage)| passage.ends != [absent; 2]);
        let passages = links.iter().map(|&(_, passage)| passage).collect();
        let nodes =
            Maze { names: vec![String::new(); counts.len()], start, passages, keys: Vec::new(), lying: Vec::new() };
        let depths = nodes.depths(|passage| !passage.is_secret && !passage.ends.contains(&absent));
        // The way in is the one that a player is likeliest to come by.
        let rank = |&index: &usize| {
            let passage = links[index].1;
            let (depth, leads_out) = (depths[passage.other_end(absent)], passage.ends[0] == absent);
            (leads_out && passage.is_one_way, depth.is_none(), passage.is_secret, leads_out, depth)
        };
        let Some(way_in) = (0..links.len()).filter(|&index| links[index].1.ends.contains(&absent)).min_by_key(rank)
        else {
            continue;
        };
        let (index_in, way_in) = links.remove(way_in);
        let ways_on = Vec::from_iter(links.iter_mut().filter(|(_, passage)| passage.ends.contains(&absent)));
        if let Some(key) = way_in.lock.map(|key| keys[key]) {
            let has_other_lock =
                |passage: &Passage| passage.lock.is_some() && (passage.lock != way_in.lock || graph.is_consumed(key));
            if ways_on.iter().any(|(_, passage)| has_other_lock(passage)) || ways_on.len() > 1 && graph.is_consumed(key)
            {
                let id = &graph.rooms[absent].id;
                let sentence = format!(
                    "no one door can take over the lock `{key}` before `{id}`: move it to a room that every level has"
                );
                return Err(Fault { sentence, rooms: vec![absent], links: vec![index_in] });
            }
        }
        for (index, passage) in ways_on {
            if way_in.is_one_way && !passage.is_one_way {
                (passage.ends, passage.is_one_way) = ([absent, passage.other_end(absent)], true);
            }
            passage.ends = passage.ends.map(|end| if end == absent { way_in.other_end(absent) } else { end });
            (passage.lock, passage.is_secret) = (passage.lock.or(way_in.lock), passage.is_secret || way_in.is_secret);
            bridged.push(*index);
        }
    }
    Ok(bridged)
}

/// Two rooms are joined at most once. Of links that repeat each other only because a room is absent, the most open stays.
fn refuse_repeats(links: &mut Vec<(usize, Passage)>, bridged: &[usize], names: &[String]) -> Result<(), Fault> {
    links.sort_by_key(|&(index, passage)| {
        (passage.is_secret, passage.is_one_way, passage.lock.is_some(), bridged.contains(&index))
    });
    let (mut joined, mut drawn, mut fault) = (BTreeSet::new(), BTreeSet::new(), None);
    links.retain(|&(index, Passage { ends: [a, b], .. })| {
        let is_new = a != b && joined.insert([a.min(b), a.max(b)]);
        if !bridged.contains(&index) && (a == b || !drawn.insert([a.min(b), a.max(b)])) {
            let (one, other) = (&names[a], &names[b]);
            let sentence = match a == b {
                true => format!("a link leads from `{one}` to itself"),
                false => {
                    format!("`{one}` and `{other}` are linked twice: one link leads both ways, unless it is `one_way`")
                }
            };
            fault.get_or_insert(Fault::of_links([index], sentence));
        }
        is_new
    });
    links.sort_by_key(|&(index, _)| index);
    fault.map_or(Ok(()), Err)
}
