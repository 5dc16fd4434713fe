//! Decides what each room of a plan is: a pinned room, one of the designer's pieces, or a generated one.

use std::borrow::Cow;

use glam::ivec2;
use levelwright_core::{Checks, Key, Stream, is_same_name};

use super::graph::{Graph, Node};
use super::layout::{Footprint, Outline};
use super::plan::Plan;
use super::roles::RoleCells;
use super::template::Template;
use super::{FlowGenerator, RoomPin};

pub(super) struct Part<'a> {
    /// The ways in which a hand-made room may lie. A generated room has none.
    pub templates: Cow<'a, [Template]>,
    pub piece: Option<&'a str>,
    pub footprint: Footprint,
}

impl<'a> Part<'a> {
    fn hand_made(templates: Cow<'a, [Template]>, piece: Option<&'a str>) -> Self {
        let poses = templates.iter().map(|template| template.outline.clone()).collect();
        Self { templates, piece, footprint: Footprint { poses, is_elastic: false } }
    }
}

impl FlowGenerator {
    /// For each piece, the ways in which it may lie. One whose floor is not in one part has none.
    pub(super) fn templates(&self) -> &[Vec<Template>] {
        self.templates.get_or_init(|| {
            let of_piece = |piece: &crate::dungeon::Piece| {
                piece
                    .turns_and_mirrors()
                    .filter_map(|(turns, mirrored)| Template::of(&piece.patch, turns, mirrored))
                    .collect()
            };
            self.dungeons.pieces().iter().map(of_piece).collect()
        })
    }

    /// The indices of the pieces that a room may be.
    pub(super) fn pieces_for(&self, node: &Node) -> impl Iterator<Item = usize> {
        let pieces = self.dungeons.pieces();
        (0..pieces.len()).filter(move |&index| match (&node.piece, &pieces[index].role) {
            (Some(name), _) => is_same_name(name, &pieces[index].name),
            (None, Some(role)) => {
                node.shape.is_none() && pieces[index].count.most > 0 && is_same_name(role, &node.role)
            }
            (None, None) => false,
        })
    }

    pub(super) fn cast(
        &self,
        graph: &Graph,
        plan: &Plan,
        pins: &[RoomPin],
        streams: &[Stream],
        checks: &mut Checks,
    ) -> Vec<Part<'_>> {
        let (pieces, node_of) = (self.dungeons.pieces(), |room: usize| &graph.rooms[plan.origins[room].0]);
        let mut left: Vec<u32> = pieces.iter().map(|piece| piece.count.most).collect();
        // The rooms that name their piece come first, and the rest in any order, so that no part of a level gets all the pieces.
        let mut order = Vec::from_iter(0..streams.len());
        order.sort_by_key(|&room| {
            (node_of(room).piece.is_none(), streams[room].branch(const { Key::new("turn") }).bits())
        });
        let cast = |room: usize| {
            let (node, name, links) = (node_of(room), &plan.maze.names[room], plan.degree(room));
            if let Some(pin) = pins.iter().find(|pin| is_same_name(&pin.name(), name)) {
                match Template::of(&pin.patch, 0, false).filter(|template| template.capacity() >= links) {
                    Some(template) => return (room, Part::hand_made(vec![template].into(), None)),
                    None => checks.refuse(format!(
                        "the pinned room `{name}` needs floor in one part, with free places at its edge for {links} doors: paint it so, or unpin it"
                    )),
                }
            }
            let fits = |&piece: &usize| {
                (left[piece] > 0 || node.piece.is_some()) && self.templates()[piece][0].capacity() >= links
            };
            let (options, mut stream) =
                (Vec::from_iter(self.pieces_for(node).filter(fits)), streams[room].branch(const { Key::new("piece") }));
            if let Some(&piece) = options.get(stream.below(options.len() as u64) as usize) {
                left[piece] = left[piece].saturating_sub(1);
                return (room, Part::hand_made(Cow::Borrowed(&self.templates()[piece]), Some(&pieces[piece].name)));
            }
            let RoleCells { width, height, .. } = self.role_of(node, streams[room]);
            let least = if links > 4 { links as i32 + 1 } else { 3 };
            let poses = vec![Outline::plain(ivec2(least.max(width as i32), least.min(60).max(height as i32)))];
            (
                room,
                Part { templates: Cow::Borrowed(&[]), piece: None, footprint: Footprint { poses, is_elastic: true } },
            )
        };
        let mut parts: Vec<(usize, Part)> = order.into_iter().map(cast).collect();
        parts.sort_by_key(|&(room, _)| room);
        parts.into_iter().map(|(_, part)| part).collect()
    }

    pub(super) fn role_of(&self, node: &Node, stream: Stream) -> RoleCells {
        RoleCells::drawn(self.roles.row(&node.role).expect("a plan's roles are checked"), stream)
    }
}
