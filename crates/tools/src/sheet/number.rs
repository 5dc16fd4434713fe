//! Parses numbers as spreadsheets write them.

/// The mark before a column's decimals. The other one can only group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decimal {
    Point,
    Comma,
    /// The mark seems to be a point, but there is too little evidence to read 1,234 as thousands.
    LikelyPoint,
    /// Nothing in the file shows which mark it uses.
    Unknown,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Reading {
    Number(f64),
    Missing,
    Text,
    /// The cell is a number such as 1,234, and the decimal mark is not known.
    Ambiguous,
}

/// Returns the decimal mark that this cell proves, if it proves one.
pub(super) fn evidence(cell: &str) -> Option<Decimal> {
    match (read(cell, Decimal::Point), read(cell, Decimal::Comma)) {
        (Reading::Number(_), Reading::Text) => Some(Decimal::Point),
        (Reading::Text, Reading::Number(_)) => Some(Decimal::Comma),
        _ => None,
    }
}

/// Returns each column's mark: the one that its own cells prove, or else the one that the other columns agree on.
pub(super) fn marks(rows: &[csv::StringRecord], columns: usize, delimiter: u8) -> Vec<Decimal> {
    let proven = |column: usize| {
        let marks: Vec<Decimal> = rows.iter().filter_map(|row| evidence(row.get(column)?)).collect();
        let commas = marks.iter().filter(|&&mark| mark == Decimal::Comma).count();
        (!marks.is_empty()).then_some(if 2 * commas > marks.len() { Decimal::Comma } else { Decimal::Point })
    };
    let proven: Vec<Option<Decimal>> = (0..columns).map(proven).collect();
    let count = |mark| proven.iter().filter(|&&known| known == Some(mark)).count();
    // A single column with points is weak evidence, since it may hold version numbers.
    let fallback = match (count(Decimal::Point), count(Decimal::Comma)) {
        (0, 0) if delimiter == b',' => Decimal::LikelyPoint,
        (1, 0) => Decimal::LikelyPoint,
        (2.., 0) => Decimal::Point,
        (0, 1..) => Decimal::Comma,
        _ => Decimal::Unknown,
    };
    proven.into_iter().map(|mark| mark.unwrap_or(fallback)).collect()
}

pub(super) fn is_number(cell: &str) -> bool {
    matches!(read(cell, Decimal::Unknown), Reading::Number(_) | Reading::Ambiguous)
}

pub(super) fn read(cell: &str, decimal: Decimal) -> Reading {
    // This fast path handles nearly every cell.
    if let Some(number) = cell.parse().ok().filter(|number: &f64| number.is_finite())
        && (matches!(decimal, Decimal::Point | Decimal::LikelyPoint) || !cell.contains('.'))
    {
        return Reading::Number(number);
    }
    let cell = cell.trim().trim_end_matches('%').trim_end().to_lowercase().replace('−', "-");
    match cell.as_str() {
        "" | "-" | "na" | "n/a" | "#n/a" | "nan" | "null" | "none" => Reading::Missing,
        "true" | "yes" | "on" => Reading::Number(1.0),
        "false" | "no" | "off" => Reading::Number(0.0),
        _ if matches!(decimal, Decimal::Unknown | Decimal::LikelyPoint) => {
            match (with_marks(&cell, '.', ','), with_marks(&cell, ',', '.')) {
                (Some(one), Some(other)) if one != other && (cell.contains(',') || decimal == Decimal::Unknown) => {
                    Reading::Ambiguous
                }
                (one, other) => one.or(other).map_or(Reading::Text, Reading::Number),
            }
        }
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
