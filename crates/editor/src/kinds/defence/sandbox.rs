//! One wave on its lane, against the reference defender's towers or the designer's own.

use std::sync::Arc;

use egui::Ui;
use levelwright_defence::{Battle, Layout, Placed, WaveDirector};
use levelwright_runtime::{ContentHash, Level};

use super::board::{Board, bounds};
use super::edit::WaveEdit;
use super::simulated_wave::SimulatedWave;
use super::slots;
use crate::model::{Action, FrameContext, Query};
use crate::panels::play::Clock;
use crate::ui::{Camera, widgets};

pub(super) struct Sandbox {
    latest: Query<TrialRequest, Option<SimulatedWave>>,
    /// The battle that is being animated, at the tick on screen.
    battle: Option<Battle>,
    clock: Clock,
    speed: f32,
    is_paused: bool,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self { latest: Query::default(), battle: None, clock: Clock::default(), speed: 4.0, is_paused: false }
    }
}

#[derive(PartialEq)]
struct TrialRequest {
    level: ContentHash,
    wave_index: usize,
    towers: Option<Arc<[Placed]>>,
    director: Option<WaveDirector>,
}

impl Sandbox {
    pub fn ask(&mut self, ctx: &egui::Context, context: &FrameContext, level: &Arc<Level>, wave_index: usize) {
        let towers = context.document.now.slot().trial_towers.clone();
        let director = context.recipe().wave_director().cloned();
        let request = TrialRequest { level: level.content_hash, wave_index, towers: towers.clone(), director };
        let prepare = || {
            let (recipe, level) = (context.recipe().clone(), level.clone());
            move |cancel: &_| SimulatedWave::of(&recipe, level, wave_index, towers, cancel)
        };
        self.latest.ask(ctx, request, prepare);
    }

    pub fn poll(&mut self) {
        if self.latest.poll() {
            self.battle = self.simulated_wave().map(|simulated_wave| simulated_wave.start.clone());
        }
    }

    pub fn simulated_wave(&self) -> Option<&SimulatedWave> {
        self.latest.answer.as_ref()?.as_ref()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.latest.is_busy()
    }

    pub fn controls_ui(&mut self, ui: &mut Ui) {
        let is_still = self.is_paused || self.battle.is_none();
        if widgets::play_ui(ui, !is_still, ["Run the wave", "Pause the wave"]) {
            self.is_paused = !is_still;
            self.battle = self.battle.take().or_else(|| Some(self.simulated_wave()?.start.clone()));
        }
        widgets::speed_ui(ui, &mut self.speed, "Speed of the wave");
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, camera: &mut Camera, actions: &mut Vec<Action>) {
        let Some(Some(SimulatedWave { world, layout, fallen, .. })) = &self.latest.answer else {
            return widgets::hint_ui(
                ui,
                if self.latest.is_busy() {
                    "Simulating the wave…"
                } else {
                    "This wave cannot be simulated until the tables are mended."
                },
            );
        };
        // The battle does not loop, so that an idle editor stops repainting.
        if let Some(battle) = self.battle.as_mut().filter(|_| !self.is_paused) {
            (0..self.clock.advance(ui, self.speed * world.rules.ticks_per_second as f32)).for_each(|_| battle.step());
        }
        self.battle.take_if(|battle| battle.is_over());
        let board = Board::new(ui, world, bounds(world, 0.7), camera);
        board.paint_lane(layout);
        board.paint_deaths(ui, fallen);
        self.battle.iter().for_each(|battle| board.paint_battle(ui, layout, battle, self.clock.blend));

        let towers = &context.document.now.slot().trial_towers;
        let mut latest = towers.as_deref().map_or_else(|| layout.clone(), |towers| Layout::of(towers, world));
        let works = slots::ui(ui, &board, &latest, None);
        works.iter().for_each(|&work| latest.carry_out(work, world));
        if !works.is_empty() {
            actions.push(WaveEdit::TryTowers(Some(latest.since(&Layout::empty(world), world).into())).into());
        }
    }
}
