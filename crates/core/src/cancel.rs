//! The token that long work carries. It says when to stop, and counts what the work asks of an outside program.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::Problem;

/// A token that asks long work to stop, and that may hold it to a budget. Its clones share one flag and one count.
///
/// Cancelled work has no result. Work that runs out of budget finishes what is under way, and reports what it has.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    run: Arc<Run>,
    spending: Arc<Mutex<Spending>>,
    limit: Option<Limit>,
}

/// Work that is cancelled, and that gives up, as one.
#[derive(Debug, Default)]
struct Run {
    is_cancelled: AtomicBool,
    gave_up: OnceLock<String>,
    /// The requests of each sort, numbered in the order in which they were asked.
    series: Mutex<BTreeMap<String, Series>>,
    parent: Option<Arc<Self>>,
}

#[derive(Debug, Default)]
struct Series {
    asked: usize,
    failed: BTreeSet<usize>,
}

/// A request's place among those of its sort.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    sort: &'a str,
    number: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Budget {
    Time(Duration),
    /// Each level that an outside program generates counts as a play too. An answer from the cache is free.
    Plays(usize),
}

#[derive(Clone, Copy, Debug)]
enum Limit {
    Deadline(Instant),
    Plays(usize),
}

/// What one run of a tool has asked for so far.
#[derive(Clone, Debug, Default)]
pub struct Spending {
    /// The plays and the requests that were made, those that failed included.
    pub plays: usize,
    /// The answers that came from the cache instead.
    pub cached: usize,
    /// How long the program took over all these answers. A cached one counts as it did when it was new.
    pub answer_time: Duration,
    /// How many requests the program takes at once. It is `None` until a program is asked.
    pub concurrency: Option<usize>,
    pub failed: usize,
    pub first_failure: Option<String>,
    /// Whether the program's answers are kept for later runs.
    pub is_cached: bool,
    /// Whether some work was left undone for want of budget.
    pub is_cut_short: bool,
}

impl Cancel {
    /// Creates a token for a run that starts now.
    pub fn within(budget: Option<Budget>) -> Self {
        Self::default().limited_to(budget)
    }

    pub fn cancel(&self) {
        self.run.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.runs().any(|run| run.is_cancelled.load(Ordering::Relaxed))
    }

    /// Cancels the work because it cannot go on, and returns the error that says why.
    pub fn give_up(&self, reason: String) -> Problem {
        self.run.gave_up.get_or_init(|| reason);
        self.cancel();
        self.reason()
    }

    /// Returns the reason why the work gave up, if it did.
    pub fn gave_up(&self) -> Option<String> {
        self.runs().find_map(|run| run.gave_up.get().cloned())
    }

    fn runs(&self) -> impl Iterator<Item = &Run> {
        std::iter::successors(Some(&*self.run), |run| run.parent.as_deref())
    }

    /// Numbers a request among those of its sort.
    pub fn take_turn<'a>(&self, sort: &'a str) -> Turn<'a> {
        self.with_series(sort, |series| {
            series.asked += 1;
            Turn { sort, number: series.asked }
        })
    }

    /// Notes that a request failed, and returns how many in a row have failed with it. The row is in the order of asking.
    /// Failures are often slower than answers, so in the order of ending they would bunch.
    pub fn note_failure(&self, Turn { sort, number }: Turn) -> usize {
        self.with_series(sort, |Series { failed, .. }| {
            failed.insert(number);
            let has_failed = |other: &usize| failed.contains(other);
            (1..number).rev().take_while(has_failed).count() + (number..).take_while(has_failed).count()
        })
    }

    fn with_series<T>(&self, sort: &str, change: impl FnOnce(&mut Series) -> T) -> T {
        change(self.run.series.lock().unwrap_or_else(PoisonError::into_inner).entry(sort.to_owned()).or_default())
    }

    /// Returns the error with which cancelled work ends.
    pub fn reason(&self) -> Problem {
        self.gave_up().map_or(Problem::Cancelled, Problem::Invalid)
    }

    pub fn check(&self) -> Result<(), Problem> {
        if self.is_cancelled() { Err(self.reason()) } else { Ok(()) }
    }

    /// Returns the count as it stands now.
    pub fn spending(&self) -> Spending {
        self.count(|spending| spending.clone())
    }

    /// Changes the count. `change` must not use the token.
    pub fn count<T>(&self, change: impl FnOnce(&mut Spending) -> T) -> T {
        change(&mut self.spending.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Notes that some work was left undone for want of budget, if `is_so`.
    pub fn note_cut_short(&self, is_so: bool) {
        self.count(|spending| spending.is_cut_short |= is_so);
    }

    /// Returns what is left of the budget, or `None` if there is no limit.
    pub fn left(&self) -> Option<Budget> {
        Some(match self.limit? {
            Limit::Deadline(deadline) => Budget::Time(deadline.saturating_duration_since(Instant::now())),
            Limit::Plays(most) => Budget::Plays(most.saturating_sub(self.spending().plays)),
        })
    }

    /// Returns whether the budget has run out. The caller must then leave its work undone, and that is noted.
    pub fn is_out_of_budget(&self) -> bool {
        let is_out = matches!(self.left(), Some(Budget::Time(Duration::ZERO) | Budget::Plays(0)));
        self.note_cut_short(is_out);
        is_out
    }

    /// Returns a token for a part of the work, which may use this share of what is left.
    #[must_use]
    pub fn with_share(&self, share: f64) -> Self {
        self.limited_to(self.left().map(|left| match left {
            Budget::Time(time) => Budget::Time(time.mul_f64(share)),
            Budget::Plays(plays) => Budget::Plays((plays as f64 * share) as usize),
        }))
    }

    /// Returns a token for a part of the work that was planned to fit, and must not be cut short.
    #[must_use]
    pub fn unlimited(&self) -> Self {
        self.limited_to(None)
    }

    /// Returns a token for a part of the work that may give up while the rest goes on. It is cancelled with this one,
    /// and shares its count and its budget.
    #[must_use]
    pub fn apart(&self) -> Self {
        Self { run: Arc::new(Run { parent: Some(self.run.clone()), ..Run::default() }), ..self.clone() }
    }

    fn limited_to(&self, budget: Option<Budget>) -> Self {
        let limit = budget.and_then(|budget| match budget {
            Budget::Time(time) => Instant::now().checked_add(time).map(Limit::Deadline),
            Budget::Plays(plays) => Some(Limit::Plays(self.spending().plays.saturating_add(plays))),
        });
        Self { limit, ..self.clone() }
    }
}
