//! The toy kind in the editor: a canvas on which a click pins a hazard, a panel of its own, and its game.

use std::sync::Arc;

use egui::{Key, Ui};
use levelwright_core::{Error, Simulation};
use levelwright_runtime::Level;
use levelwright_runtime::kinds::corridor::{Corridor, DODGE, Hazard, STEP, Walk};

use crate::model::edit::draft;
use crate::model::{Action, FrameContext, KindEdit, OnScreen, Overlay, State, Tab};
use crate::panels::play::{PlayView, StartPlay};
use crate::panels::view::View;
use crate::ui::{Camera, widgets};

const PINNED: Tab = Tab::of_kind("Pinned");

/// Pins a hazard to its tile, or frees that tile.
#[derive(Clone, Debug)]
struct TogglePin(Hazard);

impl KindEdit for TogglePin {
    fn apply(self, state: &mut State, screen: &OnScreen) -> Result<(), Error> {
        let mut pins = state.slot().recipe.pins.of::<Hazard>().to_vec();
        match pins.iter().position(|pin| pin.id == self.0.id) {
            Some(index) => drop(pins.remove(index)),
            None => pins.push(self.0),
        }
        draft::set_pins(state.slot_mut(), screen, pins.into());
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct CorridorView;

impl View for CorridorView {
    fn overlays(&self) -> &'static [Overlay] {
        &[]
    }

    fn uses_camera(&self) -> bool {
        false
    }

    fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        level: &Arc<Level>,
        _: &mut Camera,
        actions: &mut Vec<Action>,
    ) {
        ui.horizontal_wrapped(|ui| {
            for hazard in &corridor_of(level).hazards {
                let is_pinned = context.recipe().pins.of::<Hazard>().iter().any(|pin| pin.id == hazard.id);
                if ui.selectable_label(is_pinned, format!("{} on tile {}", hazard.kind, hazard.id)).clicked() {
                    actions.push(TogglePin(hazard.clone()).into());
                }
            }
        });
    }

    fn tabs(&self) -> &'static [Tab] {
        &[PINNED]
    }

    fn tab_ui(&mut self, ui: &mut Ui, context: &FrameContext, _: &mut Vec<Action>) {
        ui.label(widgets::counted(context.recipe().pins.count(), "pinned hazard"));
    }

    fn play_starter(&self) -> Option<StartPlay> {
        Some(|_, level, _| {
            Some(Box::new(CorridorPlay {
                walk: Walk::new(level.content.as_corridor()?),
                level: level.clone(),
                input: 0,
            }))
        })
    }
}

fn corridor_of(level: &Level) -> &Corridor {
    level.content.as_corridor().expect("a view gets levels of its own kind")
}

#[derive(Clone)]
struct CorridorPlay {
    level: Arc<Level>,
    walk: Walk,
    /// What was pressed since the last tick.
    input: u32,
}

impl PlayView for CorridorPlay {
    fn ticks_per_second(&self) -> u32 {
        4
    }

    fn step(&mut self, input: u32) {
        self.walk.step(corridor_of(&self.level), input);
    }

    fn ending(&self) -> Option<&'static str> {
        self.walk.outcome()
    }

    fn results(&self) -> Vec<f64> {
        self.walk.results(corridor_of(&self.level))
    }

    fn copy(&self) -> Box<dyn PlayView> {
        Box::new(self.clone())
    }

    fn watch_ui(&self, ui: &mut Ui, _: &mut Camera, _: f32) {
        let Walk { tiles_walked, health, .. } = self.walk;
        let ahead = corridor_of(&self.level).hazard_at(tiles_walked).map_or("nothing", |hazard| &hazard.kind);
        ui.label(format!("Walked {tiles_walked}, with {health} health and {ahead} ahead"));
    }

    fn play_ui(&mut self, ui: &mut Ui, blend: f32) -> bool {
        self.watch_ui(ui, &mut Camera::default(), blend);
        for (key, input) in [(Key::ArrowRight, STEP), (Key::Space, DODGE)] {
            if ui.input(|keys| keys.key_pressed(key)) {
                self.input = input;
            }
        }
        self.input != 0
    }

    fn take_input(&mut self) -> u32 {
        std::mem::take(&mut self.input)
    }

    fn controls(&self) -> &'static str {
        "Right arrow: step     Space: dodge"
    }
}
