//! The editor's state, the layout of its window, and what each command does.

use std::path::Path;
use std::sync::Arc;

use egui::{Button, CentralPanel, Frame, Margin, Panel, Ui, ViewportCommand};

use super::command::{self, Command};
use super::document::Document;
use super::edit::{self, Edit};
use super::filing::{Export, Filing, Leave};
use super::live::{Live, OnScreen};
use super::notices::Notices;
use super::palette::{self, Palette};
use super::plots::{self, RangeMap, Sampler};
use super::table_editor;
use super::thumbnails::Thumbnails;
use super::views::{Overlay, Views};
use super::{gallery, params, theme, toolbar, top_bar};
use crate::catalog::{Level, Recipe};
use crate::files::Opened;
use crate::files::project::Project;
use crate::recipe::Error;

pub(super) struct App {
    pub document: Document,
    live: Live,
    sampler: Sampler,
    thumbnails: Thumbnails,
    filing: Filing,
    notices: Notices,
    views: Views,
    overlays: Vec<Overlay>,
    tab: Tab,
    range_map: RangeMap,
    /// The place of the table being edited.
    open_table: Option<usize>,
    sheet: Option<Sheet>,
    /// It runs once the level is built.
    waiting: Option<Command>,
    title: String,
}

enum Sheet {
    Palette(Palette),
    Help,
}

/// The panels under the canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tab {
    Range,
    Kept,
}

impl Tab {
    pub const ALL: &[Self] = &[Self::Range, Self::Kept];

    pub fn label(self) -> &'static str {
        match self {
            Self::Range => "Range",
            Self::Kept => "Kept",
        }
    }
}

/// What panels can read while a frame is drawn.
pub(super) struct Scene<'a> {
    pub document: &'a Document,
    pub screen: OnScreen,
    pub failure: Option<&'a Error>,
    pub sampler: &'a Sampler,
    pub overlays: &'a [Overlay],
    pub overlays_offered: &'static [Overlay],
    pub tab: Tab,
}

impl Scene<'_> {
    pub fn recipe(&self) -> &Recipe {
        &self.document.now.bench().recipe
    }

    pub fn is_layer_locked(&self, layer: usize) -> bool {
        self.recipe().settings().is_layer_locked(self.recipe().schema(), layer)
    }

    /// The kept level that is the one on screen.
    pub fn kept_as(&self) -> Option<&Arc<Level>> {
        self.document.now.project.kept.get(self.screen.level.as_ref()?.id)
    }
}

