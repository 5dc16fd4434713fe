//! The Tune panel: the targets, and the tuner's result, which the designer accepts or discards.

use std::sync::Arc;

use egui::{Button, DragValue, Grid, Label, ScrollArea, Ui, Vec2};
use levelwright_core::{Basis, Error, Metric, Schema, Span, rounded};
use levelwright_runtime::{Level, Recipe};
use levelwright_tools::explore::MetricSet;
use levelwright_tools::explore::tune::{Goal, Progress, Request, Target, Tuned, tune};
use levelwright_tools::project::RecipeSlot;

use super::metric_choice_ui;
use crate::model::{Action, Edit, FrameContext, State, Task, ThumbnailSource, Thumbnails};
use crate::ui::{Symbol, theme, widgets};

const SAMPLES: u32 = 4;

#[derive(Default)]
pub(crate) struct TunePanel {
    run: Option<Run>,
}

struct Run {
    /// The run is dropped when the recipe or the goal changes.
    recipe: Recipe,
    goal: Arc<Goal>,
    task: Option<Task<Update>>,
    progress: Progress,
    result: Option<Result<Tuned, Error>>,
    /// A few example levels of the tuned recipe.
    samples: Vec<Arc<Level>>,
}

enum Update {
    Progress(Progress),
    Done(Box<Result<Tuned, Error>>, Vec<Arc<Level>>),
}

/// Returns `goal` with a target on the metric `key`. A metric has only one target, so an existing one is moved.
pub(crate) fn with_target(goal: &Goal, schema: &Schema, key: String, band: Span) -> Goal {
    let mut goal = goal.clone();
    match goal.targets.iter_mut().find(|target| target.key == key) {
        Some(target) => target.band = band,
        None => {
            // One play of one level says little about a probability, so such a target applies to the mean.
            let is_mean = metric_of(schema, &key).is_some_and(|metric| is_probability(&metric));
            goal.targets.push(Target { key, band, is_mean });
        }
    }
    goal
}

impl TunePanel {
    pub fn update(&mut self, state: &State) {
        self.run.take_if(|run| run.recipe != state.slot().recipe || run.goal != state.slot().goal);
        let Some(run) = &mut self.run else { return };
        for update in Task::poll(&mut run.task) {
            match update {
                Update::Progress(progress) => run.progress = progress,
                Update::Done(result, samples) => (run.result, run.samples) = (Some(*result), samples),
            }
        }
    }

    pub fn is_busy(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.task.is_some())
    }

    fn start(&mut self, ctx: &egui::Context, RecipeSlot { recipe, goal, .. }: &RecipeSlot) {
        let freed = goal.freed(recipe.schema());
        let (request, tuned) = (Request { targets: goal.targets.clone(), freed, ..Request::default() }, recipe.clone());
        let task = Task::spawn(ctx, move |reporter| {
            let result = tune(&tuned, &request, &reporter.cancel, |progress| reporter.send(Update::Progress(progress)));
            let sample = |seed| Some(Arc::new(result.as_ref().ok()?.recipe.roll(seed, &reporter.cancel).level.ok()?));
            let samples = (0..SAMPLES).filter_map(sample).collect();
            reporter.send(Update::Done(result.into(), samples));
        });
        self.run = Some(Run {
            recipe: recipe.clone(),
            goal: goal.clone(),
            task: Some(task),
            progress: Progress::default(),
            result: None,
            samples: Vec::new(),
        });
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
        let width = (ui.available_width() * 0.46).clamp(400.0, 520.0);
        widgets::side_column("targets", width).show(ui, |ui| self.targets_ui(ui, context, actions));
        let targets = &context.document.now.slot().goal.targets;
        if let Some(run) = self.run.as_ref().filter(|run| !run.samples.is_empty()) {
            samples_ui(ui, &run.samples, thumbnails);
        }
        match self.run.as_ref().map(|run| (&run.result, run.progress)) {
            None if targets.is_empty() => {
                widgets::hint_ui(ui, "Drag a band on any histogram to the right, or add a target here.");
            }
            None => {
                widgets::hint_ui(ui, "Tune moves and narrows the unlocked ranges until the levels land on the targets.")
            }
            Some((None, progress)) => {
                ui.add_space(ui.available_height() / 3.0);
                ui.add(widgets::bar(ui, progress.done)).accessible_name("Tuning so far");
                let has_bands = targets.iter().any(|target| !target.is_mean);
                ui.weak(if has_bands {
                    format!("{:.0}% of the levels meet the targets so far", 100.0 * progress.hit_rate)
                } else {
                    "Moving the means".to_owned()
                });
            }
            Some((Some(Err(error)), _)) => {
                drop(ui.colored_label(ui.visuals().error_fg_color, widgets::sentence(&error.labelled())))
            }
            Some((Some(Ok(tuned)), _)) => {
                if result_ui(ui, tuned, actions) {
                    self.run = None;
                }
            }
        }
    }

    fn targets_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let (schema, slot) = (context.recipe().schema(), context.document.now.slot());
        let mut goal = Goal::clone(&slot.goal);
        ui.horizontal(|ui| {
            if self.is_busy() {
                self.run.take_if(|_| ui.button("Stop tuning").clicked());
            } else if ui
                .add_enabled(!goal.targets.is_empty(), widgets::primary_button(ui, None, "Tune the ranges"))
                .clicked()
            {
                self.start(ui.ctx(), slot);
            }
            if let Some(metric) = metric_choice_ui(ui, schema, "Add a target", "New target") {
                let value = context.metric(&metric.key).unwrap_or(1.0);
                let band = if is_probability(&metric) {
                    Span::new(0.6, 0.8)
                } else {
                    Span::new(value.floor(), (1.25 * value).ceil().max(value.floor()))
                };
                goal = with_target(&goal, schema, metric.key, band);
            }
            constants_ui(ui, context, &mut goal.free);
        });
        ScrollArea::vertical().id_salt("targets").auto_shrink(false).show(ui, |ui| {
            goal.targets.retain_mut(|target| {
                let row_ui = |ui: &mut Ui| match metric_of(schema, &target.key) {
                    Some(metric) => target_ui(ui, &metric, target),
                    None => lost_target_ui(ui, &target.key),
                };
                ui.horizontal(|ui| widgets::from_right_ui(ui, row_ui)).inner
            });
        });
        actions.extend((goal != *slot.goal).then(|| Edit::SetGoal(goal).into()));
    }
}

