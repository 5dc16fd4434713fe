//! The recipes in `presets/`, built into the program.

pub(crate) struct Preset {
    /// `kind` for a kind's default, and `kind/name` for the others.
    pub name: &'static str,
    pub ron: &'static str,
}

macro_rules! presets {
    ($($name:literal),+ $(,)?) => {
        &[$(Preset { name: $name, ron: include_str!(concat!("../../presets/", $name, ".ron")) }),+]
    };
}

pub(crate) const PRESETS: &[Preset] = presets![
    "dungeon",
    "dungeon/paper",
    "dungeon/halls",
    "dungeon/caverns",
    "dungeon/catacombs",
    "dungeon/arena",
    "dungeon/gauntlet",
    "rooms",
    "rooms/paper",
    "rooms/temple",
    "rooms/hive",
    "gun",
    "gun/paper",
    "gun/rifles",
    "gun/shotguns",
    "gun/exotic",
    "gun/even",
    "gun/own",
    "platformer",
    "platformer/paper",
    "platformer/tower",
    "platformer/precision",
    "platformer/clockwork",
    "platformer/keys",
    "platformer/double-jump",
    "platformer/kit",
    "platformer/calibration",
    "waves",
    "waves/paper",
    "waves/hardest",
    "waves/attrition",
    "waves/peaks",
    "waves/squads",
    "npc",
    "npc/paper",
    "npc/steady",
    "npc/pack",
    "npc/loot",
];
