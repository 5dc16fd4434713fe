//! Samples the metrics of many levels of one recipe, for the histograms and the range map.

use levelwright_core::{Cancel, Error, Metric, PlayInfo, Problem, Rejections, Trail};
use levelwright_runtime::Recipe;

use super::{BotPlay, Means, Seeds, play_round, sweep};

#[derive(Clone, Debug)]
pub struct Sample {
    /// The level's own metrics, followed by the headline metrics of the bots' plays.
    pub metrics: Vec<Metric>,
    /// The seeds that gave a level.
    pub seeds: Vec<u32>,
    /// For each metric, its value for each of `seeds`. It is NaN where the bots have not played.
    pub columns: Vec<Vec<f64>>,
    pub rejections: Rejections,
    /// The number of seeds that gave no level.
    pub failed: usize,
    /// The error of the first seed that gave no level.
    pub first_failure: Option<String>,
    pub wanted: usize,
    /// The bots' plays, with their trails removed to save memory.
    pub plays: Vec<BotPlay>,
    /// The number of levels, from the first on, that every bot has played once.
    pub played: usize,
}

impl Sample {
    /// Measures the levels of `seeds`, and then lets the bots play the first `to_play` of them. `progress` receives the
    /// sample so far after every batch. Only the playing can return an error.
    pub fn take(
        recipe: &Recipe,
        seeds: Seeds,
        to_play: usize,
        cancel: &Cancel,
        mut progress: impl FnMut(&Self),
    ) -> Result<(), Error> {
        let schema = recipe.schema();
        let bot_played = schema.play.iter().flat_map(PlayInfo::headline_metrics);
        let metrics: Vec<Metric> = schema.metrics.iter().cloned().chain(bot_played).collect();
        let mut sample = Self {
            columns: vec![Vec::new(); metrics.len()],
            metrics,
            seeds: Vec::new(),
            rejections: Rejections::default(),
            failed: 0,
            first_failure: None,
            wanted: seeds.count as usize,
            plays: Vec::new(),
            played: 0,
        };
        let measure = |seed| {
            let roll = recipe.roll(seed, cancel);
            (seed, roll.level.map(|level| level.metrics), roll.rejections)
        };
        let _cancelled = sweep(seeds, measure, |batch| {
            if cancel.is_cancelled() {
                return Err(());
            }
            for (seed, metrics, rejections) in batch {
                sample.rejections.merge(&rejections);
                match metrics {
                    Ok(metrics) => sample.push(seed, metrics.values()),
                    Err(error) => {
                        sample.failed += 1;
                        sample.first_failure.get_or_insert_with(|| error.labelled());
                    }
                }
            }
            progress(&sample);
            Ok(())
        });
        match &schema.play {
            Some(info) if !cancel.is_cancelled() => sample.play(recipe, info, to_play, cancel, progress),
            _ => Ok(()),
        }
    }

    fn play(
        &mut self,
        recipe: &Recipe,
        info: &PlayInfo,
        count: usize,
        cancel: &Cancel,
        mut progress: impl FnMut(&Self),
    ) -> Result<(), Error> {
        let (seeds, bots) = (self.seeds[..count.min(self.seeds.len())].to_vec(), info.every_bot());
        let round =
            |index: u32| play_round(recipe, &recipe.roll(seeds[index as usize], cancel).level?, &bots, 0, cancel);
        sweep(Seeds { first: 0, count: seeds.len() as u32 }, round, |rounds| {
            if cancel.is_cancelled() {
                return Err(Problem::Cancelled.into());
            }
            for plays in rounds {
                let mut plays = plays?;
                let mut means = Means::new(info);
                means.add(&plays);
                let columns = &mut self.columns[recipe.schema().metrics.len()..];
                for (values, column) in columns.iter_mut().zip(info.headline_columns()) {
                    values[self.played] = means.get(None, column);
                }
                plays.iter_mut().for_each(|play| play.played.trail = Trail::default());
                self.plays.append(&mut plays);
                self.played += 1;
            }
            progress(self);
            Ok(())
        })
    }

    fn push(&mut self, seed: u32, metrics: &[f64]) {
        self.seeds.push(seed);
        let values = metrics.iter().copied().chain(std::iter::repeat(f64::NAN));
        self.columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
    }

    pub fn tried(&self) -> usize {
        self.seeds.len() + self.failed
    }

    pub fn is_complete(&self) -> bool {
        self.tried() == self.wanted
    }

    pub fn find_metric(&self, key: &str) -> Option<usize> {
        self.metrics.iter().position(|metric| metric.key == key)
    }

    /// Counts every draw that was made, whether accepted or rejected.
    pub fn draws(&self) -> usize {
        self.seeds.len() + self.rejections.draws()
    }
}
