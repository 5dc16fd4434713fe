//! Drawing a record for a rule that has a `from:` line.

use levelwright_core::Stream;

use super::bind::{Cell, Column};
use super::derive::{DeriveResult, Interpreter};
use super::syntax::{Body, Extent, Item};
use super::{Origin, Row, Scalar};

/// Makes weighted draws without replacement. It draws from running totals, tries again on a record that is gone,
/// and recalculates the totals once half the weight is gone.
struct WeightedSampler {
    weights: Vec<f64>,
    totals: Vec<f64>,
    gone: f64,
}

impl WeightedSampler {
    fn is_stale(&self) -> bool {
        self.totals.last().is_none_or(|total| 2.0 * self.gone >= *total)
    }

    fn draw(&mut self, stream: &mut Stream) -> Option<usize> {
        if self.is_stale() {
            let mut total = 0.0;
            let mut add = |weight| {
                total += weight;
                total
            };
            (self.totals, self.gone) = (self.weights.iter().map(&mut add).collect(), 0.0);
        }
        let total = self.totals.last().copied().filter(|&total| total > 0.0)?;
        loop {
            let point = stream.unit() * total;
            let index = self.totals.partition_point(|&total| total <= point);
            if let Some(weight) = self.weights.get_mut(index).filter(|weight| **weight > 0.0) {
                self.gone += std::mem::take(weight);
                return Some(index);
            }
        }
    }
}

/// A child rule's alternatives, worked out for this draw.
#[derive(Default)]
struct Filter {
    weights: Vec<f64>,
    ranges: Vec<NumberRange>,
}

pub struct NumberRange {
    alternative: usize,
    low: i64,
    high: i64,
}

impl Filter {
    fn fitting<'f>(&'f self, cell: &'f Cell) -> impl Iterator<Item = usize> + 'f {
        let (number, strings) = match cell {
            Cell::Number(number) => (Some(*number), &[][..]),
            Cell::Matches(alternatives) => (None, &alternatives[..]),
        };
        let ranges = self.ranges.iter().filter(move |range| number.is_some_and(|number| range.holds(number)));
        ranges.map(|range| range.alternative).chain(strings.iter().copied()).filter(|&index| self.weights[index] > 0.0)
    }
}

impl NumberRange {
    fn holds(&self, number: i64) -> bool {
        self.low <= number && number <= self.high
    }
}

impl<'a> Interpreter<'a> {
    /// A record's chance is the product of the weights that the alternative's children give it.
    pub fn pick_record(&mut self, node: usize, alternative: usize, stream: &mut Stream) -> DeriveResult<()> {
        let (grammar, rule) = (self.tree.grammar, self.tree.nodes[node].rule.expect("only rules have tables"));
        let (binding, written) = (&grammar.bindings[rule], &grammar.rules()[rule]);
        let (table, columns) = (binding.table.expect("it is sourced"), &binding.columns[alternative]);
        let items = written.alternatives[alternative].items();
        let count = grammar.tables[table].rows.len();
        let mut sampler = WeightedSampler { weights: vec![1.0; count], totals: Vec::new(), gone: 0.0 };
        let filters = items.iter().zip(columns).map(|(item, column)| self.narrow(item, column, &mut sampler.weights));
        let filters: Vec<Filter> = filters.collect::<DeriveResult<_>>()?;

        let (start, mut refusals) = (self.checkpoint(), Vec::<(Extent, usize)>::new());
        let commonest =
            |refusals: &[(Extent, usize)]| refusals.iter().max_by_key(|(_, count)| *count).map(|(at, _)| *at);
        while let Some(index) = sampler.draw(stream) {
            self.count_expansion(commonest(&refusals))?;
            self.spend(if sampler.is_stale() { count / 8 } else { 1 }, commonest(&refusals).unwrap_or(written.at))?;
            let row = Row { table, index };
            let Some(unmet) = self.try_record(node, row, items, columns, &filters)? else { return Ok(()) };
            match refusals.iter_mut().find(|(at, _)| *at == unmet) {
                Some((_, count)) => *count += 1,
                None => refusals.push((unmet, 1)),
            }
            self.redraw(node, start);
        }
        Err(self.nothing_meets(node, commonest(&refusals).unwrap_or(written.at)))
    }

