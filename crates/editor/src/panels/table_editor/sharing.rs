//! Shows what a recipe overrides in a table of the project, and lets the designer share or revert that.

use egui::{Button, Id, Label, Ui};
use levelwright_core::{Error, RowField, Table, is_same_name};
use levelwright_tools::project::{Overrides, TableScope};

use crate::model::edit::values::edit_table;
use crate::model::{Action, KindEdit, OnScreen, State};
use crate::ui::{Symbol, theme, widgets};

/// An edit of the open recipe's table with this index.
#[derive(Clone, Debug)]
pub(crate) enum SharingEdit {
    /// Makes the recipe's table the project's.
    ShareAll(usize),
    /// Adds one of the recipe's own rows to the project's table.
    ShareRow {
        index: usize,
        row: String,
    },
    RevertAll(usize),
    RevertField {
        index: usize,
        row: String,
        field: RowField,
    },
    /// Takes back a row of the project's that the recipe had left out.
    RestoreRow {
        index: usize,
        row: String,
    },
}

impl KindEdit for SharingEdit {
    fn apply(self, state: &mut State, screen: &OnScreen) -> Result<(), Error> {
        let tables_of = |state: &State, index: usize| {
            let own = state.slot().recipe.tables()[index].clone();
            (state.project.shared.get(&own.schema), own)
        };
        match self {
            Self::ShareAll(index) => state.project.share(state.open, index)?,
            Self::ShareRow { index, row } => state.project.share_row(state.open, index, &row)?,
            Self::RevertAll(index) => {
                edit_table(state, screen, index, tables_of(state, index).0, TableScope::Recipe)?;
                state.project.release(state.open, index, |_| true);
            }
            Self::RevertField { index, row, field } => {
                let (shared, mut own) = tables_of(state, index);
                let pair = own.rows.iter_mut().find(|own| own.name == row).zip(shared.row(&row));
                pair.into_iter().for_each(|(own, theirs)| own.take_from(theirs, field));
                edit_table(state, screen, index, own, TableScope::Recipe)?;
                state.project.release(state.open, index, |held| held.row == row && held.field == field);
            }
            Self::RestoreRow { index, row } => {
                let (shared, mut own) = tables_of(state, index);
                let above = shared.rows.iter().take_while(|theirs| !is_same_name(&theirs.name, &row));
                let place = above.filter(|theirs| own.row(&theirs.name).is_some()).count();
                own.rows.splice(place..place, shared.row(&row).cloned());
                edit_table(state, screen, index, own, TableScope::Recipe)?;
            }
        }
        Ok(())
    }
}

/// The table whose edits are for its recipe alone, by the indices of both.
#[derive(Clone, Copy, PartialEq)]
struct OwnTable {
    slot: usize,
    table: usize,
}

/// Returns whom the edits in a table are for.
pub(crate) fn scope(ctx: &egui::Context, state: &State, table: usize) -> TableScope {
    let is_own = ctx.data(|data| data.get_temp(Id::NULL)) == Some(OwnTable { slot: state.open, table });
    if is_own { TableScope::Recipe } else { TableScope::Project }
}

/// Makes edits reach the whole project again, unless `shown` is still the table for which that was turned off.
pub(crate) fn follow_shown_table(ctx: &egui::Context, state: &State, shown: Option<usize>) {
    if shown.is_none_or(|table| scope(ctx, state, table) == TableScope::Project) {
        ctx.data_mut(|data| data.remove::<OwnTable>(Id::NULL));
    }
}

