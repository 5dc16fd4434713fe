//! The expressive range: where a recipe's levels fall on two metrics, and which lie furthest out.

use std::collections::BTreeMap;

use egui::{Color32, ComboBox, Label, Panel, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};
use levelwright_core::Metric;
use levelwright_tools::explore::{Bins, Sample};
use levelwright_tools::files::csv::PlotData;

use super::next_seed;
use crate::model::{Action, Edit, FrameContext, PlotSample, Thumbnails};
use crate::ui::{Axis, Chart, figure, reading, theme, titled, widgets, with_unit, worded};

/// With less width than this the outliers' captions cannot be read, so only the map is shown.
const MIN_OUTLIERS_WIDTH: f32 = 260.0;

/// The keys of the x and y metrics. If the open recipe lacks one, its kind's default is used.
#[derive(Default)]
pub(crate) struct RangeMap([String; 2]);

/// One of the map's two metrics.
struct Dimension<'a> {
    metric: &'a Metric,
    values: &'a [f64],
}

impl RangeMap {
    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
        let Some(plotted) = context.sampler.answer.as_ref().filter(|plotted| !plotted.sample.metrics.is_empty()) else {
            return widgets::hint_ui(ui, &worded(ui, "The map fills as levels are sampled."));
        };
        let (sample, defaults) = (&plotted.sample, context.recipe().schema().map_axes());
        let dimensions = [0, 1].map(|axis| {
            let index = sample.find_metric(&self.0[axis]).or(sample.find_metric(&defaults[axis])).unwrap_or(0);
            Dimension { metric: &sample.metrics[index], values: &sample.columns[index] }
        });
        widgets::side_column("axes", 200.0).show(ui, |ui| {
            self.axes_ui(ui, sample, &dimensions);
            rejections_ui(ui, sample);
        });
        if sample.seeds.is_empty() {
            let cause = sample.first_failure.as_ref().map(widgets::sentence).unwrap_or_default();
            return widgets::hint_ui(ui, &format!("This recipe gives no {}s. {cause}", context.noun()));
        }
        let height = ui.available_height();
        let width = (height * 1.9).min(ui.available_width() * 0.42);
        let outlier = Some(width).filter(|&width| width >= MIN_OUTLIERS_WIDTH).and_then(|width| {
            let outliers = widgets::inset(Panel::right("outliers"), width);
            outliers.show(ui, |ui| outliers_ui(ui, plotted, &dimensions, context.screen.seed, thumbnails)).inner
        });
        let cell = map_ui(ui, context, plotted, &dimensions, thumbnails);
        actions.extend(outlier.or(cell).map(|seed| Edit::ShowSeed(seed).into()));
    }

    fn axes_ui(&mut self, ui: &mut Ui, sample: &Sample, dimensions: &[Dimension; 2]) {
        for ((key, dimension), caption) in self.0.iter_mut().zip(dimensions).zip(["Across", "Up"]) {
            ui.horizontal(|ui| {
                ui.weak(caption);
                widgets::from_right_ui(ui, |ui| {
                    let list = |ui: &mut Ui| {
                        for metric in &sample.metrics {
                            if ui
                                .selectable_label(metric == dimension.metric, &metric.label)
                                .accessible_name(format!("{caption}: {}", metric.label))
                                .clicked()
                            {
                                key.clone_from(&metric.key);
                            }
                        }
                    };
                    let combo =
                        ComboBox::from_id_salt(caption).width(126.0).truncate().selected_text(&dimension.metric.label);
                    combo.show_ui(ui, list).response.accessible_name(format!("Metric {}", caption.to_lowercase()));
                });
            });
        }
    }
}

