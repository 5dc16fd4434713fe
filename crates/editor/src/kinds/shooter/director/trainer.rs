//! Running the bots and training the director in the background.

use std::sync::Arc;

use levelwright_core::{Cancel, Error};
use levelwright_runtime::{Inputs, Recipe};
use levelwright_shooter::director::PlayedBy;
use levelwright_tools::directing::{self, BotAgreement, Choices, Origin, Trained};
use levelwright_tools::explore::Seeds;
use levelwright_tools::project::{KnownLevels, LoggedPlay};
use levelwright_tools::sheet::Sheet;

use crate::kinds::shooter::edit::ShooterEdit;
use crate::model::{Edit, State, Task, Work};
use crate::ui::widgets;

#[derive(Clone)]
pub(super) enum Plays {
    /// The bots play this many of the recipe's levels.
    Bots(u32),
    People,
    Imported(Arc<Sheet>),
}

enum Update {
    Played(usize),
    Sheet(Arc<Sheet>),
    Done(Result<Trained, Error>),
}

#[derive(Default)]
pub(super) struct Trainer {
    task: Option<Task<Update>>,
    token: Option<Cancel>,
    /// The name and recipe of the recipe slot that is being trained for, and the number of levels to play.
    asked: Option<(String, Recipe, u32)>,
    pub levels_played: usize,
    /// The bots' plays for `asked` are cached, so that training with other choices needs no new plays.
    sheet: Option<Arc<Sheet>>,
    pub last: Option<Trained>,
    /// The reason why `last` could not become the recipe's director.
    pub why_unused: Option<String>,
    pub error: Option<String>,
}

fn plays_alike(one: &Recipe, other: &Recipe) -> bool {
    one.settings() == other.settings() && one.inputs() == other.inputs()
}

impl Trainer {
    pub fn start(&mut self, ctx: &egui::Context, state: &State, plays: Plays, choices: Choices) {
        let (name, recipe) = (state.slot().name.clone(), state.slot().recipe.clone());
        let count = if let Plays::Bots(count) = plays { count } else { 0 };
        let is_same = self
            .asked
            .as_ref()
            .is_some_and(|(_, asked, asked_count)| *asked_count == count && plays_alike(asked, &recipe));
        // A program has its own cache, and its plays may have been cut short by the budget.
        let played = self.sheet.take().filter(|_| is_same && recipe.program().is_none());
        *self = Self { asked: Some((name.clone(), recipe.clone(), count)), sheet: played.clone(), ..Self::default() };
        let (known, logged) = (KnownLevels::of(&state.project), state.project.plays_of(recipe.kind()));
        self.task = Some(Task::spawn(ctx, move |reporter| {
            let play = || {
                let progress = |levels| reporter.send(Update::Played(levels));
                let sheet = Arc::new(directing::sheet_of_bot_plays(
                    &recipe,
                    Seeds { first: 0, count },
                    &reporter.cancel,
                    progress,
                )?);
                reporter.send(Update::Sheet(sheet.clone()));
                Ok(sheet)
            };
            let (sheet, origin) = match plays {
                Plays::Bots(_) => {
                    (played.map_or_else(play, Ok), Origin::Played { by: PlayedBy::Bots, recipe: &recipe, name: &name })
                }
                Plays::People => {
                    // Plays under differing rules are treated as imported, since their sheet records the rules.
                    let rules = logged
                        .first()
                        .map(|play| &play.recipe)
                        .filter(|first| logged.iter().all(|play| play.recipe.inputs() == first.inputs()));
                    let origin = rules.map_or(Origin::Imported { recipe: Some(&recipe) }, |recipe| Origin::Played {
                        by: PlayedBy::People,
                        recipe,
                        name: &name,
                    });
                    (directing::sheet_of_logged_plays(&logged).map(Arc::new), origin)
                }
                Plays::Imported(sheet) => (Ok(sheet), Origin::Imported { recipe: Some(&recipe) }),
            };
            reporter.send(Update::Done(
                sheet.and_then(|sheet| directing::train(&sheet, &choices, &known, origin, &reporter.cancel)),
            ));
        }));
        self.token = self.task.as_ref().map(Task::token);
    }

