//! The Groups panel: one wave's groups on a timeline, where they are moved, stretched and pinned.

use egui::{
    Align2, Button, ComboBox, CursorIcon, DragValue, Label, Rangef, Rect, Response, Role, ScrollArea, Sense, Stroke,
    Ui, Vec2, WidgetInfo, pos2, vec2,
};
use levelwright_core::{Span, rounded};
use levelwright_defence::{ArrivalGroup, Group, MAX_UNITS, Pin, World};
use levelwright_runtime::ContentHash;

use super::edit::WaveEdit;
use super::simulated_wave::SimulatedWave;
use super::{colour_of, symbol_of};
use crate::model::{Action, FrameContext};
use crate::ui::chart::marks;
use crate::ui::{Symbol, theme, widgets};

/// The sizes of a row and of its parts are in points.
const ROW_HEIGHT: f32 = 20.0;
const GAP: f32 = 4.0;
const BUTTON_WIDTH: f32 = 22.0;
const UNIT_WIDTH: f32 = 118.0;
const FIELD_WIDTH: f32 = 52.0;
const GRIP_WIDTH: f32 = 9.0;
/// A drag sets times in steps of this many to the second.
const STEPS_PER_SECOND: f64 = 20.0;
const MAX_SECONDS: f64 = 3600.0;

#[derive(Default)]
pub(super) struct GroupsPanel {
    draft: Option<Draft>,
    /// The last draft, with the level that answered it. While that level is shown, the rows keep the draft's order.
    answered: Option<(Draft, ContentHash)>,
}

/// The groups while they are being dragged, and until the level has caught up with them. A wave sorts its groups and
/// the director answers each change, so sending an edit during a drag would move the rows under the pointer.
struct Draft {
    wave: u32,
    groups: Vec<ArrivalGroup>,
    /// The seconds that the timeline shows.
    duration: f64,
    is_sent: bool,
}

/// What was done in a group's row, apart from changing the group.
#[derive(Clone, Copy)]
enum RowAction {
    TogglePin,
    Delete,
}

/// How the seconds of a wave lie across the panel.
#[derive(Clone, Copy)]
struct Scale {
    across: Rangef,
    duration: f64,
}

impl Scale {
    fn x_of(self, seconds: f64) -> f32 {
        self.across.min + self.across.span() * (seconds / self.duration) as f32
    }

    fn seconds_in(self, points: f32) -> f64 {
        self.duration * f64::from(points / self.across.span())
    }

    fn marks(self) -> impl Iterator<Item = f64> {
        marks(Span::new(0.0, self.duration), self.across.span() / 60.0).into_iter().map(|mark| mark.value)
    }
}

