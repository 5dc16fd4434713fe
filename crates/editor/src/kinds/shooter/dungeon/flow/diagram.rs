//! The graph as a picture, in which rooms are added, linked and dragged, and a fault is marked.

use std::collections::BTreeMap;

use egui::emath::RectTransform;
use egui::{
    Align2, Id, Label, Painter, Panel, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use levelwright_core::{Icon, rounded};
use levelwright_shooter::flow::roles::{self, FIGHT, RoleCells};
use levelwright_shooter::flow::{Fault, Graph, Link, Node, RoomPin};
use levelwright_tools::picture::dungeon::key_colour;

use super::draft::{Draft, LINK, Selection};
use super::dungeon_on_screen;
use super::edit::FlowEdit;
use crate::model::{Action, FrameContext};
use crate::ui::{Camera, Symbol, theme, widgets};

#[derive(Default)]
pub(super) struct Diagram {
    camera: Camera,
    /// The places that are in view. They stay while a graph is edited, so that nothing moves under the pointer.
    frame: Option<Rect>,
    /// The graph for which these were worked out, and the places of its rooms that have none of their own.
    guessed: Option<(Graph, Vec<Pos2>)>,
    /// The rooms that are being dragged, or that were in a graph which is not the recipe's.
    moved: BTreeMap<String, Pos2>,
}

impl Diagram {
    /// A drawn graph lies as its map does, and the recipe's own as it was arranged or else as it was sketched.
    pub fn places(&mut self, context: &FrameContext, graph: &Graph) -> Vec<Pos2> {
        if self.guessed.as_ref().is_none_or(|(known, _)| known != graph) {
            let map = dungeon_on_screen(context).filter(|_| context.recipe().graph().is_none());
            let on_map =
                |node: &Node| map?.room_named(&node.id)?.at.map(|at| pos2(at.x.into(), at.y.into()) * LINK / 11.0);
            let own = |node: &Node| node.at.map(|[x, y]| pos2(x.into(), y.into())).or_else(|| on_map(node));
            let sketch = std::cell::LazyCell::new(|| graph.sketch());
            let place = |(index, node): (usize, &Node)| {
                own(node).unwrap_or_else(|| Pos2::from(sketch[index].to_array()) * LINK)
            };
            let places: Vec<Pos2> = graph.rooms.iter().enumerate().map(place).collect();
            let was_shown = |at: &Pos2| self.guessed.iter().flat_map(|(_, old)| old).any(|old| old.distance(*at) < 1.0);
            if 2 * places.iter().filter(|at| was_shown(at)).count() < places.len() && self.moved.is_empty() {
                self.frame = None;
            }
            (self.guessed, self.moved) = (Some((graph.clone(), places)), BTreeMap::new());
        }
        let guessed = self.guessed.iter().flat_map(|(_, places)| places);
        graph.rooms.iter().zip(guessed).map(|(node, at)| *self.moved.get(&node.id).unwrap_or(at)).collect()
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        draft: &mut Draft,
        fault: Option<&Fault>,
        actions: &mut Vec<Action>,
    ) {
        Panel::top("graph's header")
            .frame(egui::Frame::new())
            .show_separator_line(false)
            .show(ui, |ui| header_ui(ui, context, draft));
        let (canvas, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        canvas.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Flow graph"));
        let needed = Rect::from_points(&draft.places)
            .union(Rect::from_center_size(draft.places.first().copied().unwrap_or_default(), Vec2::splat(LINK)));
        if ui.ctx().dragged_id().is_none() {
            self.frame.take_if(|frame| !frame.expand(-10.0).contains_rect(needed));
        }
        let frame = *self.frame.get_or_insert(needed.expand(0.4 * LINK));
        // A click on a room opens the panel below, so the picture keeps to a square at the top, where it need not move.
        let mut square = canvas.clone();
        square.rect.set_height(canvas.rect.size().min_elem());
        // The picture is stretched to fill that, but to no more than twice its proportions.
        let room = (square.rect.size() - vec2(24.0, 30.0)).max(Vec2::splat(1.0)) / frame.size();
        let stretch = (room / room.min_elem()).min(Vec2::splat(2.0)) / LINK;
        let view = self.camera.follow(ui, &square, frame.size() * stretch);
        let to_screen = RectTransform::from_to(frame, view * Rect::from_min_size(Pos2::ZERO, frame.size() * stretch));
        let picture = Picture { painter, to_screen, radius: (0.26 * view.scaling).clamp(4.0, 15.0), context, fault };

        if canvas.clicked() {
            *draft.selection = None;
        }
        (0..draft.graph.links.len()).for_each(|link| picture.link_ui(ui, draft, link));
        for room in 0..draft.places.len() {
            let response = picture.room_ui(ui, draft, room);
            if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                self.moved.insert(draft.graph.rooms[room].id.clone(), to_screen.inverse() * canvas.rect.clamp(pointer));
            }
            if response.drag_stopped() && context.recipe().graph().is_some() {
                actions.push(FlowEdit::Arrange(draft.arranged()).into());
            }
        }
        picture.paint_captions(draft);
        draft.selected_room().into_iter().for_each(|room| picture.handle_ui(ui, draft, room));
        if ui.rect_contains_pointer(canvas.rect)
            && !ui.ctx().egui_wants_keyboard_input()
            && crate::ui::system::is_delete_pressed(ui.ctx())
        {
            draft.delete_selected();
        }
    }
}

fn header_ui(ui: &mut Ui, context: &FrameContext, draft: &mut Draft) {
    ui.horizontal(|ui| {
        let add =
            ui.add_enabled(draft.places.len() < Graph::MAX_ROOMS, widgets::button(ui, Symbol::Add, "Room").small());
        if add.accessible_name("Add a room").on_hover_text("Adds a room after the selected one.").clicked() {
            draft.add_room(draft.selected_room().or((!draft.places.is_empty()).then_some(0)), None);
        }
        let whose = if context.recipe().graph().is_some() { "The recipe's graph" } else { "Drawn for this level" };
        ui.add(Label::new(theme::note(whose)).truncate());
    });
}

struct Picture<'a> {
    painter: Painter,
    to_screen: RectTransform,
    /// The radius of a room, in points.
    radius: f32,
    context: &'a FrameContext<'a>,
    fault: Option<&'a Fault>,
}

