//! One field of a table: its heading, its width, and the control that each row has for it.

use egui::{Align, Id, Label, Layout, TextStyle, Ui, vec2};
use levelwright_core::{Cell, Domain, Icon, Row, RowField, Rows, Table, TextKind};
use levelwright_runtime::Recipe;
use levelwright_tools::project::Overrides;

use super::cells::{cell_ui, is_used, names_ui, offered_names, properties_ui};
use super::sharing;
use crate::model::{Action, Edit};
use crate::panels::cell_limits::padlock_ui;
use crate::ui::{Symbol, fields, formula_field, theme, widgets};

/// The key under which the cell below the pointer is kept until the next frame.
pub(super) const POINTED_CELL: &str = "pointed cell";
const FORMULA_WIDTH: f32 = 720.0;
const TEXT_WIDTH: f32 = 150.0;
/// The room after a control for its padlock and for the mark of an override.
const MARKS_WIDTH: f32 = 42.0;

pub(super) enum RowChange {
    Copy(usize),
    Delete(usize),
    Rename { row: usize, to: String },
}

/// A table that is being drawn, and what the designer has done to it in this frame.
pub(super) struct Fields<'a> {
    pub recipe: &'a Recipe,
    pub index: usize,
    /// The project's version of the table.
    pub shared: Table,
    pub overrides: Overrides,
    pub rows: Vec<Row>,
    pub change: Option<RowChange>,
    pub actions: &'a mut Vec<Action>,
}

