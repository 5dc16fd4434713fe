//! Sampling the open recipe in the background, and again whenever it changes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Ui;
use levelwright_learn::stats::Summary;
use levelwright_runtime::Recipe;
use levelwright_tools::explore::{Bins, Sample, Seeds};

use super::levels;
use crate::playtest::Effort;
use crate::scene::Action;
use crate::task::Task;
use crate::thumbnails::Subject;
use crate::widgets;

/// A sample that is quicker than this is shown whole, so that the plots do not flicker.
const REPORT_EVERY: Duration = Duration::from_millis(100);
const MOST_BARS: usize = 24;

/// A sample, ready to draw.
pub(crate) struct Plotted {
    pub sample: Sample,
    /// One for each metric. `None` when it has no finite value.
    pub(super) histograms: Vec<Option<Histogram>>,
    pub recipe: Arc<Recipe>,
    pub edition: u64,
}

pub(super) struct Histogram {
    pub bins: Bins,
    /// The seeds in each bin.
    pub bars: Vec<Vec<u32>>,
    pub summary: Summary,
}

impl Plotted {
    pub fn subject(&self, seed: u32) -> Subject {
        Subject::Draw { recipe: self.recipe.clone(), edition: self.edition, seed }
    }
}

impl Histogram {
    fn of(values: &[f64], seeds: &[u32]) -> Option<Self> {
        let bins = Bins::covering(values, MOST_BARS)?;
        let mut bars = vec![Vec::new(); bins.count()];
        for (&value, &seed) in values.iter().zip(seeds) {
            bins.index_of(value).into_iter().for_each(|bar| bars[bar].push(seed));
        }
        Some(Self { bins, bars, summary: Summary::of(values.iter().copied()) })
    }
}

#[derive(Default)]
pub(crate) struct Sampler {
    recipe: Option<Arc<Recipe>>,
    edition: u64,
    task: Option<Task<Plotted>>,
    /// The last recipe's stays on screen until this one's first results come.
    pub plotted: Option<Plotted>,
}

impl Sampler {
    pub fn update(&mut self, ctx: &egui::Context, recipe: &Recipe, effort: Effort) {
        self.plotted = Task::poll(&mut self.task)
            .pop()
            .or(self.plotted.take())
            .filter(|plotted| plotted.recipe.kind() == recipe.kind());
        if self.recipe.as_deref() == Some(recipe) {
            return;
        }
        self.edition += 1;
        let (recipe, edition) = (self.recipe.insert(recipe.clone().into()).clone(), self.edition);
        self.task = Some(Task::spawn(ctx, move |reporter| {
            let mut last_report = Instant::now();
            let count = (recipe.schema().about.plot_sample as f32 * effort.plotted).ceil() as u32;
            let (seeds, to_play) = (Seeds { first: 0, count }, effort.levels);
            Sample::take(&recipe, seeds, to_play, &reporter.cancel, |sample| {
                let ends_a_phase = sample.is_complete() && [0, to_play, sample.seeds.len()].contains(&sample.played);
                if ends_a_phase || last_report.elapsed() > REPORT_EVERY {
                    let histograms = sample.columns.iter().map(|values| Histogram::of(values, &sample.seeds)).collect();
                    reporter.send(Plotted { sample: sample.clone(), histograms, recipe: recipe.clone(), edition });
                    last_report = Instant::now();
                }
            });
        }));
    }

    /// Whether the plots are of the open recipe.
    pub fn is_current(&self) -> bool {
        self.plotted.as_ref().is_some_and(|plotted| plotted.edition == self.edition)
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    pub fn stop(&mut self) {
        self.task = None;
        self.plotted.take_if(|plotted| plotted.edition != self.edition);
    }

    pub fn resume(&mut self) {
        self.recipe = None;
    }
}

/// For a row that is filled from its right end.
pub(crate) fn progress_ui(ui: &mut Ui, sampler: &Sampler, actions: &mut Vec<Action>) {
    let sample = sampler.plotted.as_ref().map(|plotted| &plotted.sample).filter(|_| sampler.is_current());
    if let Some(sample) = sample.filter(|sample| sample.is_complete()) {
        let hint = if sample.seeds.is_empty() { "" } else { " Click one in a plot to open it." };
        let count = levels(sample.seeds.len());
        widgets::fitted_note_ui(ui, &format!("{count} of this recipe.{hint}"), &count);
        return;
    }
    let done = sample.map_or(0.0, |sample| sample.tried() as f32 / sample.wanted as f32);
    let so_far = format!("{} so far", levels(sample.map_or(0, |sample| sample.seeds.len())));
    widgets::progress_ui(ui, sampler.is_busy(), done, &so_far, actions);
}
