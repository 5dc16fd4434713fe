//! Choosing among the project's recipes, and starting one from a preset.

use egui::{Button, ComboBox, Id, Label, Popup, PopupCloseBehavior, Ui};
use levelwright_runtime::Kind;
use levelwright_tools::project::presets_of;

use crate::model::{Action, Command, Edit, FrameContext};
use crate::ui::{Symbol, fields, theme, widgets};

pub(crate) fn recipe_choice_ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        widgets::caption_ui(ui, "Recipe", 44.0);
        recipes_ui(ui, context, actions);
        let more = widgets::icon_button_ui(ui, Symbol::More, "Rename, copy or delete this recipe");
        Popup::menu(&more)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| manage_ui(ui, context, actions));
    });
}

pub(super) fn ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    recipe_choice_ui(ui, context, actions);
    ui.horizontal(|ui| {
        if context.recipe().kind() == Kind::External {
            return Command::Connect.control_ui(
                ui,
                context,
                actions,
                widgets::button(ui, Symbol::Add, "Connect another"),
            );
        }
        widgets::caption_ui(ui, "Preset", 44.0);
        presets_ui(ui, context, actions);
    });
    if !context.recipe().about.is_empty() {
        ui.add(Label::new(theme::note(&context.recipe().about)).wrap());
    }
}

fn recipes_ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    let state = &context.document.now;
    let combo = ComboBox::from_id_salt("recipes")
        .width(ui.available_width() - 28.0)
        .truncate()
        .selected_text(&state.slot().name);
    let list = |ui: &mut Ui| {
        for (index, slot) in state.project.slots.iter().enumerate() {
            if slot.recipe.kind() == context.recipe().kind()
                && ui.selectable_label(index == state.open, &slot.name).clicked()
            {
                actions.push(Action::OpenRecipe(index));
            }
        }
    };
    combo.show_ui(ui, list).response.accessible_name("Choose a recipe").on_hover_text("The recipes in this project");
}

fn manage_ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    let (state, slot) = (&context.document.now, context.document.now.slot());
    if let Some(name) = fields::text_field_ui(ui, Id::unique("recipe name"), &slot.name, 200.0, "Recipe name") {
        actions.push(Edit::RenameRecipe(name).into());
    }
    let items = [
        (
            Symbol::Copy,
            "Copy this recipe",
            true,
            Edit::AddRecipe { name: slot.name.clone(), recipe: slot.recipe.clone() }.into(),
        ),
        (Symbol::Export, "Export this recipe…", true, Command::ExportRecipe.into()),
        (Symbol::Delete, "Delete this recipe", state.project.slots.len() > 1, Edit::RemoveRecipe.into()),
    ];
    for (symbol, label, is_enabled, action) in items {
        if ui.add_enabled(is_enabled, widgets::button(ui, symbol, label)).clicked() {
            actions.push(action);
            ui.close();
        }
    }
}

fn presets_ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    let recipe = context.recipe();
    let short = |name: &'static str| name.split_once('/').map_or("default", |(_, short)| short);
    // A recipe keeps the description of the preset that it started from, which identifies that preset.
    let origin = presets_of(recipe.kind()).find(|(_, preset)| preset.about == recipe.about);
    let shown = match origin {
        Some((name, preset)) if preset.settings().ranges == recipe.settings().ranges => short(name).to_owned(),
        Some((name, _)) => format!("{}, edited", short(name)),
        None => "none".to_owned(),
    };
    let list = |ui: &mut Ui| {
        for (name, preset) in presets_of(recipe.kind()) {
            let mut text = egui::text::LayoutJob::default();
            theme::bold(short(name)).append_to(
                &mut text,
                ui.style(),
                egui::FontSelection::Default,
                egui::Align::Center,
            );
            theme::note(format!("\n{}", preset.about)).append_to(
                &mut text,
                ui.style(),
                egui::FontSelection::Default,
                egui::Align::Center,
            );
            let is_origin = origin.is_some_and(|(origin, _)| origin == name);
            if ui.add(Button::selectable(is_origin, text)).accessible_name(name).clicked() {
                actions.push(Command::UsePreset(name).into());
            }
        }
    };
    let combo = ComboBox::from_id_salt("presets").width(ui.available_width()).selected_text(shown);
    combo.show_ui(ui, list).response.accessible_name("Choose a preset").on_hover_text(
        "Replaces this recipe's ranges and locks. Your own tables, pins, pieces, curves, grammar and jump stay.",
    );
}
