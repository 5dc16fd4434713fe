//! A level in motion: a person playing it, or any play replayed. It knows no kind.

mod replay;
mod session;

use std::sync::Arc;

use egui::Ui;
use levelwright_core::PlaySeed;
use levelwright_runtime::{Level, Recipe};

pub(crate) use self::replay::Replay;
pub(crate) use self::session::{AfterFrame, Play};
use crate::ui::camera::Camera;

/// Gives a level's game at its first moment, or `None` if the level is not of its kind.
pub(crate) type StartPlay = fn(&Recipe, &Arc<Level>, PlaySeed) -> Option<Box<dyn PlayView>>;

/// A kind's game at one moment, with the means to draw it.
pub(crate) trait PlayView: Send {
    fn ticks_per_second(&self) -> u32;

    /// Takes one entry of a [`Tape`](levelwright_core::Tape).
    fn step(&mut self, input: u32);

    /// How it ended, once it has: "reached the exit".
    fn ending(&self) -> Option<&'static str>;

    /// One for each of the kind's play columns.
    fn results(&self) -> Vec<f64>;

    fn copy(&self) -> Box<dyn PlayView>;

    /// Draws all of it for a watcher. `blend` goes from the last tick (0) to this one (1).
    fn watch_ui(&self, ui: &mut Ui, camera: &mut Camera, blend: f32);

    /// Draws what the player can see, and reads the controls. Returns whether any is in use.
    fn play_ui(&mut self, ui: &mut Ui, blend: f32) -> bool;

    /// What the controls have done since the last call.
    fn take_input(&mut self) -> u32;

    /// The controls, in a line.
    fn controls(&self) -> &'static str;
}

/// Turns the time between frames into whole ticks.
#[derive(Default)]
pub(crate) struct Clock {
    /// The share of a tick that is left over.
    pub blend: f32,
}

impl Clock {
    /// After a stall it drops the lost time, and does not race to catch up.
    pub fn advance(&mut self, ui: &Ui, ticks_per_second: f32) -> usize {
        ui.ctx().request_repaint();
        let ticks = self.blend + ui.input(|input| input.stable_dt).min(0.2) * ticks_per_second;
        self.blend = ticks.fract();
        ticks as usize
    }
}

/// "1:05"
pub(crate) fn minutes(seconds: f32) -> String {
    format!("{}:{:02}", seconds as u32 / 60, seconds as u32 % 60)
}
