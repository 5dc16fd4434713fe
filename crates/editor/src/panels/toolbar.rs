//! The row above the canvas.

use levelwright_external::Program;

use egui::{DragValue, Ui};
use levelwright_tools::project::Preview;

use crate::model::{Action, Command, Edit, FrameContext, Overlay};
use crate::ui::{Symbol, theme, widgets, worded};

pub(crate) fn ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    // A program that only plays our levels has none of its own to reroll or keep.
    let description = context.recipe().own::<Program>().map(|program| &program.description);
    if description.is_ok_and(|description| !description.plays.is_empty())
        && context.recipe().schema().metrics.is_empty()
    {
        ui.weak("A simulator");
        return;
    }
    ui.horizontal_wrapped(|ui| {
        Command::Reroll.control_ui(ui, context, actions, widgets::primary_button(ui, Some(Symbol::Dice), "Reroll"));
        seed_ui(ui, context, actions);
        let keep = match context.kept_as() {
            Some(_) => widgets::button(ui, Symbol::Kept, "Kept"),
            None if context.kept_original().is_some() => widgets::button(ui, Symbol::Keep, "Update"),
            None => widgets::button(ui, Symbol::Keep, "Keep"),
        };
        Command::Keep.control_ui(ui, context, actions, keep);
        if context.is_playable() {
            Command::Play.control_ui(ui, context, actions, widgets::button(ui, Symbol::Play, "Play"));
        }
        Command::ExportLevel.control_ui(ui, context, actions, widgets::button(ui, Symbol::Export, "Export"));
        // Controls that have no room here are left out, since the View menu has them too.
        if !context.uses_camera || ui.available_size_before_wrap().x < ui.spacing().interact_size.y {
            return;
        }
        widgets::from_right_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let tint = theme::colours(ui.ctx()).text;
            Command::Fit.control_ui(ui, context, actions, |ui: &mut Ui| {
                widgets::tinted_icon_button_ui(ui, Symbol::Fit, tint, "Fit")
            });
            if Command::ToggleArt.is_enabled(context)
                && !context.tools_offered.is_empty()
                && widgets::button_width(ui, "Art") <= ui.available_width()
            {
                Command::ToggleArt.toggle_ui(ui, context, actions, "Art");
            }
            for &overlay in context
                .overlays_offered
                .iter()
                .rev()
                .filter(|&&overlay| overlay != Overlay::Legend && !overlay.is_heat_map())
            {
                if widgets::button_width(ui, overlay.label()) <= ui.available_width() {
                    Command::Toggle(overlay).toggle_ui(ui, context, actions, overlay.label());
                }
            }
        });
    });
}

fn seed_ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    let mut seed = context.screen.seed;
    let suffix = match context.document.now.slot().preview {
        _ if context.screen.level.as_ref().is_some_and(|level| level.is_edited) => ", edited",
        Preview::Held { tweaked: true, .. } => ", tweaked",
        _ => "",
    };
    let field = DragValue::new(&mut seed).speed(0.1).prefix("Seed ").suffix(suffix);
    ui.add(field.update_while_editing(false))
        .accessible_name("Seed")
        .on_hover_text(worded(ui, "Type or drag a seed to see the level that the recipe draws from it."));
    if seed != context.screen.seed {
        actions.push(Edit::ShowSeed(seed).into());
    }
}
