//! How good a director is: five plots of its held-out results.

use egui::{Align2, Rect, Role, ScrollArea, Sense, Stroke, Ui, UiBuilder, WidgetInfo, pos2, vec2};
use levelwright_core::{Span, rounded};
use levelwright_learn::stats::correlation;
use levelwright_shooter::director::{Intensity, Model, label_of};
use levelwright_tools::directing::BotAgreement;
use levelwright_tools::files::csv::PlotData;

use super::card::scores_of;
use crate::model::{Action, Edit, FrameContext};
use crate::ui::{Axis, Chart, figure, theme, widgets};

pub(super) fn ui(
    ui: &mut Ui,
    context: &FrameContext,
    model: &Model,
    against: Option<&BotAgreement>,
    actions: &mut Vec<Action>,
) {
    let area = ui.available_rect_before_wrap();
    let part = |column: f32, columns: f32, row: f32| {
        let size = area.size() / vec2(columns, 2.0);
        let rect = Rect::from_min_size(area.min + vec2(column, row) * size, size);
        UiBuilder::new().max_rect(rect.shrink2(vec2(8.0, 4.0))).id_salt((column as u8, row as u8))
    };
    ui.scope_builder(part(0.0, 2.0, 0.0), |ui| confusion_ui(ui, model));
    ui.scope_builder(part(1.0, 2.0, 0.0), |ui| importance_ui(ui, model));
    ui.scope_builder(part(0.0, 3.0, 1.0), |ui| calibration_ui(ui, model));
    ui.scope_builder(part(1.0, 3.0, 1.0), |ui| predicted_ui(ui, model));
    ui.scope_builder(part(2.0, 3.0, 1.0), |ui| against_ui(ui, context, against, actions));
}

fn calibration_ui(ui: &mut Ui, model: &Model) {
    let (bins, axes) = (&model.quality.calibration, ["Predicted chance (%)", "Came true (%)"]);
    let Some(error) = model.quality.calibration_error() else {
        ui.label(theme::bold("Calibration").size(12.5));
        return widgets::hint_ui(ui, &(widgets::sentence(&model.quality.calibration_verdict()) + "."));
    };
    let points: Vec<[f64; 2]> = bins.iter().map(|bin| [100.0 * bin.predicted, 100.0 * bin.observed]).collect();
    figure::title_ui(ui, "Calibration", &format!("off by {:.1} points", 100.0 * error), || {
        let rows = PlotData::new(axes.into_iter().chain(["Chances"]));
        points.iter().zip(bins).fold(rows, |rows, (point, bin)| rows.and(&[], [point[0], point[1], bin.count.into()]))
    });
    if let Some((index, response)) =
        agreement_ui(ui, "Predicted chances against how often they came true", axes, Span::new(0.0, 100.0), &points)
    {
        let ([predicted, observed], count) = (points[index], widgets::thousands(bins[index].count as usize));
        response.on_hover_text_at_pointer(format!(
            "Of {count} chances of about {predicted:.0}%, {observed:.0}% came true."
        ));
    }
}

