//! Our icons: white SVG shapes on a 24 by 24 square, drawn in any colour and size.

use std::cell::RefCell;
use std::collections::HashMap;

use levelwright_core::Icon;
use resvg::tiny_skia::{ColorU8, PixmapPaint, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::{Palette, Pixmap, Rgb, blank, colour};

pub fn svg_of(icon: Icon) -> &'static str {
    levelwright_icons::svg(icon.name())
}

/// Draws one of our own SVG files in its original colours.
pub fn render(svg: &'static str, pixels: u32) -> Pixmap {
    let tree = Tree::from_str(svg, &Options::default(), &Resolvers::default()).expect("our icons are valid SVG");
    let mut pixmap = blank(pixels, pixels);
    let scale = pixels as f32 / tree.size().width();
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap
}

pub(crate) fn tinted(icon: Icon, colour: Rgb, pixels: u32) -> Pixmap {
    /// Larger icons are rare, and would make the cache large.
    const LARGEST_CACHED: u32 = 32;
    thread_local!(static DRAWN: RefCell<HashMap<(Icon, u32), Pixmap>> = RefCell::default());
    let draw = || render(svg_of(icon), pixels);
    let mut pixmap = match pixels {
        ..=LARGEST_CACHED => DRAWN.with_borrow_mut(|drawn| drawn.entry((icon, pixels)).or_insert_with(draw).clone()),
        _ => draw(),
    };
    let [red, green, blue] = colour.channels();
    for pixel in pixmap.pixels_mut() {
        *pixel = ColorU8::from_rgba(red, green, blue, pixel.alpha()).premultiply();
    }
    pixmap
}

/// Draws rows of icons in a picture whose longer side is about `pixels`.
pub(super) fn draw_rows(rows: &[Vec<Icon>], palette: &Palette, pixels: u32) -> Pixmap {
    const LARGEST_ICON: u32 = 96;
    let (across, down) = (rows.iter().map(Vec::len).max().unwrap_or(0) as u32, rows.len() as u32);
    let size = (pixels / across.max(down).max(1)).clamp(1, LARGEST_ICON);
    let mut picture = blank(across * size, down * size);
    picture.fill(colour(palette.floor, 255));
    for (y, row) in (0..).step_by(size as usize).zip(rows) {
        for (x, &icon) in (0..).step_by(size as usize).zip(row) {
            let stamp = tinted(icon, palette.own, size);
            picture.draw_pixmap(x, y, stamp.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
        }
    }
    picture
}
