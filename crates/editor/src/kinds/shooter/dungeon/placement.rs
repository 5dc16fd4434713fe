//! The Placement panel: the recipe's rules as sentences, the selected one as a form, and its tiles on the map.

use std::sync::Arc;

use egui::{Button, Grid, Id, Label, ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder, vec2};
use levelwright_core::{Row, Table, TextKind, is_same_name};
use levelwright_runtime::{ContentHash, Inputs, Level, Recipe};
use levelwright_shooter::dungeon::Position;
use levelwright_shooter::dungeon::placement::{self, MAX_RULES, NEAR, ROOMS, TABLE, WHAT};

use super::board::Board;
use crate::model::{Action, Command, Edit, FrameContext, Tab};
use crate::panels::table_editor::cells::{cell_ui, is_used, names_ui, offered_names};
use crate::panels::table_editor::free_name;
use crate::ui::{Symbol, fields, theme, widgets};

pub(super) const PLACEMENT: Tab = Tab::of_kind("Placement");

/// A line of the form: a text column or the key of a cell.
#[derive(Clone, Copy)]
enum Line {
    Names(usize),
    Cell(&'static str),
}

const FORM: [&[Line]; 3] = [
    &[
        Line::Names(WHAT),
        Line::Cell("how_many"),
        Line::Cell("amount"),
        Line::Cell("group"),
        Line::Cell("spacing"),
        Line::Cell("required"),
    ],
    &[
        Line::Names(ROOMS),
        Line::Cell("room_count"),
        Line::Cell("room_size"),
        Line::Cell("depth"),
        Line::Cell("route"),
        Line::Cell("spot"),
    ],
    &[Line::Names(NEAR), Line::Cell("distance"), Line::Cell("deep_amount"), Line::Cell("deep_strength")],
];

#[derive(Default)]
pub(super) struct PlacementPanel {
    /// The selected rule's row. It stays as rules are renamed, and stands for the last one if there are fewer.
    selected: usize,
    scrolls_to_selected: bool,
    area: Option<(AreaKey, Vec<Position>)>,
}

#[derive(PartialEq)]
struct AreaKey {
    level: ContentHash,
    inputs: Arc<Inputs>,
    row: usize,
}

impl PlacementPanel {
    fn selected_in<'a>(&self, recipe: &'a Recipe) -> Option<(usize, &'a Row)> {
        recipe.placement_rules()?.iter().enumerate().take(self.selected + 1).next_back()
    }

    /// Selects a rule by its name, and shows the panel.
    pub fn show_rule(&mut self, recipe: &Recipe, name: &str, actions: &mut Vec<Action>) {
        if let Some(row) =
            recipe.placement_rules().unwrap_or_default().iter().position(|row| is_same_name(&row.name, name))
        {
            (self.selected, self.scrolls_to_selected) = (row, true);
            actions.push(Command::Show(PLACEMENT).into());
        }
    }

