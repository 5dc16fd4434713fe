//! Draws faces and lines with a depth buffer, so that what is in front hides what is behind.
//!
//! It runs on the CPU, and so serves the editor, thumbnails and PNG files alike.

use glam::{DVec2, DVec3, Vec3Swizzles};
use levelwright_core::VectorMath;

use super::Projection;
use crate::picture::Rgb;

const NO_OWNER: u16 = u16::MAX;

pub struct Raster {
    pub projection: Projection,
    pub width: usize,
    pub height: usize,
    /// The pixels are RGBA, and always opaque.
    pub pixels: Vec<[u8; 4]>,
    nearness: Vec<f32>,
    /// The platform that each pixel shows.
    owners: Vec<u16>,
    /// A reused buffer for the projected corners of the face that is being drawn.
    corners: Vec<DVec3>,
}

fn opaque(colour: Rgb) -> [u8; 4] {
    let [red, green, blue] = colour.channels();
    [red, green, blue, 255]
}

impl Raster {
    /// Creates a raster, and reuses the buffers of an `earlier` one.
    pub fn new(projection: Projection, backdrop: Rgb, earlier: Option<Self>) -> Self {
        fn filled<T: Copy>(mut buffer: Vec<T>, count: usize, value: T) -> Vec<T> {
            buffer.clear();
            buffer.resize(count, value);
            buffer
        }
        let [width, height] = projection.size.to_array().map(|side| (side as usize).max(1));
        let (pixels, nearness, owners) = earlier.map(|old| (old.pixels, old.nearness, old.owners)).unwrap_or_default();
        Self {
            projection,
            width,
            height,
            pixels: filled(pixels, width * height, opaque(backdrop)),
            nearness: filled(nearness, width * height, f32::MIN),
            owners: filled(owners, width * height, NO_OWNER),
            corners: Vec::new(),
        }
    }

    fn pixel_index(&self, pixel: DVec2) -> Option<usize> {
        (pixel.min_element() >= 0.0 && pixel.x < self.width as f64 && pixel.y < self.height as f64)
            .then(|| pixel.y as usize * self.width + pixel.x as usize)
    }

    pub fn owner_at(&self, pixel: DVec2) -> Option<usize> {
        Some(self.owners[self.pixel_index(pixel)?]).filter(|&owner| owner != NO_OWNER).map(usize::from)
    }

    /// Returns a point's pixel, if the point is in the picture and nothing hides it.
    pub fn sees(&self, point: DVec3) -> Option<DVec2> {
        let at = self.projection.project(point)?;
        (at.z as f32 >= self.nearness[self.pixel_index(at.xy())?]).then_some(at.xy())
    }

    /// Draws a flat convex face that hides what is behind it.
    pub fn face(&mut self, corners: impl Iterator<Item = DVec3> + Clone, colour: Rgb, owner: Option<usize>) {
        let (colour, owner) = (opaque(colour), owner.map_or(NO_OWNER, |owner| owner as u16));
        self.scan(corners, 0.0, |raster, row, first, step| {
            let buffers = raster.nearness[row.clone()]
                .iter_mut()
                .zip(&mut raster.pixels[row.clone()])
                .zip(&mut raster.owners[row]);
            for (column, ((known, pixel), known_owner)) in (0..).zip(buffers) {
                let nearness = first + step * column as f32;
                if nearness > *known {
                    (*known, *pixel, *known_owner) = (nearness, colour, owner);
                }
            }
        });
    }

    /// Blends a flat convex decal onto the surface that it lies on.
    pub fn decal(&mut self, corners: impl Iterator<Item = DVec3> + Clone, colour: Rgb, opacity: f32) {
        self.scan(corners, 1.0, |raster, row, first, step| {
            (0..)
                .zip(row)
                .for_each(|(column, index)| raster.blend(index, first + step * column as f32, colour, opacity));
        });
    }

    #[inline]
    fn blend(&mut self, index: usize, nearness: f32, colour: Rgb, opacity: f32) {
        if nearness >= self.nearness[index] {
            let (share, [red, green, blue, _]) = ((opacity * 256.0) as u32, self.pixels[index]);
            let mix = |old: u8, new: u8| ((u32::from(old) * (256 - share) + u32::from(new) * share) >> 8) as u8;
            let new = colour.channels();
            self.pixels[index] = [mix(red, new[0]), mix(green, new[1]), mix(blue, new[2]), 255];
        }
    }

