//! The row above the canvas, and the banner that says what is wrong with the level on it.

use std::sync::Arc;

use egui::{DragValue, Label, Rect, Ui};
use levelwright_runtime::Level;
use levelwright_tools::project::Preview;

use super::command::Command;
use super::edit::Edit;
use super::scene::{Action, Scene};
use super::symbols::Symbol;
use super::views::Overlay;
use super::{theme, widgets};

pub(crate) fn ui(ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
    ui.horizontal_wrapped(|ui| {
        Command::Reroll.control_ui(ui, scene, actions, widgets::primary_button(ui, Some(Symbol::Dice), "Reroll"));
        seed_ui(ui, scene, actions);
        let keep = match scene.kept_as() {
            Some(_) => widgets::button(ui, Symbol::Kept, "Kept"),
            None if scene.kept_original().is_some() => widgets::button(ui, Symbol::Keep, "Update"),
            None => widgets::button(ui, Symbol::Keep, "Keep"),
        };
        Command::Keep.control_ui(ui, scene, actions, keep);
        if scene.recipe().schema().play.is_some() {
            Command::Play.control_ui(ui, scene, actions, widgets::button(ui, Symbol::Play, "Play"));
        }
        Command::ExportLevel.control_ui(ui, scene, actions, widgets::button(ui, Symbol::Export, "Export"));
        // What has no room here is in the View menu too.
        if !scene.uses_camera || ui.available_size_before_wrap().x < ui.spacing().interact_size.y {
            return;
        }
        widgets::from_right_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let tint = theme::colours(ui.ctx()).text;
            Command::Fit.control_ui(ui, scene, actions, |ui: &mut Ui| {
                widgets::tinted_icon_button_ui(ui, Symbol::Fit, tint, "Fit")
            });
            for &overlay in scene
                .overlays_offered
                .iter()
                .rev()
                .filter(|&&overlay| overlay != Overlay::Legend && !overlay.is_heat_map())
            {
                if widgets::button_width(ui, overlay.label()) <= ui.available_width() {
                    Command::Toggle(overlay).toggle_ui(ui, scene, actions, overlay.label());
                }
            }
        });
    });
}

fn seed_ui(ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
    let mut seed = scene.screen.seed;
    let suffix = match scene.document.now.bench().preview {
        _ if scene.screen.level.as_ref().is_some_and(|level| level.is_edited) => ", edited",
        Preview::Held { tweaked: true, .. } => ", tweaked",
        _ => "",
    };
    let field = DragValue::new(&mut seed).speed(0.1).prefix("Seed ").suffix(suffix);
    ui.add(field.update_while_editing(false))
        .accessible_name("Seed")
        .on_hover_text("Type or drag a seed to see the level that the recipe draws from it.");
    if seed != scene.screen.seed {
        actions.push(Edit::ShowSeed(seed).into());
    }
}

/// Drawn over the foot of the canvas, so that the level does not jump when it comes and goes.
pub(crate) fn banner_ui(ui: &mut Ui, canvas: Rect, scene: &Scene) {
    let colours = theme::colours(ui.ctx());
    let warnings = scene.screen.level.as_ref().map_or(&[][..], |level| level.warnings());
    let (colour, message) = match scene.failure.map(|error| widgets::sentence(&error.labelled())) {
        Some(cause) => {
            let stays = |level: &Arc<Level>| format!(" The last level stays on screen, from seed {}.", level.seed);
            (colours.error, format!("{cause}.{}", scene.screen.level.as_ref().map(stays).unwrap_or_default()))
        }
        None if warnings.is_empty() => return,
        None => (colours.marker, format!("This level fails a check: {}.", warnings.join("; "))),
    };
    let area =
        egui::Area::new(egui::Id::unique("banner")).order(egui::Order::Background).pivot(egui::Align2::LEFT_BOTTOM);
    area.fixed_pos(canvas.shrink(10.0).left_bottom()).show(ui.ctx(), |ui| {
        ui.set_max_width((canvas.width() - 180.0).max(200.0));
        theme::banner_frame(ui, colour).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.add(Symbol::Warning.image(ui.ctx(), 16.0).tint(colour));
                ui.add(Label::new(message).wrap().selectable(true));
            });
        });
    });
}
