//! The views of the kinds of dungeon.

mod analysis;
mod arena;
mod board;
mod canvas;
pub(crate) mod edit;
mod evolution;
mod fights;
mod flow;
mod graph;
mod gun_choice;
mod heat;
mod legend;
mod placement;
mod play;
mod steps;
mod tiled_art;
mod tool_state;
mod toolbox;

use std::sync::Arc;

use egui::{Panel, Ui};
use levelwright_core::PlaySeed;
use levelwright_runtime::{Level, Recipe};

use self::canvas::{Canvas, Drawn};
use self::evolution::EvolutionPanel;
pub(crate) use self::flow::FlowView;
use self::placement::PLACEMENT;
pub(super) use self::play::DungeonPlay;
use self::steps::Steps;
use super::director::card;
use crate::model::{Action, Edit, FrameContext, Overlay, State, Tab, Tool};
use crate::panels::play::{PlayView, StartPlay};
use crate::panels::view::View;
use crate::ui::{Camera, theme};

const EVOLUTION: Tab = Tab::of_kind("Evolution");

#[derive(Default)]
pub(crate) struct DungeonView {
    canvas: Canvas,
    steps: Steps,
}

impl View for DungeonView {
    fn play_starter(&self) -> Option<StartPlay> {
        Some(start_play)
    }

    fn metrics_header_ui(&self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        card::header_ui(ui, context, actions);
    }

    fn prediction_note(&self, recipe: &Recipe) -> Option<String> {
        card::source_note(recipe)
    }

    fn overlays(&self) -> &'static [Overlay] {
        &[
            Overlay::Route,
            Overlay::Rooms,
            Overlay::Steps,
            Overlay::Movement,
            Overlay::Deaths,
            Overlay::Fights,
            Overlay::Legend,
        ]
    }

    fn tools(&self) -> &'static [Tool] {
        Tool::ALL
    }

    fn play_options_ui(&self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        gun_choice::ui(ui, context, actions);
    }

    fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        level: &Arc<Level>,
        camera: &mut Camera,
        actions: &mut Vec<Action>,
    ) {
        if context.overlays.contains(&Overlay::Steps) {
            Panel::bottom("steps")
                .frame(theme::panel_frame(ui))
                .show(ui, |ui| self.steps.controls_ui(ui, context.recipe(), level));
        } else {
            self.steps = Steps::default();
        }
        self.canvas.ui(ui, context, level, camera, actions, |board| self.steps.paint(board));
    }

    fn tabs(&self) -> &'static [Tab] {
        &[PLACEMENT]
    }

    fn tab_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        self.canvas.placement.ui(ui, context, actions);
    }

    fn update(&mut self, _: &egui::Context, _: &State) -> Option<Edit> {
        self.canvas.analysis_query.poll();
        None
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        self.canvas.analysis_query.is_busy()
    }
}

#[derive(Default)]
pub(crate) struct RoomsView {
    canvas: Canvas,
    evolution: EvolutionPanel,
}

impl View for RoomsView {
    fn play_starter(&self) -> Option<StartPlay> {
        Some(start_play)
    }

    fn metrics_header_ui(&self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        card::header_ui(ui, context, actions);
    }

    fn prediction_note(&self, recipe: &Recipe) -> Option<String> {
        card::source_note(recipe)
    }

    fn overlays(&self) -> &'static [Overlay] {
        &[
            Overlay::Route,
            Overlay::Rooms,
            Overlay::Graph,
            Overlay::Movement,
            Overlay::Deaths,
            Overlay::Fights,
            Overlay::Legend,
        ]
    }

    fn default_overlays(&self) -> &'static [Overlay] {
        &[Overlay::Graph, Overlay::Legend]
    }

    fn tools(&self) -> &'static [Tool] {
        Tool::ALL
    }

    fn play_options_ui(&self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        gun_choice::ui(ui, context, actions);
    }

    fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        level: &Arc<Level>,
        camera: &mut Camera,
        actions: &mut Vec<Action>,
    ) {
        if context.tab != EVOLUTION || context.tool != Tool::Look {
            self.evolution.show_finished_level();
        }
        let board = self.canvas.ui(ui, context, level, camera, actions, |board| self.evolution.paint(board, level));
        if let (Some(board), Some(Drawn { level, analysis, .. })) = (board, &self.canvas.drawn)
            && let Some(dungeon) = level.content.as_dungeon()
            && context.overlays.contains(&Overlay::Graph)
            && !context.overlays.contains(&Overlay::Fights)
            && context.tab != PLACEMENT
            && matches!(context.tool, Tool::Look | Tool::Select)
        {
            graph::paint(&board, dungeon, &analysis.rooms);
        }
    }

    fn tabs(&self) -> &'static [Tab] {
        &[EVOLUTION, PLACEMENT]
    }

    fn tab_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        if context.tab == PLACEMENT {
            self.canvas.placement.ui(ui, context, actions)
        } else {
            self.evolution.ui(ui, context, actions)
        }
    }

    fn update(&mut self, _: &egui::Context, _: &State) -> Option<Edit> {
        self.canvas.analysis_query.poll();
        self.evolution.history.poll();
        None
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        self.canvas.analysis_query.is_busy() || self.evolution.history.is_busy()
    }
}

pub(crate) fn start_play(recipe: &Recipe, level: &Arc<Level>, play_seed: PlaySeed) -> Option<Box<dyn PlayView>> {
    Some(Box::new(DungeonPlay::start(recipe, level, play_seed)?))
}
