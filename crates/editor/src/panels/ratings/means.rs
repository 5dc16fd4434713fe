//! Each rated level's mean with its interval, from the worst to the best.

use std::sync::Arc;

use egui::{Stroke, Ui, vec2};
use levelwright_core::{Span, rounded};
use levelwright_tools::files::csv::PlotData;
use levelwright_tools::project::RatedLevel;
use levelwright_tools::rating::LevelMean;

use crate::model::{Action, Edit, FrameContext, ThumbnailSource, Thumbnails};
use crate::ui::{Axis, Chart, figure, theme, widgets, worded};

pub(super) fn ui(
    ui: &mut Ui,
    context: &FrameContext,
    means: &[LevelMean],
    levels: &[Arc<RatedLevel>],
    thumbnails: &mut Thumbnails,
    actions: &mut Vec<Action>,
) {
    let mut means: Vec<&LevelMean> = means.iter().collect();
    means.sort_by(|a, b| a.mean.total_cmp(&b.mean));
    figure::title_ui(ui, &worded(ui, "Mean rating of each level"), "Bars are 95% intervals.", || {
        means.iter().fold(PlotData::new(["Id", "Ratings", "Mean", "Lower 95%", "Upper 95%"]), |rows, level| {
            let [low, high] = level.interval.unwrap_or([f64::NAN; 2]);
            rows.and(&[&level.level], [level.ratings as f64, level.mean, low, high])
        })
    });
    let across =
        Axis::over(worded(ui, "Levels, from the lowest mean"), Span::new(0.4, means.len().max(4) as f64 + 0.6));
    let chart = Chart::ui(ui, "Mean ratings", &across, &Axis::over("Rating (of 6)", Span::new(0.6, 6.4)));
    let (colours, shown) = (theme::colours(ui.ctx()), context.screen.level.as_ref().map(|level| level.id.to_string()));
    for (rank, level) in (1..).map(f64::from).zip(&means) {
        let colour = if Some(&level.level) == shown.as_ref() { colours.marker } else { colours.accent };
        if let Some(ends) = level.interval {
            chart
                .painter
                .line_segment(ends.map(|end| chart.point(rank, end)), Stroke::new(1.5, colour.gamma_multiply(0.55)));
        }
        chart.painter.circle_filled(chart.point(rank, level.mean), 3.0, colour);
    }

    let Some(pointer) = chart.response.hover_pos() else { return };
    let nearest =
        (1..).map(f64::from).zip(&means).min_by_key(|&(rank, _)| (chart.point(rank, 0.0).x - pointer.x).abs() as u32);
    let Some((rank, mean)) = nearest else { return };
    let Some(rated) = levels.iter().find(|rated| rated.level.id.to_string() == mean.level) else { return };
    chart.painter.circle_stroke(chart.point(rank, mean.mean), 5.0, Stroke::new(1.5, colours.text));
    let response = chart.response.on_hover_ui_at_pointer(|ui| {
        thumbnails.ui(ui, ThumbnailSource::Level(rated.level.clone()), vec2(160.0, 110.0), false, "Rated level");
        let interval = mean.interval.map(|[low, high]| format!(", likely {} to {}", rounded(low), rounded(high)));
        ui.label(format!(
            "Mean {} from {}{}",
            rounded(mean.mean),
            widgets::counted(mean.ratings, "rating"),
            interval.unwrap_or_default()
        ));
        ui.label(theme::note(format!("Seed {}. Click to open it.", rated.level.seed)));
    });
    if response.clicked() {
        actions.extend(Edit::open(context, &rated.level));
    }
}
