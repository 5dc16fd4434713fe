//! The editor for any table, drawn from the table's declared columns.

pub(crate) mod cells;
pub(crate) mod sharing;

use egui::{Align, Event, Grid, Id, Layout, Popup, ScrollArea, Ui, ViewportCommand, vec2};
use levelwright_core::{Affects, Cell, Param, Row, RowField, Rows, Table, TextKind};
use levelwright_runtime::Recipe;
use levelwright_runtime::files::table::TableFile;
use levelwright_tools::files::WantedTable;
use levelwright_tools::project::Overrides;

use self::cells::{cell_ui, is_used, names_ui, offered_names, properties_ui};
use super::cell_limits::padlock_ui;
use crate::model::{Action, Edit, Export, FrameContext};
use crate::ui::{Symbol, fields, formula_field, theme, widgets};

/// The key under which the cell below the pointer is kept until the next frame.
const POINTED_CELL: &str = "pointed cell";
const FORMULA_WIDTH: f32 = 720.0;

/// Edits a table in a window, so that the level stays visible. Returns whether the window stays open.
pub(crate) fn window_ui(ctx: &egui::Context, context: &FrameContext, index: usize, actions: &mut Vec<Action>) -> bool {
    let Some(table) = context.recipe().tables().get(index) else { return false };
    let (state, mut edited, mut renamed) = (&context.document.now, table.clone(), None);
    let overrides = state.project.overrides(state.open, index);
    let sharing =
        Sharing { overrides: overrides.clone().unwrap_or_default(), shared: state.project.shared.get(&table.schema) };
    let is_idle = !ctx.egui_wants_keyboard_input()
        && !Popup::is_any_open(ctx)
        && ctx.memory(|memory| memory.top_modal_layer().is_none());
    let was_typing =
        ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or(Id::unique("table busy"), false), !is_idle));
    let mut is_open = !(is_idle && !was_typing && ctx.input(|input| input.key_pressed(egui::Key::Escape)));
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
    // The size limit leaves the Playtest panel visible.
    let room = ctx.content_rect().size() - vec2(80.0, 430.0);
    let window = egui::Window::new(table.schema.label.clone())
        .id(Id::unique(("table", table.schema.key.clone())))
        .default_pos([8.0, 40.0]);
    window.open(&mut is_open).collapsible(false).resizable(false).show(ctx, |ui| {
        ui.scope(|ui| {
            ui.set_max_width(if table.schema.is_one_row() { 250.0 } else { 440.0 });
            ui.label(theme::note(table.schema.help.clone()));
            for advice in context.recipe().schema().advice.iter().filter(|_| table.schema.affects != Affects::Play) {
                ui.label(theme::note(widgets::sentence(advice)).color(ui.visuals().warn_fg_color));
            }
        });
        overrides.iter().for_each(|overrides| sharing::header_ui(ui, state, index, overrides, actions));
        ui.add_space(4.0);
        if !table.rows.is_empty() {
            ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
            let across = ScrollArea::horizontal().max_width(room.x).min_scrolled_width(room.x);
            if let Some(RowRename { row, to }) = across
                .show(ui, |ui| {
                    ui.vertical(|ui| grid_ui(ui, context.recipe(), index, &sharing, room.y, &mut edited, actions)).inner
                })
                .inner
            {
                let (slot, from) = (context.document.now.open, table.rows[row].name.clone());
                renamed = Some(Edit::Rename { slot, list: table.schema.key.clone(), from, to });
            }
            ui.add_space(4.0);
        }
        sharing::left_out_ui(ui, index, &sharing.overrides, actions);
        ui.horizontal(|ui| {
            let add = widgets::primary_button(ui, Some(Symbol::Add), &format!("Add {}", table.schema.row_noun));
            if table.schema.rows != Rows::Shipped && ui.add(add).clicked() {
                edited.add_row(&free_name(table, &table.schema.row_noun.replace(' ', "_")));
            }
            let defaults = table.schema.default_table();
            if ui.add_enabled(*table != defaults, egui::Button::new("Reset table")).clicked() {
                edited = defaults;
            }
            if ui.button("Copy").on_hover_text("Copies the table with its headings, to paste into a spreadsheet.").clicked() {
                ctx.copy_text(WantedTable::of(context.recipe(), index).to_clipboard());
            }
            let help = "Takes rows copied from a spreadsheet, with their headings, in place of this table. To paste only some cells, point at the first and press the keys for pasting.";
            if ui.button("Paste").on_hover_text(help).clicked() {
                ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
            }
            if ui.button("Import…").on_hover_text("Reads a spreadsheet or a RON file in place of this table.").clicked() {
                actions.push(Action::ImportTable);
            }
            if ui.add(widgets::button(ui, Symbol::Export, "Export table…")).clicked() {
                actions.push(Action::Export(Export::Table(TableFile {
                    kind: context.recipe().kind(),
                    table: table.clone(),
                })));
            }
        });
        ui.horizontal(|ui| source_ui(ui, context, index, actions));
    });
    if edited != *table {
        actions.push(Edit::of_table(index, edited, sharing::scope(ctx, state, index)).into());
    }
    // The rename comes last, because a click that ends the typing may also edit the table under the old name.
    actions.extend(renamed.map(Action::from));
    is_open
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

