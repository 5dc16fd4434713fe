//! A gun's bullets as a game follows them. They fly as they do in the arena and on the firing range.

use glam::Vec2;
use levelwright_core::{Stream, VectorMath};

use super::{Flight, Gun};

/// One bullet of a volley. Positions are in tiles, and times in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bullet(Flight);

impl Bullet {
    /// The bullet's position at this age, with its gun's star, rotation and wave.
    pub fn position(&self, age_seconds: f32) -> [f32; 2] {
        self.0.at(age_seconds).to_array()
    }

    /// The age at which the bullet is spent, if it has hit nothing.
    pub fn lifetime_seconds(&self) -> f32 {
        self.0.lifetime
    }
}

impl Gun {
    /// The bullets of one volley from `origin` in the direction `aim`. `seed` picks how each strays within the spread.
    pub fn volley(&self, origin: [f32; 2], aim: [f32; 2], seed: u32) -> Vec<Bullet> {
        let (aim, mut stream) = (Vec2::from(aim).unit_or(Vec2::X), Stream::new(seed));
        Flight::volley(self, origin.into(), aim, || stream.signed()).map(Bullet).collect()
    }
}
