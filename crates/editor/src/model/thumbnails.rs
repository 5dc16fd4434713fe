//! Small pictures of levels, drawn in the background and kept while they are in use.

use levelwright_core::rounded;
use std::collections::HashMap;
use std::sync::Arc;

use egui::{
    Color32, ColorImage, Rect, Response, Role, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, Vec2,
    WidgetInfo,
};
use levelwright_runtime::{ContentHash, Level, Recipe};
use levelwright_tools::art::Art;
use levelwright_tools::picture;

use super::task::Task;
use crate::ui::symbols::{WHOLE_TEXTURE, image_of};
use crate::ui::theme;

const PIXELS: u32 = 256;
/// The resolution of a thumbnail that is shown larger than `PIXELS`.
const LARGE_PIXELS: u32 = 768;
const MAX_KEPT: usize = 400;
const MIN_WIDTH_FOR_FIGURES: f32 = 90.0;

#[derive(Clone)]
pub(crate) enum ThumbnailSource {
    Level(Arc<Level>),
    /// A level from a plot, which is generated again from its seed. `revision` identifies the recipe.
    Draw {
        recipe: Arc<Recipe>,
        revision: u64,
        seed: u32,
    },
}

impl ThumbnailSource {
    /// Returns the figures of an outside program's level that has no picture, a line for each.
    fn figures(&self) -> Option<String> {
        let Self::Level(level) = self else { return None };
        let content = level.content.as_external().filter(|own| own.image.is_none() && own.tiles.is_empty())?;
        let line = |(key, &value): (&String, &f64)| format!("{} {}", key.replace('_', " "), rounded(value));
        Some(content.measured.iter().map(line).collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CacheKey {
    of: SubjectId,
    pixels: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SubjectId {
    Level(ContentHash),
    Draw { revision: u64, seed: u32 },
}

#[derive(Default)]
pub(crate) struct Thumbnails {
    theme: Option<egui::Theme>,
    art: Arc<Art>,
    /// The texture is `None` while its picture is being drawn.
    textures: HashMap<CacheKey, Option<TextureHandle>>,
    wanted: Vec<(CacheKey, ThumbnailSource)>,
    task: Option<Task<(CacheKey, ColorImage)>>,
}

impl Thumbnails {
    /// Adds a clickable thumbnail, which is blank until its picture has been drawn.
    pub fn ui(&mut self, ui: &mut Ui, subject: ThumbnailSource, size: Vec2, is_selected: bool, name: &str) -> Response {
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let colours = theme::colours(ui.ctx());
        ui.painter().rect_filled(rect, 6, theme::colour(colours.content.void));
        let of = match &subject {
            ThumbnailSource::Level(level) => SubjectId::Level(level.content_hash),
            &ThumbnailSource::Draw { revision, seed, .. } => SubjectId::Draw { revision, seed },
        };
        let key = CacheKey { of, pixels: if size.max_elem() > PIXELS as f32 { LARGE_PIXELS } else { PIXELS } };
        let figures = subject.figures().filter(|_| size.x >= MIN_WIDTH_FOR_FIGURES);
        match self.textures.get(&key) {
            _ if figures.is_some() => {
                let area = rect.shrink(8.0);
                let (painter, text) = (ui.painter().with_clip_rect(area), figures.unwrap_or_default());
                painter.text(area.min, egui::Align2::LEFT_TOP, text, theme::small_font(), colours.text);
            }
            Some(Some(texture)) => {
                let scale = ((size - Vec2::splat(8.0)) / texture.resolution_vec2()).min_elem();
                ui.painter().image(
                    texture.id(),
                    Rect::from_center_size(rect.center(), texture.resolution_vec2() * scale),
                    WHOLE_TEXTURE,
                    Color32::WHITE,
                );
            }
            Some(None) => {}
            None => self.wanted.push((key, subject)),
        }
        let edge = match (is_selected, response.hovered() || response.has_focus()) {
            (true, _) => Stroke::new(2.0, colours.marker),
            (false, true) => Stroke::new(1.0, colours.accent),
            (false, false) => Stroke::new(1.0, colours.line),
        };
        ui.painter().rect_stroke(rect, 6, edge, StrokeKind::Inside);
        response
    }

    /// Receives finished pictures, and starts drawing those that this frame lacked.
    pub fn update(&mut self, ctx: &egui::Context) {
        let wanted = std::mem::take(&mut self.wanted);
        let art = crate::ui::art::current(ctx);
        if self.theme != Some(ctx.theme()) || !Arc::ptr_eq(&self.art, &art) || self.textures.len() > MAX_KEPT {
            *self = Self { theme: Some(ctx.theme()), art: art.clone(), ..Self::default() };
            ctx.request_repaint();
        }
        for (name, image) in Task::poll(&mut self.task) {
            let options = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
            self.textures.insert(name, Some(ctx.load_texture("thumbnail", image, options)));
            ctx.request_repaint();
        }
        if self.task.is_some() || wanted.is_empty() {
            return;
        }
        self.textures.extend(wanted.iter().map(|(name, _)| (*name, None)));
        let palette = theme::colours(ctx).content;
        self.task = Some(Task::spawn(ctx, move |reporter| {
            for (name, subject) in wanted {
                let level = match subject {
                    ThumbnailSource::Level(level) => Ok(level),
                    ThumbnailSource::Draw { recipe, seed, .. } => {
                        recipe.roll(seed, &reporter.cancel).level.map(Arc::new)
                    }
                };
                if let Ok(level) = level {
                    reporter.send((name, image_of(&picture::draw(&level, &art, palette, name.pixels))));
                }
            }
        }));
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }
}
