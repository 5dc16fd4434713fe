//! The editor's messages: a status line about what was done, and errors that stay until they are dismissed.

use egui::{Align2, Area, Id, Order, Ui, vec2};

use super::symbols::Symbol;
use super::{theme, widgets};

#[derive(Default)]
pub(crate) struct Notices {
    pub status: String,
    errors: Vec<String>,
    /// The entry of `errors` that says why the last edit was refused.
    refusal: Option<String>,
}

impl Notices {
    pub fn error(&mut self, error: &impl ToString) {
        let message = widgets::sentence(error);
        if !self.errors.contains(&message) {
            self.errors.push(message);
        }
    }

    /// Shows why an edit was refused, until the next edit.
    pub fn set_refusal(&mut self, refusal: Option<impl ToString>) {
        self.errors.retain(|error| Some(error) != self.refusal.as_ref());
        self.refusal = refusal.inspect(|refusal| self.error(refusal)).as_ref().map(widgets::sentence);
    }

    /// Reports why typed text was refused. It goes through `ctx`, because a widget cannot reach the notices.
    pub fn refuse_typing(ctx: &egui::Context, refusal: String) {
        ctx.data_mut(|data| data.insert_temp(Id::unique("refusal"), refusal));
    }

    /// Reports a failure of background work. It goes through `ctx`, because that work cannot reach the notices.
    pub fn report_failure(ctx: &egui::Context, message: String) {
        ctx.data_mut(|data| data.insert_temp(Id::unique("crash"), message));
    }

    pub fn ui(&mut self, ui: &Ui) {
        if let Some(crash) = ui.data_mut(|data| data.remove_temp::<String>(Id::unique("crash"))) {
            self.error(&crash);
        }
        if let Some(refusal) = ui.data_mut(|data| data.remove_temp::<String>(Id::unique("refusal"))) {
            self.set_refusal(Some(refusal));
        }
        const MAX_SHOWN: usize = 4;
        if self.errors.is_empty() {
            return;
        }
        let colour = theme::colours(ui.ctx()).error;
        Area::new(Id::unique("errors")).order(Order::Foreground).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -16.0)).show(
            ui.ctx(),
            |ui| {
                theme::banner_frame(ui, colour).show(ui, |ui| {
                    ui.set_width(560.0);
                    ui.horizontal_top(|ui| {
                        ui.add(Symbol::Warning.image(ui.ctx(), 18.0).tint(colour));
                        ui.vertical(|ui| {
                            ui.set_width(500.0);
                            for message in self.errors.iter().rev().take(MAX_SHOWN) {
                                ui.add(egui::Label::new(message).wrap().selectable(true));
                            }
                            if self.errors.len() > MAX_SHOWN {
                                ui.label(theme::note(format!("and {} more", self.errors.len() - MAX_SHOWN)));
                            }
                        });
                        if widgets::icon_button_ui(ui, Symbol::Close, "Dismiss").clicked() {
                            self.errors.truncate(self.errors.len().saturating_sub(MAX_SHOWN));
                        }
                    });
                });
            },
        );
    }
}
