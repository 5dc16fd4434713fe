//! Reads a formula's text by recursive descent.

use std::ops::Range;

use super::names::{bracketed, is_in_name, is_name_start, possible_names};
use super::{Expression, FormulaError, Function, MAX_LENGTH, MAX_NESTING, Mention, Node, Operator};
use crate::{Problem, find_name, is_same_name};

/// The spellings of the operators of one precedence. A spelling stands before any that it starts with.
type Spellings = &'static [(&'static str, Operator)];

const OR: Spellings = &[("||", Operator::Or), ("or", Operator::Or)];
const AND: Spellings = &[("&&", Operator::And), ("and", Operator::And)];
const COMPARISONS: Spellings = &[
    ("<=", Operator::AtMost),
    ("≤", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("≥", Operator::AtLeast),
    ("!=", Operator::Unequal),
    ("<>", Operator::Unequal),
    ("≠", Operator::Unequal),
    ("==", Operator::Equal),
    ("=", Operator::Equal),
    ("<", Operator::Less),
    (">", Operator::Greater),
];
const SUMS: Spellings = &[("+", Operator::Add), ("-", Operator::Subtract), ("−", Operator::Subtract)];
const PRODUCTS: Spellings = &[
    ("*", Operator::Multiply),
    ("×", Operator::Multiply),
    ("/", Operator::Divide),
    ("÷", Operator::Divide),
    ("%", Operator::Remainder),
];
const POWERS: Spellings = &[("^", Operator::Power), ("**", Operator::Power)];

pub(super) fn parse(text: &str, names: &[&str]) -> Result<Expression, FormulaError> {
    if let Some((offset, _)) = text.char_indices().nth(MAX_LENGTH) {
        return Err(fault(offset..text.len(), format!("the formula is past the limit of {MAX_LENGTH} characters")));
    }
    let mut parser = Parser { text, names, at: 0, depth: 0, mentions: Vec::new() };
    // A spreadsheet's formula starts with an equals sign.
    parser.eat("=");
    let root = parser.disjunction()?;
    match parser.rest().chars().next() {
        None => Ok(Expression { root, mentions: parser.mentions }),
        Some(')') => Err(parser.fault_here("this bracket closes nothing")),
        Some(',') => Err(parser.fault_here("a comma only parts a function's values; write decimals as in 1.5")),
        Some(_) => Err(parser.fault_here("an operator is missing before this")),
    }
}

fn fault(span: Range<usize>, message: impl ToString) -> FormulaError {
    FormulaError { message: message.to_string(), span }
}

struct Parser<'a> {
    text: &'a str,
    names: &'a [&'a str],
    /// The offset of the next byte to read.
    at: usize,
    depth: usize,
    mentions: Vec<Mention>,
}

type Parsed = Result<Node, FormulaError>;

impl<'a> Parser<'a> {
    fn disjunction(&mut self) -> Parsed {
        self.chain(OR, |parser| parser.chain(AND, Self::negation))
    }

    fn negation(&mut self) -> Parsed {
        if self.eat("not") || self.eat("!") {
            Ok(Node::Not(self.nested(Self::negation)?.into()))
        } else {
            self.comparison()
        }
    }

    /// As in mathematics, `1 <= a <= 3` means `1 <= a and a <= 3`.
    fn comparison(&mut self) -> Parsed {
        let (start, mut left, mut links) = (self.at, self.sum()?, Vec::new());
        while let Some(operator) = self.operator(COMPARISONS) {
            let (right_start, right) = (self.at, self.sum()?);
            // A middle operand is copied, so nesting them would double the formula's size each time.
            if !links.is_empty() && self.depth > 3 {
                return Err(fault(start..right_start, "this deep, write `a < b < c` as `a < b and b < c`"));
            }
            links.push(Node::Chain(std::mem::replace(&mut left, right.clone()).into(), vec![(operator, right)]));
        }
        let mut links = links.into_iter();
        Ok(match links.next() {
            Some(first) => chained(first, links.map(|link| (Operator::And, link)).collect()),
            None => left,
        })
    }

    fn sum(&mut self) -> Parsed {
        self.chain(SUMS, |parser| parser.chain(PRODUCTS, Self::signed))
    }

    fn signed(&mut self) -> Parsed {
        match self.operator(SUMS) {
            Some(Operator::Subtract) => Ok(Node::Negation(self.nested(Self::signed)?.into())),
            Some(_) => self.nested(Self::signed),
            None => {
                let base = self.operand()?;
                match self.operator(POWERS) {
                    Some(power) => Ok(chained(base, vec![(power, self.nested(Self::signed)?)])),
                    None => Ok(base),
                }
            }
        }
    }

    fn operand(&mut self) -> Parsed {
        match self.rest().chars().next() {
            Some('(') => {
                let opening = self.at;
                self.at += 1;
                let inner = self.nested(Self::disjunction)?;
                self.close(opening).map(|()| inner)
            }
            Some('[') => self.bracketed_name(),
            Some('0'..='9' | '.') => self.number(),
            Some(letter) if is_name_start(letter) => self.name_or_call(),
            Some(_) => Err(self.fault_here("a number, a name or a bracket is needed here")),
            None if self.text.trim().is_empty() => Err(self.fault_here("the formula is empty")),
            None => Err(self.fault_here("the formula ends where a number or a name is needed")),
        }
    }

