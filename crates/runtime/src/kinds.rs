//! The one list of kinds.

use levelwright_shooter::flow::FlowGenerator;
use std::sync::LazyLock;

use levelwright_core::{
    Generator, Icon, KindInfo, KindInputs, LevelContent, NameVisitor, PatchedFields, Problem, Tables, find_name,
};
use levelwright_defence::{Schedule, WavesGenerator};
use levelwright_external::{External, ExternalGenerator};
use levelwright_platformer::{Platformer, PlatformerGenerator};
use levelwright_rpg::{Encounter, NpcGenerator};
use levelwright_shooter::dungeon::{Dungeon, DungeonGenerator};
use levelwright_shooter::gun::{Gun, GunGenerator};
use levelwright_shooter::rooms::RoomsGenerator;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Inputs, Recipe};

/// Each line names a kind and its generator, and then its content's variant and accessor, unless an earlier kind
/// builds the same content. `External` stays last. A kind that is too small for a crate has `in "PATH" as MODULE` after its name.
macro_rules! kinds {
    ($(#[doc = $doc:literal] $kind:ident $(in $path:literal as $module:ident)? => $generator:ty
        $(, $variant:ident($content:ty), $accessor:ident)?;)+) => {
        $($(#[path = $path] pub mod $module;)?)+

        /// A kind of content, such as dungeons or guns. Each kind has its own generator.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $(#[doc = $doc] $kind,)+
        }

        impl Kind {
            /// Every kind that Levelwright generates itself, and has presets of. That is all but [`Kind::External`].
            pub const ALL: &'static [Self] = Self::WITH_EXTERNAL.split_at(Self::WITH_EXTERNAL.len() - 1).0;
            #[doc(hidden)]
            pub const WITH_EXTERNAL: &'static [Self] = &[$(Self::$kind),+];

            #[doc(hidden)]
            pub fn info(self) -> &'static KindInfo {
                match self { $(Self::$kind => <$generator>::INFO,)+ }
            }

            #[doc(hidden)]
            pub fn default_inputs(self) -> Inputs {
                match self { $(Self::$kind => default_inputs::<$generator>(),)+ }
            }

            /// The fields of a recipe file that hold the kind's own inputs.
            pub(crate) fn input_keys(self) -> &'static [&'static str] {
                match self { $(Self::$kind => <$generator as Generator>::Inputs::KEYS,)+ }
            }

            /// Returns the kind's default recipe, which stands in for a level's own when that is not known.
            #[doc(hidden)]
            pub fn default_recipe(self) -> &'static Recipe {
                match self {
                    $(Self::$kind => {
                        static RECIPE: LazyLock<Recipe> = LazyLock::new(|| Recipe::new(Kind::$kind));
                        &RECIPE
                    })+
                }
            }

            /// Whether the kind's default recipe has a table whose rows compete.
            #[doc(hidden)]
            pub fn has_contests(self) -> bool {
                match self {
                    $(Self::$kind => {
                        static HAS_CONTESTS: LazyLock<bool> = LazyLock::new(|| !Kind::$kind.default_recipe().contests().is_empty());
                        *HAS_CONTESTS
                    })+
                }
            }

            /// Runs `task` with this kind's types.
            pub(crate) fn with_types<T: KindTask>(self, task: T) -> T::Output {
                match self { $(Self::$kind => task.run::<$generator>(),)+ }
            }
        }

        contents!($($($variant($content), $accessor;)?)+);
    };
}

