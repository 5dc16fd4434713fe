//! Background work that is done again whenever its input changes.

use levelwright_core::Cancel;

use super::task::{Reporter, Task};

/// Work on an input of the type `K`, and its latest answer. A new input cancels the work on the last one, whose
/// answer stays until the next has come, so that the screen does not flicker.
pub(crate) struct Query<K, A> {
    input: Option<K>,
    task: Option<Task<A>>,
    /// Whether the work may send more after an answer.
    has_parts: bool,
    pub answer: Option<A>,
    /// How many inputs there have been, and which of those the answer is for.
    edition: u64,
    answered_edition: u64,
    has_failed: bool,
}

impl<K, A> Default for Query<K, A> {
    fn default() -> Self {
        Self {
            input: None,
            task: None,
            has_parts: false,
            answer: None,
            edition: 0,
            answered_edition: 0,
            has_failed: false,
        }
    }
}

impl<K: PartialEq, A: Send + 'static> Query<K, A> {
    /// Takes in what the work has sent, and returns whether a new answer came.
    pub fn poll(&mut self) -> bool {
        let Some(task) = &mut self.task else { return false };
        let answer = task.take_results().pop();
        let has_answer = answer.is_some();
        if has_answer {
            (self.answer, self.answered_edition) = (answer, self.edition);
        }
        // Neither an older answer nor a partial one may pass for the result of work that failed.
        self.has_failed = task.has_failed();
        self.answer.take_if(|_| self.has_failed);
        self.task.take_if(|task| task.is_finished() || has_answer && !self.has_parts);
        has_answer
    }

    /// `prepare` gives the work, and is called only for a new input.
    pub fn ask<W>(&mut self, ctx: &egui::Context, input: K, prepare: impl FnOnce() -> W)
    where
        W: FnOnce(&Cancel) -> A + Send + 'static,
    {
        if self.begin(input, false) {
            let work = prepare();
            self.task = Some(Task::spawn(ctx, |reporter| reporter.send(work(&reporter.cancel))));
        }
    }

    /// The same for work that sends partial answers, each of which replaces the one before. `prepare` gets a number
    /// that tells this input from all the others.
    pub fn ask_in_parts<W>(&mut self, ctx: &egui::Context, input: K, prepare: impl FnOnce(u64) -> W)
    where
        W: FnOnce(&Reporter<A>) + Send + 'static,
    {
        if self.begin(input, true) {
            self.task = Some(Task::spawn(ctx, prepare(self.edition)));
        }
    }

    /// The same for what the canvas draws, and it takes the answer. Work in hand may finish, so that the picture
    /// keeps moving during a drag. Work that `is_quick` is done at once.
    pub fn keep_up<W>(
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

    /// Returns whether the input is new.
    fn begin(&mut self, input: K, has_parts: bool) -> bool {
        let is_new = self.input.as_ref() != Some(&input);
        if is_new {
            (self.input, self.has_parts, self.has_failed) = (Some(input), has_parts, false);
            self.edition += 1;
        }
        is_new
    }

    /// The input that was last asked about.
    pub fn input(&self) -> Option<&K> {
        self.input.as_ref()
    }

    /// The answer, if it is for that input.
    pub fn current(&self) -> Option<&A> {
        self.answer.as_ref().filter(|_| self.answered_edition == self.edition)
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    /// Whether the work on that input failed or panicked.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Cancels the work. A partial answer stays, and one for an earlier input goes.
    pub fn stop(&mut self) {
        self.task = None;
        self.answer.take_if(|_| self.answered_edition != self.edition);
    }

    /// Cancels the work and forgets its input, so that the next question starts it anew.
    pub fn restart(&mut self) {
        (self.input, self.task) = (None, None);
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;
    use crate::ui::notices::Notices;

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
