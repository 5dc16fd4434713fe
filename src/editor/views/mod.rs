//! The canvas. A kind's view is the only part of the editor that knows its content.

mod camera;
mod dungeon;

use std::collections::HashMap;

use egui::{Key, Ui};

use self::camera::Camera;
use super::app::Scene;
use crate::catalog::{Kind, Level};

pub(super) trait View {
    /// What it can draw over a level.
    fn overlays(&self) -> &'static [Overlay];

    /// Fills the canvas.
    fn ui(&mut self, ui: &mut Ui, scene: &Scene, level: &Level, camera: &mut Camera);
}

fn view_for(kind: Kind) -> Box<dyn View> {
    match kind {
        Kind::Dungeon => Box::<dungeon::DungeonView>::default(),
    }
}

#[derive(Default)]
pub(super) struct Views {
    views: HashMap<Kind, Box<dyn View>>,
    pub camera: Camera,
}

impl Views {
    pub fn of(&mut self, kind: Kind) -> &dyn View {
        &**self.views.entry(kind).or_insert_with(|| view_for(kind))
    }

    pub fn ui(&mut self, ui: &mut Ui, scene: &Scene) {
        if let Some(level) = &scene.screen.level {
            self.views.entry(level.kind).or_insert_with(|| view_for(level.kind)).ui(ui, scene, level, &mut self.camera);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Overlay {
    Route,
    Rooms,
    Steps,
    Legend,
}

impl Overlay {
    pub fn label(self) -> &'static str {
        match self {
            Self::Route => "Route",
            Self::Rooms => "Rooms",
            Self::Steps => "Steps",
            Self::Legend => "Legend",
        }
    }

    /// Reads on from "Show".
    pub fn description(self) -> &'static str {
        match self {
            Self::Route => "the shortest route",
            Self::Rooms => "the rooms",
            Self::Steps => "the construction steps",
            Self::Legend => "the legend",
        }
    }

    pub fn key(self) -> Key {
        match self {
            Self::Route => Key::Num1,
            Self::Rooms => Key::Num2,
            Self::Steps => Key::Num3,
            Self::Legend => Key::Num0,
        }
    }
}
