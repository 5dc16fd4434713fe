//! The search that levels a table. Every row moves at once, each by its own secant step on a log-log scale, and every
//! step is measured on the same rounds.

use levelwright_core::{Cancel, Depth, Entrant, Error, Span};
use levelwright_runtime::Recipe;

use super::estimate::{mean, median};
use super::lever::{Column, Lever};
use super::rounds::Contest;
use crate::explore::Seeds;

/// A row within this much of the common level, as a logarithm, is level. One that starts there is left alone.
const TOLERANCE: f64 = 0.045;
/// Each step widens the tolerance by this share, so that the search does not chase noise.
const TOLERANCE_GROWTH: f64 = 0.1;
/// The search first gets near on few rounds, and then closes in on all of them.
const ROUGH: Pass = Pass { tolerance: 0.15, round_divisor: 4, steps: 10 };
const FINE: Pass = Pass { tolerance: TOLERANCE, round_divisor: 1, steps: 5 };
pub(super) const MIN_ROUNDS: u32 = 6;

/// A row is given up after this many steps in a row that bring it no nearer.
const PATIENCE: usize = 3;
/// The largest step of a lever, and the step by which a column is tried, as logarithms.
const MAX_STEP: f64 = 1.2;
const PROBE_STEP: f64 = 0.5;
/// A column is of no use if strength changes by less than this power of it.
const MIN_ELASTICITY: f64 = 0.03;
/// What moving a lever costs, against missing the level. So a cell is not moved far for next to nothing.
const MOVE_COST: f64 = 0.08;
/// The common level gives way by this much at most, as a logarithm, to rows that cannot move far enough.
const MAX_CONCESSION: f64 = 0.4;
/// A strength counts as at least this share of the strongest row's, so that it has a logarithm.
const FLOOR: f64 = 0.002;

struct Pass {
    tolerance: f64,
    round_divisor: u32,
    steps: usize,
}

pub(super) struct Leveller<'a> {
    recipe: &'a Recipe,
    contest: Contest<'a>,
    seeds: Seeds,
    within: f64,
    cancel: &'a Cancel,
    rows: Vec<RowSearch>,
    /// The columns that were asked for, and that hardly change any row's strength.
    pub idle_columns: Vec<usize>,
    pub plays: usize,
}

#[derive(Clone)]
struct RowSearch {
    row: usize,
    lever: Lever,
    /// The position from which moves are counted.
    origin: f64,
    position: f64,
    /// The logarithm of the strength at `position`.
    strength: f64,
    /// The change of that logarithm with the position.
    slope: f64,
    /// The positions that were tried, in order.
    trials: Vec<Trial>,
    max_step: f64,
    stalls: usize,
    is_given_up: bool,
}

#[derive(Clone, Copy)]
struct Trial {
    position: f64,
    /// The logarithm of the row's strength over the common level.
    excess: f64,
}

impl Trial {
    fn loss(self, origin: f64) -> f64 {
        (self.excess.abs() - TOLERANCE).max(0.0) + MOVE_COST * (self.position - origin).abs()
    }
}

impl<'a> Leveller<'a> {
    /// Tries each column up and down, to learn which way it works and how hard.
    pub fn new(
        recipe: &'a Recipe,
        contest: Contest<'a>,
        columns: &[usize],
        within: f64,
        seeds: Seeds,
        cancel: &'a Cancel,
    ) -> Result<Self, Error> {
        let judged = contest.info.entries.iter().enumerate().filter(|(_, entrant)| **entrant == Entrant::Plays);
        let rows = judged.map(|(row, _)| RowSearch::new(row)).collect();
        let mut leveller = Self { recipe, contest, seeds, within, cancel, rows, idle_columns: Vec::new(), plays: 0 };

        let mut useful = Vec::new();
        for &index in columns {
            match leveller.elasticity(index)? {
                Some(elasticity) if elasticity.abs() >= MIN_ELASTICITY => {
                    useful.push((Column { index, strengthens: elasticity > 0.0 }, elasticity.abs()))
                }
                Some(_) => leveller.idle_columns.push(index),
                None => {}
            }
        }
        let columns: Vec<Column> = useful.iter().map(|&(column, _)| column).collect();
        for search in &mut leveller.rows {
            search.lever = Lever::of(recipe, contest, search.row, &columns, within);
            let own = useful.iter().filter(|(column, _)| search.lever.has_column(column.index));
            search.slope = own.map(|(_, elasticity)| elasticity).sum::<f64>().max(0.3);
        }
        Ok(leveller)
    }

