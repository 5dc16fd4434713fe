//! The project's art as painters see it. It goes through the context, as the theme does.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Color32, Id, Painter, Rect, TextureHandle, TextureOptions, Vec2};
use levelwright_tools::art::{Art, Image, pixels};

use super::Symbol;
use super::symbols::{WHOLE_TEXTURE, image_of};

/// Pixel art stays sharp when it is enlarged.
pub(crate) const SHARP: TextureOptions =
    TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
/// Every graphics card takes a texture of this side.
const LONGEST_TEXTURE: u32 = 2048;

#[derive(Clone, Default)]
struct Shown {
    art: Arc<Art>,
    /// What is shown in the schematic view, which is no art.
    none: Arc<Art>,
    is_schematic: bool,
    sprites: HashMap<String, Option<Sprite>>,
    /// The textures of images, by their fingerprints.
    textures: HashMap<u64, TextureHandle>,
}

#[derive(Clone, Copy)]
struct Sprite {
    texture: egui::TextureId,
    /// Its size in tiles.
    size: Vec2,
}

fn with<T>(ctx: &egui::Context, work: impl FnOnce(&mut Shown) -> T) -> T {
    ctx.data_mut(|data| work(data.get_temp_mut_or_default(Id::NULL)))
}

pub(crate) fn install(ctx: &egui::Context, art: &Arc<Art>) {
    with(ctx, |shown| {
        if !Arc::ptr_eq(&shown.art, art) {
            *shown = Shown { art: art.clone(), is_schematic: shown.is_schematic, ..Shown::default() };
        }
    });
}

pub(crate) fn is_schematic(ctx: &egui::Context) -> bool {
    with(ctx, |shown| shown.is_schematic)
}

pub(crate) fn set_schematic(ctx: &egui::Context, is_schematic: bool) {
    with(ctx, |shown| shown.is_schematic = is_schematic);
}

/// Returns the art to draw with. It is the same `Arc` for as long as the art is the same.
pub(crate) fn current(ctx: &egui::Context) -> Arc<Art> {
    with(ctx, |shown| if shown.is_schematic { shown.none.clone() } else { shown.art.clone() })
}

pub(crate) fn texture(ctx: &egui::Context, image: &Image) -> egui::TextureId {
    with(ctx, |shown| shown.textures.get(&image.fingerprint()).map(TextureHandle::id)).unwrap_or_else(|| {
        let longer = image.size().into_iter().max().unwrap_or(1).min(LONGEST_TEXTURE);
        let texture = ctx.load_texture(
            "art",
            image_of(&pixels::resized(image.pixmap(), pixels::fitted(image.size(), longer))),
            SHARP,
        );
        with(ctx, |shown| shown.textures.entry(image.fingerprint()).or_insert(texture).id())
    })
}

fn sprite(ctx: &egui::Context, name: &str) -> Option<Sprite> {
    let known = with(ctx, |shown| if shown.is_schematic { Some(None) } else { shown.sprites.get(name).copied() });
    known.unwrap_or_else(|| {
        let art = current(ctx);
        let sprite = art
            .sprite(name)
            .map(|image| Sprite { texture: texture(ctx, &image), size: art.size_in_tiles(&image).into() });
        with(ctx, |shown| shown.sprites.insert(name.to_owned(), sprite));
        sprite
    })
}

/// Paints the sprite of a name on the tile `rect`, and returns whether it has one.
pub(crate) fn paint_sprite(painter: &Painter, name: &str, rect: Rect, tint: Color32) -> bool {
    let paint = |Sprite { texture, size }| {
        painter.image(texture, Rect::from_center_size(rect.center(), rect.size() * size), WHOLE_TEXTURE, tint)
    };
    sprite(painter.ctx(), name).map(paint).is_some()
}

/// Paints a row's sprite, or else its icon in `colour`.
pub(crate) fn paint(painter: &Painter, name: &str, icon: Symbol, rect: Rect, colour: Color32) {
    if !paint_sprite(painter, name, rect, Color32::WHITE.gamma_multiply_u8(colour.a())) {
        icon.paint(painter, rect, colour);
    }
}

pub(crate) fn sprite_image(ctx: &egui::Context, name: &str, points: f32) -> Option<egui::Image<'static>> {
    sprite(ctx, name).map(|Sprite { texture, size }| egui::Image::new((texture, size * points / size.max_elem())))
}

/// Returns a row's sprite, or else its icon in `colour`.
pub(crate) fn image(
    ctx: &egui::Context,
    name: &str,
    icon: Symbol,
    points: f32,
    colour: Color32,
) -> egui::Image<'static> {
    sprite_image(ctx, name, points).unwrap_or_else(|| icon.image(ctx, points).tint(colour))
}
