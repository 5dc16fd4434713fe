//! What each row of a table is worth, in figures and in words.

use super::counters::Counter;
use super::estimate::{ERROR_RATE, Estimate};
use super::verdict::{FAIR_BAND, Verdict, how_strong};
use crate::explore::Seeds;
use levelwright_core::{ContestInfo, rounded};
use serde::Serialize;

/// A sentence names this many rows at most, and counts the rest.
const MAX_NAMED: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorthRequest {
    /// The table's key. The default is the first whose rows compete.
    pub table: Option<String>,
    /// The key of a column to divide each row's strength by, such as the reward for killing it.
    pub per: Option<String>,
    pub seed: u32,
    /// The number of rounds. The default is the contest's own.
    pub rounds: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Worth {
    pub info: ContestInfo,
    /// The table's label, and the noun for one of its rows.
    pub label: String,
    pub row_noun: String,
    /// The label of the column that strengths are divided by.
    pub per: Option<String>,
    /// There is one for each row, in the table's order.
    pub rows: Vec<RowWorth>,
    /// The strength of the median row.
    pub median: f64,
    pub counters: Vec<Counter>,
    pub seeds: Seeds,
    pub plays: usize,
    /// The number of seeds that gave no round, and the error of the first.
    pub failed: usize,
    pub failure: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RowWorth {
    pub name: String,
    pub cost: Option<f64>,
    pub strength: Estimate,
    /// The row's strength divided by the median row's.
    pub ratio: Estimate,
    /// The change of the contest's outcome when the row is taken away.
    pub when_removed: Option<Estimate>,
    /// A row that is not meant to be level with the others has no verdict.
    pub verdict: Option<Verdict>,
    /// Whether the recipe's levels can have the row at all. One that they cannot sets no standard for the others.
    pub comes_up: bool,
    /// Whether the row has no verdict because too many of its plays failed.
    #[serde(skip)]
    pub has_failed: bool,
    /// Why the row has no verdict, never appears, or cannot be told from a stronger one.
    pub reason: Option<String>,
    /// The row's mean strength against each of the contest's opponents.
    pub against: Vec<f64>,
}

impl RowWorth {
    pub fn verdict_name(&self) -> &'static str {
        self.verdict.map_or("not judged", Verdict::name)
    }
}

impl Worth {
    /// Returns the largest ratio that a plot of these rows and their earlier selves shows. One giant must not flatten the rest.
    pub fn plotted_ratio(&self, before: Option<&Self>) -> f64 {
        let rows = self.rows.iter().chain(before.into_iter().flat_map(|before| &before.rows));
        rows.map(|row| row.ratio.high()).fold(2.0, f64::max).min(5.0)
    }

    /// Says what a row's `when_removed` is.
    pub fn removal_help(&self) -> String {
        let outcome = &self.info.outcome;
        let unit = if outcome.unit.is_empty() { String::new() } else { format!(" ({})", outcome.unit) };
        format!("Without it: the change in {}{unit}. {}", outcome.label.to_lowercase(), outcome.help)
    }

    /// Returns the rows that come up from the strongest down, and then the others.
    pub fn ranked(&self) -> Vec<&RowWorth> {
        let mut ranked: Vec<&RowWorth> = self.rows.iter().collect();
        ranked.sort_by(|a, b| b.comes_up.cmp(&a.comes_up).then(b.ratio.value.total_cmp(&a.ratio.value)));
        ranked
    }

    /// Returns the weakest strength as a share of the strongest, among the rows that come up. With none, it is 1.
    pub fn evenness(&self) -> f64 {
        let strengths = || self.rows.iter().filter(|row| row.comes_up).map(|row| row.strength.value.max(0.0));
        (strengths().fold(f64::INFINITY, f64::min) / strengths().fold(0.0, f64::max)).min(1.0)
    }

    /// Says how even the rows are, against how even they were.
    pub fn evenness_against(&self, before: &Self) -> String {
        let [before, now] = [before, self].map(|worth| 100.0 * worth.evenness());
        format!("The weakest {} has {now:.0}% of the strongest's strength, against {before:.0}% before.", self.row_noun)
    }

    /// Says how many rows are fair, and which of them were not before.
    pub fn fair_against(&self, before: &Self) -> String {
        let fair = |worth: &Self| -> Vec<String> {
            worth.rows.iter().filter(|row| row.verdict == Some(Verdict::Fair)).map(|row| row.name.clone()).collect()
        };
        let (now, earlier) = (fair(self), fair(before));
        let gained: Vec<&str> = now.iter().filter(|name| !earlier.contains(name)).map(String::as_str).collect();
        let named = if gained.is_empty() { String::new() } else { format!(" Newly fair: {}.", gained.join(", ")) };
        format!("Fair: {} of {}, against {} before.{named}", now.len(), self.rows.len(), earlier.len())
    }

    /// Returns the label of the strength with its unit, such as "Lane covered alone (%)".
    pub fn strength_title(&self) -> String {
        let (label, unit) = (&self.info.strength.label, &self.info.strength.unit);
        match &self.per {
            Some(per) if unit.is_empty() => format!("{label} (per {per})"),
            Some(per) => format!("{label} ({unit}, per {per})"),
            None if label.to_lowercase().starts_with(&unit.to_lowercase()) => label.to_string(),
            None => format!("{label} ({unit})"),
        }
    }

    /// Returns what a designer should know first, each as a sentence.
    pub fn findings(&self) -> Vec<String> {
        let with = |verdict| self.ranked().into_iter().filter(|row| row.verdict == Some(verdict)).collect::<Vec<_>>();
        let for_cost = match (&self.per, self.info.cost_column) {
            (Some(per), _) => format!(" for its {per}"),
            (None, Some(_)) => " for its cost".to_owned(),
            (None, None) => String::new(),
        };
        let describe = |row: &RowWorth| match &row.reason {
            Some(reason) => format!("{} never matters: {reason}.", row.name),
            None if row.verdict == Some(Verdict::NeverMatters) => {
                format!("{} changes next to nothing{for_cost}.", row.name)
            }
            None => format!("{} is {}{for_cost} as the median.", row.name, how_strong(row.ratio.value)),
        };

        let unjudged =
            |row: &RowWorth| format!("{} is not judged: {}.", row.name, row.reason.as_deref().unwrap_or_default());
        let mut findings: Vec<String> =
            self.rows.iter().filter(|row| row.has_failed).take(MAX_NAMED).map(unjudged).collect();
        let weakest_first = with(Verdict::Weak).into_iter().rev().collect();
        for (rows, verb) in [
            (with(Verdict::Dominant), "dominant"),
            (with(Verdict::NeverMatters), "of no account"),
            (weakest_first, "weak"),
        ] {
            // Counting one row takes as long as naming it.
            let named = if rows.len() == MAX_NAMED + 1 { rows.len() } else { MAX_NAMED };
            findings.extend(rows.iter().take(named).map(|row| describe(row)));
            findings.extend((rows.len() > named).then(|| format!("{} more are {verb}.", rows.len() - named)));
        }
        let [low, high] = [FAIR_BAND.low, FAIR_BAND.high].map(|end| rounded(100.0 * end));
        let (capped, unsure): (Vec<&RowWorth>, Vec<_>) =
            with(Verdict::TooClose).into_iter().partition(|row| row.reason.is_some());
        let names: Vec<&str> = capped.iter().map(|row| row.name.as_str()).collect();
        findings.extend(
            capped
                .first()
                .and_then(|row| row.reason.as_ref())
                .map(|reason| format!("Too close to call for {}: {reason}.", names.join(", "))),
        );
        match unsure.len() {
            0 if findings.is_empty() => {
                findings.push(format!("Every {} is fair: between {low}% and {high}% of the median.", self.row_noun))
            }
            0 => {}
            1 => findings.push(format!("{} is too close to call; more rounds may settle it.", unsure[0].name)),
            count => findings.push(format!("{count} are too close to call; more rounds may settle them.")),
        }
        findings
    }

    /// Says what the figures rest on, how sure they are, and what was left out.
    pub fn footing(&self) -> String {
        let rests = format!(
            "Bot-played: {} plays in {} rounds, the same for every {}. The intervals hold together {}% of the time.",
            self.plays,
            self.seeds.count as usize - self.failed,
            self.row_noun,
            rounded(100.0 * (1.0 - ERROR_RATE))
        );
        let failed = self
            .failure
            .as_ref()
            .map(|failure| format!("{} more seeds failed, and are left out: {failure}.", self.failed));
        [rests].into_iter().chain(failed).chain(self.info.notes.iter().cloned()).collect::<Vec<_>>().join(" ")
    }
}
