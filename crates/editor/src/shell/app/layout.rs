//! Where each panel goes in the window.

use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::{App, Dialog};
use crate::kinds::essentials::essentials;
use crate::kinds::shooter::map_import::ImportOutcome;
use crate::model::{Action, FrameContext, Page, Tab, Thumbnails, command};
use crate::panels::explore::SuggestionStrip;
use crate::panels::program::{ConnectOutcome, STRIP_HEIGHT};
use crate::panels::sheet_import::SheetOutcome;
use crate::panels::tabs::Panels;
use crate::panels::view::View;
use crate::panels::{params, plots, problems, toolbar};
use crate::shell::tour::Regions;
use crate::shell::{files, help, top_bar};
use crate::ui::theme;

impl App {
    pub(super) fn panels_ui(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let (ctx, recipe) = (&ui.ctx().clone(), &self.document.now.slot().recipe);
        self.open_table.take_if(|index| *index >= recipe.tables().len());
        let watched = self.replay.as_ref().map(|(replay, _)| replay.watch.clone());
        let overlays = self.views.overlays_on(recipe.kind()).clone();
        let own_tabs = self.views.of(recipe.kind()).tabs();
        let stale = self.pack.stale();
        let context = &FrameContext {
            stale: &stale,
            is_file_busy: self.files.is_busy(),
            is_exporting_pack: self.files.is_exporting_pack(),
            recent: files::recent(ctx),
            shows_suggestions: self.panels.suggestions.is_shown,
            own_tabs,
            page: self.page,
            document: &self.document,
            screen: self.on_screen(),
            failure: self.preview_builder.failure(),
            sampler: &self.sampler,
            tester: &self.tester,
            heat_bot: self.panels.playtest.focus.clone(),
            watched: watched.as_ref(),
            uses_camera: self.views.of(recipe.kind()).uses_camera(),
            overlays: &overlays,
            overlays_offered: self.views.of(recipe.kind()).overlays(),
            tool: self.views.tool,
            tools_offered: self.views.of(recipe.kind()).tools(),
            has_keys: self.dialog.is_none()
                && self.confirmation.is_none()
                && !self.files.has_dialog()
                && self.open_table.is_none(),
            essentials: essentials(recipe.kind()),
            tab: match self.open_table.map(Tab::Table).or(self.tabs.get(&recipe.kind()).copied()) {
                None | Some(Tab::Hidden) => Tab::Hidden,
                // Two recipes of one kind may differ in their tabs.
                Some(tab) => Tab::of(recipe, own_tabs).find(|&offered| offered == tab).unwrap_or(Tab::Hidden),
            },
        };
        let has_keys = self.dialog.is_none() && self.confirmation.is_none() && !self.files.has_dialog();
        let shortcut = has_keys.then(|| command::pressed(ctx, context)).flatten();

        let (frame, colours) = (theme::panel_frame(ui), theme::colours(ctx));
        Panel::top("menus").frame(bar_frame(ui).fill(colours.sunken)).show(ui, |ui| top_bar::ui(ui, context, actions));
        match self.page {
            Page::Workbench => {
                let view = self.views.of(recipe.kind());
                let has_strip = context.shows_suggestions
                    && self.replay.is_none()
                    && !view.is_showing_text()
                    && !recipe.schema().metrics.is_empty();
                let regions = workbench_ui(ui, context, &mut self.panels, view, &mut self.thumbnails, actions);
                self.tour.ui(ctx, &regions);
                if has_strip {
                    let strip = Panel::bottom("suggestions")
                        .frame(frame.inner_margin(Margin::symmetric(6, 4)))
                        .resizable(false);
                    strip
                        .exact_size(SuggestionStrip::HEIGHT)
                        .show(ui, |ui| self.panels.suggestions.ui(ui, context, &mut self.thumbnails, actions));
                }
            }
            Page::Start => {}
            Page::Director => self.director.ui(ui, context, actions),
            Page::Pack => self.pack.ui(ui, context, self.files.exports, actions),
            Page::Campaign => self.campaign.panels_ui(ui, context, self.panels.effort.campaigns, actions),
        }
        let canvas = CentralPanel::no_frame().frame(Frame::new().fill(theme::colour(colours.content.void)));
        match self.page {
            Page::Director | Page::Pack => {}
            Page::Start => {
                CentralPanel::no_frame()
                    .frame(frame)
                    .show(ui, |ui| self.start.ui(ui, context, &mut self.thumbnails, actions));
            }
            _ if self.replay.is_some() => {
                let has_keys = context.has_keys && !ctx.egui_wants_keyboard_input();
                canvas.show(ui, |ui| {
                    self.replay.take_if(|(replay, _)| !replay.ui(ui, &mut self.views.camera, has_keys, actions))
                });
            }
            Page::Campaign => {
                CentralPanel::no_frame()
                    .frame(frame)
                    .show(ui, |ui| self.campaign.stages_ui(ui, context, &mut self.thumbnails, actions));
            }
            Page::Workbench => {
                canvas.show(ui, |ui| {
                    let area = ui.max_rect();
                    self.views.ui(ui, context, actions);
                    problems::mark_canvas(ui, area, context);
                    if self.preview_builder.is_busy() && context.screen.level.is_none() {
                        ui.put(area, egui::Spinner::new().size(24.0));
                    }
                });
            }
        }

        self.aim_window.take_if(|window| {
            self.page != Page::Workbench || !window.ui(ctx, context, self.directing.is_some(), actions)
        });
        self.fit_window.take_if(|window| !window.ui(ctx, context, actions));
        let (mut imports_sheet, mut map_outcome) = (false, ImportOutcome::Pending);
        let closed = self.dialog.take_if(|dialog| match dialog {
            Dialog::Palette(palette) => !palette.ui(ctx, context, actions),
            Dialog::Connect(dialog) => match dialog.ui(ctx) {
                ConnectOutcome::Pending => false,
                ConnectOutcome::Cancelled => true,
                ConnectOutcome::Connected { connected, replaces } => {
                    actions.push(Action::UseConnected { connected, replaces });
                    true
                }
            },
            Dialog::Help => !help::ui(ctx, context),
            Dialog::Import(importer) => {
                map_outcome = importer.ui(ctx, &mut self.thumbnails);
                map_outcome != ImportOutcome::Pending
            }
            Dialog::Sheet(import) => {
                let outcome = import.ui(ctx);
                imports_sheet = matches!(outcome, SheetOutcome::Import);
                !matches!(outcome, SheetOutcome::Pending)
            }
        });
        actions.extend(shortcut.map(Action::from));
        match closed {
            Some(Dialog::Import(importer)) if map_outcome != ImportOutcome::Cancelled => {
                self.use_maps(*importer, map_outcome, ctx)
            }
            Some(Dialog::Sheet(import)) if imports_sheet => self.use_sheet(*import, ctx),
            _ => return,
        }
        ctx.request_repaint();
    }
}

