//! The construction of a dungeon, one step at a time, with what each step changed picked out.

use egui::{Label, Slider, Ui};
use levelwright_runtime::{ContentHash, Level, Recipe};
use levelwright_shooter::dungeon::{DungeonGenerator, Milestone, Snapshot, Tile};
use levelwright_tools::picture::dungeon::tile_colour;

use super::board::{Board, TileTexture, tile_image};
use crate::ui::{Symbol, theme, widgets};

#[derive(Default)]
pub(super) struct Steps {
    level: Option<ContentHash>,
    snapshots: Vec<Snapshot>,
    /// The index of the snapshot on screen. One past the last snapshot shows the finished level.
    index: usize,
    texture: TileTexture<(Option<ContentHash>, usize, egui::Theme)>,
}

impl Steps {
    pub fn controls_ui(&mut self, ui: &mut Ui, recipe: &Recipe, level: &Level) {
        if self.level != Some(level.content_hash) {
            let was_at_end = self.level.is_some() && self.index == self.snapshots.len();
            let generator = recipe.generator::<DungeonGenerator>();
            self.snapshots =
                generator.map(|generator| generator.construction(&recipe.values_of(level))).unwrap_or_default();
            self.index = if was_at_end { self.snapshots.len() } else { self.index.min(self.snapshots.len()) };
            self.level = Some(level.content_hash);
        }
        let last = self.snapshots.len();
        ui.horizontal(|ui| {
            let button_ui = |ui: &mut Ui, is_enabled, symbol, name| {
                ui.add_enabled(is_enabled, |ui: &mut Ui| widgets::icon_button_ui(ui, symbol, name)).clicked()
            };
            self.index -= usize::from(button_ui(ui, self.index > 0, Symbol::Previous, "Previous step"));
            ui.spacing_mut().slider_width = 120.0;
            ui.add(Slider::new(&mut self.index, 0..=last).show_value(false)).accessible_name("Construction step");
            self.index += usize::from(button_ui(ui, self.index < last, Symbol::Next, "Next step"));
            ui.weak(format!("{} of {}", self.index + 1, last + 1));
            ui.add(Label::new(describe(self.snapshots.get(self.index))).truncate());
        });
    }

    /// Paints the grid as it was after the chosen step. Returns `false` if the finished level should be shown.
    pub fn paint(&mut self, board: &Board) -> bool {
        let Some(Snapshot { tiles, .. }) = self.snapshots.get(self.index) else { return false };
        let before = self.index.checked_sub(1).map(|earlier| &self.snapshots[earlier].tiles);
        let (ctx, colours) = (board.painter.ctx(), board.colours);
        let draw = || {
            tile_image(tiles, |at, tile| {
                let plain = theme::colour(tile_colour(tile, colours.content));
                match (before.map_or(Tile::Empty, |tiles| tiles.get(at)), tile) {
                    (Tile::Empty, Tile::Floor) => plain.lerp_to_gamma(colours.accent, 0.4),
                    (Tile::Floor | Tile::Door, Tile::Empty) => plain.lerp_to_gamma(colours.error, 0.35),
                    _ => plain,
                }
            })
        };
        board.paint_tiles(tiles, &[], self.texture.get(ctx, (self.level, self.index, ctx.theme()), draw), |_| true);
        true
    }
}

fn describe(snapshot: Option<&Snapshot>) -> String {
    match snapshot.map(|snapshot| snapshot.after) {
        Some(Milestone::Stamped { step, rectangles, adds_floor }) => {
            let what = if adds_floor { "floor (new floor is blue)" } else { "empty (lost floor is red)" };
            format!("Step {} stamps {rectangles} × {what}", step + 1)
        }
        Some(Milestone::Doors) => "Doors and their walls cut the floor into rooms".to_owned(),
        Some(Milestone::Flooded) => "Floor that the centre cannot reach is removed (red)".to_owned(),
        Some(Milestone::Walled) => "Walls go round what is left".to_owned(),
        None => "The entrance, the exit, objects and enemies are placed".to_owned(),
    }
}
