//! Evaluating expressions and running actions.

use serde_json::Value as Json;

use super::derive::{DeriveResult, Interpreter};
use super::syntax::{Action, Assignment, Expr, ExprKind, Extent, Function, Operator, Step};
use super::value::Value;
use super::{Input, Meaning, field};

impl<'a> Interpreter<'a> {
    pub fn act(&mut self, actions: &'a [Action]) -> DeriveResult<()> {
        for action in actions {
            let holds = action.test.as_ref().map_or(Ok(true), |test| self.holds(test))?;
            let Some(assign) = (if holds { Some(&action.then) } else { action.otherwise.as_ref() }) else { continue };
            let (index, at) = (assign.variable.0, assign.at.to(assign.value.at));
            let value = match assign.how {
                Assignment::Set => self.evaluate(&assign.value)?,
                Assignment::Add | Assignment::Subtract => {
                    let operator = if assign.how == Assignment::Add { Operator::Add } else { Operator::Subtract };
                    let (old, change) =
                        (self.as_number(self.variables[index].clone(), assign.at)?, self.number(&assign.value)?);
                    Value::Number(self.arithmetic(operator, old, change, at)?)
                }
            };
            self.undo_log.push((assign.variable, std::mem::replace(&mut self.variables[index], value)));
        }
        Ok(())
    }

    /// A flag counts as 0 or 1.
    pub fn number(&mut self, expr: &'a Expr) -> DeriveResult<i64> {
        if let ExprKind::Number(number) = expr.kind {
            return self.spend(1, expr.at).map(|()| number);
        }
        let value = self.evaluate(expr)?;
        self.as_number(value, expr.at)
    }

    pub fn holds(&mut self, expr: &'a Expr) -> DeriveResult<bool> {
        Ok(self.number(expr)? != 0)
    }

    fn as_number(&mut self, value: Value<'a>, at: Extent) -> DeriveResult<i64> {
        if let Some(number) = value.as_number() {
            return Ok(number);
        }
        let resolved = self.resolve(value, at)?;
        resolved.as_number().ok_or_else(|| {
            let text = at.quote(&self.tree.grammar.text);
            self.fault(at, format!("`{text}` is {}, where a whole number or a flag is needed", resolved.describe()))
        })
    }

