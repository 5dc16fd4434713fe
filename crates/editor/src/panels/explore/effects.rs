//! The Sensitivity panel: the parameters ranked by their effect on a metric, and every metric's response to one of them.

use egui::{Align2, Color32, Mesh, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, vec2};
use levelwright_core::{Domain, Error, Metric, Param, Span};
use levelwright_runtime::Recipe;
use levelwright_tools::explore::{
    Band, Effect, Freedom, MetricSet, Response, Variable, effects, response, response_metrics,
};
use levelwright_tools::files::csv::PlotData;

use super::{metric_choice_ui, metric_or};
use crate::model::{FrameContext, Query};
use crate::ui::metric_text::shown_unit;
use crate::ui::{Axis, Chart, figure, number, reading, theme, titled, widgets, worded};

#[derive(Default)]
pub(crate) struct EffectsPanel {
    metric: Option<Metric>,
    /// The key of the selected parameter. If it is `None`, the parameter with the largest effect is shown.
    param: Option<String>,
    pub ranking: Query<(Recipe, Metric), Result<Ranking, Error>>,
    pub curves: Query<(Recipe, Metric, String), Result<Curves, Error>>,
}

pub(crate) struct Ranking {
    metric: Metric,
    rows: Vec<(Param, Effect)>,
}

pub(crate) struct Curves {
    param: Param,
    metrics: Vec<Metric>,
    response: Response,
}

impl EffectsPanel {
    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext) {
        let (recipe, schema) = (context.recipe(), context.recipe().schema());
        let metric = metric_or(schema, self.metric.as_ref(), &schema.map_axes()[1]);
        self.ranking.ask(ui.ctx(), (recipe.clone(), metric.clone()), || {
            let (recipe, metric) = (recipe.clone(), metric.clone());
            move |cancel: &_| {
                let found = effects(
                    &recipe,
                    &Freedom::default(),
                    &MetricSet::of(recipe.schema(), [metric.key.as_str()])?,
                    cancel,
                )?;
                Ok(Ranking {
                    metric,
                    rows: found.into_iter().map(|effect| (effect.variable.param(&recipe), effect)).collect(),
                })
            }
        });
        let rows = self.ranking.answer.iter().flatten().flat_map(|ranking| &ranking.rows);
        let first = rows.map(|(param, _)| param).find(|param| param.domain != Domain::Seed).map(|param| &param.key);
        let selected = self.param.iter().chain(first).find_map(|key| Variable::find(recipe, key).ok());
        let param = selected.map(|variable| variable.param(recipe));
        if let Some((variable, param)) = selected.zip(param.clone()) {
            self.curves.ask(ui.ctx(), (recipe.clone(), metric.clone(), param.key.clone()), || {
                let (recipe, metric) = (recipe.clone(), metric.clone());
                move |cancel: &_| {
                    let usual = response_metrics(&recipe, variable);
                    let keys = [&metric.key].into_iter().chain(usual.iter().filter(|key| **key != metric.key));
                    let metric_set = MetricSet::of(recipe.schema(), keys.map(String::as_str))?;
                    let response = response(&recipe, variable, &Freedom::default(), &metric_set, cancel)?;
                    Ok(Curves { param, metrics: metric_set.metrics, response })
                }
            });
        }
        widgets::side_column("ranking", 340.0).show(ui, |ui| {
            let data = || {
                let rows = PlotData::new([
                    "Parameter".to_owned(),
                    "Trend".to_owned(),
                    format!("Typical change in {}", titled(&metric)),
                ]);
                let effects = self.ranking.answer.iter().flatten().flat_map(|ranking| &ranking.rows);
                effects.fold(rows, |rows, (param, effect)| {
                    rows.and(&[&param.full_label(), effect.trend()], [effect.change])
                })
            };
            figure::heading_ui(ui, "What moves", data, |ui| {
                ui.spacing_mut().interact_size.y = 20.0;
                self.metric = metric_choice_ui(ui, schema, &metric.label, "Metric to explain").or(self.metric.take());
                if self.ranking.is_busy() || self.curves.is_busy() {
                    ui.spinner();
                }
            });
            match &self.ranking.answer {
                Some(Ok(ranking)) => {
                    ui.label(theme::note(worded(ui, &ranking.rows[0].1.bases.to_string())));
                    self.param = ranking.ui(ui, param.as_ref()).or(self.param.take())
                }
                Some(Err(error)) => drop(ui.label(widgets::sentence(&error.labelled()))),
                None => {}
            }
        });
        match self.curves.answer.as_ref().filter(|_| param.is_some()) {
            Some(Ok(curves)) => curves.ui(ui),
            _ if self.ranking.is_busy() || self.curves.is_busy() => widgets::hint_ui(ui, "Trying each parameter…"),
            _ => widgets::hint_ui(ui, "Click a parameter to see how each metric answers it."),
        }
    }
}

