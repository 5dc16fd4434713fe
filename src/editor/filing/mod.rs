//! Opening, saving and exporting: the dialogs, the work behind them, and never losing anything.

mod job;
mod path_dialog;
mod question;

use std::path::{Path, PathBuf};

use egui::ViewportCommand;

pub(super) use self::job::Export;
use self::job::{Done, Write};
use self::path_dialog::{PathDialog, Purpose};
use self::question::{Answer, Question};
use super::document::Document;
use super::notices::Notices;
use super::task::Task;
use crate::files::project::{OnDisk, OpenedProject, Project};
use crate::files::sheet::Sheet;
use crate::files::{self, LevelFormat, Opened, Overwrite, SaveError, WantedTable};
use crate::recipe::Error;

/// A way of giving up the open project.
pub(super) enum Leave {
    Quit,
    New,
    Open(Box<OpenedProject>),
}

#[derive(Default)]
pub(super) struct Filing {
    /// It stays open until its work has succeeded, so that a wrong path can be mended.
    dialog: Option<PathDialog>,
    /// Asked on top of the dialog.
    question: Option<Question>,
    task: Option<Task<Done>>,
    /// What to do once the project is saved.
    leaving: Option<Leave>,
    /// What to do once the work in hand is done, whose result belongs to the project that is open now.
    parked: Option<Leave>,
    saves_again: bool,
    may_close: bool,
    /// Files to open once other work has finished.
    waiting: Vec<PathBuf>,
    last_export: Option<(PathBuf, LevelFormat)>,
    /// The table whose window is open. It takes any CSV file.
    pub table_in_sight: Option<WantedTable>,
}

impl Filing {
    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some() || self.question.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn ask_to_open(&mut self, document: &Document) {
        self.dialog = Some(PathDialog::new(Purpose::Open, &folder_of(document).join(""), LevelFormat::Ron));
    }

    pub fn ask_to_import(&mut self, document: &Document) {
        let Some(table) = self.table_in_sight else { return };
        let folder = self.last_export.as_ref().map_or_else(|| folder_of(document), |(folder, _)| folder.clone());
        self.dialog = Some(PathDialog::new(Purpose::Import(table), &folder.join(""), LevelFormat::Ron));
    }

    pub fn ask_to_save(&mut self, document: &Document) {
        let path = document.path().map_or_else(|| folder_of(document).join("project.ron"), Path::to_owned);
        self.dialog = Some(PathDialog::new(Purpose::Save, &path, LevelFormat::Ron));
    }

    pub fn ask_to_export(&mut self, export: Export, document: &Document) {
        let (folder, format) = self.last_export.clone().unwrap_or_else(|| (folder_of(document), LevelFormat::Ron));
        let format = if export.has_formats() { format } else { LevelFormat::Ron };
        let path = folder.join(export.suggested_name(format));
        self.dialog = Some(PathDialog::new(Purpose::Export(export), &path, format));
    }

    pub fn save(&mut self, ctx: &egui::Context, document: &Document) {
        match &document.on_disk {
            // Two saves at once would each take the other's files for a stranger's.
            Some(_) if self.task.is_some() => self.saves_again = true,
            Some(on_disk) => {
                self.write(ctx, Write::Project(on_disk.clone(), document.for_saving()), Overwrite::OnlyOurs)
            }
            None => self.ask_to_save(document),
        }
    }

    fn write(&mut self, ctx: &egui::Context, write: Write, overwrite: Overwrite) {
        self.task = Some(Task::spawn(ctx, move |reporter| reporter.send(write.run(overwrite))));
    }

    fn open(&mut self, ctx: &egui::Context, paths: Vec<PathBuf>) {
        let asked_for = match self.dialog {
            Some(PathDialog { purpose: Purpose::Import(table), .. }) => Some(table),
            _ => None,
        };
        let in_sight = self.table_in_sight;
        self.task = Some(Task::spawn(ctx, move |reporter| {
            for path in paths {
                let opened = match asked_for.or(in_sight.filter(|_| Sheet::is_named_like_one(&path))) {
                    Some(table) => table.load(&path).map(Opened::Table),
                    None => files::open(&path),
                };
                reporter.send(Done::Opened(opened.map(|opened| (path, opened))));
            }
        }));
    }

    /// Asks first, if that would lose work.
    pub fn leave(&mut self, ctx: &egui::Context, leave: Leave, document: &mut Document) {
        if self.is_busy() {
            self.parked = Some(leave);
        } else if document.has_unsaved_work() {
            self.question = Some(Question::Unsaved(leave));
        } else {
            self.leave_now(ctx, leave, document);
        }
    }