fn rejections_ui(ui: &mut Ui, sample: &Sample) {
    let share = |draws: usize| 100.0 * draws as f32 / sample.draws().max(1) as f32;
    let rejected = share(sample.rejections.draws());
    ui.add_space(4.0);
    ui.label(format!("{rejected:.0}% of draws rejected")).on_hover_text(format!(
        "{} of {} draws failed a check and were drawn again. When most are, the checks shape the results more than the ranges do.",
        widgets::thousands(sample.rejections.draws()),
        widgets::thousands(sample.draws()),
    ));
    ui.add(widgets::bar(ui, rejected / 100.0).fill(theme::colours(ui.ctx()).weak))
        .accessible_name("Share of draws rejected");
    ui.spacing_mut().item_spacing.y = 2.0;
    if sample.failed > 0 {
        ui.label(
            theme::note(format!("{} gave nothing", widgets::counted(sample.failed, "seed")))
                .color(ui.visuals().warn_fg_color),
        );
    }
    for tally in sample.rejections.broken_rules().iter().take(3) {
        ui.add(Label::new(theme::note(format!("{:.0}% for {}", share(tally.draws), tally.rule))).truncate());
    }
    for tally in sample.rejections.most_common_first().iter().take(3) {
        let subject = tally.nearest.check.subject.trim_start_matches("the ");
        ui.add(Label::new(theme::note(format!("{:.0}% for {subject}", share(tally.draws)))).truncate());
    }
}

/// Returns the seed to open.
fn map_ui(
    ui: &mut Ui,
    context: &FrameContext,
    plotted: &PlotSample,
    [across, up]: &[Dimension; 2],
    thumbnails: &mut Thumbnails,
) -> Option<u32> {
    let most_cells =
        ((ui.available_size() - vec2(40.0, 60.0)) / vec2(15.0, 8.0)).clamp(Vec2::splat(6.0), vec2(40.0, 24.0));
    let (columns, rows) =
        (Bins::covering(across.values, most_cells.x as usize)?, Bins::covering(up.values, most_cells.y as usize)?);
    let mut cells: BTreeMap<[usize; 2], Vec<u32>> = BTreeMap::new();
    for ((&x, &y), &seed) in across.values.iter().zip(up.values).zip(&plotted.sample.seeds) {
        if let (Some(column), Some(row)) = (columns.index_of(x), rows.index_of(y)) {
            cells.entry([column, row]).or_default().push(seed);
        }
    }

    let here = context.metric(&across.metric.key).zip(context.metric(&up.metric.key)).map(<[f64; 2]>::from);
    let axis = |dimension: &Dimension, bins: &Bins, index: usize| {
        Axis::of_bins(dimension.metric, bins, here.map(|here| here[index]))
    };
    let (colours, fullest) = (theme::colours(ui.ctx()), cells.values().map(Vec::len).max().unwrap_or(1));
    let data = || {
        let rows = PlotData::new(["Seed".to_owned(), titled(across.metric), titled(up.metric)]);
        let levels = plotted.sample.seeds.iter().zip(across.values).zip(up.values);
        levels.fold(rows, |rows, ((&seed, &x), &y)| rows.and(&[], [seed.into(), x, y]))
    };
    figure::heading_ui(ui, &format!("Where the {}s fall", context.noun()), data, |ui| {
        key_ui(ui, colours, fullest, context.noun())
    });
    let chart = Chart::ui(ui, "Expressive range", &axis(across, &columns, 0), &axis(up, &rows, 1));
    let mut opened = None;
    for (&[column, row], seeds) in &cells {
        let rect = chart.rect(columns.drawn(column), rows.drawn(row));
        chart.painter.rect_filled(rect.shrink(0.5), 0, density_colour(colours, seeds.len(), fullest));
        let response = ui.interact(rect, ui.scope_id().with(("cell", column, row)), Sense::CLICK);
        let cell_text = || {
            let part = |Dimension { metric, .. }: &Dimension, bin: String| {
                format!("{} {}", metric.label, with_unit(&bin, metric))
            };
            format!("{}, {}", part(across, columns.describe(column)), part(up, rows.describe(row)))
        };
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Cell {}", cell_text())));
        let Some(seed) = next_seed(seeds, context.screen.seed).filter(|_| response.hovered() || response.clicked())
        else {
            continue;
        };
        chart.painter.rect_stroke(rect, 1, Stroke::new(1.5, colours.text), StrokeKind::Inside);
        opened = opened.or(response.clicked().then_some(seed));
        response.on_hover_ui(|ui| {
            ui.label(theme::bold(widgets::counted(seeds.len(), context.noun())));
            ui.label(cell_text());
            thumbnails.ui(ui, plotted.subject(seed), Vec2::splat(150.0), false, "What a click opens");
        });
    }
    if let Some([x, y]) = here {
        chart.painter.circle(chart.point(x, y), 5.0, colours.marker, Stroke::new(2.0, colours.sunken));
    }
    opened
}