fn confusion_ui(ui: &mut Ui, model: &Model) {
    figure::title_ui(ui, "Confusion matrix", "plays of held-out levels", || {
        let rows = PlotData::new(["Played", "Predicted low", "Predicted medium", "Predicted high"]);
        Intensity::NAMES
            .iter()
            .zip(model.quality.confusion)
            .fold(rows, |rows, (played, plays)| rows.and(&[played], plays.map(f64::from)))
    });
    let (colours, area) = (theme::colours(ui.ctx()), ui.available_rect_before_wrap());
    let grid = Rect::from_min_max(area.min + vec2(112.0, 18.0), area.max);
    let size = (grid.size() / 3.0).min(vec2(120.0, 70.0));
    let most = model.quality.confusion.as_flattened().iter().copied().max().unwrap_or(1).max(1) as f32;
    for (row, &played) in Intensity::ALL.iter().enumerate() {
        let (x, y) = (grid.left() + (row as f32 + 0.5) * size.x, grid.top() + (row as f32 + 0.5) * size.y);
        let text = |at, align, text: String, colour| ui.painter().text(at, align, text, theme::small_font(), colour);
        let heading = format!("{}{}", if size.x < 100.0 { "pred. " } else { "predicted " }, played.name());
        text(pos2(x, area.top()), Align2::CENTER_TOP, heading, colours.text);
        let label = text(pos2(area.left(), y), Align2::LEFT_BOTTOM, format!("played {}", played.name()), colours.text)
            .union(text(pos2(area.left(), y), Align2::LEFT_TOP, scores_of(played, model.bounds), colours.weak));
        ui.interact(label, ui.scope_id().with(row), Sense::hover()).on_hover_ui(|ui| {
            ui.label("Thirds are taken within each player. Shown is the median player.");
            model.player_bounds.iter().for_each(|(player, bounds)| {
                drop(ui.label(theme::note(format!("{player}: {}", scores_of(played, *bounds)))))
            });
        });
        for (column, &plays) in model.quality.confusion[row].iter().enumerate() {
            let rect = Rect::from_min_size(grid.min + vec2(column as f32, row as f32) * size, size).shrink(1.5);
            ui.painter().rect_filled(rect, 4, colours.sunken.lerp_to_gamma(colours.accent, 0.6 * plays as f32 / most));
            let font = if row == column { theme::bold_font(13.0) } else { egui::FontId::proportional(12.5) };
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                widgets::thousands(plays as usize),
                font,
                colours.text,
            );
            let name = format!("Played {}, predicted {}: {plays} plays", played.name(), Intensity::NAMES[column]);
            let cell = ui.interact(rect, ui.scope_id().with((row, column)), Sense::hover());
            cell.widget_info(|| WidgetInfo::labeled(Role::Label, true, &name));
            cell.on_hover_text(name);
        }
    }
}

fn importance_ui(ui: &mut Ui, model: &Model) {
    let mut inputs: Vec<_> = model.inputs.iter().collect();
    inputs.sort_by(|a, b| b.importance.total_cmp(&a.importance));
    figure::title_ui(ui, "Importance", "plays that meet a split on it; the most is 100", || {
        inputs
            .iter()
            .fold(PlotData::new(["Input", "Importance"]), |rows, input| rows.and(&[&input.key], [input.importance]))
    });
    let (colours, height) =
        (theme::colours(ui.ctx()), (ui.available_height() / inputs.len() as f32).clamp(13.0, 22.0).floor());
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        for input in inputs {
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
            let (label, figure) = (label_of(&input.key), format!("{:.0}", input.importance));
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Importance of {label}: {figure}")));
            ui.painter_at(rect.with_max_x(rect.left() + 126.0)).text(
                rect.left_center(),
                Align2::LEFT_CENTER,
                &label,
                theme::small_font(),
                colours.text,
            );
            let length = (rect.width() - 165.0) * (input.importance / 100.0).clamp(0.0, 1.0) as f32;
            let bar = Rect::from_min_size(rect.min + vec2(130.0, 2.0), vec2(length, height - 4.0));
            ui.painter().rect_filled(bar, 2, colours.panel.lerp_to_gamma(colours.accent, 0.6));
            ui.painter().text(
                bar.right_center() + vec2(4.0, 0.0),
                Align2::LEFT_CENTER,
                figure,
                theme::small_font(),
                colours.weak,
            );
            response.on_hover_text(format!(
                "{}: trained from {} to {}",
                input.key,
                rounded(input.least.into()),
                rounded(input.most.into())
            ));
        }
    });
}

