//! Background work that is done again whenever its input changes.

use levelwright_core::Cancel;

use super::task::{Reporter, Task};

/// Background work on an input of type `K`, and its latest answer. A new input cancels the earlier work, whose
/// answer stays until the next one arrives, so that the screen does not flicker.
pub(crate) struct Query<K, A> {
    input: Option<K>,
    task: Option<Task<A>>,
    /// The token of the latest work, which outlasts its task.
    token: Option<Cancel>,
    /// Whether the work may send further answers after its first.
    has_parts: bool,
    pub answer: Option<A>,
    /// The number of inputs so far. `answered_revision` is the number of the input that the answer belongs to.
    revision: u64,
    answered_revision: u64,
    has_failed: bool,
    was_stopped: bool,
}

/// Some background work, running or done, as far as it concerns an outside program.
pub(crate) struct Work {
    pub token: Cancel,
    pub phase: Phase,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Running,
    /// The designer stopped the work before it was done.
    Stopped,
    Ended,
}

impl Work {
    pub fn new(token: Cancel, is_running: bool) -> Self {
        Self { token, phase: if is_running { Phase::Running } else { Phase::Ended } }
    }

    pub fn is_running(&self) -> bool {
        self.phase == Phase::Running
    }
}

impl<K, A> Default for Query<K, A> {
    fn default() -> Self {
        Self {
            input: None,
            task: None,
            token: None,
            has_parts: false,
            answer: None,
            revision: 0,
            answered_revision: 0,
            has_failed: false,
            was_stopped: false,
        }
    }
}

impl<K: PartialEq, A: Send + 'static> Query<K, A> {
    /// Receives what the work has sent, and returns whether a new answer came.
    pub fn poll(&mut self) -> bool {
        let Some(task) = &mut self.task else { return false };
        let answer = task.take_results().pop();
        let has_answer = answer.is_some();
        if has_answer {
            (self.answer, self.answered_revision) = (answer, self.revision);
        }
        // Neither an older answer nor a partial one may pass for the result of work that failed.
        self.has_failed = task.has_failed();
        self.answer.take_if(|_| self.has_failed);
        self.task.take_if(|task| task.is_finished() || has_answer && !self.has_parts);
        has_answer
    }

    /// Starts work on `input`, if that is new. `prepare` returns the work, and is called only for a new input.
    pub fn ask<W>(&mut self, ctx: &egui::Context, input: K, prepare: impl FnOnce() -> W)
    where
        W: FnOnce(&Cancel) -> A + Send + 'static,
    {
        if self.begin(input, false) {
            let work = prepare();
            self.start(Task::spawn(ctx, |reporter| reporter.send(work(&reporter.cancel))));
        }
    }

    /// Like `ask`, for work that sends partial answers, each of which replaces the one before. `prepare` receives the
    /// revision, which distinguishes this input from all the others.
    pub fn ask_in_parts<W>(&mut self, ctx: &egui::Context, input: K, prepare: impl FnOnce(u64) -> W)
    where
        W: FnOnce(&Reporter<A>) + Send + 'static,
    {
        if self.begin(input, true) {
            self.start(Task::spawn(ctx, prepare(self.revision)));
        }
    }

    /// Like `ask`, but takes the answer, and lets running work finish so that a canvas keeps moving during a drag.
    /// If `is_quick` is set, the work is done at once on this thread.
    pub fn ask_and_take<W>(
        &mut self,
        ctx: &egui::Context,
        input: K,
        is_quick: bool,
        prepare: impl FnOnce() -> W,
    ) -> Option<A>
    where
        W: FnOnce() -> A + Send + 'static,
    {
        self.poll();
        if (is_quick || self.task.is_none()) && self.begin(input, false) {
            let work = prepare();
            if is_quick {
                (self.answer, self.task) = (Some(work()), None);
            } else {
                self.task = Some(Task::spawn_urgent(ctx, |reporter| reporter.send(work())));
            }
        }
        self.answer.take()
    }

    fn start(&mut self, task: Task<A>) {
        (self.token, self.task) = (Some(task.token()), Some(task));
    }

    pub fn work(&self) -> Option<Work> {
        let work = Work::new(self.token.clone()?, self.is_busy());
        Some(if self.was_stopped { Work { phase: Phase::Stopped, ..work } } else { work })
    }

    /// Returns what to show while there is no answer, which is `busy` unless the work was stopped.
    pub fn waiting_text(&self, busy: &'static str) -> &'static str {
        if self.was_stopped { "This was stopped before it had a result." } else { busy }
    }

    /// Returns whether the input is new.
    fn begin(&mut self, input: K, has_parts: bool) -> bool {
        let is_new = self.input.as_ref() != Some(&input);
        if is_new {
            (self.input, self.has_parts, self.has_failed) = (Some(input), has_parts, false);
            (self.revision, self.was_stopped) = (self.revision + 1, false);
        }
        is_new
    }

    pub fn input(&self) -> Option<&K> {
        self.input.as_ref()
    }

    /// Returns the answer, if it belongs to the latest input.
    pub fn current(&self) -> Option<&A> {
        self.answer.as_ref().filter(|_| self.answered_revision == self.revision)
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Cancels the work. A partial answer stays, but an answer to an earlier input is dropped.
    pub fn stop(&mut self) {
        self.was_stopped |= self.task.take().is_some();
        self.answer.take_if(|_| self.answered_revision != self.revision);
    }

    /// Cancels the work and forgets its input, so that the next `ask` starts it again.
    pub fn forget_input(&mut self) {
        (self.input, self.task) = (None, None);
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;
    use crate::ui::Notices;

    #[test]
    fn work_that_panics_shows_an_error_and_does_not_leave_the_last_answer_standing() {
        let mut harness = Harness::new_ui_state(|ui, notices: &mut Notices| notices.ui(ui), Notices::default());
        let mut share = Query::<u32, u32>::default();
        for (players, expected) in [(4, Some(25)), (0, None)] {
            share.ask(&harness.ctx, players, || move |_: &Cancel| 100 / players);
            while share.is_busy() {
                share.poll();
            }
            assert_eq!((share.answer, share.has_failed()), (expected, expected.is_none()));
        }
        harness.run_steps(3);
        assert!(harness.query_by_label_contains("attempt to divide by zero").is_some());
    }

    #[test]
    fn a_partial_answer_outlasts_a_stop_and_an_answer_to_an_earlier_input_does_not() {
        let (ctx, mut query) = (egui::Context::default(), Query::<u32, u32>::default());
        let until_stopped = |first: Option<u32>| {
            move |reporter: &Reporter<u32>| {
                first.into_iter().for_each(|part| reporter.send(part));
                while !reporter.cancel.is_cancelled() {
                    std::thread::yield_now();
                }
            }
        };
        query.ask_in_parts(&ctx, 1, |_| until_stopped(Some(10)));
        while !query.poll() {}
        assert!(query.is_busy());
        query.stop();
        assert_eq!((query.current(), query.is_busy()), (Some(&10), false));

        query.ask_in_parts(&ctx, 2, |_| until_stopped(None));
        assert_eq!((query.answer, query.current()), (Some(10), None));
        query.stop();
        assert_eq!(query.answer, None);
    }
}
