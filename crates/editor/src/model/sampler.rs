//! Sampling the open recipe in the background, and again whenever it changes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use levelwright_learn::stats::Summary;
use levelwright_runtime::Recipe;
use levelwright_tools::explore::{Bins, Sample, Seeds};

use super::query::Query;
use super::task::Reporter;
use super::thumbnails::ThumbnailSource;

/// A sample that finishes sooner than this is shown all at once, so that the plots do not flicker.
const REPORT_EVERY: Duration = Duration::from_millis(100);
const MAX_BARS: usize = 24;

pub(crate) struct PlotSample {
    pub sample: Sample,
    /// A histogram for each metric, or `None` for a metric that has no finite value.
    pub(crate) histograms: Vec<Option<Histogram>>,
    pub recipe: Arc<Recipe>,
    pub revision: u64,
}

pub(crate) struct Histogram {
    pub bins: Bins,
    /// The seeds in each bin.
    pub bars: Vec<Vec<u32>>,
    pub summary: Summary,
    /// The number of levels for which the metric has no value.
    pub missing: usize,
}

impl PlotSample {
    pub fn subject(&self, seed: u32) -> ThumbnailSource {
        ThumbnailSource::Draw { recipe: self.recipe.clone(), revision: self.revision, seed }
    }
}

impl Histogram {
    fn of(sample: &Sample, metric: usize) -> Option<Self> {
        let (values, seeds) = (&sample.columns[metric], &sample.seeds);
        let bins = Bins::covering(values, MAX_BARS)?;
        let mut bars = vec![Vec::new(); bins.count()];
        for (&value, &seed) in values.iter().zip(seeds) {
            bins.index_of(value).into_iter().for_each(|bar| bars[bar].push(seed));
        }
        Some(Self { bins, bars, summary: Summary::of(values.iter().copied()), missing: sample.missing(metric) })
    }
}

/// The query that fills the plots. The previous sample stays on screen until the new one's first results arrive.
pub(crate) type Sampler = Query<Recipe, PlotSample>;

impl Sampler {
    pub fn update(&mut self, ctx: &egui::Context, recipe: &Recipe, effort: Effort) {
        self.poll();
        self.answer.take_if(|plotted| !plotted.recipe.is_of_same_game(recipe));
        self.ask_in_parts(ctx, recipe.clone(), |revision| {
            let recipe = Arc::new(recipe.clone());
            move |reporter: &Reporter<PlotSample>| {
                let mut last_report = Instant::now();
                let count = (recipe.schema().info.plot_sample as f32 * effort.plotted).ceil() as u32;
                let (seeds, to_play) = (Seeds { first: 0, count }, effort.levels);
                let sampled = Sample::take(&recipe, seeds, to_play, &reporter.cancel, |sample| {
                    let ends_a_phase =
                        sample.is_complete() && [0, to_play, sample.seeds.len()].contains(&sample.played);
                    // A budget may end a program's sample after any batch.
                    if ends_a_phase || recipe.program().is_some() || last_report.elapsed() > REPORT_EVERY {
                        let histograms =
                            (0..sample.metrics.len()).map(|metric| Histogram::of(sample, metric)).collect();
                        reporter.send(PlotSample {
                            sample: sample.clone(),
                            histograms,
                            recipe: recipe.clone(),
                            revision,
                        });
                        last_report = Instant::now();
                    }
                });
                sampled.unwrap_or_else(|error| reporter.fail(error));
            }
        });
    }

    /// Returns the open recipe's sample, once it is complete.
    pub fn complete(&self) -> Option<&PlotSample> {
        self.current().filter(|plotted| plotted.sample.is_complete())
    }
}

/// How much is built and played after each change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The number of levels to plot, as a fraction of the kind's `plot_sample`.
    pub plotted: f32,
    /// How many times each bot plays the level on screen.
    pub runs: u32,
    /// How many of the recipe's levels each bot plays once.
    pub levels: usize,
    /// How many times each bot plays a whole campaign.
    pub campaigns: u32,
}

impl Default for Effort {
    fn default() -> Self {
        Self { plotted: 1.0, runs: 20, levels: 200, campaigns: 10 }
    }
}
