//! MAP-Elites: a level for each cell of a grid over two metrics, found by varying the levels of other cells.

use std::collections::BTreeMap;
use std::sync::Arc;

use levelwright_core::{Cancel, Key, Stream, Values};
use levelwright_runtime::{Level, PREDICTED_RATING, Recipe};

use super::vary::{mutable_params, mutate, unlocked_params};
use super::{Bins, MetricSet, Seeds, sweep_all};

const BATCH: usize = 40;
/// The grid goes beyond the first levels by this share of their extent, to either side.
const HEADROOM: f64 = 0.35;

#[derive(Clone, Debug)]
pub struct Archive {
    /// The metrics of the horizontal and the vertical axis.
    pub metric_set: MetricSet,
    pub bins: [Bins; 2],
    pub cells: BTreeMap<[usize; 2], Elite>,
    pub tried: usize,
}

#[derive(Clone, Debug)]
pub struct Elite {
    pub level: Arc<Level>,
    pub values: Values,
    pub readings: [f64; 2],
    /// The predicted rating or, without a rating model, the negated distance from the centre of the cell.
    quality: f64,
}

impl Elite {
    fn of(recipe: &Recipe, metric_set: &MetricSet, level: Level, cancel: &Cancel) -> Option<Self> {
        let readings = metric_set.read(recipe, &level, cancel).ok()?.try_into().ok()?;
        Some(Self { values: recipe.values_of(&level), level: level.into(), readings, quality: 0.0 })
    }

    pub(super) fn drawn(
        recipe: &Recipe,
        metric_set: &MetricSet,
        seeds: std::ops::Range<usize>,
        cancel: &Cancel,
    ) -> Vec<Self> {
        let draw = |seed| Self::of(recipe, metric_set, recipe.roll(seed, cancel).level.ok()?, cancel);
        let seeds = Seeds { first: seeds.start as u32, count: seeds.len() as u32 };
        sweep_all(seeds, cancel, draw).into_iter().flatten().flatten().collect()
    }
}

impl Archive {
    /// Seeds the archive with random levels, which fix a grid of at most `size` cells. Returns `None` if all fail.
    pub fn begin(recipe: &Recipe, metric_set: MetricSet, size: [usize; 2], cancel: &Cancel) -> Option<Self> {
        let first = Elite::drawn(recipe, &metric_set, 0..2 * BATCH, cancel);
        let bins = |axis: usize| {
            let mut values: Vec<f64> =
                first.iter().map(|elite| elite.readings[axis]).filter(|value| value.is_finite()).collect();
            let (low, high) = (values.iter().copied().reduce(f64::min)?, values.iter().copied().reduce(f64::max)?);
            let is_whole = values.iter().all(|value| value.fract() == 0.0);
            let room = if is_whole { (HEADROOM * (high - low)).round() } else { HEADROOM * (high - low) };
            let ceiling = match metric_set.metrics[axis].unit.as_str() {
                "%" => 100.0,
                "of 1" => 1.0,
                _ => f64::MAX,
            };
            values.extend([(low - room).max(low.min(0.0)), (high + room).min(high.max(ceiling))]);
            Bins::covering(&values, size[axis])
        };
        let mut archive = Self { bins: [bins(0)?, bins(1)?], metric_set, cells: BTreeMap::new(), tried: 2 * BATCH };
        first.into_iter().for_each(|elite| archive.offer(elite));
        Some(archive)
    }

    /// Returns the default number of levels to try.
    pub fn default_level_count(&self, recipe: &Recipe) -> usize {
        recipe.schema().info.plot_sample as usize * if self.metric_set.plays() > 0 { 2 } else { 8 }
    }

    /// Whether the search should go on toward `count` levels.
    pub fn goes_on(&self, count: usize, cancel: &Cancel) -> bool {
        self.tried < count && !cancel.is_cancelled() && !cancel.is_out_of_budget()
    }

    /// Mutates one batch of levels, and inserts those that improve their cells.
    pub fn advance(&mut self, recipe: &Recipe, cancel: &Cancel) {
        // The more empty cells surround a level, the more often it is picked as a parent.
        let room = |&[across, up]: &[usize; 2]| {
            let near = |axis: usize, bin: usize| bin.saturating_sub(1)..(bin + 2).min(self.bins[axis].count());
            let cells = near(0, across).flat_map(|across| near(1, up).map(move |up| [across, up]));
            cells.filter(|cell| !self.cells.contains_key(cell)).count() as f64
        };
        let (parents, weights): (Vec<&Elite>, Vec<f64>) =
            self.cells.iter().map(|(cell, elite)| (elite, 0.2 + room(cell))).unzip();
        let variables = unlocked_params(recipe);
        let child = |nth: usize| {
            let mut stream = Stream::new(0).branch(const { Key::new("elites") }).nth(nth);
            let parent = parents.get(stream.weighted(weights.iter().copied())?).filter(|_| !cancel.is_cancelled())?;
            let indices = mutable_params(&variables, &parent.values, true);
            let values = mutate(
                recipe,
                &parent.values,
                &indices,
                2 + indices.len() as u64 / 3,
                0.3 + 0.7 * stream.unit(),
                stream,
            );
            Elite::of(recipe, &self.metric_set, recipe.try_build(&values, parent.level.seed, cancel)?, cancel)
        };
        let batch = Seeds { first: self.tried as u32, count: BATCH as u32 };
        let children = sweep_all(batch, cancel, |nth| child(nth as usize)).unwrap_or_default();
        self.tried += children.len();
        children.into_iter().flatten().for_each(|child| self.offer(child));
    }

    /// Inserts the level if it is the best of its cell. A level outside the grid is dropped, not clamped.
    pub(super) fn offer(&mut self, mut elite: Elite) {
        let [Some(across), Some(up)] = [0, 1].map(|axis| self.bins[axis].index_of(elite.readings[axis])) else {
            return;
        };
        let off_centre = |axis: usize, bin| {
            let span = self.bins[axis].drawn(bin);
            (elite.readings[axis] - span.low.midpoint(span.high)).abs() / span.width()
        };
        elite.quality = elite.level.metric(PREDICTED_RATING).unwrap_or(-off_centre(0, across) - off_centre(1, up));
        if self.cells.get(&[across, up]).is_none_or(|incumbent| elite.quality > incumbent.quality) {
            self.cells.insert([across, up], elite);
        }
    }
}
