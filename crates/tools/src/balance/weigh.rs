//! Plays a contest until its verdicts are in, and works out each row's figures.
//!
//! An outside program's plays are costly, so its contest is played in stretches that double. After each, the rows that
//! are clearly out of line sit the rest out, and the contest ends once no row is too close to call. Every such look at
//! the figures takes its part of the error rate.

use levelwright_core::{Cancel, ContestInfo, Depth, Entrant, Error, Table};
use levelwright_runtime::{Kind, Recipe};

use super::counters::counters;
use super::estimate::{ERROR_RATE, Estimate, mean};
use super::ratios::Ratios;
use super::rounds::{Contest, Rounds, Stretch, find_contest};
use super::{RowWorth, Verdict, Worth, WorthRequest};
use crate::explore::Seeds;

/// A round of an outside program is one play for each player, so fewer than this give no usable interval for a removal.
const MIN_REMOVALS: usize = 10;
/// From this share of a contest's ceiling on, more strength hardly shows.
const NEAR_CEILING: f64 = 0.9;
/// The first stretch of a costly contest is its rounds halved this often.
const HALVINGS: u32 = 3;
/// A rare large result, such as a jackpot, may not have come up in fewer rounds than this. Until then only a verdict of
/// dominant is final, as such a result could not undo that.
const MIN_ROUNDS_FOR_ANY_VERDICT: usize = 200;
/// If no row can be taken away in this many rounds, the game needs all its rows.
const TRIAL_ROUNDS: u32 = 2;

impl Worth {
    pub fn measure(recipe: &Recipe, request: &WorthRequest, cancel: &Cancel) -> Result<Self, Error> {
        weigh(recipe, request, Depth::Full, cancel, None)
    }

    /// Works like [`Self::measure`]. If the plays are costly, `partial` gets the figures so far as they come in.
    pub fn measure_in_parts(
        recipe: &Recipe,
        request: &WorthRequest,
        cancel: &Cancel,
        partial: &mut dyn FnMut(Self),
    ) -> Result<Self, Error> {
        weigh(recipe, request, Depth::Full, cancel, Some(partial))
    }

    /// Measures only the strengths, which is quicker. It finds no counters, and takes no row away.
    pub fn of_strengths(recipe: &Recipe, request: &WorthRequest, cancel: &Cancel) -> Result<Self, Error> {
        weigh(recipe, request, Depth::StrengthOnly, cancel, None)
    }
}

fn weigh(
    recipe: &Recipe,
    request: &WorthRequest,
    mut depth: Depth,
    cancel: &Cancel,
    mut partial: Option<&mut dyn FnMut(Worth)>,
) -> Result<Worth, Error> {
    let info = find_contest(recipe, request.table.as_deref())?;
    let contest = Contest::new(recipe, &info, request.per.as_deref())?;
    let judged: Vec<usize> =
        (0..info.entries.len()).filter(|&row| !matches!(info.entries[row], Entrant::SitsOut(_))).collect();
    if judged.len() < 2 {
        return Err(Error::invalid(format!(
            "`{}` needs two rows or more in play to weigh against each other",
            info.table
        )));
    }
    let (seeds, is_costly) =
        (Seeds { first: request.seed, count: request.rounds.unwrap_or(info.rounds) }, recipe.kind() == Kind::External);
    let halvings = if is_costly && request.rounds.is_none() { HALVINGS } else { 0 };
    let chance = ERROR_RATE / (judged.len() * (halvings as usize + 1)) as f64;
    let mut scales = Scales { recipe, contest, judged, chance, settled: Vec::new(), notes: Vec::new() };

    let mut rounds = contest.begin(recipe, seeds, cancel)?;
    if is_costly && depth == Depth::Full {
        contest.play_on(
            &mut rounds,
            recipe,
            Stretch { up_to: TRIAL_ROUNDS.min(seeds.count), depth, settled: &[] },
            &cancel.unlimited(),
            |_| {},
        )?;
        if rounds.count() > 0 && !rounds.has_removals() {
            depth = Depth::StrengthOnly;
            scales.notes.push("The program fails on a table that lacks a row, so no row was taken away.".to_owned());
        }
    }
    for halving in (0..=halvings).rev() {
        let settled: Vec<usize> = scales.settled.iter().map(|&(row, _)| row).collect();
        let stretch = Stretch { up_to: seeds.count >> halving, depth, settled: &settled };
        let up_to = if rounds.count() > 1 && cancel.is_out_of_budget() { rounds.seeds().count } else { stretch.up_to };
        contest.play_on(&mut rounds, recipe, Stretch { up_to, ..stretch }, cancel, |rounds| {
            if let Some(partial) = partial.as_mut().filter(|_| is_costly && rounds.count() > 1) {
                scales.read(rounds).into_iter().for_each(partial);
            }
        })?;
        let is_last = halving == 0 || rounds.seeds().count < stretch.up_to || cancel.is_out_of_budget();
        scales.refuse_negative(&rounds)?;
        let is_early = rounds.count() < MIN_ROUNDS_FOR_ANY_VERDICT;
        match rounds.validate(cancel).and_then(|()| scales.read(&rounds)) {
            Ok(worth) if !is_last && (is_early || worth.rows.iter().any(is_open)) => scales.settle(&worth, is_early),
            Err(_) if !is_last && rounds.count() > 1 => {}
            result => return result,
        }
        // Taking rows away decides no verdict, so a budget spends no more on that.
        depth = if cancel.left().is_some() { Depth::StrengthOnly } else { depth };
    }
    unreachable!("the last stretch returns")
}

