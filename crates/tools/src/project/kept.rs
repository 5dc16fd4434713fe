//! A project's kept levels.

use std::sync::Arc;

use levelwright_runtime::{ContentHash, Kind, Level, LevelId};

/// The levels are sorted by name, so that no file has to list them and git branches merge. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct KeptLevels {
    levels: Arc<Vec<Arc<Level>>>,
    /// There is one tag for each level. Lookups run every frame, and are much faster here than in the levels.
    tags: Arc<Vec<Tag>>,
}

#[derive(Clone, Copy, Debug)]
struct Tag {
    id: LevelId,
    kind: Kind,
    content_hash: ContentHash,
}

impl Tag {
    fn of(level: &Level) -> Self {
        Self { id: level.id, kind: level.kind, content_hash: level.content_hash }
    }
}

impl KeptLevels {
    pub fn new(mut levels: Vec<Arc<Level>>) -> Self {
        levels.sort_by_cached_key(|level| order(level));
        Self { tags: Arc::new(levels.iter().map(|level| Tag::of(level)).collect()), levels: levels.into() }
    }

    pub fn levels(&self) -> &[Arc<Level>] {
        &self.levels
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Arc<Level>> {
        self.levels.iter().zip(&*self.tags).filter(move |(_, tag)| tag.kind == kind).map(|(level, _)| level)
    }

    pub fn get(&self, id: LevelId) -> Option<&Arc<Level>> {
        Some(&self.levels[self.index_of(id)?])
    }

    /// Finds the kept level with the same content. A level that came from a kept one is compared only with that one.
    pub fn version_of(&self, level: &Level) -> Option<&Arc<Level>> {
        let is_match =
            |tag: &Tag| tag.content_hash == level.content_hash && (level.name.is_empty() || tag.id == level.id);
        Some(&self.levels[self.tags.iter().position(is_match)?])
    }

    fn index_of(&self, id: LevelId) -> Option<usize> {
        self.tags.iter().position(|tag| tag.id == id)
    }

    /// Adds a level, and replaces any level that has the same id.
    pub fn put(&mut self, level: Level) {
        self.remove(level.id);
        let wanted = order(&level);
        let index = self.levels.partition_point(|other| order(other) < wanted);
        Arc::make_mut(&mut self.tags).insert(index, Tag::of(&level));
        Arc::make_mut(&mut self.levels).insert(index, level.into());
    }

    /// Changes the levels for which `change` gives a new one.
    pub fn update(&mut self, change: impl Fn(&Level) -> Option<Level>) {
        *self =
            Self::new(self.levels.iter().map(|level| change(level).map_or_else(|| level.clone(), Arc::new)).collect());
    }

    /// Replaces each kept level with the one among `levels` that has its id.
    pub fn replace(&mut self, levels: impl Iterator<Item = Arc<Level>>) {
        let newer: std::collections::BTreeMap<LevelId, Arc<Level>> = levels.map(|level| (level.id, level)).collect();
        *self = Self::new(self.levels.iter().map(|level| newer.get(&level.id).unwrap_or(level).clone()).collect());
    }

    pub fn remove(&mut self, id: LevelId) {
        if let Some(index) = self.index_of(id) {
            Arc::make_mut(&mut self.tags).remove(index);
            Arc::make_mut(&mut self.levels).remove(index);
        }
    }

    /// Returns `wanted` if it is free. Otherwise it appends the number after the highest in use to `wanted`, or to
    /// `stem` if no name is wanted, as in "Crypt 4".
    pub fn free_name(&self, wanted: Option<&str>, stem: &str) -> String {
        if let Some(free) = wanted.filter(|&wanted| self.levels.iter().all(|level| level.name != wanted)) {
            return free.to_owned();
        }
        let stem = wanted.unwrap_or(stem);
        let numbers = self.levels.iter().map(|level| split_number(&level.name)).filter(|(other, _)| *other == stem);
        format!("{stem} {}", numbers.filter_map(|(_, number)| number).max().map_or(1, |highest| u64::from(highest) + 1))
    }
}

impl PartialEq for KeptLevels {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&Arc<Level>, &Arc<Level>)| Arc::ptr_eq(a, b) || a == b;
        Arc::ptr_eq(&self.levels, &other.levels)
            || self.levels.len() == other.levels.len() && self.levels.iter().zip(other.levels.iter()).all(same)
    }
}

/// Returns a natural sort key, by which "Crypt 9" comes before "crypt 10".
fn order(level: &Level) -> impl Ord + use<> {
    let (stem, number) = split_number(&level.name);
    (stem.to_lowercase(), number, level.id)
}

fn split_number(name: &str) -> (&str, Option<u32>) {
    let numbered = name.rsplit_once(' ').and_then(|(stem, number)| Some((stem, Some(number.parse().ok()?))));
    numbered.unwrap_or((name, None))
}
