//! The panels under the canvas, and the row of tabs that picks one.

use super::program::StripRequest;
use egui::{Button, ComboBox, Panel, Ui};

use super::balance::BalancePanel;
use super::explore::{ComparePanel, EffectsPanel, ElitesPanel, SuggestionStrip, TunePanel};
use super::playtest::PlaytestPanel;
use super::plots::{self, RangeMap};
use super::ratings::{ContactSheet, RatingsPanel};
use super::view::View;
use super::{formulas, gallery, program, progress, report_button};
use crate::model::{Action, Command, Effort, FrameContext, State, Tab, Thumbnails, Work};
use crate::ui::{Symbol, theme, widgets};

/// If the tabs would leave less than this width beside them, they collapse into a drop-down list.
const MIN_STATUS_WIDTH: f32 = 110.0;
/// The usual and the least space to either side of a tab's label.
const PADDING: f32 = 6.0;
const MIN_PADDING: f32 = 3.0;

/// The state that the panels keep between frames.
#[derive(Default)]
pub(crate) struct Panels {
    range_map: RangeMap,
    pub playtest: PlaytestPanel,
    pub effort: Effort,
    contact_sheet: ContactSheet,
    ratings: RatingsPanel,
    pub balance: BalancePanel,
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
        context: &FrameContext,
        view: &mut dyn View,
        thumbnails: &mut Thumbnails,
        actions: &mut Vec<Action>,
    ) {
        ui.horizontal(|ui| self.tabs_ui(ui, context, view, actions));
        if let Some(program) = context.recipe().program() {
            let strip = widgets::inset(Panel::bottom("program strip"), program::STRIP_HEIGHT);
            let (work, has_own_stop) = (
                self.work(context),
                matches!(context.tab, Tab::Tune | Tab::Grid | Tab::Scatter | Tab::Range | Tab::Playtest),
            );
            match strip.show(ui, |ui| program::strip_ui(ui, context, program, work, has_own_stop, actions)).inner {
                Some(StripRequest::GoOn) => self.go_on(ui.ctx(), context, actions),
                Some(StripRequest::Stop) => self.stop(context, actions),
                None => {}
            }
        }
        match context.tab {
            Tab::Scatter => plots::scatter_ui(ui, context, thumbnails, actions),
            Tab::Range => self.range_map.ui(ui, context, thumbnails, actions),
            Tab::Playtest => self.playtest.ui(ui, context, view, actions),
            Tab::Tune => self.tune.ui(ui, context, thumbnails, actions),
            Tab::Balance => self.balance.ui(ui, context, actions),
            Tab::Formulas => formulas::ui(ui, context, actions),
            Tab::Compare => self.compare.ui(ui, context, actions),
            Tab::Effects => self.effects.ui(ui, context),
            Tab::Grid => self.elites.ui(ui, context, thumbnails, actions),
            Tab::Diverse => self.contact_sheet.ui(ui, context, thumbnails, actions),
            Tab::Ratings => self.ratings.ui(ui, context, thumbnails, actions),
            Tab::Kept => gallery::ui(ui, context, thumbnails, actions),
            Tab::Program => program::ui(ui, context, actions),
            Tab::OfKind { .. } => view.tab_ui(ui, context, actions),
        }
        ui.take_available_space();
    }

    /// Returns the work behind the panel that is shown. Most show what the sampler found.
    fn work(&self, context: &FrameContext) -> Option<Work> {
        match context.tab {
            Tab::Tune => self.tune.work(&context.document.now),
            Tab::Balance => self.balance.work(&context.document.now),
            Tab::Compare => self.compare.latest.work(),
            Tab::Effects => self.effects.curves.work().filter(Work::is_running).or(self.effects.ranking.work()),
            Tab::Grid => self.elites.query.work(),
            Tab::Playtest if self.playtest.is_of_level() => context.tester.work(),
            _ => context.sampler.work(),
        }
    }

    fn go_on(&mut self, ctx: &egui::Context, context: &FrameContext, actions: &mut Vec<Action>) {
        match context.tab {
            Tab::Tune => self.tune.go_on(ctx, &context.document.now),
            Tab::Balance => self.balance.go_on(ctx, &context.document.now),
            Tab::Compare | Tab::Effects | Tab::Grid => self.forget_inputs(),
            _ => actions.push(Action::AskAgain),
        }
    }

    fn stop(&mut self, context: &FrameContext, actions: &mut Vec<Action>) {
        match context.tab {
            Tab::Balance => self.balance.stop(&context.document.now),
            Tab::Compare => self.compare.latest.stop(),
            Tab::Effects => {
                self.effects.ranking.stop();
                self.effects.curves.stop();
            }
            _ => actions.push(Action::StopSampling),
        }
    }

    /// Makes each panel start its work again when it is next shown.
    pub fn forget_inputs(&mut self) {
        self.balance.forget_input();
        self.compare.latest.forget_input();
        self.effects.ranking.forget_input();
        self.effects.curves.forget_input();
        self.elites.query.forget_input();
    }

    /// Polls the background work that goes on even while its panel is hidden.
    pub fn update(&mut self, state: &State) {
        self.tune.update(state);
        self.balance.update(state);
        self.compare.latest.poll();
        self.effects.ranking.poll();
        self.effects.curves.poll();
        self.suggestions.latest.poll();
    }

    /// Whether any panel is working. Diverse, Ratings and Grid are polled only while shown, so only then do they count.
    #[cfg(test)]
    pub fn is_busy(&self, tab: Option<&Tab>) -> bool {
        tab == Some(&Tab::Diverse) && self.contact_sheet.is_busy()
            || tab == Some(&Tab::Ratings) && self.ratings.is_busy()
            || tab == Some(&Tab::Grid) && self.elites.is_busy()
            || self.tune.is_busy()
            || self.balance.is_busy()
            || self.compare.latest.is_busy()
            || self.effects.ranking.is_busy()
            || self.effects.curves.is_busy()
            || self.suggestions.latest.is_busy()
    }

    fn tabs_ui(&mut self, ui: &mut Ui, context: &FrameContext, view: &mut dyn View, actions: &mut Vec<Action>) {
        let spacing = ui.spacing().clone();
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 0.0);
        let label = |tab| match tab {
            Tab::Kept => {
                format!("Kept ({})", context.kept_levels().count())
            }
            _ => tab.label().to_owned(),
        };
        let tabs: Vec<_> =
            Tab::of(context.recipe(), context.own_tabs).map(|tab| (tab, theme::bold(label(tab)))).collect();
        let width: f32 = tabs.iter().map(|(_, label)| widgets::button_width(ui, label.clone()) + 1.0).sum();
        // The tabs move closer together before they give way to a list.
        let padding = ((ui.available_width() - MIN_STATUS_WIDTH - width) / (2 * tabs.len()) as f32).floor();
        ui.spacing_mut().button_padding.x = if padding >= MIN_PADDING { padding.min(PADDING) } else { PADDING };
        let list_ui = |ui: &mut Ui| {
            for (tab, label) in tabs {
                Command::Show(tab).control_ui(ui, context, actions, Button::selectable(context.tab == tab, label));
            }
        };
        if padding >= MIN_PADDING {
            list_ui(ui);
        } else {
            let list =
                ComboBox::from_id_salt("tabs").height(f32::INFINITY).selected_text(theme::bold(label(context.tab)));
            list.show_ui(ui, list_ui).response.accessible_name("Panel");
        }
        *ui.spacing_mut() = spacing;
        widgets::from_right_ui(ui, |ui| match context.tab {
            Tab::Scatter | Tab::Range => progress::sample_ui(ui, context.sampler, actions),
            Tab::Playtest => self.playtest.status_ui(ui, context, self.effort, actions),
            Tab::Balance | Tab::Compare => report_button::ui(
                ui,
                context,
                self.balance.proposal(&context.document.now).filter(|_| context.tab == Tab::Balance),
                actions,
            ),
            Tab::Tune | Tab::Formulas | Tab::Effects | Tab::Grid => {}
            Tab::Diverse => self.contact_sheet.status_ui(ui, context, actions),
            Tab::Ratings => self.ratings.status_ui(ui, context, actions),
            Tab::Program => program::status_ui(ui, context, actions),
            Tab::OfKind { .. } => view.tab_status_ui(ui, context, actions),
            Tab::Kept => {
                Command::ExportKept.control_ui(ui, context, actions, widgets::button(ui, Symbol::Export, "Export all"))
            }
        });
    }
}