/// The project's version of the table, and what the open recipe has in its place.
struct Sharing {
    shared: Table,
    overrides: Overrides,
}

impl Sharing {
    fn mark_ui(&self, ui: &mut Ui, index: usize, row: &str, field: Field, is_sideways: bool) -> Option<Action> {
        let own_mark = if is_sideways { matches!(field, Field::Buttons) } else { matches!(field, Field::Name) };
        let field = match field {
            _ if own_mark && self.overrides.has_own_row(row) => {
                return sharing::own_row_ui(ui, index, row).map(Action::from);
            }
            Field::Cell(column) => RowField::Cell(column),
            Field::Text(column) => RowField::Text(column),
            Field::Properties => RowField::Properties,
            Field::Name | Field::Group(_) | Field::Buttons => return None,
        };
        self.overrides
            .has_field(row, field)
            .then(|| sharing::field_mark_ui(ui, &self.shared, index, row, field))?
            .map(Action::from)
    }
}

/// One of the fields that the editor shows for each row.
#[derive(Clone, Copy)]
enum Field {
    Name,
    /// The heading of the group of columns that starts with this one.
    Group(usize),
    Cell(usize),
    Text(usize),
    Properties,
    Buttons,
}

enum RowChange {
    Copy(usize),
    Delete(usize),
    Rename(RowRename),
}

struct RowRename {
    row: usize,
    to: String,
}

