//! The place of a map's object, measured in tiles.

use glam::DVec2;
use levelwright_shooter::dungeon::Position;

#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub centre: DVec2,
    pub outline: Vec<DVec2>,
    pub is_closed: bool,
}

impl Shape {
    /// The centre is that of the box round the points, before `place` turns and moves them.
    pub fn of(points: &[DVec2], is_closed: bool, place: impl Fn(DVec2) -> DVec2) -> Self {
        let [low, high] = bounds(points);
        Self {
            centre: place((low + high) / 2.0),
            outline: points.iter().map(|&point| place(point)).collect(),
            is_closed,
        }
    }

    pub fn rectangle(corner: DVec2, size: DVec2) -> [DVec2; 4] {
        [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|share| corner + share * size)
    }

    pub fn ellipse(size: DVec2) -> [DVec2; 32] {
        std::array::from_fn(|step| {
            let (sin, cos) = libm::sincos(step as f64 * std::f64::consts::TAU / 32.0);
            (DVec2::new(cos, sin) + 1.0) * size / 2.0
        })
    }

    pub fn shift(&mut self, by: DVec2) {
        self.outline.iter_mut().chain([&mut self.centre]).for_each(|point| *point += by);
    }

    /// Returns the tile under its centre, unless that is off a map of this size.
    pub fn tile(&self, size: DVec2) -> Option<Position> {
        tile_at(self.centre, size)
    }

    /// Lists the tiles whose middles it covers, or that its line runs through. A small shape has the one under its centre.
    pub fn area(&self, size: DVec2) -> Vec<Position> {
        let [low, high] = bounds(&self.outline).map(|corner| corner.clamp(DVec2::ZERO, size - 1.0));
        let tiles = (low.y as u16..=high.y as u16)
            .flat_map(|y| (low.x as u16..=high.x as u16).map(move |x| Position::new(x, y)));
        let middle = |at: &Position| DVec2::new(at.x.into(), at.y.into()) + 0.5;
        let covered = Vec::from_iter(
            tiles.filter(|at| if self.is_closed { self.contains(middle(at)) } else { self.passes(middle(at)) }),
        );
        if covered.is_empty() { Vec::from_iter(self.tile(size)) } else { covered }
    }

    fn contains(&self, point: DVec2) -> bool {
        let edges = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        let is_crossed = |(a, b): &(&DVec2, &DVec2)| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        edges.filter(is_crossed).count() % 2 == 1
    }

    /// A line along the border of two tiles belongs to the one after it, as a point does.
    fn passes(&self, middle: DVec2) -> bool {
        let middle = middle - SLACK;
        self.outline.windows(2).any(|ends| {
            let along = ends[1] - ends[0];
            let share = ((middle - ends[0]).dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            (ends[0] + share * along - middle).abs().max_element() < 0.5
        })
    }
}

/// A quarter turn leaves a rounding error, which must not move a point across the border of a tile.
const SLACK: f64 = 1e-6;

fn tile_at(point: DVec2, size: DVec2) -> Option<Position> {
    let point = point + SLACK;
    (point.cmpge(DVec2::ZERO).all() && point.cmplt(size).all()).then(|| Position::new(point.x as u16, point.y as u16))
}

fn bounds(points: &[DVec2]) -> [DVec2; 2] {
    [DVec2::min, DVec2::max].map(|extreme| points.iter().copied().reduce(extreme).unwrap_or_default())
}
