//! Automatic protection against lost work: autosaving, and noticing that the project changed on disk.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use levelwright_core::Error;
use levelwright_tools::files::SaveError;
use levelwright_tools::project::{AbandonedWork, OnDisk, OpenedProject, Project, Recovery};

use super::prompt::Prompt;
use crate::model::{Document, State, Task};
use crate::ui::Notices;

/// The delay between the first change that no recovery copy holds and the autosave.
const AUTOSAVE_SECONDS: f64 = 10.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Timing {
    WhenDue,
    /// The autosave does not wait, because the clock of a hidden window stands still.
    AtOnce,
}

#[derive(Default)]
pub(super) struct WorkGuard {
    /// The folder for recovery copies. If it is `None`, there is no autosave.
    root: Option<PathBuf>,
    recovery: Arc<Mutex<Option<Recovery>>>,
    /// The project as it is in the recovery copy.
    copied: Option<Project>,
    /// Whether a crash now might leave a copy to recover.
    is_recoverable: bool,
    due: Option<f64>,
    writing: Option<Task<Error>>,
    searching: Option<Task<AbandonedWork>>,
    /// The check for changes on disk. It returns the digest that it started from, and the project that it found.
    checking: Option<Task<(u128, Box<OpenedProject>)>>,
    /// The digest of the version on disk that the designer chose not to reload.
    pub declined: Option<u128>,
    had_focus: bool,
}

impl WorkGuard {
    pub fn start(&mut self, ctx: &egui::Context, root: PathBuf) {
        self.root = Some(root.clone());
        self.searching = Some(Task::spawn(ctx, move |reporter| {
            AbandonedWork::find(&root).into_iter().for_each(|found| reporter.send(found))
        }));
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.writing.is_some() || self.searching.is_some() || self.checking.is_some()
    }

    /// Takes over a recovery copy that another editor left, until its work is saved or discarded.
    pub fn adopt(&mut self, recovery: Recovery, work: &Project) {
        self.discard();
        *self.recovery.lock().unwrap_or_else(PoisonError::into_inner) = Some(recovery);
        (self.copied, self.is_recoverable) = (Some(work.clone()), true);
    }

    /// Deletes the recovery copy, after waiting for any write that is in progress.
    pub fn discard(&mut self) {
        (self.copied, self.due, self.writing) = (None, None, None);
        self.recovery.lock().unwrap_or_else(PoisonError::into_inner).take().into_iter().for_each(Recovery::discard);
    }

    pub fn autosave(&mut self, ctx: &egui::Context, document: &Document, notices: &mut Notices, timing: Timing) {
        for error in Task::poll(&mut self.writing) {
            self.copied = None;
            notices.error(&format!("autosave failed: {error}"));
        }
        let Some(root) = self.root.clone().filter(|_| self.writing.is_none()) else { return };
        if !document.has_unsaved_work() {
            if let Some(recovery) = &*self.recovery.lock().unwrap_or_else(PoisonError::into_inner)
                && std::mem::take(&mut self.is_recoverable)
            {
                recovery.withdraw();
            }
            (self.copied, self.due) = (None, None);
            return;
        }
        if self.copied.as_ref() == Some(&document.now.project) {
            return;
        }
        let now = ctx.input(|input| input.time);
        let due = *self.due.get_or_insert(now + AUTOSAVE_SECONDS);
        if now < due && timing == Timing::WhenDue {
            return ctx.request_repaint_after(Duration::from_secs_f64(due - now));
        }
        (self.copied, self.due, self.is_recoverable) = (Some(document.now.project.clone()), None, true);
        let (slot, state, origin) = (self.recovery.clone(), document.for_saving(), document.on_disk.clone());
        self.writing = Some(Task::spawn_urgent(ctx, move |reporter| {
            let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
            if !reporter.cancel.is_cancelled()
                && let Err(SaveError::Failed(error)) = write_copy(&mut slot, &root, &state, origin.as_ref())
            {
                reporter.send(error);
            }
        }));
    }

    /// Writes the recovery copy, and blocks until that is done.
    pub fn save_now(&mut self, document: &Document) {
        self.writing = None;
        if let Some(root) = &self.root {
            let mut slot = self.recovery.lock().unwrap_or_else(PoisonError::into_inner);
            let _cannot_be_reported = write_copy(&mut slot, root, &document.for_saving(), document.on_disk.as_ref());
        }
    }

    /// Returns a prompt to recover or reload. The disk is checked only on regaining focus, so an idle editor rests.
    pub fn prompt(&mut self, ctx: &egui::Context, document: &Document) -> Option<Prompt> {
        let has_focus = ctx.input(|input| input.focused);
        let regained_focus = !std::mem::replace(&mut self.had_focus, has_focus) && has_focus;
        if let Some(on_disk) = document.on_disk.as_ref().filter(|_| regained_focus).cloned() {
            self.checking = Some(Task::spawn(ctx, move |reporter| {
                on_disk.changed_elsewhere().into_iter().for_each(|opened| reporter.send((on_disk.digest(), opened)));
            }));
        }
        if let Some(found) = Task::poll(&mut self.searching).pop() {
            self.searching = None;
            return Some(Prompt::Recover(found.into()));
        }
        let (since, opened) = Task::poll(&mut self.checking).pop()?;
        self.checking = None;
        let is_new_version =
            document.on_disk.as_ref()?.digest() == since && self.declined != Some(opened.on_disk.digest());
        is_new_version.then_some(Prompt::Reload(opened))
    }
}

fn write_copy(
    slot: &mut Option<Recovery>,
    root: &Path,
    state: &State,
    origin: Option<&OnDisk>,
) -> Result<(), SaveError> {
    let recovery = slot.take().map_or_else(|| Recovery::begin(root), Ok)?;
    slot.insert(recovery).write(&state.project, state.open, origin)
}
