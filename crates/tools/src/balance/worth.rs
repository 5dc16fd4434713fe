//! Measures what each row of a table is worth, and says so in words.

use levelwright_core::{Cancel, ContestInfo, Depth, Entrant, Error, rounded};
use levelwright_runtime::Recipe;
use serde::Serialize;

use super::counters::{Counter, counters};
use super::estimate::{ERROR_RATE, Estimate, mean};
use super::ratios::Ratios;
use super::rounds::{Contest, find_contest};
use super::verdict::{FAIR_BAND, Verdict, how_strong};
use crate::explore::Seeds;

/// A sentence names this many rows at most, and counts the rest.
const MAX_NAMED: usize = 3;
/// From this share of a contest's ceiling on, more strength hardly shows.
const NEAR_CEILING: f64 = 0.9;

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
    pub fn measure(recipe: &Recipe, request: &WorthRequest, cancel: &Cancel) -> Result<Self, Error> {
        Self::at_depth(recipe, request, Depth::Full, cancel)
    }

    /// Measures only the strengths, which is quicker. It finds no counters, and takes no row away.
    pub fn of_strengths(recipe: &Recipe, request: &WorthRequest, cancel: &Cancel) -> Result<Self, Error> {
        Self::at_depth(recipe, request, Depth::StrengthOnly, cancel)
    }

    fn at_depth(recipe: &Recipe, request: &WorthRequest, depth: Depth, cancel: &Cancel) -> Result<Self, Error> {
        let info = find_contest(recipe, request.table.as_deref())?;
        let contest = Contest::new(recipe, &info, request.per.as_deref())?;
        let table = &recipe.tables()[contest.table];
        let judged: Vec<usize> =
            (0..table.rows.len()).filter(|&row| !matches!(info.entries[row], Entrant::SitsOut(_))).collect();
        if judged.len() < 2 {
            return Err(Error::invalid(format!(
                "`{}` needs two rows or more in play to weigh against each other",
                info.table
            )));
        }

        let seeds = Seeds { first: request.seed, count: request.rounds.unwrap_or(info.rounds) };
        let (rounds, chance) = (contest.play(recipe, seeds, depth, cancel)?, ERROR_RATE / judged.len() as f64);
        let strengths: Vec<Vec<f64>> = (0..table.rows.len()).map(|row| rounds.strengths(row)).collect();
        let appearing: Vec<usize> = judged.iter().copied().filter(|&row| info.entries[row] == Entrant::Plays).collect();
        let Ratios { median, ratios } =
            Ratios::of(&strengths, if appearing.is_empty() { &judged } else { &appearing }, chance).ok_or_else(
                || {
                    Error::invalid(format!(
                        "no {} does anything that {} rounds could show",
                        table.schema.row_noun,
                        rounds.count()
                    ))
                },
            )?;
        let cost_column = contest.per.or_else(|| table.schema.column(info.cost_column?).ok());
        let row_worth = |(row, entrant): (usize, &Entrant)| {
            let (strengths, divisor) =
                (rounds.strengths(row), contest.per.map_or(1.0, |column| contest.number_in(recipe, row, column)));
            let is_at_ceiling = |strengths: &[f64]| {
                info.ceiling.is_some_and(|ceiling| mean(strengths) * divisor >= NEAR_CEILING * ceiling)
            };
            let ratio = ratios[row];
            let (verdict, reason) = match entrant {
                Entrant::Plays if is_at_ceiling(&strengths) && Verdict::of(ratio) != Verdict::Dominant => (
                    Some(Verdict::TooClose),
                    Some("it nearly always gets through, and so may be far stronger than it looks".to_owned()),
                ),
                Entrant::Plays => (Some(Verdict::of(ratio)), None),
                Entrant::NeverAppears(reason) => (Some(Verdict::NeverMatters), Some(reason.clone())),
                Entrant::SitsOut(reason) => (None, Some(reason.clone())),
            };
            let against = (0..info.opponents.len()).map(|opponent| rounds.against(row, opponent));
            RowWorth {
                name: table.rows[row].name.clone(),
                cost: cost_column.map(|column| contest.number_in(recipe, row, column)),
                strength: Estimate::of_mean(strengths, chance).unwrap_or_default(),
                ratio,
                when_removed: Estimate::of_mean(rounds.when_removed(row), chance),
                verdict,
                comes_up: *entrant == Entrant::Plays,
                reason,
                against: against.filter(|values| !values.is_empty()).map(|values| mean(&values)).collect(),
            }
        };
        let rows: Vec<RowWorth> = info.entries.iter().enumerate().map(row_worth).collect();
        Ok(Self {
            label: table.schema.label.clone(),
            row_noun: table.schema.row_noun.clone(),
            per: contest.per.map(|column| table.schema.columns[column].label.to_lowercase()),
            counters: counters(&rounds, &rows, &info.opponents),
            rows,
            median,
            seeds,
            plays: rounds.plays(),
            failed: rounds.failed,
            failure: rounds.failure.clone(),
            info,
        })
    }

    /// Returns the largest ratio that a plot of these rows and their earlier selves shows. One giant must not flatten the rest.
    pub fn plotted_ratio(&self, before: Option<&Self>) -> f64 {
        let rows = self.rows.iter().chain(before.into_iter().flat_map(|before| &before.rows));
        rows.map(|row| row.ratio.high()).fold(2.0, f64::max).min(5.0)
    }

    /// Says what a row's `when_removed` is.
    pub fn removal_help(&self) -> String {
        let outcome = &self.info.outcome;
        format!("Without it: the change in {} ({}). {}", outcome.label.to_lowercase(), outcome.unit, outcome.help)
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

        let mut findings = Vec::new();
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
