//! Watching a play again on the canvas, with pause, speed and a scrubber.

use std::sync::Arc;

use egui::{Key, Label, Panel, Slider, Ui};
use levelwright_core::{Cancel, Tape};

use super::{Clock, PlayView, StartPlay, minutes};
use crate::model::context::Action;
use crate::model::edit::Edit;
use crate::model::task::Task;
use crate::model::watch::Watch;
use crate::ui::camera::Camera;
use crate::ui::symbols::Symbol;
use crate::ui::{theme, widgets};

/// The scrubber replays from the nearest of this many stored moments.
const MOMENTS: usize = 24;

struct Film {
    tape: Tape,
    /// The game after every `gap` ticks, from the start.
    moments: Vec<Box<dyn PlayView>>,
    gap: usize,
    now: Box<dyn PlayView>,
    tick: usize,
}

impl Film {
    fn of(watch: &Watch, start: StartPlay, cancel: &Cancel) -> Option<Self> {
        let (recipe, level, tape) = match watch {
            Watch::Bot { recipe, level, seed, bot, run } => {
                let level = level.clone().or_else(|| recipe.roll(*seed, cancel).level.ok().map(Arc::new))?;
                (&**recipe, level.clone(), recipe.record(&level, *bot, *run, cancel).ok()?)
            }
            Watch::Person(play) => (&play.recipe, play.level.clone(), play.tape.clone()),
        };
        let mut running = start(recipe, &level, watch.turn())?;
        let (mut moments, gap) = (vec![running.copy()], tape.0.len().div_ceil(MOMENTS).max(1));
        for inputs in tape.0.chunks_exact(gap).take_while(|_| !cancel.is_cancelled()) {
            inputs.iter().for_each(|&input| running.step(input));
            moments.push(running.copy());
        }
        Some(Self { now: moments[0].copy(), tick: 0, tape, moments, gap })
    }

    fn seek(&mut self, tick: usize) {
        let tick = tick.min(self.tape.0.len());
        if tick < self.tick || tick - self.tick > self.gap {
            (self.now, self.tick) = (self.moments[tick / self.gap].copy(), tick / self.gap * self.gap);
        }
        self.tape.0[self.tick..tick].iter().for_each(|&input| self.now.step(input));
        self.tick = tick;
    }

    fn is_at_end(&self) -> bool {
        self.tick == self.tape.0.len()
    }
}

pub(crate) struct Replay {
    pub watch: Watch,
    task: Option<Task<Film>>,
    film: Option<Film>,
    clock: Clock,
    speed: f32,
    is_paused: bool,
}

impl Replay {
    pub fn start(ctx: &egui::Context, watch: Watch, start: StartPlay) -> Self {
        let watched = watch.clone();
        let task = Task::spawn(ctx, move |reporter| {
            Film::of(&watched, start, &reporter.cancel).into_iter().for_each(|film| reporter.send(film))
        });
        Self { watch, task: Some(task), film: None, clock: Clock::default(), speed: 1.0, is_paused: false }
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    /// Returns whether it stays open. `has_keys` is false while something else is listening to them.
    pub fn ui(&mut self, ui: &mut Ui, camera: &mut Camera, has_keys: bool, actions: &mut Vec<Action>) -> bool {
        self.film = Task::poll(&mut self.task).pop().or(self.film.take());
        let pressed = |key| has_keys && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
        let (closes, toggles) = (pressed(Key::Escape), pressed(Key::Space));
        let frame = theme::panel_frame(ui).inner_margin(egui::Margin::symmetric(10, 4));
        let closes =
            Panel::bottom("replay").frame(frame).show(ui, |ui| self.controls_ui(ui, toggles, actions)).inner || closes;
        match &mut self.film {
            Some(film) => {
                let is_moving = !self.is_paused && !film.is_at_end();
                if is_moving {
                    film.seek(film.tick + self.clock.advance(ui, self.speed * film.now.ticks_per_second() as f32));
                }
                film.now.watch_ui(ui, camera, if is_moving { self.clock.blend } else { 1.0 });
            }
            None => drop(ui.put(ui.available_rect_before_wrap(), egui::Spinner::new().size(24.0))),
        }
        !closes && (self.film.is_some() || self.task.is_some())
    }

    /// Returns whether it is to close.
    fn controls_ui(&mut self, ui: &mut Ui, toggles: bool, actions: &mut Vec<Action>) -> bool {
        ui.spacing_mut().item_spacing.y = 0.0;
        let title = |ui: &mut Ui| {
            let mut closes = widgets::icon_button_ui(ui, Symbol::Close, "Close the replay").clicked();
            if let Watch::Person(play) = &self.watch
                && is_deleted_ui(ui)
            {
                actions.push(Edit::ForgetPlay(play.clone()).into());
                closes = true;
            }
            let ending = self
                .film
                .as_ref()
                .filter(|film| film.is_at_end())
                .map(|film| film.now.ending().unwrap_or("left the level"));
            let text = format!(
                "Replay of {}{}",
                self.watch.title(),
                ending.map(|ending| format!(": {ending}")).unwrap_or_default()
            );
            widgets::from_left_ui(ui, |ui| ui.add(Label::new(text).truncate()));
            closes
        };
        let closes = ui.horizontal(|ui| widgets::from_right_ui(ui, title)).inner;
        let Some(film) = &mut self.film else { return closes };
        ui.horizontal(|ui| {
            let is_still = self.is_paused || film.is_at_end();
            if widgets::play_ui(ui, !is_still, ["Resume", "Pause"]) || toggles {
                self.is_paused = !is_still;
                film.seek(if film.is_at_end() { 0 } else { film.tick });
            }
            widgets::from_right_ui(ui, |ui| {
                widgets::speed_ui(ui, &mut self.speed, "Replay speed");
                let time = |ticks: usize| minutes(ticks as f32 / film.now.ticks_per_second() as f32);
                ui.add_sized(
                    [72.0, 20.0],
                    Label::new(theme::note(format!("{} of {}", time(film.tick), time(film.tape.0.len())))),
                );
                let mut tick = film.tick;
                ui.spacing_mut().slider_width = ui.available_width() - 4.0;
                let scrubber = Slider::new(&mut tick, 0..=film.tape.0.len()).show_value(false).smart_aim(false);
                if ui.add(scrubber).accessible_name("Replay position").changed() {
                    self.is_paused = true;
                    film.seek(tick);
                }
            });
        });
        closes
    }
}

/// It asks twice, because undo leaves people's plays alone.
fn is_deleted_ui(ui: &mut Ui) -> bool {
    let opener = widgets::icon_button_ui(ui, Symbol::Delete, "Delete this play");
    let answer = egui::Popup::menu(&opener).show(|ui| {
        ui.label(theme::note("Undo does not bring it back."));
        ui.button("Delete it for good").clicked()
    });
    answer.is_some_and(|answer| answer.inner)
}
