//! The views of the two kinds of dungeon.

mod action;
mod board;
mod canvas;
mod evolution;
mod graph;
mod gun_choice;
mod hand;
mod heat;
mod legend;
mod shootout;
mod steps;
mod survey;
mod toolbox;

use std::sync::Arc;

use egui::{Panel, Ui};
use levelwright_runtime::Level;

use self::canvas::{Canvas, Drawn};
use self::evolution::EvolutionPanel;
pub(super) use self::shootout::Shootout;
use self::steps::Steps;
use super::{Camera, Overlay, Tool, View};
use crate::document::State;
use crate::edit::Edit;
use crate::scene::{Action, Scene};
use crate::tabs::Tab;
use crate::theme;

#[derive(Default)]
pub(super) struct DungeonView {
    canvas: Canvas,
    steps: Steps,
}

impl View for DungeonView {
    fn overlays(&self) -> &'static [Overlay] {
        &[Overlay::Route, Overlay::Rooms, Overlay::Steps, Overlay::Movement, Overlay::Deaths, Overlay::Legend]
    }

    fn tools(&self) -> &'static [Tool] {
        Tool::ALL
    }

    fn play_options_ui(&self, ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
        gun_choice::ui(ui, scene, actions);
    }

    fn ui(&mut self, ui: &mut Ui, scene: &Scene, level: &Arc<Level>, camera: &mut Camera, actions: &mut Vec<Action>) {
        if scene.overlays.contains(&Overlay::Steps) {
            Panel::bottom("steps")
                .frame(theme::panel_frame(ui))
                .show(ui, |ui| self.steps.controls_ui(ui, scene.recipe(), level));
        } else {
            self.steps = Steps::default();
        }
        self.canvas.ui(ui, scene, level, camera, actions, |board| self.steps.paint(board));
    }

    fn update(&mut self, _: &egui::Context, _: &State) -> Option<Edit> {
        self.canvas.surveying.poll();
        None
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        self.canvas.surveying.is_busy()
    }
}

#[derive(Default)]
pub(super) struct RoomsView {
    canvas: Canvas,
    evolution: EvolutionPanel,
}

impl View for RoomsView {
    fn overlays(&self) -> &'static [Overlay] {
        &[Overlay::Route, Overlay::Rooms, Overlay::Graph, Overlay::Movement, Overlay::Deaths, Overlay::Legend]
    }

    fn usual_overlays(&self) -> &'static [Overlay] {
        &[Overlay::Graph, Overlay::Legend]
    }

    fn tools(&self) -> &'static [Tool] {
        Tool::ALL
    }

    fn play_options_ui(&self, ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
        gun_choice::ui(ui, scene, actions);
    }

    fn ui(&mut self, ui: &mut Ui, scene: &Scene, level: &Arc<Level>, camera: &mut Camera, actions: &mut Vec<Action>) {
        if scene.tab != Tab::Evolution || scene.tool != Tool::Look {
            self.evolution.show_the_level();
        }
        let board = self.canvas.ui(ui, scene, level, camera, actions, |board| self.evolution.paint(board, level));
        if let (Some(board), Some(Drawn { level, survey, .. })) = (board, &self.canvas.drawn)
            && let Some(dungeon) = level.content.as_dungeon()
            && scene.overlays.contains(&Overlay::Graph)
            && matches!(scene.tool, Tool::Look | Tool::Select)
        {
            graph::paint(&board, dungeon, &survey.rooms);
        }
    }

    fn tabs(&self) -> &'static [Tab] {
        &[Tab::Evolution]
    }

    fn tab_ui(&mut self, ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
        self.evolution.ui(ui, scene, actions);
    }

    fn update(&mut self, _: &egui::Context, _: &State) -> Option<Edit> {
        self.canvas.surveying.poll();
        self.evolution.history.poll();
        None
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        self.canvas.surveying.is_busy() || self.evolution.history.is_busy()
    }
}