macro_rules! contents {
    ($($variant:ident($type:ty), $accessor:ident;)+) => {
        /// What a level is made of.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Content {
            $(#[doc = concat!("See [`", stringify!($type), "`].")] $variant($type),)+
        }

        impl Content {
            $(
                #[doc = concat!("The [`", stringify!($type), "`], if that is what this is.")]
                pub fn $accessor(&self) -> Option<&$type> {
                    if let Self::$variant(content) = self { Some(content) } else { None }
                }
            )+

            #[doc(hidden)]
            pub fn own_name(&self) -> Option<&str> {
                match self { $(Self::$variant(content) => content.own_name(),)+ }
            }

            pub(crate) fn named(&self, name: &str) -> Option<Self> {
                match self { $(Self::$variant(content) => content.named(name).map(Self::from),)+ }
            }

            #[doc(hidden)]
            pub fn icon_rows(&self) -> Vec<Vec<Icon>> {
                match self { $(Self::$variant(content) => content.icon_rows(),)+ }
            }

            pub(crate) fn needs_derive(&self) -> bool {
                match self { $(Self::$variant(content) => content.needs_derive(),)+ }
            }

            pub(crate) fn metric(&self, key: &str) -> Option<f64> {
                match self { $(Self::$variant(content) => content.metric(key),)+ }
            }

            pub(crate) fn visit_names(&mut self, visitor: &mut NameVisitor) {
                match self { $(Self::$variant(content) => content.visit_names(visitor),)+ }
            }

            pub(crate) fn patched_fields(&self) -> PatchedFields {
                match self { $(Self::$variant(_) => <$type>::PATCHED_FIELDS,)+ }
            }

            /// Deserialises content of the same type from `fields`, or returns `None` if they are not valid.
            pub(crate) fn with_fields(&self, fields: serde_json::Value) -> Option<Self> {
                match self { $(Self::$variant(_) => Some(<$type>::deserialize(fields).ok()?.validate().ok()?.into()),)+ }
            }

            #[doc(hidden)]
            pub fn faults(&self) -> Vec<String> {
                match self { $(Self::$variant(content) => content.faults(),)+ }
            }
        }

        $(impl From<$type> for Content {
            fn from(content: $type) -> Self {
                Self::$variant(content)
            }
        })+

        $(impl InContent for $type {
            fn within(content: &Content) -> Option<&Self> {
                content.$accessor()
            }
        })+
    };
}

kinds! {
    /// Tile dungeons made of stamped rectangles.
    Dungeon => DungeonGenerator, Dungeon(Dungeon), as_dungeon;
    /// Tile dungeons whose rooms and enemies are evolved.
    Rooms => RoomsGenerator;
    /// Tile dungeons with the rooms, keys and locks of a graph.
    Flow => FlowGenerator;
    /// Guns for the dungeons' shooter.
    Gun => GunGenerator, Gun(Gun), as_gun;
    /// Platforms in three dimensions, linked by jumps.
    Platformer => PlatformerGenerator, Platformer(Platformer), as_platformer;
    /// Waves for a tower-defence game.
    Waves => WavesGenerator, Schedule(Schedule), as_schedule;
    /// Enemies for a turn-based RPG, made by a grammar.
    Npc => NpcGenerator, Encounter(Encounter), as_encounter;
    /// Whatever a studio's own program makes. A game can load such levels, but cannot generate them.
    External => ExternalGenerator, External(External), as_external;
}

/// Work that needs a kind's types, such as reading its files.
pub(crate) trait KindTask {
    type Output;
    fn run<G: ListedGenerator>(self) -> Self::Output;
}

/// The generator of a kind in the list.
pub(crate) trait ListedGenerator: Generator<Content: InContent> {}

impl<G: Generator<Content: InContent>> ListedGenerator for G {}

/// A type that [`Content`] can hold.
pub(crate) trait InContent: Into<Content> {
    fn within(content: &Content) -> Option<&Self>;
}

fn default_inputs<G: Generator>() -> Inputs {
    Inputs::new(Tables::shipped(G::tables()), G::Inputs::default())
}

impl Kind {
    /// The kind's name in files and on the command line.
    pub fn name(self) -> &'static str {
        self.info().name
    }

    #[doc(hidden)]
    pub fn named(name: &str) -> Result<Self, Problem> {
        Ok(Self::WITH_EXTERNAL[find_name("kind", name, Self::WITH_EXTERNAL.iter().map(|kind| kind.name()))?])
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

#[cfg(feature = "schemars")]
levelwright_core::written_as!(Kind: "Kind" = |_| {"type": "string", "enum": Kind::WITH_EXTERNAL});
