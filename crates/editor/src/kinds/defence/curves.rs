//! The Curves panel: each wave's target, predicted and simulated result, budget, leaks and money.

use std::sync::Arc;

use egui::{Color32, CursorIcon, Label, Sense, Shape, Stroke, Ui, vec2};
use levelwright_core::{Cancel, PlaySeed, rounded};
use levelwright_defence::{CurveShape, Objective, Params, Schedule, Wave, WaveInputs, WavesGenerator};
use levelwright_runtime::{ContentHash, Inputs, Level, Recipe};
use levelwright_tools::files::csv::PlotData;

use super::edit::WaveEdit;
use super::timeline::{column, wave_at, wave_axis};
use crate::model::{Action, Edit, FrameContext, Query};
use crate::ui::{Axis, Chart, figure, theme, widgets};

const RUNS_PER_BOT: u32 = 3;
/// A wave whose prediction misses its target by more percentage points than this has its reachable range drawn.
const MISS_THRESHOLD: f64 = 6.0;
/// In a narrower panel than this, in points, each legend goes below its title.
const INLINE_LEGEND_WIDTH: f32 = 960.0;
const REFERENCE: &str = "with the reference bot";
const BOTS: &str = "bot-played, by those that are left";

#[derive(Default)]
pub(super) struct CurvesPanel {
    pub bots: Query<(ContentHash, Inputs), Vec<WaveMeans>>,
    /// The pointer's position in the previous frame of a drag, in the chart's units.
    last_drag: Option<[f64; 2]>,
    /// The top of the axis is frozen during a drag, so that the chart does not move under the pointer.
    frozen_top: Option<f64>,
}

/// The bots' mean results for one wave, over the plays that reached it.
#[derive(Clone, Copy, Default)]
pub(super) struct WaveMeans {
    plays: f64,
    reading: f64,
    leaks: f64,
}

fn play_with_bots(recipe: &Recipe, level: &Level, cancel: &Cancel) -> Option<Vec<WaveMeans>> {
    let (generator, schedule) = (recipe.generator::<WavesGenerator>().ok()?, level.content.as_schedule()?);
    let mut waves = vec![WaveMeans::default(); schedule.waves.len()];
    for (bot, run) in (0..generator.bot_names().count()).flat_map(|bot| (0..RUNS_PER_BOT).map(move |run| (bot, run))) {
        let (game, mut lost) = (generator.game_of(schedule, bot, PlaySeed { seed: level.seed, run }, cancel), 0_u32);
        for (wave, tally) in waves.iter_mut().zip(&game.tallies) {
            wave.plays += 1.0;
            wave.reading += (game.planner.reading(tally, lost) - wave.reading) / wave.plays;
            wave.leaks += (f64::from(tally.leaks) - wave.leaks) / wave.plays;
            lost = lost.saturating_add(tally.lives_lost);
        }
    }
    Some(waves)
}

struct Line {
    name: &'static str,
    /// A phrase that follows a value in the tooltip, and says where the value comes from.
    source: &'static str,
    colour: Color32,
    style: Style,
    values: Vec<Option<f64>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Solid,
    Dashed,
    Dots,
}

impl Line {
    fn new(
        name: &'static str,
        colour: Color32,
        style: Style,
        values: impl Iterator<Item = impl Into<Option<f64>>>,
    ) -> Self {
        Self { name, source: "", colour, style, values: values.map(Into::into).collect() }
    }

    fn from(self, source: &'static str) -> Self {
        Self { source, ..self }
    }

    fn paint(&self, chart: &Chart) {
        let points = (1..).zip(&self.values).filter_map(|(wave, value)| Some(chart.point(wave.into(), (*value)?)));
        let (points, stroke): (Vec<_>, _) = (points.collect(), Stroke::new(1.6, self.colour));
        match self.style {
            Style::Solid if points.len() > 1 => drop(chart.painter.line(points, stroke)),
            Style::Dashed if points.len() > 1 => chart.painter.extend(Shape::dashed_line(&points, stroke, 5.0, 3.0)),
            _ => chart.painter.extend(points.into_iter().map(|point| Shape::circle_filled(point, 1.8, self.colour))),
        }
    }
}