/// What a panel asks for.
pub(super) enum Action {
    Command(Command),
    Edit(Edit),
    OpenBench(usize),
    Export(Export),
    StopSampling,
    ResumeSampling,
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<Edit> for Action {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

impl App {
    pub fn new() -> Self {
        Self {
            document: Document::new(Project::sample(), 0, None),
            live: Live::default(),
            sampler: Sampler::default(),
            thumbnails: Thumbnails::default(),
            filing: Filing::default(),
            notices: Notices::default(),
            views: Views::default(),
            overlays: vec![Overlay::Legend],
            tab: Tab::Range,
            range_map: RangeMap::default(),
            open_table: None,
            sheet: None,
            waiting: None,
            title: String::new(),
        }
    }

    pub fn frame_ui(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        for (path, opened) in self.filing.update(ctx, &mut self.document, &mut self.notices) {
            self.receive(&path, opened, ctx);
        }
        self.update_background(ctx);
        let is_closing = ctx.input(|input| input.viewport().close_requested());
        if is_closing {
            ctx.memory_mut(egui::Memory::stop_text_input);
        }
        let mut actions = self.panels_ui(ui);
        actions.extend(self.waiting.take_if(|_| !self.live.is_busy()).map(Action::from));
        self.filing.dialog_ui(ctx, &mut self.document);
        self.notices.ui(ui);

        if !actions.is_empty() {
            for action in actions {
                self.perform(action, ctx);
                self.update_background(ctx);
            }
            ctx.request_repaint();
        }
        if is_closing {
            self.filing.answer_close_request(ctx, &mut self.document);
        }
        if ctx.dragged_id().is_none() {
            self.document.settle();
        }
        self.thumbnails.update(ctx);
        self.update_title(ctx);
    }

    fn update_background(&mut self, ctx: &egui::Context) {
        self.live.update(ctx, &self.document.now);
        self.document.stand_in = self.live.stand_in(&self.document.now);
        self.sampler.update(ctx, &self.document.now.bench().recipe);
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.live.is_busy() || self.sampler.is_busy() || self.thumbnails.is_busy() || self.filing.is_busy()
    }

    pub fn on_screen(&self) -> OnScreen {
        self.live.on_screen(&self.document.now)
    }

    fn panels_ui(&mut self, ui: &mut Ui) -> Vec<Action> {
        let ctx = &ui.ctx().clone();
        let scene = &Scene {
            document: &self.document,
            screen: self.on_screen(),
            failure: self.live.failure(),
            sampler: &self.sampler,
            overlays: &self.overlays,
            overlays_offered: self.views.of(self.document.now.bench().recipe.kind()).overlays(),
            tab: self.tab,
        };
        let mut actions = Vec::new();
        let shortcut =
            (self.sheet.is_none() && !self.filing.has_dialog()).then(|| command::pressed(ctx, scene)).flatten();

        let (frame, colours) = (theme::panel_frame(ui), theme::colours(ctx));
        let bar = frame.inner_margin(Margin::symmetric(10, 5));
        Panel::top("menus")
            .frame(bar.fill(colours.sunken))
            .show(ui, |ui| top_bar::ui(ui, scene, &self.notices.status, &mut actions));
        Panel::left("parameters")
            .frame(frame)
            .default_size(300.0)
            .size_range(270.0..=480.0)
            .show(ui, |ui| params::ui(ui, scene, &mut actions));
        let height = (ui.available_height() * 0.3).clamp(200.0, 300.0);
        Panel::bottom("tools").frame(frame).resizable(true).default_size(height).size_range(190.0..=520.0).show(
            ui,
            |ui| {
                tabs_ui(ui, scene, &mut actions);
                match scene.tab {
                    Tab::Range => self.range_map.ui(ui, scene, &mut self.thumbnails, &mut actions),
                    Tab::Kept => gallery::ui(ui, scene, &mut self.thumbnails, &mut actions),
                }
                ui.take_available_space();
            },
        );
        Panel::right("metrics")
            .frame(frame)
            .default_size(290.0)
            .size_range(170.0..=620.0)
            .show(ui, |ui| plots::histograms_ui(ui, scene, &mut actions));
        Panel::top("toolbar").frame(bar).show(ui, |ui| toolbar::ui(ui, scene, &mut actions));
        CentralPanel::no_frame().frame(Frame::new().fill(theme::colour(colours.content.void))).show(ui, |ui| {
            let canvas = ui.max_rect();
            self.views.ui(ui, scene);
            toolbar::banner_ui(ui, canvas, scene);
            if self.live.is_busy() && scene.screen.level.is_none() {
                ui.put(canvas, egui::Spinner::new().size(24.0));
            }
        });

        self.open_table = self.open_table.filter(|&place| table_editor::window_ui(ctx, scene, place, &mut actions));
        self.sheet.take_if(|sheet| match sheet {
            Sheet::Palette(palette) => !palette.ui(ctx, scene, &mut actions),
            Sheet::Help => !palette::help_ui(ctx, scene),
        });
        actions.extend(shortcut.map(Action::from));
        actions
    }

    fn perform(&mut self, action: Action, ctx: &egui::Context) {
        match action {
            Action::Command(command) if command.needs_level() && self.live.is_busy() => self.waiting = Some(command),
            Action::Command(command) => self.run(command, ctx),
            Action::Edit(edit) => self.edit(edit),
            Action::OpenBench(place) => self.document.now.open = place,
            Action::Export(export) => self.filing.ask_to_export(export, &self.document),
            Action::StopSampling => self.sampler.stop(),
            Action::ResumeSampling => self.sampler.resume(),
        }
    }

    pub fn edit(&mut self, edit: Edit) {
        let screen = self.on_screen();
        self.notices.status.clear();
        self.notices.set_refusal(edit.apply(&mut self.document.now, &screen).err());
    }

    fn run(&mut self, command: Command, ctx: &egui::Context) {
        let (document, level) = (&self.document, self.on_screen().level);
        let (kept, recipe) = (&document.now.project.kept, &document.now.bench().recipe);
        match command {
            Command::New => self.filing.leave(ctx, Leave::New, &mut self.document),
            Command::Open => self.filing.ask_to_open(document),
            Command::Save => self.filing.save(ctx, document),
            Command::SaveAs => self.filing.ask_to_save(document),
            Command::ExportLevel => {
                let named = level.map(|level| kept.get(level.id).cloned().unwrap_or(level));
                named.into_iter().for_each(|level| self.filing.ask_to_export(Export::Level(level), document));
            }
            Command::ExportKept => self.filing.ask_to_export(Export::Kept(kept.clone()), document),
            Command::ExportRecipe => self.filing.ask_to_export(Export::Recipe(recipe.clone()), document),
            Command::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Command::Undo => self.document.undo(),
            Command::Redo => self.document.redo(),
            Command::Reroll => {
                let is_fixed = recipe.settings().is_fixed();
                self.edit(Edit::Reroll);
                if is_fixed {
                    self.notices.status = "Everything is locked, so a reroll changes nothing".to_owned();
                }
            }
            Command::Keep => {
                self.edit(Edit::Keep);
                let kept = level.and_then(|level| self.document.now.project.kept.get(level.id));
                self.notices.status = kept.map(|level| format!("Kept as {}", level.name)).unwrap_or_default();
            }
            Command::ToggleLayerLock(layer) => {
                self.edit(Edit::SetLayerLocked {
                    layer,
                    locked: !recipe.settings().is_layer_locked(recipe.schema(), layer),
                });
            }
            Command::EditTable(place) => self.open_table = Some(place),
            Command::UsePreset(name) => self.edit(Edit::UsePreset(name)),
            Command::Workbench(kind) => {
                self.document.now.open = edit::bench_for(&mut self.document.now, kind, "");
                self.open_table = None;
            }
            Command::Fit => self.views.camera.fit(),
            Command::ZoomIn => self.views.camera.zoom(1.4),
            Command::ZoomOut => self.views.camera.zoom(1.0 / 1.4),
            Command::Toggle(overlay) if self.overlays.contains(&overlay) => {
                self.overlays.retain(|&other| other != overlay)
            }
            Command::Toggle(overlay) => self.overlays.push(overlay),
            Command::Show(tab) => self.tab = tab,
            Command::Theme(theme) => ctx.set_theme(theme),
            Command::Palette => self.sheet = Some(Sheet::Palette(Palette::default())),
            Command::Help => self.sheet = Some(Sheet::Help),
        }
    }

    /// Takes in a file. A project replaces this one, and anything else joins it.
    pub fn receive(&mut self, path: &Path, opened: Opened, ctx: &egui::Context) {
        let mut status = format!("Opened the {} {}", opened.noun(), path.display());
        match opened {
            Opened::Project(mut opened) => {
                opened
                    .skipped
                    .drain(..)
                    .for_each(|error| self.notices.error(&format!("{error}. It is skipped, and left as it is.")));
                return self.filing.leave(ctx, Leave::Open(opened), &mut self.document);
            }
            Opened::Recipe(recipe) => {
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                self.edit(Edit::AddBench { name, recipe });
            }
            Opened::Levels(levels) => {
                let kept = &self.document.now.project.kept;
                let changed = |level: &Level| kept.get(level.id).filter(|old| old.content != level.content);
                if let Some(old) = levels.iter().find_map(changed) {
                    status = format!("{} replaced the kept level {}. Undo brings that back.", path.display(), old.name);
                }
                self.edit(Edit::Import(levels));
                self.tab = Tab::Kept;
            }
            Opened::Table(file) => {
                self.run(Command::Workbench(file.kind), ctx);
                self.open_table = self.document.now.bench().recipe.inputs().find_table(file.table.schema.key).ok();
                self.open_table
                    .into_iter()
                    .for_each(|place| self.edit(Edit::SetTable { place, table: file.table.clone() }));
            }
        }
        self.notices.status = status;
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

fn tabs_ui(ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        for &tab in Tab::ALL {
            let label = match tab {
                Tab::Kept => format!("Kept ({})", scene.document.now.project.kept.levels().len()),
                _ => tab.label().to_owned(),
            };
            Command::Show(tab).control_ui(ui, scene, actions, Button::selectable(scene.tab == tab, theme::bold(label)));
        }
        super::widgets::from_right_ui(ui, |ui| match scene.tab {
            Tab::Range => plots::progress_ui(ui, scene.sampler, actions),
            Tab::Kept => {
                let export = super::widgets::button(ui, super::symbols::Symbol::Export, "Export all");
                Command::ExportKept.control_ui(ui, scene, actions, export);
            }
        });
    });
}
