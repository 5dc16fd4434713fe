//! What each action, command and opened file does.

use std::path::Path;
use std::sync::Arc;

use egui::ViewportCommand;
use levelwright_runtime::files::table::TableFile;
use levelwright_runtime::{Aim, Kind, Level, Plan, Recipe};
use levelwright_tools::explore::Columns;
use levelwright_tools::external::{self, Connected};
use levelwright_tools::files::Opened;
use levelwright_tools::project::{KnownLevels, Project, RecipeSlot, Template};
use levelwright_tools::rating::{self, Imported, LevelSource};

use super::confirm::Confirmation;
use super::{App, Dialog, DirectorPick};
use crate::kinds::defence::edit::WaveEdit;
use crate::kinds::rpg::edit::NpcEdit;
use crate::kinds::shooter::edit::{ShooterEdit, slot_with_director};
use crate::model::{Action, Beginning, Command, Document, Edit, Export, Page, Tab, Task, Watch, edit};
use crate::panels::directing::PickRequest;
use crate::panels::explore::with_target;
use crate::panels::pack;
use crate::panels::play::{Play, Replay};
use crate::panels::program::{ConnectDialog, ProgramEdit};
use crate::panels::table_editor::sharing;
use crate::shell::files::{self, Leave};
use crate::shell::palette::Palette;
use crate::shell::tour::Tour;
use crate::ui::widgets::counted;
use crate::ui::{art, theme};

impl App {
    pub fn perform(&mut self, action: Action, ctx: &egui::Context) {
        match action {
            Action::Command(command) if command.needs_level() && self.preview_builder.is_busy() => {
                self.waiting = Some(command)
            }
            Action::Command(command) => self.run(command, ctx),
            Action::Edit(edit) => self.edit(edit),
            Action::OpenRecipe(index) => self.document.now.open = index,
            Action::Export(export) => self.files.ask_to_export(export, &self.document),
            Action::ExportPack(strictness) => {
                self.files.export_pack(ctx, &self.document, pack::destination_of(&self.document), strictness)
            }
            Action::ChoosePackFolder => self.files.ask_for_pack_folder(&pack::destination_of(&self.document).folder),
            Action::StopExportingPack => self.files.stop_exporting_pack(),
            Action::ImportArt(request) => self.files.ask_for_art(request, &self.document),
            Action::MapColumns(path) => {
                self.wants_columns = true;
                self.files.open_later(path);
            }
            Action::CloseTable => self.open_table = None,
            Action::ImportTable => self.files.ask_to_import(&self.document),
            Action::PasteTable(text, cell) => {
                if let Err(error) = self.paste(text, cell, ctx) {
                    self.notices.set_refusal(Some(format!("nothing was pasted: {error}")));
                }
            }
            Action::Watch(watch) => {
                let start = self.views.of(watch.kind()).play_starter();
                self.replay = start.map(|start| (Replay::start(ctx, watch, start), self.document.now.slot().clone()));
            }
            Action::Aim { key, band } => {
                let slot = self.document.now.slot();
                self.edit(Edit::SetGoal(with_target(&slot.goal, slot.recipe.schema(), key, band)));
                self.run(Command::Show(Tab::Tune), ctx);
            }
            Action::Direct(aim) => self.direct(aim, ctx),
            Action::StopSampling if self.page == Page::Campaign => self.campaign.stop(),
            Action::ResumeSampling if self.page == Page::Campaign => self.campaign.resume(),
            Action::StopSampling => {
                self.sampler.stop();
                self.tester.stop();
            }
            Action::ResumeSampling => {
                self.sampler.forget_input();
                self.tester.forget_input();
            }
            Action::AskAgain => self.ask_again(),
            Action::Restart => {
                // The work is cancelled first, so that the requests that are cut off do not count as failures.
                self.ask_again();
                self.panels.tune.forget_programs();
                self.panels.balance.forget_programs();
                self.document.now.slot().recipe.program().into_iter().for_each(external::start_afresh);
            }
            Action::Reconnect => {
                let recipe = &self.document.now.slot().recipe;
                self.dialog = Some(Dialog::Connect(
                    ConnectDialog::new(&self.document.folder(), recipe.simulator().or(Some(recipe))).into(),
                ));
            }
            Action::UseConnected { connected, replaces } => self.use_connected(*connected, replaces, ctx),
        }
    }

