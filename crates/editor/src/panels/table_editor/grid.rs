//! Lays a table out: a row to a line, with the headings and the names always in view. A table of one row is a form.

use egui::{Align, Id, Layout, Rangef, Rect, ScrollArea, Ui, UiBuilder, Vec2, pos2, vec2};
use levelwright_core::RowField;

use super::field::Fields;
use crate::ui::filter::Filter;
use crate::ui::widgets;

const ROW_HEIGHT: f32 = 26.0;
const HEADING_HEIGHT: f32 = 32.0;
const NAME_WIDTH: f32 = 220.0;
/// The widths of a label and of its control in a form.
const FORM_WIDTHS: [f32; 2] = [170.0, 150.0];

#[derive(Clone, Copy)]
struct Focus {
    row: usize,
    /// This is `None` for the row's name.
    field: Option<RowField>,
}

fn end_id() -> Id {
    Id::unique("scroll to the last row")
}

/// Shows the last row in the next frame.
pub(super) fn scroll_to_end(ctx: &egui::Context) {
    ctx.data_mut(|data| data.insert_temp(end_id(), true));
}

pub(super) fn ui(ui: &mut Ui, fields: &mut Fields, filter: &Filter) {
    let (table, mut shown) = (fields.table(), fields.in_order());
    shown.retain(|&field| filter.passes(true, &fields.words(field).each_ref().map(String::as_str)));
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    ui.spacing_mut().item_spacing.x = 3.0;
    let area = ScrollArea::new([!table.schema.is_one_row(), true]).id_salt(&table.schema.key).auto_shrink(false);
    if table.rows.is_empty() {
        widgets::hint_ui(ui, "This table has no rows. Add one, or import a spreadsheet.");
    } else if table.schema.is_one_row() {
        area.show(ui, |ui| form_ui(ui, fields, &shown));
    } else {
        area.show_viewport(ui, |ui, viewport| rows_ui(ui, fields, &shown, viewport));
    }
}

/// Draws the part of `rect` that lies within `clip`.
fn cell_ui(
    ui: &mut Ui,
    key: impl std::hash::Hash + std::fmt::Debug,
    [rect, clip]: [Rect; 2],
    contents: impl FnOnce(&mut Ui),
) {
    let id = Id::unique(("table cell", key));
    let mut cell =
        ui.new_child(UiBuilder::new().scope_id(id).max_rect(rect).layout(Layout::left_to_right(Align::Center)));
    cell.shrink_clip_rect(clip);
    contents(&mut cell);
}

