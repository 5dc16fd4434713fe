//! Work that runs beside the window, which never waits for it.

use std::panic::AssertUnwindSafe;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use levelwright_core::Cancel;
use thread_priority::{ThreadPriority, set_current_thread_priority};

use super::notices::Notices;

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
}

/// The work's end of a [`Task`].
pub(crate) struct Reporter<T> {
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
        Self::spawn_urgent(ctx, |reporter| {
            give_way();
            work(reporter);
        })
    }

    /// At the window's own priority.
    fn spawn_urgent(ctx: &egui::Context, work: impl FnOnce(&Reporter<T>) + Send + 'static) -> Self {
        let (sender, results) = channel();
        let reporter = Reporter { cancel: Cancel::default(), results: sender, ctx: ctx.clone() };
        let cancel = reporter.cancel.clone();
        std::thread::spawn(move || {
            if let Err(panic) = std::panic::catch_unwind(AssertUnwindSafe(|| work(&reporter))) {
                let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
                Notices::report_crash(&reporter.ctx, format!("{CRASH}: {}", cause.unwrap_or("its cause is unknown")));
            }
            let Reporter { results, ctx, .. } = reporter;
            // First, so that the frame that this wakes sees the task as finished.
            drop(results);
            ctx.request_repaint();
        });
        Self { results, cancel, finished: false }
    }

    /// Unlike dropping it, this lets the work say how it ended.
    pub fn ask_to_stop(&self) {
        self.cancel.cancel();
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

/// Work that is done again whenever its question changes. The last answer stays until the next has come.
pub(crate) struct Latest<Q, A> {
    question: Option<Q>,
    task: Option<Task<A>>,
    pub answer: Option<A>,
}

impl<Q, A> Default for Latest<Q, A> {
    fn default() -> Self {
        Self { question: None, task: None, answer: None }
    }
}

impl<Q: PartialEq, A: Send + 'static> Latest<Q, A> {
    /// Returns whether a new answer came.
    pub fn poll(&mut self) -> bool {
        let (was_busy, answer) = (self.task.is_some(), Task::poll(&mut self.task).pop());
        let has_answer = answer.is_some();
        // Work that ends with no answer has crashed, and the last answer must not pass for its own.
        if has_answer || was_busy && self.task.is_none() {
            (self.answer, self.task) = (answer, None);
        }
        has_answer
    }

    /// `prepare` gives the work, and is called only for a new question.
    pub fn ask<W>(&mut self, ctx: &egui::Context, question: Q, prepare: impl FnOnce() -> W)
    where
        W: FnOnce(&Cancel) -> A + Send + 'static,
    {
        if self.question.as_ref() != Some(&question) {
            let work = prepare();
            self.question = Some(question);
            self.task = Some(Task::spawn(ctx, |reporter| reporter.send(work(&reporter.cancel))));
        }
    }

    /// For what the canvas draws, and takes the answer. Work in hand is let finish, so that the picture
    /// keeps moving during a drag. Work that `is_quick` is done at once.
    pub fn keep_up<W>(
        &mut self,
        ctx: &egui::Context,
        question: Q,
        is_quick: bool,
        prepare: impl FnOnce() -> W,
    ) -> Option<A>
    where
        W: FnOnce() -> A + Send + 'static,
    {
        self.poll();
        if self.question.as_ref() != Some(&question) && (is_quick || self.task.is_none()) {
            let work = prepare();
            self.question = Some(question);
            if is_quick {
                (self.answer, self.task) = (Some(work()), None);
            } else {
                self.task = Some(Task::spawn_urgent(ctx, |reporter| reporter.send(work())));
            }
        }
        self.answer.take()
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;

    #[test]
    fn work_that_panics_shows_an_error_and_does_not_leave_the_last_answer_standing() {
        let mut harness = Harness::new_ui_state(|ui, notices: &mut Notices| notices.ui(ui), Notices::default());
        let mut share = Latest::<u32, u32>::default();
        for (players, expected) in [(4, Some(25)), (0, None)] {
            share.ask(&harness.ctx, players, || move |_: &Cancel| 100 / players);
            while share.is_busy() {
                share.poll();
            }
            assert_eq!(share.answer, expected);
        }
        harness.run_steps(3);
        assert!(harness.query_by_label_contains("attempt to divide by zero").is_some());
    }
}
