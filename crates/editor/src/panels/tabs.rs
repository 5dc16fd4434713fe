//! The panels under the canvas, the bar of their topics, and the row of one topic's tabs.

use std::collections::HashMap;

use egui::{Button, Panel, ScrollArea, Ui};

use super::art::ArtPanel;
use super::balance::BalancePanel;
use super::explore::{ComparePanel, EffectsPanel, ElitesPanel, SuggestionStrip, TunePanel, check_button_ui};
use super::gallery::Gallery;
use super::playtest::PlaytestPanel;
use super::plots::{self, RangeMap};
use super::program::StripRequest;
use super::ratings::{ContactSheet, RatingsPanel};
use super::table_editor::TableEditor;
use super::view::View;
use super::{formulas, problems, program, progress, report_button};
use crate::model::{Action, Command, Effort, FrameContext, Problem, State, Tab, Thumbnails, Topic, Work};
use crate::ui::filter::Filter;
use crate::ui::{Symbol, theme, widgets};

/// Under this width the topics have their short labels.
const WIDE_BAR: f32 = 1100.0;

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
    pub parameter_filter: Filter,
    pub metric_filter: Filter,
    tables: TableEditor,
    art: ArtPanel,
    gallery: Gallery,
    /// The tab that each topic showed last.
    last_of_topic: HashMap<Topic, Tab>,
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
        // The contents get a space of their own, so that no panel changes the size that the designer gave it.
        let room = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(room);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room));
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
            Tab::Hidden => {}
            Tab::Table(index) => self.tables.ui(ui, context, index, actions),
            Tab::Art => self.art.ui(ui, context, actions),
            Tab::Problems => problems::ui(ui, context, actions),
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
            Tab::Kept => self.gallery.ui(ui, context, thumbnails, actions),
            Tab::Program => program::ui(ui, context, actions),
            Tab::OfKind { .. } => view.tab_ui(ui, context, actions),
        }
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

    /// Draws the bar at the bottom of the window. A topic's button opens its panel above the bar, or closes it.
    pub fn bar_ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        self.last_of_topic.extend(context.tab.topic().map(|topic| (topic, context.tab)));
        let (problems, is_narrow) = (Problem::all(context), ui.available_width() < WIDE_BAR);
        ui.spacing_mut().item_spacing.x = 2.0;
        for topic in Topic::ALL {
            let tabs =
                Vec::from_iter(Tab::of(context.recipe(), context.own_tabs).filter(|tab| tab.topic() == Some(topic)));
            let last = self.last_of_topic.get(&topic).filter(|last| tabs.contains(last));
            let Some(&tab) = last.or(tabs.first()) else { continue };
            let label = match (topic, topic.labels()[usize::from(is_narrow)]) {
                (Topic::Kept, label) => format!("{label} ({})", context.kept_levels().count()),
                (Topic::Problems, label) => format!("{label} ({})", problems.len()),
                (_, label) => label.to_owned(),
            };
            let is_open = context.tab.topic() == Some(topic);
            // The width of a count is fixed, so that the buttons after it stay where they are.
            let width = if matches!(topic, Topic::Kept | Topic::Problems) { 92.0 } else { 0.0 };
            let button = ui.add(Button::selectable(is_open, theme::bold(label)).min_size(egui::vec2(width, 0.0)));
            let help = || Vec::from_iter(tabs.iter().map(|tab| tab.label(context.recipe()))).join(", ");
            if button.on_hover_ui(|ui| _ = ui.label(help())).clicked() {
                actions.push(Command::Show(if is_open { Tab::Hidden } else { tab }).into());
            }
        }
        ui.add_space(8.0);
        widgets::from_right_ui(ui, |ui| {
            Command::ToggleSuggestions.toggle_ui(ui, context, actions, "Suggestions");
            ui.spacing_mut().item_spacing.x = 5.0;
            widgets::from_left_ui(ui, |ui| problems::summary_ui(ui, context, &problems, actions));
        });
    }

    fn tabs_ui(&mut self, ui: &mut Ui, context: &FrameContext, view: &mut dyn View, actions: &mut Vec<Action>) {
        let (recipe, state) = (context.recipe(), &context.document.now);
        let tabs = Tab::of(recipe, context.own_tabs).filter(|tab| tab.topic() == context.tab.topic());
        ScrollArea::horizontal().id_salt("tabs").max_width(ui.available_width() - 40.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for tab in tabs.filter(|tab| !matches!(tab, Tab::Kept | Tab::Problems)) {
                let mut button = Button::selectable(context.tab == tab, tab.label(recipe));
                if let Tab::Table(index) = tab
                    && state.project.overrides(state.open, index).is_some_and(|overrides| overrides.count() > 0)
                {
                    button = button
                        .frame_when_inactive(true)
                        .stroke(egui::Stroke::new(1.0, theme::colours(ui.ctx()).marker));
                }
                Command::Show(tab).control_ui(ui, context, actions, button);
            }
        });
        widgets::from_right_ui(ui, |ui| {
            let close = widgets::icon_button_ui(ui, Symbol::Close, "Close the panel");
            actions.extend(close.clicked().then_some(Command::Show(Tab::Hidden).into()));
            self.status_ui(ui, context, view, actions);
        });
    }

    fn status_ui(&mut self, ui: &mut Ui, context: &FrameContext, view: &mut dyn View, actions: &mut Vec<Action>) {
        match context.tab {
            Tab::Hidden | Tab::Table(_) | Tab::Art | Tab::Problems => {}
            Tab::Scatter | Tab::Range => progress::sample_ui(ui, context, actions),
            Tab::Playtest => self.playtest.status_ui(ui, context, self.effort, actions),
            Tab::Balance | Tab::Compare => report_button::ui(
                ui,
                context,
                self.balance.proposal(&context.document.now).filter(|_| context.tab == Tab::Balance),
                actions,
            ),
            Tab::Tune => check_button_ui(ui, context),
            Tab::Formulas | Tab::Effects | Tab::Grid => {}
            Tab::Diverse => self.contact_sheet.status_ui(ui, context, actions),
            Tab::Ratings => self.ratings.status_ui(ui, context, actions),
            Tab::Program => program::status_ui(ui, context, actions),
            Tab::OfKind { .. } => view.tab_status_ui(ui, context, actions),
            Tab::Kept => {
                Command::ExportKept.control_ui(ui, context, actions, widgets::button(ui, Symbol::Export, "Export all"))
            }
        }
    }
}