impl Ranking {
    /// Returns the key of the parameter that was clicked.
    fn ui(&self, ui: &mut Ui, selected: Option<&Param>) -> Option<String> {
        let (colours, most) =
            (theme::colours(ui.ctx()), self.rows.iter().map(|(_, effect)| effect.change).fold(1e-12, f64::max));
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical().id_salt("ranking").auto_shrink(false).show(ui, |ui| {
            for (param, effect) in &self.rows {
                let is_seed = param.domain == Domain::Seed;
                let (row, response) = ui.allocate_exact_size(
                    vec2(ui.available_width(), 18.0),
                    if is_seed { Sense::hover() } else { Sense::click() },
                );
                let (name, figure) =
                    (param.full_label(), format!("{} {}", effect.trend(), number(effect.change, &self.metric)));
                let colour = if is_seed { colours.weak } else { colours.accent };
                ui.painter().rect_filled(
                    row.with_max_x(row.left() + row.width() * (effect.change / most) as f32),
                    3,
                    colour.gamma_multiply(0.3),
                );
                if selected.is_some_and(|selected| selected.key == param.key) || response.hovered() && !is_seed {
                    ui.painter().rect_stroke(row, 3, Stroke::new(1.0, colours.marker), egui::StrokeKind::Inside);
                }
                let inside = row.shrink2(vec2(5.0, 0.0));
                ui.painter().text(inside.left_center(), Align2::LEFT_CENTER, &name, theme::small_font(), colours.text);
                ui.painter().text(
                    inside.right_center(),
                    Align2::RIGHT_CENTER,
                    &figure,
                    theme::small_font(),
                    colours.weak,
                );
                response.widget_info(|| {
                    WidgetInfo::labeled(Role::Button, true, format!("Effect of {name}: {}", figure.trim()))
                });
                let source = if is_seed {
                    "This is chance alone. Drawing it again".to_owned()
                } else if matches!(effect.variable, Variable::Cell(_)) {
                    format!("Moving it to either end of {}", param.write_range(effect.range))
                } else {
                    format!("Drawing it again from {}", param.write_range(effect.range))
                };
                let help = format!(
                    "{source}, with nothing else changed, typically moves {} by {} ± {}. {}",
                    self.metric.label,
                    reading(effect.change, &self.metric),
                    number(effect.margin, &self.metric),
                    effect.bases
                );
                clicked = response.on_hover_text(help).clicked().then(|| param.key.clone()).or(clicked.take());
            }
        });
        clicked
    }
}

