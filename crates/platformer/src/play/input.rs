//! What a player does in one tick, packed for a tape.

use glam::DVec2;
use levelwright_core::VectorMath;

/// Each of the stick's axes is a signed number of this many bits.
const AXIS_BITS: u32 = 12;
const FULL: f64 = ((1 << (AXIS_BITS - 1)) - 1) as f64;
const JUMP: u32 = 1 << (2 * AXIS_BITS);
const TELEPORT: u32 = JUMP << 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input(pub u32);

impl Input {
    /// Runs along `stick`, whose axes are the world's x and z. A length of 1 or more is full speed.
    #[inline]
    pub fn running(stick: DVec2) -> Self {
        let [x, z] =
            stick.no_longer_than(1.0).to_array().map(|axis| (axis * FULL) as i32 as u32 & ((1 << AXIS_BITS) - 1));
        Self(x | z << AXIS_BITS)
    }

    /// Adds a press of the jump button that begins in this tick.
    pub fn jumping(self, is_pressed: bool) -> Self {
        Self(self.0 | (JUMP * u32::from(is_pressed)))
    }

    pub fn teleporting(self, is_pressed: bool) -> Self {
        Self(self.0 | (TELEPORT * u32::from(is_pressed)))
    }

    #[inline]
    pub fn stick(self) -> DVec2 {
        let axis =
            |shift: u32| f64::from((self.0 << (32 - AXIS_BITS - shift)) as i32 >> (32 - AXIS_BITS)) * (1.0 / FULL);
        DVec2::new(axis(0), axis(AXIS_BITS)).no_longer_than(1.0)
    }

    pub fn jumps(self) -> bool {
        self.0 & JUMP != 0
    }

    pub fn teleports(self) -> bool {
        self.0 & TELEPORT != 0
    }
}
