//! What a player does in one tick. A bot and a person have exactly these controls.

use std::f32::consts::TAU;

use glam::Vec2;
use levelwright_core::{PlaneMath, VectorMath};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Up,
    Down,
    Left,
    Right,
    Fire,
    Reload,
    Strike,
    OpenChest,
    Roll,
}

/// The low 16 bits are the held buttons, and the high 16 are the aim in 65,536ths of a turn.
/// A tape stores this number, so the packing is part of the file format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input(pub u32);

const MOVEMENT_KEYS: u32 = 0b1111;
const AIM_STEPS: f32 = 65_536.0;

impl Input {
    pub fn holds(self, button: Button) -> bool {
        self.0 >> button as u32 & 1 == 1
    }

    #[must_use]
    pub fn with(self, button: Button, is_held: bool) -> Self {
        Self(self.0 & !(1 << button as u32) | u32::from(is_held) << button as u32)
    }

    /// Adds the buttons that `other` holds.
    #[must_use]
    pub fn with_all_of(self, other: Self) -> Self {
        Self(self.0 | other.0 & 0xffff)
    }

    /// The same aim, with no button held.
    #[must_use]
    pub fn released(self) -> Self {
        Self(self.0 & !0xffff)
    }

    #[must_use]
    pub fn aimed(self, along: Vec2) -> Self {
        let steps = (along.angle() / TAU * AIM_STEPS + AIM_STEPS + 0.5) as u32;
        Self(self.0 & 0xffff | steps << 16)
    }

    pub fn aim(self) -> Vec2 {
        Vec2::at_angle((self.0 >> 16) as f32 / AIM_STEPS * TAU)
    }

    /// Holds the movement keys that come nearest to `heading`.
    #[must_use]
    pub fn walking(self, heading: Vec2) -> Self {
        // The sine of 22.5°, halfway between a straight and a diagonal heading.
        const EDGE: f32 = 0.382_683_4;
        let Vec2 { x, y } = heading.unit_or_zero();
        let keys = [(Button::Up, -y), (Button::Down, y), (Button::Left, -x), (Button::Right, x)];
        keys.into_iter().fold(self, |input, (key, share)| input.with(key, share > EDGE))
    }

    /// The direction of the held movement keys, as a unit vector or zero.
    pub fn heading(self) -> Vec2 {
        let axis = |less, more| f32::from(self.holds(more)) - f32::from(self.holds(less));
        let heading = Vec2::new(axis(Button::Left, Button::Right), axis(Button::Up, Button::Down));
        if heading.x != 0.0 && heading.y != 0.0 { heading * std::f32::consts::FRAC_1_SQRT_2 } else { heading }
    }

    pub(super) fn movement_keys_pressed_since(self, before: Self) -> u32 {
        (self.0 & !before.0 & MOVEMENT_KEYS).count_ones()
    }
}
