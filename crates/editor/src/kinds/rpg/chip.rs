//! The widgets that cards and battles share: a frame, and a word in a coloured pill.

use egui::{Color32, Frame, Response, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use levelwright_tools::picture::npc::type_colour;

use crate::ui::theme;

pub(super) fn frame(ui: &Ui, edge: Option<Color32>) -> Frame {
    let colours = theme::colours(ui.ctx());
    Frame::new()
        .fill(colours.panel)
        .stroke(Stroke::new(1.0, edge.unwrap_or(colours.line)))
        .corner_radius(8)
        .inner_margin(egui::Margin::symmetric(9, 6))
}

pub(super) fn colour_of(ui: &Ui, element: &str) -> Color32 {
    theme::colour(type_colour(element, theme::colours(ui.ctx()).content))
}

pub(super) fn type_chip_ui(ui: &mut Ui, name: &str) -> Response {
    chip_ui(ui, name, colour_of(ui, name))
}

pub(super) fn chip_ui(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    let colours = theme::colours(ui.ctx());
    let galley = ui.painter().layout_no_wrap(text.to_owned(), theme::small_font(), colours.text);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 12.0, 17.0), Sense::click());
    let fill = colours.panel.lerp_to_gamma(colour, if response.hovered() { 0.45 } else { 0.25 });
    ui.painter().rect(rect, 8, fill, Stroke::new(1.0, colour), egui::StrokeKind::Inside);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colours.text);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, text));
    response
}
