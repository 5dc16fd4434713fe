//! Work that runs beside the window, which never waits for it.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use crate::recipe::Cancel;

/// Dropping it cancels the work, and whatever that still sends is lost.
pub(super) struct Task<T> {
    results: Receiver<T>,
    cancel: Cancel,
    finished: bool,
}

/// The work's end of a [`Task`].
pub(super) struct Reporter<T> {
    pub cancel: Cancel,
    results: Sender<T>,
    ctx: egui::Context,
}

impl<T> Reporter<T> {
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
        let (sender, results) = channel();
        let reporter = Reporter { cancel: Cancel::default(), results: sender, ctx: ctx.clone() };
        let cancel = reporter.cancel.clone();
        std::thread::spawn(move || {
            work(&reporter);
            let Reporter { results, ctx, .. } = reporter;
            // First, so that the frame that this wakes sees the task as finished.
            drop(results);
            ctx.request_repaint();
        });
        Self { results, cancel, finished: false }
    }

    /// What the task in `slot` has sent since the last call. A finished task leaves its slot.
    pub fn poll(slot: &mut Option<Self>) -> Vec<T> {
        let Some(task) = slot else { return Vec::new() };
        let next =
            || task.results.try_recv().inspect_err(|error| task.finished = *error == TryRecvError::Disconnected).ok();
        let results = std::iter::from_fn(next).collect();
        slot.take_if(|task| task.finished);
        results
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
