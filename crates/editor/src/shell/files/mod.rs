//! Opening, saving and exporting: the dialogs, the work behind them, and never losing anything.

mod guard;
mod job;
mod path_dialog;
mod prompt;
mod read;
mod watcher;

use std::path::{Path, PathBuf};

use egui::ViewportCommand;
use levelwright_core::Error;
use levelwright_tools::files::{LevelFormat, Overwrite, SaveError, WantedTable};
use levelwright_tools::pack::{Destination, Strictness};
use levelwright_tools::project::{AbandonedWork, OnDisk, OpenedProject, Project, to_project};

use self::guard::{Timing, WorkGuard};
use self::job::{Done, Write};
use self::path_dialog::{PathDialog, Purpose};
use self::prompt::{Answer, Prompt};
pub(crate) use self::read::{Read, TableTarget};
pub(crate) use self::watcher::Watcher;
use crate::model::{ArtRequest, Beginning, Document, Export, Task};
use crate::panels::pack::destination_of;
use crate::ui::Notices;

/// A way of giving up the open project.
pub(crate) enum Leave {
    Quit,
    New(Box<Project>, Option<Beginning>),
    Open(Box<OpenedProject>),
    Recover(Box<AbandonedWork>),
}

#[derive(Clone, Copy, PartialEq)]
enum LongExport {
    Pack,
    Report,
}

#[derive(Default)]
pub(crate) struct FileManager {
    /// The path dialog stays open until its work has succeeded, so that a wrong path can be corrected.
    dialog: Option<PathDialog>,
    /// A prompt that is shown on top of the dialog.
    prompt: Option<Prompt>,
    task: Option<Task<Done>>,
    /// What the task writes, if that takes long enough to be worth stopping.
    long_export: Option<LongExport>,

    /// The way to leave the project once it is saved.
    leaving: Option<Leave>,
    /// The way to leave once the running task is done, since its result belongs to the project that is open now.
    deferred_leave: Option<Leave>,
    guard: WorkGuard,
    saves_again: bool,
    may_close: bool,
    /// Files to open once other work has finished.
    waiting: Vec<PathBuf>,
    last_export: Option<(PathBuf, LevelFormat)>,
    /// The number of exports that have been written.
    pub exports: usize,
    pub table_target: TableTarget,
    /// What the project that was just opened was started as, until the window has shown its first step.
    pub begun: Option<Beginning>,
}

impl FileManager {
    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some() || self.prompt.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn is_exporting_pack(&self) -> bool {
        self.is_busy() && self.long_export == Some(LongExport::Pack)
    }

    pub fn stop_exporting_pack(&self) {
        self.stop(LongExport::Pack);
    }

    fn stop(&self, export: LongExport) {
        self.task.iter().filter(|_| self.long_export == Some(export)).for_each(Task::ask_to_stop);
    }

    /// Starts copying unsaved work to a folder under `root`, and offers to recover what an earlier editor left there.
    pub fn start_autosave(&mut self, ctx: &egui::Context, root: PathBuf) {
        self.guard.start(ctx, root);
    }

    #[cfg(test)]
    pub fn is_guarding(&self) -> bool {
        self.guard.is_busy()
    }

    pub fn open_later(&mut self, path: PathBuf) {
        self.waiting.push(path);
    }

    pub fn ask_to_open(&mut self, document: &Document) {
        self.dialog = Some(PathDialog::new(Purpose::Open, &document.folder().join(""), LevelFormat::Ron));
    }

    pub fn ask_to_import(&mut self, document: &Document) {
        let Some(table) = self.visible_table(document) else { return };
        let folder = self.last_export.as_ref().map_or_else(|| document.folder(), |(folder, _)| folder.clone());
        self.dialog = Some(PathDialog::new(Purpose::Import(table), &folder.join(""), LevelFormat::Ron));
    }

    /// Returns the table that is open.
    pub fn visible_table(&self, document: &Document) -> Option<WantedTable> {
        let (TableTarget::Visible(index), recipe) = (self.table_target, &document.now.slot().recipe) else {
            return None;
        };
        (index < recipe.tables().len()).then(|| WantedTable::of(recipe, index))
    }

    pub fn ask_for_art(&mut self, request: ArtRequest, document: &Document) {
        self.dialog = Some(PathDialog::new(Purpose::ImportArt(request), &document.folder().join(""), LevelFormat::Ron));
    }

