//! The lanes measured along their length.
//!
//! All lanes lie on one scale, one after the other with a gap between them. So one number, called `along`, says both
//! which lane a unit is on and how far it has come, and units that are near each other on a lane sort next to each other.

use glam::DVec2;

pub(crate) type Path = Vec<[f64; 2]>;

/// Two roads are the same if they are this close, in tiles.
pub(crate) const TOUCHING: f64 = 0.05;
/// The gap between two lanes on the scale is longer than any splash or aura reaches, and than any unit's stride.
const GAP: f64 = 64.0;

#[derive(Clone, Debug)]
pub struct Track {
    legs: Vec<Leg>,
    pub lanes: Vec<Course>,
    /// The length of all the lanes together, in tiles.
    pub length: f64,
}

/// One lane's part of the scale.
#[derive(Clone, Debug)]
pub struct Course {
    pub start: f64,
    pub end: f64,
    /// The stretches of its road that other lanes walk too.
    pub(crate) shared: Vec<SharedRoad>,
}

impl Course {
    #[inline]
    pub fn length(&self) -> f64 {
        self.end - self.start
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SharedRoad {
    pub from: f64,
    pub to: f64,
    /// Adding this to a point of the stretch gives the same point on the other lane.
    pub shift: f64,
}

#[derive(Clone, Copy, Debug)]
struct Leg {
    lane: usize,
    start: DVec2,
    heading: DVec2,
    /// The point of the scale at which this leg starts.
    from: f64,
    length: f64,
}

/// A straight piece of a lane that lies within a circle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub lane: usize,
    pub from: f64,
    pub to: f64,
    /// The point at which the stretch's line comes nearest to the centre. `gap_squared` is the squared distance there.
    foot: f64,
    gap_squared: f64,
}

impl Stretch {
    pub fn distance_squared(&self, along: f64) -> f64 {
        (along - self.foot) * (along - self.foot) + self.gap_squared
    }
}

impl Track {
    /// Each of `routes` must have some length.
    pub fn of(routes: &[Path]) -> Self {
        let mut track = Self { legs: Vec::new(), lanes: Vec::new(), length: 0.0 };
        for (lane, route) in routes.iter().enumerate() {
            let start = track.lanes.last().map_or(0.0, |last| last.end.ceil() + GAP);
            let mut from = start;
            for ends in route.windows(2) {
                let (start, end) = (DVec2::from(ends[0]), DVec2::from(ends[1]));
                let length = end.distance(start);
                if length > 0.0 {
                    track.legs.push(Leg { lane, start, heading: (end - start) / length, from, length });
                    from += length;
                }
            }
            track.lanes.push(Course { start, end: from, shared: Vec::new() });
            track.length += from - start;
        }
        (0..routes.len()).for_each(|lane| track.lanes[lane].shared = track.shared_roads(lane));
        track
    }

    fn shared_roads(&self, lane: usize) -> Vec<SharedRoad> {
        let mut shared: Vec<SharedRoad> = Vec::new();
        for other in self.legs.iter().filter(|leg| leg.lane != lane) {
            for road in self.legs.iter().filter(|leg| leg.lane == lane).filter_map(|leg| leg.shared_with(other)) {
                let goes_on = |last: &&mut SharedRoad| {
                    (last.to - road.from).abs() <= TOUCHING && (last.shift - road.shift).abs() <= TOUCHING
                };
                match shared.last_mut().filter(goes_on) {
                    Some(last) => last.to = road.to,
                    None => shared.push(road),
                }
            }
        }
        shared
    }

    /// Returns the last point of the scale.
    pub(super) fn end(&self) -> f64 {
        self.lanes.last().map_or(0.0, |last| last.end)
    }

    /// Returns the point of the scale that lies this many tiles into the lanes, walked one after the other.
    pub(super) fn along_all(&self, mut tiles: f64) -> f64 {
        for lane in &self.lanes {
            if tiles <= lane.length() {
                return lane.start + tiles.max(0.0);
            }
            tiles -= lane.length();
        }
        self.end()
    }

    fn leg_at(&self, along: f64) -> &Leg {
        &self.legs[self.legs.partition_point(|leg| leg.from <= along).saturating_sub(1)]
    }

    pub fn place(&self, along: f64) -> DVec2 {
        let leg = self.leg_at(along);
        leg.start + leg.heading * (along - leg.from)
    }

    pub fn heading(&self, along: f64) -> DVec2 {
        self.leg_at(along).heading
    }

    /// Returns the stretches of the lanes that lie within a circle, going down the scale.
    pub(super) fn within(&self, centre: [f64; 2], range: f64) -> impl Iterator<Item = Stretch> {
        self.legs.iter().rev().filter_map(move |leg| {
            let offset = DVec2::from(centre) - leg.start;
            let (foot, gap) = (offset.dot(leg.heading), offset.perp_dot(leg.heading));
            let half = Some(range * range - gap * gap).filter(|&square| square > 0.0)?.sqrt();
            let (from, to) = (leg.from + (foot - half).max(0.0), leg.from + (foot + half).min(leg.length));
            (from < to).then_some(Stretch { lane: leg.lane, from, to, foot: leg.from + foot, gap_squared: gap * gap })
        })
    }

    /// Returns the share of the lanes that lies within a circle.
    pub fn coverage(&self, centre: [f64; 2], range: f64) -> f64 {
        self.within(centre, range).map(|stretch| stretch.to - stretch.from).sum::<f64>() / self.length
    }
}

impl Leg {
    /// Returns the part of this leg on which another runs too, in the same direction.
    fn shared_with(&self, other: &Self) -> Option<SharedRoad> {
        let [first, last] = [0.0, other.length].map(|along| other.start + other.heading * along - self.start);
        let is_in_line = [first, last].iter().all(|end| end.perp_dot(self.heading).abs() <= TOUCHING);
        let (start, end) = (first.dot(self.heading), last.dot(self.heading));
        let (from, to) = (self.from + start.max(0.0), self.from + end.min(self.length));
        (is_in_line && to - from > TOUCHING).then_some(SharedRoad { from, to, shift: other.from - (self.from + start) })
    }
}