fn rows_ui(ui: &mut Ui, fields: &mut Fields, shown: &[RowField], viewport: Rect) {
    let (table, origin) = (fields.table(), ui.max_rect().min);
    let (mut right, seen) = (origin.x + NAME_WIDTH, viewport.translate(origin.to_vec2()));
    let columns = Vec::from_iter(shown.iter().map(|&field| {
        let left = right;
        right += fields.width(ui, field);
        (field, Rangef::new(left, right))
    }));
    let line = |row: usize| {
        Rangef::point(origin.y + HEADING_HEIGHT + (row as f32 + 0.5) * ROW_HEIGHT).expand(ROW_HEIGHT / 2.0)
    };
    ui.set_min_size(vec2(right - origin.x, HEADING_HEIGHT + table.rows.len() as f32 * ROW_HEIGHT));
    if ui.data_mut(|data| data.remove_temp::<bool>(end_id())).is_some() {
        ui.scroll_to_rect(Rect::from_x_y_ranges(seen.x_range(), line(table.rows.len())), None);
    }
    let body = Rect::from_min_max(seen.min + vec2(NAME_WIDTH, HEADING_HEIGHT), seen.max);
    // A screen reader is given every cell. Otherwise only those near the view are drawn, which Tab can then reach.
    let is_read_out = ui.ctx().accesskit_node_builder(ui.unique_id(), |_| ()).is_some();
    let near = if is_read_out { Rect::EVERYTHING } else { body.expand2(vec2(240.0, 2.0 * ROW_HEIGHT)) };
    // The cell that has the keyboard is drawn wherever it is, or what was typed into it would be lost.
    let focus_id = Id::unique(("focused cell", &table.schema.key));
    let had_focus = ui.data_mut(|data| data.remove_temp::<Option<Focus>>(focus_id)).flatten();
    let is_drawn = |&(field, across): &(RowField, Rangef)| {
        across.intersects(near.x_range()) || had_focus.is_some_and(|focus| focus.field == Some(field))
    };
    let columns = Vec::from_iter(columns.into_iter().filter(is_drawn));
    let focus_within = |ui: &Ui, rect: Rect, focus: Focus| {
        let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
        let response = focused.filter(|response| rect.contains(response.rect.center()))?;
        ui.data_mut(|data| data.insert_temp(focus_id, Some(focus)));
        Some(response)
    };
    let key = |row: Option<usize>, field: Option<RowField>| {
        (&table.schema.key, row, field.map(|field| field.key(&table.schema)))
    };

    for &(field, across) in &columns {
        let rect = Rect::from_x_y_ranges(across, seen.top()..=body.top());
        cell_ui(ui, key(None, Some(field)), [rect, seen.with_min_x(body.left())], |ui| fields.heading_ui(ui, field));
    }
    let names = Rect::from_min_max(pos2(seen.left(), body.top()), body.left_bottom());
    for row in (0..table.rows.len())
        .filter(|&row| line(row).intersects(near.y_range()) || had_focus.is_some_and(|focus| focus.row == row))
    {
        if row % 2 == 0 {
            let stripe = Rect::from_x_y_ranges(seen.x_range(), line(row)).intersect(seen.with_min_y(body.top()));
            ui.painter().rect_filled(stripe, 0, ui.visuals().faint_bg_color);
        }
        let name = Rect::from_x_y_ranges(names.x_range(), line(row));
        cell_ui(ui, key(Some(row), None), [name, names], |ui| fields.name_ui(ui, row));
        // A cell that is scrolled to the left lies under the name.
        let is_naming = focus_within(ui, name, Focus { row, field: None }).is_some();
        for &(field, across) in &columns {
            let rect = Rect::from_x_y_ranges(across, line(row));
            cell_ui(ui, key(Some(row), Some(field)), [rect, body], |ui| fields.cell_ui(ui, row, field));
            let focused = focus_within(ui, rect, Focus { row, field: Some(field) });
            let gains_focus = focused.is_some_and(|response| response.gained_focus()) && !is_naming;
            if gains_focus && !body.contains_rect(rect) {
                ui.scroll_to_rect(Rect::from_min_max(rect.min - vec2(NAME_WIDTH, HEADING_HEIGHT), rect.max), None);
            }
        }
    }
}

fn form_ui(ui: &mut Ui, fields: &mut Fields, shown: &[RowField]) {
    let (formulas, others): (Vec<RowField>, Vec<RowField>) = shown.iter().partition(|&&field| fields.is_formula(field));
    let (per_line, room) =
        ((ui.available_width() / FORM_WIDTHS.iter().sum::<f32>()).max(1.0) as usize, ui.available_width());
    for line in formulas.chunks(1).chain(others.chunks(per_line)) {
        ui.horizontal_top(|ui| {
            for &field in line {
                let widths =
                    if fields.is_formula(field) { [FORM_WIDTHS[0], room - FORM_WIDTHS[0] - 8.0] } else { FORM_WIDTHS };
                let part_ui = |ui: &mut Ui, width: f32, contents: &mut dyn FnMut(&mut Ui)| {
                    ui.allocate_ui_with_layout(
                        Vec2::new(width, ROW_HEIGHT - 4.0),
                        Layout::left_to_right(Align::Center),
                        |ui| {
                            ui.set_min_width(width);
                            contents(ui);
                        },
                    );
                };
                part_ui(ui, widths[0], &mut |ui| fields.heading_ui(ui, field));
                part_ui(ui, widths[1], &mut |ui| fields.cell_ui(ui, 0, field));
            }
        });
    }
}
