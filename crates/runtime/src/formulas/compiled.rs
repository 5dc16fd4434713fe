//! A recipe's formulas with their names resolved, in an order in which they can be evaluated.

use std::sync::Arc;

use levelwright_core::formula::{Expression, FormulaError, with_names_replaced};
use levelwright_core::{
    Basis, Domain, Metric, Param, PlayInfo, PlayedFormula, PlayedMean, Schema, Tables, is_same_name,
};
use levelwright_shooter::director::Prediction;

use super::{Formulas, MetricFormula};

/// Our CSV files have these columns beside a level's metrics, and a formula reads the other words as operators.
const RESERVED: [&str; 15] = [
    "seed",
    "id",
    "player",
    "run",
    "rules",
    "failure",
    "rating",
    "predicted_rating",
    "prediction",
    "beaten",
    "and",
    "or",
    "not",
    "true",
    "false",
];

/// A seed gives up sooner on a rule for which bots must play every draw.
const MAX_PLAYED_DRAWS: usize = 200;

/// One of a recipe's formulas, by its index among the metrics or among the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FormulaRef {
    Metric(usize),
    Rule(usize),
}

#[derive(Clone, Debug)]
pub struct FormulaFault {
    pub formula: FormulaRef,
    pub error: FormulaError,
    /// The error as a sentence that names the formula and the column.
    pub sentence: String,
}

/// A name that a formula can use.
#[derive(Clone, Debug)]
pub struct Term {
    pub key: String,
    pub help: String,
    variable: Variable,
}

#[derive(Clone, Debug)]
enum Variable {
    Param(usize),
    /// An index into the schema's metrics.
    Metric(usize),
    Cell(f64),
    Mean {
        bots: Vec<usize>,
        column: usize,
    },
    /// An index into the designer's metrics.
    Formula(usize),
}

/// The numbers of one level. NaN is a missing value.
pub(crate) trait Readings {
    fn param(&self, index: usize) -> f64;
    fn metric(&self, index: usize) -> f64;
    fn mean(&self, bots: &[usize], column: usize) -> f64;
}

#[derive(Default)]
pub(crate) struct CompiledFormulas {
    /// The list is empty in a recipe that has no formulas.
    pub terms: Vec<Term>,
    metrics: Vec<CompiledMetric>,
    /// The indices of the metrics, each after those that it uses. Within a cycle a metric reads the next as missing.
    order: Vec<usize>,
    rules: Vec<CompiledRule>,
    /// The bots that must play a level before the rules can judge it.
    pub bots_of_rules: Vec<usize>,
    pub faults: Vec<FormulaFault>,
}

struct CompiledMetric {
    name: String,
    expression: Option<Expression>,
    needs: Needs,
    /// A metric whose name is taken is not among the schema's.
    is_declared: bool,
}

impl CompiledMetric {
    fn is_declared_as(&self, basis: Basis) -> bool {
        self.is_declared && self.needs.basis() == basis
    }
}

struct CompiledRule {
    text: Arc<str>,
    expression: Option<Expression>,
    needs: Needs,
}

/// What a formula reads beyond a level's parameters and measured metrics, itself or through other formulas.
#[derive(Clone, Default)]
struct Needs {
    predictions: bool,
    bots: Vec<usize>,
}

impl Needs {
    fn basis(&self) -> Basis {
        match self {
            Self { bots, .. } if !bots.is_empty() => Basis::BotPlayed,
            Self { predictions: true, .. } => Basis::Predicted,
            _ => Basis::Measured,
        }
    }
}

/// Lists the names of a schema. A metric comes before a parameter of the same key, and so hides it.
pub(super) fn terms(schema: &Schema, tables: &Tables) -> Vec<Term> {
    let term = |key: &str, help: &str, variable| Term { key: key.to_owned(), help: help.to_owned(), variable };
    let is_number = |param: &Param| !matches!(param.domain, Domain::Choice(_));
    let metrics = schema
        .metrics
        .iter()
        .enumerate()
        .map(|(index, metric)| term(&metric.key, &metric.help, Variable::Metric(index)));

    let params = schema.params.iter().enumerate().filter(|(_, param)| is_number(param));
    let params = params.map(|(index, param)| term(&param.key, &param.help, Variable::Param(index)));
    let means = schema.play.iter().flat_map(PlayInfo::means);
    let means = means
        .map(|PlayedMean { metric, bots, column }| term(&metric.key, &metric.help, Variable::Mean { bots, column }));
    let cells = tables.cells().filter(|&cell| is_number(tables.column_of(cell))).map(|cell| {
        term(&tables.key_of(cell), &tables.column_of(cell).help, Variable::Cell(tables.range_of(cell).middle()))
    });
    metrics.chain(params).chain(means).chain(cells).collect()
}

