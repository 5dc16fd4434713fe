//! What keeps a graph from giving levels, found before any is laid out.

use levelwright_core::{Hint, is_same_name};

use super::graph::{Graph, Node};
use super::plan::{Fault, Plan};
use super::{FlowGenerator, planar};
use crate::dungeon::maze::{Flaw, Pickup};

/// With more optional rooms than this, not every mix of them is tried beforehand. Each level still proves its own.
const MAX_MIXED: usize = 5;
const MAX_LINKS_NAMED: usize = 12;

impl FlowGenerator {
    /// Returns the first fault of the recipe's own graph, with or without its optional rooms.
    pub fn graph_fault(&self) -> Option<&Fault> {
        let graph = self.graph.as_ref()?;
        let find = || {
            let optional = Vec::from_iter((0..graph.rooms.len()).filter(|&node| is_optional(&graph.rooms[node])));
            let mixes: Vec<Vec<usize>> = match optional.len() {
                count @ ..=MAX_MIXED => {
                    let mix =
                        |bits: usize| (0..count).filter(|bit| bits >> bit & 1 == 1).map(|bit| optional[bit]).collect();
                    (0..1 << count).map(mix).collect()
                }
                _ => [Vec::new()]
                    .into_iter()
                    .chain(optional.iter().take(20).map(|&node| vec![node]))
                    .chain([optional.clone()])
                    .collect(),
            };
            let id = |node: &usize| format!("`{}`", graph.rooms[*node].id);
            let without = mixes.iter().map(|absent| {
                let names = Vec::from_iter(absent.iter().map(id)).join(" and ");
                (
                    least_counts(graph, absent),
                    if absent.is_empty() { names } else { format!("in a level without {names}, ") },
                )
            });
            // In a chain of two, a player can turn off before the keys. A longer one adds nothing to that.
            let chains = (0..graph.rooms.len())
                .filter(|&node| graph.rooms[node].count.least < 2 && graph.rooms[node].count.most > 1);
            let longer = chains.take(20).map(|node| {
                let mut counts = least_counts(graph, &[]);
                counts[node] = 2;
                (counts, format!("in a level where {} has a `count` of 2, ", id(&node)))
            });
            without.chain(longer).find_map(|(counts, when)| {
                let fault = self.planned(graph, &counts).and_then(|plan| crossing(&plan).map_or(Ok(()), Err)).err()?;
                Some(Fault { sentence: when + &fault.sentence, ..fault })
            })
        };
        self.fault.get_or_init(find).as_ref()
    }

    /// Warns of a graph that can be won only because our game lets no key be left behind a one-way door.
    pub(super) fn key_advice(&self) -> Option<String> {
        let graph = self.graph.as_ref().filter(|graph| graph.links.iter().any(|link| link.one_way))?;
        let plan = Plan::of(graph, &least_counts(graph, &[])).ok().filter(|_| self.graph_fault().is_none())?;
        let Flaw { sentence, passages, .. } = plan.maze.stranding(&[plan.exit], Pickup::Optional)?;
        passages.first().map(|_| format!("your game must not let a key be left lying, for then {sentence}"))
    }

    /// Warns of each entry of `keys` that names no key, since a misspelt small key would be kept for good.
    pub(super) fn unused_keys(&self) -> impl Iterator<Item = String> {
        self.graph.iter().flat_map(|graph| {
            let names = graph.key_names();
            graph.keys.iter().filter_map(move |kind| {
                let hint = names
                    .iter()
                    .all(|name| !is_same_name(name, &kind.name))
                    .then(|| Hint::new(&kind.name, names.iter().copied()))?;
                Some(format!("the graph's `keys` has `{}`, which no room gives and no link asks for{hint}", kind.name))
            })
        })
    }

