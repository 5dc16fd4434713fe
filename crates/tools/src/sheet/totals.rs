//! Finds the rows of sums and means below a sheet's data, which would pass for data.

use levelwright_core::Error;

use super::number::{self, Reading};
use super::{Row, Sheet};

const SUMS: [&str; 6] = ["total", "totals", "grand", "subtotal", "subtotals", "sum"];
const MEANS: [&str; 4] = ["average", "averages", "avg", "mean"];

#[derive(Clone, Copy, Default)]
struct Sum {
    total: f64,
    count: usize,
}

/// What the data rows so far have in one column.
#[derive(Clone, Copy, Default)]
struct Tally {
    whole: Sum,
    /// The sum since the last row of totals that more data followed.
    section: Sum,
    has_gap: bool,
}

impl Row<'_> {
    fn label(&self) -> &str {
        self.record.iter().map(str::trim).find(|cell| !cell.is_empty()).unwrap_or_default()
    }

    fn is_labelled(&self, labels: &[&str]) -> bool {
        let first_word = self.label().split([' ', ':']).next().unwrap_or_default();
        labels.iter().any(|known| first_word.eq_ignore_ascii_case(known))
    }

    fn figure(&self, column: usize) -> Option<f64> {
        let Reading::Number(number) = number::read(self.text(column), self.sheet.decimals[column]) else { return None };
        self.text(column).contains(|letter: char| letter.is_ascii_digit()).then_some(number)
    }

    /// A thing can be called "Total", so the row must also add up, or lack a cell that every row above has.
    fn sums_up(&self, above: &[Tally]) -> bool {
        let is_mean = self.is_labelled(&MEANS);
        // A name such as "Mean Dog" or "Grand Wizard" only starts like a label, and is data.
        let is_bare = !self.label().contains(' ') || self.label().to_lowercase().contains("total");
        let gives_away = |(column, tally): (usize, &Tally)| match self.figure(column) {
            Some(figure) if tally.whole.count > 1 && figure != 0.0 => {
                let decimals = figure.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
                let rounding = if decimals == 0 { 0.0 } else { 0.501 * libm::exp10(-(decimals as f64)) };
                let matches = |Sum { total, count }: Sum| {
                    let expected = if is_mean { total / count as f64 } else { total };
                    (figure - expected).abs() <= rounding.max(1e-3 * expected.abs())
                };
                // A mean that is whole is as likely a value that every row has.
                (is_bare || self.label().contains('('))
                    && (matches(tally.whole) || matches(tally.section))
                    && !(is_mean && decimals == 0)
            }
            _ => is_bare && self.text(column).is_empty() && !tally.has_gap,
        };
        (is_mean || self.is_labelled(&SUMS)) && above.iter().enumerate().any(gives_away)
    }
}

impl Sheet {
    /// `names` are known to be data, whatever they look like.
    pub(super) fn without_totals(mut self, names: &[&str]) -> Result<Self, Error> {
        let (mut has_label, mut means, mut last_data) = (false, 0, 0);
        // A faulty row is left to the reader, which may have a better message for it or for an earlier one.
        let _ = self.for_each_row(|row| {
            let is_labelled = row.is_labelled(&SUMS) || row.is_labelled(&MEANS);
            has_label |= is_labelled;
            means += usize::from(row.is_labelled(&MEANS) && !row.label().contains(' '));
            last_data = if is_labelled { last_data } else { row.start() };
            Ok(())
        });
        if !has_label {
            return Ok(self);
        }
        let (mut tallies, mut starts, mut lines, mut is_first) =
            (vec![Tally::default(); self.keys.len()], Vec::new(), Vec::new(), true);
        let (mut is_after_total, mut doubted) = (false, None);
        self.for_each_row(|row| {
            // A player or a bot can be called "average", so a row of means must be the only one, and below the data.
            let is_data = row.is_labelled(&MEANS) && (means > 1 || row.start() < last_data)
                || names.iter().any(|name| name.eq_ignore_ascii_case(row.label()));
            if !std::mem::take(&mut is_first) && !is_data && row.sums_up(&tallies) {
                is_after_total = true;
                starts.push(row.start());
                lines.extend((lines.len() < 10).then(|| row.line().to_string()));
                return Ok(());
            }
            for (column, tally) in tallies.iter_mut().enumerate() {
                let figure = row.figure(column);
                tally.section = if is_after_total { Sum::default() } else { tally.section };
                for sum in [&mut tally.whole, &mut tally.section] {
                    *sum = Sum {
                        total: sum.total + figure.unwrap_or(0.0),
                        count: sum.count + usize::from(figure.is_some()),
                    };
                }
                tally.has_gap |= row.text(column).is_empty();
            }
            is_after_total = false;
            if row.is_labelled(&SUMS[..1]) && doubted.is_none() {
                doubted = Some(format!(
                    "row {} is called `{}` and does not add up, so it was read as data",
                    row.line(),
                    row.label()
                ));
            }
            Ok(())
        })?;
        self.notes.extend(doubted);
        match &lines[..] {
            [] => {}
            [only] => self.notes.push(format!("row {only} holds totals, and was left out")),
            _ => self.notes.push(format!("{} rows hold totals, and were left out: {}", starts.len(), lines.join(", "))),
        }
        self.head.retain(|record| record.position().is_none_or(|at| !starts.contains(&(at.byte() as usize))));
        Ok(Self { total_starts: starts, ..self })
    }
}