struct Plot {
    title: &'static str,
    unit: &'static str,
    lines: Vec<Line>,
    is_percent: bool,
    /// The curve that dragging on the plot edits, if any. It is the plot's first line.
    shape: Option<Drawable>,
}

impl Plot {
    fn data(&self) -> PlotData {
        let headings = self.lines.iter().map(|line| format!("{} ({})", widgets::sentence(&line.name), self.unit));
        (0..self.lines[0].values.len()).fold(
            PlotData::new(["Wave".to_owned()].into_iter().chain(headings)),
            |rows, wave_index| {
                let values =
                    self.lines.iter().map(|line| line.values.get(wave_index).copied().flatten().unwrap_or(f64::NAN));
                rows.and(&[&(wave_index + 1).to_string()], values)
            },
        )
    }
}

#[derive(Clone, Copy)]
enum Drawable {
    Target,
    Budget,
}

impl Drawable {
    /// The key of the parameter that says whether this curve is drawn by hand.
    fn key(self) -> &'static str {
        match self {
            Self::Target => "target_shape",
            Self::Budget => "budget_shape",
        }
    }

    fn edit(self, values: &[f64]) -> WaveEdit {
        match self {
            Self::Target => WaveEdit::DrawTarget(values.iter().map(|value| value.min(100.0)).collect()),
            Self::Budget => WaveEdit::DrawBudget(values.iter().map(|&value| value as u32).collect()),
        }
    }
}

