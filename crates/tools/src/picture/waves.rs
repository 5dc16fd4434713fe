//! Draws a schedule as a bar of spending for each wave, under the curves of the targets and the results.

use levelwright_defence::{Schedule, Unit};
use resvg::tiny_skia::{LineCap, LineJoin, Paint, PathBuilder, Rect, Stroke, StrokeDash, Transform};

use super::{Palette, Pixmap, Rgb, blank, colour};

/// The size of the picture in drawing units, before it is scaled to pixels.
const SIZE: [f32; 2] = [120.0, 80.0];
const MARGIN: f32 = 4.0;
const CURVE_HEIGHT: f32 = 28.0;
const BARS_HEIGHT: f32 = 42.0;
const MAX_PIXELS: u32 = 1200;

/// Returns the colour of the unit or subwave at `index`. One that has chosen none takes the next of the palette's
/// series, which repeats in other shades when it runs out.
pub fn unit_colour(units: &[Unit], index: usize, palette: &Palette) -> Rgb {
    let round = (index / palette.series.len() % 3) as f64;
    let usual = palette.series[index % palette.series.len()].mixed(palette.own, 0.35 * round);
    units.get(index).map_or(usual, |unit| palette.shade(unit.colour, usual))
}

pub(super) fn draw(schedule: &Schedule, palette: &Palette, pixels: u32) -> Pixmap {
    let scale = pixels.min(MAX_PIXELS) as f32 / SIZE[0];
    let mut pixmap = blank((SIZE[0] * scale) as u32, (SIZE[1] * scale) as u32);
    pixmap.fill(colour(palette.void, 255));
    let (transform, step) =
        (Transform::from_scale(scale, scale), (SIZE[0] - 2.0 * MARGIN) / schedule.waves.len() as f32);
    let paint = |rgb| {
        let mut paint = Paint::default();
        paint.set_color(colour(rgb, 255));
        paint
    };
    let spending: Vec<Vec<f64>> = schedule.waves.iter().map(|wave| wave.spending(&schedule.units)).collect();
    let most = spending.iter().map(|wave| wave.iter().sum()).fold(1.0, f64::max);
    for (index, wave) in spending.iter().enumerate() {
        let mut top = SIZE[1] - MARGIN;
        for (unit, &spent) in wave.iter().enumerate().filter(|(_, spent)| **spent > 0.0) {
            let height = BARS_HEIGHT * (spent / most) as f32;
            top -= height;
            if let Some(bar) = Rect::from_xywh(MARGIN + step * (index as f32 + 0.1), top, step * 0.8, height) {
                pixmap.fill_rect(bar, &paint(unit_colour(&schedule.units, unit, palette)), transform, None);
            }
        }
    }
    let mut curve = |values: Vec<f64>, rgb, dash| {
        let mut path = PathBuilder::new();
        for (index, value) in values.into_iter().enumerate() {
            let (x, y) =
                (MARGIN + step * (index as f32 + 0.5), MARGIN + CURVE_HEIGHT * (1.0 - value.min(100.0) as f32 / 100.0));
            if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        let stroke =
            Stroke { width: 0.8, line_cap: LineCap::Round, line_join: LineJoin::Round, dash, ..Stroke::default() };
        path.finish().into_iter().for_each(|path| pixmap.stroke_path(&path, &paint(rgb), &stroke, transform, None));
    };
    curve(schedule.waves.iter().map(|wave| wave.target).collect(), palette.wall, StrokeDash::new(vec![1.5, 2.0], 0.0));
    curve(schedule.readings().collect(), palette.own, None);
    pixmap
}
