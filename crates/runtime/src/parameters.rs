//! A recipe's parameters as a game lists and sets them.

use std::fmt::Display;
use std::ops::RangeInclusive;

use levelwright_core::{Domain, Error, Param, ParamValue, Range, Value};

use crate::Recipe;

/// One of a recipe's parameters, with what a game needs to show a control for it.
#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    param: &'a Param,
    range: Range,
}

/// A set of values of a [`Parameter`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParamRange {
    /// The numbers between two ends, both included.
    Numbers(RangeInclusive<f64>),
    /// Some of the options of a flag or a choice.
    Options(Vec<ParamValue>),
}

impl<'a> Parameter<'a> {
    /// The parameter's key in files, in [`Recipe::set_value`] and in [`Level::param`](crate::Level::param).
    pub fn key(&self) -> &'a str {
        &self.param.key
    }

    /// The parameter's name in the editor.
    pub fn label(&self) -> &'a str {
        &self.param.label
    }

    /// A sentence or two on what the parameter does.
    pub fn help(&self) -> &'a str {
        &self.param.help
    }

    /// The parameter's unit, such as `tiles`. It is empty for a flag, a choice or a seed.
    pub fn unit(&self) -> &'a str {
        &self.param.unit
    }

    /// Whether the parameter takes only whole numbers.
    pub fn is_whole_number(&self) -> bool {
        matches!(self.param.domain, Domain::Number { whole: true, .. } | Domain::Seed)
    }

    /// Every value that the parameter allows.
    pub fn limits(&self) -> ParamRange {
        self.describe(self.param.domain.limits())
    }

    /// The values that the recipe draws the parameter from. A locked parameter has only one.
    pub fn range(&self) -> ParamRange {
        self.describe(self.range)
    }

    fn describe(&self, range: Range) -> ParamRange {
        match range {
            Range::Span(span) => ParamRange::Numbers(span.low..=span.high),
            Range::Among(options) => {
                ParamRange::Options(options.indices().map(|index| self.param.write(Value::Choice(index))).collect())
            }
        }
    }
}

impl Recipe {
    /// Every parameter, in the order in which the editor shows them.
    pub fn parameters(&self) -> impl Iterator<Item = Parameter<'_>> {
        let params = self.schema().params.iter().enumerate();
        params.map(|(index, param)| Parameter { param, range: self.settings().effective(index) })
    }

    /// Locks a parameter, or sets a table's cell, at a number, a flag or the name of an option.
    ///
    /// # Errors
    /// For an unknown key, or a value that the parameter does not allow. The recipe is unchanged.
    pub fn set_value(&mut self, key: &str, value: impl Into<ParamValue>) -> Result<(), Error> {
        self.set(key, &value.into().to_string())
    }

    /// Lets a parameter, or a table's cell, be drawn from these numbers.
    ///
    /// # Errors
    /// For an unknown key, or a range that the parameter does not allow. The recipe is unchanged.
    pub fn set_between(&mut self, key: &str, numbers: RangeInclusive<impl Into<f64> + Display>) -> Result<(), Error> {
        let (low, high) = numbers.into_inner();
        self.set(key, &format!("{low}..{high}"))
    }
}
