//! Parsing an expression.

use levelwright_core::find_name;

use super::DEEPEST;
use super::parse::{Parsed, Parser};
use super::syntax::{Expr, ExprKind, Finding, Function, Operator, Step};
use super::token::{Mark, TokenKind};

/// How tightly an operator binds its operands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    None,
    Implication,
    Or,
    And,
    Comparison,
    Sum,
    Product,
}

impl Operator {
    fn precedence(self) -> Precedence {
        match self {
            Self::Implies => Precedence::Implication,
            Self::Or => Precedence::Or,
            Self::And => Precedence::And,
            Self::Add | Self::Subtract => Precedence::Sum,
            Self::Multiply | Self::Divide => Precedence::Product,
            _ => Precedence::Comparison,
        }
    }
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        self.tighter_than(Precedence::None)
    }

    fn tighter_than(&mut self, outer: Precedence) -> Parsed<Expr> {
        let depth = self.depth;
        self.descend()?;
        let (mut left, mut has_compared) = (self.operand()?, false);
        loop {
            let is_negated = self.peek(0) == Some(TokenKind::Not);
            let Some(TokenKind::Operator(operator)) = self.peek(is_negated.into()) else { break };
            let precedence = operator.precedence();
            if precedence <= outer || is_negated && operator != Operator::In {
                break;
            }
            if std::mem::replace(&mut has_compared, precedence == Precedence::Comparison) && has_compared {
                return Err(Finding::error(self.here(), "comparisons do not chain: join two with AND"));
            }
            (0..=usize::from(is_negated)).for_each(|_| self.advance());
            // A long chain makes a deep tree too.
            self.descend()?;
            let right =
                self.tighter_than(if precedence == Precedence::Implication { Precedence::None } else { precedence })?;
            let at = left.at.to(self.last);
            left = Expr { at, kind: ExprKind::Binary(operator, Box::new([left, right])) };
            if is_negated {
                left = Expr { at, kind: ExprKind::Not(left.into()) };
            }
        }
        self.depth = depth;
        Ok(left)
    }

    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        match self.depth > DEEPEST {
            true => Err(Finding::error(self.here(), format!("this expression is past the limit of {DEEPEST} levels"))),
            false => Ok(()),
        }
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let start = self.here();
        let kind = match (self.peek(0), self.peek(1)) {
            (Some(TokenKind::Name), Some(TokenKind::Mark(Mark::Open))) => self.call()?,
            (Some(TokenKind::Name), _) => ExprKind::Name(self.name("a name")?),
            (Some(TokenKind::Number), _) => self.number()?,
            (Some(TokenKind::Flag(flag)), _) => {
                self.advance();
                ExprKind::Flag(flag)
            }
            _ if self.take(TokenKind::Text) => ExprKind::Text(self.last_text()),
            _ if self.take(TokenKind::Not) => ExprKind::Not(self.tighter_than(Precedence::And)?.into()),
            _ if self.take(TokenKind::Operator(Operator::Subtract)) => {
                let zero = Expr { at: start, kind: ExprKind::Number(0) };
                ExprKind::Binary(Operator::Subtract, Box::new([zero, self.tighter_than(Precedence::Product)?]))
            }
            _ if self.eat(Mark::Open) => self.until(Mark::Close)?.kind,
            _ if self.eat(Mark::OpenSquare) => ExprKind::List(self.list_until(Mark::CloseSquare)?),
            _ => return Err(self.unexpected("a number, a name or a \"string\"")),
        };
        self.path(Expr { at: start.to(self.last), kind })
    }

    fn number(&mut self) -> Parsed<ExprKind> {
        self.advance();
        if (self.peek(0), self.peek(1)) == (Some(TokenKind::Mark(Mark::Dot)), Some(TokenKind::Number)) {
            return Err(Finding::error(self.last, "numbers are whole: write `x * 3 / 2` for one and a half times"));
        }
        let too_large = |_| Finding::error(self.last, format!("overflow: no number can be above {}", i64::MAX));
        self.last.of(self.text).parse().map(ExprKind::Number).map_err(too_large)
    }

    fn call(&mut self) -> Parsed<ExprKind> {
        let at = self.here();
        let found = find_name("function", at.of(self.text), Function::NAMES);
        let function = Function::ALL[found.map_err(|problem| Finding::error(at, problem))?];
        (0..2).for_each(|_| self.advance());
        let mut arguments = self.separated(Mark::Comma, Self::expression)?;
        self.expect(Mark::Close)?;
        // `SUM(MOVES, "power")` is `SUM(MOVES.power)`.
        if let (Function::Sum | Function::Min | Function::Max, [_, Expr { at, kind: ExprKind::Text(field) }]) =
            (function, &arguments[..])
        {
            let (steps, list) = (vec![Step::Field(field.clone(), *at)], arguments.swap_remove(0));
            arguments = vec![Expr { at: list.at, kind: ExprKind::Path(list.into(), steps) }];
        }
        Ok(ExprKind::Call(function, arguments))
    }

    fn path(&mut self, root: Expr) -> Parsed<Expr> {
        let mut steps = Vec::new();
        loop {
            steps.push(if self.eat(Mark::Dot) {
                if !self.take(TokenKind::Name) {
                    return Err(self.unexpected("a field's name"));
                }
                Step::Field(self.last.of(self.text).to_owned(), self.last)
            } else if self.eat(Mark::OpenSquare) {
                Step::Index(self.until(Mark::CloseSquare)?)
            } else if matches!(steps.last(), Some(Step::Field(..))) && self.eat(Mark::Open) {
                let (start, keys) = (self.last, self.list_until(Mark::Close)?);
                Step::LookUp(Expr { at: start.to(self.last), kind: ExprKind::List(keys) })
            } else if steps.is_empty() {
                return Ok(root);
            } else {
                return Ok(Expr { at: root.at.to(self.last), kind: ExprKind::Path(root.into(), steps) });
            });
        }
    }

    pub fn until(&mut self, close: Mark) -> Parsed<Expr> {
        let inner = self.expression()?;
        self.expect(close).map(|()| inner)
    }

    fn list_until(&mut self, close: Mark) -> Parsed<Vec<Expr>> {
        if self.eat(close) {
            return Ok(Vec::new());
        }
        let parts = self.separated(Mark::Comma, Self::expression)?;
        self.expect(close).map(|()| parts)
    }
}