    /// Tints the tiles of the selected rule, and rings what it placed.
    pub fn paint(&mut self, board: &Board, context: &FrameContext, level: &Level) {
        let recipe = context.recipe();
        let Some((row, rule)) = self.selected_in(recipe).filter(|_| context.tab == PLACEMENT) else { return };
        let key = AreaKey { level: level.content_hash, inputs: recipe.shared_inputs(), row };
        self.area.take_if(|(known, _)| *known != key);
        let (_, area) = self.area.get_or_insert_with(|| (key, recipe.area_of_rule(row, level)));
        let colour = if placement::forbids(rule) { board.colours.error } else { board.colours.accent };
        let is_in = |at: Position| area.binary_search_by_key(&(at.y, at.x), |other| (other.y, other.x)).is_ok();
        board.paint_area(area.iter().copied(), is_in, colour.gamma_multiply(0.8), 0.3);
        for at in level.content.as_dungeon().into_iter().flat_map(|dungeon| dungeon.placed_by(&rule.name)) {
            board.painter.rect_stroke(
                board.tile(at).expand(1.0),
                3,
                Stroke::new(1.5, board.colours.marker),
                StrokeKind::Outside,
            );
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let recipe = context.recipe();
        let Ok(index) = recipe.tables().find_table(&TABLE.key) else { return };
        let (table, mut renamed) = (&recipe.tables()[index], None);
        let mut edited = table.clone();
        let list = widgets::side_column("rules", (0.26 * ui.available_width()).clamp(190.0, 380.0));
        list.show(ui, |ui| self.list_ui(ui, context, table, &mut edited));
        match self.selected_in(recipe).filter(|_| edited == *table) {
            Some((row, rule)) => {
                let form = |ui: &mut Ui| {
                    renamed = self.form_ui(ui, recipe, row, &mut edited.rows[row]).map(|to| (rule.name.clone(), to))
                };
                ScrollArea::both().id_salt("rule").auto_shrink(false).show(ui, form);
            }
            None => widgets::hint_ui(
                ui,
                "Things are scattered at their densities. Add a rule to say what goes where, such as chests in dead ends, or no enemy in the first room.",
            ),
        }
        if edited != *table {
            actions.push(Edit::SetTable { index, table: edited }.into());
        }
        let slot = context.document.now.open;
        actions.extend(renamed.map(|(from, to)| Edit::Rename { slot, list: TABLE.key.clone(), from, to }.into()));
    }

    fn list_ui(&mut self, ui: &mut Ui, context: &FrameContext, table: &Table, edited: &mut Table) {
        let selected = self.selected_in(context.recipe()).map(|(row, _)| row);
        ui.horizontal(|ui| self.buttons_ui(ui, table, selected, edited));
        let dungeon = context.screen.level.as_ref().and_then(|level| level.content.as_dungeon());
        ScrollArea::vertical().id_salt("rules").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (row, rule) in table.rows.iter().enumerate() {
                let count =
                    dungeon.filter(|_| !placement::forbids(rule)).map(|dungeon| dungeon.placed_by(&rule.name).count());
                let response = entry_ui(ui, rule, count, selected == Some(row));
                if response.clicked() {
                    self.selected = row;
                }
                if selected == Some(row) && std::mem::take(&mut self.scrolls_to_selected) {
                    response.scroll_to_me(None);
                }
            }
        });
    }

    fn buttons_ui(&mut self, ui: &mut Ui, table: &Table, selected: Option<usize>, edited: &mut Table) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let has_room = table.rows.len() < MAX_RULES;
        if ui.add_enabled(has_room, widgets::button(ui, Symbol::Add, "Add rule")).clicked() {
            edited.rows.push(TABLE.new_row(&free_name(table, "rule")));
            (self.selected, self.scrolls_to_selected) = (table.rows.len(), true);
        }
        let Some(row) = selected else { return };
        for (label, to) in [("Up", row.checked_sub(1)), ("Down", Some(row + 1).filter(|&to| to < table.rows.len()))] {
            let button = ui
                .add_enabled(to.is_some(), Button::new(label).small())
                .accessible_name(format!("Move the rule {}", label.to_lowercase()));
            if let Some(to) = to.filter(|_| button.on_hover_text("The rules run from the top down.").clicked()) {
                edited.rows.swap(row, to);
                (self.selected, self.scrolls_to_selected) = (to, true);
            }
        }
        if widgets::icon_button_ui(ui, Symbol::Copy, "Copy the rule").clicked() && has_room {
            edited
                .rows
                .insert(row + 1, Row { name: free_name(table, &table.rows[row].name), ..table.rows[row].clone() });
            self.selected = row + 1;
        }
        if widgets::icon_button_ui(ui, Symbol::Delete, "Delete the rule").clicked() {
            edited.rows.remove(row);
        }
    }

    /// Returns the rule's new name, if one was typed.
    fn form_ui(&self, ui: &mut Ui, recipe: &Recipe, row: usize, rule: &mut Row) -> Option<String> {
        let id = Id::unique(("rule", row));
        let renamed = ui.horizontal(|ui| {
            let renamed = fields::text_field_ui(ui, id, &rule.name, 130.0, "Name of the rule");
            let of_rule = format!("in the rule `{}`, ", rule.name);
            let note =
                match (recipe.schema().advice.iter().find_map(|advice| advice.strip_prefix(&of_rule)), &self.area) {
                    (Some(fault), _) => theme::note(widgets::sentence(&fault)).color(ui.visuals().error_fg_color),
                    _ if rule.texts[WHAT].is_empty() => theme::note("Say what it places, or keeps out."),
                    (_, Some((_, area))) if placement::forbids(rule) => {
                        theme::note(format!("It keeps them off the {} in red.", widgets::counted(area.len(), "tile")))
                    }
                    (_, Some((_, area))) => {
                        theme::note(format!("It may use the {} in blue.", widgets::counted(area.len(), "tile")))
                    }
                    (_, None) => theme::note(""),
                };
            ui.add(Label::new(note).truncate());
            renamed
        });
        let across = ((ui.available_width() / 215.0) as usize).clamp(1, FORM.len());
        for (band, groups) in FORM.chunks(across).enumerate() {
            ui.horizontal_top(|ui| {
                for (column, lines) in groups.iter().enumerate() {
                    let grid = Grid::new(("rule form", band, column)).num_columns(2).spacing(vec2(5.0, 2.0));
                    grid.show(ui, |ui| lines.iter().for_each(|&line| line_ui(ui, recipe, id, line, rule)));
                }
            });
        }
        renamed.inner
    }
}

