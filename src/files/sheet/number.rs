//! Numbers as spreadsheets write them.

/// The mark before a file's decimals. The other one can only group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decimal {
    Point,
    Comma,
    /// Nothing in the file says.
    Unknown,
}

#[derive(Debug, PartialEq)]
pub(super) enum Reading {
    Number(f64),
    Missing,
    Text,
    /// Such as 1,234, when the file's decimal mark is not known.
    Ambiguous,
}

/// The decimal mark that this cell proves, if it does.
pub(super) fn evidence(cell: &str) -> Option<Decimal> {
    match (read(cell, Decimal::Point), read(cell, Decimal::Comma)) {
        (Reading::Number(_), Reading::Text) => Some(Decimal::Point),
        (Reading::Text, Reading::Number(_)) => Some(Decimal::Comma),
        _ => None,
    }
}

pub(super) fn read(cell: &str, decimal: Decimal) -> Reading {
    // Nearly every cell ends here.
    if let Some(number) = cell.parse().ok().filter(|number: &f64| number.is_finite())
        && (decimal != Decimal::Comma || !cell.contains('.'))
    {
        return Reading::Number(number);
    }
    let cell = cell.trim().trim_end_matches('%').trim_end().to_lowercase().replace('−', "-");
    match cell.as_str() {
        "" | "-" | "na" | "n/a" | "#n/a" | "nan" | "null" | "none" => Reading::Missing,
        "true" | "yes" | "on" => Reading::Number(1.0),
        "false" | "no" | "off" => Reading::Number(0.0),
        _ if decimal == Decimal::Unknown => match (with_marks(&cell, '.', ','), with_marks(&cell, ',', '.')) {
            (Some(one), Some(other)) if one != other && cell.contains(',') => Reading::Ambiguous,
            (one, other) => one.or(other).map_or(Reading::Text, Reading::Number),
        },
        _ if decimal == Decimal::Comma => with_marks(&cell, ',', '.').map_or(Reading::Text, Reading::Number),
        _ => with_marks(&cell, '.', ',').map_or(Reading::Text, Reading::Number),
    }
}

fn with_marks(cell: &str, decimal: char, grouping: char) -> Option<f64> {
    let (whole, decimals) = cell.split_once(decimal).map_or((cell, None), |(whole, decimals)| (whole, Some(decimals)));
    let groups: Vec<&str> = whole.split([grouping, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let first = groups[0].trim_start_matches(['-', '+']);
    let is_grouped_well = groups.len() == 1
        || (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
    let plain = groups.concat() + &decimals.map(|decimals| format!(".{decimals}")).unwrap_or_default();
    plain.parse().ok().filter(|number: &f64| number.is_finite() && is_grouped_well)
}
