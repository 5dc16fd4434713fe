//! Reads any of a recipe's metrics from a level, whether measured, predicted or bot-played.

use levelwright_core::{Cancel, Error, Metric, PlayInfo, Problem, Schema, find_name};
use levelwright_runtime::{Level, MetricSource, Recipe};

use super::{Means, play_round};

#[derive(Clone, Debug)]
pub struct MetricSet {
    pub metrics: Vec<Metric>,
    sources: Vec<MetricSource>,
    /// The indices of the bots whose plays the metrics need.
    bots: Vec<usize>,
    /// How many times each of those bots plays a level.
    pub runs: u32,
    /// The number of the first of those plays, from which their luck follows.
    pub first_run: u32,
}

impl MetricSet {
    /// Lists every metric that can be asked for.
    pub fn offered(schema: &Schema) -> Vec<Metric> {
        MetricSource::all(schema).into_iter().map(|source| source.metric).collect()
    }

    pub fn of<'k>(schema: &Schema, keys: impl IntoIterator<Item = &'k str>) -> Result<Self, Problem> {
        let all = MetricSource::all(schema);
        let find = |key| {
            find_name("metric", key, all.iter().map(|source| source.metric.key.as_str()))
                .map(|index| all[index].clone())
        };
        let sources: Vec<MetricSource> = keys.into_iter().map(find).collect::<Result<_, _>>()?;
        let metrics = sources.iter().map(|source| source.metric.clone()).collect();
        let plays = |bot: &usize| sources.iter().any(|source| source.bots.contains(bot));
        let bots = schema.play.iter().flat_map(PlayInfo::every_bot).filter(plays).collect();
        Ok(Self { metrics, sources, bots, runs: 1, first_run: 0 })
    }

    /// Selects the level's own metrics and, if `plays` is set, the bot-played ones that plots show.
    pub fn usual(schema: &Schema, plays: bool) -> Self {
        let headlines: Vec<Metric> = schema.shown_played_metrics().filter(|_| plays).collect();
        let keys = schema.metrics.iter().chain(&headlines).map(|metric| metric.key.as_str());
        Self::of(schema, keys).expect("these are the schema's own keys")
    }

    /// Works like [`Self::usual`], but always has the plays of a game to balance, which has no other metrics.
    pub fn usual_for(recipe: &Recipe, plays: bool) -> Self {
        Self::usual(recipe.schema(), plays || recipe.program().is_some_and(|_| recipe.schema().metrics.is_empty()))
    }

    /// Returns how many plays it takes to measure one level.
    pub fn plays(&self) -> usize {
        self.bots.len() * self.runs as usize
    }

    /// Measures a level, and returns one value for each metric.
    pub fn read(&self, recipe: &Recipe, level: &Level, cancel: &Cancel) -> Result<Vec<f64>, Error> {
        let mut means = recipe.schema().play.as_ref().filter(|_| !self.bots.is_empty()).map(Means::new);
        if let Some(means) = &mut means {
            for run in self.first_run..self.first_run + self.runs {
                means.add(&play_round(recipe, level, &self.bots, run, cancel)?);
            }
        }
        let mean =
            |bots: &[usize], column| means.as_ref().map_or(f64::NAN, |means| means.over(bots.iter().copied(), column));
        Ok(self.sources.iter().map(|source| source.read(recipe, level, mean)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_that_bots_share_stands_for_their_mean_and_only_they_play() {
        let recipe = Recipe::preset("dungeon").unwrap();
        let keys =
            ["novice", "rusher-novice", "fighter-novice", "explorer-novice"].map(|who| format!("{who}.time_in_level"));
        let metric_set = MetricSet::of(recipe.schema(), keys.iter().map(String::as_str)).unwrap();
        let read = metric_set.read(&recipe, &recipe.generate(1).unwrap(), &Cancel::default()).unwrap();
        assert!(metric_set.plays() == 3 && (3.0 * read[0] - read[1..].iter().sum::<f64>()).abs() < 1e-9, "{read:?}");
    }
}