/// Returns a cell's colour. Even a cell with one level stands out from the background, since it is an outlier.
fn density_colour(colours: &theme::Colours, count: usize, fullest: usize) -> Color32 {
    let density = (count as f32 / fullest as f32).sqrt();
    let hue = colours.accent.lerp_to_gamma(colours.text, (density - 0.7).max(0.0) * 2.0);
    colours.sunken.lerp_to_gamma(hue, (0.2 + 1.1 * density).min(1.0))
}

fn key_ui(ui: &mut Ui, colours: &theme::Colours, fullest: usize, noun: &str) {
    let (rect, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let (mut at, painter) = (rect.left_center() + vec2(6.0, 0.0), ui.painter_at(rect));
    let text = |at: &mut egui::Pos2, text: String| {
        at.x = painter.text(*at, egui::Align2::LEFT_CENTER, text, theme::small_font(), colours.weak).right() + 5.0;
    };
    painter.circle_filled(at + vec2(4.0, 0.0), 4.0, colours.marker);
    at.x += 12.0;
    text(&mut at, format!("this {noun}     1"));
    for step in 0..5 {
        let swatch = egui::Rect::from_min_size(at - vec2(0.0, 4.0), vec2(9.0, 8.0));
        painter.rect_filled(swatch, 0, density_colour(colours, 1 + (fullest - 1) * step * step / 16, fullest));
        at.x += 9.0;
    }
    at.x += 5.0;
    text(&mut at, widgets::counted(fullest, noun));
}

/// Shows the lowest and the highest level on each metric. Returns the seed to open.
fn outliers_ui(
    ui: &mut Ui,
    plotted: &PlotSample,
    dimensions: &[Dimension; 2],
    shown: u32,
    thumbnails: &mut Thumbnails,
) -> Option<u32> {
    const GAP: f32 = 8.0;
    ui.spacing_mut().item_spacing = vec2(GAP, GAP / 2.0);
    let card = (ui.available_size() - vec2(2.0 * GAP, GAP / 2.0)) / 2.0;
    let picture = Vec2::splat(card.y.min(card.x * 0.52));
    let mut opened = None;
    for Dimension { metric, values } in dimensions {
        let ranked = || values.iter().zip(&plotted.sample.seeds).filter(|(value, _)| value.is_finite());
        let ends = [
            ("Lowest", ranked().min_by(|a, b| a.0.total_cmp(b.0))),
            ("Highest", ranked().max_by(|a, b| a.0.total_cmp(b.0))),
        ];
        ui.horizontal_top(|ui| {
            ui.add_space(GAP);
            for (end, (&value, &seed)) in ends.into_iter().filter_map(|(end, level)| Some((end, level?))) {
                let title = format!("{end} {}", metric.label.to_lowercase());
                let response = thumbnails.ui(
                    ui,
                    plotted.subject(seed),
                    picture,
                    seed == shown,
                    &format!("Open the outlier: {title}"),
                );
                opened = opened.or(response.on_hover_text(format!("Open seed {seed}")).clicked().then_some(seed));
                ui.vertical(|ui| {
                    ui.set_width((card.x - picture.x - 1.5 * GAP).max(10.0));
                    ui.add(Label::new(theme::note(title)).wrap());
                    ui.add(Label::new(reading(value, metric)).wrap());
                });
            }
        });
    }
    opened
}
