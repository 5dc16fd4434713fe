//! The view of the kinds of dungeon.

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
use levelwright_runtime::{Kind, Level, Recipe};

use self::canvas::{Canvas, Drawn};
use self::evolution::EvolutionPanel;
use self::flow::FlowEditor;
use self::placement::PLACEMENT;
pub(super) use self::play::DungeonPlay;
use self::steps::Steps;
use super::director::card;
use crate::model::{Action, Edit, FrameContext, Overlay, State, Tab, Tool};
use crate::panels::play::{PlayView, StartPlay};
use crate::panels::view::View;
use crate::ui::{Camera, theme};

const EVOLUTION: Tab = Tab::of_kind("Evolution");

/// The view of every kind of dungeon. They differ only in what shows how the layout came about.
pub(crate) struct DungeonView {
    canvas: Canvas,
    layout: Layout,
}

enum Layout {
    Stamped(Steps),
    Evolved(Box<EvolutionPanel>),
    Flow(Box<FlowEditor>),
}

impl DungeonView {
    pub fn of(kind: Kind) -> Self {
        let layout = match kind {
            Kind::Rooms => Layout::Evolved(Box::default()),
            Kind::Flow => Layout::Flow(Box::default()),
            _ => Layout::Stamped(Steps::default()),
        };
        Self { canvas: Canvas::default(), layout }
    }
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
        use Overlay::{Deaths, Fights, Graph, Legend, Movement, Rooms, Route, Steps};
        match self.layout {
            Layout::Stamped(_) => &[Route, Rooms, Steps, Movement, Deaths, Fights, Legend],
            Layout::Evolved(_) => &[Route, Rooms, Graph, Movement, Deaths, Fights, Legend],
            Layout::Flow(_) => &[Graph, Route, Rooms, Movement, Deaths, Fights, Legend],
        }
    }

    fn default_overlays(&self) -> &'static [Overlay] {
        match self.layout {
            Layout::Stamped(_) => &[Overlay::Legend],
            Layout::Evolved(_) => &[Overlay::Graph, Overlay::Legend],
            Layout::Flow(_) => &[Overlay::Graph],
        }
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
        let (canvas, shows) = (&mut self.canvas, |overlay| context.overlays.contains(&overlay));
        match &mut self.layout {
            Layout::Stamped(steps) => {
                if shows(Overlay::Steps) {
                    let panel = Panel::bottom("steps").frame(theme::panel_frame(ui));
                    panel.show(ui, |ui| steps.controls_ui(ui, context.recipe(), level));
                } else {
                    *steps = Steps::default();
                }
                canvas.ui(ui, context, level, camera, actions, |board| steps.paint(board));
            }
            Layout::Evolved(evolution) => {
                if context.tab != EVOLUTION || context.tool != Tool::Look {
                    evolution.show_finished_level();
                }
                let board = canvas.ui(ui, context, level, camera, actions, |board| evolution.paint(board, level));
                if let (Some(board), Some(Drawn { level, analysis, .. })) = (board, &canvas.drawn)
                    && let Some(dungeon) = level.content.as_dungeon()
                    && shows(Overlay::Graph)
                    && !shows(Overlay::Fights)
                    && context.tab != PLACEMENT
                    && matches!(context.tool, Tool::Look | Tool::Select)
                {
                    graph::paint(&board, dungeon, &analysis.rooms);
                }
            }
            Layout::Flow(flow) => {
                flow.beside_map_ui(ui, context, actions);
                let board = canvas.ui(ui, context, level, camera, actions, |_| false);
                if let Some((board, dungeon)) = board.zip(level.content.as_dungeon()) {
                    canvas.clicked.take().into_iter().for_each(|at| flow.select_on_map(at, context, dungeon));
                    flow.paint_rooms(&board, context, dungeon);
                }
            }
        }
    }

    fn blank_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        if let Layout::Flow(flow) = &mut self.layout {
            flow.diagram_ui(ui, context, actions);
        }
    }

    fn tabs(&self) -> &'static [Tab] {
        match self.layout {
            Layout::Stamped(_) => &[PLACEMENT],
            Layout::Evolved(_) => &[EVOLUTION, PLACEMENT],
            Layout::Flow(_) => &[flow::GRAPH, flow::WALK, PLACEMENT],
        }
    }

    fn tab_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        match &mut self.layout {
            Layout::Evolved(evolution) if context.tab != PLACEMENT => evolution.ui(ui, context, actions),
            Layout::Flow(flow) if context.tab != PLACEMENT => flow.tab_ui(ui, context, actions),
            _ => self.canvas.placement.ui(ui, context, actions),
        }
    }

    fn update(&mut self, _: &egui::Context, _: &State) -> Option<Edit> {
        self.canvas.analysis_query.poll();
        if let Layout::Evolved(evolution) = &mut self.layout {
            evolution.history.poll();
        }
        None
    }

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        self.canvas.analysis_query.is_busy()
            || matches!(&self.layout, Layout::Evolved(evolution) if evolution.history.is_busy())
    }
}

pub(crate) fn start_play(recipe: &Recipe, level: &Arc<Level>, play_seed: PlaySeed) -> Option<Box<dyn PlayView>> {
    Some(Box::new(DungeonPlay::start(recipe, level, play_seed)?))
}