impl GroupsPanel {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        simulated: Option<&SimulatedWave>,
        actions: &mut Vec<Action>,
    ) {
        let Some(simulated) = simulated else {
            return widgets::hint_ui(ui, "The groups of the wave on the lane are shown here, once it is built.");
        };
        let (world, wave) = (&*simulated.world, simulated.request.wave);
        let answered = self.draft.take_if(|draft| {
            draft.wave != wave || draft.is_sent && (simulated.is_current(context) || context.screen.has_failed)
        });
        let level = simulated.level.content_hash;
        let answered = answered.map(|draft| (draft, level)).or(self.answered.take());
        self.answered = answered.filter(|(draft, answer)| draft.wave == wave && *answer == level);
        let known = self.draft.as_ref().map(|draft| draft.groups.clone()).unwrap_or_else(|| {
            let (mut groups, rows) = (simulated.wave.arrival_groups(world), self.answered.as_ref());
            let row_of = |group: &ArrivalGroup| {
                let is_it = |row: &ArrivalGroup| {
                    (row.unit, row.lane) == (group.unit, group.lane)
                        && (row.start - group.start).abs() < 0.5 / STEPS_PER_SECOND
                };
                rows?.0.groups.iter().position(is_it)
            };
            groups.sort_by_key(|group| row_of(group).unwrap_or(usize::MAX));
            groups
        });
        let fitted = (1.15 * known.iter().map(ArrivalGroup::end).fold(0.0, f64::max) + 2.0).max(10.0);
        let duration = self.draft.as_ref().map_or(fitted, |draft| draft.duration);
        // Pins are the recipe's, and a kept level's waves are edited in place.
        let is_kept = !simulated.level.name.is_empty();
        let pin = simulated.pin(context).filter(|_| !is_kept);
        let is_whole = pin.is_some_and(|pin| !pin.fill);

        let mut groups = known.clone();
        ui.spacing_mut().item_spacing = vec2(GAP, 2.0);
        if heading_ui(ui, simulated, &known, pin) {
            groups.push(new_group(&known, world));
        }
        let scale = columns_ui(ui, world, duration);
        let mut acted = None;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, known.len(), |ui, rows| {
            for index in rows {
                let is_pinned = (!is_kept).then_some(is_whole || known[index].pinned);
                let row = GroupRow { world, number: index + 1, is_pinned, scale };
                if let Some(action) =
                    ui.push_id(index, |ui| ui.horizontal(|ui| row.ui(ui, &mut groups[index])).inner).inner
                {
                    acted = Some((index, action));
                }
            }
        });
        // A group that the designer touched is theirs, and no longer the director's.
        groups.iter_mut().enumerate().for_each(|(index, group)| group.pinned |= known.get(index) != Some(group));

        match acted {
            Some((index, RowAction::TogglePin)) => {
                groups.iter_mut().for_each(|group| group.pinned |= is_whole);
                groups[index].pinned ^= true;
                actions.push(WaveEdit::Pin { wave, pin: Pin::of_marked(wave, &Group::all(&groups, world)) }.into());
                self.draft = Some(Draft { wave, groups, duration, is_sent: true });
            }
            Some((index, RowAction::Delete)) => {
                // The director would buy again a group of its own that was deleted, so that pins the whole wave.
                let stays_partial = groups.remove(index).pinned;
                actions.push(edit_of(simulated, pin.filter(|_| stays_partial), &groups).into());
                self.draft = Some(Draft { wave, groups, duration, is_sent: true });
            }
            None if groups != known => self.draft = Some(Draft { wave, groups, duration, is_sent: false }),
            None => {}
        }
        if let Some(draft) = self.draft.as_mut().filter(|draft| !draft.is_sent && ui.ctx().dragged_id().is_none()) {
            draft.is_sent = true;
            actions.push(edit_of(simulated, pin, &draft.groups).into());
        }
    }
}

/// In a wave that the director fills, only the marked groups are pinned. Any other wave is set as a whole.
fn edit_of(simulated: &SimulatedWave, pin: Option<&Pin>, groups: &[ArrivalGroup]) -> WaveEdit {
    let (wave, groups) = (simulated.request.wave, Group::all(groups, &simulated.world));
    match pin.is_some_and(|pin| pin.fill) {
        true => WaveEdit::Pin { wave, pin: Pin::of_marked(wave, &groups) },
        false => WaveEdit::SetWave(Pin::of_groups(wave, groups)),
    }
}

/// Returns a small group of a unit that the wave lacks, which sets out after all the others.
fn new_group(groups: &[ArrivalGroup], world: &World) -> ArrivalGroup {
    let unit = (0..world.units.len()).find(|&unit| groups.iter().all(|group| group.unit != unit)).unwrap_or(0);
    let start = groups.iter().map(|group| group.end().ceil() + 2.0).fold(0.0, f64::max);
    ArrivalGroup { unit, count: 3, lane: 0, start, interval: 1.0, pinned: true }
}

/// Returns whether a group is to be added.
fn heading_ui(ui: &mut Ui, simulated: &SimulatedWave, groups: &[ArrivalGroup], pin: Option<&Pin>) -> bool {
    let (wave, cost) = (&simulated.wave, groups.iter().map(|group| group.cost(&simulated.world)).sum::<u64>());
    let caption = wave.caption().map_or(String::new(), |caption| format!(": {caption}"));
    let health = if wave.health_factor == 1.0 {
        String::new()
    } else {
        format!(", with {} times the health", rounded(wave.health_factor))
    };
    let help = match pin {
        None if !simulated.level.name.is_empty() => "An edit changes this kept level, and not the recipe.",
        None => "An edit pins the whole wave. Pin a group first, and the director fills in the rest.",
        Some(pin) if pin.fill => "The director fills in the rest around the pinned groups.",
        Some(_) => "The whole wave is pinned. Unpin a group to hand its money to the director.",
    };
    ui.horizontal(|ui| {
        ui.label(theme::bold(format!("Wave {}{caption}", simulated.request.wave)));
        let spending = theme::note(format!("spends {cost} of {}{health}", wave.budget));
        ui.label(if cost > wave.budget.into() { spending.color(ui.visuals().warn_fg_color) } else { spending });
        ui.add_space(GAP);
        let is_added = ui.add(widgets::button(ui, Symbol::Add, "Add group")).clicked();
        ui.add(Label::new(theme::note(help)).truncate());
        is_added
    })
    .inner
}