impl Picture<'_> {
    fn paint_key(&self, graph: &Graph, icon: Icon, key: &str, centre: Pos2) {
        let colours = theme::colours(self.painter.ctx());
        let rect = Rect::from_center_size(centre, Vec2::splat(self.radius.clamp(9.0, 14.0)));
        self.painter.rect_filled(
            rect.expand(1.0),
            3,
            theme::colour(key_colour(&graph.key_names(), key, colours.content)),
        );
        Symbol::Content(icon).paint(&self.painter, rect, theme::colour(colours.content.floor));
    }

    fn link_ui(&self, ui: &mut Ui, draft: &mut Draft, index: usize) {
        let (link @ Link { from, to, lock, secret, one_way, .. }, colours) =
            (&draft.graph.links[index], theme::colours(ui.ctx()));
        let Some([start, end]) = draft.ends(link).map(|ends| ends.map(|room| self.to_screen * draft.places[room]))
        else {
            return;
        };
        let (middle, way) = (start.lerp(end, 0.5), (end - start).normalized());
        // A link is picked anywhere along it.
        let on_line = |pointer: Pos2| start + way * (pointer - start).dot(way).clamp(0.0, start.distance(end));
        let grip = ui
            .ctx()
            .pointer_latest_pos()
            .filter(|&pointer| on_line(pointer).distance(pointer) < 6.0)
            .map_or(middle, on_line);
        let response = ui.interact(
            Rect::from_center_size(grip, Vec2::splat(13.0)).intersect(self.painter.clip_rect()),
            Id::unique(("link", index)),
            Sense::CLICK,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Link from {from} to {to}")));
        let stroke = match self.fault.is_some_and(|fault| fault.links.contains(&index)) {
            true => Stroke::new(3.0, colours.error),
            false if draft.selected_link() == Some(index) => Stroke::new(3.0, colours.accent),
            false => Stroke::new(if response.hovered() { 2.5 } else { 1.5 }, colours.weak),
        };
        match secret {
            true => self.painter.extend(Shape::dashed_line(&[start, end], stroke, 3.0, 3.0)),
            false => _ = self.painter.line_segment([start, end], stroke),
        }
        if *one_way {
            let tip = end - way * (self.radius + 1.0);
            let corners = vec![tip, tip - way * 9.0 + way.rot90() * 4.5, tip - way * 9.0 - way.rot90() * 4.5];
            self.painter.add(Shape::convex_polygon(corners, stroke.color, Stroke::NONE));
        }
        lock.iter().for_each(|key| self.paint_key(&draft.graph, Icon::Padlock, key, middle));
        if response.clicked() {
            *draft.selection = Some(Selection::Link(index));
        }
    }

    fn room_ui(&self, ui: &mut Ui, draft: &mut Draft, index: usize) -> egui::Response {
        let (node, colours, centre) =
            (&draft.graph.rooms[index], theme::colours(ui.ctx()), self.to_screen * draft.places[index]);
        let rect = Rect::from_center_size(centre, Vec2::splat(2.0 * self.radius));
        let response = ui.interact(
            rect.intersect(self.painter.clip_rect()),
            Id::unique(("room", &node.id)),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Room {}", node.id)));
        let role = self
            .context
            .recipe()
            .tables()
            .table(&roles::TABLE)
            .row(&node.role)
            .map(|row| RoleCells::read(&mut row.values()));
        let colour = role
            .as_ref()
            .map_or(colours.weak, |role| theme::colour(colours.content.shade(role.colour, colours.content.own)));
        let ring = match self.fault.is_some_and(|fault| fault.rooms.contains(&index)) {
            true => Some(colours.error),
            false => (draft.selected_room() == Some(index)).then_some(colours.accent),
        };
        ring.into_iter()
            .for_each(|ring| _ = self.painter.circle_stroke(centre, self.radius + 3.0, Stroke::new(2.5, ring)));
        let edge = Stroke::new(1.5, colour.gamma_multiply(if node.chance < 1.0 { 0.4 } else { 1.0 }));
        if node.count.most > 1 {
            self.painter.circle(centre + vec2(3.0, -3.0), self.radius, colours.raised, edge);
        }
        self.painter.circle(centre, self.radius, colours.raised, edge);
        Symbol::Content(role.map_or(Icon::Star, |role| role.icon)).paint(
            &self.painter,
            rect.shrink(0.4 * self.radius),
            colour,
        );
        for (nth, key) in node.gives.iter().take(3).enumerate() {
            self.paint_key(&draft.graph, Icon::Key, key, rect.left_top() + vec2(-5.0 * nth as f32, 2.0));
        }
        if self.context.recipe().pins.of::<RoomPin>().iter().any(|pin| pin.node == node.id) {
            Symbol::Pin.paint(
                &self.painter,
                Rect::from_center_size(rect.right_bottom(), Vec2::splat(12.0)),
                colours.marker,
            );
        }
        let response = response.on_hover_text(format!("{}: {}", node.id, node.role));
        if response.clicked() || response.drag_started() {
            draft.select_room(index);
        }
        response
    }

    /// Names the rooms as far as the names fit, the fights last. The selected one always has its name.
    fn paint_captions(&self, draft: &Draft) {
        let (colours, selected) = (theme::colours(self.painter.ctx()), draft.selected_room());
        let body = |at: &Pos2| Rect::from_center_size(self.to_screen * *at, Vec2::splat(1.7 * self.radius));
        let mut taken: Vec<Rect> = draft.places.iter().map(body).collect();
        let mut order = Vec::from_iter(0..taken.len());
        order.sort_by_key(|&room| (Some(room) != selected, draft.graph.rooms[room].role == FIGHT));
        for room in order {
            let (caption, is_selected) = (caption_of(&draft.graph.rooms[room]), Some(room) == selected);
            let words = self.painter.layout_no_wrap(caption, egui::FontId::proportional(10.0), colours.text);
            let (centre, reach) = (self.to_screen * draft.places[room], self.radius + 1.0);
            let below = Align2::CENTER_TOP.anchor_size(centre + vec2(0.0, reach), words.size());
            let above = Align2::CENTER_BOTTOM.anchor_size(centre - vec2(0.0, reach), words.size());
            let free = [below, above].into_iter().find(|rect| taken.iter().all(|other| !other.intersects(*rect)));
            if let Some(rect) = free.or(is_selected.then_some(below)) {
                self.painter.rect_filled(rect, 2, colours.sunken.gamma_multiply(0.75));
                self.painter.galley(rect.min, words, colours.text);
                taken.push(rect);
            }
        }
    }

    /// Adds the handle of the selected room. Dragging it to a room links the two, and anywhere else adds one.
    fn handle_ui(&self, ui: &mut Ui, draft: &mut Draft, room: usize) {
        let (centre, colours) = (self.to_screen * draft.places[room], theme::colours(ui.ctx()));
        let rect = Rect::from_center_size(centre + vec2(self.radius + 6.0, -self.radius), Vec2::splat(14.0));
        let response = ui.interact(
            rect.intersect(self.painter.clip_rect()),
            Id::unique("link handle"),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Lead on from the room"));
        self.painter.circle_filled(rect.center(), 7.0, colours.accent);
        Symbol::Add.paint(&self.painter, rect.shrink(2.0), colours.panel);
        let pointer = response.interact_pointer_pos().filter(|&pointer| self.painter.clip_rect().contains(pointer));
        let is_under = |other: &usize| {
            pointer.is_some_and(|pointer| pointer.distance(self.to_screen * draft.places[*other]) < self.radius + 5.0)
        };
        let has_room = draft.places.len() < Graph::MAX_ROOMS;
        match ((0..draft.places.len()).find(is_under), pointer) {
            _ if response.clicked() && has_room => draft.add_room(Some(room), None),
            (_, Some(pointer)) if response.dragged() => {
                _ = self.painter.line_segment([centre, pointer], Stroke::new(2.0, colours.accent))
            }
            (Some(other), _) if response.drag_stopped() && other != room => draft.link(room, other),
            (None, Some(pointer)) if response.drag_stopped() && has_room => {
                draft.add_room(Some(room), Some(self.to_screen.inverse() * pointer))
            }
            _ => {}
        }
        response.on_hover_text("Drag it to another room to link the two, or anywhere else to add a room.");
    }
}

fn caption_of(Node { id, count, chance, .. }: &Node) -> String {
    let count = match (count.least, count.most) {
        (1, 1) => String::new(),
        (least, most) if least == most => format!(" ×{most}"),
        (least, most) => format!(" ×{least}–{most}"),
    };
    let chance = if *chance < 1.0 { format!(" {}%", rounded(100.0 * chance)) } else { String::new() };
    format!("{id:.14}{count}{chance}")
}
