//! The editor's state, and what happens in each frame.

mod confirm;
mod imports;
mod layout;
mod perform;

use std::collections::HashMap;

use egui::{Ui, ViewportCommand};
use levelwright_core::Error;
use levelwright_runtime::{Directed, Kind, Recipe};
use levelwright_tools::project::{OnDisk, Project, RecipeSlot};
use levelwright_tools::rating::Imported;

use super::campaign::{CampaignPage, Run};
use super::files::{FileManager, Watcher};
use super::palette::Palette;
use super::start::StartPage;
use super::tour::Tour;
use crate::kinds::Views;
use crate::kinds::shooter::director::DirectorPage;
use crate::kinds::shooter::map_import::Importer;
use crate::model::{
    Action, Command, Document, Export, OnScreen, Page, Playtester, PreviewBuilder, Sampler, Tab, Task, Thumbnails,
    budget, noun_of,
};
use crate::panels::directing::AimWindow;
use crate::panels::fit_bots::FitBotsWindow;
use crate::panels::pack::PackPage;
use crate::panels::play::{AfterFrame, Play, Replay};
use crate::panels::program::ConnectDialog;
use crate::panels::sheet_import::SheetImport;
use crate::panels::table_editor::sharing;
use crate::panels::tabs::Panels;
use crate::ui::{Capture, Notices, art, noun};

pub(crate) struct App {
    pub document: Document,
    preview_builder: PreviewBuilder,
    pub sampler: Sampler,
    tester: Playtester,
    thumbnails: Thumbnails,
    pub files: FileManager,
    notices: Notices,
    pub views: Views,
    /// The panel that each workbench shows under any open table.
    pub tabs: HashMap<Kind, Tab>,
    /// The name of the recipe that each workbench showed last.
    last_open: HashMap<Kind, String>,
    pub panels: Panels,
    page: Page,
    director: DirectorPage,
    campaign: CampaignPage,
    pack: PackPage,
    start: StartPage,
    watcher: Watcher,
    /// Whether the next spreadsheet shows its columns, even if nothing has to be guessed.
    wants_columns: bool,
    /// The task in which the director picks a level.
    directing: Option<Task<Result<DirectorPick, Error>>>,
    /// The task that finds the levels named in a file of ratings.
    importing: Option<Task<Result<Imported, Error>>>,
    play: Option<Play>,
    campaign_run: Option<Run>,
    /// The replay, with the recipe slot as it was when the replay opened. Any change to the slot closes the replay.
    replay: Option<(Replay, RecipeSlot)>,
    /// The index of the table that is being edited.
    open_table: Option<usize>,
    aim_window: Option<AimWindow>,
    fit_window: Option<FitBotsWindow>,
    dialog: Option<Dialog>,
    pub tour: Tour,
    capture: Capture,
    /// A command that runs once the level is built.
    waiting: Option<Command>,
    confirmation: Option<confirm::Confirmation>,
    title: String,
    /// The function that gives a reroll its seed, from the seed on screen.
    pub fresh_seed: fn(u32) -> u32,
}

struct DirectorPick {
    recipe: Recipe,
    directed: Directed,
    status: String,
}

enum Dialog {
    Palette(Palette),
    Help,
    Import(Box<Importer>),
    Sheet(Box<SheetImport>),
    Connect(Box<ConnectDialog>),
}

impl App {
    pub fn new(project: Project) -> Self {
        Self {
            document: Document::new(project, 0, None),
            preview_builder: PreviewBuilder::default(),
            sampler: Sampler::default(),
            thumbnails: Thumbnails::default(),
            files: FileManager::default(),
            notices: Notices::default(),
            views: Views::default(),
            tabs: HashMap::new(),
            last_open: HashMap::new(),
            panels: Panels::default(),
            page: Page::Workbench,
            director: DirectorPage::default(),
            campaign: CampaignPage::default(),
            pack: PackPage::default(),
            start: StartPage::default(),
            watcher: Watcher::default(),
            wants_columns: false,
            directing: None,
            importing: None,
            play: None,
            campaign_run: None,
            replay: None,
            tester: Playtester::default(),
            open_table: None,
            aim_window: None,
            fit_window: None,
            dialog: None,
            tour: Tour::default(),
            capture: Capture::default(),
            waiting: None,
            confirmation: None,
            title: String::new(),
            fresh_seed: random_seed,
        }
    }

    /// Creates the editor on its start screen. The sample lies behind that, and takes any file that is no project.
    pub fn at_start() -> Self {
        let mut app = Self { page: Page::Start, ..Self::new(Project::sample()) };
        app.document.is_new = false;
        app
    }

