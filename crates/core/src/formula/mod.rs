//! The designer's formulas: arithmetic, comparisons and functions over named numbers.
//!
//! NaN stands for a missing value. Whatever is not finite, such as a division by zero, becomes missing, and so does
//! everything that is computed from it.

mod function;
mod names;
mod parse;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use self::function::Function;
pub use self::names::{is_in_name, with_names_replaced, written_name};
use crate::Location;

/// The most characters in a formula.
pub const MAX_LENGTH: usize = 2000;
/// The deepest that brackets, functions, signs and powers may be nested.
pub const MAX_NESTING: usize = 64;

/// A parsed formula. A variable is an index into the names that it was parsed with.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    root: Node,
    mentions: Vec<Mention>,
}

/// One use of a variable in a formula's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub variable: usize,
    /// The bytes of the name in the text, with its square brackets if it has any.
    pub span: Range<usize>,
}

/// What is wrong with a formula, and where.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct FormulaError {
    pub message: String,
    /// The bytes of the text that are at fault. It is empty where something is missing.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
enum Node {
    Number(f64),
    Variable(usize),
    Negation(Box<Node>),
    Not(Box<Node>),
    /// Operators of one precedence, applied from the left. A list keeps a long sum from being a deep tree.
    Chain(Box<Node>, Vec<(Operator, Node)>),
    Call(Function, Vec<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Or,
    And,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

impl Expression {
    /// Parses a formula whose variables are `names`, in any letter case.
    pub fn parse(text: &str, names: &[impl AsRef<str>]) -> Result<Self, FormulaError> {
        parse::parse(text, &names.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }

    /// Returns the formula's value, or NaN if it is missing. A comparison gives 1 or 0.
    pub fn evaluate(&self, mut value_of: impl FnMut(usize) -> f64) -> f64 {
        // Adding zero turns -0 into 0.
        self.root.evaluate(&mut value_of) + 0.0
    }

    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }

    /// Whether the formula can be meant as a yes or a no. A lone variable may be a flag.
    pub fn is_condition(&self) -> bool {
        match &self.root {
            Node::Not(_) | Node::Variable(_) | Node::Call(Function::If, _) => true,
            Node::Chain(_, rest) => rest.iter().all(|(operator, _)| operator.gives_truth()),
            _ => false,
        }
    }
}

impl FormulaError {
    /// Returns the error as a sentence that quotes the formula. `what` names it, as in "the metric `per_room`".
    pub fn describe(&self, what: &str, text: &str) -> String {
        const MAX_QUOTED: usize = 80;
        let Location { line, column } = Location::of(text, self.span.start);
        let line = if text.contains('\n') { format!("line {line}, ") } else { String::new() };
        let is_quoted = text.chars().count() <= MAX_QUOTED && !what.contains(text);
        let quote = if is_quoted { format!(" of `{text}`") } else { String::new() };
        format!("in {what}, at {line}column {column}{quote}: {}", self.message)
    }
}

impl Node {
    fn evaluate(&self, value_of: &mut impl FnMut(usize) -> f64) -> f64 {
        finite_or_missing(match self {
            Self::Number(number) => *number,
            Self::Variable(variable) => value_of(*variable),
            Self::Negation(operand) => -operand.evaluate(value_of),
            Self::Not(operand) => from_truth(truth(operand.evaluate(value_of)).map(|truth| !truth)),
            Self::Chain(first, rest) => {
                rest.iter().fold(first.evaluate(value_of), |left, (operator, right)| match (operator, truth(left)) {
                    (Operator::And, Some(false)) => 0.0,
                    (Operator::Or, Some(true)) => 1.0,
                    _ => finite_or_missing(operator.apply(left, right.evaluate(value_of))),
                })
            }
            Self::Call(function, arguments) => {
                function.apply(arguments.len(), |index| arguments[index].evaluate(value_of))
            }
        })
    }
}

impl Operator {
    fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            // One side can settle these, whatever the other is.
            Self::And if truth(right) == Some(false) => 0.0,
            Self::Or if truth(right) == Some(true) => 1.0,
            _ if left.is_nan() || right.is_nan() => f64::NAN,
            Self::And | Self::Or => from_truth(truth(right)),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::AtLeast => (left >= right).into(),
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Remainder => left - right * (left / right).floor(),
            Self::Power => libm::pow(left, right),
        }
    }

    fn gives_truth(self) -> bool {
        !matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder | Self::Power)
    }
}

fn finite_or_missing(number: f64) -> f64 {
    if number.is_finite() { number } else { f64::NAN }
}

/// Any number but 0 is true, and a missing value is neither true nor false.
pub fn truth(number: f64) -> Option<bool> {
    (!number.is_nan()).then_some(number != 0.0)
}

fn from_truth(truth: Option<bool>) -> f64 {
    truth.map_or(f64::NAN, f64::from)
}
