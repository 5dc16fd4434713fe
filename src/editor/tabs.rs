//! The panels under the canvas, and the row of tabs that picks one.

use egui::{Button, Ui};

use super::command::Command;
use super::playtest::{Effort, PlaytestPanel};
use super::plots::{self, RangeMap};
use super::ratings::{ContactSheet, RatingsPanel};
use super::scene::{Action, Scene};
use super::symbols::Symbol;
use super::thumbnails::Thumbnails;
use super::views::View;
use super::{gallery, theme, widgets};
use crate::recipe::Schema;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tab {
    Scatter,
    Range,
    Playtest,
    Diverse,
    Ratings,
    Kept,
    // These belong to one kind, whose view draws them.
    Curves,
    Training,
    Balance,
}

impl Tab {
    /// Those that a kind has, starting with its view's own. It opens on the first.
    pub fn of(schema: &Schema, own: &[Self]) -> impl Iterator<Item = Self> {
        let scatter = (!schema.about.merits.is_empty()).then_some(Self::Scatter);
        let playtest = schema.play.is_some().then_some(Self::Playtest);
        let shared = [scatter, Some(Self::Range), playtest, Some(Self::Diverse), Some(Self::Ratings), Some(Self::Kept)];
        own.iter().copied().chain(shared.into_iter().flatten())
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Scatter => "Scatter",
            Self::Range => "Range",
            Self::Playtest => "Playtest",
            Self::Diverse => "Diverse",
            Self::Ratings => "Ratings",
            Self::Kept => "Kept",
            Self::Curves => "Curves",
            Self::Training => "Training",
            Self::Balance => "Balance",
        }
    }
}

/// What the panels remember.
#[derive(Default)]
pub(super) struct Panels {
    range_map: RangeMap,
    pub playtest: PlaytestPanel,
    pub effort: Effort,
    contact_sheet: ContactSheet,
    ratings: RatingsPanel,
}

impl Panels {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        view: &mut dyn View,
        thumbnails: &mut Thumbnails,
        actions: &mut Vec<Action>,
    ) {
        ui.horizontal(|ui| self.tabs_ui(ui, scene, view, actions));
        match scene.tab {
            Tab::Scatter => plots::scatter_ui(ui, scene, thumbnails, actions),
            Tab::Range => self.range_map.ui(ui, scene, thumbnails, actions),
            Tab::Playtest => self.playtest.ui(ui, scene, view, actions),
            Tab::Diverse => self.contact_sheet.ui(ui, scene, thumbnails, actions),
            Tab::Ratings => self.ratings.ui(ui, scene, thumbnails, actions),
            Tab::Kept => gallery::ui(ui, scene, thumbnails, actions),
            Tab::Curves | Tab::Training | Tab::Balance => view.tab_ui(ui, scene, actions),
        }
        ui.take_available_space();
    }

    /// A panel works only while it is shown.
    #[cfg(test)]
    pub fn is_busy(&self, tab: Option<&Tab>) -> bool {
        tab == Some(&Tab::Diverse) && self.contact_sheet.is_busy()
            || tab == Some(&Tab::Ratings) && self.ratings.is_busy()
    }

    fn tabs_ui(&mut self, ui: &mut Ui, scene: &Scene, view: &mut dyn View, actions: &mut Vec<Action>) {
        for tab in Tab::of(scene.recipe().schema(), scene.own_tabs) {
            let label = match tab {
                Tab::Kept => {
                    format!("Kept ({})", scene.document.now.project.kept.of_kind(scene.recipe().kind()).count())
                }
                _ => tab.label().to_owned(),
            };
            Command::Show(tab).control_ui(ui, scene, actions, Button::selectable(scene.tab == tab, theme::bold(label)));
        }
        widgets::from_right_ui(ui, |ui| match scene.tab {
            Tab::Scatter | Tab::Range => plots::progress_ui(ui, scene.sampler, actions),
            Tab::Playtest => self.playtest.status_ui(ui, scene, self.effort, actions),
            Tab::Diverse => self.contact_sheet.status_ui(ui, scene, actions),
            Tab::Ratings => self.ratings.status_ui(ui, scene, actions),
            Tab::Curves | Tab::Training | Tab::Balance => view.tab_status_ui(ui, scene, actions),
            Tab::Kept => {
                Command::ExportKept.control_ui(ui, scene, actions, widgets::button(ui, Symbol::Export, "Export all"))
            }
        });
    }
}
