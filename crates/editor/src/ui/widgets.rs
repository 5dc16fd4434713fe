//! Small widgets that several panels share. Each takes its accessible name.

use egui::{
    Align, Button, Color32, Layout, Response, RichText, Role, TextStyle, TextWrapMode, Ui, Vec2, WidgetInfo,
    WidgetText, vec2,
};

use super::symbols::Symbol;
use super::theme;

pub(crate) fn icon_button_ui(ui: &mut Ui, symbol: Symbol, name: &str) -> Response {
    tinted_icon_button_ui(ui, symbol, theme::colours(ui.ctx()).weak, name).on_hover_text(name)
}

pub(crate) fn tinted_icon_button_ui(ui: &mut Ui, symbol: Symbol, tint: Color32, name: &str) -> Response {
    icon_ui(ui, symbol, tint, name, egui::Sense::click())
}

/// Adds an icon that takes clicks. Tab stops at it only if `sense` is focusable.
pub(crate) fn icon_ui(ui: &mut Ui, symbol: Symbol, tint: Color32, name: &str, sense: egui::Sense) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(22.0), sense);
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 5, theme::colours(ui.ctx()).hovered);
    }
    symbol.paint(ui.painter(), rect.shrink(3.0), tint);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    response
}

pub(crate) fn button<'a>(ui: &Ui, symbol: Symbol, text: impl Into<RichText>) -> Button<'a> {
    Button::new((symbol.image(ui.ctx(), 15.0), text.into())).image_tint_follows_text_color(true)
}

/// Returns the highlighted button for the main action of a panel or a dialog.
pub(crate) fn primary_button<'a>(ui: &Ui, symbol: Option<Symbol>, text: &str) -> Button<'a> {
    let colours = theme::colours(ui.ctx());
    let image = symbol.map(|symbol| symbol.image(ui.ctx(), 15.0).tint(colours.on_accent));
    Button::opt_image_and_text(image, Some(theme::bold(text).color(colours.on_accent).into())).fill(colours.accent)
}

/// Returns whether the lock was clicked.
pub(crate) fn lock_ui(ui: &mut Ui, locked: bool, what: &str, help: &str) -> bool {
    let colours = theme::colours(ui.ctx());
    let (symbol, tint, verb) =
        if locked { (Symbol::Locked, colours.marker, "Unlock") } else { (Symbol::Unlocked, colours.weak, "Lock") };
    let name = format!("{verb} {what}");
    tinted_icon_button_ui(ui, symbol, tint, &name).on_hover_text(format!("{name}\n{help}")).clicked()
}

/// Returns whether the pin was clicked.
pub(crate) fn pin_ui(ui: &mut Ui, is_pinned: bool, what: &str, help: &str) -> bool {
    let colours = theme::colours(ui.ctx());
    let (tint, verb) = if is_pinned { (colours.marker, "Unpin") } else { (colours.weak, "Pin") };
    let name = format!("{verb} {what}");
    tinted_icon_button_ui(ui, Symbol::Pin, tint, &name).on_hover_text(format!("{name}\n{help}")).clicked()
}

/// Adds a button that shows only while there are pins. Returns whether it was clicked.
pub(crate) fn unpin_all_ui(ui: &mut Ui, pins: usize, noun: &str) -> bool {
    let help = format!("Frees every pinned {noun} of this recipe.");
    pins > 0 && ui.add(button(ui, Symbol::Pin, format!("Unpin {}", counted(pins, noun)))).on_hover_text(help).clicked()
}

/// Returns whether the play or pause button was clicked.
pub(crate) fn play_ui(ui: &mut Ui, is_playing: bool, [play, pause]: [&str; 2]) -> bool {
    let (symbol, name) = if is_playing { (Symbol::Pause, pause) } else { (Symbol::Play, play) };
    icon_button_ui(ui, symbol, name).clicked()
}

