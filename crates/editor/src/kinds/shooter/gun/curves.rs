//! Effective damage and time to kill against distance, with a line for each gun.

use egui::{Shape, Stroke, Ui, vec2};
use levelwright_core::{Span, rounded};
use levelwright_shooter::gun::{LONGEST_KILL_SECONDS, Trial};
use levelwright_tools::files::csv::PlotData;

use super::ComparedGun;
use crate::ui::{Axis, Chart, figure, theme};

/// The distances at which each gun is measured, in tiles.
pub(super) const DISTANCES: std::ops::RangeInclusive<u8> = 1..=12;

struct Curve {
    title: &'static str,
    unit: &'static str,
    value: fn(&Trial) -> f64,
    /// A value that stands for "this or more".
    ceiling: f64,
}

const CURVES: [Curve; 2] = [
    Curve { title: "Effective damage", unit: "damage/s", value: |trial| trial.effective_dps, ceiling: f64::INFINITY },
    Curve {
        title: "Time to kill 100 health",
        unit: "s",
        value: |trial| trial.seconds_to_kill,
        ceiling: LONGEST_KILL_SECONDS,
    },
];

pub(super) fn ui(ui: &mut Ui, compared_guns: &[ComparedGun]) {
    let size = vec2(ui.available_width(), (ui.available_height() - ui.spacing().item_spacing.y) / 2.0);
    for curve in &CURVES {
        ui.allocate_ui(size, |ui| curve.ui(ui, compared_guns));
    }
}

impl Curve {
    fn ui(&self, ui: &mut Ui, compared_guns: &[ComparedGun]) {
        let colours = theme::colours(ui.ctx());
        figure::title_ui(ui, self.title, "", || {
            let rows = PlotData::new(["Gun", "Distance (tiles)", &format!("{} ({})", self.title, self.unit)]);
            let trials = compared_guns.iter().flat_map(|gun| gun.trials.iter().map(move |trial| (gun.name(), trial)));
            trials.fold(rows, |rows, (gun, trial)| rows.and(&[gun], [trial.distance.into(), (self.value)(trial)]))
        });
        let most = compared_guns.iter().flat_map(|compared| &compared.trials).map(self.value).fold(1.0, f64::max);
        let across = Axis::over("Distance (tiles)", Span::new(0.0, f64::from(*DISTANCES.end()) + 0.5));
        let up =
            Axis::over(if self.unit == "s" { "seconds" } else { self.unit }.to_owned(), Span::new(0.0, most * 1.08));
        let chart = Chart::ui(ui, &format!("{} against distance", self.title), &across, &up);
        let point = |trial: &Trial| chart.point(trial.distance.into(), (self.value)(trial));
        for compared in compared_guns.iter().rev() {
            let stroke = Stroke::new(if compared.index == 0 { 2.5 } else { 1.5 }, compared.colour(colours));
            let points: Vec<_> = compared.trials.iter().map(point).collect();
            chart.painter.extend(match compared.index {
                2 => Shape::dashed_line(&points, stroke, 5.0, 3.0),
                _ => vec![Shape::line(points, stroke)],
            });
        }

        let (Some(pointer), Some(first)) = (chart.response.hover_pos(), compared_guns.first()) else { return };
        let nearest =
            (0..first.trials.len()).min_by_key(|&index| (point(&first.trials[index]).x - pointer.x).abs() as u32);
        let trials = compared_guns.iter().map(|compared| (compared, &compared.trials[nearest.unwrap_or(0)]));
        for (compared, trial) in trials.clone() {
            chart.painter.circle_filled(point(trial), 3.5, compared.colour(colours));
        }
        chart.response.clone().on_hover_ui_at_pointer(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.label(theme::bold(format!("At a distance of {}", first.trials[nearest.unwrap_or(0)].distance)));
            for (compared, trial) in trials {
                let (value, hits) = ((self.value)(trial), 100.0 * trial.hit_rate);
                let more = if value >= self.ceiling { " or more" } else { "" };
                let text = format!("{}: {} {}{more}, {hits:.0}% hit", compared.name(), rounded(value), self.unit);
                ui.colored_label(compared.colour(colours), text);
            }
            ui.label(theme::note("The mean for a still and a strafing target."));
        });
    }
}
