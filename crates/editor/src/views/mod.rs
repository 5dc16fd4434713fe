//! The canvas. A kind's view is the only part of the editor that knows its content.

mod camera;
mod dungeon;
mod gun;
mod heat;
mod npc;
mod orbit;
mod platformer;
mod tool;
mod waves;

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Key, Ui};
use levelwright_core::Turn;
use levelwright_runtime::{Content, Kind, Level, Recipe};

pub(crate) use self::camera::Camera;
pub(crate) use self::tool::Tool;
use super::document::State;
use super::edit::Edit;
use super::scene::{Action, Scene};
use super::stage::Running;
use super::tabs::Tab;

pub(crate) trait View {
    /// What it can draw over a level.
    fn overlays(&self) -> &'static [Overlay];

    /// Those that are on at first.
    fn usual_overlays(&self) -> &'static [Overlay] {
        &[Overlay::Legend]
    }

    /// What the pointer can do on it, where that is a choice.
    fn tools(&self) -> &'static [Tool] {
        &[]
    }

    /// Fills the canvas.
    fn ui(&mut self, ui: &mut Ui, scene: &Scene, level: &Arc<Level>, camera: &mut Camera, actions: &mut Vec<Action>);

    /// Fills it while there is no level, for a view in which the cause can be mended.
    fn blank_ui(&mut self, _: &mut Ui, _: &Scene, _: &mut Vec<Action>) {}

    /// Text needs the room of the suggestions, and lists its own errors in place of the banner.
    fn is_showing_text(&self) -> bool {
        false
    }

    /// Whether its edits are part of one gesture that goes on, such as a spell of typing.
    fn is_mid_gesture(&self, _: &egui::Context) -> bool {
        false
    }

    /// Whether it pans and zooms.
    fn uses_camera(&self) -> bool {
        true
    }

    /// Rows of its own for the Playtest panel's options.
    fn play_options_ui(&self, _: &mut Ui, _: &Scene, _: &mut Vec<Action>) {}

    /// Its own panels under the canvas.
    fn tabs(&self) -> &'static [Tab] {
        &[]
    }

    /// Fills the one of those that the scene shows.
    fn tab_ui(&mut self, _: &mut Ui, _: &Scene, _: &mut Vec<Action>) {}

    /// The right end of the row of tabs, while one of those is shown.
    fn tab_status_ui(&mut self, _: &mut Ui, _: &Scene, _: &mut Vec<Action>) {}

    /// Takes in its background work, whether it is shown or not.
    fn update(&mut self, _: &egui::Context, _: &State) -> Option<Edit> {
        None
    }

    /// The project has changed by an edit, and not by undo or redo.
    fn notice_edit(&mut self) {}

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        false
    }
}

/// A level's game at its first moment, if its kind is played.
pub(crate) fn start(recipe: &Recipe, level: &Arc<Level>, turn: Turn) -> Option<Box<dyn Running>> {
    match &level.content {
        Content::Dungeon(_) => Some(Box::new(dungeon::Shootout::start(recipe, level, turn)?)),

        Content::Platformer(_) => Some(Box::new(platformer::Outing::start(level)?)),
        Content::Encounter(_) => Some(Box::new(npc::Fight::start(recipe, level, turn)?)),
        Content::Schedule(_) => Some(Box::new(waves::Defending::start(recipe, level, turn)?)),
        _ => None,
    }
}

fn view_for(kind: Kind) -> Box<dyn View> {
    match kind {
        Kind::Dungeon => Box::<dungeon::DungeonView>::default(),
        Kind::Rooms => Box::<dungeon::RoomsView>::default(),
        Kind::Gun => Box::<gun::GunView>::default(),
        Kind::Platformer => Box::<platformer::PlatformerView>::default(),
        Kind::Npc => Box::<npc::NpcView>::default(),
        Kind::Waves => Box::<waves::WavesView>::default(),
        _ => unreachable!("every kind has a view"),
    }
}

#[derive(Default)]
pub(crate) struct Views {
    views: HashMap<Kind, Box<dyn View>>,
    overlays: HashMap<Kind, Vec<Overlay>>,
    pub camera: Camera,
    pub tool: Tool,
}

impl Views {
    pub fn of(&mut self, kind: Kind) -> &mut dyn View {
        &mut **self.views.entry(kind).or_insert_with(|| view_for(kind))
    }

    pub fn update(&mut self, ctx: &egui::Context, state: &State) -> Vec<Edit> {
        Kind::ALL.iter().filter_map(|kind| self.views.get_mut(kind)?.update(ctx, state)).collect()
    }

    pub fn notice_edit(&mut self) {
        self.views.values_mut().for_each(|view| view.notice_edit());
    }

    /// Drops what they selected and began in the project before.
    pub fn forget(&mut self) {
        self.views.clear();
    }

    pub fn overlays_on(&mut self, kind: Kind) -> &mut Vec<Overlay> {
        let usual = self.of(kind).usual_overlays();
        self.overlays.entry(kind).or_insert_with(|| usual.to_vec())
    }

    pub fn toggle(&mut self, kind: Kind, overlay: Overlay) {
        let overlays = self.overlays_on(kind);
        if overlays.contains(&overlay) { overlays.retain(|&other| other != overlay) } else { overlays.push(overlay) }
    }

    #[cfg(test)]
    pub fn is_busy(&self, kind: Kind) -> bool {
        self.views.get(&kind).is_some_and(|view| view.is_busy())
    }

    pub fn ui(&mut self, ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
        if let Some(level) = &scene.screen.level {
            self.views.entry(level.kind).or_insert_with(|| view_for(level.kind)).ui(
                ui,
                scene,
                level,
                &mut self.camera,
                actions,
            );
        } else {
            self.of(scene.recipe().kind()).blank_ui(ui, scene, actions);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlay {
    Route,
    Links,
    Rooms,
    Graph,
    Steps,
    Movement,
    Deaths,
    Legend,
}

impl Overlay {
    pub fn label(self) -> &'static str {
        match self {
            Self::Route => "Route",
            Self::Links => "Links",
            Self::Rooms => "Rooms",
            Self::Graph => "Graph",
            Self::Steps => "Steps",
            Self::Movement => "Movement",
            Self::Deaths => "Deaths",
            Self::Legend => "Legend",
        }
    }

    /// Reads on from "Show".
    pub fn description(self) -> &'static str {
        match self {
            Self::Route => "the shortest route",
            Self::Links => "every link",
            Self::Rooms => "the rooms",
            Self::Graph => "the room graph",
            Self::Steps => "the construction steps",
            Self::Movement => "the heat map of the bots' movement",
            Self::Deaths => "the heat map of the bots' deaths",
            Self::Legend => "the legend",
        }
    }

    pub fn key(self) -> Key {
        match self {
            Self::Route => Key::Num1,
            Self::Links | Self::Rooms => Key::Num2,
            Self::Graph | Self::Steps => Key::Num3,
            Self::Movement => Key::Num4,
            Self::Deaths => Key::Num5,
            Self::Legend => Key::Num0,
        }
    }

    pub fn is_heat_map(self) -> bool {
        matches!(self, Self::Movement | Self::Deaths)
    }
}
