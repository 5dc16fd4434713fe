//! A project's kept levels.

use std::sync::Arc;

use crate::catalog::{Kind, Level, LevelId};

/// Sorted by name, so that no file has to list them and branches merge. Clones share the levels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shelf(Arc<Vec<Arc<Level>>>);

impl Shelf {
    pub fn new(mut levels: Vec<Arc<Level>>) -> Self {
        levels.sort_by_cached_key(|level| order(level));
        Self(levels.into())
    }

    pub fn levels(&self) -> &[Arc<Level>] {
        &self.0
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Arc<Level>> {
        self.0.iter().filter(move |level| level.kind == kind)
    }

    pub fn get(&self, id: LevelId) -> Option<&Arc<Level>> {
        self.0.iter().find(|level| level.id == id)
    }

    /// Adds a level, in place of the one with its id.
    pub fn put(&mut self, level: Level) {
        self.remove(level.id);
        let wanted = order(&level);
        let place = self.0.partition_point(|other| order(other) < wanted);
        Arc::make_mut(&mut self.0).insert(place, level.into());
    }

    /// Changes the levels for which `change` gives a new one.
    pub fn update(&mut self, change: impl Fn(&Level) -> Option<Level>) {
        *self = Self::new(self.0.iter().map(|level| change(level).map_or_else(|| level.clone(), Arc::new)).collect());
    }

    /// Puts each of these in place of the one with its id.
    pub fn replace(&mut self, levels: impl Iterator<Item = Arc<Level>>) {
        let newer: std::collections::BTreeMap<LevelId, Arc<Level>> = levels.map(|level| (level.id, level)).collect();
        *self = Self::new(self.0.iter().map(|level| newer.get(&level.id).unwrap_or(level).clone()).collect());
    }

    pub fn remove(&mut self, id: LevelId) {
        Arc::make_mut(&mut self.0).retain(|level| level.id != id);
    }

    /// `wanted` if it is free. Otherwise that, or else `stem`, with the number after the highest in
    /// use: "Crypt 4".
    pub fn free_name(&self, wanted: Option<&str>, stem: &str) -> String {
        if let Some(free) = wanted.filter(|&wanted| self.0.iter().all(|level| level.name != wanted)) {
            return free.to_owned();
        }
        let stem = wanted.unwrap_or(stem);
        let numbers = self.0.iter().map(|level| split_number(&level.name)).filter(|(other, _)| *other == stem);
        format!("{stem} {}", numbers.filter_map(|(_, number)| number).max().map_or(1, |highest| u64::from(highest) + 1))
    }
}

impl PartialEq for Shelf {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&Arc<Level>, &Arc<Level>)| Arc::ptr_eq(a, b) || a == b;
        Arc::ptr_eq(&self.0, &other.0) || self.0.len() == other.0.len() && self.0.iter().zip(other.0.iter()).all(same)
    }
}

/// "Crypt 9" comes before "crypt 10".
fn order(level: &Level) -> impl Ord + use<> {
    let (stem, number) = split_number(&level.name);
    (stem.to_lowercase(), number, level.id)
}

fn split_number(name: &str) -> (&str, Option<u32>) {
    let numbered = name.rsplit_once(' ').and_then(|(stem, number)| Some((stem, Some(number.parse().ok()?))));
    numbered.unwrap_or((name, None))
}