    pub fn frame_ui(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        self.files.table_target = self.table_target();
        for (path, read) in self.files.update(ctx, &mut self.document, &mut self.notices) {
            self.take_read(&path, read, ctx);
        }
        self.follow_files(ctx);
        self.update_background(ctx);
        let is_closing = ctx.input(|input| input.viewport().close_requested());
        if is_closing {
            ctx.memory_mut(egui::Memory::stop_text_input);
        }
        let mut actions = Vec::from_iter(self.capture.update(ctx).map(Export::Plot).map(Action::Export));
        self.notices.ui(ui);
        let is_free = !self.files.has_dialog();
        if let Some(play) = self.play.as_mut().filter(|_| is_free) {
            match play.ui(ui, &self.document.now, &mut actions) {
                AfterFrame::Stay => {}
                AfterFrame::Next => actions.push(Command::Play.into()),
                AfterFrame::Leave => {
                    self.play = None;
                    actions.push(Command::Show(Tab::Playtest).into());
                }
            }
        } else if self.campaign_run.is_some() && is_free {
            let left =
                self.campaign_run.take_if(|run| !run.ui(ui, &self.document.now, &mut self.thumbnails, &mut actions));
            if left.is_some() {
                self.campaign.suspended_run = left;
                ctx.request_repaint();
            }
        } else {
            self.panels_ui(ui, &mut actions);
        }
        actions.extend(self.director.update(&self.document.now).map(Action::from));
        actions.extend(self.views.update(ctx, &self.document.now).into_iter().map(Action::from));
        self.take_directed_level();
        self.take_imported_ratings();
        actions.extend(self.waiting.take_if(|_| !self.preview_builder.is_busy()).map(Action::from));
        self.confirmation_ui(ctx);
        self.files.dialog_ui(ctx, &mut self.document);

        if !actions.is_empty() {
            for action in actions {
                self.perform(action, ctx);
                self.update_background(ctx);
            }
            ctx.request_repaint();
        }
        if is_closing {
            self.files.answer_close_request(ctx, &mut self.document);
        }
        let is_typing = self.views.of(self.document.now.slot().recipe.kind()).is_mid_gesture(ctx);
        if !is_typing && ctx.dragged_id().is_none() && !ctx.input(|input| input.pointer.any_down()) {
            self.document.end_gesture();
        }
        self.thumbnails.update(ctx);
        self.update_title(ctx);
    }

    /// eframe calls this before each frame, and in place of the frames of a window that cannot be seen.
    pub fn update_if_hidden(&mut self, ctx: &egui::Context) {
        if ctx.input(|input| input.viewport().visible()) == Some(false) {
            self.files.update_hidden(ctx, &mut self.document, &mut self.notices);
        }
    }

    fn update_background(&mut self, ctx: &egui::Context) {
        if std::mem::take(&mut self.document.is_new) {
            self.director.forget_training();
            self.views.forget();
            (self.watcher, self.open_table) = (Watcher::default(), None);
            self.document.read_errors.iter().for_each(|error| self.notices.error(error));
            self.document
                .on_disk
                .iter()
                .filter_map(OnDisk::missing_folder)
                .for_each(|error| self.notices.error(&error));
            (self.confirmation, self.fit_window, self.campaign) = (None, None, CampaignPage::default());
            (self.play, self.campaign_run, self.directing, self.importing) = (None, None, None, None);
            if self.page == Page::Start {
                self.page = Page::Workbench;
            }
            if let Some(beginning) = self.files.begun.take() {
                self.show_first_step(beginning, ctx);
            }
        }
        sharing::follow_shown_table(ctx, &self.document.now, self.open_table);
        art::install(ctx, &self.document.now.project.art);
        if self.page == Page::Start {
            return;
        }
        noun::install(ctx, noun_of(self.document.now.slot().recipe.kind()));
        budget::follow(ctx, &self.document.now.slot().recipe);
        self.preview_builder.update(ctx, &self.document.now);
        self.document.fallback = self.preview_builder.fallback(&self.document.now);
        let (slot, effort) = (self.document.now.slot(), self.panels.effort);
        self.last_open.insert(slot.recipe.kind(), slot.name.clone());
        self.sampler.update(ctx, &slot.recipe, effort);
        self.tester.update(ctx, &slot.recipe, self.preview_builder.settled_level(), effort.runs);
        self.panels.update(&self.document.now);
        self.replay.take_if(|(_, opened_on)| opened_on != slot);
        self.pack.update(ctx, &self.document.now.project);
        if slot.recipe.director().is_none() && self.page == Page::Director {
            self.page = Page::Workbench;
        }
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        // The start screen polls nothing else.
        if self.page == Page::Start {
            return self.start.is_busy() || self.thumbnails.is_busy() || self.files.is_busy();
        }
        self.preview_builder.is_busy()
            || self.sampler.is_busy()
            || self.thumbnails.is_busy()
            || self.files.is_busy()
            || self.files.is_guarding()
            || self.watcher.is_busy()
            || self.tester.is_busy()
            || self.pack.is_busy()
            || matches!(&self.dialog, Some(Dialog::Connect(dialog)) if dialog.is_busy())
            || self.directing.is_some()
            || self.fit_window.as_ref().is_some_and(FitBotsWindow::is_busy)
            || self.importing.is_some()
            || self.page == Page::Workbench
                && self.play.is_none()
                && self.panels.is_busy(
                    self.tabs.get(&self.document.now.slot().recipe.kind()).filter(|_| self.open_table.is_none()),
                )
            || self.page == Page::Director && self.director.is_busy()
            || self.page == Page::Campaign && self.campaign.is_busy()
            || self.views.is_busy(self.document.now.slot().recipe.kind())
            || self.replay.as_ref().is_some_and(|(replay, _)| replay.is_busy())
    }

    pub fn on_screen(&self) -> OnScreen {
        self.preview_builder.on_screen(&self.document.now)
    }

    fn update_title(&mut self, ctx: &egui::Context) {
        let title = format!(
            "{}{} – Levelwright",
            self.document.name(),
            if self.document.has_unsaved_work() { "*" } else { "" }
        );
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

/// Returns a seed other than `old`, which is short enough to read out and to type.
pub(crate) fn random_seed(old: u32) -> u32 {
    const SEEDS: u32 = 1_000_000;
    (old % SEEDS + rand::random_range(1..SEEDS)) % SEEDS
}
