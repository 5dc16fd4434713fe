//! The editor's state, the layout of its window, and what each command does.

use std::collections::HashMap;
use std::path::Path;

use egui::{CentralPanel, Frame, Margin, Panel, Ui, ViewportCommand};

use super::command::{self, Command};
use super::document::Document;
use super::edit::{self, Edit};
use super::filing::{Export, Filing, Leave};
use super::live::{Live, OnScreen};
use super::notices::Notices;
use super::palette::{self, Palette};
use super::playtest::Tester;
use super::plots::{self, Sampler};
use super::scene::{Action, Scene};
use super::stage::{Play, Replay, Watch};
use super::tabs::{Panels, Tab};
use super::thumbnails::Thumbnails;
use super::views::{Overlay, Views};
use super::{params, table_editor, theme, toolbar, top_bar};
use crate::catalog::{Kind, Level};
use crate::files::Opened;
use crate::files::project::{Bench, Project};

pub(super) struct App {
    pub document: Document,
    live: Live,
    sampler: Sampler,
    tester: Tester,
    thumbnails: Thumbnails,
    filing: Filing,
    notices: Notices,
    views: Views,
    overlays: Vec<Overlay>,
    tabs: HashMap<Kind, Tab>,
    pub panels: Panels,
    play: Option<Play>,
    /// With the bench that it was opened on. Any change to that closes it.
    replay: Option<(Replay, Bench)>,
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
            tabs: HashMap::new(),
            panels: Panels::default(),
            play: None,
            replay: None,
            tester: Tester::default(),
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
        let mut actions = Vec::new();
        if self.play.is_some() && !self.filing.has_dialog() {
            self.play.take_if(|play| !play.ui(ui, &mut actions));
            if self.play.is_none() {
                actions.push(Command::Show(Tab::Playtest).into());
            }
        } else {
            self.panels_ui(ui, &mut actions);
        }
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
        let (bench, effort) = (self.document.now.bench(), self.panels.effort);
        self.sampler.update(ctx, &bench.recipe, effort.levels);
        self.tester.update(ctx, &bench.recipe, self.live.settled_level(), effort.runs);
        self.replay.take_if(|(_, opened_on)| opened_on != bench);
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.live.is_busy()
            || self.sampler.is_busy()
            || self.thumbnails.is_busy()
            || self.filing.is_busy()
            || self.tester.is_busy()
            || self.views.is_busy(self.document.now.bench().recipe.kind())
            || self.replay.as_ref().is_some_and(|(replay, _)| replay.is_busy())
    }

    pub fn on_screen(&self) -> OnScreen {
        self.live.on_screen(&self.document.now)
    }

    fn panels_ui(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let (ctx, recipe) = (&ui.ctx().clone(), &self.document.now.bench().recipe);
        let watched = self.replay.as_ref().map(|(replay, _)| replay.watch.clone());
        let scene = &Scene {
            document: &self.document,
            screen: self.on_screen(),
            failure: self.live.failure(),
            sampler: &self.sampler,
            tester: &self.tester,
            heat_bot: self.panels.playtest.focus.clone(),
            watched: watched.as_ref(),
            uses_camera: self.views.of(recipe.kind()).uses_camera(),
            overlays: &self.overlays,
            overlays_offered: self.views.of(recipe.kind()).overlays(),
            tab: self.tabs.get(&recipe.kind()).copied().or(Tab::of(recipe.schema()).next()).unwrap_or(Tab::Range),
        };
        let has_keys = self.sheet.is_none() && !self.filing.has_dialog();
        let shortcut = has_keys.then(|| command::pressed(ctx, scene)).flatten();

        let (frame, colours) = (theme::panel_frame(ui), theme::colours(ctx));
        let bar = frame.inner_margin(Margin::symmetric(10, 5));
        Panel::top("menus")
            .frame(bar.fill(colours.sunken))
            .show(ui, |ui| top_bar::ui(ui, scene, &self.notices.status, actions));
        Panel::left("parameters")
            .frame(frame)
            .default_size(300.0)
            .size_range(270.0..=480.0)
            .show(ui, |ui| params::ui(ui, scene, actions));
        let height = (ui.available_height() * 0.3).clamp(200.0, 300.0);
        Panel::bottom("tools")
            .frame(frame)
            .resizable(true)
            .default_size(height)
            .size_range(190.0..=520.0)
            .show(ui, |ui| self.panels.ui(ui, scene, self.views.of(recipe.kind()), &mut self.thumbnails, actions));
        Panel::right("metrics")
            .frame(frame)
            .default_size(290.0)
            .size_range(170.0..=620.0)
            .show(ui, |ui| plots::histograms_ui(ui, scene, actions));
        Panel::top("toolbar").frame(bar).show(ui, |ui| toolbar::ui(ui, scene, actions));
        CentralPanel::no_frame().frame(Frame::new().fill(theme::colour(colours.content.void))).show(ui, |ui| {
            let canvas = ui.max_rect();
            if self.replay.is_some() {
                let has_keys = has_keys && self.open_table.is_none() && !ctx.egui_wants_keyboard_input();
                self.replay.take_if(|(replay, _)| !replay.ui(ui, &mut self.views.camera, has_keys));
                return;
            }
            self.views.ui(ui, scene, actions);
            toolbar::banner_ui(ui, canvas, scene);
            if self.live.is_busy() && scene.screen.level.is_none() {
                ui.put(canvas, egui::Spinner::new().size(24.0));
            }
        });

        self.open_table = self.open_table.filter(|&place| table_editor::window_ui(ctx, scene, place, actions));
        self.sheet.take_if(|sheet| match sheet {
            Sheet::Palette(palette) => !palette.ui(ctx, scene, actions),
            Sheet::Help => !palette::help_ui(ctx, scene),
        });
        actions.extend(shortcut.map(Action::from));
    }

    fn perform(&mut self, action: Action, ctx: &egui::Context) {
        match action {
            Action::Command(command) if command.needs_level() && self.live.is_busy() => self.waiting = Some(command),
            Action::Command(command) => self.run(command, ctx),
            Action::Edit(edit) => self.edit(edit),
            Action::OpenBench(place) => self.document.now.open = place,
            Action::Export(export) => self.filing.ask_to_export(export, &self.document),
            Action::Watch(watch) => {
                if let Watch::Bot { level: None, seed, .. } = watch {
                    self.edit(Edit::ShowSeed(seed));
                }
                self.replay = Some((Replay::start(ctx, watch), self.document.now.bench().clone()));
            }
            Action::StopSampling => {
                self.sampler.stop();
                self.tester.stop();
            }
            Action::ResumeSampling => {
                self.sampler.resume();
                self.tester.resume();
            }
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
        let level = level
            .map(|level| kept.get(level.id).filter(|kept| kept.content == level.content).cloned().unwrap_or(level));
        match command {
            Command::New => self.filing.leave(ctx, Leave::New, &mut self.document),
            Command::Open => self.filing.ask_to_open(document),
            Command::Save => self.filing.save(ctx, document),
            Command::SaveAs => self.filing.ask_to_save(document),
            Command::ExportLevel => {
                level.into_iter().for_each(|level| self.filing.ask_to_export(Export::Level(level), document));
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
            Command::Play => {
                self.play = level.and_then(|level| Play::start(ctx, &document.now, &level));
                self.replay = None;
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
            Command::Show(tab) => drop(self.tabs.insert(recipe.kind(), tab)),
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
                self.run(Command::Show(Tab::Kept), ctx);
            }
            Opened::Play(play) => {
                let play = std::sync::Arc::from(play);
                self.edit(Edit::LogPlay(std::sync::Arc::clone(&play)));
                self.perform(Action::Watch(Watch::Person(play)), ctx);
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