    fn evaluate(&mut self, expr: &'a Expr) -> DeriveResult<Value<'a>> {
        self.spend(1, expr.at)?;
        Ok(match &expr.kind {
            ExprKind::Number(number) => Value::Number(*number),
            ExprKind::Flag(flag) => Value::Flag(*flag),
            ExprKind::Text(text) => Value::Text(text),
            ExprKind::List(parts) => Value::List(self.concatenated(parts)?),
            ExprKind::Name(name) => match self.tree.grammar.meanings[name.0] {
                Meaning::Rule(rule) => self.node_of(rule, expr.at)?,
                Meaning::Input(Input::Logs) => self.request.logs.into(),
                Meaning::Input(Input::Params) => self.request.params.into(),
                Meaning::Variable | Meaning::Undefined => {
                    if let Value::List(entries) | Value::AnyOf(entries) = &self.variables[name.0] {
                        self.spend(entries.len(), expr.at)?;
                    }
                    self.variables[name.0].clone()
                }
            },
            ExprKind::Path(root, steps) => {
                let root = self.evaluate(root)?;
                steps.iter().try_fold(root, |value, step| self.step(value, step))?
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments, expr.at)?,
            ExprKind::Not(inner) => Value::Flag(!self.holds(inner)?),
            ExprKind::Binary(operator, sides) => self.binary(*operator, sides, expr.at)?,
        })
    }

    fn concatenated(&mut self, parts: &'a [Expr]) -> DeriveResult<Vec<Value<'a>>> {
        let mut entries = Vec::new();
        for part in parts {
            let value = self.evaluate(part)?;
            entries.append(&mut self.entries(value, part.at)?);
        }
        Ok(entries)
    }

    fn step(&mut self, value: Value<'a>, step: &'a Step) -> DeriveResult<Value<'a>> {
        match step {
            Step::Field(name, at) => self.field(value, name, *at),
            Step::Index(_) if value == Value::Nothing => Ok(value),
            Step::Index(subscript) => {
                let (index, entries) = (self.number(subscript)?, self.entries(value, subscript.at)?);
                let entry = usize::try_from(index).ok().and_then(|index| entries.get(index).cloned());
                let message = || format!("a list of {} has no entry {index}: the first is entry 0", entries.len());
                entry.ok_or_else(|| self.fault(subscript.at, message()))
            }
            Step::LookUp(list) => {
                let keys = self.evaluate(list)?;
                let (keys, mut found) = (self.resolve_entries(keys, list.at)?, Vec::new());
                for map in self.entries(value, list.at)? {
                    self.spend(keys.len() * 4, list.at)?;
                    for key in &keys {
                        let (Value::Json(map), Value::Text(key)) = (&map, key) else {
                            return Err(self.fault(
                                list.at,
                                format!("{} cannot be looked up in {}", key.describe(), map.describe()),
                            ));
                        };
                        found.push(field(map, key).map_or(Value::Nothing, Value::from));
                    }
                }
                Ok(Value::AnyOf(found))
            }
        }
    }

    fn call(&mut self, function: Function, arguments: &'a [Expr], at: Extent) -> DeriveResult<Value<'a>> {
        let result = match function {
            Function::Size => Some(self.concatenated(arguments)?.len() as i64),
            Function::Distinct => {
                let entries = self.concatenated(arguments)?;
                let entries = self.resolve_entries(Value::List(entries), at)?;
                self.spend(entries.len().saturating_mul(entries.len()) / 4, at)?;
                let repeats =
                    |(index, entry): (usize, &Value)| entries[..index].iter().any(|other| other.equals(entry));
                return Ok(Value::Flag(!entries.iter().enumerate().any(repeats)));
            }
            Function::Min => self.numbers(arguments)?.into_iter().min(),
            Function::Max => self.numbers(arguments)?.into_iter().max(),
            Function::Sum => {
                let mut numbers = self.numbers(arguments)?.into_iter();
                Some(numbers.try_fold(0, |sum, number| self.arithmetic(Operator::Add, sum, number, at))?)
            }
        };
        result.map(Value::Number).ok_or_else(|| self.fault(at, "an empty list has no lowest and no highest".to_owned()))
    }

    fn numbers(&mut self, arguments: &'a [Expr]) -> DeriveResult<Vec<i64>> {
        let mut numbers = Vec::new();
        for argument in arguments {
            let value = self.evaluate(argument)?;
            self.collect_numbers(value, argument.at, &mut numbers)?;
        }
        Ok(numbers)
    }

    /// A record gives the numbers in all its fields.
    fn collect_numbers(&mut self, value: Value<'a>, at: Extent, numbers: &mut Vec<i64>) -> DeriveResult<()> {
        self.spend(1, at)?;
        match self.resolve(value, at)? {
            Value::Json(Json::Object(fields)) => {
                fields.values().try_for_each(|json| self.collect_numbers(json.into(), at, numbers))
            }
            Value::List(all) | Value::AnyOf(all) => {
                all.into_iter().try_for_each(|one| self.collect_numbers(one, at, numbers))
            }
            single => self.as_number(single, at).map(|number| numbers.push(number)),
        }
    }

    fn binary(&mut self, operator: Operator, [left, right]: &'a [Expr; 2], at: Extent) -> DeriveResult<Value<'a>> {
        Ok(Value::Flag(match operator {
            Operator::And => self.holds(left)? && self.holds(right)?,
            Operator::Or => self.holds(left)? || self.holds(right)?,
            Operator::Implies => !self.holds(left)? || self.holds(right)?,
            Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                return self.arithmetic(operator, left, right, at).map(Value::Number);
            }
            // A list is in another if any of its entries is.
            Operator::In => {
                let (wanted, list) = (self.evaluate(left)?, self.evaluate(right)?);
                let (wanted, list) = (self.resolve(wanted, at)?, self.resolve(list, at)?);
                let (wanted, list) = (wanted.as_slice(), if list == Value::Nothing { &[] } else { list.as_slice() });
                self.spend(wanted.len().saturating_mul(list.len()) / 4, at)?;
                wanted.iter().any(|wanted| list.iter().any(|entry| entry.equals(wanted)))
            }
            Operator::Unequal => !self.compare(Operator::Equal, left, right, at)?,
            _ => self.compare(operator, left, right, at)?,
        }))
    }

    fn compare(&mut self, operator: Operator, left: &'a Expr, right: &'a Expr, at: Extent) -> DeriveResult<bool> {
        let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
        let (left, right) = (self.resolve(left, at)?, self.resolve(right, at)?);
        let [lefts, rights] =
            [&left, &right].map(|side| if let Value::AnyOf(all) = side { all } else { std::slice::from_ref(side) });
        self.spend(lefts.len().saturating_mul(rights.len()), at)?;
        for (left, right) in lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right))) {
            let is_mixed =
                matches!((left, right), (Value::Text(_), Value::Number(_)) | (Value::Number(_), Value::Text(_)));
            let holds = match (operator, left.as_number().zip(right.as_number())) {
                (Operator::Equal, _) if !is_mixed => left.equals(right),
                (Operator::Less, Some((left, right))) => left < right,
                (Operator::AtMost, Some((left, right))) => left <= right,
                (Operator::More, Some((left, right))) => left > right,
                (Operator::AtLeast, Some((left, right))) => left >= right,
                _ => {
                    return Err(
                        self.fault(at, format!("{} cannot be compared with {}", left.describe(), right.describe()))
                    );
                }
            };
            if holds {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn arithmetic(&self, operator: Operator, left: i64, right: i64, at: Extent) -> DeriveResult<i64> {
        let result = match operator {
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            _ => left
                .checked_div(right)
                .map(|quotient| quotient - i64::from(left % right != 0 && (left < 0) != (right < 0))),
        };
        result.ok_or_else(|| {
            let what = if operator == Operator::Divide && right == 0 { "division by zero" } else { "overflow" };
            self.fault(at, format!("{what} in `{}`", at.quote(&self.tree.grammar.text)))
        })
    }
}
