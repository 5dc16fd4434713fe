//! The line at the bottom of every page, with what was done, and with errors that stay until they are dismissed.

use egui::{Id, Label, Margin, Panel, Popup, PopupCloseBehavior, RichText, ScrollArea, Ui};

use super::symbols::Symbol;
use super::{theme, widgets};

const HEIGHT: f32 = 18.0;
const TEXT_SIZE: f32 = 12.0;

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
        ctx.request_repaint();
    }

    /// Says what a widget has just done.
    pub fn report_status(ctx: &egui::Context, status: String) {
        ctx.data_mut(|data| data.insert_temp(Id::unique("status"), status));
        ctx.request_repaint();
    }

    /// Reports a failure of background work. It goes through `ctx`, because that work cannot reach the notices.
    pub fn report_failure(ctx: &egui::Context, message: String) {
        ctx.data_mut(|data| data.insert_temp(Id::unique("crash"), message));
    }

    /// The line is always there, so a message neither moves nor covers anything.
    pub fn ui(&mut self, ui: &mut Ui) {
        if let Some(crash) = ui.data_mut(|data| data.remove_temp::<String>(Id::unique("crash"))) {
            self.error(&crash);
        }
        if let Some(status) = ui.data_mut(|data| data.remove_temp::<String>(Id::unique("status"))) {
            self.status = status;
        }
        if let Some(refusal) = ui.data_mut(|data| data.remove_temp::<String>(Id::unique("refusal"))) {
            self.set_refusal(Some(refusal));
        }
        let colours = theme::colours(ui.ctx());
        let fill = colours.sunken.lerp_to_gamma(colours.error, if self.errors.is_empty() { 0.0 } else { 0.25 });
        let frame = egui::Frame::new().fill(fill).inner_margin(Margin::symmetric(10, 0));
        widgets::inset(Panel::bottom("status line"), HEIGHT).frame(frame).show(ui, |ui| {
            (ui.spacing_mut().interact_size.y, ui.spacing_mut().button_padding.y) = (HEIGHT - 2.0, 0.0);
            ui.horizontal_centered(|ui| {
                ui.scope(|ui| {
                    ui.set_max_width(ui.available_width() * if self.errors.is_empty() { 1.0 } else { 0.3 });
                    ui.add(Label::new(RichText::new(&self.status).size(TEXT_SIZE).weak()).truncate());
                });
                if !self.errors.is_empty() {
                    widgets::from_right_ui(ui, |ui| self.errors_ui(ui));
                }
            })
        });
    }

    /// Draws the errors from right to left, with the newest first.
    fn errors_ui(&mut self, ui: &mut Ui) {
        let (colours, text) = (theme::colours(ui.ctx()), |text: &str| RichText::new(text).size(TEXT_SIZE));
        let is_dismissed = ui.button(text("Dismiss")).clicked();
        let count = if self.errors.len() > 1 { format!(" {}", self.errors.len()) } else { String::new() };
        let opener = ui.button(text(&format!("Read all{count}")));
        let newest_first = || self.errors.iter().rev().map(String::as_str);
        Popup::from_toggle_button_response(&opener).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(
            |ui| {
                ui.set_width(560.0);
                ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                    newest_first().for_each(|error| _ = ui.add(Label::new(error).wrap().selectable(true)));
                });
            },
        );
        widgets::from_left_ui(ui, |ui| {
            ui.add(Symbol::Warning.image(ui.ctx(), 14.0).tint(colours.error));
            let line = Vec::from_iter(newest_first()).join("  ·  ").replace('\n', " ");
            ui.add(Label::new(text(&line).color(colours.text)).truncate());
        });
        if is_dismissed {
            self.errors.clear();
        }
    }
}
