//! A game of tower defence on the stage: a person's against the director, or anyone's replayed.

use std::collections::VecDeque;
use std::sync::Arc;

use egui::{Button, Key, Panel, Ui};
use levelwright_core::{PlaySeed, Simulation, rounded};
use levelwright_defence::{Game, Layout, Opponent, Order, Schedule, WavesGenerator};
use levelwright_runtime::{Level, Recipe};

use super::board::{Board, bounds};
use super::{counts_ui, leaks_phrase, slots};
use crate::panels::play::PlayView;
use crate::ui::{Camera, theme, widgets};

pub(crate) struct WavesPlay {
    level: Arc<Level>,
    game: Game,
    orders: VecDeque<Order>,
    opponent: Opponent,
    speed: f32,
    camera: Camera,
    /// The next wave is cached, because finding it takes a search.
    next_wave: Option<NextWave>,
}

struct NextWave {
    asked: (usize, Layout, Opponent),
    /// The count of each unit, for each lane.
    counts: Vec<Vec<u32>>,
}

fn schedule_of(level: &Level) -> &Schedule {
    level.content.as_schedule().expect("a game starts only from a schedule")
}

impl WavesPlay {
    pub fn start(recipe: &Recipe, level: &Arc<Level>, play_seed: PlaySeed) -> Option<Self> {
        let schedule = level.content.as_schedule()?;
        Some(Self::at(
            level,
            Game::new(schedule, recipe.generator::<WavesGenerator>().ok()?.planner_for(schedule), play_seed),
        ))
    }

    fn at(level: &Arc<Level>, game: Game) -> Self {
        let (level, orders, camera) = (level.clone(), VecDeque::new(), Camera::default());
        Self { level, game, orders, opponent: Opponent::Director, speed: 1.0, camera, next_wave: None }
    }

    fn score_ui(&self, ui: &mut Ui) {
        let Game { defender_state, battle, tallies, planner, .. } = &self.game;
        let count = schedule_of(&self.level).waves.len();
        let lost = battle.as_ref().map_or(0, |battle| battle.tally().lives_lost);
        let wave = if self.game.is_over() { tallies.len() } else { tallies.len() + 1 };
        ui.label(theme::bold(format!("Wave {wave} of {count}")));
        ui.label(format!("Lives: {}", defender_state.lives_left(&planner.world).saturating_sub(lost)));
        ui.label(format!("Money: {}", defender_state.money));
    }

    fn side_ui(&mut self, ui: &mut Ui) {
        self.score_ui(ui);
        if let Some(last) = self.game.tallies.last() {
            let leaks = leaks_phrase(last.leaks, last.lives_lost);
            ui.label(theme::note(format!("The last wave covered {}%, with {leaks}.", rounded(last.completion))));
        }
        ui.separator();
        if self.game.is_over() {
            return;
        }
        let (is_building, is_pressed) =
            (self.game.battle.is_none(), ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Space)));
        ui.horizontal(|ui| {
            let button = if is_building {
                widgets::primary_button(ui, None, "Send the wave")
            } else {
                Button::new("Skip to its end")
            };
            if (ui.add(button).clicked() || is_pressed)
                && !self.orders.iter().any(|order| !matches!(order, Order::Work(_)))
            {
                self.orders.push_back(if is_building { Order::Send(self.opponent) } else { Order::Skip });
            }
            widgets::speed_ui(ui, &mut self.speed, "Speed of the wave");
        });
        let schedule = schedule_of(&self.level);
        ui.add_enabled_ui(is_building && self.game.can_answer(schedule), |ui| {
            ui.radio_value(&mut self.opponent, Opponent::Director, "The director answers me");
            ui.radio_value(&mut self.opponent, Opponent::Schedule, "The schedule as it is");
        })
        .response
        .on_disabled_hover_text(if is_building {
            "The next wave is pinned, or the recipe has no director that fits its tables"
        } else {
            "This can be changed between waves"
        });
        let asked = (self.game.tallies.len(), self.game.defender_state.layout.clone(), self.opponent);
        if self.next_wave.as_ref().is_none_or(|next_wave| next_wave.asked != asked) {
            let mut counts = vec![vec![0; schedule.units.len()]; self.game.planner.world.lane_count()];
            self.game
                .coming(schedule, self.opponent)
                .iter()
                .for_each(|arrival| counts[arrival.lane][arrival.unit] += 1);
            self.next_wave = Some(NextWave { asked, counts });
        }
        ui.separator();
        let lanes = self.next_wave.as_ref().map_or(&[][..], |next_wave| &next_wave.counts);
        egui::ScrollArea::vertical().show(ui, |ui| {
            for (number, counts) in (1..).zip(lanes).filter(|(_, counts)| counts.iter().any(|&count| count > 0)) {
                let lane = if lanes.len() > 1 { format!("lane {number}") } else { "the lane".to_owned() };
                ui.weak(format!("{} {lane}", if is_building { "Coming down" } else { "On" }));
                counts_ui(ui, &schedule.units, counts);
            }
        });
    }
}

fn board_ui<'a>(ui: &mut Ui, game: &'a Game, camera: &mut Camera, blend: f32) -> Board<'a> {
    let world = &game.planner.world;
    let board = Board::new(ui, world, bounds(world, 1.0), camera);
    board.paint_lane(&game.defender_state.layout);
    game.battle.iter().for_each(|battle| board.paint_battle(ui, &game.defender_state.layout, battle, blend));
    board
}

impl PlayView for WavesPlay {
    fn ticks_per_second(&self) -> u32 {
        let speed = if self.game.battle.is_some() { self.speed as u32 } else { 1 };
        self.game.planner.world.rules.ticks_per_second * speed
    }

    fn step(&mut self, input: u32) {
        Simulation::step(&mut self.game, schedule_of(&self.level), input);
    }

    fn ending(&self) -> Option<&'static str> {
        self.game.outcome()
    }

    fn results(&self) -> Vec<f64> {
        self.game.results(schedule_of(&self.level))
    }

    fn copy(&self) -> Box<dyn PlayView> {
        Box::new(Self::at(&self.level, self.game.clone()))
    }

    fn watch_ui(&self, ui: &mut Ui, camera: &mut Camera, blend: f32) {
        let frame = egui::Frame::new().inner_margin(egui::Margin::symmetric(10, 4));
        widgets::inset(Panel::top("score"), 28.0).frame(frame).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 16.0;
            ui.horizontal(|ui| self.score_ui(ui));
        });
        board_ui(ui, &self.game, camera, blend);
    }

    fn play_ui(&mut self, ui: &mut Ui, blend: f32) -> bool {
        widgets::inset(Panel::right("defence"), 220.0).frame(theme::panel_frame(ui)).show(ui, |ui| self.side_ui(ui));
        let board = board_ui(ui, &self.game, &mut self.camera, blend);
        if self.game.battle.is_none() && !self.game.is_over() {
            let works = slots::ui(ui, &board, &self.game.defender_state.layout, Some(self.game.defender_state.money));
            self.orders.extend(works.into_iter().map(Order::Work));
        }
        !self.orders.is_empty()
    }

    fn take_input(&mut self) -> u32 {
        self.orders.pop_front().unwrap_or(Order::Wait).pack()
    }

    fn controls(&self) -> &'static str {
        "Between waves, click a slot to build, upgrade or sell. Space sends the wave, and then skips to its end."
    }
}
