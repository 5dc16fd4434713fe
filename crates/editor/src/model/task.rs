//! Work that runs beside the window, which never waits for it.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use levelwright_core::Cancel;
use thread_priority::{ThreadPriority, set_current_thread_priority};

use crate::ui::notices::Notices;

/// Of 99. A step below the usual on every platform, but not so low that other programs starve the work.
const BACKGROUND_PRIORITY: u8 = 25;

/// What is said when background work panics.
pub(crate) const CRASH: &str = "a fault in Levelwright stopped some work, and your project is unharmed";

/// Makes sweeps give way to the window. It must come before anything else uses rayon.
pub(crate) fn start_pool() {
    // A pool that is there already does the work too.
    let _ = rayon::ThreadPoolBuilder::new().start_handler(|_| give_way()).build_global();
}

fn give_way() {
    let priority = BACKGROUND_PRIORITY.try_into().expect("it is under 100");
    // Where the system refuses, the work only takes more from the window.
    let _ = set_current_thread_priority(ThreadPriority::Crossplatform(priority));
}

/// Dropping it cancels the work, and whatever that still sends is lost. Work that panics ends with an error on screen.
pub(crate) struct Task<T> {
    results: Receiver<T>,
    cancel: Cancel,
    finished: bool,
    has_failed: Arc<AtomicBool>,
}

/// The work's end of a [`Task`].
pub(crate) struct Reporter<T> {
    pub cancel: Cancel,
    results: Sender<T>,
    ctx: egui::Context,
    has_failed: Arc<AtomicBool>,
}

impl<T> Reporter<T> {
    /// Ends the work as failed, and shows why, unless it was only cancelled.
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
    /// The work gets a thread of its own, so that it never queues behind a sweep. Sweeps share
    /// rayon's pool.
    pub fn spawn(ctx: &egui::Context, work: impl FnOnce(&Reporter<T>) + Send + 'static) -> Self {
        Self::spawn_urgent(ctx, |reporter| {
            give_way();
            work(reporter);
        })
    }

    /// At the window's own priority.
    pub(crate) fn spawn_urgent(ctx: &egui::Context, work: impl FnOnce(&Reporter<T>) + Send + 'static) -> Self {
        let (sender, results) = channel();
        let reporter =
            Reporter { cancel: Cancel::default(), results: sender, ctx: ctx.clone(), has_failed: Arc::default() };
        let (cancel, has_failed) = (reporter.cancel.clone(), reporter.has_failed.clone());
        std::thread::spawn(move || {
            if let Err(panic) = std::panic::catch_unwind(AssertUnwindSafe(|| work(&reporter))) {
                reporter.has_failed.store(true, Ordering::Release);
                let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                Notices::report_failure(&reporter.ctx, format!("{CRASH}: {}", cause.unwrap_or("its cause is unknown")));
            }
            let Reporter { results, ctx, .. } = reporter;
            // First, so that the frame that this wakes sees the task as finished.
            drop(results);
            ctx.request_repaint();
        });
        Self { results, cancel, finished: false, has_failed }
    }

    /// Unlike dropping it, this lets the work say how it ended.
    pub fn ask_to_stop(&self) {
        self.cancel.cancel();
    }

    /// What the task in `slot` has sent since the last call. A finished task leaves its slot.
    pub fn poll(slot: &mut Option<Self>) -> Vec<T> {
        let results = slot.as_mut().map(Self::take_results).unwrap_or_default();
        slot.take_if(|task| task.finished);
        results
    }

    /// What it has sent since the last call.
    pub fn take_results(&mut self) -> Vec<T> {
        let next =
            || self.results.try_recv().inspect_err(|error| self.finished = *error == TryRecvError::Disconnected).ok();
        std::iter::from_fn(next).collect()
    }

    /// Whether its results have all been taken, and no more will come.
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
