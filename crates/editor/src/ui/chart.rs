//! A plot's frame: labelled axes and a grid, on which a panel paints its own marks.

use egui::{Painter, Pos2, Rect, TextStyle, TextWrapMode, Ui, WidgetText};
use egui_plot::{GridMark, Plot, PlotBounds, PlotPoint, PlotTransform};
use levelwright_core::{Metric, Span, rounded};
use levelwright_tools::explore::Bins;

use super::metric_text::{is_share, percentage, titled};
use super::theme;

pub(crate) struct Axis {
    /// The label, which includes the unit.
    pub label: String,
    pub span: Span,
    scale: Scale,
    /// The values that are possible. A margin beyond them gets no marks.
    limits: Span,
}

enum Scale {
    Plain,
    /// The values are shares of 1, which are labelled as percentages.
    Share,
    /// The values are the indices of these options.
    Options(Vec<String>),
}

/// An axis goes past its metric's limit by at most this share of its length, so that a dot on the limit is whole.
const OVERSHOOT: f64 = 0.03;

impl Axis {
    pub fn new(label: &str, low: f64, high: f64) -> Self {
        Self::over(label, Span::new(low, high))
    }

    pub fn over(label: impl Into<String>, span: Span) -> Self {
        Self { label: label.into(), span, scale: Scale::Plain, limits: Span::new(f64::NEG_INFINITY, f64::INFINITY) }
    }

    /// Creates the axis for a metric's `values`, with a margin on each side as far as the metric's limits allow.
    pub fn of(metric: &Metric, values: Span, margin: f64) -> Self {
        let most = match &*metric.unit {
            _ if is_share(metric) => 1.0,
            "yes or no" => 1.0,
            "%" => 100.0,
            _ => f64::INFINITY,
        };
        // A metric declares no limits, so each is taken to hold unless the values say otherwise.
        let limits = Span::new(
            if values.low >= 0.0 { 0.0 } else { f64::NEG_INFINITY },
            if values.high <= most { most } else { f64::INFINITY },
        );
        let wanted = Span::new(values.low - margin, values.high + margin);
        let slack = OVERSHOOT * (limits.clamp(wanted.high) - limits.clamp(wanted.low));
        let span = Span::new(wanted.low.max(limits.low - slack), wanted.high.min(limits.high + slack));
        Self { label: titled(metric), span, scale: if is_share(metric) { Scale::Share } else { Scale::Plain }, limits }
    }

    /// Creates the axis for a metric's `bins`, which may reach half a step beyond its limits, and for a `marked` value.
    pub fn of_bins(metric: &Metric, bins: &Bins, marked: Option<f64>) -> Self {
        let including_marked = |span: Span| marked.map_or(span, |value| span.including(value));
        let drawn = including_marked(bins.drawn_extent());
        let margin = drawn.width() * if bins.count() == 1 { 3.0 } else { OVERSHOOT };
        let middle = |bin: usize| bins.drawn(bin).low.midpoint(bins.drawn(bin).high);
        let axis = Self::of(metric, including_marked(Span::new(middle(0), middle(bins.count() - 1))), margin);
        Self { span: axis.span.including(drawn.low).including(drawn.high), ..axis }
    }

    pub fn of_options(label: impl Into<String>, options: Vec<String>) -> Self {
        let span = Span::new(-0.5, options.len() as f64 - 0.5);
        Self { scale: Scale::Options(options), ..Self::over(label, span) }
    }

    pub fn labelled(self, label: &str) -> Self {
        Self { label: label.to_owned(), ..self }
    }

    fn marks(&self, most: f32) -> Vec<GridMark> {
        let mark = |index: usize| GridMark { value: index as f64, step_size: self.span.width() };
        match &self.scale {
            Scale::Options(options) => (0..options.len()).map(mark).collect(),
            _ => {
                let is_possible = |mark: &GridMark| (self.limits.clamp(mark.value) - mark.value).abs() < 1e-9;
                marks(self.drawn(), most).into_iter().filter(is_possible).collect()
            }
        }
    }

    fn label_of(&self, value: f64) -> String {
        match &self.scale {
            Scale::Plain => rounded(value),
            Scale::Share => percentage(value),
            Scale::Options(options) => options.get(value as usize).cloned().unwrap_or_default(),
        }
    }

    /// Returns the span to draw, which is 0 to 1 if an empty plot has left the span without a positive finite width.
    fn drawn(&self) -> Span {
        if self.span.width().is_finite() && self.span.width() > 0.0 { self.span } else { Span::new(0.0, 1.0) }
    }
}

