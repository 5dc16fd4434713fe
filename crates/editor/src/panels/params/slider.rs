//! A slider with a knob for this level's value, and a handle under each end of the range.

use egui::{CursorIcon, Key, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, pos2, vec2};
use levelwright_core::{Domain, Param, Span};

use crate::ui::theme;

pub(super) enum Moved {
    Value(f64),
    Low(f64),
    High(f64),
}

/// The mapping between a parameter's numbers and x coordinates on the screen.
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

    /// Returns a power of ten that is roughly one pixel's worth of the track.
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

/// Fills the rest of the row with a slider. It returns only what the designer moved, so drawing changes nothing.
pub(super) fn ui(
    ui: &mut Ui,
    param: &Param,
    range: Option<Span>,
    value: f64,
    is_locked: bool,
    name: &str,
) -> Option<Moved> {
    let Domain::Number { track, whole, .. } = param.domain else { return None };
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width().max(40.0), 20.0), Sense::hover());
    let [knob_id, low_id, high_id] = ["value", "low", "high"].map(|part| ui.make_persistent_id(part));

    // The track stretches to include a typed value, but its scale stays fixed during a drag.
    let mut numbers = track.including(range.map_or(value, |range| range.high)).including(value);
    if ui.ctx().dragged_id().is_some_and(|id| [knob_id, low_id, high_id].contains(&id)) {
        numbers = ui.data_mut(|data| *data.get_temp_mut_or(knob_id, numbers));
    } else {
        ui.data_mut(|data| data.remove::<Span>(knob_id));
    }
    let track = Track { numbers, pixels: rect.x_range().shrink(8.0), whole };
    let rail_y = if range.is_some() { rect.top() + 7.0 } else { rect.center().y };

    let knob = ui.interact(rect, knob_id, Sense::drag());
    knob.widget_info(|| WidgetInfo::slider(true, value, format!("{name} slider")));
    let colours = theme::colours(ui.ctx());
    let rail = |from: f32, to: f32| Rect::from_x_y_ranges(from..=to, rail_y - 2.0..=rail_y + 2.0);
    let painter = ui.painter();
    painter.rect_filled(rail(track.pixels.min, track.pixels.max), 2, colours.hovered);

    let moved = |response: &Response, from: f64, offset: f32| {
        // A press beside the knob moves it there. A press on it leaves an exact typed value alone.
        let is_meant = |at: &Pos2| (at.x - offset - track.x(from)).abs() > 7.0 || response.drag_delta() != Vec2::ZERO;
        let pointer = response.interact_pointer_pos().filter(is_meant);
        pointer.map(|at| track.number(at.x - offset)).filter(|&number| number != from)
    };
    let mut result = moved(&knob, value, 0.0).or_else(|| stepped(ui, &knob, track, value)).map(Moved::Value);

    if let Some(range) = range {
        let band = if is_locked { colours.weak.gamma_multiply(0.6) } else { colours.accent };
        painter.rect_filled(rail(track.x(range.low), track.x(range.high)), 0, band);
        let handle = |id, number: f64, side: f32, end: &str| {
            let tip = pos2(track.x(number), rail_y + 2.0);
            let grip = Rect::from_center_size(tip + vec2(side * 5.5, 7.5), vec2(11.0, 9.0));
            let response = ui.interact(grip, id, Sense::DRAG).on_hover_cursor(CursorIcon::ResizeHorizontal);
            response.widget_info(|| WidgetInfo::slider(true, number, format!("{name} range {end}")));
            let colour = if response.hovered() || response.dragged() { colours.text } else { band };
            painter.add(Shape::convex_polygon(
                vec![tip, tip + vec2(side * 7.0, 9.0), tip + vec2(0.0, 9.0)],
                colour,
                Stroke::NONE,
            ));
            moved(&response.on_hover_text(format!("The {end} of the range that rerolls draw from")), number, side * 4.0)
        };
        let (low, high) = (handle(low_id, range.low, -1.0, "start"), handle(high_id, range.high, 1.0, "end"));
        result = result.or(low.map(Moved::Low)).or(high.map(Moved::High));
    }

    let radius = if knob.hovered() || knob.dragged() || knob.has_focus() { 6.5 } else { 5.5 };
    let fill = if is_locked { colours.marker } else { colours.text };
    painter.circle(pos2(track.x(value), rail_y), radius, fill, Stroke::new(1.5, colours.panel));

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