/// Shows the headings of the fields and the seconds of the timeline, and returns the timeline's scale.
fn columns_ui(ui: &mut Ui, world: &World, duration: f64) -> Scale {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 13.0), Sense::hover());
    let (font, colour) = (theme::small_font(), theme::colours(ui.ctx()).weak);
    let fields =
        ["Count", "Lane", "Start", "Interval"].into_iter().filter(|&name| name != "Lane" || world.lane_count() > 1);
    let mut left = rect.left() + BUTTON_WIDTH + GAP;
    for (name, width) in [("Unit", UNIT_WIDTH)].into_iter().chain(fields.map(|name| (name, FIELD_WIDTH))) {
        ui.painter().text(pos2(left + width / 2.0, rect.center().y), Align2::CENTER_CENTER, name, font.clone(), colour);
        left += width + GAP;
    }
    let left = left + BUTTON_WIDTH + GAP + GRIP_WIDTH;
    let scale = Scale { across: Rangef::new(left, (rect.right() - 2.0 * GRIP_WIDTH).max(left + 1.0)), duration };
    for seconds in scale.marks() {
        let place = pos2(scale.x_of(seconds), rect.center().y);
        ui.painter().text(place, Align2::CENTER_CENTER, format!("{} s", rounded(seconds)), font.clone(), colour);
    }
    scale
}

struct GroupRow<'a> {
    world: &'a World,
    /// The number of the group, counting from 1.
    number: usize,
    /// This is `None` where groups cannot be pinned.
    is_pinned: Option<bool>,
    scale: Scale,
}

