//! The type chart, as a table with a row for each defending type.

use levelwright_core::{OwnFields, Problem, Row, Span, TextColumn, TextKind};
use serde_json::{Map, Value as Json};

use super::{Layout, Record, RowValues, own_fields, words};
use crate::grammar::{field, whole};

/// The field of a record that maps an attacking type to a code from 0 to 3.
pub(crate) const CODES: &str = "damageTaken";
/// The field of a record that maps an attacking type to a multiplier, which overrules its code.
pub(crate) const MULTIPLIERS: &str = "damageMultiplier";
/// A multiplier is 0, or lies within these limits.
pub(crate) const MULTIPLIER_LIMITS: Span = Span::new(0.01, 100.0);
const COLUMN: &str = "multipliers";

pub(crate) fn multiplier_of_code(code: i64) -> Option<f64> {
    [1.0, 2.0, 0.5, 0.0].get(usize::try_from(code).ok()?).copied()
}

/// Any multiplier above 1 counts as a weakness for a grammar, and any below 1 as a resistance.
fn code_of(multiplier: f64) -> i64 {
    match multiplier {
        0.0 => 3,
        ..1.0 => 2,
        1.0 => 0,
        _ => 1,
    }
}

pub(super) fn layout() -> Layout {
    let help = r#"What a hit of each attacking type on this type is multiplied by, such as `"Tide": 1.5, "Storm": 0`. A type that is left out deals normal damage."#;
    Layout {
        label: "Type chart",
        help: "Each row is a defending type. In a spreadsheet, each attacking type has a column.",
        columns: Vec::new(),
        texts: vec![
            TextColumn { holds: TextKind::OwnFields { required: &[] }, ..words(COLUMN, "Damage taken", help) },
            own_fields(TextKind::Words),
        ],
    }
}

pub(super) fn write(row: &Row, record: &mut Record) -> Result<(), Problem> {
    let (mut codes, mut multipliers) = (Map::new(), Map::new());
    for (attacker, json) in OwnFields::parse(COLUMN, &row.texts[0])?.0 {
        let Some(multiplier) = json.as_f64().filter(|&number| number == 0.0 || MULTIPLIER_LIMITS.contains(number))
        else {
            let allowed = format!("0, or a number from {} to {}", MULTIPLIER_LIMITS.low, MULTIPLIER_LIMITS.high);
            return Err(Problem::NotAllowed { key: attacker, found: json.to_string(), allowed });
        };
        if multiplier_of_code(code_of(multiplier)) != Some(multiplier) {
            multipliers.insert(attacker.clone(), json);
        }
        codes.insert(attacker, code_of(multiplier).into());
    }
    record.add(CODES, codes);
    if !multipliers.is_empty() {
        record.add(MULTIPLIERS, multipliers);
    }
    Ok(())
}

pub(super) fn read(record: &mut Record) -> Result<RowValues, Problem> {
    let [codes, given] = [CODES, MULTIPLIERS].map(|key| record.take_with(key, |json| json.as_object().cloned()));
    if codes.is_none() && given.is_none() {
        return Err(Problem::Invalid(format!("there is no map `{CODES}`")));
    }
    let (mut multipliers, given) = (OwnFields::default(), given.unwrap_or_default());
    let is_overruled = |attacker: &str| given.keys().any(|other| other.eq_ignore_ascii_case(attacker));
    for (attacker, code) in codes.into_iter().flatten().filter(|(attacker, _)| !is_overruled(attacker)) {
        let unknown = || Problem::Invalid(format!("`{attacker}` has the code {code}, where the codes are 0 to 3"));
        let multiplier = Json::from(whole(&code).and_then(multiplier_of_code).ok_or_else(unknown)?);
        multipliers.0.insert(attacker, whole(&multiplier).map_or(multiplier, Json::from));
    }
    multipliers.0.extend(given);
    Ok(RowValues { cells: Vec::new(), texts: vec![multipliers.to_string()] })
}

/// Returns whether a row works out this field afresh, which it does for a record that gives multipliers.
pub(super) fn is_restated(record: &Json, key: &str) -> bool {
    [CODES, MULTIPLIERS].iter().any(|known| known.eq_ignore_ascii_case(key))
        && field(record, MULTIPLIERS).is_some_and(Json::is_object)
}

/// Calls `rename` with each attacking type that a row has a multiplier for.
pub(crate) fn rename_attackers(row: &mut Row, mut rename: impl FnMut(&mut String)) {
    let Ok(before) = OwnFields::parse(COLUMN, &row.texts[0]) else { return };
    let after = before.0.clone().into_iter().map(|(mut attacker, multiplier)| {
        rename(&mut attacker);
        (attacker, multiplier)
    });
    let after = OwnFields(after.collect());
    if after != before {
        row.texts[0] = after.to_string();
    }
}
