//! The checks that a level must pass, and the record of those it failed.

use std::fmt;
use std::sync::Arc;

use super::{Cancel, Problem, Span, rounded};

/// A quantity that must lie within bounds.
#[derive(Debug, PartialEq)]
pub struct Check {
    /// The quantity's name, worded to fit a sentence such as "… is 12%".
    pub subject: &'static str,
    /// The unit follows the number directly, so a unit that is a word starts with a space.
    pub unit: &'static str,
    /// The parameters that can mend a failure: whole keys, or what comes before their first dot.
    pub bears_on: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Failure {
    pub check: &'static Check,
    found: f64,
    allowed: Span,
}

impl Failure {
    fn distance(&self) -> f64 {
        (self.found - self.allowed.clamp(self.found)).abs()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Check { subject, unit, .. } = self.check;
        let (side, bound) = match self.found < self.allowed.low {
            true => ("below the minimum", self.allowed.low),
            false => ("above the maximum", self.allowed.high),
        };
        write!(f, "{subject} is {}{unit}, {side} of {}{unit}", rounded(self.found), rounded(bound))
    }
}

/// The reason why a draw was rejected.
#[derive(Debug)]
pub struct Rejected {
    pub(super) failure: Failure,
    pub(super) blame: Option<String>,
}

/// Why a generator gave no content.
#[derive(Debug)]
pub enum BuildError {
    /// The draw failed a check, and another may pass.
    Rejected(Rejected),
    /// The draw broke these rules of the designer's, and another may meet them.
    BrokeRules(Vec<Arc<str>>),
    /// The generator could not do its work, and no other draw is tried.
    Failed(Problem),
}

impl From<Rejected> for BuildError {
    fn from(rejected: Rejected) -> Self {
        Self::Rejected(rejected)
    }
}

impl From<Problem> for BuildError {
    fn from(problem: Problem) -> Self {
        Self::Failed(problem)
    }
}

impl Rejected {
    /// Blames an input and not a range. A reroll that keeps meeting such failures ends early, with this sentence.
    #[must_use]
    pub fn blaming(self, sentence: String) -> Self {
        Self { blame: Some(sentence), ..self }
    }
}

/// The policy for a failed check during one build, and the warnings that the build has collected.
#[derive(Debug)]
pub struct Checks {
    rejects: bool,
    warnings: Vec<String>,
    /// The warnings that do not keep a level from shipping.
    remarks: Vec<String>,
    refusal: Option<String>,
    cancel: Option<Cancel>,
}

impl Checks {
    /// Creates checks that stop the build at a failure, because another draw can be tried.
    pub fn rejecting() -> Self {
        Self { rejects: true, warnings: Vec::new(), remarks: Vec::new(), refusal: None, cancel: None }
    }

    /// Creates checks that only warn of a failure, because the designer asked for exactly these values.
    pub fn warning() -> Self {
        Self { rejects: false, warnings: Vec::new(), remarks: Vec::new(), refusal: None, cancel: None }
    }

    /// Lets `cancel` stop the build.
    #[must_use]
    pub fn until(self, cancel: &Cancel) -> Self {
        Self { cancel: Some(cancel.clone()), ..self }
    }

    /// Returns the token of the work that the build is part of.
    pub fn cancel(&self) -> Cancel {
        self.cancel.clone().unwrap_or_default()
    }

    /// Once this is true, a long build may end with any content, since nobody will look at it.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(Cancel::is_cancelled)
    }

    #[inline]
    pub fn require(&mut self, check: &'static Check, found: f64, allowed: Span) -> Result<(), Rejected> {
        self.reject_early(check, found, allowed)?;
        self.flag(check, found, allowed);
        Ok(())
    }

    /// Rejects a draw early that a later check is sure to reject, to save work. It never warns.
    #[inline]
    pub fn reject_early(&mut self, check: &'static Check, found: f64, allowed: Span) -> Result<(), Rejected> {
        if self.rejects && !allowed.contains(found) {
            Err(Rejected { failure: Failure { check, found, allowed }, blame: None })
        } else {
            Ok(())
        }
    }

    /// Warns if `found` is outside `allowed`, and never rejects.
    #[inline]
    pub fn flag(&mut self, check: &'static Check, found: f64, allowed: Span) {
        if !allowed.contains(found) {
            self.warn(Failure { check, found, allowed }.to_string());
        }
    }

    pub fn warn(&mut self, sentence: String) {
        self.warnings.push(sentence);
    }

    /// Warns of something that the designer may well have meant, so that the level can still ship.
    pub fn remark(&mut self, sentence: String) {
        self.remarks.push(sentence.clone());
        self.warn(sentence);
    }

    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    /// Reports a fault in the inputs, which no other draw could mend. A reroll ends with the fault as its error.
    /// A tweak gets it as a warning, so the build must go on as best it can.
    pub fn refuse(&mut self, sentence: String) {
        self.rejects = false;
        self.refusal.get_or_insert_with(|| sentence.clone());
        self.warn(sentence);
    }

    pub fn refusal(&self) -> Result<(), Problem> {
        self.refusal.clone().map_or(Ok(()), |sentence| Err(Problem::Invalid(sentence)))
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.warnings
    }
}

/// How many draws each check and each of the designer's rules rejected.
#[derive(Clone, Debug, Default)]
pub struct Rejections {
    checks: Vec<Tally>,
    /// One draw can break several rules, so these can add up to more than `by_rules`.
    rules: Vec<RuleTally>,
    pub(super) by_rules: usize,
}

#[derive(Clone, Debug)]
pub struct RuleTally {
    pub rule: Arc<str>,
    pub draws: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Tally {
    /// The failure that came closest to passing.
    pub nearest: Failure,
    pub draws: usize,
}

impl Rejections {
    pub(super) fn add(&mut self, new: Tally) {
        match self.checks.iter_mut().find(|tally| std::ptr::eq(tally.nearest.check, new.nearest.check)) {
            None => self.checks.push(new),
            Some(tally) => {
                tally.draws += new.draws;
                if new.nearest.distance() < tally.nearest.distance() {
                    tally.nearest = new.nearest;
                }
            }
        }
    }

    pub(super) fn add_broken(&mut self, new: RuleTally) {
        match self.rules.iter_mut().find(|tally| tally.rule == new.rule) {
            Some(tally) => tally.draws += new.draws,
            None => self.rules.push(new),
        }
    }

    /// Counts the draws that passed every check, and broke a rule.
    pub fn by_rules(&self) -> usize {
        self.by_rules
    }

    pub fn broken_rules(&self) -> &[RuleTally] {
        &self.rules
    }

    pub fn merge(&mut self, other: &Self) {
        other.rules.iter().for_each(|tally| self.add_broken(tally.clone()));
        self.by_rules += other.by_rules;
        other.checks.iter().for_each(|&tally| self.add(tally));
    }

    pub fn draws(&self) -> usize {
        self.by_rules + self.checks.iter().map(|tally| tally.draws).sum::<usize>()
    }

    pub fn most_common_first(&self) -> Vec<Tally> {
        let mut tallies = self.checks.clone();
        tallies.sort_by_key(|tally| std::cmp::Reverse(tally.draws));
        tallies
    }
}
