//! How far the background work has come, with a button that stops it or starts it again.

use egui::Ui;

use crate::model::{Action, FrameContext};
use crate::ui::{theme, widgets};

/// Draws the progress of unfinished background work in a right-to-left row.
pub(crate) fn ui(ui: &mut Ui, is_running: bool, done: f32, text: &str, actions: &mut Vec<Action>) {
    let (label, action) =
        if is_running { ("Stop", Action::StopSampling) } else { ("Start again", Action::ResumeSampling) };
    if ui.button(label).clicked() {
        actions.push(action);
    }
    ui.add(widgets::bar(ui, done).desired_width((ui.available_width() - 110.0).clamp(30.0, 140.0)))
        .accessible_name("Progress");
    ui.add(egui::Label::new(theme::note(text)).truncate());
}

/// Draws the sample's size or its progress in a right-to-left row.
pub(crate) fn sample_ui(ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
    let sampler = context.sampler;
    let sample = sampler.current().map(|plotted| &plotted.sample);
    if let Some(sample) = sample.filter(|sample| sample.is_complete()) {
        let hint = if sample.seeds.is_empty() { "" } else { " Click one in a plot to open it." };
        let count = widgets::counted(sample.seeds.len(), context.noun());
        widgets::fitted_note_ui(ui, &format!("{count} of this recipe.{hint}"), &count);
        return;
    }
    let done = sample.map_or(0.0, |sample| sample.tried() as f32 / sample.wanted as f32);
    let so_far = format!("{} so far", widgets::counted(sample.map_or(0, |sample| sample.seeds.len()), context.noun()));
    self::ui(ui, sampler.is_busy(), done, &so_far, actions);
}
