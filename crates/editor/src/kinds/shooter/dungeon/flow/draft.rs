//! The graph as one frame edits it, with the selection that the graph and the map share.

use egui::{Pos2, Vec2, vec2};
use levelwright_shooter::flow::roles::{FIGHT, START};
use levelwright_shooter::flow::{Graph, Link, Node};

use super::edit::FlowEdit;
use crate::model::Action;

/// The usual length of a link, in the units of a room's place.
pub(super) const LINK: f32 = 60.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Selection {
    /// A room of the graph, and one of its chain on the map.
    Room {
        node: String,
        nth: u32,
    },
    Link(usize),
}

pub(super) struct Draft<'a> {
    before: &'a Graph,
    pub graph: Graph,
    /// Where each room is shown.
    pub places: Vec<Pos2>,
    pub selection: &'a mut Option<Selection>,
    /// Whether the graph is to become the recipe's, even if nothing in it has changed.
    pub is_taken: bool,
}

impl<'a> Draft<'a> {
    pub fn new(graph: &'a Graph, places: Vec<Pos2>, selection: &'a mut Option<Selection>) -> Self {
        Self { before: graph, graph: graph.clone(), places, selection, is_taken: false }
    }

    pub fn selected_room(&self) -> Option<usize> {
        if let Some(Selection::Room { node, .. }) = &*self.selection { self.graph.find(node) } else { None }
    }

    pub fn selected_link(&self) -> Option<usize> {
        if let Some(Selection::Link(link)) = *self.selection {
            (link < self.graph.links.len()).then_some(link)
        } else {
            None
        }
    }

    pub fn select_room(&mut self, room: usize) {
        *self.selection = Some(Selection::Room { node: self.graph.rooms[room].id.clone(), nth: 1 });
    }

    pub fn ends(&self, link: &Link) -> Option<[usize; 2]> {
        Some([self.graph.find(&link.from)?, self.graph.find(&link.to)?])
    }

    /// Adds a room that `from` leads to, at a place or else in the emptiest spot beside that one.
    pub fn add_room(&mut self, from: Option<usize>, at: Option<Pos2>) {
        let centre = from.map_or(Pos2::ZERO, |from| self.places[from]);
        let ring = |reach: f32| {
            (0..16).map(move |step| centre + reach * LINK * Vec2::angled(step as f32 * std::f32::consts::TAU / 16.0))
        };
        let around = [0.6, 0.9, 1.3].into_iter().flat_map(ring);
        let clearance = |at: &Pos2| {
            self.places.iter().map(|other| other.distance(*at)).fold(0.9 * LINK, f32::min) - 0.1 * at.distance(centre)
        };
        let at = at.or(around.max_by(|a, b| clearance(a).total_cmp(&clearance(b)))).unwrap_or(centre + vec2(LINK, 0.0));
        let id = (1..=u32::MAX)
            .map(|number| format!("room_{number}"))
            .find(|id| self.graph.find(id).is_none())
            .unwrap_or_default();
        self.graph.rooms.push(Node::new(&id, FIGHT));
        self.places.push(at);
        from.into_iter().for_each(|from| self.link(from, self.places.len() - 1));
        self.select_room(self.places.len() - 1);
    }

    /// Replaces the graph by the least that is a floor.
    pub fn clear(&mut self) {
        let mut boss = Node::new("boss", "boss");
        boss.exit = true;
        self.graph = Graph::default();
        (self.graph.rooms, self.places) =
            (vec![Node::new(START, START), boss], vec![Pos2::ZERO, Pos2::new(0.0, 4.0 * LINK)]);
        self.link(0, 1);
        self.select_room(0);
    }

    /// Puts a new room in the middle of a link. Its lock or its secret goes to the door after that room.
    pub fn split(&mut self, link: usize) {
        let Some([from, to]) = self.ends(&self.graph.links[link]) else { return };
        self.add_room(Some(from), Some(self.places[from].lerp(self.places[to], 0.5)));
        self.graph.links[link].from = self.graph.rooms[self.places.len() - 1].id.clone();
    }

    /// Links two rooms unless they are linked already, and selects that link.
    pub fn link(&mut self, from: usize, to: usize) {
        let joins = |link: &Link| self.ends(link).is_some_and(|ends| ends == [from, to] || ends == [to, from]);
        let index = self.graph.links.iter().position(joins).unwrap_or(self.graph.links.len());
        if index == self.graph.links.len() {
            self.graph.links.push(Link::new(&self.graph.rooms[from].id, &self.graph.rooms[to].id));
        }
        *self.selection = Some(Selection::Link(index));
    }

    /// Deletes the selected link, or the selected room with its links. The rooms on both sides of a passage stay joined.
    pub fn delete_selected(&mut self) {
        if let Some(link) = self.selected_link() {
            self.graph.links.remove(link);
        } else if let Some(room) = self.selected_room().filter(|_| self.places.len() > 1) {
            let touches = |link: &Link| self.ends(link).is_some_and(|ends| ends.contains(&room));
            let (own, mut others): (Vec<Link>, Vec<Link>) = self.graph.links.iter().cloned().partition(touches);
            if let [one, other] = &own[..] {
                let (way_in, mut way_on) =
                    if self.graph.find(&one.to) == Some(room) { (one, other.clone()) } else { (other, one.clone()) };
                let is_passage =
                    self.graph.find(&way_in.to) == Some(room) && self.graph.find(&way_on.from) == Some(room);
                (way_on.from, way_on.lock) = (way_in.from.clone(), way_on.lock.or(way_in.lock.clone()));
                (way_on.secret, way_on.one_way) = (way_on.secret || way_in.secret, way_on.one_way || way_in.one_way);
                let pair = self.ends(&way_on).map(|[a, b]| [a.min(b), a.max(b)]);
                let is_new = others.iter().all(|link| self.ends(link).map(|[a, b]| [a.min(b), a.max(b)]) != pair);
                others.extend((is_passage && is_new).then_some(way_on));
            }
            self.graph.links = others;
            self.graph.rooms.remove(room);
            self.places.remove(room);
        }
        *self.selection = None;
    }

    /// Returns the graph with each room where it is shown, so that an edit moves none.
    pub fn arranged(&self) -> Graph {
        let mut graph = self.graph.clone();
        graph
            .keys
            .retain(|kind| self.graph.key_names().iter().any(|name| levelwright_core::is_same_name(name, &kind.name)));
        graph
            .rooms
            .iter_mut()
            .zip(&self.places)
            .for_each(|(room, at)| room.at = Some([at.x, at.y].map(|along| along.round() as i16)));
        graph
    }

    pub fn finish(self, actions: &mut Vec<Action>) {
        if self.graph != *self.before || self.is_taken {
            actions.push(FlowEdit::SetGraph(Some(self.arranged())).into());
        }
    }
}