impl Curves {
    /// Draws the ranked metric first, and then the others in order of how far their means move.
    fn ui(&self, ui: &mut Ui) {
        let movement = |bands: &[Band]| {
            let (means, spread) =
                (bands.iter().map(|band| band.mean), bands.iter().map(|band| band.high - band.low).sum::<f64>());
            (means.clone().fold(f64::MIN, f64::max) - means.fold(f64::MAX, f64::min)) / spread.max(1e-9)
        };
        let mut order: Vec<usize> = (0..self.metrics.len()).collect();
        order[1..].sort_by(|&a, &b| movement(&self.response.bands[b]).total_cmp(&movement(&self.response.bands[a])));
        let size = vec2(ui.available_width() / 3.0 - 8.0, ui.available_height() - 8.0).max(vec2(170.0, 90.0));
        ScrollArea::horizontal().id_salt("responses").show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for metric in order {
                    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
                    if ui.is_rect_visible(rect) {
                        let builder = egui::UiBuilder::new()
                            .id_salt(metric)
                            .max_rect(rect.with_max_x(rect.right() - 14.0))
                            .layout(egui::Layout::top_down(egui::Align::Min));
                        self.chart_ui(&mut ui.new_child(builder), &self.metrics[metric], &self.response.bands[metric]);
                    }
                }
            });
        });
    }

    fn chart_ui(&self, ui: &mut Ui, metric: &Metric, bands: &[Band]) {
        figure::title_ui(ui, &metric.label, "", || {
            let figures =
                ["Mean", "10th percentile", "90th percentile"].map(|figure| format!("{figure} of {}", titled(metric)));
            let rows = PlotData::new([self.param.full_label()].into_iter().chain(figures));
            self.response.values.iter().zip(bands).fold(rows, |rows, (&value, band)| {
                rows.and(&[&self.param.write(value).to_string()], [band.mean, band.low, band.high])
            })
        });
        let steps: Vec<(f64, &Band)> = self
            .response
            .values
            .iter()
            .map(|value| value.as_f64())
            .zip(bands)
            .filter(|(_, band)| band.mean.is_finite())
            .collect();
        let Some(&(first, Band { mean, .. })) = steps.first() else { return };
        let values = steps.iter().map(|&(value, _)| value).fold(Span::new(first, first), Span::including);
        let ends = steps.iter().flat_map(|(_, band)| [band.low, band.mean, band.high]);
        let ends = ends.fold(Span::new(*mean, *mean), Span::including);
        let margin = |span: Span| if span.width() > 0.0 { 0.04 * span.width() } else { 1.0 };
        let (label, options) = (self.param.full_label(), self.param.domain.options());
        let unit = if self.param.unit.is_empty() { String::new() } else { format!(" ({})", self.param.unit) };
        let across = match options {
            [] => Axis::new(&format!("{label}{unit}"), values.low - margin(values), values.high + margin(values)),
            _ => Axis::of_options(&label, options.iter().map(|option| widgets::spaced(option)).collect()),
        };
        let up = Axis::of(metric, ends, margin(ends)).labelled(shown_unit(metric));
        let chart = Chart::ui(ui, &format!("{} against {label}", metric.label), &across, &up);
        let paint = if options.is_empty() { paint_curve } else { paint_options };
        paint(&chart, &steps, theme::colours(ui.ctx()).accent);
        let near = |pointer: egui::Pos2| {
            self.response
                .values
                .iter()
                .zip(bands)
                .min_by_key(|(value, _)| (chart.point(value.as_f64(), 0.0).x - pointer.x).abs() as u32)
        };
        if let Some((&value, Band { low, mean, high })) = chart.response.hover_pos().and_then(near) {
            let [low, high] = [*low, *high].map(|end| number(end, metric));
            let text = format!(
                "At {} the mean is {}, and eight in ten lie from {low} to {high}.",
                self.param.write(value),
                reading(*mean, metric)
            );
            chart.response.on_hover_text_at_pointer(text);
        }
    }
}

fn paint_curve(chart: &Chart, steps: &[(f64, &Band)], colour: Color32) {
    let mut ribbon = Mesh::default();
    for (corner, (value, band)) in (0..).step_by(2).zip(steps) {
        for end in [band.low, band.high] {
            ribbon.colored_vertex(chart.point(*value, end), colour.gamma_multiply(0.22));
        }
        if corner > 0 {
            ribbon.add_triangle(corner - 2, corner - 1, corner);
            ribbon.add_triangle(corner - 1, corner, corner + 1);
        }
    }
    chart.painter.add(ribbon);
    let means = steps.iter().map(|(value, band)| chart.point(*value, band.mean));
    chart.painter.line(means.collect(), Stroke::new(2.0, colour));
}

/// Paints a box for each option, because nothing lies between two options for a line to show.
fn paint_options(chart: &Chart, steps: &[(f64, &Band)], colour: Color32) {
    for (option, band) in steps {
        let rect = chart.rect(Span::new(option - 0.25, option + 0.25), Span::new(band.low, band.high));
        chart.painter.rect_filled(rect, 2, colour.gamma_multiply(0.22));
        chart.painter.hline(rect.x_range(), chart.point(*option, band.mean).y, Stroke::new(2.0, colour));
    }
}
