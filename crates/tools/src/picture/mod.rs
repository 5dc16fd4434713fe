//! Draws levels as pictures, for PNG exports and for the editor's thumbnails and icons.

pub mod dungeon;
pub mod external;
pub mod gun;
pub mod icons;
pub mod npc;
mod palette;
pub mod platformer;
pub mod waves;

use levelwright_runtime::{Content, Level};
pub use palette::{Palette, Rgb};
pub use resvg::tiny_skia::Pixmap;

use crate::art::Art;

/// Draws a level. The picture's longer side is at most `pixels`, unless the level needs more to be shown.
pub fn draw(level: &Level, art: &Art, palette: &Palette, pixels: u32) -> Pixmap {
    match &level.content {
        Content::Dungeon(dungeon) => dungeon::draw(dungeon, art, palette, pixels),
        Content::Gun(gun) => gun::draw(gun, palette, pixels),
        Content::Platformer(level) => platformer::draw(level, palette, pixels),
        Content::Encounter(encounter) => npc::draw(encounter, palette, pixels),
        Content::Schedule(schedule) => waves::draw(schedule, palette, pixels),
        Content::External(content) => external::draw(content, palette, pixels),
        other => icons::draw_rows(&other.icon_rows(), palette, pixels),
    }
}

pub(super) fn png(level: &Level, art: &Art) -> Vec<u8> {
    let is_tiled = art.tiles.is_some() && level.content.as_dungeon().is_some();
    draw(level, art, &Palette::DARK, if is_tiled { 8192 } else { 4096 })
        .encode_png()
        .expect("writing to memory cannot fail")
}

/// Encodes a picture many times faster than [`Pixmap::encode_png`] does, into a somewhat larger file.
pub(crate) fn quick_png(picture: Pixmap) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    let pixels = if crate::art::pixels::is_opaque(&picture) { picture.take() } else { picture.take_demultiplied() };
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
    written.expect("writing to memory cannot fail");
    file
}

pub(crate) fn blank(width: u32, height: u32) -> Pixmap {
    Pixmap::new(width.max(1), height.max(1)).expect("our pictures are a few thousand pixels at most")
}

pub(crate) fn colour(rgb: Rgb, alpha: u8) -> resvg::tiny_skia::Color {
    let [red, green, blue] = rgb.channels();
    resvg::tiny_skia::Color::from_rgba8(red, green, blue, alpha)
}
