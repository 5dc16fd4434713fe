//! Training a director from recorded plays.

use std::collections::{HashMap, HashSet};

use levelwright_core::{Cancel, Problem};
use levelwright_learn::stats::{Summary, r_squared};
use levelwright_learn::{Binned, Learner, Targets, held_out};

use super::model::{CalibrationBin, Input, ModelKind, Quality};
use super::{Director, Intensity, Model, PlayedBy, Prediction, Source, ranks_within};

const MIN_PLAYS: usize = 20;
const MIN_LEVELS: usize = 5;
/// A player with fewer plays than this cannot have them split into thirds.
const MIN_PER_PLAYER: usize = 3;
const MAX_PLAYERS_NAMED: usize = 24;
const MAX_POINTS: usize = 300;

/// Plays, column by column, so that a million take little memory.
#[derive(Default)]
pub struct PlayData {
    target: String,
    inputs: Vec<String>,
    columns: Vec<Vec<f32>>,
    scores: Vec<f64>,
    difficulties: Vec<f32>,
    players: Names,
    levels: Names,
}

pub struct PlayRow<'a> {
    pub player: &'a str,
    /// The level's name. Plays of the same level are held out together.
    pub level: &'a str,
    pub difficulty: f64,
    pub score: f64,
    pub inputs: &'a [f32],
}

/// A column of names, numbered in the order in which they first come.
#[derive(Default)]
struct Names {
    numbers: HashMap<Box<str>, u32>,
    rows: Vec<u32>,
}

impl Names {
    fn push(&mut self, name: &str) {
        let next = self.numbers.len() as u32;
        self.rows
            .push(self.numbers.get(name).copied().unwrap_or_else(|| *self.numbers.entry(name.into()).or_insert(next)));
    }

    fn in_order(&self) -> Vec<&str> {
        let mut names = vec![""; self.numbers.len()];
        self.numbers.iter().for_each(|(name, &number)| names[number as usize] = name);
        names
    }

    /// The values of each name's rows.
    fn gather<T: Clone>(&self, values: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let mut gathered = vec![Vec::new(); self.numbers.len()];
        self.rows.iter().zip(values).for_each(|(&number, value)| gathered[number as usize].push(value));
        gathered
    }

    fn retain(&mut self, keeps: &[bool]) {
        let (names, mut kept) = (self.in_order(), Self::default());
        self.rows
            .iter()
            .zip(keeps)
            .filter(|(_, keeps)| **keeps)
            .for_each(|(&number, _)| kept.push(names[number as usize]));
        *self = kept;
    }
}

fn retain<T>(values: &mut Vec<T>, keeps: &[bool]) {
    let mut keeps = keeps.iter();
    values.retain(|_| keeps.next() == Some(&true));
}

impl PlayData {
    pub fn new(target: &str, inputs: Vec<String>) -> Self {
        Self { target: target.to_owned(), columns: vec![Vec::new(); inputs.len()], inputs, ..Self::default() }
    }

    pub fn push(&mut self, row: PlayRow) {
        self.columns.iter_mut().zip(row.inputs).for_each(|(column, &value)| column.push(value));
        self.scores.push(row.score);
        self.difficulties.push(row.difficulty as f32);
        self.players.push(row.player);
        self.levels.push(row.level);
    }

    /// Leaves out the players with too few plays to rank. Returns how many plays that was.
    pub fn drop_rare_players(&mut self) -> usize {
        let plays = self.players.gather(std::iter::repeat(()));
        let keeps: Vec<bool> =
            self.players.rows.iter().map(|&player| plays[player as usize].len() >= MIN_PER_PLAYER).collect();
        let dropped = keeps.iter().filter(|keeps| !**keeps).count();
        if dropped > 0 {
            self.columns.iter_mut().for_each(|column| retain(column, &keeps));
            retain(&mut self.scores, &keeps);
            retain(&mut self.difficulties, &keeps);
            self.players.retain(&keeps);
            self.levels.retain(&keeps);
        }
        dropped
    }

