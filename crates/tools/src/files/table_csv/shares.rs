//! Gathers columns such as `Armor` and `Magic Resist` into the one text column that lists a share for each name.

use levelwright_core::{Problem, TableSchema, TextKind};

use super::cell::ambiguous;
use super::field::normalised;
use crate::sheet::{DecimalMarks, Reading};

/// A spreadsheet's column that holds the share of one name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ShareColumn {
    /// An index into the schema's texts.
    pub text: usize,
    pub name: String,
}

impl ShareColumn {
    /// Reads a heading such as `Magic Resist`, `resist_fire` or `Armor (%)`.
    pub fn headed(schema: &TableSchema, heading: &str) -> Option<Self> {
        let heading = heading.to_lowercase();
        let words: Vec<&str> =
            heading.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        schema.texts.iter().enumerate().find_map(|(text, column)| {
            let TextKind::Shares { nouns, headings } = column.holds else { return None };
            let name = match words[..] {
                [only] => headings.iter().find(|[known, _]| *known == only).map(|[_, name]| (*name).to_owned()),
                [ref name @ .., last] if nouns.contains(&last) => Some(name.join(" ")),
                [first, "to", ref name @ ..] | [first, ref name @ ..] if nouns.contains(&first) => Some(name.join(" ")),
                _ => None,
            };
            let joined = || nouns.iter().take(2).find_map(|noun| words.first()?.strip_suffix(noun)).map(str::to_owned);
            let name = name.or_else(joined).filter(|name| name.starts_with(char::is_alphabetic))?;
            Some(Self { text, name })
        })
    }

    /// Returns the entry that a cell adds to the list, or `None` for a share of zero.
    pub fn entry(&self, cell: &str, heading: &str, marks: DecimalMarks) -> Result<Option<String>, Problem> {
        let is_percentage = cell.contains('%') || heading.contains('%');
        let refuse = |allowed: &str| Problem::NotAllowed {
            key: self.name.clone(),
            found: format!("`{cell}`"),
            allowed: allowed.to_owned(),
        };
        let percent = match marks.read(cell, false) {
            Reading::Number(number) if is_percentage => number,
            Reading::Number(number) if number.abs() > 1.0 => {
                return Err(refuse(
                    "a share, written as `30%` or `0.3`. If the column holds percentages, add `%` to its heading",
                ));
            }
            // Multiplying by 100 would not always give the same float as parsing `33.3` does.
            Reading::Number(number) => format!("{number}e2").parse().unwrap_or(f64::NAN),
            Reading::Ambiguous => return Err(ambiguous(cell)),
            Reading::Missing => 0.0,
            Reading::Text if normalised(cell) == "none" => 0.0,
            Reading::Text => return Err(refuse("a share, written as `30%` or `0.3`")),
        };
        if percent > 100.0 {
            return Err(refuse("a share of at most 100%"));
        }
        Ok((percent != 0.0).then(|| format!("{} {percent}%", self.name)))
    }
}