impl<'a> Fields<'a> {
    pub fn table(&self) -> &'a Table {
        &self.recipe.tables()[self.index]
    }

    /// Lists the fields. Names that every shipped row has say what a row is, so they come before its numbers.
    pub fn in_order(&self) -> Vec<RowField> {
        let schema = &self.table().schema;
        let says_what_it_is = |text: usize| {
            matches!(schema.texts[text].holds, TextKind::Names { .. })
                && schema.texts[text].shipped.len() >= schema.defaults.len()
        };
        let mut fields = Vec::from_iter(RowField::all(schema));
        fields.sort_by_key(|field| !matches!(*field, RowField::Text(text) if says_what_it_is(text)));
        fields
    }

    pub fn is_formula(&self, field: RowField) -> bool {
        matches!(field, RowField::Text(text) if matches!(self.table().schema.texts[text].holds, TextKind::Formula { .. }))
    }

    /// Returns a field's heading and its help.
    pub fn words(&self, field: RowField) -> [String; 2] {
        let schema = &self.table().schema;
        match field {
            RowField::Cell(column) => {
                let param = &schema.columns[column];
                let unit = if param.unit.is_empty() { String::new() } else { format!(" ({})", param.unit) };
                [param.full_label() + &unit, param.help.clone()]
            }
            RowField::Text(column) => [schema.texts[column].label, schema.texts[column].help].map(str::to_owned),
            RowField::Properties => {
                ["Properties", "Your own notes, such as a prefab path. They pass through every export."]
                    .map(str::to_owned)
            }
        }
    }

    /// Returns a field's width. It follows from the column alone, so that no value moves the columns after it.
    pub fn width(&self, ui: &Ui, field: RowField) -> f32 {
        let control = match field {
            _ if self.is_formula(field) => FORMULA_WIDTH,
            RowField::Text(_) => TEXT_WIDTH + 8.0,
            RowField::Properties => 52.0,
            RowField::Cell(column) => {
                let param = &self.table().schema.columns[column];
                let options = param.domain.options().iter().map(|option| widgets::button_width(ui, &**option));
                match (&param.domain, param.constant) {
                    (Domain::Number { .. } | Domain::Seed, true) => 50.0,
                    (Domain::Number { .. } | Domain::Seed, false) => 120.0,
                    (Domain::Flag, true) => 24.0,
                    _ if param.domain.options() == Icon::NAMES => 84.0,
                    (_, true) => options.fold(56.0, f32::max) + 20.0,
                    (_, false) => options.sum(),
                }
            }
        };
        // A heading has two lines.
        let heading = ui.painter().layout_no_wrap(
            self.words(field)[0].clone(),
            TextStyle::Small.resolve(ui.style()),
            egui::Color32::PLACEHOLDER,
        );
        (control + MARKS_WIDTH).max(0.62 * heading.size().x + 28.0)
    }

    pub fn heading_ui(&mut self, ui: &mut Ui, field: RowField) {
        let [label, help] = self.words(field);
        let text = if self.table().schema.is_one_row() { egui::RichText::new(label) } else { theme::note(label) };
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width() - 20.0);
            ui.add(Label::new(text).wrap()).on_hover_text(help);
        });
        if let RowField::Cell(column) = field {
            self.actions.extend(limit_ui(ui, self.recipe, self.index, None, column).map(Action::from));
        }
    }

    /// Draws a row's name, with the buttons that copy and delete it.
    pub fn name_ui(&mut self, ui: &mut Ui, row: usize) {
        let (table, name) = (self.table(), &self.table().rows[row].name);
        ui.spacing_mut().item_spacing.x = 1.0;
        if table.schema.rows != Rows::Shipped {
            let may_delete =
                row >= table.schema.fixed_rows() && (table.rows.len() > 1 || table.schema.rows == Rows::AnyNumber);
            let delete = |ui: &mut Ui| widgets::icon_button_ui(ui, Symbol::Delete, &format!("Delete {name}"));
            if ui.add_enabled(may_delete, delete).clicked() {
                self.change = Some(RowChange::Delete(row));
            }
            if widgets::icon_button_ui(ui, Symbol::Copy, &format!("Copy {name}")).clicked() {
                self.change = Some(RowChange::Copy(row));
            }
        }
        let id = Id::unique((&table.schema.key, row));
        if row < table.schema.fixed_rows() {
            ui.add(Label::new(theme::bold(name)).truncate());
        } else if let Some(to) = fields::text_field_ui(ui, id, name, 116.0, &format!("Name of {name}")) {
            self.change = Some(RowChange::Rename { row, to });
        }
        if let Some(sprite) = crate::ui::art::sprite_image(ui.ctx(), name, 18.0) {
            ui.add(sprite.alt_text(format!("Sprite of {name}")));
        }
        if self.overrides.has_own_row(name) {
            self.actions.extend(sharing::own_row_ui(ui, self.index, name).map(Action::from));
        }
    }

    pub fn cell_ui(&mut self, ui: &mut Ui, row: usize, field: RowField) {
        let (table, recipe, index) = (self.table(), self.recipe, self.index);
        let (id, name, edited) = (Id::unique((&table.schema.key, row)), &table.rows[row].name, &mut self.rows[row]);
        match field {
            RowField::Cell(column) => {
                let (param, cell) = (&table.schema.columns[column], &mut edited.cells[column]);
                if !is_used(&table.schema, &table.rows[row], column) {
                    ui.multiply_opacity(0.4);
                }
                *cell = cell_ui(ui, param, *cell, &format!("{} of {name}", param.label)).unwrap_or(*cell);
                self.actions.extend(limit_ui(ui, recipe, index, Some(row), column).map(Action::from));
                if ui.rect_contains_pointer(ui.max_rect()) {
                    ui.data_mut(|data| data.insert_temp(Id::unique(POINTED_CELL), Cell { table: index, row, column }));
                }
            }
            RowField::Text(column) => {
                let label = format!("{} of {name}", table.schema.texts[column].label);
                let (id, text) = (id.with(column), &edited.texts[column]);
                let typed = match table.schema.texts[column].holds {
                    TextKind::Formula { variables, default } => {
                        let size = vec2(FORMULA_WIDTH.min(ui.available_width() - MARKS_WIDTH), 22.0);
                        let field_ui = |ui: &mut Ui| formula_field::cell_ui(ui, id, &label, text, variables, default);
                        ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), field_ui).inner
                    }
                    TextKind::Names { words, lists } => {
                        names_ui(ui, id, text, TEXT_WIDTH, &label, || offered_names(recipe, words, lists))
                    }
                    _ => fields::text_field_ui(ui, id, text, TEXT_WIDTH, &label),
                };
                if let Some(typed) = typed {
                    edited.texts[column] = typed.trim().to_owned();
                }
            }
            RowField::Properties => properties_ui(ui, id, name, &mut edited.properties),
        }
        if self.overrides.has_field(name, field) {
            self.actions.extend(sharing::field_mark_ui(ui, &self.shared, index, name, field).map(Action::from));
        }
    }
}

/// Adds the padlock of a cell, or beside a heading that of its whole column.
fn limit_ui(ui: &mut Ui, recipe: &Recipe, table: usize, row: Option<usize>, column: usize) -> Option<Edit> {
    let Table { schema, rows } = &recipe.tables()[table];
    let (label, cell) = (&schema.columns[column].label, |row| Cell { table, row, column });
    match row {
        Some(row) => {
            let is_offered = schema.is_one_row() || ui.rect_contains_pointer(ui.max_rect());
            padlock_ui(ui, recipe, &[cell(row)], &format!("{label} of {}", rows[row].name), is_offered)
        }
        None if schema.is_one_row() => None,
        None => {
            let cells: Vec<Cell> = (0..rows.len()).map(cell).collect();
            padlock_ui(ui, recipe, &cells, &format!("{label} of every {}", schema.row_noun), true)
        }
    }
}
