//! Values under their keys, in a fixed order: a level's flat `params` and `metrics`.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde::{Serialize, Serializer};

/// An ordered map. Levels of one recipe share their keys, so each map costs only one allocation.
#[derive(Clone, Debug)]
pub struct Named<T> {
    keys: Arc<[String]>,
    values: Vec<T>,
}

impl<T> Named<T> {
    pub fn new(keys: Arc<[String]>, values: Vec<T>) -> Self {
        assert_eq!(keys.len(), values.len());
        Self { keys, values }
    }

    pub fn get(&self, key: &str) -> Option<&T> {
        self.iter().find(|(known, _)| *known == key).map(|(_, value)| value)
    }

    /// Works like [`Self::get`], but takes constant time if the key is at `index`.
    pub fn get_with_hint(&self, index: usize, key: &str) -> Option<&T> {
        if self.keys.get(index).is_some_and(|known| known == key) { self.values.get(index) } else { self.get(key) }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.keys.iter().map(String::as_str).zip(&self.values)
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Returns a map with the same keys, each with the value that `convert` gives it.
    pub fn map_with_key<U>(&self, mut convert: impl FnMut(&str, &T) -> U) -> Named<U> {
        Named { keys: self.keys.clone(), values: self.iter().map(|(key, value)| convert(key, value)).collect() }
    }

    /// Replaces each key for which `rename` gives another, unless that one is taken.
    pub fn rename_keys(&mut self, rename: impl Fn(&str) -> Option<String>) {
        let renamed = |key: &String| rename(key).filter(|new| !self.keys.contains(new)).unwrap_or_else(|| key.clone());
        self.keys = self.keys.iter().map(renamed).collect();
    }

    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Named<U> {
        Named { keys: self.keys.clone(), values: self.values.iter().map(convert).collect() }
    }
}

impl Named<f64> {
    /// Returns the map without its missing numbers, as a file holds it.
    pub fn present(&self) -> Cow<'_, Self> {
        match self.values.iter().all(|value| value.is_finite()) {
            true => Cow::Borrowed(self),
            false => Cow::Owned(
                self.iter().map(|(key, &value)| (key, value)).filter(|(_, value)| value.is_finite()).collect(),
            ),
        }
    }
}

/// A value that is unequal to itself is a missing number, and counts as if its key were left out, as it is in a file.
impl<T: PartialEq> PartialEq for Named<T> {
    fn eq(&self, other: &Self) -> bool {
        let is_present = |(_, value): &(&str, &T)| T::eq(value, value);
        self.keys == other.keys && self.values == other.values
            || self.iter().filter(is_present).eq(other.iter().filter(is_present))
    }
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self { keys: Arc::default(), values: Vec::new() }
    }
}

impl<K: Into<String>, T> FromIterator<(K, T)> for Named<T> {
    fn from_iter<I: IntoIterator<Item = (K, T)>>(entries: I) -> Self {
        let (keys, values): (Vec<String>, _) = entries.into_iter().map(|(key, value)| (key.into(), value)).unzip();
        Self { keys: keys.into(), values }
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

/// Unlike the standard maps, this one rejects a duplicate key.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Named<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a map")
            }
            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Named<T>, A::Error> {
                let (mut keys, mut values) = (Vec::new(), Vec::new());
                while let Some(key) = map.next_key::<String>()? {
                    values.push(map.next_value().map_err(|error| de::Error::custom(format!("`{key}`: {error}")))?);
                    keys.push(key);
                }
                values.shrink_to_fit();
                let twice = |key| de::Error::custom(format!("the key `{key}` stands twice"));
                Ok(Named { keys: intern_keys(keys).map_err(twice)?, values })
            }
        }
        deserializer.deserialize_map(Entries(PhantomData))
    }
}

/// Reuses a recently read list of keys, since thousands of kept levels share one. The error is a duplicate key.
fn intern_keys(keys: Vec<String>) -> Result<Arc<[String]>, String> {
    const CACHE_SIZE: usize = 16;
    thread_local!(static RECENT: RefCell<VecDeque<Arc<[String]>>> = const { RefCell::new(VecDeque::new()) });
    RECENT.with_borrow_mut(|recent| {
        if let Some(known) = recent.iter().find(|known| ***known == *keys) {
            return Ok(known.clone());
        }
        let mut seen = BTreeSet::new();
        if let Some(key) = keys.iter().find(|key| !seen.insert(key.as_str())) {
            return Err(key.clone());
        }
        recent.truncate(CACHE_SIZE);
        recent.push_front(keys.into());
        Ok(recent[0].clone())
    })
}
