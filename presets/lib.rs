//! The files of this folder, built into the program.

/// A built-in file.
#[derive(Clone, Copy, Debug)]
pub struct File {
    /// What a recipe or a command calls it.
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! files {
    ($folder:literal, $extension:literal: $($name:literal),+ $(,)?) => {
        [$(File { name: $name, text: include_str!(concat!($folder, $name, $extension)) }),+]
    };
}

// A kind's default recipe is named `kind`, and its others `kind/name`.
pub const DUNGEON: &[File] = &files!["", ".ron":
    "dungeon", "dungeon/paper", "dungeon/halls", "dungeon/caverns", "dungeon/catacombs", "dungeon/arena",
    "dungeon/gauntlet", "dungeon/stronghold", "dungeon/tomb",
];
pub const ROOMS: &[File] = &files!["", ".ron":
    "rooms", "rooms/paper", "rooms/temple", "rooms/hive", "rooms/lair",
];
pub const FLOW: &[File] = &files!["", ".ron": "flow", "flow/twin_stick", "flow/temple", "flow/hub"];
pub const GUN: &[File] = &files!["", ".ron":
    "gun", "gun/paper", "gun/rifles", "gun/shotguns", "gun/exotic", "gun/even", "gun/own",
];
pub const PLATFORMER: &[File] = &files!["", ".ron":
    "platformer", "platformer/paper", "platformer/tower", "platformer/precision", "platformer/clockwork",
    "platformer/keys", "platformer/double-jump", "platformer/kit", "platformer/calibration",
];
pub const WAVES: &[File] = &files!["", ".ron":
    "waves", "waves/crossing", "waves/plain", "waves/paper", "waves/hardest", "waves/attrition", "waves/peaks", "waves/squads",
];
pub const NPC: &[File] = &files!["", ".ron":
    "npc", "npc/paper", "npc/steady", "npc/pack", "npc/roster", "npc/loot",
];

pub const DUNGEON_DIRECTOR: &str = include_str!("director.ron");
pub const FLOW_DIRECTOR: &str = include_str!("directors/flow.ron");
pub const ROOMS_DIRECTOR: &str = include_str!("directors/rooms.ron");
/// The first is the default.
pub const WAVE_DIRECTORS: [File; 5] =
    files!["directors/", ".ron": "waves", "waves-paper", "waves-squads", "waves-varied", "waves-crossing"];

/// The damage that the reference bot takes from each mix of enemy attributes, under the default tables.
pub const DUELS: &str = include_str!("duels.ron");

/// The first is the default.
pub const GRAMMARS: [File; 4] =
    files!["grammars/", "": "enemies.grammar", "paper.grammar", "loot.grammar", "roster.grammar"];
pub const GRAMMAR_TABLES: [File; 5] =
    files!["grammars/", "": "elements.json", "species.json", "natures.json", "moves.json", "treasures.json"];

/// Our own tile set, as a Tiled file and its image.
pub const KEEP_TILE_SET: &str = include_str!("art/keep.tsx");
pub const KEEP_IMAGE: &[u8] = include_bytes!("art/keep.png");

/// The flow graph of the template for a roguelike.
pub const FLOOR_GRAPH: &str = include_str!("templates/floor.ron");
