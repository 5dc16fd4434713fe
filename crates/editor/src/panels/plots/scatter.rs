//! A scatter plot of the sampled levels, which marks those that another level dominates on the kind's merits.

use egui::{Label, Sense, Stroke, Ui, Vec2};
use levelwright_core::{Metric, Span};
use levelwright_tools::explore::{Front, beats};
use levelwright_tools::files::csv::PlotData;

use crate::model::{Action, Edit, FrameContext, PlotSample, Thumbnails};
use crate::ui::{Axis, Chart, figure, reading, theme, titled, widgets, worded};

struct Point {
    seed: u32,
    merits: Vec<f64>,
    is_beaten: bool,
}

impl Point {
    fn verdict(&self) -> &'static str {
        if self.is_beaten { "beaten" } else { "unbeaten" }
    }
}

struct Scatter<'a> {
    plotted: &'a PlotSample,
    metrics: Vec<&'a Metric>,
    points: Vec<Point>,
    /// The merits of the level on screen.
    here: Option<Vec<f64>>,
}

pub(crate) fn ui(ui: &mut Ui, context: &FrameContext, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
    let Some(plotted) = context.sampler.answer.as_ref().filter(|plotted| !plotted.sample.seeds.is_empty()) else {
        return widgets::hint_ui(ui, &worded(ui, "The scatter fills as the recipe gives levels."));
    };
    let sample = &plotted.sample;
    let indices: Vec<usize> =
        context.recipe().schema().info.merits.iter().filter_map(|key| sample.find_metric(key)).collect();
    let merits_of = |level: usize| indices.iter().map(|&index| sample.columns[index][level]).collect::<Vec<_>>();
    let mut front = Front::default();
    (0..sample.seeds.len()).for_each(|level| front.offer(merits_of(level)));
    let points = sample.seeds.iter().enumerate().map(|(level, &seed)| {
        let merits = merits_of(level);
        Point { seed, is_beaten: front.beats(&merits), merits }
    });
    let points = points.filter(|point| point.merits.iter().all(|merit| merit.is_finite()));
    let scatter = Scatter {
        plotted,
        metrics: indices.iter().map(|&index| &sample.metrics[index]).collect(),
        points: points.collect(),
        here: context.screen.level.as_ref().map(|level| level.merits()),
    };

    widgets::side_column("key", 216.0).show(ui, |ui| scatter.key_ui(ui, actions));
    ui.columns(indices.len() - 1, |columns| {
        for (across, ui) in columns.iter_mut().enumerate() {
            let opened = scatter.chart_ui(ui, [across, across + 1], thumbnails);
            actions.extend(opened.map(|seed| Edit::ShowSeed(seed).into()));
        }
    });
}

impl Scatter<'_> {
    fn key_ui(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        ui.spacing_mut().interact_size.y = 16.0;
        let colours = theme::colours(ui.ctx());
        let beaten = self.points.iter().filter(|point| point.is_beaten).count();
        let mut entry_ui = |is_beaten: bool, text: String| {
            let row = ui.horizontal(|ui| {
                let (rect, _) = ui.allocate_exact_size(Vec2::splat(10.0), Sense::hover());
                paint_point(ui.painter(), rect.center(), is_beaten, colours);
                ui.add(Label::new(text).wrap());
            });
            row.response.on_hover_text("Beaten: another is at least as good on every axis here, and better on one.");
        };
        entry_ui(true, format!("{} beaten at every distance", widgets::thousands(beaten)));
        entry_ui(false, format!("{} unbeaten", widgets::thousands(self.points.len() - beaten)));
        let Some(here) = &self.here else { return };
        let better: Vec<&Point> = self.points.iter().filter(|point| beats(&point.merits, here)).collect();
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(Vec2::splat(10.0), Sense::hover());
            ui.painter().circle_filled(rect.center(), 4.5, colours.marker);
            ui.label(match better.len() {
                0 => "This one is unbeaten".to_owned(),
                count => format!("This one is beaten by {}", widgets::thousands(count)),
            });
        });
        let total = |point: &Point| point.merits.iter().sum::<f64>();
        if let Some(best) = better.into_iter().max_by(|a, b| total(a).total_cmp(&total(b)))
            && ui.button("Open one that beats it").clicked()
        {
            actions.push(Edit::ShowSeed(best.seed).into());
        }
    }

    /// Returns the seed to open.
    fn chart_ui(&self, ui: &mut Ui, [across, up]: [usize; 2], thumbnails: &mut Thumbnails) -> Option<u32> {
        let axis = |merit: usize| {
            let values = self.points.iter().map(|point| &point.merits).chain(&self.here).map(|merits| merits[merit]);
            let span = values.filter(|value| value.is_finite()).fold(Span::new(f64::MAX, f64::MIN), Span::including);
            let margin = (span.width() * 0.05).max(0.5);
            Axis::of(self.metrics[merit], span, margin)
        };
        let name = format!("Scatter of {} and {}", self.metrics[across].label, self.metrics[up].label);
        figure::title_ui(ui, &format!("{} against {}", self.metrics[up].label, self.metrics[across].label), "", || {
            let headings = self.metrics.iter().copied().map(titled);
            let rows = PlotData::new(["Verdict".to_owned(), "Seed".to_owned()].into_iter().chain(headings));
            self.points.iter().fold(rows, |rows, point| {
                rows.and(&[point.verdict()], [point.seed.into()].into_iter().chain(point.merits.iter().copied()))
            })
        });
        let (chart, colours) = (Chart::ui(ui, &name, &axis(across), &axis(up)), theme::colours(ui.ctx()));
        let position = |merits: &[f64]| chart.point(merits[across], merits[up]);
        for is_beaten in [true, false] {
            for point in self.points.iter().filter(|point| point.is_beaten == is_beaten) {
                paint_point(&chart.painter, position(&point.merits), is_beaten, colours);
            }
        }
        if let Some(here) = &self.here {
            chart.painter.circle(position(here), 5.0, colours.marker, Stroke::new(2.0, colours.sunken));
        }

        let pointer = chart.response.hover_pos()?;
        let distance = |point: &Point| position(&point.merits).distance(pointer);
        let nearest = self.points.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        chart.painter.circle_stroke(position(&nearest.merits), 5.0, Stroke::new(1.5, colours.text));
        let response = chart.response.on_hover_ui_at_pointer(|ui| {
            ui.label(theme::bold(format!("Seed {}, {}", nearest.seed, nearest.verdict())));
            for (metric, &value) in self.metrics.iter().zip(&nearest.merits) {
                ui.label(format!("{}: {}", metric.label, reading(value, metric)));
            }
            thumbnails.ui(
                ui,
                self.plotted.subject(nearest.seed),
                egui::vec2(165.0, 112.0),
                false,
                "What a click opens",
            );
        });
        response.clicked().then_some(nearest.seed)
    }
}

/// Paints a point. Beaten and unbeaten points differ in shape as well as in colour.
fn paint_point(painter: &egui::Painter, at: egui::Pos2, is_beaten: bool, colours: &theme::Colours) {
    if is_beaten {
        for arm in [Vec2::splat(2.0), egui::vec2(2.0, -2.0)] {
            painter.line_segment([at - arm, at + arm], Stroke::new(1.0, colours.weak.gamma_multiply(0.55)));
        }
    } else {
        painter.circle_filled(at, 3.2, colours.accent);
    }
}
