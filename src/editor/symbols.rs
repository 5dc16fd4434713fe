//! Our SVG icons as textures, drawn once for each size.

use std::collections::HashMap;

use egui::{Color32, ColorImage, Id, Rect, TextureHandle, TextureId, TextureOptions, pos2};

use crate::files::picture::Pixmap;
use crate::files::picture::icons::{self, svg};
use crate::recipe::Icon;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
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

pub(super) const WHOLE_TEXTURE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

impl Symbol {
    pub fn svg(self) -> &'static str {
        match self {
            Self::Add => svg!("ui/add"),
            Self::Brush => svg!("ui/brush"),
            Self::Eraser => svg!("ui/eraser"),
            Self::Move => svg!("ui/move"),
            Self::Pointer => svg!("ui/pointer"),
            Self::Rectangle => svg!("ui/rectangle"),
            Self::Close => svg!("ui/close"),
            Self::Copy => svg!("ui/copy"),
            Self::Delete => svg!("ui/delete"),
            Self::Dice => svg!("ui/dice"),
            Self::Down => svg!("ui/down"),
            Self::Export => svg!("ui/export"),
            Self::Fit => svg!("ui/fit"),
            Self::Keep => svg!("ui/keep"),
            Self::Kept => svg!("ui/kept"),
            Self::Locked => svg!("ui/locked"),
            Self::Logo => svg!("ui/logo"),
            Self::More => svg!("ui/more"),
            Self::Next => svg!("ui/next"),
            Self::Pause => svg!("ui/pause"),
            Self::Pin => svg!("ui/pin"),
            Self::Play => svg!("ui/play"),
            Self::Previous => svg!("ui/previous"),
            Self::Redo => svg!("ui/redo"),
            Self::Search => svg!("ui/search"),
            Self::Table => svg!("ui/table"),
            Self::Undo => svg!("ui/undo"),
            Self::Unlocked => svg!("ui/unlocked"),
            Self::Warning => svg!("ui/warning"),
            Self::Content(icon) => icons::svg_of(icon),
        }
    }

    /// A white texture for drawing it `points` wide.
    pub fn texture(self, ctx: &egui::Context, points: f32) -> TextureId {
        type Textures = HashMap<(Symbol, u32), TextureHandle>;
        // Small sizes are drawn exactly. Large ones share a few, so that zooming adds no more.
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

pub(super) fn image_of(pixmap: &Pixmap) -> ColorImage {
    ColorImage::from_rgba_premultiplied([pixmap.width() as usize, pixmap.height() as usize], pixmap.data())
}
