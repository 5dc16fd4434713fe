//! The cells of one row that may move, all by one factor and in round numbers.

use levelwright_core::{Cell, Range, Span};
use levelwright_runtime::{CellLimit, Recipe};

use super::rounds::Contest;

/// A whole number below this moves in steps too large to level a row with.
const COARSE_BELOW: f64 = 20.0;

/// A column that may move, and whether a larger number in it makes a row stronger.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    pub index: usize,
    pub strengthens: bool,
}

/// A lever's position is the logarithm of the factor by which its cells have moved toward strength.
#[derive(Clone, Debug, Default)]
pub(super) struct Lever(Vec<MovableCell>);

#[derive(Clone, Debug)]
struct MovableCell {
    cell: Cell,
    start: Span,
    /// The numbers that the cell's ends may take. They include those that it has.
    allowed: Span,
    /// A range that the designer gave the cell, which may leave out the numbers that it has.
    wanted: Option<Span>,
    is_whole: bool,
    sign: f64,
    /// The position at which the cell stays while the others go on.
    held_at: Option<f64>,
}

impl Lever {
    /// Leaves out the cells that are locked, that are zero, or that have no effect in this row.
    pub fn of(recipe: &Recipe, contest: Contest, row: usize, columns: &[Column], within: f64) -> Self {
        let movable = |column: &Column| {
            let (cell, tables) = (Cell { table: contest.table, row, column: column.index }, recipe.tables());
            let (param, limit) = (tables.column_of(cell), recipe.cell_limit(cell));
            let (Range::Span(start), Range::Span(limits)) = (tables.range_of(cell), param.domain.limits()) else {
                return None;
            };
            if limit == Some(CellLimit::Locked)
                || start.high <= 0.0
                || recipe.why_unused(&tables.key_of(cell)).is_some()
            {
                return None;
            }
            let own = contest.info.bounds.iter().find(|bounds| bounds.column == param.key).map(|bounds| bounds.within);
            let near = Span::new(start.low / within, start.high * within);
            let allowed =
                [near].into_iter().chain(own).fold(limits, |a, b| Span::new(a.low.max(b.low), a.high.min(b.high)));
            let wanted = if let Some(CellLimit::Within(Range::Span(span))) = limit { Some(span) } else { None };
            let (allowed, sign) =
                (allowed.including(start.low).including(start.high), if column.strengthens { 1.0 } else { -1.0 });
            Some(MovableCell { cell, start, allowed, wanted, is_whole: param.domain.is_whole(), sign, held_at: None })
        };
        Self(columns.iter().filter_map(movable).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_column(&self, column: usize) -> bool {
        self.0.iter().any(|movable| movable.cell.column == column)
    }

    /// Returns the positions beyond which no cell moves any further, within a factor of `within`.
    pub fn travel(&self, within: f64) -> Span {
        let most = libm::log(within);
        let ends = self.0.iter().filter(|movable| movable.held_at.is_none()).flat_map(|movable| {
            let bounds = movable.bounds();
            [
                bounds.low / movable.start.high,
                bounds.high / if movable.start.low > 0.0 { movable.start.low } else { movable.start.high },
            ]
            .map(|factor| (movable.sign * libm::log(factor)).clamp(-most, most))
        });
        ends.fold(Span::new(0.0, 0.0), Span::including)
    }

    pub fn cells_at(&self, position: f64) -> impl Iterator<Item = (Cell, Range)> {
        self.0.iter().map(move |movable| (movable.cell, Range::Span(movable.at(movable.held_at.unwrap_or(position)))))
    }

    /// Holds the coarse cells at `position`, so that the others can make up for their steps. Returns whether any are left to.
    pub fn hold_coarse_cells(&mut self, position: f64) -> bool {
        let is_coarse = |movable: &MovableCell| {
            movable.held_at.is_none() && movable.is_whole && movable.at(position).high < COARSE_BELOW
        };
        let can_refine = self.0.iter().any(is_coarse)
            && self.0.iter().any(|movable| movable.held_at.is_none() && !is_coarse(movable));
        for movable in self.0.iter_mut().filter(|movable| can_refine && is_coarse(movable)) {
            movable.held_at = Some(position);
        }
        can_refine
    }
}

impl MovableCell {
    /// A cell outside the designer's range may move toward that range, and never away from it.
    fn bounds(&self) -> Span {
        let wanted =
            self.wanted.map_or(self.allowed, |wanted| wanted.including(self.start.low).including(self.start.high));
        Span::new(self.allowed.low.max(wanted.low), self.allowed.high.min(wanted.high))
    }

    fn at(&self, position: f64) -> Span {
        let factor = libm::exp(self.sign * position);
        let moved = |end: f64| {
            let (exact, bounds) = (self.bounds().clamp(end * factor), self.bounds());
            let round = round_within(exact, bounds, self.is_whole);
            // Rounding must not move a number the wrong way, or one that was hardly meant to move.
            if (round - exact).abs() < (end - exact).abs() { round } else { end }
        };
        let [low, high] = [self.start.low, self.start.high].map(moved);
        Span::new(low.min(high), high)
    }
}

/// Returns the round number nearest to `number` within `bounds`. A round number has two digits, or three of which the
/// first is 1 and the last 5, so that neighbours are never more than 5% apart.
pub(super) fn round_within(number: f64, bounds: Span, is_whole: bool) -> f64 {
    if number <= 0.0 {
        return number;
    }
    let exponent = libm::log10(number).floor() - 2.0;
    // Dividing by a power of ten gives the nearest decimal, where multiplying by its inverse may not.
    let scaled = |digits: f64| {
        if exponent < 0.0 { digits / libm::pow(10.0, -exponent) } else { digits * libm::pow(10.0, exponent) }
    };
    let digits = number / scaled(1.0);
    let step = if digits < 200.0 { 5.0 } else { 10.0 };
    let neighbours = match is_whole && scaled(step) < 1.0 {
        true => [number.floor(), number.ceil()],
        false => [(digits / step).floor(), (digits / step).ceil()].map(|steps| scaled(steps * step)),
    };
    let allowed = neighbours.into_iter().filter(|&round| bounds.contains(round));
    let nearest = allowed.min_by(|a, b| (a - number).abs().total_cmp(&(b - number).abs()));
    nearest.unwrap_or(if is_whole { number.round() } else { number })
}