impl CurvesPanel {
    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, selected: &mut usize, actions: &mut Vec<Action>) {
        let Some((level, schedule)) =
            context.screen.level.as_ref().and_then(|level| Some((level, level.content.as_schedule()?)))
        else {
            return widgets::hint_ui(
                ui,
                if context.screen.has_failed {
                    "There is no schedule. Mend what the message names."
                } else {
                    "Building the schedule…"
                },
            );
        };
        self.bots.ask(ui.ctx(), (level.content_hash, context.recipe().inputs().clone()), || {
            let (recipe, level) = (context.recipe().clone(), Arc::clone(level));
            move |cancel: &_| play_with_bots(&recipe, &level, cancel).unwrap_or_default()
        });
        let (size, gap) = (ui.available_size(), 16.0);
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = gap;
            for (plot, share) in self.plots(ui, context, schedule).into_iter().zip([0.4, 0.18, 0.19, 0.23]) {
                ui.allocate_ui_with_layout(
                    vec2((size.x - 3.0 * gap) * share, size.y),
                    egui::Layout::top_down(egui::Align::Min),
                    |ui| {
                        heading_ui(ui, context, &plot, size.x < INLINE_LEGEND_WIDTH, actions);
                        let drawn = self.chart_ui(ui, &plot, schedule, selected);
                        actions.extend(plot.shape.zip(drawn).map(|(shape, drawn)| shape.edit(&drawn).into()));
                    },
                );
            }
        });
    }

    fn plots(&self, ui: &Ui, context: &FrameContext, schedule: &Schedule) -> [Plot; 4] {
        let (colours, waves) = (theme::colours(ui.ctx()), || schedule.waves.iter());
        let played = |value: fn(&WaveMeans) -> f64| {
            let known = self.bots.answer.iter().flatten().take(schedule.waves.len());
            known.map(move |wave| (wave.plays > 0.0).then(|| value(wave)))
        };
        // A curve that is being drawn reaches the recipe before the level is rebuilt, so the recipe's is shown.
        let (pacing, own) = (
            Params::read(&mut context.screen.values.iter().copied()).pacing,
            context.recipe().own::<WaveInputs>().ok(),
        );
        let curves = own.map(|own| &own.curves).filter(|_| !context.screen.is_current);
        let numbered = || (1..).zip(waves());
        let follows = schedule.objective() != Objective::Hardest;
        let targets = numbered()
            .map(|(number, wave)| follows.then(|| curves.map_or(wave.target, |curves| pacing.target(curves, number))));
        let budgets = numbered()
            .map(|(number, wave)| f64::from(curves.map_or(wave.budget, |curves| pacing.budget(curves, number))));
        let is_lives = schedule.objective() == Objective::Lives;
        let spent = waves().scan(f64::from(schedule.rules.starting_money), |money, wave| {
            let before = std::mem::replace(money, wave.outcome().money.into());
            Some(before + f64::from(wave.outcome().earned) - *money)
        });
        let [reference, bots] = [colours.accent, colours.series[3]];
        [
            Plot {
                title: if is_lives { "Lives lost" } else { "Completion" },
                unit: if is_lives { "% of lives" } else { "% of the lane" },
                lines: vec![
                    Line::new("target", colours.marker, Style::Dashed, targets),
                    Line::new("predicted", colours.text, Style::Dots, waves().map(|wave| wave.predicted))
                        .from("by the director's own simulation"),
                    Line::new("simulated", reference, Style::Solid, schedule.readings()).from(REFERENCE),
                    Line::new("all bots", bots, Style::Solid, played(|wave| wave.reading)).from(BOTS),
                ],
                is_percent: true,
                shape: follows.then_some(Drawable::Target),
            },
            Plot {
                title: "Budget",
                unit: "cost",
                lines: vec![Line::new("budget", colours.marker, Style::Solid, budgets)],
                is_percent: false,
                shape: Some(Drawable::Budget),
            },
            Plot {
                title: "Leaks",
                unit: "units",
                lines: vec![
                    Line::new(
                        "simulated",
                        reference,
                        Style::Solid,
                        waves().map(|wave| f64::from(wave.outcome().leaks)),
                    )
                    .from(REFERENCE),
                    Line::new("all bots", bots, Style::Solid, played(|wave| wave.leaks)).from(BOTS),
                ],
                is_percent: false,
                shape: None,
            },
            Plot {
                title: "Money",
                unit: "money",
                lines: vec![
                    Line::new("earned", reference, Style::Solid, waves().map(|wave| f64::from(wave.outcome().earned)))
                        .from(REFERENCE),
                    Line::new("spent", colours.series[1], Style::Dots, spent).from(REFERENCE),
                    Line::new(
                        "unspent",
                        colours.series[2],
                        Style::Dashed,
                        waves().map(|wave| f64::from(wave.outcome().money)),
                    )
                    .from(REFERENCE),
                ],
                is_percent: false,
                shape: None,
            },
        ]
    }

    /// Returns the new values of the first line, if a drag changed them in this frame.
    fn chart_ui(&mut self, ui: &mut Ui, plot: &Plot, schedule: &Schedule, selected: &mut usize) -> Option<Vec<f64>> {
        let most =
            plot.lines.iter().flat_map(|line| &line.values).flatten().fold(0.0, |most: f64, &value| most.max(value));
        let fitted_top = if plot.is_percent { most.max(100.0) } else { (most * 1.25).max(2.0) };
        let id = egui::Id::unique(("pen", plot.title));
        let top = self.frozen_top.filter(|_| ui.ctx().is_being_dragged(id)).unwrap_or(fitted_top);
        let chart = Chart::ui(
            ui,
            &format!("{} by wave", plot.title),
            &wave_axis(schedule),
            &Axis::new(plot.unit, -0.03 * top, 1.03 * top),
        );
        let colours = theme::colours(ui.ctx());
        chart.painter.rect_filled(column(&chart, *selected), 0, colours.hovered.gamma_multiply(0.6));
        for (wave, [least, most]) in (1..)
            .zip(&schedule.waves)
            .filter(|_| plot.is_percent)
            .filter_map(|(number, wave)| Some((f64::from(number), wave.in_reach.filter(|_| misses(wave))?)))
        {
            chart.painter.line_segment(
                [chart.point(wave, least), chart.point(wave, most)],
                Stroke::new(4.0, colours.error.gamma_multiply(0.3)),
            );
        }
        plot.lines.iter().rev().for_each(|line| line.paint(&chart));

        let response = ui.interact(
            chart.painter.clip_rect(),
            id,
            if plot.shape.is_some() { Sense::click_and_drag() } else { Sense::click() },
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, format!("{} curve", plot.title)));
        let pointer = response.interact_pointer_pos().or(response.hover_pos())?;
        let wave_index = wave_at(&chart, pointer, schedule);
        if !response.dragged() {
            *selected = if response.clicked() { wave_index } else { *selected };
            let cursor = if plot.shape.is_some() { CursorIcon::Crosshair } else { CursorIcon::Default };
            response.on_hover_cursor(cursor).on_hover_ui_at_pointer(|ui| readings_ui(ui, plot, schedule, wave_index));
            return None;
        }
        let origin = ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started());
        let to = chart.values_at(chart.painter.clip_rect().clamp(pointer));
        let from = origin.map(|origin| chart.values_at(origin)).or(self.last_drag).unwrap_or(to);
        (self.last_drag, self.frozen_top) = (Some(to), Some(top));
        let before: Vec<f64> = plot.lines[0].values.iter().map(|value| value.unwrap_or(0.0)).collect();
        Some(apply_stroke(&before, from, to)).filter(|after| *after != before)
    }
}