    /// Shows the page or the panel in which a new project's job begins.
    pub(super) fn show_first_step(&mut self, beginning: Beginning, ctx: &egui::Context) {
        self.tabs.clear();
        self.run(Command::Page(Page::Workbench), ctx);
        match beginning {
            Beginning::Template(Template::Platformer) => self.run(Command::Page(Page::Campaign), ctx),
            Beginning::Template(_) => {}
            Beginning::OwnGame => self.run(Command::Connect, ctx),
            Beginning::Sample => self.run(Command::Tour, ctx),
        }
    }

    fn ask_again(&mut self) {
        self.preview_builder.forget_input();
        self.sampler.forget_input();
        self.tester.forget_input();
        self.pack.forget_input();
        self.panels.forget_inputs();
        self.panels.suggestions.latest.forget_input();
    }

    fn use_connected(
        &mut self,
        Connected { recipe, differences, warnings }: Connected,
        replaces: bool,
        ctx: &egui::Context,
    ) {
        let name = recipe.program().map(|program| program.description.name.clone()).unwrap_or_default();
        let status = match &differences[..] {
            [] => format!("Connected {name}"),
            all => format!("Connected {name}, with {}: {}", counted(all.len(), "change"), all.join("; ")),
        };
        if replaces {
            self.edit(ProgramEdit::Reconnect(recipe.into()));
        } else {
            // A project that was started for an outside game has a recipe with no program until now.
            if self.document.now.slot().recipe == Recipe::new(Kind::External) {
                let mut project = self.document.now.project.clone();
                project.slots[self.document.now.open] = RecipeSlot::new(project.free_slot_name(&name), recipe);
                self.edit(Edit::SetProject(project.into()));
            } else {
                self.edit(Edit::AddRecipe { name, recipe });
            }
            self.run(Command::Page(Page::Workbench), ctx);
        }
        self.ask_again();
        self.notices.status = status;
        warnings.iter().for_each(|warning| self.notices.error(warning));
    }

    /// Applies an edit, but asks first if it would drop hand edits.
    pub fn edit(&mut self, edit: impl Into<Edit>) {
        let edit = edit.into();
        match edit.draft_at_risk(&self.document.now, &self.on_screen()) {
            Some(slot) => self.confirmation = Some(Confirmation { edit, slot }),
            None => self.apply_edit(edit),
        }
    }

    pub(super) fn apply_edit(&mut self, edit: Edit) {
        let screen = self.on_screen();
        let (status, automatic) =
            (std::mem::take(&mut self.notices.status), self.document.now.automatic_change.clone());
        let may_orphan = edit.removes_names(&self.document.now);
        self.notices.set_refusal(edit.apply(&mut self.document.now, &screen).err());
        let now = &self.document.now.automatic_change;
        if now.is_some() && now.as_ref().map(Arc::as_ptr) != automatic.as_ref().map(Arc::as_ptr) {
            // What the editor does by itself must not wipe the notice of the edit that caused it.
            self.notices.status = status;
        } else if may_orphan && self.document.now.project.has_broken_references() {
            self.notices.status =
                "Kept levels still use what you removed. The Pack page offers a replacement".to_owned();
        }
        self.views.on_edit();
    }

