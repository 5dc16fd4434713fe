//! Convex shapes seen from above. Their `y` is the world's z.

use std::hint::select_unpredictable;

use glam::DVec2;
use levelwright_core::{Span, VectorMath};

/// Shapes that are closer than this, in metres, count as touching.
const TOUCHING: f64 = 1e-6;

/// A convex polygon, or a disc.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// The corners, ordered so that the inside is on the left of each edge. A disc has only its centre.
    pub corners: Vec<DVec2>,
    /// A disc's radius, and 0 for a polygon.
    rounding: f64,
    /// The mean of the corners.
    pub centre: DVec2,
    /// The radius of a circle round `centre` that contains the whole shape.
    pub bound: f64,
}

/// The shortest way from one shape to another.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub from: DVec2,
    pub heading: DVec2,
    pub width: f64,
}

impl Gap {
    pub fn to(self) -> DVec2 {
        self.from + self.heading * self.width
    }
}

impl Shape {
    /// The corners go round a convex polygon, either way.
    pub fn polygon(mut corners: Vec<DVec2>) -> Self {
        if signed_area(&corners) < 0.0 {
            corners.reverse();
        }
        let centre = corners.iter().sum::<DVec2>() / corners.len() as f64;
        let bound = corners.iter().map(|corner| corner.distance_squared(centre)).fold(0.0, f64::max).sqrt();
        Self { corners, rounding: 0.0, centre, bound }
    }

    pub fn disc(centre: DVec2, radius: f64) -> Self {
        Self { corners: vec![centre], rounding: radius, centre, bound: radius }
    }

    pub fn shifted(&self, by: DVec2) -> Self {
        Self { corners: self.corners.iter().map(|&corner| corner + by).collect(), centre: self.centre + by, ..*self }
    }

    /// The area that a polygon covers as it slides by `by`.
    pub fn swept(&self, by: DVec2) -> Self {
        let leads = |[from, to]: [DVec2; 2]| (to - from).perp_dot(by) < 0.0;
        let mut was_leading = self.edges().last().is_some_and(leads);
        let mut corners = Vec::with_capacity(self.corners.len() + 2);
        for edge in self.edges() {
            let at = |is_leading| if is_leading { edge[0] + by } else { edge[0] };
            corners.extend((was_leading != leads(edge)).then(|| at(was_leading)));
            was_leading = leads(edge);
            corners.push(at(was_leading));
        }
        Self::polygon(corners)
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> + Clone {
        edges_of(&self.corners)
    }

    pub fn area(&self) -> f64 {
        signed_area(&self.corners)
    }

    /// The radius of the largest circle round a polygon's centre that lies inside it.
    pub fn inradius(&self) -> f64 {
        let distance = |[from, to]: [DVec2; 2]| (to - from).unit_or_zero().perp_dot(self.centre - from);
        self.edges().map(distance).fold(f64::INFINITY, f64::min)
    }

    /// How far the shape reaches along a unit vector.
    pub fn extent(&self, along: DVec2) -> f64 {
        self.furthest(along).dot(along) + self.rounding
    }

    /// The point of the shape that is nearest to `point`, or `point` itself if that lies inside.
    #[inline]
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        if self.rounding > 0.0 {
            let offset = point - self.centre;
            return if offset.length() <= self.rounding {
                point
            } else {
                self.centre + offset.unit_or_zero() * self.rounding
            };
        }
        let (mut nearest, mut least) = (point, f64::INFINITY);
        for edge in self.edges().filter(|&[from, to]| (to - from).perp_dot(point - from) < 0.0) {
            let candidate = nearest_on(edge, point);
            if candidate.distance_squared(point) < least {
                (nearest, least) = (candidate, candidate.distance_squared(point));
            }
        }
        nearest
    }

    /// For a point inside a polygon: the nearest point of the rim, and the way out there.
    pub fn way_out(&self, point: DVec2) -> (DVec2, DVec2) {
        let exits = self.edges().map(|[from, to]| (nearest_on([from, to], point), -(to - from).unit_or_zero().perp()));
        let distance = |exit: &(DVec2, DVec2)| exit.0.distance_squared(point);
        exits.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or((point, DVec2::X))
    }

    /// A cheap lower bound on the gap to `other`, from the bounding circles.
    #[inline]
    pub fn least_gap(&self, other: &Self) -> f64 {
        self.centre.distance(other.centre) - self.bound - other.bound
    }

    /// Whether the gap to `other` could be less than `distance`. It is cheap, and errs towards yes.
    #[inline]
    pub fn may_be_within(&self, other: &Self, distance: f64) -> bool {
        let apart = self.bound + other.bound + distance;
        self.centre.distance_squared(other.centre) < apart * apart
    }

    /// A lower bound on the gap to `other` that is slower than [`Self::least_gap`], and much tighter.
    pub fn gap_between_centres(&self, other: &Self) -> f64 {
        let heading = (other.centre - self.centre).unit_or(DVec2::X);
        -other.extent(-heading) - self.extent(heading)
    }

