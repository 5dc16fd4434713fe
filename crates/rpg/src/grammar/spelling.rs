//! The checker's warnings about strings that are probably misspelt, in the grammar or in a record. Such a string is
//! no error: it only matches nothing, so the content that it stands for never appears.

use std::collections::{BTreeMap, BTreeSet};

use levelwright_core::Hint;
use serde_json::Value as Json;

use super::bind::{Cell, Column};
use super::syntax::{ExprKind, Finding};
use super::{Grammar, Records, field, name_of};

/// A field with more different strings than this holds names or notes, and no vocabulary.
const LARGEST_VOCABULARY: usize = 200;
/// A string in a record may be a typo for one that is at least this many times as common.
const COMMONER: usize = 3;

/// A string in a record that is probably a typo for another.
pub struct Misspelling {
    /// The first rule that draws from the record's table.
    pub rule: usize,
    pub value: String,
    pub message: String,
}

impl Grammar {
    /// Warns of the strings in the grammar that match nothing. `others` are strings that the game itself may give.
    pub fn unmatched_strings(&self, others: &[&str]) -> Vec<Finding> {
        let mut found = self.unmatched_filters();
        let of_records = self.tables.iter().flat_map(|table| &table.rows).flat_map(strings_in).map(|(_, value)| value);
        let known: BTreeSet<&str> = of_records.chain(self.terminals()).chain(others.iter().copied()).collect();
        for expression in self.rules().iter().flat_map(|rule| rule.expressions()) {
            expression.visit(&mut |expr| {
                if let ExprKind::Text(text) = &expr.kind
                    && !known.iter().any(|other| other.eq_ignore_ascii_case(text))
                    && let Some(meant) = nearest(text, known.iter().copied())
                {
                    found.push(Finding::warning(
                        expr.at,
                        format!("no rule or record has \"{text}\"; did you mean `{meant}`?"),
                    ));
                }
            });
        }
        found
    }

    /// Warns of each string in a filtering rule that no record has in that field.
    fn unmatched_filters(&self) -> Vec<Finding> {
        let mut filters: BTreeMap<usize, (BTreeSet<usize>, Vec<&Records>)> = BTreeMap::new();
        for (rule, binding) in self.bindings.iter().enumerate() {
            for column in binding.columns.iter().flatten() {
                if let Column::Field { rule: filter, cells, .. } = column {
                    let (matched, tables) = filters.entry(*filter).or_default();
                    matched.extend(
                        cells.iter().flat_map(|cell| if let Cell::Matches(all) = cell { &all[..] } else { &[] }),
                    );
                    tables.extend(self.records_of(rule));
                }
            }
        }
        let mut found = Vec::new();
        for (filter, (matched, tables)) in filters {
            let name = self.name_of(filter);
            let values =
                tables.iter().flat_map(|table| &table.rows).filter_map(|row| field(row, name)).flat_map(texts_of);
            let values: BTreeSet<&str> = values.collect();
            let unmatched =
                self.rules()[filter].alternatives.iter().enumerate().filter(|(index, _)| !matched.contains(index));
            found.extend(unmatched.flat_map(|(_, alternative)| alternative.texts()).map(|(at, text)| {
                let hint = Hint::new(text, values.iter().copied());
                Finding::warning(at, format!("no record has \"{text}\" as its `{name}`, so this never matches{hint}"))
            }));
        }
        found
    }

    /// Finds the rare strings in the tables that are close to a common one, a string of the grammar or a record's name.
    pub fn misspelt_records(&self) -> Vec<Misspelling> {
        let terminals: BTreeSet<&str> = self.terminals().collect();
        let is_known = |value: &str| {
            terminals.iter().any(|known| known.eq_ignore_ascii_case(value))
                || self.tables.iter().any(|table| table.find(value).is_some())
        };
        let mut found = Vec::new();
        for (index, table) in self.tables.iter().enumerate() {
            let Some(rule) = self.bindings.iter().position(|binding| binding.table == Some(index)) else { continue };
            for (key, uses) in vocabularies(table) {
                let filter = (0..self.rules().len()).filter(|&rule| self.name_of(rule).eq_ignore_ascii_case(key));
                let asked_for =
                    filter.flat_map(|rule| &self.rules()[rule].alternatives).filter_map(|one| one.terminal());
                for (&value, owners) in uses.iter().filter(|(value, _)| !is_known(value)) {
                    let commoner = uses
                        .iter()
                        .filter(|(other, others)| others.len() >= COMMONER * owners.len() || is_known(other));
                    let meant = nearest(value, commoner.map(|(&other, _)| other).chain(asked_for.clone()));
                    found.extend(meant.filter(|_| owners.len() < COMMONER).map(|meant| Misspelling {
                        rule,
                        value: value.to_owned(),
                        message: format!("{} has \"{value}\" in its `{key}`; did you mean `{meant}`?", owners[0]),
                    }));
                }
            }
        }
        found
    }

    fn terminals(&self) -> impl Iterator<Item = &str> {
        self.rules().iter().flat_map(|rule| &rule.alternatives).flat_map(|one| one.texts()).map(|(_, text)| text)
    }
}

/// Maps each field except the name to its strings, and each string to the records that have it.
fn vocabularies(table: &Records) -> BTreeMap<&str, BTreeMap<&str, Vec<String>>> {
    let mut fields: BTreeMap<&str, BTreeMap<&str, Vec<String>>> = BTreeMap::new();
    for (number, row) in (1..).zip(&table.rows) {
        let owner = || name_of(row).map_or_else(|| format!("record {number}"), |name| format!("`{name}`"));
        // A type chart has its strings as keys.
        let keys = row.as_object().into_iter().flatten().flat_map(|(key, value)| {
            let inner = value.as_object().filter(|inner| inner.keys().any(|name| table.find(name).is_some()));
            inner.into_iter().flatten().map(move |(name, _)| (key.as_str(), name.as_str()))
        });
        for (key, value) in strings_in(row).filter(|(key, _)| !key.eq_ignore_ascii_case("name")).chain(keys) {
            let uses = fields.entry(key).or_default();
            if uses.len() <= LARGEST_VOCABULARY {
                uses.entry(value).or_default().push(owner());
            }
        }
    }
    fields.retain(|_, uses| uses.len() <= LARGEST_VOCABULARY);
    fields
}

fn strings_in(record: &Json) -> impl Iterator<Item = (&str, &str)> {
    record
        .as_object()
        .into_iter()
        .flatten()
        .flat_map(|(key, value)| texts_of(value).map(move |text| (key.as_str(), text)))
}

fn texts_of(value: &Json) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Json::as_str)
}

/// Finds the string that is a letter or two away from `text`. Strings that differ only in their digits are not typos.
fn nearest<'a>(text: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |text: &str| text.to_lowercase().replace(|letter: char| letter.is_ascii_digit(), "");
    let (own, allowed) = (letters(text), if text.len() > 5 { 2 } else { 1 });
    let near = known.filter(|other| other.len().abs_diff(text.len()) <= allowed);
    let scored = near.map(|other| (strsim::damerau_levenshtein(&own, &letters(other)), other));
    scored.min().filter(|(distance, _)| (1..=allowed).contains(distance)).map(|(_, other)| other)
}
