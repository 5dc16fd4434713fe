//! The one list of kinds, and the recipes and levels that stand for any of them.

mod campaign;
mod directed;
mod engine;
mod hand_set;
mod level;
mod names;
mod npc;
mod pieces;
mod pins;
mod presets;
mod rated;
mod recipe;
mod revision;
mod waves;

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use self::campaign::Plan;
pub use self::campaign::{Campaign, Stage};
pub(crate) use self::directed::DEFAULT_POOL;
use self::engine::{Adapter, Engine, InContent};
pub(crate) use self::hand_set::{Fingerprints, Original, ValueChange};
pub(crate) use self::level::ContentHash;
pub use self::level::{Level, LevelId};
pub(crate) use self::names::Dangling;
pub(crate) use self::pins::{InPins, Pins};
pub(crate) use self::presets::PRESETS;
pub(crate) use self::rated::{PREDICTED_RATING, RatingModel, RatingSource, RatingTag};
pub use self::recipe::Recipe;
pub(crate) use self::revision::Findings;
use crate::games::defence::{Schedule, WavesGenerator};
use crate::games::platformer::{Platformer, PlatformerGenerator};
use crate::games::rpg::{Encounter, NpcGenerator};
use crate::games::shooter::dungeon::{Dungeon, DungeonGenerator};
use crate::games::shooter::gun::{Gun, GunGenerator};
use crate::games::shooter::rooms::RoomsGenerator;
use crate::recipe::{
    About, Generator, Inputs, LevelContent, Metric, NameList, NameVisitor, PatchedFields, Problem, Rename, find_name,
};

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident => $generator:ty,)+) => {
        /// A generator.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $($(#[$doc])* $kind,)+
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &'static [Self] = &[$(Self::$kind),+];

            pub(crate) fn about(self) -> &'static About {
                match self { $(Self::$kind => <$generator>::ABOUT,)+ }
            }

            pub(crate) fn default_inputs(self) -> Inputs {
                let tables = match self { $(Self::$kind => <$generator>::tables(),)+ };
                let own = match self { $(Self::$kind => <$generator>::own_inputs(),)+ };
                Inputs { tables: tables.into_iter().map(|schema| schema.default_table()).collect(), own }
            }

            fn engine(self, inputs: &Inputs, predicted: Vec<Metric>) -> Result<Arc<dyn Engine>, Problem> {
                Ok(match self { $(Self::$kind => Arc::new(Adapter::<$generator>::new(inputs, predicted)?),)+ })
            }

            /// A recipe with nothing changed, which stands in for a level's own when that is not known.
            pub(crate) fn plain_recipe(self) -> &'static Recipe {
                match self {
                    $(Self::$kind => {
                        static RECIPE: LazyLock<Recipe> = LazyLock::new(|| Recipe::new(Kind::$kind));
                        &RECIPE
                    })+
                }
            }

            fn name_lists(self, inputs: &Inputs) -> Vec<NameList> {
                match self { $(Self::$kind => <$generator>::name_lists(inputs),)+ }
            }

            fn visit_names(self, inputs: &mut Inputs, visitor: &mut NameVisitor) {
                match self { $(Self::$kind => <$generator>::visit_names(inputs, visitor),)+ }
            }

            fn rename_in_text(self, inputs: &mut Inputs, rename: &Rename) {
                match self { $(Self::$kind => <$generator>::rename_in_text(inputs, rename),)+ }
            }

            /// Runs `task` with this kind's content type.
            pub(crate) fn with_content_type<T: ContentTask>(self, task: T) -> T::Output {
                match self { $(Self::$kind => task.run::<<$generator as Generator>::Content>(),)+ }
            }
        }
    };
}

kinds! {
    /// Tile dungeons made of stamped rectangles.
    Dungeon => DungeonGenerator,
    /// Tile dungeons whose rooms and enemies are evolved.
    Rooms => RoomsGenerator,
    /// Guns for the dungeons' shooter.
    Gun => GunGenerator,
    /// Platforms in three dimensions, linked by jumps.
    Platformer => PlatformerGenerator,
    /// Waves for a tower-defence game.
    Waves => WavesGenerator,
    /// Enemies for a turn-based RPG, made by a grammar.
    Npc => NpcGenerator,
}

macro_rules! contents {
    ($($(#[$doc:meta])* $type:ident, $accessor:ident;)+) => {
        /// What a level is made of.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Content {
            $($(#[$doc])* $type($type),)+
        }

        impl Content {
            $(
                #[doc = concat!("The [`", stringify!($type), "`], if that is what this is.")]
                pub fn $accessor(&self) -> Option<&$type> {
                    if let Self::$type(content) = self { Some(content) } else { None }
                }
            )+

            pub(crate) fn own_name(&self) -> Option<&str> {
                match self { $(Self::$type(content) => content.own_name(),)+ }
            }

            pub(crate) fn awaits_revision(&self) -> bool {
                match self { $(Self::$type(content) => content.awaits_revision(),)+ }
            }

            fn metric(&self, key: &str) -> Option<f64> {
                match self { $(Self::$type(content) => content.metric(key),)+ }
            }

            fn visit_names(&mut self, visitor: &mut NameVisitor) {
                match self { $(Self::$type(content) => content.visit_names(visitor),)+ }
            }

            fn patched_fields(&self) -> PatchedFields {
                match self { $(Self::$type(_) => $type::PATCHED_FIELDS,)+ }
            }

            /// Content of the same type from its fields, if they make any.
            fn with_fields(&self, fields: serde_json::Value) -> Option<Self> {
                match self { $(Self::$type(_) => Some($type::deserialize(fields).ok()?.admit().ok()?.into()),)+ }
            }

            pub(crate) fn faults(&self) -> Vec<String> {
                match self { $(Self::$type(content) => content.faults(),)+ }
            }
        }

        $(impl From<$type> for Content {
            fn from(content: $type) -> Self {
                Self::$type(content)
            }
        })+

        $(impl InContent for $type {
            fn within(content: &Content) -> Option<&Self> {
                content.$accessor()
            }
        })+
    };
}

contents! {
    /// A tile dungeon.
    Dungeon, as_dungeon;
    /// A gun.
    Gun, as_gun;
    /// A platformer level.
    Platformer, as_platformer;
    /// A schedule of waves.
    Schedule, as_schedule;
    /// Enemies, or the tree of another game's grammar.
    Encounter, as_encounter;
}

/// Work that needs a kind's content type, such as reading its files.
pub(crate) trait ContentTask {
    type Output;
    fn run<C: LevelContent + Into<Content>>(self) -> Self::Output;
}

impl Kind {
    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        self.about().name
    }

    pub(crate) fn named(name: &str) -> Result<Self, Problem> {
        Ok(Self::ALL[find_name("kind", name, Self::ALL.iter().map(|kind| kind.name()))?])
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
