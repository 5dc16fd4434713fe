//! Our SVG icons as textures, drawn once for each size.

use std::collections::HashMap;

use egui::{Color32, ColorImage, Id, Rect, TextureHandle, TextureId, TextureOptions, pos2};
use levelwright_core::Icon;
use levelwright_icons::svg;
use levelwright_tools::picture::{Pixmap, icons};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Add,
    Brush,
    Eraser,
    Move,
    Pointer,
    Rectangle,
    Close,
    Copy,
    Delete,
    Dice,
    Down,
    Export,
    Fit,
    Keep,
    Kept,
    Locked,
    Logo,
    More,
    Next,
    Pause,
    Pin,
    Play,
    Previous,
    Redo,
    Search,
    Table,
    Undo,
    Unlocked,
    Warning,
    Content(Icon),
}

pub(crate) const WHOLE_TEXTURE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

impl Symbol {
    pub fn svg(self) -> &'static str {
        match self {
            Self::Add => svg("add"),
            Self::Brush => svg("brush"),
            Self::Eraser => svg("eraser"),
            Self::Move => svg("move"),
            Self::Pointer => svg("pointer"),
            Self::Rectangle => svg("rectangle"),
            Self::Close => svg("close"),
            Self::Copy => svg("copy"),
            Self::Delete => svg("delete"),
            Self::Dice => svg("dice"),
            Self::Down => svg("down"),
            Self::Export => svg("export"),
            Self::Fit => svg("fit"),
            Self::Keep => svg("keep"),
            Self::Kept => svg("kept"),
            Self::Locked => svg("locked"),
            Self::Logo => svg("logo"),
            Self::More => svg("more"),
            Self::Next => svg("next"),
            Self::Pause => svg("pause"),
            Self::Pin => svg("pin"),
            Self::Play => svg("play"),
            Self::Previous => svg("previous"),
            Self::Redo => svg("redo"),
            Self::Search => svg("search"),
            Self::Table => svg("table"),
            Self::Undo => svg("undo"),
            Self::Unlocked => svg("unlocked"),
            Self::Warning => svg("warning"),
            Self::Content(icon) => icons::svg_of(icon),
        }
    }

    /// Returns a white texture for drawing the icon `points` wide.
    pub fn texture(self, ctx: &egui::Context, points: f32) -> TextureId {
        type Textures = HashMap<(Symbol, u32), TextureHandle>;
        // Small sizes are drawn exactly. Large ones round up to a power of two, so that zooming adds few textures.
        let pixels = (points * ctx.pixels_per_point()).round().clamp(4.0, 256.0) as u32;
        let key = (self, if pixels <= 32 { pixels } else { pixels.next_power_of_two() });
        let known =
            ctx.data_mut(|data| data.get_temp_mut_or_default::<Textures>(Id::NULL).get(&key).map(TextureHandle::id));
        known.unwrap_or_else(|| {
            let texture = ctx.load_texture("icon", image_of(&icons::render(self.svg(), key.1)), TextureOptions::LINEAR);
            let id = texture.id();
            ctx.data_mut(|data| data.get_temp_mut_or_default::<Textures>(Id::NULL).insert(key, texture));
            id
        })
    }

    pub fn image(self, ctx: &egui::Context, points: f32) -> egui::Image<'static> {
        egui::Image::new((self.texture(ctx, points), egui::Vec2::splat(points)))
    }

    pub fn paint(self, painter: &egui::Painter, rect: Rect, colour: Color32) {
        painter.image(self.texture(painter.ctx(), rect.width()), rect, WHOLE_TEXTURE, colour);
    }
}

pub(crate) fn image_of(pixmap: &Pixmap) -> ColorImage {
    // Pixels of a known length are copied several times faster than by `ColorImage::from_rgba_premultiplied`.
    let pixels = pixmap.data().as_chunks().0.iter();
    let pixels = pixels.map(|&[red, green, blue, alpha]| Color32::from_rgba_premultiplied(red, green, blue, alpha));
    ColorImage::new([pixmap.width() as usize, pixmap.height() as usize], pixels.collect())
}