fn misses(wave: &Wave) -> bool {
    wave.predicted.is_some_and(|predicted| (predicted - wave.target).abs() > MISS_THRESHOLD)
}

/// Returns `values` with the waves that a drag crossed set to the heights of the drag's line.
fn apply_stroke(values: &[f64], [from_wave, from]: [f64; 2], [to_wave, to]: [f64; 2]) -> Vec<f64> {
    let (first, last) = (from_wave.round(), to_wave.round());
    let value = |(wave, &known): (u32, &f64)| match f64::from(wave) {
        wave if wave == last => to.round().max(0.0),
        wave if (first.min(last)..=first.max(last)).contains(&wave) => {
            (from + (to - from) * (wave - first) / (last - first)).round().max(0.0)
        }
        _ => known,
    };
    (1..).zip(values).map(value).collect()
}

fn heading_ui(ui: &mut Ui, context: &FrameContext, plot: &Plot, is_legend_below: bool, actions: &mut Vec<Action>) {
    let rest_ui = |ui: &mut Ui| {
        if !is_legend_below {
            legend_ui(ui, plot);
        }
        widgets::from_right_ui(ui, |ui| drawing_ui(ui, context, plot, actions));
    };
    figure::heading_ui(ui, plot.title, || plot.data(), rest_ui);
    if is_legend_below {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.horizontal(|ui| legend_ui(ui, plot));
    }
}

fn legend_ui(ui: &mut Ui, plot: &Plot) {
    for line in plot.lines.iter().filter(|line| plot.lines.len() > 1 && line.values.iter().any(Option::is_some)) {
        ui.add(Label::new(theme::note(line.name).color(line.colour)).truncate());
    }
}

/// Shows a hint that the first line can be drawn, or a button to straighten it once it has been drawn.
fn drawing_ui(ui: &mut Ui, context: &FrameContext, plot: &Plot, actions: &mut Vec<Action>) {
    let Some(param) = plot.shape.and_then(|shape| context.recipe().schema().find_param(shape.key()).ok()) else {
        return;
    };
    if context.screen.values[param] == CurveShape::Drawn.into() {
        let button = ui.small_button("Straighten").accessible_name(format!("Straighten the {}", plot.lines[0].name));
        actions.extend(button.clicked().then(|| Edit::Tweak { param, value: CurveShape::Line.into() }.into()));
    } else {
        widgets::fitted_note_ui(ui, "drag to draw", "draw");
    }
}

fn readings_ui(ui: &mut Ui, plot: &Plot, schedule: &Schedule, wave_index: usize) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.label(theme::bold(format!("Wave {}", wave_index + 1)));
    for (line, value) in plot.lines.iter().filter_map(|line| Some((line, (*line.values.get(wave_index)?)?))) {
        ui.colored_label(line.colour, format!("{}: {} {}", line.name, rounded(value), line.source));
    }
    if let Some([least, most]) = schedule.waves[wave_index].in_reach.filter(|_| plot.is_percent) {
        ui.colored_label(
            ui.visuals().error_fg_color,
            format!("The director's proposals give {} to {}", rounded(least), rounded(most)),
        );
    }
}
