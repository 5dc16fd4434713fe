//! The Evolution panel: a layout's fitness curve, and a scrubber that shows each generation's best on the canvas.

use egui::{Label, Shape, Slider, Stroke, Ui, vec2};
use levelwright_core::{Cancel, rounded};
use levelwright_learn::genetic::Generation;
use levelwright_runtime::{ContentHash, Level, Recipe};
use levelwright_shooter::dungeon::Patch;
use levelwright_shooter::rooms::{History, RoomsGenerator};
use levelwright_tools::files::csv::PlotData;
use levelwright_tools::picture::dungeon::tile_colour;

use super::board::{Board, TileTexture, tile_image};
use super::graph;
use crate::model::{Action, Command, FrameContext, Query, Tool};
use crate::ui::{Axis, Chart, figure, theme, widgets};

const GENERATIONS_PER_SECOND: f32 = 20.0;

#[derive(Default)]
pub(super) struct EvolutionPanel {
    pub history: Query<ContentHash, Option<(ContentHash, History)>>,
    /// The generation on the canvas, counted from 0. `None` shows the finished level.
    shown: Option<f32>,
    is_playing: bool,
    texture: TileTexture<(ContentHash, usize, egui::Theme)>,
}

/// Repeats a level's evolution. It first tries without pins, since the recipe's pins may be newer than the level.
fn history_of(recipe: &Recipe, level: &Level, cancel: &Cancel) -> Option<History> {
    let (generator, values) = (recipe.generator::<RoomsGenerator>().ok()?, recipe.values_of(level));
    let is_its_own = |history: &History| {
        let best = history.generations.last().map(|last| last.best);
        best.zip(level.metric("fitness")).is_some_and(|(best, own)| (best - own).abs() < 1e-3)
    };
    let unpinned = Some(generator.history(&values, &[], cancel)).filter(is_its_own);
    Some(unpinned.unwrap_or_else(|| generator.history(&values, recipe.pins.of::<Patch>(), cancel)))
}

impl EvolutionPanel {
    pub fn show_finished_level(&mut self) {
        (self.shown, self.is_playing) = (None, false);
    }

    pub fn ui(&mut self, ui: &mut Ui, context: &FrameContext, actions: &mut Vec<Action>) {
        let Some(level) = &context.screen.level else {
            let hint = if context.screen.has_failed {
                "There is no level to show. Loosen what the message names, or reroll."
            } else {
                "Evolving the rooms…"
            };
            return widgets::hint_ui(ui, hint);
        };
        if let Some(dungeon) = level.content.as_dungeon() {
            widgets::right_column("threats", ui.available_width() * 0.42).show(ui, |ui| graph::threats_ui(ui, dungeon));
        }
        if level.is_edited {
            return widgets::hint_ui(ui, "This level was edited by hand. Reroll to evolve one round your pins.");
        }
        if context.screen.is_current {
            self.history.ask(ui.ctx(), level.content_hash, || {
                let (recipe, level) = (context.recipe().clone(), level.clone());
                move |cancel: &_| Some((level.content_hash, history_of(&recipe, &level, cancel)?))
            });
        }
        let Some(Some((_, history))) = &self.history.answer else {
            return widgets::hint_ui(ui, "Going through the generations again…");
        };
        let generations = history.generations.clone();
        let last = generations.len() - 1;
        if self.is_playing {
            self.shown =
                self.shown.map(|shown| shown + GENERATIONS_PER_SECOND * ui.input(|input| input.stable_dt).min(0.1));
            ui.ctx().request_repaint();
        }
        let before = self.shown.map_or(last, |shown| (shown as usize).min(last));
        let (mut index, was_playing) = (before, self.is_playing);
        let data = || {
            let rows = PlotData::new(["Generation", "Best fitness", "Mean fitness"]);
            (1..)
                .map(f64::from)
                .zip(&generations)
                .fold(rows, |rows, (nth, one)| rows.and(&[], [nth, one.best, one.mean]))
        };
        figure::heading_ui(ui, "Fitness", data, |ui| self.controls_ui(ui, &generations, &mut index));
        curve_ui(ui, &generations, &mut index);
        if index != before {
            self.shown = Some(index as f32);
            self.is_playing &= !was_playing;
            actions.extend((context.tool != Tool::Look).then(|| Command::Use(Tool::Look).into()));
            ui.ctx().request_repaint();
        }
        if index == last {
            self.show_finished_level();
        }
    }

