//! Small widgets that several panels share. Each takes its accessible name.

use egui::{
    Align, Button, Color32, DragValue, Id, Key, Layout, Response, RichText, Role, TextEdit, Ui, Vec2, WidgetInfo, vec2,
};

use super::notices::Notices;
use super::scene::Action;
use super::symbols::Symbol;
use super::theme;
use crate::recipe::{Domain, Icon, Param, Range, Span, Subset, Value};

pub(super) fn icon_button_ui(ui: &mut Ui, symbol: Symbol, name: &str) -> Response {
    tinted_icon_button_ui(ui, symbol, theme::colours(ui.ctx()).weak, name).on_hover_text(name)
}

pub(super) fn tinted_icon_button_ui(ui: &mut Ui, symbol: Symbol, tint: Color32, name: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(22.0), egui::Sense::click());
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 5, theme::colours(ui.ctx()).hovered);
    }
    symbol.paint(ui.painter(), rect.shrink(3.0), tint);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), name));
    response
}

/// A button with an icon before its text.
pub(super) fn button<'a>(ui: &Ui, symbol: Symbol, text: impl Into<RichText>) -> Button<'a> {
    Button::new((symbol.image(ui.ctx(), 15.0), text.into())).image_tint_follows_text_color(true)
}

/// The one button that a panel or a dialog is mainly for.
pub(super) fn primary_button<'a>(ui: &Ui, symbol: Option<Symbol>, text: &str) -> Button<'a> {
    let colours = theme::colours(ui.ctx());
    let image = symbol.map(|symbol| symbol.image(ui.ctx(), 15.0).tint(colours.on_accent));
    Button::opt_image_and_text(image, Some(theme::bold(text).color(colours.on_accent).into())).fill(colours.accent)
}

/// Returns whether it was clicked.
pub(super) fn lock_ui(ui: &mut Ui, locked: bool, what: &str, help: &str) -> bool {
    let colours = theme::colours(ui.ctx());
    let (symbol, tint, verb) =
        if locked { (Symbol::Locked, colours.marker, "Unlock") } else { (Symbol::Unlocked, colours.weak, "Lock") };
    let name = format!("{verb} {what}");
    tinted_icon_button_ui(ui, symbol, tint, &name).on_hover_text(format!("{name}\n{help}")).clicked()
}

/// A row that is filled from its right end.
pub(super) fn from_right_ui<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

/// The rest of a row that is being filled from its right end.
pub(super) fn from_left_ui<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::left_to_right(Align::Center), contents).inner
}

/// A text field that gives its text when the designer is done with it, if that differs from `text`.
pub(super) fn text_field_ui(ui: &mut Ui, id: Id, text: &str, width: f32, name: &str) -> Option<String> {
    let mut typed = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| text.to_owned());
    let response = ui
        .add(TextEdit::singleline(&mut typed).id(id).desired_width(width).min_size(vec2(width, 0.0)).char_limit(200))
        .accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    (typed != text && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(typed)
}

/// A number to drag or type, kept within the parameter's hard limits. Returns it once it changes.
pub(super) fn number_ui(ui: &mut Ui, param: &Param, number: f64, suffix: &str, name: &str) -> Option<f64> {
    let Range::Span(limits) = param.domain.limits() else { return None };
    let stretch = match param.domain {
        Domain::Number { track, .. } => track.width(),
        _ => 60.0,
    };
    let (mut edited, refusal) = (number, std::cell::Cell::new(None));
    let parse = |typed: &str| {
        let typed = typed.trim().replace(',', ".");
        let problem = |_| format!("{name} cannot be {typed}: it takes {}", param.allowed());
        param.parse(&typed).map(Value::as_f64).map_err(|refused| refusal.set(Some(problem(refused)))).ok()
    };
    let field = DragValue::new(&mut edited)
        .range(limits.low..=limits.high)
        .clamp_existing_to_range(false)
        .speed(stretch / 300.0)
        .custom_formatter(|number, _| format!("{}", (number * 1e4).round() / 1e4))
        .custom_parser(parse)
        .max_decimals(if param.domain.is_whole() { 0 } else { 4 })
        .update_while_editing(false)
        .suffix(suffix);
    let response =
        ui.add(field).accessible_name(name).on_hover_text(format!("Drag, or click and type {}", param.allowed()));
    if let Some(refusal) = refusal.take().filter(|_| !response.has_focus()) {
        Notices::refuse_typing(ui.ctx(), refusal);
    }
    let edited = limits.clamp(if param.domain.is_whole() { edited.round() } else { edited });
    (response.changed() && edited != number).then_some(edited)
}

/// `span` with one end moved, and the other pushed along if it was in the way.
pub(super) fn with_low(span: Span, low: f64) -> Range {
    Range::between(low, span.high.max(low))
}

pub(super) fn with_high(span: Span, high: f64) -> Range {
    Range::between(span.low.min(high), high)
}

