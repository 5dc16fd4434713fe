//! The Tune panel: the targets, and the tuner's result, which the designer accepts or discards.

mod kept;
mod result;
mod targets;

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Button, Ui};
use levelwright_core::{Cancel, Error};
use levelwright_runtime::{Level, Recipe};
use levelwright_tools::explore::tune::{Goal, Progress, Request, tune, tune_kept};
use levelwright_tools::project::KeptLevels;
use levelwright_tools::report::check_command;

use self::kept::KeptOffers;
use self::result::Offers;
pub(crate) use self::targets::with_target;
use crate::model::{Action, Edit, FrameContext, Reporter, State, Task, Thumbnails, Work};
use crate::ui::{Notices, Symbol, widgets, worded};

#[derive(Default)]
pub(crate) struct TunePanel {
    /// Each recipe's run, by the index of its slot. It goes on while another recipe is open.
    runs: HashMap<usize, Run>,
}

struct Run {
    slot: String,
    token: Cancel,
    /// The run is dropped when the recipe or the goal changes, or the kept levels if it tunes those.
    recipe: Recipe,
    goal: Arc<Goal>,
    kept: Option<KeptLevels>,
    task: Option<Task<Update>>,
    progress: Progress,
    result: Option<Result<Outcome, Error>>,
}

enum Outcome {
    Recipe(Box<Offers>),
    Kept(KeptOffers),
}

enum Update {
    Progress(Progress),
    Done(Result<Outcome, Error>),
}

impl TunePanel {
    pub fn update(&mut self, state: &State) {
        let follow = |(index, mut run): (usize, Run)| {
            for update in Task::poll(&mut run.task) {
                match update {
                    Update::Progress(progress) => run.progress = progress,
                    Update::Done(result) => run.result = Some(result),
                }
            }
            let (index, slot) = state.find_again(&run.slot, index)?;
            run.slot.clone_from(&slot.name);
            let applies = run.recipe == slot.recipe
                && run.goal == slot.goal
                && run.kept.as_ref().is_none_or(|kept| *kept == state.project.kept);
            applies.then_some((index, run))
        };
        self.runs = self.runs.drain().filter_map(follow).collect();
    }

    /// Drops the runs that an outside program answered, since it may answer otherwise after a restart.
    pub fn forget_programs(&mut self) {
        self.runs.retain(|_, run| run.recipe.program().is_none());
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.runs.values().any(|run| run.task.is_some())
    }

    pub fn work(&self, state: &State) -> Option<Work> {
        self.runs.get(&state.open).map(|run| Work::new(run.token.clone(), run.task.is_some()))
    }

    /// Tunes the open recipe, or its kept levels, once more. A program's cached answers take that up where it ended.
    pub fn go_on(&mut self, ctx: &egui::Context, state: &State) {
        let is_of_kept = self.runs.get(&state.open).is_some_and(|run| run.kept.is_some());
        self.start(ctx, state, is_of_kept.then(|| own_levels(state).cloned().collect()));
    }

    /// Starts tuning the open recipe, or else the kept `levels` of it.
    fn start(&mut self, ctx: &egui::Context, state: &State, levels: Option<Vec<Arc<Level>>>) {
        let (recipe, goal) = (state.slot().recipe.clone(), state.slot().goal.clone());
        let request = Request { targets: goal.targets.clone(), freedom: goal.freedom(&recipe), ..Request::default() };
        let (kept, tuned) = (levels.as_ref().map(|_| state.project.kept.clone()), recipe.clone());
        let task = Task::spawn(ctx, move |reporter| {
            reporter.send(Update::Done(match levels {
                Some(levels) => tune_levels(&tuned, &levels, &request, reporter),
                None => tune(&tuned, &request, &reporter.cancel, |progress| reporter.send(Update::Progress(progress)))
                    .map(|tuning| Outcome::Recipe(Offers::of(tuning, &reporter.cancel).into())),
            }));
        });
        let run = Run {
            slot: state.slot().name.clone(),
            token: task.token(),
            recipe,
            goal,
            kept,
            task: Some(task),
            progress: Progress::default(),
            result: None,
        };
        self.runs.insert(state.open, run);
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
        let width = (ui.available_width() * 0.4).clamp(380.0, 520.0);
        widgets::side_column("targets", width).show(ui, |ui| self.targets_ui(ui, context, actions));
        let slot = context.document.now.slot();
        let targets = &slot.goal.targets;
        let Some(run) = self.runs.get_mut(&context.document.now.open) else {
            let hint = if targets.is_empty() {
                "Drag a band on any histogram to the right, or add a target here."
            } else {
                "Tune moves the unlocked ranges, and the cells that have a range, until the levels land on the targets."
            };
            return widgets::hint_ui(ui, &worded(ui, hint));
        };
        let is_done = match &mut run.result {
            None => {
                ui.add_space(ui.available_height() / 3.0);
                ui.add(widgets::bar(ui, run.progress.done)).accessible_name("Tuning so far");
                let doing = match targets.iter().any(|target| !target.is_mean) {
                    _ if run.kept.is_some() => "Tuning the kept levels".to_owned(),
                    true => format!("{:.0}% of the levels meet the targets so far", 100.0 * run.progress.hit_rate),
                    false => "Moving the means".to_owned(),
                };
                ui.weak(worded(ui, &doing));
                false
            }
            Some(Err(error)) => {
                ui.colored_label(ui.visuals().error_fg_color, widgets::sentence(&error.labelled()));
                false
            }
            Some(Ok(Outcome::Recipe(offers))) => offers.ui(ui, thumbnails, actions),
            Some(Ok(Outcome::Kept(offers))) => {
                offers.ui(ui, run.recipe.schema(), &run.goal.targets, thumbnails, actions)
            }
        };
        if is_done {
            self.runs.remove(&context.document.now.open);
        }
    }

