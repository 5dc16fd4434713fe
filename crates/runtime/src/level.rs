//! A level: values, the content built from them, and its metrics.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use levelwright_core::{Error, Named, ParamValue};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Content, Kind};

/// Built content, with the values that it was built from and its metrics.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub kind: Kind,
    pub id: LevelId,
    /// Unlike the id, this hash changes when the content is edited.
    #[doc(hidden)]
    pub content_hash: ContentHash,
    /// The name is empty until the level is kept.
    pub name: String,
    /// The name of the project's recipe that the level was kept from. It is empty until the level is kept.
    pub recipe: String,
    pub seed: u32,
    /// Whether the level's parameters alone no longer give its content.
    pub is_edited: bool,
    /// The paths of the values in the content that a person set, and that a refresh therefore leaves alone.
    #[doc(hidden)]
    pub hand_set: BTreeSet<String>,
    pub params: Named<ParamValue>,
    pub metrics: Named<f64>,
    pub warnings: Vec<String>,
    pub content: Content,
}

impl Level {
    /// The kind of content that the level holds.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The id that distinguishes the level from all others.
    pub fn id(&self) -> LevelId {
        self.id
    }

    /// The name under which the designer kept the level, or `None` if it was not kept.
    pub fn name(&self) -> Option<&str> {
        Some(self.name.as_str()).filter(|name| !name.is_empty())
    }

    /// The name of the recipe that the level was kept from, for [`Pack::recipe`](crate::pack::Pack::recipe).
    pub fn recipe(&self) -> Option<&str> {
        Some(self.recipe.as_str()).filter(|name| !name.is_empty())
    }

    /// The seed that the level was drawn from. If it was tweaked later, only its [`params`](Self::params) rebuild it.
    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// Whether the content was changed after it was built, either by hand or by applying other rules to it.
    pub fn is_edited(&self) -> bool {
        self.is_edited
    }

    /// Every parameter's key and value. Unless the level [is edited](Self::is_edited), setting them all on its
    /// recipe rebuilds this content.
    pub fn params(&self) -> impl Iterator<Item = (&str, &ParamValue)> {
        self.params.iter()
    }

    /// The value of one parameter, such as `width`.
    pub fn param(&self, key: &str) -> Option<&ParamValue> {
        self.params.get(key)
    }

    /// Every metric's key and value. A formula of your own that gives no value, as when it divides by zero, is left out.
    pub fn metrics(&self) -> impl Iterator<Item = (&str, f64)> {
        self.metrics.iter().map(|(key, &value)| (key, value)).filter(|(_, value)| !value.is_nan())
    }

    /// The value of one metric, such as `path_length`.
    pub fn metric(&self, key: &str) -> Option<f64> {
        self.metrics.get(key).copied().filter(|value| !value.is_nan())
    }

    /// The id that ratings refer to. Unlike a kept level's id it changes with an edit, as people rated what they saw.
    #[doc(hidden)]
    pub fn rated_id(&self) -> LevelId {
        if self.is_edited { LevelId::from_hash(self.content_hash) } else { self.id }
    }

    /// Returns the level as a game should get it, in which a gun has the name under which it was kept.
    #[doc(hidden)]
    pub fn with_kept_name(&self) -> Cow<'_, Self> {
        match self.name().and_then(|name| self.content.named(name)) {
            Some(content) => Cow::Owned(Self { content_hash: ContentHash::of(&content), content, ..self.clone() }),
            None => Cow::Borrowed(self),
        }
    }

    /// Returns the level's value of each of its kind's [merits](levelwright_core::KindInfo::merits).
    #[doc(hidden)]
    pub fn merits(&self) -> Vec<f64> {
        self.kind.info().merits.iter().map(|key| self.metric(key).unwrap_or(f64::NAN)).collect()
    }

    /// The checks that the level failed, each as a sentence. A level that was drawn can fail only checks that
    /// depend on bots, as when the perfect bot cannot finish a platformer level.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The content from which a game builds its world.
    pub fn content(&self) -> &Content {
        &self.content
    }
}

/// A level's identity, written as twelve hexadecimal digits.
///
/// It starts as a hash of the content, and never changes once the level is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LevelId(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContentHash(u64);

impl ContentHash {
    pub fn of(content: &Content) -> Self {
        // Postcard's wire format is fixed by its specification, and far quicker than text.
        let bytes = postcard::to_extend(content, Vec::with_capacity(4096)).expect("content is plain data");
        Self(xxhash_rust::xxh3::xxh3_64(&bytes))
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl LevelId {
    const DIGITS: usize = 12;

    #[doc(hidden)]
    pub fn is_valid_text(text: &str) -> bool {
        text.len() == Self::DIGITS && text.chars().all(|digit| digit.is_ascii_hexdigit())
    }

    /// Derives another id, for a level whose id is already taken.
    #[doc(hidden)]
    pub fn next(self) -> Self {
        Self::from_hash(ContentHash(xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes())))
    }

    pub(crate) fn from_hash(hash: ContentHash) -> Self {
        Self(hash.0 >> (64 - 4 * Self::DIGITS))
    }
}

impl fmt::Display for LevelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:01$x}", self.0, Self::DIGITS)
    }
}

impl Serialize for LevelId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for LevelId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl std::str::FromStr for LevelId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match u64::from_str_radix(text, 16) {
            Ok(bits) if Self::is_valid_text(text) => Ok(Self(bits)),
            _ => Err(Error::invalid(format!("`id` cannot be `{text}`: it takes twelve hexadecimal digits"))),
        }
    }
}

#[cfg(feature = "schemars")]
levelwright_core::written_as!(LevelId: "LevelId" = |_| {"type": "string", "pattern": "^[0-9a-f]{12}$"});