    fn controls_ui(&mut self, ui: &mut Ui, generations: &[Generation], index: &mut usize) {
        let last = generations.len() - 1;
        if widgets::play_ui(ui, self.is_playing, ["Watch the evolution", "Pause the evolution"]) {
            self.is_playing = !self.is_playing;
            *index = if *index == last { 0 } else { *index };
        }
        ui.spacing_mut().slider_width = (ui.available_width() - 210.0).clamp(80.0, 360.0);
        ui.add(Slider::new(index, 0..=last).show_value(false)).accessible_name("Generation");
        let words = format!("Generation {} of {}: {}", *index + 1, last + 1, rounded(generations[*index].best));
        ui.add(Label::new(theme::note(words)).truncate());
    }

    /// Paints the best layout of the chosen generation. Returns `false` if the finished level should be shown.
    pub fn paint(&mut self, board: &Board, level: &Level) -> bool {
        let history = self.history.answer.iter().flatten().find(|(of, _)| *of == level.content_hash);
        let Some(((_, history), shown)) = history.zip(self.shown) else { return false };
        let Some(Generation { champion, .. }) = history.generations.get(shown as usize) else { return false };
        let (tiles, ctx) = (&history.champions[*champion], board.painter.ctx());
        let draw = || tile_image(tiles, |_, tile| theme::colour(tile_colour(tile, board.colours.content)));
        board.paint_tiles(
            tiles,
            &[],
            self.texture.get(ctx, (level.content_hash, *champion, ctx.theme()), draw),
            |_| true,
        );
        let words = format!("The best of generation {}", shown as usize + 1);
        board.paint_tag(board.painter.clip_rect().center_top() + vec2(0.0, 14.0), words, board.colours.marker);
        true
    }
}

fn curve_ui(ui: &mut Ui, generations: &[Generation], index: &mut usize) {
    let (colours, last) = (theme::colours(ui.ctx()), generations.len() - 1);
    let across = Axis::new("Generation", 1.0, (last + 1).max(2) as f64);
    let up = Axis::new("Fitness (points)", 0.0, 1.08 * generations[last].best.max(1e-3));
    let chart = Chart::ui(ui, "Fitness by generation", &across, &up);
    let line = |value: fn(&Generation) -> f64, width| {
        let points = (1..).map(f64::from).zip(generations).map(|(nth, generation)| chart.point(nth, value(generation)));
        Shape::line(points.collect(), Stroke::new(width, colours.accent))
    };
    chart.painter.extend([line(|generation| generation.mean, 0.7), line(|generation| generation.best, 2.2)]);
    let key = chart.painter.clip_rect().right_bottom() - vec2(8.0, 4.0);
    chart.painter.text(
        key,
        egui::Align2::RIGHT_BOTTOM,
        "The best layout, and under it the mean",
        theme::small_font(),
        colours.weak,
    );
    let at = chart.point(*index as f64 + 1.0, generations[*index].best);
    chart.painter.vline(at.x, chart.painter.clip_rect().y_range(), Stroke::new(1.0, colours.marker));
    chart.painter.circle_filled(at, 3.5, colours.marker);
    let Some(pointer) = chart.response.hover_pos() else { return };
    let hovered = ((chart.values_at(pointer)[0] - 0.5) as usize).min(last);
    if chart.response.clicked() {
        *index = hovered;
    }
    let Generation { best, mean, .. } = generations[hovered];
    let words = format!("Generation {}: {} at best, and a mean of {}", hovered + 1, rounded(best), rounded(mean));
    chart.response.on_hover_text_at_pointer(words);
}