/// Draws the cells. A table with many more columns than rows is transposed so that it fits, and the rows'
/// names and buttons then stay visible above the cells.
fn grid_ui(
    ui: &mut Ui,
    recipe: &Recipe,
    index: usize,
    sharing: &Sharing,
    height: f32,
    edited: &mut Table,
    actions: &mut Vec<Action>,
) -> Option<RowRename> {
    const SIDEWAYS_WIDTH: f32 = 140.0;
    let table = &recipe.tables()[index];
    let columns = table.schema.columns.len();
    let has_formula = table.schema.texts.iter().any(|text| matches!(text.holds, TextKind::Formula { .. }));
    let is_sideways = (columns > 6 || has_formula) && columns > table.rows.len();
    let texts = || (0..table.schema.texts.len()).map(Field::Text);
    let group_of = |column: usize| table.schema.columns[column].group.as_ref();
    let starts_group = |column: usize| {
        is_sideways && column > 0 && group_of(column).is_some() && group_of(column) != group_of(column - 1)
    };
    let cells = || {
        let cells = (0..columns).flat_map(|column| {
            starts_group(column).then_some(Field::Group(column)).into_iter().chain([Field::Cell(column)])
        });
        // Lists of names say what a row is, so they come before its numbers.
        let (names, others): (Vec<Field>, Vec<Field>) = texts().partition(|field| {
            matches!(field, Field::Text(column) if matches!(table.schema.texts[*column].holds, TextKind::Names { .. }))
        });
        names.into_iter().chain(cells).chain(others).chain([Field::Properties])
    };
    let mut change = None;
    // A row of `None` stands for the headings.
    let rows = || std::iter::once(None).chain((0..table.rows.len()).map(Some));
    let mut lines_ui = |ui: &mut Ui, part: &str, lines: Vec<Vec<(Field, Option<usize>)>>| {
        let grid =
            Grid::new(("table", table.schema.key.clone(), is_sideways, part)).striped(true).spacing(vec2(8.0, 4.0));
        grid.min_col_width(if is_sideways { SIDEWAYS_WIDTH } else { 0.0 }).show(ui, |ui| {
            for line in lines {
                for (field, row) in line {
                    ui.horizontal(|ui| {
                        ui.spacing_mut().item_spacing.x = 3.0;
                        match row {
                            None => {
                                ui.set_min_width(if is_sideways { SIDEWAYS_WIDTH + 40.0 } else { 0.0 });
                                heading_ui(ui, table, field);
                            }
                            Some(row) => {
                                change =
                                    field_ui(ui, recipe, table, row, field, &mut edited.rows[row]).or(change.take());
                                actions.extend(sharing.mark_ui(ui, index, &table.rows[row].name, field, is_sideways));
                            }
                        }
                        if let Field::Cell(column) = field {
                            actions.extend(limit_ui(ui, recipe, index, row, column).map(Action::from));
                            if let Some(row) = row.filter(|_| ui.ui_contains_pointer()) {
                                ui.data_mut(|data| {
                                    data.insert_temp(Id::unique(POINTED_CELL), Cell { table: index, row, column })
                                });
                            }
                        }
                    });
                }
                ui.end_row();
            }
        });
    };
    let sideways = |field| rows().map(|row| (field, row)).collect();
    let upright =
        |row| [Field::Name].into_iter().chain(cells()).chain([Field::Buttons]).map(|field| (field, row)).collect();
    if is_sideways && !table.schema.is_one_row() {
        lines_ui(ui, "names", [Field::Name, Field::Buttons].map(sideways).to_vec());
    }
    let lines = if is_sideways { cells().map(sideways).collect() } else { rows().map(upright).collect() };
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| lines_ui(ui, "cells", lines));
    match change {
        Some(RowChange::Copy(row)) => edited.rows.insert(
            (row + 1).max(table.schema.fixed_rows()),
            Row { name: free_name(table, &table.rows[row].name), ..table.rows[row].clone() },
        ),
        Some(RowChange::Delete(row)) => drop(edited.rows.remove(row)),
        Some(RowChange::Rename(rename)) => return Some(rename),
        None => {}
    }
    None
}

/// Adds the padlock of a cell, or beside a heading that of its whole column.
fn limit_ui(ui: &mut Ui, recipe: &Recipe, table: usize, row: Option<usize>, column: usize) -> Option<Edit> {
    let Table { schema, rows } = &recipe.tables()[table];
    let (label, cell) = (&schema.columns[column].label, |row| Cell { table, row, column });
    match row {
        Some(row) => {
            let is_offered = schema.is_one_row() || ui.rect_contains_pointer(ui.min_rect().expand2(vec2(4.0, 1.0)));
            padlock_ui(ui, recipe, &[cell(row)], &format!("{label} of {}", rows[row].name), is_offered)
        }
        None if schema.is_one_row() => None,
        None => {
            let cells: Vec<Cell> = (0..rows.len()).map(cell).collect();
            padlock_ui(ui, recipe, &cells, &format!("{label} of every {}", schema.row_noun), true)
        }
    }
}

