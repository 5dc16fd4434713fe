//! Draws a platformer level.

mod painter;
mod projection;
mod raster;

use std::collections::HashMap;

use glam::DVec2;
use levelwright_platformer::course::Course;
use levelwright_platformer::{PlatformKind, Platformer};
use resvg::tiny_skia::{PixmapPaint, Transform};

pub use self::painter::{Badge, LevelPainter, Thing};
pub use self::projection::{Angle, Framing, Projection};
pub use self::raster::Raster;
use super::{Palette, Pixmap, Rgb, blank, icons};

const MAX_PIXELS: u32 = 1800;

pub fn kind_colour(kind: PlatformKind, palette: &Palette) -> Rgb {
    let (tint, share) = match kind {
        PlatformKind::Moving => (palette.door, 0.7),
        PlatformKind::Rotating => (palette.spin, 0.7),
        PlatformKind::Hidden => (palette.void, 0.55),
        PlatformKind::Checkpoint => (palette.start, 0.4),
        PlatformKind::Teleporter => (palette.spawner, 0.65),
        PlatformKind::Goal => (palette.goal, 0.75),
        _ => (palette.slab, 0.0),
    };
    palette.slab.mixed(tint, share)
}

pub fn platform_colour(level: &Platformer, index: usize, palette: &Palette) -> Rgb {
    if index == level.start {
        palette.slab.mixed(palette.start, 0.8)
    } else {
        kind_colour(level.platforms[index].kind, palette)
    }
}

/// Returns the colour of a jump. Every tightness under 0.4 gets the colour of the easiest.
pub fn tightness_colour(tightness: f64, palette: &Palette) -> Rgb {
    let ([easy, fair, tight], share) = (palette.tightness, ((tightness - 0.4) / 0.3).clamp(0.0, 2.0));
    if share < 1.0 { easy.mixed(fair, share) } else { fair.mixed(tight, share - 1.0) }
}

pub(super) fn draw(level: &Platformer, palette: &Palette, pixels: u32) -> Pixmap {
    let (course, width) = (Course::of(level), f64::from(pixels.min(MAX_PIXELS)));
    let (size, angle) = (
        DVec2::new(width, width * 0.6).floor(),
        Angle::Orbit { yaw: Angle::side_view_yaw(&course), pitch: Angle::USUAL_PITCH },
    );
    let mut raster = Raster::new(Projection::new(Framing::of(&course, angle, size), angle, size), palette.void, None);
    let is_large = width > 400.0;
    let mut artist = LevelPainter {
        raster: &mut raster,
        level,
        course: &course,
        palette,
        seconds: 0.0,
        pen: (width / 1100.0).max(0.7),
    };
    if is_large {
        artist.floor(|_| true);
    }
    artist.platforms(|_| true);
    if is_large {
        artist.links();
    }
    artist.route();
    let badges = artist.badges(|_, _| is_large);

    let (mut pixmap, mut stamps) = (blank(raster.width as u32, raster.height as u32), HashMap::new());
    pixmap.data_mut().copy_from_slice(raster.pixels.as_flattened());
    for Badge { what, centre, size, .. } in badges {
        let (icon, colour) = what.look(palette);
        let stamp =
            stamps.entry((icon, colour, size as u32)).or_insert_with(|| icons::tinted(icon, colour, size as u32));
        let corner = (centre - size / 2.0).as_ivec2();
        pixmap.draw_pixmap(corner.x, corner.y, stamp.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
    }
    pixmap
}
