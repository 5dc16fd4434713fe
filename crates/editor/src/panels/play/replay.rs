//! Watching a play again on the canvas, with pause, speed and a scrubber.

use std::sync::Arc;

use egui::{Key, Label, Panel, Slider, Ui};
use levelwright_core::{Cancel, Error, Tape};

use super::{Clock, PlayView, StartPlay, minutes};
use crate::model::{Action, Edit, Task, Watch};
use crate::ui::{Camera, Symbol, theme, widgets};

/// The scrubber replays from the latest earlier snapshot, of which there are about this many.
const SNAPSHOTS: usize = 24;

struct Playback {
    tape: Tape,
    /// The game's state at the start and after every `interval` ticks.
    snapshots: Vec<Box<dyn PlayView>>,
    interval: usize,
    now: Box<dyn PlayView>,
    tick: usize,
}

impl Playback {
    fn of(watch: &Watch, start: StartPlay, cancel: &Cancel) -> Result<Self, Error> {
        let (recipe, level, tape) = match watch {
            Watch::Bot { recipe, level, seed, bot, run } => {
                let level = level.clone().map_or_else(|| recipe.roll(*seed, cancel).level.map(Arc::new), Ok)?;
                (&**recipe, level.clone(), recipe.record(&level, *bot, *run, cancel)?)
            }
            Watch::Person(play) => (&play.recipe, play.level.clone(), play.tape.clone()),
        };
        let mut running =
            start(recipe, &level, watch.play_seed()).ok_or_else(|| Error::invalid("this level cannot be replayed"))?;
        let (mut snapshots, interval) = (vec![running.copy()], tape.0.len().div_ceil(SNAPSHOTS).max(1));
        for inputs in tape.0.chunks_exact(interval).take_while(|_| !cancel.is_cancelled()) {
            inputs.iter().for_each(|&input| running.step(input));
            snapshots.push(running.copy());
        }
        Ok(Self { now: snapshots[0].copy(), tick: 0, tape, snapshots, interval })
    }

    fn seek(&mut self, tick: usize) {
        let tick = tick.min(self.tape.0.len());
        if tick < self.tick || tick - self.tick > self.interval {
            (self.now, self.tick) = (self.snapshots[tick / self.interval].copy(), tick / self.interval * self.interval);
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
    task: Option<Task<Playback>>,
    playback: Option<Playback>,
    clock: Clock,
    speed: f32,
    is_paused: bool,
}

impl Replay {
    pub fn start(ctx: &egui::Context, watch: Watch, start: StartPlay) -> Self {
        let watched = watch.clone();
        let task = Task::spawn(ctx, move |reporter| match Playback::of(&watched, start, &reporter.cancel) {
            Ok(playback) => reporter.send(playback),
            Err(error) => reporter.fail(error),
        });
        Self { watch, task: Some(task), playback: None, clock: Clock::default(), speed: 1.0, is_paused: false }
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    /// Returns whether the replay stays open. `has_keys` is false while something else reads the keyboard.
    pub fn ui(&mut self, ui: &mut Ui, camera: &mut Camera, has_keys: bool, actions: &mut Vec<Action>) -> bool {
        self.playback = Task::poll(&mut self.task).pop().or(self.playback.take());
        let pressed = |key| has_keys && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
        let (closes, toggles) = (pressed(Key::Escape), pressed(Key::Space));
        let frame = theme::panel_frame(ui).inner_margin(egui::Margin::symmetric(10, 4));
        let closes =
            Panel::bottom("replay").frame(frame).show(ui, |ui| self.controls_ui(ui, toggles, actions)).inner || closes;
        match &mut self.playback {
            Some(playback) => {
                let is_moving = !self.is_paused && !playback.is_at_end();
                if is_moving {
                    playback.seek(
                        playback.tick + self.clock.advance(ui, self.speed * playback.now.ticks_per_second() as f32),
                    );
                }
                playback.now.watch_ui(ui, camera, if is_moving { self.clock.blend } else { 1.0 });
            }
            None => drop(ui.put(ui.available_rect_before_wrap(), egui::Spinner::new().size(24.0))),
        }
        !closes && (self.playback.is_some() || self.task.is_some())
    }

    /// Returns whether the replay should close.
    fn controls_ui(&mut self, ui: &mut Ui, toggles: bool, actions: &mut Vec<Action>) -> bool {
        ui.spacing_mut().item_spacing.y = 0.0;
        let title = |ui: &mut Ui| {
            let mut closes = widgets::icon_button_ui(ui, Symbol::Close, "Close the replay").clicked();
            if let Watch::Person(play) = &self.watch
                && confirm_delete_ui(ui)
            {
                actions.push(Edit::ForgetPlay(play.clone()).into());
                closes = true;
            }
            let ending = self
                .playback
                .as_ref()
                .filter(|playback| playback.is_at_end())
                .map(|playback| playback.now.ending().unwrap_or("left the level"));
            let text = format!(
                "Replay of {}{}",
                self.watch.title(),
                ending.map(|ending| format!(": {ending}")).unwrap_or_default()
            );
            widgets::from_left_ui(ui, |ui| ui.add(Label::new(text).truncate()));
            closes
        };
        let closes = ui.horizontal(|ui| widgets::from_right_ui(ui, title)).inner;
        let Some(playback) = &mut self.playback else { return closes };
        ui.horizontal(|ui| {
            let is_still = self.is_paused || playback.is_at_end();
            if widgets::play_ui(ui, !is_still, ["Resume", "Pause"]) || toggles {
                self.is_paused = !is_still;
                playback.seek(if playback.is_at_end() { 0 } else { playback.tick });
            }
            widgets::from_right_ui(ui, |ui| {
                widgets::speed_ui(ui, &mut self.speed, "Replay speed");
                let time = |ticks: usize| minutes(ticks as f32 / playback.now.ticks_per_second() as f32);
                ui.add_sized(
                    [72.0, 20.0],
                    Label::new(theme::note(format!("{} of {}", time(playback.tick), time(playback.tape.0.len())))),
                );
                let mut tick = playback.tick;
                ui.spacing_mut().slider_width = ui.available_width() - 4.0;
                let scrubber = Slider::new(&mut tick, 0..=playback.tape.0.len()).show_value(false).smart_aim(false);
                if ui.add(scrubber).accessible_name("Replay position").changed() {
                    self.is_paused = true;
                    playback.seek(tick);
                }
            });
        });
        closes
    }
}

/// Returns whether the play should be deleted. It asks for confirmation, because undo does not restore a play.
fn confirm_delete_ui(ui: &mut Ui) -> bool {
    let opener = widgets::icon_button_ui(ui, Symbol::Delete, "Delete this play");
    let answer = egui::Popup::menu(&opener).show(|ui| {
        ui.label(theme::note("Undo does not bring it back."));
        ui.button("Delete it for good").clicked()
    });
    answer.is_some_and(|answer| answer.inner)
}
