//! A declared parameter: what it allows, how it is drawn, and how it is read and written.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Key, ParamValue, Problem, Range, Settings, Span, Stream, Subset, Value, find_name};

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub key: String,
    pub label: String,
    pub help: String,
    pub unit: String,
    pub domain: Domain,
    pub default: Range,
    /// Whether the parameter is a fact about the game, which tools change only when asked.
    pub is_game_constant: bool,
    /// Whether the parameter is a game constant that is shown as one value, and cannot be a range in a table.
    pub constant: bool,
    /// The values that tools keep to unless the designer frees the parameter, if they are fewer than its limits.
    pub tools_within: Option<Span>,
    /// Whether the parameter, while it is unused, takes the value that the other parameters imply.
    pub is_computed: bool,
    /// The other headings under which spreadsheets commonly have this column.
    pub aliases: &'static [&'static str],
    /// The words that are shown and typed for the lowest allowed number, if it has a meaning of its own.
    pub lowest_means: Option<&'static str>,
    /// The options that [`Table::distinguish`](super::Table::distinguish) gives to new rows, in order of preference.
    pub suggestions: &'static [Suggestion],
    /// An index into [`KindInfo::layers`](super::KindInfo::layers).
    pub layer: usize,
    /// A heading that the parameter shares with its neighbours, such as "Step 2".
    pub group: Option<String>,
    /// While this condition does not hold, the parameter is still drawn but has no effect.
    pub used_when: Option<Condition>,
    /// The table cell that holds the range of a parameter that repeats per table row.
    pub cell: Option<Cell>,
    pub(super) stream: Key,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    Number {
        whole: bool,
        /// No value outside these limits is ever accepted.
        limits: Span,
        /// The range that a slider covers. Values beyond it can be typed.
        track: Span,
    },
    /// The 32-bit seed of a layer.
    Seed,
    Flag,
    Choice(Arc<[Cow<'static, str>]>),
}

/// An option of a choice that tells a row from the others, such as an icon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suggestion {
    pub option: u8,
    /// The option suits a row whose name holds one of these words.
    pub words: &'static [&'static str],
    /// It also suits a row that departs from the default in this column. Such an option goes to other rows last.
    pub column: Option<&'static str>,
}

/// A condition that holds while the parameter at index `on` has a value in `range`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition {
    pub on: usize,
    pub range: Range,
}

/// The position of a cell among a recipe's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub table: usize,
    pub row: usize,
    pub column: usize,
}

impl Domain {
    /// Every value that is allowed.
    pub fn limits(&self) -> Range {
        match *self {
            Self::Number { limits, .. } => Range::Span(limits),
            Self::Seed => Range::between(0.0, u32::MAX.into()),
            Self::Flag | Self::Choice(_) => Range::Among(Subset::all(self.options().len())),
        }
    }

    pub fn is_whole(&self) -> bool {
        !matches!(self, Self::Number { whole: false, .. })
    }

    /// The names to choose from. A number has none.
    pub fn options(&self) -> &[Cow<'static, str>] {
        match self {
            Self::Flag => &[Cow::Borrowed("off"), Cow::Borrowed("on")],
            Self::Choice(options) => options,
            Self::Number { .. } | Self::Seed => &[],
        }
    }
}

/// Drawn numbers have four decimals, so that files stay readable.
const STEPS_PER_UNIT: f64 = 10_000.0;

impl Param {
    /// Draws from this parameter's own branch of `stream`.
    #[inline(always)]
    pub fn draw(&self, range: Range, stream: Stream) -> Value {
        let mut stream = stream.branch(self.stream);
        match range {
            Range::Span(span) if span.low == span.high => Value::Number(span.low),
            Range::Span(span) if self.domain.is_whole() => {
                Value::Number(span.low + stream.below(span.width() as i64 as u64 + 1) as i64 as f64)
            }
            Range::Span(span) => {
                let steps = ((span.low + stream.unit() * span.width()) * STEPS_PER_UNIT) as i64;
                Value::Number(span.clamp(steps as f64 / STEPS_PER_UNIT))
            }
            Range::Among(subset) => Value::Choice(subset.nth(stream.below(subset.count().into()) as u32)),
        }
    }

    pub fn is_used(&self, values: &[Value]) -> bool {
        self.used_when.is_none_or(|when| when.range.clamp(values[when.on]) == values[when.on])
    }

    /// Whether the parameter could have an effect in some draw from `settings`.
    pub fn can_be_used(&self, settings: &Settings) -> bool {
        self.used_when.is_none_or(|when| when.range.overlaps(settings.effective(when.on)))
    }

    /// Returns the label with its group, which together are unique among the parameters.
    pub fn full_label(&self) -> String {
        match &self.group {
            Some(group) => format!("{group}: {}", self.label),
            None => self.label.clone(),
        }
    }

    pub fn write(&self, value: Value) -> ParamValue {
        match (value, &self.domain) {
            (Value::Number(number), _) => ParamValue::Number(number),
            (Value::Choice(index), Domain::Flag) => ParamValue::Flag(index == 1),
            (Value::Choice(index), domain) => ParamValue::Choice(domain.options()[usize::from(index)].clone()),
        }
    }

    /// Formats a range as [`Self::parse_range`] reads it.
    pub fn write_range(&self, range: Range) -> String {
        match (range.single(), range) {
            (Some(value), _) => self.write(value).to_string(),
            (None, Range::Span(span)) => format!("{}..{}", span.low, span.high),
            (None, Range::Among(subset)) => {
                let names: Vec<_> =
                    subset.indices().map(|index| self.write(Value::Choice(index)).to_string()).collect();
                names.join(",")
            }
        }
    }

