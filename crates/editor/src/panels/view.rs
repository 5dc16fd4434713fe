//! What a kind gives the editor: its canvas, its own panels and its game.

use std::sync::Arc;

use egui::Ui;
use levelwright_runtime::{Level, Recipe};

use super::play::StartPlay;
use crate::model::context::{Action, FrameContext};
use crate::model::document::State;
use crate::model::edit::Edit;
use crate::model::overlay::Overlay;
use crate::model::tab::Tab;
use crate::model::tool::Tool;
use crate::ui::camera::Camera;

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
    fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        level: &Arc<Level>,
        camera: &mut Camera,
        actions: &mut Vec<Action>,
    );

    /// Fills it while there is no level, for a view in which the cause can be mended.
    fn blank_ui(&mut self, _: &mut Ui, _: &FrameContext, _: &mut Vec<Action>) {}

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

    /// What starts a play of one of its levels, if its kind is played.
    fn play_starter(&self) -> Option<StartPlay> {
        None
    }

    /// What it shows above the metrics.
    fn metrics_header_ui(&self, _: &mut Ui, _: &FrameContext, _: &mut Vec<Action>) {}

    /// Says where its predicted metrics come from.
    fn prediction_note(&self, _: &Recipe) -> Option<String> {
        None
    }

    /// Rows of its own for the Playtest panel's options.
    fn play_options_ui(&self, _: &mut Ui, _: &FrameContext, _: &mut Vec<Action>) {}

    /// Its own panels under the canvas.
    fn tabs(&self) -> &'static [Tab] {
        &[]
    }

    /// Fills the one of those that the scene shows.
    fn tab_ui(&mut self, _: &mut Ui, _: &FrameContext, _: &mut Vec<Action>) {}

    /// The right end of the row of tabs, while one of those is shown.
    fn tab_status_ui(&mut self, _: &mut Ui, _: &FrameContext, _: &mut Vec<Action>) {}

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
