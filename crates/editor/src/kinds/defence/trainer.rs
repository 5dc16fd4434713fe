//! Training the wave director in the background: on request, and after an edit that makes it stale.

use std::time::{Duration, Instant};

use levelwright_core::{Cancel, Error, Table};
use levelwright_defence::train::{History, Side, Training, TrainingRequest, Trial};
use levelwright_defence::{TRAINING, WaveDirector, WavesGenerator};
use levelwright_learn::neat::Network;
use levelwright_runtime::Recipe;

use super::edit::WaveEdit;
use crate::model::{Reporter, State, Task};
use crate::ui::widgets;

const REPORT_EVERY: Duration = Duration::from_millis(200);

pub(super) struct WaveTrainer {
    /// Whether an edit starts training by itself.
    pub retrains: bool,
    /// The open recipe of waves, as last seen.
    watched: Option<WatchedRecipe>,
    was_edited: bool,
    /// Whether training should start as soon as the pointer is released.
    is_due: bool,
    run: Option<Run>,
}

impl Default for WaveTrainer {
    fn default() -> Self {
        Self { retrains: true, watched: None, was_edited: false, is_due: false, run: None }
    }
}

struct WatchedRecipe {
    recipe: Recipe,
    key: TrainingKey,
    status: DirectorStatus,
}

/// The inputs that a training depends on. When they change, the training is dropped.
#[derive(Clone, PartialEq)]
struct TrainingKey {
    slot: String,
    fingerprint: String,
    names: Vec<String>,
    training_config: Table,
}

/// How well a recipe's director fits the recipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DirectorStatus {
    Current,
    Stale,
    /// The director was trained on other unit or tower names, or cannot follow the objective.
    Unfit,
    /// Nothing can be trained until the tables are mended.
    Blocked,
}

impl WatchedRecipe {
    fn of(slot: &str, recipe: &Recipe) -> Option<Self> {
        let generator = recipe.generator::<WavesGenerator>().ok()?;
        let status = match generator.director_fault(&recipe.wave_params(&generator, 0).direction) {
            _ if !generator.table_faults.is_empty() => DirectorStatus::Blocked,
            Some(_) => DirectorStatus::Unfit,
            None if recipe.has_stale_wave_director(&generator) => DirectorStatus::Stale,
            None => DirectorStatus::Current,
        };
        let world = &generator.world;
        let names =
            world.spawn_options.iter().map(|offer| &offer.name).chain(world.towers.iter().map(|tower| &tower.name));
        let key = TrainingKey {
            slot: slot.to_owned(),
            fingerprint: world.fingerprint() + &recipe.pacing_fingerprint(&generator),
            names: names.map(ToString::to_string).collect(),
            training_config: recipe.tables().table(&TRAINING).clone(),
        };
        Some(Self { recipe: recipe.clone(), key, status })
    }
}

pub(super) struct Run {
    key: TrainingKey,
    is_automatic: bool,
    task: Option<Task<Update>>,
    /// Cancelling this ends the work but keeps its results, which dropping the task would not.
    stop: Cancel,
    /// The training's state is held here while no task runs it, so that it can be resumed.
    training: Option<Box<Training>>,
    delivered: Option<WaveDirector>,
    pub progress: Option<Progress>,

    pub trial: Option<Trial>,
    pub error: Option<String>,
}

impl Drop for Run {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

pub(super) struct Progress {
    pub history: History,
    /// Each side's best network, in the order of [`Side::ALL`].
    pub champions: [Option<Network>; 3],

    pub done: usize,
    pub planned: usize,
}

enum Update {
    Progress(Box<Progress>),
    Trained(WaveDirector),
    Ended(Box<Training>, Option<Trial>),
    Failed(Error),
}

impl WaveTrainer {
    pub fn on_edit(&mut self) {
        self.was_edited = true;
    }

    pub fn status(&self) -> DirectorStatus {
        self.watched.as_ref().map_or(DirectorStatus::Current, |watched| watched.status)
    }

    /// The last training of the open recipe.
    pub fn run(&self) -> Option<&Run> {
        self.run.as_ref().filter(|run| self.watched.as_ref().is_some_and(|watched| watched.key.slot == run.key.slot))
    }

    pub fn is_running(&self) -> bool {
        self.is_due || self.run().is_some_and(|run| run.task.is_some())
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.task.is_some())
    }