    pub fn ask_for_pack_folder(&mut self, folder: &Path) {
        self.dialog = Some(PathDialog::new(Purpose::PackFolder, folder, LevelFormat::Ron));
    }

    pub fn ask_for_map(&mut self, document: &Document) {
        self.dialog = Some(PathDialog::new(Purpose::ImportMap, &document.folder().join(""), LevelFormat::Ron));
    }

    pub fn export_pack(
        &mut self,
        ctx: &egui::Context,
        document: &Document,
        destination: Destination,
        strictness: Strictness,
    ) {
        if !self.is_busy() {
            self.write(ctx, Write::Pack(document.now.project.clone(), destination, strictness), Overwrite::OnlyOurs);
        }
    }

    pub fn ask_to_save(&mut self, document: &Document) {
        let path = document.path().map_or_else(|| document.folder().join("project.ron"), Path::to_owned);
        self.dialog = Some(PathDialog::new(Purpose::Save, &path, LevelFormat::Ron));
    }

    pub fn ask_to_export(&mut self, export: Export, document: &Document) {
        let (folder, format) = self.last_export.clone().unwrap_or_else(|| (document.folder(), LevelFormat::Ron));
        let format = Some(format).filter(|format| export.formats().contains(format)).unwrap_or_default();
        let path = folder.join(export.suggested_name(format));
        self.dialog = Some(PathDialog::new(Purpose::Export(export), &path, format));
    }

    pub fn save(&mut self, ctx: &egui::Context, document: &Document) {
        match &document.on_disk {
            // Two saves at once would each mistake the other's files for an outside change.
            Some(_) if self.task.is_some() => self.saves_again = true,
            Some(on_disk) => {
                self.write(ctx, Write::Project(on_disk.clone(), document.for_saving()), Overwrite::OnlyOurs)
            }
            None => self.ask_to_save(document),
        }
    }

    fn write(&mut self, ctx: &egui::Context, write: Write, overwrite: Overwrite) {
        self.long_export = match write {
            Write::Pack(..) => Some(LongExport::Pack),
            Write::Export { export: Export::Report(_), .. } => Some(LongExport::Report),
            _ => None,
        };
        self.task =
            Some(Task::spawn(ctx, move |reporter| reporter.send(Done::of(|| write.run(overwrite, &reporter.cancel)))));
    }

    fn open(&mut self, ctx: &egui::Context, paths: Vec<PathBuf>, document: &Document) {
        let purpose = self.dialog.as_ref().map_or(Purpose::Open, |dialog| dialog.purpose.clone());
        let (state, target) = (document.now.clone(), self.table_target);
        self.long_export = None;
        self.task = Some(Task::spawn(ctx, move |reporter| {
            for path in paths {
                reporter.send(Done::of(|| {
                    Done::Opened(read::read(&path, &purpose, &state, target).map(|read| (path, read)))
                }));
            }
        }));
    }

    /// Leaves the open project, but asks first if that would lose work.
    pub fn leave(&mut self, ctx: &egui::Context, leave: Leave, document: &mut Document) {
        if self.is_busy() {
            self.deferred_leave = Some(leave);
        } else if document.has_unsaved_work() {
            self.prompt = Some(Prompt::Unsaved(leave));
        } else {
            self.leave_now(ctx, leave, document);
        }
    }

