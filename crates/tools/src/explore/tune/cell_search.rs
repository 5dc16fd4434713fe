//! Moves the free cells. All the levels of a recipe share a cell, so their differences say nothing about it.
//!
//! Each round therefore perturbs all the cells at once, and builds the scoring levels again. The paired changes show
//! which cells and which whole columns matter, and a line search finds how far to move them.

use levelwright_core::{Cell, Error, Key, Range, Stream, Value};
use levelwright_learn::stats::{Summary, correlation};
use rayon::prelude::*;

use super::measure::MeasuredLevel;
use super::region::Region;
use super::tuner::{Candidate, Tuner};
use crate::explore::freedom::FreeVariable;
use crate::explore::{Variable, in_lanes};

/// This share of the budget goes to one search, which ends after `PATIENCE` rounds in a row without improvement.
const BUDGET_SHARE: f64 = 1.0;
const PATIENCE: usize = 3;
/// A perturbation moves a cell by this share of the way to a bound. A line search starts with the same step.
const PROBE_STEP: f64 = 0.4;
/// A round makes at least this many perturbations, and more if there are many cells.
const MIN_PROBES: usize = 24;
const PROBES_PER_CELL: usize = 8;
/// A cell or a column counts as mattering on this many standard errors of evidence.
const MIN_Z_SCORE: f64 = 2.0;
const LINE_STEPS: usize = 4;

/// The indices of some variables, each with 1 if it should rise and -1 if it should fall.
type Direction = Vec<(usize, f64)>;

/// A cell or a whole column, and the evidence that raising it lowers the loss, in standard errors.
struct Slope {
    members: Vec<usize>,
    z_score: f64,
}

impl Slope {
    fn direction(&self) -> Direction {
        self.members.iter().map(|&index| (index, self.z_score.signum())).collect()
    }
}

