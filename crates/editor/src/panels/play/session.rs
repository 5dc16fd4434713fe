//! A person playing the level on screen. It takes the whole window until Escape.

use std::sync::Arc;

use egui::{Align2, Area, CentralPanel, Frame, Id, Key, Panel, Ui};
use levelwright_core::{PlaySeed, Tape, rounded};
use levelwright_runtime::{Level, Recipe};
use levelwright_tools::project::{LoggedPlay, Pick};

use super::{Clock, PlayView, StartPlay};
use crate::model::{Action, Edit, State};
use crate::panels::playtest;
use crate::panels::ratings::rating_ui;
use crate::ui::{theme, widgets};

pub(crate) struct Play {
    running: Box<dyn PlayView>,
    player: String,
    run: u32,
    level: Arc<Level>,
    recipe: Recipe,
    tape: Tape,
    clock: Clock,
    /// What the person chose at this stage, if the level is played in a campaign.
    pick: Option<Pick>,
    /// Whether something follows this play, as in a campaign.
    pub goes_on: bool,
    /// The log of the play, once it has ended or the player has left.
    pub logged: Option<Arc<LoggedPlay>>,
}

/// What the person wants after a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AfterFrame {
    Stay,
    Leave,
    /// The person wants to play again or, in a campaign, to go on.
    Next,
}

impl Play {
    pub fn start(
        ctx: &egui::Context,
        state: &State,
        level: &Level,
        mut recipe: Recipe,
        pick: Option<Pick>,
        start: StartPlay,
    ) -> Option<Self> {
        // Models and pins do not affect a play, so they are removed to keep them out of every saved log.
        let _not_directed = recipe.set_director(Default::default());
        let _always_allowed = recipe.set_rating_model(None);
        recipe.pins = Default::default();
        let level =
            Arc::new(Level { recipe: level.recipe().unwrap_or(&state.slot().name).to_owned(), ..level.clone() });
        let mut player = playtest::player_name(ctx);
        if recipe.schema().own_play()?.bots.iter().any(|bot| bot.eq_ignore_ascii_case(&player)) {
            player += " (person)";
        }
        let earlier = state.project.plays.iter().filter(|play| play.level.id == level.id && play.player == player);
        let run = earlier.map(|play| play.run.saturating_add(1)).max().unwrap_or(0);
        let running = start(&recipe, &level, PlaySeed { seed: level.seed, run })?;
        Some(Self {
            running,
            player,
            run,
            level,
            recipe,
            tape: Tape::default(),
            clock: Clock::default(),
            pick,
            goes_on: false,
            logged: None,
        })
    }

    pub fn ui(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> AfterFrame {
        let was_over = self.running.ending().is_some();
        let mut leaves = ui.input(|input| input.key_pressed(Key::Escape) || input.viewport().close_requested());
        Panel::bottom("controls").frame(theme::panel_frame(ui)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.weak(self.running.controls());
                widgets::from_right_ui(ui, |ui| leaves |= ui.button("Back to the editor (Esc)").clicked());
            });
        });
        let is_running = !was_over && !self.tape.0.is_empty() && ui.input(|input| input.focused);
        let backdrop = Frame::new().fill(theme::colour(theme::colours(ui.ctx()).content.void));
        let blend = if is_running { self.clock.blend } else { 1.0 };
        let is_touched = CentralPanel::no_frame().frame(backdrop).show(ui, |ui| self.running.play_ui(ui, blend)).inner;
        if is_running || is_touched && self.tape.0.is_empty() {
            self.advance(ui);
        } else if self.notice_ui(ui, state, actions) {
            return AfterFrame::Next;
        }
        if !was_over && (self.running.ending().is_some() || leaves && !self.tape.0.is_empty()) {
            self.logged = self.to_log().map(Arc::new);
            actions.extend(self.logged.clone().map(|play| Edit::LogPlay(play).into()));
        }
        if leaves { AfterFrame::Leave } else { AfterFrame::Stay }
    }

    fn advance(&mut self, ui: &Ui) {
        let ticks = self.clock.advance(ui, self.running.ticks_per_second() as f32);
        for _ in 0..ticks.max(usize::from(self.tape.0.is_empty())) {
            if self.running.ending().is_none() {
                let input = self.running.take_input();
                self.running.step(input);
                self.tape.0.push(input);
            }
        }
    }

    /// Draws the start, pause or result notice. Returns whether the result's button was pressed.
    fn notice_ui(&self, ui: &Ui, state: &State, actions: &mut Vec<Action>) -> bool {
        let mut goes_on = false;
        let area = Area::new(Id::unique("play notice")).anchor(Align2::CENTER_TOP, [0.0, 56.0]);
        area.interactable(self.running.ending().is_some()).show(ui.ctx(), |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            theme::banner_frame(ui, theme::colours(ui.ctx()).accent).show(ui, |ui| {
                let (Some(ending), Some(info)) = (self.running.ending(), self.recipe.schema().own_play()) else {
                    ui.label(if self.tape.0.is_empty() {
                        "It starts with your first input."
                    } else {
                        "Paused. Click the window to go on."
                    });
                    return;
                };
                ui.heading(format!("You {ending}"));
                let results = self.running.results();
                for column in info.headline_columns().into_iter().skip(1) {
                    let metric = &info.columns[column];
                    let unit = if metric.unit == "s" { " s" } else { "" };
                    ui.label(format!("{}: {}{unit}", metric.label, rounded(results[column])));
                }
                ui.horizontal(|ui| {
                    ui.weak("Your rating");
                    actions.extend(rating_ui(
                        ui,
                        &state.project.ratings,
                        &self.level,
                        "this level",
                        egui::vec2(132.0, 20.0),
                    ));
                });
                ui.label(theme::note(format!("Logged as {}.", self.player)));
                let label = if self.goes_on { "Go on (Enter)" } else { "Play again (Enter)" };
                goes_on = ui.add(widgets::primary_button(ui, None, label)).clicked()
                    || ui.input(|input| input.key_pressed(Key::Enter));
            });
        });
        goes_on
    }

    fn to_log(&self) -> Option<LoggedPlay> {
        let keys = self.recipe.schema().own_play()?.columns.iter().map(|column| &column.key);
        Some(LoggedPlay {
            player: self.player.clone(),
            run: self.run,
            results: keys.zip(self.running.results()).collect(),
            level: self.level.clone(),
            recipe: self.recipe.clone(),
            tape: self.tape.clone(),
            pick: self.pick.clone(),
        })
    }
}
