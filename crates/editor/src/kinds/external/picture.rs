//! A level's image or tiles on the canvas, to pan and to zoom.

use egui::emath::TSTransform;
use egui::{
    Align2, Color32, ColorImage, FontId, Painter, Rect, Response, Role, Sense, TextureFilter, TextureHandle,
    TextureOptions, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use levelwright_runtime::{ContentHash, Level};
use levelwright_tools::picture::external::{TileLook, decode_image, tile_look};
use levelwright_tools::picture::{self, Palette};

use crate::ui::camera::Camera;
use crate::ui::symbols::{Symbol, WHOLE_TEXTURE, image_of};
use crate::ui::{theme, widgets};

/// A thing gets its icon or its letter once a tile is this many points wide.
const SMALLEST_MARKED_TILE: f32 = 7.0;

/// The texture of what was last shown.
#[derive(Default)]
pub(super) struct Pictures(Option<(Subject, Result<TextureHandle, String>)>);

#[derive(PartialEq)]
enum Subject {
    Image(ContentHash),
    Tiles(ContentHash, egui::Theme),
}

struct Canvas {
    response: Response,
    painter: Painter,
    /// The transform from the texture's pixels to the screen.
    to_screen: TSTransform,
}

impl Pictures {
    pub fn image_ui(&mut self, ui: &mut Ui, level: &Level, camera: &mut Camera) {
        let (largest, palette) = (ui.input(|input| input.max_texture_side) as u32, theme::colours(ui.ctx()).content);
        self.canvas_ui(ui, Subject::Image(level.content_hash), camera, || {
            let image = decode_image(
                level.content.as_external().and_then(|content| content.image.as_deref()).unwrap_or_default(),
            )?;
            let fits = image.width().max(image.height()) <= largest;
            Ok(image_of(&if fits { image } else { picture::draw(level, &Default::default(), palette, largest) }))
        });
    }

    pub fn tiles_ui(&mut self, ui: &mut Ui, level: &Level, camera: &mut Camera) {
        let (rows, palette) =
            (level.content.as_external().map_or(&[][..], |content| &content.tiles), theme::colours(ui.ctx()).content);
        let subject = Subject::Tiles(level.content_hash, ui.ctx().theme());
        let Some(Canvas { response, painter, to_screen }) =
            self.canvas_ui(ui, subject, camera, || Ok(pixel_for_each_tile(rows, palette)))
        else {
            return;
        };
        if to_screen.scaling >= SMALLEST_MARKED_TILE {
            paint_things(&painter, rows, to_screen, palette);
        }
        let under = |pointer: egui::Pos2| {
            let at = Some(to_screen.inverse() * pointer).filter(|at| at.x >= 0.0 && at.y >= 0.0)?;
            let (x, y) = (at.x as usize, at.y as usize);
            Some(format!("{:?} at {x}, {y}", rows.get(y)?.chars().nth(x)?))
        };
        if let Some(text) = response.hover_pos().and_then(under) {
            response.on_hover_text_at_pointer(text);
        }
    }

    fn canvas_ui(
        &mut self,
        ui: &mut Ui,
        subject: Subject,
        camera: &mut Camera,
        draw: impl FnOnce() -> Result<ColorImage, String>,
    ) -> Option<Canvas> {
        self.0.take_if(|(known, _)| *known != subject);
        let options = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
        let load = || (subject, draw().map(|image| ui.ctx().load_texture("external level", image, options)));
        let texture = match &self.0.get_or_insert_with(load).1 {
            Ok(texture) => texture,
            Err(cause) => {
                widgets::hint_ui(ui, &widgets::sentence(cause));
                return None;
            }
        };
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The program's level"));
        let size = texture.resolution_vec2();
        let to_screen = camera.follow(ui, &response, size);
        painter.image(
            texture.id(),
            to_screen * Rect::from_min_size(pos2(0.0, 0.0), size),
            WHOLE_TEXTURE,
            Color32::WHITE,
        );
        Some(Canvas { response, painter, to_screen })
    }
}

fn pixel_for_each_tile(rows: &[String], palette: &Palette) -> ColorImage {
    let across = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0).max(1);
    let mut all = vec![Color32::TRANSPARENT; across * rows.len()];
    for (pixels, row) in all.chunks_mut(across).zip(rows) {
        for (pixel, tile) in pixels.iter_mut().zip(row.chars()) {
            if let TileLook::Ground(rgb) | TileLook::Thing(rgb, _) = tile_look(tile, palette) {
                *pixel = theme::colour(rgb);
            }
        }
    }
    ColorImage::new([across, rows.len()], all)
}

/// Paints each visible thing on floor, as its icon or its letter.
fn paint_things(painter: &Painter, rows: &[String], to_screen: TSTransform, palette: &Palette) {
    let visible = to_screen.inverse() * painter.clip_rect();
    for (y, row) in rows.iter().enumerate().take(visible.max.y as usize + 1).skip(visible.min.y as usize) {
        for (x, tile) in row.chars().enumerate().take(visible.max.x as usize + 1).skip(visible.min.x as usize) {
            let TileLook::Thing(rgb, icon) = tile_look(tile, palette) else { continue };
            let square = to_screen * Rect::from_min_size(pos2(x as f32, y as f32), Vec2::splat(1.0));
            painter.rect_filled(square, 0, theme::colour(palette.floor));
            if let Some(icon) = icon {
                Symbol::Content(icon).paint(painter, square, theme::colour(rgb));
            } else {
                painter.rect_filled(square.shrink(0.06 * square.width()), 0.25 * square.width(), theme::colour(rgb));
                let font = FontId::monospace((0.8 * square.height()).round());
                painter.text(
                    square.center() + vec2(0.0, 0.5),
                    Align2::CENTER_CENTER,
                    tile,
                    font,
                    theme::colour(palette.void),
                );
            }
        }
    }
}