    /// Returns the plan of a level, if every room of it can be made and nobody can be stranded in it.
    pub(super) fn planned(&self, graph: &Graph, counts: &[u32]) -> Result<Plan, Fault> {
        let plan = Plan::of(graph, counts)?;
        if let Some(Flaw { sentence, rooms, passages }) =
            plan.maze.unreachable().or_else(|| plan.maze.stranding(&[plan.exit], Pickup::Certain))
        {
            let rooms = rooms.into_iter().map(|room| plan.origins[room].0).collect();
            return Err(Fault {
                sentence,
                rooms,
                links: passages.into_iter().map(|index| plan.links[index]).collect(),
            });
        }
        let mut rooms = plan.origins.iter().enumerate();
        let fault = rooms.find_map(|(room, &(node, _))| {
            Some(Fault::of_rooms(
                [node],
                self.why_unbuildable(&graph.rooms[node], &plan.maze.names[room], plan.degree(room))?,
            ))
        });
        fault.map_or(Ok(plan), Err)
    }

    fn why_unbuildable(&self, node: &Node, name: &str, links: usize) -> Option<String> {
        if self.roles.row(&node.role).is_none() {
            let hint = Hint::new(&node.role, self.roles.rows.iter().map(|row| &*row.name));
            return Some(format!("`{name}` has the role `{}`, which is not in the table `roles`{hint}", node.role));
        }
        let pieces = self.dungeons.pieces();
        if let Some(piece) =
            node.piece.as_ref().filter(|&own| !pieces.iter().any(|piece| is_same_name(&piece.name, own)))
        {
            let hint = Hint::new(piece, pieces.iter().map(|piece| &*piece.name));
            return Some(format!("`{name}` is to be `{piece}`, which is no piece{hint}"));
        }
        if let Some(broken) = self.pieces_for(node).find(|&piece| self.templates()[piece].is_empty()) {
            return Some(format!(
                "the floor of the piece `{}` is not in one part, so it cannot be `{name}`",
                pieces[broken].name
            ));
        }
        // A drawn graph can ask for any number of links, and its room is generated where no piece has that many.
        let best = self
            .pieces_for(node)
            .max_by_key(|&piece| self.templates()[piece][0].capacity())
            .filter(|_| self.graph.is_some())?;
        let (piece, sockets) = (&pieces[best].name, self.templates()[best][0].capacity());
        (sockets < links).then(|| {
            format!("`{name}` has {links} links, and the piece `{piece}` has sockets for {sockets}: give the piece more doors, or give the room a `shape`")
        })
    }
}

fn is_optional(node: &Node) -> bool {
    node.chance < 1.0 || node.count.least == 0
}

fn least_counts(graph: &Graph, absent: &[usize]) -> Vec<u32> {
    let count = |(node, room): (usize, &Node)| {
        if absent.contains(&node) { 0 } else { room.count.least.max(1).min(room.count.most) }
    };
    graph.rooms.iter().enumerate().map(count).collect()
}

/// Names links without which a plan that is not planar would be.
pub(super) fn crossing(plan: &Plan) -> Option<Fault> {
    // The links within chains come first, since the designer cannot take those away.
    let mut order = Vec::from_iter(0..plan.links.len());
    order.sort_by_key(|&index| {
        let [a, b] = plan.maze.passages[index].ends.map(|room| plan.origins[room].0);
        a != b
    });
    let edges = Vec::from_iter(order.iter().map(|&index| plan.maze.passages[index].ends));
    let extra = planar::edges_too_many(plan.origins.len(), &edges, MAX_LINKS_NAMED);
    let named =
        |&index: &usize| format!("`{}` to `{}`", plan.maze.names[edges[index][0]], plan.maze.names[edges[index][1]]);
    let (links, more) = (
        Vec::from_iter(extra.iter().map(named)).join(", "),
        if extra.len() < MAX_LINKS_NAMED { "" } else { ", and perhaps more" },
    );
    let noun = if extra.len() == 1 { "link" } else { "links" };
    let sentence = format!(
        "the graph is not planar, so some corridors would have to cross: take away the {noun} from {links}{more}"
    );
    extra.first().map(|_| Fault::of_links(extra.iter().map(|&index| plan.links[order[index]]), sentence))
}
