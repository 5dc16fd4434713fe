//! Procedural game content that a designer has tuned: load the levels that they exported, or
//! generate more from their recipes.
//!
//! With `default-features = false` this is a small runtime for games, with no interface in it.
//!
//! ```
//! use levelwright::{Level, Recipe, dungeon::Tile};
//!
//! let mut recipe = Recipe::preset("dungeon/paper")?;
//! recipe.set("tiles_per_enemy", "30..60")?;
//! let level = recipe.generate(7)?;
//!
//! let dungeon = level.content().as_dungeon().expect("a dungeon recipe builds dungeons");
//! assert_eq!(dungeon.tiles.get(dungeon.entrance), Tile::Floor);
//! assert_eq!(Level::from_ron(level.to_ron())?, level);
//! # Ok::<(), levelwright::Error>(())
//! ```
//!
//! The same recipe and seed give the same level on every machine and in every release. [`Pack`] loads
//! all that a designer exported. The serde implementations are for JSON and RON, and skip fields in ways
//! that binary formats cannot read back.

#![warn(missing_docs)]

pub use levelwright_core::{Error, ErrorKind, ParamValue, Properties};
pub use levelwright_runtime::pack::Pack;
pub use levelwright_runtime::{
    Aim, Campaign, Content, Kind, Level, LevelId, LiveDirector, ParamRange, Parameter, Recipe, Stage,
};
pub use levelwright_shooter::director::{Director, Intensity, Predictable, Prediction};

/// The content of a level of the kinds `dungeon`, `rooms` and `flow`.
pub mod dungeon {
    pub use levelwright_core::Colour;
    pub use levelwright_shooter::dungeon::{
        Door, Dungeon, Effect, EffectKind, Enemy, Goal, Movement, Object, ObjectKind, PlacedPiece, PlayRules, Position,
        Room, Seal, Tile, Tiles,
    };
    pub use levelwright_shooter::flow::{Graph, KeyKind, Link, Node};
    pub use levelwright_shooter::melee::Attributes;
    pub use levelwright_shooter::species::{Drops, Phase, Stats, Strike, Summons, Traits};
}

/// The content of a level that a studio's own program made.
pub mod external {
    pub use levelwright_external::{External, Origin};
}

/// The content of a gun level. A dungeon's enemies carry them too.
pub mod gun {
    pub use levelwright_shooter::gun::{Balance, Bullet, Gun};
}

/// The content of a platformer level.
pub mod platformer {
    pub use levelwright_platformer::{
        Character, Footprint, Guidance, Link, LinkKind, Objective, Platform, PlatformKind, Platformer, Teleporter,
    };
}

/// The content of a schedule of tower-defence waves, and the director that answers a player's towers.
pub mod waves {
    pub use levelwright_defence::{
        Armour, Branch, DamageName, DamageType, Group, Hits, Lane, LiveWaveDirector, Objective, Role, Rules, Schedule,
        Situation, Spawn, Targeting, Tower, Unit, Upgrade, Wave, WaveDirector,
    };
}

/// The content of an encounter with RPG enemies, and the logs that the next one is made from.
pub mod npc {
    pub use levelwright_rpg::{
        Affix, Ailment, Boost, Category, Encounter, Infliction, LiveEncounterDirector, Logs, Move, Nature, Npc, Stat,
        Stats, Target, Tree,
    };
}
