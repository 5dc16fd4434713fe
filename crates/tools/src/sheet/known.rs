//! Loads sheets whose headings the caller knows beforehand.
//!
//! A few rows of words and ranges are too little to sniff, so the headings determine the separator and the header.

use std::cmp::Reverse;

use levelwright_core::Error;

use super::file::Page;
use super::number::{self, Decimal, Reading};
use super::{Sheet, SheetOptions, filled, refuse_binary, top_rows};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header is sought only in this many rows and columns, so that a long table costs no more than a short one.
const SEARCHED_ROWS: usize = 50;
const SEARCHED_COLUMNS: usize = 100;

impl Sheet {
    /// Reads a sheet whose header is the first row with the most known headings. Returns `None` if no row has any.
    pub(super) fn headed_by(
        page: Page,
        options: &SheetOptions,
        is_known: impl Fn(&str) -> bool,
    ) -> Result<Option<Self>, Error> {
        let text = &page.text;
        if text.trim().is_empty() {
            return Err(Error::invalid("the file is empty"));
        }
        refuse_binary(text)?;
        let mut candidates = Vec::new();
        for delimiter in DELIMITERS.into_iter().filter(|&mark| mark == b',' || page.worksheet.is_none()) {
            for (index, row) in top_rows(text, delimiter).iter().take(SEARCHED_ROWS).enumerate() {
                let known = row.iter().take(SEARCHED_COLUMNS).filter(|cell| is_known(cell)).count();
                // A title may be a known word too, so a tie goes to the row with more filled cells.
                candidates.extend((known > 0).then(|| (Reverse((known, filled(row))), index, delimiter)));
            }
        }
        let best = candidates.into_iter().min_by_key(|&(fit, index, _)| (fit, index));
        Ok(best.map(|(_, index, delimiter)| {
            let top = top_rows(&page.text, delimiter);
            Self::new(page, delimiter, top, index, options)
        }))
    }
}

/// The decimal marks that a sheet's numbers prove, for a sheet too short to judge column by column.
///
/// A sheet can have both marks: a spreadsheet rewrites numbers in its own style, but not those inside a range.
#[derive(Clone, Copy)]
pub(crate) struct DecimalMarks {
    delimiter: u8,
    has_point: bool,
    has_comma: bool,
}

impl DecimalMarks {
    pub fn new(sheet: &Sheet) -> Self {
        Self { delimiter: sheet.delimiter, has_point: sheet.worksheet.is_some(), has_comma: false }
    }

    /// Cells that were copied from a spreadsheet are separated by tabs.
    pub fn of_clipboard() -> Self {
        Self { delimiter: b'\t', has_point: false, has_comma: false }
    }

    pub fn learn(&mut self, number: &str) {
        let mark = number::evidence(number);
        self.has_point |= mark == Some(Decimal::Point);
        self.has_comma |= mark == Some(Decimal::Comma);
    }

    /// Reads a number with either mark. The rest of the sheet only decides ambiguous numbers such as `1,234`.
    pub fn read(self, number: &str, is_in_range: bool) -> Reading {
        let decimal = match (self.has_point, self.has_comma, self.delimiter) {
            (true, false, b';') | (false, false, b',') => Decimal::LikelyPoint,
            (true, false, _) => Decimal::Point,
            (false, true, _) if !(is_in_range && number.contains('.')) => Decimal::Comma,
            _ => Decimal::Unknown,
        };
        match number::read(number, Decimal::Unknown) {
            // Words such as `yes` are not taken for 1.
            _ if !number.contains(|letter: char| letter.is_ascii_digit()) => Reading::Text,
            Reading::Ambiguous => number::read(number, decimal),
            reading => reading,
        }
    }
}
