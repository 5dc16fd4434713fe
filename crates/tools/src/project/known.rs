//! Looks up a project's levels by id, so that a studio's log or survey only has to record the id.

use std::collections::HashMap;
use std::sync::Arc;

use levelwright_core::is_same_name;
use levelwright_runtime::Level;

use super::Project;

#[derive(Clone, Default)]
pub struct KnownLevels(HashMap<String, Arc<Level>>);

impl KnownLevels {
    /// Collects the levels that were played, rated or kept.
    pub fn of(project: &Project) -> Self {
        let (played, rated) =
            (project.plays.iter().map(|play| &play.level), project.ratings.levels().iter().map(|rated| &rated.level));
        played.chain(rated).chain(project.kept.levels()).cloned().collect()
    }

    /// Returns the level with this seed, if exactly one has it.
    pub fn with_seed(&self, seed: u32) -> Option<&Arc<Level>> {
        let mut levels = self.0.values().filter(|level| level.seed == seed);
        levels.next().filter(|_| levels.next().is_none())
    }

    /// Returns the level with this name, if exactly one has it.
    pub fn named(&self, name: &str) -> Option<&Arc<Level>> {
        let mut levels = self.0.values().filter(|level| level.name().is_some_and(|own| is_same_name(own, name)));
        levels.next().filter(|_| levels.next().is_none())
    }

    pub fn get(&self, id: &str) -> Option<&Arc<Level>> {
        self.0.get(&id.to_lowercase())
    }
}

impl FromIterator<Arc<Level>> for KnownLevels {
    fn from_iter<I: IntoIterator<Item = Arc<Level>>>(levels: I) -> Self {
        Self(levels.into_iter().map(|level| (level.id.to_string(), level)).collect())
    }
}
