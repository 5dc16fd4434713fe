//! The left panel: the open recipe, layer by layer, drawn from its declarations.

mod picker;
mod row;
mod slider;

use egui::collapsing_header::CollapsingState;
use egui::{Id, Label, RichText, ScrollArea, Sense, Ui};
use levelwright_core::{Param, Value};

pub(crate) use self::picker::recipe_choice_ui;
use crate::model::{Action, Command, FrameContext};
use crate::ui::{Symbol, theme, widgets};

pub(crate) fn ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    picker::ui(ui, context, actions);
    let schema = context.recipe().schema();
    ScrollArea::vertical().id_salt(schema.info.name).auto_shrink(false).show(ui, |ui| {
        for (index, layer) in schema.info.layers.iter().enumerate() {
            if schema.params.iter().all(|param| param.layer != index) {
                continue;
            }
            ui.separator();
            let lock = |ui: &mut Ui| {
                let help = "A locked layer, and every layer above it, stays the same through rerolls.";
                widgets::lock_ui(ui, context.is_layer_locked(index), layer.label, help)
            };
            let (is_open, lock_clicked) =
                heading_ui(ui, Id::unique((schema.info.name, layer.key)), theme::bold(layer.label), true, lock);
            if lock_clicked {
                actions.push(Command::ToggleLayerLock(index).into());
            }
            if is_open {
                layer_ui(ui, context, index, actions);
            }
        }
        tables_ui(ui, context, actions);
    });
}

fn layer_ui(ui: &mut Ui, context: &FrameContext, layer: usize, actions: &mut Vec<Action>) {
    let (schema, values) = (context.recipe().schema(), &context.screen.values);
    // A parameter that a placement rule has taken the place of would be a slider that does nothing.
    let is_shown = |param: &Param| param.layer == layer && context.recipe().why_overruled(&param.key).is_none();
    let params: Vec<(usize, &Param)> = schema.params.iter().enumerate().filter(|(_, param)| is_shown(param)).collect();
    for group in params.chunk_by(|a, b| a.1.group == b.1.group) {
        let first = group[0].1;
        let mut rows_ui = |ui: &mut Ui| group.iter().for_each(|&(index, _)| row::ui(ui, context, index, actions));
        let Some(title) = &first.group else {
            rows_ui(ui);
            continue;
        };
        let is_used = first.is_used(values);
        if !is_used && !first.can_be_used(context.recipe().settings()) {
            continue;
        }
        let summary = if is_used { summary_of(group, values) } else { "not in this level".to_owned() };
        let title = if is_used { RichText::new(title) } else { RichText::new(title).weak() };
        let id = Id::unique((schema.info.name, &first.key));
        if heading_ui(ui, id, title, false, |ui| ui.add(Label::new(theme::note(summary)).truncate())).0 {
            ui.indent(id, rows_ui);
        }
    }
}

/// Returns the first values of a folded group, such as "rectangles 12, stamps floor".
fn summary_of(group: &[(usize, &Param)], values: &[Value]) -> String {
    let parts = group
        .iter()
        .take(2)
        .map(|&(index, param)| format!("{} {}", param.label.to_lowercase(), param.write(values[index])));
    parts.collect::<Vec<_>>().join(", ")
}

/// Adds a collapsible heading. Returns whether it is open, and the result of `right_ui`.
fn heading_ui<R>(
    ui: &mut Ui,
    id: Id,
    title: RichText,
    starts_open: bool,
    right_ui: impl FnOnce(&mut Ui) -> R,
) -> (bool, R) {
    let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, starts_open);
    let right = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let symbol = if state.is_open() { Symbol::Down } else { Symbol::Next };
        let name = format!("{} {}", if state.is_open() { "Fold" } else { "Unfold" }, title.text());
        let arrow = ui.add(
            symbol.image(ui.ctx(), 14.0).tint(ui.visuals().weak_text_color()).alt_text(name).sense(Sense::click()),
        );
        if arrow.clicked() | ui.add(Label::new(title).sense(Sense::CLICK)).clicked() {
            state.toggle(ui);
        }
        widgets::from_right_ui(ui, right_ui)
    });
    state.store(ui.ctx());
    (state.is_open(), right.inner)
}

fn tables_ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    let tables = context.recipe().tables();
    if tables.is_empty() {
        return;
    }
    ui.separator();
    if heading_ui(ui, Id::unique("tables"), theme::bold("Tables"), true, |_| ()).0 {
        let mut is_any_overridden = false;
        ui.horizontal_wrapped(|ui| {
            for (index, table) in tables.iter().enumerate() {
                let count = if table.schema.is_one_row() { String::new() } else { format!(" ({})", table.rows.len()) };
                let mut button = widgets::button(ui, Symbol::Table, format!("{}{count}", table.schema.label));
                let state = &context.document.now;
                if state.project.overrides(state.open, index).is_some_and(|overrides| overrides.count() > 0) {
                    button = button.stroke(egui::Stroke::new(1.0, theme::colours(ui.ctx()).marker));
                    is_any_overridden = true;
                }
                Command::EditTable(index).control_ui(ui, context, actions, button);
            }
        });
        if is_any_overridden {
            ui.add(Label::new(theme::note("This recipe overrides the project's outlined tables.")).wrap());
        }
    }
    ui.add_space(8.0);
}
