//! A slider with a knob for this level's value, and a handle under each end of the range.

use egui::{CursorIcon, Key, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, pos2, vec2};

use crate::editor::theme;
use crate::recipe::{Domain, Param, Span};

pub(super) enum Moved {
    Value(f64),
    Low(f64),
    High(f64),
}

/// Maps numbers to the screen.
#[derive(Clone, Copy)]
struct Track {
    numbers: Span,
    pixels: egui::Rangef,
    whole: bool,
}

impl Track {
    fn x(self, number: f64) -> f32 {
        egui::lerp(self.pixels, ((self.numbers.clamp(number) - self.numbers.low) / self.numbers.width()) as f32)
    }

    /// A round number of about a pixel's worth.
    fn step(self) -> f64 {
        let decade = libm::pow(10.0, libm::log10(self.numbers.width() / 100.0).floor());
        if self.whole { decade.max(1.0) } else { decade.max(1e-4) }
    }

    fn snapped(self, number: f64) -> f64 {
        self.numbers.clamp(((number / self.step()).round() * self.step() * 1e4).round() / 1e4)
    }

    fn number(self, x: f32) -> f64 {
        self.snapped(self.numbers.low + f64::from((x - self.pixels.min) / self.pixels.span()) * self.numbers.width())
    }
}

/// Fills the rest of the row. It reports only what the designer moved, so drawing changes nothing.
pub(super) fn ui(ui: &mut Ui, param: &Param, range: Span, value: f64, is_locked: bool, name: &str) -> Option<Moved> {
    let Domain::Number { track, whole, .. } = param.domain else { return None };
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width().max(40.0), 20.0), Sense::hover());
    let [knob_id, low_id, high_id] = ["value", "low", "high"].map(|part| ui.make_persistent_id(part));

    // The track stretches to hold what was typed, but holds still under a drag.
    let mut numbers = track.including(range.high).including(value);
    if ui.ctx().dragged_id().is_some_and(|id| [knob_id, low_id, high_id].contains(&id)) {
        numbers = ui.data_mut(|data| *data.get_temp_mut_or(knob_id, numbers));
    } else {
        ui.data_mut(|data| data.remove::<Span>(knob_id));
    }
    let track = Track { numbers, pixels: rect.x_range().shrink(8.0), whole };
    let rail_y = rect.top() + 7.0;

    let knob = ui.interact(rect, knob_id, Sense::drag());
    let handle = |id, number: f64, side: f32| {
        let centre = pos2(track.x(number) + side * 5.5, rail_y + 9.0);
        ui.interact(Rect::from_center_size(centre, vec2(11.0, 10.0)), id, Sense::DRAG)
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
    };
    let (low, high) = (handle(low_id, range.low, -1.0), handle(high_id, range.high, 1.0));
    knob.widget_info(|| WidgetInfo::slider(true, value, format!("{name} slider")));
    low.widget_info(|| WidgetInfo::slider(true, range.low, format!("{name} range start")));
    high.widget_info(|| WidgetInfo::slider(true, range.high, format!("{name} range end")));

    let colours = theme::colours(ui.ctx());
    let band = if is_locked { colours.weak.gamma_multiply(0.6) } else { colours.accent };
    let rail = |from: f32, to: f32| Rect::from_x_y_ranges(from..=to, rail_y - 2.0..=rail_y + 2.0);
    let painter = ui.painter();
    painter.rect_filled(rail(track.pixels.min, track.pixels.max), 2, colours.hovered);
    painter.rect_filled(rail(track.x(range.low), track.x(range.high)), 0, band);
    for (response, number, side) in [(&low, range.low, -1.0), (&high, range.high, 1.0)] {
        let tip = pos2(track.x(number), rail_y + 2.0);
        let colour = if response.hovered() || response.dragged() { colours.text } else { band };
        painter.add(Shape::convex_polygon(
            vec![tip, tip + vec2(side * 7.0, 9.0), tip + vec2(0.0, 9.0)],
            colour,
            Stroke::NONE,
        ));
    }
    let radius = if knob.hovered() || knob.dragged() || knob.has_focus() { 6.5 } else { 5.5 };
    let fill = if is_locked { colours.marker } else { colours.text };
    painter.circle(pos2(track.x(value), rail_y), radius, fill, Stroke::new(1.5, colours.panel));

    let moved = |response: &Response, from: f64, offset: f32| {
        // A press alone moves the knob there, but leaves a handle or an exact typed value alone.
        let pointer = response
            .interact_pointer_pos()
            .filter(|at| (at.x - offset - track.x(from)).abs() > 6.0 || response.drag_delta() != Vec2::ZERO);
        pointer.map(|at| track.number(at.x - offset)).filter(|&number| number != from)
    };
    let value_moved = moved(&knob, value, 0.0).or_else(|| stepped(ui, &knob, track, value));
    let result = value_moved
        .map(Moved::Value)
        .or(moved(&low, range.low, -4.0).map(Moved::Low))
        .or(moved(&high, range.high, 4.0).map(Moved::High));
    low.on_hover_text("The least that a reroll can draw");
    high.on_hover_text("The most that a reroll can draw");
    result
}

/// The arrow keys move a knob that has the focus.
fn stepped(ui: &Ui, knob: &Response, track: Track, value: f64) -> Option<f64> {
    if !knob.has_focus() {
        return None;
    }
    ui.memory_mut(|memory| {
        memory.set_focus_lock_filter(knob.id, egui::EventFilter { horizontal_arrows: true, ..Default::default() })
    });
    let steps = ui.input(|input| input.num_presses(Key::ArrowRight) as f64 - input.num_presses(Key::ArrowLeft) as f64);
    (steps != 0.0).then(|| track.snapped(value + steps * track.step()))
}
