//! The right panel: every metric of this level, over its histogram for the recipe.

use egui::emath::GuiRounding;
use egui::{Align2, Label, Rect, Role, ScrollArea, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};
use levelwright_core::{Basis, Metric, Span};
use levelwright_runtime::PREDICTED_RATING;
use levelwright_tools::explore::tune::Target;
use levelwright_tools::files::csv::PlotData;

use super::next_seed;
use crate::model::{Action, Edit, FrameContext, Histogram, PlotSample, Stars};
use crate::panels::view::View;
use crate::ui::filter::{Filter, star_ui};
use crate::ui::metric_text::shown_unit;
use crate::ui::{figure, number, reading, theme, titled, widgets, with_unit};

const MIN_WIDTH: f32 = 180.0;
const BARS_HEIGHT: f32 = 28.0;

/// The groups of histograms, from the top down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Own,
    Rating,
    BotPlayed,
    BuiltIn,
}

pub(crate) fn ui(ui: &mut Ui, context: &FrameContext, view: &dyn View, filter: &mut Filter, actions: &mut Vec<Action>) {
    let plotted = context.sampler.answer.as_ref();
    let schema = context.recipe().schema();

    let is_own = |metric: &Metric| context.recipe().formulas().metrics.iter().any(|own| own.name == metric.key);
    let rank = |metric: &Metric| match metric.basis {
        _ if is_own(metric) => Section::Own,
        _ if metric.key == PREDICTED_RATING => Section::Rating,
        Basis::BotPlayed => Section::BotPlayed,
        Basis::Measured | Basis::Predicted => Section::BuiltIn,
    };
    let mut all: Vec<Metric> = schema.metrics.iter().cloned().chain(schema.shown_played_metrics()).collect();
    all.sort_by_key(rank);
    filter.ui(ui, "metrics", all.len());
    let keys = all.iter().map(|metric| metric.key.clone());
    let stars = Stars::load(ui.ctx(), "metrics", context.recipe(), context.essentials.metrics, keys);
    let is_aimed_at =
        |metric: &Metric| context.document.now.slot().goal.targets.iter().any(|target| target.key == metric.key);
    let is_starred = |metric: &Metric| stars.has(&metric.key, rank(metric) <= Section::Rating || is_aimed_at(metric));
    all.retain(|metric| filter.passes(is_starred(metric), &[&metric.label, &metric.key, &metric.help]));
    ScrollArea::vertical().id_salt(schema.info.name).auto_shrink(false).show(ui, |ui| {
        view.metrics_header_ui(ui, context, actions);
        ui.spacing_mut().item_spacing = vec2(14.0, 7.0);
        for metrics in all.chunk_by(|a, b| a.basis == b.basis && rank(a) == rank(b)) {
            heading_ui(ui, context, view, &metrics[0], rank(&metrics[0]), plotted);
            let columns = (ui.available_width() / MIN_WIDTH).max(1.0) as usize;
            for row in metrics.chunks(columns) {
                ui.columns(columns, |cells| {
                    for (ui, metric) in cells.iter_mut().zip(row) {
                        let histogram = plotted
                            .and_then(|plotted| plotted.histograms[plotted.sample.find_metric(&metric.key)?].as_ref());
                        let star_ui = |ui: &mut Ui| {
                            if filter.includes_unstarred() && star_ui(ui, is_starred(metric), &metric.label) {
                                stars.set(ui.ctx(), &metric.key, !is_starred(metric));
                            }
                        };
                        actions.extend(metric_ui(ui, context, metric, histogram, star_ui));
                    }
                });
            }
        }
    });
}

