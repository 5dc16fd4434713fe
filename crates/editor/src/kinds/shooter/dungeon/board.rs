//! Painting tiles and the things on them. The cost follows what is in sight, not the grid's size.

use egui::emath::TSTransform;
use egui::{Color32, ColorImage, Mesh, Painter, Pos2, Rect, TextureHandle, TextureId, Vec2, pos2, vec2};
use levelwright_shooter::dungeon::{Position, Room, Tile, Tiles};
use levelwright_tools::picture::dungeon::Mark;

use super::tiled_art;
use crate::ui::symbols::WHOLE_TEXTURE;
use crate::ui::theme::{self, Colours};
use crate::ui::{Symbol, art};

/// Below this size of a tile, a thing is drawn as a dot.
const MIN_ICON_POINTS: f32 = 5.0;

/// A texture with a pixel for each tile, made again only when its key changes.
pub(super) struct TileTexture<K>(Option<(K, TextureHandle)>);

impl<K> Default for TileTexture<K> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq> TileTexture<K> {
    pub fn get(&mut self, ctx: &egui::Context, key: K, draw: impl FnOnce() -> ColorImage) -> TextureId {
        self.0.take_if(|(known, _)| *known != key);
        self.0.get_or_insert_with(|| (key, tile_texture(ctx, draw()))).1.id()
    }
}

pub(super) fn tile_texture(ctx: &egui::Context, image: ColorImage) -> TextureHandle {
    ctx.load_texture("tiles", image, art::SHARP)
}

pub(super) fn tile_image(tiles: &Tiles, colour: impl Fn(Position, Tile) -> Color32) -> ColorImage {
    ColorImage::new(
        [tiles.width().into(), tiles.height().into()],
        tiles.iter().map(|(at, tile)| colour(at, tile)).collect(),
    )
}

pub(super) struct Board {
    pub painter: Painter,
    pub to_screen: TSTransform,
    pub colours: &'static Colours,
}

impl Board {
    pub fn tile(&self, at: Position) -> Rect {
        self.to_screen * Rect::from_min_size(pos2(at.x.into(), at.y.into()), Vec2::splat(1.0))
    }

    pub fn point(&self, at: glam::Vec2) -> Pos2 {
        self.to_screen * pos2(at.x, at.y)
    }

    pub fn tile_under(&self, pointer: Pos2) -> Option<Position> {
        let Pos2 { x, y } = self.to_screen.inverse() * pointer;
        (x >= 0.0 && y >= 0.0).then(|| Position::new(x as u16, y as u16))
    }

    pub fn sees(&self, at: Position) -> bool {
        self.painter.clip_rect().intersects(self.tile(at))
    }

    pub fn shows_icons(&self) -> bool {
        self.to_screen.scaling >= MIN_ICON_POINTS
    }

    /// Paints the texture and, when zoomed in, the tiles' edges, the walls' shadows and the doors. Returns whether art covers the texture.
    pub fn paint_tiles(
        &self,
        tiles: &Tiles,
        rooms: &[Room],
        texture: TextureId,
        is_shut: impl Fn(Position) -> bool,
    ) -> bool {
        let grid = Rect::from_min_size(Pos2::ZERO, vec2(tiles.width().into(), tiles.height().into()));
        self.painter.image(texture, self.to_screen * grid, WHOLE_TEXTURE, Color32::WHITE);
        let edge = egui::Stroke::new(1.0, self.colours.line.gamma_multiply(0.7));
        self.painter.rect_stroke(self.to_screen * grid, 0, edge, egui::StrokeKind::Outside);
        let has_art = tiled_art::paint(self, tiles, rooms);
        if !self.shows_icons() {
            return has_art;
        }
        let seen = (self.to_screen.inverse() * self.painter.clip_rect()).intersect(grid);
        let (palette, size) = (self.colours.content, self.to_screen.scaling);
        let (seam, shadow) = (theme::colour(palette.void).gamma_multiply(0.35), Color32::from_black_alpha(36));
        let (mut mesh, fade) = (Mesh::default(), |at| if is_shut(at) { 1.0 } else { 0.18 });
        for y in seen.min.y as u16..seen.max.y.ceil() as u16 {
            for at in (seen.min.x as u16..seen.max.x.ceil() as u16).map(|x| Position::new(x, y)) {
                let rect = self.tile(at);
                match tiles.get(at) {
                    Tile::Floor if !has_art => {
                        mesh.add_colored_rect(rect.with_min_x(rect.max.x - 1.0), seam);
                        mesh.add_colored_rect(rect.with_min_y(rect.max.y - 1.0), seam);
                        if tiles.get(at.offset(0, -1)) == Tile::Wall {
                            mesh.add_colored_rect(rect.with_max_y(rect.min.y + size * 0.22), shadow);
                        }
                    }
                    Tile::Door
                        if has_art && tiled_art::paint_door(self, at, Color32::WHITE.gamma_multiply(fade(at))) => {}
                    Tile::Door => {
                        let thin =
                            if tiles.door_leads_across(at) { vec2(size * 0.3, 0.0) } else { vec2(0.0, size * 0.3) };
                        if !has_art {
                            mesh.add_colored_rect(rect, theme::colour(palette.floor));
                        }
                        let leaf = theme::colour(palette.door).gamma_multiply(fade(at));
                        mesh.add_colored_rect(rect.shrink2(thin), leaf);
                    }
                    _ => {}
                }
            }
        }
        self.painter.add(mesh);
        has_art
    }