    /// Returns the mean power by which strength follows a column, or `None` if no row can move in it. Half of the rows
    /// go up while the others go down, so this works where rows are measured against each other too.
    fn elasticity(&mut self, index: usize) -> Result<Option<f64>, Error> {
        let column = [Column { index, strengthens: true }];
        let levers = self
            .rows
            .iter()
            .enumerate()
            .map(|(nth, search)| (nth, Lever::of(self.recipe, self.contest, search.row, &column, f64::MAX)));
        let levers: Vec<(usize, Lever)> = levers.filter(|(_, lever)| !lever.is_empty()).collect();
        if levers.is_empty() {
            return Ok(None);
        }
        let step = |turn: usize| if turn.is_multiple_of(2) { PROBE_STEP } else { -PROBE_STEP };
        let mut probe = |side: usize| {
            let cells = levers.iter().enumerate().flat_map(|(turn, (_, lever))| lever.cells_at(step(turn + side)));
            self.measure(&self.recipe.with_cells(cells)?, &ROUGH)
        };
        let (first, second) = (probe(0)?, probe(1)?);
        let powers = levers.iter().enumerate().map(|(turn, &(nth, _))| (first[nth] - second[nth]) / (2.0 * step(turn)));
        Ok(Some(mean(&powers.collect::<Vec<_>>())))
    }

    /// Returns the logarithm of each row's strength.
    fn measure(&mut self, recipe: &Recipe, pass: &Pass) -> Result<Vec<f64>, Error> {
        let count = (self.seeds.count / pass.round_divisor).max(MIN_ROUNDS.min(self.seeds.count));
        let rounds = self.contest.play(recipe, Seeds { count, ..self.seeds }, Depth::StrengthOnly, self.cancel)?;
        self.plays += rounds.plays();
        let strengths: Vec<f64> = self.rows.iter().map(|search| mean(&rounds.strengths(search.row))).collect();
        let floor = FLOOR * strengths.iter().copied().fold(f64::MIN_POSITIVE / FLOOR, f64::max);
        Ok(strengths.into_iter().map(|strength| libm::log(strength.max(floor))).collect())
    }

    pub fn can_move(&self, row: usize) -> bool {
        self.rows.iter().any(|search| search.row == row && !search.lever.is_empty())
    }

    /// Returns `recipe` with the cells that the search has, moved on so that each strength should rise by `shift`, as a logarithm.
    pub fn shifted(&self, recipe: &Recipe, shift: f64) -> Result<Recipe, Error> {
        recipe.with_cells(
            self.rows.iter().flat_map(|search| search.lever.cells_at(search.position + shift / search.slope)),
        )
    }

    /// Makes the search start again from the cells of [`Self::shifted`].
    pub fn shift(&mut self, shift: f64) {
        for search in &mut self.rows {
            search.origin = search.lever.travel(self.within).clamp(search.position + shift / search.slope);
            search.position = search.origin;
        }
    }

    /// Levels the rows, such that the median row stays as it is, which makes the changes as small as they can be.
    /// `anchors` are the rows that the designer has locked, whose strength sets the level instead.
    pub fn level(&mut self, anchors: &[usize], mut progress: impl FnMut(f32)) -> Result<Recipe, Error> {
        self.search(&ROUGH, anchors, |share| progress(0.4 * share))?;
        self.search(&FINE, anchors, |share| progress(0.4 + 0.6 * share))?;
        self.shifted(self.recipe, 0.0)
    }

    fn search(&mut self, pass: &Pass, anchors: &[usize], mut progress: impl FnMut(f32)) -> Result<(), Error> {
        self.rows.iter_mut().for_each(RowSearch::forget_trials);
        for step in 0..pass.steps {
            progress(step as f32 / pass.steps as f32);
            let strengths = self.measure(&self.shifted(self.recipe, 0.0)?, pass)?;
            self.rows.iter_mut().zip(strengths).for_each(|(search, strength)| search.observe(strength));
            let (level, within) = (self.common_level(anchors), self.within);
            let tolerance = pass.tolerance * (1.0 + TOLERANCE_GROWTH * step as f64);
            if self
                .rows
                .iter_mut()
                .map(|search| search.step(level, tolerance, within))
                .filter(|&has_moved| has_moved)
                .count()
                == 0
            {
                return Ok(());
            }
        }
        // The last step was never measured, so each row that took it goes back to the best that was.
        self.rows
            .iter_mut()
            .filter(|search| search.trials.last().is_some_and(|last| last.position != search.position))
            .for_each(RowSearch::settle);
        Ok(())
    }

