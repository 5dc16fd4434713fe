//! Budgets of time or plays: reading and writing them, and working out how much more work fits into one.

use std::time::{Duration, Instant};

use levelwright_core::{Budget, Cancel, Problem, Spending};

/// Reads a time such as `90s` or `1h 30m`, or a number of plays such as `500`.
pub fn parse_budget(text: &str) -> Result<Budget, Problem> {
    let text = text.trim().to_lowercase();
    let plays = text.trim_end_matches("plays").trim_end().replace([',', '_'], "").parse().ok().map(Budget::Plays);
    let budget = plays.or_else(|| humantime::parse_duration(&text).ok().map(Budget::Time));
    budget.filter(|budget| !matches!(budget, Budget::Plays(0) | Budget::Time(Duration::ZERO))).ok_or_else(|| {
        Problem::Invalid(format!("`{text}` is no budget: write a time such as 90s, 10m or 2h, or a number of plays"))
    })
}

/// Writes a budget as [`parse_budget`] reads it, to the second.
pub fn budget_text(budget: Budget) -> String {
    match budget {
        Budget::Plays(plays) => format!("{plays} plays"),
        Budget::Time(time) => {
            humantime::format_duration(Duration::from_secs(time.as_secs_f64().round() as u64)).to_string()
        }
    }
}

/// Returns what a reader of a run's results must know of it, each as a sentence: what failed, and what was left undone.
pub fn shortfalls(spending: &Spending) -> Vec<String> {
    let failures = spending.first_failure.as_ref().map(|first| {
        let (failed, asked) = (spending.failed, spending.plays + spending.cached);
        format!("{failed} of {asked} requests to the program failed. In the first, {first}")
    });
    let budget = match spending.is_cached {
        true => {
            "the budget ran out, so this rests on less than usual. The answers are cached, so another run or a larger budget starts from them"
        }
        false => "the budget ran out, so this rests on less than usual",
    };
    failures.into_iter().chain(spending.is_cut_short.then(|| budget.to_owned())).collect()
}

/// Returns how many requests or plays are under way at once.
pub(crate) fn lanes(cancel: &Cancel) -> usize {
    cancel.spending().concurrency.filter(|&concurrency| concurrency > 1).unwrap_or_else(rayon::current_num_threads)
}

/// Measures what some work costs, from the moment at which it is made.
pub(crate) struct CostMeter<'a> {
    cancel: &'a Cancel,
    started: Instant,
    before: Spending,
}

/// What one piece of work takes. An answer from the cache counts as if it were new, so that a second run under the same
/// budget makes the same plan, and finds its answers there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    plays: f64,
    seconds: f64,
}

impl<'a> CostMeter<'a> {
    pub fn start(cancel: &'a Cancel) -> Self {
        Self { cancel, started: Instant::now(), before: cancel.spending() }
    }

    /// Returns the mean cost of the `count` pieces that were done since the start.
    pub fn cost_of_each(&self, count: usize) -> Cost {
        let (lanes, now) = (lanes(self.cancel), self.cancel.spending());
        let seconds = match now.answer_time - self.before.answer_time {
            Duration::ZERO => self.started.elapsed().as_secs_f64(),
            waited => waited.as_secs_f64() / lanes as f64,
        };
        let plays = now.plays + now.cached - self.before.plays - self.before.cached;
        Cost { plays: plays as f64 / count as f64, seconds: seconds / count as f64 }
    }
}

impl Cost {
    /// Returns how many such pieces fit into a budget.
    pub fn times_in(self, budget: Option<Budget>) -> usize {
        match budget {
            Some(Budget::Plays(plays)) if self.plays > 0.0 => (plays as f64 / self.plays) as usize,
            Some(Budget::Time(time)) => (time.as_secs_f64() / self.seconds) as usize,
            _ => usize::MAX,
        }
    }

    /// Returns the size of each of `sets` samples that fit into a budget, which is at most `wanted`. A smaller size is
    /// a power of two, so that it stays the same when timings vary. It is an error if not even `least` fit.
    pub fn sample_size(self, budget: Option<Budget>, sets: usize, least: u32, wanted: u32) -> Result<u32, Problem> {
        let fits = self.times_in(budget) / sets;
        let needed = (sets * least as usize) as f64;
        match budget {
            _ if fits >= wanted as usize => Ok(wanted),
            _ if fits >= least as usize => Ok(least.max(1 << fits.ilog2())),
            Some(Budget::Time(_)) => {
                Err(too_small(Budget::Time(Duration::from_secs_f64((1.2 * needed * self.seconds).ceil() + 1.0))))
            }
            _ => Err(too_small(Budget::Plays((needed * self.plays).ceil() as usize))),
        }
    }
}

fn too_small(needed: Budget) -> Problem {
    Problem::Invalid(format!("the budget is too small to give a result: this takes at least {}", budget_text(needed)))
}
