//! Draws the parts of a platformer level into a [`Raster`].

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};
use levelwright_core::{Icon, PlaneMath, VectorMath};
use levelwright_platformer::course::{Course, Move, Way};
use levelwright_platformer::solid::{End, Motion, at_height};
use levelwright_platformer::{PlatformKind, Platformer};

use super::{Raster, platform_colour, tightness_colour};
use crate::picture::{Palette, Rgb};

/// The direction that the light comes from, as seen from above.
const LIGHT: DVec2 = DVec2::new(0.6, 0.8);

pub struct LevelPainter<'a> {
    pub raster: &'a mut Raster,
    pub level: &'a Platformer,
    pub course: &'a Course,
    pub palette: &'a Palette,
    /// The time since the level began.
    pub seconds: f64,
    /// The width of a thin line in pixels.
    pub pen: f64,
}

/// An icon that floats over a platform.
pub struct Badge {
    pub what: Thing,
    /// The centre and the size are in pixels.
    pub centre: DVec2,
    pub size: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    Start,
    Goal,
    Checkpoint,
    Hidden,
    /// A teleporter, with the index of the key that locks it.
    Teleporter(Option<usize>),
    Key(usize),
    Reward,
}

impl Thing {
    pub fn on(level: &Platformer, index: usize) -> impl Iterator<Item = Self> {
        let by_kind = match level.platforms[index].kind {
            _ if index == level.goal => Some(Self::Goal),
            PlatformKind::Checkpoint => Some(Self::Checkpoint),
            PlatformKind::Hidden => Some(Self::Hidden),
            PlatformKind::Teleporter => {
                Some(Self::Teleporter(level.pair_of(index).and_then(|pair| level.teleporters[pair].key)))
            }
            _ => None,
        };
        let keys = (0..level.keys.len()).filter(move |&key| level.keys[key] == index).map(Self::Key);
        (index == level.start)
            .then_some(Self::Start)
            .into_iter()
            .chain(by_kind)
            .chain(keys)
            .chain(level.rewards.contains(&index).then_some(Self::Reward))
    }

    pub fn look(self, palette: &Palette) -> (Icon, Rgb) {
        match self {
            Self::Start => (Icon::Star, palette.own),
            Self::Goal => (Icon::Flag, palette.own),
            Self::Checkpoint => (Icon::Torch, palette.own),
            Self::Hidden => (Icon::Eye, palette.own),
            Self::Teleporter(key) => (Icon::Arch, if key.is_some() { palette.treasure } else { palette.own }),
            Self::Key(_) => (Icon::Key, palette.treasure),
            Self::Reward => (Icon::Gem, palette.treasure),
        }
    }
}