impl Tuner<'_> {
    pub fn search_cells(&mut self, mut best: Candidate) -> Result<Candidate, Error> {
        let cells = (0..self.variables.len()).filter(|&index| self.cell_at(index).is_some());
        let (numbers, choices): (Vec<usize>, Vec<usize>) =
            cells.partition(|&index| matches!(self.variables[index].start, Range::Span(_)));
        let (limit, mut stalls, mut resting) = (self.limit(BUDGET_SHARE), 0, Vec::new());
        while !best.is_reached() && stalls < PATIENCE && self.has_room(limit) {
            let active: Vec<usize> = numbers.iter().copied().filter(|index| !resting.contains(index)).collect();
            if active.is_empty() {
                break;
            }
            let mut found = best.clone();
            for direction in self.directions(&best, &active) {
                let candidate = self.search_line(&best, &direction)?;
                // A cell that can give no more would only hide the effects of the others.
                if let [(index, _)] = direction[..]
                    && candidate.loss >= 0.98 * best.loss
                {
                    resting.push(index);
                }
                // A direction that moves more cells has to be clearly better.
                if candidate.is_reached() || candidate.loss < 0.95 * found.loss {
                    found = candidate;
                }
                if found.is_reached() || !self.has_room(limit) {
                    break;
                }
            }
            stalls = if found.region == best.region { stalls + 1 } else { 0 };
            best = found;
        }
        self.try_options(best, &choices)
    }

    fn cell_at(&self, index: usize) -> Option<Cell> {
        match self.variables[index].variable {
            Variable::Cell(cell) => Some(cell),
            Variable::Param(_) => None,
        }
    }

    /// Returns the directions that are worth a line search, with those that move the fewest cells first.
    fn directions(&mut self, best: &Candidate, active: &[usize]) -> Vec<Direction> {
        let column_of = |index: usize| self.cell_at(index).map(|cell| (cell.table, cell.column));
        let mut columns = active.to_vec();
        columns.sort_by_key(|&index| column_of(index));
        let columns: Vec<Vec<usize>> =
            columns.chunk_by(|&a, &b| column_of(a) == column_of(b)).map(<[usize]>::to_vec).collect();

        let cells = self.slopes(best, active.iter().map(|&index| vec![index]).collect());
        let matters = |slope: &&Slope| slope.z_score.abs() >= MIN_Z_SCORE;
        let mut directions: Vec<Direction> = cells.first().map(Slope::direction).into_iter().collect();
        directions.push(cells.iter().filter(matters).flat_map(Slope::direction).collect());
        if columns.len() < active.len() {
            let columns = self.slopes(best, columns);
            let chosen = columns.iter().take(1).chain(columns.iter().skip(1).filter(matters));
            directions.push(chosen.flat_map(Slope::direction).collect());
        }
        directions.retain(|direction| !direction.is_empty());
        directions.dedup();
        directions
    }

    /// Estimates the slope of each group of cells, and returns those that have any effect, the clearest first.
    fn slopes(&mut self, best: &Candidate, groups: Vec<Vec<usize>>) -> Vec<Slope> {
        let levels = &best.set.levels;
        let probes = (PROBES_PER_CELL * groups.len()).max(MIN_PROBES);
        let stream = Stream::new(self.request.seed).branch(const { Key::new("probes") }).nth(self.evaluations);
        let (judge, variables) = (self.judge, &self.variables);
        let losses = self.level_losses(best);
        let probe = |nth: usize| {
            let mut stream = stream.nth(nth);
            let signs: Vec<f64> = groups.iter().map(|_| stream.below(3) as f64 - 1.0).collect();
            let moves =
                groups.iter().zip(&signs).flat_map(|(group, &sign)| group.iter().map(move |&index| (index, sign)));
            let region = best.region.stepped(variables, &moves.collect::<Vec<_>>(), PROBE_STEP);
            let recipe = region.applied(&best.recipe, variables).ok()?;
            let attempt = judge.cancel.apart();
            let changes =
                levels.iter().skip(nth).step_by(probes).filter_map(|level| {
                    Some(losses(&judge.measure(&recipe, level.seed, &attempt).ok()?) - losses(level))
                });
            Some((signs, Summary::of(changes).mean()?))
        };
        let probed: Vec<(Vec<f64>, f64)> =
            in_lanes(judge.cancel, || (0..probes.min(levels.len())).into_par_iter().filter_map(probe).collect());
        self.evaluations += levels.len();

        let slope = |(group, members): (usize, Vec<usize>)| {
            let r = correlation(probed.iter().map(|(signs, change)| [signs[group], -change]))?;
            Some(Slope { members, z_score: r * (probed.len() as f64).sqrt() })
        };
        let mut slopes: Vec<Slope> = groups.into_iter().enumerate().filter_map(slope).collect();
        slopes.sort_by(|a, b| b.z_score.abs().total_cmp(&a.z_score.abs()));
        slopes
    }

    /// Returns a function that gives one level's part in the loss of the recipes around `best`.
    pub fn level_losses(&self, best: &Candidate) -> impl Fn(&MeasuredLevel) -> f64 + Sync + use<> {
        let terms: Vec<_> = (self.request.targets.iter().enumerate())
            .map(|(index, target)| {
                (target.clone(), self.weight(index), self.scales[index], self.gap(index, &best.set.score))
            })
            .collect();
        move |level| {
            let parts = terms.iter().zip(&level.readings).map(|((target, weight, scale, gap), &reading)| {
                // This is the derivative of the loss on a mean, so that means and bands weigh as they do there.
                let pull = if *gap == 0.0 { 0.0 } else { -3.0 * gap.signum() / (1.0 + gap.abs()) };
                weight * if target.is_mean { pull * reading / scale } else { target.miss(reading, *scale) }
            });
            parts.sum::<f64>() + f64::from(level.is_flagged)
        }
    }

    /// Returns the best candidate along a direction, which is `from` if none is better.
    pub fn search_line(&mut self, from: &Candidate, direction: &[(usize, f64)]) -> Result<Candidate, Error> {
        self.search_along(from, |variables, step| from.region.stepped(variables, direction, step))
    }

    /// Works like [`Self::search_line`] on any line of regions, which `region_at` gives for steps from 0 to 1.
    pub fn search_along(
        &mut self,
        from: &Candidate,
        region_at: impl Fn(&[FreeVariable], f64) -> Region,
    ) -> Result<Candidate, Error> {
        let (mut best, mut short, mut long, mut step) = (from.clone(), 0.0, None, PROBE_STEP);
        for _ in 0..LINE_STEPS {
            let candidate = self.evaluate(from, region_at(&self.variables, step))?;
            let has_crossed = |candidate: &Candidate| {
                let mut means = (0..self.request.targets.len()).filter(|&index| self.request.targets[index].is_mean);
                means.any(|index| self.gap(index, &from.set.score) * self.gap(index, &candidate.set.score) < 0.0)
            };
            match &candidate {
                Some(candidate) if candidate.loss <= best.loss && !has_crossed(candidate) => short = step,
                _ => long = Some(step),
            }
            best = candidate.filter(|candidate| candidate.loss < best.loss).unwrap_or(best);
            if best.is_reached() || short == 1.0 {
                break;
            }
            step = long.map_or(1.0, |long: f64| long.midpoint(short));
        }
        Ok(best)
    }

    /// Tries each option of each cell that holds a choice.
    fn try_options(&mut self, mut best: Candidate, choices: &[usize]) -> Result<Candidate, Error> {
        let limit = self.limit(BUDGET_SHARE);
        for &index in choices {
            let Range::Among(options) = best.region.0[index].bounds else { continue };
            for option in options.indices() {
                if best.is_reached() || !self.has_room(limit) {
                    return Ok(best);
                }
                let mut region = best.region.clone();
                region.0[index].range = Range::only(Value::Choice(option));
                best = self.evaluate(&best, region)?.filter(|tried| tried.loss < 0.95 * best.loss).unwrap_or(best);
            }
        }
        Ok(best)
    }
}
