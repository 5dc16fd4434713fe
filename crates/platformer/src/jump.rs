//! The designer's character, and how far its jump carries.

use levelwright_core::Span;
use serde::{Deserialize, Serialize};

/// The character that a level was verified for. Lengths are in metres, and times in seconds.
///
/// It runs at `run_speed` or less in any direction, on the ground and in the air, and turns at once.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Character {
    /// The upward speed at the start of each jump.
    pub jump_speed: f64,
    /// The downward acceleration while the character rises.
    pub gravity: f64,
    /// The greatest horizontal speed.
    pub run_speed: f64,
    /// The factor on gravity while the character falls.
    pub fall_gravity: f64,
    /// The number of extra jumps that the character can make before it lands.
    pub air_jumps: u32,
    /// The radius of the character, which is an upright cylinder.
    pub radius: f64,
    /// The character's height, from its feet to the top of its head.
    pub height: f64,
    /// The character dies when it is further than this below where it last stood.
    pub max_drop: f64,
    /// How long the character can still jump after it runs off an edge.
    pub coyote_time: f64,
    /// How long before landing a press of the jump button still counts.
    pub jump_buffer: f64,
}

impl Character {
    /// The widest gap that the character clears to a landing `rise` higher, with all of its jumps. It is `None` if that
    /// is too high, or too far down. Neither coyote time nor its width adds to this.
    pub fn reach(&self, rise: f64) -> Option<f64> {
        Some(self.run_speed * self.flight(rise, self.jumps())?.seconds())
    }

    #[doc(hidden)]
    pub fn level_reach(&self) -> f64 {
        self.reach(0.0).unwrap_or_default()
    }

    pub(crate) fn jumps(&self) -> u32 {
        self.air_jumps + 1
    }

    #[doc(hidden)]
    pub fn jump_height(&self) -> f64 {
        self.jump_speed * self.jump_speed / (2.0 * self.gravity)
    }

    /// The height that the character gains with all of its jumps.
    #[doc(hidden)]
    pub fn greatest_rise(&self) -> f64 {
        self.jump_height() * f64::from(self.jumps())
    }

    pub(crate) fn seconds_to_apex(&self) -> f64 {
        self.jump_speed / self.gravity
    }

    /// The longest flight that `jumps` jumps can make. The time of a fall grows more slowly than its depth,
    /// so the flight is longest when all of its hops are equal.
    pub(crate) fn flight(&self, rise: f64, jumps: u32) -> Option<Flight> {
        let hop_rise = rise / f64::from(jumps);
        let fall = self.jump_height() - hop_rise;
        (fall >= 0.0 && rise >= -self.max_drop).then(|| Flight {
            jumps,
            hop_rise,
            hop_seconds: self.seconds_to_apex() + (2.0 * fall / (self.gravity * self.fall_gravity)).sqrt(),
        })
    }

    /// How far the character rises in `seconds` from an upward `speed`, and its upward speed then.
    #[inline]
    pub(crate) fn drift(&self, speed: f64, seconds: f64) -> (f64, f64) {
        let rising = if speed > 0.0 { (speed / self.gravity).min(seconds) } else { 0.0 };
        let (at_turn, falling) = (speed - self.gravity * rising, seconds - rising);
        let at_end = at_turn - self.gravity * self.fall_gravity * falling;
        (((speed + at_turn) * rising + (at_turn + at_end) * falling) / 2.0, at_end)
    }
}

/// A flight of equal hops, one after another. Heights are those of the feet, above the take-off.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub jumps: u32,
    hop_rise: f64,
    pub hop_seconds: f64,
}

impl Flight {
    pub fn seconds(self) -> f64 {
        self.hop_seconds * f64::from(self.jumps)
    }

    pub fn height(self, character: &Character, seconds: f64) -> f64 {
        let hops = f64::from(((seconds / self.hop_seconds) as u32).min(self.jumps - 1));
        hops * self.hop_rise + character.drift(character.jump_speed, seconds - hops * self.hop_seconds).0
    }

    /// The lowest and the highest height of the feet during a span of time.
    pub fn heights(self, character: &Character, during: Span) -> Span {
        let starts = (0..self.jumps).map(|hop| f64::from(hop) * self.hop_seconds);
        let turns = starts.flat_map(|start| [start, start + character.seconds_to_apex()]);
        let first = self.height(character, during.low);
        (turns.filter(|&moment| during.contains(moment)).chain([during.high]))
            .fold(Span::new(first, first), |span, moment| span.including(self.height(character, moment)))
    }

    /// The time from which the feet stay above the landing.
    pub fn seconds_to_clear(self, character: &Character) -> f64 {
        if self.hop_rise <= 0.0 {
            return 0.0;
        }
        let before_apex = (2.0 * (character.jump_height() - self.hop_rise) / character.gravity).sqrt();
        self.seconds() - self.hop_seconds + character.seconds_to_apex() - before_apex
    }
}
