//! The Grid panel: MAP-Elites over two metrics, as thumbnails that fill in while it searches.

use std::time::{Duration, Instant};

use egui::{Rect, Ui, UiBuilder, vec2};
use levelwright_core::Metric;
use levelwright_runtime::Recipe;
use levelwright_tools::explore::{Archive, Gauges};
use levelwright_tools::files::csv::PlotData;

use super::{gauge, metric_choice_ui};
use crate::edit::Edit;
use crate::plots::chart::{Axis, Chart};
use crate::plots::{figure, reading};
use crate::scene::{Action, Scene};
use crate::task::Task;
use crate::thumbnails::{Subject, Thumbnails};
use crate::{theme, widgets};

const REPORT_EVERY: Duration = Duration::from_millis(300);
const SIZE: [usize; 2] = [14, 6];

#[derive(Default)]
pub(crate) struct ElitesPanel {
    /// Across and up.
    picked: [Option<Metric>; 2],
    asked: Option<(Recipe, [Metric; 2])>,
    task: Option<Task<Archive>>,
    archive: Option<Archive>,
}

impl ElitesPanel {
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    fn update(&mut self, ctx: &egui::Context, recipe: &Recipe, metrics: &[Metric; 2]) {
        self.archive = Task::poll(&mut self.task).pop().or(self.archive.take());
        if self.asked.as_ref().is_some_and(|(known, axes)| known == recipe && axes == metrics) {
            return;
        }
        let (recipe, metrics) = self.asked.insert((recipe.clone(), metrics.clone())).clone();
        self.archive = None;
        self.task = Some(Task::spawn(ctx, move |reporter| {
            let gauges = Gauges::of(recipe.schema(), metrics.iter().map(|metric| metric.key.as_str())).ok();
            let Some(mut archive) = gauges.and_then(|gauges| Archive::begin(&recipe, gauges, SIZE, &reporter.cancel))
            else {
                return;
            };
            let mut last_report = None::<Instant>;
            while archive.tried < archive.usual_effort(&recipe) && !reporter.cancel.is_cancelled() {
                if last_report.is_none_or(|last| last.elapsed() > REPORT_EVERY) {
                    reporter.send(archive.clone());
                    last_report = Some(Instant::now());
                }
                archive.advance(&recipe, &reporter.cancel);
            }
            reporter.send(archive);
        }));
    }

    pub fn ui(&mut self, ui: &mut Ui, scene: &Scene, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
        let schema = scene.recipe().schema();
        let metrics = [0, 1].map(|axis| gauge(schema, self.picked[axis].as_ref(), schema.about.map_axes[axis]));
        self.update(ui.ctx(), scene.recipe(), &metrics);
        widgets::side_column("grid axes", 176.0).show(ui, |ui| {
            for ((picked, metric), name) in self.picked.iter_mut().zip(&metrics).zip(["Columns", "Rows"]) {
                ui.weak(name);
                *picked = metric_choice_ui(ui, schema, &metric.label, name).or(picked.take());
            }
            if let Some(Archive { cells, tried, .. }) = &self.archive {
                ui.label(theme::note(format!(
                    "{} from {}. Click one to adopt it.",
                    widgets::counted(cells.len(), "cell"),
                    widgets::counted(*tried, "level")
                )));
            }
            self.task.take_if(|_| ui.button("Stop searching").clicked());
        });
        let Some(archive) = &self.archive else {
            return widgets::hint_ui(
                ui,
                if self.task.is_some() {
                    "Drawing the first levels…"
                } else {
                    "No level was found with both of these metrics. Pick others, or widen a range."
                },
            );
        };
        let [across, up] =
            [0, 1].map(|axis| Axis::of(&archive.gauges.metrics[axis], archive.bins[axis].drawn_extent()));
        figure::title_ui(ui, "A level for each cell", "", || {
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
                    archive.gauges.metrics[axis].label,
                    reading(elite.readings[axis], &archive.gauges.metrics[axis])
                )
            });
            let is_shown =
                scene.screen.level.as_ref().is_some_and(|shown| shown.content_hash == elite.level.content_hash);
            let (subject, name) = (Subject::Level(elite.level.clone()), format!("Elite with {}", readings.join(", ")));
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
