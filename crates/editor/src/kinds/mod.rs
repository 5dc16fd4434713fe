//! The one list of views. Each game's folder has its canvas, tools, panels, pages and edits.

pub(crate) mod defence;
pub(crate) mod essentials;
mod external;
pub(crate) mod platformer;
pub(crate) mod rpg;
pub(crate) mod shooter;

use std::collections::HashMap;

use egui::Ui;
use levelwright_runtime::Kind;

use self::shooter::{dungeon, gun};
use crate::model::{Action, Edit, FrameContext, Overlay, State, Tool};
use crate::panels::view::View;
use crate::ui::Camera;

fn view_for(kind: Kind) -> Box<dyn View> {
    match kind {
        Kind::Dungeon | Kind::Rooms | Kind::Flow => Box::new(dungeon::DungeonView::of(kind)),
        Kind::Gun => Box::<gun::GunView>::default(),
        Kind::Platformer => Box::<platformer::PlatformerView>::default(),
        Kind::Npc => Box::<rpg::NpcView>::default(),
        Kind::Waves => Box::<defence::WavesView>::default(),
        Kind::External => Box::<external::ExternalView>::default(),
        _ => unreachable!("every kind has a line here"),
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
        Kind::WITH_EXTERNAL.iter().filter_map(|kind| self.views.get_mut(kind)?.update(ctx, state)).collect()
    }

    pub fn on_edit(&mut self) {
        self.views.values_mut().for_each(|view| view.on_edit());
    }

    /// Drops every view, with its selection and its background work, when another project is opened.
    pub fn forget(&mut self) {
        self.views.clear();
    }

    pub fn overlays_on(&mut self, kind: Kind) -> &mut Vec<Overlay> {
        let usual = self.of(kind).default_overlays();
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

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        if let Some(level) = &context.screen.level {
            self.views.entry(level.kind).or_insert_with(|| view_for(level.kind)).ui(
                ui,
                context,
                level,
                &mut self.camera,
                actions,
            );
        } else {
            self.of(context.recipe().kind()).blank_ui(ui, context, actions);
        }
    }
}