/// Adds a choice of playback speed, as a multiple of real time.
pub(crate) fn speed_ui(ui: &mut Ui, speed: &mut f32, name: &str) {
    let combo = egui::ComboBox::from_id_salt(name).width(52.0).selected_text(format!("{speed}×"));
    let options =
        |ui: &mut Ui| [0.25, 0.5, 1.0, 2.0, 4.0, 8.0].map(|one| ui.selectable_value(speed, one, format!("{one}×")));
    combo.show_ui(ui, options).response.accessible_name(name);
}

/// Returns a thin progress bar that is filled to `share`, from 0 to 1.
pub(crate) fn bar(ui: &Ui, share: f32) -> egui::ProgressBar {
    egui::ProgressBar::new(share).desired_height(6.0).fill(theme::colours(ui.ctx()).accent)
}

pub(crate) fn button_width(ui: &Ui, text: impl Into<WidgetText>) -> f32 {
    let line = text.into().into_galley(ui, Some(TextWrapMode::Extend), f32::INFINITY, TextStyle::Button);
    line.size().x + 2.0 * ui.spacing().button_padding.x
}

pub(crate) fn from_right_ui<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

/// Lays out `contents` from left to right, in the space that is left in a right-to-left row.
pub(crate) fn from_left_ui<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::left_to_right(Align::Center), contents).inner
}

/// Adds the note `full` if it fits in the row, and otherwise `brief`, with `full` as its tooltip.
pub(crate) fn fitted_note_ui(ui: &mut Ui, full: &str, brief: &str) -> Response {
    let laid_out = ui.painter().layout_no_wrap(full.to_owned(), theme::small_font(), Color32::PLACEHOLDER);
    if laid_out.size().x <= ui.available_width() {
        return ui.label(theme::note(full));
    }
    ui.add(egui::Label::new(theme::note(brief)).truncate().show_tooltip_when_elided(false)).on_hover_text(full)
}

/// Adds the caption before a control, at a fixed width so that neighbouring controls line up.
pub(crate) fn caption_ui(ui: &mut Ui, text: &str, width: f32) {
    ui.allocate_ui(vec2(width, 22.0), |ui| {
        ui.set_min_width(width);
        ui.weak(text);
    });
}

/// Styles a panel for use inside another panel, with no frame and a fixed size.
pub(crate) fn inset(panel: egui::Panel, size: f32) -> egui::Panel {
    panel.frame(egui::Frame::NONE).resizable(false).show_separator_line(false).exact_size(size)
}

/// Returns a column for options or a legend, with a gap between it and the plots to its right.
pub(crate) fn side_column(name: &'static str, width: f32) -> egui::Panel {
    inset(egui::Panel::left(name), width)
        .frame(egui::Frame::new().inner_margin(egui::Margin { right: 16, ..Default::default() }))
}

/// Like `side_column`, but on the right of the plots.
pub(crate) fn right_column(name: &'static str, width: f32) -> egui::Panel {
    inset(egui::Panel::right(name), width)
        .frame(egui::Frame::new().inner_margin(egui::Margin { left: 16, ..Default::default() }))
}

/// Fills an empty panel with a hint about what to do next.
pub(crate) fn hint_ui(ui: &mut Ui, text: &str) {
    ui.add_space((ui.available_height() / 2.0 - 16.0).max(0.0));
    ui.vertical_centered(|ui| ui.add(egui::Label::new(RichText::new(text).weak()).wrap()));
}

/// Formats a number with thousands separators, such as "1,000".
pub(crate) fn thousands(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

/// Formats a count with its noun, such as "1 level" or "1,000 levels".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// Turns a name such as `kill_boss` into words.
pub(crate) fn spaced(name: &str) -> String {
    name.replace('_', " ")
}

/// Capitalises a message from the core, unless it starts with a path. Those are lower case to follow "error: ".
pub(crate) fn sentence(message: &impl ToString) -> String {
    let message = message.to_string();
    let is_path = message.split(' ').next().is_some_and(|word| word.ends_with(':'));
    let mut letters = message.chars();
    match letters.next() {
        Some(first) if !is_path => first.to_uppercase().chain(letters).collect(),
        _ => message,
    }
}