impl CompiledFormulas {
    /// Compiles the formulas, and adds their metrics to the schema.
    pub fn new(formulas: &Formulas, schema: &mut Schema, tables: &Tables) -> Self {
        let mut compiled = Self::default();
        if formulas.is_empty() {
            return compiled;
        }
        compiled.parse(formulas, schema, tables);
        let mut is_settled = vec![false; compiled.metrics.len()];
        for index in 0..is_settled.len() {
            compiled.settle(index, &mut Vec::new(), &mut is_settled, formulas, schema);
        }
        for index in 0..compiled.rules.len() {
            let needs = compiled.needs_of(compiled.rules[index].expression.as_ref(), schema);
            merge_bots(&mut compiled.bots_of_rules, &needs.bots);
            compiled.rules[index].needs = needs;
        }
        if !compiled.bots_of_rules.is_empty() {
            schema.rule_attempts = schema.rule_attempts.min(MAX_PLAYED_DRAWS);
        }
        compiled.declare(formulas, schema);
        compiled
    }

    fn parse(&mut self, formulas: &Formulas, schema: &Schema, tables: &Tables) {
        self.terms = terms(schema, tables);
        for (index, MetricFormula { name, text }) in formulas.metrics.iter().enumerate() {
            let params = schema.params.iter().map(|param| param.key.as_str());
            let columns = schema.play.iter().flat_map(|info| &info.columns).chain(&schema.metrics);
            let mut taken =
                columns.map(|metric| metric.key.as_str()).chain(params).chain(RESERVED).chain(Prediction::KEYS);
            let is_declared = !taken.any(|key| is_same_name(key, name));
            if !is_declared {
                let message = format!("the name `{name}` is taken; give the metric another");
                self.add_fault(formulas, FormulaRef::Metric(index), FormulaError { message, span: 0..0 });
            }
            self.terms.push(Term {
                key: name.clone(),
                help: format!("Your formula: {text}"),
                variable: Variable::Formula(index),
            });
            self.metrics.push(CompiledMetric {
                name: name.clone(),
                expression: None,
                needs: Needs::default(),
                is_declared,
            });
        }

        let names: Vec<String> = self.terms.iter().map(|term| term.key.clone()).collect();
        for (index, metric) in formulas.metrics.iter().enumerate() {
            let parsed = Expression::parse(&metric.text, &names);
            self.metrics[index].expression =
                parsed.map_err(|error| self.add_fault(formulas, FormulaRef::Metric(index), error)).ok();
        }
        for (index, text) in formulas.rules.iter().enumerate() {
            let parsed = Expression::parse(text, &names).and_then(|expression| match expression.is_condition() {
                true => Ok(expression),
                false => {
                    Err(FormulaError { message: "a rule must compare, as in `a <= 2`".to_owned(), span: 0..text.len() })
                }
            });
            let expression = parsed.map_err(|error| self.add_fault(formulas, FormulaRef::Rule(index), error)).ok();
            self.rules.push(CompiledRule { text: text.as_str().into(), expression, needs: Needs::default() });
        }
    }

    fn add_fault(&mut self, formulas: &Formulas, formula: FormulaRef, error: FormulaError) {
        let what = match formula {
            FormulaRef::Metric(index) => format!("the metric `{}`", formulas.metrics[index].name),
            FormulaRef::Rule(index) => format!("rule {}", index + 1),
        };
        self.faults.push(FormulaFault { formula, sentence: error.describe(&what, formulas.text_of(formula)), error });
    }

    /// Puts a metric in order after those that it uses. `path` holds the metrics that wait for it, each with the
    /// place where it names the next.
    fn settle(
        &mut self,
        index: usize,
        path: &mut Vec<(usize, std::ops::Range<usize>)>,
        is_settled: &mut [bool],
        formulas: &Formulas,
        schema: &Schema,
    ) {
        if let Some(start) = path.iter().position(|(waiting, _)| *waiting == index) {
            return self.add_cycle(&path[start..], formulas);
        } else if is_settled[index] {
            return;
        }
        let mentions =
            self.metrics[index].expression.iter().flat_map(Expression::mentions).cloned().collect::<Vec<_>>();
        for mention in mentions {
            if let Variable::Formula(used) = self.terms[mention.variable].variable {
                path.push((index, mention.span));
                self.settle(used, path, is_settled, formulas, schema);
                path.pop();
            }
        }
        is_settled[index] = true;
        self.metrics[index].needs = self.needs_of(self.metrics[index].expression.as_ref(), schema);
        self.order.push(index);
    }

    fn add_cycle(&mut self, cycle: &[(usize, std::ops::Range<usize>)], formulas: &Formulas) {
        for (position, (index, span)) in cycle.iter().enumerate() {
            let others = cycle[position + 1..].iter().chain(&cycle[..position]);
            let through: String =
                others.map(|(other, _)| format!(", through `{}`", self.metrics[*other].name)).collect();
            let message = format!("`{}` depends on itself{through}", self.metrics[*index].name);
            if self.faults.iter().all(|fault| fault.formula != FormulaRef::Metric(*index)) {
                self.add_fault(formulas, FormulaRef::Metric(*index), FormulaError { message, span: span.clone() });
            }
        }
    }

