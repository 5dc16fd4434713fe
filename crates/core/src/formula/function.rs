//! The functions that a formula can call.

use std::ops::RangeInclusive;

use super::truth;
use crate::choices;

choices! {
    pub enum Function {
        Abs = "abs",
        Ceil = "ceil",
        Clamp = "clamp",
        Cos = "cos",
        Exp = "exp",
        Floor = "floor",
        If = "if",
        Lerp = "lerp",
        Ln = "ln",
        Log10 = "log10",
        Log2 = "log2",
        Max = "max",
        Mean = "mean",
        Min = "min",
        Pow = "pow",
        Round = "round",
        Sign = "sign",
        Sin = "sin",
        Sqrt = "sqrt",
        Sum = "sum",
    }
}

impl Function {
    /// How the function is called, as help and errors show it.
    pub fn signature(self) -> String {
        let arguments = match self {
            Self::Clamp => "x, low, high",
            Self::If => "condition, then, otherwise",
            Self::Lerp => "from, to, share",
            Self::Pow => "x, power",
            Self::Max | Self::Mean | Self::Min | Self::Sum => "a, b, ...",
            _ => "x",
        };
        format!("{self}({arguments})")
    }

    pub(super) fn arity(self) -> RangeInclusive<usize> {
        match self {
            Self::Clamp | Self::If | Self::Lerp => 3..=3,
            Self::Pow => 2..=2,
            Self::Max | Self::Mean | Self::Min | Self::Sum => 1..=usize::MAX,
            _ => 1..=1,
        }
    }

    /// Applies the function to `count` arguments. `if` evaluates only the branch that it takes.
    pub(super) fn apply(self, count: usize, mut argument: impl FnMut(usize) -> f64) -> f64 {
        // The standard `min` and `max` would pass over a missing value.
        let least = |a: f64, b: f64| if a.is_nan() || a < b { a } else { b };
        let greatest = |a: f64, b: f64| if a.is_nan() || a > b { a } else { b };
        let x = argument(0);
        match self {
            Self::Abs => x.abs(),
            Self::Ceil => x.ceil(),
            Self::Clamp => least(greatest(x, argument(1)), argument(2)),
            Self::Cos => libm::cos(x),
            Self::Exp => libm::exp(x),
            Self::Floor => x.floor(),
            Self::If => truth(x).map_or(f64::NAN, |truth| argument(if truth { 1 } else { 2 })),
            Self::Lerp => x + (argument(1) - x) * argument(2),
            Self::Ln => libm::log(x),
            Self::Log10 => libm::log10(x),
            Self::Log2 => libm::log2(x),
            Self::Max => (1..count).map(argument).fold(x, greatest),
            Self::Mean => (1..count).map(argument).fold(x, |sum, next| sum + next) / count as f64,
            Self::Min => (1..count).map(argument).fold(x, least),
            Self::Pow => super::Operator::Power.apply(x, argument(1)),
            Self::Round => x.round(),
            Self::Sign if x == 0.0 => 0.0,
            Self::Sign => x.signum(),
            Self::Sin => libm::sin(x),
            Self::Sqrt => x.sqrt(),
            Self::Sum => (1..count).map(argument).fold(x, |sum, next| sum + next),
        }
    }
}