fn metric_of(schema: &Schema, key: &str) -> Option<Metric> {
    MetricSet::of(schema, [key]).ok()?.metrics.pop()
}

fn samples_ui(ui: &mut Ui, samples: &[Arc<Level>], thumbnails: &mut Thumbnails) {
    let side = (ui.available_height() / 2.0 - 4.0).min(ui.available_width() / 7.0);
    widgets::right_column("tuned samples", 2.0 * side + 18.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(4.0);
        for pair in samples.chunks(2) {
            ui.horizontal(|ui| {
                for level in pair {
                    let (subject, name) =
                        (ThumbnailSource::Level(level.clone()), format!("Tuned sample {}", level.seed));
                    thumbnails.ui(ui, subject.clone(), Vec2::splat(side), false, &name).on_hover_ui(|ui| {
                        thumbnails.ui(ui, subject, Vec2::splat(320.0), false, "Preview");
                        ui.label(theme::note("A level of the tuned recipe. Lock what the tuner should not move."));
                    });
                }
            });
        }
    });
}

fn is_probability(metric: &Metric) -> bool {
    metric.basis == Basis::BotPlayed && metric.unit == "of 1"
}

fn stays_ui(ui: &mut Ui, name: &str) -> bool {
    !widgets::icon_button_ui(ui, Symbol::Delete, &format!("Delete the target on {name}")).clicked()
}

/// Draws a target whose metric is gone, as when its bot was deleted. The target stays, since the bot may return.
fn lost_target_ui(ui: &mut Ui, key: &str) -> bool {
    let stays = stays_ui(ui, key);
    let text = egui::RichText::new(format!("This recipe has no metric {key}")).color(ui.visuals().warn_fg_color);
    widgets::from_left_ui(ui, |ui| ui.add(Label::new(text).truncate()));
    stays
}

/// Draws a target in a right-to-left row. Returns whether the target stays.
fn target_ui(ui: &mut Ui, metric: &Metric, target: &mut Target) -> bool {
    let (name, band) = (&metric.label, &mut target.band);
    let stays = stays_ui(ui, name);
    let scope =
        ui.add(Button::new(if target.is_mean { "the mean" } else { "each level" }).min_size(egui::vec2(76.0, 0.0)));
    let help = "Whether each level has to lie in the band, or only the mean of them all.";
    target.is_mean ^= scope.accessible_name(format!("What the target on {name} is for")).on_hover_text(help).clicked();
    let speed = (if band.high.is_finite() { band.high } else { band.low }.abs() / 200.0).max(0.002);
    let end_ui = |ui: &mut Ui, end: &mut f64, which: &str| {
        let field = DragValue::new(end)
            .speed(speed)
            .range(-1e12..=1e12)
            .clamp_existing_to_range(false)
            .custom_formatter(|end, _| if end.is_finite() { rounded(end) } else { "any".to_owned() })
            .update_while_editing(false);
        ui.add_sized([50.0, 20.0], field).accessible_name(format!("{name}, {which} target")).changed()
    };
    if end_ui(ui, &mut band.high, "highest") {
        band.low = band.low.min(band.high);
    }
    ui.weak("to");
    if end_ui(ui, &mut band.low, "lowest") {
        band.high = band.high.max(band.low);
    }
    widgets::from_left_ui(ui, |ui| {
        ui.add(Label::new(name).truncate()).on_hover_text(format!("{} In {}.", metric.help, metric.unit))
    });
    stays
}