fn heading_ui(
    ui: &mut Ui,
    context: &FrameContext,
    view: &dyn View,
    first: &Metric,
    section: Section,
    plotted: Option<&PlotSample>,
) {
    let basis = first.basis;
    let (title, count) = match basis {
        Basis::Measured => ("Measured", plotted.map(|plotted| plotted.sample.seeds.len())),
        Basis::Predicted => ("Predicted", None),
        Basis::BotPlayed => ("Bot-played", plotted.map(|plotted| plotted.sample.played)),
    };
    ui.horizontal(|ui| {
        ui.label(theme::bold(if section == Section::Own {
            format!("Yours, {}", title.to_lowercase())
        } else {
            title.to_owned()
        }));
        let among = count.map(|count| match count {
            0 => format!("only this {} so far", context.noun()),
            _ => format!("this {} among {}", context.noun(), widgets::thousands(count)),
        });
        let rated = context.recipe().rating_model().filter(|_| first.key == PREDICTED_RATING);
        let among = among
            .or(rated.map(|model| format!("from {} ratings, held-out R² {:.2}", model.source.rows, model.held_out_r2)));
        let among = among.or_else(|| view.prediction_note(context.recipe()).filter(|_| basis == Basis::Predicted));
        let full = among.unwrap_or_default();
        let brief = count.map(|count| format!("among {}", widgets::thousands(count.max(1))));
        widgets::from_right_ui(ui, |ui| widgets::fitted_note_ui(ui, &full, brief.as_ref().unwrap_or(&full)));
    });
}

