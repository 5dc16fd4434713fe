//! What a kind gives the editor: its canvas, its own panels and its game.

use std::sync::Arc;

use egui::Ui;
use levelwright_runtime::{Level, Recipe};

use super::play::StartPlay;
use crate::model::{Action, Edit, FrameContext, Overlay, State, Tab, Tool};
use crate::ui::Camera;

pub(crate) trait View {
    fn overlays(&self) -> &'static [Overlay];

    /// Returns the overlays that are on by default.
    fn default_overlays(&self) -> &'static [Overlay] {
        &[Overlay::Legend]
    }

    /// Returns the pointer tools that the view offers, if there is a choice.
    fn tools(&self) -> &'static [Tool] {
        &[]
    }

    fn ui(
        &mut self,
        ui: &mut Ui,
        context: &FrameContext,
        level: &Arc<Level>,
        camera: &mut Camera,
        actions: &mut Vec<Action>,
    );

    /// Fills the canvas while there is no level, for a view in which the cause can be fixed.
    fn blank_ui(&mut self, _: &mut Ui, _: &FrameContext, _: &mut Vec<Action>) {}

    /// Whether the view shows text, which hides the suggestions.
    fn is_showing_text(&self) -> bool {
        false
    }

    /// Whether a gesture such as typing is still going on, so that its edits form one undo step.
    fn is_mid_gesture(&self, _: &egui::Context) -> bool {
        false
    }

    fn uses_camera(&self) -> bool {
        true
    }

    /// Returns the function that starts a play of a level, if the kind can be played.
    fn play_starter(&self) -> Option<StartPlay> {
        None
    }

    fn metrics_header_ui(&self, _: &mut Ui, _: &FrameContext, _: &mut Vec<Action>) {}

    /// Returns a note that says where the predicted metrics come from.
    fn prediction_note(&self, _: &Recipe) -> Option<String> {
        None
    }

    /// Draws the view's own rows among the Playtest panel's options.
    fn play_options_ui(&self, _: &mut Ui, _: &FrameContext, _: &mut Vec<Action>) {}

    /// Returns the view's own tabs under the canvas.
    fn tabs(&self) -> &'static [Tab] {
        &[]
    }

    /// Draws the panel of `context.tab`, which is one of the view's own tabs.
    fn tab_ui(&mut self, _: &mut Ui, _: &FrameContext, _: &mut Vec<Action>) {}

    /// Draws the right end of the tab row, while one of the view's own tabs is shown.
    fn tab_status_ui(&mut self, _: &mut Ui, _: &FrameContext, _: &mut Vec<Action>) {}

    /// Polls the view's background work, whether the view is shown or not.
    fn update(&mut self, _: &egui::Context, _: &State) -> Option<Edit> {
        None
    }

    /// Tells the view that an edit was made. Undo and redo do not call this.
    fn on_edit(&mut self) {}

    #[cfg(test)]
    fn is_busy(&self) -> bool {
        false
    }
}