/// Draws the choice of whom edits are for, and what the recipe overrides.
pub(super) fn header_ui(ui: &mut Ui, state: &State, index: usize, overrides: &Overrides, actions: &mut Vec<Action>) {
    let (name, users) = (&state.slot().name, state.project.users_of(&state.slot().recipe.tables()[index].schema));
    let now = scope(ui.ctx(), state, index);
    if users.len() == 1 && overrides.count() == 0 && now == TableScope::Project {
        return;
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.weak("Edit for");
        let names: Vec<&str> = users.iter().map(|&user| &*state.project.slots[user].name).collect();
        let help = format!("An edit reaches {}, except where one of them overrides it.", names.join(", "));
        if ui.selectable_label(now == TableScope::Project, "Every recipe").on_hover_text(help).clicked() {
            ui.data_mut(|data| data.remove::<OwnTable>(Id::NULL));
        }
        let only = ui
            .selectable_label(now == TableScope::Recipe, format!("Only {name:.24}"))
            .accessible_name("Only this recipe");
        if only.on_hover_text("An edit overrides the project's table in this recipe.").clicked() {
            ui.data_mut(|data| data.insert_temp(Id::NULL, OwnTable { slot: state.open, table: index }));
        }
        if overrides.count() == 0 {
            return;
        }
        ui.add_space(8.0);
        ui.colored_label(theme::colours(ui.ctx()).marker, widgets::counted(overrides.count(), "override"));
        let share = ui.add(Button::new("Share").small()).accessible_name("Share the overrides");
        if share.on_hover_text("Makes this recipe's table the project's.").clicked() {
            actions.push(SharingEdit::ShareAll(index).into());
        }
        let revert = ui.add(Button::new("Revert").small()).accessible_name("Revert the overrides");
        if revert.on_hover_text("Gives this recipe the project's table again, without its own rows.").clicked() {
            actions.push(SharingEdit::RevertAll(index).into());
        }
    });
}

/// Lists the project's rows that the recipe leaves out, each as a button that takes it back.
pub(super) fn left_out_ui(ui: &mut Ui, index: usize, overrides: &Overrides, actions: &mut Vec<Action>) {
    if overrides.left_out.is_empty() {
        return;
    }
    ui.horizontal(|ui| {
        ui.add(Label::new(theme::note("Left out of this recipe:").color(theme::colours(ui.ctx()).marker)));
        for row in &overrides.left_out {
            if ui
                .add(Button::new(row).small())
                .accessible_name(format!("Take back {row}"))
                .on_hover_text("Takes it back.")
                .clicked()
            {
                actions.push(SharingEdit::RestoreRow { index, row: row.clone() }.into());
            }
        }
    });
}

/// Marks an overridden field, with a button that gives it the project's value again.
pub(super) fn field_mark_ui(
    ui: &mut Ui,
    shared: &Table,
    index: usize,
    row: &str,
    field: RowField,
) -> Option<SharingEdit> {
    let (theirs, schema) = (shared.row(row)?, &shared.schema);
    let (label, value) = match field {
        RowField::Cell(column) => (
            &*schema.columns[column].label,
            schema.columns[column].write_range(theirs.cells[column]).replace("..", " to "),
        ),
        RowField::Text(column) => (schema.texts[column].label, format!("\"{}\"", theirs.texts[column])),
        RowField::Properties => ("Properties", "others".to_owned()),
    };
    let button = widgets::icon_ui(
        ui,
        Symbol::Undo,
        theme::colours(ui.ctx()).marker,
        &format!("Revert {label} of {row}"),
        egui::Sense::CLICK,
    );
    let is_clicked = button
        .on_hover_text(format!("This recipe overrides it. The project has {value}. Click to use that."))
        .clicked();
    is_clicked.then(|| SharingEdit::RevertField { index, row: row.to_owned(), field })
}

/// Marks a row that only this recipe has, with a button that gives it to the project.
pub(super) fn own_row_ui(ui: &mut Ui, index: usize, row: &str) -> Option<SharingEdit> {
    let button = Button::new(theme::note("own").color(theme::colours(ui.ctx()).marker)).small();
    let button = ui.add(button).accessible_name(format!("Share {row}"));
    let is_clicked = button.on_hover_text("Only this recipe has the row. Click to give it to every recipe.").clicked();
    is_clicked.then(|| SharingEdit::ShareRow { index, row: row.to_owned() })
}
