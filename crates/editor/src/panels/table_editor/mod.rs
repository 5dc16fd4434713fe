//! The editor for any table, drawn from the table's declared columns.

pub(crate) mod cells;
mod field;
mod grid;
pub(crate) mod sharing;

use egui::{Event, Id, Label, Panel, Popup, Ui, ViewportCommand};
use levelwright_core::{Cell, Row, Rows, Table};
use levelwright_runtime::files::table::TableFile;
use levelwright_tools::files::WantedTable;

use self::field::{Fields, POINTED_CELL, RowChange};
use crate::model::{Action, Edit, Export, FrameContext};
use crate::ui::filter::Filter;
use crate::ui::{Symbol, theme, widgets};

#[derive(Default)]
pub(crate) struct TableEditor {
    columns: Filter,
    /// The key of the table whose columns are searched.
    searched: String,
}

impl TableEditor {
    /// Every line around the cells has a fixed height, so that no edit moves them.
    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, index: usize, actions: &mut Vec<Action>) {
        let (state, table) = (&context.document.now, &context.recipe().tables()[index]);
        if self.searched != table.schema.key {
            *self = Self { columns: Filter::default(), searched: table.schema.key.clone() };
        }
        keys(ui.ctx(), context, index, actions);
        let overrides = state.project.overrides(state.open, index);
        let header = ui.horizontal(|ui| {
            let change = buttons_ui(ui, context, index, actions);
            widgets::from_right_ui(ui, |ui| self.columns.search_ui(ui, "columns", ui.available_width().min(160.0)));
            change
        });
        widgets::inset(Panel::bottom("about the table"), 24.0).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                if let Some(overrides) = &overrides {
                    sharing::header_ui(ui, state, index, overrides, actions);
                    sharing::left_out_ui(ui, index, overrides, actions);
                }
                source_ui(ui, context, index, actions);
                ui.add(Label::new(theme::note(&table.schema.help)).truncate());
            });
        });

        let (recipe, shared, overrides) =
            (context.recipe(), state.project.shared.get(&table.schema), overrides.unwrap_or_default());
        let mut fields = Fields { recipe, index, shared, overrides, rows: table.rows.clone(), change: None, actions };
        grid::ui(ui, &mut fields, &self.columns);
        let Fields { rows, change, .. } = fields;
        let (mut edited, mut rename) = (Table { rows, schema: table.schema.clone() }, None);
        match change {
            Some(RowChange::Copy(row)) => {
                let copy = Row { name: free_name(table, &table.rows[row].name), ..table.rows[row].clone() };
                edited.rows.insert((row + 1).max(table.schema.fixed_rows()), copy);
            }
            Some(RowChange::Delete(row)) => drop(edited.rows.remove(row)),
            Some(RowChange::Rename { row, to }) => {
                let (list, from) = (table.schema.key.clone(), table.rows[row].name.clone());
                rename = Some(Edit::Rename { slot: state.open, list, from, to });
            }
            None => {}
        }
        match header.inner {
            Some(TableChange::AddRow) => {
                edited.add_row(&free_name(table, &table.schema.row_noun.replace(' ', "_")));
                grid::scroll_to_end(ui.ctx());
            }
            Some(TableChange::Reset) => edited = table.schema.default_table(),
            None => {}
        }
        if edited != *table {
            actions.push(Edit::of_table(index, edited, sharing::scope(ui.ctx(), state, index)).into());
        }
        // The rename comes last, because a click that ends the typing may also edit the table under the old name.
        actions.extend(rename.map(Action::from));
    }
}

enum TableChange {
    AddRow,
    Reset,
}

/// Handles the keys for copying, pasting and closing.
fn keys(ctx: &egui::Context, context: &FrameContext, index: usize, actions: &mut Vec<Action>) {
    let is_idle = !ctx.egui_wants_keyboard_input()
        && !Popup::is_any_open(ctx)
        && ctx.memory(|memory| memory.top_modal_layer().is_none());
    let was_typing =
        ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or(Id::unique("table busy"), false), !is_idle));
    if is_idle && !was_typing && ctx.input(|input| input.key_pressed(egui::Key::Escape)) {
        actions.push(Action::CloseTable);
    }
    if is_idle {
        let pasted = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
        let cell = ctx.data(|data| data.get_temp::<Cell>(Id::unique(POINTED_CELL))).filter(|cell| cell.table == index);
        actions
            .extend(ctx.input(|input| input.events.iter().find_map(pasted)).map(|text| Action::PasteTable(text, cell)));
        if ctx.input(|input| input.events.contains(&Event::Copy)) {
            ctx.copy_text(WantedTable::of(context.recipe(), index).to_clipboard());
        }
    }
    ctx.data_mut(|data| data.remove::<Cell>(Id::unique(POINTED_CELL)));
}

fn buttons_ui(ui: &mut Ui, context: &FrameContext, index: usize, actions: &mut Vec<Action>) -> Option<TableChange> {
    let (table, ctx, mut change) = (&context.recipe().tables()[index], ui.ctx().clone(), None);
    let add = widgets::primary_button(ui, Some(Symbol::Add), &format!("Add {}", table.schema.row_noun));
    if table.schema.rows != Rows::Shipped && ui.add(add).clicked() {
        change = Some(TableChange::AddRow);
    }
    if ui.add_enabled(*table != table.schema.default_table(), egui::Button::new("Reset table")).clicked() {
        change = Some(TableChange::Reset);
    }
    if ui.button("Copy").on_hover_text("Copies the table with its headings, to paste into a spreadsheet.").clicked() {
        ctx.copy_text(WantedTable::of(context.recipe(), index).to_clipboard());
    }
    let help = "Takes rows copied from a spreadsheet, with their headings, in place of this table. \
                To paste only some cells, point at the first and press the keys for pasting.";
    if ui.button("Paste").on_hover_text(help).clicked() {
        ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
    }
    if ui.button("Import…").on_hover_text("Reads a spreadsheet or a RON file in place of this table.").clicked() {
        actions.push(Action::ImportTable);
    }
    if ui.add(widgets::button(ui, Symbol::Export, "Export table…")).clicked() {
        actions.push(Action::Export(Export::Table(TableFile { kind: context.recipe().kind(), table: table.clone() })));
    }
    change
}

/// Names the spreadsheet that the table was last read from, and lets the table follow it.
fn source_ui(ui: &mut Ui, context: &FrameContext, index: usize, actions: &mut Vec<Action>) {
    let (project, slot) = (&context.document.now.project, context.document.now.open);
    let Some(source) = project.source_of(slot, index) else { return };
    let (name, mut is_linked) = (source.file.file_name().unwrap_or_default().to_string_lossy(), source.is_linked);
    if ui.checkbox(&mut is_linked, format!("Follow {name}")).on_hover_text(source.file.display().to_string()).changed()
    {
        let mut project = project.clone();
        project.set_linked(slot, index, is_linked);
        actions.push(Edit::SetProject(project.into()).into());
    }
    if ui
        .button("Columns…")
        .on_hover_text("Reads the file again, and shows what each of its headings stands for.")
        .clicked()
    {
        actions.push(Action::MapColumns(source.file.clone()));
    }
}

pub(crate) fn free_name(table: &Table, stem: &str) -> String {
    numbered(stem, |name| table.rows.iter().any(|row| row.name.to_lowercase() == name.to_lowercase()))
}

fn numbered(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = std::iter::once(stem.to_owned()).chain((2..=u32::MAX).map(|number| format!("{stem}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
