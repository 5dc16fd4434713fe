//! The search field above a long list, which otherwise shows only what is starred.

use egui::{Button, TextEdit, Ui};
use levelwright_core::Icon;

use super::{Symbol, theme, widgets};

#[derive(Default)]
pub(crate) struct Filter {
    pub shows_all: bool,
    query: String,
}

impl Filter {
    /// `noun` names the things in the list, in the plural.
    pub fn ui(&mut self, ui: &mut Ui, noun: &str, count: usize) {
        ui.horizontal(|ui| {
            widgets::from_right_ui(ui, |ui| {
                let all = ui.add(Button::selectable(self.shows_all, format!("All {count}")).frame_when_inactive(true));
                let help = format!("Shows all the {noun}, so that you can star those that matter to you.");
                self.shows_all ^= all.accessible_name(format!("All {noun}")).on_hover_text(help).clicked();
                self.search_ui(ui, noun, ui.available_width());
            });
        });
    }

    pub fn search_ui(&mut self, ui: &mut Ui, noun: &str, width: f32) {
        let name = format!("Search {noun}");
        ui.add(TextEdit::singleline(&mut self.query).hint_text(&name).desired_width(width)).accessible_name(name);
    }

    /// Whether the list goes beyond what is starred.
    pub fn includes_unstarred(&self) -> bool {
        self.shows_all || !self.query.trim().is_empty()
    }

    /// Whether the stars or a search leave anything out.
    pub fn is_narrowed(&self) -> bool {
        !self.shows_all || !self.query.trim().is_empty()
    }

    /// Whether a thing is in the list. A search looks for each of its words in `texts`.
    pub fn passes(&self, is_starred: bool, texts: &[&str]) -> bool {
        let is_found = |word: &str| texts.iter().any(|text| text.to_lowercase().contains(&word.to_lowercase()));
        (is_starred || self.includes_unstarred()) && self.query.split_whitespace().all(is_found)
    }
}

/// Returns whether the star was clicked.
pub(crate) fn star_ui(ui: &mut Ui, is_starred: bool, what: &str) -> bool {
    let colours = theme::colours(ui.ctx());
    let (tint, verb) =
        if is_starred { (colours.marker, "Unstar") } else { (colours.weak.gamma_multiply(0.45), "Star") };
    let star = widgets::tinted_icon_button_ui(ui, Symbol::Content(Icon::Star), tint, &format!("{verb} {what}"));
    star.on_hover_text("What is starred is always shown.").clicked()
}
