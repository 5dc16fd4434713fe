//! Paints a dungeon's tiles in the project's art, from chunks that are drawn when they come into sight.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use egui::{Color32, Id, Rect, TextureHandle, TextureId, pos2, vec2};
use levelwright_shooter::dungeon::{Position, Room, Tiles};
use levelwright_tools::art::{Area, Art, Layer, TilePainter};

use super::board::Board;
use crate::ui::art;
use crate::ui::symbols::{WHOLE_TEXTURE, image_of};

const CHUNK_PIXELS: u32 = 256;
const MAX_CHUNK_CELLS: u32 = 64;
/// A frame draws new chunks of at most this many cells. The schematic tiles show under the rest until the next one.
const CELLS_PER_FRAME: u32 = 24_000;
const MAX_CHUNKS: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ChunkKey {
    corner: Position,
    /// The pixels of a cell's side.
    side: u32,
}

struct Cache {
    art: Arc<Art>,
    rooms: Vec<Room>,
    painter: TilePainter,
    chunks: HashMap<ChunkKey, TextureHandle>,
    doors: HashMap<u32, Option<TextureId>>,
}

/// Paints the ground and the walls, and returns whether there is a tile set.
pub(super) fn paint(board: &Board, tiles: &Tiles, rooms: &[Room]) -> bool {
    let (ctx, art) = (board.painter.ctx(), art::current(board.painter.ctx()));
    let Some(set) = &art.tiles else { return false };
    let shared = shared(ctx);
    let mut cache = shared.lock().unwrap_or_else(PoisonError::into_inner);
    cache.take_if(|cache| !Arc::ptr_eq(&cache.art, &art));
    if let Some(cache) = cache.as_mut().filter(|cache| cache.painter.tiler.tiles() != tiles || cache.rooms != rooms) {
        cache.painter.retile(set, tiles, rooms);
        cache.rooms = rooms.to_vec();
        cache.chunks.clear();
    }
    let Cache { painter, chunks, .. } = cache.get_or_insert_with(|| {
        let (chunks, doors) = Default::default();
        Cache { art: art.clone(), rooms: rooms.to_vec(), painter: TilePainter::new(set, tiles, rooms), chunks, doors }
    });
    if chunks.len() > MAX_CHUNKS {
        chunks.clear();
    }
    let side =
        ((board.to_screen.scaling * ctx.pixels_per_point()).ceil() as u32).next_power_of_two().min(set.grid.side);
    let cells = (CHUNK_PIXELS / side).min(MAX_CHUNK_CELLS) as u16;
    let seen = board.to_screen.inverse() * board.painter.clip_rect();
    let starts = |low: f32, high: f32, length: u16| {
        (low as u16 / cells * cells..(high.ceil() as u16).min(length)).step_by(cells.into())
    };
    let mut drawn = 0;
    for (x, y) in starts(seen.min.y, seen.max.y, tiles.height())
        .flat_map(|y| starts(seen.min.x, seen.max.x, tiles.width()).map(move |x| (x, y)))
    {
        let (corner, size) = (Position::new(x, y), [cells.min(tiles.width() - x), cells.min(tiles.height() - y)]);
        let key = ChunkKey { corner, side };
        if drawn >= CELLS_PER_FRAME && !chunks.contains_key(&key) {
            ctx.request_repaint();
            continue;
        }
        let texture = chunks.entry(key).or_insert_with(|| {
            drawn += u32::from(size[0]) * u32::from(size[1]);
            let picture = painter.draw(set, &[Layer::Ground, Layer::Terrain], Area { corner, size }, side);
            ctx.load_texture("art chunk", image_of(&picture), art::SHARP)
        });
        let rect = Rect::from_min_size(pos2(x.into(), y.into()), vec2(size[0].into(), size[1].into()));
        board.painter.image(texture.id(), board.to_screen * rect, WHOLE_TEXTURE, Color32::WHITE);
    }
    true
}

/// Paints a door of the tiles that were painted last, and returns whether the tile set has one.
pub(super) fn paint_door(board: &Board, at: Position, tint: Color32) -> bool {
    let shared = shared(board.painter.ctx());
    let Some(Cache { art, painter, doors, .. }) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner) else {
        return false;
    };
    let load = |&tile: &u32| Some(art::texture(board.painter.ctx(), &art.tiles.as_ref()?.tile_image(tile)?));
    let texture = painter.tiler.tile(Layer::Doors, at).and_then(|tile| *doors.entry(tile).or_insert_with_key(load));
    texture.map(|texture| board.painter.image(texture, board.tile(at), WHOLE_TEXTURE, tint)).is_some()
}

fn shared(ctx: &egui::Context) -> Arc<Mutex<Option<Cache>>> {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Arc<Mutex<Option<Cache>>>>(Id::NULL).clone())
}