    pub fn read(&self, written: &ParamValue) -> Result<Value, Problem> {
        match (written, self.domain.limits()) {
            (&ParamValue::Number(number), Range::Span(limits))
                if limits.contains(number) && (number.fract() == 0.0 || !self.domain.is_whole()) =>
            {
                // Adding zero turns -0 into 0, which is what a file would give back.
                Ok(Value::Number(number + 0.0))
            }
            (&ParamValue::Flag(flag), _) if self.domain == Domain::Flag => Ok(Value::Choice(flag.into())),
            (ParamValue::Choice(text), _) => self.parse(text),
            _ => Err(self.refuse(written.to_string())),
        }
    }

    /// Refuses values from a file that these parameters could not have.
    pub fn validate_all(params: &[Self], values: &[Value]) -> Result<(), Problem> {
        params.iter().zip(values).try_for_each(|(param, &value)| param.read(&param.write(value)).map(drop))
    }

    /// Reads a value as people type it.
    pub fn parse(&self, text: &str) -> Result<Value, Problem> {
        let text = text.trim();
        let refuse = || self.refuse(if text.is_empty() { "empty".to_owned() } else { format!("`{text}`") });
        match &self.domain {
            Domain::Number { limits, .. } if self.is_word_for_lowest(text) => Ok(Value::Number(limits.low)),
            Domain::Number { .. } | Domain::Seed => self.read(&ParamValue::Number(text.parse().map_err(|_| refuse())?)),
            Domain::Flag => match text.to_lowercase().as_str() {
                "on" | "true" | "yes" | "1" => Ok(Value::Choice(1)),
                "off" | "false" | "no" | "0" => Ok(Value::Choice(0)),
                _ => Err(refuse()),
            },
            Domain::Choice(options) => {
                let index = find_name("option", text, options.iter().map(|option| &**option)).map_err(|_| refuse())?;
                Ok(Value::Choice(index as u8))
            }
        }
    }

    pub fn is_word_for_lowest(&self, text: &str) -> bool {
        self.lowest_means.is_some_and(|words| words.eq_ignore_ascii_case(text))
    }

    /// Returns the words that stand for this number, if it has a meaning of its own.
    pub fn word_for(&self, number: f64) -> Option<&'static str> {
        self.lowest_means.filter(|_| self.domain.limits().lowest() == Value::Number(number))
    }

    /// Reads `VALUE`, `LOW..HIGH` or, for a choice, `A,B`.
    pub fn parse_range(&self, text: &str) -> Result<Range, Problem> {
        let parts: Vec<&str> = match (self.domain.limits(), text.split_once("..")) {
            (Range::Among(_), _) => text.split(',').collect(),
            (Range::Span(_), Some((low, high))) => vec![low, high.strip_prefix('=').unwrap_or(high)],
            (Range::Span(_), None) => match text.split_once(['-', '–', ':']) {
                Some((low, high)) if self.parse(low).is_ok() && self.parse(high).is_ok() => {
                    let hint = format!("a range with two dots, as in `{}..{}`", low.trim(), high.trim());
                    return Err(Problem::NotAllowed {
                        key: self.key.clone(),
                        found: format!("`{text}`"),
                        allowed: hint,
                    });
                }
                _ => vec![text],
            },
        };
        self.range_of(&parts.into_iter().map(|part| self.parse(part)).collect::<Result<Vec<_>, _>>()?)
    }

    /// Makes a range from one value, from a low and a high number, or from some options.
    pub fn range_of(&self, values: &[Value]) -> Result<Range, Problem> {
        match *values {
            [value] => Ok(Range::only(value)),
            [Value::Number(low), Value::Number(high)] if low > high => {
                Err(Problem::Reversed { key: self.key.clone(), low, high })
            }
            [Value::Number(low), Value::Number(high)] => Ok(Range::between(low, high)),
            [Value::Number(_), ..] => Err(self.refuse(format!("a list of {} numbers", values.len()))),
            _ => Subset::of(values.iter().map(|value| value.as_f64() as u8))
                .map(Range::Among)
                .ok_or_else(|| self.refuse("an empty list".to_owned())),
        }
    }

    /// Returns the nearest that this parameter has to a range of `old`, or `None` if it has nothing like it.
    pub fn carried(&self, old: &Self, range: Range) -> Option<Range> {
        match (range, self.domain.limits()) {
            _ if self.domain == old.domain => Some(range),
            (Range::Span(span), Range::Span(limits)) => {
                let end = |end: f64| limits.clamp(if self.domain.is_whole() { end.round() } else { end });
                Some(Range::between(end(span.low), end(span.high)))
            }
            (Range::Among(options), Range::Among(_)) => {
                let kept = options.indices().filter_map(|option| self.read(&old.write(Value::Choice(option))).ok());
                self.range_of(&kept.collect::<Vec<_>>()).ok()
            }
            _ => None,
        }
    }

    /// Describes the allowed values in words.
    pub fn allowed(&self) -> String {
        match (&self.domain, self.domain.limits()) {
            (Domain::Flag, _) => "on or off".to_owned(),
            (domain, Range::Among(_)) => format!("one of {}", domain.options().join(", ")),
            (domain, Range::Span(limits)) => {
                let whole = if domain.is_whole() { "whole " } else { "" };
                format!("a {whole}number from {} to {}", limits.low, limits.high)
            }
        }
    }

    fn refuse(&self, found: String) -> Problem {
        Problem::NotAllowed { key: self.key.clone(), found, allowed: self.allowed() }
    }
}
