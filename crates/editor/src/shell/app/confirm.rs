//! Asking before an edit drops hand edits that nothing else holds.

use egui::{Id, Modal};
use levelwright_tools::project::Preview;

use super::App;
use crate::model::Edit;
use crate::ui::widgets;

pub(super) struct Confirmation {
    pub edit: Edit,
    /// The index of the recipe slot that has the edited level.
    pub slot: usize,
}

#[derive(Clone, Copy)]
enum Answer {
    Keep,
    Discard,
    Cancel,
}

impl App {
    pub(super) fn confirmation_ui(&mut self, ctx: &egui::Context) {
        let Some(Confirmation { edit, slot }) = self.confirmation.take() else { return };
        let Some(Preview::Draft(draft)) = self.document.now.project.slots.get(slot).map(|slot| &slot.preview) else {
            return;
        };
        let (text, keep) = match draft.level.name() {
            Some(name) => (
                format!("The kept level {name} does not have them yet. If you go on, they are gone from the screen."),
                "Update it first",
            ),
            None => {
                ("The edited level is not kept. If you go on, another takes its place.".to_owned(), "Keep it first")
            }
        };
        let modal =
            Modal::new(Id::unique("hand edits")).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
                ui.set_width(440.0);
                ui.heading("Keep your edits to this level?");
                ui.label(text);
                ui.add_space(8.0);
                let buttons = |ui: &mut egui::Ui| {
                    let clicks = [
                        (ui.add(widgets::primary_button(ui, None, keep)).clicked(), Answer::Keep),
                        (ui.button("Discard the edits").clicked(), Answer::Discard),
                        (ui.button("Cancel").clicked(), Answer::Cancel),
                    ];
                    clicks.into_iter().find_map(|(is_clicked, answer)| is_clicked.then_some(answer))
                };
                ui.horizontal(|ui| widgets::from_right_ui(ui, buttons)).inner
            });
        match modal.inner.or(modal.should_close().then_some(Answer::Cancel)) {
            None => return self.confirmation = Some(Confirmation { edit, slot }),
            Some(Answer::Keep) => [Edit::KeepDraft(slot), edit].into_iter().for_each(|edit| self.apply_edit(edit)),
            Some(Answer::Discard) => self.apply_edit(edit),
            Some(Answer::Cancel) => {}
        }
        ctx.request_repaint();
    }
}
