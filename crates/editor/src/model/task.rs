//! Work that runs on background threads, so that the window never waits for it.

use super::query::{Phase, Work};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use levelwright_core::Cancel;
use thread_priority::{ThreadPriority, set_current_thread_priority};

use crate::ui::Notices;

/// This priority, out of 99, is just below normal. At a lower one, a busy program beside the editor would starve the work.
const BACKGROUND_PRIORITY: u8 = 43;

/// The message that is shown when background work panics.
pub(crate) const CRASH: &str = "a fault in Levelwright stopped some work, and your project is unharmed";

/// Starts rayon's pool at a low priority. This must be called before anything else uses rayon.
pub(crate) fn start_pool() {
    // Building fails if a pool already exists, and that pool then does the work.
    let _ = rayon::ThreadPoolBuilder::new().start_handler(|_| lower_priority()).build_global();
}

fn lower_priority() {
    let priority = BACKGROUND_PRIORITY.try_into().expect("it is under 100");
    // If the system refuses, the only cost is that the work competes more with the window.
    let _ = set_current_thread_priority(ThreadPriority::Crossplatform(priority));
}

/// A handle to background work. Dropping it cancels the work, and a panic in the work shows an error on screen.
pub(crate) struct Task<T> {
    results: Receiver<T>,
    cancel: Cancel,
    finished: bool,
    has_failed: Arc<AtomicBool>,
}

/// The worker's side of a [`Task`], through which it sends results.
pub(crate) struct Reporter<T> {
    pub cancel: Cancel,
    results: Sender<T>,
    ctx: egui::Context,
    has_failed: Arc<AtomicBool>,
}

impl<T> Reporter<T> {
    /// Marks the work as failed and shows the cause, unless the work was cancelled.
    pub fn fail(&self, cause: impl ToString) {
        if !self.cancel.is_cancelled() {
            self.has_failed.store(true, Ordering::Release);
            Notices::report_failure(&self.ctx, cause.to_string());
        }
    }

    pub fn send(&self, result: T) {
        if self.results.send(result).is_ok() {
            self.ctx.request_repaint();
        }
    }
}

impl<T: Send + 'static> Task<T> {
    /// Runs `work` at a low priority on its own thread, so that it never queues behind a sweep in rayon's pool.
    pub fn spawn(ctx: &egui::Context, work: impl FnOnce(&Reporter<T>) + Send + 'static) -> Self {
        Self::spawn_urgent(ctx, |reporter| {
            lower_priority();
            work(reporter);
        })
    }

    /// Like `spawn`, but runs at the same priority as the window.
    pub(crate) fn spawn_urgent(ctx: &egui::Context, work: impl FnOnce(&Reporter<T>) + Send + 'static) -> Self {
        let (sender, results) = channel();
        let reporter = Reporter {
            cancel: Cancel::within(super::budget::in_force(ctx)),
            results: sender,
            ctx: ctx.clone(),
            has_failed: Arc::default(),
        };
        let (cancel, has_failed) = (reporter.cancel.clone(), reporter.has_failed.clone());
        std::thread::spawn(move || {
            if let Err(panic) = std::panic::catch_unwind(AssertUnwindSafe(|| work(&reporter))) {
                reporter.has_failed.store(true, Ordering::Release);
                let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                Notices::report_failure(&reporter.ctx, format!("{CRASH}: {}", cause.unwrap_or("its cause is unknown")));
            }
            let Reporter { results, ctx, .. } = reporter;
            // The sender is dropped before the repaint, so that the next frame sees the task as finished.
            drop(results);
            ctx.request_repaint();
        });
        Self { results, cancel, finished: false, has_failed }
    }

    /// Returns the work's token, which counts what it has asked of an outside program.
    pub fn token(&self) -> Cancel {
        self.cancel.clone()
    }

    pub fn work(&self) -> Work {
        Work { token: self.token(), phase: Phase::Running }
    }

    /// Cancels the work. Unlike dropping the task, this still lets the work report how it ended.
    pub fn ask_to_stop(&self) {
        self.cancel.cancel();
    }

    /// Returns what the task in `slot` has sent since the last call, and empties the slot if the task has finished.
    pub fn poll(slot: &mut Option<Self>) -> Vec<T> {
        let results = slot.as_mut().map(Self::take_results).unwrap_or_default();
        slot.take_if(|task| task.finished);
        results
    }

    pub fn take_results(&mut self) -> Vec<T> {
        let next =
            || self.results.try_recv().inspect_err(|error| self.finished = *error == TryRecvError::Disconnected).ok();
        std::iter::from_fn(next).collect()
    }

    /// Whether all the results have been taken, and no more will come.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Acquire)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
