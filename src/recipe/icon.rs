//! The pictures that a table row can choose from. `icons/` has an SVG file for each name.

use super::choices;

choices! {
    pub(crate) enum Icon {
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
    }
}
