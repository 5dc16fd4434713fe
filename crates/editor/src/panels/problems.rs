//! The list of problems, and its summary in the bar at the bottom of the window.

use egui::{CollapsingHeader, Color32, Label, RichText, ScrollArea, Sense, Ui};

use super::program;
use crate::model::{Action, Command, FrameContext, Problem, Tab};
use crate::ui::{Symbol, theme, widgets};

fn colour_of(ui: &Ui, problem: &Problem) -> Color32 {
    let colours = theme::colours(ui.ctx());
    if problem.is_error { colours.error } else { colours.marker }
}

pub(super) fn ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    let problems = Problem::all(context);
    if problems.is_empty() {
        return widgets::hint_ui(ui, "Nothing is wrong here. The Pack page checks all that you have kept too.");
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (index, problem @ Problem { sentences, fix_location, .. }) in problems.iter().enumerate() {
            ui.horizontal_top(|ui| {
                ui.add(Symbol::Warning.image(ui.ctx(), 16.0).tint(colour_of(ui, problem)));
                ui.vertical(|ui| {
                    ui.set_width(ui.available_width() - 150.0);
                    ui.add(Label::new(&sentences[0]).wrap().selectable(true));
                    if sentences.len() > 1 {
                        let others =
                            CollapsingHeader::new(format!("{} more like it", sentences.len() - 1)).id_salt(index);
                        others.show(ui, |ui| {
                            sentences[1..].iter().for_each(|other| _ = ui.add(Label::new(other).wrap()))
                        });
                    }
                });
                actions.extend(
                    ui.button(fix_location.label(context.recipe())).clicked().then(|| fix_location.command().into()),
                );
            });
            ui.separator();
        }
    });
}

/// Fills the rest of the bar with the start of the list, or with what a slow program is doing.
pub(super) fn summary_ui(ui: &mut Ui, context: &FrameContext, problems: &[Problem], actions: &mut Vec<Action>) {
    if let Some(program) = context.recipe().program().filter(|_| context.screen.is_building) {
        ui.ctx().request_repaint_after_secs(0.5);
        if let Some(waiting) = program::waiting_text(ui, program) {
            ui.add(Label::new(format!("{waiting} Restart, in the Program panel, ends it now.")).truncate());
        }
    } else if let Some(first) = problems.first().filter(|_| context.tab != Tab::Problems) {
        let all = Vec::from_iter(problems.iter().map(|problem| problem.sentences[0].as_str())).join(" ");
        ui.add(Symbol::Warning.image(ui.ctx(), 15.0).tint(colour_of(ui, first)));
        let summary = Label::new(RichText::new(all).color(colour_of(ui, first))).truncate().sense(Sense::CLICK);
        actions.extend(ui.add(summary).clicked().then_some(Command::Show(Tab::Problems).into()));
    }
}

/// Outlines the canvas while the level on it is not the recipe's, or fails a check.
pub(crate) fn mark_canvas(ui: &Ui, canvas: egui::Rect, context: &FrameContext) {
    let colours = theme::colours(ui.ctx());
    let has_warnings = context.screen.level.as_ref().is_some_and(|level| !level.warnings().is_empty());
    if let Some(colour) = context.failure.map(|_| colours.error).or(has_warnings.then_some(colours.marker)) {
        ui.painter().rect_stroke(canvas, 0, egui::Stroke::new(2.0, colour), egui::StrokeKind::Inside);
    }
}
