//! One jump from a platform to another: whether it is within reach, and whether its arc is clear.
//!
//! The character takes off where the two are nearest, and runs straight at full speed. Below a higher
//! landing it holds back until its feet have cleared the edge. Over the landing it stops, and falls.

use glam::{DVec2, DVec3, Vec3Swizzles};
use levelwright_core::{Span, VectorMath};

use super::Character;
use super::jump::Flight;
use super::shape::{Gap, Shape};
use super::solid::{End, Solid, at_height};

/// The tolerance for floating-point error, in metres or seconds.
const ROUNDING: f64 = 1e-9;
/// The distance that the character keeps from an edge that it passes, in metres.
const CLEARANCE: f64 = 0.02;
/// Two moving platforms must both wait this much longer than the jump between them takes, in seconds.
const SPARE_WAIT: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
pub struct JumpArc {
    pub takeoff: DVec3,
    pub landing: DVec3,
    pub heading: DVec2,
    /// The horizontal distance from take-off to landing. It exceeds the gap where one platform is in the other's way.
    pub length: f64,
    pub gap: f64,
    pub tightness: f64,
    /// The flight with the fewest jumps that keep the margin.
    pub flight: Flight,
    /// How far the character may run while its feet are below the landing.
    pub hold: f64,
    /// The end of its travel that each of the two platforms is at.
    pub ends: [End; 2],
}

/// A character, and the share of its reach that is left as room for error.
#[derive(Clone, Copy, Debug)]
pub struct Jumper {
    pub character: Character,
    pub margin: f64,
}

impl Jumper {
    pub fn allows(&self, arc: &JumpArc) -> bool {
        arc.tightness <= 1.0 - self.margin + ROUNDING
    }

    /// The distance that the longest jump covers, which is one down the greatest drop.
    pub fn farthest(&self) -> f64 {
        self.character.reach(-self.character.max_drop).unwrap_or_default()
    }

    /// The easiest jump between any ends of the two platforms that none of `others` blocks.
    pub fn find_arc<'a>(
        &self,
        from: &Solid,
        to: &Solid,
        others: impl Iterator<Item = &'a Solid> + Clone,
    ) -> Option<JumpArc> {
        let pairs = from.ends().iter().flat_map(|&one| to.ends().iter().map(move |&other| [one, other]));
        let arcs = pairs.filter_map(|ends| self.arc_at(from, to, ends, others.clone()));
        arcs.min_by(|a, b| a.tightness.total_cmp(&b.tightness))
    }

    fn arc_at<'a>(
        &self,
        from: &Solid,
        to: &Solid,
        ends: [End; 2],
        others: impl Iterator<Item = &'a Solid> + Clone,
    ) -> Option<JumpArc> {
        let (character, here, there) = (&self.character, from.footing(ends[0]), to.footing(ends[1]));
        let rise = to.top_at(ends[1]) - from.top_at(ends[0]);
        let reach = character.reach(rise).filter(|&reach| here.may_be_within(there, reach + ROUNDING))?;
        let longest = longest_flight(from, to, ends)?;
        let gap = here.gap_to(there);
        let width = Some(gap.map_or(0.0, |gap| gap.width)).filter(|&width| width <= reach + ROUNDING)?;

        let clearance = character.radius + CLEARANCE + if rise > 0.0 { to.overhang() } else { from.overhang() };
        let way = match gap {
            Some(gap) if gap.width >= clearance || rise == 0.0 => gap,
            _ if rise > 0.0 => {
                way_off(there, here, clearance).map(|way| Gap { from: way.to(), heading: -way.heading, ..way })?
            }
            _ => way_off(here, there, clearance)?,
        };
        let flights = (1..=character.jumps()).filter_map(|jumps| character.flight(rise, jumps));
        let keeps_margin = |flight: &Flight| way.width <= (1.0 - self.margin) * character.run_speed * flight.seconds();
        let arc = |flight| JumpArc {
            takeoff: at_height(way.from, from.top_at(ends[0])),
            landing: at_height(way.to(), to.top_at(ends[1])),
            heading: way.heading,
            length: way.width,
            gap: width,
            tightness: (width / reach).min(1.0),
            flight,
            hold: if rise > 0.0 { (way.width - clearance).max(0.0) } else { way.width },
            ends,
        };
        flights.filter(|flight| flight.jumps == character.jumps() || keeps_margin(flight)).map(arc).find(|arc| {
            arc.seconds_to(character, arc.length) <= arc.flight.seconds() + ROUNDING
                && arc.flight.seconds() <= longest
                && !others.clone().any(|other| arc.is_blocked_by(character, other))
        })
    }
}

/// How long a jump can take before its landing has left. `None` if the two are never at these ends together.
fn longest_flight(from: &Solid, to: &Solid, ends: [End; 2]) -> Option<f64> {
    let (Some(one), Some(other)) = (from.shuttle(), to.shuttle()) else { return Some(f64::INFINITY) };
    (one.period == other.period && one.is_first_at(ends[0]) == other.is_first_at(ends[1]))
        .then_some(other.pause - SPARE_WAIT)
}

/// The way from the rim of `upper` to a spot on `lower` that is `clearance` away from that rim.
fn way_off(upper: &Shape, lower: &Shape, clearance: f64) -> Option<Gap> {
    let across = upper.gap_to(lower).map(|gap| lower.nearest(gap.from + gap.heading * clearance));
    let corners = lower.corners.iter().map(|corner| corner.mix(lower.centre, 0.2));
    across.into_iter().chain([lower.centre]).chain(corners).find_map(|spot| {
        let from = upper.nearest(spot);
        let way = Gap { from, heading: (spot - from).try_unit()?, width: spot.distance(from) };
        let short = Gap { width: clearance, ..way };
        (way.width >= clearance - ROUNDING).then(|| if lower.nearest(short.to()) == short.to() { short } else { way })
    })
}

impl JumpArc {
    /// The time at which the character has covered this distance.
    fn seconds_to(&self, character: &Character, distance: f64) -> f64 {
        let held = self.flight.seconds_to_clear(character) - self.hold / character.run_speed;
        distance / character.run_speed + if distance > self.hold { held.max(0.0) } else { 0.0 }
    }

    #[inline]
    pub fn is_blocked_by(&self, character: &Character, other: &Solid) -> bool {
        let nearness = self.length + other.hull.bound + character.radius;
        if self.takeoff.xz().distance_squared(other.hull.centre) > nearness * nearness {
            return false;
        }
        let crossing = other.hull.crossing(self.takeoff.xz(), self.heading, character.radius);
        let Some(over) = crossing.filter(|over| over.high > 0.0 && over.low < self.length) else { return false };
        let leaves =
            if over.high >= self.length { self.flight.seconds() } else { self.seconds_to(character, over.high) };
        let feet = self.flight.heights(character, Span::new(self.seconds_to(character, over.low.max(0.0)), leaves));
        self.takeoff.y + feet.low < other.heights.high - ROUNDING
            && self.takeoff.y + feet.high + character.height > other.heights.low
    }

    /// The position of the feet at a share of the flight. The run is spread evenly, which looks best in a picture.
    pub fn arc(&self, character: &Character, share: f64) -> DVec3 {
        let height = self.flight.height(character, share * self.flight.seconds());
        at_height(self.takeoff.xz().mix(self.landing.xz(), share), self.takeoff.y + height)
    }
}