/// Draws one metric's histogram, on which a click opens a level and a drag sets a target.
fn metric_ui(
    ui: &mut Ui,
    context: &FrameContext,
    metric: &Metric,
    histogram: Option<&Histogram>,
    star_ui: impl FnOnce(&mut Ui),
) -> Option<Action> {
    let (colours, value) = (theme::colours(ui.ctx()), context.metric(&metric.key));
    ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
    ui.spacing_mut().interact_size.y = 16.0;
    let heading = ui.horizontal(|ui| {
        star_ui(ui);
        widgets::from_right_ui(ui, |ui| {
            let shown = value.map_or("–".to_owned(), |value| short_reading(value, metric));
            let shown = ui.label(theme::bold(shown).size(12.5));
            let label = widgets::from_left_ui(ui, |ui| {
                // The label drops its suffix, because the section's heading already says that bots played.
                ui.add(Label::new(metric.label.trim_end_matches(" (bots)")).truncate().show_tooltip_when_elided(false))
            });
            label.on_hover_ui(|ui| tooltip_ui(ui, metric, value, histogram));
            shown.rect.left()
        })
    });
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), BARS_HEIGHT + 14.0), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{} histogram", metric.label)));
    let floor = rect.top() + BARS_HEIGHT;
    ui.painter().hline(rect.x_range(), floor + 0.5, Stroke::new(1.0, colours.hovered));
    let Histogram { bins, bars, summary, missing } = histogram.filter(|_| ui.is_rect_visible(rect))?;

    // A lone bar is a fifth of the axis wide. The axis includes this level's value however far out that lies.
    let extent = bins.drawn_extent();
    let padding = if bars.len() == 1 { 2.0 * extent.width() } else { 0.0 };
    let axis = Span::new(extent.low - padding, extent.high + padding).including(value.unwrap_or(extent.low));
    let x = |number: f64| egui::lerp(rect.x_range(), ((number - axis.low) / axis.width()) as f32);
    let column = |bar: usize| egui::Rangef::new(x(bins.drawn(bar).low), x(bins.drawn(bar).high));
    let hovered = response.hover_pos().and_then(|at| (0..bars.len()).find(|&bar| column(bar).contains(at.x)));
    let tallest = bars.iter().map(Vec::len).max().unwrap_or(1) as f32;
    // One mesh costs a frame far less than a shape for each bar.
    let (mut mesh, pixels_per_point) = (egui::Mesh::default(), ui.pixels_per_point());
    for (bar, seeds) in bars.iter().enumerate().filter(|(_, seeds)| !seeds.is_empty()) {
        let height = (seeds.len() as f32 / tallest * (BARS_HEIGHT - 3.0)).max(1.5);
        let colour =
            if hovered == Some(bar) { colours.accent } else { colours.panel.lerp_to_gamma(colours.accent, 0.6) };
        let gap = (column(bar).span() / 6.0).min(0.5);
        let area = Rect::from_x_y_ranges(column(bar).shrink(gap), floor - height..=floor);
        mesh.add_colored_rect(area.round_to_pixels(pixels_per_point), colour);
    }
    ui.painter().add(mesh);
    if let Some(Target { band, .. }) =
        context.document.now.slot().goal.targets.iter().find(|target| target.key == metric.key)
    {
        let [left, right] = [band.low, band.high].map(|end| x(end).clamp(rect.left(), rect.right()));
        let (area, colour) = (Rect::from_x_y_ranges(left - 1.0..=right + 1.0, rect.top()..=floor), colours.series[2]);
        ui.painter().rect(area, 2, colour.gamma_multiply(0.22), Stroke::new(1.0, colour), egui::StrokeKind::Inside);
    }
    if let Some(at) = value.map(x) {
        ui.painter().vline(at, rect.top()..=floor, Stroke::new(1.5, colours.marker));
        let arrow = vec![pos2(at - 3.5, rect.top()), pos2(at + 3.5, rect.top()), pos2(at, rect.top() + 5.0)];
        ui.painter().add(Shape::convex_polygon(arrow, colours.marker, Stroke::NONE));
    }
    let ends =
        Span::new(summary.quantile(0.0)?, summary.quantile(1.0)?).including(value.unwrap_or(summary.quantile(0.0)?));
    let labels = match ends.width() > 0.0 {
        true => vec![
            (number(ends.low, metric), Align2::LEFT_TOP),
            (
                if *missing > 0 { format!("{missing} missing") } else { shown_unit(metric).to_owned() },
                Align2::CENTER_TOP,
            ),
            (number(ends.high, metric), Align2::RIGHT_TOP),
        ],
        false => vec![(format!("always {}", short_reading(ends.low, metric)), Align2::CENTER_TOP)],
    };
    for (text, align) in labels {
        let at = pos2(align.pos_in_rect(&rect).x, floor + 2.0);
        ui.painter().text(at, align, text, egui::FontId::proportional(10.0), colours.weak);
    }

    let (area, before_value) = (heading.response.rect.union(rect), heading.inner);
    figure::corner_ui(ui, area, pos2(before_value - 4.0, area.top()), &metric.label, || {
        let rows = PlotData::new([titled(metric), widgets::sentence(&context.noun()) + "s"]);
        (0..bars.len()).fold(rows, |rows, bar| rows.and(&[&bins.describe(bar)], [bars[bar].len() as f64]))
    });

    let pressed = ui.input(|input| input.pointer.press_origin()).zip(response.interact_pointer_pos());
    if let Some((from, to)) = pressed.filter(|_| response.dragged()) {
        // A band may be dragged beyond the range of the sampled levels.
        let is_rate = metric.basis == Basis::BotPlayed && ends == Span::new(0.0, 1.0);
        let value_at = |at: f32| {
            let value = axis.low + axis.width() * f64::from((at - rect.left()) / rect.width());
            // A play is won or lost, but the band is for the share that is won.
            if is_rate { (100.0 * ends.clamp(value)).round() / 100.0 } else { bins.snapped(value) }
        };
        return Some(Action::Aim {
            key: metric.key.clone(),
            band: Span::new(value_at(from.x.min(to.x)), value_at(from.x.max(to.x))),
        });
    }
    let bar = hovered?;
    let response = response.on_hover_ui_at_pointer(|ui| {
        ui.label(format!(
            "{}: {}",
            with_unit(&bins.describe(bar), metric),
            widgets::counted(bars[bar].len(), context.noun())
        ));
        ui.label(theme::note("Click to open one, and again for the next. Drag to set a target."));
    });
    next_seed(&bars[bar], context.screen.seed).filter(|_| response.clicked()).map(|seed| Edit::ShowSeed(seed).into())
}

/// Formats a value without its unit, except for a percent sign.
fn short_reading(value: f64, metric: &Metric) -> String {
    if metric.unit == "%" { reading(value, metric) } else { number(value, metric) }
}

fn tooltip_ui(ui: &mut Ui, metric: &Metric, value: Option<f64>, histogram: Option<&Histogram>) {
    ui.label(theme::bold(&metric.label));
    ui.label(&metric.help);
    let Some(Histogram { summary, .. }) = histogram else { return };
    if let Some(value) = value {
        ui.label(format!(
            "This one has {}, more than {:.0}% of the recipe's.",
            reading(value, metric),
            100.0 * summary.share_below(value)
        ));
    }
    if let [Some(low), Some(median), Some(high)] = [0.05, 0.5, 0.95].map(|share| summary.quantile(share)) {
        ui.label(theme::note(format!(
            "The median is {}, and nine in ten lie in {}–{}. In formulas it is called {}.",
            number(median, metric),
            number(low, metric),
            number(high, metric),
            metric.key
        )));
    }
}