    pub(super) fn run(&mut self, command: Command, ctx: &egui::Context) {
        let (document, level) = (&self.document, self.on_screen().level);
        let (kept, recipe) = (&document.now.project.kept, &document.now.slot().recipe);
        let level = level.map(|level| kept.version_of(&level).cloned().unwrap_or(level));
        match command {
            Command::New => self.files.leave(ctx, Leave::New(Project::blank().into(), None), &mut self.document),
            Command::Begin(beginning) => {
                let project = match beginning {
                    Beginning::Template(template) => template.project(),
                    Beginning::OwnGame => Project::of(vec![RecipeSlot::default_for(Kind::External)]),
                    Beginning::Sample => Project::sample(),
                };
                self.files.leave(ctx, Leave::New(project.into(), Some(beginning)), &mut self.document);
            }
            Command::AllParameters => self.panels.parameter_filter.shows_all = true,
            Command::Open => self.files.ask_to_open(document),
            Command::OpenRecent(index) => {
                files::recent(ctx).into_iter().nth(index).into_iter().for_each(|path| self.files.open_later(path))
            }
            Command::EditArt => {
                self.page = Page::Workbench;
                self.run(Command::Show(Tab::Art), ctx);
            }
            Command::ToggleArt => art::set_schematic(ctx, !art::is_schematic(ctx)),
            Command::ImportMap => self.files.ask_for_map(document),
            Command::Connect => {
                self.dialog = Some(Dialog::Connect(ConnectDialog::new(&document.folder(), None).into()))
            }
            Command::Workbench(Kind::External)
                if document.now.project.slots.iter().all(|slot| slot.recipe.kind() != Kind::External) =>
            {
                self.run(Command::Connect, ctx);
            }
            Command::Save => self.files.save(ctx, document),
            Command::SaveAs => self.files.ask_to_save(document),
            Command::ExportLevel => {
                level.into_iter().for_each(|level| self.files.ask_to_export(Export::Level(level), document));
            }
            Command::ExportKept => self.files.ask_to_export(Export::Kept(kept.clone()), document),
            Command::ExportReport => {
                self.files.ask_to_export(Export::report(document.now.slot(), None, recipe), document)
            }
            Command::ExportRecipe => self.files.ask_to_export(Export::Recipe(recipe.clone()), document),
            Command::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Command::Undo => self.document.undo(),
            Command::Redo => self.document.redo(),
            Command::Reroll if self.page == Page::Campaign && !document.now.slot().has_campaign() => {}
            Command::Reroll if self.page == Page::Campaign => {
                let plan = &document.now.slot().campaign;
                self.edit(Edit::SetPlan(Plan { seed: (self.fresh_seed)(plan.seed), ..Plan::clone(plan) }));
            }
            Command::Play if self.page == Page::Campaign => {
                self.campaign_run = self.campaign.start_run(|kind| self.views.of(kind).play_starter())
            }
            Command::Direct(wanted) => self.direct(wanted.into(), ctx),
            Command::AimDirector => drop(self.aim_window.get_or_insert_default()),
            Command::FitBots => drop(self.fit_window.get_or_insert_default()),
            Command::Use(tool) => (self.views.tool, self.replay) = (tool, None),
            Command::Page(page) => {
                if page == Page::Director {
                    self.document.now.open = slot_with_director(&mut self.document.now);
                }
                (self.page, self.replay, self.open_table) = (page, None, None);
            }
            Command::Reroll => {
                let is_fixed = recipe.settings().is_fixed();
                self.edit(Edit::ShowSeed((self.fresh_seed)(self.on_screen().seed)));
                if is_fixed {
                    self.notices.status = "Everything is locked, so a reroll changes nothing".to_owned();
                }
            }
            Command::Keep => {
                self.edit(Edit::Keep);
                let kept = level.and_then(|level| self.document.now.project.kept.version_of(&level));
                self.notices.status = kept.map(|level| format!("Kept as {}", level.name)).unwrap_or_default();
            }
            Command::Rate(rating) => {
                let player = crate::panels::playtest::player_name(ctx);
                level
                    .into_iter()
                    .for_each(|level| self.edit(Edit::Rate { level, player: player.clone(), rating: Some(rating) }));
                self.notices.status = format!("Rated {rating} of 6 by {player}");
            }
            Command::Play => {
                let start = self.views.of(recipe.kind()).play_starter();
                self.play = level
                    .zip(start)
                    .and_then(|(level, start)| Play::start(ctx, &document.now, &level, recipe.clone(), None, start));
                self.replay = None;
            }
            Command::ToggleLayerLock(layer) => {
                self.edit(Edit::SetLayerLocked {
                    layer,
                    locked: !recipe.settings().is_layer_locked(recipe.schema(), layer),
                });
            }
            Command::EditTable(index) | Command::Show(Tab::Table(index)) => {
                (self.page, self.open_table) = (Page::Workbench, Some(index))
            }
            Command::UsePreset(name) => {
                let count = document.now.project.slots.len();
                self.edit(Edit::UsePreset(name));
                if self.document.now.project.slots.len() > count {
                    self.notices.status = format!("{name} opened as a new recipe, and yours is as it was");
                }
            }
            Command::Workbench(kind) => {
                self.document.now.open =
                    edit::slot_for(&mut self.document.now, kind, self.last_open.get(&kind).map_or("", String::as_str));
                self.run(Command::Page(Page::Workbench), ctx);
            }
            Command::Fit => self.views.camera.fit(),
            Command::ZoomIn => self.views.camera.zoom(1.4),
            Command::ZoomOut => self.views.camera.zoom(1.0 / 1.4),
            Command::Toggle(overlay) => self.views.toggle(recipe.kind(), overlay),
            Command::ToggleSuggestions => self.panels.suggestions.is_shown ^= true,
            Command::Show(tab) => {
                self.tabs.insert(recipe.kind(), tab);
                self.open_table = None;
            }
            Command::Theme(theme) => ctx.set_theme(theme),
            Command::LargerText => theme::enlarge(ctx, 1.0),
            Command::SmallerText => theme::enlarge(ctx, -1.0),
            Command::UsualText => ctx.set_zoom_factor(1.0),
            Command::Tour => (self.tour, self.page) = (Tour::At(0), Page::Workbench),
            Command::Palette => self.dialog = Some(Dialog::Palette(Palette::default())),
            Command::Help => self.dialog = Some(Dialog::Help),
        }
    }

