//! The left panel: the open recipe, layer by layer, drawn from its declarations.

mod picker;
mod row;
mod slider;

use egui::collapsing_header::CollapsingState;
use egui::{Id, Label, RichText, ScrollArea, Sense, Ui};
use levelwright_core::{Param, Value};

pub(crate) use self::picker::recipe_choice_ui;
use crate::model::{Action, Command, FrameContext, Stars};
use crate::ui::filter::Filter;
use crate::ui::{Symbol, theme, widgets};

/// What the panel lists.
struct Listing<'a> {
    filter: &'a Filter,
    stars: Stars,
}

impl Listing<'_> {
    /// A parameter that a placement rule has taken the place of would be a slider that does nothing.
    fn shows(&self, context: &FrameContext, param: &Param) -> bool {
        self.filter.passes(self.stars.has(&param.key, false), &[&param.full_label(), &param.key, &param.help])
            && (self.filter.includes_unstarred()
                || param.can_be_used(context.recipe().settings()) && context.recipe().why_unused(&param.key).is_none())
            && context.recipe().why_overruled(&param.key).is_none()
    }
}

pub(crate) fn ui(ui: &mut Ui, context: &FrameContext, filter: &mut Filter, actions: &mut Vec<Action>) {
    picker::ui(ui, context, actions);
    let schema = context.recipe().schema();
    filter.ui(ui, "parameters", schema.params.len());
    let keys = schema.params.iter().map(|param| param.key.clone());
    let listing = Listing {
        filter,
        stars: Stars::load(ui.ctx(), "parameters", context.recipe(), context.essentials.params, keys),
    };
    ScrollArea::vertical().id_salt(schema.info.name).auto_shrink(false).show(ui, |ui| {
        for (index, layer) in schema.info.layers.iter().enumerate() {
            if !schema.params.iter().any(|param| param.layer == index && listing.shows(context, param)) {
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
                layer_ui(ui, context, index, &listing, actions);
            }
        }
    });
}

fn layer_ui(ui: &mut Ui, context: &FrameContext, layer: usize, listing: &Listing, actions: &mut Vec<Action>) {
    let (schema, values) = (context.recipe().schema(), &context.screen.values);
    let is_shown = |param: &Param| param.layer == layer && listing.shows(context, param);
    let stars = Some(&listing.stars).filter(|_| listing.filter.includes_unstarred());
    let params: Vec<(usize, &Param)> = schema.params.iter().enumerate().filter(|(_, param)| is_shown(param)).collect();
    for group in params.chunk_by(|a, b| a.1.group == b.1.group) {
        let first = group[0].1;
        let mut rows_ui =
            |ui: &mut Ui| group.iter().for_each(|&(index, _)| row::ui(ui, context, index, stars, actions));
        let Some(title) = &first.group else {
            rows_ui(ui);
            continue;
        };
        if listing.filter.is_narrowed() {
            ui.weak(title);
            rows_ui(ui);
            continue;
        }
        let is_used = first.is_used(values);
        if !is_used && !first.can_be_used(context.recipe().settings()) {
            continue;
        }
        let summary = if is_used { summary_of(group, values) } else { "not in this one".to_owned() };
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