pub(crate) struct Chart {
    /// A painter that is clipped to the area inside the axes.
    pub painter: Painter,
    /// The response of the area inside the axes.
    pub response: egui::Response,
    transform: PlotTransform,
}

impl Chart {
    /// Fills the space that is left in `ui`.
    pub fn ui(ui: &mut Ui, name: &str, across: &Axis, up: &Axis) -> Self {
        let colours = theme::colours(ui.ctx());
        let room = ui.available_size() - egui::Vec2::splat(40.0);
        // The label is wrapped here, because the plot would let it run past the ends of a short axis.
        let y_label = WidgetText::from(theme::note(&up.label));
        let y_label = y_label.into_galley(ui, Some(TextWrapMode::Wrap), room.y.max(60.0), TextStyle::Small);
        let plot = Plot::new(name)
            .x_axis_label(theme::note(&across.label))
            .y_axis_label(y_label)
            .x_axis_formatter(|mark, _| across.label_of(mark.value))
            .y_axis_formatter(|mark, _| up.label_of(mark.value))
            .x_grid_spacer(|_| across.marks(room.x / 70.0))
            .y_grid_spacer(|_| up.marks(room.y / 26.0))
            .y_axis_min_width(26.0)
            .grid_color(colours.line)
            .sense(egui::Sense::CLICK)
            .allow_double_click_reset(false)
            .allow_boxed_zoom(false)
            .cursor_color(egui::Color32::TRANSPARENT)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_drag(false)
            .show_x(false)
            .show_y(false);
        let (across, up) = (across.drawn(), up.drawn());
        let bounds = PlotBounds::from_min_max([across.low, up.low], [across.high, up.high]);
        let shown = ui.scope(|ui| {
            ui.style_mut().text_styles.insert(TextStyle::Body, theme::small_font());
            plot.show(ui, |plot| plot.set_plot_bounds(bounds))
        });
        let response = shown.inner.response;
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, name));
        Self { response, painter: ui.painter_at(*shown.inner.transform.frame()), transform: shown.inner.transform }
    }

    pub fn point(&self, across: f64, up: f64) -> Pos2 {
        self.transform.position_from_point(&PlotPoint::new(across, up))
    }

    /// Returns the x and y values at a screen position.
    pub fn values_at(&self, position: Pos2) -> [f64; 2] {
        let point = self.transform.value_from_position(position);
        [point.x, point.y]
    }

    pub fn rect(&self, across: Span, up: Span) -> Rect {
        Rect::from_two_pos(self.point(across.low, up.low), self.point(across.high, up.high))
    }
}

/// Returns up to about `most` grid marks at round numbers. The plot's own steps are powers of ten, which can
/// leave a short axis with one label.
pub(crate) fn marks(span: Span, most: f32) -> Vec<GridMark> {
    let rough = span.width() / f64::from(most.max(2.0));
    let decade = libm::pow(10.0, libm::log10(rough).floor());
    let step =
        [1.0, 2.0, 5.0].map(|step| step * decade).into_iter().find(|&step| step >= rough).unwrap_or(10.0 * decade);
    let values = (0..100).map(|index| ((span.low / step).ceil() + f64::from(index)) * step + 0.0);
    // The plot fades marks whose step looks small, so each claims the whole axis.
    values.take_while(|&value| value <= span.high).map(|value| GridMark { value, step_size: span.width() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> Vec<String> {
        axis.marks(5.0).iter().map(|mark| axis.label_of(mark.value)).collect()
    }

    #[test]
    fn an_axis_keeps_to_its_metrics_limits_and_names_a_choices_options() {
        let of = |unit, low, high| Axis::of(&Metric::bot_played("key", "Label", unit, ""), Span::new(low, high), 1.0);
        assert_eq!(labels(&of("of 1", 1.0, 1.0)), ["0%", "50%", "100%"]);
        assert!(of("of 1", 1.0, 1.0).span.high < 1.05 && of("deaths", 0.0, 0.0).span.low > -0.05);
        assert_eq!((&*labels(&of("deaths", 0.0, 0.0))[0], of("degrees", -3.0, 3.0).span), ("0", Span::new(-4.0, 4.0)));
        assert_eq!(labels(&Axis::of_options("Goal", vec!["exit".into(), "kill all".into()])), ["exit", "kill all"]);
    }
}
