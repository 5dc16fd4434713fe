//! Turning the pointer's presses and drags into strokes and selections.

use egui::{CursorIcon, PointerButton, Response, StrokeKind, Ui};
use levelwright_shooter::dungeon::{Dungeon, Position, Rooms, Stroke, Thing, Tile, rectangle};
use levelwright_tools::picture::dungeon::mark_of;

use super::board::{Board, paint_mark};
use super::edit::TileEdit;
use crate::model::{Action, Tool};

/// The tools' settings, the selection and the drag in progress.
pub(super) struct ToolState {
    pub brush: Tile,
    /// The side of the brush and of the eraser, in tiles.
    pub size: u16,
    pub filling: Filling,
    pub thing: Option<Thing>,
    pub selection: Vec<Position>,
    /// The number of pieces before the selection was saved as one. If no piece is added, the selection stays.
    pub saving: Option<usize>,
    drag: Option<Drag>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Filling {
    Room,
    All(Tile),
}

#[derive(Clone, Copy)]
struct Drag {
    from: Position,
    last: Position,
    began_on_thing: bool,
}

impl Default for ToolState {
    fn default() -> Self {
        Self {
            brush: Tile::Floor,
            size: 1,
            filling: Filling::Room,
            thing: None,
            selection: Vec::new(),
            saving: None,
            drag: None,
        }
    }
}

pub(super) struct ToolTarget<'a> {
    pub tool: Tool,
    pub dungeon: &'a Dungeon,
    pub rooms: &'a Rooms,
    /// Whether a room is selected with its walls and doors.
    pub rooms_have_walls: bool,
}

impl ToolState {
    pub fn follow(
        &mut self,
        ui: &Ui,
        canvas: &Response,
        board: &Board,
        target: &ToolTarget,
        actions: &mut Vec<Action>,
    ) {
        if target.tool != Tool::Select {
            self.selection.clear();
        }
        if target.tool == Tool::Look {
            self.drag = None;
            return;
        }
        let tiles = &target.dungeon.tiles;
        let nearest = |pointer: egui::Pos2| {
            let point = board.to_screen.inverse() * pointer;
            Position::new((point.x as u16).min(tiles.width() - 1), (point.y as u16).min(tiles.height() - 1))
        };
        let on_grid = |pointer| board.tile_under(pointer).filter(|&at| tiles.contains(at));
        let (is_down, origin, pointer) =
            ui.input(|input| (input.pointer.primary_down(), input.pointer.press_origin(), input.pointer.latest_pos()));
        let is_held = is_down && canvas.is_pointer_button_down_on();
        let mut strokes = Vec::new();
        // A quick click is pressed and released within one frame.
        if self.drag.is_none() && (is_held || canvas.clicked_by(PointerButton::Primary)) {
            let spans = matches!(target.tool, Tool::Rectangle | Tool::Select);
            let from =
                origin.or(pointer).and_then(|pointer| if spans { Some(nearest(pointer)) } else { on_grid(pointer) });
            let began_on_thing = |at| target.dungeon.thing_at(at).is_some();
            self.drag = from.map(|from| Drag { from, last: from, began_on_thing: began_on_thing(from) });
            strokes.extend(self.drag.and_then(|drag| self.drag_stroke(target, drag, &[drag.from])));
        }
        if let Some((mut drag, at)) = self.drag.zip(pointer.map(nearest)) {
            strokes.extend((at != drag.last).then(|| self.drag_stroke(target, drag, &line(drag.last, at))).flatten());
            drag.last = at;
            self.drag = Some(drag);
        }
        if let Some(drag) = self.drag.take_if(|_| !is_held) {
            strokes.extend(self.finish(target, drag, ui.input(|input| input.modifiers.shift)));
        }
        actions.extend(strokes.into_iter().map(|stroke| TileEdit::Paint(stroke).into()));
        self.paint(board, target, canvas.hover_pos().and_then(on_grid));
    }

    /// Returns the stroke that a tool makes as it is dragged over the tiles in `way`.
    fn drag_stroke(&self, target: &ToolTarget, drag: Drag, way: &[Position]) -> Option<Stroke> {
        let area = || way.iter().flat_map(|&at| rectangle(self.footprint(target.tool, at))).collect();
        match target.tool {
            Tool::Brush if self.brush != Tile::Door => Some(Stroke::Lay { tile: self.brush, area: area() }),
            Tool::Erase if drag.began_on_thing => Some(Stroke::Clear(area())),
            Tool::Erase => Some(Stroke::Lay { tile: Tile::Empty, area: area() }),
            _ => None,
        }
    }