    fn common_level(&self, anchors: &[usize]) -> f64 {
        let floor = self.rows.iter().map(|search| search.strength).fold(f64::MIN, f64::max) + libm::log(FLOOR) + 1e-9;
        let working = || self.rows.iter().filter(|search| search.strength > floor);
        if let Some(level) =
            median(working().filter(|search| anchors.contains(&search.row)).map(|search| search.strength))
        {
            return level;
        }
        let at = |search: &RowSearch, position: f64| search.strength + search.slope * (position - search.position);
        // Of an even number of rows, the stronger of the middle two stays as it is.
        let mut implied: Vec<f64> = working().map(|search| at(search, search.origin)).collect();
        implied.sort_by(f64::total_cmp);
        let level = implied.get(implied.len() / 2).copied().unwrap_or(floor);

        let reach = working().fold(Span::new(level - MAX_CONCESSION, level + MAX_CONCESSION), |reach, search| {
            let travel = search.lever.travel(self.within);
            Span::new(reach.low.max(at(search, travel.low)), reach.high.min(at(search, travel.high)))
        });
        if reach.width() >= 0.0 { reach.clamp(level) } else { level }
    }
}

impl RowSearch {
    fn new(row: usize) -> Self {
        Self {
            row,
            lever: Lever::default(),
            origin: 0.0,
            position: 0.0,
            strength: 0.0,
            slope: 1.0,
            trials: Vec::new(),
            max_step: MAX_STEP,
            stalls: 0,
            is_given_up: false,
        }
    }

    /// Figures from other rounds cannot be compared with the coming ones. A row that was far off and gave up stays so.
    fn forget_trials(&mut self) {
        self.is_given_up &= self.trials.iter().all(|trial| trial.excess.abs() > 2.0 * ROUGH.tolerance);
        (self.trials, self.stalls, self.max_step) = (Vec::new(), 0, MAX_STEP);
    }

    fn observe(&mut self, strength: f64) {
        let moved = self.trials.last().map_or(0.0, |last| self.position - last.position);
        // Over a short step, rounding and the other rows' moves would drown the slope.
        if moved.abs() > 0.15 {
            self.slope = ((strength - self.strength) / moved).clamp((0.4 * self.slope).max(0.15), 2.5 * self.slope);
        }
        self.strength = strength;
    }

    /// Moves the lever toward the level, and returns whether it moved.
    fn step(&mut self, level: f64, tolerance: f64, within: f64) -> bool {
        let (now, last) =
            (Trial { position: self.position, excess: self.strength - level }, self.trials.last().copied());
        let is_nearer = self.trials.iter().all(|trial| now.excess.abs() < trial.excess.abs() - 0.005);
        self.trials.push(now);
        if self.is_given_up || self.lever.is_empty() || now.excess.abs() <= tolerance {
            self.stalls = 0;
            return false;
        }
        self.stalls = if is_nearer { 0 } else { self.stalls + 1 };
        if let Some(last) = last.filter(|last| last.excess * now.excess < 0.0 && last.position != now.position) {
            self.max_step = (0.75 * (now.position - last.position).abs()).max(0.05);
        } else {
            self.max_step = (1.5 * self.max_step).min(MAX_STEP);
        }

        let step = (-now.excess / self.slope).clamp(-self.max_step, self.max_step);
        self.position = self.lever.travel(within).clamp(now.position + step);
        // A step that rounds to the same numbers would be measured for nothing.
        while self.lever.cells_at(self.position).eq(self.lever.cells_at(now.position))
            && (self.position - now.position).abs() < 2.5 * step.abs()
        {
            let further = self.lever.travel(within).clamp(self.position + step / 2.0);
            if further == self.position {
                break;
            }
            self.position = further;
        }
        let is_stuck =
            self.lever.cells_at(self.position).eq(self.lever.cells_at(now.position)) && now.excess.abs() < 0.3;
        // A row that is far off may have to cross a flat stretch before it gains anything.
        let patience = if now.excess.abs() > 1.0 { 2 * PATIENCE } else { PATIENCE };
        if self.stalls >= patience || is_stuck || self.position == now.position {
            self.settle();
            self.is_given_up = !self.lever.hold_coarse_cells(self.position);
            self.stalls = 0;
            return self.position != now.position || !self.is_given_up;
        }
        true
    }

    /// Goes to the best position that was tried.
    fn settle(&mut self) {
        let best = self.trials.iter().min_by(|a, b| a.loss(self.origin).total_cmp(&b.loss(self.origin)));
        self.position = best.map_or(self.origin, |best| best.position);
    }
}