    fn targets_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let state = &context.document.now;
        let mut goal = Goal::clone(&state.slot().goal);
        ui.horizontal(|ui| {
            if self.runs.get(&state.open).is_none_or(|run| run.task.is_none()) {
                self.start_ui(ui, state);
            } else if ui.button("Stop tuning").clicked() {
                self.runs.remove(&state.open);
            }
            targets::freedom_ui(ui, context, &mut goal, actions);
        });
        targets::new_target_ui(ui, context, &mut goal);
        targets::list_ui(ui, context.recipe().schema(), &mut goal.targets);
        actions.extend((goal != *state.slot().goal).then(|| Edit::SetGoal(goal).into()));
    }

    fn start_ui(&mut self, ui: &mut Ui, state: &State) {
        let has_targets = !state.slot().goal.targets.is_empty();
        if ui.add_enabled(has_targets, widgets::primary_button(ui, None, "Tune the ranges")).clicked() {
            self.start(ui.ctx(), state, None);
        }
        let own = || own_levels(state);
        let button = ui.add_enabled(has_targets && own().next().is_some(), Button::new(worded(ui, "Tune kept levels")));
        let help = "Changes a few values of each kept level of this recipe, until that level meets the targets.";
        if button
            .on_hover_text(worded(ui, help))
            .on_disabled_hover_text(worded(ui, "It takes a target and a kept level."))
            .clicked()
        {
            self.start(ui.ctx(), state, Some(own().cloned().collect()));
        }
    }
}

/// Adds the button that copies the command with which a build checks the project's targets.
pub(crate) fn check_button_ui(ui: &mut Ui, context: &FrameContext) {
    let document = context.document;
    let command = document.path().and_then(|path| check_command(&document.now.project, path));
    let is_ready = command.is_some() && !document.now.slot().goal.targets.is_empty() && !document.has_unsaved_work();
    let button = ui.add_enabled(is_ready, widgets::button(ui, Symbol::Copy, "Copy the check for CI"));
    let command = command.unwrap_or_default();
    let help = format!("{command}\nRun it in the project's folder. It fails when a change breaks a saved target.");
    if button.on_hover_text(help).on_disabled_hover_text("Set a target and save the project first.").clicked() {
        Notices::report_status(ui.ctx(), format!("Copied: {command}"));
        ui.ctx().copy_text(command);
    }
}

fn own_levels(state: &State) -> impl Iterator<Item = &Arc<Level>> {
    state
        .project
        .kept
        .of_kind(state.slot().recipe.kind())
        .filter(|level| state.project.slot_of(level) == Some(state.open))
}

fn tune_levels(
    recipe: &Recipe,
    levels: &[Arc<Level>],
    request: &Request,
    reporter: &Reporter<Update>,
) -> Result<Outcome, Error> {
    let tuned = levels.iter().enumerate().map(|(done, level)| {
        reporter.send(Update::Progress(Progress { done: done as f32 / levels.len() as f32, hit_rate: 0.0 }));
        tune_kept(recipe, level, request, &reporter.cancel)
    });
    Ok(Outcome::Kept(KeptOffers::of(tuned.collect::<Result<_, _>>()?)))
}
