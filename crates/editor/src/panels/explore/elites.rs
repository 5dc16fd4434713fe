//! The Grid panel: MAP-Elites over two metrics, as thumbnails that fill in while it searches.

use std::time::{Duration, Instant};

use egui::{Rect, Ui, UiBuilder, vec2};
use levelwright_core::Metric;
use levelwright_runtime::Recipe;
use levelwright_tools::explore::{Archive, MetricSet};
use levelwright_tools::files::csv::PlotData;

use super::{metric_choice_ui, metric_or};
use crate::model::{Action, Edit, FrameContext, Query, Reporter, ThumbnailSource, Thumbnails};
use crate::ui::{Axis, Chart, figure, reading, theme, widgets, worded};

const REPORT_EVERY: Duration = Duration::from_millis(300);
const SIZE: [usize; 2] = [14, 6];

#[derive(Default)]
pub(crate) struct ElitesPanel {
    /// The metrics that were picked for the x and y axes.
    picked: [Option<Metric>; 2],
    pub query: Query<(Recipe, [Metric; 2]), Archive>,
}

impl ElitesPanel {
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.query.is_busy()
    }

    fn update(&mut self, ctx: &egui::Context, recipe: &Recipe, metrics: &[Metric; 2]) {
        self.query.poll();
        let (recipe, metrics) = (recipe.clone(), metrics.clone());
        self.query.ask_in_parts(ctx, (recipe.clone(), metrics.clone()), |_| {
            move |reporter: &Reporter<_>| {
                let metric_set = MetricSet::of(recipe.schema(), metrics.iter().map(|metric| metric.key.as_str())).ok();
                let Some(mut archive) =
                    metric_set.and_then(|metric_set| Archive::begin(&recipe, metric_set, SIZE, &reporter.cancel))
                else {
                    return;
                };
                let mut last_report = None::<Instant>;
                while archive.goes_on(archive.default_level_count(&recipe), &reporter.cancel) {
                    if last_report.is_none_or(|last| last.elapsed() > REPORT_EVERY) {
                        reporter.send(archive.clone());
                        last_report = Some(Instant::now());
                    }
                    archive.advance(&recipe, &reporter.cancel);
                }
                reporter.send(archive);
            }
        });
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
        let schema = context.recipe().schema();
        let metrics = [0, 1].map(|axis| metric_or(schema, self.picked[axis].as_ref(), &schema.map_axes()[axis]));
        self.update(ui.ctx(), context.recipe(), &metrics);
        widgets::side_column("grid axes", 176.0).show(ui, |ui| {
            for ((picked, metric), name) in self.picked.iter_mut().zip(&metrics).zip(["Columns", "Rows"]) {
                ui.weak(name);
                *picked = metric_choice_ui(ui, schema, &metric.label, name).or(picked.take());
            }
            if let Some(Archive { cells, tried, .. }) = self.query.current() {
                ui.label(theme::note(format!(
                    "{} from {}. Click one to adopt it.",
                    widgets::counted(cells.len(), "cell"),
                    widgets::counted(*tried, context.noun())
                )));
            }
            if self.query.is_busy() && ui.button("Stop searching").clicked() {
                self.query.stop();
            }
        });
        let Some(archive) = self.query.current() else {
            return widgets::hint_ui(
                ui,
                if self.query.is_busy() {
                    "Drawing the first ones…"
                } else {
                    "Nothing was found with both of these metrics. Pick others, or widen a range."
                },
            );
        };
        let [across, up] =
            [0, 1].map(|axis| Axis::of_bins(&archive.metric_set.metrics[axis], &archive.bins[axis], None));
        figure::title_ui(ui, &worded(ui, "A level for each cell"), "", || {
            let rows = PlotData::new(["Id", &across.label, &up.label]);
            archive.cells.values().fold(rows, |rows, elite| {
                rows.and(&[&elite.level.id.to_string()], [elite.readings[0], elite.readings[1]])
            })
        });
        let chart = Chart::ui(ui, "Grid of elites", &across, &up);
        for (&[column, row], elite) in &archive.cells {
            let cell: Rect = chart.rect(archive.bins[0].drawn(column), archive.bins[1].drawn(row)).shrink(0.5);
            let readings = [0, 1].map(|axis| {
                format!(
                    "{}: {}",
                    archive.metric_set.metrics[axis].label,
                    reading(elite.readings[axis], &archive.metric_set.metrics[axis])
                )
            });
            let is_shown =
                context.screen.level.as_ref().is_some_and(|shown| shown.content_hash == elite.level.content_hash);
            let (subject, name) =
                (ThumbnailSource::Level(elite.level.clone()), format!("Elite with {}", readings.join(", ")));
            let picture = thumbnails.ui(
                &mut ui.new_child(UiBuilder::new().id_salt([column, row]).max_rect(cell)),
                subject.clone(),
                cell.size(),
                is_shown,
                &name,
            );
            let details_ui = |ui: &mut Ui| {
                thumbnails.ui(ui, subject, vec2(240.0, 200.0), false, "Preview");
                ui.label(readings.join("\n"));
            };
            if picture.on_hover_ui(details_ui).clicked() {
                actions.push(Edit::Adopt { seed: elite.level.seed, values: elite.values.clone() }.into());
            }
        }
    }
}