    fn direct(&mut self, aim: Aim, ctx: &egui::Context) {
        let (request, seed) = (PickRequest::new(ctx, &self.document.now, aim), self.on_screen().seed);
        self.notices.status = "The director is picking a level".to_owned();
        self.directing = Some(Task::spawn(ctx, move |reporter| {
            let picked = request.pick(seed, &reporter.cancel);
            reporter.send(picked.map(|(directed, status)| DirectorPick { recipe: request.recipe, directed, status }));
        }));
    }

    pub(super) fn take_directed_level(&mut self) {
        match Task::poll(&mut self.directing).pop() {
            Some(Ok(DirectorPick { recipe, .. })) if recipe != self.document.now.slot().recipe => {
                self.notices.status.clear()
            }
            Some(Ok(DirectorPick { directed, status, .. })) => {
                self.edit(Edit::ShowSeed(directed.level.seed));
                self.aim_window.iter_mut().for_each(|window| window.has_missed = directed.is_miss);
                self.notices.status = status;
            }
            Some(Err(error)) => {
                self.notices.status.clear();
                self.notices.set_refusal(Some(error.labelled()));
            }
            None => {}
        }
    }

    pub(super) fn take_imported_ratings(&mut self) {
        match Task::poll(&mut self.importing).pop() {
            Some(Ok(Imported { levels, notes })) => {
                let (count, ratings) = (levels.len(), levels.iter().map(|rated| rated.ratings.len()).sum::<usize>());
                self.edit(Edit::AddRatings(levels));
                self.notices.status = format!("Imported {} of {}", counted(ratings, "rating"), counted(count, "level"));
                notes.iter().for_each(|note| self.notices.error(note));
            }
            Some(Err(error)) => self.notices.error(&error),
            None => {}
        }
    }

    /// Keeps levels that came from a file. Returns a notice if one of them replaced a kept level.
    pub(super) fn import(&mut self, levels: Vec<Level>, ctx: &egui::Context) -> Option<String> {
        let kept = &self.document.now.project.kept;
        let replaced = levels.iter().filter(|level| !level.name.is_empty()).find_map(|level| {
            kept.get(level.id)
                .filter(|old| old.with_kept_name().content != level.content && old.content != level.content)
        });
        let notice = replaced.map(|old| format!("It replaced the kept level {}. Undo brings that back.", old.name));
        self.edit(Edit::Import(levels));
        self.run(Command::Show(Tab::Kept), ctx);
        notice
    }

    /// Puts a table in the open recipe and shows it. Returns `status` with the edit's own notice, or `None` if it was refused.
    pub(super) fn replace_table(&mut self, file: &TableFile, status: String, ctx: &egui::Context) -> Option<String> {
        self.page = Page::Workbench;
        self.open_table = self.document.now.slot().recipe.tables().find_table(&file.table.schema.key).ok();
        let scope = sharing::scope(ctx, &self.document.now, self.open_table?);
        self.edit(Edit::of_table(self.open_table?, file.table.clone(), scope));
        let status = if self.notices.status.is_empty() { status } else { format!("{status}. {}", self.notices.status) };
        self.document.now.slot().recipe.tables().contains(&file.table).then_some(status)
    }

