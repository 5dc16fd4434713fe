//! The parameters and metrics that a workbench shows first. They are a person's own choice, so no project holds them.

use std::collections::BTreeMap;

use egui::Id;
use levelwright_runtime::Recipe;

/// The keys that are starred until the designer says otherwise.
#[derive(Clone, Copy, Default)]
pub(crate) struct Essentials {
    pub params: &'static [&'static str],
    pub metrics: &'static [&'static str],
}

/// The stars of one list.
pub(crate) struct Stars {
    id: Id,
    usual: Vec<String>,
    /// Whether each key is starred, for those that the designer has clicked.
    chosen: BTreeMap<String, bool>,
}

impl Stars {
    /// A game of the designer's own has no essentials, so this many of its first keys stand for them.
    const OF_OWN_GAME: usize = 8;

    /// Loads the stars of the list with this name. `all` gives its keys in order.
    pub fn load(
        ctx: &egui::Context,
        list: &str,
        recipe: &Recipe,
        usual: &[&str],
        all: impl Iterator<Item = String>,
    ) -> Self {
        let id = Id::unique(("stars", list, recipe.kind().name()));
        let usual = match usual {
            [] => all.take(Self::OF_OWN_GAME).collect(),
            keys => keys.iter().map(|&key| key.to_owned()).collect(),
        };
        Self { id, usual, chosen: ctx.data_mut(|data| data.get_persisted(id)).unwrap_or_default() }
    }

    /// `is_own` says that the designer made the thing or aims at it, which stars it unless they chose otherwise.
    pub fn has(&self, key: &str, is_own: bool) -> bool {
        self.chosen.get(key).copied().unwrap_or_else(|| is_own || self.usual.iter().any(|usual| usual == key))
    }

    pub fn set(&self, ctx: &egui::Context, key: &str, is_starred: bool) {
        let mut chosen = self.chosen.clone();
        chosen.insert(key.to_owned(), is_starred);
        ctx.data_mut(|data| data.insert_persisted(self.id, chosen));
        ctx.request_repaint();
    }
}
