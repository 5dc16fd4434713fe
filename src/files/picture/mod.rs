//! Levels as pictures: PNG exports, and the editor's thumbnails and icons.

pub(crate) mod dungeon;
pub(crate) mod gun;
pub(crate) mod icons;
pub(crate) mod npc;
mod palette;
pub(crate) mod platformer;
pub(crate) mod waves;

pub(crate) use palette::{Palette, Rgb};
pub(crate) use resvg::tiny_skia::Pixmap;

use crate::catalog::{Content, Level};

/// A picture of a level whose longer side is at most `pixels`, if its detail allows that.
pub(crate) fn draw(level: &Level, palette: &Palette, pixels: u32) -> Pixmap {
    match &level.content {
        Content::Dungeon(dungeon) => dungeon::draw(dungeon, palette, pixels),
        Content::Gun(gun) => gun::draw(gun, palette, pixels),
        Content::Platformer(level) => platformer::draw(level, palette, pixels),
        Content::Encounter(encounter) => npc::draw(encounter, palette, pixels),
        Content::Schedule(schedule) => waves::draw(schedule, palette, pixels),
    }
}

pub(super) fn png(level: &Level) -> Vec<u8> {
    draw(level, &Palette::DARK, 4096).encode_png().expect("writing to memory cannot fail")
}

fn blank(width: u32, height: u32) -> Pixmap {
    Pixmap::new(width.max(1), height.max(1)).expect("our pictures are a few thousand pixels at most")
}

fn colour(rgb: Rgb, alpha: u8) -> resvg::tiny_skia::Color {
    let [red, green, blue] = rgb.channels();
    resvg::tiny_skia::Color::from_rgba8(red, green, blue, alpha)
}
