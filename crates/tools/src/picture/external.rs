//! A level of an outside program: its own image, or else its tiles, or else a bar for each of its values.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use levelwright_core::{Icon, ParamValue};
use levelwright_external::External;
use resvg::tiny_skia::{FilterQuality, Paint, PixmapPaint, Rect, Transform};

use super::{Palette, Pixmap, Rgb, blank, colour, icons};

const MAX_IMAGE_BYTES: u64 = 256 << 20;
const LARGEST_TILE: u32 = 48;

/// Reads a PNG file in base64. The error is a clause that says what is wrong with it.
pub fn decode_image(image: &str) -> Result<Pixmap, String> {
    let bytes = BASE64_STANDARD.decode(image).map_err(|error| format!("its `image` is not base64: {error}"))?;
    // A PNG file starts with its width and height, so one that would unpack to too much is never unpacked.
    let size = |at: usize| Some(u64::from(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?)));
    if bytes.starts_with(b"\x89PNG")
        && size(16).zip(size(20)).is_some_and(|(width, height)| width * height > MAX_IMAGE_BYTES / 4)
    {
        return Err(format!("its `image` unpacks to more than the limit of {} MiB", MAX_IMAGE_BYTES >> 20));
    }
    Pixmap::decode_png(&bytes).map_err(|error| format!("its `image` is no PNG file: {error}"))
}

/// How a character of `tiles` is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum TileLook {
    Empty,
    Ground(Rgb),
    /// The thing stands on floor, and is drawn as its icon if it has one.
    Thing(Rgb, Option<Icon>),
}

pub fn tile_look(tile: char, palette: &Palette) -> TileLook {
    match tile {
        ' ' => TileLook::Empty,
        '#' => TileLook::Ground(palette.wall),
        '.' => TileLook::Ground(palette.floor),
        '~' => TileLook::Ground(palette.goal.mixed(palette.floor, 0.5)),
        '+' => TileLook::Ground(palette.door),
        'S' | '@' => TileLook::Thing(palette.start, Some(Icon::Arch)),
        'E' | '>' => TileLook::Thing(palette.goal, Some(Icon::Ladder)),
        other => TileLook::Thing(palette.series[1 + other as usize % (palette.series.len() - 1)], None),
    }
}

pub(super) fn draw(content: &External, palette: &Palette, pixels: u32) -> Pixmap {
    match content.image.as_deref().map(decode_image) {
        Some(Ok(image)) => fitted(image, pixels),
        _ if !content.tiles.is_empty() => draw_tiles(&content.tiles, palette, pixels),
        _ => draw_values(content, palette, pixels.min(384)),
    }
}

/// A small image is enlarged by a whole factor, so that pixel art stays sharp.
fn fitted(image: Pixmap, pixels: u32) -> Pixmap {
    let longer = image.width().max(image.height());
    let (scale, quality) = match (pixels.min(1024) / longer).max(1) {
        _ if longer > pixels => (pixels as f32 / longer as f32, FilterQuality::Bilinear),
        factor => (factor as f32, FilterQuality::Nearest),
    };
    let mut picture = blank((image.width() as f32 * scale) as u32, (image.height() as f32 * scale) as u32);
    let paint = PixmapPaint { quality, ..PixmapPaint::default() };
    picture.draw_pixmap(0, 0, image.as_ref(), &paint, Transform::from_scale(scale, scale), None);
    picture
}

fn draw_tiles(rows: &[String], palette: &Palette, pixels: u32) -> Pixmap {
    let (across, down) = (rows.iter().map(|row| row.chars().count()).max().unwrap_or(0) as u32, rows.len() as u32);
    let size = (pixels / across.max(down)).clamp(1, LARGEST_TILE);
    let mut picture = blank(across * size, down * size);
    picture.fill(colour(palette.void, 255));
    for (y, row) in (0..).step_by(size as usize).zip(rows) {
        for (x, tile) in (0..).step_by(size as usize).zip(row.chars()) {
            let mut square =
                |inset: u32, rgb| fill(&mut picture, [x + inset, y + inset, size - 2 * inset, size - 2 * inset], rgb);
            match tile_look(tile, palette) {
                TileLook::Empty => {}
                TileLook::Ground(rgb) => square(0, rgb),
                TileLook::Thing(rgb, Some(icon)) if size >= 12 => {
                    square(0, palette.floor);
                    let stamp = icons::tinted(icon, rgb, size);
                    picture.draw_pixmap(
                        x as i32,
                        y as i32,
                        stamp.as_ref(),
                        &PixmapPaint::default(),
                        Transform::identity(),
                        None,
                    );
                }
                TileLook::Thing(rgb, _) => {
                    square(0, palette.floor);
                    square(size / 6, rgb);
                }
            }
        }
    }
    picture
}

/// The bars only tell levels apart. Their scale is logarithmic, as the values have any size and no common unit.
fn draw_values(content: &External, palette: &Palette, pixels: u32) -> Pixmap {
    const MOST_BARS: usize = 12;
    let params = content.origin.params.values().filter_map(|value| match *value {
        ParamValue::Number(number) => Some(number),
        ParamValue::Flag(flag) => Some(flag.into()),
        _ => None,
    });
    let values = content.measured.values().copied().chain(params).take(MOST_BARS);
    let lengths: Vec<f64> = values.map(|value| libm::log1p(value.abs())).collect();
    let (longest, step) = (lengths.iter().copied().fold(5.0, f64::max), pixels / (lengths.len().max(5) as u32 + 1));
    let mut picture = blank(pixels, step * (lengths.len() as u32 + 1));
    picture.fill(colour(palette.floor, 255));
    for (index, (length, &rgb)) in (0..).zip(lengths.iter().zip(palette.series.iter().cycle())) {
        let width = 1 + (length / longest * f64::from(pixels - step)) as u32;
        fill(&mut picture, [step / 2, step / 2 + step * index + step / 6, width, step * 2 / 3], rgb);
    }
    picture
}

fn fill(picture: &mut Pixmap, area: [u32; 4], rgb: Rgb) {
    let ([x, y, width, height], mut paint) =
        (area.map(|number| number as f32), Paint { anti_alias: false, ..Paint::default() });
    paint.set_color(colour(rgb, 255));
    Rect::from_xywh(x, y, width, height)
        .into_iter()
        .for_each(|rect| picture.fill_rect(rect, &paint, Transform::identity(), None));
}