    /// Leaves out the inputs that never vary. Returns their keys.
    pub fn drop_constant_inputs(&mut self) -> Vec<String> {
        let varies: Vec<bool> =
            self.columns.iter().map(|column| column.iter().any(|&value| value != column[0])).collect();
        let constant =
            self.inputs.iter().zip(&varies).filter(|(_, varies)| !**varies).map(|(key, _)| key.clone()).collect();
        retain(&mut self.inputs, &varies);
        retain(&mut self.columns, &varies);
        constant
    }

    /// Why there is too little to learn from, if there is.
    pub fn shortage(&self) -> Option<String> {
        let (plays, levels) = (self.scores.len(), self.levels.numbers.len());
        if plays < MIN_PLAYS {
            return Some(format!("too few rows: {plays} can be used, and training needs at least {MIN_PLAYS}"));
        }
        (levels < MIN_LEVELS).then(|| {
            format!("too few levels: the rows are plays of {levels}, and holding some out needs at least {MIN_LEVELS}")
        })
    }

    /// Whether no level has two plays, though most plays share their inputs with another.
    pub fn may_hide_repeated_levels(&self) -> bool {
        let rows = self.scores.len().min(20_000);
        let inputs = |row: usize| self.columns.iter().map(|column| column[row].to_bits()).collect::<Vec<_>>();
        self.levels.numbers.len() == self.scores.len()
            && 2 * (0..rows).map(inputs).collect::<HashSet<_>>().len() <= rows
    }

    pub fn players(&self) -> Vec<&str> {
        self.players.in_order()
    }

    /// Trains a model. The data must have no [shortage](Self::shortage), and the source's recipe and rules stay empty.
    pub fn train(&self, learner: Learner, played_by: PlayedBy, cancel: &Cancel) -> Result<Model, Problem> {
        let ranks = ranks_within(&self.players.rows, &self.difficulties, &self.scores);
        let labels: Vec<u8> = ranks.iter().map(|&rank| Intensity::of_rank(rank) as u8).collect();
        if labels.iter().all(|&label| label == labels[0]) {
            return Err(Problem::Invalid(format!(
                "there is only one class: `{}` is constant, or nearly, within each player, so no play is calmer or busier than another",
                self.target
            )));
        }
        if self.inputs.is_empty() {
            return Err(Problem::Invalid(
                "every input column is constant, so there is nothing to predict from".to_owned(),
            ));
        }

        let (data, classes) = (Binned::of(&self.columns), Targets::Classes { labels: &labels, count: 3 });
        let rows: Vec<u32> = (0..labels.len() as u32).collect();
        let mut tree = Learner::Tree.fit(&data, classes, &rows, cancel);
        let forest = if learner == Learner::Forest { learner.fit(&data, classes, &rows, cancel) } else { Vec::new() };
        let importance = Learner::importance(if forest.is_empty() { &tree } else { &forest }, self.inputs.len());
        let input = |((key, column), importance): ((&String, &Vec<f32>), f64)| Input {
            key: key.clone(),
            least: column.iter().copied().fold(f32::MAX, f32::min),
            most: column.iter().copied().fold(f32::MIN, f32::max),
            importance: (importance * 10.0).round() / 10.0,
        };
        let predicted: Vec<[f64; 3]> = held_out(learner, &data, classes, &self.levels.rows, cancel);
        let regressed: Vec<[f64; 1]> = held_out(learner, &data, Targets::Numbers(&ranks), &self.levels.rows, cancel);
        if cancel.is_cancelled() {
            return Err(Problem::Cancelled);
        }
        let (bounds, player_bounds) = self.bounds();
        let (plays, levels) = (labels.len(), self.levels.numbers.len());
        Ok(Model {
            format: Director::FORMAT,
            model: ModelKind::Director,
            target: self.target.clone(),
            source: Source {
                played_by,
                plays,
                levels,
                recipe: String::new(),
                simulator: String::new(),
                rules: String::new(),
            },
            inputs: self.inputs.iter().zip(&self.columns).zip(importance).map(input).collect(),
            bounds,
            player_bounds,
            quality: self.quality(&ranks, &predicted, r_squared(&ranks, regressed.into_iter().flatten())),
            tree: tree.remove(0),
            forest,
        })
    }

