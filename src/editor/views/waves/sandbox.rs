//! One wave on its lane, against the reference defender's towers or the designer's own.

use std::sync::Arc;

use egui::Ui;

use super::board::{Board, bounds};
use super::slots;
use crate::catalog::{ContentHash, Level, Recipe};
use crate::editor::edit::WaveEdit;
use crate::editor::scene::{Action, Scene};
use crate::editor::stage::Clock;
use crate::editor::symbols::Symbol;
use crate::editor::task::Latest;
use crate::editor::views::Camera;
use crate::editor::widgets;
use crate::games::defence::{
    Answer, Battery, Battle, Brief, Layout, Params, Placed, Spawn, Tally, Walker, WaveDirector, World, choosing,
    fighting,
};
use crate::recipe::Cancel;

const SPEEDS: [f32; 4] = [1.0, 2.0, 4.0, 8.0];

pub(super) struct Sandbox {
    latest: Latest<Question, Option<Skirmish>>,
    /// As far as it has been watched.
    battle: Option<Battle>,
    clock: Clock,
    speed: f32,
    is_paused: bool,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self { latest: Latest::default(), battle: None, clock: Clock::default(), speed: 4.0, is_paused: false }
    }
}

#[derive(PartialEq)]
struct Question {
    level: ContentHash,
    place: usize,
    towers: Option<Arc<[Placed]>>,
    director: Option<WaveDirector>,
}

/// A wave, and what comes of it.
pub(super) struct Skirmish {
    pub level: Arc<Level>,
    pub world: Arc<World>,
    pub brief: Brief,
    layout: Layout,
    /// The director's, whether or not the wave is.
    pub answer: Answer,
    pub spawns: Vec<Spawn>,
    start: Battle,
    pub tally: Tally,
    fallen: Vec<Walker>,
}

impl Skirmish {
    fn of(
        recipe: &Recipe,
        level: Arc<Level>,
        place: usize,
        towers: Option<Arc<[Placed]>>,
        cancel: &Cancel,
    ) -> Option<Self> {
        let schedule = level.content.as_schedule()?;
        let (commander, wave) = (recipe.waves().ok()?.commander_for(schedule), schedule.waves.get(place)?);
        let (world, seed) =
            (commander.world.clone(), Params::read(&mut recipe.values_of(&level).into_iter()).drawing.waves_seed);
        let layout =
            towers.as_deref().map_or_else(|| schedule.layout_at(place, &world), |towers| Layout::of(towers, &world));
        let brief = Brief {
            wave: place as u32 + 1,
            budget: wave.budget,
            target: wave.target,
            lives_lost: schedule.lives_lost_before(place),
        };
        let mut answer = commander.answer(brief, &layout, choosing(seed, brief.wave));
        let spawns = if towers.is_none() || wave.pinned {
            (answer.predicted, answer.in_reach) = (wave.predicted, wave.in_reach);
            wave.spawns.clone()
        } else {
            Spawn::all(&answer.arrivals, &world)
        };
        let start =
            Battle::new(&Battery::new(&world, &layout), Spawn::arrivals(&spawns, &world), fighting(seed, brief.wave));
        let (mut battle, mut fallen) = (start.clone(), Vec::new());
        while !battle.is_over() && !cancel.is_cancelled() {
            battle.skip_lull();
            battle.step();
            fallen.extend(&battle.fallen);
        }
        Some(Self { tally: battle.tally(), level, world, brief, layout, answer, spawns, start, fallen })
    }
}

impl Sandbox {
    pub fn ask(&mut self, ctx: &egui::Context, scene: &Scene, level: &Arc<Level>, place: usize) {
        let towers = scene.document.now.bench().trial_towers.clone();
        let director = scene.recipe().wave_director().cloned();
        let question = Question { level: level.content_hash, place, towers: towers.clone(), director };
        let prepare = || {
            let (recipe, level) = (scene.recipe().clone(), level.clone());
            move |cancel: &_| Skirmish::of(&recipe, level, place, towers, cancel)
        };
        self.latest.ask(ctx, question, prepare);
    }

    pub fn poll(&mut self) {
        if self.latest.poll() {
            self.battle = self.skirmish().map(|skirmish| skirmish.start.clone());
        }
    }

    pub fn skirmish(&self) -> Option<&Skirmish> {
        self.latest.answer.as_ref()?.as_ref()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.latest.is_busy()
    }

    pub fn controls_ui(&mut self, ui: &mut Ui) {
        let is_still = self.is_paused || self.battle.is_none();
        let (symbol, name) = if is_still { (Symbol::Play, "Run the wave") } else { (Symbol::Pause, "Pause the wave") };
        if widgets::icon_button_ui(ui, symbol, name).clicked() {
            self.is_paused = !is_still;
            self.battle = self.battle.take().or_else(|| Some(self.skirmish()?.start.clone()));
        }
        speed_ui(ui, &mut self.speed);
    }

    pub fn ui(&mut self, ui: &mut Ui, scene: &Scene, camera: &mut Camera, actions: &mut Vec<Action>) {
        let Some(Some(Skirmish { world, layout, fallen, .. })) = &self.latest.answer else { return };
        // It runs once, so that the editor comes to rest.
        if let Some(battle) = self.battle.as_mut().filter(|_| !self.is_paused) {
            (0..self.clock.advance(ui, self.speed * world.rules.ticks_per_second as f32)).for_each(|_| battle.step());
        }
        self.battle.take_if(|battle| battle.is_over());
        let board = Board::new(ui, world, bounds(world, 0.7), camera);
        board.paint_lane(layout);
        board.paint_graves(ui, fallen);
        self.battle.iter().for_each(|battle| board.paint_battle(ui, layout, battle, self.clock.blend));

        let towers = &scene.document.now.bench().trial_towers;
        let mut latest = towers.as_deref().map_or_else(|| layout.clone(), |towers| Layout::of(towers, world));
        let works = slots::ui(ui, &board, &latest, None);
        works.iter().for_each(|&work| latest.carry_out(work, world));
        if !works.is_empty() {
            actions.push(WaveEdit::TryTowers(Some(latest.since(&Layout::empty(world), world).into())).into());
        }
    }
}

pub(super) fn speed_ui(ui: &mut Ui, speed: &mut f32) {
    let combo = egui::ComboBox::from_id_salt("wave speed").width(48.0).selected_text(format!("{speed}×"));
    let speeds = |ui: &mut Ui| SPEEDS.map(|option| ui.selectable_value(speed, option, format!("{option}×")));
    combo.show_ui(ui, speeds).response.accessible_name("Speed of the wave");
}
