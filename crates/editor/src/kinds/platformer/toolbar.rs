//! The toolbar over the canvas: the view mode, whether the level is beatable, and actions on the whole level.

use egui::{Label, Ui};
use levelwright_core::{Value, rounded};
use levelwright_platformer::CourseKind;

use super::{Mode, ViewState};
use crate::model::{Action, Edit};
use crate::ui::{Symbol, theme, widgets};

/// Shows the toolbar, and returns the id of the platform that was added, if any.
pub(super) fn ui(
    ui: &mut Ui,
    view: &ViewState,
    mode: &mut Mode,
    is_paused: &mut bool,
    actions: &mut Vec<Action>,
) -> Option<u32> {
    let mut added = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (option, label) in [(Mode::Solid, "3D"), (Mode::Top, "Top"), (Mode::Graph, "Graph")] {
            ui.selectable_value(mode, option, label);
        }
        *is_paused ^= widgets::play_ui(ui, !*is_paused, ["Let the platforms move", "Pause the platforms"]);
        widgets::from_right_ui(ui, |ui| {
            calibration_ui(ui, view, actions);
            let add = ui
                .add(widgets::button(ui, Symbol::Add, "Add"))
                .on_hover_text("Adds a platform beside the selected one. A double click adds one anywhere.");
            added = add.clicked().then(|| view.add(view.selected.unwrap_or(view.level.start), None, actions));
            if widgets::unpin_all_ui(ui, view.context.recipe().pins.count(), "platform") {
                actions.push(Edit::ClearPins.into());
            }
            widgets::from_left_ui(ui, |ui| verdict_ui(ui, view));
        });
    });
    added
}

fn calibration_ui(ui: &mut Ui, view: &ViewState, actions: &mut Vec<Action>) {
    let Ok(param) = view.context.recipe().schema().find_param("course") else { return };
    let is_on = view.context.screen.values[param] == Value::from(CourseKind::Calibration);
    let help = "Shows gaps at 50% to 125% of this jump's reach. Export them and try them in your engine. With no coyote time and a narrow character, 100% is the last that works.";
    if ui.add(egui::Button::new("Calibrate").selected(is_on)).on_hover_text(help).clicked() {
        let course = if is_on { CourseKind::Generated } else { CourseKind::Calibration };
        actions.push(Edit::Try { param, value: course.into() }.into());
    }
}

fn verdict_ui(ui: &mut Ui, view: &ViewState) {
    let (level, colours) = (view.level, theme::colours(ui.ctx()));
    let has_warnings = view.context.screen.level.as_ref().is_some_and(|level| !level.warnings.is_empty());
    let (verdict, colour) = match level.route.is_empty() {
        true => ("Not beatable", colours.error),
        false if has_warnings => ("Beatable, with faults", colours.marker),
        false => ("Beatable", theme::colour(colours.content.start)),
    };
    ui.add_space(6.0);
    ui.label(theme::bold(verdict).color(colour));
    let (character, broken) = (level.character, view.analysis.broken.len());
    let facts = match broken {
        0 => format!(
            "The jump is {} m high and {} m long",
            rounded(character.greatest_rise()),
            rounded(character.level_reach())
        ),
        _ => format!("{} broke since it was kept", widgets::counted(broken, "link")),
    };
    ui.add_space(3.0);
    ui.add(Label::new(theme::note(facts)).truncate());
}
