//! The intended intensity against the bot-played one, stage by stage, and how many runs get that far.

use egui::{Stroke, Ui};
use levelwright_core::Span;
use levelwright_learn::stats::Summary;
use levelwright_shooter::director::Intensity;
use levelwright_tools::directing::Runs;
use levelwright_tools::files::csv::PlotData;

use crate::ui::{Axis, Chart, figure, theme, widgets};

pub(super) fn ui(ui: &mut Ui, runs: Runs) {
    let stages = Axis::over("Stage", Span::new(0.5, runs.stages.len() as f64 + 0.5));
    widgets::right_column("survival", ui.available_width() * 0.33).show(ui, |ui| survival_ui(ui, runs, &stages));
    let colours = theme::colours(ui.ctx());
    let (ranks, note) =
        (runs.ranks(), "Bands: the intended third. Boxes: where the bots' completed plays rank among their own.");
    figure::title_ui(ui, "Intensity", note, || {
        let stages = (1..).map(f64::from).zip(runs.stages).zip(&ranks);
        let plays = stages.flat_map(|(stage, ranks)| ranks.iter().map(move |rank| (stage, rank)));
        plays.fold(PlotData::new(["Intended", "Stage", "Bot-played rank (%)"]), |rows, ((number, stage), rank)| {
            rows.and(&[stage.intensity.name()], [number, 100.0 * rank])
        })
    });
    let rank = Axis::over("Intensity rank (%)", Span::new(0.0, 100.0));
    let chart = Chart::ui(ui, "Intended against bot-played intensity", &stages, &rank);
    let mut medians = Vec::new();
    for (index, (stage, ranks)) in runs.stages.iter().zip(&ranks).enumerate() {
        let (x, third) = (index as f64 + 1.0, f64::from(stage.intensity as u8) * 100.0 / 3.0);
        let band = chart.rect(Span::new(x - 0.46, x + 0.46), Span::new(third, third + 100.0 / 3.0));
        chart.painter.rect_filled(band, 2, colours.intensities[stage.intensity as usize].gamma_multiply(0.3));
        let summary = Summary::of(ranks.iter().map(|rank| 100.0 * rank));
        let [Some(least), Some(low), Some(median), Some(high), Some(most)] =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| summary.quantile(share))
        else {
            continue;
        };
        chart.painter.line_segment([chart.point(x, least), chart.point(x, most)], Stroke::new(1.0, colours.weak));
        let middle_half = chart.rect(Span::new(x - 0.1, x + 0.1), Span::new(low, high));
        chart.painter.rect(middle_half, 1, colours.raised, Stroke::new(1.0, colours.text), egui::StrokeKind::Middle);
        medians.push(chart.point(x, median));
    }
    chart.painter.line(medians.clone(), Stroke::new(1.5, colours.text));
    for median in medians {
        chart.painter.circle_filled(median, 3.0, colours.text);
    }
    if let Some(index) = stage_under(&chart, runs) {
        let (intended, ranks) = (runs.stages[index].intensity, &ranks[index]);
        let hits = ranks.iter().filter(|&&rank| Intensity::of_rank(rank) == intended).count();
        let text = format!(
            "Stage {}: {hits} of {} completed plays were {}, as intended. Bot-played.",
            index + 1,
            ranks.len(),
            intended.name()
        );
        chart.response.on_hover_text_at_pointer(text);
    }
}

fn stage_under(chart: &Chart, runs: Runs) -> Option<usize> {
    let pointer = chart.response.hover_pos()?;
    (0..runs.stages.len()).min_by_key(|&index| (chart.point(index as f64 + 1.0, 0.0).x - pointer.x).abs() as u32)
}

fn survival_ui(ui: &mut Ui, runs: Runs, stages: &Axis) {
    let (colours, survival) = (theme::colours(ui.ctx()), runs.survival());
    figure::title_ui(ui, "Survival", "Runs that complete the stage on one life.", || {
        let rows = PlotData::new(["Stage", "Bots alive (%)"]);
        (1..).map(f64::from).zip(&survival).fold(rows, |rows, (stage, alive)| rows.and(&[], [stage, 100.0 * alive]))
    });
    let chart = Chart::ui(ui, "Survival along the run", stages, &Axis::over("Bots alive (%)", Span::new(0.0, 100.0)));
    for (index, alive) in survival.iter().enumerate() {
        let bar = chart.rect(Span::new(index as f64 + 0.6, index as f64 + 1.4), Span::new(0.0, 100.0 * alive));
        chart.painter.rect_filled(bar, 1, colours.panel.lerp_to_gamma(colours.accent, 0.6));
    }
    if let Some(index) = stage_under(&chart, runs) {
        chart.response.on_hover_text_at_pointer(format!(
            "After stage {}: {:.0}% of the bots' runs",
            index + 1,
            100.0 * survival[index]
        ));
    }
}