fn bar_frame(ui: &Ui) -> Frame {
    theme::panel_frame(ui).inner_margin(Margin::symmetric(10, 5))
}

/// Draws the panels around a workbench's canvas.
fn workbench_ui(
    ui: &mut Ui,
    context: &FrameContext,
    panels: &mut Panels,
    view: &mut dyn View,
    thumbnails: &mut Thumbnails,
    actions: &mut Vec<Action>,
) -> Regions {
    let (frame, top_bar) = (theme::panel_frame(ui), ui.ctx().content_rect().with_max_y(ui.cursor().top()));
    // A small window, or large text, gets narrower panels to leave room for the canvas. Their sizes are stored apart.
    let is_narrow = top_bar.width() < 1200.0;
    let metrics_width = if is_narrow { 190.0 } else { 220.0 };
    // The bar is below its panel, so that opening that does not move it.
    let bar = Panel::bottom("topics")
        .frame(bar_frame(ui).inner_margin(Margin::symmetric(6, 3)).fill(theme::colours(ui.ctx()).sunken));
    let tools = bar.show(ui, |ui| ui.horizontal(|ui| panels.bar_ui(ui, context, actions))).response.rect;
    let parameters = Panel::left(("parameters", is_narrow)).frame(frame).default_size(270.0).size_range(270.0..=480.0);
    let parameters =
        parameters.show(ui, |ui| params::ui(ui, context, &mut panels.parameter_filter, actions)).response.rect;
    if context.tab != Tab::Hidden {
        let strip = context.recipe().program().map(|_| STRIP_HEIGHT);
        let height = (ui.available_height() * 0.44).clamp(220.0, 420.0) + strip.unwrap_or(0.0);
        let panel = Panel::bottom(("panel", strip.is_some())).frame(frame).resizable(true).default_size(height);
        panel.size_range(190.0..=720.0).show(ui, |ui| panels.ui(ui, context, view, thumbnails, actions));
    }
    let metrics =
        Panel::right(("metrics", is_narrow)).frame(frame).default_size(metrics_width).size_range(170.0..=620.0);
    let metrics = metrics
        .show(ui, |ui| plots::histograms_ui(ui, context, view, &mut panels.metric_filter, actions))
        .response
        .rect;
    let canvas = ui.available_rect_before_wrap();
    Panel::top("toolbar").frame(bar_frame(ui)).show(ui, |ui| toolbar::ui(ui, context, actions));
    Regions { top_bar, parameters, canvas, metrics, tools }
}
