//! Finds the kept levels that no longer match their recipes' tables and game constants.

use std::collections::BTreeSet;
use std::sync::Arc;

use levelwright_core::Cancel;
use levelwright_runtime::{Level, LevelId, Recipe};
use rayon::iter::Either;
use rayon::prelude::*;

use super::{Project, level_title};
use crate::explore::Patched;

impl Project {
    /// Returns the index of the slot that a level was kept from, unless that is gone. A level that was added by hand
    /// names no slot, and gets the only one of its kind, or else the only one that could have drawn it.
    pub fn slot_of(&self, level: &Level) -> Option<usize> {
        let recipe = |index: usize| &self.slots[index].recipe;
        if !level.recipe.is_empty() {
            return self.find_slot(&level.recipe).filter(|&index| recipe(index).kind() == level.kind);
        }
        let mut candidates: Vec<usize> =
            (0..self.slots.len()).filter(|&index| recipe(index).kind() == level.kind).collect();
        if candidates.len() > 1 {
            candidates.retain(|&index| recipe(index).could_draw(level));
        }
        candidates.pop().filter(|_| candidates.is_empty())
    }

    pub fn recipe_of(&self, level: &Level) -> Option<&Recipe> {
        Some(&self.slots[self.slot_of(level)?].recipe)
    }

    pub fn stale(&self, cancel: &Cancel) -> BTreeSet<LevelId> {
        let is_stale = |level: &Level| self.recipe_of(level).is_some_and(|recipe| recipe.is_stale(level));
        self.kept
            .levels()
            .par_iter()
            .filter(|level| !cancel.is_cancelled() && is_stale(level))
            .map(|level| level.id)
            .collect()
    }

    /// Returns what refreshing would do to each stale level, and a sentence for each one that its program could not
    /// build again.
    pub fn patches(&self, cancel: &Cancel) -> (Vec<Patched>, Vec<String>) {
        let stale = self.stale(cancel);
        let levels = self.kept.levels().par_iter().filter(|level| stale.contains(&level.id));
        // If one recipe's program gives up, the others' levels are still refreshed.
        let runs: Vec<Cancel> = self.slots.iter().map(|_| cancel.apart()).collect();
        let patch = |level: &Arc<Level>| {
            let slot = self.slot_of(level)?;
            let failed = |error| format!("level {} stays stale: {error}", level_title(level));
            Patched::of(&self.slots[slot].recipe, level, stale.len(), &runs[slot]).map_err(failed).transpose()
        };
        levels.filter_map(patch).partition_map(|patch| patch.map_or_else(Either::Right, Either::Left))
    }
}