    fn leave_now(&mut self, ctx: &egui::Context, leave: Leave, document: &mut Document) {
        self.guard.discard();
        match leave {
            Leave::Quit => {
                self.may_close = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Leave::New(project, beginning) => {
                *document = Document::new(*project, 0, None);
                self.begun = beginning;
            }
            Leave::Open(opened) => {
                *document = Document::of(*opened);
                document.path().into_iter().for_each(|path| remember(ctx, path));
            }
            Leave::Recover(found) => {
                let AbandonedWork { work, origin, recovery } = *found;
                self.guard.adopt(recovery, &work.project);
                *document = Document::new(work.project, work.open, None);
                match origin {
                    Some(origin) => {
                        let origin = Document::of(*origin);
                        document.read_errors = origin.read_errors;
                        origin
                            .on_disk
                            .into_iter()
                            .for_each(|on_disk| document.mark_saved(origin.now.project.clone(), on_disk));
                    }
                    None => document.mark_unsaved(),
                }
            }
        }
        ctx.request_repaint();
    }

    /// Handles finished work and dropped files. Returns the files that were just read.
    pub fn update(
        &mut self,
        ctx: &egui::Context,
        document: &mut Document,
        notices: &mut Notices,
    ) -> Vec<(PathBuf, Read)> {
        let mut read = Vec::new();
        for done in Task::poll(&mut self.task) {
            match done {
                Done::Opened(Ok(file)) => {
                    self.dialog = None;
                    read.push(file);
                }
                Done::Saved(project, on_disk) => {
                    notices.status = format!("Saved {}", on_disk.path().display());
                    remember(ctx, on_disk.path());
                    document.mark_saved(project.clone(), *on_disk);
                    self.dialog = None;
                    if project.pack.on_save && !document.read_errors.is_empty() {
                        notices.error(&"the project is saved, and the pack was not exported, since it would lack the files that could not be read");
                    } else if project.pack.on_save {
                        let write = Write::Pack(project, destination_of(document), Strictness::RefuseFaults);
                        self.write(ctx, write, Overwrite::OnlyOurs);
                    }
                    match self.leaving.take() {
                        // The project was read before this save, which may have changed it, so it is read again.
                        Some(Leave::Open(opened)) => self.waiting.push(opened.on_disk.path().to_owned()),
                        Some(leave) => self.leave(ctx, leave, document),
                        None => {}
                    }
                }
                Done::Exported(path, format) => {
                    notices.status = format!("Exported {}", path.display());
                    self.exports += 1;
                    self.last_export = path.parent().map(|folder| (folder.to_owned(), format));
                    self.dialog = None;
                }
                Done::Refused(write, SaveError::WouldOverwrite(paths)) => {
                    self.prompt = Some(Prompt::Overwrite(write, paths))
                }
                Done::Opened(Err(error)) | Done::Refused(_, SaveError::Failed(error)) => self.fail(&error, notices),
                Done::Stopped => notices.status = "The export was stopped".to_owned(),
                Done::Crashed => {
                    self.fail(&Error::invalid("a fault in Levelwright stopped this. Your work is still open"), notices)
                }
            }
        }

        if !self.may_close {
            self.guard.autosave(ctx, document, notices, Timing::WhenDue);
        }
        if !self.is_busy() && self.prompt.is_none() {
            self.prompt = self.guard.prompt(ctx, document);
        }
        if !self.is_busy() && self.prompt.is_none() {
            if std::mem::take(&mut self.saves_again) {
                self.save(ctx, document);
            } else if let Some(leave) = self.deferred_leave.take() {
                self.leave(ctx, leave, document);
            }
        }
        self.waiting.extend(
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect::<Vec<_>>()),
        );
        if !self.waiting.is_empty() && !self.is_busy() && self.prompt.is_none() {
            let paths = std::mem::take(&mut self.waiting);
            match &mut self.dialog {
                Some(dialog) if !dialog.purpose.is_reading() => dialog.point_at(&paths[0]),
                _ => self.open(ctx, paths, document),
            }
        }
        read
    }

    /// Updates a covered or minimised window, which draws no frames. It autosaves, and is raised to ask before closing.
    pub fn update_hidden(&mut self, ctx: &egui::Context, document: &mut Document, notices: &mut Notices) {
        if self.may_close {
            return;
        }
        self.guard.autosave(ctx, document, notices, Timing::AtOnce);
        if ctx.input(|input| input.viewport().close_requested()) {
            if self.is_busy() || document.has_unsaved_work() {
                let attention = ViewportCommand::RequestUserAttention(egui::UserAttentionType::Critical);
                [ViewportCommand::Minimized(false), ViewportCommand::Focus, attention]
                    .into_iter()
                    .for_each(|command| ctx.send_viewport_cmd(command));
            }
            self.answer_close_request(ctx, document);
        }
    }

    /// Autosaves at an exit that had no prompt, such as logging out. The work is offered at the next start.
    pub fn on_exit(&mut self, document: &Document) {
        if !self.may_close && document.has_unsaved_work() {
            self.guard.save_now(document);
        }
    }