    fn quality(&self, ranks: &[f64], predicted: &[[f64; 3]], r2: f64) -> Quality {
        let mut confusion = [[0; 3]; 3];
        for (&rank, &odds) in ranks.iter().zip(predicted) {
            confusion[Intensity::of_rank(rank) as usize][Prediction(odds).intensity() as usize] += 1;
        }
        let mut sums = vec![[0.0; 3]; self.levels.numbers.len()];
        for ((&level, &rank), &odds) in self.levels.rows.iter().zip(ranks).zip(predicted) {
            let [plays, predicted, played] = &mut sums[level as usize];
            (*plays, *predicted, *played) =
                (*plays + 1.0, *predicted + (Prediction(odds).expected() + 0.5) / 3.0, *played + rank);
        }
        let some = sums.iter().step_by(sums.len().div_ceil(MAX_POINTS));
        let percent = |sum: f64, plays: f64| (100.0 * sum / plays).round() as u8;
        let points =
            some.map(|&[plays, predicted, played]| (percent(predicted, plays), percent(played, plays))).collect();
        Quality { confusion, r2: (r2 * 1e4).round() / 1e4, points, calibration: calibration(ranks, predicted) }
    }

    fn bounds(&self) -> ([f64; 2], Vec<(String, [f64; 2])>) {
        let mut players: Vec<(&str, Vec<f64>)> =
            self.players().into_iter().zip(self.players.gather(self.scores.iter().copied())).collect();
        players.sort_by_key(|(name, scores)| (std::cmp::Reverse(scores.len()), *name));
        let thirds = |(name, scores): (&str, Vec<f64>)| {
            let summary = Summary::of(scores);
            (
                name.to_owned(),
                [1.0, 2.0].map(|third| (summary.quantile(third / 3.0).unwrap_or(0.0) * 1e4).round() / 1e4),
            )
        };
        let mut bounds: Vec<(String, [f64; 2])> = players.into_iter().map(thirds).collect();
        let typical =
            [0, 1].map(|side| Summary::of(bounds.iter().map(|(_, bounds)| bounds[side])).quantile(0.5).unwrap_or(0.0));
        bounds.truncate(MAX_PLAYERS_NAMED);
        bounds.sort_by(|a, b| a.0.cmp(&b.0));
        (typical, bounds)
    }
}

/// Sorts every predicted chance into steps of a tenth, and counts how often those of each step came true.
fn calibration(ranks: &[f64], predicted: &[[f64; 3]]) -> Vec<CalibrationBin> {
    let mut sums = [CalibrationBin { predicted: 0.0, observed: 0.0, count: 0 }; 10];
    for (&rank, chances) in ranks.iter().zip(predicted) {
        for (&intensity, &chance) in Intensity::ALL.iter().zip(chances) {
            let bin = &mut sums[((chance * 10.0) as usize).min(9)];
            bin.predicted += chance;
            bin.observed += f64::from(Intensity::of_rank(rank) == intensity);
            bin.count += 1;
        }
    }
    let mean = |sum: f64, count: u32| (1e4 * sum / f64::from(count)).round() / 1e4;
    let filled = sums.into_iter().filter(|bin| bin.count > 0);
    filled
        .map(|bin| CalibrationBin {
            predicted: mean(bin.predicted, bin.count),
            observed: mean(bin.observed, bin.count),
            ..bin
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chance_of_three_quarters_that_comes_true_once_in_four_shows_as_such() {
        let bins = calibration(&[0.1, 0.9, 0.9, 0.9], &[[0.75, 0.0, 0.25]; 4]);
        let found: Vec<_> = bins.iter().map(|bin| (bin.predicted, bin.observed, bin.count)).collect();
        assert_eq!(found, [(0.0, 0.0, 4), (0.25, 0.75, 4), (0.75, 0.25, 4)]);
    }
}
