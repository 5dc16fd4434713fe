//! The panels under the canvas, and the row of tabs that picks one.

use egui::{Button, ComboBox, Ui};
use levelwright_core::Schema;

use super::command::Command;
use super::document::State;
use super::explore::{ComparePanel, EffectsPanel, ElitesPanel, SuggestionStrip, TunePanel};
use super::playtest::{Effort, PlaytestPanel};
use super::plots::{self, RangeMap};
use super::ratings::{ContactSheet, RatingsPanel};
use super::scene::{Action, Scene};
use super::symbols::Symbol;
use super::thumbnails::Thumbnails;
use super::views::View;
use super::{gallery, theme, widgets};

/// Where the tabs would leave less than this beside them, they fold into a list.
const LEAST_STATUS_WIDTH: f32 = 150.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tab {
    Scatter,
    Range,
    Playtest,
    Tune,
    Compare,
    Effects,
    Grid,
    Diverse,
    Ratings,
    Kept,
    // These belong to one kind, whose view draws them.
    Evolution,
    Curves,
    Training,
    Balance,
    Derivation,
    Picks,
    Ladder,
}

impl Tab {
    /// Those that a kind has, starting with its view's own. It opens on the first.
    pub fn of(schema: &Schema, own: &[Self]) -> impl Iterator<Item = Self> {
        let scatter = (!schema.about.merits.is_empty()).then_some(Self::Scatter);
        let playtest = schema.play.is_some().then_some(Self::Playtest);
        let tools = [Self::Tune, Self::Compare, Self::Effects, Self::Grid, Self::Diverse, Self::Ratings, Self::Kept];
        own.iter().copied().chain([scatter, Some(Self::Range), playtest].into_iter().flatten()).chain(tools)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Scatter => "Scatter",
            Self::Range => "Range",
            Self::Playtest => "Playtest",
            Self::Tune => "Tune",
            Self::Compare => "Compare",
            Self::Effects => "Effects",
            Self::Grid => "Grid",
            Self::Diverse => "Diverse",
            Self::Ratings => "Ratings",
            Self::Kept => "Kept",
            Self::Evolution => "Evolution",
            Self::Curves => "Curves",
            Self::Training => "Training",
            Self::Balance => "Balance",
            Self::Derivation => "Derivation",
            Self::Picks => "Picks",
            Self::Ladder => "Ladder",
        }
    }
}

/// What the panels remember.
#[derive(Default)]
pub(crate) struct Panels {
    range_map: RangeMap,
    pub playtest: PlaytestPanel,
    pub effort: Effort,
    contact_sheet: ContactSheet,
    ratings: RatingsPanel,
    pub tune: TunePanel,
    pub compare: ComparePanel,
    effects: EffectsPanel,
    elites: ElitesPanel,
    pub suggestions: SuggestionStrip,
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
            Tab::Tune => self.tune.ui(ui, scene, thumbnails, actions),
            Tab::Compare => self.compare.ui(ui, scene, actions),
            Tab::Effects => self.effects.ui(ui, scene),
            Tab::Grid => self.elites.ui(ui, scene, thumbnails, actions),
            Tab::Diverse => self.contact_sheet.ui(ui, scene, thumbnails, actions),
            Tab::Ratings => self.ratings.ui(ui, scene, thumbnails, actions),
            Tab::Kept => gallery::ui(ui, scene, thumbnails, actions),
            Tab::Evolution
            | Tab::Curves
            | Tab::Training
            | Tab::Balance
            | Tab::Derivation
            | Tab::Picks
            | Tab::Ladder => view.tab_ui(ui, scene, actions),
        }
        ui.take_available_space();
    }

    /// Takes in the work that goes on while its panel is not shown.
    pub fn update(&mut self, state: &State) {
        self.tune.update(state);
        self.compare.latest.poll();
        self.effects.ranking.poll();
        self.effects.curves.poll();
        self.suggestions.latest.poll();
    }

    /// A panel works only while it is shown.
    #[cfg(test)]
    pub fn is_busy(&self, tab: Option<&Tab>) -> bool {
        tab == Some(&Tab::Diverse) && self.contact_sheet.is_busy()
            || tab == Some(&Tab::Ratings) && self.ratings.is_busy()
            || tab == Some(&Tab::Grid) && self.elites.is_busy()
            || self.tune.is_busy()
            || self.compare.latest.is_busy()
            || self.effects.ranking.is_busy()
            || self.effects.curves.is_busy()
            || self.suggestions.latest.is_busy()
    }

    fn tabs_ui(&mut self, ui: &mut Ui, scene: &Scene, view: &mut dyn View, actions: &mut Vec<Action>) {
        let spacing = ui.spacing().clone();
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 6.0);
        let label = |tab| match tab {
            Tab::Kept => format!("Kept ({})", scene.document.now.project.kept.of_kind(scene.recipe().kind()).count()),
            _ => tab.label().to_owned(),
        };
        let tabs: Vec<_> =
            Tab::of(scene.recipe().schema(), scene.own_tabs).map(|tab| (tab, theme::bold(label(tab)))).collect();
        let width: f32 = tabs.iter().map(|(_, label)| widgets::button_width(ui, label.clone()) + 1.0).sum();
        let list_ui = |ui: &mut Ui| {
            for (tab, label) in tabs {
                Command::Show(tab).control_ui(ui, scene, actions, Button::selectable(scene.tab == tab, label));
            }
        };
        if width + LEAST_STATUS_WIDTH <= ui.available_width() {
            list_ui(ui);
        } else {
            let list =
                ComboBox::from_id_salt("tabs").height(f32::INFINITY).selected_text(theme::bold(label(scene.tab)));
            list.show_ui(ui, list_ui).response.accessible_name("Panel");
        }
        *ui.spacing_mut() = spacing;
        widgets::from_right_ui(ui, |ui| match scene.tab {
            Tab::Scatter | Tab::Range => plots::progress_ui(ui, scene.sampler, actions),
            Tab::Playtest => self.playtest.status_ui(ui, scene, self.effort, actions),
            Tab::Tune | Tab::Compare | Tab::Effects | Tab::Grid => {}
            Tab::Diverse => self.contact_sheet.status_ui(ui, scene, actions),
            Tab::Ratings => self.ratings.status_ui(ui, scene, actions),
            Tab::Evolution
            | Tab::Curves
            | Tab::Training
            | Tab::Balance
            | Tab::Derivation
            | Tab::Picks
            | Tab::Ladder => view.tab_status_ui(ui, scene, actions),
            Tab::Kept => {
                Command::ExportKept.control_ui(ui, scene, actions, widgets::button(ui, Symbol::Export, "Export all"))
            }
        });
    }
}
