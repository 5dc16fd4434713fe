//! Playing a level and replaying a play. Nothing here knows a kind.

mod replay;
mod session;

use std::sync::Arc;

use egui::Ui;
use levelwright_core::PlaySeed;
use levelwright_runtime::{Level, Recipe};

pub(crate) use self::replay::Replay;
pub(crate) use self::session::{AfterFrame, Play};
use crate::ui::Camera;

/// Returns a level's game at its first tick, or `None` if the level is of another kind.
pub(crate) type StartPlay = fn(&Recipe, &Arc<Level>, PlaySeed) -> Option<Box<dyn PlayView>>;

/// A kind's game at one moment, with the means to draw it.
pub(crate) trait PlayView: Send {
    fn ticks_per_second(&self) -> u32;

    /// Advances one tick, with one entry of a [`Tape`](levelwright_core::Tape) as the input.
    fn step(&mut self, input: u32);

    /// Returns how the game ended, such as "reached the exit", or `None` while it goes on.
    fn ending(&self) -> Option<&'static str>;

    /// Returns a value for each of the kind's play columns.
    fn results(&self) -> Vec<f64>;

    fn copy(&self) -> Box<dyn PlayView>;

    /// Draws the whole game for a spectator. `blend` goes from the last tick (0) to this one (1).
    fn watch_ui(&self, ui: &mut Ui, camera: &mut Camera, blend: f32);

    /// Draws what the player can see, and reads the controls. Returns whether any control is in use.
    fn play_ui(&mut self, ui: &mut Ui, blend: f32) -> bool;

    /// Returns the input that the controls have given since the last call.
    fn take_input(&mut self) -> u32;

    /// Returns one line of help that lists the controls.
    fn controls(&self) -> &'static str;
}

/// A clock that turns the time between frames into whole ticks.
#[derive(Default)]
pub(crate) struct Clock {
    /// The share of a tick that is left over.
    pub blend: f32,
}

impl Clock {
    /// Returns the number of ticks to run. After a stall the lost time is dropped, so the game does not race.
    pub fn advance(&mut self, ui: &Ui, ticks_per_second: f32) -> usize {
        ui.ctx().request_repaint();
        let ticks = self.blend + ui.input(|input| input.stable_dt).min(0.2) * ticks_per_second;
        self.blend = ticks.fract();
        ticks as usize
    }
}

/// Formats a time as minutes and seconds, such as "1:05".
pub(crate) fn minutes(seconds: f32) -> String {
    format!("{}:{:02}", seconds as u32 / 60, seconds as u32 % 60)
}
