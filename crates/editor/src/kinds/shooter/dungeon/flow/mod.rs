//! A flow graph beside its dungeon's map, with one selection in both.

mod diagram;
mod draft;
pub(crate) mod edit;
mod inspector;
mod walk;

use std::sync::Arc;

use egui::{Frame, Panel, Ui};
use levelwright_runtime::Inputs;
use levelwright_shooter::dungeon::{Dungeon, Position, Room};
use levelwright_shooter::flow::{Fault, FlowGenerator, Graph};

use self::diagram::Diagram;
use self::draft::{Draft, Selection};
use super::board::Board;
use super::placement::PLACEMENT;
use crate::model::{Action, Command, FrameContext, Overlay, Tab, Tool};

pub(super) const GRAPH: Tab = Tab::of_kind("Graph");
pub(super) const WALK: Tab = Tab::of_kind("Walk");

#[derive(Default)]
pub(super) struct FlowEditor {
    diagram: Diagram,
    walk: walk::WalkPanel,
    selection: Option<Selection>,
    /// The fault of the recipe's graph, with the inputs for which it was looked for.
    fault: Option<(Arc<Inputs>, Option<Fault>)>,
}

fn dungeon_on_screen<'a>(context: &'a FrameContext) -> Option<&'a Dungeon> {
    context.screen.level.as_ref()?.content.as_dungeon()
}

/// The recipe's own graph, or else the one that the level on screen drew.
fn graph_of<'a>(context: &'a FrameContext) -> Option<&'a Graph> {
    context.recipe().graph().or_else(|| dungeon_on_screen(context)?.graph.as_ref())
}

impl FlowEditor {
    pub fn diagram_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let (recipe, before) = (context.recipe(), self.selection.clone());
        let Some(graph) = graph_of(context) else { return };
        self.fault.take_if(|(inputs, _)| !Arc::ptr_eq(inputs, &recipe.shared_inputs()));
        let find = || recipe.generator::<FlowGenerator>().ok().and_then(|flow| flow.graph_fault().cloned());
        let (_, fault) = self.fault.get_or_insert_with(|| (recipe.shared_inputs(), find()));
        let mut draft = Draft::new(graph, self.diagram.places(context, graph), &mut self.selection);
        let width = ui.available_width();
        let panel = Panel::left("flow graph").default_size(0.36 * width).size_range(120.0..=(0.7 * width).max(120.0));
        let diagram = panel
            .frame(Frame::new().inner_margin(4))
            .show(ui, |ui| self.diagram.ui(ui, context, &mut draft, fault.as_ref(), actions))
            .response
            .rect;
        draft.finish(actions);
        // Opening the panel makes the canvas smaller, which must not happen while a room is dragged.
        let is_picked = match context.tab {
            Tab::Hidden => ui.input(|input| input.pointer.primary_clicked()) && ui.rect_contains_pointer(diagram),
            _ => self.selection != before,
        };
        if is_picked && self.selection.is_some() && ![GRAPH, WALK].contains(&context.tab) {
            actions.push(Command::Show(GRAPH).into());
        }
    }

    pub fn paint_rooms(&self, board: &Board, context: &FrameContext, dungeon: &Dungeon) {
        let outline = |room: &Room, colour, tint| {
            let is_in = |at: Position| room.tiles.binary_search_by_key(&(at.y, at.x), |own| (own.y, own.x)).is_ok();
            board.paint_area(room.tiles.iter().copied(), is_in, colour, tint);
        };
        for room in
            dungeon.rooms.iter().filter(|room| room.name().is_some_and(|name| context.recipe().is_room_pinned(&name)))
        {
            outline(room, board.colours.marker, 0.07);
        }
        match self.selection.as_ref().filter(|_| context.tab != PLACEMENT) {
            Some(Selection::Room { node, nth }) => {
                for room in dungeon.rooms.iter().filter(|room| room.node.as_ref() == Some(node)) {
                    outline(room, board.colours.accent.gamma_multiply(if room.nth == *nth { 1.0 } else { 0.5 }), 0.12);
                }
            }
            Some(&Selection::Link(link)) => {
                for door in dungeon.doors.iter().filter(|door| door.link as usize == link) {
                    let radius = board.to_screen.scaling.max(10.0);
                    board.painter.circle_stroke(board.tile(door.at).center(), radius, (2.0, board.colours.accent));
                }
            }
            None => {}
        }
    }

    pub fn select_on_map(&mut self, at: Position, context: &FrameContext, dungeon: &Dungeon) {
        let links = graph_of(context).map_or(0, |graph| graph.links.len());
        let door = dungeon.doors.iter().find(|door| door.at == at && (door.link as usize) < links);
        let room = dungeon.rooms.iter().find(|room| room.tiles.contains(&at));
        let room = room.and_then(|room| Some(Selection::Room { node: room.node.clone()?, nth: room.nth }));
        self.selection = door.map(|door| Selection::Link(door.link as usize)).or(room);
    }

    pub fn beside_map_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        // A tool's options and the list of fights need the room in a small window.
        let has_side_panel = context.tool != Tool::Look || context.overlays.contains(&Overlay::Fights);
        let is_crowded = has_side_panel && ui.available_width() < 850.0;
        if context.overlays.contains(&Overlay::Graph) && !is_crowded {
            self.diagram_ui(ui, context, actions);
        }
    }

    pub fn tab_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        if context.tab == WALK {
            self.walk.ui(ui, context, &mut self.selection);
        } else if let Some(graph) = graph_of(context) {
            let mut draft = Draft::new(graph, self.diagram.places(context, graph), &mut self.selection);
            let renamed = inspector::ui(ui, context, &mut draft, actions);
            draft.finish(actions);
            actions.extend(renamed);
        }
    }
}
