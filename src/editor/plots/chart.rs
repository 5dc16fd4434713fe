//! A plot's frame: labelled axes and a grid, on which a panel paints its own marks.

use egui::{Painter, Pos2, Rect, RichText, Ui};
use egui_plot::{Plot, PlotBounds, PlotPoint, PlotTransform};

use crate::editor::theme;
use crate::recipe::{Metric, Span, rounded};

pub(in crate::editor) struct Axis {
    /// With its unit.
    pub label: String,
    pub span: Span,
}

impl Axis {
    pub fn of(metric: &Metric, span: Span) -> Self {
        let says_its_unit = metric.label.eq_ignore_ascii_case(metric.unit);
        Self {
            label: if says_its_unit { metric.label.clone() } else { format!("{} ({})", metric.label, metric.unit) },
            span,
        }
    }
}

pub(in crate::editor) struct Chart {
    /// Clipped to the area inside the axes.
    pub painter: Painter,
    transform: PlotTransform,
}

impl Chart {
    /// Fills the space that is left in `ui`.
    pub fn ui(ui: &mut Ui, name: &str, across: &Axis, up: &Axis) -> Self {
        let colours = theme::colours(ui.ctx());
        let plot = Plot::new(name)
            .x_axis_label(RichText::new(&across.label).small().weak())
            .y_axis_label(RichText::new(&up.label).small().weak())
            .x_axis_formatter(|mark, _| rounded(mark.value))
            .y_axis_formatter(|mark, _| rounded(mark.value))
            .y_axis_min_width(26.0)
            .grid_color(colours.hovered)
            .sense(egui::Sense::hover())
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_drag(false)
            .show_x(false)
            .show_y(false);
        let bounds = PlotBounds::from_min_max([across.span.low, up.span.low], [across.span.high, up.span.high]);
        let shown = ui.scope(|ui| {
            ui.style_mut().text_styles.insert(egui::TextStyle::Body, theme::small_font());
            plot.show(ui, |plot| plot.set_plot_bounds(bounds))
        });
        shown.inner.response.accessible_name(name);
        Self { painter: ui.painter_at(*shown.inner.transform.frame()), transform: shown.inner.transform }
    }

    pub fn point(&self, across: f64, up: f64) -> Pos2 {
        self.transform.position_from_point(&PlotPoint::new(across, up))
    }

    pub fn rect(&self, across: Span, up: Span) -> Rect {
        Rect::from_two_pos(self.point(across.low, up.low), self.point(across.high, up.high))
    }
}
