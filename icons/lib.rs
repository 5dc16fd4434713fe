//! The files of this folder, built into the program. An icon is a white SVG shape on a 24 by 24 square.

macro_rules! icons {
    ($folder:literal: $($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!($folder, $name, ".svg")))),+]
    };
}

/// The pictures of things in a game, each after its name.
pub const THINGS: &[(&str, &str)] = icons!["":
    "arch", "bat", "beam", "bolt", "bomb", "bullets", "chest", "crate", "cross", "dart", "eggs", "eye", "flag",
    "gem", "ghost", "hat", "hourglass", "key", "ladder", "pillar", "potion", "shield", "skull", "spider",
    "spikes", "star", "tank", "torch", "slime", "turret", "crown", "stall", "puddle", "padlock",
    "arrow_left", "arrow_up", "arrow_right", "arrow_down", "sword", "axe", "helmet", "paw", "club", "bow",
    "wand", "snowflake", "crosshair",
];

/// The editor's symbols, each after its name.
pub const SYMBOLS: &[(&str, &str)] = icons!["ui/":
    "add", "brush", "close", "copy", "delete", "dice", "down", "eraser", "export", "fit", "keep", "kept",
    "locked", "logo", "more", "move", "next", "pause", "pin", "play", "pointer", "previous", "rectangle",
    "redo", "search", "table", "undo", "unlocked", "warning",
];

/// The SVG text of one of [`THINGS`] or [`SYMBOLS`].
///
/// # Panics
/// When none has that name.
pub fn svg(name: &str) -> &'static str {
    let found = THINGS.iter().chain(SYMBOLS).find(|(known, _)| *known == name);
    found.unwrap_or_else(|| panic!("`icons/` has no `{name}`")).1
}

/// The Inter typeface by Rasmus Andersson, under the SIL Open Font License in `font/LICENSE.txt`.
pub static INTER: &[u8] = include_bytes!("font/InterVariable.ttf");
