//! Draws a gun as the paths of its bullets on the firing range.

use glam::Vec2;
use levelwright_shooter::gun::{DISTANCES, Gun, Lane, Motion, Target};
use levelwright_shooter::{BODY_RADIUS, TICK};
use resvg::tiny_skia::{FillRule, LineCap, Paint, PathBuilder, Stroke, Transform};

use super::{Palette, Pixmap, Rgb, blank, colour};

/// The size of the picture in tiles.
const SIZE: Vec2 = Vec2::new(12.0, 8.0);
const MAX_PIXELS: u32 = 960;
/// The picture has the bullets of this many volleys.
const VOLLEYS: usize = 4;

/// Returns a gun's own colour, darkened if the palette's floor is light.
pub fn bullet_colour(rgb: [u8; 3], palette: &Palette) -> Rgb {
    let is_light = palette.floor.channels()[1] > 128;
    let [red, green, blue] =
        rgb.map(|channel| if is_light { u32::from(channel) * u32::from(channel) / 400 } else { channel.into() });
    Rgb(red << 16 | green << 8 | blue)
}

pub(super) fn draw(gun: &Gun, palette: &Palette, pixels: u32) -> Pixmap {
    let scale = pixels.min(MAX_PIXELS) as f32 / SIZE.x;
    let mut pixmap = blank((SIZE.x * scale) as u32, (SIZE.y * scale) as u32);
    pixmap.fill(colour(palette.void, 255));
    let transform = Transform::from_scale(scale, scale).pre_translate(1.0, SIZE.y / 2.0);
    let mut paint = |path: Option<_>, rgb, alpha, width: Option<f32>| {
        let (Some(path), mut paint) = (path, Paint::default()) else { return };
        paint.set_color(colour(rgb, alpha));
        match width.map(|width| Stroke { width, line_cap: LineCap::Round, ..Stroke::default() }) {
            Some(stroke) => pixmap.stroke_path(&path, &paint, &stroke, transform, None),
            None => pixmap.fill_path(&path, &paint, FillRule::Winding, transform, None),
        }
    };
    for distance in DISTANCES {
        paint(PathBuilder::from_circle(distance, 0.0, BODY_RADIUS), palette.wall, 255, Some(0.06));
    }

    let mut lane = Lane::new(gun.clone(), Target { distance: 100.0, motion: Motion::Still });
    let mut flights = Vec::new();
    while flights.len() < VOLLEYS * gun.bullets_per_shot as usize {
        lane.tick();
        flights.extend(lane.bullets.drain(..).map(|tracer| tracer.flight));
    }
    let bullets = bullet_colour(gun.rgb(), palette);
    for (index, flight) in flights.iter().enumerate() {
        let mut path = PathBuilder::new();
        path.move_to(0.0, 0.0);
        let points = (0..=(flight.lifetime / TICK) as u32).map(|tick| flight.at(tick as f32 * TICK));
        points.for_each(|at| path.line_to(at.x, at.y));
        paint(path.finish(), bullets, 150, Some(0.07));
        let at = flight.at((3.0 + 1.8 * (index / gun.bullets_per_shot as usize) as f32) / gun.bullet_speed as f32);
        paint(PathBuilder::from_circle(at.x, at.y, 0.14), bullets, 255, None);
    }
    paint(PathBuilder::from_circle(0.0, 0.0, BODY_RADIUS * 1.2), palette.start, 255, None);
    pixmap
}