fn constants_ui(ui: &mut Ui, context: &FrameContext, freed: &mut Vec<String>) {
    let opener =
        ui.button(if freed.is_empty() { "Constants".to_owned() } else { format!("Constants ({})", freed.len()) });
    let opener = opener.on_hover_text("Game constants stay as they are, unless you let them move.");
    egui::Popup::from_toggle_button_response(&opener)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| {
            let (recipe, list) = (context.recipe(), ScrollArea::vertical().max_height(320.0));
            let constants = recipe
                .schema()
                .params
                .iter()
                .zip(&recipe.settings().locks)
                .filter(|(param, lock)| param.is_game_constant && lock.is_none());
            ui.label(theme::note("The tuner may move:"));
            list.show(ui, |ui| {
                for (param, _) in constants {
                    let mut is_free = freed.contains(&param.key);
                    let checkbox = ui.checkbox(&mut is_free, param.full_label());
                    if checkbox.accessible_name(format!("{} may move", param.full_label())).changed() {
                        freed.retain(|key| *key != param.key);
                        freed.extend(is_free.then(|| param.key.clone()));
                    }
                }
            });
        });
}

/// Returns whether the designer accepted or discarded the result.
fn result_ui(ui: &mut Ui, tuned: &Tuned, actions: &mut Vec<Action>) -> bool {
    let schema = tuned.recipe.schema();
    let is_done = ui.horizontal(|ui| {
        let accept = if tuned.is_hopeless() {
            Button::new("Accept anyway")
        } else {
            widgets::primary_button(ui, None, "Accept")
        };
        let accepts = ui.add_enabled(!tuned.moves.is_empty(), accept).clicked();
        actions.extend(accepts.then(|| Edit::SetRanges(tuned.moves.clone()).into()));
        let discards = ui.button("Discard").clicked();
        if tuned.targets.iter().any(|target| !target.is_mean) {
            ui.label(theme::bold(format!(
                "{:.0}% met them, and now {:.0}%",
                100.0 * tuned.before.hit_rate,
                100.0 * tuned.after.hit_rate ))).on_hover_text({
                let [low, high] = tuned.hit_rate_interval().map(|share| 100.0 * share);
                format!("On all seeds, {low:.0}% to {high:.0}% would be hits (95% interval). A level with a warning is never one.")
            });
        }
        accepts || discards
    });
    ScrollArea::vertical().id_salt("moves").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.label(theme::note(format!("Measured on {} fresh levels.", widgets::thousands(tuned.confirmed_on as usize))));
        for miss in tuned.misses().into_iter().chain(tuned.caution()) {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                widgets::sentence(&miss.replace('`', "").replace('_', " ").replace('=', " of ").replace("..", " to ")),
            );
        }
        if tuned.is_hopeless() {
            ui.label(theme::note(
                "It may take a game constant. Effects shows which bear on a metric, and Constants lets them move.",
            ));
        }
        Grid::new("moves").max_col_width(ui.available_width() * 0.45).spacing([12.0, 2.0]).show(ui, |ui| {
            let mut row = |name: String, from: String, to: String| {
                ui.label(name);
                ui.weak(format!("was {from}"));
                ui.label(to);
                ui.end_row();
            };
            for (index, target) in tuned.targets.iter().enumerate() {
                let label = metric_of(schema, &target.key).map_or(target.key.clone(), |metric| metric.label);
                row(
                    format!("Mean of {label}"),
                    rounded(tuned.before.standings[index].mean),
                    format!(
                        "{} ± {}",
                        rounded(tuned.after.standings[index].mean),
                        rounded(tuned.after.standings[index].margin)
                    ),
                );
            }
            for step in &tuned.moves {
                let param = &schema.params[step.param];
                let [from, to] = [step.from, step.to]
                    .map(|range| param.write_range(range).replace("..", " to ").replace(',', " or "));
                row(param.full_label(), from, to);
            }
        });
    });
    is_done.inner
}
