//! A matrix of each row's strength against each opponent, in which the counters are coloured.

use egui::{Align2, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use levelwright_core::rounded;
use levelwright_tools::balance::Worth;
use levelwright_tools::files::csv::PlotData;

use crate::ui::{figure, theme};

const NAME_WIDTH: f32 = 96.0;
const ROW_HEIGHT: f32 = 20.0;

pub(super) fn ui(ui: &mut Ui, worth: &Worth) {
    let (colours, opponents) = (theme::colours(ui.ctx()), &worth.info.opponents);
    let note = format!("{}. Next to the other rows, blue is better than usual and red worse.", worth.strength_title());
    figure::title_ui(ui, &format!("Against each {}", worth.info.opponent_noun), &note, || {
        let data = PlotData::new([&worth.strength_title()].into_iter().chain(opponents));
        worth.rows.iter().fold(data, |data, row| data.and(&[&row.name], row.against.iter().copied()))
    });
    let width = ((ui.available_width() - NAME_WIDTH - 8.0) / opponents.len().max(1) as f32).clamp(44.0, 110.0);
    let line_ui = |ui: &mut Ui, name: &str, height: f32, cell_ui: &mut dyn FnMut(&mut Ui, usize, Rect)| {
        let (line, _) =
            ui.allocate_exact_size(vec2(NAME_WIDTH + width * opponents.len() as f32, height), Sense::hover());
        let names = ui.painter_at(line.with_max_x(line.left() + NAME_WIDTH - 4.0));
        names.text(line.left_center(), Align2::LEFT_CENTER, name, theme::small_font(), colours.text);
        for index in (0..opponents.len()).filter(|_| ui.is_rect_visible(line)).collect::<Vec<_>>() {
            cell_ui(
                ui,
                index,
                Rect::from_min_size(line.min + vec2(NAME_WIDTH + width * index as f32, 0.0), vec2(width, height))
                    .shrink(1.0),
            );
        }
    };

    ScrollArea::both().id_salt(("counters", &worth.info.table)).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        line_ui(ui, "", 30.0, &mut |ui, index, area| {
            let name = ui.painter().layout(opponents[index].clone(), theme::small_font(), colours.weak, area.width());
            ui.painter_at(area).galley(
                Align2::CENTER_BOTTOM.align_size_within_rect(name.size().min(area.size()), area).min,
                name,
                colours.weak,
            );
            ui.interact(area, ui.scope_id().with(index), Sense::hover()).on_hover_text(&opponents[index]);
        });
        for row in worth.ranked() {
            line_ui(ui, &row.name, ROW_HEIGHT, &mut |ui, index, area| {
                let (opponent, Some(&strength)) = (&opponents[index], row.against.get(index)) else { return };
                let counter =
                    worth.counters.iter().find(|counter| counter.row == row.name && counter.opponent == *opponent);
                let tint = counter.map(|counter| if counter.favours_row() { colours.accent } else { colours.error });
                ui.painter().rect_filled(area, 3, tint.map_or(colours.sunken, |tint| tint.gamma_multiply(0.4)));
                ui.painter().text(
                    area.center(),
                    Align2::CENTER_CENTER,
                    rounded(strength),
                    theme::small_font(),
                    colours.text,
                );

                let text = format!("{} against {opponent}: {}", row.name, rounded(strength));
                let response = ui.interact(area, ui.scope_id().with((&row.name, index)), Sense::hover());
                response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
                response
                    .on_hover_text(counter.map_or(text.clone(), |counter| format!("{text}\n{}", counter.sentence())));
            });
        }
    });
}
