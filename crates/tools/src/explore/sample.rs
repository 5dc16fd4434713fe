//! Samples the metrics of many levels of one recipe, for the histograms and the range map.

use levelwright_core::{Basis, Cancel, Error, Metric, PlayInfo, Rejections, Trail};
use levelwright_runtime::Recipe;

use super::sweep::SEEDS_TRIED_ON_RULES;
use super::{BotPlay, Means, Seeds, play_round, sweep};

#[derive(Clone, Debug)]
pub struct Sample {
    /// The level's own metrics, followed by the bot-played ones that plots show.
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

        let metrics: Vec<Metric> = schema.metrics.iter().cloned().chain(schema.shown_played_metrics()).collect();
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
        // Under a budget, plays and levels get half each.
        let share = if schema.play.is_some() && to_play > 0 { 0.5 } else { 1.0 };
        let _cancelled = sweep(seeds, &cancel.with_share(share), measure, |batch| {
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
            // A seed that meets no rule takes hundreds of draws, and the rest would fare no better.
            let is_hopeless = sample.seeds.is_empty()
                && sample.failed >= SEEDS_TRIED_ON_RULES as usize
                && sample.rejections.by_rules() > 0;
            if is_hopeless {
                sample.wanted = sample.tried();
            }
            progress(&sample);
            if is_hopeless { Err(()) } else { Ok(()) }
        });
        if !sample.is_complete() && !cancel.is_cancelled() {
            sample.wanted = sample.tried();
            progress(&sample);
        }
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
        let round = |index: u32| -> Result<_, Error> {
            let (level, mut means) = (recipe.roll(seeds[index as usize], cancel).level?, Means::new(info));
            let plays = play_round(recipe, &level, &bots, 0, cancel)?;
            let readings = means.add(&plays).shown(recipe, &level);
            Ok((plays, readings))
        };
        sweep(Seeds { first: 0, count: seeds.len() as u32 }, cancel, round, |rounds| {
            cancel.check()?;
            for round in rounds {
                // A program's failures are counted as they happen, and leave the level without plays.
                let (mut plays, readings) =
                    round.or_else(|error| recipe.program().map(|_| Default::default()).ok_or(error))?;
                let columns = &mut self.columns[recipe.schema().metrics.len()..];
                columns.iter_mut().zip(readings).for_each(|(values, reading)| values[self.played] = reading);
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

    /// Counts the levels for which a metric was computed and has no value, as when a formula divides by zero.
    pub fn missing(&self, metric: usize) -> usize {
        let computed = if self.metrics[metric].basis == Basis::BotPlayed { self.played } else { self.seeds.len() };
        self.columns[metric][..computed].iter().filter(|value| value.is_nan()).count()
    }

    /// Counts every draw that was made, whether accepted or rejected.
    pub fn draws(&self) -> usize {
        self.seeds.len() + self.rejections.draws()
    }
}
