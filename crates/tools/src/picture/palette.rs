//! The colours of level content, on screen and in exported pictures.
//!
//! The hues follow Okabe and Ito's set for colour-blind readers. Every thing has its own icon too,
//! so no meaning rests on colour alone.

use levelwright_core::Colour;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rgb(pub u32);

impl Rgb {
    pub const fn channels(self) -> [u8; 3] {
        [(self.0 >> 16) as u8, (self.0 >> 8) as u8, self.0 as u8]
    }

    /// Blends in `other`, whose `share` is from 0 to 1.
    pub fn mixed(self, other: Self, share: f64) -> Self {
        let channels = self.channels().into_iter().zip(other.channels());
        Self(
            channels.fold(0, |rgb, (own, other)| {
                rgb << 8 | (f64::from(own) * (1.0 - share) + f64::from(other) * share) as u32
            }),
        )
    }
}

#[derive(Debug, PartialEq)]
pub struct Palette {
    pub void: Rgb,
    pub floor: Rgb,
    pub wall: Rgb,
    pub door: Rgb,
    pub start: Rgb,
    pub goal: Rgb,
    pub cover: Rgb,
    pub treasure: Rgb,
    pub health: Rgb,
    pub ammo: Rgb,
    pub spawner: Rgb,
    pub enemy: Rgb,
    pub own: Rgb,
    /// The colour of a static platform.
    pub slab: Rgb,
    pub spin: Rgb,
    /// The colours of jumps, from an easy one to one at the character's limit.
    pub tightness: [Rgb; 3],
    /// The colours of things that only need to be told apart, such as rooms and units.
    pub series: [Rgb; 7],
    /// The shades of the colours that a table row can choose, in their order and without the usual one.
    chosen: [Rgb; 9],
}

impl Palette {
    /// Returns the shade of a row's colour, or `usual` if it has chosen none.
    pub fn shade(&self, colour: Colour, usual: Rgb) -> Rgb {
        (colour as usize).checked_sub(1).map_or(usual, |index| self.chosen[index])
    }

    pub const DARK: Self = Self {
        void: Rgb(0x0f1217),
        floor: Rgb(0x283040),
        wall: Rgb(0x66728a),
        door: Rgb(0xe6a532),
        start: Rgb(0x35d0a0),
        goal: Rgb(0x6cc4f5),
        cover: Rgb(0x8f8878),
        treasure: Rgb(0xf3e35a),
        health: Rgb(0x35d0a0),
        ammo: Rgb(0x6cc4f5),
        spawner: Rgb(0xe08cbd),
        enemy: Rgb(0xff7a45),
        own: Rgb(0xe9e4ff),
        slab: Rgb(0x717e98),
        spin: Rgb(0x9a8cff),
        tightness: [Rgb(0x56b4e9), Rgb(0xf0e442), Rgb(0xff5f3c)],
        series: [
            Rgb(0x56b4e9),
            Rgb(0xe69f00),
            Rgb(0x1fbf8f),
            Rgb(0xcc79a7),
            Rgb(0xf0e442),
            Rgb(0x7f8cff),
            Rgb(0xe8703a),
        ],
        chosen: [
            Rgb(0xff5c5c),
            Rgb(0xffa63d),
            Rgb(0xf3e35a),
            Rgb(0x7ddb57),
            Rgb(0x35d0c0),
            Rgb(0x6ca8ff),
            Rgb(0xb48cff),
            Rgb(0xff8ccb),
            Rgb(0xaab2c0),
        ],
    };

    pub const LIGHT: Self = Self {
        void: Rgb(0xe4e7ed),
        floor: Rgb(0xffffff),
        wall: Rgb(0x566178),
        door: Rgb(0xd98e04),
        start: Rgb(0x008c66),
        goal: Rgb(0x0072b2),
        cover: Rgb(0xa59c89),
        treasure: Rgb(0xa88400),
        health: Rgb(0x008c66),
        ammo: Rgb(0x0072b2),
        spawner: Rgb(0xb0508a),
        enemy: Rgb(0xd54e00),
        own: Rgb(0x3d3566),
        slab: Rgb(0xb4bdce),
        spin: Rgb(0x6a5fd8),
        tightness: [Rgb(0x1570c4), Rgb(0xb89400), Rgb(0xd02f00)],
        series: [
            Rgb(0x2a8fd0),
            Rgb(0xd98e04),
            Rgb(0x009e73),
            Rgb(0xc0629a),
            Rgb(0xb0a400),
            Rgb(0x5560d8),
            Rgb(0xd55e00),
        ],
        chosen: [
            Rgb(0xd02424),
            Rgb(0xd97500),
            Rgb(0xa88400),
            Rgb(0x3d9320),
            Rgb(0x008c86),
            Rgb(0x1f66d0),
            Rgb(0x7a45d0),
            Rgb(0xcc3d8f),
            Rgb(0x6b7485),
        ],
    };
}
