//! The lane: a path with tower slots beside it, and the stretches of it that a tower reaches.

use glam::DVec2;
use levelwright_core::{Problem, rounded};
use serde::{Deserialize, Serialize};

use super::Rules;

pub(crate) const MAX_SLOTS: usize = 200;
pub(crate) const MAX_CORNERS: usize = 200;
/// The longest path in tiles, which is also the farthest that anything may lie from the origin on either axis.
pub(crate) const MAX_TILES: f64 = 1000.0;

/// The path that units walk and the slots where towers stand. A position is `[x, y]` in tiles, and y goes down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Lane {
    /// The corners of the path, from the entrance to the exit.
    pub path: Vec<[f64; 2]>,
    /// The positions where towers can stand. If a recipe leaves this empty, its rules space slots along the path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slots: Vec<[f64; 2]>,
}

impl Default for Lane {
    fn default() -> Self {
        Self {
            path: vec![[0.0, 0.0], [12.0, 0.0], [12.0, 4.0], [2.0, 4.0], [2.0, 8.0], [12.0, 8.0]],
            slots: Vec::new(),
        }
    }
}

impl Lane {
    /// Makes a lane whose slots are spaced evenly along this path.
    #[doc(hidden)]
    pub fn along(path: Vec<[f64; 2]>) -> Self {
        Self { path, slots: Vec::new() }
    }

    pub(crate) fn validate(&self) -> Result<(), Problem> {
        let length = Track::of(&self.path).length;
        Err(Problem::Invalid(if self.path.len() > MAX_CORNERS || self.slots.len() > MAX_SLOTS {
            format!("the lane is past the limit of {MAX_CORNERS} corners and {MAX_SLOTS} slots")
        } else if !self.path.iter().chain(&self.slots).flatten().all(|number| number.abs() <= MAX_TILES) {
            format!("every place in the lane must be within {MAX_TILES} tiles of the origin")
        } else if length < 1.0 {
            "the lane is empty: its `path` needs two corners or more, and a length of at least 1 tile".to_owned()
        } else if length > MAX_TILES {
            format!("the lane is {} tiles long, past the limit of {MAX_TILES}", rounded(length))
        } else {
            return Ok(());
        }))
    }

    pub(super) fn with_slots(&self, rules: &Rules) -> Self {
        let track = Track::of(&self.path);
        let slot = |index: usize| {
            let along = (index as f64 + 0.5) * track.length / rules.slots as f64;
            let side = if index.is_multiple_of(2) { -rules.slot_offset } else { rules.slot_offset };
            let place = track.place(along) + track.leg_at(along).heading.perp() * side;
            place.to_array().map(|number| ((number * 100.0).round() / 100.0).clamp(-MAX_TILES, MAX_TILES) + 0.0)
        };
        let slots = if self.slots.is_empty() { (0..rules.slots).map(slot).collect() } else { self.slots.clone() };
        Self { path: self.path.clone(), slots }
    }
}

/// A path, measured along its length.
#[derive(Clone, Debug)]
pub struct Track {
    legs: Vec<Leg>,
    pub length: f64,
}

#[derive(Clone, Copy, Debug)]
struct Leg {
    start: DVec2,
    heading: DVec2,
    /// The distance from the entrance to the start of this leg, in tiles.
    from: f64,
    length: f64,
}

/// A straight piece of the path that lies within a circle, in tiles from the entrance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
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
    pub fn of(path: &[[f64; 2]]) -> Self {
        let mut track = Self { legs: Vec::new(), length: 0.0 };
        for (start, end) in path.iter().zip(path.iter().skip(1)).map(|(&start, &end)| (start.into(), DVec2::from(end)))
        {
            let length = end.distance(start);
            if length > 0.0 {
                track.legs.push(Leg { start, heading: (end - start) / length, from: track.length, length });
                track.length += length;
            }
        }
        track
    }

    fn leg_at(&self, along: f64) -> &Leg {
        &self.legs[self.legs.partition_point(|leg| leg.from <= along).saturating_sub(1)]
    }

    pub fn place(&self, along: f64) -> DVec2 {
        let leg = self.leg_at(along);
        leg.start + leg.heading * (along - leg.from)
    }

    /// Returns the stretches of the path that lie within a circle, starting with the one nearest the exit.
    pub(super) fn within(&self, centre: [f64; 2], range: f64) -> impl Iterator<Item = Stretch> {
        self.legs.iter().rev().filter_map(move |leg| {
            let offset = DVec2::from(centre) - leg.start;
            let (foot, gap) = (offset.dot(leg.heading), offset.perp_dot(leg.heading));
            let half = Some(range * range - gap * gap).filter(|&square| square > 0.0)?.sqrt();
            let (from, to) = (leg.from + (foot - half).max(0.0), leg.from + (foot + half).min(leg.length));
            (from < to).then_some(Stretch { from, to, foot: leg.from + foot, gap_squared: gap * gap })
        })
    }

    /// Returns the share of the path that lies within a circle.
    pub fn coverage(&self, centre: [f64; 2], range: f64) -> f64 {
        self.within(centre, range).map(|stretch| stretch.to - stretch.from).sum::<f64>() / self.length
    }
}