    fn number(&mut self) -> Parsed {
        let (start, mut length) = (self.at, self.length_while(0, is_in_name));
        let rest = self.rest();
        if rest[..length].ends_with(['e', 'E']) && rest[length..].starts_with(['+', '-']) {
            length = self.length_while(length + 1, is_in_name);
        }
        self.at += length;
        let number = rest[..length].parse().ok().filter(|number: &f64| number.is_finite());
        number.map(Node::Number).ok_or_else(|| fault(start..self.at, format!("`{}` is not a number", &rest[..length])))
    }

    fn bracketed_name(&mut self) -> Parsed {
        let (start, rest) = (self.at, self.rest());
        let (name, length) = bracketed(rest).ok_or_else(|| self.fault_here("this bracket is never closed"))?;
        self.at += length;
        self.variable(&name, start..self.at)
    }

    /// A hyphen belongs to a name such as `rusher-novice.deaths` if that makes a known name, and is otherwise a minus.
    fn name_or_call(&mut self) -> Parsed {
        let (start, rest) = (self.at, self.rest());
        let word = &rest[..self.length_while(0, is_in_name)];
        if rest[word.len()..].trim_start().starts_with('(') {
            return self.call(word);
        }
        let longest = possible_names(rest).next().unwrap_or(word);
        let known = possible_names(rest).find(|name| self.find(name).is_some()).map(str::len);
        let is_dotted = !word.contains('.') && longest.contains('.');
        self.at += known.unwrap_or(if is_dotted { longest.len() } else { word.len() });
        match &self.text[start..self.at] {
            name if known.is_none() && name.eq_ignore_ascii_case("true") => Ok(Node::Number(1.0)),
            name if known.is_none() && name.eq_ignore_ascii_case("false") => Ok(Node::Number(0.0)),
            name => self.variable(name, start..self.at),
        }
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| is_same_name(known, name))
    }

    fn variable(&mut self, name: &str, span: Range<usize>) -> Parsed {
        let unknown = || fault(span.clone(), Problem::unknown("name", name, self.names.iter().copied()));
        let variable = self.find(name).ok_or_else(unknown)?;
        self.mentions.push(Mention { variable, span });
        Ok(Node::Variable(variable))
    }

    fn call(&mut self, name: &str) -> Parsed {
        let span = self.at..self.at + name.len();
        let found = find_name("function", name, Function::NAMES.iter().copied());
        let function = Function::ALL[found.map_err(|problem| fault(span.clone(), problem))?];
        self.at = span.end;
        self.eat("(");

        let (opening, mut arguments) = (self.at - 1, vec![self.nested(Self::disjunction)?]);
        while self.eat(",") || self.eat(";") {
            arguments.push(self.nested(Self::disjunction)?);
        }
        self.close(opening)?;
        match function.arity().contains(&arguments.len()) {
            true => Ok(Node::Call(function, arguments)),
            false => Err(fault(span, format!("`{function}` is written as `{}`", function.signature()))),
        }
    }

    fn close(&mut self, opening: usize) -> Result<(), FormulaError> {
        match self.eat(")") {
            true => Ok(()),
            false if self.rest().is_empty() => Err(fault(opening..opening + 1, "this bracket is never closed")),
            false => Err(self.fault_here("an operator or a closing bracket is missing before this")),
        }
    }

    fn chain(&mut self, operators: Spellings, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let (first, mut rest) = (operand(self)?, Vec::new());
        while let Some(operator) = self.operator(operators) {
            rest.push((operator, operand(self)?));
        }
        Ok(chained(first, rest))
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MAX_NESTING {
            return Err(self.fault_here(&format!("the formula is nested past the limit of {MAX_NESTING} levels")));
        }
        self.depth += 1;
        let node = inner(self);
        self.depth -= 1;
        node
    }

    fn operator(&mut self, operators: Spellings) -> Option<Operator> {
        operators.iter().find(|(spelling, _)| self.eat(spelling)).map(|&(_, operator)| operator)
    }

    /// Reads past `token` if it comes next. A word must not run on into a name.
    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().split_at_checked(token.len()).is_some_and(|(next, after)| {
            next.eq_ignore_ascii_case(token) && !(token.starts_with(is_name_start) && after.starts_with(is_in_name))
        });
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    /// Skips white space, and returns the text that is left.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    /// Returns the length of the next run of text in which every letter from `from` on is accepted.
    fn length_while(&mut self, from: usize, accepts: impl Fn(char) -> bool) -> usize {
        let rest = self.rest();
        rest[from..].find(|letter| !accepts(letter)).map_or(rest.len(), |length| from + length)
    }

    fn fault_here(&mut self, message: &str) -> FormulaError {
        let length = self.rest().chars().next().map_or(0, char::len_utf8);
        fault(self.at..self.at + length, message)
    }
}

fn chained(first: Node, rest: Vec<(Operator, Node)>) -> Node {
    if rest.is_empty() { first } else { Node::Chain(first.into(), rest) }
}