    /// Tints some tiles, and outlines them.
    pub fn paint_area(
        &self,
        tiles: impl Iterator<Item = Position>,
        is_in: impl Fn(Position) -> bool,
        colour: Color32,
        tint: f32,
    ) {
        let (mut mesh, width) = (Mesh::default(), (self.to_screen.scaling / 6.0).clamp(1.0, 2.0).round());
        for at in tiles.filter(|&at| self.sees(at)) {
            let rect = self.tile(at);
            if self.shows_icons() {
                mesh.add_colored_rect(rect, colour.gamma_multiply(tint));
            }
            let edges = [
                rect.with_min_x(rect.max.x - width),
                rect.with_min_y(rect.max.y - width),
                rect.with_max_x(rect.min.x + width),
                rect.with_max_y(rect.min.y + width),
            ];
            let outer = edges.into_iter().zip(at.neighbours()).filter(|&(_, next)| !is_in(next));
            outer.for_each(|(edge, _)| mesh.add_colored_rect(edge, colour));
        }
        self.painter.add(mesh);
    }

    /// Paints a short label on a background, so that it is legible over any tile.
    pub fn paint_tag(&self, centre: Pos2, text: String, colour: Color32) {
        let words = self.painter.layout_no_wrap(text, theme::bold_font(11.0), colour);
        let rect = Rect::from_center_size(centre, words.size());
        self.painter.rect_filled(rect.expand2(vec2(3.0, 1.0)), 3, self.colours.panel.gamma_multiply(0.88));
        self.painter.galley(rect.min, words, colour);
    }

    /// Paints icons. When zoomed out it paints only the landmarks, large enough to be found.
    pub fn paint_marks<'a>(&self, marks: impl Iterator<Item = Mark<'a>>) {
        for mark in marks.filter(|mark| (mark.is_landmark || self.shows_icons()) && self.sees(mark.at)) {
            let size = if mark.is_landmark {
                self.to_screen.scaling.max(14.0)
            } else {
                self.to_screen.scaling.max(8.0) * mark.scale
            };
            paint_mark(&self.painter, Rect::from_center_size(self.tile(mark.at).center(), Vec2::splat(size)), &mark);
        }
    }
}

pub(super) fn paint_mark(painter: &Painter, rect: Rect, mark: &Mark) {
    if art::paint_sprite(painter, mark.name, rect, Color32::WHITE) {
        return;
    }
    let mut colour = theme::colour(mark.colour);
    if mark.is_landmark {
        painter.rect_filled(rect, rect.width() / 5.0, colour);
        colour = theme::colour(theme::colours(painter.ctx()).content.floor);
    }
    let margin = (rect.width() * if mark.is_landmark { 0.12 } else { 0.06 }).floor();
    Symbol::Content(mark.icon).paint(painter, rect.shrink(margin), colour);
}
