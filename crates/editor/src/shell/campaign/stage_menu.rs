//! A stage's menu: where its levels and guns come from, and moving or deleting it.

use egui::containers::menu::{MenuConfig, SubMenuButton};
use egui::{Button, PopupCloseBehavior, ScrollArea, Ui};
use levelwright_runtime::{Kind, Level, Plan, StagePlan, StageSource};

use crate::model::State;
use crate::ui::theme;

/// Names where a stage's levels come from.
pub(super) fn source_name(state: &State, stage: &StagePlan) -> String {
    match &stage.source {
        StageSource::Own => state.slot().name.clone(),
        StageSource::Recipe(name) => name.clone(),
        StageSource::Kept(id) => {
            state.project.kept.get(*id).map_or("a deleted level".to_owned(), |level| level.name.clone())
        }
    }
}

/// `has_guns` says that the stage is one of dungeons.
pub(super) fn ui(ui: &mut Ui, state: &State, plan: &mut Plan, index: usize, has_guns: bool) {
    let (count, stage) = (plan.stages.len(), &mut plan.stages[index]);
    let is_open = stage.locked.is_none();
    ui.add_enabled_ui(is_open, |ui| {
        ui.menu_button("Draw from", |ui| recipes_ui(ui, state, stage));
        ui.menu_button("Use a kept level", |ui| {
            // The levels of the campaign's own kind come first.
            let mut levels: Vec<&Level> = state.project.kept.levels().iter().map(|level| &**level).collect();
            levels.retain(|level| level.kind != Kind::Gun || state.slot().recipe.kind() == Kind::Gun);
            levels.sort_by_key(|level| level.kind != state.slot().recipe.kind());
            if let Some(level) = kept_ui(ui, &levels, |level| stage.source == StageSource::Kept(level.id)) {
                stage.source = StageSource::Kept(level.id);
            }
        });
        if has_guns || !stage.guns.is_empty() {
            let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            SubMenuButton::new("Offer kept guns").config(stays_open).ui(ui, |ui| guns_ui(ui, state, stage));
        }
    });
    ui.separator();
    if ui.add_enabled(index > 0, Button::new("Move earlier")).clicked() {
        plan.move_stage(index, index - 1);
    }
    if ui.add_enabled(index + 1 < count, Button::new("Move later")).clicked() {
        plan.move_stage(index, index + 1);
    }
    if ui.add_enabled(is_open && count > 1, Button::new("Delete this stage")).clicked() {
        plan.remove_stage(index);
    }
}

fn recipes_ui(ui: &mut Ui, state: &State, stage: &mut StagePlan) {
    for (index, slot) in state.project.slots.iter().enumerate() {
        let source = if index == state.open { StageSource::Own } else { StageSource::Recipe(slot.name.clone()) };
        ui.selectable_value(&mut stage.source, source, &slot.name).accessible_name(format!("Draw from {}", slot.name));
    }
}

fn guns_ui(ui: &mut Ui, state: &State, stage: &mut StagePlan) {
    if ui.selectable_label(stage.guns.is_empty(), "None: draw three").clicked() {
        stage.guns.clear();
    }
    let guns: Vec<&Level> = state.project.kept.of_kind(Kind::Gun).map(|gun| &**gun).collect();
    match kept_ui(ui, &guns, |gun| stage.guns.contains(&gun.id)) {
        Some(gun) if stage.guns.contains(&gun.id) => stage.guns.retain(|&id| id != gun.id),
        Some(gun) if stage.guns.len() < Plan::MAX_OFFERS as usize => stage.guns.push(gun.id),
        _ => {}
    }
}

/// Lists kept levels, and returns the one that was clicked.
fn kept_ui<'a>(ui: &mut Ui, levels: &[&'a Level], is_chosen: impl Fn(&Level) -> bool) -> Option<&'a Level> {
    if levels.is_empty() {
        ui.label(theme::note("None is kept yet. Press K on a workbench."));
    }
    let (row, mut clicked) = (ui.spacing().interact_size.y, None);
    ScrollArea::vertical().max_height(320.0).show_rows(ui, row, levels.len(), |ui, rows| {
        for &level in &levels[rows] {
            let item =
                ui.selectable_label(is_chosen(level), &level.name).accessible_name(format!("Use {}", level.name));
            clicked = item.clicked().then_some(level).or(clicked);
        }
    });
    clicked
}
