//! The drawn curve against what the stages measure, on plays that the director never saw.

use egui::{Label, ScrollArea, Stroke, Ui};
use levelwright_core::{Basis, Span};
use levelwright_tools::directing::CurveCheck;
use levelwright_tools::files::csv::PlotData;

use crate::ui::{Axis, Chart, figure, theme, widgets};

pub(super) fn ui(ui: &mut Ui, check: &CurveCheck) {
    widgets::right_column("verdict", (ui.available_width() * 0.28).max(200.0)).show(ui, |ui| verdict_ui(ui, check));
    let note = match check.metric.basis {
        Basis::BotPlayed => "Line: your curve. Dots: bot-played on other luck, with 95% intervals.",
        _ => "Line: your curve. Dots: the stages' levels.",
    };
    figure::title_ui(ui, &check.metric.label, note, || {
        let known = |value: Option<f64>| value.unwrap_or(f64::NAN);
        let stages = (1..).map(f64::from).zip(&check.stages);
        stages.fold(PlotData::new(["Stage", "Target", "Measured", "Margin"]), |rows, (number, stage)| {
            rows.and(&[], [number, known(stage.target), known(stage.measured), stage.margin])
        })
    });
    let ends = check.stages.iter().flat_map(|stage| {
        [stage.target, stage.measured.map(|mean| mean - stage.margin), stage.measured.map(|mean| mean + stage.margin)]
    });
    let Some(span) = ends.flatten().map(|value| Span::new(value, value)).reduce(|span, end| span.including(end.low))
    else {
        return widgets::hint_ui(ui, "No stage has a target or a value yet.");
    };
    let up = Axis::of(&check.metric, span, 0.05 * span.width());
    let chart =
        Chart::ui(ui, "The curve against the stages", &Axis::new("Stage", 0.5, check.stages.len() as f64 + 0.5), &up);
    let (colours, stages) = (theme::colours(ui.ctx()), (1..).map(f64::from).zip(&check.stages));
    let curve = stages.clone().filter_map(|(number, stage)| Some(chart.point(number, stage.target?)));
    chart.painter.line(curve.collect(), Stroke::new(2.0, colours.accent));
    for (number, stage) in stages {
        let Some(mean) = stage.measured else { continue };
        let colour = if stage.misses { ui.visuals().warn_fg_color } else { colours.text };
        chart.painter.line_segment(
            [mean - stage.margin, mean + stage.margin].map(|end| chart.point(number, end)),
            Stroke::new(1.0, colour),
        );
        chart.painter.circle_filled(chart.point(number, mean), 3.5, colour);
    }
    if let Some(pointer) = chart.response.hover_pos() {
        let index = (chart.values_at(pointer)[0].round() as usize).clamp(1, check.stages.len()) - 1;
        chart.response.on_hover_text_at_pointer(format!("Stage {}: {}", index + 1, check.describe(index)));
    }
}

fn verdict_ui(ui: &mut Ui, check: &CurveCheck) {
    let warnings = check.warnings();
    ui.label(
        theme::bold(if warnings.is_empty() {
            "Every stage follows the curve"
        } else {
            "Not every stage follows the curve"
        })
        .size(12.5),
    );
    if let Some(correlation) = check.rank_correlation {
        ui.label(theme::note(format!("Rank correlation: {correlation:.2}")));
    }
    ScrollArea::vertical().show(ui, |ui| {
        for warning in warnings {
            ui.add(Label::new(theme::note(widgets::sentence(&warning) + ".").color(ui.visuals().warn_fg_color)).wrap());
        }
    });
}