    /// Handles an opened file. A project replaces the open one, and anything else is added to it.
    pub fn receive(&mut self, path: &Path, opened: Opened, ctx: &egui::Context) {
        let mut status = format!("Opened the {} {}", opened.noun(), path.display());
        let page = std::mem::replace(&mut self.page, Page::Workbench);
        let was_directing = page == Page::Director;
        let tab = self.tabs.get(&self.document.now.slot().recipe.kind()).copied();
        if let Opened::Sheet(sheet) = &opened {
            let left_out = Columns::left_out_of(sheet).into_iter().filter(|_| tab == Some(Tab::Compare));
            sheet.notes().into_iter().chain(left_out).for_each(|note| self.notices.error(&note));
        }
        match opened {
            Opened::Project(opened) => return self.files.leave(ctx, Leave::Open(opened), &mut self.document),
            Opened::Recipe(recipe) => {
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                if page == Page::Start && self.document.path().is_none() && !self.document.has_unsaved_work() {
                    let project =
                        Project::of(vec![RecipeSlot::new(Project::of(Vec::new()).free_slot_name(&name), recipe)]);
                    // Nothing is lost, and other files that were dropped with it must find the new project.
                    self.document = Document::new(project, 0, None);
                } else {
                    self.edit(Edit::AddRecipe { name, recipe });
                }
            }
            Opened::Levels(levels) => status = self.import(levels, ctx).unwrap_or(status),
            Opened::Maps(maps) => return self.offer_maps(maps, ctx),
            Opened::Play(play) => {
                let play = Arc::from(play);
                self.edit(Edit::LogPlay(Arc::clone(&play)));
                self.perform(Action::Watch(Watch::Person(play)), ctx);
            }
            Opened::Director(director) => {
                self.run(Command::Page(Page::Director), ctx);
                self.edit(ShooterEdit::SetDirector { slot: self.document.now.open, director });
            }
            Opened::WaveDirector(director) => {
                self.run(Command::Workbench(Kind::Waves), ctx);
                self.edit(WaveEdit::SetDirector { slot: self.document.now.open, director });
                self.run(Command::Show(Tab::TRAINING), ctx);
            }
            Opened::Grammar(file) => {
                self.run(Command::Workbench(Kind::Npc), ctx);
                self.edit(NpcEdit::Set(file));
            }
            Opened::RatingModel(model) => {
                self.edit(Edit::SetRatingModel(Some(model)));
                self.run(Command::Show(Tab::Ratings), ctx);
            }
            Opened::Ratings(rated) => {
                self.run(Command::Workbench(rated.level.kind), ctx);
                self.edit(Edit::AddRatings(vec![rated]));
                self.run(Command::Show(Tab::Ratings), ctx);
            }
            Opened::Sheet(sheet) if let Some(window) = &mut self.fit_window => {
                window.take(path.file_name().unwrap_or_default().to_string_lossy().into_owned(), sheet);
            }
            Opened::Sheet(sheet) if !was_directing && tab == Some(Tab::Compare) => {
                self.panels.compare.take(path.file_name().unwrap_or_default().to_string_lossy().into_owned(), sheet);
            }
            Opened::Sheet(sheet) if !was_directing && (tab == Some(Tab::Ratings) || sheet.has(rating::RATING)) => {
                let state = &self.document.now;
                let source = LevelSource {
                    recipe: state.slot().recipe.clone(),
                    known: KnownLevels::of(&state.project),
                    draws: true,
                };
                self.importing = Some(Task::spawn(ctx, move |reporter| {
                    reporter.send(rating::import(&sheet, &source, &reporter.cancel))
                }));
                self.run(Command::Show(Tab::Ratings), ctx);
            }
            Opened::Sheet(sheet) => {
                self.run(Command::Page(Page::Director), ctx);
                self.director.import(
                    path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                    sheet,
                    &self.document.now,
                );
            }
            Opened::Table(file) => {
                self.run(Command::Workbench(file.kind), ctx);
                status = self
                    .replace_table(&file, status, ctx)
                    .unwrap_or_else(|| format!("{} was not imported", path.display()));
            }
        }
        self.notices.status = status;
    }
}
