//! Builds the level on screen in the background, and keeps it in step with the open recipe slot.

use std::sync::Arc;

use levelwright_core::{Cancel, Error, Values};
use levelwright_runtime::{Level, Recipe};
use levelwright_tools::project::Preview;

use super::document::State;
use super::query::Query;
use super::task::CRASH;

/// The level that the designer is looking at, with its seed and values.
pub(crate) struct OnScreen {
    /// The last level that was built. It stays while the next one is being built, or if that build fails.
    pub level: Option<Arc<Level>>,
    /// Whether `level` is the one that the open recipe slot asks for.
    pub is_current: bool,
    pub is_building: bool,
    pub has_failed: bool,
    /// The kept level that has the content of `level`, as long as `level` is current.
    pub kept: Option<Arc<Level>>,
    pub seed: u32,
    /// A value for each of the open recipe's parameters. A tweak shows here before its level is built.
    pub values: Values,
}

#[derive(Clone, PartialEq)]
struct Request {
    recipe: Recipe,
    preview: Preview,
}

impl Request {
    fn build(self, cancel: &Cancel) -> Result<Level, Error> {
        let Self { recipe, preview } = self;
        match preview {
            Preview::Drawn { seed } => recipe.roll(seed, cancel).level,
            Preview::Held { seed, params, .. } => {
                recipe.build_until(&recipe.settings().values_of(recipe.schema(), &params, seed), seed, cancel)
            }
            Preview::Draft(draft) => Ok(recipe.revise(&draft.level, &recipe.values_of(&draft.level))),
            Preview::Kept { .. } => unreachable!("a kept level is shown as it is"),
        }
    }

    fn gives_the_level_of(&self, state: &State) -> bool {
        let slot = state.slot();
        self.preview == slot.preview
            && self.recipe.kind() == slot.recipe.kind()
            && match self.preview {
                Preview::Drawn { .. } => self.recipe == slot.recipe,
                Preview::Held { .. } | Preview::Draft(_) => self.recipe.builds_like(&slot.recipe),
                Preview::Kept { .. } => true,
            }
    }
}

#[derive(Default)]
pub(crate) struct PreviewBuilder {
    query: Query<Request, Result<Level, Error>>,
    level: Option<Arc<Level>>,
    failure: Option<Error>,
}

impl PreviewBuilder {
    pub fn update(&mut self, ctx: &egui::Context, state: &State) {
        self.query.poll();
        match self.query.answer.take() {
            Some(Ok(level)) => (self.level, self.failure) = (Some(level.into()), None),
            Some(Err(error)) => self.failure = Some(error),
            None if self.query.has_failed() => self.failure = Some(Error::invalid(CRASH)),
            None => {}
        }
        let slot = state.slot();
        // One program's level must not stay on screen, and be kept, under another's recipe.
        if self.query.input().is_some_and(|request| !request.recipe.is_of_same_game(&slot.recipe)) {
            self.level = None;
        }
        // Letting a build finish keeps a slow level moving during a drag.
        let is_mid_build = self.query.is_busy()
            && ctx.dragged_id().is_some()
            && matches!(self.query.input(), Some(Request { preview: Preview::Held { .. } | Preview::Draft(_), .. }));
        let request = || Request { recipe: slot.recipe.clone(), preview: slot.preview.clone() };
        if let Preview::Kept { id } = slot.preview {
            *self = Self { level: state.project.kept.get(id).cloned(), ..Self::default() };
        } else if !self.is_asked_for(state) && !is_mid_build {
            self.query.ask(ctx, request(), || {
                let request = request();
                move |cancel: &Cancel| request.build(cancel)
            });
        }
        let is_foreign = |level: &Level| {
            let is_anothers = state.project.recipe_of(level).is_some_and(|own| !own.is_of_same_game(&slot.recipe));
            level.kind != slot.recipe.kind() || !level.recipe.is_empty() && is_anothers
        };
        self.level.take_if(|level| is_foreign(level));
    }

    fn is_asked_for(&self, state: &State) -> bool {
        matches!(state.slot().preview, Preview::Kept { .. })
            || self.query.input().is_some_and(|request| request.gives_the_level_of(state))
    }

    /// Makes the next update build the level again.
    pub fn forget_input(&mut self) {
        self.query.forget_input();
    }

    pub fn is_busy(&self) -> bool {
        self.query.is_busy()
    }

    /// Returns the level on screen, unless another is being built.
    pub fn settled_level(&self) -> Option<Arc<Level>> {
        self.level.clone().filter(|_| !self.query.is_busy())
    }

    /// Returns the reason why the last build gave no level.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// Returns a preview of the level that is left on screen after a failed draw.
    pub fn fallback(&self, state: &State) -> Option<Preview> {
        let is_failed_draw = self.failure.is_some() && matches!(state.slot().preview, Preview::Drawn { .. });
        let level = self.level.as_ref().filter(|_| is_failed_draw)?;
        Some(Preview::of(level))
    }

    pub fn on_screen(&self, state: &State) -> OnScreen {
        let (recipe, preview) = (&state.slot().recipe, &state.slot().preview);
        let level = match preview {
            Preview::Kept { id } => state.project.kept.get(*id).cloned(),
            _ => self.level.clone().filter(|level| level.kind == recipe.kind()),
        };
        let no_params = Default::default();
        let level_params = level.as_ref().map_or(&no_params, |level| &level.params);
        let (seed, params) = match preview {
            Preview::Held { seed, params, .. } => (*seed, params),
            Preview::Draft(draft) => (draft.level.seed, &draft.level.params),
            Preview::Drawn { seed } => (*seed, level_params),
            Preview::Kept { .. } => (level.as_ref().map_or(0, |level| level.seed), level_params),
        };
        let mut values = recipe.settings().values_of(recipe.schema(), params, seed);
        if matches!(preview, Preview::Drawn { .. }) {
            // The level may be from an older draw, so values that the recipe fixes are taken from the recipe.
            for (index, value) in values.iter_mut().enumerate() {
                *value = recipe.settings().effective(index).single().unwrap_or(*value);
            }
        }
        let is_current = level.is_some() && self.is_asked_for(state) && !self.query.is_busy() && self.failure.is_none();
        let kept =
            level.as_ref().filter(|_| is_current).and_then(|level| state.project.kept.version_of(level)).cloned();
        OnScreen {
            level,
            is_current,
            is_building: self.query.is_busy(),
            has_failed: self.failure.is_some(),
            kept,
            seed,
            values: recipe.completed(&values),
        }
    }
}
