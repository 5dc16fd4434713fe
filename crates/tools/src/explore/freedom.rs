//! Works out what a tool may move in a recipe, and how far.

use levelwright_core::{Domain, Param, Problem, Range, Span};
use levelwright_runtime::{CellLimit, Recipe};

use super::Variable;

/// A move is near while it stays within this factor of the designer's range, and no far move goes past the second.
const NEAR_FACTOR: f64 = 2.0;
const FAR_FACTOR: f64 = 20.0;
/// A factor means little close to zero, so a value that may be zero can also move by these shares of its slider.
const NEAR_SHARE: f64 = 0.4;
const FAR_SHARE: f64 = 1.0;

/// What the designer freed and locked for one use of a tool, on top of the recipe's own locks and ranges.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Freedom {
    /// Each has the range that it must stay within, if one was given. A later entry overrides an earlier one.
    pub freed: Vec<(Variable, Option<Range>)>,
    pub locked: Vec<Variable>,
    /// Whether the parameters that were not freed stay as they are.
    pub is_only_freed: bool,
}

/// A variable that may move.
#[derive(Clone, Debug)]
pub(super) struct FreeVariable {
    pub variable: Variable,
    pub param: Param,
    /// The range that the recipe has.
    pub start: Range,
    /// The range that the designer told it to stay within.
    pub within: Option<Range>,
    /// Whether the designer freed it, as opposed to its being an ordinary unlocked parameter.
    pub is_freed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    Near,
    Far,
}

impl Freedom {
    /// Reads each of `free` as `KEY` or `KEY=LOW..HIGH`, and each of `lock` as a key.
    pub fn parse(recipe: &Recipe, free: &[String], lock: &[String]) -> Result<Self, Problem> {
        let mut freedom = Self::default();
        for text in free {
            let (key, within) = Self::split(text);
            for variable in Variable::find_all(recipe, key)? {
                let within = within.map(|within| variable.param(recipe).parse_range(within)).transpose()?;
                freedom.freed.push((variable, within));
            }
        }
        for key in lock {
            freedom.locked.extend(Variable::find_all(recipe, key)?);
        }
        Ok(freedom)
    }

    /// Splits `KEY=LOW..HIGH` into the key and the range.
    pub fn split(text: &str) -> (&str, Option<&str>) {
        text.split_once('=').map_or((text.trim(), None), |(key, within)| (key.trim(), Some(within)))
    }

    /// Lists the variables that may move: the parameters in their order, and then the cells. Seeds are among them.
    pub(super) fn variables(&self, recipe: &Recipe) -> Vec<FreeVariable> {
        let cells = recipe.tables().cells().filter(|&cell| {
            recipe.cell_limit(cell).is_some() || self.freed.iter().any(|(freed, _)| *freed == Variable::Cell(cell))
        });
        let cells = cells.map(|cell| Variable::of_cell(recipe, cell)).filter(|one| matches!(one, Variable::Cell(_)));
        let params = (0..recipe.schema().params.len()).map(Variable::Param);
        params.chain(cells).filter_map(|variable| self.free_variable(recipe, variable)).collect()
    }

    /// Returns the keys of the variables that were freed, but which a lock holds still.
    pub fn overruled(&self, recipe: &Recipe) -> Vec<String> {
        let held = self.freed.iter().filter(|(variable, _)| is_locked(recipe, *variable));
        held.map(|(variable, _)| variable.param(recipe).key).collect()
    }

    /// Returns the range that the designer gave a variable, here or in the table.
    pub(super) fn within(&self, recipe: &Recipe, variable: Variable) -> Option<Range> {
        let given = self.freed.iter().rev().filter(|(freed, _)| *freed == variable).find_map(|(_, within)| *within);
        given.or_else(|| match recipe.cell_limit(variable.cell(recipe)?)? {
            CellLimit::Within(range) => Some(range),
            CellLimit::Locked => None,
        })
    }

    fn free_variable(&self, recipe: &Recipe, variable: Variable) -> Option<FreeVariable> {
        let within = self.within(recipe, variable);
        let is_freed = within.is_some() || self.freed.iter().any(|(freed, _)| *freed == variable);
        let has_room = |index: usize| recipe.schema().params[index].tools_within.is_none_or(|span| span.width() > 0.0);
        let is_ordinary = matches!(variable, Variable::Param(index) if recipe.is_free(index) && has_room(index))
            && !self.is_only_freed;
        let may_move = (is_freed || is_ordinary) && !is_locked(recipe, variable) && !self.locked.contains(&variable);
        may_move.then(|| FreeVariable {
            variable,
            param: variable.param(recipe),
            start: variable.range(recipe),
            within,
            is_freed,
        })
    }
}

fn is_locked(recipe: &Recipe, variable: Variable) -> bool {
    matches!(variable, Variable::Param(index) if recipe.settings().locks[index].is_some())
        || variable.cell(recipe).is_some_and(|cell| recipe.cell_limit(cell) == Some(CellLimit::Locked))
}

impl FreeVariable {
    /// Returns the values that the variable may take. A range that the designer gave holds at any reach.
    pub fn bounds(&self, reach: Reach) -> Range {
        let (factor, share) = if reach == Reach::Near { (NEAR_FACTOR, NEAR_SHARE) } else { (FAR_FACTOR, FAR_SHARE) };
        match (self.within, self.start, &self.param.domain) {
            (Some(within), ..) => within,
            (None, Range::Span(span), &Domain::Number { whole, limits, track }) => {
                // A column's slider may span its hard limits, which says nothing about the size of its values.
                let is_sized = matches!(self.variable, Variable::Cell(_)) && span.high > 0.0;
                let slack = if limits.low > 0.0 || is_sized { 0.0 } else { share * track.width().min(100.0) };
                let low = (span.low / factor).min(span.low * factor).min(span.low - slack);
                let high = (span.high * factor).max(span.high / factor).max(span.high + slack);
                let span = if whole { Span::new(low.floor(), high.ceil()) } else { Span::new(low, high) };
                let usual = self.param.tools_within.filter(|_| !self.is_freed).unwrap_or(limits);
                let [low, high] = [span.low, span.high].map(|end| limits.clamp(usual.clamp(end)));
                Range::between(low, high)
            }
            (None, start, _) if reach == Reach::Near && !self.is_freed => start,
            (None, _, domain) => domain.limits(),
        }
    }

    /// Returns whether moving to `range` goes beyond the near bounds.
    pub fn is_far(&self, range: Range) -> bool {
        match (self.bounds(Reach::Near), range) {
            (Range::Span(near), Range::Span(span)) => span.low < near.low || span.high > near.high,
            (Range::Among(near), Range::Among(subset)) => subset.indices().any(|option| !near.contains(option)),
            _ => false,
        }
    }
}
