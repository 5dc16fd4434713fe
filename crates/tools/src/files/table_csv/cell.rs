//! Reads and writes a range in a spreadsheet's cell.

use levelwright_core::{Domain, Param, ParamValue, Problem, Range, Span, Value};

use super::field::normalised;
use crate::files::csv::Line;
use crate::sheet::{DecimalMarks, Reading};

/// A separator comes before any that is its prefix. Spreadsheets autocorrect three dots to `…`.
const RANGE_SEPARATORS: [&str; 7] = ["..=", "...", "..", "…", " to ", " To ", " TO "];
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

pub(super) fn write<'l>(line: &'l mut Line, param: &Param, range: Range) -> &'l mut Line {
    match (range.single(), param.domain.clone()) {
        // A spreadsheet would translate `true` into its own language.
        (Some(value), Domain::Flag) => line.value(if value == Value::Choice(1) { "yes" } else { "no" }),
        (Some(Value::Number(number)), _) => match param.word_for(number) {
            Some(words) => line.text(words),
            None => line.number(number),
        },
        _ => line.text(&param.write_range(range)),
    }
}

pub(super) fn read(param: &Param, text: &str, marks: DecimalMarks) -> Result<Range, Problem> {
    let values: Result<Vec<Value>, Problem> = match param.domain {
        Domain::Flag | Domain::Choice(_) => text.split([',', ';']).map(|name| option(param, name)).collect(),
        Domain::Number { .. } if param.is_word_for_lowest(text) => param.parse(text).map(|value| vec![value]),
        Domain::Number { .. } | Domain::Seed => ends(text).map(|end| number(param, end, text, marks)).collect(),
    };
    let range = param.range_of(&values?)?;
    if param.constant && range.single().is_none() {
        return Err(refusal(param, text, "one value"));
    }
    Ok(range)
}

/// Splits a range into its low and high end. Any other text is returned whole.
pub(super) fn ends(text: &str) -> impl Iterator<Item = &str> {
    // A dash at the start, or in `1e-3`, is a minus sign.
    let at_dash = || {
        let mut splits = text.match_indices(['-', '–', '—']).map(|(at, dash)| (&text[..at], &text[at + dash.len()..]));
        splits.find(|(low, _)| !low.is_empty() && !low.ends_with(['e', 'E']))
    };
    let split = RANGE_SEPARATORS.iter().find_map(|mark| text.split_once(mark)).or_else(at_dash);
    let (low, high) = split.map_or((text, None), |(low, high)| (low, Some(high)));
    std::iter::once(low).chain(high).map(str::trim)
}

fn option(param: &Param, name: &str) -> Result<Value, Problem> {
    let name = match (normalised(name).as_str(), &param.domain) {
        ("y", Domain::Flag) => "yes",
        ("n", Domain::Flag) => "no",
        (typed, domain) => {
            domain.options().iter().map(|option| &**option).find(|option| normalised(option) == typed).unwrap_or(name)
        }
    };
    param.parse(name)
}

/// Reads one `end` of `cell`.
fn number(param: &Param, end: &str, cell: &str, marks: DecimalMarks) -> Result<Value, Problem> {
    // In `60-80%` the percent sign belongs to both ends.
    let is_percentage = param.unit != "%" && cell.contains('%');
    if is_percentage && param.domain.limits() != Range::Span(Span::new(0.0, 1.0)) {
        return Err(refusal(param, cell, &format!("{}, with no percent sign", param.allowed())));
    }
    let number = match marks.read(end.strip_suffix(&param.unit).unwrap_or(end).trim_end(), end != cell) {
        // Dividing by 100 would not always give the same float as parsing `0.333` does.
        Reading::Number(number) if is_percentage => format!("{number}e-2").parse().unwrap_or(f64::NAN),
        Reading::Number(number) => number,
        Reading::Ambiguous => return Err(ambiguous(end)),
        Reading::Missing | Reading::Text => return Err(refusal(param, cell, &param.allowed())),
    };
    param.read(&ParamValue::Number(number))
}

pub(super) fn ambiguous(number: &str) -> Problem {
    Problem::Invalid(format!(
        "`{number}` could be thousands or decimals; leave out a thousands separator, or add a 0 to the decimals"
    ))
}

fn refusal(param: &Param, cell: &str, allowed: &str) -> Problem {
    let advice = match looks_like_date(cell) && !param.constant {
        true => ". If the spreadsheet made a date of `1-2`, type `1..2`",
        false => "",
    };
    Problem::NotAllowed { key: param.key.clone(), found: format!("`{cell}`"), allowed: format!("{allowed}{advice}") }
}

fn looks_like_date(cell: &str) -> bool {
    let parts: Vec<&str> = cell.split(['-', '/', '.', ' ']).filter(|part| !part.is_empty()).collect();
    let has_month = parts.iter().any(|part| MONTHS.iter().any(|month| part.eq_ignore_ascii_case(month)));
    has_month || parts.len() == 3 && !cell.contains("..") && parts.iter().all(|part| part.parse::<u16>().is_ok())
}