    /// Ends a drag, and returns the stroke that the tool makes on release.
    fn finish(&mut self, target: &ToolTarget, Drag { from, last, .. }: Drag, adds: bool) -> Option<Stroke> {
        match (target.tool, self.filling) {
            (Tool::Brush, _) if self.brush == Tile::Door => Some(Stroke::Lay { tile: Tile::Door, area: vec![last] }),
            (Tool::Rectangle, Filling::Room) => Some(Stroke::Room([from, last])).filter(|_| from != last),
            (Tool::Rectangle, Filling::All(tile)) => Some(Stroke::Lay { tile, area: rectangle([from, last]) }),
            (Tool::Place, _) => Some(Stroke::Put { thing: self.thing.clone()?, at: last }),
            (Tool::Move, _) => Some(Stroke::Move { from, to: last }),
            (Tool::Select, _) => {
                self.selection.retain(|_| adds);
                self.selection.extend(if from == last { clicked_tiles(target, from) } else { rectangle([from, last]) });
                self.selection.sort();
                self.selection.dedup();
                None
            }
            _ => None,
        }
    }

    /// The opposite corners of the area that a tool covers from a tile.
    fn footprint(&self, tool: Tool, at: Position) -> [Position; 2] {
        let is_wide = tool == Tool::Erase || tool == Tool::Brush && self.brush != Tile::Door;
        let (back, ahead) = if is_wide { ((self.size - 1) / 2, self.size / 2) } else { (0, 0) };
        [Position::new(at.x.saturating_sub(back), at.y.saturating_sub(back)), Position::new(at.x + ahead, at.y + ahead)]
    }

    fn paint(&self, board: &Board, target: &ToolTarget, hovered: Option<Position>) {
        let (colours, ctx) = (board.colours, board.painter.ctx());
        board.paint_area(
            self.selection.iter().copied(),
            |at| self.selection.binary_search(&at).is_ok(),
            colours.accent,
            0.22,
        );
        let Some(at) = self.drag.map(|drag| drag.last).or(hovered) else { return };
        let spanned = self.drag.filter(|_| matches!(target.tool, Tool::Rectangle | Tool::Select));
        let [a, b] = spanned.map_or(self.footprint(target.tool, at), |drag| [drag.from, drag.last]);
        let (rect, edge) = (board.tile(a).union(board.tile(b)), egui::Stroke::new(1.5, colours.accent));
        board.painter.rect(rect, 1, colours.accent.gamma_multiply(0.15), edge, StrokeKind::Middle);
        if spanned.is_some_and(|_| a != b) {
            let size = format!("{} × {}", a.x.abs_diff(b.x) + 1, a.y.abs_diff(b.y) + 1);
            board.paint_tag(rect.center(), size, colours.text);
        }
        let held =
            target.dungeon.thing_at(self.drag.map_or(at, |drag| drag.from)).filter(|_| target.tool == Tool::Move);
        let carried =
            held.as_ref().map(|(thing, _)| thing).or(self.thing.as_ref().filter(|_| target.tool == Tool::Place));
        if let Some(thing) = carried {
            paint_mark(&board.painter, board.tile(at), &mark_of(thing, colours.content));
        }
        ctx.set_cursor_icon(match (target.tool, &held) {
            (Tool::Move, None) => CursorIcon::Default,
            (Tool::Move, Some(_)) if self.drag.is_some() => CursorIcon::Grabbing,
            (Tool::Move, Some(_)) => CursorIcon::Grab,
            _ => CursorIcon::Crosshair,
        });
    }
}

/// The tiles that a click selects: the tile of a thing, or else the whole room.
fn clicked_tiles(target: &ToolTarget, at: Position) -> Vec<Position> {
    let tiles = &target.dungeon.tiles;
    if target.dungeon.thing_at(at).is_some() {
        return vec![at];
    }
    let Some(room) = target.rooms.at(at) else { return Vec::new() };
    let floor = tiles.iter().map(|(at, _)| at).filter(|&at| target.rooms.at(at) == Some(room));
    let with_edge = |at: Position| {
        let round = rectangle([Position::new(at.x.saturating_sub(1), at.y.saturating_sub(1)), at.offset(1, 1)]);
        round.into_iter().filter(move |&other| {
            other == at || target.rooms_have_walls && matches!(tiles.get(other), Tile::Wall | Tile::Door)
        })
    };
    floor.flat_map(with_edge).collect()
}

/// The tiles after `from` up to `to`, each beside the last, so that a quick stroke leaves no gap.
fn line(from: Position, to: Position) -> Vec<Position> {
    let (across, down) = (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y));
    let step = |at: &Position| {
        let (gone_across, gone_down) = (i32::from(at.x.abs_diff(from.x)), i32::from(at.y.abs_diff(from.y)));
        let goes_across = (1 + 2 * gone_across) * down.abs() < (1 + 2 * gone_down) * across.abs();
        (*at != to).then(|| {
            if goes_across { at.offset(across.signum() as i16, 0) } else { at.offset(0, down.signum() as i16) }
        })
    };
    std::iter::successors(Some(from), step).skip(1).collect()
}