    fn leave_now(&mut self, ctx: &egui::Context, leave: Leave, document: &mut Document) {
        match leave {
            Leave::Quit => {
                self.may_close = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Leave::New => *document = Document::new(Project::blank(), 0, None),
            Leave::Open(opened) => *document = Document::new(opened.project, opened.open, Some(opened.on_disk)),
        }
        ctx.request_repaint();
    }

    /// Takes in finished work and dropped files. Returns the files just read.
    pub fn update(
        &mut self,
        ctx: &egui::Context,
        document: &mut Document,
        notices: &mut Notices,
    ) -> Vec<(PathBuf, Opened)> {
        let mut read = Vec::new();
        for done in Task::poll(&mut self.task) {
            match done {
                Done::Opened(Ok(file)) => {
                    self.dialog = None;
                    read.push(file);
                }
                Done::Saved(project, on_disk) => {
                    notices.status = format!("Saved {}", on_disk.path().display());
                    document.mark_saved(project, on_disk);
                    self.dialog = None;
                    match self.leaving.take() {
                        // It was read before this save, which may have changed it.
                        Some(Leave::Open(opened)) => self.waiting.push(opened.on_disk.path().to_owned()),
                        Some(leave) => self.leave(ctx, leave, document),
                        None => {}
                    }
                }
                Done::Exported(path, format) => {
                    notices.status = format!("Exported {}", path.display());
                    self.last_export = path.parent().map(|folder| (folder.to_owned(), format));
                    self.dialog = None;
                }
                Done::Refused(write, SaveError::WouldOverwrite(paths)) => {
                    self.question = Some(Question::Overwrite(write, paths))
                }
                Done::Opened(Err(error)) | Done::Refused(_, SaveError::Failed(error)) => self.fail(&error, notices),
            }
        }

        if !self.is_busy() && self.question.is_none() {
            if std::mem::take(&mut self.saves_again) {
                self.save(ctx, document);
            } else if let Some(leave) = self.parked.take() {
                self.leave(ctx, leave, document);
            }
        }
        self.waiting.extend(
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect::<Vec<_>>()),
        );
        if !self.waiting.is_empty() && !self.is_busy() && self.question.is_none() {
            let paths = std::mem::take(&mut self.waiting);
            match &mut self.dialog {
                Some(dialog) if !matches!(dialog.purpose, Purpose::Open | Purpose::Import(_)) => {
                    dialog.point_at(&paths[0])
                }
                _ => self.open(ctx, paths),
            }
        }
        read
    }

    /// Holds the window open while there is something to save or to finish writing.
    pub fn answer_close_request(&mut self, ctx: &egui::Context, document: &mut Document) {
        if !self.may_close && (self.is_busy() || document.has_unsaved_work()) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.leave(ctx, Leave::Quit, document);
        }
    }

    fn fail(&mut self, error: &Error, notices: &mut Notices) {
        self.parked = None;
        match &mut self.dialog {
            Some(dialog) => dialog.error = Some(super::widgets::sentence(error)),
            None => {
                self.leaving = None;
                notices.error(error);
            }
        }
    }

    pub fn dialog_ui(&mut self, ctx: &egui::Context, document: &mut Document) {
        if let Some(question) = self.question.take() {
            match (question.ui(ctx, document), question) {
                (None, question) => self.question = Some(question),
                (Some(Answer::Save), Question::Unsaved(leave)) => {
                    self.leaving = Some(leave);
                    self.save(ctx, document);
                }
                (Some(Answer::GoAhead), Question::Unsaved(leave)) => self.leave_now(ctx, leave, document),
                (Some(Answer::GoAhead), Question::Overwrite(write, _)) => self.write(ctx, *write, Overwrite::Anything),
                (Some(Answer::Save), Question::Overwrite(..)) => self.ask_to_save(document),
                (Some(Answer::Cancel), _) => drop(self.leaving.take_if(|_| self.dialog.is_none())),
            }
            return;
        }
        let is_busy = self.is_busy();
        let Some(dialog) = &mut self.dialog else { return path_dialog::drop_hint_ui(ctx, self.table_in_sight) };
        match (dialog.ui(ctx, is_busy), dialog.purpose.clone()) {
            (path_dialog::Outcome::Pending, _) => {}
            (path_dialog::Outcome::Cancelled, _) => (self.dialog, self.leaving) = (None, None),
            (path_dialog::Outcome::Chosen(path), Purpose::Open | Purpose::Import(_)) => self.open(ctx, vec![path]),
            (path_dialog::Outcome::Chosen(path), Purpose::Save) => {
                let on_disk =
                    document.on_disk.clone().filter(|known| known.path() == path).unwrap_or_else(|| OnDisk::new(&path));
                self.write(ctx, Write::Project(on_disk, document.for_saving()), Overwrite::OnlyOurs);
            }
            (path_dialog::Outcome::Chosen(path), Purpose::Export(export)) => {
                let format = dialog.format;
                self.write(ctx, Write::Export(export, path, format), Overwrite::OnlyOurs);
            }
        }
    }
}

/// The project's folder, or else the working one.
fn folder_of(document: &Document) -> PathBuf {
    let beside = document.path().and_then(Path::parent).map_or(PathBuf::new(), Path::to_owned);
    std::path::absolute(beside.join(".")).unwrap_or(beside)
}
