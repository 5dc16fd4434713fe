//! Heat maps on a dungeon's tiles, which are numbered in reading order.

use egui::{Color32, Pos2, Rect, vec2};
use levelwright_shooter::dungeon::{Position, Tiles};

use super::board::{Board, TileTexture, tile_image};
use crate::panels::heat_map::{Heat, Source, movement_colour, paint_cross};
use crate::ui::symbols::WHOLE_TEXTURE;

pub(super) type HeatTexture = TileTexture<(Option<Source>, egui::Theme)>;

pub(super) fn tile_index(tiles: &Tiles, at: Position) -> u32 {
    u32::from(at.y) * u32::from(tiles.width()) + u32::from(at.x)
}

pub(super) fn paint_movement(heat: &Heat, texture: &mut HeatTexture, board: &Board, tiles: &Tiles) {
    let (ctx, colours) = (board.painter.ctx(), board.colours);
    let draw = || {
        let most = heat.visits.values().copied().max().unwrap_or(1) as f32;
        let colour = |&visits: &u32| movement_colour(colours, (visits as f32 / most).sqrt());
        tile_image(tiles, |at, _| heat.visits.get(&tile_index(tiles, at)).map_or(Color32::TRANSPARENT, colour))
    };
    let grid = Rect::from_min_size(Pos2::ZERO, vec2(tiles.width().into(), tiles.height().into()));
    let texture = texture.get(ctx, (heat.source, ctx.theme()), draw);
    board.painter.image(texture, board.to_screen * grid, WHOLE_TEXTURE, Color32::WHITE);
}

/// Paints a cross on each tile with deaths. A cross's area is proportional to the count.
pub(super) fn paint_deaths(heat: &Heat, board: &Board, tiles: &Tiles) {
    let (most, width) = (heat.deaths.values().copied().max().unwrap_or(1).max(4) as f32, u32::from(tiles.width()));
    for (&tile, &deaths) in &heat.deaths {
        let centre = board.tile(Position::new((tile % width) as u16, (tile / width) as u16)).center();
        let radius = (board.to_screen.scaling * 0.5 * (deaths as f32 / most).sqrt()).max(2.5);
        paint_cross(&board.painter, centre, radius, board.colours);
    }
}
