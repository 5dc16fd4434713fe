//! The line under a panel that says what its work has asked of the program, and what is left of its budget.

use std::time::Duration;

use egui::{Id, Label, Ui};
use levelwright_core::rounded;
use levelwright_external::Program;
use levelwright_tools::explore::budget::{budget_text, parse_budget, shortfalls};
use levelwright_tools::external;

use super::Obstacle;
use crate::model::{Action, Command, FrameContext, Page, Phase, Tab, Work, budget};
use crate::ui::notices::Notices;
use crate::ui::{fields, theme, widgets};

pub(crate) const STRIP_HEIGHT: f32 = 24.0;

/// A program that has owed an answer for this long is said to be waited for.
const LONG_SILENCE: Duration = Duration::from_secs(3);
const REFRESH: Duration = Duration::from_millis(500);

/// What the designer asks of the panel's work.
pub(crate) enum StripRequest {
    Stop,
    GoOn,
}

/// `has_own_stop` says that the panel offers to stop its work itself.
pub(crate) fn strip_ui(
    ui: &mut Ui,
    context: &FrameContext,
    program: &Program,
    work: Option<Work>,
    has_own_stop: bool,
    actions: &mut Vec<Action>,
) -> Option<StripRequest> {
    widgets::from_right_ui(ui, |ui| {
        budget_ui(ui);
        let obstacle = Obstacle::of(program);
        let request = match (&obstacle, &work) {
            (Some(_), _) if context.page == Page::Workbench && context.tab == Tab::Program => None,
            (Some(Obstacle::Edited), _) => {
                super::restart_ui(ui, actions);
                None
            }
            (Some(_), _) => {
                if ui.button("Show").clicked() {
                    actions.extend([Command::Page(Page::Workbench), Command::Show(Tab::Program)].map(Action::from));
                }
                None
            }
            (None, Some(work)) => request_ui(ui, program, work, has_own_stop),
            (None, None) => None,
        };
        widgets::from_left_ui(ui, |ui| state_ui(ui, program, obstacle, work));
        request
    })
}

fn request_ui(ui: &mut Ui, program: &Program, work: &Work, has_own_stop: bool) -> Option<StripRequest> {
    let has_more = work.phase == Phase::Stopped || work.token.spending().is_cut_short && program.is_repeatable;
    if work.is_running() {
        (!has_own_stop && ui.button("Stop").clicked()).then_some(StripRequest::Stop)
    } else if work.token.gave_up().is_some() {
        ui.button("Try again").clicked().then_some(StripRequest::GoOn)
    } else {
        let help = "Spends another budget. The answers so far come from the cache.";
        (has_more && ui.button("Go on").on_hover_text(help).clicked()).then_some(StripRequest::GoOn)
    }
}

fn state_ui(ui: &mut Ui, program: &Program, obstacle: Option<Obstacle>, work: Option<Work>) {
    let (colours, gave_up) = (theme::colours(ui.ctx()), work.as_ref().and_then(|work| work.token.gave_up()));
    let (text, colour, details) = match (obstacle, gave_up, work) {
        (Some(obstacle), ..) => (format!("{}.", obstacle.headline()), colours.marker, None),
        (_, Some(reason), _) => {
            (widgets::sentence(&reason.lines().next().unwrap_or_default()), colours.error, Some(reason))
        }
        (.., Some(work)) => {
            let details = Some(shortfalls(&work.token.spending()).join("\n\n")).filter(|details| !details.is_empty());
            let waiting = waiting_text(ui, program).filter(|_| work.is_running());
            let colour = if details.is_some() || waiting.is_some() { colours.marker } else { colours.weak };
            (waiting.into_iter().chain([progress_text(ui, &work)]).collect::<Vec<_>>().join(" "), colour, details)
        }
        (None, None, None) => {
            (format!("This panel has asked {} nothing yet.", program.description.name), colours.weak, None)
        }
    };
    let label = ui.add(Label::new(theme::note(text).color(colour)).truncate().show_tooltip_when_elided(false));
    details.into_iter().fold(label, |label, details| label.on_hover_text(widgets::sentence(&details)));
}

/// Says how long the program has kept a request waiting, if that is long.
pub(crate) fn waiting_text(ui: &Ui, program: &Program) -> Option<String> {
    let silence = external::status(program).silence.filter(|&silence| silence >= LONG_SILENCE)?;
    ui.ctx().request_repaint_after(REFRESH);
    let (name, limit) = (&program.description.name, rounded(program.timeout.as_secs_f64()));
    Some(format!("Waiting for {name}: {} s of the {limit} s that it may take.", silence.as_secs()))
}

pub(crate) fn progress_text(ui: &Ui, work: &Work) -> String {
    let spending = work.token.spending();
    let mut text = match (spending.plays, spending.cached) {
        (asked, 0) => widgets::counted(asked, "request"),
        (0, cached) => format!("{} from the cache", widgets::counted(cached, "answer")),
        (asked, cached) => {
            format!("{}, {} more from the cache", widgets::counted(asked, "request"), widgets::thousands(cached))
        }
    };
    if spending.failed > 0 {
        text += &format!(", {} failed", widgets::thousands(spending.failed));
    }
    match (work.phase, work.token.left()) {
        (Phase::Running, Some(left)) => {
            ui.ctx().request_repaint_after(REFRESH);
            format!("{text}. {} of the budget left.", budget_text(left))
        }
        (Phase::Stopped, _) => format!("{text}. It was stopped, so this rests on less than usual."),
        _ if spending.is_cut_short => format!("{text}. The budget ran out, so this rests on less than usual."),
        _ => text + ".",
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