fn entry_ui(ui: &mut Ui, rule: &Row, count: Option<usize>, is_selected: bool) -> egui::Response {
    let (colours, sentence) = (theme::colours(ui.ctx()), placement::sentence(rule));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 33.0), Sense::click());
    if is_selected || response.hovered() {
        ui.painter().rect_filled(rect, 4, if is_selected { ui.visuals().selection.bg_fill } else { colours.hovered });
    }
    let mut inner = ui.new_child(UiBuilder::new().max_rect(rect.shrink2(vec2(5.0, 1.0))));
    (inner.spacing_mut().item_spacing.y, inner.style_mut().interaction.selectable_labels) = (0.0, false);
    inner.add(Label::new(theme::bold(&rule.name)).truncate().show_tooltip_when_elided(false));
    inner.add(Label::new(theme::note(&sentence)).truncate().show_tooltip_when_elided(false));
    if let Some(count) = count {
        ui.painter().text(
            rect.right_top() + vec2(-6.0, 3.0),
            egui::Align2::RIGHT_TOP,
            count,
            theme::small_font(),
            colours.weak,
        );
    }
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, format!("Rule {}", rule.name))
    });
    response.on_hover_text(sentence)
}

fn line_ui(ui: &mut Ui, recipe: &Recipe, id: Id, line: Line, rule: &mut Row) {
    match line {
        Line::Names(column) => {
            let text = &TABLE.texts[column];
            let TextKind::Names { words, lists } = text.holds else { return };
            ui.weak(text.label).on_hover_text(text.help);
            let offered = || {
                offered_names(recipe, words, lists)
                    .into_iter()
                    .filter(|name| column != ROOMS || *name != rule.name)
                    .collect()
            };
            let label = format!("{} of the rule", text.label);
            let typed = ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                names_ui(ui, id.with(column), &rule.texts[column], 118.0, &label, offered)
            });
            typed.inner.into_iter().for_each(|typed| typed.trim().clone_into(&mut rule.texts[column]));
        }
        Line::Cell(key) => {
            let column = TABLE.column(key).expect("the form has the table's columns");
            let param = &TABLE.columns[column];
            let is_used = is_used(&TABLE, rule, column) && !(key == "distance" && rule.texts[NEAR].is_empty());
            ui.add_enabled(is_used, Label::new(egui::RichText::new(&param.label).weak())).on_hover_text(&param.help);
            ui.add_enabled_ui(is_used, |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    let label = format!("{} of the rule", param.label);
                    rule.cells[column] = cell_ui(ui, param, rule.cells[column], &label).unwrap_or(rule.cells[column]);
                    ui.label(theme::note(if param.unit == "times" { "×" } else { &param.unit }));
                })
            });
        }
    }
    ui.end_row();
}
