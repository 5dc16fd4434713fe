//! The checker's warnings: rules that no derivation reaches or finishes, and alternatives that none picks.
//!
//! Each variable gets bounds that hold all through every derivation. They start at 0 and grow with the
//! actions of each alternative found to be alive, so an alternative that only its own actions could enable stays dead.

use super::syntax::{Alternative, Assignment, Expr, ExprKind, Finding, Function, Operator};
use super::{Grammar, Meaning};

/// Bounds that still grow after this many rounds are widened to the limits of `i64`.
const ROUNDS_BEFORE_WIDENING: usize = 4;
const MAX_ROUNDS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
struct Bounds {
    low: i64,
    high: i64,
}

impl Bounds {
    const ANY: Self = Self { low: i64::MIN, high: i64::MAX };

    fn only(number: i64) -> Self {
        Self { low: number, high: number }
    }

    fn joined(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Applies an operation to two intervals. The operation must be monotonic in each operand.
    fn with(self, other: Self, apply: fn(i64, i64) -> i64) -> Self {
        let corners = [self.low, self.high].map(|own| [other.low, other.high].map(|other| apply(own, other)));
        corners.into_iter().flatten().map(Self::only).reduce(Self::joined).unwrap_or(Self::ANY)
    }
}

struct BoundsAnalysis<'a> {
    grammar: &'a Grammar,
    variables: Vec<Bounds>,
}

pub(super) fn warnings(grammar: &Grammar) -> Vec<Finding> {
    let mut analysis = BoundsAnalysis { grammar, variables: vec![Bounds::only(0); grammar.meanings.len()] };
    let settled = (0..MAX_ROUNDS).find_map(|round| {
        let (before, reached) = (analysis.variables.clone(), analysis.round(round >= ROUNDS_BEFORE_WIDENING));
        (before == analysis.variables).then_some(reached)
    });
    let reached = settled.unwrap_or_else(|| {
        analysis.variables.fill(Bounds::ANY);
        analysis.round(true)
    });
    let (ends, mut warnings) = (analysis.rules_that_end(), Vec::new());
    for (index, rule) in grammar.rules().iter().enumerate() {
        let name = grammar.name_of(index);
        if !reached[index] {
            let why = if grammar.bindings[0].reaches[index] { "only dead alternatives lead" } else { "nothing leads" };
            let message = format!("the rule `{name}` is unreachable: {why} to it from `{}`", grammar.name_of(0));
            warnings.push(Finding::warning(rule.at, message));
            continue;
        }
        for dead in rule.alternatives.iter().filter(|alternative| !analysis.is_alive(alternative)) {
            let what = dead.items().first().map_or(dead.at, |item| item.at).quote(&grammar.text);
            let weight = dead.weight.iter().map(|weight| weight.at.quote(&grammar.text)).collect::<String>();
            let message =
                format!("the alternative {what} of `{name}` is dead: its weight `{weight}` can never rise above 0");
            warnings.push(Finding::warning(dead.at, message));
        }
        if !ends[index] && grammar.bindings[index].reaches[index] {
            warnings.push(Finding::warning(rule.at, format!("the rule `{name}` has no alternative that can end")));
        }
    }
    warnings
}

impl BoundsAnalysis<'_> {
    /// Applies every live action once, and returns whether each rule was reached.
    fn round(&mut self, widens: bool) -> Vec<bool> {
        let (grammar, mut open) = (self.grammar, vec![0]);
        let mut reached = vec![false; grammar.rules().len()];
        while let Some(rule) = open.pop() {
            if std::mem::replace(&mut reached[rule], true) {
                continue;
            }
            for alternative in &grammar.rules()[rule].alternatives {
                if !self.is_alive(alternative) {
                    continue;
                }
                open.extend(alternative.symbols().filter_map(|name| grammar.rule_named(name)));
                for assign in alternative.assigns() {
                    let (old, value) = (self.variables[assign.variable.0], self.bounds(&assign.value));
                    let mut new = old.joined(match assign.how {
                        Assignment::Set => value,
                        Assignment::Add => old.with(value, i64::saturating_add),
                        Assignment::Subtract => old.with(value, i64::saturating_sub),
                    });
                    if widens {
                        new.low = if new.low < old.low { i64::MIN } else { new.low };
                        new.high = if new.high > old.high { i64::MAX } else { new.high };
                    }
                    self.variables[assign.variable.0] = new;
                }
            }
        }
        reached
    }

    fn is_alive(&self, alternative: &Alternative) -> bool {
        alternative.weight.as_ref().is_none_or(|weight| self.bounds(weight).high > 0)
    }

    fn bounds(&self, expr: &Expr) -> Bounds {
        let fold = |parts: &[Expr], apply| {
            parts.iter().map(|part| self.bounds(part)).reduce(|a, b| a.with(b, apply)).unwrap_or(Bounds::ANY)
        };
        match &expr.kind {
            &ExprKind::Number(number) => Bounds::only(number),
            &ExprKind::Flag(flag) => Bounds::only(flag.into()),
            ExprKind::Name(name) if self.grammar.meanings[name.0] == Meaning::Variable => self.variables[name.0],
            ExprKind::Call(Function::Min, parts) => fold(parts, i64::min),
            ExprKind::Call(Function::Max, parts) => fold(parts, i64::max),
            ExprKind::Binary(operator, sides) => {
                let [left, right] = [&sides[0], &sides[1]].map(|side| self.bounds(side));
                match operator {
                    Operator::Add => left.with(right, i64::saturating_add),
                    Operator::Subtract => left.with(right, i64::saturating_sub),
                    Operator::Multiply => left.with(right, i64::saturating_mul),
                    Operator::Divide if right.low > 0 => left.with(right, i64::div_euclid),
                    Operator::Divide => Bounds::ANY,
                    Operator::More => left.with(right, |a, b| (a > b).into()),
                    Operator::AtLeast => left.with(right, |a, b| (a >= b).into()),
                    Operator::Less => left.with(right, |a, b| (a < b).into()),
                    Operator::AtMost => left.with(right, |a, b| (a <= b).into()),
                    Operator::Equal if left.high < right.low || right.high < left.low => Bounds::only(0),
                    _ => Bounds { low: 0, high: 1 },
                }
            }
            _ => Bounds::ANY,
        }
    }

    /// A rule whose alternatives are all dead counts as ending, since it is reported for that.
    fn rules_that_end(&self) -> Vec<bool> {
        let grammar = self.grammar;
        let alive: Vec<Vec<&Alternative>> = (grammar.rules().iter())
            .map(|rule| rule.alternatives.iter().filter(|one| self.is_alive(one)).collect())
            .collect();
        let mut ends: Vec<bool> = alive.iter().map(Vec::is_empty).collect();
        loop {
            let before = ends.clone();
            for rule in (0..ends.len()).rev().filter(|&rule| !before[rule]) {
                let can_end = |one: &&Alternative| {
                    one.symbols().filter_map(|name| grammar.rule_named(name)).all(|child| ends[child])
                };
                ends[rule] = alive[rule].iter().any(can_end);
            }
            if before == ends {
                return ends;
            }
        }
    }
}
