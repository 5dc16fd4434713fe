//! The Program panel: the open recipe's outside program, its log, and whatever keeps it from being asked.

mod dialog;
mod simulator;
mod strip;

use std::sync::Arc;
use std::time::Duration;

use egui::{Button, Frame, Label, RichText, ScrollArea, Ui};
use levelwright_core::Error;
use levelwright_external::{Description, Program};
use levelwright_runtime::Recipe;
use levelwright_tools::external::{self, command_line, working_folder};

pub(crate) use self::dialog::{ConnectDialog, ConnectOutcome};
pub(crate) use self::simulator::simulator_choice_ui;
pub(crate) use self::strip::{STRIP_HEIGHT, StripRequest, progress_text, strip_ui, waiting_text};
use crate::model::{Action, FrameContext, KindEdit, OnScreen, State};
use crate::ui::notices::Notices;
use crate::ui::{theme, widgets};

/// A running program may print at any time, so the open log is drawn again this often.
const LOG_REFRESH: Duration = Duration::from_millis(500);

#[derive(Clone, Debug)]
pub(crate) enum ProgramEdit {
    /// Replaces the open recipe's program, or its simulator, with a newly connected version of it.
    Reconnect(Box<Recipe>),
    TakeDescription(Arc<Description>),
    SetSimulator(Option<Box<Recipe>>),
}

impl KindEdit for ProgramEdit {
    fn apply(self, state: &mut State, _: &OnScreen) -> Result<(), Error> {
        let recipe = &mut state.slot_mut().recipe;
        match self {
            Self::Reconnect(connected) if recipe.simulator().is_some() => recipe.set_simulator(Some(*connected)),
            Self::Reconnect(connected) => {
                *recipe = *connected;
                Ok(())
            }
            Self::TakeDescription(description) => recipe.change_program(|program| program.description = description),
            Self::SetSimulator(simulator) => recipe.set_simulator(simulator.map(|simulator| *simulator)),
        }
    }
}

/// What the designer has to decide before a program can be asked anything.
pub(crate) enum Obstacle {
    NoCommand,
    NotAllowed,
    /// The running program describes itself otherwise than the recipe does.
    Changed(Arc<Description>),
    /// The running program is older than its code.
    Edited,
}

impl Obstacle {
    pub fn of(program: &Program) -> Option<Self> {
        let status = external::status(program);
        match status.description {
            _ if program.command.is_empty() => Some(Self::NoCommand),
            _ if status.is_edited => Some(Self::Edited),
            Some(live) => (live != program.description).then_some(Self::Changed(live)),
            None => (!external::is_allowed(program)).then_some(Self::NotAllowed),
        }
    }

    fn headline(&self) -> &'static str {
        match self {
            Self::NoCommand => "This recipe has no program yet",
            Self::NotAllowed => "This recipe wants to run a program",
            Self::Changed(_) => "The program has changed",
            Self::Edited => "The program's code was edited, and these answers are from before",
        }
    }

    /// Explains the obstacle, and offers the way past it.
    pub fn ui(&self, ui: &mut Ui, program: &Program, actions: &mut Vec<Action>) {
        ui.label(theme::bold(self.headline()));
        match self {
            Self::NoCommand => actions
                .extend(ui.add(widgets::primary_button(ui, None, "Connect…")).clicked().then_some(Action::Reconnect)),
            Self::Edited => {
                ui.add(Label::new("Raise its version too, so that the kept levels become stale.").wrap());
                restart_ui(ui, actions);
            }
            Self::NotAllowed => {
                launch_ui(ui, program);
                ui.add(Label::new("It can do whatever you can on this computer, so allow it only if you trust where the recipe came from.").wrap());
                if ui
                    .button("Allow and run")
                    .on_hover_text("The yes is remembered for this command in this folder.")
                    .clicked()
                {
                    match external::remember_consent(program) {
                        Ok(()) => actions.push(Action::AskAgain),
                        Err(error) => Notices::report_failure(ui.ctx(), error.to_string()),
                    }
                }
            }
            Self::Changed(live) => {
                let help = "Your ranges, locks and table edits stay wherever they still fit. A new version makes kept levels stale.";
                if ui.add(widgets::primary_button(ui, None, "Take the new description")).on_hover_text(help).clicked() {
                    actions.push(ProgramEdit::TakeDescription(live.clone()).into());
                }
                program.description.differences(live).iter().for_each(|line| drop(ui.add(Label::new(line).wrap())));
            }
        }
    }
}

