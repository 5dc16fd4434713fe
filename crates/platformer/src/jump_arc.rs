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

/// In metres or seconds: what rounding can add.
const ROUNDING: f64 = 1e-9;
/// What the character keeps between itself and an edge that it passes, in metres.
const CLEARANCE: f64 = 0.02;
/// Two moving platforms must both wait this much longer than the jump between them takes, in seconds.
const SPARE_WAIT: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
pub struct JumpArc {
    pub takeoff: DVec3,
    pub landing: DVec3,
    pub heading: DVec2,
    /// From the take-off to the landing. It is more than the gap where one platform is in the other's way.
    pub length: f64,
    pub gap: f64,
    pub tightness: f64,
    /// With the fewest jumps that keep the margin.
    pub flight: Flight,
    /// How far it may go while its feet are below the landing.
    pub hold: f64,
    /// Of the two platforms.
    pub ends: [End; 2],
}

/// Who jumps, with how much room for error.
#[derive(Clone, Copy, Debug)]
pub struct Jumper {
    pub character: Character,
    pub margin: f64,
}

impl Jumper {
    pub fn allows(&self, leap: &JumpArc) -> bool {
        leap.tightness <= 1.0 - self.margin + ROUNDING
    }

    /// The easiest leap between any of their ends that none of `others` is in the way of.
    pub fn leap<'a>(
        &self,
        from: &Solid,
        to: &Solid,
        others: impl Iterator<Item = &'a Solid> + Clone,
    ) -> Option<JumpArc> {
        let pairs = from.ends().iter().flat_map(|&one| to.ends().iter().map(move |&other| [one, other]));
        let leaps = pairs.filter_map(|ends| self.leap_at(from, to, ends, others.clone()));
        leaps.min_by(|a, b| a.tightness.total_cmp(&b.tightness))
    }

    fn leap_at<'a>(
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

        let berth = character.radius + CLEARANCE + if rise > 0.0 { to.overhang() } else { from.overhang() };
        let way = match gap {
            Some(gap) if gap.width >= berth || rise == 0.0 => gap,
            _ if rise > 0.0 => {
                way_off(there, here, berth).map(|way| Gap { from: way.to(), heading: -way.heading, ..way })?
            }
            _ => way_off(here, there, berth)?,
        };
        let flights = (1..=character.jumps()).filter_map(|jumps| character.flight(rise, jumps));
        let keeps_margin = |flight: &Flight| way.width <= (1.0 - self.margin) * character.run_speed * flight.seconds();
        let leap = |flight| JumpArc {
            takeoff: at_height(way.from, from.top_at(ends[0])),
            landing: at_height(way.to(), to.top_at(ends[1])),
            heading: way.heading,
            length: way.width,
            gap: width,
            tightness: (width / reach).min(1.0),
            flight,
            hold: if rise > 0.0 { (way.width - berth).max(0.0) } else { way.width },
            ends,
        };
        flights.filter(|flight| flight.jumps == character.jumps() || keeps_margin(flight)).map(leap).find(|leap| {
            leap.seconds_to(character, leap.length) <= leap.flight.seconds() + ROUNDING
                && leap.flight.seconds() <= longest
                && !others.clone().any(|other| leap.is_blocked_by(character, other))
        })
    }
}

/// How long a jump can take before its landing has left. `None` if the two are never at these ends together.
fn longest_flight(from: &Solid, to: &Solid, ends: [End; 2]) -> Option<f64> {
    let (Some(one), Some(other)) = (from.shuttle(), to.shuttle()) else { return Some(f64::INFINITY) };
    (one.period == other.period && one.is_first_at(ends[0]) == other.is_first_at(ends[1]))
        .then_some(other.pause - SPARE_WAIT)
}

/// From the rim of `upper` to a spot on `lower` that is `berth` clear of it.
fn way_off(upper: &Shape, lower: &Shape, berth: f64) -> Option<Gap> {
    let across = upper.gap_to(lower).map(|gap| lower.nearest(gap.from + gap.heading * berth));
    let corners = lower.corners.iter().map(|corner| corner.mix(lower.centre, 0.2));
    across.into_iter().chain([lower.centre]).chain(corners).find_map(|spot| {
        let from = upper.nearest(spot);
        let way = Gap { from, heading: (spot - from).try_unit()?, width: spot.distance(from) };
        let short = Gap { width: berth, ..way };
        (way.width >= berth - ROUNDING).then(|| if lower.nearest(short.to()) == short.to() { short } else { way })
    })
}

impl JumpArc {
    /// When the character has gone this far.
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

    /// The feet at a share of the flight, if the run were spread evenly over it. That reads best in a picture.
    pub fn arc(&self, character: &Character, share: f64) -> DVec3 {
        let height = self.flight.height(character, share * self.flight.seconds());
        at_height(self.takeoff.xz().mix(self.landing.xz(), share), self.takeoff.y + height)
    }
}