fn heading_ui(ui: &mut Ui, table: &Table, field: Field) {
    match field {
        Field::Name => drop(ui.weak("Name")),
        Field::Group(column) => {
            drop(ui.label(theme::bold(table.schema.columns[column].group.clone().unwrap_or_default())))
        }
        Field::Cell(column) => {
            let Param { label, unit, help, .. } = &table.schema.columns[column];
            ui.weak(if unit.is_empty() { label.clone() } else { format!("{label} ({unit})") }).on_hover_text(help);
        }
        Field::Text(column) => {
            drop(ui.weak(table.schema.texts[column].label).on_hover_text(table.schema.texts[column].help))
        }
        Field::Properties => drop(
            ui.weak("Properties")
                .on_hover_text("Your own notes, such as a prefab path. They pass through every export."),
        ),
        Field::Buttons => {}
    }
}

fn field_ui(
    ui: &mut Ui,
    recipe: &Recipe,
    table: &Table,
    index: usize,
    field: Field,
    row: &mut Row,
) -> Option<RowChange> {
    let (id, name) = (Id::unique((table.schema.key.clone(), index)), &table.rows[index].name);
    match field {
        Field::Name if index < table.schema.fixed_rows() => drop(ui.label(theme::bold(name))),
        Field::Name => {
            let typed = fields::text_field_ui(ui, id, name, 116.0, &format!("Name of {name}"));
            return typed.map(|to| RowChange::Rename(RowRename { row: index, to }));
        }
        Field::Group(_) => {}
        Field::Cell(column) => {
            let param = &table.schema.columns[column];
            if !is_used(&table.schema, &table.rows[index], column) {
                ui.multiply_opacity(0.4);
            }
            row.cells[column] = cell_ui(ui, param, row.cells[column], &format!("{} of {name}", param.label))
                .unwrap_or(row.cells[column]);
        }
        Field::Text(column) => {
            let width = if table.schema.columns.len() > 6 || table.schema.texts.len() > 2 { 116.0 } else { 240.0 };
            let label = format!("{} of {name}", table.schema.texts[column].label);
            let (id, text) = (id.with(column), &row.texts[column]);
            let typed = match table.schema.texts[column].holds {
                TextKind::Formula { variables, default } => {
                    let field_ui = |ui: &mut Ui| formula_field::cell_ui(ui, id, &label, text, variables, default);
                    ui.allocate_ui_with_layout(vec2(FORMULA_WIDTH, 22.0), Layout::top_down(Align::Min), field_ui).inner
                }
                TextKind::Names { words, lists } => {
                    names_ui(ui, id, text, width, &label, || offered_names(recipe, words, lists))
                }
                _ => fields::text_field_ui(ui, id, text, width, &label),
            };
            if let Some(typed) = typed {
                row.texts[column] = typed.trim().to_owned();
            }
        }
        Field::Properties => properties_ui(ui, id, name, &mut row.properties),
        Field::Buttons => {
            crate::ui::art::sprite_image(ui.ctx(), name, 18.0)
                .into_iter()
                .for_each(|sprite| _ = ui.add(sprite.alt_text(format!("Sprite of {name}"))));
            let copy = widgets::icon_button_ui(ui, Symbol::Copy, &format!("Copy {name}"));
            let may_delete =
                index >= table.schema.fixed_rows() && (table.rows.len() > 1 || table.schema.rows == Rows::AnyNumber);
            let delete = ui.add_enabled(may_delete, |ui: &mut Ui| {
                widgets::icon_button_ui(ui, Symbol::Delete, &format!("Delete {name}"))
            });
            return copy
                .clicked()
                .then_some(RowChange::Copy(index))
                .or(delete.clicked().then_some(RowChange::Delete(index)));
        }
    }
    None
}

pub(crate) fn free_name(table: &Table, stem: &str) -> String {
    numbered(stem, |name| table.rows.iter().any(|row| row.name.to_lowercase() == name.to_lowercase()))
}

fn numbered(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = std::iter::once(stem.to_owned()).chain((2..=u32::MAX).map(|number| format!("{stem}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
