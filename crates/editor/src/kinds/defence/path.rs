//! Drawing the lanes, and moving their slots.

use egui::{Button, CursorIcon, Id, Rect, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo};
use levelwright_core::rounded;
use levelwright_defence::{Lane, Layout, MAX_LANES, WaveInputs, WavesGenerator};

use super::board::{Board, bounds, to_pos2};
use super::edit::WaveEdit;
use crate::model::{Action, FrameContext};
use crate::ui::{Camera, Symbol, theme, widgets};

/// Positions snap to a grid with this many steps per tile.
const SNAP: f64 = 2.0;
/// The room to draw in around the lane, in tiles.
const MARGIN: f32 = 2.5;
/// An end of a lane joins an earlier road that is this many tiles from it or nearer.
const JOINING: f64 = 0.45;

#[derive(Default)]
pub(super) struct PathEditor {
    framing: Option<Framing>,
    /// The index of the lane that has the handles. While a further lane is being started, it is one past the last.
    active: usize,
    new_path: NewPath,
}

/// The area that the view fits. No drawing changes it, so the ground stays where it is under the pointer.
struct Framing {
    fitted: Rect,
    /// All the ground that has been in view. A lane beyond it came from elsewhere, such as a preset.
    seen: Rect,
    /// The pass in which the editor was last shown.
    pass: u64,
}

/// The progress of drawing a new path. The second click replaces the old path, or adds the lane.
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

/// As [`snapped`], but an end of the lane at `index` joins the road of an earlier lane that is near.
fn snapped_end(board: &Board, index: usize) -> Option<[f64; 2]> {
    snapped(board).map(|position| board.world.lane.nearest_road(index, position, JOINING).unwrap_or(position))
}