    /// Holds the window open while there is something to save or to finish writing.
    pub fn answer_close_request(&mut self, ctx: &egui::Context, document: &mut Document) {
        if !self.may_close && (self.is_busy() || document.has_unsaved_work()) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.leave(ctx, Leave::Quit, document);
        } else {
            self.guard.discard();
        }
    }

    fn fail(&mut self, error: &Error, notices: &mut Notices) {
        self.deferred_leave = None;
        match &mut self.dialog {
            Some(dialog) => dialog.error = Some(crate::ui::widgets::sentence(error)),
            None => {
                self.leaving = None;
                notices.error(error);
            }
        }
    }

    pub fn dialog_ui(&mut self, ctx: &egui::Context, document: &mut Document) {
        if let Some(prompt) = self.prompt.take() {
            match (prompt.ui(ctx, document), prompt) {
                (None, prompt) => self.prompt = Some(prompt),
                (Some(Answer::Save), Prompt::Unsaved(leave)) => {
                    self.leaving = Some(leave);
                    self.save(ctx, document);
                }
                (Some(Answer::GoAhead), Prompt::Unsaved(leave)) => self.leave_now(ctx, leave, document),
                (Some(Answer::GoAhead), Prompt::Overwrite(write, _)) => self.write(ctx, *write, Overwrite::Anything),
                (Some(Answer::Save), Prompt::Overwrite(..)) => self.ask_to_save(document),
                (Some(Answer::Save), Prompt::Recover(found)) => self.leave(ctx, Leave::Recover(found), document),
                (Some(Answer::GoAhead), Prompt::Recover(found)) => found.recovery.discard(),
                (Some(Answer::Save), Prompt::Reload(opened)) => self.guard.declined = Some(opened.on_disk.digest()),
                (Some(Answer::GoAhead), Prompt::Reload(opened)) => self.leave_now(ctx, Leave::Open(opened), document),
                (Some(Answer::Cancel), _) => drop(self.leaving.take_if(|_| self.dialog.is_none())),
            }
            return;
        }
        let work = self.task.as_ref().map(Task::work);
        let Some(dialog) = &mut self.dialog else {
            return path_dialog::drop_hint_ui(ctx, self.visible_table(document));
        };
        match (dialog.ui(ctx, work), dialog.purpose.clone()) {
            (path_dialog::Outcome::Pending, _) => {}
            (path_dialog::Outcome::Cancelled, _) => {
                self.stop(LongExport::Report);
                (self.dialog, self.leaving) = (None, None);
            }
            (
                path_dialog::Outcome::Chosen(path),
                Purpose::Open | Purpose::Import(_) | Purpose::ImportMap | Purpose::ImportArt(_),
            ) => self.open(ctx, vec![path], document),
            (path_dialog::Outcome::Chosen(path), Purpose::PackFolder) => {
                // The path from the project's file holds on a teammate's computer too.
                let path = std::path::absolute(&path).unwrap_or(path);
                let folder = document.path().map_or_else(|| path.clone(), |project| to_project(&path, project));
                let folder = if folder.as_os_str().is_empty() { ".".to_owned() } else { folder.display().to_string() };
                std::sync::Arc::make_mut(&mut document.now.project.pack).folder = folder;
                self.dialog = None;
            }
            (path_dialog::Outcome::Chosen(path), Purpose::Save) => {
                let on_disk =
                    document.on_disk.clone().filter(|known| known.path() == path).unwrap_or_else(|| OnDisk::new(&path));
                self.write(ctx, Write::Project(on_disk, document.for_saving()), Overwrite::OnlyOurs);
            }
            (path_dialog::Outcome::Chosen(path), Purpose::Export(export)) => {
                let format = dialog.format;
                self.write(
                    ctx,
                    Write::Export {
                        export,
                        path,
                        format,
                        art: document.now.project.art.clone(),
                        source: document.path().map(Path::to_owned),
                    },
                    Overwrite::OnlyOurs,
                );
            }
        }
    }
}

/// Returns the projects that were opened or saved, with the latest first.
pub(crate) fn recent(ctx: &egui::Context) -> Vec<PathBuf> {
    ctx.data_mut(|data| data.get_persisted(egui::Id::unique("recent projects"))).unwrap_or_default()
}

fn remember(ctx: &egui::Context, path: &Path) {
    const MAX: usize = 6;
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let others = recent(ctx).into_iter().filter(|other| *other != path);
    let paths: Vec<PathBuf> = [path.clone()].into_iter().chain(others).take(MAX).collect();
    ctx.data_mut(|data| data.insert_persisted(egui::Id::unique("recent projects"), paths));
}