/// Whether more rounds could give the row a verdict.
fn is_open(row: &RowWorth) -> bool {
    row.verdict == Some(Verdict::TooClose) && row.reason.is_none()
}

/// What turns rounds into figures.
struct Scales<'a> {
    recipe: &'a Recipe,
    contest: Contest<'a>,
    /// The rows that get a verdict.
    judged: Vec<usize>,
    /// The chance with which one interval may miss.
    chance: f64,
    /// The rows that play no more, each with the figures that settled it.
    settled: Vec<(usize, RowWorth)>,
    notes: Vec<String>,
}

impl Scales<'_> {
    fn table(&self) -> &Table {
        &self.recipe.tables()[self.contest.table]
    }

    /// Lets the rows that are clearly out of line sit out. Those around the median play on, as the others are held to them.
    fn settle(&mut self, worth: &Worth, is_early: bool) {
        let ranked = worth.ranked();
        let working = ranked.iter().filter(|row| row.verdict != Some(Verdict::NeverMatters)).count();
        for (index, row) in worth.rows.iter().enumerate() {
            let rank = ranked.iter().position(|other| other.name == row.name).unwrap_or_default();
            let is_near_median = (2 * rank + 1).abs_diff(working) <= 2;
            let is_out_of_line = row.verdict == Some(Verdict::Dominant)
                || !is_early && matches!(row.verdict, Some(Verdict::Weak | Verdict::NeverMatters));
            if is_out_of_line && !is_near_median && self.settled.iter().all(|&(settled, _)| settled != index) {
                self.settled.push((index, row.clone()));
                self.notes.push(format!(
                    "The figures of {} are from the first {} rounds, which settled its verdict.",
                    row.name, worth.seeds.count
                ));
            }
        }
    }

    /// Rows are judged by their ratios, which mean nothing below zero. Our own strengths are never clearly that low.
    fn refuse_negative(&self, rounds: &Rounds) -> Result<(), Error> {
        let is_negative = |&row: &usize| {
            Estimate::of_mean(rounds.strengths(row), self.chance).is_some_and(|strength| strength.high() < 0.0)
        };
        let Some(row) = self.judged.iter().copied().filter(|_| self.recipe.kind() == Kind::External).find(is_negative)
        else {
            return Ok(());
        };
        Err(Error::invalid(format!(
            "`{}` is below 0 for the row `{}`, so it cannot say how many times as strong a row is. In the program's description, name a result that is never negative as the table's `strength`",
            self.contest.info.strength.key,
            self.table().rows[row].name
        )))
    }

    fn read(&self, rounds: &Rounds) -> Result<Worth, Error> {
        self.refuse_negative(rounds)?;
        let (info, table) = (self.contest.info, self.table());
        let strengths: Vec<Vec<f64>> = (0..table.rows.len()).map(|row| rounds.strengths(row)).collect();
        let appearing: Vec<usize> = self
            .judged
            .iter()
            .copied()
            .filter(|&row| info.entries[row] == Entrant::Plays && rounds.failure_of(row).is_none())
            .collect();
        if let Some(failure) = rounds.failure_of(self.judged[0]).filter(|_| appearing.is_empty()) {
            return Err(Error::invalid(format!(
                "no row could be weighed. Take `{}`: {failure}",
                table.rows[self.judged[0]].name
            )));
        }
        let nothing_shows = || {
            Error::invalid(format!(
                "no {} does anything that {} rounds could show",
                table.schema.row_noun,
                rounds.count()
            ))
        };
        let pool = if appearing.is_empty() { &self.judged } else { &appearing };
        let Ratios { median, ratios } = Ratios::of(&strengths, pool, self.chance).ok_or_else(nothing_shows)?;

        let row_worth =
            |(row, ratio): (usize, Estimate)| match self.settled.iter().find(|&&(settled, _)| settled == row) {
                Some((_, worth)) => worth.clone(),
                None => self.row_worth(rounds, row, ratio, median),
            };
        let rows: Vec<RowWorth> = ratios.into_iter().enumerate().map(row_worth).collect();
        let whole = rounds.with_opponents(info.opponents.len());
        Ok(Worth {
            label: table.schema.label.clone(),
            row_noun: table.schema.row_noun.clone(),
            per: self.contest.per.map(|column| table.schema.columns[column].label.to_lowercase()),
            counters: if whole.count() > 1 { counters(&whole, &rows, &info.opponents) } else { Vec::new() },
            rows,
            median,
            seeds: rounds.seeds(),
            plays: rounds.plays(),
            failed: rounds.failed,
            failure: rounds.failure.clone(),
            info: ContestInfo { notes: info.notes.iter().chain(&self.notes).cloned().collect(), ..info.clone() },
        })
    }

    fn row_worth(&self, rounds: &Rounds, row: usize, mut ratio: Estimate, median: f64) -> RowWorth {
        let (contest, table, strengths) = (self.contest, self.table(), rounds.strengths(row));
        let number_in = |column| contest.number_in(self.recipe, row, column);
        let divisor = contest.per.map_or(1.0, number_in);
        if rounds.are_win_rates() {
            // A row that won every round, or none, shows no spread. Its true rate may still be this far off.
            ratio.margin = ratio.margin.max(-libm::log(self.chance) / (rounds.count() as f64 * median * divisor));
        }
        let ceiling = contest.info.ceiling.or(rounds.are_win_rates().then_some(1.0));
        let is_at_ceiling = ceiling.is_some_and(|ceiling| mean(&strengths) * divisor >= NEAR_CEILING * ceiling);
        let failure = rounds.failure_of(row);
        let (verdict, reason) = match &contest.info.entries[row] {
            _ if failure.is_some() => (None, failure.clone()),
            Entrant::Plays if is_at_ceiling && Verdict::of(ratio) != Verdict::Dominant => {
                let feat = if rounds.are_win_rates() { "wins" } else { "gets through" };
                (
                    Some(Verdict::TooClose),
                    Some(format!("it nearly always {feat}, and so may be far stronger than it looks")),
                )
            }
            Entrant::Plays => (Some(Verdict::of(ratio)), None),
            Entrant::NeverAppears(reason) => (Some(Verdict::NeverMatters), Some(reason.clone())),
            Entrant::SitsOut(reason) => (None, Some(reason.clone())),
        };
        let against = (0..contest.info.opponents.len()).map(|opponent| rounds.against(row, opponent));
        RowWorth {
            name: table.rows[row].name.clone(),
            cost: contest.per.or_else(|| table.schema.column(contest.info.cost_column?).ok()).map(number_in),
            strength: Estimate::of_mean(strengths, self.chance).unwrap_or_default(),
            ratio,
            when_removed: Estimate::of_mean(rounds.when_removed(row), self.chance)
                .filter(|_| self.recipe.program().is_none() || rounds.when_removed(row).count() >= MIN_REMOVALS),
            verdict,
            comes_up: contest.info.entries[row] == Entrant::Plays && failure.is_none(),
            has_failed: failure.is_some(),
            reason,
            against: against.filter(|values| !values.is_empty()).map(|values| mean(&values)).collect(),
        }
    }
}
