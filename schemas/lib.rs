//! The JSON Schemas of a pack's files. A test writes them from the types, so the product needs no code for that.

macro_rules! schemas {
    ($($name:literal),+) => {
        /// Each one's path in a pack, and its text.
        pub const SCHEMAS: &[(&str, &str)] = &[$((
            concat!("schemas/", $name, ".json"),
            include_str!(concat!($name, ".json")),
        )),+];
    };
}

schemas!(
    "art",
    "campaign",
    "director",
    "director-vectors",
    "level-dungeon",
    "level-external",
    "level-flow",
    "level-gun",
    "level-npc",
    "level-platformer",
    "level-rooms",
    "level-waves",
    "pack",
    "recipe",
    "table",
    "wave_director",
    "wave_director-vectors"
);