    pub fn work(&self) -> Option<Work> {
        Some(Work::new(self.token.clone()?, self.is_busy()))
    }

    /// Polls the training, and returns the edit that installs a finished director.
    pub fn update(&mut self, state: &State) -> Option<Edit> {
        let mut edit = None;
        for update in Task::poll(&mut self.task) {
            match update {
                Update::Played(levels) => self.levels_played += levels,
                Update::Sheet(sheet) => self.sheet = Some(sheet),
                Update::Done(Err(error)) => self.error = Some(widgets::sentence(&error.labelled())),
                Update::Done(Ok(trained)) => {
                    let (director, slot) = (trained.director.clone(), state.project.find_slot(&self.asked.as_ref()?.0));
                    match slot
                        .map(|slot| (slot, state.project.slots[slot].recipe.clone().set_director(director.clone())))
                    {
                        Some((slot, Ok(()))) => edit = Some(ShooterEdit::SetDirector { slot, director }.into()),
                        Some((_, Err(error))) => self.why_unused = Some(error.to_string()),
                        None => self.why_unused = Some("its recipe is gone".to_owned()),
                    }
                    self.last = Some(trained);
                }
            }
        }
        edit
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn is_playing(&self) -> bool {
        self.sheet.is_none() && self.asked.as_ref().is_some_and(|(_, _, count)| *count > 0)
    }

    pub fn stop(&mut self) {
        self.task = None;
    }
}

/// Compares the bots' results with people's in the background, and again whenever either side changes.
#[derive(Default)]
pub(super) struct Comparer {
    asked: Option<ComparisonRequest>,
    task: Option<Task<BotAgreement>>,
    pub against: Option<BotAgreement>,
}

struct ComparisonRequest {
    imported: Option<Arc<Sheet>>,
    logged: Arc<Vec<Arc<LoggedPlay>>>,
    rules: Inputs,
    choices: Choices,
    kept: usize,
}

impl Comparer {
    pub fn update(&mut self, ctx: &egui::Context, state: &State, imported: Option<&Arc<Sheet>>, choices: &Choices) {
        self.against = Task::poll(&mut self.task).pop().or(self.against.take());
        let (project, recipe) = (&state.project, &state.slot().recipe);
        let choices = Choices { inputs: None, learner: Default::default(), ..choices.clone() };
        let is_asked = self.asked.as_ref().is_some_and(|asked| {
            asked.imported.as_ref().map(Arc::as_ptr) == imported.map(Arc::as_ptr)
                && (&asked.logged, &asked.rules, &asked.choices, asked.kept)
                    == (&project.plays, recipe.inputs(), &choices, project.kept.levels().len())
        });
        if is_asked {
            return;
        }
        let (imported, logged, known, recipe) =
            (imported.cloned(), project.plays.clone(), KnownLevels::of(project), recipe.clone());
        let (rules, kept) = (recipe.inputs().clone(), project.kept.levels().len());
        self.asked = Some(ComparisonRequest {
            imported: imported.clone(),
            logged: logged.clone(),
            rules,
            choices: choices.clone(),
            kept,
        });
        self.against = None;
        self.task = Some(Task::spawn(ctx, move |reporter| {
            let logged = directing::plays_under(&logged, &recipe);
            let sheet = imported.map_or_else(|| directing::sheet_of_logged_plays(&logged).map(Arc::new), Ok);
            let against =
                sheet.and_then(|sheet| directing::against_people(&sheet, &choices, &known, &recipe, &reporter.cancel));
            // An error is dropped here, because training reports what is wrong with a sheet.
            reporter.send(against.unwrap_or_default());
        }));
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }
}
