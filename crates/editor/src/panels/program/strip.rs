//! The line under a panel that says what its work has asked of the program, and what is left of its budget.

use std::time::Duration;

use egui::{Id, Label, Ui};
use levelwright_core::Spending;
use levelwright_external::Program;
use levelwright_tools::explore::budget::{budget_text, parse_budget, shortfalls};

use super::Obstacle;
use crate::model::{Action, Command, FrameContext, Tab, Work, budget};
use crate::ui::notices::Notices;
use crate::ui::{fields, theme, widgets};

pub(crate) const STRIP_HEIGHT: f32 = 24.0;

/// Returns whether the designer asked the panel's work to go on.
pub(crate) fn strip_ui(
    ui: &mut Ui,
    context: &FrameContext,
    program: &Program,
    work: Option<Work>,
    can_go_on: bool,
    actions: &mut Vec<Action>,
) -> bool {
    widgets::from_right_ui(ui, |ui| {
        budget_ui(ui);
        let (colours, spending) = (theme::colours(ui.ctx()), work.as_ref().map(|work| work.token.spending()));
        let has_ended = work.as_ref().is_some_and(|work| !work.is_running);
        let (obstacle, gave_up) = (Obstacle::of(program), work.as_ref().and_then(|work| work.token.gave_up()));
        let goes_on = match &spending {
            _ if matches!(obstacle, Some(Obstacle::Edited)) && context.tab != Tab::Program => {
                super::restart_ui(ui, actions);
                false
            }
            _ if obstacle.is_some() => {
                if context.tab != Tab::Program {
                    Command::Show(Tab::Program).control_ui(ui, context, actions, egui::Button::new("Show"));
                }
                false
            }
            _ if gave_up.is_some() && has_ended && can_go_on => ui.button("Try again").clicked(),
            Some(Spending { is_cut_short: true, .. }) if has_ended && can_go_on && program.is_repeatable => ui
                .button("Go on")
                .on_hover_text("Spends another budget. The answers so far come from the cache.")
                .clicked(),
            _ => false,
        };
        widgets::from_left_ui(ui, |ui| {
            let (text, colour, details) = match (obstacle, gave_up, work.zip(spending)) {
                (Some(obstacle), ..) => (format!("{}.", obstacle.headline()), colours.marker, None),
                (_, Some(reason), _) => {
                    (widgets::sentence(&reason.lines().next().unwrap_or_default()), colours.error, Some(reason))
                }
                (.., Some((work, spending))) => {
                    let details = Some(shortfalls(&spending).join("\n\n")).filter(|details| !details.is_empty());
                    (
                        progress_text(ui, &work, &spending),
                        if details.is_some() { colours.marker } else { colours.weak },
                        details,
                    )
                }
                (None, None, None) => {
                    (format!("This panel has asked {} nothing yet.", program.description.name), colours.weak, None)
                }
            };
            let label = ui.add(Label::new(theme::note(text).color(colour)).truncate().show_tooltip_when_elided(false));
            details.into_iter().fold(label, |label, details| label.on_hover_text(widgets::sentence(&details)));
        });
        goes_on
    })
}

fn progress_text(ui: &Ui, work: &Work, spending: &Spending) -> String {
    let mut text = widgets::counted(spending.plays, "request");
    if spending.cached > 0 {
        text += &format!(", {} more from the cache", widgets::thousands(spending.cached));
    }
    if spending.failed > 0 {
        text += &format!(", {} failed", widgets::thousands(spending.failed));
    }
    match work.token.left().filter(|_| work.is_running) {
        Some(left) => {
            ui.ctx().request_repaint_after(Duration::from_millis(500));
            format!("{text}. {} of the budget left.", budget_text(left))
        }
        None if spending.is_cut_short => format!("{text}. The budget ran out, so this rests on less than usual."),
        None => text + ".",
    }
}

fn budget_ui(ui: &mut Ui) {
    let shown = budget_text(budget::chosen(ui.ctx()));
    if let Some(typed) = fields::text_field_ui(ui, Id::unique("budget field"), &shown, 76.0, "Budget of each panel") {
        match parse_budget(&typed) {
            Ok(typed) => budget::choose(ui.ctx(), typed),
            Err(problem) => Notices::refuse_typing(ui.ctx(), problem.to_string()),
        }
    }
    let help = "What each panel may spend on the program at a time: a time such as 90s or 10m, or a number of plays.";
    ui.label(theme::note("Budget")).on_hover_text(help);
}
