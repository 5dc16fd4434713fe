//! What the game reads from a grammar's tables: the type chart and the moves.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::Move;
use super::grammar::{Grammar, Row, field, name_of, whole};
use crate::record_tables::{CODES, MULTIPLIER_LIMITS, MULTIPLIERS, multiplier_of_code};

pub struct GameData {
    /// The names of the types, in the order of the chart.
    pub elements: Vec<String>,
    /// The damage factors, indexed by the defending type and then by the attacking type.
    factors: Vec<Vec<f64>>,
    /// Each table's records as moves, or as the reasons why they are not. A table of other things has an empty list.
    records: Vec<Vec<Result<Move, String>>>,
}

impl GameData {
    pub(super) fn of(grammar: &Grammar) -> Self {
        let chart = grammar.tables.iter().find(|table| table.has_field(CODES));
        let chart = chart.or_else(|| grammar.tables.iter().find(|table| table.has_field(MULTIPLIERS)));
        let rows: Vec<(&str, &Json)> = chart
            .iter()
            .flat_map(|table| &table.rows)
            .filter_map(|row| Some((name_of(row)?, row)))
            .take(Self::MAX_ELEMENTS)
            .collect();
        let factors_of = |row: &Json| {
            let entry = |key: &str, attacker: &str| field(field(row, key)?, attacker);
            let factor = |&(attacker, _): &(&str, _)| match entry(MULTIPLIERS, attacker).and_then(Json::as_f64) {
                Some(..=0.0) => 0.0,
                Some(multiplier) => MULTIPLIER_LIMITS.clamp(multiplier),
                None => entry(CODES, attacker).and_then(whole).and_then(multiplier_of_code).unwrap_or(1.0),
            };
            rows.iter().map(factor).collect()
        };
        let records = grammar.tables.iter().map(|table| {
            let rows = table.rows.iter().filter(|_| table.has_field(Move::CATEGORY_FIELD));
            rows.map(|row| Move::of_record(row).map_err(|problem| problem.to_string())).collect()
        });
        Self {
            elements: rows.iter().map(|(name, _)| (*name).to_owned()).collect(),
            factors: rows.iter().map(|(_, row)| factors_of(row)).collect(),
            records: records.collect(),
        }
    }

    /// The number of types is limited because the chart grows with its square.
    const MAX_ELEMENTS: usize = 200;

    pub fn find_element(&self, name: &str) -> Option<usize> {
        self.elements.iter().position(|element| element.eq_ignore_ascii_case(name))
    }

    /// Returns the damage factors against these types that are not 1. A type that the chart lacks is neutral.
    pub(super) fn damage_taken(&self, types: &[String]) -> BTreeMap<String, f64> {
        let rows: Vec<usize> = types.iter().filter_map(|name| self.find_element(name)).collect();
        let factor = |attacker: usize| rows.iter().map(|&row| self.factors[row][attacker]).product::<f64>();
        let all = self.elements.iter().enumerate().map(|(attacker, name)| (name, factor(attacker)));
        all.filter(|(_, factor)| *factor != 1.0).map(|(name, factor)| (name.clone(), factor)).collect()
    }

    pub fn moves(&self) -> impl Iterator<Item = &Move> + Clone {
        self.records.iter().flatten().flatten()
    }

    pub fn find_move(&self, name: &str) -> Option<&Move> {
        self.moves().find(|known| known.name.eq_ignore_ascii_case(name))
    }

    /// Returns the move that a record describes, or the reason why the record is not a move.
    pub(super) fn move_at(&self, row: Row) -> Result<&Move, &str> {
        let record = self.records[row.table].get(row.index).ok_or("the field `category` is missing")?;
        record.as_ref().map_err(String::as_str)
    }
}
