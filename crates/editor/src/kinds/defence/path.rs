//! Drawing the path, and moving its slots.

use egui::{CursorIcon, Id, Label, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo};
use levelwright_core::rounded;
use levelwright_defence::{Lane, Layout, WaveInputs, WavesGenerator};

use super::board::{Board, bounds};
use super::edit::WaveEdit;
use crate::model::{Action, FrameContext};
use crate::ui::{Camera, theme};

/// Positions snap to a grid with this many steps per tile.
const SNAP: f64 = 2.0;
/// The room to draw in around the lane, in tiles.
const MARGIN: f32 = 2.5;

#[derive(Default)]
pub(super) struct PathEditor {
    /// The framed area changes only between gestures, so that what is dragged stays under the pointer.
    frame: Option<Rect>,
    new_path: NewPath,
}

/// The progress of drawing a new path. The second click replaces the old path.
#[derive(Clone, Copy, Default, PartialEq)]
enum NewPath {
    #[default]
    Off,
    AwaitsEntrance,
    From([f64; 2]),
}

/// The position under the pointer, in tiles, snapped to the grid.
fn snapped(board: &Board) -> Option<[f64; 2]> {
    let pointer = board.response.rect.clamp(board.response.ctx.pointer_interact_pos()?);
    Some(board.to_tiles(pointer).map(|number| (number * SNAP).round() / SNAP + 0.0))
}

fn handle_ui(ui: &Ui, board: &Board, name: String, rect: Rect, help: &str) -> Response {
    let response = ui.interact(rect.intersect(board.response.rect), Id::unique(&name), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
    response.on_hover_cursor(CursorIcon::Grab).on_hover_text(help)
}

impl PathEditor {
    pub fn controls_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let Some(lane) = context.recipe().own::<WaveInputs>().ok().map(|own| &own.lane) else { return };
        let is_drawing = self.new_path != NewPath::Off;
        if ui.add(egui::Button::new("New path").selected(is_drawing)).clicked() {
            self.new_path = if is_drawing { NewPath::Off } else { NewPath::AwaitsEntrance };
        }
        let even = ui.add_enabled(!lane.slots.is_empty(), egui::Button::new("Even slots"));
        if even.on_hover_text("Spaces the slots along the path again, as the Rules table says.").clicked() {
            actions.push(WaveEdit::SetLane(Lane::along(lane.path.clone())).into());
        }
        let hint = match self.new_path {
            NewPath::Off => "Click to go on from the exit. Shift-click adds a slot.",
            NewPath::AwaitsEntrance => "Click where the units enter.",
            NewPath::From(_) => "Click the next corner.",
        };
        ui.add(Label::new(theme::note(hint)).truncate());
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, camera: &mut Camera, actions: &mut Vec<Action>) {
        let Ok(generator) = context.recipe().generator::<WavesGenerator>() else { return };
        let (world, colours) = (&*generator.world, theme::colours(ui.ctx()));
        let fits = |frame: &Rect| ui.ctx().dragged_id().is_some() || frame.contains_rect(bounds(world, 0.5));
        let frame = *self.frame.insert(self.frame.filter(fits).unwrap_or_else(|| bounds(world, MARGIN)));
        let board = Board::new(ui, world, frame, camera);
        paint_grid(&board, colours);
        let mut lane = generator.own.lane.clone();
        if self.new_path == NewPath::Off {
            board.paint_lane(&Layout::empty(world));
            slots_ui(ui, &board, &mut lane);
            corners_ui(ui, &board, &mut lane.path);
            let facts = format!("{} tiles, {} slots", rounded(world.track.length), world.lane.slots.len());
            let corner = board.response.rect.shrink(8.0).right_top();
            board.painter.text(corner, egui::Align2::RIGHT_TOP, facts, theme::small_font(), colours.weak);
        }
        if let Some(position) = snapped(&board).filter(|_| board.response.hovered() || board.response.clicked()) {
            self.point_at(ui, &board, position, &mut lane);
        }
        if lane != generator.own.lane {
            actions.push(WaveEdit::SetLane(lane).into());
        }
    }

    /// Previews what a click on empty ground would add, and adds it on a click.
    fn point_at(&mut self, ui: &Ui, board: &Board, position: [f64; 2], lane: &mut Lane) {
        let (adds_slot, colour) = (ui.input(|input| input.modifiers.shift), theme::colours(ui.ctx()).accent);
        let from = match self.new_path {
            NewPath::Off => lane.path.last().copied().filter(|_| !adds_slot),
            NewPath::AwaitsEntrance => None,
            NewPath::From(entrance) => Some(entrance),
        };
        let line = from.map(|from| [board.point(from), board.point(position)]);
        board
            .painter
            .extend(line.iter().flat_map(|line| egui::Shape::dashed_line(line, Stroke::new(1.0, colour), 4.0, 4.0)));
        board.painter.circle_filled(board.point(position), 3.0, colour);
        match self.new_path {
            _ if !board.response.clicked() || from == Some(position) => {}
            NewPath::Off if adds_slot => lane.slots = [&board.world.lane.slots[..], &[position]].concat(),
            NewPath::Off => lane.path.push(position),
            NewPath::AwaitsEntrance => self.new_path = NewPath::From(position),
            NewPath::From(entrance) => (*lane, self.new_path) = (Lane::along(vec![entrance, position]), NewPath::Off),
        }
    }
}

