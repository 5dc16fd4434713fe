//! The pictures that a table row can choose from. `icons/` has an SVG file for each name.

use super::choices;

choices! {
    pub enum Icon {
        Star = "star",
        Torch = "torch",
        Key = "key",
        Flag = "flag",
        Gem = "gem",
        Potion = "potion",
        Spikes = "spikes",
        Pillar = "pillar",
        Crate = "crate",
        Chest = "chest",
        Cross = "cross",
        Bullets = "bullets",
        Eggs = "eggs",
        Arch = "arch",
        Ladder = "ladder",
        Dart = "dart",
        Bat = "bat",
        Eye = "eye",
        Hat = "hat",
        Skull = "skull",
        Ghost = "ghost",
        Spider = "spider",
        Bolt = "bolt",
        Bomb = "bomb",
        Beam = "beam",
        Hourglass = "hourglass",
        Shield = "shield",
        Tank = "tank",
        Slime = "slime",
        Turret = "turret",
        Crown = "crown",
        Stall = "stall",
        Puddle = "puddle",
        Padlock = "padlock",
        ArrowLeft = "arrow_left",
        ArrowUp = "arrow_up",
        ArrowRight = "arrow_right",
        ArrowDown = "arrow_down",
        Sword = "sword",
        Axe = "axe",
        Helmet = "helmet",
        Paw = "paw",
        Club = "club",
        Bow = "bow",
        Wand = "wand",
        Snowflake = "snowflake",
        Crosshair = "crosshair",
    }
}

impl Icon {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Returns the icon with this name, or the star if there is none.
    pub fn named(name: &str) -> Self {
        Self::NAMES.iter().position(|known| *known == name).map_or(Self::Star, |index| Self::ALL[index])
    }
}
