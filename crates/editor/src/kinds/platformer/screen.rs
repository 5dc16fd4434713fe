//! A rendered picture on the canvas, and the mapping between its pixels and the window's points.

use egui::{Align2, Color32, ColorImage, Painter, Pos2, Rect, TextureHandle, TextureOptions, Ui, Vec2, vec2};
use glam::{DVec2, DVec3, Vec3Swizzles};
use levelwright_tools::picture::platformer::{Badge, Projection, Raster, Thing};

use crate::ui::symbols::WHOLE_TEXTURE;
use crate::ui::{Symbol, theme};

/// A larger canvas is drawn with fewer pixels than it has, so that a frame stays quick.
const MAX_PIXELS: f32 = 1_500_000.0;

#[derive(Default)]
pub(super) struct Screen {
    texture: Option<TextureHandle>,
    pub raster: Option<Raster>,
    pub badges: Vec<Badge>,
}

pub(super) struct Picture {
    raster: Raster,
    badges: Vec<Badge>,
    image: ColorImage,
}

/// Where a picture lies in the window.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Viewport {
    pub rect: Rect,
    pub pixels_per_point: f32,
}

impl Viewport {
    pub fn new(ui: &Ui, rect: Rect) -> Self {
        Self { rect, pixels_per_point: ui.pixels_per_point().min((MAX_PIXELS / rect.area().max(1.0)).sqrt()) }
    }

    pub fn size(self) -> DVec2 {
        self.pixel(self.rect.max).round().max(DVec2::splat(8.0))
    }

    pub fn pixel(self, point: Pos2) -> DVec2 {
        let offset = (point - self.rect.min) * self.pixels_per_point;
        DVec2::new(offset.x.into(), offset.y.into())
    }

    pub fn point(self, pixel: DVec2) -> Pos2 {
        self.rect.min + vec2(pixel.x as f32, pixel.y as f32) / self.pixels_per_point
    }

    pub fn point_of(self, projection: &Projection, at: DVec3) -> Option<Pos2> {
        Some(self.point(projection.project(at)?.xy()))
    }
}

impl Picture {
    /// Draws a picture with `draw`, which fills the raster and returns the badges.
    pub fn drawn(mut raster: Raster, draw: impl FnOnce(&mut Raster) -> Vec<Badge>) -> Self {
        let badges = draw(&mut raster);
        let image = ColorImage::from_rgba_premultiplied([raster.width, raster.height], raster.pixels.as_flattened());
        Self { raster, badges, image }
    }
}

impl Screen {
    /// Draws a picture on this thread, and shows it.
    pub fn render(
        &mut self,
        ctx: &egui::Context,
        projection: Projection,
        draw: impl FnOnce(&mut Raster) -> Vec<Badge>,
    ) {
        let raster = Raster::new(projection, theme::colours(ctx).content.void, self.raster.take());
        self.show(ctx, Picture::drawn(raster, draw));
    }

    /// Shows a picture, and returns the previous raster for reuse.
    pub fn show(&mut self, ctx: &egui::Context, Picture { raster, badges, image }: Picture) -> Option<Raster> {
        match &mut self.texture {
            Some(texture) => texture.set(image, TextureOptions::LINEAR),
            None => self.texture = Some(ctx.load_texture("platforms", image, TextureOptions::LINEAR)),
        }
        self.badges = badges;
        self.raster.replace(raster)
    }

    pub fn paint(&self, painter: &Painter, viewport: Viewport, numbered: bool) {
        if let Some(texture) = &self.texture {
            painter.image(texture.id(), viewport.rect, WHOLE_TEXTURE, Color32::WHITE);
        }
        for badge in &self.badges {
            let size = Vec2::splat((badge.size as f32 / viewport.pixels_per_point).round());
            paint_thing(painter, Rect::from_center_size(viewport.point(badge.centre), size), badge.what, numbered);
        }
    }
}

/// Paints a thing's icon. With `numbered`, a key and its lock show the same number.
pub(super) fn paint_thing(painter: &Painter, rect: Rect, thing: Thing, numbered: bool) {
    let palette = theme::colours(painter.ctx()).content;
    let (icon, colour) = thing.look(palette);
    Symbol::Content(icon).paint(
        painter,
        rect.translate(Vec2::splat(1.0)),
        theme::colour(palette.void).gamma_multiply(0.7),
    );
    Symbol::Content(icon).paint(painter, rect, theme::colour(colour));
    if let Thing::Key(key) | Thing::Teleporter(Some(key)) = thing
        && numbered
    {
        painter.text(rect.right_top(), Align2::CENTER_CENTER, key + 1, theme::bold_font(11.0), theme::colour(colour));
    }
}
