//! Training the wave director in the background: when asked, and after an edit that it does not know of.

use std::time::{Duration, Instant};

use levelwright_core::{Cancel, Error, Table};
use levelwright_defence::train::{History, Side, Training, TrainingRequest, Trial};
use levelwright_defence::{Balance, TRAINING, WaveDirector, WavesGenerator};
use levelwright_learn::neat::Network;
use levelwright_runtime::Recipe;

use super::edit::WaveEdit;
use crate::model::document::State;
use crate::model::task::{Reporter, Task};
use crate::ui::widgets;

const REPORT_EVERY: Duration = Duration::from_millis(200);

pub(super) struct WaveTrainer {
    /// Whether an edit starts training by itself.
    pub retrains: bool,
    /// The open recipe of waves, as last seen.
    watched: Option<Watched>,
    was_edited: bool,
    /// Training starts when the gesture in hand is over.
    is_due: bool,
    run: Option<Run>,
}

impl Default for WaveTrainer {
    fn default() -> Self {
        Self { retrains: true, watched: None, was_edited: false, is_due: false, run: None }
    }
}

struct Watched {
    recipe: Recipe,
    subject: Subject,
    standing: Standing,
}

/// What a training is about. When that changes, the training is dropped.
#[derive(Clone, PartialEq)]
struct Subject {
    slot: String,
    fingerprint: String,
    names: Vec<String>,
    training_config: Table,
}

/// How a recipe's director fits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Current,
    Stale,
    /// It has other names, or cannot follow the objective.
    Unfit,
    /// Nothing can be trained until the tables are mended.
    Blocked,
}

impl Watched {
    fn of(slot: &str, recipe: &Recipe) -> Option<Self> {
        let generator = recipe.generator::<WavesGenerator>().ok()?;
        let standing = match generator.director_fault(&recipe.wave_params(&generator, 0).direction) {
            _ if !generator.table_faults.is_empty() => Standing::Blocked,
            Some(_) => Standing::Unfit,
            None if recipe.has_stale_wave_director(&generator) => Standing::Stale,
            None => Standing::Current,
        };
        let world = &generator.world;
        let names = world.offers.iter().map(|offer| &offer.name).chain(world.towers.iter().map(|tower| &tower.name));
        let subject = Subject {
            slot: slot.to_owned(),
            fingerprint: world.fingerprint() + &recipe.pacing_fingerprint(&generator),
            names: names.map(ToString::to_string).collect(),
            training_config: recipe.tables().table(&TRAINING).clone(),
        };
        Some(Self { recipe: recipe.clone(), subject, standing })
    }
}

pub(super) struct Run {
    subject: Subject,
    /// Whether an edit started it, and not the designer.
    is_automatic: bool,
    task: Option<Task<Update>>,
    /// Ends the work but keeps what it has found, which dropping the task would not.
    stop: Cancel,
    /// While it is not running.
    training: Option<Box<Training>>,
    delivered: Option<WaveDirector>,
    pub progress: Option<Progress>,
    /// The report of the director that it replaces, if that was trained on something else.
    pub before: Option<Balance>,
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
    /// In the order of [`Side::ALL`].
    pub champions: [Option<Network>; 3],
    pub balance: Balance,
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
    pub fn notice_edit(&mut self) {
        self.was_edited = true;
    }

    pub fn standing(&self) -> Standing {
        self.watched.as_ref().map_or(Standing::Current, |watched| watched.standing)
    }

    /// The last training of the open recipe.
    pub fn run(&self) -> Option<&Run> {
        self.run
            .as_ref()
            .filter(|run| self.watched.as_ref().is_some_and(|watched| watched.subject.slot == run.subject.slot))
    }

    pub fn is_running(&self) -> bool {
        self.is_due || self.run().is_some_and(|run| run.task.is_some())
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.task.is_some())
    }

    /// Gives the edit that puts a trained director to use.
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
                    let fits = |&place: &usize| {
                        Watched::of(&run.subject.slot, &state.project.slots[place].recipe)
                            .is_some_and(|now| now.subject == run.subject)
                    };
                    run.delivered = Some(director.clone());
                    edit = state.project.find_slot(&run.subject.slot).filter(fits).map(|slot| match run.is_automatic {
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
        if self.watched.as_ref().is_some_and(|known| known.subject.slot == slot.name && known.recipe == slot.recipe) {
            return;
        }
        let Some(now) = Watched::of(&slot.name, &slot.recipe) else { return };
        let known = self.watched.as_ref().filter(|known| known.subject.slot == slot.name);
        let has_changed = known.is_some_and(|known| known.subject != now.subject || known.standing != now.standing);
        // A director that the designer loads may be stale on purpose.
        let has_new_director = known.is_some_and(|known| {
            known.subject == now.subject && known.recipe.wave_director() != now.recipe.wave_director()
        });
        let needs_training = matches!(now.standing, Standing::Stale | Standing::Unfit) && !has_new_director;
        self.is_due = needs_training && (self.is_due && known.is_some() || self.retrains && was_edited && has_changed);
        let is_overtaken = |run: &Run| has_new_director && run.delivered.as_ref() != now.recipe.wave_director();
        self.run.take_if(|run| run.subject.slot == slot.name && (run.subject != now.subject || is_overtaken(run)));
        self.watched = Some(now);
    }

    /// With `resumes` it starts from the recipe's director.
    pub fn start(&mut self, ctx: &egui::Context, resumes: bool) {
        self.is_due = false;
        let Some(Watched { recipe, subject, standing }) = &self.watched else { return };
        let (recipe, director) = (recipe.clone(), recipe.wave_director());
        let wish = TrainingRequest { seed: 0, resumes, follows: false, generations: None };
        let own = director.filter(|_| *standing != Standing::Current).map(|director| director.0.balance.clone());
        let before = own.or_else(|| self.run()?.before.clone());
        let stop = Cancel::default();
        let task = spawn(ctx, &stop, move || recipe.train_waves(wish).map(Box::new));
        self.run = Some(Run {
            subject: subject.clone(),
            is_automatic: false,
            task,
            stop,
            training: None,
            delivered: None,
            progress: None,
            before,
            trial: None,
            error: None,
        });
    }

    pub fn stop(&mut self) {
        self.run.iter().for_each(|run| run.stop.cancel());
    }

    /// Whether there is a population to go on with.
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

/// `None` once nobody is waiting for it.
fn train(mut training: Box<Training>, stop: &Cancel, reporter: &Reporter<Update>) -> Option<()> {
    let mut weighed: Option<(Network, Balance)> = None;
    let mut report = |training: &Training| {
        let champions = Side::ALL.map(|side| training.champion(side).cloned());
        let champion = training.champion(Side::Hardest)?;
        let known = weighed.take().filter(|(network, _)| network == champion).map(|(_, balance)| balance);
        let balance = known.or_else(|| training.balance(&reporter.cancel))?;
        weighed = Some((champion.clone(), balance.clone()));
        let (history, [done, planned]) = (training.history.clone(), training.progress());
        reporter
            .send(Update::Progress(Progress { history, champions, balance: balance.clone(), done, planned }.into()));
        Some(balance)
    };
    let mut last_report = Instant::now();
    while training.advance(stop).is_some() {
        if last_report.elapsed() > REPORT_EVERY {
            report(&training)?;
            last_report = Instant::now();
        }
    }
    let balance = report(&training)?;
    if !training.history.hardest.is_empty() {
        reporter.send(Update::Trained(training.director(balance)));
    }
    let trial = training.trial(stop);
    reporter.send(Update::Ended(training, trial));
    Some(())
}
