//! Fields for a text, a number or a choice, which return a value only when the designer changes it.

use egui::{Button, DragValue, Id, Key, RichText, TextEdit, Ui, vec2};
use levelwright_core::{Domain, Icon, Param, Range, Span, Subset, Value};

use super::notices::Notices;
use super::symbols::Symbol;
use super::widgets::spaced;

#[derive(Clone)]
struct Typing {
    over: String,
    typed: String,
}

/// Adds a text field, which returns its text when editing ends, if that differs from `text`.
pub(crate) fn text_field_ui(ui: &mut Ui, id: Id, text: &str, width: f32, name: &str) -> Option<String> {
    // What was typed over another text is for a row or a project that is no longer here.
    let typing = ui.data(|data| data.get_temp::<Typing>(id)).filter(|typing| typing.over == text);
    let mut typed = typing.map_or_else(|| text.to_owned(), |typing| typing.typed);
    let response = ui
        .add(TextEdit::singleline(&mut typed).id(id).desired_width(width).min_size(vec2(width, 0.0)).char_limit(200))
        .accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, Typing { over: text.to_owned(), typed }));
        return None;
    }
    ui.data_mut(|data| data.remove::<Typing>(id));
    (typed != text && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(typed)
}

/// Adds a number to drag or type, within the parameter's hard limits. Returns the number when it changes.
pub(crate) fn number_ui(ui: &mut Ui, param: &Param, number: f64, suffix: &str, name: &str) -> Option<f64> {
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
    // While it is typed into, the field has the digits that it otherwise leaves out.
    let is_typed_into = ui.memory(|memory| memory.has_focus(ui.next_auto_id()));
    let shown = |number: f64| {
        let decimals = if is_typed_into { 4 } else { 3 - (libm::log10(number.abs()).floor() as i32).clamp(-1, 3) };
        let factor = libm::pow(10.0, decimals.into());
        ((number * factor).round() / factor).to_string()
    };
    let field = DragValue::new(&mut edited)
        .range(limits.low..=limits.high)
        .clamp_existing_to_range(false)
        .speed(stretch / 300.0)
        .custom_formatter(|number, _| param.word_for(number).map_or_else(|| shown(number), str::to_owned))
        .custom_parser(parse)
        .max_decimals(if param.domain.is_whole() { 0 } else { 4 })
        .update_while_editing(false)
        .suffix(if param.word_for(number).is_some() { "" } else { suffix });
    let response = ui
        .add(field)
        .accessible_name(name)
        .on_hover_ui(|ui| drop(ui.label(format!("Drag, or click and type {}", param.allowed()))));
    if let Some(refusal) = refusal.take().filter(|_| !response.has_focus()) {
        Notices::refuse_typing(ui.ctx(), refusal);
    }
    let edited = limits.clamp(if param.domain.is_whole() { edited.round() } else { edited });
    (response.changed() && edited != number).then_some(edited)
}

/// Returns `span` with its low end moved, and its high end pushed along if that was in the way.
pub(crate) fn with_low(span: Span, low: f64) -> Range {
    Range::between(low, span.high.max(low))
}

pub(crate) fn with_high(span: Span, high: f64) -> Range {
    Range::between(span.low.min(high), high)
}

/// Adds a choice among a parameter's options. Returns the option when it changes.
pub(crate) fn choice_ui(ui: &mut Ui, param: &Param, index: u8, name: &str) -> Option<Value> {
    let mut picked = index;
    let options = param.domain.options();
    if param.domain == Domain::Flag {
        let mut on = index == 1;
        ui.visuals_mut().widgets.inactive.bg_stroke = egui::Stroke::new(1.0, ui.visuals().weak_text_color());
        ui.checkbox(&mut on, "").accessible_name(name);
        picked = on.into();
    } else if options == Icon::NAMES {
        let image = |ui: &Ui, index: u8| {
            Symbol::Content(Icon::ALL[usize::from(index)]).image(ui.ctx(), 16.0).tint(ui.visuals().text_color())
        };
        let opener = ui.add(Button::new((image(ui, index), &*options[usize::from(index)]))).accessible_name(name);
        egui::Popup::menu(&opener).show(|ui| {
            egui::Grid::new("icons").min_col_width(0.0).spacing(vec2(2.0, 2.0)).show(ui, |ui| {
                for (option, label) in (0..).zip(options) {
                    if ui
                        .add(Button::selectable(option == index, image(ui, option)))
                        .accessible_name(&**label)
                        .on_hover_text(&**label)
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
        let combo = egui::ComboBox::from_id_salt(name).width(72.0).selected_text(spaced(&options[usize::from(index)]));
        let list = |ui: &mut Ui| {
            (0..).zip(options).for_each(|(option, label)| drop(ui.selectable_value(&mut picked, option, spaced(label))))
        };
        combo.show_ui(ui, list).response.accessible_name(name);
    }
    (picked != index).then_some(Value::Choice(picked))
}

/// Adds a toggle for each option. The last one that is on cannot be turned off.
pub(crate) fn subset_ui(ui: &mut Ui, param: &Param, subset: Subset, name: &str) -> Option<Range> {
    let mut changed = None;
    for (index, option) in (0..).zip(param.domain.options()) {
        let toggle = Button::selectable(subset.contains(index), RichText::new(spaced(option)).small()).small();
        if ui.add(toggle).accessible_name(format!("{name} may be {option}")).clicked() {
            changed = subset.toggled(index).map(Range::Among);
        }
    }
    changed
}