    fn narrow(&mut self, item: &'a Item, column: &Column, weights: &mut [f64]) -> DeriveResult<Filter> {
        let grammar = self.tree.grammar;
        self.spend(weights.len() / 8, item.at)?;
        let (mut filter, mut at) = (Filter::default(), item.at);
        match column {
            Column::Any => {}
            &Column::Named(index) => {
                let own = weights[index];
                weights.fill(0.0);
                weights[index] = own;
            }
            Column::Field { rule, cells, cell_of } => {
                self.act(&item.actions)?;
                let child = &grammar.rules()[*rule];
                (filter.weights, at) = (self.weights(&child.alternatives)?, child.at);
                for (alternative, written) in child.alternatives.iter().enumerate() {
                    if let Body::Range { low, high } = &written.body {
                        let (low, high) = (self.number(low)?, self.number(high.as_ref().unwrap_or(low))?);
                        filter.ranges.push(NumberRange { alternative, low, high });
                    }
                }
                self.spend(cells.len() * filter.ranges.len() / 4, at)?;
                let factors: Vec<f64> =
                    cells.iter().map(|cell| filter.fitting(cell).map(|index| filter.weights[index]).sum()).collect();
                for (weight, &cell) in weights.iter_mut().zip(cell_of) {
                    // The cap keeps the weight finite, however many huge weights are multiplied.
                    *weight = (*weight * factors[cell as usize]).min(1e280);
                }
            }
        }
        if weights.iter().any(|&weight| weight > 0.0) {
            return Ok(filter);
        }
        let ranges: Vec<String> = filter.ranges.iter().map(|range| format!("{}..{}", range.low, range.high)).collect();
        let wanted =
            if ranges.is_empty() { "a string whose weight is above 0".to_owned() } else { ranges.join(" or ") };
        let source = self.tree.nodes[self.current].rule.and_then(|rule| grammar.rules()[rule].source.as_ref());
        let (file, name) = (source.map_or("", |source| &source.file), item.at.quote(&grammar.text));
        Err(self.dead_end(at, format!("no record of `{file}` is left by the filter `{name}`, which asks for {wanted}")))
    }

    /// Puts a record in the tree, and returns the condition that refuses it, if there is one.
    fn try_record(
        &mut self,
        node: usize,
        row: Row,
        items: &'a [Item],
        columns: &[Column],
        filters: &[Filter],
    ) -> DeriveResult<Option<Extent>> {
        let grammar = self.tree.grammar;
        (self.tree.nodes[node].row, self.tree.nodes[node].value) =
            (Some(row), grammar.tables[row.table].name(row.index).map(Scalar::Text));
        for ((item, column), filter) in items.iter().zip(columns).zip(filters) {
            let Column::Field { rule, cells, cell_of } = column else {
                self.current = node;
                self.act(&item.actions)?;
                continue;
            };
            let (cell, child) = (&cells[cell_of[row.index] as usize], self.push(Some(*rule), Some(node)));
            let index = filter.fitting(cell).next().expect("a candidate fits every filter");
            let alternative = &grammar.rules()[*rule].alternatives[index];
            self.tree.nodes[child].origin = Origin::Alternative(index);
            self.tree.nodes[child].value = match *cell {
                Cell::Number(number) => Some(Scalar::Number(number)),
                Cell::Matches(_) => alternative.terminal().map(Scalar::Text),
            };
            alternative.items().iter().try_for_each(|item| self.act(&item.actions))?;
            if let Some(unmet) = self.unmet_condition(child)? {
                return Ok(Some(unmet));
            }
        }
        self.unmet_condition(node)
    }
}
