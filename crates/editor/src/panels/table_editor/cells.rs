//! The fields in which one cell, list of names or set of properties is edited.

use egui::{Id, Popup, PopupCloseBehavior, ScrollArea, Ui};
use levelwright_core::{Param, Properties, Range, Row, TableSchema, Value, is_same_name, listed_names};
use levelwright_runtime::Recipe;

use super::numbered;
use crate::ui::{Symbol, fields, widgets};

/// Whether a cell has any effect, given the rest of its row.
pub(crate) fn is_used(schema: &TableSchema, row: &Row, column: usize) -> bool {
    schema.columns[column].used_when.is_none_or(|when| when.range.overlaps(row.cells[when.on]))
}

/// Returns what the menu beside a list of names offers: its own words, and the names in some of the recipe's lists.
pub(crate) fn offered_names(recipe: &Recipe, words: &[&str], lists: &[&str]) -> Vec<String> {
    let known = [recipe.name_lists(), vec![recipe.tags()]].concat();
    let names = lists.iter().filter_map(|key| known.iter().find(|list| list.key == *key)).flat_map(|list| &list.names);
    let mut offered: Vec<String> = Vec::new();
    for name in words.iter().copied().chain(names.map(String::as_str)) {
        offered.extend((!offered.iter().any(|other| is_same_name(other, name))).then(|| name.to_owned()));
    }
    offered
}

/// Adds a list of names to type, and a menu in which to tick them. `offered` is called only while that is open.
pub(crate) fn names_ui(
    ui: &mut Ui,
    id: Id,
    text: &str,
    width: f32,
    label: &str,
    offered: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    let mut edited = fields::text_field_ui(ui, id, text, width - 22.0, label);
    let opener = widgets::icon_button_ui(ui, Symbol::Down, &format!("Pick: {label}"));
    Popup::from_toggle_button_response(&opener).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            ui.visuals_mut().widgets.inactive.bg_stroke = egui::Stroke::new(1.0, ui.visuals().weak_text_color());
            for name in offered() {
                let mut is_listed = listed_names(text).any(|own| is_same_name(own, &name));
                if ui.checkbox(&mut is_listed, &name).accessible_name(format!("{label}: {name}")).changed() {
                    let others = listed_names(text).filter(|own| !is_same_name(own, &name));
                    edited = Some(others.chain(is_listed.then_some(&*name)).collect::<Vec<_>>().join(", "));
                }
            }
        });
    });
    edited
}

pub(crate) fn cell_ui(ui: &mut Ui, param: &Param, range: Range, name: &str) -> Option<Range> {
    ui.spacing_mut().interact_size.x = 46.0;
    match (range, param.constant) {
        (Range::Span(span), true) => {
            fields::number_ui(ui, param, span.low, "", name).map(|number| Range::only(Value::Number(number)))
        }
        (Range::Among(subset), true) => fields::choice_ui(ui, param, subset.nth(0), name).map(Range::only),
        (Range::Among(subset), false) => fields::subset_ui(ui, param, subset, name),
        (Range::Span(span), false) => {
            let low = fields::number_ui(ui, param, span.low, "", &format!("{name}, least"));
            ui.weak("to");
            let high = fields::number_ui(ui, param, span.high, "", &format!("{name}, most"));
            low.map(|low| fields::with_low(span, low)).or(high.map(|high| fields::with_high(span, high)))
        }
    }
}

pub(super) fn properties_ui(ui: &mut Ui, id: Id, owner: &str, properties: &mut Properties) {
    let mut entries: Vec<(String, String)> =
        properties.iter().map(|(key, text)| (key.to_owned(), text.to_owned())).collect();
    let summary = if entries.is_empty() { "none".to_owned() } else { format!("{} set", entries.len()) };
    let opener = ui.button(summary).accessible_name(format!("Properties of {owner}"));
    Popup::from_toggle_button_response(&opener).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        entries.retain_mut(|(key, text)| {
            let id = id.with(key.as_str());
            let row = ui.horizontal(|ui| {
                let renamed = fields::text_field_ui(ui, id.with("key"), key, 90.0, &format!("Key {key}"));
                *text = fields::text_field_ui(ui, id.with("text"), text, 220.0, &format!("Value of {key}"))
                    .unwrap_or(text.clone());
                let stays = !widgets::icon_button_ui(ui, Symbol::Delete, &format!("Delete {key}")).clicked();
                // A key that another property has is refused, because that property's text would be overwritten.
                *key = renamed.filter(|new| !new.is_empty() && properties.get(new).is_none()).unwrap_or(key.clone());
                stays
            });
            row.inner
        });
        if ui.add(widgets::button(ui, Symbol::Add, "Add property")).clicked() {
            entries.push((numbered("key", |key| properties.get(key).is_some()), String::new()));
        }
    });
    *properties = Properties::from_entries(entries);
}
