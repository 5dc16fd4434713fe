//! A rebalancing in the background, and its proposal, which the designer accepts or discards.

use std::sync::Arc;

use egui::{Grid, Label, Role, ScrollArea, Ui, WidgetInfo};
use levelwright_core::{Cancel, Error, Range};
use levelwright_runtime::Recipe;
use levelwright_tools::balance::{CellChange, RebalanceRequest, Rebalanced, Stage, rebalance};
use levelwright_tools::explore::tune::Goal;
use levelwright_tools::project::RecipeSlot;

use super::rows;
use crate::model::{Action, Edit, State, Task, Work};
use crate::ui::{theme, widgets};

pub(super) struct Rebalancing {
    /// The work goes on while another recipe is open, and is dropped when its own recipe or goal changes.
    slot: String,
    slot_index: usize,
    token: Cancel,
    recipe: Recipe,
    goal: Arc<Goal>,
    table: String,
    request: RebalanceRequest,
    task: Option<Task<Update>>,
    stage: Stage,
    result: Option<Result<Rebalanced, Error>>,
}

enum Update {
    Stage(Stage),
    Done(Box<Result<Rebalanced, Error>>),
}

impl Rebalancing {
    pub fn uses_program(&self) -> bool {
        self.recipe.program().is_some()
    }

    pub fn start(ctx: &egui::Context, state: &State, table: &str, request: RebalanceRequest) -> Self {
        let slot = state.slot();
        let (recipe, asked) = (slot.recipe.clone(), request.clone());
        let task = Task::spawn(ctx, move |reporter| {
            let result = rebalance(&recipe, &asked, &reporter.cancel, |stage| reporter.send(Update::Stage(stage)));
            reporter.send(Update::Done(result.into()));
        });
        let (recipe, goal) = (slot.recipe.clone(), slot.goal.clone());
        Self {
            slot: slot.name.clone(),
            slot_index: state.open,
            token: task.token(),
            recipe,
            goal,
            table: table.to_owned(),
            request,
            task: Some(task),
            stage: Stage::Measuring,
            result: None,
        }
    }

    /// Starts the same search again. Its answers so far are cached, so the new budget goes into confirming it.
    pub fn go_on(&mut self, ctx: &egui::Context, state: &State) {
        *self = Self::start(ctx, state, &self.table, self.request.clone());
    }

    /// Polls the work, and returns whether it still applies.
    pub fn update(&mut self, state: &State) -> bool {
        for update in Task::poll(&mut self.task) {
            match update {
                Update::Stage(stage) => self.stage = stage,
                Update::Done(result) => self.result = Some(*result),
            }
        }
        let Some((index, slot)) = state.find_again(&self.slot, self.slot_index) else { return false };
        (self.slot, self.slot_index) = (slot.name.clone(), index);
        // A director that the editor retrains by itself meanwhile is no change of the designer's.
        if let Some(change) =
            state.automatic_change.as_ref().filter(|change| change.before == self.recipe && change.after == slot.recipe)
        {
            self.recipe = change.after.clone();
        }
        self.recipe == slot.recipe && self.goal == slot.goal && (self.is_running() || self.result.is_some())
    }

    pub fn is_running(&self) -> bool {
        self.task.is_some()
    }

    pub fn work(&self, slot: &RecipeSlot) -> Option<Work> {
        (self.slot == slot.name).then(|| Work::new(self.token.clone(), self.is_running()))
    }

    pub fn is_for(&self, slot: &RecipeSlot, table: &str) -> bool {
        self.slot == slot.name && self.table == table
    }

    pub fn proposal(&self, slot: &RecipeSlot) -> Option<&Recipe> {
        let rebalanced = self.result.as_ref()?.as_ref().ok()?;
        (self.slot == slot.name && !rebalanced.changes.is_empty()).then_some(&rebalanced.recipe)
    }

    /// Returns whether the designer accepted or discarded the result.
    pub fn ui(&self, ui: &mut Ui, actions: &mut Vec<Action>) -> bool {
        match &self.result {
            None => {
                ui.add_space(ui.available_height() / 3.0);
                ui.add(widgets::bar(ui, self.stage.done())).accessible_name("Rebalancing so far");
                ui.weak(self.stage.label());
                false
            }
            Some(Err(error)) => {
                ui.colored_label(ui.visuals().error_fg_color, widgets::sentence(&error.labelled()));
                ui.button("Back").clicked()
            }
            Some(Ok(rebalanced)) => {
                let column = widgets::side_column("proposed cells", (0.46 * ui.available_width()).min(460.0));
                let is_done = column.show(ui, |ui| changes_ui(ui, rebalanced, actions)).inner;
                rows::ui(ui, &rebalanced.after, Some(&rebalanced.before));
                is_done
            }
        }
    }
}

fn changes_ui(ui: &mut Ui, rebalanced: &Rebalanced, actions: &mut Vec<Action>) -> bool {
    let Rebalanced { recipe, changes, before, after, targets, cautions, .. } = rebalanced;
    let is_done = ui.horizontal(|ui| {
        let accept = match targets.iter().any(|target| target.is_lost()) {
            true => egui::Button::new("Accept anyway"),
            false => widgets::primary_button(ui, None, "Accept"),
        };
        let accepts = ui.add_enabled(!changes.is_empty(), accept).clicked();
        actions.extend(accepts.then(|| Edit::UseTuned(recipe.clone().into()).into()));
        let discards = ui.button("Discard").clicked();
        ui.label(theme::bold(if changes.is_empty() {
            "No cell changes".to_owned()
        } else {
            format!("{} to change", widgets::counted(changes.len(), "cell"))
        }));
        if !cautions.is_empty() {
            let count = format!("{} below", widgets::counted(cautions.len(), "warning"));
            ui.colored_label(ui.visuals().warn_fg_color, count).on_hover_text(cautions.join("\n\n"));
        }
        accepts || discards
    });

    ScrollArea::vertical().id_salt("proposed cells").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.add(Label::new(after.evenness_against(before)).wrap());

        Grid::new("proposed cells").spacing([12.0, 2.0]).striped(true).show(ui, |ui| {
            for &CellChange { cell, from, to } in changes {
                let (name, column) =
                    (&recipe.tables()[cell.table].rows[cell.row].name, recipe.tables().column_of(cell));
                let text = |range: Range| column.write_range(range).replace("..", " to ");
                ui.label(name);
                ui.weak(&column.label);
                ui.weak(format!("was {}", text(from)));
                let described = format!("Proposed {} of {name}: {}", column.label.to_lowercase(), text(to));
                ui.label(text(to)).widget_info(|| WidgetInfo::labeled(Role::Label, true, &described));
                ui.end_row();
            }
        });
        cautions.iter().for_each(|caution| drop(ui.colored_label(ui.visuals().warn_fg_color, caution)));
        targets
            .iter()
            .filter(|target| !target.is_lost())
            .for_each(|target| drop(ui.label(theme::note(target.sentence()))));
        ui.add(
            Label::new(theme::note(format!("Confirmed on seeds that the search never saw. {}", after.footing())))
                .wrap(),
        );
    });
    is_done.inner
}