fn handle_ui(ui: &Ui, board: &Board, name: String, rect: Rect, help: &str) -> Response {
    let response = ui.interact(rect.intersect(board.response.rect), Id::unique(&name), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
    response.on_hover_cursor(CursorIcon::Grab).on_hover_text(help)
}

impl PathEditor {
    pub fn controls_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let Some(lane) = context.recipe().own::<WaveInputs>().ok().map(|own| &own.lane) else { return };
        let count = lane.drawn_paths().count();
        if self.new_path == NewPath::Off || self.active > count {
            self.active = self.active.min(count - 1);
        }
        for index in (0..count).filter(|_| count > 1) {
            let button = ui.selectable_label(self.active == index, (index + 1).to_string());
            if button.accessible_name(format!("Edit lane {}", index + 1)).on_hover_text("Edit this lane.").clicked() {
                (self.active, self.new_path) = (index, NewPath::Off);
            }
        }
        let add = ui.add_enabled(count < MAX_LANES, Button::new("Add lane").selected(self.active == count));
        if add.on_disabled_hover_text(format!("There can be {MAX_LANES} lanes at most.")).clicked() {
            (self.active, self.new_path) =
                if self.active == count { (count - 1, NewPath::Off) } else { (count, NewPath::AwaitsEntrance) };
        }
        if (1..count).contains(&self.active)
            && widgets::icon_button_ui(ui, Symbol::Delete, &format!("Delete lane {}", self.active + 1)).clicked()
        {
            actions.push(WaveEdit::DeleteLane(self.active).into());
            self.new_path = NewPath::Off;
        }
        let is_redrawing = self.new_path != NewPath::Off && self.active < count;
        if ui.add(Button::new("New path").selected(is_redrawing)).on_hover_text("Draws this lane anew.").clicked() {
            (self.active, self.new_path) =
                (self.active.min(count - 1), if is_redrawing { NewPath::Off } else { NewPath::AwaitsEntrance });
        }
        let even = ui.add_enabled(!lane.slots.is_empty(), Button::new("Even slots"));
        if even.on_hover_text("Spaces the slots along the lanes again, as the Rules table says.").clicked() {
            actions.push(WaveEdit::SetLane(with_slots(lane, Vec::new())).into());
        }
    }

    fn hint(&self) -> &'static str {
        match self.new_path {
            NewPath::Off if self.active > 0 => "Click to go on. A lane that ends on an earlier one merges into it.",
            NewPath::Off => "Click to go on from the exit. Shift-click adds a slot.",
            NewPath::AwaitsEntrance if self.active > 0 => {
                "Click where the units enter, or on an earlier lane to split from it."
            }
            NewPath::AwaitsEntrance => "Click where the units enter.",
            NewPath::From(_) => "Click the next corner.",
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, camera: &mut Camera, actions: &mut Vec<Action>) {
        let Ok(generator) = context.recipe().generator::<WavesGenerator>() else { return };
        let (world, colours) = (&*generator.world, theme::colours(ui.ctx()));
        let pass = ui.ctx().cumulative_pass_nr();
        self.framing.take_if(|old| old.pass + 1 < pass || !old.seen.expand(MARGIN).contains_rect(bounds(world, 0.0)));
        let fitted = bounds(world, MARGIN);
        let framing = self.framing.get_or_insert(Framing { fitted, seen: fitted, pass });
        let board = Board::new(ui, world, framing.fitted, camera);
        let corners = [board.response.rect.min, board.response.rect.max].map(|corner| to_pos2(board.to_tiles(corner)));
        (framing.seen, framing.pass) = (framing.seen.union(Rect::from_points(&corners)), pass);
        paint_grid(&board, colours);
        let mut lane = generator.own.lane.clone();
        if self.new_path == NewPath::Off || world.lane_count() > 1 || self.active > 0 {
            board.paint_lane(&Layout::empty(world));
        }
        if let Some(known) = generator.own.lane.drawn_paths().nth(self.active).filter(|_| self.new_path == NewPath::Off)
        {
            slots_ui(ui, &board, &mut lane);
            let path = corners_ui(ui, &board, self.active, known);
            if path != *known {
                lane = lane.redrawn(self.active, Some(path));
            }
            let facts = format!(
                "{} tiles, {}",
                rounded(world.track.lanes[self.active].length()),
                widgets::counted(world.lane.slots.len(), "slot")
            );
            let corner = board.response.rect.shrink(8.0).right_top();
            board.painter.text(corner, egui::Align2::RIGHT_TOP, facts, theme::small_font(), colours.weak);
        }
        let corner = board.response.rect.shrink(8.0).left_top();
        board.painter.text(corner, egui::Align2::LEFT_TOP, self.hint(), theme::small_font(), colours.weak);
        if board.response.hovered() || board.response.clicked() {
            self.point_at(ui, &board, &mut lane);
        }
        if lane != generator.own.lane {
            actions.push(WaveEdit::SetLane(lane).into());
        }
    }

    /// Previews what a click on empty ground would add, and adds it on a click.
    fn point_at(&mut self, ui: &Ui, board: &Board, lane: &mut Lane) {
        let (adds_slot, colour) = (ui.input(|input| input.modifiers.shift), theme::colours(ui.ctx()).accent);
        let Some(position) = (if adds_slot { snapped(board) } else { snapped_end(board, self.active) }) else { return };
        let path = lane.drawn_paths().nth(self.active).cloned().unwrap_or_default();
        let from = match self.new_path {
            NewPath::Off => path.last().copied().filter(|_| !adds_slot),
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
            NewPath::Off => *lane = lane.redrawn(self.active, Some([&path[..], &[position]].concat())),
            NewPath::AwaitsEntrance => self.new_path = NewPath::From(position),
            NewPath::From(entrance) => {
                // The slots of an only lane would be left standing beside nothing.
                if self.active == 0 && lane.branches.is_empty() {
                    lane.slots.clear();
                }
                (*lane, self.new_path) = (lane.redrawn(self.active, Some(vec![entrance, position])), NewPath::Off);
            }
        }
    }
}

fn with_slots(lane: &Lane, slots: Vec<[f64; 2]>) -> Lane {
    let mut lane = lane.clone();
    lane.slots = slots;
    lane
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

/// Shows the handles of the lane at `index`, and returns its path as they leave it.
fn corners_ui(ui: &Ui, board: &Board, index: usize, known: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let (mut path, colours) = (known.to_vec(), theme::colours(ui.ctx()));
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
            let is_end = corner == 0 || corner + 1 == known.len();
            path[corner] = (if is_end { snapped_end(board, index) } else { snapped(board) }).unwrap_or(position);
        } else if response.secondary_clicked() && known.len() > 2 {
            path.remove(corner);
        }
    }
    path
}