    /// Calls `fill` for each row of a face's pixels, with the first pixel's nearness and the step per pixel.
    fn scan(
        &mut self,
        corners: impl Iterator<Item = DVec3> + Clone,
        lift: f64,
        mut fill: impl FnMut(&mut Self, std::ops::Range<usize>, f32, f32),
    ) {
        let (projection, mut seen) = (self.projection, std::mem::take(&mut self.corners));
        seen.clear();
        let mut before = projection.to_view(corners.clone().last().unwrap_or_default());
        for corner in corners.map(|corner| projection.to_view(corner)) {
            if (before.z < projection.near()) != (corner.z < projection.near()) {
                seen.push(
                    projection
                        .to_picture(before.mix(corner, (projection.near() - before.z) / (corner.z - before.z)), lift),
                );
            }
            seen.extend((corner.z >= projection.near()).then(|| projection.to_picture(corner, lift)));
            before = corner;
        }
        let edges = || seen.iter().zip(seen.iter().skip(1).chain(seen.first()));
        let normal: DVec3 = edges().map(|(from, to)| (from - seen[0]).cross(to - seen[0])).sum();
        if normal.z.abs() > 1e-6 {
            let slope = -normal.xy() / normal.z;
            let (top, bottom) =
                seen.iter().fold((f64::MAX, f64::MIN), |(top, bottom), at| (top.min(at.y), bottom.max(at.y)));
            for row in (top + 0.5) as usize..((bottom + 0.5) as usize).min(self.height) {
                let y = row as f64 + 0.5;
                let crossings = edges()
                    .filter(|(from, to)| (from.y < y) != (to.y < y))
                    .map(|(from, to)| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
                let (left, right) =
                    crossings.fold((f64::MAX, f64::MIN), |(left, right), x| (left.min(x), right.max(x)));
                let (first, end) = ((left + 0.5) as usize, ((right + 0.5) as usize).min(self.width));
                if first < end {
                    let nearness = seen[0].z + slope.dot(DVec2::new(first as f64 + 0.5, y) - seen[0].xy());
                    fill(self, row * self.width + first..row * self.width + end, nearness as f32, slope.x as f32);
                }
            }
        }
        self.corners = seen;
    }

    /// Draws an antialiased line, `width` pixels wide, which faces hide and which hides nothing.
    pub fn line(&mut self, ends: [DVec3; 2], colour: Rgb, width: f64, opacity: f32) {
        let (projection, [one, other]) = (self.projection, ends.map(|end| self.projection.to_view(end)));
        if one.z.max(other.z) < projection.near() {
            return;
        }
        let cut = |end: DVec3, far: DVec3| {
            if end.z < projection.near() { end.mix(far, (projection.near() - end.z) / (far.z - end.z)) } else { end }
        };
        let mut ends = [cut(one, other), cut(other, one)].map(|end| projection.to_picture(end, 3.0 + 2.0 * width));
        let is_steep = (ends[1].y - ends[0].y).abs() > (ends[1].x - ends[0].x).abs();
        let (length, breadth) = if is_steep { (self.height, self.width) } else { (self.width, self.height) };
        if is_steep {
            ends = ends.map(Vec3Swizzles::yxz);
        }
        let [from, to] = if ends[0].x <= ends[1].x { ends } else { [ends[1], ends[0]] };
        let rate = (to - from) / (to.x - from.x).max(1e-9);
        let half = width / 2.0 * (1.0 + rate.y * rate.y).sqrt();
        for along in (from.x + 0.5) as usize..((to.x + 0.5) as usize).min(length) {
            let at = from + rate * (along as f64 + 0.5 - from.x);
            for across in (at.y - half) as usize..((at.y + half + 1.0) as usize).min(breadth) {
                let covered = (at.y + half).min(across as f64 + 1.0) - (at.y - half).max(across as f64);
                let index = if is_steep { along * self.width + across } else { across * self.width + along };
                self.blend(index, at.z as f32, colour, opacity * covered.max(0.0) as f32);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::platformer::{Angle, Framing};

    /// The two faces cross, so no order of painting them would be right without a depth buffer.
    #[test]
    fn each_pixel_shows_the_nearer_face_whichever_was_drawn_first() {
        let ramp = |slope: f64| {
            [[-2.0, -1.0], [2.0, -1.0], [2.0, 1.0], [-2.0, 1.0]].map(|[x, z]| DVec3::new(x, slope * x, z)).into_iter()
        };
        for angle in [Angle::Top, Angle::Orbit { yaw: 0.2, pitch: 1.3 }] {
            for order in [[0, 1], [1, 0]] {
                let projection =
                    Projection::new(Framing { target: DVec3::ZERO, distance: 12.0 }, angle, DVec2::splat(100.0));
                let mut raster = Raster::new(projection, Rgb(0), None);
                order.into_iter().for_each(|owner| raster.face(ramp([0.4, -0.4][owner]), Rgb(0x101010), Some(owner)));
                let owner =
                    |x: f64| raster.owner_at(projection.project(DVec3::new(x, 0.4 * x.abs(), 0.0)).unwrap().xy());
                assert_eq!([1.0, -1.0, 3.0].map(owner), [Some(0), Some(1), None]);

                let is_lit = |raster: &Raster| raster.pixels.iter().any(|pixel| pixel[0] > 0x80);
                raster.line([DVec3::new(-1.0, -2.0, 0.0), DVec3::new(1.0, -2.0, 0.0)], Rgb(0xffffff), 2.0, 1.0);
                assert!(!is_lit(&raster));
                raster.line([DVec3::new(-1.0, 1.0, 0.0), DVec3::new(1.0, 1.0, 0.0)], Rgb(0xffffff), 2.0, 1.0);
                assert!(is_lit(&raster));
            }
        }
    }
}