    fn needs_of(&self, expression: Option<&Expression>, schema: &Schema) -> Needs {
        let mut needs = Needs::default();
        for mention in expression.iter().flat_map(|expression| expression.mentions()) {
            match &self.terms[mention.variable].variable {
                Variable::Metric(index) => needs.predictions |= schema.metrics[*index].basis == Basis::Predicted,
                Variable::Mean { bots, .. } => merge_bots(&mut needs.bots, bots),
                Variable::Formula(index) => {
                    needs.predictions |= self.metrics[*index].needs.predictions;
                    merge_bots(&mut needs.bots, &self.metrics[*index].needs.bots);
                }
                Variable::Param(_) | Variable::Cell(_) => {}
            }
        }
        needs
    }

    fn declare(&mut self, formulas: &Formulas, schema: &mut Schema) {
        for (compiled, MetricFormula { name, text }) in
            self.metrics.iter().zip(&formulas.metrics).filter(|(compiled, _)| compiled.is_declared)
        {
            let (basis, help) = (compiled.needs.basis(), format!("Your formula: {text}"));
            let metric = Metric { key: name.clone(), label: name.clone(), unit: String::new(), help, basis };
            match basis {
                Basis::BotPlayed => {
                    schema.played_formulas.push(PlayedFormula { metric, bots: compiled.needs.bots.clone() })
                }
                Basis::Measured | Basis::Predicted => schema.add_metric(metric),
            }
        }
        // The measured formulas have moved the predicted metrics along.
        for term in &mut self.terms {
            if let Variable::Metric(index) = &mut term.variable {
                *index = schema.metrics.iter().position(|metric| metric.key == term.key).unwrap_or(*index);
            }
        }
    }

    pub fn count_of(&self, basis: Basis) -> usize {
        self.metrics.iter().filter(|metric| metric.is_declared_as(basis)).count()
    }

    /// Returns the values of the declared metrics of one basis, in the schema's order.
    pub fn values_of(&self, basis: Basis, readings: &impl Readings) -> Vec<f64> {
        if self.count_of(basis) == 0 {
            return Vec::new();
        }
        let values = self.metrics.iter().zip(self.evaluate_metrics(basis, readings));
        values.filter(|(metric, _)| metric.is_declared_as(basis)).map(|(_, value)| value).collect()
    }

    /// Returns the value of the declared metric of this name, or `None` if there is no such metric.
    pub fn value_of(&self, name: &str, readings: &impl Readings) -> Option<f64> {
        let index = self.metrics.iter().position(|metric| metric.is_declared && metric.name == name)?;
        Some(self.evaluate_metrics(self.metrics[index].needs.basis(), readings)[index])
    }

    /// Evaluates either the rules that need plays or the others. A rule with an error is left out.
    pub fn rule_values(&self, are_played: bool, readings: &impl Readings) -> Vec<(Arc<str>, f64)> {
        if self.rules.is_empty() {
            return Vec::new();
        }
        let metrics = self.evaluate_metrics(if are_played { Basis::BotPlayed } else { Basis::Predicted }, readings);
        let rules = self.rules.iter().filter(|rule| rule.needs.bots.is_empty() != are_played);
        rules
            .filter_map(|rule| Some((rule.text.clone(), self.evaluate(rule.expression.as_ref()?, &metrics, readings))))
            .collect()
    }

    /// Evaluates every metric that needs no more than `basis` does. The others are missing.
    fn evaluate_metrics(&self, basis: Basis, readings: &impl Readings) -> Vec<f64> {
        let mut values = vec![f64::NAN; self.metrics.len()];
        for &index in &self.order {
            let CompiledMetric { expression, needs, .. } = &self.metrics[index];
            let is_known = basis == Basis::BotPlayed || needs.basis() == Basis::Measured || needs.basis() == basis;
            if let Some(expression) = expression.as_ref().filter(|_| is_known) {
                values[index] = self.evaluate(expression, &values, readings);
            }
        }
        values
    }

    fn evaluate(&self, expression: &Expression, metrics: &[f64], readings: &impl Readings) -> f64 {
        expression.evaluate(|term| match &self.terms[term].variable {
            Variable::Param(index) => readings.param(*index),
            Variable::Metric(index) => readings.metric(*index),
            Variable::Cell(value) => *value,
            Variable::Mean { bots, column } => readings.mean(bots, *column),
            Variable::Formula(index) => metrics[*index],
        })
    }

    /// Returns the formulas, with each name for which `rename` gives another replaced.
    pub(super) fn renamed(&self, formulas: &Formulas, rename: impl Fn(&str) -> Option<String>) -> Formulas {
        let (mut renamed, is_known) =
            (formulas.clone(), |name: &str| self.terms.iter().any(|term| is_same_name(&term.key, name)));
        for text in renamed.metrics.iter_mut().map(|metric| &mut metric.text).chain(&mut renamed.rules) {
            *text = with_names_replaced(text, is_known, &rename);
        }
        renamed
    }
}

fn merge_bots(bots: &mut Vec<usize>, more: &[usize]) {
    bots.extend_from_slice(more);
    bots.sort_unstable();
    bots.dedup();
}