/// Shows a scatter plot with the line y = x. Returns the index of the point nearest to the pointer.
fn agreement_ui(
    ui: &mut Ui,
    name: &str,
    [across, up]: [&str; 2],
    span: Span,
    points: &[[f64; 2]],
) -> Option<(usize, egui::Response)> {
    let axis = |label: &str| Axis::over(label, span);
    let (chart, colours) = (Chart::ui(ui, name, &axis(across), &axis(up)), theme::colours(ui.ctx()));
    chart.painter.line_segment(
        [chart.point(span.low, span.low), chart.point(span.high, span.high)],
        Stroke::new(1.0, colours.weak),
    );
    for &[x, y] in points {
        chart.painter.circle_filled(
            chart.point(x, y),
            if points.len() > 60 { 2.2 } else { 3.5 },
            colours.accent.gamma_multiply(0.75),
        );
    }
    let (pointer, at) = (chart.response.hover_pos()?, |index: usize| chart.point(points[index][0], points[index][1]));
    let nearest = (0..points.len()).min_by_key(|&index| at(index).distance(pointer) as u32)?;
    chart.painter.circle_stroke(at(nearest), 5.0, Stroke::new(1.5, colours.text));
    Some((nearest, chart.response))
}

fn predicted_ui(ui: &mut Ui, model: &Model) {
    let points: Vec<[f64; 2]> =
        model.quality.points.iter().map(|&(predicted, played)| [predicted.into(), played.into()]).collect();
    let r = correlation(points.iter().copied()).map(|r| format!(", r = {r:.2}")).unwrap_or_default();
    let (axes, note) = (["Predicted rank (%)", "Played rank (%)"], widgets::counted(points.len(), "level") + &r);
    figure::title_ui(ui, "Predicted against played", &note, || {
        points.iter().fold(PlotData::new(axes), |rows, &point| rows.and(&[], point))
    });
    if let Some((index, response)) =
        agreement_ui(ui, "Predicted against played levels", axes, Span::new(0.0, 100.0), &points)
    {
        let [predicted, played] = points[index];
        response.on_hover_text_at_pointer(format!(
            "Predicted to be busier than {predicted}% of a player's plays, and was busier than {played}%."
        ));
    }
}

fn against_ui(ui: &mut Ui, context: &FrameContext, against: Option<&BotAgreement>, actions: &mut Vec<Action>) {
    let Some(against) = against.filter(|against| !against.levels.is_empty()) else {
        ui.label(theme::bold("Bots against people").size(12.5));
        let hint = "No level has been completed by both yet. Play some with P, or import plays that name kept levels by their id.";
        return widgets::hint_ui(
            ui,
            if against.is_some() { hint } else { "The bots are playing the people's levels." },
        );
    };
    let r = against.correlation.map(|r| format!(", r = {r:.2}")).unwrap_or_default() + &against.caveats();
    let points: Vec<[f64; 2]> = against.levels.iter().map(|level| [level.bots, level.people]).collect();
    let span = points.as_flattened().iter().fold(Span::new(0.0, 1.0), |span, &value| span.including(value * 1.05));
    let [bots, people] = ["Bots", "People"].map(|who| format!("{who}: {}", label_of(&against.column)));
    figure::title_ui(ui, "Bots against people", &format!("levels that both played: {}{r}", points.len()), || {
        against.levels.iter().fold(PlotData::new(["Id", &bots, &people]), |rows, both| {
            rows.and(&[&both.level.id.to_string()], [both.bots, both.people])
        })
    });
    let Some((index, response)) = agreement_ui(ui, "Bots against people by level", [&bots, &people], span, &points)
    else {
        return;
    };
    let both = &against.levels[index];
    let name = both.level.name().map_or_else(|| format!("Seed {}", both.level.seed), str::to_owned);
    let text = format!("{name}: bots {}, people {}. Click to open it.", rounded(both.bots), rounded(both.people));
    if response.on_hover_text_at_pointer(text).clicked() {
        actions.extend(Edit::open(context, &both.level));
    }
}
