//! Cuts, scales and blends pictures by whole pixels, so that pixel art stays as it was drawn.

use resvg::tiny_skia::IntRect;

use crate::picture::{Pixmap, blank};

/// Counts the tiles that fit along one side of a sheet, as Tiled does.
pub fn count_along(pixels: u32, side: u32, margin: u32, spacing: u32) -> u32 {
    pixels.saturating_sub(margin).saturating_add(spacing).checked_div(side.saturating_add(spacing)).unwrap_or(0)
}

/// Returns the top left pixel of a tile in a sheet that is `width` pixels wide.
pub fn corner_of(index: u32, width: u32, size: [u32; 2], margin: u32, spacing: u32) -> Option<[u32; 2]> {
    let columns = count_along(width, size[0], margin, spacing);
    let along = |cell: u32, side: u32| cell.checked_mul(side.checked_add(spacing)?)?.checked_add(margin);
    Some([along(index.checked_rem(columns)?, size[0])?, along(index / columns, size[1])?])
}

pub fn cut(image: &Pixmap, [x, y]: [u32; 2], [width, height]: [u32; 2]) -> Option<Pixmap> {
    let part = image.clone_rect(IntRect::from_xywh(x.try_into().ok()?, y.try_into().ok()?, width, height)?)?;
    (part.width() == width && part.height() == height).then_some(part)
}

/// Returns the size that has the same proportions and this longer side.
pub fn fitted(size: [u32; 2], longer: u32) -> [u32; 2] {
    size.map(|side| (side * longer / size[0].max(size[1])).max(1))
}

/// Scales a picture. Each new pixel is the mean of the old ones that it covers, so an enlargement stays sharp.
pub fn resized(image: &Pixmap, [width, height]: [u32; 2]) -> Pixmap {
    if [image.width(), image.height()] == [width, height] {
        return image.clone();
    }
    let span = |new: u32, of_new: u32, of_old: u32| {
        let start = u64::from(new) * u64::from(of_old) / u64::from(of_new);
        start as usize..(u64::from(new + 1) * u64::from(of_old) / u64::from(of_new)).max(start + 1) as usize
    };
    let (mut scaled, old) = (blank(width, height), image.data().as_chunks::<4>().0);
    let (width, height) = (scaled.width(), scaled.height());
    for (index, pixel) in (0..).zip(scaled.data_mut().as_chunks_mut::<4>().0) {
        let (columns, rows) = (span(index % width, width, image.width()), span(index / width, height, image.height()));
        let (count, mut sums) = ((columns.len() * rows.len()) as u64, [0u64; 4]);
        for covered in rows.flat_map(|row| &old[row * image.width() as usize..][columns.clone()]) {
            sums.iter_mut().zip(covered).for_each(|(sum, &channel)| *sum += u64::from(channel));
        }
        *pixel = sums.map(|sum| (sum / count) as u8);
    }
    scaled
}

pub fn is_opaque(image: &Pixmap) -> bool {
    is_all_opaque(image.data().as_chunks().0)
}

/// This has no early exit, so that the compiler can test many pixels at once.
fn is_all_opaque(pixels: &[[u8; 4]]) -> bool {
    pixels.iter().fold(u32::MAX, |all, &pixel| all & u32::from_le_bytes(pixel)) >> 24 == 255
}

/// Draws `top` over `under` with its top left corner at a pixel. It rounds as Tiled does.
pub fn blend(under: &mut Pixmap, top: &Pixmap, [left, upper]: [i32; 2]) {
    let (width, top_width) = (under.width() as i32, top.width() as i32);
    let (first, end) = (left.max(0), (left + top_width).min(width));
    for y in (upper.max(0)..(upper + top.height() as i32).min(under.height() as i32)).take_while(|_| first < end) {
        let from = &top.data().as_chunks::<4>().0[((y - upper) * top_width + first - left) as usize..];
        let to = &mut under.data_mut().as_chunks_mut::<4>().0[(y * width + first) as usize..(y * width + end) as usize];
        if is_all_opaque(&from[..to.len()]) {
            to.copy_from_slice(&from[..to.len()]);
            continue;
        }
        for (old, new) in to.iter_mut().zip(from) {
            match new[3] {
                0 => {}
                255 => *old = *new,
                alpha => {
                    let faded = old.map(|channel| u32::from(channel) * u32::from(255 - alpha));
                    *old = [0, 1, 2, 3]
                        .map(|at| new[at].saturating_add(((faded[at] + (faded[at] >> 8) + 128) >> 8) as u8));
                }
            }
        }
    }
}