/// One of a parameter's options. Returns it once it changes.
pub(super) fn choice_ui(ui: &mut Ui, param: &Param, place: u8, name: &str) -> Option<Value> {
    let mut picked = place;
    let options = param.domain.options();
    if param.domain == Domain::Flag {
        let mut on = place == 1;
        ui.visuals_mut().widgets.inactive.bg_stroke = egui::Stroke::new(1.0, ui.visuals().weak_text_color());
        ui.checkbox(&mut on, "").accessible_name(name);
        picked = on.into();
    } else if options == Icon::NAMES {
        let image = |ui: &Ui, place: u8| {
            Symbol::Content(Icon::ALL[usize::from(place)]).image(ui.ctx(), 16.0).tint(ui.visuals().text_color())
        };
        let opener = ui.add(Button::new((image(ui, place), options[usize::from(place)]))).accessible_name(name);
        egui::Popup::menu(&opener).show(|ui| {
            egui::Grid::new("icons").min_col_width(0.0).spacing(vec2(2.0, 2.0)).show(ui, |ui| {
                for (option, label) in (0..).zip(options) {
                    if ui
                        .add(Button::selectable(option == place, image(ui, option)))
                        .accessible_name(*label)
                        .on_hover_text(*label)
                        .clicked()
                    {
                        picked = option;
                    }
                    if option % 6 == 5 {
                        ui.end_row();
                    }
                }
            });
        });
    } else {
        let combo = egui::ComboBox::from_id_salt(name).width(72.0).selected_text(options[usize::from(place)]);
        let list = |ui: &mut Ui| {
            (0..).zip(options).for_each(|(option, label)| drop(ui.selectable_value(&mut picked, option, *label)))
        };
        combo.show_ui(ui, list).response.accessible_name(name);
    }
    (picked != place).then_some(Value::Choice(picked))
}

/// A toggle for each option. The last one that is on cannot be turned off.
pub(super) fn subset_ui(ui: &mut Ui, param: &Param, subset: Subset, name: &str) -> Option<Range> {
    let mut changed = None;
    for (place, option) in (0..).zip(param.domain.options()) {
        let toggle = Button::selectable(subset.contains(place), RichText::new(*option).small()).small();
        if ui.add(toggle).accessible_name(format!("{name} may be {option}")).clicked() {
            changed = subset.toggled(place).map(Range::Among);
        }
    }
    changed
}

/// Background work that is not done, for a row that is filled from its right end.
pub(super) fn progress_ui(ui: &mut Ui, is_running: bool, done: f32, text: &str, actions: &mut Vec<Action>) {
    let (label, action) =
        if is_running { ("Stop", Action::StopSampling) } else { ("Start again", Action::ResumeSampling) };
    if ui.button(label).clicked() {
        actions.push(action);
    }
    let bar = egui::ProgressBar::new(done)
        .desired_width((ui.available_width() - 110.0).clamp(30.0, 140.0))
        .desired_height(6.0)
        .fill(theme::colours(ui.ctx()).accent);
    ui.add(bar).accessible_name("Progress");
    ui.add(egui::Label::new(theme::note(text)).truncate());
}

/// The word before a control, at a width that lines up with its neighbours'.
pub(super) fn caption_ui(ui: &mut Ui, text: &str, width: f32) {
    ui.allocate_ui(vec2(width, 22.0), |ui| {
        ui.set_min_width(width);
        ui.weak(text);
    });
}

/// A panel inside a panel, which has no frame and keeps its size.
pub(super) fn inset(panel: egui::Panel, size: f32) -> egui::Panel {
    panel.frame(egui::Frame::NONE).resizable(false).show_separator_line(false).exact_size(size)
}

/// A column of options or a key, with a gap between it and the plots to its right.
pub(super) fn side_column(name: &'static str, width: f32) -> egui::Panel {
    inset(egui::Panel::left(name), width)
        .frame(egui::Frame::new().inner_margin(egui::Margin { right: 16, ..Default::default() }))
}

/// What an empty panel shows: what to do next.
pub(super) fn hint_ui(ui: &mut Ui, text: &str) {
    ui.add_space((ui.available_height() / 2.0 - 16.0).max(0.0));
    ui.vertical_centered(|ui| ui.add(egui::Label::new(RichText::new(text).weak()).wrap()));
}

/// "1,000"
pub(super) fn thousands(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

/// "1 level" or "1,000 levels"
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// A message from the core, which starts in lower case so that it can follow "error: ".
pub(super) fn sentence(message: &impl ToString) -> String {
    let message = message.to_string();
    let is_path = message.split(' ').next().is_some_and(|word| word.ends_with(':'));
    let mut letters = message.chars();
    match letters.next() {
        Some(first) if !is_path => first.to_uppercase().chain(letters).collect(),
        _ => message,
    }
}