impl LevelPainter<'_> {
    /// Returns the centre of a platform's surface at the current time.
    pub fn centre(&self, index: usize) -> DVec3 {
        self.course.solids[index].centre() + self.course.solids[index].offset(self.seconds)
    }

    /// Returns the corners of a platform's surface at the current time.
    pub fn rim(&self, index: usize) -> Vec<DVec3> {
        let (solid, pose) = (&self.course.solids[index], self.course.solids[index].pose(self.seconds));
        solid
            .outline
            .corners
            .iter()
            .map(|&corner| at_height(solid.to_world(pose, corner), solid.top + pose.offset.y))
            .collect()
    }

    /// Draws a grid under the level, with the platforms' shadows to show heights. Returns the grid's step in metres.
    pub fn floor(&mut self, is_shown: impl Fn(usize) -> bool) -> f64 {
        let [low, high] = self.course.bounds();
        let decade = libm::pow(10.0, libm::log10((high - low).max_element() / 12.0).floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|step| step * decade)
            .into_iter()
            .find(|&step| (high - low).max_element() / step <= 24.0)
            .unwrap_or(10.0 * decade);
        let (first, last, height) =
            ((low.xz() / step).floor(), (high.xz() / step).ceil(), low.y - self.level.character.jump_height());
        for axis in 0..2 {
            for line in 0..=(last[axis] - first[axis]) as u32 {
                let ends = [first, last].map(|mut end| {
                    end[axis] = first[axis] + f64::from(line);
                    at_height(end * step, height)
                });
                self.raster.line(ends, self.palette.wall, self.pen, 0.2);
            }
        }
        for index in (0..self.course.solids.len()).filter(|&index| is_shown(index)) {
            self.raster.decal(self.rim(index).into_iter().map(|corner| corner.with_y(height)), self.palette.wall, 0.16);
        }
        step
    }

    pub fn platforms(&mut self, is_shown: impl Fn(usize) -> bool) {
        let shown = || (0..self.course.solids.len()).filter(|&index| is_shown(index));
        let mut edges = Vec::new();
        for index in shown() {
            let colour = platform_colour(self.level, index, self.palette);
            self.prism(&self.rim(index), self.course.solids[index].thickness, colour, Some(index), &mut edges);
        }
        self.draw_edges(edges);
        shown().for_each(|index| self.track(index));
    }

    /// Draws a prism's faces and collects its edges, which are drawn last so that no face covers half of one.
    fn prism(
        &mut self,
        rim: &[DVec3],
        thickness: f64,
        colour: Rgb,
        owner: Option<usize>,
        edges: &mut Vec<([DVec3; 2], Rgb)>,
    ) {
        let (projection, down, shade) =
            (self.raster.projection, DVec3::NEG_Y * thickness, |share| colour.mixed(Rgb(0x0b0e14), share));
        let sides = || rim.iter().zip(rim.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]);
        if projection.faces(rim[0], DVec3::Y) {
            self.raster.face(rim.iter().copied(), colour, owner);
            edges.extend(sides().map(|side| (side, colour.mixed(self.palette.own, 0.3))));
        } else if projection.faces(rim[0] + down, DVec3::NEG_Y) {
            self.raster.face(rim.iter().map(|&corner| corner + down), shade(0.6), owner);
        }
        for [from, to] in sides() {
            let outward = -(to - from).xz().unit_or_zero().perp();
            if projection.faces(from, at_height(outward, 0.0)) {
                let colour = shade(0.38 - 0.16 * outward.dot(LIGHT));
                self.raster.face([from, to, to + down, from + down].into_iter(), colour, owner);
                edges.extend(
                    [[from + down, to + down], [from, from + down], [to, to + down]].map(|edge| (edge, colour)),
                );
            }
        }
    }

    fn draw_edges(&mut self, edges: Vec<([DVec3; 2], Rgb)>) {
        edges.into_iter().rev().for_each(|(edge, colour)| self.raster.line(edge, colour, 1.3 * self.pen, 1.0));
    }

    /// Draws the path of a moving platform, or an arrow for the turn of a rotating one.
    fn track(&mut self, index: usize) {
        let (solid, palette) = (&self.course.solids[index], self.palette);
        match solid.motion {
            Motion::Still => {}
            Motion::Shuttle(shuttle) => {
                self.dashes([solid.centre(), solid.centre() + shuttle.travel], palette.door, 1.0);
                for end in [End::Near, End::Far] {
                    let rim: Vec<DVec3> =
                        solid.footing(end).corners.iter().map(|&corner| at_height(corner, solid.top_at(end))).collect();
                    self.outline(&rim, palette.door, 1.0, 0.55);
                }
            }
            Motion::Spin { .. } => {
                let turn = solid.pose(self.seconds).turn * 0.7 * solid.inradius;
                let at = |share: f64, radius: f64| {
                    solid.centre() + at_height(DVec2::at_angle(TAU * share).turned_by(turn) * radius, 0.0)
                };
                let arc: Vec<DVec3> = (0..=12).map(|step| at(f64::from(step) / 16.0, 1.0)).collect();
                let barbs = [0.6, 1.3].map(|radius| [at(0.68, radius), arc[12]]);
                arc.windows(2)
                    .map(|pair| [pair[0], pair[1]])
                    .chain(barbs)
                    .for_each(|ends| self.raster.line(ends, palette.own, self.pen, 0.8));
            }
        }
    }

    pub fn outline(&mut self, rim: &[DVec3], colour: Rgb, width: f64, opacity: f32) {
        rim.iter()
            .zip(rim.iter().cycle().skip(1))
            .for_each(|(&from, &to)| self.raster.line([from, to], colour, width * self.pen, opacity));
    }

    pub fn dashes(&mut self, [from, to]: [DVec3; 2], colour: Rgb, width: f64) {
        let count =
            (from.distance(to) * self.raster.projection.scale_at(from) / (9.0 * self.pen)).clamp(2.0, 60.0) as u32;
        for dash in 0..count {
            let ends = [0.2, 0.8].map(|part| from.mix(to, (f64::from(dash) + part) / f64::from(count)));
            self.raster.line(ends, colour, width * self.pen, 0.9);
        }
    }

    /// Draws a jump as its arc, dotted if it is for experts, or a teleport as dashes.
    pub fn way(&mut self, way: Way, width: f64, has_arrow: bool) {
        let Move::Jump(jump) = way.by else {
            return self.dashes([self.centre(way.from), self.centre(way.to)], self.palette.spawner, width);
        };
        let (colour, character, is_dotted) =
            (tightness_colour(jump.tightness, self.palette), self.level.character, self.course.is_expert(way));
        let scale = self.raster.projection.scale_at(jump.takeoff) / self.pen;
        let pieces = 2
            * (jump.takeoff.distance(jump.arc(&character, 0.5)) * scale / 3.0).clamp(2.0, 8.0) as u32
            * jump.flight.jumps;
        let point = |piece: u32| jump.arc(&character, f64::from(piece) / f64::from(pieces));
        for piece in (0..pieces).filter(|piece| !is_dotted || piece % 2 == 1) {
            self.raster.line(
                [point(piece), point(piece + 1)],
                colour,
                width * self.pen,
                if width > 1.5 { 1.0 } else { 0.75 },
            );
        }
        if has_arrow && jump.length * scale > 10.0 {
            let back = (point(pieces - 1) - jump.landing).unit_or_zero() * (3.0 + 1.5 * width) / scale;
            let aside = back.cross(self.raster.projection.right.cross(self.raster.projection.up)) * 0.5;
            for side in [aside, -aside] {
                self.raster.line([jump.landing + back + side, jump.landing], colour, width.min(1.8) * self.pen, 1.0);
            }
        }
    }

    /// Draws every link, with an arrow if it goes one way. Of two opposite links, only the tighter is drawn.
    pub fn links(&mut self) {
        for way in self.course.ways() {
            let order = |way: Way| (way.tightness(), way.from);
            let back = self
                .course
                .edge_between(way.to, way.from)
                .filter(|&back| self.course.is_expert(back) == self.course.is_expert(way));
            if back.is_none_or(|back| order(back) < order(way)) {
                self.way(way, 1.0, back.is_none());
            }
        }
    }

    pub fn route(&mut self) {
        for leg in self.level.route.windows(2) {
            self.course.edge_between(leg[0], leg[1]).into_iter().for_each(|way| self.way(way, 2.6, true));
        }
    }

    /// Draws the character, its shadow on the platform under it, and a vertical line down to the shadow.
    pub fn character(&mut self, feet: DVec3, under: Option<usize>) {
        let character = self.level.character;
        let ring = |centre: DVec3, radius: f64| {
            (0..12).map(move |step| centre + at_height(DVec2::at_angle(TAU * f64::from(step) / 12.0) * radius, 0.0))
        };
        let ground = feet.with_y(under.map_or(feet.y - character.max_drop, |index| self.centre(index).y));
        if under.is_some() {
            self.raster.decal(ring(ground, 1.3 * character.radius), Rgb(0), 0.45);
        }
        self.raster.line([feet, ground], self.palette.own, self.pen, 0.25);
        let mut edges = Vec::new();
        for (top, bottom, radius) in [(0.68, 0.0, 1.0), (1.0, 0.73, 0.75)] {
            let rim: Vec<DVec3> = ring(feet + DVec3::Y * top * character.height, radius * character.radius).collect();
            self.prism(
                &rim,
                (top - bottom) * character.height,
                self.palette.enemy.mixed(Rgb(0xffffff), 0.2),
                None,
                &mut edges,
            );
        }
        self.draw_edges(edges);
    }

    /// Returns the badges that are visible and large enough to read.
    pub fn badges(&self, is_shown: impl Fn(usize, Thing) -> bool) -> Vec<Badge> {
        let mut badges = Vec::new();
        for platform in 0..self.course.solids.len() {
            let things: Vec<Thing> =
                Thing::on(self.level, platform).filter(|&thing| is_shown(platform, thing)).collect();
            let scale = self.raster.projection.scale_at(self.centre(platform));
            let size = (1.6 * self.course.solids[platform].inradius * scale).min(30.0 * self.pen);
            let is_landmark = [self.level.start, self.level.goal].contains(&platform);
            if things.is_empty() || size < 5.0 * self.pen && !is_landmark {
                continue;
            }
            let size = size.max(12.0 * self.pen);
            let Some(pixel) = self.raster.sees(self.centre(platform) + DVec3::Y * 0.45 * size / scale) else {
                continue;
            };
            let first = pixel - DVec2::X * size * (things.len() - 1) as f64 / 2.0;
            badges.extend((0..).zip(things).map(|(index, what)| Badge {
                what,
                centre: first + DVec2::X * size * f64::from(index),
                size,
            }));
        }
        badges
    }
}