impl GroupRow<'_> {
    fn ui(&self, ui: &mut Ui, group: &mut ArrivalGroup) -> Option<RowAction> {
        let (name, lanes) = (format!("group {}", self.number), self.world.lane_count());
        let help = "A pinned group stays while the director chooses the rest of the wave.";
        let toggles = cell_ui(ui, BUTTON_WIDTH, |ui| {
            self.is_pinned.is_some_and(|is_pinned| widgets::pin_ui(ui, is_pinned, &name, help))
        });
        cell_ui(ui, UNIT_WIDTH, |ui| self.unit_ui(ui, &mut group.unit));
        let mut field_ui = |label: &str, field: DragValue| {
            let field = field.clamp_existing_to_range(false).update_while_editing(false);
            cell_ui(ui, FIELD_WIDTH, |ui| {
                ui.add_sized(ui.available_size(), field).accessible_name(format!("{label} of {name}"))
            });
        };
        field_ui("Count", DragValue::new(&mut group.count).range(1..=MAX_UNITS).speed(0.1));
        if lanes > 1 {
            let mut number = group.lane + 1;
            field_ui("Lane", DragValue::new(&mut number).range(1..=lanes).speed(0.03));
            group.lane = number - 1;
        }
        for (label, seconds, speed) in [("Start", &mut group.start, 0.1), ("Interval", &mut group.interval, 0.02)] {
            field_ui(label, DragValue::new(seconds).range(0.0..=MAX_SECONDS).speed(speed).max_decimals(2));
        }
        let deletes = cell_ui(ui, BUTTON_WIDTH, |ui| {
            widgets::icon_button_ui(ui, Symbol::Delete, &format!("Delete {name}")).clicked()
        });
        self.bar_ui(ui, group);
        toggles.then_some(RowAction::TogglePin).or(deletes.then_some(RowAction::Delete))
    }

    fn unit_ui(&self, ui: &mut Ui, chosen: &mut usize) {
        let units = &self.world.units;
        let menu = ComboBox::from_id_salt("unit").selected_text(&*units[*chosen].name).width(UNIT_WIDTH).truncate();
        let shown = menu.show_ui(ui, |ui| {
            for (index, unit) in units.iter().enumerate() {
                let image = crate::ui::art::image(
                    ui.ctx(),
                    &unit.name,
                    symbol_of(&unit.icon),
                    14.0,
                    colour_of(ui, units, index),
                );
                if ui.add(Button::selectable(index == *chosen, (image, &*unit.name))).clicked() {
                    *chosen = index;
                }
            }
        });
        shown.response.accessible_name(format!("Unit of group {}", self.number));
    }

    /// Dragging the bar moves the group, and dragging its end changes the interval.
    fn bar_ui(&self, ui: &mut Ui, group: &mut ArrivalGroup) {
        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
        let (scale, colours) = (self.scale, theme::colours(ui.ctx()));
        let bar_of = |group: &ArrivalGroup| {
            Rect::from_x_y_ranges(scale.x_of(group.start)..=scale.x_of(group.end()), row.y_range())
                .expand2(vec2(GRIP_WIDTH, -1.0))
        };
        let (bar, before) = (bar_of(group), *group);
        let body = self.handle_ui(ui, "Bar", bar, CursorIcon::Grab).on_hover_text("Drag to move this group in time.");
        if let Some(start) = self.dragged(&body, before.start, 1.0) {
            group.start = start;
        }
        if group.count > 1 {
            let grip = bar.with_min_x(bar.right() - GRIP_WIDTH / 2.0).expand2(vec2(2.0, 0.0));
            let end = self
                .handle_ui(ui, "End", grip, CursorIcon::ResizeHorizontal)
                .on_hover_text("Drag to change the interval.");
            if let Some(interval) = self.dragged(&end, before.interval, f64::from(group.count - 1)) {
                group.interval = interval;
            }
        }

        let (painter, colour) =
            (ui.painter_at(row.expand2(vec2(0.0, 1.0))), colour_of(ui, &self.world.units, group.unit));
        for seconds in scale.marks() {
            painter.vline(scale.x_of(seconds), row.y_range().expand(1.0), Stroke::new(1.0, colours.line));
        }
        let outline = if self.is_pinned == Some(true) { Stroke::new(1.0, colours.marker) } else { Stroke::NONE };
        let fill = colour.gamma_multiply(if body.hovered() { 0.35 } else { 0.22 });
        painter.rect(bar_of(group), 4, fill, outline, egui::StrokeKind::Inside);
        let step = scale.x_of(group.interval) - scale.x_of(0.0);
        // Units that would overlap on screen are drawn as dots, and thinned out if even those would.
        for nth in (0..group.count).step_by((3.0 / step.max(1e-3)).ceil() as usize) {
            let centre = pos2(scale.x_of(group.time_of(nth)), row.center().y);
            if step >= 12.0 || group.count == 1 {
                let unit = &self.world.units[group.unit];
                crate::ui::art::paint(
                    &painter,
                    &unit.name,
                    symbol_of(&unit.icon),
                    Rect::from_center_size(centre, Vec2::splat(13.0)),
                    colour,
                );
            } else {
                painter.circle_filled(centre, (step / 3.0).clamp(1.2, 3.0), colour);
            }
        }
    }

    fn handle_ui(&self, ui: &Ui, part: &str, rect: Rect, cursor: CursorIcon) -> Response {
        let name = format!("{part} of group {}", self.number);
        let response = ui.interact(rect, egui::Id::unique(&name), Sense::drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        response.on_hover_cursor(cursor)
    }

    /// Returns a time that a handle changes, while it is dragged. The handle moves `leverage` times as far as the time.
    fn dragged(&self, handle: &Response, seconds: f64, leverage: f64) -> Option<f64> {
        if handle.drag_started() {
            handle.ctx.data_mut(|data| data.insert_temp(handle.id, seconds));
        }
        let moved = handle.total_drag_delta().filter(|moved| moved.x != 0.0)?.x;
        let seconds =
            handle.ctx.data(|data| data.get_temp::<f64>(handle.id))? + self.scale.seconds_in(moved) / leverage;
        Some(((seconds * STEPS_PER_SECOND).round() / STEPS_PER_SECOND).clamp(0.0, MAX_SECONDS))
    }
}

/// Gives some contents exactly this much of a row, so that the rows line up under their headings.
fn cell_ui<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let (rect, _) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
    contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)))
}
