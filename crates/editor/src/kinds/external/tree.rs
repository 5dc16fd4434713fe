//! A level's JSON as a tree that unfolds, and a table as a grid to read.

use egui::{CollapsingHeader, Grid, Label, RichText, Ui};
use levelwright_core::Table;
use serde_json::Value as Json;

use crate::ui::{theme, widgets};

/// A longer list is shown in parts, so that only those that are unfolded cost time.
const PART: usize = 100;
/// A value whose text is at most this long stands on one line.
const LONGEST_LINE: usize = 70;

pub(super) fn ui(ui: &mut Ui, json: &Json) {
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 17.0);
    let Some(entries) = entries(json) else { return entry_ui(ui, "content", json, Fold::TOP) };
    let buttons = |ui: &mut Ui| {
        [("Unfold all", true), ("Fold all", false)]
            .map(|(label, opens)| ui.small_button(label).clicked().then_some(opens))
    };
    let forced = ui.horizontal(buttons).inner.into_iter().flatten().next();
    // A header that is opening shows its contents only after the animation has begun.
    ui.style_mut().animation_time = 0.0;
    entries_ui(ui, &entries, Fold { forced, ..Fold::TOP });
}

#[derive(Clone, Copy)]
struct Fold {
    is_top: bool,
    /// Whether every header opens or closes in this frame.
    forced: Option<bool>,
}

impl Fold {
    const TOP: Self = Self { is_top: true, forced: None };

    fn inner(self) -> Self {
        Self { is_top: false, ..self }
    }
}

fn entries(json: &Json) -> Option<Vec<(String, &Json)>> {
    match json {
        Json::Object(fields) => Some(fields.iter().map(|(key, value)| (key.clone(), value)).collect()),
        Json::Array(items) => Some(items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()),
        _ => None,
    }
}

fn entries_ui(ui: &mut Ui, entries: &[(String, &Json)], fold: Fold) {
    if entries.len() <= PART {
        return entries.iter().for_each(|(key, value)| entry_ui(ui, key, value, fold));
    }
    for part in entries.chunks(PART.pow((entries.len() - 1).ilog(PART))) {
        let title = format!("{} to {}", part[0].0, part[part.len() - 1].0);
        CollapsingHeader::new(title).show(ui, |ui| entries_ui(ui, part, fold.inner()));
    }
}

fn entry_ui(ui: &mut Ui, key: &str, value: &Json, fold: Fold) {
    let (count, noun) = match value {
        Json::Object(fields) => (fields.len(), "field"),
        Json::Array(items) => (items.len(), "item"),
        _ => (0, ""),
    };
    let is_flat = || entries(value).into_iter().flatten().all(|(_, inner)| !inner.is_object() && !inner.is_array());
    let line = (count == 0 || count <= 12 && is_flat()).then(|| format!("{:.500}", value.to_string()));
    if let Some(line) = line.filter(|line| count == 0 || line.len() <= LONGEST_LINE) {
        ui.horizontal(|ui| {
            ui.add_space(ui.spacing().indent);
            ui.weak(key);
            ui.add(Label::new(RichText::new(line).monospace()).truncate().selectable(true));
        });
    } else {
        let title = preview(value).unwrap_or_else(|| widgets::counted(count, noun));
        let header = CollapsingHeader::new(format!("{key}: {title}")).id_salt(key);
        header
            .default_open(fold.is_top && count <= 20)
            .open(fold.forced)
            .show(ui, |ui| entries_ui(ui, &entries(value).unwrap_or_default(), fold.inner()));
    }
}

/// Returns an object's first plain fields, by which it can be told from its neighbours while it is folded.
fn preview(value: &Json) -> Option<String> {
    let plain = value.as_object()?.iter().filter(|(_, inner)| !inner.is_object() && !inner.is_array());
    let text = |inner: &Json| inner.as_str().map_or_else(|| inner.to_string(), |text| format!("{text:.24}"));
    let fields: Vec<String> = plain.take(3).map(|(key, inner)| format!("{key} {}", text(inner))).collect();
    (!fields.is_empty()).then(|| fields.join(", "))
}

pub(super) fn table_ui(ui: &mut Ui, Table { schema, rows }: &Table) {
    ui.spacing_mut().interact_size.y = 16.0;
    Grid::new(&schema.key).striped(true).spacing([18.0, 3.0]).show(ui, |ui| {
        ui.label("");
        schema.columns.iter().for_each(|column| drop(ui.label(theme::note(&column.label))));
        ui.end_row();
        for row in rows {
            ui.label(&row.name);
            schema.columns.iter().zip(&row.cells).for_each(|(column, &cell)| drop(ui.label(column.write_range(cell))));
            ui.end_row();
        }
    });
}
