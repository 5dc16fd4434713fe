//! Drawing a record for a rule that has a `from:` line.

use levelwright_core::Stream;

use super::bind::{Cell, Column};
use super::derive::{Machine, Outcome};
use super::syntax::{Body, Extent, Item};
use super::{Origin, Plain, Row};

/// Weighted draws without replacement. It draws from running totals, tries again on a record that is gone,
/// and adds up anew once half the weight is.
struct Urn {
    weights: Vec<f64>,
    totals: Vec<f64>,
    gone: f64,
}

impl Urn {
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
            let place = self.totals.partition_point(|&total| total <= point);
            if let Some(weight) = self.weights.get_mut(place).filter(|weight| **weight > 0.0) {
                self.gone += std::mem::take(weight);
                return Some(place);
            }
        }
    }
}

/// A child rule's alternatives, worked out for this draw.
#[derive(Default)]
struct Filter {
    weights: Vec<f64>,
    ranges: Vec<Band>,
}

pub struct Band {
    alternative: usize,
    low: i64,
    high: i64,
}

impl Filter {
    /// The alternatives that a record's field fits.
    fn fitting<'f>(&'f self, cell: &'f Cell) -> impl Iterator<Item = usize> + 'f {
        let (number, strings) = match cell {
            Cell::Number(number) => (Some(*number), &[][..]),
            Cell::Matches(alternatives) => (None, &alternatives[..]),
        };
        let bands = self.ranges.iter().filter(move |band| number.is_some_and(|number| band.holds(number)));
        bands.map(|band| band.alternative).chain(strings.iter().copied()).filter(|&place| self.weights[place] > 0.0)
    }
}

impl Band {
    fn holds(&self, number: i64) -> bool {
        self.low <= number && number <= self.high
    }
}

impl<'a> Machine<'a> {
    /// A record's chance is the product of the weights that the alternative's children give it.
    pub fn pick_record(&mut self, node: usize, alternative: usize, stream: &mut Stream) -> Outcome<()> {
        let (grammar, rule) = (self.tree.grammar, self.tree.nodes[node].rule.expect("only rules have tables"));
        let (binding, written) = (&grammar.bindings[rule], &grammar.rules()[rule]);
        let (table, columns) = (binding.table.expect("it is sourced"), &binding.columns[alternative]);
        let items = written.alternatives[alternative].items();
        let count = grammar.tables[table].rows.len();
        let mut urn = Urn { weights: vec![1.0; count], totals: Vec::new(), gone: 0.0 };
        let filters = items.iter().zip(columns).map(|(item, column)| self.narrow(item, column, &mut urn.weights));
        let filters: Vec<Filter> = filters.collect::<Outcome<_>>()?;

        let (start, mut refusals) = (self.moment(), Vec::<(Extent, usize)>::new());
        let commonest =
            |refusals: &[(Extent, usize)]| refusals.iter().max_by_key(|(_, count)| *count).map(|(at, _)| *at);
        while let Some(place) = urn.draw(stream) {
            self.count_expansion(commonest(&refusals))?;
            self.spend(if urn.is_stale() { count / 8 } else { 1 }, commonest(&refusals).unwrap_or(written.at))?;
            let row = Row { table, place };
            let Some(unmet) = self.try_record(node, row, items, columns, &filters)? else { return Ok(()) };
            match refusals.iter_mut().find(|(at, _)| *at == unmet) {
                Some((_, count)) => *count += 1,
                None => refusals.push((unmet, 1)),
            }
            self.redraw(node, start);
        }
        Err(self.nothing_meets(node, commonest(&refusals).unwrap_or(written.at)))
    }

    fn narrow(&mut self, item: &'a Item, column: &Column, weights: &mut [f64]) -> Outcome<Filter> {
        let grammar = self.tree.grammar;
        self.spend(weights.len() / 8, item.at)?;
        let (mut filter, mut at) = (Filter::default(), item.at);
        match column {
            Column::Any => {}
            &Column::Named(place) => {
                let own = weights[place];
                weights.fill(0.0);
                weights[place] = own;
            }
            Column::Field { rule, cells, cell_of } => {
                self.act(&item.actions)?;
                let child = &grammar.rules()[*rule];
                (filter.weights, at) = (self.weights(&child.alternatives)?, child.at);
                for (alternative, written) in child.alternatives.iter().enumerate() {
                    if let Body::Range { low, high } = &written.body {
                        let (low, high) = (self.number(low)?, self.number(high.as_ref().unwrap_or(low))?);
                        filter.ranges.push(Band { alternative, low, high });
                    }
                }
                self.spend(cells.len() * filter.ranges.len() / 4, at)?;
                let factors: Vec<f64> =
                    cells.iter().map(|cell| filter.fitting(cell).map(|place| filter.weights[place]).sum()).collect();
                for (weight, &cell) in weights.iter_mut().zip(cell_of) {
                    // Finite, however many huge weights are multiplied.
                    *weight = (*weight * factors[cell as usize]).min(1e280);
                }
            }
        }
        if weights.iter().any(|&weight| weight > 0.0) {
            return Ok(filter);
        }
        let ranges: Vec<String> = filter.ranges.iter().map(|band| format!("{}..{}", band.low, band.high)).collect();
        let wish = if ranges.is_empty() { "a string whose weight is above 0".to_owned() } else { ranges.join(" or ") };
        let source = self.tree.nodes[self.current].rule.and_then(|rule| grammar.rules()[rule].source.as_ref());
        let (file, name) = (source.map_or("", |source| &source.file), item.at.quote(&grammar.text));
        Err(self.dead_end(at, format!("no record of `{file}` is left by the filter `{name}`, which asks for {wish}")))
    }

    /// Puts a record in the tree. Returns the condition that refuses it.
    fn try_record(
        &mut self,
        node: usize,
        row: Row,
        items: &'a [Item],
        columns: &[Column],
        filters: &[Filter],
    ) -> Outcome<Option<Extent>> {
        let grammar = self.tree.grammar;
        (self.tree.nodes[node].row, self.tree.nodes[node].value) =
            (Some(row), grammar.tables[row.table].name(row.place).map(Plain::Text));
        for ((item, column), filter) in items.iter().zip(columns).zip(filters) {
            let Column::Field { rule, cells, cell_of } = column else {
                self.current = node;
                self.act(&item.actions)?;
                continue;
            };
            let (cell, child) = (&cells[cell_of[row.place] as usize], self.push(Some(*rule), Some(node)));
            let place = filter.fitting(cell).next().expect("a candidate fits every filter");
            let alternative = &grammar.rules()[*rule].alternatives[place];
            self.tree.nodes[child].origin = Origin::Alternative(place);
            self.tree.nodes[child].value = match *cell {
                Cell::Number(number) => Some(Plain::Number(number)),
                Cell::Matches(_) => alternative.terminal().map(Plain::Text),
            };
            alternative.items().iter().try_for_each(|item| self.act(&item.actions))?;
            if let Some(unmet) = self.unmet_condition(child)? {
                return Ok(Some(unmet));
            }
        }
        self.unmet_condition(node)
    }
}