    /// The heading of the shortest way to `other`, and the free span along it. It is `None` if they touch or overlap.
    pub fn clearing(&self, other: &Self) -> Option<(DVec2, Span)> {
        let heading = self.separation(other).try_unit()?;
        // Shapes that overlap have no direction in which all of one comes before the other.
        let clear = Span::new(self.extent(heading), -other.extent(-heading));
        (clear.width() >= TOUCHING).then_some((heading, clear))
    }

    /// The shortest way to `other`, or `None` when they touch or overlap.
    pub fn gap_to(&self, other: &Self) -> Option<Gap> {
        let (heading, Span { low: start, high: end }) = self.clearing(other)?;
        // Where two edges face each other, the way crosses in the middle of what they share.
        let [own, theirs] = [(self, start - self.rounding), (other, end + other.rounding)].map(|(shape, front)| {
            let facing = shape.corners.iter().filter(|corner| (corner.dot(heading) - front).abs() < TOUCHING);
            facing.fold(Span::new(f64::MAX, f64::MIN), |span, corner| span.including(heading.perp_dot(*corner)))
        });
        let across = (own.low.max(theirs.low) + own.high.min(theirs.high)) / 2.0;
        Some(Gap { from: heading * start + heading.perp() * across, heading, width: end - start })
    }

    /// The shortest step from its corners' hull to the other's, by Gilbert, Johnson and Keerthi's
    /// method. It means nothing if they overlap.
    fn separation(&self, other: &Self) -> DVec2 {
        let step_against = |direction: DVec2| other.furthest(-direction) - self.furthest(direction);
        let mut shortest = step_against(other.centre - self.centre);
        let mut side = [shortest; 2];
        loop {
            let step = step_against(shortest);
            let [one, two] = side.map(|end| ([end, step], nearest_on([end, step], DVec2::ZERO)));
            let (next_side, next) = if one.1.length_squared() <= two.1.length_squared() { one } else { two };
            if next.length_squared() >= shortest.length_squared() {
                return shortest;
            }
            (side, shortest) = (next_side, next);
        }
    }

    #[inline]
    fn furthest(&self, along: DVec2) -> DVec2 {
        let further = |(best, most): (usize, f64), (index, corner): (usize, &DVec2)| {
            let far = corner.dot(along);
            (select_unpredictable(far > most, index, best), if far > most { far } else { most })
        };
        self.corners[self.corners.iter().enumerate().fold((0, f64::MIN), further).0]
    }

    /// The stretch of a line, in distance from `from`, that passes within `padding` of the shape. It errs
    /// on the long side at corners.
    #[inline]
    pub fn crossing(&self, from: DVec2, heading: DVec2, padding: f64) -> Option<Span> {
        let (offset, radius) = (self.centre - from, self.bound + padding);
        let aside = heading.perp_dot(offset);
        if aside.abs() >= radius {
            return None;
        }
        let half = (radius * radius - aside * aside).sqrt();
        let mut span = Span::new(offset.dot(heading) - half, offset.dot(heading) + half);
        for [start, end] in self.edges().filter(|_| self.rounding == 0.0) {
            let along = end - start;
            let (depth, rate) = (along.perp_dot(from - start) + padding * along.length(), along.perp_dot(heading));
            if rate > 0.0 {
                span.low = span.low.max(-depth / rate);
            } else if rate < 0.0 {
                span.high = span.high.min(-depth / rate);
            } else if depth < 0.0 {
                return None;
            }
        }
        Some(span).filter(|span| span.width() > 0.0)
    }
}

/// Whether the corners go once round a convex polygon with some area, and none repeats.
pub(super) fn is_convex(corners: &[DVec2]) -> bool {
    let area = signed_area(corners);
    let has_all_inside = |[from, to]: [DVec2; 2]| {
        corners.iter().all(|&corner| (to - from).perp_dot(corner - from) * area.signum() >= -TOUCHING)
            && corners.iter().filter(|&&corner| corner == from).count() == 1
    };
    area.abs() > TOUCHING && edges_of(corners).all(has_all_inside)
}

#[inline]
fn edges_of(corners: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + Clone {
    let mut from = corners.last().copied().unwrap_or_default();
    corners.iter().map(move |&to| [std::mem::replace(&mut from, to), to])
}

fn signed_area(corners: &[DVec2]) -> f64 {
    edges_of(corners).map(|[from, to]| (from - corners[0]).perp_dot(to - corners[0])).sum::<f64>() / 2.0
}

#[inline]
fn nearest_on([from, to]: [DVec2; 2], point: DVec2) -> DVec2 {
    let (along, offset) = (to - from, point - from);
    match offset.dot(along) {
        ..=0.0 => from,
        projected if projected >= along.length_squared() => to,
        projected => from + along * (projected / along.length_squared()),
    }
}
