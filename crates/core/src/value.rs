//! One value of a parameter, and the range that it is drawn from.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::{Serialize, Serializer};

/// A value that has been checked against its [`Param`](super::Param).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    /// An index into the parameter's options. A flag is a choice between off and on.
    Choice(u8),
}

impl Value {
    /// Returns the number itself, or the index of a choice.
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Number(number) => number,
            Self::Choice(index) => index.into(),
        }
    }
}

/// One value for every parameter of a [`Schema`](super::Schema), in its order.
pub type Values = Vec<Value>;

/// The set of numbers or options that a value is drawn from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    Span(Span),
    Among(Subset),
}

impl Range {
    pub const fn between(low: f64, high: f64) -> Self {
        Self::Span(Span { low, high })
    }

    pub const fn only(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::between(number, number),
            Value::Choice(index) => Self::Among(Subset(1 << index)),
        }
    }

    pub fn lowest(self) -> Value {
        match self {
            Self::Span(span) => Value::Number(span.low),
            Self::Among(subset) => Value::Choice(subset.0.trailing_zeros() as u8),
        }
    }

    pub fn highest(self) -> Value {
        match self {
            Self::Span(span) => Value::Number(span.high),
            Self::Among(subset) => Value::Choice(subset.0.ilog2() as u8),
        }
    }

    /// The number halfway between the ends.
    pub fn middle(self) -> f64 {
        self.lowest().as_f64().midpoint(self.highest().as_f64())
    }

    /// Returns the range's only value, or `None` if it has several.
    pub fn single(self) -> Option<Value> {
        Some(self.lowest()).filter(|&value| self == Self::only(value))
    }

    pub fn overlaps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Span(a), Self::Span(b)) => a.low <= b.high && b.low <= a.high,
            (Self::Among(a), Self::Among(b)) => a.0 & b.0 != 0,
            _ => false,
        }
    }

    /// The value in this range that is nearest to `value`.
    pub fn clamp(self, value: Value) -> Value {
        match (self, value) {
            (Self::Span(span), Value::Number(number)) => Value::Number(span.clamp(number)),
            (Self::Among(subset), Value::Choice(index)) if subset.contains(index) => value,
            _ => self.lowest(),
        }
    }
}

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub const fn at_least(low: f64) -> Self {
        Self { low, high: f64::INFINITY }
    }

    pub fn contains(self, number: f64) -> bool {
        self.low <= number && number <= self.high
    }

    pub fn clamp(self, number: f64) -> f64 {
        number.max(self.low).min(self.high)
    }

    #[must_use]
    pub fn including(self, number: f64) -> Self {
        Self { low: self.low.min(number), high: self.high.max(number) }
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }
}

/// A non-empty set of a choice's options, as a bit mask. A choice has at most 64 options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subset(u64);

impl Subset {
    pub fn all(options: usize) -> Self {
        Self(u64::MAX >> (64 - options))
    }

    pub fn of(indices: impl IntoIterator<Item = u8>) -> Option<Self> {
        Some(Self(indices.into_iter().fold(0, |bits, index| bits | 1 << index))).filter(|subset| subset.0 != 0)
    }

    pub fn contains(self, index: u8) -> bool {
        self.0 >> index & 1 == 1
    }

    /// Returns the set with option `index` added or removed, or `None` if that would leave it empty.
    pub fn toggled(self, index: u8) -> Option<Self> {
        Some(Self(self.0 ^ 1 << index)).filter(|subset| subset.0 != 0)
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Returns the option that is the set's `index`-th member.
    pub fn nth(self, index: u32) -> u8 {
        // The number of rounds does not depend on the index, because a branch on a random number is slow.
        let drop_lowest = |bits: u64, round| bits & bits.wrapping_sub(u64::from(round <= index));
        (1..self.count()).fold(self.0, drop_lowest).trailing_zeros() as u8
    }

    pub fn indices(self) -> impl Iterator<Item = u8> {
        std::iter::successors(Some(self.0), |&bits| Some(bits & (bits - 1)).filter(|&rest| rest != 0))
            .map(|bits| bits.trailing_zeros() as u8)
    }
}

/// A parameter's value as a level stores it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParamValue {
    /// A whole or fractional number. Seeds are numbers too.
    Number(f64),
    /// A switch that is on or off.
    Flag(bool),
    /// One of a set of named options.
    Choice(Cow<'static, str>),
}

macro_rules! from_numbers {
    ($($number:ty),+) => {
        $(impl From<$number> for ParamValue {
            fn from(number: $number) -> Self {
                Self::Number(number.into())
            }
        })+
    };
}
from_numbers!(i32, u32, f64);

/// Takes the number as it is written, so that `0.1_f32` gives 0.1 and not 0.10000000149.
impl From<f32> for ParamValue {
    fn from(number: f32) -> Self {
        Self::Number(number.to_string().parse().expect("a printed number can be read"))
    }
}

impl From<bool> for ParamValue {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for ParamValue {
    fn from(option: &str) -> Self {
        Self::Choice(option.to_owned().into())
    }
}

/// Writes the value in a form that `Recipe::set` reads back exactly.
impl fmt::Display for ParamValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => match as_whole(*number) {
                Some(whole) => whole.fmt(f),
                None => number.fmt(f),
            },
            Self::Flag(flag) => flag.fmt(f),
            Self::Choice(name) => name.fmt(f),
        }
    }
}

impl Serialize for ParamValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => match as_whole(*number) {
                Some(whole) => serializer.serialize_i64(whole),
                None => serializer.serialize_f64(*number),
            },
            Self::Flag(flag) => serializer.serialize_bool(*flag),
            Self::Choice(name) => serializer.serialize_str(name),
        }
    }
}

impl<'de> Deserialize<'de> for ParamValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Scalar;
        impl Visitor<'_> for Scalar {
            type Value = ParamValue;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a number, true, false or a name in quotes")
            }
            fn visit_bool<E>(self, flag: bool) -> Result<ParamValue, E> {
                Ok(ParamValue::Flag(flag))
            }
            fn visit_i64<E>(self, number: i64) -> Result<ParamValue, E> {
                Ok(ParamValue::Number(number as f64))
            }
            fn visit_u64<E>(self, number: u64) -> Result<ParamValue, E> {
                Ok(ParamValue::Number(number as f64))
            }
            fn visit_f64<E: de::Error>(self, number: f64) -> Result<ParamValue, E> {
                if number.is_finite() {
                    Ok(ParamValue::Number(number))
                } else {
                    Err(E::custom(format!("{number} is not allowed: every number must be finite")))
                }
            }
            fn visit_str<E>(self, name: &str) -> Result<ParamValue, E> {
                Ok(ParamValue::Choice(name.to_owned().into()))
            }
        }
        deserializer.deserialize_any(Scalar)
    }
}

fn as_whole(number: f64) -> Option<i64> {
    Some(number as i64).filter(|&whole| whole as f64 == number && whole.unsigned_abs() < 1 << 53)
}

/// Formats a number for people, to about three significant digits. Files must not use this, as it loses precision.
pub fn rounded(number: f64) -> String {
    let decimals = match number.abs() {
        100.0.. => 0,
        10.0.. => 1,
        0.1.. => 2,
        _ => 3,
    };
    let text = format!("{number:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}
