//! The plain verdict on a row, from the interval of its strength against the median row's.

use levelwright_core::Span;
use serde::Serialize;

use super::Estimate;

/// A row is fair between these multiples of the median's strength.
pub const FAIR_BAND: Span = Span::new(0.8, 1.25);
/// Below this multiple of the median's strength, a row does next to nothing.
const NEGLIGIBLE: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Verdict {
    #[serde(rename = "dominant")]
    Dominant,
    #[serde(rename = "fair")]
    Fair,
    #[serde(rename = "weak")]
    Weak,
    #[serde(rename = "never matters")]
    NeverMatters,
    /// The interval reaches across an end of the fair band, so it takes more rounds to say.
    #[serde(rename = "too close to call")]
    TooClose,
}

impl Verdict {
    /// Every verdict but the last needs the whole interval, so it is wrong only if the interval is.
    pub(super) fn of(ratio: Estimate) -> Self {
        if ratio.high() < NEGLIGIBLE {
            Self::NeverMatters
        } else if ratio.high() < FAIR_BAND.low {
            Self::Weak
        } else if ratio.low() > FAIR_BAND.high {
            Self::Dominant
        } else if FAIR_BAND.contains(ratio.low()) && FAIR_BAND.contains(ratio.high()) {
            Self::Fair
        } else {
            Self::TooClose
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Dominant => "dominant",
            Self::Fair => "fair",
            Self::Weak => "weak",
            Self::NeverMatters => "never matters",
            Self::TooClose => "too close to call",
        }
    }
}

/// Puts a ratio into words that follow "is", such as "twice as strong" or "40% as strong".
pub(super) fn how_strong(ratio: f64) -> String {
    match ratio {
        1.95..2.05 => "twice as strong".to_owned(),
        9.95.. => format!("{ratio:.0} times as strong"),
        1.0.. => format!("{ratio:.1} times as strong"),
        0.48..0.52 => "half as strong".to_owned(),
        _ => format!("{:.0}% as strong", 100.0 * ratio.max(0.0)),
    }
}