    /// Polls the training, and returns the edit that installs a newly trained director.
    pub fn update(&mut self, ctx: &egui::Context, state: &State) -> Option<WaveEdit> {
        self.watch(state);
        if self.is_due && !ctx.input(|input| input.pointer.any_down()) {
            self.start(ctx, true);
            self.run.iter_mut().for_each(|run| run.is_automatic = true);
        }
        let run = self.run.as_mut()?;
        let mut edit = None;
        for update in Task::poll(&mut run.task) {
            match update {
                Update::Progress(progress) => run.progress = Some(*progress),
                Update::Trained(director) => {
                    let fits = |&index: &usize| {
                        WatchedRecipe::of(&run.key.slot, &state.project.slots[index].recipe)
                            .is_some_and(|now| now.key == run.key)
                    };
                    run.delivered = Some(director.clone());
                    edit = state.project.find_slot(&run.key.slot).filter(fits).map(|slot| match run.is_automatic {
                        true => WaveEdit::Retrained { slot, director },
                        false => WaveEdit::SetDirector { slot, director },
                    });
                }
                Update::Ended(training, trial) => (run.training, run.trial) = (Some(training), trial),
                Update::Failed(error) => run.error = Some(widgets::sentence(&error)),
            }
        }
        edit
    }

    fn watch(&mut self, state: &State) {
        let (slot, was_edited) = (state.slot(), std::mem::take(&mut self.was_edited));
        if self.watched.as_ref().is_some_and(|known| known.key.slot == slot.name && known.recipe == slot.recipe) {
            return;
        }
        let Some(now) = WatchedRecipe::of(&slot.name, &slot.recipe) else { return };
        let known = self.watched.as_ref().filter(|known| known.key.slot == slot.name);
        let has_changed = known.is_some_and(|known| known.key != now.key || known.status != now.status);
        // A director that the designer loads may be stale on purpose.
        let has_new_director = known
            .is_some_and(|known| known.key == now.key && known.recipe.wave_director() != now.recipe.wave_director());
        let needs_training = matches!(now.status, DirectorStatus::Stale | DirectorStatus::Unfit) && !has_new_director;
        self.is_due = needs_training && (self.is_due && known.is_some() || self.retrains && was_edited && has_changed);
        let is_superseded = |run: &Run| has_new_director && run.delivered.as_ref() != now.recipe.wave_director();
        self.run.take_if(|run| run.key.slot == slot.name && (run.key != now.key || is_superseded(run)));
        self.watched = Some(now);
    }

    /// Starts a training. If `resumes` is set, it starts from the recipe's director and not from scratch.
    pub fn start(&mut self, ctx: &egui::Context, resumes: bool) {
        self.is_due = false;
        let Some(WatchedRecipe { recipe, key, .. }) = &self.watched else { return };
        let recipe = recipe.clone();
        let request = TrainingRequest { seed: 0, resumes, follows: false, generations: None };

        let stop = Cancel::default();
        let task = spawn(ctx, &stop, move || recipe.train_waves(request).map(Box::new));
        self.run = Some(Run {
            key: key.clone(),
            is_automatic: false,
            task,
            stop,
            training: None,
            delivered: None,
            progress: None,
            trial: None,
            error: None,
        });
    }

    pub fn stop(&mut self) {
        self.run.iter().for_each(|run| run.stop.cancel());
    }

    /// Whether the last training left a population to continue from.
    pub fn can_resume(&self) -> bool {
        self.run().is_some_and(|run| run.training.is_some())
    }

    pub fn resume(&mut self, ctx: &egui::Context) {
        let Some((mut training, run)) = self.run.as_mut().and_then(|run| Some((run.training.take()?, run))) else {
            return;
        };
        training.prolong();
        (run.stop, run.trial, run.is_automatic) = (Cancel::default(), None, false);
        run.task = spawn(ctx, &run.stop, || Ok(training));
    }
}

fn spawn(
    ctx: &egui::Context,
    stop: &Cancel,
    begin: impl FnOnce() -> Result<Box<Training>, Error> + Send + 'static,
) -> Option<Task<Update>> {
    let stop = stop.clone();
    Some(Task::spawn(ctx, move |reporter| match begin() {
        Ok(training) => drop(train(training, &stop, reporter)),
        Err(error) => reporter.send(Update::Failed(error)),
    }))
}

/// Trains and reports progress. Returns `None` if it ends early, as when the task is dropped.
fn train(mut training: Box<Training>, stop: &Cancel, reporter: &Reporter<Update>) -> Option<()> {
    let report = |training: &Training| {
        let champions = Side::ALL.map(|side| training.champion(side).cloned());
        let (history, [done, planned]) = (training.history.clone(), training.progress());
        reporter.send(Update::Progress(Progress { history, champions, done, planned }.into()));
    };
    let mut last_report = Instant::now();
    while training.advance(stop).is_some() {
        if last_report.elapsed() > REPORT_EVERY {
            report(&training);
            last_report = Instant::now();
        }
    }
    report(&training);
    if !training.history.hardest.is_empty() {
        reporter.send(Update::Trained(training.director(training.balance(&reporter.cancel)?)));
    }
    let trial = training.trial(stop);
    reporter.send(Update::Ended(training, trial));
    Some(())
}
