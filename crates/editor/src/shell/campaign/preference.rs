//! Which guns get chosen: each parameter among the offered and the chosen, and what goes with which dungeon.

use egui::{Label, Rect, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use levelwright_core::rounded;
use levelwright_shooter::director::label_of;
use levelwright_tools::directing::{Preference, Preferences};
use levelwright_tools::explore::Bins;
use levelwright_tools::files::csv::PlotData;

use crate::ui::{figure, theme, widgets};

const MIN_WIDTH: f32 = 150.0;

pub(super) fn ui(ui: &mut Ui, preferences: &Preferences) {
    widgets::right_column("pairs", 270.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.label(theme::bold("Chosen gun with chosen dungeon"));
        for pair in &preferences.pairs {
            let text = format!("{:+.2}  {} with {}", pair.correlation, label_of(pair.gun), label_of(pair.dungeon));
            ui.add(Label::new(egui::RichText::new(text).small()).truncate());
        }
        let noise = (2.0 / (preferences.stages as f64).sqrt()).min(1.0);
        ui.label(theme::note(format!(
            "Chance alone can give ±{noise:.2} here. Stages picked at: {}.",
            preferences.stages
        )));
    });
    ui.label(theme::note(
        "Bars: the guns that were offered. Line: those that were chosen. r: the correlation with being chosen.",
    ));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(14.0, 4.0);
        let columns = (ui.available_width() / MIN_WIDTH).max(1.0) as usize;
        for row in preferences.parameters.chunks(columns) {
            ui.columns(columns, |cells| {
                cells.iter_mut().zip(row).for_each(|(ui, preference)| parameter_ui(ui, preference))
            });
        }
    });
}

fn parameter_ui(ui: &mut Ui, preference: &Preference) {
    let colours = theme::colours(ui.ctx());
    ui.spacing_mut().item_spacing = vec2(4.0, 1.0);
    ui.spacing_mut().interact_size.y = 16.0;
    let heading = ui.horizontal(|ui| {
        widgets::from_right_ui(ui, |ui| {
            ui.label(theme::bold(format!("r {:+.2}", preference.correlation)).size(11.0));
            widgets::from_left_ui(ui, |ui| ui.add(Label::new(preference.label).truncate()));
        });
    });
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 48.0), Sense::hover());
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Canvas, true, format!("{} among offered and chosen guns", preference.label))
    });
    let Some(bins) = Bins::covering(&preference.offered, 8) else { return };
    let [offered, chosen] = [&preference.offered, &preference.chosen].map(|values| {
        let mut shares = vec![0.0_f32; bins.count()];
        let known: Vec<usize> = values.iter().filter_map(|&value| bins.index_of(value)).collect();
        known.iter().for_each(|&bin| shares[bin] += 1.0 / known.len() as f32);
        shares
    });
    let (most, floor, width) = (
        offered.iter().chain(&chosen).copied().fold(0.01, f32::max),
        rect.bottom() - 13.0,
        rect.width() / bins.count() as f32,
    );
    let y = |share: f32| floor - share / most * (floor - rect.top() - 2.0);
    let mut outline = Vec::new();
    for (bin, (&offered, &chosen)) in offered.iter().zip(&chosen).enumerate() {
        let (left, right) = (rect.left() + bin as f32 * width, rect.left() + (bin + 1) as f32 * width);
        let bar = Rect::from_x_y_ranges(left + 0.5..=right - 0.5, y(offered)..=floor);
        ui.painter().rect_filled(bar, 0, colours.panel.lerp_to_gamma(colours.accent, 0.45));
        outline.extend([pos2(left, y(chosen)), pos2(right, y(chosen))]);
    }
    ui.painter().line(outline, Stroke::new(1.5, colours.marker));
    let ends = preference.offered.iter().copied().filter(|value| value.is_finite());
    for (value, align) in [
        (ends.clone().fold(f64::MAX, f64::min), egui::Align2::LEFT_BOTTOM),
        (ends.fold(f64::MIN, f64::max), egui::Align2::RIGHT_BOTTOM),
    ] {
        ui.painter().text(
            align.pos_in_rect(&rect),
            align,
            rounded(value),
            egui::FontId::proportional(10.0),
            colours.weak,
        );
    }
    figure::corner_ui(
        ui,
        heading.response.rect.union(rect),
        egui::pos2(rect.right(), heading.response.rect.top()),
        preference.label,
        || {
            (0..bins.count()).fold(PlotData::new([preference.label, "Offered (%)", "Chosen (%)"]), |rows, bin| {
                rows.and(
                    &[&bins.describe(bin)],
                    [offered[bin], chosen[bin]].map(|share| (1000.0 * f64::from(share)).round() / 10.0),
                )
            })
        },
    );
    if let Some(bin) =
        response.hover_pos().map(|pointer| (((pointer.x - rect.left()) / width) as usize).min(bins.count() - 1))
    {
        let [offered, chosen] = [offered[bin], chosen[bin]].map(|share| 100.0 * share);
        response.on_hover_text_at_pointer(format!(
            "{}: {offered:.0}% of those offered, {chosen:.0}% of those chosen",
            bins.describe(bin)
        ));
    }
}
