//! The waves side by side, each as a stack of what it spends on each unit.

use egui::{Align2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};
use levelwright_core::{Icon, Span, rounded};
use levelwright_defence::{Role, Schedule};
use levelwright_runtime::{ContentHash, Level};
use levelwright_tools::files::csv::PlotData;

use super::{colour_of, counts_ui, leaks_phrase};
use crate::ui::{Axis, Chart, Symbol, figure, theme, widgets};

/// The side of the mark above a wave, in points.
const MARK_SIZE: f32 = 12.0;

#[derive(Default)]
pub(super) struct Timeline {
    level_hash: Option<ContentHash>,
    /// The amount spent, indexed by wave and then by unit.
    spending: Vec<Vec<f64>>,
}

pub(super) fn wave_axis(schedule: &Schedule) -> Axis {
    Axis::new("Wave", 0.4, schedule.waves.len() as f64 + 0.6)
}

pub(super) fn wave_at(chart: &Chart, pointer: egui::Pos2, schedule: &Schedule) -> usize {
    (chart.values_at(pointer)[0].round() as usize).clamp(1, schedule.waves.len()) - 1
}

/// The rectangle of one wave's column, over the whole height of the chart.
pub(super) fn column(chart: &Chart, index: usize) -> Rect {
    let across = chart.rect(Span::new(index as f64 + 0.5, index as f64 + 1.5), Span::new(0.0, 1.0)).x_range();
    Rect::from_x_y_ranges(across, chart.painter.clip_rect().y_range())
}

impl Timeline {
    pub fn ui(&mut self, ui: &mut Ui, level: &Level, schedule: &Schedule, selected: &mut usize) {
        if self.level_hash.replace(level.content_hash) != Some(level.content_hash) {
            self.spending = schedule.waves.iter().map(|wave| wave.spending(&schedule.units)).collect();
        }
        let colours = theme::colours(ui.ctx());
        let most = self.spending.iter().map(|wave| wave.iter().sum()).fold(1.0, f64::max);
        figure::title_ui(ui, "Spending on each unit", "Click a wave to see it on the lane.", || {
            let rows = PlotData::new(["Wave"].into_iter().chain(schedule.units.iter().map(|unit| &*unit.name)));
            (1..)
                .zip(&self.spending)
                .fold(rows, |rows, (wave, spent): (u32, _)| rows.and(&[&wave.to_string()], spent.iter().copied()))
        });
        let chart =
            Chart::ui(ui, "Spending on each unit, by wave", &wave_axis(schedule), &Axis::new("cost", 0.0, most * 1.3));
        let hovered = chart.response.hover_pos().map(|pointer| wave_at(&chart, pointer, schedule));
        *selected = hovered.filter(|_| chart.response.clicked()).unwrap_or(*selected);
        for index in hovered.into_iter().chain([*selected]) {
            chart.painter.rect_filled(column(&chart, index), 2, colours.hovered.gamma_multiply(0.7));
        }
        for (index, (wave, spending)) in schedule.waves.iter().zip(&self.spending).enumerate() {
            let (across, mut top) = (Span::new(index as f64 + 0.62, index as f64 + 1.38), 0.0);
            for (unit, &spent) in spending.iter().enumerate().filter(|(_, spent)| **spent > 0.0) {
                chart.painter.rect_filled(
                    chart.rect(across, Span::new(top, top + spent)),
                    0,
                    colour_of(ui, &schedule.units, unit),
                );
                top += spent;
            }
            let marks = [
                role_icon(wave.role).map(|icon| (Symbol::Content(icon), colours.text)),
                wave.has_pin().then_some((Symbol::Pin, colours.marker)),
                (schedule.fatal_wave == Some(index as u32 + 1)).then_some((Symbol::Warning, colours.error)),
            ];
            let side = column(&chart, index).width().min(MARK_SIZE);
            if let Some((symbol, colour)) = marks.into_iter().flatten().last() {
                let foot = chart.point(index as f64 + 1.0, top) - vec2(0.0, 1.0);
                symbol.paint(
                    &chart.painter,
                    Align2::CENTER_BOTTOM.anchor_size(foot, Vec2::splat(side.max(6.0))),
                    colour,
                );
            }
        }
        chart.painter.rect_stroke(column(&chart, *selected), 2, Stroke::new(1.0, colours.marker), StrokeKind::Inside);
        if let Some(index) = hovered {
            chart.response.on_hover_ui_at_pointer(|ui| details_ui(ui, schedule, index));
        }
    }
}

fn role_icon(role: Role) -> Option<Icon> {
    match role {
        Role::Debut => Some(Icon::Star),
        Role::Theme => Some(Icon::Flag),
        Role::Boss => Some(Icon::Crown),
        Role::Breather => Some(Icon::Hourglass),
        _ => None,
    }
}

fn details_ui(ui: &mut Ui, schedule: &Schedule, index: usize) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.spacing_mut().interact_size.y = 14.0;
    let wave = &schedule.waves[index];
    ui.label(theme::bold(format!("Wave {}, with a budget of {}", index + 1, wave.budget)));
    wave.caption().into_iter().for_each(|caption| drop(ui.label(widgets::sentence(&caption))));
    counts_ui(ui, &schedule.units, &wave.counts(&schedule.units));
    let (completion, leaks) =
        (rounded(wave.outcome().completion), leaks_phrase(wave.outcome().leaks, wave.outcome().lives_lost()));
    ui.weak(format!("Covers {completion}% against the reference bot, with {leaks}"));
    if schedule.fatal_wave == Some(index as u32 + 1) {
        ui.colored_label(ui.visuals().error_fg_color, "No bot defender survives it");
    }
}