fn restart_ui(ui: &mut Ui, actions: &mut Vec<Action>) {
    actions.extend(ui.add(widgets::primary_button(ui, None, "Run the new code")).clicked().then_some(Action::Restart));
}

/// Shows the whole command, since a person judges it by this.
fn launch_ui(ui: &mut Ui, program: &Program) {
    ui.add(Label::new(RichText::new(command_line(&program.command)).monospace()).wrap().selectable(true));
    ui.add(Label::new(theme::note(format!("in {}", working_folder(program).display()))).wrap().selectable(true));
}

pub(crate) fn ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    let Some(program) = context.recipe().program() else { return };
    widgets::side_column("program", (0.38 * ui.available_width()).min(380.0)).show(ui, |ui| {
        ScrollArea::vertical().id_salt("program").auto_shrink(false).show(ui, |ui| match Obstacle::of(program) {
            Some(obstacle) => obstacle.ui(ui, program, actions),
            None => details_ui(ui, context, program),
        });
    });
    log_ui(ui, program);
}

fn details_ui(ui: &mut Ui, context: &FrameContext, program: &Program) {
    let description = &program.description;
    let failure = context.failure.map(Error::to_string).or_else(|| {
        let mut works = [context.tester.work(), context.sampler.work()].into_iter().flatten();
        works.find_map(|work| work.token.spending().first_failure)
    });
    ui.label(theme::bold(description.title()));
    ui.add(Label::new(widgets::sentence(&description.summary()) + ".").wrap());
    launch_ui(ui, program);
    ui.label(theme::note(match external::status(program).processes {
        0 => "It is not running, and starts when it is needed.".to_owned(),
        1 => "One process is running.".to_owned(),
        count => format!("{count} processes are running."),
    }));
    if !program.is_repeatable {
        let text = "It does not repeat its answers, so nothing is cached or paired.";
        ui.add(Label::new(RichText::new(text).color(ui.visuals().warn_fg_color)).wrap());
    }
    if let Some(failure) = failure {
        // The log stands beside this, so its end is not repeated.
        let repeat = failure.rfind("\nTo repeat it").map_or("", |start| &failure[start..]);
        let failure = format!("{}{repeat}", failure.lines().next().unwrap_or_default());
        ui.add(
            Label::new(RichText::new(widgets::sentence(&failure)).color(ui.visuals().error_fg_color))
                .wrap()
                .selectable(true),
        );
    }
}

fn log_ui(ui: &mut Ui, program: &Program) {
    if external::status(program).processes > 0 {
        ui.ctx().request_repaint_after(LOG_REFRESH);
    }
    let lines = external::log(program);
    Frame::new().fill(theme::colours(ui.ctx()).sunken).corner_radius(5).inner_margin(6).show(ui, |ui| {
        ui.set_min_size(ui.available_size());
        if lines.is_empty() {
            return widgets::hint_ui(
                ui,
                "The log is empty. Whatever the program prints beside its answers shows here.",
            );
        }
        let text = Label::new(RichText::new(lines.join("\n")).monospace()).wrap().selectable(true);
        ScrollArea::vertical().id_salt("log").auto_shrink(false).stick_to_bottom(true).show(ui, |ui| ui.add(text));
    });
}

/// Draws the panel's buttons in the tab row, from right to left.
pub(crate) fn status_ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    let Some(program) = context.recipe().program() else { return };
    actions.extend(
        ui.button("Command…")
            .on_hover_text("Changes the command, its folder or its time to answer.")
            .clicked()
            .then_some(Action::Reconnect),
    );
    let restart = ui.add_enabled(external::is_allowed(program), Button::new("Restart"));
    if restart
        .on_hover_text("Starts the program again and forgets its cached answers, as after you have changed its code.")
        .clicked()
    {
        actions.push(Action::Restart);
    }
    if ui.button("Clear log").clicked() {
        external::clear_log(program);
    }
    if ui.button("Copy log").clicked() {
        ui.ctx().copy_text(external::log(program).join("\n"));
    }
}