fn paint_grid(board: &Board, colours: &theme::Colours) {
    if board.tile() < 10.0 {
        return;
    }
    let ([left, top], [right, bottom]) =
        (board.to_tiles(board.response.rect.min), board.to_tiles(board.response.rect.max));
    for x in left.ceil() as i32..=right.floor() as i32 {
        for y in top.ceil() as i32..=bottom.floor() as i32 {
            board.painter.rect_filled(
                Rect::from_center_size(board.point([x.into(), y.into()]), Vec2::splat(1.5)),
                0,
                colours.hovered,
            );
        }
    }
}

/// Shows a handle for each slot. Changing one slot stores the positions of all of them in the lane.
fn slots_ui(ui: &Ui, board: &Board, lane: &mut Lane) {
    let mut slots = board.world.lane.slots.clone();
    for slot in (0..slots.len()).rev() {
        let help = "Drag to move this slot. Right-click deletes it.";
        let response = handle_ui(ui, board, format!("Place of slot {slot}"), board.slot_rect(slot), help);
        if response.dragged() {
            slots[slot] = snapped(board).unwrap_or(slots[slot]);
        } else if response.secondary_clicked() && slots.len() > 1 {
            slots.remove(slot);
        }
    }
    if slots != board.world.lane.slots {
        lane.slots = slots;
    }
}

fn corners_ui(ui: &Ui, board: &Board, path: &mut Vec<[f64; 2]>) {
    let (known, colours) = (path.clone(), theme::colours(ui.ctx()));
    let around = |position| Rect::from_center_size(board.point(position), Vec2::splat(16.0));
    for (leg, ends) in known.windows(2).enumerate() {
        let middle = [0, 1].map(|axis| ends[0][axis].midpoint(ends[1][axis]));
        let response =
            handle_ui(ui, board, format!("Middle of leg {}", leg + 1), around(middle), "Drag to add a corner here.");
        board.painter.circle_stroke(
            board.point(middle),
            if response.hovered() { 5.0 } else { 3.5 },
            Stroke::new(1.2, colours.accent),
        );
        if response.drag_started() || response.clicked() {
            path.insert(leg + 1, middle);
        }
        if response.drag_started() {
            ui.ctx().set_dragged_id(Id::unique(format!("Corner {}", leg + 2)));
        }
    }
    for (corner, &position) in known.iter().enumerate() {
        let help = "Drag to move this corner. Right-click deletes it.";
        let response = handle_ui(ui, board, format!("Corner {}", corner + 1), around(position), help);
        board.painter.circle(
            board.point(position),
            if response.hovered() { 7.0 } else { 5.5 },
            colours.accent,
            Stroke::new(1.5, colours.sunken),
        );
        if path.len() != known.len() {
            continue;
        }
        if response.dragged() {
            path[corner] = snapped(board).unwrap_or(position);
        } else if response.secondary_clicked() && known.len() > 2 {
            path.remove(corner);
        }
    }
}
