//! The menus, the pages' tabs and the project's name.

use egui::{Button, Ui};
use levelwright_runtime::Kind;
use levelwright_tools::project::RecipeSlot;

use crate::model::{Action, Command, FrameContext, Page, command};
use crate::ui::{Symbol, theme, widgets};

pub(crate) fn ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.add(Symbol::Logo.image(ui.ctx(), 18.0).alt_text("Levelwright"));
        ui.add_space(4.0);
        for menu in command::menus(context) {
            let list = egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 50.0);
            ui.menu_button(menu.title, |ui| list.show(ui, |ui| menu_ui(ui, context, &menu.groups, actions)));
        }
        ui.add_space(24.0);
        if context.page == Page::Start {
            return;
        }
        pages_ui(ui, context, actions);
        widgets::from_right_ui(ui, |ui| {
            let tint = theme::colours(ui.ctx()).text;
            for (command, symbol) in
                [(Command::Palette, Symbol::Search), (Command::Redo, Symbol::Redo), (Command::Undo, Symbol::Undo)]
            {
                command.control_ui(ui, context, actions, |ui: &mut Ui| {
                    widgets::tinted_icon_button_ui(ui, symbol, tint, &command.label(context))
                });
            }
            ui.add_space(12.0);
            let unsaved = if context.document.has_unsaved_work() { " (unsaved)" } else { "" };
            let project = ui.label(format!("{}{unsaved}", context.document.name()));
            if let Some(path) = context.document.path() {
                project.on_hover_text(path.display().to_string());
            }
            ui.add_space(16.0);
            if context.is_file_busy {
                ui.spinner().accessible_name("Reading or writing files");
            }
        });
    });
}

/// Adds a tab for each page that the project uses, and a menu with the others.
fn pages_ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    let has = |test: &dyn Fn(&RecipeSlot) -> bool| context.document.now.project.slots.iter().any(test);
    let workbench =
        |&kind: &Kind| (Command::Workbench(kind), kind.info().label, has(&|slot| slot.recipe.kind() == kind));
    let page = |page, label, is_used| (Command::Page(page), label, is_used || context.page == page);
    let (used, others): (Vec<_>, Vec<_>) = (Kind::WITH_EXTERNAL.iter().map(workbench))
        .chain([
            page(Page::Director, "Director", has(&|slot| slot.recipe.director().is_some())),
            page(Page::Campaign, "Campaign", has(&RecipeSlot::has_campaign)),
            page(Page::Pack, "Pack", true),
        ])
        .partition(|&(_, _, is_used)| is_used);
    for (command, label, _) in used {
        command.control_ui(
            ui,
            context,
            actions,
            Button::selectable(command.is_on(ui.ctx(), context), theme::bold(label)),
        );
    }
    if !others.is_empty() {
        egui::Popup::menu(&widgets::icon_button_ui(ui, Symbol::Add, "Add a page")).show(|ui| {
            others
                .into_iter()
                .for_each(|(command, label, _)| command.control_ui(ui, context, actions, Button::new(label)));
        });
    }
}

fn menu_ui(ui: &mut Ui, context: &FrameContext, groups: &[Vec<Command>], actions: &mut Vec<Action>) {
    ui.set_min_width(230.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().button_padding.x = 8.0;
    for (index, group) in groups.iter().filter(|group| !group.is_empty()).enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in group {
            if ui.add_enabled(command.is_enabled(context), command.menu_item(ui.ctx(), context)).clicked() {
                actions.push(command.into());
            }
        }
    }
}
