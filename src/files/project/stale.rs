//! Kept levels that their recipes' tables and game constants have moved on from.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Project;
use crate::catalog::{Level, LevelId, Recipe};
use crate::explore::Patched;
use crate::recipe::Cancel;

impl Project {
    /// The one that it was kept from, unless that is gone.
    fn recipe_of(&self, level: &Level) -> Option<&Recipe> {
        Some(&self.benches[self.find_bench(&level.recipe)?].recipe).filter(|recipe| recipe.kind() == level.kind)
    }

    pub fn stale(&self, cancel: &Cancel) -> BTreeSet<LevelId> {
        let is_stale = |level: &Level| self.recipe_of(level).is_some_and(|recipe| recipe.refresh(level).is_some());
        self.kept
            .levels()
            .par_iter()
            .filter(|level| !cancel.is_cancelled() && is_stale(level))
            .map(|level| level.id)
            .collect()
    }

    /// What refreshing would make of each stale level.
    pub fn patches(&self, cancel: &Cancel) -> Vec<Patched> {
        let levels = self.kept.levels().par_iter().filter(|_| !cancel.is_cancelled());
        levels.filter_map(|level| Patched::of(self.recipe_of(level)?, level, cancel)).collect()
    }
}
