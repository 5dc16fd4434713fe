//! A plot's frame: labelled axes and a grid, on which a panel paints its own marks.

use egui::{Painter, Pos2, Rect, TextStyle, TextWrapMode, Ui, WidgetText};
use egui_plot::{GridMark, Plot, PlotBounds, PlotPoint, PlotTransform};
use levelwright_core::{Metric, Span, rounded};

use super::metric_text::{is_share, percentage, titled};
use super::theme;

pub(crate) struct Axis {
    /// The label, which includes the unit.
    pub label: String,
    pub span: Span,
    /// Whether the marks are shares of 1, which are labelled as percentages.
    is_share: bool,
}

impl Axis {
    pub fn new(label: &str, low: f64, high: f64) -> Self {
        Self { label: label.to_owned(), span: Span::new(low, high), is_share: false }
    }

    pub fn over(label: impl Into<String>, span: Span) -> Self {
        Self { label: label.into(), span, is_share: false }
    }

    pub fn of(metric: &Metric, span: Span) -> Self {
        Self { label: titled(metric), span, is_share: is_share(metric) }
    }

    pub fn labelled(self, label: &str) -> Self {
        Self { label: label.to_owned(), ..self }
    }

    /// Labels a mark. An axis has a margin beyond a share's limits, where a label would name an impossible value.
    fn label_of(&self, value: f64) -> String {
        match self.is_share {
            true if (-1e-9..=1.0 + 1e-9).contains(&value) => percentage(value),
            true => String::new(),
            false => rounded(value),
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
            .x_grid_spacer(|_| marks(across.drawn(), room.x / 70.0))
            .y_grid_spacer(|_| marks(up.drawn(), room.y / 26.0))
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
